"""What tests pass to a function and what they expect of it, as far as both are written as literals."""

import re
from collections.abc import Iterable, Iterator, Set
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from phionyx_gate.model.change import FileKind
from phionyx_gate.observe.source import phrases
from phionyx_gate.observe.source.detectors.sides import MAX_FILES, Sides
from phionyx_gate.observe.source.detectors.values import is_figure
from phionyx_gate.observe.source.outline import Definition
from phionyx_gate.observe.source.parsing import tidy
from phionyx_gate.observe.source.phrases import OPENING, Phrase, items, literals_in, phrase, words_of, written_out
from phionyx_gate.observe.source.syntax import language_of
from phionyx_gate.observe.source.tree import module_name

MAX_EXAMPLES = 200
LARGE_TREE = 2000


class Example(NamedTuple):
    test: str
    is_older: bool
    """The test stood at the base as it stands now."""
    inputs: list[Phrase]
    """The literals of each argument."""
    expected: frozenset[str]
    is_call: bool = True
    """Otherwise no call was found, and any of the test's literals may be an input or a result."""
    names_it: bool = True

    @property
    def given(self) -> list[str]:
        return [word for argument in self.inputs for word in argument]


def ways_to(entries: Set[str], clues: Set[str]) -> Set[str]:
    """A test comes to code by one of its names, or by way of other files, and is then known by an odd number."""
    return entries | set(filter(is_figure, clues))


def files_with_tests(ways: Iterable[str], near: str, sides: Sides) -> list[str]:
    """To search a large tree would double the time of a verdict, so there only tests named after the file count."""
    named = f"*{re.sub(r'[^a-zA-Z0-9]', '?', module_name(near))}*" if len(sides.tree.paths) > LARGE_TREE else "*"
    return list(islice((path for path in sides.tree.search(ways, named) if _has_tests(path, sides)), MAX_FILES))


def _has_tests(path: str, sides: Sides) -> bool:
    marks = language.marks_tests if (language := language_of(path)) else None
    return sides.kind_of(path) is FileKind.TEST or bool(marks and marks.search(sides.tree.read(path) or b""))


def examples_in(path: str, entries: Set[str], clues: Set[str], sides: Sides) -> Iterator[Example]:
    """Those of the tests that come to the code and hold one of the literals that are its clues."""
    ways = ways_to(entries, clues)
    # The longest part of each that stands in a test whatever its quotes.
    written = [max(re.split(r"""\\.|["'`]""", clue), key=len) for clue in clues]

    def is_telling(source: bytes) -> bool:
        return _holds(ways, source) and _holds(written, source)

    if not is_telling(sides.tree.read(path) or b"") or (file := sides.tree.outline(path)) is None:
        return
    is_whole, before = sides.kind_of(path) is FileKind.TEST, tidy(sides.base.read(path) or b"")
    code = [each for each in file.definitions if each.in_tests or is_whole]
    helpers = [each for each in code if not each.is_test and not each.shape.imported]
    for test in (each for each in code if each.is_test):
        support = [each for each in helpers if test.span.first in each.span or _holds(each.binds, test.raw)]
        if is_telling(b"".join(each.raw for each in (test, *support))):
            yield from _examples(test, support, entries, is_older=(test.node.text or b"") in before)[:MAX_EXAMPLES]


def _holds(words: Iterable[str], source: bytes) -> bool:
    return any(word.encode(errors="replace") in source for word in words)


def _examples(test: Definition, support: list[Definition], entries: Set[str], *, is_older: bool) -> list[Example]:
    """A call with literal arguments is an example. Where they are variables, each row of the test's tables is one.

    `support` is the fixtures, tables and loops that lie around the test or are named in it.
    """
    names_it = not entries.isdisjoint(test.names)
    values = {name: value for holder in (*support, test) for name, value in _assigned(holder).items()}
    found: list[tuple[list[Phrase], Iterable[str]]] = []
    has_variables = False
    for step, start in _calls(test, entries) if names_it else ():
        arguments = [literals_in(written_out(argument, values)) for argument in items(step, start)]
        has_variables = has_variables or not all(arguments)
        around = [*step[:start], *step[phrases.closing(step, start) :]]
        # The result may be kept in a variable, and checked by another statement.
        expected = literals_in(written_out(around, values)) or _others(test, chain(*arguments))
        # A method without arguments works on what the test has set up.
        given = arguments or [[word] for word in _others(test, expected)]
        found.append((list(filter(None, given)), expected))
    # Which cell of a row is the expected one cannot be told.
    rows = (row for holder in (test, *support) if has_variables for row in _rows(words_of(holder)))
    found += ((row, chain(*row)) for row in rows)
    if calls := [Example(test.name, is_older, given, frozenset(result)) for given, result in found if given]:
        return calls
    said = [word for holder in (test, *support) for word in literals_in(words_of(holder))]
    return [Example(test.name, is_older, [said], frozenset(said), is_call=False, names_it=names_it)]


@lru_cache(maxsize=64)
def _assigned(holder: Definition) -> dict[str, Phrase]:
    """A fixture or a suite serves many tests."""
    return phrases.assignments(holder.node)


def _calls(test: Definition, callees: Set[str]) -> Iterator[tuple[Phrase, int]]:
    """The statement of each call, without the blocks inside it, and where in that its arguments open."""
    blocks = phrases.blocks_in(test.body)
    for node in dict.fromkeys(step for block in (test.body, *blocks) for step in phrases.statements(block)):
        step = phrase(node, without=blocks)
        yield from ((step, at) for at in range(1, len(step)) if step[at - 1] in callees and step[at] == "(")


def _others(test: Definition, taken: Iterable[str]) -> Phrase:
    said = list(literals_in(phrase(test.body)))
    for word in (word for word in taken if word in said):
        said.remove(word)
    return said


def _rows(said: Phrase) -> Iterator[list[Phrase]]:
    """A row is a bracket in a list."""
    for at in range(1, len(said)):
        if said[at] in OPENING and (said[at - 1] in OPENING or said[at - 1] in (",", "param")):
            cells = list(filter(None, map(literals_in, items(said, at))))
            if len(cells) > 1:
                yield cells
