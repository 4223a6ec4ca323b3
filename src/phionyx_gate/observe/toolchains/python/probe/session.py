"""The start and the end of one run of tests. A command may make several, in as many processes."""

from __future__ import annotations

import os
from functools import lru_cache

from . import children, installed, journal, lenient, plan, refusals
from .coverage import COVERAGE


@lru_cache(maxsize=None)
def prepare() -> None:
    """Before any test is loaded."""
    refusals.watch()
    if plan.PLAN["lenient_imports"]:
        lenient.install()


def take_over() -> None:
    """From here on, what this process starts is a test's child, and gets the variables that the user's would."""
    children.LOG.start_own()
    for name in (plan.DUTY, *plan.PLAN["for_launchers"]):
        os.environ.pop(name, None)


def share(*files: str) -> set[tuple[str, int]]:
    """Gives what has run outside any test to the tests of these files, or with "" to all, and returns it."""
    sites = COVERAGE.take()
    # What other modules ran on import is theirs, not that of whichever file happened to import them first.
    others = set().union(*(ran for module, ran in COVERAGE.take_lasting().items() if not module or module not in files))
    journal.share("", others)
    for file in set(files):
        journal.share(file, sites - others)
    return sites


def end(problem: str = "") -> None:
    """`problem`: why it did not finish."""
    COVERAGE.pause()
    if stray := installed.stray(COVERAGE.strays):
        unavailable(f"the tests import {stray} in place of the copy", "Install the project with `pip install -e .`.")
    journal.emit("memoised", COVERAGE.memoised())
    journal.emit("end", problem=problem)


def end_refused(error: BaseException) -> bool:
    """Ends a run that isolation kept from starting, with one failure for all its tests. False for any other error."""
    failure = journal.describe(error)
    if failure["refusals"]:
        folder = plan.PLAN["folder"]
        journal.emit("result", id=folder, path=folder, group=True, outcome="failed", **failure)
        end()
    return bool(failure["refusals"])


def unavailable(problem: str, fix: str = "") -> None:
    journal.emit("unavailable", problem=problem, fix=fix)
