"""Follows a name through scopes, imports, modules and classes. Whatever leaves room for doubt resolves to None."""

import re
from functools import cache

from tree_sitter import Node

from phionyx_gate.observe.source.nodes import ancestors, is_name, part, parts, text
from phionyx_gate.observe.source.outline import places
from phionyx_gate.observe.source.references.dialect import Exports, Import, Referent, dialect_of
from phionyx_gate.observe.source.references.module import Module, module_of, owner_of
from phionyx_gate.observe.source.roles import ACCESSES, ASSIGNMENTS, COMMENTS, CONSTRUCTIONS, OPERATIONS
from phionyx_gate.observe.source.tree import Tree

# Past this, names are taken to go round in a circle.
MAX_STEPS = 24


class Resolver:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.module = cache(lambda path: module_of(path, tree.outline(path)) if dialect_of(path) else None)
        self._locate = cache(lambda module, written: module.dialect.locate(tree, module.path, written))
        self._members: dict[tuple[Referent, str], Referent | None] = {}
        self._steps = 0

    def resolve(self, module: Module, node: Node) -> Referent | None:
        """What a name, or the string of an import, refers to."""
        self._steps += 1
        try:
            return self._resolved(module, node) if self._steps <= MAX_STEPS else None
        finally:
            self._steps -= 1

    def _resolved(self, module: Module, node: Node) -> Referent | None:
        if owner := owner_of(node):
            value = self._value(module, owner)
            return self.member(value, text(node)) if value and not value.missing else None
        if imported := module.dialect.import_at(node):
            return self.follow(module, imported)
        if not is_name(node) or not module.is_looked_up(node):
            return None
        if bindings := module.visible(node):
            return self._bound(module, bindings)
        found = module.dialect.unbound(module.path, module.outline, text(node))
        return self.member(found, text(node)) if found and not found.name else found

    def follow(self, module: Module, imported: Import) -> Referent | None:
        found: Referent | None = self._locate(module, imported.module)
        return self.member(found, imported.name) if found and imported.name and not found.missing else found

    def member(self, owner: Referent, name: str) -> Referent | None:
        """A name of a module, or of a class."""
        key = Referent(owner.path, owner.name), name
        if key not in self._members:
            self._members[key] = None
            self._members[key] = self._of_class(owner, name) if owner.name else self._of_module(owner.path, name)
        found = self._members[key]
        return found and found._replace(sure=found.sure and owner.sure)

    def _bound(self, module: Module, bindings: list[Node]) -> Referent | None:
        """What a name stands for, if all that bind it agree."""
        name = text(bindings[0])
        imports = {module.dialect.import_at(node) for node in bindings}
        if imports == {None}:
            return Referent(module.path, name) if bindings == module.at_top_level(name) else None
        imported = imports.pop()
        return self.follow(module, imported) if imported and not imports else None

    def _value(self, module: Module, node: Node) -> Referent | None:
        """The module or class that an expression is, or is an instance of."""
        if node.type in ACCESSES:
            name = part(node, "attribute", "property")
            return self.resolve(module, name) if name else None
        if node.type in CONSTRUCTIONS:
            return self._constructed(module, part(node, "function", "constructor"))
        if text(node) in module.dialect.receivers and not _is_rebound(module, node):
            return _receiver(module, node)
        if node.type != "identifier":
            return None
        bindings = module.visible(node)
        declaration = bindings[0].parent if len(bindings) == 1 else None
        if annotation := _annotation(declaration):
            declared = self._constructed(module, annotation)
            return declared and declared._replace(sure=False)
        construction = _construction(declaration)
        return self._value(module, construction) if construction else self.resolve(module, node)

    def _constructed(self, module: Module, callee: Node | None) -> Referent | None:
        """Only a class that is called by its name is known to give an instance."""
        name = part(callee, "attribute", "property") or callee
        made = self.resolve(module, name) if name and is_name(name) else None
        return made if made and made.name else None

    def _of_module(self, path: str, name: str) -> Referent | None:
        dialect, source = dialect_of(path), self.tree.read(path)
        if dialect is None:
            return None
        inner = dialect.submodule(self.tree, path, name)
        if source is None or (inner and name.encode() not in source):
            return inner
        if any(source.endswith(dialect.declarers, 0, at) for at in places(source, name)):
            return Referent(path, name)
        if (module := self.module(path)) is None:
            return None
        exports = dialect.exports(module.outline, name)
        nodes = module.at_top_level(name) if exports.nodes is None else exports.nodes
        if inner:
            return None if any(self._shadows(module, node) for node in nodes) else inner
        return self._exported(module, nodes, name) if nodes else self._unlisted(module, exports, name)

    def _shadows(self, package: Module, binding: Node) -> bool:
        """A package may bind the name of its module to something else, such as the function in that module."""
        imported = package.dialect.import_at(binding)
        source = imported and self.follow(package, Import(imported.module))
        return not source or source.path != package.path

    def _unlisted(self, module: Module, exports: Exports, name: str) -> Referent | None:
        """A name that a module does not bind may come by a star, or be a compiled module beside it."""
        missing = module.dialect.unlisted(self.tree, module.path, name) if exports.closed else None
        passed_on = [self.follow(module, Import(star, name)) for star in exports.stars]
        # A module that is itself missing, or yet to be built, tells nothing of its names.
        known = [target if target and (target.name or not target.missing) else None for target in passed_on]
        return _first_found(known, missing)

    def _exported(self, module: Module, nodes: list[Node], name: str) -> Referent:
        """Where it comes from. If that is missing, the fault is this module's and not that of its users."""
        origin = self.resolve(module, nodes[0]) if len(nodes) == 1 else None
        return origin if origin and not origin.missing else Referent(module.path, name)

    def _of_class(self, owner: Referent, name: str) -> Referent | None:
        module = self.module(owner.path)
        definition = _class_named(module, owner.name) if module else None
        if module is None or definition is None or module.dialect.inherent.match(name):
            return None
        if any(_may_define(node) for node in module.outline.occurrences(name, definition)):
            return Referent(owner.path, f"{owner.name}.{name}")
        if (parents := module.dialect.parents(definition)) is None:
            return None
        bases = (self._value(module, parent) if parent.type not in CONSTRUCTIONS else None for parent in parents)
        inherited = [self.member(base, name) if base and base.name and not base.missing else None for base in bases]
        return _first_found(inherited, Referent(owner.path, f"{owner.name}.{name}", missing=True))


def _first_found(candidates: list[Referent | None], otherwise: Referent | None) -> Referent | None:
    """A name is missing only if it is missing from every place that it could come from."""
    found = next((target for target in candidates if target and not target.missing), None)
    return found or (otherwise if all(candidates) else None)


def _class_named(module: Module, name: str) -> Node | None:
    bindings = module.at_top_level(name)
    definition = bindings[0].parent if len(bindings) == 1 else None
    return definition if definition and definition.type in module.dialect.classes else None


def _may_define(node: Node) -> bool:
    """Within a class: anything but a comment, or a member that is only read."""
    access = node.parent
    if owner_of(node) is None or access is None:
        return node.type not in COMMENTS
    holder = access.parent
    if holder is None or (holder.type in OPERATIONS and "assign" not in holder.type):
        return False
    return "pattern" in holder.type or access == part(holder, "left")


def _is_rebound(module: Module, name: Node) -> bool:
    """`cls` is also a common name for the variable of a loop."""
    holders = (binding.parent for binding in module.visible(name))
    return not all(holder and "parameter" in holder.type for holder in holders)


def _receiver(module: Module, node: Node) -> Referent | None:
    """The class that `self` or `this` is an instance of. One with no constructor may be a mixin."""
    dialect = module.dialect
    scopes = [holder for holder in ancestors(node) if holder.type in dialect.functions | dialect.classes]
    own = [scope for scope in scopes if scope.type not in dialect.lambdas]
    if len(own) != 2 or own[1] != _class_named(module, name := text(part(own[1], "name"))):
        return None
    method, holder = own
    in_body = part(holder, "body") in (method.parent, method.parent and method.parent.parent)
    is_plain = in_body and not re.match(rb"\(\s*(self|this)\s*:", text(part(method, "parameters")).encode())
    return Referent(module.path, name, sure=bool(dialect.constructor.search(holder.text or b""))) if is_plain else None


def _annotation(parameter: Node | None) -> Node | None:
    """The one name that a parameter's type consists of."""
    written = parts(part(parameter, "type")) if parameter and parameter.type.endswith("parameter") else []
    return written[0] if len(written) == 1 and is_name(written[0]) else None


def _construction(statement: Node | None) -> Node | None:
    """The call that gives a variable its only value."""
    if statement is None or statement.type not in ASSIGNMENTS or part(statement, "type"):
        return None
    if text(statement.parent).startswith(("let ", "var ")):
        return None
    value = part(statement, "right", "value")
    return value if value and value.type in CONSTRUCTIONS else None
