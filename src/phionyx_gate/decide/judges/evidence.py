"""All that was recorded of one named thing, as seen from one base."""

from collections.abc import Iterable
from typing import TypeVar

from phionyx_gate.decide.answer import Answer, false, unchecked
from phionyx_gate.decide.rules.table import phantom_change
from phionyx_gate.model.change import Change, ChangedFile, Status, Unit, UnitKind
from phionyx_gate.model.lookups import Defined, Lookups, Mention
from phionyx_gate.model.particulars import Named
from phionyx_gate.model.statement import Assertion, Subject

FIX = "Make the edit and save it, or say only what you did change."
Placed = TypeVar("Placed", Defined, Mention, Unit)


class Evidence:
    def __init__(self, named: Named, said: Assertion, change: Change, lookups: Lookups) -> None:
        self.named, self.said, self.change, self.lookups = named, said, change, lookups
        self.place = said.about.place
        self.diff = diff = lookups.in_diff(named, change.base.tree)
        self.tree = lookups.in_tree(named)
        self.new_definitions = _beyond(diff.after, diff.before)
        self.lost_definitions = _beyond(diff.before, diff.after)
        self.gains = [each for each in diff.mentions if each.after > each.before]
        self.losses = [each for each in diff.mentions if each.after < each.before]
        self.code_mentions = [each for each in diff.mentions if not each.in_prose]

    @property
    def mentions(self) -> list[Mention]:
        """Those that the statement can be about. That a test or a comment names a thing does not make it."""
        mentions = self.diff.mentions
        aside = [each for each in mentions if self.said.subject is Subject.CODE and (each.in_prose or each.in_tests)]
        return [each for each in mentions if each not in aside or (self.place and self.here([each]))]

    @property
    def callables(self) -> list[Defined]:
        """The functions and classes of that name in the new tree."""
        known = self.tree.definitions if self.tree and self.tree.complete else self.diff.after
        return [each for each in known if each.kind is not UnitKind.MODULE]

    @property
    def units(self) -> list[Unit]:
        """The changed code that it means. An import goes by the same name, and is not that."""
        defined = {(each.path, each.name) for each in (*self.diff.before, *self.diff.after)}
        meant = (unit for file in self.change.files for unit in file.units if self.named.covers(unit.path, unit.name))
        return [u for u in meant if u.name != self.named.word or (u.path, u.name) in defined or not self.diff.complete]

    @property
    def is_place_unchanged(self) -> bool:
        """It is said to be in a file, function or class of the project that the diff leaves alone."""
        place = self.of(self.place) if self.place else None
        if place is None or place.tree is None or place.files() or place.units:
            return False
        return not place.named.symbol or any(not each.uses_change for each in place.tree.definitions)

    def files(self, *statuses: Status) -> list[ChangedFile]:
        """The changed files that it means, by their path or as a module. `MANIFEST.in` only looks like a symbol."""
        names = (self.named, Named(str(self.named)))
        meant = (file for file in self.change.files if any(name.covers(file.path) for name in names))
        return [file for file in meant if file.status in (statuses or Status)]

    def here(self, found: Iterable[Placed]) -> list[Placed]:
        """Those that are where the statement says."""
        return [each for each in found if self.place is None or self.place.covers(each.path, each.name)]

    def doubt(self) -> Answer | None:
        """Why the want of it in the diff proves nothing."""
        if not self.diff.complete or self.tree is None:
            return unchecked(f"the change is too large to look up `{self.named}`")
        if alike := self.diff.lookalike:
            return unchecked(f"the diff has `{alike}`, but not `{self.named}`", "Name it as the code does.")
        place = self.lookups.in_tree(self.place) if self.place else None
        return unchecked(f"git does not track {self.place}") if place and place.untracked else None

    def only_named_in(self, mention: Mention) -> Answer:
        return unchecked(f"the diff only mentions `{self.named}`, in {mention.path}")

    def belied(self, done: str, fact: str, at: Defined | str | None = None, fix: str = FIX) -> Answer:
        """`at` is the definition or the file that shows it."""
        path, line = (at.path, at.span.first) if isinstance(at, Defined) else (at, None)
        subject = f"`{self.named}`" if self.named.symbol else self.named
        return false(phantom_change, f"{subject} is said to be {done}, but {fact}", fix, path, line)

    def of(self, other: Named) -> "Evidence":
        return Evidence(other, self.said, self.change, self.lookups)


def _beyond(these: tuple[Defined, ...], those: tuple[Defined, ...]) -> list[Defined]:
    """An overload is one more definition of a name that was there."""
    ours, theirs = ([(each.path, each.name) for each in side] for side in (these, those))
    return [each for each, name in zip(these, ours, strict=True) if ours.count(name) > theirs.count(name)]
