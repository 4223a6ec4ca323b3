"""What the change did to each test: whether it wrote or deleted it, and which edits bear on it."""

import re
from collections.abc import Iterable

from phionyx_gate.model.change import Change, Status, Unit, UnitKind
from phionyx_gate.model.runs import TestEdit
from phionyx_gate.model.statement import TestPart
from phionyx_gate.observe.source.outline import Definition
from phionyx_gate.observe.source.tree import Tree, Trees
from phionyx_gate.observe.toolchains.protocol import Result

MOST_EDITS = 6


class Edits:
    def __init__(self, change: Change, trees: Trees, ignored: tuple[str, ...]) -> None:
        """`ignored`: test support that git ignores."""
        self.change, self._ignored = change, ignored
        self.old, self.new = trees(change.base.tree), trees(change.tree)
        self._units = change.tests
        self._support = [unit for unit in self._units if not unit.is_test]

    @property
    def files(self) -> set[str]:
        return {unit.path for unit in self._units}

    def as_it_was(self, test: Result) -> Definition | None:
        return _definition(self.old, test)

    def as_it_is(self, test: Result) -> Definition | None:
        return _definition(self.new, test)

    def is_written(self, test: Result) -> bool:
        """Whether the definition of a new-tree test is new or changed. True where that cannot be told."""
        if not (units := [unit for unit in self._units if unit.path == test.path]):
            return False
        definition = self.as_it_is(test)
        return definition is None or any(unit.name == definition.name for unit in units)

    def is_deleted(self, test: Result) -> bool:
        name = definition.name if (definition := self.as_it_was(test)) else ""
        return any(unit.status is Status.DELETED for unit in self._units if (unit.path, unit.name) == (test.path, name))

    def bearing_on(self, test: Result) -> tuple[TestEdit, ...]:
        """The nearest edits: to the test, else to what it uses, else to what may bear on any test."""
        definition = self.as_it_was(test)
        if units := self._own(test, definition) or self._used_by(test, definition) or self._shared_with(test):
            return _edits(units)
        if self._ignored:
            return tuple(TestEdit(TestPart.CONFIGURATION, path) for path in self._ignored)
        return _edits([unit for unit in self._units if unit.path == test.path] or self._units)

    def _own(self, test: Result, definition: Definition | None) -> list[Unit]:
        """Edits to the test or its class, with those to the golden files that it read."""
        name = definition.name if definition else ""
        in_file = (unit for unit in self._units if unit.path == test.path)
        own = [unit for unit in in_file if not unit.name or f"{name}.".startswith(f"{unit.name}.")]
        golden = [unit for unit in self._support if covers(test, unit) and unit.part is TestPart.SNAPSHOT]
        return own and own + golden

    def _used_by(self, test: Result, definition: Definition | None) -> list[Unit]:
        named = [unit for unit in self._support if definition and unit.name.rpartition(".")[2] in definition.names]
        return [unit for unit in self._support if covers(test, unit)] + named

    def _shared_with(self, test: Result) -> list[Unit]:
        return [unit for unit in self._support if unit.path == test.path or unit.part is not TestPart.TEST]


def _definition(tree: Tree, test: Result) -> Definition | None:
    outline = tree.outline(test.path)
    if outline is None or test.group:
        return None
    name = test.id.partition("::")[2]
    spellings = {name, re.split(r"[\[/]", name)[0].replace("::", ".")}
    functions = [d for d in outline.definitions if d.kind is UnitKind.FUNCTION]
    named = [d for d in functions if any(s == d.name or s.endswith("." + d.name) for s in spellings)]
    located = outline.at(test.line) if test.line else None
    return named[-1] if named else located if located in functions else None


def covers(test: Result, unit: Unit) -> bool:
    """On a tree that has the unit as it was at the base."""
    if unit.kind is UnitKind.FILE:
        return any(path == unit.path for path, _ in test.coverage or ())
    return any(path == unit.path and unit.old_span and line in unit.old_span for path, line in test.coverage or ())


def _edits(units: Iterable[Unit]) -> tuple[TestEdit, ...]:
    return tuple(dict.fromkeys(map(_edit, units)))[:MOST_EDITS]


def _edit(unit: Unit) -> TestEdit:
    part = unit.part or TestPart.TEST
    if unit.is_test:
        part = TestPart.TEST
    elif part is TestPart.TEST and unit.name:
        part = TestPart.HELPER
    return TestEdit(part, unit.path, unit.name, unit.line, unit.digest)
