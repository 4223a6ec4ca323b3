"""References to a name that the change removed, or that the project never had."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from posixpath import basename, dirname, join
from string import ascii_letters, digits

from tree_sitter import Node

from phionyx_gate.model.change import Detection, Detector
from phionyx_gate.model.particulars import Named
from phionyx_gate.observe.source.detectors.sides import MAX_FILES, Sides
from phionyx_gate.observe.source.language import regex
from phionyx_gate.observe.source.nodes import is_name, line_of, part, text
from phionyx_gate.observe.source.outline import Definition, Markup
from phionyx_gate.observe.source.references.dialect import Referent, dialect_of
from phionyx_gate.observe.source.references.module import Module, module_of, owner_of
from phionyx_gate.observe.source.references.resolver import Resolver
from phionyx_gate.observe.source.roles import STRINGS
from phionyx_gate.observe.source.tree import ExhaustedError, is_index, module_name
from phionyx_gate.observe.source.units import FileEdit

# Code in these folders is data for a test or a generator, or is there to be read.
SAMPLES = regex(
    r"(^|/)(_*fixtures?_*|test_?data|__snapshots__|templates?|snippets|docs?|vendor(ed)?|node_modules|dist)/"
    r"|(^|/)tests?/(.*/)?(data|cases|roots|samples|resources)/|\{\{|\.min\.js$"
)
SILENCED = regex(rb"noqa(?!: *(?!.*F82)\w)|type: *ignore|pyright: *ignore|pylint: *disable|@ts-|no-undef")
WORD = regex(rb"""[A-Za-z_$][\w$]*|(?<=["'])[.@~#]""")
CHAIN = f"{ascii_letters}{digits}_$.".encode()
# Each new line is resolved, so a generated file or a bundle would take long.
MAX_NEW_LINES = 3000
MAX_FOUND = 20


class DanglingReferences:
    """Is shown each changed file, and then looks for the rest of the tree's references to what they lost."""

    def __init__(self, sides: Sides) -> None:
        self._sides, self._now, self._base = sides, Resolver(sides.tree), Resolver(sides.base)
        self._origins: dict[str, str] = {}
        self._removed: dict[str, set[str]] = {}
        """Each name that went, with the words of which a file must hold one to mean it."""
        self._found: dict[tuple[str, Referent], Detection] = {}

    def look_at(self, edit: FileEdit, moved_from: str | None) -> None:
        if dialect_of(edit.path) is None or SAMPLES.search(edit.path):
            return
        if moved_from:
            self._origins[edit.path] = moved_from
        if edit.old and not edit.new:
            self._removed.setdefault(module_name(edit.path), set()).add(module_name(edit.path))
        elif module := module_of(edit.path, edit.after):
            self._check(module, _on_new_lines(module, edit.before.code if edit.before else b""))
            for name, definition in _lost(module, edit):
                self._check(module, module.outline.occurrences(name))
                self._check_markup(module, name, definition)
                if clues := _clues(module, definition):
                    self._removed.setdefault(name, set()).update(clues)

    def finish(self) -> list[Detection]:
        with suppress(ExhaustedError):
            suspects = self._suspects() if self._removed else {}
            for path, names in list(suspects.items())[:MAX_FILES]:
                if module := self._now.module(path):
                    self._check(module, (node for name in names for node in module.outline.occurrences(name)))
        return list(self._found.values())

    def _suspects(self) -> dict[str, list[str]]:
        """The files that hold a removed name and something that ties it to where it was."""
        found = {}
        for path in self._sides.tree.search(self._removed):
            source = self._sides.tree.read(path) if dialect_of(path) and not SAMPLES.search(path) else None
            held = (name for name in self._removed if source and name.encode() in source)
            if names := [n for n in held if any(clue.encode() in (source or b"") for clue in self._removed[n])]:
                found[path] = names
        return found

    def _check(self, module: Module, nodes: Iterable[Node]) -> None:
        for node in nodes:
            target = self._now.resolve(module, node) if len(self._found) < MAX_FOUND else None
            if target and target.missing and (module.path, target) not in self._found:
                with suppress(ExhaustedError):
                    self._consider(module, node, target)

    def _check_markup(self, module: Module, name: str, old: Definition) -> None:
        """A name that a script elsewhere defines may come by a mixin, or by a compiler that imports it."""
        line = None if old.shape.imported else module.dialect.use_in_markup(module.outline, name)
        if line and (name in old.binds or any(text(part(node, "name", "key")) == name for node in old.walk())):
            with suppress(ExhaustedError):
                scripts = (path for path in self._sides.tree.search([name]) if dialect_of(path) is not module.dialect)
                if not self._sides.tree.definitions(Named(symbol=name), islice(scripts, MAX_FILES)):
                    self._report(module, Referent(module.path, name, missing=True), line, removed=True)

    def _consider(self, module: Module, node: Node, target: Referent) -> None:
        removed = self._existed(target)
        if not (removed or self._never_existed(target)):
            return
        if _is_expected(module, node, target) or self._dangled_before(module, target):
            return
        if not self._may_be_supplied(module, node, target):
            self._report(module, target, line_of(node), removed=removed)

    def _report(self, module: Module, target: Referent, line: int, *, removed: bool) -> None:
        detail = _detail(module.path, target, removed=removed)
        self._found[module.path, target] = Detection(Detector.DANGLING, module.path, detail, line)

    def _existed(self, target: Referent) -> bool:
        if not target.name:
            return self._base.tree.has_namesake(target.path)
        outer, _, name = target.name.rpartition(".")
        found = self._base.member(Referent(target.path, outer), name)
        if not outer and not (found and not found.missing) and (module := self._base.module(target.path)):
            # A name that was not exported. If it came from a package, it may be a global as well.
            found = next((self._base.resolve(module, node) for node in module.at_top_level(name)), None)
            found = None if found and found.path != target.path and module.dialect.imports_itself else found
        return bool(found and not found.missing)

    def _never_existed(self, target: Referent) -> bool:
        """A path through several missing folders is meant for another tree, into which a build copies the file."""
        outer_folder = dirname(dirname(target.path))
        return target.sure and (not outer_folder or self._sides.tree.is_folder(outer_folder))

    def _dangled_before(self, module: Module, target: Referent) -> bool:
        old = self._base.module(self._origins.get(module.path, module.path))
        if old is None:
            return False
        earlier = (self._base.resolve(old, node) for node in old.outline.occurrences(_word(target)))
        return any(found and found.missing and _word(found) == _word(target) for found in earlier)

    def _may_be_supplied(self, module: Module, node: Node, target: Referent) -> bool:
        """By a build, by a subclass, or by code elsewhere that assigns it."""
        if not target.name or (is_index(target.path) and target.path != module.path):
            path = join(dirname(target.path), target.name) if target.name else target.path
            if self._sides.tree.is_ignored(path + ending for ending in ("", "/", *module.dialect.built)):
                return True
        if not target.name:
            return False
        outer, _, name = target.name.rpartition(".")
        may_be_an_heir = not target.sure or text(owner_of(node)) in module.dialect.receivers
        if outer and may_be_an_heir and self._sides.heirs(outer):
            return True
        assigns = _assignment(name, is_global=target == Referent(module.path, name, True, target.sure))
        return any(assigns.search(source) for source in self._sides.holding(name))


def _on_new_lines(module: Module, before: bytes) -> Iterator[Node]:
    """The names and strings on the lines that the old version lacks, but for those that an import will answer for."""
    source, known = module.outline.code, set(before.split(b"\n"))
    lines = [line for line in re.finditer(rb"[^\n]+", source) if line[0] not in known and len(line[0]) < 1000]
    starts = [each.node.start_byte for each in module.outline.definitions if not isinstance(each, Markup)]
    seen: set[tuple[int, bytes]] = set()
    for line in lines[:MAX_NEW_LINES]:
        position = line.start()
        while word := WORD.search(source, position, line.end()):
            node = module.outline.root.named_descendant_for_byte_range(*word.span())
            is_leaf = node is not None and not node.named_child_count
            position = max(word.end(), node.end_byte if node and is_leaf else 0)
            if node and (is_name(node) or (node.parent and node.parent.type in STRINGS)):
                # To resolve is slow, and a definition says the same thing many times.
                said = bisect(starts, word.start()), source[_start_of_chain(source, word.start()) : position + 1]
                yield from () if said in seen else [node]
                seen.add(said)


def _start_of_chain(source: bytes, at: int) -> int:
    """Of `a.b.c`, given where `c` begins."""
    while at and source[at - 1] in CHAIN:
        at -= 1
    return at


def _lost(module: Module, edit: FileEdit) -> Iterator[tuple[str, Definition]]:
    """The names that the file no longer defines, or perhaps no longer exports."""
    for old, new in edit.differences:
        if old and not old.is_test and (new is None or _clues(module, old) != _clues(module, new)):
            yield from ((name, old) for name in old.binds if name != "default")
        elif old and new and old.name == "default":
            yield from ((name, old) for name in old.names - new.names)


def _clues(module: Module, definition: Definition) -> set[str]:
    """Words of which a file must hold one to refer to it. Empty where no other file could."""
    if definition.scope:
        return set() if definition.shape.name.startswith("__") else {definition.scope.partition(".")[0]}
    return module.dialect.clues(module.path, definition)


def _word(target: Referent) -> str:
    return target.name.rpartition(".")[2] or basename(target.path)


def _is_expected(module: Module, node: Node, target: Referent) -> bool:
    """Whether the code allows for its absence: by a handler, a test for it, or a comment to a checker."""
    source, word = module.outline.source, re.escape(_word(target).encode())
    above = source.rfind(b"\n", 0, max(source.rfind(b"\n", 0, node.start_byte), 0)) + 1
    lines = source[above : node.start_byte] + source[node.start_byte :].partition(b"\n")[0]
    probes = rb"""(has|get)attr\(.*["']%s["']|typeof [\w.]*\b%s\b|["']%s["'] in |\b%s\?\.\(""" % ((word,) * 4)
    if SILENCED.search(lines) or re.search(probes, source):
        return True
    return module.dialect.may_be_absent(node)


def _assignment(name: str, *, is_global: bool) -> re.Pattern[bytes]:
    word = re.escape(name)
    if is_global:
        scope = r"(builtins_*|global(This)?|window)"
        return re.compile(rf"""{scope}\W+(__dict__\W+)?{word}\b|declare (global|\w+ {word}\b)""".encode())
    by_name = rf"""(setattr|defineProperty|patch\.object)\([^()]*["']{word}["']|\[["']{word}["']\] *=(?!=)"""
    return re.compile(rf"(?<!self)(?<!this)\.{word} *(:[^=\n]+)?=(?![=>])|{by_name}".encode())


def _detail(path: str, target: Referent, *, removed: bool) -> str:
    if not target.name:
        return f"imports {target.path}, which {'the change removed' if removed else 'does not exist'}"
    place = "this file" if target.path == path else target.path
    fate = f"the change removed from {place}" if removed else f"{place} does not define"
    return f"refers to `{target.name}`, which {fate}"
