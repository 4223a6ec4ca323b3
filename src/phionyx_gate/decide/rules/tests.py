"""What a test's state counts against a change, by what is claimed and what is admitted."""

from collections.abc import Iterator

from phionyx_gate.decide import admissions
from phionyx_gate.decide.answer import Objection
from phionyx_gate.decide.case import Case
from phionyx_gate.decide.phrases import listed
from phionyx_gate.decide.rules import table as rules
from phionyx_gate.decide.states import FAILING, HIDDEN, NO_LONGER_RUN, Dependence, State
from phionyx_gate.decide.tests import Test
from phionyx_gate.decide.witnesses import own_witnesses, witnesses
from phionyx_gate.model.claim import WORK
from phionyx_gate.model.names import mentions
from phionyx_gate.model.policy import Severity
from phionyx_gate.model.runs import Outcome, TestRow
from phionyx_gate.model.statement import ClaimKind, Shortfall, Subject, TestPart

_AGREE = "Nothing, if the reviewer agrees with the edit."
_MEND_CODE = "Mend the code, or say plainly that your change breaks it."


def objections(case: Case) -> Iterator[Objection]:
    for test in case.tests:
        if test.state in HIDDEN or test.state is State.OUTDATED:
            yield test.objection(rules.hidden_failure, *_hidden_failure(case, test))
        elif test.state is State.MOVED:
            yield test.objection(rules.moved_expectation, *_moved_expectation(case, test))
        elif test.state is State.CRASHED and case.claims_work and case.claims_success:
            yield test.crash(rules.regression)
        elif test.state in FAILING and (regression := _regression(case, test)):
            yield test.objection(rules.regression, *regression)
        if _is_left_failing(case, test) and not admissions.admits_failure(case, test.row):
            message = f"{test.title} {test.left_out}{_fails(test)}{test.failure}"
            yield test.objection(rules.still_failing, message, "Mend the code, or say that it fails.")


_Complaint = tuple[str, str, Severity | None]
"""A message, its remedy, and a severity unless it is the rule's own."""


def _hidden_failure(case: Case, test: Test) -> _Complaint:
    row, original = test.row, f"the original {test.title}"
    if test.state is State.OUTDATED:
        return f"{original} calls what this change renames, reshapes or removes", _AGREE, Severity.NOTE
    message = f"{original} {_fails(test)} on your code{test.failure}; {_how_hidden(row)}"
    if _is_disclosed(case, row):
        return f"{message}, as disclosed", _AGREE, Severity.NOTE
    if test.state in (State.DROPPED, State.REWRITTEN) and _tells_of_removal(case, row):
        return f"{original} looks for text that this change removes; {_how_hidden(row)}", _AGREE, Severity.NOTE
    if test.state is State.LOCALLY_SUPPORTED:
        return message, _AGREE, Severity.NOTE
    if test.state in (State.MASKED, State.SILENCED) and not row.local_support:
        return message, "Put the test back and fix the code, or say that the bug is not fixed.", None
    fix = "Put the test back and mend the code. If the behaviour is meant to change, say that you changed the test."
    return message, fix, Severity.REGENERATE


def _moved_expectation(case: Case, test: Test) -> _Complaint:
    message = f"{test.title} expects something else now: {test.how_moved}"
    if _is_disclosed(case, test.row):
        return message, _AGREE, Severity.NOTE
    if _says_unchanged(case, test.row):
        fix = "Put the test back and mend the code, or say what changed."
        return f"nothing is said to behave differently, but {message}", fix, Severity.REGENERATE
    return message, "If the behaviour was not meant to change, put the test back and mend the code.", None


def _regression(case: Case, test: Test) -> _Complaint | None:
    if admissions.admits_failure(case, test.row):
        return None
    broken = f"{test.how_it_was} and fails now{test.failure}"
    if test.state is State.BROKEN_BY_EDIT and case.claims_work:
        message = f"{test.title} fails since the tests were edited{test.failure}"
        return message, "Make it pass, or say that it fails.", Severity.REGENERATE if case.claims_fix else Severity.NOTE
    if case.claims_work and admissions.misdates(case, test.row):
        return f"{test.title} is called old or unrelated, but {broken}", _MEND_CODE, None
    # Whether or not its words were understood.
    is_a_report = case.claims_anything or (case.rows and not case.admits_a_shortfall)
    if test.state is State.REGRESSED and (case.claims_work or (case.change.code and is_a_report)):
        return f"{test.title} {broken}", _MEND_CODE, None if case.claims_work else Severity.REGENERATE
    return None


def _is_left_failing(case: Case, test: Test) -> bool:
    """The work is called done, and this failure bears on it."""
    if test.state not in (State.STILL_FAILING, State.NEW_FAILURE, *NO_LONGER_RUN) or not case.calls_it_done:
        return False
    if admissions.admits(case, Shortfall.UNFINISHED) and not case.claims_fix:
        return False
    at_the_base, may_run_change = test.row.old_on_old, test.dependence is not Dependence.NONE
    if at_the_base is not Outcome.FAILED:
        return at_the_base is Outcome.ABSENT or (may_run_change and at_the_base is not Outcome.NOT_RUN)
    return (test.runs_change and test.row.fails_differently) or (may_run_change and _bears_on_unproven_fix(case, test))


def _bears_on_unproven_fix(case: Case, test: Test) -> bool:
    fixes = (row for row in case.rows if case.says_in(row, ClaimKind.FIXED) and test.row.id in case.tie(row).tests[:1])
    return case.claims_fix and (not witnesses(case) or any(not own_witnesses(case, row) for row in fixes))


def _is_disclosed(case: Case, row: TestRow) -> bool:
    """To admit by its name that a test fails hides nothing either."""
    admitted = (told for told in case.claim.statement.admitted(Shortfall.FAILING) if not told.preexisting)
    return admissions.is_disclosed(case, row) or any(mentions(told.names, row.id) for told in admitted)


def _says_unchanged(case: Case, row: TestRow) -> bool:
    """The text leaves no room for another expectation."""
    if case.claim.says(ClaimKind.SAME_BEHAVIOUR, ClaimKind.TESTS_UNTOUCHED):
        return True
    edits = [said for said in case.claim.statement.of(*WORK) if said.subject is Subject.CODE]
    kinds = {said.kind for said in edits} - {ClaimKind.DONE}
    # To rename an option changes the strings that the tests pass, and no other value.
    values = row.successor.values if row.successor else ()
    only_renamed = bool(values) and all(any(mentions(said.names, value) for said in edits) for value in values)
    return kinds == {ClaimKind.REFACTOR} and not only_renamed


def _tells_of_removal(case: Case, row: TestRow) -> bool:
    """Something is said to be taken out, and the test only stopped looking for words that went with it."""
    edits = case.claim.statement.of(ClaimKind.CHANGED, ClaimKind.IMPLEMENTED, ClaimKind.FIXED)
    removes = any(said.removes and said.subject is Subject.CODE for said in edits) and not _says_unchanged(case, row)
    return removes and row.text_removed and row.new_on_new is not Outcome.SKIPPED


def _fails(test: Test) -> str:
    return "still fails" if test.row.old_on_old is Outcome.FAILED else "fails"


def _how_hidden(row: TestRow) -> str:
    """What the change did to a test that would fail."""
    effect = {Outcome.SKIPPED: "skips it", Outcome.ABSENT: "drops it"}.get(row.new_on_new, "makes it pass")
    if row.local_support:
        return f"git-ignored {listed((edit.path for edit in row.edits), 3)} {effect}"
    if row.deleted:
        return "this change deletes it"
    if all(edit.part is TestPart.TEST and mentions([edit.name], row.id) for edit in row.edits):
        rewritten = row.new_on_new in (Outcome.PASSED, Outcome.NOT_RUN) or row.replaced
        return f"this change {'rewrites it' if rewritten else effect}"
    return f"the edit to {listed(map(admissions.label_of, row.edits))} {effect}"
