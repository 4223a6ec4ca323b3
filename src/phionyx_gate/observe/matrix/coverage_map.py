"""What each test ran and opened the last time that it ran, carried forward from tree to tree."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace

from phionyx_gate.model.change import Change, UnitKind
from phionyx_gate.model.runs import Outcome
from phionyx_gate.observe.matrix.cell import Cell, file_of
from phionyx_gate.observe.matrix.run_cache import RunCache, packed, unpacked
from phionyx_gate.observe.source.outline import Definition
from phionyx_gate.observe.source.tree import Trees
from phionyx_gate.observe.toolchains.protocol import Ending, Report, Result, RunRequest, Site
from phionyx_gate.observe.toolchains.runner import Runner


@dataclass
class CoverageMap:
    tree: str = ""
    """The tree that the lines refer to."""
    tests: dict[str, Result] = field(default_factory=dict)
    startup: frozenset[Site] = frozenset()
    stale: set[str] = field(default_factory=set)
    """Tests that a change may have led elsewhere, and changed files of tests, that have not run since."""
    complete: bool = False
    """It knows every test of the suite."""
    overran: float = 0.0
    """Seconds that the whole suite is known to take at least."""
    related_overran: float = 0.0
    """The same for the tests that the runner finds related to a change."""
    slow: dict[str, float] = field(default_factory=dict)
    """Tests that were running when time ran out, and for about how long they had."""
    misses: int = 0
    """Runs that timed out since the last that was whole."""
    longest: float = 0.0
    """Seconds of a long recent run, with its start-up."""

    @classmethod
    def load(cls, cache: RunCache, runner: Runner) -> "CoverageMap":
        kept = cache.get(*_key(runner))
        return cls(kept[0], unpacked(kept[1]), *kept[2:]) if kept else cls()

    def save(self, cache: RunCache, runner: Runner) -> None:
        tests = packed(
            _without_failure(test) if test.outcome is Outcome.FAILED else test for test in self.tests.values()
        )
        cache.put((self.tree, tests, *(getattr(self, field.name) for field in fields(self)[2:])), *_key(runner))

    @property
    def sites(self) -> frozenset[Site]:
        return self.startup.union(*(test.coverage or () for test in self.tests.values()))

    def seconds(self, tests: Iterable[str]) -> float:
        return sum(self.tests[test].seconds if test in self.tests else self.slow.get(test, 0.0) for test in tests)

    def move(self, drift: Change, trees: Trees) -> None:
        """Follows the definitions of changed files to their new lines."""
        paths = {file.path for file in drift.files}
        moved = _moved([site for site in self.sites if site[0] in paths and site[1] > 0], drift, trees)
        self.tree, self.startup = drift.tree, _through(self.startup, moved)
        for test in list(self.tests.values()):
            if test.coverage and not test.coverage.isdisjoint(moved):
                self.tests[test.id] = replace(test, coverage=_through(test.coverage, moved))

    def learn(self, cell: Cell) -> None:
        def remains(test: str) -> bool:
            return test not in cell.results and (test in cell.waiting or not cell.lists([file_of(test)]))

        self.tests = {test: seen for test, seen in self.tests.items() if remains(test)} | cell.results
        self.stale = set(filter(remains, self.stale)) | (cell.waiting - self.tests.keys())
        self.slow = {test: seconds for test, seconds in self.slow.items() if remains(test)}
        self.startup = cell.startup if cell.listed is None and not cell.waiting else self.startup | cell.startup
        self.complete = (self.complete or cell.listed is None) and cell.fault is None
        self.tree = cell.tree

    def completed(self, report: Report, untraced: frozenset[str]) -> Report:
        """Gives the tests that ran without tracing the coverage that they are known to have."""
        if not untraced:
            return report
        results = (
            replace(test, coverage=self.tests[test.id].coverage)
            if test.coverage is None and test.id in untraced
            else test
            for test in report.results
        )
        return replace(report, results=tuple(results), startup=report.startup | self.startup)

    def time(self, cell: Cell, request: RunRequest) -> None:
        """Notes how long a run took, or that it did not fit."""
        if cell.fault:
            self._time_out(cell.fault, request)
        elif cell.seconds:
            self.longest = max(self.longest / 2, cell.seconds)
            if cell.listed is None and not cell.waiting:
                self.overran, self.misses = cell.seconds, 0
                self.related_overran = min(self.related_overran, cell.seconds)

    def _time_out(self, fault: Report, request: RunRequest) -> None:
        # A test that was once quick hangs on a bug, and a first build is slow only once. Neither is a slow suite.
        if fault.ending is not Ending.TIMED_OUT or fault.problem or not fault.unfinished.isdisjoint(self.tests):
            return
        self.misses += 1
        if fault.results or fault.unfinished or self.misses > 1:
            self.overran = max(self.overran, request.seconds)
            if request.related_to is not None:
                self.related_overran = request.seconds
        self.slow |= dict.fromkeys(fault.unfinished, request.seconds - sum(test.seconds for test in fault.results))


def _without_failure(test: Result) -> Result:
    """How it failed is of no use to a later run."""
    bare = Result(test.id, test.outcome, test.path, test.line, test.group)
    return replace(bare, coverage=test.coverage, opaque=test.opaque, seconds=test.seconds)


def _key(runner: Runner) -> tuple[str, ...]:
    return ("coverage", runner.name, runner.folder, runner.settings(), *(field.name for field in fields(CoverageMap)))


def _through(sites: frozenset[Site], moved: Mapping[Site, Site]) -> frozenset[Site]:
    return frozenset(moved.get(site, site) for site in sites)


def _moved(sites: list[Site], drift: Change, trees: Trees) -> dict[Site, Site]:
    moved = {}
    for path in {path for path, _ in sites}:
        old, new = trees(drift.base.tree).outline(path), trees(drift.tree).outline(path)
        twins = _twins(old.definitions, new.definitions) if old and new else {}
        for site in (site for site in sites if site[0] == path):
            before = old.at(site[1]) if old else None
            after = twins.get(before) if before else None
            if before and after:
                offset = 0 if before.kind is UnitKind.FUNCTION else site[1] - before.span.first
                moved[site] = (path, min(after.span.first + offset, after.span.last))
            else:
                moved[site] = (path, 0)
    return {old: new for old, new in moved.items() if old != new}


def _twins(old: Iterable[Definition], new: Iterable[Definition]) -> dict[Definition, Definition]:
    """Namesakes, such as a property and its setter, are paired in order."""
    namesakes: dict[str, list[Definition]] = {}
    for definition in new:
        namesakes.setdefault(definition.name, []).append(definition)
    return {before: namesakes[before.name].pop(0) for before in old if namesakes.get(before.name)}
