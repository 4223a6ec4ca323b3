"""What was claimed and could not be checked."""

from collections.abc import Iterator

from phionyx_gate.decide.app import gaps_of_app
from phionyx_gate.decide.case import Case
from phionyx_gate.decide.coverage import exercised, needing_tests, never_run
from phionyx_gate.decide.phrases import listed
from phionyx_gate.decide.witnesses import witnesses
from phionyx_gate.model.change import UnitKind
from phionyx_gate.model.decision import Gap
from phionyx_gate.model.statement import ClaimKind


def gaps_of(case: Case) -> tuple[Gap, ...]:
    return tuple(dict.fromkeys((*case.facts.gaps, *case.gaps, *gaps_of_app(case), *_of_claim(case), *_of_code(case))))


def _of_claim(case: Case) -> Iterator[Gap]:
    statement = case.claim.statement
    if any(reference.ignored for reference in case.claim.affected):
        yield Gap("Changes to ignored files and to the environment cannot be seen.")
    configured = {check.action for check in case.facts.checks}
    claimed = {action for assertion in statement.of(ClaimKind.CHECKS_PASS) for action in assertion.actions}
    if missing := sorted(claimed - configured):
        yield Gap(f"No check was run for: {', '.join(missing)}.", "Name its command under [checks] in phionyx.toml.")
    if statement.counts and not case.tests.runs.counted:
        yield Gap("The runner does not say how many tests pass.", "Set [tests] junit in phionyx.toml.")


def _of_code(case: Case) -> Iterator[Gap]:
    if not (case.claims_work or case.claim.says(ClaimKind.UNREAD)):
        return
    if unparsed := [unit.path for unit in needing_tests(case) if unit.kind is UnitKind.FILE and not unit.empty]:
        yield Gap(f"Counted file by file, for want of a parser or past its limits: {listed(unparsed, 3)}.")
    if unrun := [unit.title for unit in never_run(case)]:
        yield Gap(f"No test runs {listed(unrun, 3)}.", "Add a test that does.")
    elif case.calls_it_done and needing_tests(case) and _ran_blind(case):
        yield Gap("No test is seen to run the change.", "Add a test that does.")


def _ran_blind(case: Case) -> bool:
    went_well = case.facts.latest_runs is not None and not any(case.tests.gaps) and not case.tests.failed
    return went_well and not exercised(case) and not witnesses(case)
