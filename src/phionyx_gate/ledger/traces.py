"""The trace id, which names a chain and is shared with the companion server. Hooks import this, so it stays light."""

import os
import time
from contextlib import suppress

from phionyx_gate import files, places
from phionyx_gate.model.errors import GateError

DOCS = "docs/records.md"
IDLE_SECONDS = 8 * 3600


def current_trace(session_trace: str | None = None, *, renew_idle: bool = False, create: bool = True) -> str:
    """`PHIONYX_TRACE_ID`, else the session's trace, else the active one. Without `create`, nothing is written."""
    if given := os.environ.get("PHIONYX_TRACE_ID", "").strip():
        return checked(given, "Correct or unset PHIONYX_TRACE_ID.")
    if session_trace:
        return checked(session_trace)
    active = _read_active()
    if not create:
        return active or _fresh_id()
    if not active:
        return _activate(_fresh_id(), keep_other=True)
    # In a read-only home the trace that is there goes on.
    with suppress(OSError, GateError):
        if renew_idle and time.time() - os.stat(_active_file()).st_mtime > IDLE_SECONDS:
            return new_trace()
        os.utime(_active_file())
    return active


def new_trace() -> str:
    """Starts a trace, and makes it the active one."""
    return _activate(_fresh_id(), keep_other=False)


def is_trace_id(text: str) -> bool:
    """Whether it is safe as the name of a file."""
    return len(text) <= 128 and text.isascii() and text[:1].isalnum() and all(c.isalnum() or c in "._-" for c in text)


def checked(trace_id: str, fix: str = "Give an id such as trace-0123456789abcdef.") -> str:
    if not is_trace_id(trace_id):
        why = "an id is up to 128 letters, digits, dots, dashes and underscores, and starts with a letter or digit"
        raise GateError(f"{trace_id[:140]!r} is not a trace id", why, fix, DOCS)
    return trace_id


def _fresh_id() -> str:
    return f"trace-{os.urandom(8).hex()}"


def _active_file() -> str:
    given = os.environ.get("PHIONYX_ACTIVE_TRACE_FILE")
    return os.path.abspath(os.path.expanduser(given)) if given else os.path.join(places.home(), "active_trace")


def _read_active() -> str:
    path, fix = _active_file(), "Mend it, or set PHIONYX_TRACE_ID."
    with files.explained(f"Cannot read {path}", fix, DOCS), suppress(*files.ABSENT), open(path, "rb") as file:
        text = files.decode(file.read(1024)).strip()
        return text and checked(text, f"Correct or delete {path}.")
    return ""


def _activate(trace_id: str, *, keep_other: bool) -> str:
    path = _active_file()
    fix = "Make the folder writable, point PHIONYX_HOME at one that is, or set PHIONYX_TRACE_ID."
    # Gates that start together must agree on one trace.
    with files.explained(f"Cannot write {path}", fix, DOCS), files.locked_folder(os.path.dirname(path)):
        if keep_other and (other := _read_active()):
            return other
        files.write_atomic(path, trace_id.encode())
    return trace_id
