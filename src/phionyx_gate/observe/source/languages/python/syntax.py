"""Python."""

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
    regex,
    words,
)
from phionyx_gate.observe.source.nodes import part, parts, text, walk
from phionyx_gate.observe.source.table import PACKAGES

COMPOUND = words("if_statement try_statement with_statement for_statement while_statement match_statement")
CLAUSES = COMPOUND | words("block elif_clause else_clause except_clause finally_clause case_clause")
PATTERNS = words("pattern_list tuple_pattern list_pattern list_splat_pattern type generic_type")


def _statements(holder: Node | None, guard: str = "") -> Iterator[Member]:
    for child in parts(holder):
        if child.type in CLAUSES:
            yield from _statements(child, f"{guard}/{child.type}")
        else:
            yield Member(child, guard)


def _assigned(statement: Node) -> Iterator[str]:
    step: Node | None = statement.named_child(0) if statement.type == "expression_statement" else statement
    while step and step.type in ("assignment", "augmented_assignment", "type_alias_statement"):
        if target := part(step, "left"):
            yield from (text(n) for n in walk(target, lambda n: n.type in PATTERNS) if n.type == "identifier")
        step = part(step, "right")


def _class(node: Node) -> list[Shape]:
    return [shape._replace(members=list(_statements(part(node, "body")))) for shape in class_(node)]


def _compound(node: Node) -> list[Shape]:
    inside = list(_statements(node, node.type))
    binds = tuple(name for member in inside for name in _assigned(member.node))
    return [Shape(NAMELESS, UnitKind.MODULE, binds, members=inside)]


def _import(node: Node) -> list[Shape]:
    module = part(node, "module_name")
    shapes = []
    for entry in node.children_by_field_name("name"):
        name = text(part(entry, "alias") or entry)
        shapes.append(imported(name, module, entry, binds=name.partition(".")[0]))
    return shapes or binding(())


def _is_test(shape: Shape, decorators: str) -> bool:
    return shape.name.startswith("test") and not re.search(r"fixture\b|@property", decorators)


PYTHON = Language(
    grammar=("tree_sitter_python", "language"),
    readers={
        "function_definition": function,
        "class_definition": _class,
        **dict.fromkeys(["expression_statement", "type_alias_statement"], lambda node: binding(_assigned(node))),
        **dict.fromkeys(["import_statement", "import_from_statement", "future_import_statement"], _import),
        **dict.fromkeys(COMPOUND, _compound),
    },
    is_test=_is_test,
    wrappers=words("decorated_definition"),
    directive=regex(r"#!\s?/"),
    aliases={"expression_list": "tuple", "pattern_list": "tuple_pattern"},
    optional_semicolons=True,
    indented=True,
    scripted=True,
    constructors=("__init__", "__new__", "__post_init__"),
    leaves={"string_start": lambda start: start.lower().strip("'\""), "string_end": lambda _: ""},
)
LANGUAGES = dict.fromkeys(PACKAGES["python"], PYTHON)
