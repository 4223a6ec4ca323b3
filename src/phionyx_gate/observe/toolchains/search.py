"""What the searches for projects have in common."""

import re
from collections.abc import Callable, Container, Iterable

from phionyx_gate import known
from phionyx_gate.observe.kinds import is_test_module
from phionyx_gate.observe.paths import nearest
from phionyx_gate.observe.source.tree import Tree

_FOREIGN = (
    r"(^|/)(node_modules|bower_components|site-packages|_?vendor(ed)?|third[_-]?party|\.[^/]+"
    r"|(__)?(test[_-]?)?fixtures?(__)?|test[_-]?data)/"
)
_SAMPLES = r"(^|/)(examples?|samples|templates|(tests?|__tests__)/[^/]+)/"


def is_foreign(path: str) -> bool:
    """It lies among fixtures or other people's code."""
    return bool(re.search(_FOREIGN, path))


def holds_project(folder: str) -> bool:
    """A manifest among fixtures, examples or other people's code is no project of this repository."""
    return not (is_foreign(folder + "/") or re.search(_SAMPLES, folder + "/"))


def texts_of(tree: Tree, name: str) -> dict[str, str]:
    """Of the files of that name, by folder."""
    return {folder: tree.at(folder).text(name) for folder in sorted(tree.folders_with([name]))}


def tests_by_folder(tree: Tree, row: known.Ecosystem, folders: Container[str]) -> dict[str | None, list[str]]:
    """The repository's own files that are named as tests, by the nearest of the folders."""
    found: dict[str | None, list[str]] = {}
    for path in tree.paths:
        if path.endswith(row.suffixes) and is_test_module(path) and not is_foreign(path):
            found.setdefault(nearest(path, folders), []).append(path)
    return found


def reachable(start: str, following: Callable[[str], Iterable[str]]) -> set[str]:
    """With the start itself."""
    found, pending = {start}, [start]
    while pending:
        more = set(following(pending.pop())) - found
        found |= more
        pending += more
    return found
