"""Tells whether the exception that ended a test is one that isolation caused."""

from __future__ import annotations

import errno
import os
import re
from collections.abc import Iterator
from types import CodeType, FrameType, TracebackType
from typing import Any

from . import audit
from .plan import PLAN, inside

_LOOPBACK = ("127.", "::1", "0.0.0.0")
_BY_CODE = {
    **dict.fromkeys((errno.ECONNREFUSED, errno.ENETUNREACH, errno.EHOSTUNREACH, errno.EADDRNOTAVAIL), "unreachable"),
    errno.EADDRINUSE: "taken_port",
}
_FORBIDDEN = (errno.EACCES, errno.EPERM)
_SERVICE_SOCKET = r"/(var/)?run/|/tmp/[^/]+$"
"""Isolation empties these folders. A socket that a test makes for itself lies deeper in the temporary one."""

# A driver written in C, or one that gathers several attempts, quotes the system's words and chains no OSError.
_QUOTED_SOCKET = r"""socket ["'](/[^"']+)["'](?: failed: | \(\d+\)|\?)"""
_QUOTED_FORBIDDEN = r"(?is)connect.*(permission denied|operation not permitted|\(13?\))"
_QUOTED_CAUSES = {
    "forbidden_port": _QUOTED_FORBIDDEN,
    "unknown_host": (
        r"Name or service not known|Temporary failure in name resolution|Could not resolve host"
        r"|Unknown (\w+ )?server host"
    ),
    "unreachable": (
        r"Connection refused|Network is unreachable|Cannot assign requested address|Connect call failed"
        r"|Can't connect to (\w+ )?server on|Failed to connect to \S+ port"
    ),
}
_QUOTED_ADDRESS = (
    r"""(?:server at|server on|host name|host:?|connect to) ["']?(?!server|\w+ server)(?P<host>[\w.:-]*\w)["']?"""
    r"(?:(?: \([^)]*\))?,? port (?P<port>\d+))?"
)
_attempts: dict[tuple[CodeType, int], Any] = {}
"""The address last tried from each line, the latest last. The system's error does not name it."""


def watch() -> None:
    if PLAN["causes"]:
        audit.listen(_note_attempt, "socket.connect", "socket.bind", "socket.getaddrinfo", "sqlite3.connect")


def behind(error: BaseException) -> list[tuple[str, str]]:
    """Each refusal that the sandbox may have made, as its cause and what was wanted. The first cause comes first."""
    found = map(_refusal, reversed(list(_chain(error)))) if PLAN["causes"] else ()
    return [refusal for refusal in found if refusal and refusal[0] in PLAN["causes"]]


def _chain(error: BaseException) -> Iterator[BaseException]:
    waiting: list[object] = [error]
    seen = set()
    while waiting:
        link = waiting.pop()
        if isinstance(link, BaseException) and id(link) not in seen:
            seen.add(id(link))
            yield link
            grouped = link.exceptions if "ExceptionGroup" in type(link).__name__ else ()  # type: ignore[attr-defined]
            waiting += [*grouped, link.__context__, link.__cause__]


def _refusal(error: BaseException) -> tuple[str, str] | None:
    source = error.__traceback__
    while source and source.tb_next:
        source = source.tb_next
    if source and _is_staged(source):
        return None
    attempt = _attempts.get((source.tb_frame.f_code, source.tb_lineno)) if source else None
    if isinstance(error, OSError) and error.errno:
        return _by_code(error, attempt)
    if attempt and words_of(error) == "unable to open database file":
        return _database(os.path.abspath(os.fsdecode(attempt)))
    return _by_words(words_of(error)) if source and _comes_from_a_client(error, source) else None


def words_of(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:
        return ""


def _is_staged(source: TracebackType) -> bool:
    """A mock, or a `raise` in the project's own code, only plays the system's part."""
    from opcode import opname

    code = source.tb_frame.f_code
    by_statement = opname[code.co_code[source.tb_lasti]] == "RAISE_VARARGS"
    return code.co_filename.endswith("/mock.py") or (by_statement and bool(inside(code.co_filename)))


def _comes_from_a_client(error: BaseException, source: TracebackType) -> bool:
    """Assertions, and errors such as KeyError, quote the test's own values."""
    is_plain = type(error).__module__ == "builtins" and not isinstance(error, OSError)
    by_test_runner = source.tb_frame.f_globals.get("__name__", "").startswith(("_pytest", "unittest"))
    return not (is_plain or by_test_runner or isinstance(error, AssertionError))


def _by_code(error: OSError, address: Any) -> tuple[str, str] | None:
    path = os.path.realpath(os.fsdecode(error.filename)) if isinstance(error.filename, (str, bytes)) else ""
    if error.errno == errno.EROFS:
        return "read_only", path
    if isinstance(address, str):
        return _socket(address, error.errno in _FORBIDDEN) if error.errno in (errno.ENOENT, *_FORBIDDEN) else None
    if type(error).__name__ == "gaierror":
        return "unknown_host", _named(*(address or _latest_attempt()))
    if error.errno in _FORBIDDEN and (path or not address):
        return ("forbidden_file", path) if path else _by_words(words_of(error))
    cause = "forbidden_port" if error.errno in _FORBIDDEN else _BY_CODE.get(error.errno or 0)
    return (cause, _named(*(address or _latest_attempt()))) if cause else None


def _database(path: str) -> tuple[str, str] | None:
    """SQLite says the same of a folder that is missing."""
    if inside(path) is not None or not os.path.isdir(os.path.dirname(path)) or os.path.isdir(path):
        return None
    return "read_only" if "read_only" in PLAN["causes"] else "forbidden_file", path


def _by_words(message: str) -> tuple[str, str] | None:
    if socket := re.search(_QUOTED_SOCKET, message):
        return _socket(socket[1], bool(re.search(_QUOTED_FORBIDDEN, message)))
    cause = next((cause for cause, words in _QUOTED_CAUSES.items() if re.search(words, message)), None)
    address = re.search(_QUOTED_ADDRESS, message)
    return (cause, _named(*(address.group("host", "port") if address else _latest_attempt()))) if cause else None


def _latest_attempt() -> tuple[Any, ...]:
    return next((address for address in reversed(_attempts.values()) if isinstance(address, tuple)), ())


def _socket(path: str, forbidden: bool) -> tuple[str, str] | None:
    if inside(path) is not None or not (forbidden or re.match(_SERVICE_SOCKET, path)):
        return None
    return "forbidden_socket" if forbidden else "missing_socket", path


def _named(host: Any = None, port: Any = None) -> str:
    name = os.fsdecode(host or "")
    name = "localhost" if name.startswith(_LOOPBACK) or (port and not name) else name
    return f"{name}:{port}" if port else name


def _note_attempt(event: str, args: tuple[Any, ...], caller: FrameType) -> None:
    address = args if event == "socket.getaddrinfo" else args[-1]
    place = (caller.f_code, caller.f_lineno)
    _attempts.pop(place, None)
    _attempts[place] = address[:2] if isinstance(address, tuple) else address
