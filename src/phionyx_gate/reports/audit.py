"""Totals over a project's traces. Chains stream by, so memory does not grow with their length."""

import heapq
import time
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from phionyx_gate import places
from phionyx_gate.ledger.airep import Sealed
from phionyx_gate.ledger.lookup import chains_of
from phionyx_gate.model.record import Record, Totals
from phionyx_gate.reports.integrity import Integrity
from phionyx_gate.reports.tally import Tally

LATEST_CLAIMS = 40
HOUR = len("2000-01-01T00")


@dataclass(frozen=True)
class TraceAudit:
    integrity: Integrity
    tally: Tally
    """Of its records inside the window."""
    totals: Totals
    time: str


@dataclass(frozen=True)
class Audit:
    days: int
    folder: Path
    tally: Tally
    traces: tuple[TraceAudit, ...]
    hours: Mapping[str, Counter[str]]
    """The directives of the claims in each hour."""
    latest: tuple[Record, ...]

    @property
    def broken(self) -> tuple[Integrity, ...]:
        return tuple(trace.integrity for trace in self.traces if trace.integrity.broken)

    def json(self) -> dict[str, Any]:
        return {
            "window_days": self.days,
            "sessions": len(self.traces),
            "tool_calls_total": self.tally.calls,
            "claims_total": self.tally.claims,
            "directives": self.tally.by_directive,
            "evidence_types": dict(self.tally.evidence_types),
            "drift_events": self.tally.drift_events,
            "telemetry_dir": str(self.folder),
            "broken_chains": [integrity.name for integrity in self.broken],
        }


def audit(root: Path, days: int, *, claims: int = 0, now: float | None = None) -> Audit:
    """Of a broken chain, the records before the break count. `claims` is how many of the latest to keep whole."""
    start = max(0.0, (now or time.time()) - min(days, 10**6) * 86400)
    since = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(start))
    total, traces = Tally(), []
    hours: defaultdict[str, Counter[str]] = defaultdict(Counter)
    latest: list[tuple[str, int, Sealed]] = []
    for chain in chains_of(root, start):
        tally, last = Tally(), None
        with chain.scan() as scan:
            for last in (record for record in scan if record.time >= since):
                tally.add(last)
                if last.is_verdict:
                    hours[last.time[:HOUR]][last.directive] += 1
                    keep = heapq.heappush if len(latest) < claims else heapq.heappushpop
                    keep(latest, (last.time, total.calls + tally.calls, last))
            integrity = Integrity.of(chain.trace_id, scan)
        total.merge(tally)
        if last or integrity.broken:
            traces.append(TraceAudit(integrity, tally, last.totals if last else Totals(), last.time if last else ""))
    records = tuple(record for *_, sealed in sorted(latest) if (record := sealed.record()))
    return Audit(days, root / places.TELEMETRY, total, tuple(traces), dict(sorted(hours.items())), records)
