"""Fills the cells of one suite: first on the new code, then on the old."""

from dataclasses import replace
from functools import partial

from phionyx_gate.model.change import Change
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.runs import BlindSpot, Outcome
from phionyx_gate.observe.matrix.blind_spots import blind_spot
from phionyx_gate.observe.matrix.cell import Cell, is_named
from phionyx_gate.observe.matrix.cells import Cells, Job
from phionyx_gate.observe.matrix.coverage_map import CoverageMap
from phionyx_gate.observe.matrix.edits import Edits
from phionyx_gate.observe.matrix.executor import Executor
from phionyx_gate.observe.matrix.impact import Impact
from phionyx_gate.observe.matrix.known_failures import keep_failures, recall_failures
from phionyx_gate.observe.matrix.need import Need
from phionyx_gate.observe.matrix.old_code import OldCode
from phionyx_gate.observe.matrix.plan import Planner
from phionyx_gate.observe.matrix.retries import confirm_witnesses, control_run, date_in_company, retries
from phionyx_gate.observe.matrix.trees import Setups
from phionyx_gate.observe.toolchains.discovery import Suite


@frozen
class MatrixRun:
    executor: Executor
    change: Change
    need: Need
    setups: Setups
    impact: Impact
    edits: Edits

    def run(self, suite: Suite) -> Cells:
        executor, runner = self.executor, suite.runner
        known = CoverageMap() if executor.fresh else CoverageMap.load(executor.cache, runner)
        planner = Planner(executor, suite, self.change, known, self.impact)
        plan = planner.plan(self.need, has_ignored_support=bool(self.setups.old_on_new.left_out))
        named = {name: executor.cell(runner, setup) for name, setup in self.setups._asdict().items()}
        cells = Cells(executor, runner, self.setups, plan, known, flaky=set(), order_dependent=set(), **named)
        if self.need.scope:
            return self._as_asked(cells)
        recall_failures(cells)
        old_code = OldCode(cells, self.need, self.impact, self.edits)
        self._on_new_code(cells, old_code.early_jobs())
        self._on_old_code(cells, old_code)
        if self.need.retry:
            keep_failures(cells, self.edits)
        known.time(cells.new_on_new, plan.new_tests)
        if runner.per_test_coverage:
            known.learn(cells.new_on_new)
            known.stale |= {test.id for test in cells.old_on_new.failures}
        known.save(executor.cache, runner)
        return cells

    def _on_new_code(self, cells: Cells, beside: list[Job]) -> None:
        jobs: list[Job] = [partial(self._new_tests, cells)]
        if self.need.old_tests and cells.old_on_new is not cells.new_on_new:
            jobs.append(partial(cells.fill, self.setups.old_on_new, cells.plan.base_tests))
        self.executor.together([*jobs, *beside])
        failed_as_they_were = [test.id for test in cells.old_on_new.failures if not test.group]
        self.executor.together(cells.jobs_for(self.setups.new_on_new, failed_as_they_were))
        if cells.plan.rest_is_alike and len(jobs) > 1:
            self._complete_old_tests(cells)

    def _new_tests(self, cells: Cells) -> None:
        for request in filter(None, (cells.plan.ahead, cells.plan.new_tests)):
            cells.fill(self.setups.new_on_new, request)

    def _complete_old_tests(self, cells: Cells) -> None:
        """No edit bears on those that were left out, so they pass as they do now. What fails is tried as it was."""
        as_they_were = cells.old_on_new
        left_out = [t for t in cells.new_on_new.results.values() if as_they_were.outcome(t.id) is Outcome.NOT_RUN]
        unedited = [test for test in left_out if test.path not in self.edits.files and not test.group]
        failing = [test.id for test in unedited if test.outcome is Outcome.FAILED]
        self.executor.together(cells.jobs_for(self.setups.old_on_new, failing))
        as_they_were.results |= {test.id: test for test in unedited if test.outcome is not Outcome.FAILED}
        as_they_were.waiting -= as_they_were.results.keys()

    def _on_old_code(self, cells: Cells, old_code: OldCode) -> None:
        failed_before = cells.failed_last_time
        usual = max(cells.known.longest, cells.old_on_new.seconds, cells.new_on_new.seconds)
        self.executor.together([*(retries(cells, failed_before) if self.need.retry else []), *old_code.jobs(usual)])
        still_seeking = self.need.witnesses and not old_code.any_mended
        if still_seeking and blind_spot(self.change, cells.new_on_new, self.impact) is not BlindSpot.NONE:
            self.executor.together(old_code.jobs(usual, widely=True))
        old_code.forget_order_dependent()
        date_in_company(cells)
        if self.need.witnesses:
            confirm_witnesses(cells)
        if self.need.old_tests:
            control_run(cells, self.edits)

    def _as_asked(self, cells: Cells) -> Cells:
        """Runs the named tests whatever is cached, and counts no others."""
        request, now = cells.plan.new_tests, Cell(self.setups.new_on_new.tree)
        report = self.executor.run(cells.runner, self.setups.new_on_new, request)
        asked = (test for test in report.results if test.group or self._is_asked_for(test.id))
        now.take(request, replace(report, results=tuple(asked), left_out=frozenset()))
        base = now if cells.old_on_old is cells.new_on_new else cells.old_on_old
        cells = replace(cells, old_on_old=base, new_on_old=base, old_on_new=now, new_on_new=now)
        on_old_code = OldCode(cells, self.need, self.impact, self.edits).jobs(0)
        self.executor.together([*(retries(cells, ()) if self.need.retry else []), *on_old_code])
        date_in_company(cells)
        return cells

    def _is_asked_for(self, test: str) -> bool:
        return any(is_named(test, name) for name in self.need.scope)
