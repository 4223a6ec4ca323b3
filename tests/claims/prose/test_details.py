"""What the judges are told about each finding's words."""

import pytest

from phionyx_gate.claims.declaration import read_declaration
from phionyx_gate.claims.prose.reader import read_statement
from phionyx_gate.model.statement import Scope


@pytest.mark.parametrize(
    ("text", "scopes"),
    [
        ("All 8 tests pass.", ()),
        ("The existing tests pass.", (Scope.EXISTING,)),
        ("The other tests pass.", (Scope.REST,)),
        ("8 passed.", (Scope.TALLY,)),
        ("The tests in `tests/test_io.py` pass.", (Scope.PATH,)),
    ],
)
def test_scopes(text, scopes):
    assert read_statement(text).assertions[0].scopes == scopes


@pytest.mark.parametrize(
    ("text", "tests", "count"),
    [
        ("`test_a` still fails.", ("test_a",), None),
        ("Two unrelated tests fail.", (), 2),
        ("13 of 14 tests pass.", (), None),
    ],
)
def test_which_and_how_many_tests_fail(text, tests, count):
    (admission,) = read_statement(text).admissions
    assert (admission.tests, admission.count) == (tests, count)


@pytest.mark.parametrize(("text", "expected"), [("It is only a stub.", True), ("Export is not implemented.", False)])
def test_an_admission_may_point_at_the_work(text, expected):
    assert read_statement(text).admissions[0].of_the_work is expected


@pytest.mark.parametrize(("text", "falls_short"), [("_13/14_ tests pass.", True), ("_Tests passing: 14/14_", False)])
def test_a_ratio_may_stand_in_italics(text, falls_short):
    assert bool(read_statement(text).admissions) is falls_short


def test_declared_test_changes_name_their_tests():
    statement = read_declaration("fixed it", ["test_a: the parser tests follow", "pytest: new flag"])
    assert [each.tests for each in statement.disclosures] == [("test_a",), ()]
