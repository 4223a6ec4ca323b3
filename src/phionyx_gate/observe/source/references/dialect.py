"""What the resolver, and the search for dangling names, must know of a language."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node

from phionyx_gate.observe.source.outline import Definition, Outline
from phionyx_gate.observe.source.table import ONLY_TYPES, provided
from phionyx_gate.observe.source.tree import Tree


class Referent(NamedTuple):
    """What a name refers to."""

    path: str
    """The file that defines it, or should. A module that is missing has no ending."""
    name: str = ""
    """Qualified, as in `Cart.total`. Empty for the module itself."""
    missing: bool = False
    sure: bool = True
    """False where something outside the tree could be meant. It then dangles only if the change removed it."""


class Import(NamedTuple):
    module: str
    """As it is written."""
    name: str = ""
    """Empty for the module itself."""


class Exports(NamedTuple):
    """What a module offers under one name."""

    nodes: list[Node] | None
    """The names that bind it. None where all that its top level binds is offered."""
    stars: list[str]
    """Modules whose names it passes on."""
    closed: bool
    """Whether it can have no names but those that its syntax shows."""


class Dialect(NamedTuple):
    import_at: Callable[[Node], Import | None]
    """What a name or a string within an import stands for."""
    binds: Callable[[Node], bool]
    """Whether a name is given a value here."""
    is_load: Callable[[Node], bool]
    """Whether a name that binds nothing is looked up, unlike the keyword of an argument."""
    locate: Callable[[Tree, str, str], Referent | None]
    """The module that a file means by an import. None for one outside the project."""
    declarers: tuple[bytes, ...]
    """What stands before a name in the plainest ways to export it, which spare parsing the module."""
    exports: Callable[[Outline, str], Exports]
    unbound: Callable[[str, Outline, str], Referent | None]
    """What to make of a name that nothing in its file binds. The module itself, if a star may bring the name in."""
    parents: Callable[[Node], list[Node] | None]
    """The base classes of a class. None if it may gain members in some other way."""
    functions: frozenset[str]
    lambdas: frozenset[str]
    """The functions that have no receiver of their own."""
    classes: frozenset[str]
    receivers: frozenset[str]
    """The names of the object that a method is called on."""
    constructor: re.Pattern[bytes]
    inherent: re.Pattern[str]
    """The members that every object has."""
    clues: Callable[[str, Definition], set[str]]
    """Words of which another file must hold one to refer to a top-level definition. Empty where none could."""
    may_be_absent: Callable[[Node], bool]
    """Whether the code around a name works without it, or allows for the failure."""
    built: tuple[str, ...]
    """The endings of a module that a build may make."""
    submodule: Callable[[Tree, str, str], Referent | None] = lambda tree, package, name: None
    """The module of that name within a package."""
    unlisted: Callable[[Tree, str, str], Referent | None] = lambda tree, path, name: Referent(path, name, missing=True)
    """What to make of a name that a closed module does not export."""
    imports_itself: bool = False
    """A plug-in of its compiler may supply a name that the file no longer imports."""
    use_in_markup: Callable[[Outline, str], int | None] = lambda file, name: None
    """The line on which markup needs a name that only the file's own code could give it."""


def dialect_of(path: str) -> Dialect | None:
    return None if path.endswith(ONLY_TYPES) else provided(path, "references", "DIALECT")
