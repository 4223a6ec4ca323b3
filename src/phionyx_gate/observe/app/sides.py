"""Visits to the application, kept as passes are. So a turn's old side is mostly the last turn's new one."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

from phionyx_gate.model import codec
from phionyx_gate.model.app import NO_ANSWER, Visit
from phionyx_gate.model.change import Change
from phionyx_gate.observe.app.side import Side, visit_side
from phionyx_gate.observe.matrix.executor import Executor, Role
from phionyx_gate.observe.toolchains.runner import Runner

_KEPT = ("seconds", "startup", "sites", "words", "pictures")


class AppSides:
    def __init__(self, executor: Executor, start: str, runners: Iterable[Runner]) -> None:
        """`runners`: those of the project's suites. Only they know its packages, so without any nothing is kept."""
        self.executor, self._start = executor, start
        self._identities = [executor.identity(runner) for runner in runners]
        self._load = cache(lambda tree: executor.cache.get(*self._key(tree)))
        self.recalled: set[str] = set()
        """The trees whose side came from the cache."""

    def unvisited(self, change: Change, paths: Sequence[str]) -> int:
        both = (change.tree, Role.NEW_ON_NEW), (change.base.tree, Role.OLD_ON_OLD)
        return sum(not self._kept(tree, role, paths) for tree, role in both)

    def seconds(self, change: Change, paths: Sequence[str]) -> float:
        """What is left to visit should take this long. 0 if no visit was ever made."""
        return self.unvisited(change, paths) * float(self.executor.cache.get(*self._timing) or 0)

    def visit(self, tree: str, role: Role, paths: Sequence[str]) -> Side:
        if side := self._kept(tree, role, paths):
            self.recalled.add(tree)
            return side
        began = time.monotonic()
        side = visit_side(self.executor, self._start, tree, role, paths)
        if not (side.is_cut_short or side.crash):
            self.executor.cache.put(time.monotonic() - began, *self._timing)
        has_answered = side.visits and all(visit.status != NO_ANSWER for visit in side.visits.values())
        if self._identities and has_answered and not (side.is_cut_short or side.gaps):
            kept = (codec.encode(side.visits), *(getattr(side, name) for name in _KEPT))
            self.executor.cache.put(kept, *self._key(tree))
        return side

    def forget(self, tree: str) -> None:
        self.executor.cache.put(None, *self._key(tree))

    def _kept(self, tree: str, role: Role, paths: Sequence[str]) -> Side | None:
        """Code counts for the first address that ran it, so the new side must have been asked in the same order."""
        found = self._identities and not self.executor.fresh and self._load(tree)
        if not found or (list(found[0]) != list(paths) if role is Role.NEW_ON_NEW else set(paths) - found[0].keys()):
            return None
        visits = {path: codec.decode(Visit, found[0][path]) for path in paths}
        return replace(Side(visits=visits), **dict(zip(_KEPT, found[1:], strict=True)))

    @property
    def _timing(self) -> tuple[str, str]:
        return "seconds of a visit", self._start

    def _key(self, tree: str) -> tuple[object, ...]:
        return "visits", self._start, tree, self._identities, self.executor.surroundings
