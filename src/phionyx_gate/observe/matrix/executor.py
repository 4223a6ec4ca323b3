"""Runs tests on trees within a time budget, and keeps each pass for as long as all that it rested on stays."""

import threading
import time
from collections.abc import Callable, Collection
from dataclasses import field, replace
from enum import StrEnum
from functools import cached_property

from phionyx_gate.masking import mask
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.policy import Policy
from phionyx_gate.model.runs import Outcome
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.observe.matrix.cell import Cell, file_of, is_plain_run
from phionyx_gate.observe.matrix.coverage_map import CoverageMap
from phionyx_gate.observe.matrix.obstacles import met_another_run
from phionyx_gate.observe.matrix.outside import stamp_outside
from phionyx_gate.observe.matrix.run_cache import RunCache, packed, unpacked
from phionyx_gate.observe.sandbox.sandbox import Sandbox
from phionyx_gate.observe.sandbox.stamps import stamp_of
from phionyx_gate.observe.toolchains.protocol import Ending, Report, RunRequest
from phionyx_gate.observe.toolchains.runner import Runner


class Role(StrEnum):
    """The four runs of the matrix: which tests, on which code."""

    OLD_ON_OLD = "old tests on the old code"
    NEW_ON_OLD = "new tests on the old code"
    OLD_ON_NEW = "old tests on the new code"
    NEW_ON_NEW = "tests on the new code"


@frozen
class Setup:
    """A tree, and how its tests are to be run."""

    tree: str
    role: Role = field(compare=False, repr=False)
    """Setups that differ in nothing else are equal, and share their results."""
    left_out: tuple[str, ...] = ()
    """Test support that git ignores."""
    lenient: bool = False


class Executor:
    """All the runs of one verdict."""

    def __init__(
        self,
        repo: Repository,
        policy: Policy,
        sandbox: Sandbox,
        seconds: float,
        *,
        fresh: bool,
        hurried: bool,
        progress: Callable[[str], None],
        cancelled: threading.Event,
        began: float | None = None,
    ) -> None:
        """`began`: the monotonic time from which the `seconds` count, if not now."""
        self.repo, self.policy, self.sandbox = repo, policy, sandbox
        self.seconds, self.progress = seconds, progress
        self.fresh, self.hurried, self._cancelled = fresh, hurried, cancelled
        self.cache = RunCache(repo.root)
        self._deadline = (began or time.monotonic()) + seconds
        self._cells: dict[tuple[str, str, Setup], Cell] = {}
        self._identities: dict[tuple[str, str], tuple[str, ...]] = {}

    @property
    def left(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    @cached_property
    def surroundings(self) -> str:
        """With the day, since tests can read the clock."""
        return f"{self.sandbox.fingerprint()} {time.strftime('%F')}"

    def identity(self, runner: Runner) -> tuple[str, ...]:
        """Changes whenever the runner might give other outcomes on the same tree, in the same surroundings."""
        key = (runner.name, runner.folder)
        if key not in self._identities:
            inputs = stamp_of(self.cache.get("inputs", *key) or (), str(self.repo.root))
            self._identities[key] = (*key, runner.settings(), stamp_outside(self.repo, runner), inputs)
        return self._identities[key]

    def cell(self, runner: Runner, setup: Setup) -> Cell:
        key = (runner.name, runner.folder, setup)
        if key not in self._cells:
            kept = None if self.fresh else self.cache.get(*self.key(runner, setup))
            self._cells[key] = Cell(setup.tree, unpacked(kept[0]), *kept[1:]) if kept else Cell(setup.tree)
        return self._cells[key]

    def fill(self, runner: Runner, setup: Setup, request: RunRequest, known: CoverageMap) -> Cell:
        """Runs what the request wants and the cell lacks."""
        cell = self.cell(runner, setup)
        rest = request if is_plain_run(request) and not cell.from_plain_run else _still_wanted(cell, request)
        if rest and not cell.fault:
            self._take(runner, setup, rest, known)
            # It may pass only because the tests that were kept did not run before it.
            if mended := {test for test in cell.failed_before if cell.outcome(test) is Outcome.PASSED}:
                cell.failed_before -= mended
                if rest is not request:
                    cell.from_plain_run = False
                    self._take(runner, setup, request, known)
            self.keep(runner, setup)
        return cell

    def _take(self, runner: Runner, setup: Setup, request: RunRequest, known: CoverageMap) -> None:
        cell, start = self.cell(runner, setup), time.monotonic()
        cell.take(request, known.completed(self.run(runner, setup, request), request.untraced))
        cell.seconds = max(cell.seconds, time.monotonic() - start)

    def run(self, runner: Runner, setup: Setup, request: RunRequest) -> Report:
        """Runs it whatever is known."""
        if not self.left:
            return Report(Ending.TIMED_OUT)
        self.progress(f"{runner.name}: {setup.role}")
        with self.sandbox.workspace(setup.tree, setup.role.name.lower(), setup.left_out) as workspace:
            seconds = min(request.seconds, self.left)
            report = runner.run(workspace, replace(request, seconds=seconds, lenient_imports=setup.lenient))
        if met_another_run(report, workspace, self.sandbox):
            return self.run(runner, setup, request)
        self._note_inputs(runner, report)
        if gap := workspace.gap:
            return Report(Ending.UNAVAILABLE, problem=gap.what, fix=gap.fix)
        return _masked(report.flooded() if workspace.flooded else report)

    def _note_inputs(self, runner: Runner, report: Report) -> None:
        """The files outside the project that tests opened. They are part of the runner's identity from now on."""
        sites = report.startup.union(*(test.coverage or () for test in report.results))
        if opened := {path for path, _ in sites if path.startswith("/")}:
            key = ("inputs", runner.name, runner.folder)
            self.cache.put(opened.union(self.cache.get(*key) or ()), *key)

    def together(self, jobs: Collection[Callable[[], object]]) -> None:
        """Side by side, where they cannot meet in a database or on a port."""
        if len(jobs) < 2 or not self.sandbox.side_by_side:
            for job in jobs:
                job()
            return
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(len(jobs)) as pool:
            try:
                for started in [pool.submit(job) for job in jobs]:
                    started.result()
            except BaseException:
                self._cancelled.set()
                raise

    def key(self, runner: Runner, setup: Setup) -> tuple[object, ...]:
        return ("passes", self.identity(runner), self.surroundings, setup)

    def keep(self, runner: Runner, setup: Setup) -> None:
        """Caches the passes. A failure is not kept: a service may have been started since."""
        cell = self.cell(runner, setup)
        passes = packed(result for result in cell.results.values() if result.outcome is not Outcome.FAILED)
        failed = {result.id for result in cell.failures if not result.group}
        all_loaded = len(failed) == len(cell.failures)
        known = (passes, cell.waiting | failed, cell.listed if all_loaded else set(), cell.startup, cell.measured)
        history = (cell.from_plain_run and all_loaded, cell.failed_before | failed)
        self.cache.put((*known, *history), *self.key(runner, setup))


def _masked(report: Report) -> Report:
    """Before anything shortens or keeps what the tests said."""
    results = (
        replace(test, message=mask(test.message), detail=mask(test.detail)) if test.message or test.detail else test
        for test in report.results
    )
    return replace(report, results=tuple(results), problem=mask(report.problem))


def _still_wanted(cell: Cell, request: RunRequest) -> RunRequest | None:
    without = request.without | cell.results.keys()
    if request.only is not None:
        only = frozenset(test for test in request.only - without if cell.outcome(test) is Outcome.NOT_RUN)
        return replace(request, only=only, files=tuple(sorted(set(map(file_of, only))))) if only else None
    if request.files is None and cell.listed is not None:
        return replace(request, without=without)
    wanted = {file_of(test) for test in cell.waiting - without}
    if request.files is not None:
        wanted = {file for file in request.files if file in wanted or not cell.lists([file])}
    return replace(request, files=tuple(sorted(wanted)), without=without) if wanted else None
