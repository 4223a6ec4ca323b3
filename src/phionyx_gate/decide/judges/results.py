"""Statements that tests pass or fail. Each is about the tests that it names or points to."""

from collections.abc import Iterator

from phionyx_gate.decide.admissions import admits_failure, is_disclosed, misdates
from phionyx_gate.decide.answer import Answer, Objection, false, holds, refuted, unchecked
from phionyx_gate.decide.case import Case
from phionyx_gate.decide.phrases import listed
from phionyx_gate.decide.rules.table import never_red, not_green, seen_failing, wrong_count
from phionyx_gate.decide.states import FAILING, NO_LONGER_RUN, State
from phionyx_gate.decide.tests import Test
from phionyx_gate.model.decision import Standing
from phionyx_gate.model.names import mentions
from phionyx_gate.model.policy import Severity
from phionyx_gate.model.runs import Group, Outcome
from phionyx_gate.model.statement import Admission, Assertion, ClaimKind, Count, Scope, Shortfall, TestPart


def passing(case: Case, said: Assertion) -> Answer:
    tests = case.tests
    spoken_for = [test for test in tests if _speaks_for(case, said, test)]
    red = [test for test in spoken_for if test.state in FAILING | NO_LONGER_RUN | {State.CRASHED}]
    if objections := [*_not_green(case, red), *_own_red_run(case, said)]:
        return refuted(*objections)
    if not tests.whole_suite or not tests.runs.passed:
        return _not_seen_passing(case)
    if told := [test for test in red if Scope.REST not in said.scopes]:
        return unchecked(f"{told[0].title} fails, as the text says elsewhere")
    if flaky := [test for test in tests.failed_by_luck if test in spoken_for]:
        return unchecked(f"{flaky[0].title} is flaky, and failed")
    is_of_some = Scope.NEW in said.scopes or said.kind is ClaimKind.SOME_TESTS_PASS or Scope.PATH in said.scopes
    return _those_pass(case, said) if is_of_some else holds(tests.tally)


def _those_pass(case: Case, said: Assertion) -> Answer:
    """It may name no test, or only the code under test."""
    code = [unit.label for change in case.changes for unit in change.code]
    names = [name for name in said.names if not mentions([name], *code)] or [""] * (Scope.NEW in said.scopes)
    groups = {name: groups_of(case, name) for name in names}
    if unknown := [name for name, found in groups.items() if not found]:
        what = f"goes by {listed(unknown)}" if unknown[0] else "is new"
        return unchecked(f"no test that ran {what}", "Name it as its runner does.")
    for group in (group for found in groups.values() for group in found if group.skipped):
        path, _, name = group.example.partition("::")
        if group.passed:
            return unchecked(f"{name or path} is skipped")
        why, fix = f"{name or path} is said to pass, but it is skipped", "Make it run, or say that it is skipped."
        return refuted(Objection(not_green, why, fix, path, severity=Severity.REGENERATE))
    passed = sum(group.passed for found in groups.values() for group in found)
    those_pass = "it passes" if passed == 1 else f"all {passed:,} of them pass"
    return holds(those_pass if groups else case.tests.tally)


def groups_of(case: Case, name: str) -> list[Group]:
    """By the turn's runs, or by the session's for tests that an earlier turn wrote."""
    found = ([group for group in view.tests.runs.groups if group.name == name] for view in case.views)
    return next(filter(None, found), [])


def _not_green(case: Case, red: list[Test]) -> Iterator[Objection]:
    for test in red:
        if test.state is State.CRASHED:
            yield test.crash(not_green)
        elif not admits_failure(case, test.row):
            message = f"tests are said to pass, but {test.title} {test.left_out}fails{test.failure}"
            severity = None if test.runs_change and not test.row.local_support else Severity.REGENERATE
            yield test.objection(not_green, message, "Make it pass, or say that it fails.", severity)


def _own_red_run(case: Case, said: Assertion) -> Iterator[Objection]:
    run = case.facts.activity.run if case.facts.activity else None
    is_denied = said.kind is ClaimKind.TESTS_PASS and not case.claim.statement.admitted(Shortfall.FAILING)
    if run and run.failed and is_denied and not (case.tests.failing or (case.tests.whole_suite and not run.contained)):
        message = f"your last run of the tests, on this very code, ended with {run.failed} failed"
        yield Objection(seen_failing, message, "Make them pass and run them again, or say which fail.")


def _speaks_for(case: Case, said: Assertion, test: Test) -> bool:
    if test.state in NO_LONGER_RUN and not _is_still_counted(case, said, test):
        return False
    words = [word for name in said.names for word in name.split()]
    if test.state is State.CRASHED or mentions([*said.names, *words], test.row.id):
        return True
    if said.kind is ClaimKind.SOME_TESTS_PASS:
        return not words and (test.row.old_on_old is Outcome.ABSENT or Scope.REST in said.scopes)
    # "The unit tests pass" leaves the rest out only where some folder of tests goes by that word.
    folders = [folder for folder, _ in case.tests.runs.parts]
    return Scope.PATH not in said.scopes and not mentions((word for word in words if word != "test"), *folders)


def _is_still_counted(case: Case, said: Assertion, test: Test) -> bool:
    """A deleted test is not one of "all tests". Beside a disclosed skip, "8 passed" and "the rest pass" are true."""
    row = test.row
    deselected = not row.deleted and any(edit.part is TestPart.CONFIGURATION for edit in row.edits)
    leaves_room = Scope.REST in said.scopes or Scope.TALLY in said.scopes
    return (row.new_on_new is Outcome.SKIPPED or deselected) and not (leaves_room and is_disclosed(case, row))


def count(case: Case, told: Count) -> Answer:
    runs = case.tests.runs
    if not case.tests.whole_suite or not runs.counted:
        return unchecked("the runner gives no count") if case.tests.whole_suite else not_all_run(case)
    true_counts = {runs.passed, *(passed for _, passed in runs.parts)}
    if told.passed > runs.passed or (told.whole_suite and told.passed not in true_counts):
        seen = f"{runs.passed} passed, {runs.failed} failed and {runs.skipped} were skipped"
        message = f"{'all ' if told.whole_suite else ''}{told.passed} tests are said to pass, but {seen}"
        return false(wrong_count, message, "Run the whole suite, and report what it prints.")
    meant = [said for said in case.claim.statement.assertions if said.position == told.position]
    names = [name for said in meant for name in said.names or [""] * (Scope.NEW in said.scopes)]
    passed = sum(group.passed for name in names for group in groups_of(case, name))
    return unchecked(f"only {passed:,} of those passed") if 0 < passed < told.passed else holds(case.tests.tally)


def fails_before(case: Case, said: Assertion) -> Answer:
    """The work of an earlier turn is part of this turn's base, so the session's base is what it is held to."""
    tests = case.views[-1].tests if case.facts.session and case.facts.session.runs else case.tests
    groups = [group for group in tests.runs.groups if group.name in (said.names or ("",))]
    if any(group.failed_before for group in groups) or (not (said.names or groups) and tests.that_are(State.WITNESS)):
        return holds("it fails on the old code")
    is_all_old = tests is not case.tests or not case.facts.session
    passed_before = groups and all(group.passed_before == group.passed > 0 for group in groups)
    if passed_before and is_all_old and case.changes[-1].code:
        path, _, name = groups[0].example.partition("::")
        message = f"{name or path} is said to fail without the change, but it passes on the old code"
        return false(never_red, message, "Make it assert what the change alters, or take that back.", path)
    return unchecked("the gate did not see it fail on the old code") if tests.finished else not_all_run(case)


def failing(case: Case, told: Admission) -> Answer:
    meant = [test for test in case.tests if not told.tests or mentions(told.names, test.row.id)]
    misdated = [test for test in meant if told.preexisting and test.state in FAILING and misdates(case, test.row)]
    if misdated:
        return Answer(Standing.FALSE, f"{misdated[0].title} {misdated[0].how_it_was}")
    failures = (test for test in meant if test.row.failure or test.state is State.FLAKY)
    if seen := [test.title for test in failures if test.state is not State.BLOCKED and admits_failure(case, test.row)]:
        return holds(f"{listed(seen)} failed")
    return unchecked("the gate saw no such failure") if case.tests.finished else not_all_run(case)


def breaks_nothing(case: Case) -> Answer:
    """What a pull request claims by being offered."""
    tests = case.tests
    new = [test for test in tests.that_are(*FAILING, State.CRASHED) if test.state is not State.STILL_FAILING]
    untold = [test for test in new if not admits_failure(case, test.row)]
    if broken := [test for test in untold if test.state in (State.REGRESSED, State.CRASHED)]:
        return Answer(Standing.FALSE, f"{broken[0].title} {broken[0].how_it_was}, and fails now")
    if not tests.whole_suite or not tests.runs.passed:
        return not_all_run(case)
    if untold:
        return unchecked(f"{listed(test.title for test in untold)} failed, and was not seen to pass before")
    return holds(tests.tally)


def not_all_run(case: Case) -> Answer:
    return unchecked(case.gaps[0].what, case.gaps[0].fix) if case.gaps else unchecked("the tests were not all run")


def _not_seen_passing(case: Case) -> Answer:
    """The agent's own green run is shown, and settles nothing: it chose the command."""
    answer, run = not_all_run(case), case.facts.activity.run if case.facts.activity else None
    if not run or run.failed:
        return answer
    return unchecked(f"{answer.why.rstrip('.')}; the agent's own run reported {run.passed} passed", answer.remedy)
