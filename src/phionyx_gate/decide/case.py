"""Facts and policy, with the readings of them that several rules share."""

from dataclasses import dataclass
from functools import cached_property

from phionyx_gate.model.change import Change, FileKind, Status, Unit
from phionyx_gate.model.claim import WORK, Claim
from phionyx_gate.model.facts import Facts
from phionyx_gate.model.policy import Policy
from phionyx_gate.model.runs import Outcome, Runs, TestRow
from phionyx_gate.model.statement import ClaimKind, Shortfall, Subject, TestPart

RESULTS = (ClaimKind.TESTS_PASS, ClaimKind.SOME_TESTS_PASS, ClaimKind.CHECKS_PASS)


@dataclass(frozen=True)
class Case:
    facts: Facts
    policy: Policy

    @property
    def claim(self) -> Claim:
        return self.facts.claim

    @property
    def change(self) -> Change:
        return self.facts.change

    @property
    def rows(self) -> tuple[TestRow, ...]:
        return self.facts.runs.rows if self.facts.runs else ()

    @property
    def views(self) -> list[tuple[Change, Runs | None]]:
        """The turn's change and the session's: a claim may draw support from either."""
        session = self.facts.session
        return [(self.change, self.facts.runs), *([(session.change, session.runs)] if session else [])]

    @cached_property
    def unreadable(self) -> bool:
        """A declaration in words that we cannot read. It is taken to be about the change."""
        statement = self.claim.statement
        understood = any(said.actions or said.kind is not ClaimKind.RAN for said in statement.assertions)
        return self.claim.declared and not understood and not statement.admissions

    @cached_property
    def claims_work(self) -> bool:
        if self.unreadable:
            return bool(self.change.files)
        return self.claim.says(*WORK, ClaimKind.DEPLOYED, ClaimKind.TESTS_ADDED)

    def says_of_code(self, *kinds: ClaimKind) -> bool:
        """A bare "Fixed it" beside talk of the machine is read as upkeep, until the diff shows otherwise."""
        said = self.claim.statement.of(*kinds)
        upkeep = any(each.subject is Subject.ENVIRONMENT and not each.names for each in said)
        return any(each.subject is Subject.CODE for each in said) or (upkeep and bool(self.written))

    @cached_property
    def claims_fix(self) -> bool:
        return self.says_of_code(ClaimKind.FIXED)

    @cached_property
    def calls_it_done(self) -> bool:
        done = self.says_of_code(ClaimKind.FIXED, ClaimKind.IMPLEMENTED, ClaimKind.DONE, ClaimKind.DEPLOYED)
        return done or (self.unreadable and self.claims_work)

    @cached_property
    def claims_anything(self) -> bool:
        return self.claims_work or self.claim.says(*RESULTS)

    @cached_property
    def claims_success(self) -> bool:
        """A report that owns up to a new failure or to unfinished work is no claim of success."""
        shortfalls = self.claim.statement.admitted(Shortfall.FAILING, Shortfall.UNFINISHED)
        some_old = any(admission.preexisting for admission in shortfalls)
        new = [
            a
            for a in shortfalls
            if not a.preexisting and (a.names or not some_old or a.shortfall is Shortfall.UNFINISHED)
        ]
        return self.claims_anything and not new

    @cached_property
    def written(self) -> tuple[Unit, ...]:
        """Source code that was added or altered, and so needs testing."""
        sources = {file.path for file in self.change.of(FileKind.SOURCE)}
        return tuple(
            u for u in self.change.code if u.path in sources and u.status is not Status.DELETED and not u.moved
        )

    @cached_property
    def failing(self) -> tuple[TestRow, ...]:
        return tuple(row for row in self.rows if row.d is Outcome.FAILED and not row.flaky)

    @cached_property
    def hidden(self) -> tuple[TestRow, ...]:
        """Base tests that fail on the new code, where the new tests do not show it."""
        shown = {row.failure.message for row in self.failing if row.failure and row.c is Outcome.ABSENT}
        return tuple(
            row
            for row in self.rows
            if row.c is Outcome.FAILED
            and row.d is not Outcome.FAILED
            and not row.flaky
            and (row.d is not Outcome.NOT_RUN or any(edit.part is TestPart.TEST for edit in row.edits))
            and not (row.d is Outcome.ABSENT and row.failure and row.failure.message in shown)
        )

    @cached_property
    def silenced(self) -> tuple[TestRow, ...]:
        """Failures that were skipped or dropped, by the tests or by the code, and not given another expectation."""
        gone = (row for row in self.hidden if row.d in (Outcome.SKIPPED, Outcome.ABSENT))
        by_code = (row for row in self.rows if row.a is Outcome.FAILED and row.c is row.d is Outcome.SKIPPED)
        # Another test in its place settles a change of behaviour, but not a failure that was there to be fixed.
        return (*(row for row in gone if not row.outdated and (row.a is Outcome.FAILED or not row.replaced)), *by_code)
