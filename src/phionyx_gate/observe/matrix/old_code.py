"""The runs on the old code: of what fails now, to date it, and of what may be a witness."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from phionyx_gate.model.runs import Outcome
from phionyx_gate.observe.matrix.cell import Cell, file_of, is_unseen
from phionyx_gate.observe.matrix.cells import Cells, Job
from phionyx_gate.observe.matrix.edits import Edits
from phionyx_gate.observe.matrix.executor import Setup
from phionyx_gate.observe.matrix.impact import Impact
from phionyx_gate.observe.matrix.need import Need
from phionyx_gate.observe.matrix.retries import try_twice_on_old_code
from phionyx_gate.observe.toolchains.protocol import Ending, Result, RunRequest

HEAD_START = 5.0


class OldCode:
    def __init__(self, cells: Cells, need: Need, impact: Impact, edits: Edits) -> None:
        self._cells, self._need, self._impact, self._edits = cells, need, impact, edits

    def early_jobs(self) -> list[Job]:
        """Known candidates for witness need not wait for the new code's results."""
        cells, known = self._cells, self._cells.known
        if not (self._need.witnesses and cells.executor.sandbox.side_by_side) or cells.is_on_new_code(cells.old_on_old):
            return []
        if not known.tests:
            spare_core = cells.old_on_new is cells.new_on_new and (os.cpu_count() or 1) > 1
            return [self._head_start] if spare_core and cells.runner.per_test_coverage else []
        planned = [test for test in known.tests.values() if cells.plan.wants(test.id)]
        candidates = [test for test in planned if not test.group and self._impact.of(test.coverage)]
        untried = [test for test in candidates if cells.old_on_old.outcome(test.id) is Outcome.NOT_RUN]
        tries = cells.jobs_for(cells.setups.old_on_old, _with_forerunners(untried, planned), known.longest)
        return [partial(self._ahead, job) for job in tries]

    def jobs(self, usual: float, *, widely: bool = False) -> list[Job]:
        """`usual`: the seconds that a run takes. `widely`: any test is a candidate, whatever it was seen to run."""
        cells = self._cells
        if cells.old_on_old is cells.new_on_new:
            return []
        return [partial(self._old_tests, usual, widely), *self._new_test_jobs(usual, widely)]

    @property
    def any_mended(self) -> bool:
        cells = self._cells
        pairs = (cells.old_on_old, cells.old_on_new), (cells.new_on_old, cells.new_on_new)
        return any(now.outcome(test.id) is Outcome.PASSED for before, now in pairs for test in before.failures)

    def forget_order_dependent(self) -> None:
        cells = self._cells
        for cell in (cells.old_on_old, cells.new_on_old):
            for test in () if cells.is_on_new_code(cell) else cells.order_dependent:
                cell.results.pop(test, None)
                cell.waiting.add(test)

    def _ahead(self, first_try: Job) -> None:
        first_try()
        if not self._cells.old_on_old.fault:
            try_twice_on_old_code(self._cells, self._cells.old_on_old.failures)

    def _head_start(self) -> None:
        """Before any candidate is known, a spare core tries the base for a while. Running out of that is no fault."""
        request = replace(self._cells.plan.base_tests, seconds=HEAD_START, parallel=False)
        self._cells.fill(self._cells.setups.old_on_old, request).fault = None

    def _old_tests(self, usual: float, widely: bool) -> None:
        cells, as_they_were = self._cells, self._cells.old_on_new
        tests = [
            *cells.new_on_new.failures,
            *(as_they_were.failures if self._need.old_tests else []),
            *self._candidates(as_they_were, Outcome.PASSED, widely),
        ]
        # The code can skip a test too.
        skipped = {test.id for test in self._candidates(as_they_were, Outcome.SKIPPED, widely) if not test.group}
        fault = cells.new_on_new.fault
        if fault and fault.ending is Ending.CRASHED:
            cells.fill(cells.setups.old_on_old, replace(cells.plan.new_tests, seconds=cells.executor.left))
        ids = _with_forerunners(tests, as_they_were.results.values()) | skipped
        self._run(cells.setups.old_on_old, tests, ids, usual)

    def _new_test_jobs(self, usual: float, widely: bool) -> list[Job]:
        cells, now = self._cells, self._cells.new_on_new
        if cells.new_on_old is cells.old_on_old or cells.new_on_old is now:
            return []
        # Where an old test fails, any new one may be its successor.
        candidates = (
            now.that(Outcome.PASSED) if cells.old_on_new.failures else self._candidates(now, Outcome.PASSED, widely)
        )
        tests = [test for test in candidates if self._is_new(test)]
        ids = _with_forerunners(tests, now.results.values())
        return [partial(self._run, cells.setups.new_on_old, tests, ids, usual)]

    def _candidates(self, cell: Cell, outcome: Outcome, widely: bool) -> list[Result]:
        tests = cell.that(outcome) if self._need.witnesses else []
        return [test for test in tests if widely or is_unseen(test) or self._impact.of(test.coverage)]

    def _is_new(self, test: Result) -> bool:
        return self._cells.old_on_new.outcome(test.id) is not Outcome.PASSED or self._edits.is_written(test)

    def _run(self, setup: Setup, tests: list[Result], ids: set[str], usual: float) -> None:
        """A result for a file or a folder asks for all that is in it."""
        if groups := {test.id for test in tests if test.group}:
            files = tuple(sorted(groups)) if all("." in group.rpartition("/")[2] for group in groups) else None
            self._cells.fill(setup, RunRequest(self._cells.executor.left, files=files))
        for job in self._cells.jobs_for(setup, ids - groups, usual):
            job()


def _with_forerunners(tests: Iterable[Result], ran: Iterable[Result]) -> set[str]:
    """A test may need what ran before it in its file. Without that it would fail on the base, and seem a witness."""
    wanted = {test.id for test in tests}
    files: set[str] = set()
    for test in reversed(list(ran)):
        if test.id in wanted:
            files.add(file_of(test.id))
        elif file_of(test.id) in files:
            wanted.add(test.id)
    return wanted
