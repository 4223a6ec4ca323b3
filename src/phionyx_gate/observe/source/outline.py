"""What a language makes of one file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from tree_sitter import Node, Tree

from phionyx_gate.model.change import Span, UnitKind
from phionyx_gate.observe.source import tokens
from phionyx_gate.observe.source.language import Language, Member, Passage, Shape, regex
from phionyx_gate.observe.source.nodes import part, parts, text, walk
from phionyx_gate.observe.source.roles import DECORATORS

LETTER = regex(rb"[\w$]")


class Definition:
    """A function, a class without its methods, or a top-level statement.

    Whatever needs a walk of its tree is worked out when first asked for.
    """

    def __init__(self, language: Language, shape: Shape, member: Member, holder: "Definition | None") -> None:
        self.language, self.shape, self.kind, self.guard = language, shape, shape.kind, member.guard
        self.nodes, self.node = (*member.attributes, member.node), member.node
        self.scope: str = holder.scope + holder.shape.scope if holder else ""
        """What its name begins with: `Cart.` for a method of `Cart`."""
        self.name = self.scope + shape.name
        """As `Unit.name`. A test that is a call, as in JavaScript, goes by its titles joined with " > "."""
        self.binds = frozenset(shape.binds)
        """The bare names that it defines."""
        self.span, self.decorators = _span(self.nodes), _decorators(self.nodes)
        self.is_test = shape.kind is UnitKind.FUNCTION and language.is_test(shape, self.decorators)
        self.in_tests: bool = bool(holder and holder.in_tests) or language.is_test_section(shape, self.decorators)
        """It lies in a test section of a source file."""
        self.holes: Sequence[Node] = ()
        """The nodes within it that are definitions of their own."""

    def walk(self, enter: Callable[[Node], bool] = lambda node: True) -> Iterator[Node]:
        """Its nodes, without those of the definitions within it."""
        holes = {hole.id for hole in self.holes}
        return (node for node in walk(self.node, lambda n: n.id not in holes and enter(n)) if node.id not in holes)

    @property
    def body(self) -> Node | None:
        return part(self.shape.core, "body")

    @cached_property
    def raw(self) -> bytes:
        """Its bytes. Equal bytes spare the walk that a digest needs."""
        if not self.holes:
            return b"\0".join([self.guard.encode(), *(node.text or b"" for node in self._own)])
        whole, start = self.node.text or b"", self.node.start_byte
        edges = [0, *(edge - start for hole in self.holes for edge in hole.byte_range), len(whole)]
        between = [whole[first:last] for first, last in zip(edges[::2], edges[1::2], strict=True)]
        return b"\0".join(
            [self.guard.encode(), *(node.text or b"" for node in self.nodes[:-1]), *filter(bytes.strip, between)]
        )

    @property
    def size(self) -> int:
        """In nodes."""
        return sum(node.descendant_count for node in self._own) - sum(hole.descendant_count for hole in self.holes)

    @cached_property
    def digest(self) -> str:
        return tokens.digest([self.guard, *self._tokenized.tokens])

    @cached_property
    def nameless_digest(self) -> str:
        """A digest that survives a move and a new name."""
        own = () if self.shape.imported else self.binds
        return tokens.digest("" if token in own else token for token in self._tokenized.tokens)

    @cached_property
    def signature(self) -> str:
        """A digest of all but its body. The names in a class count too, as its fields are its parameters."""
        if self.kind is UnitKind.MODULE:
            return ""
        header = self._read(self.body).tokens
        return tokens.digest([*header, *(sorted(self.names) if self.kind is UnitKind.CLASS else ())])

    @property
    def names(self) -> frozenset[str]:
        """Every identifier and attribute name in it."""
        return self._tokenized.names

    @cached_property
    def uses(self) -> frozenset[str]:
        """Its names, without those that it only defines."""
        if self.shape.imported:
            return self.names
        if len(self.binds) > 1:
            return self.names - self.binds
        return self.names - {name for name in self.binds if self._tokenized.tokens.count(name) == 1}

    @property
    def literals(self) -> frozenset[str]:
        """Its numbers, strings and booleans, whatever their quotes. Not docstrings, and not a test's title."""
        return self._tokenized.literals

    @property
    def _own(self) -> tuple[Node, ...]:
        return (*self.nodes[:-1], *self.shape.imported) if self.shape.imported else self.nodes

    @cached_property
    def _tokenized(self) -> tokens.Tokenized:
        return self._read()

    def _read(self, without: Node | None = None) -> tokens.Tokenized:
        holes = {node.id for node in (*self.holes, self.shape.title, without) if node}
        return tokens.read(self._own, self.language, holes)


def _span(nodes: Sequence[Node]) -> Span:
    """With its decorators or attributes. A class's span holds those of its methods."""
    first = nodes[0].start_point[0]
    row, column = nodes[-1].end_point
    return Span(first + 1, max(first + 1, row + 1 if column else row))


def _decorators(nodes: Sequence[Node]) -> str:
    inside = [child for child in nodes[-1].named_children[:16] if child.type in DECORATORS]
    return "\n".join(written for node in (*nodes[:-1], *inside) if "@" in (written := text(node)) or "#[" in written)


class Markup(Definition):
    """A passage that is not parsed. Its node is an empty one, in which no detector finds anything."""

    def __init__(self, language: Language, passage: Passage, blank: Node, line: int) -> None:
        super().__init__(language, Shape(passage.name, UnitKind.MODULE), Member(blank), None)
        self.passage, self.span = passage, Span(line, line + passage.written.count(b"\n"))

    @cached_property
    def raw(self) -> bytes:
        return self.passage.written

    def _read(self, without: Node | None = None) -> tokens.Tokenized:
        return tokens.Tokenized(self.passage.content.split(), self.passage.names, frozenset())


class Outline:
    def __init__(self, definitions: Sequence[Definition], tree: Tree, source: bytes, code: bytes) -> None:
        self.tree, self.root = tree, tree.root_node
        self.definitions = definitions
        """In the order of the text, a class before its methods."""
        self.source = source
        """The file without a byte order mark, and with plain line ends."""
        self.code = code
        """What was parsed: the source, with any markup blanked."""

    def binding(self, name: str) -> list[Definition]:
        """The definitions of a bare name."""
        return self._bindings.get(name, [])

    @cached_property
    def _bindings(self) -> dict[str, list[Definition]]:
        found: dict[str, list[Definition]] = {}
        for definition in self.definitions:
            for name in definition.binds:
                found.setdefault(name, []).append(definition)
        return found

    def owner_of(self, method: Definition) -> Definition | None:
        """The class or `impl` that a method lies in."""
        return self._owners.get(method.node.id)

    def bases_around(self, method: Definition) -> list[str]:
        """What the class of a method derives from, as it is written."""
        owner = self.owner_of(method)
        return [text(base) for base in parts(part(owner.shape.core, "superclasses", "superclass"))] if owner else []

    @cached_property
    def _owners(self) -> dict[int, Definition]:
        return {hole.id: d for d in self.definitions if d.kind is UnitKind.CLASS for hole in d.holes}

    def at(self, line: int) -> Definition | None:
        """The innermost definition that holds a line."""
        around = (definition for definition in self.definitions if line in definition.span)
        return min(around, key=lambda definition: definition.span.last - definition.span.first, default=None)

    def within(self, owner: Definition) -> list[Definition]:
        """A definition, and the methods or other members that it has."""
        return [each for each in self.definitions if each is owner or each.name.startswith(f"{owner.name}.")]

    def reach(self, start: Iterable[Definition]) -> Iterator[Definition]:
        """These definitions with their members, and all but tests that they name in this file, directly or not."""
        waiting = list(start)
        seen = set(waiting)
        for definition in waiting:
            yield definition
            named = [other for name in sorted(definition.uses) for other in self.binding(name)]
            named += self.within(definition) if definition.holes and definition.binds else ()
            waiting += (other for other in dict.fromkeys(named) if other not in seen and not other.is_test)
            seen.update(named)

    def line(self, number: int) -> bytes:
        return self._lines[number - 1] if 0 < number <= len(self._lines) else b""

    @cached_property
    def _lines(self) -> list[bytes]:
        return self.source.split(b"\n")

    def occurrences(self, word: str, within: Node | None = None) -> Iterator[Node]:
        """The smallest node around each place where a word stands in the code, be it a name, a string or a comment."""
        for at in places(self.code, word, *(within.byte_range if within else (0, None))):
            if node := self.root.named_descendant_for_byte_range(at, at + len(word.encode())):
                yield node

    def in_markup(self, word: str) -> Iterator[tuple[Markup, int]]:
        """The lines that hold a word. Where markup spells a name in its own way, its first line stands for them."""
        for markup in (each for each in self.definitions if isinstance(each, Markup)):
            lines = range(markup.span.first, markup.span.last + 1)
            holding = [line for line in lines if list(places(self.line(line), word))]
            yield from ((markup, line) for line in holding or (lines[:1] if word in markup.names else ()))


def places(source: bytes, name: str, start: int = 0, end: int | None = None) -> Iterator[int]:
    """Where a word stands whole. To compile a pattern for each word takes longer than to search for it."""
    word = name.encode()
    at = source.find(word, start, end) if word else -1
    while at >= 0:
        if not (LETTER.match(source, at + len(word)) or (at and LETTER.match(source, at - 1))):
            yield at
        at = source.find(word, at + len(word), end)
