"""Copies of the project to run tests in: under bubblewrap where it works, and else plain."""

import hashlib
import itertools
import os
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from phionyx_gate import places
from phionyx_gate.model.errors import CancelledError, GateError
from phionyx_gate.model.policy import Isolation, Policy
from phionyx_gate.observe import caches
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.observe.git.store import unwritable
from phionyx_gate.observe.sandbox import bubblewrap, environment, ignored, process
from phionyx_gate.observe.sandbox.layout import Layout
from phionyx_gate.observe.sandbox.plan import Plan
from phionyx_gate.observe.sandbox.private_git import PrivateGit
from phionyx_gate.observe.sandbox.workspace import Command, Exit, Workspace

_TURN_CHECK = 0.01


class Sandbox:
    def __init__(self, repo: Repository, policy: Policy, cancelled: threading.Event | None = None) -> None:
        self._repo, self._cancelled = repo, cancelled
        self._cache = os.path.realpath(caches.writable_cache(str(repo.root)))
        obstacle = "as the settings ask" if policy.sandbox is Isolation.COPY else bubblewrap.obstacle(self._cache)
        if obstacle and policy.sandbox is Isolation.REQUIRED:
            raise GateError(
                "The policy requires isolation, and there is none",
                obstacle,
                'Install bubblewrap and let it make user namespaces, or commit `sandbox = "auto"`.',
                "docs/isolation.md",
            )
        self.isolated = not obstacle
        self.sealed = self.isolated and not policy.network
        self.note = f"plain copy ({obstacle})" if obstacle else f"bubblewrap, {'no' if self.sealed else 'with'} network"
        self._lock = threading.Lock()
        self._extras: list[ignored.Extra] | None = None
        self._git: PrivateGit | None = None

    def fingerprint(self) -> str:
        """Of what, beside the tree, may alter outcomes: the kind of sandbox, the environment, the ignored files."""
        files = list(ignored.describe(str(self._repo.root), self._ignored()))
        return hashlib.sha256(ascii((self.isolated, self.sealed, environment.lasting(), files)).encode()).hexdigest()

    @contextmanager
    def workspace(self, tree: str, role: str, hide: Collection[str] = ()) -> Iterator[Workspace]:
        """The tree laid out in the folder kept for that role, without the ignored files in `hide`."""
        if self._cancelled and self._cancelled.is_set():
            raise CancelledError
        with ExitStack() as stack:
            try:
                slot = stack.enter_context(self._slot(role))
                copy = self._prepare(slot, tree, hide)
            except OSError as error:
                raise unwritable(error) from error
            yield copy

    @contextmanager
    def _slot(self, role: str) -> Iterator[str]:
        # Bytecode and build caches hold the paths that they were made under, so the two kinds share no folder.
        name = "".join(filter(str.isalnum, role)) + ("-isolated" if self.isolated else "-plain")
        copies = os.path.join(self._cache, caches.COPIES)
        os.makedirs(copies, exist_ok=True)
        for number in itertools.count():
            slot = os.path.join(copies, f"{name}-{number}")
            if (lock := caches.try_lock(f"{slot}.lock")) is not None:
                with open(lock, "rb"):
                    os.utime(lock)
                    caches.prune_when_due(self._cache)
                    yield slot
                return

    def _prepare(self, slot: str, tree: str, hide: Collection[str]) -> "Copy":
        origin = self._repo.root
        with self._lock:
            git = self._git = self._git or PrivateGit(self._repo)
        plan = Plan(str(origin), self.isolated)
        plan.add_tree(self._repo, tree)
        plan.add_extras(self._ignored(), hide)
        git.borrow(plan)
        layout = Layout(slot, origin.name or "project")
        layout.lay(plan)
        git.write(plan, layout.copy, layout.index())
        scratch, cache = Path(slot, "scratch"), Path(slot, "cache")
        caches.remove(str(scratch))
        for folder in (scratch, cache):
            folder.mkdir(exist_ok=True)
        # The worktrees of one repository share its services, such as a database, so they share this lock.
        shared = os.path.basename(places.cache_folder(self._repo.objects.common_dir))
        turn = None if self.sealed else os.path.join(os.path.dirname(self._cache), f"{shared}.turn")
        return Copy(Path(layout.copy), origin, scratch, cache, self.isolated, plan, turn, self._cancelled)

    def _ignored(self) -> list[ignored.Extra]:
        with self._lock:
            if self._extras is None:
                self._extras = ignored.extras(self._repo)
            return self._extras


@dataclass
class Copy:
    """The `Workspace` of both kinds."""

    copy: Path
    origin: Path
    scratch: Path
    cache: Path
    isolated: bool
    plan: Plan
    turn: str | None
    """The lock of runs that can reach the network, and so go one at a time."""
    cancelled: threading.Event | None
    flooded: bool = False

    @property
    def root(self) -> Path:
        return self.origin if self.isolated else self.copy

    def run(self, command: Command) -> Exit:
        deadline = time.monotonic() + command.seconds
        if not (self.copy / command.folder).is_dir():
            return Exit(127, f"There is no folder {command.folder} in this tree.")
        folder = str(self.root / command.folder)
        env = {**environment.inherited(), "PWD": folder, **command.env}
        if not self.isolated:
            env = environment.redirected(env, str(self.origin), str(self.copy), str(self.scratch.parent))
        argv = process.limited(command.argv)
        if self.isolated:
            view = bubblewrap.View(
                root=str(self.origin),
                copy=str(self.copy),
                writable=(str(self.scratch), str(self.cache)),
                lent=self.plan.lent,
                reads=(*map(str, command.reads), *self.plan.reads),
                network=self.turn is not None,
            )
            argv = [*bubblewrap.wrap(view, command.argv[0], folder, env), *argv]
        with ExitStack() as stack:
            if not self._take_turn(stack, deadline):
                return Exit(None, "Time ran out before this could start.")
            done = process.supervise(argv, str(self.copy / command.folder), env, deadline, self.cancelled)
        self.flooded |= done.flooded
        # When bubblewrap itself gives up, the command never started, which must not pass for a failing one.
        unstarted = self.isolated and done.code == 1 and done.output.startswith("bwrap: ")
        return Exit(127, done.output) if unstarted else done

    def _take_turn(self, stack: ExitStack, deadline: float) -> bool:
        while time.monotonic() < deadline:
            if self.cancelled and self.cancelled.is_set():
                raise CancelledError
            if not self.turn:
                return True
            if (lock := caches.try_lock(self.turn)) is not None:
                stack.callback(os.close, lock)
                os.utime(lock)
                return True
            time.sleep(_TURN_CHECK)
        return False
