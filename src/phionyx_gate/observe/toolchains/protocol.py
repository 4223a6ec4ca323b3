"""What the matrix asks of a test runner, and what it gets back."""

from dataclasses import replace
from enum import StrEnum

from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.runs import Outcome
from phionyx_gate.observe.sandbox.refusal import Refusal

Site = tuple[str, int]
"""A path from the repository's root, and a line in a function that was entered. Line 0: the file was loaded or read.

A file that was read outside the repository has its absolute path.
"""

AS_TEXT = -1
"""In place of a line: a source file was read, not run."""

OUTSIDE_TESTS = "(outside any test)"
"""The name of a failure beside tests that did run. As a group, it would stand in for a test that was deleted."""

MISSHAPEN = (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError)
"""What reading a document raises when it has another shape. The tests can write to a probe's report too."""


@frozen
class RunRequest:
    """A runner may run more than is asked for, never less."""

    seconds: float
    files: tuple[str, ...] | None = None
    """The test files to run, some of which may not exist in this tree. None for the whole suite."""
    only: frozenset[str] | None = None
    """Ids of the only tests in `files` that are wanted."""
    without: frozenset[str] = frozenset()
    """Ids of tests that need not run."""
    first: frozenset[str] = frozenset()
    """Ids and files that are likeliest to matter, should time run out."""
    related_to: tuple[str, ...] | None = None
    """Changed files. A runner that can tell which tests depend on them may run those alone."""
    lenient_imports: bool = False
    """Each import of a test file may fail on its own."""
    parallel: bool | None = None
    """Whether the tests take long enough to repay starting workers. None when that is not known."""
    trace: bool = True
    """False to measure no coverage at all, so that the tests run as they do for the user."""
    untraced: frozenset[str] = frozenset()
    """Ids of tests whose coverage need not be measured."""


@frozen
class Result:
    id: str
    """`path::name`, the same on every tree. A result that stands for many tests has their file or folder as its id."""
    outcome: Outcome
    path: str
    """The file that defines the test, from the repository's root."""
    line: int | None = None
    """A line of the test's definition."""
    group: bool = False
    """It stands for every test under its id, as when a file does not load or a package does not compile."""
    message: str = ""
    """One line that says how it failed."""
    detail: str = ""
    """The traceback or diff."""
    place: Site | None = None
    """Where it failed, or where the compile error is."""
    name_error: bool = False
    """It failed on a missing name or a call that does not fit, rather than on a value."""
    unexpected_success: bool = False
    """It failed only for passing when it was marked as failing."""
    refusals: tuple[Refusal, ...] | None = None
    """What the system refused it, by the error that ended it. None when only its output can tell."""
    coverage: frozenset[Site] | None = None
    """What it ran and opened, or what its file or package did. None when that was not measured."""
    opaque: bool = False
    """It started a program whose coverage cannot be seen."""
    seconds: float = 0.0
    in_browser: bool = False

    @property
    def failed(self) -> bool:
        return self.outcome is Outcome.FAILED


class Ending(StrEnum):
    COMPLETE = "complete"
    TIMED_OUT = "timed_out"
    CRASHED = "crashed"
    """The runner started, and ended without a whole report."""
    UNAVAILABLE = "unavailable"
    """The toolchain or the project's dependencies are missing."""


@frozen
class Report:
    ending: Ending
    results: tuple[Result, ...] = ()
    """Also those that came before a timeout or a crash."""
    problem: str = ""
    """Why it did not complete, in one line."""
    fix: str = ""
    """The command or setting that mends that."""
    left_out: frozenset[str] = frozenset()
    """Ids of tests that were found, and not run because the request did not want them."""
    narrowed: bool = False
    """The runner chose tests by `related_to`."""
    startup: frozenset[Site] = frozenset()
    """What ran outside any test, as on import."""
    unfinished: frozenset[str] = frozenset()
    """Ids of the tests that were running when time ran out."""
    measured: frozenset[str] | None = None
    """Suffixes of the source files that coverage can see into, such as ".py". None for all."""

    def flooded(self) -> "Report":
        """Cut short as by a timeout, which accuses nobody."""
        problem = "the tests printed more than 10 MB"
        return replace(self, ending=Ending.TIMED_OUT, problem=problem, fix="Make them print less.")
