"""Names and imports in JavaScript and TypeScript."""

import re
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from phionyx_gate.observe.source.language import regex, words
from phionyx_gate.observe.source.languages.javascript.specifiers import locate
from phionyx_gate.observe.source.nodes import ancestors, part, parts, text, walk
from phionyx_gate.observe.source.outline import Definition, Outline
from phionyx_gate.observe.source.references.dialect import Dialect, Exports, Import, Referent
from phionyx_gate.observe.source.tokens import string_value

FUNCTIONS = words(
    "function_declaration generator_function_declaration function_expression generator_function arrow_function"
    " method_definition function_signature method_signature function_type"
)
CLASSES = words("class_declaration abstract_class_declaration class")
DECLARATIONS = words("interface_declaration type_alias_declaration enum_declaration internal_module module")
BINDERS = words("formal_parameters array_pattern object_pattern rest_pattern import_clause namespace_import infer_type")
BINDING_FIELDS = {
    **dict.fromkeys(FUNCTIONS | CLASSES | DECLARATIONS, ("name", "parameter")),
    **dict.fromkeys(words("variable_declarator type_parameter mapped_type_clause index_signature"), ("name",)),
    **dict.fromkeys(words("assignment_pattern object_assignment_pattern for_in_statement"), ("left",)),
    **dict.fromkeys(words("required_parameter optional_parameter"), ("pattern", "name")),
    "import_specifier": ("alias", "name"),
    "pair_pattern": ("value",),
    "catch_clause": ("parameter",),
}
WITHIN_IMPORTS = words("import_specifier named_imports namespace_import import_clause export_specifier export_clause")
LOADS = words("identifier type_identifier shorthand_property_identifier")
# A project may drop its own version of these once the platform has them.
PLATFORM = regex(
    r"(fetch|crypto|performance|process|global(This)?|window|self|document|navigator|console|require|module|name|event"
    r"|location|structuredClone|queueMicrotask|atob|btoa|(set|clear)(Timeout|Interval|Immediate)|__(dir|file)name"
    r"|describe|it|test|expect|vi|jest|(before|after)(Each|All)?|Promise|Map|Set|Symbol|Buffer|Blob|File|FormData"
    r"|Headers(Init)?|Request(Init)?|Response(Init)?|URL\w*|Abort\w+|Text(En|De)coder|Event(Target|Source)?|WebSocket"
    r"|\w+Stream|(Aggregate|Type|Range)?Error|DOMException|Awaited|Omit|NoInfer|(Async)?(Disposable|Iterator))$"
)
EXPECTS_FAILURE = regex(r"toThrow|throws|rejects")
HAS_DYNAMIC_MEMBERS = regex(rb"Object\.(assign|define)|new Proxy|this\[|\[\w+: *string\]")


def _loaded(node: Node | None) -> str | None:
    """The module of `require("a")` or `await import("a")`."""
    if node and node.type == "await_expression":
        node = parts(node)[0]
    elif text(part(node, "function")) != "require":
        return None
    arguments = parts(part(node, "arguments")) if text(part(node, "function")) in ("require", "import") else []
    return string_value(arguments[0]) if arguments and arguments[0].type == "string" else None


def _import_at(node: Node) -> Import | None:
    if node.type in ("string", "string_fragment"):
        return _specifier_at(node if node.type == "string" else node.parent or node)
    holder = node.parent
    if holder is None or holder.type not in WITHIN_IMPORTS:
        return _required_at(node)
    source = part(next(above for above in ancestors(node) if above.type not in WITHIN_IMPORTS), "source")
    name = {"import_clause": "default", "namespace_import": ""}.get(holder.type, text(part(holder, "name")))
    return Import(string_value(source), name.strip("'\"")) if source else None


def _specifier_at(string: Node) -> Import | None:
    holder = string.parent
    call = holder.parent if holder and holder.type == "arguments" else None
    is_specifier = string == part(holder, "source") or text(part(call, "function")) in ("require", "import")
    return Import(string_value(string)) if is_specifier and string.type == "string" else None


def _required_at(node: Node) -> Import | None:
    """For `a`, `b` and `d` of `const a = require("a"), { b, c: d } = require("e")`."""
    name, target = "", node
    if (pair := node.parent) and pair.type == "pair_pattern":
        name, target = text(part(pair, "key")), pair.parent or pair
    elif pair and pair.type == "object_pattern":
        name, target = text(node), pair
    declarator = target.parent
    if declarator is None or declarator.type != "variable_declarator" or target != part(declarator, "name"):
        return None
    module = _loaded(part(declarator, "value"))
    return Import(module, name.strip("'\"")) if module else None


def _binds(node: Node) -> bool:
    holder = node.parent
    if holder is None or node.type.endswith("property_identifier"):
        return False
    if holder.type in BINDERS or holder.type in ("import_require_clause", "import_alias"):
        return True
    return holder.type in BINDING_FIELDS and node == part(holder, *BINDING_FIELDS[holder.type])


def _is_load(node: Node) -> bool:
    holder = node.parent
    if holder is None or node.type not in LOADS or holder.type == "namespace_export" or node == part(holder, "alias"):
        return False
    if holder.type.startswith("jsx_") and holder.type != "jsx_expression":
        return text(node)[:1].isupper()
    return not holder.type.startswith("nested_") or node == holder.child(0)


@lru_cache(maxsize=32)
def exports_of(file: Outline) -> tuple[dict[str, Node], list[str], bool]:
    """As `Exports`, for all its names."""
    statements = [node for node in parts(file.root) if node.type == "export_statement"]
    names = dict(entry for statement in statements for entry in _exported(statement))
    sources = (part(node, "source") for node in statements if any(child.type == "*" for child in node.children))
    closed = not re.search(rb"(?m)^(export\s*=|export import |declare module)", file.source)
    for node in file.occurrences("exports"):
        assigned = _assigned(node)
        names.update(assigned or {})
        closed = closed and assigned is not None
    return names, [string_value(source) for source in sources if source], closed


def _exported(statement: Node) -> Iterator[tuple[str, Node]]:
    declaration = part(statement, "declaration")
    if any(child.type == "default" for child in statement.children):
        yield "default", part(declaration, "name") or part(statement, "value") or statement
    elif declaration:
        yield from ((text(name), name) for name in _declared(declaration))
    for node in walk(statement, lambda node: node == statement or node.type == "export_clause"):
        if node.type == "export_specifier" and (local := part(node, "name")):
            yield text(part(node, "alias") or local).strip("'\""), local
        elif node.type == "namespace_export":
            yield text(node).split()[-1], part(statement, "source") or node


def _declared(declaration: Node) -> Iterator[Node]:
    if declaration.type in ("ambient_declaration", "lexical_declaration", "variable_declaration"):
        yield from (name for inner in parts(declaration) for name in _declared(inner))
    elif target := part(declaration, "name"):
        yield from (node for node in walk(target) if "identifier" in node.type and not node.child_count)


def _assigned(exports: Node) -> dict[str, Node] | None:
    """The names that one mention of CommonJS's `exports` adds. None if they cannot be told."""
    if exports.type == "property_identifier" and text(exports.parent) == "module.exports":
        exports = exports.parent or exports
    elif exports.type != "identifier":
        return {}
    holder = exports.parent
    if holder and holder.type == "member_expression" and (name := part(holder, "property")):
        return {text(name): part(holder.parent, "right") or name}
    value = part(holder, "right") if exports == part(holder, "left") else None
    if value is None or value.type != "object" or not holder or text(holder.parent).rstrip("; ") != text(holder):
        return None
    return _entries(value)


def _entries(value: Node) -> dict[str, Node] | None:
    """Of an object. None if a key is computed, or another object is spread into it."""
    keys = {part(entry, "key", "name") or entry: part(entry, "value") or entry for entry in parts(value)}
    is_plain = all(key.type.endswith("identifier") or key.type == "string" for key in keys)
    return {text(key).strip("'\""): node for key, node in keys.items()} if is_plain else None


def _exports(file: Outline, name: str) -> Exports:
    names, stars, closed = exports_of(file)
    if name == "default":
        # The default export of a CommonJS module is the module.
        stars, closed = [], closed and b"exports" not in file.source and b"export " in file.source
    return Exports([names[name]] if name in names else [], stars, closed)


def _unbound(path: str, file: Outline, name: str) -> Referent | None:
    """Any name could be a global of some platform."""
    return None if PLATFORM.match(name) else Referent(path, name, missing=True, sure=False)


def _parents(definition: Node) -> list[Node] | None:
    written = definition.text or b""
    if part(definition, "decorator") or part(definition.parent, "decorator") or HAS_DYNAMIC_MEMBERS.search(written):
        return None
    clauses = [node for heritage in parts(definition) if heritage.type == "class_heritage" for node in parts(heritage)]
    return [part(clause, "value") or clause for clause in clauses if clause.type != "implements_clause"]


def _clues(path: str, definition: Definition) -> set[str]:
    is_exported = text(definition.node).startswith(("export", "module.exports"))
    return {"import", "export", "require"} if is_exported else set()


def _may_be_absent(node: Node) -> bool:
    """A member need not exist unless it is called."""
    access = node.parent
    if access and node == part(access, "property") and access != part(access.parent, "function", "constructor"):
        return True
    return any(map(_tolerates_failure, ancestors(node)))


def _tolerates_failure(node: Node) -> bool:
    if node.type == "try_statement":
        return bool(part(node, "handler") and re.match(r"try\W+.*\b(require|import)\(", text(node)))
    is_call = node.type == "call_expression"
    return is_call and bool(EXPECTS_FAILURE.search(text(node)[:30] + text(part(node, "function"))[-30:]))


DIALECT = Dialect(
    import_at=_import_at,
    binds=_binds,
    is_load=_is_load,
    locate=locate,
    declarers=tuple(
        b"\nexport %s " % word for word in b"function,async function,class,interface,type,enum".split(b",")
    ),
    exports=_exports,
    unbound=_unbound,
    parents=_parents,
    functions=FUNCTIONS,
    lambdas=words("arrow_function"),
    classes=CLASSES,
    receivers=words("this"),
    inherent=regex(r"__|(constructor|prototype|name|length|call|apply|bind|valueOf|to\w*String|\w+Prop\w+|isP\w+)$"),
    constructor=regex(rb"\bconstructor\("),
    clues=_clues,
    may_be_absent=_may_be_absent,
    built=(".js", ".ts", ".json"),
)
