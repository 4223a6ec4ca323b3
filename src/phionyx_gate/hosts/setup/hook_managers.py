"""Managers of git hooks write the pre-commit script anew at each install, so the gate goes into their settings too."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from phionyx_gate.hosts.adapters.host import member
from phionyx_gate.hosts.setup import jsonc
from phionyx_gate.hosts.setup.launch import CHECK_GATE, SEARCH

COMMAND = (
    f"({SEARCH}; ! command -v {CHECK_GATE} >/dev/null || {CHECK_GATE} --mode pre-commit;"
    f" test $? != 1 || ! {CHECK_GATE} --help >/dev/null 2>&1) || exit 1;"
)
"""What `hooks/pre-commit` does, on one line."""
READ_BY = {
    "pre_commit": (".pre-commit-config.yaml", "{script}.legacy"),
    "lefthook": ("lefthook.yml", "lefthook-local.yml", ".lefthook.yml", ".lefthook-local.yml"),
    "husky": ("package.json",),
    "yorkie": ("package.json",),
}
"""A word in the script that a manager of hooks writes, and the files from which that script takes its commands."""
_EVENT = "pre-commit"
_IN_JSON = (
    ("package.json", ("simple-git-hooks",)),
    ("package.json", ("gitHooks",)),
    ("package.json", ("husky", "hooks")),
    (".simple-git-hooks.json", ()),
    ("simple-git-hooks.json", ()),
)
"""A file, and where in it the commands are."""
_FOR_LEFTHOOK = f"{_EVENT}:\n  commands:\n    phionyx-gate:\n      run: '{COMMAND}'\n"


class Manager(NamedTuple):
    settings: Path
    add: Callable[[str], str]
    strip: Callable[[str], str | None]


def managers(root: Path) -> Iterator[Manager]:
    for name, address in _IN_JSON:
        if isinstance(jsonc.setting_at(root / name, *address), dict):
            yield Manager(root / name, partial(_with_command, address), partial(_without_command, address))
    for path in sorted([*root.glob("simple-git-hooks.*js"), *root.glob(".simple-git-hooks.*js")]):
        yield Manager(path, _by_hand, str)
    for start in ("lefthook", ".lefthook"):
        if any((root / f"{start}.{suffix}").exists() for suffix in ("yml", "yaml")):
            yield Manager(root / f"{start}-local.yml", _with_job, lambda text: text.replace(_FOR_LEFTHOOK, "") or None)


def _with_command(address: jsonc.Address, text: str) -> str:
    theirs = member(jsonc.loads(text), *address, _EVENT) or ""
    if not isinstance(theirs, str):
        return _by_hand(text)
    return text if CHECK_GATE in theirs else _set(text, address, f"{COMMAND} {theirs}".strip())


def _without_command(address: jsonc.Address, text: str) -> str:
    command = member(jsonc.loads(text), *address, _EVENT)
    is_ours = isinstance(command, str) and COMMAND in command
    return _set(text, address, command.replace(COMMAND, "").strip()) if is_ours else text


def _set(text: str, address: jsonc.Address, command: str) -> str:
    if _EVENT in member(jsonc.loads(text), *address):
        text = jsonc.remove(text, (*address, _EVENT))
    return jsonc.add(text, address, _EVENT, command) if command else text


def _with_job(text: str) -> str:
    return _by_hand(text) if _EVENT in text else text + "\n" * (text[-1:] not in "\n") + _FOR_LEFTHOOK


def _by_hand(text: str) -> str:
    if CHECK_GATE not in text:
        raise ValueError(f"the next install drops the gate, unless its {_EVENT} starts with {json.dumps(COMMAND)}")
    return text
