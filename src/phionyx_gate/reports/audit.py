"""Totals and catches over many traces. Chains stream by, and only their stops are held in memory."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain as chained
from operator import attrgetter
from pathlib import Path
from typing import Any

from phionyx_gate import places
from phionyx_gate.ledger.airep import Sealed
from phionyx_gate.ledger.archive import Archive, all_archives, archives_of
from phionyx_gate.ledger.chain import Chain
from phionyx_gate.ledger.lookup import chains_in
from phionyx_gate.ledger.scan import Scan
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.phrasing import counted, shortened
from phionyx_gate.model.record import Totals
from phionyx_gate.reports.catches import Catch, CatchLog, Next
from phionyx_gate.reports.integrity import Integrity
from phionyx_gate.reports.tally import Tally
from phionyx_gate.reports.terminal import Line
from phionyx_gate.reports.wording import outcome_counts, rest, timestamp

MOST_CATCHES = 10
"""In a terminal."""


@frozen
class TraceAudit:
    archive: Archive
    integrity: Integrity
    claims: int
    """Inside the window, as are the stops."""
    stopped: int
    totals: Totals
    time: str


class Audit:
    def __init__(self, days: int, folder: Path, source: str = "", now: float | None = None) -> None:
        self.days, self.folder = days, folder
        self.start = max(0.0, (now or time.time()) - min(days, 10**6) * 86400)
        self.tally = Tally()
        self.traces: list[TraceAudit] = []
        self._logs = [CatchLog(source)]

    def add(self, trace_id: str, scan: Scan, records: Iterable[Sealed], archive: Archive) -> None:
        """Counts those `records` of a scan that are inside the window."""
        since, tally, last = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(self.start)), Tally(), None
        for last in (sealed for sealed in records if sealed.time >= since):
            tally.add(record := last.record())
            if record:
                self._logs[0].add(record, archive)
        self.tally.merge(tally)
        integrity = Integrity(trace_id, scan)
        if last or integrity.broken:
            totals, when = (last.totals, last.time) if last else (Totals(), "")
            self.traces.append(TraceAudit(archive, integrity, tally.claims, tally.outcomes["stopped"], totals, when))

    def merge(self, other: "Audit") -> None:
        """Its catches stay in a log of their own, since one person's pass does not mend another's stop."""
        self.tally.merge(other.tally)
        self.traces += other.traces
        self._logs += other._logs

    @cached_property
    def catches(self) -> list[Catch]:
        """The latest first."""
        found = (catch for log in self._logs for catch in log.catches())
        return sorted(found, key=attrgetter("stop.record.time", "stop.record.index"), reverse=True)

    @property
    def chains(self) -> list[Chain]:
        return [Chain(trace.archive.worktree, trace.integrity.name, trace.archive) for trace in self.traces]

    @property
    def broken(self) -> tuple[Integrity, ...]:
        return tuple(trace.integrity for trace in self.traces if trace.integrity.broken)

    @property
    def repositories(self) -> list[Path]:
        return sorted({trace.archive.repository for trace in self.traces if trace.archive.repository.name})

    @property
    def sessions(self) -> int:
        """A session that moved to another worktree has a chain in each, and counts once."""
        return len({(trace.archive.repository, trace.integrity.name) for trace in self.traces})

    @property
    def rules(self) -> dict[str, dict[str, int]]:
        """The rule that stopped the most comes first."""
        stopped = Counter(catch.finding.rule for catch in self.catches)
        overruled = Counter(catch.finding.rule for catch in self.catches if catch.stop.next is Next.OVERRULED)
        return {rule: {"stopped": count, "overruled": overruled[rule]} for rule, count in stopped.most_common()}

    @property
    def by_sequel(self) -> Counter[Next]:
        """What became of the stopped claims."""
        return Counter({catch.stop.record.hash: catch.stop.next for catch in self.catches}.values())

    @property
    def sequels(self) -> str:
        """As in "3 mended, 1 left"."""
        return ", ".join(f"{count:,} {sequel}" for sequel in Next if (count := self.by_sequel[sequel]))

    def json(self) -> dict[str, Any]:
        return {
            "window_days": self.days,
            "sessions": self.sessions,
            "tool_calls_total": self.tally.calls,
            "claims_total": self.tally.claims,
            "outcomes": self.tally.outcomes,
            "directives": self.tally.by_directive,
            "evidence_types": dict(+self.tally.evidence_types),
            "drift_events": self.tally.drift_events,
            "rules": self.rules,
            "catches": [catch.json() for catch in self.catches],
            "repositories": [str(repository) for repository in self.repositories],
            "telemetry_dir": str(self.folder),
            "broken_chains": [integrity.name for integrity in self.broken],
        }


def audit(root: Path, days: int, *, now: float | None = None) -> Audit:
    """Of a broken chain, the records before the break count."""
    archives, copies = archives_of(root), root / places.TELEMETRY
    return _over(archives, Audit(days, copies if copies.is_dir() else archives[0].folder, now=now))


def audit_all(root: Path | None, days: int) -> Audit:
    """Of every repository that has an archive, and of the one at `root`, whose chains may be from before archives."""
    archives = dict.fromkeys([*(archives_of(root) if root else ()), *all_archives()])
    return _over(archives, Audit(days, Path(places.repositories_folder())))


def _over(archives: Iterable[Archive], audit: Audit) -> Audit:
    first_records = set()
    for chain in chains_in(archives, audit.start):
        with chain.scan() as scan:
            first = next(iter(scan), None)
            # A project that was moved or copied brought its chains along. The one written to last counts.
            if first and first.hash in first_records:
                continue
            first_records.add(first and first.hash)
            audit.add(chain.trace_id, scan, chained([first] if first else [], scan), chain.archive)
    return audit


def audit_lines(audit: Audit) -> Iterator[Line]:
    tally, repositories = audit.tally, audit.repositories
    where = f"{len(repositories):,} repositories" if len(repositories) > 1 else "".join(map(str, repositories))
    calls = f"{counted(audit.sessions, 'trace')}, {counted(tally.calls, 'call')}{where and f' in {where}'}"
    yield [(f"Last {counted(audit.days, 'day')}", "bold"), (f"  {calls}", "")]
    yield outcome_counts(tally.outcomes, "claim")
    if audit.catches:
        yield from catch_lines(audit)
    yield [(tally.usage, "note")]
    for integrity in audit.broken:
        yield [(f"{integrity.name}: {integrity.sentence}", "reject")]
    if audit.traces and not audit.broken:
        yield [("Every chain holds.", "note")]


def catch_lines(audit: Audit) -> Iterator[Line]:
    width = max(map(len, audit.rules)) + 2
    yield [(f"Of those stopped: {audit.sequels}", "")]
    yield from ([], [(f"{'Rule':<{width}}Stopped  Overruled", "bold")])
    for rule, counts in audit.rules.items():
        yield [(f"{rule:<{width}}{counts['stopped']:>7,}  {counts['overruled']:>9,}", "")]
    yield from ([], [("Catches, the latest first", "bold")])
    for catch in audit.catches[:MOST_CATCHES]:
        stop, record = catch.stop, catch.stop.record
        about = f"{timestamp(record.time)[:16]}  {record.short_id}  "
        yield [
            (about, "note"),
            (f"{catch.finding.rule:<{width}}", "stopped"),
            (f"{stop.next:<11}", "bold"),
            (" ".join(stop.place), ""),
        ]
        notes = [catch.finding.message, *[f"Overruled because: {stop.why}"] * bool(stop.why)]
        yield [(f"    {shortened(record.entry.summary, 110)}", "")]
        yield from ([(f"    {shortened(note, 110)}", "note")] for note in notes)
    yield from ([(f"{more}; --json lists them all", "note")] for more in rest(audit.catches, MOST_CATCHES))
    yield []
