"""The one answer to what a test file is: what the runners are configured to collect, and else what its name says."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cache

from phionyx_gate import known
from phionyx_gate.model.change import FileKind, Purpose
from phionyx_gate.model.statement import TestPart
from phionyx_gate.observe import kinds
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.observe.purposes import purpose_of
from phionyx_gate.observe.source.tree import Tree
from phionyx_gate.observe.toolchains.table import toolchain_of
from phionyx_gate.observe.toolchains.toolchain import Collection, Toolchain


class Classifier:
    """The base's configuration speaks for the files of the base, and the new one for new files too.

    So a change can neither hide a test by narrowing the configuration, nor pass code off as tests by widening it.
    """

    def __init__(
        self, repo: Repository, base: str, tree: str, test_paths: Sequence[str] = (), command: str | None = None
    ) -> None:
        self._test_paths = test_paths
        self._own: list[Toolchain] = []
        self._launchers: frozenset[str] = frozenset()
        self._old, self._new = Tree(repo, base), Tree(repo, tree)
        self._read = cache(lambda toolchain, folder: list(toolchain.collections(folder)))
        if command:
            from phionyx_gate.observe.toolchains.command.toolchain import OwnCommand

            own = OwnCommand(command)
            self._own, self._launchers = [own], own.edited_launchers(self._old, self._new)

    def kind_of(self, path: str, source: bytes | None = None) -> FileKind:
        if kinds.is_listed(path, self._test_paths) or path in self._launchers:
            return FileKind.TEST
        by_name = kinds.kind_of(path, source=source)
        if by_name is FileKind.TEST:
            return FileKind.SOURCE if self._is_disowned(path) else by_name
        if self._is_collected(path):
            return FileKind.TEST
        is_support = any(collection.supports(relative) for collection, relative in self._above(path))
        return kinds.kind_of(f"tests/{posixpath.basename(path)}") if is_support else by_name

    def part_of(self, path: str) -> TestPart:
        if path in self._launchers:
            return TestPart.CONFIGURATION
        by_name = kinds.part_of(path)
        is_settled = by_name in (TestPart.TEST, TestPart.CONFIGURATION)
        return by_name if is_settled or not self._is_collected(path) else TestPart.TEST

    def names_test(self, path: str, name: str) -> bool:
        return any(collection.names_test(name) for collection, _ in self._above(path))

    def purpose_of(self, path: str, source: bytes | None) -> Purpose:
        """`source`: the file's oldest version, so that a change cannot declare a file generated."""
        return purpose_of(path, source or b"", lambda folder: self._new.at(folder).has("__init__.py"))

    def _is_collected(self, path: str) -> bool:
        return any(collection.collects(relative) for collection, relative in self._above(path))

    def _is_disowned(self, path: str) -> bool:
        sides = [side for side in (self._old, self._new) if side.has(path)]
        answers = (any(it.disowns(relative) for it, relative in self._in(side, path)) for side in sides)
        return bool(sides) and kinds.is_test_by_name_alone(path) and all(answers)

    def _above(self, path: str) -> Iterator[tuple[Collection, str]]:
        yield from self._in(self._old, path)
        if not self._old.has(path):
            yield from self._in(self._new, path)

    def _in(self, tree: Tree, path: str) -> Iterator[tuple[Collection, str]]:
        """The settings in the folders above a path, each with the path as seen from there."""
        # pytest is pointed at whole folders, with data of any kind in them.
        rows = [row for row in known.RUNNABLE if path.endswith(row.suffixes) or row is known.PYTHON]
        parts = path.split("/")
        for toolchain in (*map(toolchain_of, rows), *self._own):
            for depth in range(len(parts)):
                folder = tree.at("/".join(parts[:depth]))
                yield from ((collection, "/".join(parts[depth:])) for collection in self._read(toolchain, folder))
