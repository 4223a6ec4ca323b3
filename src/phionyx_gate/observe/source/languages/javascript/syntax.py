"""JavaScript, TypeScript and TSX."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from phionyx_gate.model.change import UnitKind
from phionyx_gate.observe.source.language import (
    NAMELESS,
    Language,
    Member,
    Shape,
    binding,
    class_,
    function,
    imported,
    members,
    namespace,
    regex,
    words,
)
from phionyx_gate.observe.source.nodes import part, parts, text, walk
from phionyx_gate.observe.source.tokens import string_value

FUNCTIONS = words("arrow_function function_expression generator_function")
CASTS = words("parenthesized_expression as_expression satisfies_expression")
BOUND = words("identifier shorthand_property_identifier_pattern")
_MODIFIERS = r"(\s*\.(skip|only|each|for|todo|concurrent|sequential|serial|failing|fails|skipIf|runIf))*\s*([(`<]|$)"
TEST_CALL = regex(r"[xf]?(test|it|specify)" + _MODIFIERS)
SUITE_CALL = regex(r"(test\.)?[xf]?(describe|suite|context)" + _MODIFIERS)
UNDER_VITEST = regex(r"\(\s*(typeof )?import\.meta\.vitest\s*(!==?\s*\W?(null|undefined)\W?)?\s*\)")
HOLDS_TESTS = regex(rb"\b(test|it|describe)\b[.(]")


def _value(name: str, value: Node | None) -> list[Shape]:
    """A name that is given a value, which may be a function, a class or an object of methods."""
    while value and value.type in CASTS:
        value = parts(value)[0]
    binds = (name.rpartition(".")[2],)
    if value and value.type in FUNCTIONS:
        return [Shape(name, UnitKind.FUNCTION, binds, value)]
    if value and value.type == "class":
        return [Shape(name, UnitKind.CLASS, binds, value, members(part(value, "body")), f"{name}.")]
    if value and value.type == "object":
        scope = "" if name == "default" else f"{name}."
        return [Shape(name, UnitKind.MODULE, binds, members=members(value), scope=scope)]
    return binding([name]) if "." not in name else binding(())


def _property(node: Node) -> list[Shape]:
    shapes = _value(text(part(node, "key", "name", "property")).strip("'\""), part(node, "value"))
    return [shape._replace(core=shape.core or node) for shape in shapes]


def _variables(node: Node) -> list[Shape]:
    declarators = parts(node)
    targets = [target for declarator in declarators if (target := part(declarator, "name"))]
    if len(targets) == 1:
        target, value = targets[0], part(declarators[0], "value")
        if text(part(value, "function")) == "require":
            entries = parts(target) if target.type == "object_pattern" else [target]
            return [imported(text(part(entry, "value", "left") or entry), value, entry) for entry in entries]
        if target.type == "identifier":
            return _value(text(target), value)
    return binding(text(name) for target in targets for name in walk(target) if name.type in BOUND)


def _import(node: Node) -> list[Shape]:
    """Also reads `export { a, b } from "./c"`."""
    shapes = []
    rest = [child for child in node.children if child.type in ("string", "type", "import_attribute", "export")]
    for entry in walk(node, lambda n: n == node or n.type in ("import_clause", "named_imports", "export_clause")):
        if entry.type in ("identifier", "import_specifier", "export_specifier", "namespace_import"):
            name = text(part(entry, "alias", "name") or (parts(entry) or [entry])[-1])
            shapes.append(imported(name, *rest, entry))
    return shapes or binding(())


def _export(node: Node) -> list[Shape]:
    value = part(node, "value")
    if value is None:
        return _import(node)
    if text(part(value, "function")) in ("defineConfig", "mergeConfig"):
        # Vite's settings, which hold Vitest's under the key `test`.
        objects = [inner for inner in walk(value, lambda n: n.type != "object") if inner.type == "object"]
        for settings in objects[-1:]:
            runner = [Member(pair) for pair in parts(settings) if text(part(pair, "key")).strip("'\"") == "test"]
            return [Shape("default", UnitKind.MODULE, ("default",), settings, runner, namespace=True)]
    return _value("default", value)


def _test(call: Node) -> Shape | None:
    callee, arguments = text(part(call, "function")), parts(part(call, "arguments"))
    suite = SUITE_CALL.match(callee)
    if not arguments or not (suite or TEST_CALL.match(callee)):
        return None
    title = arguments[0]
    callback = next((argument for argument in arguments if argument.type in FUNCTIONS), None)
    quoted = title.type in ("string", "template_string")
    if not quoted and not callback:
        return None
    name = string_value(title) if quoted else "<anonymous>" if title == callback else text(title)
    if suite:
        body = part(callback, "body")
        inside = [Member(body)] if body and body.type == "call_expression" else members(body)
        return Shape(name, UnitKind.CLASS, (), callback, inside, f"{name} > ", title=title)
    return Shape(name, UnitKind.FUNCTION, (), callback, title=title if title != callback else call.child(0))


def _tests_in(node: Node) -> Iterator[Member]:
    """Tests that a loop or a condition declares."""
    if HOLDS_TESTS.search(node.text or b""):
        for inner in walk(node, lambda n: n.type != "call_expression" or not _test(n)):
            if inner.type == "call_expression" and _test(inner):
                yield Member(inner)


def _statement(node: Node) -> list[Shape]:
    inner = node
    while inner.type in ("expression_statement", "await_expression") and parts(inner):
        inner = parts(inner)[0]
    if inner.type == "internal_module":
        return namespace(inner)
    if inner.type == "call_expression" and (test := _test(inner)):
        return [test]
    if inner.type == "assignment_expression":
        target = text(part(inner, "left")).replace(".prototype", "")
        name = re.sub(r"^(module\.)?exports\b\.?", "", target) or text(part(part(inner, "right"), "name")) or "default"
        if re.fullmatch(r"[\w$.]+", name):
            return _value(name, part(inner, "right"))
    return [Shape(NAMELESS, UnitKind.MODULE, core=node, members=list(_tests_in(node)))]


def _is_test_section(shape: Shape, decorators: str) -> bool:
    if shape.name == "test":
        return shape.core is not None and shape.core.type == "pair"
    return shape.name == NAMELESS and bool(UNDER_VITEST.fullmatch(text(part(shape.core, "condition"))))


JAVASCRIPT = Language(
    grammar=("tree_sitter_javascript", "language"),
    readers={
        **dict.fromkeys(words("function_declaration generator_function_declaration function_signature"), function),
        "method_definition": function,
        **dict.fromkeys(words("class_declaration abstract_class_declaration interface_declaration"), class_),
        **dict.fromkeys(words("enum_declaration type_alias_declaration"), class_),
        **dict.fromkeys(words("pair field_definition public_field_definition"), _property),
        **dict.fromkeys(words("lexical_declaration variable_declaration"), _variables),
        **dict.fromkeys(words("internal_module module"), namespace),
        **dict.fromkeys(words("expression_statement call_expression if_statement for_statement"), _statement),
        "for_in_statement": _statement,
        "import_statement": _import,
        "export_statement": _export,
    },
    is_test=lambda shape, decorators: shape.title is not None,
    is_test_section=_is_test_section,
    wrappers=words("export_statement ambient_declaration"),
    prefixes=words("decorator"),
    directive=regex(r"///\s*<reference|(?s:.*?)@(jsx|jest-environment|vitest-environment)"),
    transparent=words("parenthesized_expression parenthesized_type formal_parameters required_parameter"),
    optional_semicolons=True,
    scripted=True,
    constructors=("constructor",),
    only_types=words("interface_declaration"),
)
TYPESCRIPT = JAVASCRIPT._replace(grammar=("tree_sitter_typescript", "language_typescript"))
LANGUAGES = {
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), JAVASCRIPT),
    **dict.fromkeys((".ts", ".mts", ".cts"), TYPESCRIPT),
    ".tsx": JAVASCRIPT._replace(grammar=("tree_sitter_typescript", "language_tsx")),
}
