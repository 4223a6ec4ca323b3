"""Copies of the project to run tests in, whatever the back end."""

import hashlib
import itertools
import os
import shutil
import threading
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

from phionyx_gate import files, places
from phionyx_gate.model.decision import Gap
from phionyx_gate.model.errors import CancelledError, GateError
from phionyx_gate.model.policy import Policy
from phionyx_gate.observe import caches
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.observe.git.store import unwritable
from phionyx_gate.observe.paths import within
from phionyx_gate.observe.sandbox import environment, ignored, location, packages
from phionyx_gate.observe.sandbox.copy import SUPERVISED, Copy
from phionyx_gate.observe.sandbox.layout import Layout
from phionyx_gate.observe.sandbox.limitations import Limitations
from phionyx_gate.observe.sandbox.plain import PlainCopy
from phionyx_gate.observe.sandbox.plan import CopyPlan
from phionyx_gate.observe.sandbox.private_git import PrivateGit
from phionyx_gate.observe.sandbox.selection import choose_backend
from phionyx_gate.observe.sandbox.stamps import stamp_of
from phionyx_gate.observe.sandbox.supervision import Mishaps, Services
from phionyx_gate.observe.sandbox.turns import Turns
from phionyx_gate.observe.sandbox.workspace import Workspace

_SCRATCH = "scratch"


class Sandbox:
    def __init__(
        self, repo: Repository, policy: Policy, cancelled: threading.Event | None = None, *, retry: bool = False
    ) -> None:
        """`retry`: whether to try the back ends again, whatever is remembered of them."""
        self._repo, self._cancelled = repo, cancelled
        self._cache = os.path.realpath(caches.writable_cache(str(repo.root)))
        chosen, self.passed_over = choose_backend(policy, self._cache, fresh=retry)
        self.gap = chosen if isinstance(chosen, Gap) else None
        """Why nothing can run here."""
        self._backend = PlainCopy("not chosen") if isinstance(chosen, Gap) else chosen
        self.isolated, self.sealed = self._backend.isolated, self._backend.is_sealed
        self.reaches_services, self.warm_up = self._backend.reaches_services, self._backend.warm_up
        # The worktrees of one repository share its services, such as a database, so they share this lock.
        shared = os.path.basename(places.cache_folder(repo.objects.common_dir))
        lock = os.path.join(os.path.dirname(self._cache), f"{shared}.turn")
        self.turns = Turns(lock, cancelled, confined=not self.reaches_services)
        # A CI job's checkout keeps its token in git's settings.
        secrets = [places.home(), "~/.phionyx", *[os.path.join(repo.objects.common_dir, "config")] * policy.in_ci]
        self._hidden = tuple(os.path.realpath(os.path.expanduser(path)) for path in secrets)
        self._services = Services(policy.test_setup, policy.test_teardown)
        self.mishaps = Mishaps()
        self._oversized: set[str] = set()
        self._lock = threading.Lock()
        self._extras: list[ignored.Extra] | None = None
        self._git: PrivateGit | None = None

    @property
    def note(self) -> str:
        """Where the tests run, and what has gone wrong around them so far."""
        left_out = [] if self.isolated else sorted(self._oversized)
        without = [f"too large to copy, and left out: {', '.join(left_out[:3])}"] if left_out else []
        return "; ".join([self._backend.note, *without, *self.mishaps.lines[:1]])

    @property
    def shares_nothing(self) -> bool:
        """Whether a run can meet nobody else's in a service or on a port, as far as is known."""
        return self.sealed or self.turns.side_by_side

    @property
    def side_by_side(self) -> bool:
        """Whether runs may go at the same time."""
        return self.shares_nothing and (self.sealed or not self._has_one_copy)

    @property
    def limitations(self) -> Limitations:
        return Limitations(self._repo, self._copies, self._backend, self._oversized)

    def fingerprint(self) -> str:
        """Of what, beside the tree, may alter outcomes: the back end, setup, environment and ignored files."""
        root = str(self._repo.root)
        extras, named = list(ignored.describe(root, self._ignored())), environment.named_files(root)
        facts = (self._backend.note, self._services, environment.lasting(), extras, stamp_of(named, root))
        return hashlib.sha256(ascii(facts).encode()).hexdigest()

    @contextmanager
    def workspace(self, tree: str, role: str, hidden: Collection[str] = ()) -> Iterator[Workspace]:
        """The tree laid out in the folder kept for that role, without the ignored files in `hidden`."""
        if self._cancelled and self._cancelled.is_set():
            raise CancelledError
        if self.gap:
            raise GateError("Nothing can run", self.gap.what, self.gap.fix, "docs/isolation.md")
        with ExitStack() as stack:
            try:
                slot = stack.enter_context(self._slot(role))
                for leavings in (_SCRATCH, SUPERVISED):  # Raw reports and logs, in which nothing is masked.
                    stack.callback(caches.remove, os.path.join(slot, leavings))
                copy = self._prepare(slot, tree, hidden)
            except OSError as error:
                raise unwritable(error) from error
            yield copy

    @cached_property
    def _copies(self) -> str:
        if self._backend.mounted_in_place:
            return os.path.join(self._cache, caches.COPIES)
        return location.ordinary_folder(self._cache)

    @cached_property
    def _installed(self) -> dict[str, dict[str, caches.Stock]]:
        """The packages to copy. None where they can be mounted, or would fill the disk."""
        if self._backend.mounted_in_place:
            return {}
        paths = [extra.path for extra in self._ignored() if extra.kind is ignored.ExtraKind.PACKAGE]
        found = {path: packages.parts(str(self._repo.root), path) for path in paths}
        return found if _amount(found).size < shutil.disk_usage(self._copies).free // 4 else {}

    @property
    def _has_one_copy(self) -> bool:
        """Many packages are copied only once, so all runs then use the copy that holds them."""
        entries, size = _amount(self._installed)
        return entries > ignored.SMALL.entries or size > ignored.SMALL.size

    @contextmanager
    def _slot(self, role: str) -> Iterator[str]:
        owner = "all" if self._has_one_copy else "".join(filter(str.isalnum, role))
        name, copies = f"{owner}-{self._backend.name.lower()}", self._copies
        os.makedirs(copies, exist_ok=True)
        for number in itertools.count():
            slot = os.path.join(copies, f"{name}-{number}")
            with files.locked_if_free(f"{slot}.lock") as held:
                if held:
                    os.utime(f"{slot}.lock")
                    caches.prune_when_due(self._cache)
                    yield slot
                    return

    def _prepare(self, slot: str, tree: str, hidden: Collection[str]) -> Copy:
        origin = self._repo.root
        with self._lock:
            git = self._git = self._git or PrivateGit(self._repo)
        layout, mirror = Layout(slot, origin.name or "project"), Layout(os.path.join(slot, "outside"), "root")
        plan = CopyPlan(
            str(origin), self._backend.mounted_in_place, "" if self.isolated else mirror.copy, self._installed
        )
        plan.add_tree(self._repo, tree)
        plan.add_extras(self._ignored(), hidden)
        git.borrow(plan)
        layout.lay(plan)
        git.write(plan, layout.copy, layout.index())
        if plan.mirrored:
            self._lay_mirror(mirror, plan.mirrored)
        scratch, cache = Path(slot, _SCRATCH), Path(slot, "cache")
        caches.remove(str(scratch))
        for folder in (scratch, cache):
            folder.mkdir(exist_ok=True)
        backend, copy, turns = self._backend, Path(layout.copy), None if self.sealed else self.turns
        root = origin if backend.mounted_in_place else copy
        return Copy(
            backend,
            plan,
            self._hidden,
            turns,
            self._cancelled,
            self._services,
            self.mishaps,
            root=root,
            copy=copy,
            origin=origin,
            scratch=scratch,
            cache=cache,
            causes=backend.causes,
        )

    def _lay_mirror(self, mirror: Layout, links: Mapping[str, str]) -> None:
        """Copies what the links reach, but for a folder that holds the project or the copies themselves."""
        ours = (str(self._repo.root), self._cache, self._copies)
        enclosing = {place for place in links.values() if any(within(own, place) for own in ours)}
        found = ignored.extras("/", sorted(place[1:] for place in {*links.values()} - enclosing), self._room())
        plan = CopyPlan("/", can_mount=False, mirror=mirror.copy)
        plan.add_extras(found, ())
        mirror.lay(plan)
        left_out = enclosing | {f"/{path}" for path in _oversized(found)}
        with self._lock:
            self._oversized.update(link for link, place in links.items() if place in left_out)

    def _ignored(self) -> list[ignored.Extra]:
        with self._lock:
            if self._extras is None:
                self._extras = ignored.extras(str(self._repo.root), ignored.ignored_paths(self._repo), self._room())
                self._oversized.update(_oversized(self._extras))
            return self._extras

    def _room(self) -> ignored.Amount:
        """Less on a disk that is nearly full, since a verdict makes several copies."""
        room = ignored.ROOM_WITH_MOUNTS if self._backend.mounted_in_place else ignored.ROOM_WITHOUT_MOUNTS
        return room._replace(size=min(room.size, shutil.disk_usage(self._cache).free // 10))


def _amount(installed: Mapping[str, Mapping[str, caches.Stock]]) -> ignored.Amount:
    stocks = [stock for parts in installed.values() for stock in parts.values()]
    return ignored.Amount(sum(stock.entries for stock in stocks), sum(stock.size for stock in stocks))


def _oversized(extras: Iterable[ignored.Extra]) -> Iterator[str]:
    return (extra.path for extra in extras if extra.kind is ignored.ExtraKind.OVERSIZED)
