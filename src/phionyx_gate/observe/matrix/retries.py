"""Runs tests again, so that luck neither accuses nor proves."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from phionyx_gate.model.runs import Outcome
from phionyx_gate.observe.matrix.cell import Cell, file_of
from phionyx_gate.observe.matrix.cells import Cells, Job
from phionyx_gate.observe.matrix.edits import Edits
from phionyx_gate.observe.matrix.executor import Setup
from phionyx_gate.observe.matrix.obstacles import refusal
from phionyx_gate.observe.toolchains.protocol import Ending, Report, Result, RunRequest

TRACING = (True, True, False)
"""For each further try of a failure. Tracing slows a test down, which some cannot bear."""
MOST_BY_LUCK = 25
"""More failures than this, all of which fail again, are not tried a third time."""
TRIES_IN_COMPANY = 2


def retries(cells: Cells, failed_before: Collection[str]) -> list[Job]:
    """Of the failures on the new code. `failed_before`: the tests that failed the last time that they ran."""
    now = cells.new_on_new
    shown = {test.id for test in now.failures if not refusal(test, cells.executor.sandbox)}
    only_as_they_were = [t for t in cells.old_on_new.failures if t.id not in shown and not _fails_as_group(now, t)]
    jobs: list[Job] = []
    for cell, setup, failures in (
        (now, cells.setups.new_on_new, now.failures),
        (cells.old_on_new, cells.setups.old_on_new, only_as_they_were),
    ):
        doubtful = [test for test in failures if test.id not in cell.confirmed and _may_be_luck(test, cells)]
        if doubtful and not cell.fault:
            jobs.append(partial(_try_again, cells, cell, setup, doubtful, failed_before))
    return jobs


def try_twice_on_old_code(cells: Cells, failures: list[Result]) -> None:
    """Those that have not been tried twice yet. One that an earlier verdict saw fail needs no second try."""
    executor, setup = cells.executor, cells.setups.old_on_old
    key = ("failed twice", *executor.key(cells.runner, setup))
    confirmed = set() if executor.fresh else set(executor.cache.get(*key) or ())
    settled = cells.failed_last_time | cells.second_tries.keys() | confirmed
    doubtful = [test for test in failures if test.id not in settled and _may_be_luck(test, cells)]
    if doubtful and len(failures) <= MOST_BY_LUCK:
        again = _run(cells, setup, _request(cells, cells.old_on_old, doubtful))
        cells.second_tries |= {test.id: again[test.id] for test in doubtful if test.id in again}
        executor.cache.put(confirmed | {test.id for test in doubtful if _is(again, test, Outcome.FAILED)}, *key)


def confirm_witnesses(cells: Cells) -> None:
    """An old test proves a fix only when it fails on the old code twice."""
    base = cells.old_on_old
    mended = [test for test in base.failures if cells.old_on_new.outcome(test.id) is Outcome.PASSED]
    if not cells.is_on_new_code(base):
        try_twice_on_old_code(cells, mended)
        again = cells.second_tries
        once = {test.id: again[test.id] for test in mended if _is(again, test, Outcome.PASSED)}
        if len(once) == len(mended):
            cells.flaky.update(once)
        else:
            # It went down with those that the bug fails, and says nothing against the new code.
            base.results.update(once)


def date_in_company(cells: Cells) -> None:
    """What fails only among the others would pass alone on the old code too, and so seem a regression."""
    base = cells.old_on_old
    undated = {test for test in cells.fail_in_company if base.outcome(test) is Outcome.PASSED}
    if undated and not cells.is_on_new_code(base):
        request = replace(cells.plan.new_tests, trace=False)
        report = cells.executor.run(cells.runner, cells.setups.old_on_old, request)
        base.results.update((test.id, test) for test in report.results if test.id in undated)
        _leave_open(base, undated - {test.id for test in report.results}, report)


def control_run(cells: Cells, edits: Edits) -> None:
    """Where runs can meet in a database, a test may have passed only for running first. So it runs last as well."""
    now = cells.new_on_new
    elsewhere = (cells.old_on_old, cells.new_on_old, cells.old_on_new)
    failed = {test.id for cell in elsewhere for test in cell.failures if _may_be_luck(test, cells)} - cells.flaky
    doubtful = [test for test in now.that(Outcome.PASSED) if test.id in failed]
    if not (doubtful and cells.executor.sandbox.reaches_services):
        return
    # An edit to another file of tests may be what makes it pass, and that is no luck.
    request = _request(cells, now, doubtful, {*edits.files, *(file_of(test.id) for test in doubtful)})
    again = _run(cells, cells.setups.new_on_new, request)
    cells.flaky |= {test.id for test in doubtful if _is(again, test, Outcome.FAILED)}


def _fails_as_group(cell: Cell, test: Result) -> bool:
    return test.id not in cell.results and cell.outcome(test.id) is Outcome.FAILED


def _may_be_luck(failure: Result, cells: Cells) -> bool:
    does_not_load = failure.group and failure.place
    return not does_not_load and not refusal(failure, cells.executor.sandbox)


def _try_again(cells: Cells, cell: Cell, setup: Setup, failures: list[Result], failed_before: Collection[str]) -> None:
    # A test that is new to failing, and ran without the rest of its file, may only have missed what they set up.
    ran_apart = {file_of(f.id) for f in failures if f.id not in failed_before} & set(map(file_of, cell.waiting))
    alone: dict[str, Result] = {}
    for attempt, trace in enumerate(TRACING):
        again = _run(cells, setup, replace(_request(cells, cell, failures, ran_apart), trace=trace))
        for passed in (failure for failure in failures if _is(again, failure, Outcome.PASSED)):
            result = replace(again[passed.id], coverage=again[passed.id].coverage or passed.coverage)
            if attempt == 0 and file_of(passed.id) in ran_apart:
                cell.results[passed.id] = result
                cells.order_dependent.add(passed.id)
            else:
                alone[passed.id] = result
        # A missing name is missing every time.
        failures = [f for f in failures if _is(again, f, Outcome.FAILED) and not f.name_error]
        if not 0 < len(failures) <= MOST_BY_LUCK:
            break
    _try_in_company(cells, cell, setup, alone)


def _try_in_company(cells: Cells, cell: Cell, setup: Setup, alone: dict[str, Result]) -> None:
    """A test that passed alone is flaky only if it also passes in the run in which it failed."""
    request = replace(cells.plan.new_tests if cell is cells.new_on_new else cells.plan.base_tests, trace=False)
    for _ in range(TRIES_IN_COMPANY):
        if not alone:
            return
        report = cells.executor.run(cells.runner, setup, request)
        failed = {test.id for test in report.results if test.outcome is Outcome.FAILED}
        if report.ending is not Ending.COMPLETE:
            _leave_open(cell, alone.keys() - failed - cells.fail_in_company, report)
            cells.fail_in_company |= alone.keys() & failed
            return
        for test in alone.keys() - failed:
            cell.results[test] = alone.pop(test)
            cells.flaky.add(test)
        cells.fail_in_company = (cells.fail_in_company | alone.keys()) - cells.flaky


def _leave_open(cell: Cell, tests: set[str], report: Report) -> None:
    """The run that would have settled them ended too soon, if it did not complete."""
    for test in tests if report.ending is not Ending.COMPLETE else ():
        cell.results.pop(test, None)
        cell.waiting.add(test)
        cell.fault = cell.fault or report


def _request(cells: Cells, cell: Cell, tests: list[Result], whole_files: Collection[str] = ()) -> RunRequest:
    wanted = {test.id for test in tests}
    wanted |= {test for test in (*cell.waiting, *cell.results) if file_of(test) in whole_files}
    seconds = cells.executor.left / 2
    if any(test.group for test in tests):
        return RunRequest(seconds, without=frozenset(cell.results.keys() - wanted))
    return RunRequest(seconds, tuple(sorted(set(map(file_of, wanted)))), frozenset(wanted), parallel=False)


def _run(cells: Cells, setup: Setup, request: RunRequest) -> dict[str, Result]:
    return {test.id: test for test in cells.executor.run(cells.runner, setup, request).results}


def _is(results: dict[str, Result], test: Result, outcome: Outcome) -> bool:
    return test.id in results and results[test.id].outcome is outcome
