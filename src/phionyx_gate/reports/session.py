"""The report on one trace. However long that is, the report is a few hundred tokens."""

from collections import deque
from pathlib import Path
from typing import Any

from phionyx_gate.ledger.airep import Sealed
from phionyx_gate.ledger.chain import Chain
from phionyx_gate.model.record import Record, Totals
from phionyx_gate.reports.companion import envelope_chain
from phionyx_gate.reports.integrity import Integrity
from phionyx_gate.reports.tally import Tally
from phionyx_gate.reports.text import plain, shortened

LATEST_CLAIMS = 10


def session_report(root: Path, trace_id: str) -> dict[str, Any]:
    tally, last = Tally(), None
    claims: deque[Sealed] = deque(maxlen=LATEST_CLAIMS)
    with Chain(root, trace_id).scan() as scan:
        for last in scan:
            tally.add(last)
            if last.is_verdict:
                claims.append(last)
        integrity = Integrity.of(trace_id, scan)
    totals = last.totals if last else Totals()
    return {
        "trace_id": trace_id,
        "total_claims": tally.claims,
        "tool_calls": tally.calls,
        "directives": tally.by_directive,
        "evidence_types_used": dict(tally.evidence_types),
        "drift_severity": totals.drift_severity,
        "drift_metrics": {
            "reject_count": totals.rejected,
            "reject_then_pass": totals.reject_then_pass,
            "false_claim_count": totals.false_claims,
        },
        "unresolved_rejects": totals.unresolved_rejects,
        "claims": [_claim(record) for sealed in claims if (record := sealed.record())],
        "claims_omitted": tally.claims - len(claims),
        "chain": integrity.json(),
        "mcp_envelope_chain": envelope_chain(trace_id),
    }


def _claim(record: Record) -> dict[str, Any]:
    decision = record.entry.decision
    rules = list(dict.fromkeys(finding.rule for finding in decision.findings))[:3]
    return {
        "claim": shortened(plain(record.entry.summary), 80),
        "directive": decision.directive.value,
        "assurance": decision.assurance.value,
        **({"rules": rules} if rules else {}),
    }
