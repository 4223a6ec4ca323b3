"""Finds the projects of a repository by their manifests, and the test files of each."""

import posixpath
import re
import tomllib
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any

from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.observe.runners.javascript.package import Package
from phionyx_gate.observe.runners.locations import below, within

_FOREIGN = re.compile(
    r"(^|/)(node_modules|bower_components|site-packages|_?vendor(ed)?|third[_-]?party|\.[^/]+"
    r"|(__)?(test[_-]?)?fixtures?(__)?|test[_-]?data)/"
)
_SAMPLES = re.compile(r"(^|/)(examples?|samples|templates|(tests?|__tests__)/[^/]+)/")
# They mark a Python project only where no real manifest stands above them.
_PYTHON_HINTS = ("requirements.txt", "Pipfile", "manage.py", "pytest.ini", "tox.ini")


class Ecosystem(Enum):
    """Its manifests, the suffixes of its source files, and the names of its test files."""

    PYTHON = (("pyproject.toml", "setup.py", "setup.cfg"), ".py .pyi .pyx", r"(^|/)test[^/]*\.py$|_tests?\.py$")
    JAVASCRIPT = (
        ("package.json",),
        ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte",
        r"(^|/)(tests?|__tests__|spec)/|(^|[/._-])(test|spec)\.\w+$|(^|/)test-[^/]*$",
    )
    GO = (("go.mod",), ".go", r"_test\.go$")
    RUST = (("Cargo.toml",), ".rs", r"(^|/)tests/")

    def __init__(self, manifests: tuple[str, ...], suffixes: str, tests: str) -> None:
        self.manifests, self.suffixes, self.tests = manifests, tuple(suffixes.split()), re.compile(tests)


@dataclass(frozen=True)
class Project:
    ecosystem: Ecosystem
    folder: str
    has_tests: bool
    package: Package | None = None


def listing(repo: Repository, tree: str) -> list[str]:
    return repo.git("ls-tree", "-r", "-z", "--name-only", tree).decode(errors="surrogateescape").split("\0")[:-1]


def holds_project(folder: str) -> bool:
    """A manifest among fixtures, examples or other people's code is no project of this repository."""
    return not (_FOREIGN.search(folder + "/") or _SAMPLES.search(folder + "/"))


def nearest(folders: Container[str], path: str) -> str | None:
    """The deepest of the folders that lies above a path."""
    while path:
        path = path.rpartition("/")[0]
        if path in folders:
            return path
    return None


def find_projects(repo: Repository, tree: str) -> list[Project]:
    paths = listing(repo, tree)
    names = tuple(name for ecosystem in Ecosystem for name in ecosystem.manifests) + _PYTHON_HINTS
    manifests = [path for path in paths if path.endswith(names)]

    def folders(names: tuple[str, ...]) -> set[str]:
        return {folder for folder, name in map(posixpath.split, manifests) if name in names}

    found = {ecosystem: folders(ecosystem.manifests) for ecosystem in Ecosystem}
    mixed = any(found[ecosystem] for ecosystem in Ecosystem if ecosystem is not Ecosystem.PYTHON)
    found[Ecosystem.PYTHON] = _python_folders(found[Ecosystem.PYTHON], folders(_PYTHON_HINTS), paths, mixed)
    return [
        *_plain(Ecosystem.PYTHON, found[Ecosystem.PYTHON], paths),
        *_javascript(repo, tree, found[Ecosystem.JAVASCRIPT], paths),
        *_plain(Ecosystem.GO, found[Ecosystem.GO], paths),
        *_rust(repo, tree, found[Ecosystem.RUST], paths),
    ]


def _test_files(ecosystem: Ecosystem, folders: Container[str], paths: Iterable[str]) -> dict[str | None, list[str]]:
    found: dict[str | None, list[str]] = {}
    for path in paths:
        named = ("test" in path or "spec" in path) and path.endswith(ecosystem.suffixes)
        if named and ecosystem.tests.search(path) and not _FOREIGN.search(path):
            found.setdefault(nearest(folders, path), []).append(path)
    return found


def _plain(ecosystem: Ecosystem, folders: set[str], paths: list[str]) -> list[Project]:
    tests = _test_files(ecosystem, folders, paths) if folders else {}
    return [Project(ecosystem, folder, folder in tests) for folder in folders if holds_project(folder)]


def _python_folders(declared: set[str], hinted: set[str], paths: list[str], mixed: bool) -> set[str]:
    # A `setup.py` inside a package is a module like any other.
    packages = {posixpath.dirname(path) for path in paths if path.endswith("/__init__.py")}
    folders = declared - packages
    hinted = {folder for folder in hinted - packages if posixpath.basename(folder) not in ("test", "tests", "docs")}
    for folder in sorted(hinted, key=len):
        if nearest(folders, folder + "/") is None:
            folders.add(folder)
    if "" in folders:
        return folders
    loose = [path for path in paths if path.endswith(".py") and nearest(folders, path) is None]
    if loose := [path for path in loose if not _FOREIGN.search(path)]:
        # Beside projects in other languages, the folder that holds all the Python is where its tests are run.
        folder = posixpath.commonpath([posixpath.dirname(path) for path in loose]) if mixed else ""
        while folder in packages or posixpath.basename(folder) in ("src", "test", "tests") or not holds_project(folder):
            folder = posixpath.dirname(folder)
        folders.add(folder)
    return folders


def _javascript(repo: Repository, tree: str, folders: set[str], paths: list[str]) -> list[Project]:
    files = repo.read_files(
        tree, [posixpath.join(folder, "package.json") for folder in folders if holds_project(folder)]
    )
    packages = {
        posixpath.dirname(path): Package.read(text.decode("utf-8-sig", "replace")) for path, text in files.items()
    }
    # A package.json that only sets the module type belongs to the package above it.
    packages = {folder: it for folder, it in packages.items() if not it.bare or nearest(packages, folder) is None}
    if not folders:
        packages = {"": Package()}
    samples = {folder for folder in folders if not holds_project(folder)}
    tests = _test_files(Ecosystem.JAVASCRIPT, {*packages, *samples}, paths)
    silent = [folder for folder, package in packages.items() if folder in tests and not package.runs_tests]
    if silent:
        for path in repo.grep(tree, ["node:test"], [f"*{suffix}" for suffix in Ecosystem.JAVASCRIPT.suffixes]):
            if (owner := nearest(packages, path)) in silent and path in tests[owner]:
                packages[owner] = Package(script="node --test")
    runners = {folder for folder, package in packages.items() if package.runs_tests}
    # The tests of a package without a runner are run from the workspace above it.
    tested = {nearest(runners, folder + "/") for folder in tests if folder in packages}
    return [
        Project(Ecosystem.JAVASCRIPT, folder, folder in tested or package.has_own_command, package)
        for folder, package in packages.items()
        if folder in runners or (folders and nearest(runners, folder) is None)
    ]


def _rust(repo: Repository, tree: str, folders: set[str], paths: list[str]) -> list[Project]:
    if not folders:
        return []
    files = repo.read_files(tree, [posixpath.join(folder, "Cargo.toml") for folder in folders])
    workspaces = {
        posixpath.dirname(path): table for path, text in files.items() if (table := _workspace(text)) is not None
    }
    roots = {folder for folder in folders if folder in workspaces or not _is_member(folder, workspaces)}
    # Unit tests and doc tests live in source files, so only the text tells whether there are any.
    patterns = ("-e", r"#\[[a-z_:]*test", "-e", r"^[[:space:]]*//[/!].*```")
    hits = repo.git("grep", "--no-color", "-l", "-z", "-E", *patterns, tree, "--", "*.rs", check=False)
    inline = [hit.partition(":")[2] for hit in hits.decode(errors="surrogateescape").split("\0")[:-1]]
    tested = {*_test_files(Ecosystem.RUST, roots, paths), *(nearest(roots, path) for path in inline)}
    return [Project(Ecosystem.RUST, folder, folder in tested) for folder in roots if holds_project(folder)]


def _workspace(manifest: bytes) -> Mapping[str, Any] | None:
    try:
        table = tomllib.loads(manifest.decode("utf-8-sig", "replace")).get("workspace")
    except tomllib.TOMLDecodeError:
        return None
    return table if isinstance(table, dict) else None


def _is_member(folder: str, workspaces: Mapping[str, Mapping[str, Any]]) -> bool:
    root = nearest(workspaces, folder)
    if root is None:
        return False
    excluded = workspaces[root].get("exclude")
    names = excluded if isinstance(excluded, list) else []
    return not any(within(posixpath.normpath(str(name)), below(root, folder)) for name in names)
