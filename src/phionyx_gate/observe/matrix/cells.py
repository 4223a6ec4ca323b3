"""Runs the cells of the matrix for one suite."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import partial

from phionyx_gate.model.change import Change, Status, UnitKind
from phionyx_gate.model.runs import Outcome
from phionyx_gate.observe.matrix.bench import Bench, Setup
from phionyx_gate.observe.matrix.cell import Cell, file_of, is_under
from phionyx_gate.observe.matrix.edits import Edits
from phionyx_gate.observe.matrix.impact import Impact
from phionyx_gate.observe.matrix.need import Need
from phionyx_gate.observe.matrix.plan import Plan, make_plan
from phionyx_gate.observe.matrix.reach_map import ReachMap
from phionyx_gate.observe.matrix.refusals import refusal
from phionyx_gate.observe.matrix.trees import Setups
from phionyx_gate.observe.runners.discovery import Suite
from phionyx_gate.observe.runners.protocol import Ending, Request, Result

Job = Callable[[], object]


@dataclass
class Cells:
    """Where no test changed, `c` is `d` and `b` is `a`."""

    a: Cell
    b: Cell
    c: Cell
    d: Cell
    plan: Plan
    flaky: set[str] = field(default_factory=set)


class SuiteRun:
    def __init__(
        self, bench: Bench, suite: Suite, change: Change, setups: Setups, impact: Impact, edits: Edits
    ) -> None:
        self._bench, self._suite, self._runner, self._change = bench, suite, suite.runner, change
        self._setups, self._impact, self._edits = setups, impact, edits

    def run(self, need: Need) -> Cells:
        bench, setups = self._bench, self._setups
        known = ReachMap() if bench.fresh else ReachMap.load(bench.shelf, self._runner)
        plan = make_plan(bench, self._suite, self._change, need, known, self._impact)
        if need.scope:
            return self._as_asked(plan, need)
        a, b, c, d = (bench.cell(self._runner, setup) for setup in (setups.a, setups.b, setups.c, setups.d))
        cells = Cells(a, b, c, d, plan)
        failed_before = {test.id for test in known.tests.values() if test.outcome is Outcome.FAILED}

        jobs: list[Job] = [partial(bench.fill, self._runner, setups.d, "d", plan.new_tests)]
        if need.hidden and c is not d:
            jobs.append(partial(bench.fill, self._runner, setups.c, "c", plan.base_tests))
        if need.witnesses and bench.sandbox.sealed and a is not c and a is not d:
            # Known candidates need not wait for the new code's results.
            guess = [test for test in plan.likely if test in known.tests and self._impact.of(known.tests[test].reach)]
            jobs += self._fill(setups.a, "a", [test for test in guess if not known.tests[test].group])
        bench.together(jobs)

        second_tries = self._second_tries(cells, failed_before) if need.retry else []
        bench.together([*second_tries, *self._on_base(cells, need, widely=False)])
        if need.witnesses and self._may_act_unseen(d) and not self._any_mended(cells):
            bench.together(self._on_base(cells, need, widely=True))
        self._remember(known, cells)
        return cells

    def _as_asked(self, plan: Plan, need: Need) -> Cells:
        """Runs the named tests whatever is cached, and counts no others."""
        d = Cell(self._setups.d.tree)
        report = self._bench.run(self._runner, self._setups.d, "d", plan.new_tests)
        asked = (test for test in report.results if test.group or any(_is_named(test.id, name) for name in need.scope))
        d.take(plan.new_tests, replace(report, results=tuple(asked), left_out=frozenset()))
        a = d if self._setups.a == self._setups.d else self._bench.cell(self._runner, self._setups.a)
        cells = Cells(a, a, d, d, plan)
        self._bench.together(
            [*(self._second_tries(cells, set()) if need.retry else []), *self._on_base(cells, need, widely=False)]
        )
        return cells

    def _fill(self, setup: Setup, role: str, tests: Collection[str]) -> list[Job]:
        request = Request(self._bench.left, only=frozenset(tests), spread=None if len(tests) > 200 else False)
        return [partial(self._bench.fill, self._runner, setup, role, request)] if tests else []

    def _on_base(self, cells: Cells, need: Need, *, widely: bool) -> list[Job]:
        """A for what fails now, and A and B for candidates for witness."""
        if cells.a is cells.d:
            return []

        def candidates(cell: Cell) -> list[Result]:
            passing = (test for test in cell.results.values() if test.outcome is Outcome.PASSED and need.witnesses)
            return [
                test for test in passing if widely or test.reach is None or test.opaque or self._impact.of(test.reach)
            ]

        failing = cells.d.failures + (cells.c.failures if need.hidden else [])
        old = [*failing, *candidates(cells.c)]
        jobs = [partial(self._fill_all, self._setups.a, "a", old, _crashed(cells.d), cells.plan)]
        if cells.b is not cells.a and cells.b is not cells.d:
            new = [test for test in candidates(cells.d) if self._is_new(test, cells)]
            jobs.append(partial(self._fill_all, self._setups.b, "b", new, False, cells.plan))
        return list(jobs)

    def _fill_all(self, setup: Setup, role: str, tests: list[Result], crashed: bool, plan: Plan) -> None:
        """A result for a file or a folder asks for all that is in it, and a crash for all that was asked."""
        groups = {test.id for test in tests if test.group}
        if groups or crashed:
            are_files = all("." in group.rpartition("/")[2] for group in groups)
            request = plan.base_tests if crashed else Request(0, files=tuple(sorted(groups)) if are_files else None)
            self._bench.fill(self._runner, setup, role, replace(request, seconds=self._bench.left))
        for job in self._fill(setup, role, {test.id for test in tests} - groups):
            job()

    def _is_new(self, test: Result, cells: Cells) -> bool:
        return cells.c.outcome(test.id) is not Outcome.PASSED or self._edits.is_written(test)

    def _second_tries(self, cells: Cells, failed_before: set[str]) -> list[Job]:
        jobs: list[Job] = []
        hidden = [test for test in cells.c.failures if cells.d.outcome(test.id) is not Outcome.FAILED]
        for cell, setup, role, failures in (
            (cells.d, self._setups.d, "d", cells.d.failures),
            (cells.c, self._setups.c, "c", hidden),
        ):
            # A file that does not load or compile is no matter of luck.
            doubtful = [f for f in failures if not (f.group and f.place) and not refusal(f, self._bench.sandbox)]
            if doubtful and not cell.fault:
                jobs.append(partial(self._try_again, cell, setup, role, doubtful, cells, failed_before))
        return jobs

    def _try_again(
        self, cell: Cell, setup: Setup, role: str, failures: list[Result], cells: Cells, failed_before: set[str]
    ) -> None:
        # A test that is new to failing, and ran without the rest of its file, may only have missed what they set up.
        apart = {file_of(f.id) for f in failures if f.id not in failed_before} & set(map(file_of, cell.waiting))
        only = {failure.id for failure in failures} | {
            test for test in (*cell.waiting, *cell.results) if file_of(test) in apart
        }
        request = Request(self._bench.left / 2, tuple(sorted(set(map(file_of, only)))), frozenset(only), spread=False)
        if any(failure.group for failure in failures):
            request = Request(request.seconds, without=frozenset(cell.results.keys() - only))
        again = {test.id: test for test in self._bench.run(self._runner, setup, role, request).results}
        for failure in failures:
            if failure.id in again and again[failure.id].outcome is Outcome.PASSED:
                cell.results[failure.id] = again[failure.id]
                if file_of(failure.id) not in apart:
                    cells.flaky.add(failure.id)

    def _may_act_unseen(self, d: Cell) -> bool:
        """Whether a test can depend on the change without entering a changed function."""
        plain = all(
            (unit.kind is UnitKind.FUNCTION and unit.status is Status.MODIFIED and not unit.signature_changed)
            or (unit.status is Status.ADDED and unit.name.isidentifier())
            for unit in self._change.code
        )
        return not plain or bool(self._impact.of(d.startup))

    @staticmethod
    def _any_mended(cells: Cells) -> bool:
        pairs = (cells.a, cells.c), (cells.b, cells.d)
        return any(now.outcome(test.id) is Outcome.PASSED for before, now in pairs for test in before.failures)

    def _remember(self, known: ReachMap, cells: Cells) -> None:
        request, fault = cells.plan.new_tests, cells.d.fault
        if self._runner.precise:
            known.learn(cells.d)
        if fault and fault.ending is Ending.TIMED_OUT and not fault.problem:
            known.overran = max(known.overran, request.seconds)
            known.slow |= dict.fromkeys(fault.unfinished, request.seconds - sum(test.seconds for test in fault.results))
        elif cells.d.listed is None and not cells.d.waiting:
            known.overran = 0.0
        known.save(self._bench.shelf, self._runner)


def _is_named(test: str, name: str) -> bool:
    return is_under(test, name) or test.startswith(f"{name}[")


def _crashed(cell: Cell) -> bool:
    return cell.fault is not None and cell.fault.ending is Ending.CRASHED
