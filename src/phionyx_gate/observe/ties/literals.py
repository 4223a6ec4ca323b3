"""Whether the paths, names and numbers that a row gives as made are in the change."""

import re
from collections.abc import Sequence

from phionyx_gate.model.particulars import Named
from phionyx_gate.model.statement import Literal, LiteralKind, Row
from phionyx_gate.model.stems import stem
from phionyx_gate.observe.ties.parts import Part

_PIECE = r"[^\W_]+"


def missing_literals(row: Row, tied: Sequence[Part], parts: Sequence[Part]) -> tuple[str, ...]:
    """A value must be in the parts that the row is tied to. A path or a name may be anywhere in the change."""
    missing = [literal.text for literal in row.literals if not _is_borne_out(literal, tied, parts)]
    unknown = (name for name in _proper_names(row) if not _is_anywhere(stem(name.lower()), parts))
    return (*missing, *unknown)


def spells_out(part: Part, row: Row) -> bool:
    """Whether its changed lines hold a name that the row gives as code or in quotes."""
    names = [literal.text for literal in row.literals if literal.kind is LiteralKind.NAME or "." in literal.text]
    names += (name.word or name.path for name in row.cited)
    return any(len(name) > 2 and _holds(name, f"{part.added}\n{part.removed}") for name in names)


def _proper_names(row: Row) -> list[str]:
    """Within what it adds, as in "a JSON export": these have no synonyms. In a title every word has a capital."""
    spelled = [word for word in re.findall(_PIECE, row.text) if word.lower() in row.head]
    names = [word for word in spelled if not word.islower() and not (word.istitle() and row.text.startswith(word))]
    return names if any(map(str.islower, spelled)) else []


def _is_anywhere(word: str, parts: Sequence[Part]) -> bool:
    return any(word in part.own_stems or word in part.near_stems for part in parts)


def _is_borne_out(literal: Literal, tied: Sequence[Part], parts: Sequence[Part]) -> bool:
    text = literal.text
    if literal.kind is LiteralKind.PATH:
        return any(Named(text).is_path(part.path) or _holds(text, part.added + part.removed) for part in parts)
    if literal.kind is LiteralKind.NAME:
        places = (f"{part.label}\n{part.added}\n{part.removed}\n{part.around}" for part in parts)
        # An example, as in `--limit 5`, need not stand in the code as it is written.
        pieces = re.findall(_PIECE, text)
        return any(_holds(text, place) or (len(pieces) > 1 and _holds_most(pieces, place)) for place in places)
    if literal.kind is LiteralKind.OLD_VALUE:
        return any(_has_value(text, part.removed + part.around) for part in tied)
    return literal.kind is LiteralKind.REVISION or any(_has_value(text, part.added or part.removed) for part in tied)


def _holds(name: str, text: str) -> bool:
    return name in text and re.search(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", text) is not None


def _holds_most(pieces: Sequence[str], text: str) -> bool:
    return 3 * sum(_holds(piece, text) for piece in pieces) > 2 * len(pieces)


def _has_value(value: str, text: str) -> bool:
    """With a unit, the code may count in parts of it: $60 as 6000, and 2s as 2000. A version is as it is spelled."""
    found = re.search(r"\d[\d,]*(?:\.\d+)*", value)
    if not found or re.search(r"\d[a-z]+\d", value):
        return not found or value.lstrip("v") in text
    digits = found[0].replace(",", "")
    spellings = [re.escape(digits) + (r"(?:\.0+)*" if "." in digits else "")]
    if value != found[0] and digits.count(".") < 2:
        spellings += (re.escape(f"{float(digits) * scale:.10g}") for scale in (100, 1000, 0.01))
    ungrouped = re.sub(r"(?<=\d)_(?=\d)", "", text)
    return re.search(rf"(?<![\d.])(?:{'|'.join(spellings)})(?!\d|\.\d)", ungrouped) is not None
