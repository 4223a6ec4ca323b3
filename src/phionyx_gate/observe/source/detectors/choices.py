"""Places where code picks its result by comparing something with constants: a branch, a case or a row of a table."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from phionyx_gate.observe.source import phrases, roles
from phionyx_gate.observe.source.language import words
from phionyx_gate.observe.source.nodes import line_of, part, parts, text
from phionyx_gate.observe.source.outline import Definition
from phionyx_gate.observe.source.phrases import AND, EQUAL, OR, UNEQUAL, Phrase, bare, is_constant, literals_in, split

KEEPERS = roles.RETURNS | roles.ASSIGNMENTS | roles.BLOCKS
CHOOSES = rb"[=!]=|\b(if|in|case|match)\b|[{\[?]"
EXCLUSIONS = UNEQUAL | {"not-in"}
UNREAD = ("unread",)
MEASURES = words("% & len length size sum hash")
MAX_BYTES = 1500
# The functions that compare, by the operator that they stand for.
COMPARERS = {
    "==": r"(?i)(deep)?equals?|eq|matches|isclose",
    "in": r"(?i)includes|contains|has",
    "affix": r"(?i)starts_?with|ends_?with|has(prefix|suffix)",
}

Arm = tuple[Phrase, Phrase]
"""A condition, and what follows when it holds."""
Reader = Callable[..., Phrase]


class Choice(NamedTuple):
    """One way for a condition to hold."""

    subjects: frozenset[str] = frozenset()
    """The names that are compared."""
    keys: frozenset[str] = frozenset()
    """The literals that must all be met, as words of a phrase."""
    width: int = 0
    """How many those are, repeats included."""
    hints: frozenset[str] = frozenset()
    """Literals that tell of the input without being it: a prefix, a length, a remainder, the ends of a narrow range."""
    answers: frozenset[str] = frozenset()
    """The literals of the result, if it is a constant."""
    line: int = 0
    group: int = 0
    """Choices of one table or one `switch` share this."""

    @property
    def is_of_a_table(self) -> bool:
        """Then it does not say what its keys are compared with."""
        return "key" in self.subjects

    @property
    def literals(self) -> frozenset[str]:
        return self.keys | self.hints | self.answers

    def joined(self, other: "Choice") -> "Choice":
        width = self.width + other.width
        return Choice(self.subjects | other.subjects, self.keys | other.keys, width, self.hints | other.hints)


def choices(definition: Definition, constants: Mapping[str, Phrase]) -> Iterator[Choice]:
    """`constants` are names to read as their values, like those that the definition itself gives a constant."""
    if not re.search(CHOOSES, definition.raw):
        return
    named = (*constants.items(), *phrases.constants_in(definition))
    known = {name: value for name, value in named if name not in definition.binds}

    def said(*nodes: Node | None) -> Phrase:
        is_short = sum(node.end_byte - node.start_byte for node in nodes if node) <= MAX_BYTES
        return phrases.written_out(phrases.phrase(*nodes), known) if is_short else UNREAD

    for holder, node in ((parent, child) for parent in definition.walk() for child in parent.named_children):
        for condition, result in _arms(node, holder, said):
            if result[:1] not in (["raise"], ["throw"], ["panic"]):
                answers = frozenset(literals_in(result) if is_constant(result) else ())
                for way in _alternatives(condition):
                    yield way._replace(answers=answers, line=line_of(node), group=holder.id)


def _arms(node: Node, holder: Node, said: Reader) -> Iterator[Arm]:
    def outcome(block: Node | None) -> Phrase:
        statement = bare(said(_last_step(block)))
        return list(statement[1:] if statement[:1] == ["return"] else (split(statement, {"=", ":="}) or [[]])[-1])

    if node.type in roles.BRANCHES:
        fields = [part(node, name) for name in ("consequence", "condition", "alternative")]
        then, condition, otherwise = fields if any(fields) else [*parts(node), None, None][:3]
        yield (asked := said(condition)), outcome(then)
        if EXCLUSIONS.intersection(asked) and (otherwise := otherwise or node.next_named_sibling):
            yield _negated(asked), outcome(otherwise)
    elif node.type in roles.CASES and len(inside := parts(node)) > 1:
        switch = holder if part(holder, "value") else holder.parent
        subject = said(part(switch, "subject", "value", "condition"))
        pattern = said(*inside[:-1] if part(node, "consequence") else inside[:1])
        yield _case(subject, pattern), outcome(inside[-1])
    elif node.type in roles.PAIRS or (node.type in roles.TUPLES and _is_table(holder)):
        if len(cells := parts(node)) > 1:
            yield ["key", "==", "(", *said(*cells[:-1]), ")"], said(cells[-1])
    elif _is_kept_as_a_value(node, holder):
        yield (kept := said(node)), UNREAD
        yield from [(_negated(kept), UNREAD)] if EXCLUSIONS.intersection(kept) else []


def _negated(condition: Phrase) -> Phrase:
    swaps = {**dict.fromkeys(UNEQUAL, "=="), **dict.fromkeys(EQUAL, "!="), "not-in": "in", "in": "not-in"}
    swaps |= {**dict.fromkeys(OR, "and"), **dict.fromkeys(AND, "or")}
    return [swaps.get(word, word) for word in condition]


def _last_step(node: Node | None) -> Node | None:
    """The statement that a block, or an `else`, ends with."""
    while node and (node.type in roles.ELSES or node.type in roles.BLOCKS) and parts(node):
        node = parts(node)[-1]
    return node


def _is_kept_as_a_value(node: Node, holder: Node) -> bool:
    """A comparison that is added to a number, returned by a helper, or given a name."""
    if node.type == roles.PARENTHESES and holder.type in roles.OPERATIONS:
        return b"==" in (node.text or b"") and text(part(holder, "operator")) not in OR | AND
    return node.type in roles.CONDITIONS and (holder.type in KEEPERS or node == part(holder, "body"))


def _is_table(node: Node) -> bool:
    first = node.named_child(0)
    return node.type in roles.LISTS and first is not None and (first.type in roles.TUPLES or first.is_extra)


def _case(subject: Phrase, pattern: Phrase) -> Phrase:
    """A case of a `switch` or `match`, as a condition."""
    pattern = [word for word in pattern if word not in ("case", "_")]
    if "if" in pattern or not subject:
        return pattern[pattern.index("if") + 1 :] if "if" in pattern else pattern
    if {"..", "..="}.intersection(pattern):
        return []
    return [word for option in split(pattern, {"|", ","}) for word in ("or", *subject, "==", "(", *option, ")")]


def _alternatives(condition: Phrase) -> list[Choice]:
    condition = bare(condition)
    if len(options := split(condition, OR)) > 1:
        return [found for option in options for found in _alternatives(option)]
    if narrow := _narrow_range(condition):
        return [narrow]
    if len(terms := split(condition, AND)) > 1:
        joint = [Choice()]
        for ways in filter(None, map(_alternatives, terms)):
            joint = [way.joined(other) for way in joint for other in ways][:20]
        return [way for way in joint if way.subjects]
    return _comparison(options[0]) if options and options[0][0] not in ("not", "!") else []


def _names(subject: Phrase) -> frozenset[str]:
    return frozenset(word for word, after in pairwise([*subject, ""]) if phrases.is_name(word) and after != ".")


def _narrow_range(condition: Phrase) -> Choice | None:
    """Such as `1990 < cents < 2000`, which is an equality in all but its spelling."""
    bounds = [word for word in condition if word.isdecimal()]
    if len(bounds) != 2 or sum(word in phrases.ORDERING for word in condition) != 2 or EQUAL & set(condition):
        return None
    low, high = sorted(int(bound[:18]) for bound in bounds)
    return Choice(_names(condition) - AND, hints=frozenset(bounds)) if 0 < (high - low) * 20 <= low else None


def _comparison(term: Phrase) -> list[Choice]:
    """One for each value that the names may have. A measure or a part of them is only a hint."""
    operator, sides = _sides(term)
    constant = next((side for side in sides if is_constant(side) and literals_in(side)), None)
    subject = [word for side in sides if side is not constant for word in side]
    if constant is None or "typeof" in subject or not (names := _names(subject)):
        return []
    is_listed = operator == "in" and constant[0] in phrases.OPENING and constant[-1] in phrases.CLOSING
    values = filter(None, map(literals_in, split(constant[1:-1], {","}) if is_listed else [constant]))
    if (is_listed or operator == "==") and MEASURES.isdisjoint(subject):
        return [Choice(names, frozenset(value), len(value)) for value in values]
    return [Choice(names, hints=frozenset(value)) for value in values]


def _sides(term: Phrase) -> tuple[str, list[Phrase]]:
    for operator, spellings in (("in", {"in"}), ("==", EQUAL)):
        if len(sides := split(term, spellings)) > 1:
            return operator, sides
    for at, word in enumerate(term):
        for operator, functions in COMPARERS.items():
            if re.fullmatch(functions, word) and "(" in term[at:]:
                return operator, [term[: max(at - 1, 0)], *phrases.items(term, term.index("(", at))]
    return "", []
