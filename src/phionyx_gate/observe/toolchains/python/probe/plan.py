"""What the gate asked of this run."""

from __future__ import annotations

import json
import os
import sys
from functools import lru_cache

SCRATCH = os.environ.get("CLAIM_GATE_PROBE", "")
PROBE_FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))

DUTY = "CLAIM_GATE_DUTY"
"""The variable that says what the probe is to do in a process. It is not set for one that a test started."""
RUNNER, COMMAND, REPRO = "runner", "command", "repro"

with open(os.path.join(SCRATCH, "plan.json"), encoding="utf-8") as _file:
    PLAN = json.load(_file)

ROOT: str = os.path.realpath(PLAN["root"])
ORIGIN: str = os.path.realpath(PLAN["origin"])
_CHECKOUTS = sorted((os.path.realpath(path) for path in PLAN["checkouts"]), key=len, reverse=True)
HAS_OTHER_CHECKOUTS = _CHECKOUTS != [ROOT]
FILES = None if PLAN["files"] is None else frozenset(PLAN["files"])
_ONLY = None if PLAN["only"] is None else frozenset(PLAN["only"])
_WITHOUT, _UNTRACED = frozenset(PLAN["without"]), frozenset(PLAN["untraced"])
TRACE: bool = PLAN["trace"]
LIKELY_FILES = {name.partition("::")[0] for name in PLAN["first"]}
"""Whole files are moved to the front, since tests in one file may rely on their order."""
_FOLDERS = {path[:end] for path in FILES or () for end, letter in enumerate(path) if letter == "/"}
_FOREIGN = ("site-packages", "dist-packages", "__pycache__", ".git")


@lru_cache(maxsize=None)
def _inside(full: str, root: str) -> str | None:
    if not full.startswith(root + os.sep):
        return "" if full == root else None
    if sys.prefix.startswith(root + os.sep) and full.startswith(sys.prefix + os.sep):
        return None
    relative = full[len(root) + 1 :]
    return None if any(part in _FOREIGN for part in relative.split(os.sep)) else relative


def inside(path: str) -> str | None:
    """The path from the root, for a file of the project's own."""
    return _inside(os.path.abspath(path), ROOT)


def in_checkout(path: str) -> str | None:
    """The same, for a file that lies not in the copy but in one of the user's worktrees."""
    full = os.path.abspath(path)
    home = next((root for root in (ROOT, *_CHECKOUTS) if f"{full}/".startswith(f"{root}/")), ROOT)
    return None if home == ROOT else _inside(full, home)


def wants_path(path: str) -> bool:
    return FILES is None or not path or path in FILES or path in _FOLDERS


def wants(test: str) -> bool:
    """A file, a class or a parametrized function stands for all its tests."""
    parts = test.partition("[")[0].split("::")
    named = _ONLY is None or test in _ONLY or any("::".join(parts[:end]) in _ONLY for end in range(1, len(parts) + 1))
    return named and wants_path(parts[0]) and test not in _WITHOUT


def traces(test: str) -> bool:
    return TRACE and test not in _UNTRACED
