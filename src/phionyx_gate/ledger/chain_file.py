"""One file that holds a chain, with the head that it is held to. Writers hold the lock of its folder."""

import os
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import field
from functools import cache
from pathlib import Path
from typing import BinaryIO

from phionyx_gate.files import ABSENT, locked, write_at, write_atomic
from phionyx_gate.ledger.airep import FlawError, Sealed, unseal
from phionyx_gate.ledger.heads import Head, load_head, save_head, stamp_of
from phionyx_gate.ledger.keys import Keyring
from phionyx_gate.ledger.scan import LONGEST_LINE, Break, Scan
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.record import Record, Totals

SET_ASIDE = "set-aside"


@frozen
class ChainState:
    totals: Totals = field(default_factory=Totals)
    verdict: Record | None = None
    """The latest `verify_claim` or `verify_message`."""
    ruling: Record | None = None
    """The latest verdict that did not pass or that claimed success; failing that, a recovery from damage."""
    broken: Break | None = None


@frozen
class Tip:
    """What the next record builds on."""

    head: Head = field(default_factory=Head)
    totals: Totals = field(default_factory=Totals)
    broken: Break | None = None


@frozen
class ChainFile:
    path: Path
    head_path: Path

    def exists(self) -> bool:
        return os.path.lexists(self.path)

    def head(self) -> Head | None:
        return load_head(self.head_path)

    def standing(self) -> ChainState:
        try:
            with self.opened() as (file, status, head):
                tip = _find_tip(file, status, head)
                offsets = {tip.head.verdict, tip.head.ruling}
                records = {offset: _read_at(file, offset).record() for offset in offsets if offset is not None}
        except ABSENT:
            return ChainState()
        except (OSError, FlawError) as error:
            return ChainState(broken=Break(0, f"it cannot be read: {getattr(error, 'strerror', error)}"))
        verdict, ruling = (None if at is None else records[at] for at in (tip.head.verdict, tip.head.ruling))
        return ChainState(tip.totals, verdict, ruling, tip.broken)

    def passed_over(self) -> list[Record]:
        """Earlier stops for failing tests, after which the trace turned to other things."""
        with suppress(OSError, FlawError), self.opened() as (file, status, saved):
            head, read = _find_tip(file, status, saved).head, cache(lambda offset: _read_at(file, offset).record())

            def is_open(stop: Record, offset: int) -> bool:
                later = filter(None, (read(at) for at in head.rulings if at > offset))
                return bool(stop.entry.failing_tests) and not any(one.entry.revisits(stop.entry) for one in later)

            return [stop for at in head.refuted if at in head.rulings[:-1] and (stop := read(at)) and is_open(stop, at)]
        return []

    @contextmanager
    def opened(self) -> Iterator[tuple[BinaryIO, os.stat_result, Head | None]]:
        with ExitStack() as stack:
            # Writers only add to what was there, so the lock is needed just to see file and head at one moment.
            with locked(self.path.parent, shared=True):
                file = stack.enter_context(self._open())
                status, head = os.fstat(file.fileno()), self.head()
            yield file, status, head

    def tip(self) -> Tip:
        """For a writer. A line that was never finished is set aside."""
        if not self.exists():
            return Tip()
        with self._open() as file:
            status = os.fstat(file.fileno())
            tip = _find_tip(file, status, self.head())
            if not tip.broken and status.st_size > tip.head.size:
                file.seek(tip.head.size)
                write_atomic(self._aside("torn"), file, durable=True)
        return tip

    def add(self, lines: bytes, after: Head, end: Head) -> None:
        if after.size:
            size = self.path.stat().st_size
            unended = b"\n" if size < after.size else b""
            write_at(self.path, min(size, after.size), unended + lines)
        else:
            # A chain appears whole or not at all: an empty file beside an old head would look cut off.
            write_atomic(self.path, lines, durable=True)
        save_head(self.head_path, end, self.path)

    def copy_aside(self) -> Path:
        remains = self._aside("jsonl")
        self._copy_to(remains)
        return remains

    def restore_from(self, other: "ChainFile") -> None:
        """The copy is checked like any file that has changed since its head was saved."""
        other._copy_to(self.path)
        if head := other.head():
            save_head(self.head_path, head, None)

    def catch_up(self, source: "ChainFile", end: Head) -> None:
        """Becomes a copy of a sound chain that ends there. Records that the source lacks are set aside, never lost."""
        with source._open() as file:
            head, status = self.head(), self.path.lstat() if self.exists() else None
            is_prefix = status and head and status.st_size <= head.size and _has_last_record(file, head)
            if status and head and is_prefix and head.stamp == stamp_of(status):
                file.seek(head.size)
                write_at(self.path, head.size, file.read())
            else:
                if status and not is_prefix:
                    self.copy_aside()
                source._copy_to(self.path)
        save_head(self.head_path, end, self.path)

    def _copy_to(self, path: Path) -> None:
        with self._open() as file:
            write_atomic(path, file, durable=True)

    def _open(self) -> BinaryIO:
        # A repository can bring a link in the chain's place, and no write may follow that.
        return open(self.path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NOFOLLOW | os.O_NONBLOCK))

    def _aside(self, suffix: str) -> Path:
        folder = self.path.parent / SET_ASIDE
        folder.mkdir(exist_ok=True)
        event = time.strftime("%Y%m%dT%H%M%S", time.gmtime())
        return folder / f"{self.path.stem}.{event}-{os.urandom(3).hex()}.{suffix}"


def _find_tip(file: BinaryIO, status: os.stat_result, head: Head | None) -> Tip:
    """Reads no more than the file's state calls for: the last record, the bytes, or every record."""
    if head and head.stamp == stamp_of(status):
        with suppress(FlawError):
            if (last := _read_at(file, head.last or 0)).hash == head.hash:
                return Tip(head, last.totals)
        intact = False
    else:
        intact = head is not None and _checksum(file, head.size) == head.checksum
    scan = Scan(file, status.st_size, Keyring(), head, resume=intact).finish()
    if scan.broken:
        return Tip(broken=scan.broken)
    return Tip(scan.end, Totals() if scan.end.last is None else _read_at(file, scan.end.last).totals)


def _has_last_record(file: BinaryIO, head: Head) -> bool:
    """A record's hash covers all before it, so a file that has this one has them all."""
    file.seek(head.last or 0)
    return f'"current":"{head.hash}"'.encode() in file.readline(LONGEST_LINE)


def _checksum(file: BinaryIO, size: int) -> int:
    file.seek(0)
    checksum = 0
    while block := file.read(min(2**20, size - file.tell())):
        checksum = zlib.crc32(block, checksum)
    return checksum


def _read_at(file: BinaryIO, offset: int) -> Sealed:
    file.seek(offset)
    return unseal(file.readline(LONGEST_LINE))
