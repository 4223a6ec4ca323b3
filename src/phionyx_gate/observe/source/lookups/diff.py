"""What the changed files hold of a name, before and after."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from posixpath import basename

from phionyx_gate.model.change import ChangedFile, FileKind, Purpose, Status, Unit
from phionyx_gate.model.lookups import InDiff, Mention
from phionyx_gate.model.particulars import Named
from phionyx_gate.observe.source import tokens
from phionyx_gate.observe.source.lookups.catalog import Catalog
from phionyx_gate.observe.source.lookups.definitions import described
from phionyx_gate.observe.source.nodes import ancestors, line_of
from phionyx_gate.observe.source.roles import COMMENTS
from phionyx_gate.observe.source.tree import Tree

MOST_FILES = 2000
MOST_PARSED = 40
MOST_KEPT = 40
LIKENESS = 0.8

_Where = tuple[str, bool, bool]
"""The definition around a word, whether the word is in prose, and whether it is in the tests."""


class ChangedFiles:
    def __init__(self, catalog: Catalog) -> None:
        self._change, self._base, self._tree = catalog.change, catalog.base, catalog.tree
        self._files = self._change.files[:MOST_FILES]

    def look_up(self, named: Named) -> InDiff:
        word = named.word or basename(named.path)
        spelled = re.compile(rf"{re.escape(word)}(?![\w$])(?<![\w$].{{{len(word)}}})".encode(errors="replace"))
        holding = [file for file in self._files if any(map(spelled.search, self._sources(file.path)))]
        parsed = sorted(holding, key=lambda file: file.kind is not FileKind.SOURCE)[:MOST_PARSED]
        code = [file.path for file in parsed if file.kind is not FileKind.DOCS]
        mentions = [mention for file in parsed for mention in self._mentions(file, word, spelled)]
        mentions.sort(key=lambda mention: (not mention.edited, mention.in_prose, mention.in_tests))
        return InDiff(
            named,
            self._change.base.tree,
            tuple(described(*found) for found in self._base.definitions(named, code)[:MOST_KEPT]),
            tuple(described(*found) for found in self._tree.definitions(named, code)[:MOST_KEPT]),
            tuple(mentions[:MOST_KEPT]),
            "" if any(mention.edited and not mention.in_prose for mention in mentions) else self._lookalike(word),
            complete=len(holding) <= MOST_PARSED and len(mentions) <= MOST_KEPT and self._is_all_read,
        )

    def one_sided(self, units: list[Unit]) -> tuple[list[str], list[str]]:
        """The labels of the units that only gained code, and of those that only lost some."""
        extended, shortened = [], []
        for unit in units:
            if unit.status is Status.MODIFIED and unit.span and unit.old_span:
                before, after = (source.split(b"\n") for source in self._sources(unit.path))
                old = before[unit.old_span.first - 1 : unit.old_span.last]
                new = after[unit.span.first - 1 : unit.span.last]
                extended += [unit.label] if _is_within(old, new) else []
                shortened += [unit.label] if len(new) < len(old) and _is_within(new, old) else []
        return extended, shortened

    def _sources(self, path: str) -> tuple[bytes, bytes]:
        return self._base.read(path) or b"", self._tree.read(path) or b""

    @cached_property
    def _is_all_read(self) -> bool:
        paths = [file.path for file in self._files if file.purpose is not Purpose.GENERATED]
        unread = (tree.is_file(path) and tree.read(path) is None for path in paths for tree in (self._base, self._tree))
        return len(self._change.files) <= MOST_FILES and not any(unread)

    def _mentions(self, file: ChangedFile, word: str, spelled: re.Pattern[bytes]) -> Iterator[Mention]:
        old, new = (_lines_holding(tree, file, word, spelled) for tree in (self._base, self._tree))
        changed = {unit.name for unit in file.units}
        for where in {**old, **new}:
            edited = sorted(old[where]) != sorted(new[where])
            if edited or where[0] in changed:
                yield Mention(file.path, where[0], len(old[where]), len(new[where]), edited, *where[1:])

    def _lookalike(self, word: str) -> str:
        """A text may shorten a name, misspell it, or write it in another case."""
        from difflib import get_close_matches

        wanted, words = _folded(word), self._changed_words
        alike = [
            other for other in words if wanted in other or (len(other) > 4 and other in wanted and "_" in words[other])
        ]
        found = (words[other] for other in alike or get_close_matches(wanted, words, 3, LIKENESS))
        return next((other for other in found if other != word), "")[:80]

    @cached_property
    def _changed_words(self) -> dict[str, str]:
        """Those that only one side of a file of the product has, by their folded spelling."""
        found: set[bytes] = set()
        for file in self._files:
            if file.kind in (FileKind.SOURCE, FileKind.OTHER) and file.purpose is not Purpose.GENERATED:
                old, new = (set(re.findall(rb"[A-Za-z_][\w-]{2,80}", source)) for source in self._sources(file.path))
                found |= old ^ new
        return {_folded(word): word for word in map(bytes.decode, sorted(found))}


def _lines_holding(
    tree: Tree, changed: ChangedFile, word: str, spelled: re.Pattern[bytes]
) -> dict[_Where, list[bytes]]:
    found: dict[_Where, list[bytes]] = defaultdict(list)
    is_test, is_docs = changed.kind is FileKind.TEST, changed.kind is FileKind.DOCS
    if is_docs or (file := tree.outline(changed.path)) is None:
        lines = (tree.read(changed.path) or b"").splitlines()
        found["", is_docs, is_test] += (line.strip() for line in lines if spelled.search(line))
        return found
    for node in file.occurrences(word):
        around = file.at(line_of(node))
        in_docstring = any(tokens.is_docstring(each, around.language) for each in ancestors(node) if around)
        in_tests = is_test or bool(around and around.in_tests)
        written = b"\n".join(map(file.line, range(line_of(node), node.end_point[0] + 2))).strip()
        found[around.name if around else "", node.type in COMMENTS or in_docstring, in_tests].append(written)
    for markup, line in file.in_markup(word):
        found[markup.name, False, is_test].append(file.line(line).strip())
    return found


def _folded(word: str) -> str:
    return re.sub(r"[_$-]", "", word.lower())


def _is_within(shorter: list[bytes], longer: list[bytes]) -> bool:
    """Whether the longer has all the words and marks of the shorter, in their order."""
    few, many = (iter(re.findall(rb"\w+|\S", b"\n".join(lines))) for lines in (shorter, longer))
    return all(word in many for word in few)
