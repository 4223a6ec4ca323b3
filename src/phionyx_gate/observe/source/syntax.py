"""The definitions of a file, found by one mechanism from the table of its language."""

from collections.abc import Iterator, Sequence
from dataclasses import field
from functools import lru_cache
from posixpath import splitext

from tree_sitter import Node

from phionyx_gate.model.change import UnitKind
from phionyx_gate.model.frozen import frozen
from phionyx_gate.observe.source.language import Embedding, Language, Member, Shape, binding, members
from phionyx_gate.observe.source.nodes import parts, text
from phionyx_gate.observe.source.outline import Definition, Markup, Outline
from phionyx_gate.observe.source.parsing import parse, tidy
from phionyx_gate.observe.source.roles import CALLS, COMMENTS, EMPTY_STATEMENTS
from phionyx_gate.observe.source.table import provided
from phionyx_gate.observe.source.tokens import is_docstring

MAX_BYTES = 2 * 2**20
MAX_PASSAGES = 200
# Each name that a statement binds is a definition with the whole statement in it. Past this many they share one.
MAX_NAMES = 16


def language_of(path: str) -> Language | None:
    return (provided(path, "syntax", "LANGUAGES") or {}).get(splitext(path)[1])


def outline(path: str, source: bytes, earlier: Outline | None = None) -> Outline | None:
    """None for a language without a table, a binary file, or a file past a limit.

    The outline of an earlier version only saves time.
    """
    language = language_of(path)
    if language is None or len(source) > MAX_BYTES or b"\0" in source:
        return None
    return _outline(_Request(splitext(path)[1], tidy(source), language, earlier))


@frozen
class _Request:
    ending: str
    source: bytes
    language: Language = field(compare=False)
    earlier: Outline | None = field(compare=False)


@lru_cache(maxsize=64)
def _outline(request: _Request) -> Outline | None:
    host, source, earlier = request.language, request.source, request.earlier
    language, code, passages = host.split(source) if host.split else Embedding(host, source)
    # The earlier version of a component may have had its script in another language.
    tree = parse(code, language, (earlier.tree, earlier.code) if earlier and not host.split else None)
    if tree is None or len(passages) > MAX_PASSAGES:
        return None
    root = tree.root_node
    try:
        found = list(_definitions(language, [Member(root)] if root.is_error else members(root), None))
    except RecursionError:
        return None
    if passages and (blank := parse(b"", language)):
        markup = (Markup(host, each, blank.root_node, source.count(b"\n", 0, each.start) + 1) for each in passages)
        found = sorted([*found, *markup], key=lambda definition: definition.span.first)
    return Outline(found, tree, source, code)


def _statements(language: Language, among: Sequence[Member]) -> Iterator[Member]:
    """Each statement with the attributes and directives before it."""
    before: list[Node] = []
    for node, guard, _ in among:
        if node.type in COMMENTS:
            if language.directive.match(text(node)):
                # A directive binds to the very next line, or else to the file.
                following = node.next_named_sibling
                if following and following.start_point[0] == node.end_point[0] + 1 and node.start_byte:
                    before.append(node)
                else:
                    yield Member(node, guard)
        elif node.type in language.prefixes:
            before.append(node)
        elif node.type not in EMPTY_STATEMENTS and not is_docstring(node, language):
            yield Member(node, guard, tuple(before))
            before = []
    if before:
        yield Member(before[-1], attributes=tuple(before[:-1]))


def _shapes(language: Language, node: Node) -> list[Shape]:
    while node.type in language.wrappers and (inner := parts(node)) and inner[-1].type in language.readers:
        if inner[-1] == node.child_by_field_name("value"):
            break
        node = inner[-1]
    reader = language.readers.get(node.type)
    shapes = (list(reader(node)) if reader else []) or binding(())
    if len(shapes) > MAX_NAMES and not shapes[0].imported:
        return [shapes[0]._replace(binds=tuple(name for shape in shapes for name in shape.binds))]
    return shapes


def _stands_alone(shape: Shape, holder: Shape) -> bool:
    if shape.kind is not UnitKind.MODULE:
        return True
    if holder.namespace:
        return bool(shape.binds)
    return (bool(shape.imported) and holder.kind is UnitKind.MODULE) or _holds_tests(shape)


def _holds_tests(shape: Shape) -> bool:
    return not shape.binds and any(member.node.type in CALLS for member in shape.members)


def _definitions(language: Language, among: Sequence[Member], holder: Definition | None) -> Iterator[Definition]:
    for member in _statements(language, among):
        shapes = _shapes(language, member.node)
        if holder and not all(_stands_alone(shape, holder.shape) for shape in shapes):
            continue
        for shape in shapes:
            definition = Definition(language, shape, member, holder)
            inner = list(_definitions(language, shape.members, definition))
            taken = {node.id for other in inner for node in other.nodes}
            definition.holes = [each.node for each in shape.members if each.node.id in taken]
            yield from (definition, *inner)
