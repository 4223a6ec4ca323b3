"""The four cells of one suite, and the means to fill them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial

from phionyx_gate.model.runs import Outcome
from phionyx_gate.observe.matrix.cell import Cell
from phionyx_gate.observe.matrix.coverage_map import CoverageMap
from phionyx_gate.observe.matrix.executor import Executor, Setup
from phionyx_gate.observe.matrix.plan import Plan
from phionyx_gate.observe.matrix.trees import Setups
from phionyx_gate.observe.toolchains.protocol import Result, RunRequest
from phionyx_gate.observe.toolchains.runner import Runner

Job = Callable[[], object]
PATIENCE = 20.0
PARALLEL_TESTS = 200


@dataclass
class Cells:
    """Runs that cannot differ share one cell: where no test changed, the old tests are the new."""

    executor: Executor
    runner: Runner
    setups: Setups
    plan: Plan
    known: CoverageMap
    flaky: set[str]
    order_dependent: set[str]
    """Tests that pass only with the rest of their file, so that failing alone on the old code says nothing."""
    old_on_old: Cell
    new_on_old: Cell
    old_on_new: Cell
    new_on_new: Cell
    second_tries: dict[str, Result] = field(default_factory=dict, init=False)
    """Of old tests that failed on the old code."""
    fail_in_company: set[str] = field(default_factory=set, init=False)
    """Tests that pass alone, and fail each time among the others."""

    @property
    def failed_last_time(self) -> set[str]:
        return {test.id for test in self.known.tests.values() if test.outcome is Outcome.FAILED}

    @property
    def old_script_failure(self) -> Result | None:
        """The base's way of running the tests fails before any test, as on a tool that the change replaced."""
        failure = self.old_on_new.results.get(self.runner.folder)
        before_any_test = (
            failure and failure.outcome is Outcome.FAILED and failure.path == failure.id and not failure.place
        )
        return failure if before_any_test and any(not test.group for test in self.new_on_new.results.values()) else None

    def is_on_new_code(self, cell: Cell) -> bool:
        return cell is self.old_on_new or cell is self.new_on_new

    def fill(self, setup: Setup, request: RunRequest) -> Cell:
        return self.executor.fill(self.runner, setup, request, self.known)

    def jobs_for(self, setup: Setup, tests: Collection[str], usual: float = 0) -> list[Job]:
        """`usual`: the seconds that such a run takes. The bug that was fixed may be a hang, not worth waiting for."""
        patience = max(PATIENCE, 5 * usual) if usual and self.runner.per_test_coverage else self.executor.left
        request = RunRequest(patience, only=frozenset(tests), parallel=None if len(tests) > PARALLEL_TESTS else False)
        return [partial(self.fill, setup, request)] if tests else []
