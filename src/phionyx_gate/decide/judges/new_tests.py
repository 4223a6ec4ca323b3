"""Statements that tests were added."""

from phionyx_gate.decide.answer import Answer, false, holds, unchecked
from phionyx_gate.decide.case import Case
from phionyx_gate.decide.judges.results import groups_of
from phionyx_gate.decide.judges.work import untied
from phionyx_gate.decide.phrases import listed
from phionyx_gate.decide.rules.table import tests_not_added
from phionyx_gate.model.change import Status, Unit, UnitKind
from phionyx_gate.model.claim import WORK
from phionyx_gate.model.phrasing import counted
from phionyx_gate.model.runs import Outcome
from phionyx_gate.model.statement import Assertion, Row
from phionyx_gate.model.ties import TiedBy


def tests_added(case: Case, row: Row, said: Assertion) -> Answer:
    written = list(dict.fromkeys(unit for change in case.changes for unit in change.tests if _may_test(unit)))
    # A doctest is a new test in a file that is not one of tests.
    if not written and not any(test.row.old_on_old is Outcome.ABSENT for test in case.tests):
        message = "tests are said to be added, but none is new or changed"
        return false(tests_not_added, message, "Write them, or do not claim them.")
    tie = case.tie(row)
    if tie.by is TiedBy.NOTHING and not case.says_in(row, *WORK) and (row.topics or row.tests):
        return untied(case, row, said)
    tests = {unit.label for unit in written if unit.is_test}
    most = max(len(tests), sum(group.passed + group.failed + group.skipped for group in groups_of(case, "")))
    if said.number and tests and said.number > most:
        return unchecked(f"the diff has only {counted(most, 'new or changed test')}")
    own = [unit for unit in case.units_of(tie) if unit in written]
    tied_code = {unit.label for unit in case.units_of(tie)}
    own = own or [unit for unit in written if not tied_code.isdisjoint(unit.calls)]
    if not own and row.topics and not tie.tests and not case.says_in(row, *WORK):
        return unchecked("no new test is about this")
    names = [unit.name for unit in own or written if unit.is_test] or [unit.path for unit in own or written]
    return holds(f"the diff has {listed(names)}" if names else "a new test ran")


def _may_test(unit: Unit) -> bool:
    """A new import or constant tests nothing by itself."""
    binding = unit.kind is UnitKind.MODULE and unit.status is Status.ADDED and unit.name.isidentifier()
    return unit.status is not Status.DELETED and not binding
