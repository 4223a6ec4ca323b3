"""The files in which pytest, unittest and Django look for tests."""

import posixpath
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache

from phionyx_gate.model.change import FileKind
from phionyx_gate.observe import kinds
from phionyx_gate.observe.paths import nearest, relative, within
from phionyx_gate.observe.source.tree import Tree
from phionyx_gate.observe.toolchains.python.pytest_settings import Settings, read_settings, values_of, words
from phionyx_gate.observe.toolchains.search import is_foreign
from phionyx_gate.observe.toolchains.toolchain import Collection

_DEFINITION = r"(?m)^(?:(?:async )?def (?P<function>\w+)|class (?P<class>\w+)(?P<bases>\([^)]*\))?)"
_TEST_METHOD = r"(?m)^[ \t]+(async )?def test\w*\(self"
_TEST_CASE = r"(?m)^class \w+\([^)]*Test[^)]*\):(?s:.*?)^[ \t]+(async )?def test\w*\(self\)"
_IMPORT = r"(?m)^(?:from|import) (\w+)"
_UNITTEST_FILES = ("test*.py",)
"""The pattern of unittest's discovery, which Django's runner uses too."""


def read(folder: Tree) -> Iterator[Collection]:
    if settings := read_settings(folder):
        yield _collection(folder, settings)
    if not folder.path:
        # unittest needs no configuration, so its pattern holds from the root down.
        yield Collection(_Search(folder, Settings(python_files=_UNITTEST_FILES)).has_cases)


def read_command(root: Tree, command: str) -> Collection | None:
    """A command may name its own folders, pattern or configuration."""
    arguments = words(command)
    if start := next((index + 1 for index, word in enumerate(arguments) if word.endswith("pytest")), None):
        settings = read_settings(root, *values_of(arguments, "-c", "--config-file")) or Settings()
        return _collection(root, settings.with_arguments(arguments[start:], root))
    if "unittest" in arguments or "test" in arguments:
        patterns, folders = values_of(arguments, "-p", "--pattern"), values_of(arguments, "-s", "--start-directory")
        return _collection(root, Settings(tuple(map(posixpath.normpath, folders)), tuple(patterns) or _UNITTEST_FILES))
    return None


def may_have_tests(folder: Tree, tested: Iterable[str | None]) -> bool:
    """Whether a runner finds a test in a file of an unusual name, or options and plugins leave that open.

    Projects within it that are `tested` run their own files.
    """
    settings = read_settings(folder)
    if folder.has("conftest.py") or (settings and settings.addopts):
        return True
    inner = {relative(other, folder.path) for other in tested if other and within(other, folder.path)}
    paths = [path for path in folder.paths if path.endswith(".py") and nearest(path, inner) is None]
    if any(
        _matches(path, *_UNITTEST_FILES) and not is_foreign(path) and "def test" in folder.text(path) for path in paths
    ):
        return True
    search = settings and _Search(folder, settings)
    return bool(search and any(search.collects(path) or path.endswith("/conftest.py") for path in paths))


def lone_names(folder: Tree) -> str:
    """Of the test files, where all are named as only unittest expects. pytest, left to itself, would find none."""
    paths = [path for path in folder.paths if path.endswith(".py") and "test" in path and not is_foreign(path)]
    if any(_matches(path, name) for path in paths for name in Settings().python_files) or read_settings(folder):
        return ""
    named = (path for path in paths if _matches(path, *_UNITTEST_FILES) and "def test" in folder.text(path))
    tests = (path for path in named if kinds.kind_of(path, source=folder.read(path)) is FileKind.TEST)
    return shlex.join(sorted(set(map(posixpath.basename, tests))))


def _collection(folder: Tree, settings: Settings) -> Collection:
    search = _Search(folder, settings)
    return Collection(cache(search.collects), search.supports, search.disowns, search.names_unusual_test)


class _Search:
    def __init__(self, folder: Tree, settings: Settings) -> None:
        self.folder, self.settings = folder, settings
        self._is_for_tests = cache(self._holds_only_tests)

    def collects(self, path: str) -> bool:
        """A pattern may fit the product's modules too, so the file must be one of tests."""
        return self._fits(path) and self._is_mostly_tests(path)

    def supports(self, path: str) -> bool:
        return any(self._is_for_tests(root) for root in self.roots_of(path) if root not in ("", path))

    def has_cases(self, path: str) -> bool:
        return self._fits(path) and bool(re.search(_TEST_CASE, self.folder.text(path)))

    def disowns(self, path: str) -> bool:
        is_outside = path.endswith(".py") and not self.roots_of(path)
        return is_outside and not re.search(r"assert|pytest|unittest|def test", self.folder.text(path))

    def names_unusual_test(self, name: str) -> bool:
        """The syntax tree knows the usual prefix, and can tell a fixture from a test."""
        function = name.rpartition(".")[2]
        return _is_named(function, self.settings.python_functions) and not function.startswith("test")

    def roots_of(self, path: str) -> list[str]:
        """The files and folders, at or above a path, at which the search starts."""
        parts = path.split("/")
        above = ("/".join(parts[:depth]) for depth in range(1, len(parts) + 1))
        patterns = {form for root in self.settings.testpaths for form in (root, root.replace("**/", ""))}
        named = [place for place in above if any(_matches_path(place, pattern) for pattern in patterns)]
        return named + ([""] if not patterns or "." in patterns else [])

    def _holds_only_tests(self, root: str) -> bool:
        """The search may also start at the product's package, whose tests lie among its modules."""
        unsorted = list(filter(kinds.is_unsorted_module, (f"{root}/{path}" for path in self.folder.at(root).paths)))
        tests = [path for path in unsorted if self.collects(path)]
        others = [posixpath.basename(path).removesuffix(".py") for path in unsorted if path not in tests]
        is_tested = any(other in posixpath.basename(test) for other in others for test in tests)
        return len(tests) >= len(others) and not is_tested and any(self._looks_outside(test, root) for test in tests)

    def _looks_outside(self, test: str, root: str) -> bool:
        """It imports code of the project that lies elsewhere."""
        modules = set(re.findall(_IMPORT, self.folder.text(test)))
        places = (f"{above}{module}{suffix}" for module in modules for above in ("", "src/") for suffix in ("", ".py"))
        return any(self.folder.has(place) and not (within(root, place) or within(place, root)) for place in places)

    def _fits(self, path: str) -> bool:
        roots = self.roots_of(path) if path.endswith(".py") else []
        if path in roots:
            return True
        is_named = any(_matches(path, pattern) for pattern in self.settings.python_files)
        return is_named and any(not self._is_passed_over(path, root) for root in roots)

    def _is_passed_over(self, path: str, root: str) -> bool:
        parts = path.split("/")
        entered = ("/".join(parts[:depth]) for depth in range(root.count("/") + 2 if root else 1, len(parts)))
        return any(_matches(folder, pattern) for folder in entered for pattern in self.settings.norecursedirs)

    def _is_mostly_tests(self, path: str) -> bool:
        text = self.folder.text(path)
        public = [found for found in re.finditer(_DEFINITION, text) if not (found["function"] or "").startswith("_")]
        tests = sum(map(self._is_test, public))
        takes_every_file = "*.py" in self.settings.python_files
        return 2 * tests > len(public) if takes_every_file else bool(tests or re.search(_TEST_METHOD, text))

    def _is_test(self, definition: re.Match[str]) -> bool:
        if definition["function"]:
            return _is_named(definition["function"], self.settings.python_functions)
        derives_from_case = "TestCase" in (definition["bases"] or "")
        return derives_from_case or _is_named(definition["class"], self.settings.python_classes)


def _is_named(name: str, prefixes_or_patterns: Sequence[str]) -> bool:
    return any(name.startswith(option) or fnmatchcase(name, option) for option in prefixes_or_patterns)


def _matches(path: str, pattern: str) -> bool:
    """As pytest does: a pattern without a slash is for the name, and any other for the end of the path."""
    if "/" in pattern:
        return fnmatchcase(f"/{path}", f"*/{pattern}")
    return fnmatchcase(posixpath.basename(path), pattern)


def _matches_path(path: str, pattern: str) -> bool:
    return fnmatchcase(path, pattern) and ("**" in pattern or path.count("/") == pattern.count("/"))
