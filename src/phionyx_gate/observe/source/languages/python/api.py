"""Python's public API, as griffe compares it. griffe only parses, and is given just the modules that matter."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from posixpath import basename, dirname, join, relpath

import griffe

from phionyx_gate.files import decode
from phionyx_gate.model.api import ApiChange
from phionyx_gate.model.change import UnitKind
from phionyx_gate.observe.source.language import regex
from phionyx_gate.observe.source.languages.python.references import INIT, is_project_root
from phionyx_gate.observe.source.nodes import part, text
from phionyx_gate.observe.source.outline import Outline
from phionyx_gate.observe.source.references.dialect import Referent
from phionyx_gate.observe.source.references.resolver import Resolver
from phionyx_gate.observe.source.tree import ExhaustedError, Tree, folders_above

# What happened, and whether it is certain to break a caller, by the name of griffe's kind of breakage.
KINDS = {
    "OBJECT_REMOVED": ("was removed", True),
    "OBJECT_CHANGED_KIND": ("is now another kind of object", False),
    "PARAMETER_REMOVED": ("lost its parameter `{}`", True),
    "PARAMETER_MOVED": ("takes its positional parameters in another order", True),
    "PARAMETER_CHANGED_KIND": ("takes its parameter `{}` in another way", True),
    "PARAMETER_CHANGED_REQUIRED": ("now requires its parameter `{}`", True),
    "PARAMETER_ADDED_REQUIRED": ("requires a new parameter, `{}`", True),
    "PARAMETER_CHANGED_DEFAULT": ("has another default for `{}`", False),
    "CLASS_REMOVED_BASE": ("lost a base class", False),
}
# These leave a function's signature as it is written. Any other decorator may supply or rename its parameters.
PLAIN_DECORATORS = regex(
    r"(\w+\.)*(staticmethod|classmethod|abstractmethod|override|final|(lru_)?cache|\w*contextmanager)\b"
)
MAX_MODULES = 400


def compare(base: Tree, tree: Tree, paths: Sequence[str]) -> list[ApiChange]:
    by_root: dict[str, list[str]] = {}
    for path in paths:
        if (root := _root_of(base, path)) is not None and base.is_file(path):
            by_root.setdefault(root, []).append(path)
    try:
        return [change for root, changed in by_root.items() for change in _compare_under(base, tree, root, changed)]
    except griffe.CyclicAliasError as error:
        raise ExhaustedError from error


def _root_of(tree: Tree, path: str) -> str | None:
    """The folder from which it is imported. None for a loose script."""
    root = next(folder for folder in folders_above(path) if not folder or INIT not in tree.at(folder).names)
    if root != dirname(path) or is_project_root(tree, root):
        return root
    # A package that has no `__init__.py`.
    return next((folder for folder in folders_above(path) if basename(folder) == "src"), None)


def _compare_under(base: Tree, tree: Tree, root: str, changed: list[str]) -> Iterator[ApiChange]:
    logging.getLogger("griffe").setLevel(logging.CRITICAL)
    paths = {*changed, *_around(base, tree, root, changed), *_around(tree, base, root, changed)}
    if len(paths) > MAX_MODULES:
        raise ExhaustedError
    old, new = (_load(side, root, paths) for side in (base, tree))
    resolver = Resolver(tree)
    for name, package in old.members.items():
        if name.startswith("_"):
            continue
        if name not in new.members:
            yield ApiChange(str(package.filepath), name, "was removed")
            continue
        for breakage in griffe.find_breaking_changes(package, new.members[name]):
            with suppress(griffe.AliasResolutionError, griffe.CyclicAliasError):
                yield from _described(breakage, resolver)
        yield from _overlooked(package, new.members[name])


def _overlooked(old: griffe.Object | griffe.Alias, new: griffe.Object | griffe.Alias) -> Iterator[ApiChange]:
    """What griffe does not count as a break, in these objects and their public members."""
    if old.is_alias or new.is_alias:
        return
    name = new.path.removeprefix(f"{new.module.path}.")
    yield from (ApiChange(str(new.filepath), name, detail, new.lineno, sure) for detail, sure in _faults(old, new))
    for member in old.members.keys() & new.members.keys():
        if old.members[member].is_public:
            yield from _overlooked(old.members[member], new.members[member])


def _faults(old: object, new: object) -> Iterator[tuple[str, bool]]:
    """Each with whether it is certain to break a caller."""
    if isinstance(old, griffe.Function) and isinstance(new, griffe.Function):
        if ("async" in old.labels) != ("async" in new.labels):
            yield f"is {'now' if 'async' in new.labels else 'no longer'} asynchronous", not new.decorators
        if old.returns and new.returns and str(old.returns).lower() != str(new.returns).lower():
            yield f"returns `{str(new.returns)[:60]}` where it returned `{str(old.returns)[:60]}`", False
    elif isinstance(old, griffe.Class) and isinstance(new, griffe.Class) and _is_first_constructor(old, new):
        needed = [each.name for each in list(new.parameters)[1:] if each.required]
        yield from ((f"requires a new parameter, `{name}`", True) for name in needed)


def _is_first_constructor(old: griffe.Class, new: griffe.Class) -> bool:
    return "__init__" in new.members and not (old.bases or old.decorators or "__init__" in old.members)


def _around(tree: Tree, other: Tree, root: str, changed: list[str]) -> Iterator[str]:
    """The modules that may pass on a changed one's names, and those that its names and base classes come from."""
    resolver = Resolver(tree)
    inits = {join(folder, INIT) for path in changed for folder in folders_above(path) if len(folder) > len(root)}
    yield from inits
    yield from _fronts(tree, root, changed, inits)
    for module in filter(None, map(resolver.module, changed)):
        names = _telling_imports(module.outline, other.outline(module.path))
        targets = (resolver.resolve(module, node) for name in names for node in module.at_top_level(name))
        yield from (each.path for each in targets if each and each.name and _is_under(each.path, root, inits))


def _fronts(tree: Tree, root: str, changed: list[str], inits: set[str]) -> Iterator[str]:
    """The modules that may offer the names of a changed private one."""
    private = [basename(path)[:-3] for path in changed if re.search(r"(^|/)_(?!_)", relpath(path, root or "."))]
    users = (path for path in (tree.search(private) if private else ()) if _is_under(path, root, inits))
    return (path for path in users if path.endswith(INIT) or b"__all__" in (tree.read(path) or b""))


def _telling_imports(file: Outline, other: Outline | None) -> Iterator[str]:
    """Imported base classes, and the imported names that the other version of the file gets from somewhere else."""
    classes = (each for each in file.definitions if each.kind is UnitKind.CLASS)
    parents = {word for each in classes for word in re.findall(r"\w+", text(part(each.shape.core, "superclasses")))}
    for imported in (each for each in file.definitions if each.shape.imported):
        namesakes = other.binding(imported.name) if other else []
        if imported.name in parents or any(each.raw != imported.raw for each in namesakes):
            yield imported.name


def _is_under(path: str, root: str, inits: set[str]) -> bool:
    """Whether it is a module of the same top-level package."""
    return path.endswith(".py") and (
        dirname(path) == root or any(path.startswith(f"{dirname(init)}/") for init in inits)
    )


def _load(tree: Tree, root: str, paths: set[str]) -> griffe.ModulesCollection:
    modules = griffe.ModulesCollection()
    loaded: dict[str, griffe.Module] = {}

    def load(path: str) -> griffe.Module:
        if path not in loaded:
            place = dirname(path) if basename(path) == INIT else path.removesuffix(".py")
            parent = None if dirname(place) == root else load(join(dirname(place), INIT))
            code = decode(tree.read(path) or b"")
            loaded[path] = griffe.visit(basename(place), Path(path), code, parent=parent, modules_collection=modules)
            (parent or modules).set_member(basename(place), loaded[path])
            for namesake in filter(tree.is_file, _namesakes(loaded[path], place)):
                load(namesake)
        return loaded[path]

    try:
        for path in sorted(path for path in paths if tree.is_file(path) and path != join(root, INIT)):
            load(path)
        loader = griffe.GriffeLoader(modules_collection=modules, allow_inspection=False)
        for package in list(modules.members.values()):
            loader.expand_exports(package)
            loader.expand_wildcards(package, external=False)
            loader.extensions.call("on_package", pkg=package, loader=loader)
    except (SyntaxError, ValueError, RecursionError, griffe.GriffeError) as error:
        # Syntax that is newer than the gate's own Python.
        raise ExhaustedError from error
    for module in loaded.values():
        _offer_imports(module)
    return modules


def _namesakes(package: griffe.Module, folder: str) -> list[str]:
    """Where `from .lend import lend` may lead. Without that module, the name would seem to lead to itself."""
    names = [name for name, origin in package.imports.items() if origin.startswith(f"{package.path}.{name}.")]
    return [path for name in names for path in (join(folder, f"{name}.py"), join(folder, name, INIT))]


def _offer_imports(module: griffe.Module) -> None:
    """griffe takes no import for public without `__all__`, yet a package imports its own names to offer them."""
    if module.is_init_module and module.exports is None:
        for name, member in module.members.items():
            is_own = module.imports.get(name, "").startswith(f"{module.path}.")
            if member.is_alias and is_own and not name.startswith("_"):
                member.public = True


def _described(breakage: griffe.Breakage, resolver: Resolver) -> Iterator[ApiChange]:
    kind, subject = breakage.kind.name, breakage.obj
    if kind not in KINDS:
        return
    detail, is_certain = KINDS[kind]
    module = subject.parent if subject.is_alias and subject.parent else subject
    path, name = str(module.module.filepath), subject.path.removeprefix(f"{module.module.path}.")
    if kind == "OBJECT_REMOVED":
        is_gone = _is_gone(subject, Referent(path), name, resolver)
        yield from [] if is_gone is False else [ApiChange(path, name, detail, breaking=bool(is_gone))]
        return
    parameter = getattr(breakage.old_value or breakage.new_value, "name", "")
    decorators = (str(decorator.value) for decorator in getattr(subject, "decorators", ()))
    swallows = any(each.kind.name.startswith("var_") for each in getattr(subject, "parameters", ()))
    is_certain = is_certain and not (swallows and kind == "PARAMETER_REMOVED")
    is_plain = all(map(PLAIN_DECORATORS.match, decorators))
    # What a decorator registers, such as a command or a route, is given its arguments by name.
    if is_plain or kind != "PARAMETER_MOVED":
        yield ApiChange(path, name, detail.format(parameter), subject.lineno or None, is_certain and is_plain)


def _is_gone(subject: griffe.Object | griffe.Alias, module: Referent, name: str, resolver: Resolver) -> bool | None:
    """griffe sees only some modules, and no `__getattr__`. None where the name may remain, or was never meant."""
    if not resolver.tree.is_file(module.path):
        return True
    owner, _, last = name.rpartition(".")
    found = resolver.member(module._replace(name=owner), last)
    if found and not found.missing:
        return False
    if found is None:
        return any("Enum" in str(base) for base in getattr(subject.parent, "bases", ())) or None
    if subject.is_alias or not subject.is_attribute or owner:
        return True
    # A module's logger or type variable was hardly offered to anyone.
    return (last.isupper() and "TypeVar" not in str(getattr(subject, "value", ""))) or None
