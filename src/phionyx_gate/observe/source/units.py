"""The changed units of one file."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from posixpath import basename, splitext
from typing import NamedTuple

from phionyx_gate.model.change import FileKind, Span, Status, Unit, UnitKind
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.statement import TestPart
from phionyx_gate.observe.source import settings
from phionyx_gate.observe.source.compare import Difference, differences
from phionyx_gate.observe.source.inert import is_inert
from phionyx_gate.observe.source.language import NAMELESS
from phionyx_gate.observe.source.outline import Definition, Outline
from phionyx_gate.observe.source.syntax import outline
from phionyx_gate.observe.source.tokens import digest

# Some 10,000 lines, which nobody writes by hand, and which take seconds to read closely.
MAX_CHANGED_NODES = 100_000

Written = tuple[Definition | None, Definition]
"""A definition, after its earlier version if it had one."""


@frozen
class Version:
    """One side of a changed file."""

    blob: str
    mode: str
    source: bytes | None
    """None for a link, a submodule, or a file that is too large to read."""


class Piece(NamedTuple):
    """A unit, with what ties it to the units of other files. It holds no syntax tree, as those are large."""

    unit: Unit
    body: str = ""
    binds: frozenset[str] = frozenset()
    uses: frozenset[str] = frozenset()


def status_of(old: object, new: object) -> Status:
    return Status.ADDED if old is None else Status.DELETED if new is None else Status.MODIFIED


@frozen
class FileEdit:
    path: str
    kind: FileKind
    old: Version | None
    new: Version | None
    part: TestPart | None = None

    @cached_property
    def before(self) -> Outline | None:
        return self._outline(self.old)

    @cached_property
    def after(self) -> Outline | None:
        return self._outline(self.new, self.before)

    @property
    def differences(self) -> list[Difference]:
        return self._by_definition or []

    @cached_property
    def _by_definition(self) -> list[Difference] | None:
        """None where the file changes as a whole."""
        if not (self.before and self.after):
            return None
        found = differences(self.before.definitions, self.after.definitions)
        size = sum(max(side.size for side in pair if side) for pair in found)
        return found if size <= MAX_CHANGED_NODES else None

    @property
    def code(self) -> list[Written]:
        """What was added or modified in the product's source."""
        is_source = self.kind is FileKind.SOURCE
        return [(old, new) for old, new in self.differences if new and is_source and not new.in_tests]

    @property
    def tests(self) -> list[Written]:
        """What was added or modified among the tests and their helpers."""
        return [(old, new) for old, new in self.differences if new and (self.kind is FileKind.TEST or new.in_tests)]

    def pieces(self) -> list[Piece]:
        if self.kind is FileKind.DOCS:
            return []
        old, new = self.old, self.new
        if old and new and old.mode != new.mode:
            if old.source is None or new.source is None:
                return [self._whole()] if old.blob != new.blob or old.mode[:3] != new.mode[:3] else []
            if new.source.startswith(b"#!"):
                return [*(self._content() if old.blob != new.blob and self.after else ()), self._script()]
        return [] if old and new and old.blob == new.blob else self._content()

    def _content(self) -> list[Piece]:
        if self._by_definition is not None:
            # An empty file still does something by being there, as `__init__.py` does.
            exists = [] if self.old and self.new else [self._whole(empty=True)]
            return [self._piece(difference) for difference in self.differences] or exists
        readable = all(side.source is not None for side in (self.old, self.new) if side)
        mixed = basename(self.path) in settings.RUNNER_KEYS
        if readable and self.kind is FileKind.OTHER and (mixed or splitext(self.path)[1] in (".json", ".toml")):
            try:
                return list(self._settings())
            except ValueError:
                pass
        return [self._whole()]

    def _outline(self, side: Version | None, earlier: Outline | None = None) -> Outline | None:
        if side is None:
            return outline(self.path, b"")
        return None if side.source is None or self.kind is FileKind.DOCS else outline(self.path, side.source, earlier)

    def _whole(self, *, empty: bool = False) -> Piece:
        status, blob = status_of(self.old, self.new), self.new.blob if self.new else ""
        unit = Unit(self.path, "", UnitKind.FILE, status, digest=blob, in_tests=self.kind is FileKind.TEST, empty=empty)
        return Piece(unit, blob or (self.old.blob if self.old else ""))

    def _script(self) -> Piece:
        """A script became executable, or ceased to be."""
        if not (self.before and self.after and self.new):
            return self._whole()
        line = Unit(self.path, NAMELESS, UnitKind.MODULE, Status.MODIFIED, Span(1, 1), digest=self.new.mode)
        return Piece(replace(line, in_tests=self.kind is FileKind.TEST))

    def _settings(self) -> Iterator[Piece]:
        (old_rest, old), (new_rest, new) = (
            settings.split(self.path, side.source if side else None) for side in (self.old, self.new)
        )
        # By their text, since `==` takes 1 for true and is blind to the order of keys.
        if repr(old_rest) != repr(new_rest) or not (old or new or (self.old and self.new)):
            yield self._whole()
        for key in {**old, **new}:
            if repr(old.get(key)) != repr(new.get(key)):
                status = status_of(old.get(key), new.get(key))
                value = digest([repr(new[key])]) if key in new else ""
                span = self._line_of(key[-1]) if key in new else None
                yield Piece(Unit(self.path, ".".join(key), UnitKind.MODULE, status, span, digest=value, in_tests=True))

    def _line_of(self, key: str) -> Span | None:
        source = (self.new and self.new.source) or b""
        spellings = (f'"{key}":', f"{key}]", f".{key}.", f"\n{key} ", f"\n{key}=")
        place = next((at for spelling in spellings if (at := source.find(spelling.encode())) >= 0), None)
        line = None if place is None else source.count(b"\n", 0, place + 1) + 1
        return Span(line, line) if line else None

    def _piece(self, difference: Difference) -> Piece:
        old, new = difference
        first, latest = old or new, new or old
        assert first and latest
        in_tests = self.kind is FileKind.TEST or first.in_tests or (latest.in_tests and latest.is_test)
        unit = Unit(
            self.path,
            latest.name,
            latest.kind,
            status_of(old, new),
            span=new.span if new else None,
            old_span=old.span if old else None,
            digest=new.digest if new else "",
            in_tests=in_tests,
            is_test=in_tests and (first.is_test or latest.is_test),
            signature_changed=bool(old and new and old.signature != new.signature),
            inert=not in_tests and is_inert(old, new),
        )
        binds = latest.binds
        if latest.shape.name in latest.language.constructors:
            binds |= {latest.scope.rstrip(".").rpartition(".")[2]}
        return Piece(unit, "" if old and new else latest.nameless_digest, binds, latest.uses)
