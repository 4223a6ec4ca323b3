"""Which code a name means, whether a text spells it or a declaration was resolved to it."""

import pytest

from phionyx_gate.model import codec
from phionyx_gate.model.claim import Target
from phionyx_gate.model.names import mentions
from phionyx_gate.model.particulars import Named

TEST = "tests/unit/test_fees.py::TestFee::test_week[3]"
TITLED = "src/desk.test.js::desk > lends a second title"


@pytest.mark.parametrize(
    ("name", "label", "is_meant"),
    [
        ("test_week", TEST, True),
        ("test_week[3]", TEST, True),
        ("test_week[4]", TEST, False),
        ("week", TEST, False),
        ("test_fees.py::test_week", TEST, True),
        ("test_desk.py::test_week", TEST, False),
        ("./tests/unit/test_fees.py::test_week", TEST, True),
        ("tests\\unit\\test_fees.py:12", TEST, True),
        ("/home/dev/loans/tests/unit/test_fees.py", TEST, True),
        ("tests.unit.test_fees.TestFee", TEST, True),
        ("tests/test_fees.py", TEST, False),
        ("lends a second title", TITLED, True),
        ("lends a title", TITLED, False),
        ("desk.js", TITLED, True),
        ("", TEST, False),
        ("./...", TEST, False),
    ],
)
def test_a_spelled_name_means_an_unbroken_run_of_a_label(name, label, is_meant):
    assert mentions([name], label) is is_meant


def test_a_target_differs_from_a_name_only_by_starting_at_the_root():
    assert Named("fees.py", "Desk").covers("old/fees.py", "Desk.due")
    assert not Target("fees.py", "Desk").covers("old/fees.py", "Desk.due")
    assert Target("fees.py", "Desk").covers("fees.py", "Desk.due")
    assert not Target("fees.py", "fees").covers("fees.py", "deposit")
    assert Target("").covers("old/fees.py")


def test_a_target_keeps_its_stored_form():
    stored = {"path": "fees.py", "name": "Desk.due"}
    assert codec.decode(Target, stored) == Target("fees.py", "Desk.due")
    assert codec.encode(Target("fees.py", "Desk.due")) == stored
    assert codec.decode(Target, {"path": ""}) == Target("")
