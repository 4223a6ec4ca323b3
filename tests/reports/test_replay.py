import os
from dataclasses import replace

import pytest
from entries import TRACE, checkpoint, claim, start_fix, verdict

from phionyx_gate import gate
from phionyx_gate.ledger.chain import Chain
from phionyx_gate.model.decision import Directive
from phionyx_gate.model.errors import GateError
from phionyx_gate.reports.markdown import replay_markdown
from phionyx_gate.reports.replay import Again, replay


@pytest.fixture
def rejected(project):
    start_fix(project)
    return claim(project, "Fixed <b>the</b> total | at last", evidence="none", trace_id=TRACE)


def passed_off(record):
    """Signed with the user's own key, so that only deciding again can tell."""
    return replace(record.entry, decision=replace(record.entry.decision, directive=Directive.PASS, findings=()))


def test_the_gates_own_decisions_are_reproduced(project, rejected):
    Chain(project.root, TRACE).append(checkpoint())
    claim(project, trace_id=TRACE)
    replayed = replay(project.root, None)
    assert [step.again for step in replayed.steps] == [Again.REPRODUCED, None, Again.REPRODUCED]
    assert replayed.exit_code == 0


def test_a_decision_that_its_facts_do_not_give_differs_however_old(project, rejected):
    Chain(project.root, TRACE).extend([passed_off(rejected), *[checkpoint()] * 5])
    replayed = replay(project.root, None, last=2)
    assert [step.record.index for step in replayed.steps] == [1, 5, 6]
    assert (replayed.exit_code, replayed.omitted) == (1, 4)
    assert replayed.steps[0].remark.startswith("differs: now reject")


def test_under_other_rules_another_decision_is_no_fault(project, rejected):
    Chain(project.root, TRACE).append(replace(passed_off(rejected), rules_version=0))
    replayed = replay(project.root, None)
    assert (replayed.steps[-1].again, replayed.exit_code) == (Again.RULES_CHANGED, 0)


def test_a_secret_in_stale_evidence_raises_no_alarm(project):
    start_fix(project)
    for _ in range(2):
        project.append("cart.py", "COUNT = 1\n")
        caller = gate.Caller(folder=project.root)
        gate.verify_claim(
            "Fixed it", evidence="PASSWORD=hunter2", evidence_type="manual_repro", run=False, caller=caller
        )
    assert replay(project.root, None).exit_code == 0


def test_markdown_keeps_a_claim_as_text(project, rejected):
    page = replay_markdown(replay(project.root, None))
    assert r"> Fixed \<b\>the\</b\> total \| at last" in page
    assert "**no-evidence**" in page and "The chain holds" in page


def test_a_trace_is_found_by_a_unique_prefix_of_its_id_or_its_sessions(tmp_path):
    for age, (trace, session) in enumerate([("trace-ab", "s-one"), ("trace-abc", "s-two"), ("trace-b", "")]):
        chain = Chain(tmp_path, trace)
        chain.append(replace(verdict(summary='"session_id":"s-one'), session_id=session))
        os.utime(chain.path, (1000 - age, 1000 - age))
    wanted = {None: "trace-ab", "trace-ab": "trace-ab", "b": "trace-b", "s-o": "trace-ab", "s-two": "trace-abc"}
    assert {prefix: replay(tmp_path, prefix).trace_id for prefix in wanted} == wanted
    for prefix, complaint in [("trace-a", "more than one"), ("s-", "more than one"), ("../x", "no trace")]:
        with pytest.raises(GateError, match=complaint):
            replay(tmp_path, prefix)
