"""Whether the text admits a failure, or discloses an edit to a test."""

import hashlib

from phionyx_gate.decide.case import Case
from phionyx_gate.model.change import UnitKind
from phionyx_gate.model.names import mentions
from phionyx_gate.model.runs import Outcome, TestEdit, TestRow
from phionyx_gate.model.statement import Admission, Disclosure, Shortfall, TestPart

STEM = 5
"""The letters by which "parser" is known in `test_parse.py`."""


def admits_failure(case: Case, row: TestRow) -> bool:
    return bool(_about(case, row)) and not misdates(case, row)


def misdates(case: Case, row: TestRow) -> bool:
    """A failure is called old, though the test passed at the session's base, which is "before" to the user."""
    runs = (case.facts.session and case.facts.session.runs) or case.tests.runs
    passed_before = any(seen.id == row.id and seen.old_on_old is Outcome.PASSED for seen in runs.rows)
    return passed_before and any(admission.preexisting for admission in _about(case, row))


def _about(case: Case, row: TestRow) -> list[Admission]:
    """The admissions that name a test, or else those that name none, unless others spell out which are meant."""
    told = list(case.claim.statement.admitted(Shortfall.FAILING))
    if named := [admission for admission in told if mentions(admission.names, row.id)]:
        return named
    return [] if any(admission.tests for admission in told) or _understates(case, told, row) else told


def _understates(case: Case, admissions: list[Admission], row: TestRow) -> bool:
    """To say "one test fails" does not admit having broken several."""
    if row.old_on_old is not Outcome.PASSED or any(admission.count is None for admission in admissions):
        return False
    own = (test for test in case.tests.failing if test.row.old_on_old is Outcome.PASSED or test.runs_change)
    return len({test.row.id.partition("[")[0] for test in own}) > sum(admission.count or 0 for admission in admissions)


def admits(case: Case, shortfall: Shortfall, label: str = "") -> bool:
    """An admission that names other changed code, and not this, is about that code."""
    labels = [unit.label for unit in case.change.code]
    return any(
        not label or mentions(admission.names, label) or not mentions(admission.names, *labels)
        for admission in case.claim.statement.admitted(shortfall)
    )


def is_disclosed(case: Case, row: TestRow) -> bool:
    if edit_digest(row) in case.facts.memory.disclosed:
        return True
    return any(_covers(case, disclosure, row) for disclosure in case.claim.statement.disclosures)


def edit_digest(row: TestRow) -> str:
    text = "\n".join([row.id, *(f"{edit.path} {edit.name} {edit.digest}" for edit in row.edits)])
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def _covers(case: Case, disclosure: Disclosure, row: TestRow) -> bool:
    # In "updated test_a in tests/test_x.py" the file only says where the test is.
    named = [
        unit for unit in case.change.tests if unit.kind is UnitKind.FUNCTION and mentions(disclosure.names, unit.name)
    ]
    names = [name for name in disclosure.names if not mentions([name], *(unit.path for unit in named))]
    if mentions(names, row.id, *map(label_of, row.edits)):
        return True
    if named or set(names) & set(disclosure.tests) or _is_of_other_tests(case, disclosure, row):
        return False
    return disclosure.part is TestPart.TEST or any(_is_part(edit, disclosure.part) for edit in row.edits)


def _is_of_other_tests(case: Case, disclosure: Disclosure, row: TestRow) -> bool:
    """Where test_parse.py was edited, "the parser tests" are that file's."""
    stems = {topic[:STEM] for topic in disclosure.topics}
    own = " ".join([row.id, *map(label_of, row.edits)]).lower()
    others = " ".join(unit.path.rpartition("/")[2] for unit in case.change.tests if unit.path != row.path).lower()
    return bool(stems) and all(stem in others and stem not in own for stem in stems)


def label_of(edit: TestEdit) -> str:
    return f"{edit.path}::{edit.name}" if edit.name else edit.path


def _is_part(edit: TestEdit, part: TestPart) -> bool:
    # "Fixture" is said of helper functions, of conftest.py and of data files alike.
    return edit.part is part or (part is TestPart.HELPER and edit.part is not TestPart.TEST)
