"""What a specific statement is about: the files and definitions that it names, and how they are related."""

from dataclasses import field

from phionyx_gate.model.frozen import frozen


@frozen
class Named:
    """A file or folder, a name in the code, or a name within a file, as a text spells it."""

    path: str = ""
    symbol: str = ""
    """Qualified with dots, as in `Cart.total`, and without arguments."""
    line: int | None = None

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}" if self.line else self.path
        return f"{place}::{self.symbol}" if place and self.symbol else place or self.symbol

    @property
    def word(self) -> str:
        """The last part of the symbol, which is what the code spells out."""
        return self.symbol.rpartition(".")[2]

    def is_path(self, path: str) -> bool:
        """Whether it can mean that file, or a folder above it. A text may leave out the leading folders."""
        if self.path.startswith("/"):
            return self.path.endswith(f"/{path}")
        return bool(self.path) and f"/{self.path}/" in f"/{path}/"

    def is_module(self, path: str) -> bool:
        """Whether its symbol can mean that file as a module, or a package above it."""
        is_bare = bool(self.symbol) and not self.path
        return is_bare and f"/{self.symbol.replace('.', '/')}/" in f"/{path.rpartition('.')[0] or path}/"

    def is_definition(self, path: str, name: str) -> bool:
        """Whether it can mean that definition. Its qualifiers are the nearest owners, and then modules or folders."""
        wanted, own = self.symbol.split("."), name.split(".")
        if wanted[-1] != own[-1] or (self.path and not self.is_path(path)):
            return False
        while wanted and own and wanted[-1] == own[-1]:
            del wanted[-1], own[-1]
        return set(wanted) <= set(path.rpartition(".")[0].split("/"))

    def covers(self, path: str, name: str = "") -> bool:
        """Whether a definition is what it means, or lies within that."""
        if not self.symbol:
            return self.is_path(path)
        parts = name.split(".") if self.word in name else []
        owners = (".".join(parts[:end]) for end in range(1, len(parts) + 1))
        return self.is_module(path) or any(self.is_definition(path, owner) for owner in owners)


@frozen
class Reported:
    """The work that a text tells of elsewhere, which does not count against its "only" or its "nothing"."""

    names: tuple[Named, ...] = ()
    words: tuple[str, ...] = ()
    """Its plain words, and names that are only mentioned. What goes by these may be what it means."""
    tests: bool = False
    docs: bool = False


@frozen
class Particulars:
    things: tuple[Named, ...] = ()
    """What was added, removed, moved, called, tested or cited."""
    place: Named | None = None
    """Where that is said to be: a file, a class, or the function that calls it."""
    new_name: Named | None = None
    defined: bool = False
    """The text calls its things functions or classes, so that a use of the name does not bear it out."""
    ambiguous: bool = False
    """Its words have another reading. It can then hold, but is never false."""
    code_only: bool = False
    """It leaves tests and docs aside, as "no code changed" does."""
    whole_files: bool = False
    """It speaks of files, as "no other files changed" does, and not of what changed within them."""
    reported: Reported = field(default_factory=Reported)

    @property
    def names(self) -> tuple[Named, ...]:
        return (*self.things, *filter(None, (self.place, self.new_name)))


NO_PARTICULARS = Particulars()
