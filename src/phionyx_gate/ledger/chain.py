"""The chain of one trace in one worktree: where it stands, and how it grows. Neither depends on its length.

It is kept in the repository's archive. A project that has the folder `data/mcp_telemetry/` gets a copy, which is then
the one that is read, so that tampering with it shows. When that is gone, the archive's takes its place.
"""

import io
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from phionyx_gate import places
from phionyx_gate.files import ABSENT, explained, locked, write_at
from phionyx_gate.ledger.airep import Sealed, seal
from phionyx_gate.ledger.archive import Archive
from phionyx_gate.ledger.chain_file import SET_ASIDE, ChainFile, ChainState, Tip
from phionyx_gate.ledger.heads import Head, head_name
from phionyx_gate.ledger.keys import Keyring, Signer
from phionyx_gate.ledger.overrules import keep_overrule
from phionyx_gate.ledger.scan import LONGEST_LINE, Scan
from phionyx_gate.ledger.totals import count
from phionyx_gate.ledger.traces import DOCS, checked
from phionyx_gate.masking import mask
from phionyx_gate.model.codec import decode, encode
from phionyx_gate.model.decision import Decision, Directive, Gap, Verdict
from phionyx_gate.model.errors import GateError
from phionyx_gate.model.record import Call, Entry, Record

_Profile = tuple[Entry, dict[str, Any]]
"""An entry, and the members of our profile that store it."""


class Chain:
    def __init__(self, root: Path, trace_id: str, archive: Archive | None = None) -> None:
        """Give the `archive` for a worktree that may be gone."""
        self.trace_id = checked(trace_id)
        self.archive = archive or Archive.of(root)
        name, head = f"{trace_id}.jsonl", head_name(trace_id)
        self.archived = ChainFile(self.archive.folder / name, self.archive.folder / head)
        self._local = ChainFile(root / places.TELEMETRY / name, places.state_folder(str(root)) / head)
        self._root = root if archive is None or archive.has_worktree else None

    @property
    def path(self) -> Path:
        """Where the next record goes."""
        return self._target().path

    @property
    def source(self) -> ChainFile:
        """The file that is read."""
        return self._local if self._root and self._local.exists() else self.archived

    def standing(self) -> ChainState:
        """Empty for a chain that is missing or broken. Writes nothing."""
        return self.source.standing()

    @contextmanager
    def scan(self, keys: Iterable[str] = ()) -> Iterator[Scan]:
        """All of the chain as it is now, verified against its head. A missing chain has no records."""
        source, trusted = self.source, Keyring(keys)
        with ExitStack() as stack:
            scan = Scan(io.BytesIO(), 0, trusted)
            with explained(f"Cannot read {source.path}", "Make it readable.", DOCS), suppress(*ABSENT):
                file, status, head = stack.enter_context(source.opened())
                scan = Scan(file, status.st_size, trusted, head)
            yield scan

    def append(self, entry: Entry) -> Record:
        """The record is on disk when this returns. It holds the entry as stored, with secrets masked."""
        return self.extend([entry])

    def extend(self, entries: Iterable[Entry]) -> Record:
        """Appends one or more entries with a single sync of each file, and gives the last record."""
        signer, profiles, target = Signer(), [_as_stored(entry) for entry in entries], self._target()
        fix = f"Free some space or make {target.path.parent} a writable folder, then ask again. No record is lost."
        with explained(f"Cannot record the call in {target.path}", fix, DOCS), ExitStack() as locks:
            if target is self.archived:
                self._lock_archive(locks)
                return self._write(target, profiles, signer)[0]
            # A home that is full or read-only costs the second copy, which a later call makes up for.
            with suppress(OSError):
                self._lock_archive(locks)
            self._lock_project(locks)
            record, end = self._write(target, profiles, signer)
            with suppress(OSError):
                self.archived.catch_up(target, end)
            return record

    def _target(self) -> ChainFile:
        folder = self._local.path.parent
        wants_copy = self._root and folder.is_dir() and os.access(folder, os.W_OK)
        return self._local if wants_copy or self.source is self._local else self.archived

    def _lock_archive(self, locks: ExitStack) -> None:
        self.archive.make()
        locks.enter_context(locked(self.archive.folder))

    def _lock_project(self, locks: ExitStack) -> None:
        folder = self._local.path.parent
        locks.enter_context(locked(folder))
        ignore = folder / ".gitignore"
        if not ignore.exists() or not ignore.stat().st_size:
            write_at(ignore, 0, b"*\n")

    def _write(self, file: ChainFile, profiles: list[_Profile], signer: Signer) -> tuple[Record, Head]:
        tip, recovery = self._mended(file)
        end, totals, lines = tip.head, tip.totals, []
        for entry, profile in [*recovery, *profiles]:
            totals, now = count(totals, entry), _now()
            profile["totals"] = encode(totals)
            sealed = seal(profile, trace_id=self.trace_id, index=end.count, time=now, previous=end.hash, signer=signer)
            lines.append(_line_of(sealed))
            end = end.after(lines[-1], sealed)
        file.add(b"".join(lines), tip.head, end)
        if entry.overrule:
            keep_overrule(self.archive, sealed)
        return Record(entry, self.trace_id, end.count - 1, now, end.hash, totals), end

    def _mended(self, file: ChainFile) -> tuple[Tip, list[_Profile]]:
        """What to build on, and a record that tells of any loss or damage."""
        if not file.exists() and self.archived.exists():
            file.restore_from(self.archived)
        head, tip = file.head() or (None if file.exists() else self._local.head()), file.tip()
        if not tip.broken:
            if head and not file.exists():
                return tip, [_recovery(f"The chain had gone missing, up to record {head.count - 1}.", head)]
            return tip, []
        summary = f"The chain was broken: {tip.broken.why}. Its remains are in {SET_ASIDE}/{file.copy_aside().name}."
        if head and file is not self.archived and self.archived.tip().head.hash == head.hash:
            file.restore_from(self.archived)
            summary += " It was restored from the archive."
            return file.tip(), [_recovery(summary, head, damaged=True, whole=True)]
        return Tip(), [_recovery(summary, head, damaged=True)]


def _as_stored(entry: Entry) -> _Profile:
    masked = False

    def hide(text: str) -> str:
        nonlocal masked
        hidden = mask(text)
        masked |= hidden != text
        return hidden

    data = encode(entry, hide)
    return decode(Entry, data) if masked else entry, {"entry": data}


def _line_of(record: Sealed) -> bytes:
    line = record.line
    if len(line) >= LONGEST_LINE:
        why = f"its record would be over {LONGEST_LINE // 2**20} MB"
        raise GateError("Cannot record the call", why, "Verify a smaller change.", DOCS)
    return line


def _recovery(summary: str, head: Head | None, *, damaged: bool = False, whole: bool = False) -> _Profile:
    gaps = () if whole else (Gap("The calls made earlier in this trace are not in this chain."),)
    decision = Decision(Directive.PASS, Verdict.FINDINGS if whole else Verdict.UNVERIFIABLE, gaps=gaps)
    entry = Entry(Call.RECOVERY, summary, decision, rules_version=0)
    replaces = {"head": head and head.hash, "records": head and head.count, "damaged": damaged}
    return entry, {"entry": encode(entry), "replaces": replaces}


def _now() -> str:
    seconds, milliseconds = divmod(time.time_ns() // 10**6, 1000)
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)) + f".{milliseconds:03}Z"
