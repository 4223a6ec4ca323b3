"""What the whole of the new tree holds of a name: its files and its definitions."""

import os
import re
from collections.abc import Callable
from posixpath import dirname

from phionyx_gate.model.change import Change, FileKind, Span
from phionyx_gate.model.lookups import Cited, Defined, InTree
from phionyx_gate.model.particulars import Named
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.observe.source.lookups.definitions import described
from phionyx_gate.observe.source.tree import ExhaustedError, Found, Tree

MOST_PARSED = 40
MOST_KEPT = 8


class Catalog:
    def __init__(self, repo: Repository, change: Change, kind_of: Callable[[str], FileKind]) -> None:
        self.change, self.kind_of = change, kind_of
        self.base, self.tree = Tree(repo, change.base.tree), Tree(repo, change.tree)

    def look_up(self, named: Named) -> InTree:
        if not named.symbol:
            if files := self.files(named):
                return InTree(named, tuple(files[:MOST_KEPT]), folder_exists=True)
            folder_exists = bool(self.files(Named(dirname(named.path))))
            return InTree(named, untracked=self._may_be_untracked(named), folder_exists=folder_exists)
        try:
            definitions = tuple(map(self.described, self.definitions(named)[:MOST_KEPT]))
            modules = [path for path in self.tree.paths if named.is_module(path)]
            spelled = bool(self.tree.search([named.word]))
        except ExhaustedError:
            return InTree(named, spelled=True, complete=False)
        return InTree(named, tuple(modules[:MOST_KEPT]), definitions=definitions, spelled=spelled)

    def files(self, named: Named) -> list[str]:
        """A path from the root means that file, whatever else ends the same way."""
        if not named.path:
            return []
        if self.tree.is_file(named.path.lstrip("/")) and not named.path.startswith("/"):
            return [named.path]
        found = [path for path in self.tree.paths if named.is_path(path)]
        return [max(found, key=len)] if found and named.path.startswith("/") else found

    def definitions(self, named: Named) -> list[Found]:
        """May raise ExhaustedError."""
        paths = self.files(named) if named.path else self.tree.search([named.word])
        if len(paths) > MOST_PARSED:
            raise ExhaustedError
        return self.tree.definitions(named, paths)

    def changed_definitions(self, named: Named) -> list[Found]:
        """Those that the change added or modified, which takes no search."""
        paths = {unit.path for unit in self.change.code if named.covers(unit.path, unit.name) and unit.span}
        return self.tree.definitions(named, sorted(paths)[:MOST_PARSED])

    def described(self, found: Found) -> Defined:
        return described(*found, changed={unit.name.rpartition(".")[2] for unit in self.change.code} - {found[2].name})

    def cited(self, named: Named, place: Named) -> Cited | None:
        files = self.files(place)
        source = self.tree.read(files[0]) if len(files) == 1 else None
        if source is None:
            return None
        lines = source.decode(errors="replace").splitlines()
        spelled = re.compile(rf"(?<![\w$]){re.escape(named.word)}(?![\w$])")
        holding = [number for number, line in enumerate(lines, 1) if spelled.search(line)]
        file = self.tree.outline(files[0])
        around = [found.span for number in holding if file and (found := file.at(number))]
        spans = dict.fromkeys([*around, *(Span(number, number) for number in holding)])
        nearest = sorted(spans, key=lambda span: max(span.first - (place.line or 0), (place.line or 0) - span.last))
        return Cited(named, place, files[0], len(lines), tuple(nearest[:1]))

    def _may_be_untracked(self, named: Named) -> bool:
        if named.path.startswith(("/", "~")) or os.path.lexists(self.tree.repo.root / named.path):
            return True
        ignored = (path.rstrip("/") for path in self.tree.repo.ignored())
        in_ignored = any(named.is_path(path) or f"/{path.rpartition('/')[2]}/" in f"/{named.path}" for path in ignored)
        return in_ignored or self.tree.is_ignored([named.path])
