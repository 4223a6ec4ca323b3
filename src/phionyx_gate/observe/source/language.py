"""The table that describes a language, and the readers that several tables share."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import AnyStr, NamedTuple, cast

from tree_sitter import Node

from phionyx_gate.model.change import UnitKind
from phionyx_gate.observe.source.nodes import part, text
from phionyx_gate.observe.source.roles import PARENTHESES

NAMELESS = "<module>"


class _LatePattern:
    def __init__(self, source: str | bytes, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        found = self.__dict__[name] = getattr(re.compile(self._source, self._flags), name)
        return found


def regex(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Compiled when first used. A verdict uses few of them, and to compile them all takes a twentieth of its time."""
    return cast("re.Pattern[AnyStr]", _LatePattern(source, flags))


NEVER = regex(r"(?!)")


class Member(NamedTuple):
    node: Node
    guard: str = ""
    """The kinds of clause that it lies in, so that a move from `if` to `else` is a change."""
    attributes: tuple[Node, ...] = ()
    """With the directives before it. These are added when the members of a body are read in their order."""


class Shape(NamedTuple):
    """What a reader makes of one statement."""

    name: str
    kind: UnitKind
    binds: tuple[str, ...] = ()
    core: Node | None = None
    """The function or class itself, with its `body` field."""
    members: Sequence[Member] = ()
    """Statements inside it that may be definitions of their own."""
    scope: str = ""
    """What the names of those begin with."""
    namespace: bool = False
    """Its members are top-level statements too."""
    imported: tuple[Node, ...] = ()
    """For one name of an import: the parts of the statement that bear on that name."""
    title: Node | None = None
    """The title of a test that is a call."""


Reader = Callable[[Node], Iterable[Shape]]


class Passage(NamedTuple):
    """A stretch of a file that is not parsed, such as the template of a component."""

    name: str
    start: int
    written: bytes
    content: str
    """Without its comments."""
    skeleton: str
    """Without wording and looks as well."""
    names: frozenset[str] = frozenset()
    """The names of the code that it may use."""


class Embedding(NamedTuple):
    language: "Language"
    code: bytes
    """The file with all but its code blanked, so that each byte keeps its place."""
    passages: Sequence[Passage] = ()


class Language(NamedTuple):
    grammar: tuple[str, str]
    """The module of the grammar, and the function in it."""
    readers: Mapping[str, Reader]
    """By node type. Any other statement binds nothing."""
    is_test: Callable[[Shape, str], bool]
    """Given a function and the text of its decorators."""
    is_test_section: Callable[[Shape, str], bool] = lambda shape, decorators: False
    wrappers: frozenset[str] = frozenset()
    """Nodes that stand for their last child, as `export` does."""
    prefixes: frozenset[str] = frozenset()
    """Nodes that belong to the statement after them."""
    directive: re.Pattern[str] = NEVER
    """Comments that are read by the compiler or the runner."""
    transparent: frozenset[str] = frozenset({PARENTHESES})
    """Nodes that add nothing to their children."""
    aliases: Mapping[str, str] = {}
    """Node types that are another spelling of the same thing."""
    optional_semicolons: bool = False
    indented: bool = False
    """Blocks go by indentation, and a string on its own is documentation."""
    scripted: bool = False
    """Top-level statements run in order, and a later definition replaces an earlier one."""
    folder_is_module: bool = False
    """The files of a folder share their names."""
    constructors: tuple[str, ...] = ()
    """The methods that run when their class is called."""
    leaves: Mapping[str, Callable[[str], str]] = {}
    """By node type: what of a node's text matters."""
    only_types: frozenset[str] = frozenset()
    """Statements that leave nothing behind when the code runs."""
    expected_output: re.Pattern[str] = NEVER
    """A directive after which all comments are what a test must print."""
    marks_tests: re.Pattern[bytes] | None = None
    """What a source file holds if it has tests of its own."""
    split: Callable[[bytes], Embedding] | None = None
    """For a file of markup, in which the code is embedded."""


def words(names: str) -> frozenset[str]:
    return frozenset(names.split())


def members(body: Node | None) -> list[Member]:
    return [Member(child) for child in body.named_children] if body else []


def function(node: Node) -> list[Shape]:
    name = text(part(node, "name")).strip("'\"") or "default"
    return [Shape(name, UnitKind.FUNCTION, (name,), node)]


def class_(node: Node) -> list[Shape]:
    name = text(part(node, "name")) or "default"
    return [Shape(name, UnitKind.CLASS, (name,), node, members(part(node, "body")), f"{name}.")]


def named(node: Node) -> list[Shape]:
    return binding([text(part(node, "name"))])


def namespace(node: Node) -> list[Shape]:
    return [shape._replace(kind=UnitKind.MODULE, namespace=True) for shape in class_(node)]


def binding(names: Iterable[str]) -> list[Shape]:
    """A statement, once for each name that it binds."""
    shapes = [Shape(name, UnitKind.MODULE, (name,)) for name in dict.fromkeys(names) if name not in ("", "_")]
    return shapes or [Shape(NAMELESS, UnitKind.MODULE)]


def imported(name: str, *nodes: Node | None, binds: str = "") -> Shape:
    shown = tuple(filter(None, nodes))
    if name in ("", "*", "_", "."):
        return Shape(NAMELESS, UnitKind.MODULE, imported=shown)
    return Shape(name, UnitKind.MODULE, (binds or name,), imported=shown)
