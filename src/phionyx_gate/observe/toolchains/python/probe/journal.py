"""Writes each event as it happens, so that a crash or a timeout loses nothing that came before."""

from __future__ import annotations

import os
import re
import traceback
from collections.abc import Iterable
from functools import lru_cache
from json import dumps
from os import getpid, write
from typing import Any

from . import refusals
from .plan import ORIGIN, ROOT, SCRATCH, inside

_BAD_CALL = r"argument|not callable|takes no|abstract class"
_MACHINERY = r'  File "(<frozen importlib|[^"]*/(_pytest|pluggy|unittest|_claim_gate_probe)/)'
_OWNER = getpid()
_WRITER = os.urandom(4).hex()
_log = os.open(os.path.join(SCRATCH, "events"), os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
_numbers: dict[tuple[str, int], int] = {}


def emit(event: str, coverage: Iterable[Any] | None = None, **fields: Any) -> None:
    """A site is spelled out once, and then goes by its number."""
    if getpid() != _OWNER:
        return
    if coverage is not None:
        sites = [tuple(site) for site in coverage]
        fields["sites"] = new = [site for site in dict.fromkeys(sites) if site not in _numbers]
        for site in new:
            _numbers[site] = len(_numbers)
        fields["coverage"] = [_numbers[site] for site in sites]
    write(_log, dumps({"event": event, "by": _WRITER, **fields}).encode() + b"\n")


def share(file: str, sites: set[tuple[str, int]]) -> None:
    """What ran outside any test, for the tests of one file, or with "" for them all."""
    if sites:
        emit("shared", sites, file=file)


def portable(text: str) -> str:
    """The same on every copy."""
    return text.replace(ROOT, ORIGIN)


def id_of(config: Any, nodeid: str) -> str:
    """pytest's id of a test, with its path from the repository's root."""
    path, separator, name = nodeid.partition("::")
    return portable(_from_root(config, path) + separator + name)


@lru_cache(maxsize=None)
def _from_root(config: Any, path: str) -> str:
    return inside(os.path.join(str(config.rootdir), path)) or ""


def describe(error: BaseException, printed: str = "") -> dict[str, Any]:
    """`printed`: the test's standard error. Only that can tell what a program which it started was refused."""
    words = next((line.strip() for line in refusals.words_of(error).splitlines() if line.strip()), "")
    of_child = _complaint_of_child(error, printed)
    plain = isinstance(error, AssertionError) and words
    return {
        "message": portable(words if plain else f"{type(error).__name__}: {words}".rstrip(": "))[:500],
        "detail": detail(_traceback(error) + of_child),
        "place": _place(error),
        "name_error": _is_name_error(error, words),
        "refusals": None if of_child else refusals.behind(error),
    }


def _complaint_of_child(error: Any, printed: str) -> str:
    return os.fsdecode(error.stderr or printed)[-1000:] if type(error).__name__ == "CalledProcessError" else ""


def _place(error: BaseException) -> tuple[str | None, int] | None:
    """The innermost line of the project's own."""
    places = [(inside(frame.f_code.co_filename), line) for frame, line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places.append((inside(error.filename), error.lineno))
    return next((place for place in reversed(places) if place[0]), None)


def _is_name_error(error: BaseException, words: str) -> bool:
    bad_call = isinstance(error, TypeError) and bool(re.search(_BAD_CALL, words))
    return bad_call or "LostImport" in words or isinstance(error, (NameError, AttributeError, ImportError))


def _traceback(error: BaseException) -> str:
    blocks = traceback.format_exception(type(error), error, error.__traceback__)
    return "".join(block for block in blocks if not re.match(_MACHINERY, block))


def detail(text: str) -> str:
    return portable(text if len(text) < 6000 else f"{text[:2000]}\n[...]\n{text[-4000:]}")
