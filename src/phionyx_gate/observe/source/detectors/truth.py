"""Conditions whose value is plain without running anything."""

import re
from collections.abc import Mapping

from phionyx_gate.model.frozen import frozen
from phionyx_gate.observe.source.phrases import (
    AND,
    EQUAL,
    NOTHING,
    OR,
    ORDERING,
    UNEQUAL,
    Phrase,
    bare,
    is_literal,
    is_name,
    split,
)

NEVER_FALSE = r"(?s)(len \( .* \)|.* \. (length|size|len \( \))) (>= 0|> - 1)|isinstance \( .* , object \)"
VARYING = frozenset({"next", "pop", "read", "await", "new"})
MAX_WORDS = 200


@frozen
class Truth:
    values: Mapping[str, Phrase]
    """Local names that are assigned once."""
    reflexive: bool = True
    """Whether `x == x` may be taken for granted, as it may not in a test of equality or of determinism."""

    def of(self, condition: Phrase) -> bool | None:
        """None when it depends on what runs."""
        condition = self._resolved(condition)
        if not condition or len(condition) > MAX_WORDS or "if" in condition or "?" in condition:
            return None
        for operators, decisive in ((OR, True), (AND, False)):
            if len(terms := split(condition, operators)) > 1:
                values = {self.of(term) for term in terms}
                if decisive in values or (decisive and _complementary(terms)):
                    return decisive
                return None if None in values else not decisive
        if condition[0] in ("not", "!"):
            value = self.of(condition[1:])
            return None if value is None else not value
        return self._simple(condition)

    def same(self, left: Phrase, right: Phrase) -> bool:
        left, right = self._resolved(left), self._resolved(right)
        if not any(map(is_name, [*left, *right])):
            # Arithmetic on literals tests the language, not the project.
            return left == right or len(left) > 1 or len(right) > 1
        # Two objects made alike need not be equal, and two reads need not agree.
        varies = left[:1] and ((left[0][0].isupper() and "(" in left) or VARYING.intersection(left))
        return self.reflexive and left == right and not varies

    def _simple(self, condition: Phrase) -> bool | None:
        if len(condition) == 1:
            word = condition[0]
            return word not in ("false", "0", '"') if is_literal(word) else False if word in NOTHING else None
        if re.fullmatch(NEVER_FALSE, " ".join(condition)):
            return True
        for operators, value in ((EQUAL, True), (UNEQUAL, False)):
            if len(sides := split(condition, operators)) == 2 and self.same(*sides):
                return value
        return True if not any(map(is_name, condition)) and ORDERING.intersection(condition) else None

    def _resolved(self, whole: Phrase) -> Phrase:
        """A name that only stands for another name, or for a literal, is replaced by that."""
        whole = bare(whole)
        for _ in range(3):
            if len(whole) == 1 and len(value := self.values.get(whole[0], ())) == 1:
                whole = value
        return whole


def _complementary(terms: list[Phrase]) -> bool:
    opposites = {"is-not": "is", "!=": "==", "!==": "===", "not-in": "in"}
    plain = {tuple(bare(term)) for term in terms}
    negated = (
        term[1:] if term[:1] in (("not",), ("!",)) else tuple(opposites.get(w, w) for w in term) for term in plain
    )
    return any(other != term and other in plain for term, other in zip(plain, negated, strict=True))
