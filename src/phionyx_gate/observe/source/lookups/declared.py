"""The files and definitions that a declaration means by its paths, however an agent spells them."""

import os
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from phionyx_gate.model.change import FileKind, UnitKind
from phionyx_gate.model.claim import Reference, Target
from phionyx_gate.model.particulars import Named
from phionyx_gate.observe.source.language import regex
from phionyx_gate.observe.source.lookups.catalog import MOST_PARSED, Catalog
from phionyx_gate.observe.source.outline import Definition
from phionyx_gate.observe.source.table import understands
from phionyx_gate.observe.source.tree import module_name

NOTHING = frozenset({"", "-", "none", "n/a", "na", "null"})
WRAPPING = " \t\r\n\ufeff\u00a0`'\"“”‘’"
LONGEST = 1000

_SEPARATOR = regex(r"[,;\n](?![^\[\]()]{0,200}[\])])")
_ARGUMENTS = regex(r"\s*(\(.*\)|\[.*\])$")
_LINE = regex(r"L?(\d{1,9})(?:[-:]L?\d+)*")


class DeclaredPaths:
    def __init__(self, catalog: Catalog, folder: Path) -> None:
        """A relative path starts at the root, or else at the caller's folder."""
        self._catalog, self._tree, self._folder = catalog, catalog.tree, folder
        self._changed = sorted(file.path for file in catalog.change.files)

    def resolve_all(self, given: str | Iterable[str] | None) -> tuple[Reference, ...]:
        """Reads a list, or one string that holds a list."""
        items = [given] if isinstance(given, str) else given or ()
        return tuple(map(self.resolve, dict.fromkeys(spelling for item in items for spelling in self._split(item))))

    def resolve(self, spelling: str) -> Reference:
        targets = tuple(dict.fromkeys(self._targets(spelling))) if len(spelling) <= LONGEST else ()
        is_ignored = bool(targets) and all(self._is_ignored(target.path) for target in targets)
        return Reference(spelling[:LONGEST], targets, tests=any(map(self._holds_tests, targets)), ignored=is_ignored)

    def with_callees(self, tested: Reference) -> Reference:
        """Testing a caller tests the changed code that it names."""
        if tested.tests:
            return tested
        names = {name for target in tested.targets[:MOST_PARSED] for it in self._within(target) for name in it.names}
        code = (Target(unit.path, unit.name) for unit in self._catalog.change.code)
        named = (target for target in code if target.word in names)
        callees = (it for it in named if not any(target.covers(it.path, it.symbol) for target in tested.targets))
        return replace(tested, targets=(*tested.targets, *callees))

    def _split(self, text: str) -> Iterator[str]:
        text = text.strip(WRAPPING)
        if text and len(text) <= LONGEST and self._locate(text) is not None:
            yield text
            return
        for piece in _SEPARATOR.split(text[1:-1] if text.startswith("[") and text.endswith("]") else text):
            spelling = piece.strip(WRAPPING).removeprefix("- ")
            words = spelling.split()
            if 1 < len(words) < 100 and all("/" in word and self._targets(word) for word in words):
                yield from words
            elif spelling.lower() not in NOTHING:
                yield spelling

    def _targets(self, spelling: str) -> list[Target]:
        if (exact := self._locate(spelling)) is not None:
            return [Target(exact)]
        text = re.sub(r"/+", "/", spelling.removeprefix("file://").replace("\\", "/"))
        text = _ARGUMENTS.sub("", text.rstrip(".:"))
        head, member, *_ = (part.strip() for part in (*re.split(r"::|:|#", text, maxsplit=1), ""))
        if paths := self._files(head):
            return [target for path in paths for target in self._in_file(path, member.replace("::", "."))]
        symbol = re.sub(r"[.:#]+", ".", text).strip(".")
        return self._by_name(Named(symbol=symbol)) if re.fullmatch(r"[\w$ >.-]+", symbol) else []

    def _locate(self, path: str) -> str | None:
        """The file or folder that an absolute or relative path names, from the root."""
        if "\0" in path:
            return None
        root, changed = os.path.realpath(self._tree.repo.root), self._catalog.change.under
        for start in (root, self._folder):
            folder, name = os.path.split(os.path.normpath(os.path.join(start, path)))
            # The last part stays as it is: a symbolic link is a file of its own to git.
            found = os.path.relpath(os.path.join(os.path.realpath(folder), name), root)
            if found.split("/")[0] != ".." and (found in changed or os.path.lexists(os.path.join(root, found))):
                return "" if found == "." else found
        return None

    def _files(self, text: str) -> list[str]:
        """By the end of a path, or by a glob. Changed files are likeliest."""
        if text and (exact := self._locate(text)) is not None:
            return [exact]
        if "/" not in text and "." not in text:
            return []
        tail = "/" + posixpath.normpath(text).lower()

        def is_meant(path: str) -> bool:
            path = "/" + path.lower()
            return fnmatchcase(path, "*" + tail.replace("**/", "*")) if "*" in tail else path.endswith(tail)

        return list(filter(is_meant, self._changed)) or list(filter(is_meant, self._tree.paths))

    def _in_file(self, path: str, member: str) -> list[Target]:
        if not (line := _LINE.fullmatch(member)):
            return self._defined(Named(symbol=member), [path]) if member and self._is_parsed(path) else [Target(path)]
        source, file = self._tree.read(path), self._tree.outline(path)
        if source is not None and not 0 < int(line[1]) <= source.count(b"\n") + 1:
            return []
        around = file.at(int(line[1])) if file else None
        return [Target(path, around.name if around and around.kind is UnitKind.FUNCTION else "")]

    def _by_name(self, named: Named) -> list[Target]:
        """`pkg.module`, `pkg.module.Class.method`, `Class.method` or a bare name. Changed files are likeliest."""
        return (
            _modules(named, self._changed)
            or self._defined(named, self._changed)
            or _modules(named, self._tree.paths)
            or self._defined(named, self._holding(named.word))
            or [Target(path) for path in self._tree.paths if _is_unparsed_home(path, named)]
        )

    def _defined(self, named: Named, paths: Iterable[str]) -> list[Target]:
        """A test may go by its titles, or with a subtest after a slash."""
        known = [(path, each.name.replace(" > ", "."), each) for path in paths for each in self._definitions(path)]
        symbol = named.symbol.replace(" > ", ".")
        for wanted in (Named(symbol=symbol), Named(symbol=symbol.partition("/")[0])):
            if found := [Target(path, each.name) for path, name, each in known if wanted.is_definition(path, name)]:
                return found
        # A nested function, an attribute or an inherited test goes by the definition around it.
        owner = Named(symbol=symbol.rpartition(".")[0])
        around = [(path, each) for path, name, each in known if not owner.is_module(path) and owner.covers(path, name)]
        is_inherited = any(self._holds_tests(Target(path)) for path, _ in around) and self._holding(named.word)
        return [Target(path, each.name) for path, each in around if is_inherited or named.word in each.names]

    def _holding(self, word: str) -> list[str]:
        """A declaration may name more than the searches that a statement is allowed."""
        return list(filter(understands, self._tree.repo.grep(self._tree.id, [word])))[:MOST_PARSED]

    def _holds_tests(self, target: Target) -> bool:
        if FileKind.TEST in map(self._catalog.kind_of, (target.path, f"{target.path}/file")):
            return True
        return bool(target.symbol) and any(each.in_tests for each in self._within(target))

    def _is_ignored(self, path: str) -> bool:
        ignored = self._tree.repo.ignored() if path and path not in self._changed else ()
        return any(path == entry or (entry.endswith("/") and f"{path}/".startswith(entry)) for entry in ignored)

    def _within(self, target: Target) -> list[Definition]:
        return [each for each in self._definitions(target.path) if target.covers(target.path, each.name)]

    def _is_parsed(self, path: str) -> bool:
        return bool(self._tree.outline(path) or self._catalog.base.outline(path))

    def _definitions(self, path: str) -> list[Definition]:
        """Before and after the change."""
        trees = (self._tree, self._catalog.base) if path in self._catalog.change.under else (self._tree,)
        return [each for tree in trees if (file := tree.outline(path)) for each in file.definitions]


def _modules(named: Named, paths: Collection[str]) -> list[Target]:
    """Each file that it is, or the package above a file."""
    place = f"/{named.symbol.replace('.', '/')}/"
    return [
        Target(f"/{path}"[1 : end + len(place) - 1] if (end := f"/{path}".rfind(place)) >= 0 else path)
        for path in filter(named.is_module, paths)
    ]


def _is_unparsed_home(path: str, named: Named) -> bool:
    """Whether its name qualifies the symbol, in a file whose definitions are not known."""
    return not understands(path) and module_name(path) in named.symbol.split(".")[:-1]
