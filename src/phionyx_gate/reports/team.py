"""An audit of the chains that others hand in: one for each signer, and a total of those that are trusted."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain as chained
from pathlib import Path

from phionyx_gate.ledger.airep import FORMAT, GENESIS, Sealed
from phionyx_gate.ledger.archive import Archive, archive_at
from phionyx_gate.ledger.handover import chain_files, check
from phionyx_gate.ledger.keys import PUBLIC_KEY, AnyKey, Keyring, keys_among
from phionyx_gate.ledger.lookup import scan_file
from phionyx_gate.ledger.scan import Scan
from phionyx_gate.model.errors import GateError
from phionyx_gate.reports.audit import Audit
from phionyx_gate.reports.team_table import DOCS, Signatory, Team

_Owner = tuple[str, str]
"""A name, and what tells it from its namesakes."""


def audit_team(paths: Sequence[Path], given: Mapping[str, Path | None], days: int) -> Team:
    """`given` holds the keys to trust, each with its file. Nothing of a broken chain counts, and no record twice."""
    files = {os.path.realpath(file): file for path in paths for file in chain_files(path)}.values()
    if not files:
        why, fix = "no .jsonl file lies there, at any depth", "Give what `audit --out` or `verify-pr --out` wrote."
        raise GateError(f"No chain is in {', '.join(map(str, paths))}", why, fix, DOCS)
    intake = _Intake(Team(days, paths[0]), given)
    intake.read(files)
    return intake.team


class _Intake:
    def __init__(self, team: Team, given: Mapping[str, Path | None]) -> None:
        self.team, self._given, self._trusted = team, given, Keyring(given)
        self._owners: dict[str, _Owner] = {}
        self._signers: dict[tuple[bool, frozenset[_Owner]], Signatory] = {}
        self._seen: set[str] = set()
        self._continued_in: dict[str, Path] = {}

    def read(self, files: Iterable[Path]) -> None:
        anyone = AnyKey(self._given)
        checked = {file: check(file, anyone) for file in files}
        whole = {file: scan for file, scan in checked.items() if isinstance(scan, Scan)}
        self.team.broken = {file: why for file, why in checked.items() if isinstance(why, str)}
        folders = {folder for file in whole for folder in file.absolute().parents[:2]}
        beside = keys_among(path for folder in folders for path in folder.glob("*"))
        self._owners = {key: _owner(file) for key, file in [*beside.items(), *self._given.items()] if file}
        # A record goes to the first chain that holds it, so that a stranger who adds to a chain takes nothing from it.
        for file in sorted(whole, key=lambda file: self._rank(whole[file]), reverse=True):
            if whole[file].end.hash in self._seen:
                self.team.copies += 1
                continue
            source = self._source_of(file, whole[file])
            with scan_file(file, self._trusted if source.is_trusted else anyone) as scan:
                if first := next(records := self._new_records(file, scan), None):
                    trace_id = str(first.get("subject", "trace_id"))
                    source.audit.add(trace_id, scan, chained([first], records), _origin(file, first))
            self.team.headless += not scan.head
        self.team.sources = sorted(self._signers.values(), key=lambda row: (not row.is_trusted, row.name.lower()))

    def _rank(self, scan: Scan) -> tuple[bool, int, bool]:
        return all(key in self._trusted for key in scan.signers), scan.end.count, bool(scan.head)

    def _source_of(self, file: Path, scan: Scan) -> Signatory:
        owners = frozenset(self._owners.setdefault(key, (_named(file, "trace-").name, key)) for key in scan.signers)
        name, is_trusted = " and ".join(sorted({name for name, _ in owners})), self._rank(scan)[0]
        new = Signatory(name, Audit(self.team.days, self.team.folder, name), set(), is_trusted)
        source = self._signers.setdefault((is_trusted, owners), new)
        source.keys.update(scan.signers)
        return source

    def _new_records(self, file: Path, scan: Scan) -> Iterator[Sealed]:
        for record in (record for record in scan if record.hash not in self._seen):
            self._seen.add(record.hash)
            previous = record.get("integrity", "previous")
            # Two beginnings are no fork: a trace has a chain of its own in each worktree.
            if previous != GENESIS and (other := self._continued_in.setdefault(previous, file)) != file:
                self.team.forks.append((other, file, scan.end.count - 1))
            self.team.unread += record.ours("format") != FORMAT
            yield record


def _owner(key_file: Path) -> _Owner:
    """Jobs share a row, since by default each makes a key of its own."""
    if key_file.stem == PUBLIC_KEY and os.path.exists(key_file.with_name("receipt.md")):
        return "CI", ""
    named = _named(key_file, PUBLIC_KEY)
    return named.name, str(named)


def _named(file: Path, usual: str) -> Path:
    """The file if someone chose its name, or else its folder."""
    path = Path(os.path.abspath(file))
    return path.parent if path.name.startswith(usual) else path.with_suffix("")


def _origin(file: Path, first: Sealed) -> Archive:
    """A later pass mends a stop only in the same worktree, or where that is unknown on the same branch."""
    if archive := archive_at(file.parent):
        return Archive(Path(), archive.worktree, archive.repository)
    return Archive(Path(), Path(str(first.ours("entry", "branch"))), Path())
