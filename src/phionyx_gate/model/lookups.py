"""What the repository shows of the files and names that a text's specific statements are about."""

from dataclasses import field

from phionyx_gate.model.change import Span, UnitKind
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.particulars import Named


@frozen
class Defined:
    """A definition. An import is none."""

    path: str
    name: str
    kind: UnitKind
    span: Span
    text: str = ""
    """A digest of its text, with its comments."""
    syntax: str = ""
    """A digest of its syntax tree, without its own name and its visibility."""
    logic: str = ""
    """The same, and blind to what a move may need: how other names are qualified and capitalised."""
    required: int = 0
    """How many arguments a call must give."""
    uses_change: bool = False
    """It names changed code, itself or through other definitions of its file."""


@frozen
class Mention:
    """How often a word stands in one definition of a changed file, or outside them all."""

    path: str
    name: str = field(default="", metadata={"key": "within"})
    """That of the definition."""
    before: int = 0
    after: int = 0
    edited: bool = False
    """The lines that hold it differ."""
    in_prose: bool = False
    """These are in comments or docs."""
    in_tests: bool = False


@frozen
class InDiff:
    """A name in the files that changed since one base."""

    named: Named
    base: str
    before: tuple[Defined, ...] = ()
    after: tuple[Defined, ...] = ()
    mentions: tuple[Mention, ...] = ()
    lookalike: str = ""
    """A word of the changed lines that is spelled much like it."""
    complete: bool = True


@frozen
class InTree:
    """A name in the new tree."""

    named: Named
    files: tuple[str, ...] = ()
    """The first files that its path can mean."""
    untracked: bool = False
    """Its path may be one that git ignores, or that lies outside the project."""
    folder_exists: bool = False
    definitions: tuple[Defined, ...] = ()
    spelled: bool = False
    """Its word stands somewhere in the code."""
    complete: bool = True


@frozen
class Use:
    path: str
    line: int
    within: str = ""
    certain: bool = False
    """It resolves to the name. Otherwise it is only the same word."""
    is_import: bool = False
    in_tests: bool = False
    arguments: int | None = None
    """For a call that spells them all out."""

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


@frozen
class Usage:
    """What refers to a name in the new tree."""

    named: Named
    uses: tuple[Use, ...] = ()
    definitions: tuple[Defined, ...] = ()
    complete: bool = True


@frozen
class Reach:
    caller: Named
    callee: Named
    reaches: bool | None = None
    """Whether the one names the other, itself or through other code. None when that cannot be told."""
    at: Defined | None = None
    """The caller."""


@frozen
class Cited:
    """A name in the one file that a citation can mean."""

    named: Named
    place: Named
    path: str
    length: int
    spans: tuple[Span, ...] = ()
    """The lines that hold the name and the definitions that do, the nearest to the cited line first."""


@frozen
class Entered:
    """One function of the code that tests are said to run."""

    path: str
    name: str
    line: int
    by_new_tests: bool | None = None
    """Whether a new or changed test entered it. None when its runner cannot tell."""
    by_any_test: bool | None = None
    on_import: bool = False
    exempt: bool = False
    """Tools that measure lines may count it as covered, or not at all, though it never runs."""


@frozen
class Coverage:
    named: Named
    functions: tuple[Entered, ...] = ()
    named_by: str = ""
    """A new or changed test whose code names it."""
    per_test: bool = False
    """Coverage is known test by test, and not only for each file or package of tests."""
    wrapped: bool = False
    """It is a class or has a decorator, so a test may use it without entering a function of it."""


@frozen
class Lookups:
    diffs: tuple[InDiff, ...] = ()
    tree: tuple[InTree, ...] = ()
    """Only for what the diff does not bear out, since searching a whole tree is slow."""
    usages: tuple[Usage, ...] = ()
    calls: tuple[Reach, ...] = ()
    citations: tuple[Cited, ...] = ()
    coverage: tuple[Coverage, ...] = ()
    extended: tuple[str, ...] = ()
    """Labels of the modified units that only gained code."""
    shortened: tuple[str, ...] = ()
    """Labels of those that only lost some, and are lines shorter."""

    def in_diff(self, named: Named, base: str) -> InDiff:
        found = (each for each in self.diffs if (each.named, each.base) == (named, base))
        return next(found, InDiff(named, base, complete=False))

    def in_tree(self, named: Named) -> InTree | None:
        return next((each for each in self.tree if each.named == named), None)

    def former(self, named: Named) -> tuple[Defined, ...]:
        """What the changed files defined by that name at the base."""
        return next((diff.before for diff in self.diffs if diff.named == named and diff.before), ())

    def usage(self, named: Named) -> Usage:
        return next((each for each in self.usages if each.named == named), Usage(named, complete=False))
