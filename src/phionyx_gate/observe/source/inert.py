"""Edits that touch only strings, type annotations, logging calls or imports."""

from collections.abc import Iterator

from tree_sitter import Node

from phionyx_gate.model.change import UnitKind
from phionyx_gate.observe.source.language import regex, words
from phionyx_gate.observe.source.nodes import part, parts, text, walk
from phionyx_gate.observe.source.outline import Definition, Markup
from phionyx_gate.observe.source.roles import (
    ARGUMENTS,
    BLOCKS,
    CASTS,
    COMMENTS,
    CONDITIONS,
    IMPORTS,
    INTERPOLATIONS,
    NEGATIONS,
    OPERATIONS,
    PROSE,
    SLICES,
    STATEMENT,
    STRINGS,
    TUPLES,
    TYPES,
    VERBATIM,
)
from phionyx_gate.observe.source.tokens import is_docstring

# In a compiled language an annotation is a field of these.
ANNOTATED = regex(r"parameter|_declaration$|_spec$|^(function|const|static)_item$")
ANNOTATIONS = ("type", "return_type", "result")
# What an annotation, a logging call or a formatter brings with it or takes away.
FILLER = words("( ) , : ; -> pass")

_LEVEL = r"(?i:trace|debug|info|log|warn(ing)?|error|exception|critical|severe|fine(r|st)?|print(ln)?)[fw]?"
_LOGGER = r"(\w+\.)*(_*(?i:s?log|(\w*_)?logg(er|ing))|\w+Logger|console)(\.get_?[lL]ogger\([^()]*\))?"
LOGGING = regex(rf"{_LOGGER}\s*\.{_LEVEL}\s*\(|((log|tracing)::)?(trace|debug|info|warn|error)!")
SETS_UP = regex(r"[^=\n]+= *(\w+\.)*get_?[lL]ogger\([^()]*\);?$|if (\w+\.)?TYPE_CHECKING:")

ENCLOSING = BLOCKS | OPERATIONS | CONDITIONS | NEGATIONS | ARGUMENTS | TUPLES
_STRING = '"'


def is_inert(old: Definition | None, new: Definition | None) -> bool:
    if old and new:
        return old.guard == new.guard and _skeleton(old) == _skeleton(new)
    only = old or new
    if only is None or only.kind is UnitKind.FUNCTION:
        return False
    skeleton = [word for word in _skeleton(only) if word not in ("export", "pub", "const")]
    return not skeleton or skeleton == [only.name, "=", _STRING] or bool(SETS_UP.match(text(only.node)))


def _skeleton(definition: Definition) -> list[str]:
    """Its words without those that are inert, and with one word for every string."""
    if definition.shape.imported:
        return []
    if isinstance(definition, Markup):
        return definition.passage.skeleton.split()
    found: list[str] = []
    holes = {hole.id for hole in definition.holes}
    stack: list[Node | str] = [*reversed(definition.nodes)]
    while stack:
        node = stack.pop()
        if isinstance(node, str):
            found.append(node)
        elif node.id not in holes and not _is_left_out(node, definition):
            stack.extend(reversed(list(_opened(node))))
    return found


def _is_left_out(node: Node, definition: Definition) -> bool:
    kind = node.type
    if not node.is_named:
        return kind in FILLER
    if kind in COMMENTS:
        return not definition.language.directive.match(text(node))
    if kind == STATEMENT:
        return is_docstring(node, definition.language) or bool(LOGGING.match(text(node)))
    return kind in IMPORTS or kind in TYPES or kind in definition.language.only_types


def _opened(node: Node) -> Iterator[Node | str]:
    kind = node.type
    if kind in PROSE:
        yield from [_STRING] if text(node).strip() else []
    elif kind in STRINGS and node.is_named:
        yield _STRING
        yield from (inner for inner in walk(node, lambda each: each.type in STRINGS) if inner.type in INTERPOLATIONS)
    elif kind in VERBATIM or kind in SLICES or not node.child_count:
        yield text(node)
    elif kind in CASTS:
        yield parts(node)[0]
    else:
        annotations = [part(node, field) for field in ANNOTATIONS] if ANNOTATED.search(kind) else []
        yield from (child for child in node.children if child not in annotations)
        # Without its parentheses and indentation, code must still show where each part ends.
        if kind in ENCLOSING:
            yield "end"
