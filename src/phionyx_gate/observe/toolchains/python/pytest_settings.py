"""The settings by which pytest chooses files and functions, from any of the files that it reads them in."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from itertools import pairwise
from typing import Any

from phionyx_gate.model.frozen import frozen
from phionyx_gate.observe.source.tree import Tree
from phionyx_gate.observe.toolchains.settings import setting

SECTIONS = {
    "pytest.toml": "pytest",
    ".pytest.toml": "pytest",
    "pytest.ini": "pytest",
    ".pytest.ini": "pytest",
    "pyproject.toml": "tool.pytest",
    "tox.ini": "pytest",
    "setup.cfg": "tool:pytest",
}
"""In the order in which pytest tries them."""
_TAKES_NO_VALUE = r"-[qvxsl]+|-r\w+|--(doctest|strict|no)-[\w-]+|--(verbose|quiet|pyargs)|-.*=.*"


@frozen
class Settings:
    """Under pytest's own names, with its defaults."""

    testpaths: tuple[str, ...] = ()
    python_files: tuple[str, ...] = ("test_*.py", "*_test.py")
    python_functions: tuple[str, ...] = ("test",)
    python_classes: tuple[str, ...] = ("Test",)
    norecursedirs: tuple[str, ...] = ("*.egg", ".*", "_darcs", "build", "CVS", "dist", "node_modules", "venv")
    addopts: tuple[str, ...] = ()

    def updated(self, values: Mapping[str, Any]) -> "Settings":
        return replace(self, **{key.name: words(values[key.name]) for key in fields(self) if key.name in values})

    def with_arguments(self, arguments: Sequence[str], folder: Tree) -> "Settings":
        overrides = (value.partition("=") for value in values_of(arguments, "-o", "--override-ini"))
        settings = self.updated({name: value for name, _, value in overrides})
        paths = list(_paths(arguments, folder)) or map(posixpath.normpath, settings.testpaths)
        return replace(settings, testpaths=tuple(paths))


def read_settings(folder: Tree, *chosen: str) -> Settings | None:
    """From the chosen file, or else the folder's usual ones. None when none of them configures pytest."""
    sections = (_section(name, folder.text(name)) for name in chosen or SECTIONS if folder.has(name))
    values = next((section for section in sections if section is not None), None)
    if values is None:
        return None
    settings = Settings().updated(values)
    return settings.with_arguments(settings.addopts, folder)


def words(value: object) -> tuple[str, ...]:
    """A setting is a list, or text that is split as by a shell."""
    if isinstance(value, list):
        return tuple(map(str, value))
    try:
        return tuple(shlex.split(str(value)))
    except ValueError:
        return ()


def values_of(arguments: Sequence[str], *options: str) -> list[str]:
    apart = [value for option, value in pairwise(arguments) if option in options]
    joined = (argument.partition("=") for argument in arguments)
    return apart + [value for option, equals, value in joined if equals and option in options]


def _paths(arguments: Sequence[str], folder: Tree) -> Iterator[str]:
    for before, word in pairwise(["", *arguments]):
        path = posixpath.normpath(word.partition("::")[0])
        may_be_a_value = before.startswith("-") and not re.fullmatch(_TAKES_NO_VALUE, before)
        if not may_be_a_value and folder.has(path):
            yield path


def _section(name: str, text: str) -> Mapping[str, Any] | None:
    """A file named after pytest is its configuration even when it is empty. One that does not parse says nothing."""
    key = SECTIONS.get(posixpath.basename(name), "tool.pytest" if name.endswith(".toml") else "pytest")
    found = setting(name, text, key) if "pytest" in text else None
    values = found.get("ini_options", found) if isinstance(found, dict) else None
    return values if isinstance(values, dict) else {} if "pytest" in name else None
