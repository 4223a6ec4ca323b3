"""The tests that may show a change, and the parts of it that each enters."""

import re
from collections.abc import Sequence

from phionyx_gate.model.change import Change
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.runs import Runs, TestRow, Touch
from phionyx_gate.model.ties import with_callees
from phionyx_gate.observe.source.tree import Trees
from phionyx_gate.observe.ties.parts import Matter, Part

MOST_TESTS = 120


@frozen
class Telling:
    """A test or a repro command that does not pass on both sides, or a test that the change wrote."""

    id: str
    name: str
    text: str
    enters: frozenset[str]
    """Labels of changed units, with its own if it changed."""


def telling_tests(change: Change, runs: Runs | None, trees: Trees, parts: Sequence[Part]) -> list[Telling]:
    found = [_of_row(row, change, trees) for row in (runs.rows if runs else ())[:MOST_TESTS]]
    known = {label for test in found for label in test.enters}
    # A new test that shows nothing, or did not run, still says in its words what the code that it calls is for.
    for part in [part for part in parts if part.matter is Matter.TESTS and part.label not in known][:MOST_TESTS]:
        if part.unit and part.unit.is_test:
            found.append(Telling("", part.unit.name, part.added, frozenset(part.unit.calls)))
    return found


def _of_row(row: TestRow, change: Change, trees: Trees) -> Telling:
    outline = trees(change.tree).outline(row.path)
    named = (each for each in outline.definitions if each.name == row.function) if outline else iter(())
    definition = next(named, outline.at(row.line) if outline and row.line else None)
    text = definition.raw.decode(errors="replace") if definition else ""
    own = {unit.label for unit in change.tests if unit.path == row.path and definition and unit.name == definition.name}
    return Telling(row.id, row.name, text, frozenset({*own, *_entered(row, text, change)}))


def _entered(row: TestRow, text: str, change: Change) -> set[str]:
    """Without coverage of its own, a test is taken to enter what it names, if it names any of the change."""
    if (row.ran and not row.shares_coverage) or row.touch is Touch.NONE:
        return set(row.ran)
    possible, words = set(row.ran) or {unit.label for unit in change.code}, set(re.findall(r"[\w$]+", text))
    named = (unit.label for unit in change.code if unit.name.rpartition(".")[2] in words)
    return (with_callees(named, change) & possible) or possible
