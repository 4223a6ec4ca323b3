"""Tests that fail on a name: one that the change took away or reshaped, or one that the old code lacks."""

import re
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from phionyx_gate.model.change import Status, Unit, UnitKind
from phionyx_gate.model.runs import Outcome
from phionyx_gate.observe.matrix.cell import Cell
from phionyx_gate.observe.matrix.edits import Edits, covers
from phionyx_gate.observe.source.outline import Definition, Outline
from phionyx_gate.observe.source.tree import Tree
from phionyx_gate.observe.toolchains.protocol import Result

ALIKE = 0.55
"""The share of names and literals that a function has in common with its renamed self."""
_WORD = re.compile(r"\w+")
_TEXT = re.compile(r"(?i)^(?!true$|false$).*[^\W\d][\w-]{3}")


class LostNames:
    """In its methods `failure` is an old test's result on the new code, and `before` its own result at the base."""

    def __init__(self, edits: Edits) -> None:
        self._edits, self._change, self._old, self._new = edits, edits.change, edits.old, edits.new

    def needs_new_name(self, on_old_code: Result) -> bool:
        """Whether a new test fails on the old code only for want of what the change adds."""
        return on_old_code.name_error and (on_old_code.group or _names_one_of(self._gained, on_old_code.message))

    def uses_new_definition(self, test: Result) -> bool:
        """Whether it names a function or class that the old code lacks, however its runner words that failure."""
        written = self._edits.as_it_is(test)
        added = (unit.name for unit in self._change.code if unit.status is Status.ADDED)
        return written is not None and not written.names.isdisjoint(added)

    def values_kept(self, failure: Result, before: Result | None, now: Cell) -> bool:
        if not (old := self._stranded(failure, before)):
            return False
        values = {literal for literal in old.literals if not _names_one_of(self._lost, literal)}
        # Any test keeps all the values of one that has none, so a failure without values needs its namesake.
        any_will_do = bool(values) or (before is not None and before.outcome is Outcome.PASSED)
        successors = self._passing_successors(now, before or failure)
        return any(values <= new.literals and (any_will_do or new.name == old.name) for new in successors)

    def feature_removed(self, failure: Result, before: Result | None, now: Cell) -> bool:
        if not (old := self._stranded(failure, before)):
            return False
        if not any(_uses(old, before, unit) and self._is_removed(unit) for unit in self._reshaped):
            return False
        successors = self._passing_successors(now, before or failure)
        trimmed = any(new.name == old.name and new.literals <= old.literals for new in successors)
        return trimmed or self._edits.is_deleted(before or failure)

    def text_removed(self, old: Result) -> bool:
        """Whether the test lost a string that the code lost too, such as a message or the name of an option."""
        before = self._edits.as_it_was(old)
        after = self._edits.as_it_is(replace(old, line=None))
        gone = before.literals - (after.literals if after else frozenset()) if before else ()
        had, has = self._code_before_and_after
        return any(phrase in had and phrase not in has for literal in gone for phrase in _phrases(literal))

    def _stranded(self, failure: Result, before: Result | None) -> Definition | None:
        """The old test, if it fails on a name that the change took away or reshaped."""
        old = self._edits.as_it_was(before or failure) if failure.name_error else None
        if old is None:
            return None
        # One test that does not compile takes its whole package down, so then any reshaped unit may be the cause.
        reshaped = any(failure.group or _uses(old, before, unit) for unit in self._reshaped)
        return old if reshaped or _names_one_of(self._lost, failure.message) else None

    def _is_removed(self, unit: Unit) -> bool:
        """Not so where it lives on under another name, though with an edited body."""
        if unit.status is not Status.DELETED or unit.moved:
            return False
        old = _vocabulary(self._old, unit)
        added = (other for other in self._change.code if other.status is Status.ADDED and other.kind is unit.kind)
        heirs = (_vocabulary(self._new, other) for other in added if not other.moved)
        return not any(len(old & new) > ALIKE * len(old | new) for new in heirs)

    def _passing_successors(self, now: Cell, old: Result) -> list[Definition]:
        """The tests that the change wrote, and this test as it is now, whose helper or import may have been mended."""
        candidates = (test for test in now.that(Outcome.PASSED) if test.id == old.id or self._edits.is_written(test))
        return [found for test in candidates if (found := self._edits.as_it_is(test))]

    @cached_property
    def _reshaped(self) -> list[Unit]:
        return [unit for unit in self._change.code if unit.status is Status.DELETED or unit.signature_changed]

    @cached_property
    def _lost(self) -> frozenset[str]:
        """Names that the changed source had and has no more, such as those of a renamed attribute or module."""
        return self._only_in(self._old, self._new, Status.DELETED)

    @cached_property
    def _code_before_and_after(self) -> list[bytes]:
        paths = {unit.path for unit in self._change.code}
        return [b"\n".join(tree.read(path) or b"" for path in paths) for tree in (self._old, self._new)]

    @cached_property
    def _gained(self) -> frozenset[str]:
        return self._only_in(self._new, self._old, Status.ADDED)

    def _only_in(self, tree: Tree, other: Tree, status: Status) -> frozenset[str]:
        names = {unit.name.rpartition(".")[2] for unit in self._change.code if unit.status is status}
        for file in self._change.files:
            changed = {unit.name for unit in file.units if not unit.in_tests}
            here, there = (side.outline(file.path) if changed else None for side in (tree, other))
            if here and there:
                names |= _names_in(here, changed) - _names_in(there, changed)
            elif here:
                names.add(re.sub(r"(/__init__|/index|/mod)?\.\w+$", "", file.path).rpartition("/")[2])
        return frozenset(names)


def _vocabulary(tree: Tree, unit: Unit) -> set[str]:
    outline = tree.outline(unit.path) if unit.kind is UnitKind.FUNCTION else None
    found = (d for d in (outline.definitions if outline else ()) if d.name == unit.name)
    return {word for d in found for word in d.names | d.literals} - {unit.name.rpartition(".")[2], "self"}


def _names_in(outline: Outline, definitions: set[str]) -> set[str]:
    return {name for definition in outline.definitions if definition.name in definitions for name in definition.names}


def _phrases(literal: str) -> list[bytes]:
    """The code may fill values into a message, so each pair of its words stands for it."""
    words = literal.split()
    phrases = [" ".join(pair) for pair in pairwise(words)] or words
    return [phrase.encode(errors="replace") for phrase in phrases if _TEXT.search(phrase)]


def _names_one_of(names: frozenset[str], text: str) -> bool:
    return not names.isdisjoint(_WORD.findall(text))


def _uses(test: Definition, before: Result | None, unit: Unit) -> bool:
    return unit.name.rpartition(".")[2] in test.names or bool(before and covers(before, unit))
