"""What refers to a name in the new tree, and whether one piece of code reaches another."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from posixpath import basename, dirname, splitext

from tree_sitter import Node

from phionyx_gate.model.change import FileKind, UnitKind
from phionyx_gate.model.claim import Target
from phionyx_gate.model.lookups import Defined, Reach, Usage, Use
from phionyx_gate.model.particulars import Named
from phionyx_gate.observe.source.lookups.catalog import Catalog
from phionyx_gate.observe.source.nodes import ancestors, is_name, line_of, part, parts, text
from phionyx_gate.observe.source.outline import Definition, Outline
from phionyx_gate.observe.source.references.dialect import dialect_of
from phionyx_gate.observe.source.references.resolver import Resolver
from phionyx_gate.observe.source.roles import COMMENTS
from phionyx_gate.observe.source.syntax import language_of
from phionyx_gate.observe.source.tree import ExhaustedError, Found

MOST_FILES = 200
MOST_USES = 60
MOST_NAMESAKES = 4
MOST_CALLERS = 12
"""How many functions may lie between a caller and what it reaches."""


class Usages:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog, self._tree, self._resolver = catalog, catalog.tree, Resolver(catalog.tree)

    def of(self, named: Named, former: Sequence[Defined]) -> Usage:
        """`former` holds what the changed files defined by that name at the base."""
        try:
            present = self._catalog.definitions(named)
            is_unique = len(self._catalog.definitions(Named(symbol=named.word))) <= bool(present)
            meant = {Target(each.path, each.name) for each in former} or set(map(_target, present))
            if len(meant) > 1:
                return Usage(named, complete=False)
            found = [use for target in meant for use in self._uses(target, is_unique=is_unique)]
        except ExhaustedError:
            return Usage(named, complete=False)
        found.sort(key=lambda use: (not use.certain, use.in_tests, use.is_import))
        definitions = tuple(map(self._catalog.described, present[:MOST_NAMESAKES]))
        return Usage(named, tuple(found[:MOST_USES]), definitions, complete=len(found) <= MOST_USES)

    def call(self, caller: Named, callee: Named) -> Reach:
        try:
            if not caller.symbol:
                return Reach(caller, callee, self._file_reaches(caller, callee))
            found = self._catalog.changed_definitions(caller) or self._catalog.definitions(caller)
            for path, file, definition in found:
                if any(callee.word in each.uses for each in file.within(definition)):
                    return Reach(caller, callee, True, self._catalog.described((path, file, definition)))
            if len(found) != 1:
                return Reach(caller, callee)
            return Reach(caller, callee, self._reaches(found[0], callee), self._catalog.described(found[0]))
        except ExhaustedError:
            return Reach(caller, callee)

    def _reaches(self, caller: Found, callee: Named) -> bool | None:
        _, file, definition = caller
        targets = self._catalog.definitions(callee)
        if not targets:
            # What the project does not define may be a library's, or no name of the code at all.
            is_spelled = callee.word.lower().encode() in file.source.lower() or self._tree.search([callee.word])
            return None if is_spelled else False
        if len(targets) > 1 or definition.kind is UnitKind.MODULE:
            return None
        return self._leads_to(_target(caller), _target(targets[0]))

    def _leads_to(self, caller: Target, callee: Target) -> bool | None:
        """Whether one names the other, itself or through other definitions. None when that cannot be told."""
        waiting, seen = [(callee, True)], {callee}
        answer: bool | None = False
        while waiting and len(seen) <= MOST_CALLERS:
            target, is_certain = waiting.pop(0)
            for use in (use for use in self._uses(target) if not use.is_import):
                user, file = Target(use.path, use.within), self._tree.outline(use.path)
                around = file.at(use.line) if file else None
                if around and around.is_test:
                    continue
                if caller.covers(use.path, use.within) and (target == callee or (is_certain and use.certain)):
                    return True
                if caller.covers(use.path, use.within) or _is_called_unnamed(around):
                    answer = None
                elif user not in seen:
                    seen.add(user)
                    waiting.append((user, is_certain and use.certain))
        return None if waiting else answer

    def _file_reaches(self, caller: Named, callee: Named) -> bool | None:
        if len(paths := self._catalog.files(caller)) != 1:
            return None
        if (file := self._tree.outline(paths[0])) is None:
            return True if callee.word in self._tree.text(paths[0]) else None
        if any(callee.word in each.uses and not each.shape.imported for each in file.definitions):
            return True
        targets = self._catalog.definitions(callee)
        used = (use for target in targets for use in self._uses(_target(target)))
        return None if not targets or any(not (use.is_import or use.in_tests) for use in used) else False

    def _uses(self, target: Target, *, is_unique: bool = False) -> Iterator[Use]:
        """All that refers to it or might, outside itself. It need not exist any more."""
        paths = self._tree.search([target.word])
        for path in paths:
            if len(paths) > MOST_FILES or (file := self._tree.outline(path)) is None:
                raise ExhaustedError
            places = [(line, None, None) for _, line in file.in_markup(target.word)]
            meant = ((node, self._means(path, node, target, is_unique)) for node in _mentions(file, target.word))
            for line, certain, arguments in (*places, *((line_of(n), sure, _arguments(n)) for n, sure in meant)):
                around = file.at(line)
                if certain is not False and not (around and Target(path, around.name) == target):
                    in_tests = self._catalog.kind_of(path) is FileKind.TEST or bool(around and around.in_tests)
                    within, is_import = (around.name, bool(around.shape.imported)) if around else ("", False)
                    yield Use(path, line, within, bool(certain), is_import, in_tests, arguments if certain else None)

    def _means(self, path: str, node: Node, target: Target, is_unique: bool) -> bool | None:
        """None where it could. `is_unique`: nothing else in the project goes by that name."""
        if (module := self._resolver.module(path)) is None or not is_name(node):
            file = self._tree.outline(path) if is_unique and not dialect_of(path) else None
            return bool(file and _is_plain_call(path, file.line(line_of(node)), target)) or None
        found = self._resolver.resolve(module, node)
        if found is None:
            return False if module.is_local(node) else None
        if Target(found.path, found.name) == target:
            return True
        # A method may be overridden, and a missing name may have meant anything.
        return None if found.missing or ("." in found.name and "." in target.symbol) else False


def _target(found: Found) -> Target:
    return Target(found[0], found[2].name)


def _mentions(file: Outline, word: str) -> Iterator[Node]:
    """The word as a name or as a whole string, and the names that it is imported as. Not where it is defined."""
    for node in file.occurrences(word):
        is_definition = part(node.parent, "body") is not None and node == part(node.parent, "name")
        if text(node) == word and not is_definition and node.type not in COMMENTS:
            yield node
        alias = next(filter(None, (part(holder, "alias") for holder in islice(ancestors(node), 2))), None)
        if alias and text(alias) != word:
            yield from (other for other in file.occurrences(text(alias)) if is_name(other) and other != alias)


def _is_plain_call(path: str, line: bytes, target: Target) -> bool:
    """Where no dialect follows names, a use is certain by the name of its owner, or bare within its own scope."""
    language = language_of(path)
    if language is None or language is not language_of(target.path):
        return False
    owner, _, word = target.symbol.rpartition(".")
    module = basename(dirname(target.path)) if language.folder_is_module else splitext(basename(target.path))[0]
    said = re.sub(r'"[^"]*"', "", line.decode(errors="replace"))
    if (owner or module) and re.search(rf"(?<![\w.]){re.escape(owner or module)}(\.|::){re.escape(word)}\b", said):
        return True
    is_near = dirname(path) == dirname(target.path) and not owner if language.folder_is_module else path == target.path
    return is_near and bool(re.search(rf"(?<![\w.:]){re.escape(word)}\(", said))


def _is_called_unnamed(definition: Definition | None) -> bool:
    """As a constructor or an operator is, or what a decorator or a top-level statement registers."""
    if definition is None or not definition.binds:
        return True
    name = definition.shape.name
    is_special = name.startswith("__") or name in ("default", *definition.language.constructors)
    return definition.kind is UnitKind.FUNCTION and (is_special or "(" in definition.decorators)


def _arguments(name: Node) -> int | None:
    """How many a call of it gives, if it spells them all out."""
    listed = next(filter(None, (part(holder, "arguments") for holder in islice(ancestors(name), 2))), None)
    if listed is None or listed.start_byte != name.end_byte:
        return None
    given = [text(argument) for argument in parts(listed)]
    return None if any(each.startswith(("*", "...")) or each.endswith("...") for each in given) else len(given)
