"""Runs the matrix over every suite that a change or a claim concerns."""

from collections.abc import Sequence

from phionyx_gate.model.change import Change
from phionyx_gate.model.runs import Runs
from phionyx_gate.observe.matrix.edits import Edits
from phionyx_gate.observe.matrix.executor import Executor
from phionyx_gate.observe.matrix.failures import FailureLog
from phionyx_gate.observe.matrix.impact import Impact
from phionyx_gate.observe.matrix.need import Need
from phionyx_gate.observe.matrix.rows import Rows
from phionyx_gate.observe.matrix.suite_run import MatrixRun
from phionyx_gate.observe.matrix.summary import joined, summarise
from phionyx_gate.observe.matrix.trees import ignored_support, setups
from phionyx_gate.observe.source.tree import trees_of
from phionyx_gate.observe.toolchains.discovery import Suite


def run_matrix(
    executor: Executor, suites: Sequence[Suite], wanted: Sequence[Suite], change: Change, need: Need
) -> Runs:
    trees = trees_of(executor.repo)
    ignored = ignored_support(executor.repo) if need.old_tests else ()
    impact, edits = Impact(executor.repo, trees, change.tree, change.code), Edits(change, trees, ignored)
    suite_run = MatrixRun(executor, change, need, setups(executor.repo, change, ignored), impact, edits)
    parts, failures = [], []
    for suite in wanted:
        cells = suite_run.run(suite)
        parts.append((suite, summarise(suite, Rows(cells, impact, edits), need.names)))
        failures += [*cells.old_on_new.failures, *cells.new_on_new.failures]
    FailureLog(executor.repo.root).note_tests(failures)
    return joined(parts, all_suites=len(wanted) == len(suites))
