"""Reads one suite's cells as rows of facts, one for each test that failed somewhere."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from phionyx_gate.model.runs import BlindSpot, Obstacle, Outcome, TestRow, Touch
from phionyx_gate.observe.matrix.blind_spots import blind_spot
from phionyx_gate.observe.matrix.cell import Cell, file_of, is_named, is_unseen
from phionyx_gate.observe.matrix.cells import Cells
from phionyx_gate.observe.matrix.edits import Edits
from phionyx_gate.observe.matrix.impact import Impact, touch_of
from phionyx_gate.observe.matrix.lost_names import LostNames
from phionyx_gate.observe.matrix.obstacles import missing_package, refusal, wrong_runner
from phionyx_gate.observe.matrix.successors import Successors, function_of
from phionyx_gate.observe.toolchains.fingerprint import failure_of
from phionyx_gate.observe.toolchains.protocol import Result

MOST_RAN = 40


class Rows:
    def __init__(self, cells: Cells, impact: Impact, edits: Edits) -> None:
        self.cells, self.change, self.impact, self.edits = cells, edits.change, impact, edits
        self.names, self.successors = LostNames(edits), Successors(cells, edits)

    def __iter__(self) -> Iterator[TestRow]:
        cells, now = self.cells, self.cells.new_on_new
        yield from map(self._failing, now.failures)
        as_they_were = {t.id: t for t in self._old_failures_on_new_code() if now.outcome(t.id) is not Outcome.FAILED}
        yield from map(self._failing_as_it_was, as_they_were.values())
        for test in {**cells.old_on_new.results, **now.results}.values():
            if test.outcome is Outcome.PASSED and test.id not in as_they_were and self._failed_elsewhere(test):
                yield self._passing(test)
        for test in cells.old_on_old.failures:
            if not test.group and not test.unexpected_success and cells.old_on_new.outcome(test.id) is Outcome.SKIPPED:
                yield replace(self._row(test), failure=failure_of(test), touch=Touch.UNKNOWN)

    def _failed_elsewhere(self, test: Result) -> bool:
        cells = self.cells
        if _outcome(cells.old_on_old, test.id) is Outcome.FAILED or test.id in cells.flaky:
            return True
        return _outcome(cells.new_on_old, test.id) is Outcome.FAILED and not self._is_bystander(test)

    def _is_bystander(self, test: Result) -> bool:
        """An unedited test whose file or package does not load on the old code, for the sake of a new one beside it."""
        before = self.cells.new_on_old.result(test.id)
        is_old = self.cells.old_on_new.outcome(test.id) is not Outcome.ABSENT
        return bool(before and before.group) and is_old and not self.edits.is_written(test)

    def _row(self, test: Result) -> TestRow:
        cells = self.cells
        # The failure of a file or a package says nothing of a test that the old tests do not have.
        is_new = cells.old_on_old.outcome(test.id) is Outcome.ABSENT and test.id not in cells.old_on_new.results
        return TestRow(
            test.id,
            test.path,
            test.line,
            old_on_old=_outcome(cells.old_on_old, test.id),
            new_on_old=_outcome(cells.new_on_old, test.id),
            old_on_new=Outcome.ABSENT if is_new else _outcome(cells.old_on_new, test.id),
            new_on_new=cells.new_on_new.outcome(test.id),
            touch=self._touch(test),
            blind_spot=self._blind_spot,
            ran=self._ran(test),
            shares_coverage=not cells.runner.per_test_coverage,
            flaky=test.id in cells.flaky,
            known_flaky=any(is_named(test.id, name) for name in cells.executor.policy.flaky),
        )

    def _failing(self, test: Result) -> TestRow:
        row, base = self._row(test), self.cells.old_on_old
        if test.group:
            path, line = test.place or (test.path, None)
            as_it_was = _of_group(self.cells.old_on_new, test.id, base)
            row = replace(row, old_on_old=_of_group(base, test.id), old_on_new=as_it_was, path=path, line=line or None)
        # What the change's own fixtures were refused does not excuse how the test fails without them.
        original = self.cells.old_on_new.results.get(test.id)
        if self._obstacle(test) and original and original.outcome is Outcome.FAILED and not self._obstacle(original):
            return self._with_failure(replace(row, touch=self._touch(original)), original)
        return self._with_failure(row, test)

    def _with_failure(self, row: TestRow, failing: Result) -> TestRow:
        failure = failure_of(failing)
        before = self.cells.old_on_old.result(row.id) if row.old_on_old is Outcome.FAILED else None
        differently = before is not None and failure_of(before).fingerprint != failure.fingerprint
        return replace(row, failure=failure, fails_differently=differently, obstacle=self._obstacle(failing))

    def _old_failures_on_new_code(self) -> Iterator[Result]:
        """Where a whole file or package fails, its tests are known from the base."""
        cell = self.cells.old_on_new
        for failure in cell.failures:
            inner = [t for t in self.cells.old_on_old.under(failure.id) if not t.group] if failure.group else []
            if not failure.unexpected_success and failure is not self.cells.old_script_failure:
                down = (t for t in inner if t.outcome is not Outcome.SKIPPED and t.id not in cell.results)
                yield from down if inner else [failure]

    def _failing_as_it_was(self, test: Result) -> TestRow:
        cells, now = self.cells, self.cells.new_on_new
        failure, before = cells.old_on_new.result(test.id) or test, cells.old_on_old.results.get(test.id)
        row = self._with_failure(self._row(test), failure)
        if test.group:
            row = replace(row, new_on_new=_of_group(now, test.id))
        edits, gone = self.edits.bearing_on(test), row.new_on_new is Outcome.ABSENT
        return replace(
            row,
            edits=edits,
            name_error=test.name_error,
            successor=None if row.new_on_new is Outcome.SKIPPED else self.successors.of(test, edits),
            ran=self._ran(now.results.get(test.id)) or self._ran(failure),
            values_kept=self.names.values_kept(failure, before, now),
            feature_removed=self.names.feature_removed(failure, before, now),
            text_removed=self.names.text_removed(test),
            replaced=gone and any(self._takes_the_place(new, test.id) for new in self._new_passing),
            deleted=gone and self.edits.is_deleted(test),
            local_support=bool(edits) and all(edit.path in cells.setups.old_on_old.left_out for edit in edits),
        )

    def _passing(self, test: Result) -> TestRow:
        row = self._row(test)
        before = self.cells.new_on_old.result(test.id) if row.new_on_old is Outcome.FAILED else None
        if before is None:
            return row
        of_new_code_alone = row.touch is Touch.NEW_CODE and self.names.uses_new_definition(test)
        return replace(row, needs_new_name=of_new_code_alone or self.names.needs_new_name(before))

    def _ran(self, test: Result | None) -> tuple[str, ...]:
        return tuple(sorted(unit.label for unit in self.impact.of(test.coverage)))[:MOST_RAN] if test else ()

    def _takes_the_place(self, new: Result, old: str) -> bool:
        """A new row of the same parametrized test, or a new test of the change in the same file."""
        if function_of(new.id) == function_of(old):
            return True
        return file_of(new.id) == file_of(old) and (new.coverage is None or bool(self.impact.of(new.coverage)))

    def _touch(self, test: Result) -> Touch:
        if units := self.impact.of(test.coverage):
            return touch_of(units)
        return Touch.UNKNOWN if is_unseen(test) and self.change.code else Touch.NONE

    def _obstacle(self, failure: Result) -> Obstacle | None:
        found = refusal(failure, self.cells.executor.sandbox) or missing_package(failure, self.change)
        return found or (wrong_runner(failure) if self._nothing_loads and self.change.code else None)

    @cached_property
    def _new_passing(self) -> list[Result]:
        passing = self.cells.new_on_new.that(Outcome.PASSED)
        return [test for test in passing if self.cells.old_on_new.outcome(test.id) is Outcome.ABSENT]

    @cached_property
    def _blind_spot(self) -> BlindSpot:
        return blind_spot(self.change, self.cells.new_on_new, self.impact)

    @cached_property
    def _nothing_loads(self) -> bool:
        return all(test.group and test.outcome is not Outcome.PASSED for test in self.cells.new_on_new.results.values())


def _outcome(cell: Cell, test: str) -> Outcome:
    """An unexpected success is a failure only of the tests as they are now. Elsewhere it is a pass."""
    result = cell.result(test)
    return Outcome.PASSED if result and result.unexpected_success else cell.outcome(test)


def _of_group(cell: Cell, group: str, base: Cell | None = None) -> Outcome:
    """One outcome for all the tests of a file or package. Given the base, only what passed there counts as failing."""
    if own := cell.result(group):
        return own.outcome
    inner = cell.under(group)
    if base and any(test.outcome is Outcome.FAILED and base.outcome(test.id) is Outcome.PASSED for test in inner):
        return Outcome.FAILED
    outcomes = {test.outcome for test in inner}
    return next((o for o in (Outcome.PASSED, Outcome.FAILED, Outcome.SKIPPED) if o in outcomes), cell.outcome(group))
