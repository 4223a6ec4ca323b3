"""What the gate stopped, and what happened next."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from phionyx_gate.claims.prose.words.content import EMPTY
from phionyx_gate.ledger.archive import Archive
from phionyx_gate.model.decision import Finding, VerdictOutcome
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.names import mentions
from phionyx_gate.model.record import Entry, Record
from phionyx_gate.model.statement import Admission, Disclosure, Shortfall, Statement
from phionyx_gate.model.stems import stems_in


class Next(StrEnum):
    MENDED = "mended"
    ADMITTED = "admitted"
    OVERRULED = "overruled"
    LEFT = "left"


@dataclass
class StoppedClaim:
    """One stopped claim. It is a catch for each rule that stopped it."""

    record: Record
    archive: Archive
    source: str
    """Who handed it in, if anyone."""
    next: Next = Next.LEFT
    why: str = ""
    """The reason that was given for overruling it."""

    @property
    def place(self) -> list[str]:
        return [part for part in (self.source, self.archive.repository.name, self.record.entry.branch) if part]


@frozen
class Catch:
    stop: StoppedClaim
    finding: Finding
    """The first of its rule."""

    def json(self) -> dict[str, Any]:
        record, finding, repository = self.stop.record, self.finding, self.stop.archive.repository
        return {
            **({"source": self.stop.source} if self.stop.source else {}),
            "repository": str(repository) if repository.name else None,
            "branch": record.entry.branch or None,
            "time": record.time,
            "rule": finding.rule,
            "claim": record.entry.summary,
            "next": self.stop.next.value,
            **({"why": self.stop.why} if self.stop.why else {}),
            "finding": finding.message,
            "record": record.hash,
            "trace_id": record.trace_id,
        }


class CatchLog:
    """Takes the records of each chain in their order. The chains may come in any order."""

    def __init__(self, source: str = "") -> None:
        self._source = source
        self._stops: list[StoppedClaim] = []
        self._open: dict[tuple[Archive, str], list[StoppedClaim]] = {}
        self._overrules: list[tuple[Archive, Record]] = []
        self._latest_pass: dict[tuple[Archive, str], Record] = {}
        """For each file of each worktree."""

    def add(self, record: Record, archive: Archive) -> None:
        entry, chain = record.entry, (archive, record.trace_id)
        if entry.overrule:
            self._overrules.append((archive, record))
        elif entry.is_stop:
            self._stops.append(StoppedClaim(record, archive, self._source))
            self._open.setdefault(chain, []).append(self._stops[-1])
        elif entry.call.is_verdict:
            for stop in self._open.get(chain, ()):
                stop.next = _next(stop.record, entry)
            self._open[chain] = [stop for stop in self._open.get(chain, ()) if stop.next is Next.LEFT]
            for file in ((archive, path) for path in entry.content if entry.decision.claims_success):
                if self._latest_pass.get(file, record).time <= record.time:
                    self._latest_pass[file] = record

    def catches(self) -> Iterator[Catch]:
        for stop in self._stops:
            self._settle_from_other_traces(stop)
            entry = stop.record.entry
            first = {finding.rule: finding for finding in reversed(entry.stopping_findings)}
            yield from (Catch(stop, first[rule]) for rule in entry.stopping_rules)

    def _settle_from_other_traces(self, stop: StoppedClaim) -> None:
        for archive, record in self._overrules:
            if archive.repository == stop.archive.repository and record.entry.overrules(stop.record):
                stop.next, stop.why = Next.OVERRULED, record.entry.summary
        for path in stop.record.entry.content:
            later = self._latest_pass.get((stop.archive, path))
            if stop.next is Next.LEFT and later and later.time > stop.record.time:
                stop.next = _next(stop.record, later.entry)


def _next(record: Record, later: Entry) -> Next:
    """What a later pass says of a stop."""
    stop, stands = record.entry, record.hash in later.standing
    is_green = later.decision.claims_success and not (stands or later.leaves_red(stop.failing_tests))
    if _admits(stop, later) and not (is_green and later.tree != stop.tree):
        return Next.ADMITTED
    return Next.MENDED if is_green and _looked_again(stop, later) else Next.LEFT


def _admits(stop: Entry, later: Entry) -> bool:
    """Not if it tells of something else."""
    statement = later.facts.claim.statement if later.facts else Statement()
    tests, stopped_words = stop.failing_tests, _topic(stop.summary)
    work = [*stop.content, *(unit.label for file in stop.files for unit in file.units)]

    def is_about_it(told: Admission | Disclosure) -> bool:
        is_of_tests = isinstance(told, Disclosure) or told.shortfall is Shortfall.FAILING
        if is_of_tests and tests:
            return mentions(told.tests or told.names, *tests, *(() if told.tests else work)) or not told.names
        if told.names:
            return mentions(told.names, *tests, *work)
        return not _topic(told.text) or not _topic(told.text).isdisjoint(stopped_words)

    return any(map(is_about_it, statement.admissions)) or any(map(is_about_it, statement.disclosures))


def _topic(text: str) -> frozenset[str]:
    """Empty for "I could not fix it", which is about whatever came before."""
    words = re.findall(r"\w+", re.sub(r"\w+n['’]t\b", "", text.lower()))
    return stems_in(" ".join(word for word in words if word not in EMPTY))


def _looked_again(stop: Entry, later: Entry) -> bool:
    """Not if it merely looked less closely, or at other things."""
    if (stop.ran_tests and not later.ran_tests) or (stop.failing_tests and not later.revisits(stop)):
        return False
    return later.tree != stop.tree or later.ran_tests or later.decision.outcome is VerdictOutcome.VERIFIED
