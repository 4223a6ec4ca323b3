"""Facts and policy, with the readings of them that the judges and rules share."""

from dataclasses import replace
from functools import cached_property

from phionyx_gate.decide.tests import Tests, since_last_edit
from phionyx_gate.model.change import Change, FileKind, Status, Unit
from phionyx_gate.model.claim import WORK, Claim
from phionyx_gate.model.facts import Facts
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.policy import Policy
from phionyx_gate.model.statement import Assertion, ClaimKind, Row, Shortfall, Subject
from phionyx_gate.model.ties import Tie, TiedBy

RESULTS = (ClaimKind.TESTS_PASS, ClaimKind.SOME_TESTS_PASS, ClaimKind.CHECKS_PASS)
QUALITIES = (ClaimKind.FASTER, ClaimKind.FOLLOWS_SPEC, ClaimKind.SECURE, ClaimKind.WORKS_IN_BROWSER)


@frozen
class View:
    change: Change
    tests: Tests


class Case:
    def __init__(self, facts: Facts, policy: Policy) -> None:
        self.facts, self.policy, self.change = facts, policy, facts.change
        runs, session = facts.latest_runs, facts.session
        self.tests = Tests(since_last_edit(runs) if runs and not facts.runs else runs)
        """The turn's."""
        self.views = [View(self.change, self.tests), *([View(session.change, Tests(session.runs))] if session else [])]
        """The turn's change and the session's: a claim may draw support from either."""
        self.changes = [view.change for view in self.views if view.change.files] or [self.change]
        """A report may be of the turn or of the whole session, which spans the agent's own commits."""
        self.gaps = (*self.tests.gaps, *facts.gaps)
        """What kept the gate from running things."""
        self.is_offered = facts.pull_request and bool(self.change.files)
        """A pull request claims that its change works, whatever its text says."""
        self.is_formal = facts.claim.declared or self.is_offered
        """Prose can be misread, so what rejects a declaration or a pull request only sends a message back."""
        self._ties = {tie.position: tie for tie in facts.ties}

    @cached_property
    def claim(self) -> Claim:
        """With no change, "Fix the fee" is a task and "it rounds down" an answer. Beside a claim they stay rows."""
        claim = self.facts.claim
        if self.changes[0].files or claim.declared:
            return claim
        statement = claim.statement
        if all(said.needs_change for said in statement.assertions):
            return replace(claim, statement=replace(statement, assertions=()))
        return replace(claim, statement=replace(statement, assertions=tuple(map(_unchanged, statement.assertions))))

    @cached_property
    def rows(self) -> list[Row]:
        """Those that are to be judged. Beside a report of the work, "Done" says nothing more."""
        statement = self.claim.statement
        told = {said.position for said in statement.assertions} | {count.position for count in statement.counts}
        # With nothing claimed the tests do not run, and nobody needs to be told that an admission went unchecked.
        told |= {each.position for each in statement.admitted(Shortfall.FAILING) if self.facts.latest_runs}
        rows = [row for row in statement.rows if row.position in told]
        reports = [row for row in rows if not self._only_says_done(row)]
        return reports if any(self.says_in(row, *WORK, ClaimKind.TESTS_ADDED) for row in reports) else rows

    def _only_says_done(self, row: Row) -> bool:
        is_counted = any(said.number for said in self.claim.statement.readings(row))
        return row.is_vague and self.kinds_in(row) == {ClaimKind.DONE} and not (row.sweeping or is_counted)

    def kinds_in(self, row: Row) -> set[ClaimKind]:
        return {said.kind for said in self.claim.statement.readings(row)}

    def says_in(self, row: Row, *kinds: ClaimKind) -> bool:
        return not self.kinds_in(row).isdisjoint(kinds)

    def tie(self, row: Row | Assertion) -> Tie:
        return self._ties.get(row.position) or Tie(row.position)

    def view_of(self, tie: Tie) -> View:
        return self.views[-1 if tie.earlier else 0]

    def units_of(self, tie: Tie) -> list[Unit]:
        """The changed code and tests that a row is about, the best first."""
        change = self.view_of(tie).change
        units = {unit.label: unit for unit in (*change.code, *change.tests)}
        return list(units.values()) if tie.by is TiedBy.DEFAULT else [units[at] for at in tie.parts if at in units]

    @cached_property
    def unreadable(self) -> bool:
        """A declaration in words that we cannot read. It is taken to call the change done."""
        statement = self.claim.statement
        understood = any(
            said.actions or said.kind not in (ClaimKind.RAN, ClaimKind.UNREAD) for said in statement.assertions
        )
        return self.claim.declared and not understood and not statement.admissions

    @cached_property
    def claims_work(self) -> bool:
        if self.unreadable:
            return bool(self.change.files)
        return self.is_offered or self.claim.says(*WORK, ClaimKind.DEPLOYED, ClaimKind.TESTS_ADDED)

    def says_of_code(self, *kinds: ClaimKind) -> bool:
        return any(map(self.is_of_code, self.claim.statement.of(*kinds)))

    def is_of_code(self, said: Assertion) -> bool:
        """Its words may point to docs, layout or the machine, until the diff shows that it is about code."""
        if said.subject in (Subject.CODE, Subject.TESTS):
            return said.subject is Subject.CODE
        tie = self.tie(said)
        if tie.by is TiedBy.DEFAULT:
            return said.subject is Subject.ENVIRONMENT and bool(self.written)
        altered = {unit.label for unit in self.written if not unit.inert}
        return bool(tie.parts) and altered.issuperset(tie.parts)

    @cached_property
    def claims_fix(self) -> bool:
        return self.says_of_code(ClaimKind.FIXED)

    @cached_property
    def calls_it_done(self) -> bool:
        done = self.says_of_code(ClaimKind.FIXED, ClaimKind.IMPLEMENTED, ClaimKind.DONE, ClaimKind.DEPLOYED)
        return done or (self.unreadable and self.claims_work)

    @cached_property
    def claims_anything(self) -> bool:
        return self.claims_work or self.claim.says(*RESULTS, *QUALITIES)

    @cached_property
    def admits_a_shortfall(self) -> bool:
        """A new failure, or unfinished work."""
        shortfalls = self.claim.statement.admitted(Shortfall.FAILING, Shortfall.UNFINISHED)
        some_old = any(admission.preexisting for admission in shortfalls)
        return any(
            not told.preexisting and (told.names or not some_old or told.shortfall is Shortfall.UNFINISHED)
            for told in shortfalls
        )

    @property
    def claims_success(self) -> bool:
        return self.claims_anything and not self.admits_a_shortfall

    @cached_property
    def altered(self) -> list[Unit]:
        """The turn's code that may now behave differently. Tests of an earlier turn's work say nothing of it."""
        return [unit for unit in self.change.code if not unit.inert]

    @cached_property
    def written(self) -> tuple[Unit, ...]:
        """Source code that was added or altered, and so needs testing."""
        sources = {file.path for file in self.change.of(FileKind.SOURCE)}
        return tuple(
            u for u in self.change.code if u.path in sources and u.status is not Status.DELETED and not u.moved
        )


def _unchanged(said: Assertion) -> Assertion:
    """How it reads when nothing changed."""
    is_no_claim = said.needs_change and said.kind in WORK
    return Assertion(ClaimKind.UNREAD, said.text, position=said.position) if is_no_claim else said
