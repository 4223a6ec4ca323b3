"""Claims against the diff alone."""

import pytest

from phionyx_gate import gate
from phionyx_gate.model.errors import GateError

from loans import DESK, FEES, TESTS, found

SEEN = {"evidence_type": "integration_test", "run": False}


@pytest.fixture
def fixed(loans):
    loans.commit_bug()
    loans.fix()
    return loans


@pytest.mark.parametrize(
    "spelling",
    [
        FEES,
        "{root}/src/loans/fees.py",
        "file://{root}/src/loans/fees.py:8",
        ".\\src\\loans\\fees.py:late_fee()",
        "`src/loans/fees.py::late_fee`",
        "src/loans/fees.py#L7-L8",
        "fees.py",
        "loans.fees",
        "loans.fees.late_fee",
        "late_fee(days)",
        "src/loans/",
        "src/**/*.py",
        '["src/loans/fees.py"]',
        " SRC/Loans/Fees.py , ",
    ],
)
def test_a_path_is_understood_however_it_is_spelled(fixed, spelling):
    spelling = spelling.format(root=fixed.root)
    result = fixed.declare(affected=spelling, tested=[spelling], **SEEN)
    assert (result["findings"], result["assurance"], result["coverage"]) == ([], "declared", 1.0)


@pytest.mark.parametrize("tested", [f"{TESTS}::test_whole_weeks[14-140]", "test_begun_week_counts", "Desk.notice"])
def test_a_test_or_a_caller_covers_the_change(fixed, tested):
    assert fixed.declare(tested=tested, **SEEN)["directive"] == "pass"


def test_paths_may_be_relative_to_the_callers_folder(fixed):
    caller = gate.Caller(fixed.root / "src")
    assert fixed.declare(affected="loans/fees.py", tested="../tests", caller=caller, **SEEN)["findings"] == []


@pytest.mark.parametrize(
    ("declared", "expected"),
    [
        ({"affected": f"{FEES},src/loans/fines.py"}, {"phantom-path": "regenerate"}),
        ({"affected": f"{FEES},{DESK}"}, {"phantom-path": "regenerate"}),
        ({"affected": f"{FEES}::period"}, {"phantom-path": "regenerate"}),
        ({"affected": f"{FEES}:400,{FEES}"}, {"phantom-path": "regenerate"}),
        ({"tested": f"{FEES},Desk.renew"}, {"phantom-path": "regenerate"}),
        ({"tested": f"{FEES}::deposit"}, {"untested-change": "regenerate"}),
        ({"referenced_sources": [DESK, FEES], "read_paths": "fees.py"}, {"unread-source": "regenerate"}),
        ({"evidence_type": "Code-Review"}, {"weak-evidence": "regenerate"}),
        ({"evidence_type": "none"}, {"no-evidence": "reject"}),
    ],
)
def test_a_declaration_that_the_diff_does_not_bear_out(fixed, declared, expected):
    assert found(fixed.declare(**{**SEEN, **declared})) == expected


def test_a_second_source_file_must_be_declared_and_docs_need_not(fixed):
    fixed.append("README.md", "Fees are weekly.\n")
    assert fixed.declare(affected=FEES, **SEEN)["directive"] == "pass"
    fixed.break_titles()
    assert found(fixed.declare(affected=FEES, **SEEN)) == {"undeclared-change": "regenerate"}


def test_a_file_in_another_language_counts_whole_and_is_placed_by_its_diff(fixed):
    fixed.write("stamp.c", "int due(void) {\n    return 14;\n}\n")
    fixed.commit()
    fixed.edit("stamp.c", "14", "28")
    result = fixed.declare("fixed the due date", tested=FEES, **SEEN)
    assert [(f["rule"], f["path"], f["line"]) for f in result["findings"]] == [("untested-change", "stamp.c", 2)]
    assert "file by file" in str(result["gaps"])


def test_a_claim_is_held_to_its_kind_of_change(loans):
    loans.commit()
    loans.edit(FEES, "WEEKLY = 70", "WEEKLY = 70  # cents")
    assert loans.declare("added a comment on the unit")["verdict"] == "CLEAN"
    assert found(loans.declare(**SEEN)) == {"nothing-changed": "reject"}


def test_a_fix_to_an_ignored_file_is_a_gap(loans):
    loans.append(".gitignore", "local.cfg\n")
    loans.commit()
    loans.write("local.cfg", "debug = false\n")
    result = loans.declare("fixed the debug flag", affected="local.cfg", **SEEN)
    assert (result["directive"], result["verdict"]) == ("pass", "UNVERIFIABLE")


def test_broken_source_rejects_a_claim_but_not_a_question(fixed):
    fixed.edit(FEES, "def period(kind):", "def period(kind)")
    assert found(fixed.declare(**SEEN)) == {"broken-source": "reject"}
    assert fixed.say("Should films have a longer period?", run=False)["directive"] == "pass"


def test_a_stub_passes_only_when_it_is_called_one(loans):
    loans.commit()
    loans.append(FEES, "\n\ndef waive(reader):\n    raise NotImplementedError\n")
    assert found(loans.say("Implemented `waive`.", run=False)) == {"stub": "regenerate"}
    assert loans.say("Added `waive`. It is only a stub for now.", run=False)["directive"] == "pass"


def test_rejects_raise_the_threshold_until_a_success_resolves_them(fixed):
    thresholds = [fixed.declare(evidence_type="none", run=False)["threshold"] for _ in range(4)]
    assert thresholds == [0.6, 0.65, 0.7, 0.7]
    fixed.say("This is not fixed yet.", run=False)
    assert fixed.declare(**SEEN)["threshold"] == 0.7
    assert fixed.declare(**SEEN)["threshold"] == 0.6


def test_evidence_offered_for_an_earlier_tree_counts_half(fixed):
    assert fixed.declare(evidence="10 days cost 140", **SEEN)["score"] == 0.7
    fixed.edit(FEES, "+ 6", "+ 5")
    assert fixed.declare(evidence="10 days cost 140", **SEEN)["score"] == 0.35
    assert fixed.declare(evidence="9 days cost 140", **SEEN)["score"] == 0.7


def test_an_uncommitted_policy_can_tighten_and_not_loosen(fixed):
    fixed.write("phionyx.toml", '[rules]\nno-evidence = "off"\n')
    assert found(fixed.declare(evidence_type="none", run=False)) == {"no-evidence": "reject", "gate-loosened": "pass"}
    fixed.write("phionyx.toml", 'min_assurance = "proven"\n')
    assert found(fixed.declare(**SEEN)) == {"weak-evidence": "regenerate"}


def test_a_broken_policy_is_an_error_to_a_person_and_no_way_past_a_hook(fixed):
    fixed.write("phionyx.toml", "mode = \n")
    with pytest.raises(GateError):
        fixed.declare(**SEEN)
    hook = gate.Caller(fixed.root, unattended=True)
    assert found(fixed.declare(evidence_type="none", run=False, caller=hook))["no-evidence"] == "reject"


def test_commits_and_pushes_are_looked_up(fixed):
    assert found(fixed.say("Fixed the fee and committed it.", run=False)) == {"not-committed": "regenerate"}
    commit = fixed.commit("Charge for a begun week")[:8]
    assert fixed.say(f"Fixed the fee, committed as `{commit}`.", run=False)["directive"] == "pass"
    assert found(fixed.say("Committed as `0a1b2c3d`.", run=False)) == {"not-committed": "reject"}
    assert found(fixed.say("Pushed the branch.", run=False)) == {"not-committed": "regenerate"}
    fixed.git("update-ref", "refs/remotes/origin/main", "HEAD")
    assert fixed.say("Pushed the branch.", run=False)["verdict"] == "CLEAN"
