"""Counts of calls and claims, taken from records as they stream by."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from operator import attrgetter

from phionyx_gate.model.decision import Directive, VerdictOutcome
from phionyx_gate.model.record import Record

LATEST_CLAIMS = 20
DRIFTING = ("medium", "high")
_HOUR = len("2000-01-01T00")


@dataclass
class Tally:
    calls: int = 0
    directives: Counter[str] = field(default_factory=Counter)
    evidence_types: Counter[str] = field(default_factory=Counter)
    drift_events: int = 0
    """Claims that did not pass, and left their trace's drift at medium or high."""
    hours: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """The outcomes of the claims in each hour."""
    latest: list[Record] = field(default_factory=list)
    """The last few claims, without those that a later one completes."""
    _provisional: dict[str, Record] = field(default_factory=dict)

    @property
    def claims(self) -> int:
        return self.directives.total()

    @property
    def by_directive(self) -> dict[str, int]:
        return {d.value: self.directives[d] for d in (Directive.PASS, Directive.REGENERATE, Directive.REJECT)}

    @property
    def outcomes(self) -> dict[str, int]:
        return {name.value: sum(hour[name] for hour in self.hours.values()) for name in VerdictOutcome}

    @property
    def usage(self) -> str:
        """The directives, evidence and drift behind the outcomes."""
        directives = ", ".join(f"{count:,} {directive}" for directive, count in self.by_directive.items())
        evidence = ", ".join(f"{count:,} {kind}" for kind, count in (+self.evidence_types).most_common())
        return f"Directives: {directives}. {evidence and f'Evidence: {evidence}. '}Drift events: {self.drift_events:,}."

    def add(self, record: Record | None) -> None:
        """None stands for a record that this version cannot read."""
        self.calls += 1
        if not record or not record.entry.call.is_verdict:
            return
        if provisional := self._provisional.pop(record.entry.completes, None):
            self._count(provisional, -1)
        self._count(record, 1)
        self.latest = [claim for claim in [*self.latest, record] if claim.hash != record.entry.completes][
            -LATEST_CLAIMS:
        ]
        if record.entry.is_stop:
            self.drift_events += record.totals.drift_severity in DRIFTING
        elif any(gap.timed_out for gap in record.entry.decision.gaps):
            self._provisional[record.hash] = record

    def merge(self, other: "Tally") -> None:
        self.calls += other.calls
        self.directives += other.directives
        self.evidence_types += other.evidence_types
        self.drift_events += other.drift_events
        self.latest = sorted(self.latest + other.latest, key=attrgetter("time", "index", "hash"))[-LATEST_CLAIMS:]
        for hour, outcomes in other.hours.items():
            self.hours[hour] += outcomes

    def _count(self, record: Record, step: int) -> None:
        decision = record.entry.decision
        self.directives[decision.directive.value] += step
        self.hours[record.time[:_HOUR]][decision.outcome.value] += step
        if decision.evidence_type:
            self.evidence_types[decision.evidence_type] += step
