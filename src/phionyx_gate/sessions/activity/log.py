"""A session's log of tool calls: one line for each, holding what was derived from it and never the call itself.

Every tool call of an agent appends here, so this module imports next to nothing.
"""

import json
import os
import time
import zlib

from phionyx_gate import places

PROSE = (".md", ".mdx", ".rst", ".adoc")
LAST_ROWS = 2**14
"""Bytes at the end of a log in which its latest folder is sought."""
LATE_RESULTS = ".inbox"
"""The suffix of the file that is there while a job has something to tell."""


class SuiteRun:
    """A run of tests. With no counts, its outcome is not known."""

    def __init__(self, passed: int = 0, failed: int = 0, contained: bool = False, tree: str = "") -> None:
        self.passed, self.failed = passed, failed
        self.contained = contained
        """It was in a container or on another machine."""
        self.tree = tree
        """The working tree, which is only worth its time when the outcome is known."""


class ToolCall:
    """What one call amounts to. A plain class, since importing dataclasses would double a hook's time."""

    def __init__(
        self, *actions: str, opaque: bool = False, read: set[str] | None = None, edited: set[str] | None = None
    ) -> None:
        self.actions = set(actions)
        """Values of `CheckKind`."""
        self.opaque = opaque
        """It may have done anything."""
        self.read, self.edited = read or set(), edited or set()
        """Both hold absolute paths."""
        self.run: SuiteRun | None = None
        self.folder = ""
        """Where it was made."""
        self.time = time.time()


def label(session_id: str) -> str:
    """A file name for a session, whose id may be any text."""
    safe = "".join(c for c in session_id[:64] if c.isascii() and (c.isalnum() or c == "-"))
    return f"{safe}-{zlib.crc32(session_id.encode(errors='replace')):08x}"


def log_path(session_id: str, suffix: str = ".jsonl") -> str:
    # Not kept by worktree: a call counts wherever the agent's shell has wandered to.
    return os.path.join(places.home(), "activity", label(session_id) + suffix)


def ahead_path(session_id: str) -> str:
    """It exists once runs have been started ahead of the session's report."""
    return log_path(session_id, ".ahead")


def is_code(path: str, inside: str) -> bool:
    return path.startswith(inside) and not path.endswith(PROSE)


def open_log(session_id: str) -> None:
    path = log_path(session_id)
    os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
    os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600))


def note_calls(session_id: str, *calls: ToolCall) -> None:
    """Appends in one write, so that calls made side by side stay whole. A session with no log is not watched."""
    rows = ({key: value for key, value in vars(call).items() if value} for call in calls)
    append(log_path(session_id), "".join(json.dumps(row, default=_plain) + "\n" for row in rows))


def append(path: str, lines: str) -> None:
    """To a file that is there."""
    try:
        log = os.open(path, os.O_WRONLY | os.O_APPEND)
    except FileNotFoundError:
        return
    try:
        os.write(log, lines.encode())
    finally:
        os.close(log)


def read_calls(session_id: str) -> list[ToolCall]:
    return list(map(_call_of, _lines(session_id)))


def last_folder(session_id: str) -> str:
    return next((call.folder for call in map(_call_of, reversed(_lines(session_id, LAST_ROWS))) if call.folder), "")


def extent(session_id: str) -> tuple[int, int]:
    """The log's size, and the time of its last call in nanoseconds."""
    try:
        status = os.stat(log_path(session_id))
    except OSError:
        return 0, 0
    return status.st_size, status.st_mtime_ns


def _lines(session_id: str, tail: int | None = None) -> list[bytes]:
    """All of them, or those in the last `tail` bytes."""
    try:
        with open(log_path(session_id), "rb") as log:
            if tail:
                log.seek(max(0, log.seek(0, os.SEEK_END) - tail))
            return log.readlines()
    except OSError:
        return []


def _plain(value: set[str] | SuiteRun) -> object:
    return sorted(value) if isinstance(value, set) else vars(value)


def _call_of(line: bytes) -> ToolCall:
    try:
        row = json.loads(line)
        call = ToolCall(*row.get("actions", ()), opaque=bool(row.get("opaque")))
        call.read, call.edited = set(row.get("read", ())), set(row.get("edited", ()))
        call.run = SuiteRun(**row["run"]) if "run" in row else None
        call.folder, call.time = str(row.get("folder", "")), float(row["time"])
    except (ValueError, TypeError, AttributeError, KeyError):
        return ToolCall(opaque=True)
    return call
