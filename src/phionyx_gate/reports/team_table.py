"""A team's audit as one table, with what could not be counted."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any
from unicodedata import category, east_asian_width

from phionyx_gate.model.errors import BrokenChainError
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.phrasing import counted, shortened
from phionyx_gate.reports.audit import Audit, catch_lines
from phionyx_gate.reports.catches import Next
from phionyx_gate.reports.terminal import Line
from phionyx_gate.reports.text import markdown, plain

DOCS = "docs/rollout.md"


@frozen
class Signatory:
    name: str
    audit: Audit
    keys: set[str]
    """Empty for the total."""
    is_trusted: bool = True

    @property
    def counts(self) -> dict[str, int]:
        outcomes, sequels = self.audit.tally.outcomes, self.audit.by_sequel
        judged = {name: outcomes[name] for name in ("verified", "unchecked", "stopped")}
        return {
            **judged,
            "catches": len(self.audit.catches),
            "overruled": sequels[Next.OVERRULED],
            "left": sequels[Next.LEFT],
        }

    @property
    def signature(self) -> str:
        keys = f"key {min(self.keys)[:16]}" if len(self.keys) == 1 else counted(len(self.keys), "key")
        return f"{'trusted' if self.is_trusted else 'NOT VOUCHED FOR'}, {keys}" if self.keys else ""

    @property
    def tone(self) -> str:
        return "bold" if not self.keys else "" if self.is_trusted else "note"

    def json(self) -> dict[str, Any]:
        about = {"source": self.name, "keys": sorted(self.keys), "trusted": self.is_trusted}
        return {**about, "claims": self.audit.tally.claims, **self.counts, "rules": self.audit.rules}


@dataclass
class Team:
    days: int
    folder: Path
    sources: list[Signatory] = field(default_factory=list)
    broken: dict[Path, str] = field(default_factory=dict)
    forks: list[tuple[Path, Path, int]] = field(default_factory=list)
    """Two files, and the first record in which they differ."""
    copies: int = 0
    headless: int = 0
    unread: int = 0

    @cached_property
    def total(self) -> Signatory:
        audit = Audit(self.days, self.folder)
        for row in self.sources:
            if row.is_trusted:
                audit.merge(row.audit)
        return Signatory("Total", audit, set())

    @property
    def strangers(self) -> list[Signatory]:
        return [row for row in self.sources if not row.is_trusted]

    @property
    def rows(self) -> list[Signatory]:
        """What is below the total is not in it."""
        return [*(row for row in self.sources if row.is_trusted), self.total, *self.strangers]

    @property
    def faults(self) -> list[tuple[str, str]]:
        forks = [f"{one} and {other} differ from record {at} on. Both are counted." for one, other, at in self.forks]
        broken = [("Not counted", f"{file}: {why}.") for file, why in self.broken.items()]
        return [*broken, *(("Forked", fork) for fork in forks)]

    @property
    def notes(self) -> list[str]:
        notes = {
            "Below the total, and not in it: chains that are intact, but anyone could have made them.": self.strangers,
            f"Copies count once: {counted(self.copies, 'file')} held nothing new.": self.copies,
            f"Not counted: {counted(self.unread, 'record')} of another producer or a later version.": self.unread,
            f"{counted(self.headless, 'chain')} came without a head, so a cut-off end may not show.": self.headless,
        }
        return [note for note, applies in notes.items() if applies]

    def error(self) -> BrokenChainError | None:
        if self.broken:
            (file, why), *_ = self.broken.items()
            what, fix = f"{counted(len(self.broken), 'file')} could not be counted", "Ask its sender for the original."
            return BrokenChainError(what, f"{file}: {why}", fix, DOCS)
        if self.forks:
            fix = "Ask its signer why the trace has two histories, as after a restored backup."
            return BrokenChainError("A chain is forked", self.faults[0][1], fix, DOCS)
        if self.strangers:
            fix = "Get their public keys from a source that you trust, and give --key each one, or a folder of them."
            why = f"no key of yours or one given signed those of {', '.join(row.name for row in self.strangers)}"
            return BrokenChainError("Some chains are not trusted", why, fix, DOCS)
        return None

    def json(self) -> dict[str, Any]:
        error = self.error()
        return {
            **self.total.audit.json(),
            "sources": [row.json() for row in self.sources],
            "broken_chains": [str(file) for file in self.broken],
            "why_broken": {str(file): why for file, why in self.broken.items()},
            "forks": [{"files": [str(one), str(other)], "record": at} for one, other, at in self.forks],
            "notes": self.notes,
            **({"error": error.json()} if error else {}),
        }


def team_lines(team: Team) -> Iterator[Line]:
    total, names = team.total.audit, [shortened(plain(row.name), 24) for row in team.rows]
    width = max(map(_columns, ["Source", *names]))
    yield [
        (f"Last {counted(team.days, 'day')}  ", "bold"),
        (f"{counted(total.tally.claims, 'claim')} under trusted keys", ""),
    ]
    yield from ([], [("  ".join(["Source".ljust(width), *map(str.title, team.total.counts), "Signature"]), "bold")])
    for name, row in zip(names, team.rows, strict=True):
        cells = [
            name + " " * (width - _columns(name)),
            *(f"{count:>{len(column)},}" for column, count in row.counts.items()),
        ]
        yield [
            ("  ".join(cells), row.tone),
            (row.signature and f"  {row.signature}", "" if row.is_trusted else "reject"),
        ]
    yield []
    yield from ([(f"{label}: ", "reject"), (text, "")] for label, text in team.faults)
    yield from ([(note, "note")] for note in team.notes)
    if total.catches:
        yield from [[]] * bool(team.faults or team.notes)
        yield from catch_lines(total)


def _columns(text: str) -> int:
    """How wide a terminal shows it. Accents and joiners take no room, and East Asian letters twice as much."""
    return sum(1 + (east_asian_width(each) in "WF") for each in text if category(each) not in ("Mn", "Me", "Cf"))


def team_markdown(team: Team) -> str:
    columns = team.total.counts
    table = [["Source", *map(str.title, columns), "Signature"], ["---", *["--:"] * len(columns), "---"]]
    for row in team.rows:
        name = markdown(row.name) if row.keys else f"**{row.name}**"
        table.append([name, *(f"{count:,}" for count in row.counts.values()), row.signature])
    points = [*(f"**{label}:** {markdown(text)}" for label, text in team.faults), *team.notes]
    lines = [f"## Audit of the last {counted(team.days, 'day')}", "", *(f"| {' | '.join(row)} |" for row in table), ""]
    return "\n".join([*lines, *(f"- {point}" for point in points)])
