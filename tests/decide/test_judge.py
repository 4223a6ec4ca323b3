"""Judges are found by name, so only a test can tell that none is missing, or loaded without need."""

import subprocess
import sys

import pytest

from phionyx_gate.decide.case import Case
from phionyx_gate.decide.judge import answer_for
from phionyx_gate.decide.rules.table import SEVERITIES
from phionyx_gate.model.change import Change, Revision
from phionyx_gate.model.claim import Claim
from phionyx_gate.model.facts import Facts
from phionyx_gate.model.statement import Assertion, ClaimKind, Row, Statement
from phionyx_gate.policy import read_policy

TRUE_OF_NO_CHANGE = {
    "same_behaviour", "tests_untouched", "only_changed", "docs_only", "no_changes", "nothing_removed",
}  # fmt: skip


@pytest.mark.parametrize("kind", ClaimKind)
def test_every_kind_has_a_judge_that_sees_nothing_without_facts(kind):
    row, said = Row(0, "something"), Assertion(kind, "something")
    claim = Claim(row.text, Statement((said,), rows=(row,)), declared=False)
    case = Case(Facts(claim, Change(Revision("old"), "old")), read_policy({}, {}, SEVERITIES).policy)
    assert answer_for(case, row, said).is_seen is (kind in TRUE_OF_NO_CHANGE)


def test_the_table_of_rules_loads_no_judge_and_no_check():
    code = "import sys, phionyx_gate.decide.rules.table; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    ours = {name.removeprefix("phionyx_gate.decide.") for name in loaded if name.startswith("phionyx_gate.decide.")}
    assert ours == {"answer", "rules", "rules.table"}
