"""Code as a flat list of words, which reads alike in every language and inside Rust's macros."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from tree_sitter import Node

from phionyx_gate.model.change import UnitKind
from phionyx_gate.observe.source.language import regex, words
from phionyx_gate.observe.source.nodes import part, parts, text, walk
from phionyx_gate.observe.source.outline import Definition
from phionyx_gate.observe.source.roles import (
    ASSERTIONS,
    BLOCKS,
    CALLS,
    COMMENTS,
    LITERALS,
    STATEMENT_LISTS,
    STRINGS,
    THROWS,
)
from phionyx_gate.observe.source.tokens import is_docstring, literal

Phrase = Sequence[str]
"""A string is its content after a `"`. Booleans are `true` and `false`."""

OPENING, CLOSING = words("( [ {"), words(") ] }")
OR, AND = words("or ||"), words("and &&")
EQUAL, UNEQUAL = words("== === is"), words("!= !== is-not")
ORDERING = words("< <= > >=")
COMPLAINTS = THROWS | ASSERTIONS
MAKES_ERROR = regex(r"errors\.New|[\w.]*Errorf?")
NOTHING = words("None null nil undefined")
CONVERSIONS = words("float int str tuple set frozenset")
_SPELLINGS = {"is not": "is-not", "not in": "not-in"}


def phrase(*nodes: Node | None, without: Collection[Node] = ()) -> list[str]:
    found = []
    holes = {node.id for node in without}
    stack = [node for node in reversed(nodes) if node]
    while stack:
        node = stack.pop()
        kind = node.type
        if kind in COMMENTS or (holes and node.id in holes):
            continue
        if kind in LITERALS and (value := literal(node)) is not None:
            found.append(f'"{value}' if kind in STRINGS else value)
        elif kind not in _SPELLINGS and (children := node.children):
            stack += reversed(children)
        elif word := _SPELLINGS.get(kind) or text(node).strip():
            found.append(word)
    return found


def split(whole: Phrase, separators: Collection[str]) -> list[Phrase]:
    """Splits at the separators that are outside all brackets."""
    pieces: list[list[str]] = [[]]
    depth = 0
    for word in whole:
        depth += (word in OPENING) - (word in CLOSING)
        if depth == 0 and word in separators:
            pieces.append([])
        else:
            pieces[-1].append(word)
    return [piece for piece in pieces if piece]


def closing(whole: Phrase, start: int) -> int:
    """The index of the bracket that closes the one at `start`."""
    depth = 0
    for index in range(start, len(whole)):
        depth += (whole[index] in OPENING) - (whole[index] in CLOSING)
        if depth == 0:
            return index
    return len(whole)


def items(whole: Phrase, start: int) -> list[Phrase]:
    """What commas part within the bracket at `start`."""
    return split(whole[start + 1 : closing(whole, start)], {","})


def written_out(whole: Phrase, values: Mapping[str, Phrase]) -> Phrase:
    return [word for name in whole for word in values.get(name, [name])]


def literals_in(whole: Phrase) -> Phrase:
    return list(filter(is_literal, whole))


def bare(whole: Phrase) -> Phrase:
    """Without a final semicolon, or parentheses around it all."""
    while whole and (whole[-1] == ";" or (whole[0] == "(" and closing(whole, 0) == len(whole) - 1)):
        whole = whole[:-1] if whole[-1] == ";" else whole[1:-1]
    return whole


def is_literal(word: str) -> bool:
    return word[0] == '"' or word[0].isdigit() or word in ("true", "false")


def is_name(word: str) -> bool:
    return word.replace("$", "_").isidentifier() and not is_literal(word)


def is_constant(whole: Phrase) -> bool:
    """Literals alone, perhaps wrapped as in `Ok(3)`, `Decimal("1.5")` or `[]int{1, 2}`."""
    for index, word in enumerate(whole):
        if is_name(word) and word not in NOTHING and word != "new":
            after = whole[index + 1] if index + 1 < len(whole) else ""
            converts = after == "(" and index > 0 and whole[index - 1] in (".", "::")
            wraps = after in ("(", ".", "::") and (word[0].isupper() or word in CONVERSIONS)
            if not (converts or wraps or after in ("{", "!", ":")):
                return False
    return bool(whole)


def statements(body: Node | None) -> list[Node]:
    """Those of a block, or the one expression that stands in its place."""
    if body is None or body.type not in BLOCKS:
        return [body] if body else []
    found = parts(body)
    return parts(found[0]) if found and found[0].type in STATEMENT_LISTS else found


def blocks_in(node: Node | None) -> list[Node]:
    return [inner for inner in walk(node) if inner.type in BLOCKS] if node else []


def parameters(function: Definition) -> set[str]:
    """The names in their list, which holds those of types and defaults too."""
    return set(filter(is_name, phrase(part(function.shape.core, "parameters", "parameter"))))


@lru_cache(maxsize=64)
def words_of(definition: Definition) -> Phrase:
    """With its decorators, and without the definitions within it. A fixture or a suite serves many tests."""
    return phrase(*definition.nodes, without=definition.holes)


def steps(definition: Definition) -> list[Node]:
    """The statements of a function, without its docstring."""
    return [node for node in statements(definition.body) if not is_docstring(node, definition.language)]


def code_of(definition: Definition) -> list[str]:
    """Its words, without docstrings and without what makes or raises an error."""

    def is_aside(node: Node) -> bool:
        makes_error = node.type in CALLS and MAKES_ERROR.fullmatch(text(part(node, "function")))
        return bool(makes_error) or node.type in COMPLAINTS or is_docstring(node, definition.language)

    asides = filter(is_aside, definition.walk())
    return phrase(definition.node, without=[*definition.holes, *asides])


def remarks(definition: Definition) -> str:
    """The comments and docstrings inside a definition."""
    inside = (node for root in definition.nodes for node in walk(root))
    said = (text(node) for node in inside if node.type in COMMENTS or is_docstring(node, definition.language))
    return "\n".join(said)


def assignments(root: Node) -> dict[str, Phrase]:
    """The value of each name that is given one exactly once, and in no other way than by `=`."""
    values: dict[str, list[Phrase]] = {}
    for node in walk(root):
        kind, target, value = node.type, None, None
        if "assign" in kind or kind.endswith(("declarator", "_declaration", "_spec", "_item")):
            value = part(node, "right", "value")
            target = part(node, "left", "name", "pattern") if value else None
        elif kind.endswith("parameters") or kind.startswith(("for_", "range_")):
            target = node if kind.endswith("parameters") else part(node, "left", "pattern")
        names = phrase(target)
        short = value is not None and value.end_byte - value.start_byte < 400
        plain = short and len(names) == 1 and text(part(node, "operator")) in ("", "=")
        for name in names:
            values.setdefault(name, []).append(phrase(value) if plain else [])
    return {name: given[0] for name, given in values.items() if len(given) == 1 and given[0]}


def constants_of(definitions: Iterable[Definition]) -> dict[str, Phrase]:
    """The top-level names that are given a constant."""
    return {name: value for each in definitions if each.kind is UnitKind.MODULE for name, value in constants_in(each)}


def constants_in(definition: Definition) -> Iterator[tuple[str, Phrase]]:
    if len(definition.raw) < 4000 and not definition.shape.imported:
        named = assignments(definition.node).items()
        yield from ((name, value) for name, value in named if is_constant(value) and literals_in(value))
