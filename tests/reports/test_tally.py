import json
import os
import time
from dataclasses import replace

from entries import TRACE, checkpoint, verdict

from phionyx_gate.ledger.chain import Chain
from phionyx_gate.model.decision import Gap
from phionyx_gate.reports.audit import audit
from phionyx_gate.reports.session import session_report

STORY = [
    verdict("reject", evidence_type="none", contradicted=True),
    checkpoint(),
    verdict("regenerate", evidence_type="unit_test"),
    verdict(evidence_type="unit_test"),
]


def test_the_report_sums_up_one_trace(tmp_path):
    last = Chain(tmp_path, TRACE).extend(STORY)
    Chain(tmp_path, "trace-other").extend(STORY)
    report = session_report(tmp_path, TRACE)
    assert (report["total_claims"], report["directives"]) == (3, {"pass": 1, "regenerate": 1, "reject": 1})
    assert (report["evidence_types_used"], report["drift_severity"]) == ({"none": 1, "unit_test": 2}, "high")
    assert report["drift_metrics"] == {"reject_count": 1, "reject_then_pass": 1, "false_claim_count": 1}
    assert (report["chain"]["head_hash"], report["chain"]["valid"]) == (last.hash, True)


def test_the_report_stays_short(tmp_path):
    Chain(tmp_path, TRACE).extend([verdict(summary=f"{n} " + "word " * 1000) for n in range(50)])
    report = session_report(tmp_path, TRACE)
    assert report["claims"][-1]["claim"].startswith("49 ") and report["claims_omitted"] == 40
    assert len(json.dumps(report)) < 3000


def test_a_trace_without_records_is_neither_valid_nor_broken(tmp_path):
    report = session_report(tmp_path, TRACE)
    assert (report["total_claims"], report["drift_severity"], report["chain"]["valid"]) == (0, "none", None)


def test_audit_counts_every_trace_in_its_window_and_names_the_broken(tmp_path):
    Chain(tmp_path, TRACE).extend(STORY)
    cut = Chain(tmp_path, "trace-cut")
    cut.extend(STORY)
    cut.path.write_text(cut.path.read_text().splitlines(True)[0])
    (cut.path.parent / "notes.txt").write_text("not a chain")
    assert audit(tmp_path, 7).json() == {
        "window_days": 7,
        "sessions": 2,
        "tool_calls_total": 5,
        "claims_total": 4,
        "outcomes": {"verified": 0, "unchecked": 1, "stopped": 3, "none": 0},
        "directives": {"pass": 1, "regenerate": 1, "reject": 2},
        "evidence_types": {"none": 2, "unit_test": 2},
        "drift_events": 3,
        "rules": {},
        "catches": [],
        "repositories": [str(tmp_path)],
        "telemetry_dir": str(cut.path.parent),
        "broken_chains": ["trace-cut"],
    }


def test_the_window_goes_by_each_records_time(tmp_path):
    chain = Chain(tmp_path, TRACE)
    chain.extend(STORY)
    later = time.time() + 8 * 86400
    os.utime(chain.path, (later, later))
    assert [audit(tmp_path, days, now=later).tally.claims for days in (7, 9, 10**400)] == [0, 3, 3]


def test_a_claim_that_was_finished_later_counts_once(tmp_path):
    chain = Chain(tmp_path, TRACE)
    provisional = chain.append(verdict(gaps=(Gap("The tests are still running.", timed_out=True),)))
    chain.append(replace(verdict("reject"), completes=provisional.hash))
    audited, report = audit(tmp_path, 1), session_report(tmp_path, TRACE)
    assert audited.tally.outcomes == report["outcomes"] == {"verified": 0, "unchecked": 0, "stopped": 1, "none": 0}
    assert (len(audited.tally.latest), len(report["claims"]), report["claims_omitted"]) == (1, 1, 0)
