"""What is known of the tests on one tree."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from phionyx_gate.model.runs import Outcome
from phionyx_gate.observe.toolchains.protocol import Ending, Report, Result, RunRequest, Site


def file_of(test: str) -> str:
    return test.partition("::")[0]


def is_under(test: str, group: str) -> bool:
    """Whether a test belongs to a class, a file, a folder or the whole project."""
    return not group or test == group or test.startswith((f"{group}::", f"{group}/"))


def is_named(test: str, name: str) -> bool:
    """Whether a user's name for a folder, a file, a class or a test takes this test in."""
    return is_under(test, name) or test.startswith(f"{name}[")


def is_unseen(test: Result) -> bool:
    """Whether it may have run more than its coverage shows."""
    return test.coverage is None or test.opaque


def is_plain_run(request: RunRequest) -> bool:
    """The whole suite, in its own order and with its own workers, as the user runs it."""
    chooses = (request.files, request.only, request.related_to) != (None, None, None) or request.without
    return not (chooses or request.first or request.parallel)


@dataclass
class Cell:
    """Filled in run by run, and from the cache."""

    tree: str
    results: dict[str, Result] = field(default_factory=dict)
    waiting: set[str] = field(default_factory=set)
    """Tests that are known to exist, and have no result."""
    listed: set[str] | None = field(default_factory=set)
    """The files whose tests are all known. None when that is so of the whole suite."""
    startup: frozenset[Site] = frozenset()
    measured: frozenset[str] | None = None
    from_plain_run: bool = False
    """Its passes are those of one plain run. Tests that pass apart may well fail together."""
    failed_before: set[str] = field(default_factory=set)
    """Tests that failed on this tree in an earlier verdict."""
    confirmed: set[str] = field(default_factory=set)
    """Failures that an earlier verdict has tried again already."""
    fault: Report | None = None
    """The run that did not complete, if one did not."""
    narrowed: bool = False
    absent: set[str] = field(default_factory=set)
    """Tests that were asked for by name, and are not there."""
    seconds: float = 0.0
    """The longest run so far."""

    def take(self, request: RunRequest, report: Report) -> None:
        self.results.update((result.id, result) for result in report.results)
        if report.ending is Ending.COMPLETE and not report.narrowed:
            self.absent |= (request.only or set()) - report.left_out - self.results.keys()
        self.waiting = (self.waiting | report.left_out) - self.results.keys() - self.absent
        self.startup |= report.startup
        self.measured = report.measured if report.results else self.measured
        self.narrowed |= report.narrowed
        if is_plain_run(request):
            self.from_plain_run = report.ending is Ending.COMPLETE
        if report.ending is not Ending.COMPLETE:
            self.fault = self.fault or report
        elif report.narrowed or (request.only is not None and not report.left_out):
            return
        elif request.files is None:
            self.listed = None
        elif self.listed is not None:
            self.listed.update(request.files)

    def inherit(self, earlier: "Cell", stale: Collection[str]) -> None:
        """Takes over the passes on a tree that differs in nothing that they ran or read."""
        if earlier is self or self.results:
            return
        self.results = {
            test: result
            for test, result in earlier.results.items()
            if test not in stale and result.outcome is not Outcome.FAILED
        }
        self.waiting = (earlier.waiting | earlier.results.keys()) - self.results.keys()
        self.listed = None if earlier.listed is None else set(earlier.listed)
        self.startup, self.measured = earlier.startup, earlier.measured
        self.from_plain_run, self.failed_before = earlier.from_plain_run, set(earlier.failed_before)

    def lists(self, files: Iterable[str] | None) -> bool:
        return self.listed is None or (files is not None and self.listed.issuperset(files))

    @property
    def failures(self) -> list[Result]:
        return self.that(Outcome.FAILED)

    def that(self, outcome: Outcome) -> list[Result]:
        return [result for result in self.results.values() if result.outcome is outcome]

    def result(self, test: str) -> Result | None:
        """Its own result, or that of the file or package that failed to load or was skipped."""
        if test in self.results:
            return self.results[test]
        folders = file_of(test).split("/")
        groups = (self.results.get("/".join(folders[:depth])) for depth in range(len(folders), -1, -1))
        return next((group for group in groups if group and group.group), None)

    def outcome(self, test: str) -> Outcome:
        if result := self.result(test):
            return result.outcome
        unlisted = test not in self.waiting and self.lists([file_of(test)])
        return Outcome.ABSENT if unlisted or test in self.absent else Outcome.NOT_RUN

    def under(self, group: str) -> list[Result]:
        return [result for result in self.results.values() if is_under(result.id, group)]
