"""Cached values of one worktree. Any of them may be missing or damaged, and is then worked out again."""

import hashlib
import marshal
import os
import sys
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import fields
from operator import attrgetter
from pathlib import Path
from typing import Any

from phionyx_gate import __version__, files
from phionyx_gate.masking import holds_value
from phionyx_gate.model.runs import Outcome
from phionyx_gate.observe import caches
from phionyx_gate.observe.toolchains.protocol import Result, Site

MOST_FILES = 200
MOST_BYTES = 256 * 2**20
_PLAIN = [field.name for field in fields(Result) if field.name not in ("outcome", "coverage")]


class RunCache:
    """Values are marshalled, which stores each of the many sites that tests share only once, and reads fast."""

    def __init__(self, worktree: Path) -> None:
        self._folder = Path(caches.writable_cache(str(worktree)), "runs")

    def get(self, *key: object) -> Any:
        path = self._path(key)
        try:
            data = path.read_bytes()
            os.utime(path)
        except OSError:
            return None
        return marshal.loads(data[4:]) if data[4:] and data[:4] == _checksum(data[4:]) else None

    def put(self, value: Any, *key: object) -> None:
        data = marshal.dumps(value)
        # A test's id can hold one, and would not be the same id once masked.
        if holds_value(data):
            return
        with suppress(OSError):
            self._folder.mkdir(exist_ok=True)
            files.write_atomic(self._path(key), _checksum(data) + data)
            self._prune()

    def _path(self, key: tuple[object, ...]) -> Path:
        return self._folder / hashlib.sha256(ascii((__version__, sys.version, _PLAIN, key)).encode()).hexdigest()[:32]

    def _prune(self) -> None:
        total = 0
        newest_first = sorted(os.scandir(self._folder), key=lambda entry: -entry.stat().st_mtime)
        for count, entry in enumerate(newest_first):
            total += entry.stat().st_size
            if count >= MOST_FILES or total > MOST_BYTES:
                os.unlink(entry)


def packed(results: Iterable[Result]) -> list[tuple[Any, ...]]:
    """Sites go as a tuple, since marshal sorts a set, which takes longer than all the rest."""
    plain = attrgetter(*_PLAIN)
    return [(it.outcome.value, None if it.coverage is None else tuple(it.coverage), plain(it)) for it in results]


def unpacked(rows: Iterable[tuple[Any, ...]]) -> dict[str, Result]:
    results = (_result(*row) for row in rows)
    return {result.id: result for result in results}


def _result(outcome: str, sites: tuple[Site, ...] | None, plain: tuple[Any, ...]) -> Result:
    coverage = None if sites is None else frozenset(sites)
    return Result(outcome=Outcome(outcome), coverage=coverage, **dict(zip(_PLAIN, plain, strict=True)))


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)
