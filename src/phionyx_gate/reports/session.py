"""The report on one trace. However long that is, the report is a few hundred tokens."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from phionyx_gate.ledger.chain import Chain
from phionyx_gate.model.phrasing import counted, shortened
from phionyx_gate.model.record import Record, Totals
from phionyx_gate.reports.companion import envelope_chain
from phionyx_gate.reports.integrity import Integrity
from phionyx_gate.reports.tally import Tally
from phionyx_gate.reports.terminal import Line
from phionyx_gate.reports.text import plain
from phionyx_gate.reports.wording import outcome_counts

SHOWN_CLAIMS = 10


def session_report(root: Path, trace_id: str) -> dict[str, Any]:
    tally, last = Tally(), None
    with Chain(root, trace_id).scan() as scan:
        for last in scan:
            tally.add(last.record())
        integrity = Integrity(trace_id, scan)
    totals, claims = last.totals if last else Totals(), tally.latest[-SHOWN_CLAIMS:]
    return {
        "trace_id": trace_id,
        "total_claims": tally.claims,
        "tool_calls": tally.calls,
        "outcomes": tally.outcomes,
        "directives": tally.by_directive,
        "evidence_types_used": dict(+tally.evidence_types),
        "drift_severity": totals.drift_severity,
        "drift_metrics": {
            "reject_count": totals.rejected,
            "reject_then_pass": totals.reject_then_pass,
            "false_claim_count": totals.false_claims,
        },
        "unresolved_rejects": totals.unresolved_rejects,
        "claims": [_claim(record) for record in claims],
        "claims_omitted": tally.claims - len(claims),
        "chain": integrity.json(),
        "mcp_envelope_chain": envelope_chain(trace_id),
    }


def report_lines(report: dict[str, Any]) -> Iterator[Line]:
    metrics, chain, companion = report["drift_metrics"], report["chain"], report["mcp_envelope_chain"]
    yield [(report["trace_id"], "bold"), (f"  {counted(report['tool_calls'], 'call')}", "")]
    yield outcome_counts(report["outcomes"], "claim")
    for claim in report["claims"]:
        rules = f"  {', '.join(claim['rules'])}" if "rules" in claim else ""
        yield [(f"  {claim['outcome']:<11}", claim["outcome"]), (claim["claim"], ""), (rules, "note")]
    if evidence := sorted(report["evidence_types_used"].items()):
        yield [("Evidence: " + ", ".join(f"{count:,} {kind}" for kind, count in evidence), "")]
    false, unresolved = metrics["false_claim_count"], report["unresolved_rejects"]
    counts = f"{counted(false, 'false claim')}, {counted(unresolved, 'unresolved reject')}"
    yield [(f"Drift: {report['drift_severity']} ({counts})", "")]
    if "error" in chain:
        yield [(f"{chain['error']['what']}: {chain['error']['why']}.", "reject")]
    elif chain["count"]:
        yield [("The chain holds.", "note")]
    if isinstance(companion, dict):
        state = {True: "valid", False: "broken", None: "signatures not checked"}[companion["valid"]]
        yield [(f"phionyx-mcp-server: {counted(companion['count'], 'envelope')}, {state}", "")]


def _claim(record: Record) -> dict[str, Any]:
    decision = record.entry.decision
    rules = list(dict.fromkeys(finding.rule for finding in decision.findings))[:3]
    return {
        "claim": shortened(plain(record.entry.summary), 80),
        "outcome": decision.outcome.value,
        "directive": decision.directive.value,
        "assurance": decision.assurance.value,
        **({"rules": rules} if rules else {}),
    }
