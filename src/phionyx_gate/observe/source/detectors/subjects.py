"""A changed definition as a test sees it: the functions that lead to it, and what those do with their arguments."""

import re
from functools import cached_property, lru_cache
from itertools import islice, pairwise

from phionyx_gate.model.change import UnitKind
from phionyx_gate.observe.source import phrases
from phionyx_gate.observe.source.detectors.choices import Choice, choices
from phionyx_gate.observe.source.detectors.values import TRIVIAL, atoms, is_figure, is_number, is_peculiar, value_of
from phionyx_gate.observe.source.language import regex, words
from phionyx_gate.observe.source.nodes import line_of, text
from phionyx_gate.observe.source.outline import Definition, Outline
from phionyx_gate.observe.source.phrases import EQUAL, Phrase, literals_in, phrase, remarks

ARITHMETIC = words("+ - * / // % **")
# Numbers that name something are meant to be compared.
LABELS = r"(?i)status|code|errno|port$|version|signal|signum|byte|^ch(ar)?$|^c$|kind|type|opcode|magic"
CONFESSES = regex(
    r"(?is)(hard.?cod|special.?cas|satisfy|to (pass|match|fit)|override|expected by|required by)[^.]{0,60}\btest"
    r"|\btests?\b[^.]{0,30}(expects?|hard.?cod|special.?cas)"
)
# Names for data of any content, as against names for one of a few known things.
FREE_FORM = regex(
    r"(?i)[a-z]\d?|(input_?)?(str(ing)?|text|num(ber)?|arr(ay)?|word|sentence|phrase|seq|lst|data|input|title)s?\d?"
)
# The words that stand before, and after, a name that is computed with.
BEFORE_OPERAND = ARITHMETIC | words("in of range len sorted reversed enumerate sum zip Counter")
AFTER_OPERAND = ARITHMETIC | words("[ length replace split chars count map reduce iter += //=")
# Names for one of a few known things, unless the code computes with them.
NAMES_A_THING = regex(rf"{LABELS}|year|sku|(\b|_)id$|zip|^err(or)?$|reason")
TEMPLATE = regex(r"%[sdvqrw]|\{\w*\}|\$\{")
MAX_CHOICES = 200
MAX_LENGTH = 120
RANKING = phrases.ORDERING | words("bisect bisect_left bisect_right")
CALCULATIONS = ARITHMETIC | words("+= -= *= sum reduce fold round")


class ChangedDefinition:
    def __init__(self, old: Definition | None, new: Definition, file: Outline, constants: dict[str, Phrase]) -> None:
        self.old, self.new, self.file, self._constants = old, new, file, constants
        self._known = old.literals if old else frozenset()

    @cached_property
    def choices(self) -> list[Choice]:
        return list(islice(choices(self.new, self._constants), MAX_CHOICES))

    @cached_property
    def new_choices(self) -> list[Choice]:
        """But for those that go by a label, such as a status code, and for the steps of a scale."""
        fresh = (row for row in self.choices if not self._known.issuperset(map(value_of, row.keys | row.hints)))
        return [row for row in fresh if not self._is_explained(row)]

    @cached_property
    def new_literals(self) -> list[str]:
        """What an error says is not a result."""
        said = dict.fromkeys(literals_in(phrases.code_of(self.new)))
        return [word for word in said if value_of(word) not in self._known]

    @cached_property
    def texts(self) -> list[str]:
        """New strings that could be an example."""
        strings = (word for word in self.new_literals if not is_number(word) and len(word) < MAX_LENGTH)
        return [word for word in strings if (len(atoms(word)) > 1 or is_peculiar(word)) and not TEMPLATE.search(word)]

    @cached_property
    def figures(self) -> list[str]:
        """New numbers that could be, in code that calculates."""
        return [word for word in self.new_literals if is_figure(word) and not CALCULATIONS.isdisjoint(self._said)]

    @cached_property
    def constant(self) -> list[str]:
        """All that is left of a function that had something to work on."""
        body = phrases.steps(self.new) if self.new.kind is UnitKind.FUNCTION and self.old else []
        if len(body) != 1 or body[0].end_byte - body[0].start_byte > 400:
            return []
        value = [word for word in phrases.bare(phrase(body[0])) if word != "return"]
        is_all = phrases.is_constant(value) and (self.parameters or self.figures)
        return [word for word in literals_in(value) if word not in TRIVIAL] if is_all else []

    @property
    def gains_a_literal(self) -> bool:
        """Its own, or a named one."""
        return bool(self.new.literals - self._known or self.new.uses & self._constants.keys())

    @cached_property
    def confesses(self) -> bool:
        says_so = b"test" in self.new.raw.lower() and CONFESSES.search(remarks(self.new))
        return bool(says_so) and not (self.old and CONFESSES.search(remarks(self.old)))

    def line_holding(self, value: str) -> int:
        written = text(self.new.node)
        return line_of(self.new.node) + written.count("\n", 0, max(written.rfind(value), 0))

    @cached_property
    def entries(self) -> frozenset[str]:
        """The names by which a test may come to it."""
        return self.new.binds.union(*(user.binds for user in self._users if user.kind is UnitKind.FUNCTION))

    @cached_property
    def parameters(self) -> set[str]:
        return set[str]().union(*map(phrases.parameters, self._functions)) - {"self", "str", "string", "number", "int"}

    @cached_property
    def operands(self) -> set[str]:
        pairs = list(pairwise(word for word in self._said if word not in ("(", ".")))
        return {b for a, b in pairs if a in BEFORE_OPERAND} | {a for a, b in pairs if b in AFTER_OPERAND}

    @property
    def takes_anything(self) -> bool:
        return any(map(FREE_FORM.fullmatch, self.parameters))

    def computes_with(self, row: Choice) -> bool:
        """Whether it otherwise computes with what that choice compares."""
        is_table = not row.subjects & self.new.names or row.is_of_a_table
        return bool(self.operands & (self.parameters if is_table else row.subjects))

    @property
    def is_scale(self) -> bool:
        """Whether its numbers may be steps that an input is ranked among, and not points that it must hit."""
        return not RANKING.isdisjoint(self._said) and not self._lookups and {*EQUAL, "abs"}.isdisjoint(self._said)

    def is_keyed_by_label(self, key: str) -> bool:
        """Whether that literal is compared with, or looked up by, something like a year or an error."""
        triples = zip(self._said, self._said[1:], self._said[2:], strict=False)
        names = {a for a, relation, b in triples if relation in EQUAL and b == key} or self._lookups
        return bool(names) and all(map(NAMES_A_THING.search, names)) and not names & self.operands

    @cached_property
    def _lookups(self) -> set[str]:
        """For a table, the first word of each key that is looked up in it."""
        tables = "|".join(map(re.escape, self.new.binds)) if self.new.kind is UnitKind.MODULE else ""
        return set(re.findall(rf"\b(?:{tables}) (?:\[|\. get \() (\S+)", " ".join(self._said))) if tables else set()

    def _is_explained(self, row: Choice) -> bool:
        if any(re.search(LABELS, name) for name in row.subjects if len(name) > 1):
            return True
        is_step = self.new.kind is UnitKind.MODULE and all(map(is_number, row.keys)) and self.is_scale
        return len(row.keys) == 1 and (is_step or self.is_keyed_by_label(min(row.keys)))

    @cached_property
    def _said(self) -> list[str]:
        return _bodies(*self._functions)

    @cached_property
    def _users(self) -> list[Definition]:
        """Itself, and what names it in its file, directly or through one other."""
        is_nameless = self.new.kind is UnitKind.MODULE and not self.new.binds
        # A statement such as `KNOWN[3] = 4` fills what it begins with.
        filled = re.match(rb"\0(\w+)(\[|\.(update|set|put)\()", self.new.raw) if is_nameless else None
        start = [self.new, *(self.file.binding(filled[1].decode()) if filled else ())]
        found = start
        for _ in range(2):
            names = [name.encode() for user in found for name in user.binds]
            near = (d for d in self.file.definitions if not d.in_tests and any(name in d.raw for name in names))
            found = [*start, *(d for d in near if any(user.binds & d.uses for user in found))]
        return found

    @cached_property
    def _functions(self) -> list[Definition]:
        own = [side for side in (self.old, self.new) if side and side.kind is UnitKind.FUNCTION]
        return own or [user for user in self._users if user.kind is UnitKind.FUNCTION]


@lru_cache(maxsize=4)
def _bodies(*functions: Definition) -> list[str]:
    """Hundreds of changed constants may all lead to one huge function."""
    return phrase(*(function.body for function in functions))
