"""The packages of a module as `go list` tells them, and the tests that each defines."""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping

from phionyx_gate.model.frozen import frozen
from phionyx_gate.observe.toolchains.folder import Folder
from phionyx_gate.observe.toolchains.protocol import Site

FIELDS = "ImportPath,Dir,Deps,Imports,GoFiles,CgoFiles,EmbedFiles,TestGoFiles,XTestGoFiles,ForTest,Standard,DepOnly"

# Comments and strings are matched too, so that a function inside one is passed over.
_FUNCTION = re.compile(
    r"""//.*|/\*[\s\S]*?\*/|`[^`]*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
    r"|^func\s+(?P<name>(?:Test|Fuzz|Example)(?![a-z])\w*)\s*\(",
    re.M,
)


@frozen
class GoPackage:
    name: str
    """Its import path."""
    folder: str
    test_files: tuple[str, ...]
    tests: Mapping[str, Site]
    imports: frozenset[str]
    """The packages of this repository that its tests are built from, with itself."""
    loads: frozenset[str]
    """Their files."""
    starts_programs: bool


@frozen
class GoModule:
    packages: tuple[GoPackage, ...]
    folders: Mapping[str, str]
    """By import path, of its packages and of those that they import from other modules of the repository."""


def read_module(module: Folder, listed: str) -> GoModule:
    objects = map(json.loads, re.findall(r"(?ms)^\{$.*?^\}$", listed))
    entries = {entry["ImportPath"]: entry for entry in objects if not entry.get("Standard")}
    folders = {
        name: folder
        for name, entry in entries.items()
        if entry.get("Dir") and not entry.get("ForTest") and not name.endswith(".test")
        if (folder := module.in_repository(entry["Dir"])) is not None and "vendor" not in folder.split("/")
    }

    def files(name: str, *kinds: str) -> list[str]:
        return [posixpath.join(folders[name], file) for kind in kinds for file in entries[name].get(kind, ())]

    packages = []
    for name in (name for name in folders if not entries[name].get("DepOnly")):
        built = [name, *entries.get(f"{name}.test", entries[name]).get("Deps", ())]
        # A package that is compiled again for a test is listed as `path [path.test]`.
        own = [each for each in built if each.partition(" ")[0] in (*folders, f"{name}_test")]
        imports = frozenset(each.partition(" ")[0] for each in own).intersection(folders)
        test_files = files(name, "TestGoFiles", "XTestGoFiles")
        loads = [file for each in imports for file in files(each, "GoFiles", "CgoFiles", "EmbedFiles")]
        tests = tests_in(module, test_files)
        starts = any("os/exec" in entries.get(each, {}).get("Imports", ()) for each in own)
        packages.append(
            GoPackage(name, folders[name], tuple(test_files), tests, imports, frozenset(loads + test_files), starts)
        )
    return GoModule(tuple(packages), folders)


def tests_in(module: Folder, files: Iterable[str]) -> dict[str, Site]:
    return {test: (path, line) for path in files for test, line in _tests(module.text(path))}


def _tests(source: str) -> Iterator[tuple[str, int]]:
    line, position = 1, 0
    for found in _FUNCTION.finditer(source):
        if found["name"]:
            line += source.count("\n", position, found.start())
            position = found.start()
            yield found["name"], line
