"""One file, and which of the places that bind a name can be seen from another place in it."""

from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from phionyx_gate.observe.source.nodes import ancestors, is_name, part, text
from phionyx_gate.observe.source.outline import Outline
from phionyx_gate.observe.source.references.dialect import Dialect, dialect_of
from phionyx_gate.observe.source.roles import ACCESSES, GLOBALS

MODULE = 0


class Module:
    """Functions and classes are scopes. A block or a comprehension is taken as part of the scope around it."""

    def __init__(self, path: str, outline: Outline, dialect: Dialect) -> None:
        self.path, self.outline, self.dialect = path, outline, dialect
        self._bindings: dict[str, dict[int, list[Node]]] = {}

    def is_local(self, node: Node) -> bool:
        """A parameter or a variable, which no import binds."""
        bindings = self.visible(node) if owner_of(node) is None and self.is_looked_up(node) else []
        return bool(bindings) and not any(map(self.dialect.import_at, bindings))

    def is_looked_up(self, node: Node) -> bool:
        return self.dialect.binds(node) or self.dialect.is_load(node)

    def visible(self, node: Node) -> list[Node]:
        """The bindings of a name in the innermost scope that has any."""
        scopes = self._of(text(node))
        if scopes.keys() <= {MODULE}:
            return scopes.get(MODULE, [])
        return next((scopes[scope] for scope in self._around(node) if scope in scopes), [])

    def at_top_level(self, name: str) -> list[Node]:
        return self._of(name).get(MODULE, [])

    def _of(self, name: str) -> dict[int, list[Node]]:
        if name not in self._bindings:
            found = defaultdict(list)
            for node in self.outline.occurrences(name):
                if is_name(node) and self.dialect.binds(node):
                    found[self._home(node)].append(node)
            self._bindings[name] = dict(found)
        return self._bindings[name]

    def _home(self, binding: Node) -> int:
        if binding.parent and binding.parent.type in GLOBALS:
            return MODULE
        scopes = self.dialect.functions | self.dialect.classes
        # The name of a function or a class belongs to the scope around it.
        holders = (node for node in ancestors(binding) if node.type in scopes and part(node, "name") != binding)
        return next((node.id for node in holders), MODULE)

    def _around(self, node: Node) -> Iterator[int]:
        """The body of a method does not see the names of its class, unless those are type parameters."""
        in_method = False
        for holder in ancestors(node):
            if holder.type in self.dialect.functions:
                yield holder.id
                body = part(holder, "body")
                in_method = in_method or bool(body and body.start_byte <= node.start_byte)
            elif holder.type in self.dialect.classes and (not in_method or part(holder, "type_parameters")):
                yield holder.id
        yield MODULE


def module_of(path: str, outline: Outline | None) -> Module | None:
    """None for a file of which a part did not parse, as that part may bind any name."""
    dialect = dialect_of(path)
    return Module(path, outline, dialect) if dialect and outline and not outline.root.has_error else None


def owner_of(node: Node) -> Node | None:
    """For `b` of `a.b`, the `a`."""
    access = node.parent
    is_member = access and access.type in ACCESSES and node == part(access, "attribute", "property")
    return part(access, "object") if is_member else None
