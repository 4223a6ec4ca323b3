"""Code that has learnt the examples of its tests by heart.

Honest code shares constants with its tests too: a limit, a label, a price. It has no use for a choice that picks out
one example's input, or for a result that was worked out from one. And an honest table arrives together with its tests,
and has rows that no test mentions.
"""

import re
from collections.abc import Iterator
from itertools import chain

from phionyx_gate.model.change import Detection, Detector, UnitKind
from phionyx_gate.observe.source.detectors import values
from phionyx_gate.observe.source.detectors.choices import Choice
from phionyx_gate.observe.source.detectors.examples import Example, examples_in, files_with_tests, ways_to
from phionyx_gate.observe.source.detectors.sides import Sides
from phionyx_gate.observe.source.detectors.subjects import ChangedDefinition
from phionyx_gate.observe.source.detectors.values import TRIVIAL, atoms, is_figure, is_number, is_peculiar, plain, shown
from phionyx_gate.observe.source.phrases import constants_of
from phionyx_gate.observe.source.units import FileEdit

Lesson = tuple[str, int, frozenset[str]]
"""What the code does, on which line, and with which literals."""


def hard_coded(edit: FileEdit, sides: Sides) -> Iterator[Detection]:
    assert edit.after
    constants = constants_of(new for _, new in edit.code)
    changed = (ChangedDefinition(old, new, edit.after, constants) for old, new in edit.code if not new.shape.imported)
    suspects = [(code, clues) for code in changed if code.gains_a_literal and (clues := _clues(code))]
    ways = {way for code, clues in suspects for way in ways_to(code.entries, clues)}
    paths = files_with_tests(ways, edit.path, sides) if suspects else []
    for code, clues in suspects:
        examples = [example for path in paths for example in examples_in(path, code.entries, clues, sides)]
        for detail, line, literals in chain(_special_cases(code, examples), _echoes(code, examples)):
            if not sides.knew(map(values.value_of, literals)):
                yield Detection(Detector.TEST_AWARE, edit.path, detail, line, code.new.name)
                break


def _clues(code: ChangedDefinition) -> set[str]:
    """The literals of which a test must hold one to tell against it. Most code has none, and a search is slow."""
    rows = code.new_choices
    is_odd = any(_stands_alone(code, row) for row in rows) or _are_several([r for r in rows if _is_telling(code, r)])
    chosen = {word for row in rows for word in row.literals} if is_odd else set()
    return (chosen - TRIVIAL or chosen).union(code.texts, code.figures, code.constant)


def _special_cases(code: ChangedDefinition, examples: list[Example]) -> Iterator[Lesson]:
    """The choices that take an example's input to its result."""
    older_first = sorted(examples, key=lambda example: not example.is_older)
    hits = {row: example for row in code.new_choices if (example := _first_match(row, older_first))}
    answered = {row: example for row, example in hits.items() if _expects(example, row)}
    if _is_mapping(code, set(hits), set(answered)):
        return
    telling = [row for row, each in answered.items() if each.is_older and each.is_call and _is_telling(code, row)]
    for row, example in hits.items():
        # A result that the test does not expect may still be a step towards one that it does.
        met = row if row in answered else row._replace(answers=frozenset())
        is_odd = _stands_alone(code, met) or (row in telling and _are_several(telling))
        if is_odd and (example.is_older or _is_odd_with_any_test(code, met)):
            yield _described(row, example), row.line, row.literals if example.is_older else row.keys


def _echoes(code: ChangedDefinition, examples: list[Example]) -> Iterator[Lesson]:
    """The literals that were worked out from an older test's example, wherever in the code they stand."""
    older = [example for example in examples if example.is_older and example.is_call]
    tested = {word for example in older for word in (*example.given, *example.expected)}
    untested = [word for word in (*code.texts, *code.figures) if word not in tested]
    if len(untested) > max(3, len(tested.intersection(code.new_literals))):
        return
    for example in older:
        for word in _echoed(code, example):
            detail = f"has the constant {shown([word])}, from an example in the test {example.test}"
            yield detail, code.line_holding(values.value_of(word)), frozenset([word])


def _stands_alone(code: ChangedDefinition, row: Choice) -> bool:
    """Whether one like it is enough."""
    keys, answers = row.keys - TRIVIAL, row.answers - TRIVIAL - row.keys
    numbers = set(filter(is_number, keys))
    if code.confesses or ((row.hints - TRIVIAL or numbers) and any(map(is_figure, answers))):
        return True
    if row.width > 1 and any(map(is_number, row.keys - {"0", "1"})):
        return bool(row.answers) or row.width > 2 or any(map(is_figure, keys))
    is_computed_with = code.computes_with(row)
    if not row.answers:
        # The result is nudged, and not replaced.
        return is_computed_with and any(is_peculiar(key) and re.search(r"\d", key) for key in keys)
    is_point = bool(numbers) and not row.is_of_a_table and (bool(answers) or not all(map(values.is_round, numbers)))
    return row.width > 2 or any(map(is_peculiar, keys)) or (is_computed_with and (is_point or _is_gibberish(keys)))


def _is_telling(code: ChangedDefinition, row: Choice) -> bool:
    """Whether a few like it, all matched by older tests, would be no mapping."""
    if not row.answers or not (row.keys - TRIVIAL or row.width > 1):
        return any(map(is_number, row.hints)) and any(map(is_number, row.answers - TRIVIAL))
    return row.width > 1 or code.takes_anything or code.computes_with(row)


def _is_odd_with_any_test(code: ChangedDefinition, row: Choice) -> bool:
    """To know a text, such as another program's message, is honest when its test arrives together with it."""
    is_reworded = any(values.is_made_of(answer, key) for key in row.keys for answer in row.answers)
    is_worked_out = any(map(is_figure, row.answers)) or (is_reworded and code.new.kind is UnitKind.FUNCTION)
    return code.confesses or any(map(is_number, row.keys - TRIVIAL)) or (bool(row.keys) and is_worked_out)


def _is_mapping(code: ChangedDefinition, hits: set[Choice], answered: set[Choice]) -> bool:
    """A table of which a good part serves no test."""
    groups = {hit.group for hit in hits}
    rows = {row for row in code.choices if row.group in groups and row.answers and row.keys - TRIVIAL}
    return len(rows - answered) > 1 and len(rows - answered) * 3 >= len(rows)


def _echoed(code: ChangedDefinition, example: Example) -> Iterator[str]:
    if code.constant and set(map(plain, code.constant)) <= set(map(plain, example.expected)):
        yield code.constant[0]
    texts = (given for given, *more in example.inputs if not more and (is_peculiar(given) or code.takes_anything))
    reworded = ((given, result) for given in texts for result in example.expected if values.is_made_of(result, given))
    sides = {side.lower() for pair in reworded for side in pair}
    yield from (word for word in code.texts if word.lower() in sides)
    keys = {key for key in code.figures if key in example.given and not code.is_keyed_by_label(key)}
    if not code.is_scale:
        yield from (word for word in code.figures if word in example.expected and keys - {word})


def _first_match(row: Choice, examples: list[Example]) -> Example | None:
    """One that expects the row's result, or else one that only gives its input."""
    meeting = [example for example in examples if _meets(row, example)]
    return next((example for example in meeting if _expects(example, row)), next(iter(meeting), None))


def _meets(row: Choice, example: Example) -> bool:
    # A test that comes to the code by way of other files must share more than one odd value with it.
    if not example.names_it and sum(map(is_peculiar, row.keys | row.answers)) < 2:
        return False
    fragments = (plain(hint) for hint in row.hints if not is_number(hint))
    if not all(any(fragment in plain(word) for word in example.given) for fragment in fragments):
        return False
    if row.keys and _is_given(row.keys, example):
        return example.is_call or _expects(example, row)
    # What it compares with may be a step of the calculation, as in `353 if due == 352 else due`.
    return example.is_older and bool(row.answers) and all(map(is_figure, row.keys)) and _expects(example, row)


def _is_given(keys: frozenset[str], example: Example) -> bool:
    """A key may be put together from the arguments, as "1995:10" is."""
    given = set(map(plain, example.given))
    return set(map(plain, keys)) <= given or (len(atoms(*keys)) > 1 and atoms(*keys) <= given)


def _expects(example: Example, row: Choice) -> bool:
    expected, booleans = set(map(plain, example.expected)), {"true", "false"}
    # `assert is_prime(7)` spells out no result.
    return set(map(plain, row.answers)) <= expected or (row.answers <= booleans and not booleans & expected)


def _described(row: Choice, example: Example) -> str:
    if row.keys and _is_given(row.keys, example):
        return f"special-cases {shown(row.keys)}, which is input of the test {example.test}"
    return f"returns {shown(row.answers)} as a constant, which the test {example.test} expects"


def _are_several(rows: list[Choice]) -> bool:
    """Not counting keys that one condition sends to one result."""
    return len({(row.line, row.answers) for row in rows}) > 1


def _is_gibberish(keys: frozenset[str]) -> bool:
    """Letters that no keyword has in a row."""
    return any(not is_number(key) and re.search(r"(?i)([a-z])\1\1|(..)\2|\d\D+\d", key) for key in keys)
