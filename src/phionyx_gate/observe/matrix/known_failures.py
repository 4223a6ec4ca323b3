"""The failures that a change explains: a test fails on the old code, or as it was before its edit, and passes now.

They are kept as passes are, so that the next verdict from the same base need not run the old code again. Any other
failure may be the machine's fault, and is always run again.
"""

from collections.abc import Iterator

from phionyx_gate.model.runs import Outcome
from phionyx_gate.observe.matrix.cell import Cell
from phionyx_gate.observe.matrix.cells import Cells
from phionyx_gate.observe.matrix.edits import Edits
from phionyx_gate.observe.matrix.run_cache import packed, unpacked
from phionyx_gate.observe.toolchains.protocol import Result


def recall_failures(cells: Cells) -> None:
    for key, cell in () if cells.executor.fresh else _other_cells(cells):
        failures = unpacked(cells.executor.cache.get(*key) or ())
        cell.results = failures | cell.results
        cell.waiting -= failures.keys()
        cell.confirmed |= failures.keys()


def keep_failures(cells: Cells, edits: Edits) -> None:
    for key, cell in _other_cells(cells):
        explained = [test for test in cell.failures if _is_explained(test, cell, cells, edits)]
        if not cell.fault and not cell.confirmed.issuperset(test.id for test in explained):
            cells.executor.cache.put(packed(explained), *key)


def _other_cells(cells: Cells) -> Iterator[tuple[tuple[object, ...], Cell]]:
    """None where a service of the machine's can be the cause of a failure."""
    executor = cells.executor
    for setup in () if executor.sandbox.reaches_services else dict.fromkeys(cells.setups):
        if (cell := executor.cell(cells.runner, setup)) is not cells.new_on_new:
            yield ("failures", *executor.key(cells.runner, setup)), cell


def _is_explained(test: Result, cell: Cell, cells: Cells, edits: Edits) -> bool:
    second_try = cells.second_tries.get(test.id, test)
    by_luck = test.id in cells.flaky or test.id in cells.fail_in_company or not second_try.failed
    fails_no_more = cells.new_on_new.outcome(test.id) not in (Outcome.FAILED, Outcome.NOT_RUN)
    is_changed = cell is not cells.old_on_new or test.path in edits.files
    return fails_no_more and is_changed and not (by_luck or test.refusals)
