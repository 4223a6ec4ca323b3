"""Names and imports in Python."""

import builtins
import re
import sys
from collections.abc import Iterator
from posixpath import basename, dirname, join

from tree_sitter import Node

from phionyx_gate import known
from phionyx_gate.observe.source.language import regex, words
from phionyx_gate.observe.source.nodes import ancestors, part, parts, text
from phionyx_gate.observe.source.outline import Definition, Outline
from phionyx_gate.observe.source.references.dialect import Dialect, Exports, Import, Referent
from phionyx_gate.observe.source.roles import IMPORTS
from phionyx_gate.observe.source.tree import Tree, folders_above, module_name

INIT = "__init__.py"
MANIFESTS = frozenset(known.PYTHON.manifests) | words("manage.py requirements.txt Pipfile")
WITHIN_IMPORTS = words("dotted_name aliased_import relative_import")
BINDERS = words(
    "parameters lambda_parameters typed_parameter list_splat_pattern dictionary_splat_pattern pattern_list"
    " tuple_pattern list_pattern as_pattern_target global_statement nonlocal_statement splat_pattern"
)
BINDING_FIELDS = {
    **dict.fromkeys(words("function_definition class_definition named_expression"), "name"),
    **dict.fromkeys(words("default_parameter typed_default_parameter"), "name"),
    **dict.fromkeys(words("assignment augmented_assignment for_statement for_in_clause type_alias_statement"), "left"),
    "except_clause": "alias",
}
GROUPS = words("tuple list parenthesized_expression list_splat type generic_type type_parameter constrained_type")
# With those of other versions and systems, and those that notebooks, type checkers and gettext add.
BUILTINS = frozenset(dir(builtins)) | words(
    "WindowsError PythonFinalizationError frozendict sentinel unicode basestring long xrange unichr raw_input file"
    " reload cmp execfile buffer reduce intern reveal_type reveal_locals get_ipython get_config display spark dbutils"
    " exit quit help copyright credits license _ ngettext"
)
STAR = regex(rb"(?m)^\s*from\s+([\w.]+)\s+import\s+\*")
WRITES_NAMES = regex(rb"\b(globals|locals|vars)\(\)|\bexec\(|sys\.modules\[|__path__|global_enum|\._convert_\(")
HAS_DYNAMIC_NAMES = regex(rb"(?m)^(?![ \t]+def __getattr__\(self).*\b__getattr__\b")
HAS_DYNAMIC_MEMBERS = regex(rb"__getattr|__new__|__dict__|\bsetattr\(|\bvars\(|__setattr__")
EXPECTS_FAILURE = regex(r"(Import|ModuleNotFound|Attribute|Name)Error|except\s*:|create=True")
# Modules that a build or the user makes.
MADE_LATER = regex(r"^_|_pb2|_grpc|version|local|secret|generated|_rc$|^ui_")


def _import_at(node: Node) -> Import | None:
    entry = node
    while (statement := entry.parent) and statement.type in WITHIN_IMPORTS:
        entry = statement
    if statement is None or statement.type not in IMPORTS:
        return None
    source = part(statement, "module_name")
    if statement.type != "import_statement" and entry != source:
        return Import(text(source) or "__future__", text(part(entry, "name") or entry))
    if node == part(entry, "alias"):
        return Import(text(part(entry, "name")))
    return Import((entry.text or b"")[: node.end_byte - entry.start_byte].decode(errors="replace"))


def _binds(node: Node) -> bool:
    holder = node.parent
    if holder and holder.type in ("dotted_name", "aliased_import"):
        return _binds_in_dotted_name(node, holder)
    while holder and (holder.type in GROUPS or holder.type == "splat_type"):
        if holder.parent and holder == part(holder.parent, "type_parameters"):
            return True
        node, holder = holder, holder.parent
    if holder is None or node == part(holder, "type"):
        return False
    if holder.type == "as_pattern":
        return node != holder.child(0)
    return holder.type in BINDERS or (
        holder.type in BINDING_FIELDS and node == part(holder, BINDING_FIELDS[holder.type])
    )


def _binds_in_dotted_name(node: Node, holder: Node) -> bool:
    """A dotted name is part of an import, or of the pattern of a `case`."""
    statement = holder.parent
    if holder.type == "aliased_import" or statement is None:
        return True
    if statement.type in IMPORTS:
        return node == holder.child(0) and holder != part(statement, "module_name")
    return statement.type not in (*WITHIN_IMPORTS, "class_pattern") and holder.child_count == 1


def _is_load(node: Node) -> bool:
    holder = node.parent
    if holder is None or holder.type in ("keyword_pattern", "member_type"):
        return False
    if holder.type == "dotted_name":
        return node == holder.child(0)
    return holder.type != "keyword_argument" or node != part(holder, "name")


def _locate(tree: Tree, importer: str, module: str) -> Referent | None:
    names = module.lstrip(".").split(".") if module.strip(".") else []
    if dots := len(module) - len(module.lstrip(".")):
        above = list(folders_above(importer))[dots - 1 : dots]
        return _descend(tree, Referent(join(above[0], INIT)), names) if above else None
    if names[0] in sys.stdlib_module_names:
        return None
    places = ((root, _within(tree, root, names[0])) for root in _roots(tree, importer))
    # Elsewhere than at a project's root, it may only share its name with an installed package.
    tops = [top._replace(sure=is_project_root(tree, root)) for root, top in places if top]
    found = [top for top in tops if tree.is_file(top.path)] or tops
    return _descend(tree, found[0], names[1:]) if len(found) == 1 and found[0].path != importer else None


def _roots(tree: Tree, importer: str) -> Iterator[str]:
    """The folders from which a file's imports may start."""
    above = (folder for folder in folders_above(importer) if not folder or INIT not in tree.at(folder).names)
    yield from dict.fromkeys(root for folder in above for root in (folder, join(folder, "src")))


def is_project_root(tree: Tree, folder: str) -> bool:
    project = dirname(folder) if basename(folder) == "src" else folder
    return not project or not MANIFESTS.isdisjoint(tree.at(project).names)


def _within(tree: Tree, folder: str, name: str) -> Referent | None:
    path = join(folder, name)
    for file in (join(path, INIT), f"{path}.py"):
        if tree.is_file(file):
            return Referent(file)
    return Referent(join(path, INIT)) if tree.is_folder(path) else None


def _descend(tree: Tree, package: Referent, names: list[str]) -> Referent | None:
    for name in names:
        if not (inner := _submodule(tree, package.path, name)):
            return _absent(tree, package, name)
        package = inner._replace(sure=package.sure)
    return package


def _submodule(tree: Tree, package: str, name: str) -> Referent | None:
    return _within(tree, dirname(package), name) if basename(package) == INIT else None


def _absent(tree: Tree, package: Referent, name: str) -> Referent | None:
    path, source = join(dirname(package.path), name), tree.read(package.path)
    if basename(package.path) != INIT or tree.has_namesake(path) or WRITES_NAMES.search(source or b""):
        return None
    # A package without `__init__.py` may go on in another folder.
    return Referent(path, missing=True, sure=package.sure and source is not None and not MADE_LATER.search(name))


def _stars(file: Outline) -> list[str]:
    return [module.decode() for module in STAR.findall(file.source)] if b"import *" in file.source else []


def _exports(file: Outline, name: str) -> Exports:
    closed = not (name.startswith("__") or WRITES_NAMES.search(file.source) or HAS_DYNAMIC_NAMES.search(file.source))
    return Exports(None, _stars(file), closed)


def _unbound(path: str, file: Outline, name: str) -> Referent | None:
    if name in BUILTINS or name.startswith("__") or WRITES_NAMES.search(file.source):
        return None
    return Referent(path) if _stars(file) else Referent(path, name, missing=True)


def _parents(definition: Node) -> list[Node] | None:
    decorators = [text(node) for node in parts(definition.parent) if node.type == "decorator"]
    is_plain = all(re.match(r"@(\w+\.)?(dataclass|final)\b", decorator) for decorator in decorators)
    if not is_plain or HAS_DYNAMIC_MEMBERS.search(definition.text or b""):
        return None
    return [node for node in parts(part(definition, "superclasses")) if text(node) != "object"]


def _unlisted(tree: Tree, path: str, name: str) -> Referent | None:
    """In a package it may be a compiled module, or one that is yet to be made."""
    is_package = basename(path) == INIT
    if is_package and tree.has_namesake(join(dirname(path), name)):
        return None
    return Referent(path, name, missing=True, sure=not (is_package and MADE_LATER.search(name)))


def _clues(path: str, definition: Definition) -> set[str]:
    if definition.shape.imported and basename(path) != INIT:
        return set()
    # Its package may pass it on.
    return {module_name(path), basename(dirname(path)), "from . ", "from .. "} - {""}


def _may_be_absent(node: Node) -> bool:
    """A member that is assigned need not exist."""
    holder = node.parent.parent if node.parent and node == part(node.parent, "attribute") else None
    if holder and (holder.type == "pattern_list" or (holder.type == "assignment" and node.parent == holder.child(0))):
        return True
    return any(map(_tolerates_failure, ancestors(node)))


def _tolerates_failure(node: Node) -> bool:
    if node.type == "try_statement":
        heads = " ".join(text(child).partition("\n")[0] for child in node.children if child.type == "except_clause")
        return bool(EXPECTS_FAILURE.search(heads) or (heads and re.match(r"try\W+(from|import)", text(node))))
    if node.type == "with_statement":
        return bool(EXPECTS_FAILURE.search(text(node).partition(":\n")[0]))
    return node.type == "if_statement" and bool(re.search(r"version_info|PY[23]|False", text(part(node, "condition"))))


DIALECT = Dialect(
    import_at=_import_at,
    binds=_binds,
    is_load=_is_load,
    locate=_locate,
    submodule=_submodule,
    declarers=(b"\ndef ", b"\nasync def ", b"\nclass "),
    exports=_exports,
    unbound=_unbound,
    parents=_parents,
    functions=words("function_definition lambda"),
    lambdas=words("lambda"),
    classes=words("class_definition"),
    receivers=words("self cls"),
    inherent=regex(r"__|_\w+__|mro$"),
    constructor=regex(rb"def __init__\("),
    clues=_clues,
    may_be_absent=_may_be_absent,
    built=(".py", ".so"),
    unlisted=_unlisted,
)
