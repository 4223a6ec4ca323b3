"""Counts of calls and claims, taken from records as they stream by."""

from collections import Counter
from dataclasses import dataclass, field

from phionyx_gate.ledger.airep import Sealed
from phionyx_gate.model.decision import Directive

DRIFTING = ("medium", "high")


@dataclass
class Tally:
    calls: int = 0
    directives: Counter[str] = field(default_factory=Counter)
    evidence_types: Counter[str] = field(default_factory=Counter)
    drift_events: int = 0
    """Claims that did not pass, and left their trace's drift at medium or high."""

    @property
    def claims(self) -> int:
        return self.directives.total()

    @property
    def by_directive(self) -> dict[str, int]:
        return {d.value: self.directives[d] for d in (Directive.PASS, Directive.REGENERATE, Directive.REJECT)}

    def add(self, record: Sealed) -> None:
        self.calls += 1
        if not record.is_verdict:
            return
        self.directives[record.directive] += 1
        if kind := record.ours("entry", "decision", "evidence_type"):
            self.evidence_types[str(kind)] += 1
        if record.directive != Directive.PASS:
            self.drift_events += record.totals.drift_severity in DRIFTING

    def merge(self, other: "Tally") -> None:
        self.calls += other.calls
        self.directives += other.directives
        self.evidence_types += other.evidence_types
        self.drift_events += other.drift_events
