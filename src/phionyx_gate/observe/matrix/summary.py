"""Sums up one suite's cells, and several suites' sums."""

import posixpath
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from phionyx_gate.model.change import Detector, FileKind, Unit, UnitKind
from phionyx_gate.model.names import mentions
from phionyx_gate.model.runs import Group, Outcome, Runs
from phionyx_gate.observe.kinds import kind_of
from phionyx_gate.observe.matrix.blind_spots import is_unmeasured
from phionyx_gate.observe.matrix.cell import Cell, file_of, is_unseen
from phionyx_gate.observe.matrix.cells import Cells
from phionyx_gate.observe.matrix.faults import crash_of, fault_of
from phionyx_gate.observe.matrix.impact import Impact
from phionyx_gate.observe.matrix.rows import Rows
from phionyx_gate.observe.toolchains.discovery import Suite

MOST_PARTS = 60


def summarise(suite: Suite, rows: Rows, names: Sequence[str]) -> Runs:
    cells, impact, now = rows.cells, rows.impact, rows.cells.new_on_new
    passing = now.that(Outcome.PASSED)
    finished = not (now.fault or cells.plan.gap)
    whole = finished and now.listed is None and not now.waiting
    exercised = _exercised(now, impact)
    unexercised, unmeasured = _not_seen_to_run(suite, now, impact, exercised) if finished else ([], [])
    return Runs(
        passed=len(passing),
        failed=len(now.failures),
        skipped=len(now.that(Outcome.SKIPPED)),
        rows=tuple(rows),
        finished=finished,
        whole_suite=whole,
        counted=not any(test.group for test in passing),
        parts=_parts(suite.runner.folder, [test.id for test in passing]) if whole else (),
        exercised=tuple(sorted(unit.label for unit in exercised)),
        unexercised=tuple(unit.label for unit in unexercised),
        unmeasured=tuple((unit.title, suite.runner.name) for unit in unmeasured[:1]),
        groups=tuple(group for name in ("", *names) if (group := _group(name, rows))),
        detached=_detached(rows),
        in_browser=tuple(sorted({test.path for test in passing if test.in_browser})),
        crash=crash_of(cells),
        selection_note=_note(cells, whole),
        runner_note=cells.executor.sandbox.note,
        gaps=tuple(filter(None, (cells.plan.gap, fault_of(cells)))),
    )


def joined(parts: Sequence[tuple[Suite, Runs]], all_suites: bool) -> Runs:
    total = reduce(_sum, (runs for _, runs in parts))
    notes = [f"{suite.runner.folder or '.'} ({suite.runner.name}): {runs.selection_note}" for suite, runs in parts]
    note = "; ".join(notes) if len(parts) > 1 else total.selection_note
    # What a browser's tests run on the server is not measured.
    total = replace(total, unexercised=()) if total.in_browser else total
    return replace(total, whole_suite=all_suites and total.whole_suite, selection_note=note)


def _sum(one: Runs, other: Runs) -> Runs:
    exercised = {*one.exercised, *other.exercised}
    unexercised = dict.fromkeys(one.unexercised + other.unexercised)
    return replace(
        one,
        passed=one.passed + other.passed,
        failed=one.failed + other.failed,
        skipped=one.skipped + other.skipped,
        rows=one.rows + other.rows,
        finished=one.finished and other.finished,
        whole_suite=one.whole_suite and other.whole_suite,
        counted=one.counted and other.counted,
        parts=one.parts + other.parts,
        exercised=tuple(sorted(exercised)),
        unexercised=tuple(label for label in unexercised if label not in exercised),
        unmeasured=one.unmeasured + other.unmeasured,
        groups=one.groups + other.groups,
        detached=one.detached + other.detached,
        in_browser=one.in_browser + other.in_browser,
        crash=one.crash or other.crash,
        gaps=tuple(dict.fromkeys(one.gaps + other.gaps)),
    )


def _group(name: str, rows: Rows) -> Group | None:
    cells, is_written = rows.cells, rows.edits.is_written
    results = cells.new_on_new.results.values()
    tests = [test for test in results if (mentions([name, *name.split()], test.id) if name else is_written(test))]
    if not tests:
        return None
    now = Counter(test.outcome for test in tests)
    before = Counter((cells.new_on_old if is_written(test) else cells.old_on_old).outcome(test.id) for test in tests)
    example = min(tests, key=lambda test: test.outcome is Outcome.PASSED).id
    passed, failed = Outcome.PASSED, Outcome.FAILED
    return Group(name, now[passed], now[failed], now[Outcome.SKIPPED], example, before[passed], before[failed])


def _detached(rows: Rows) -> tuple[str, ...]:
    """To load or open a file is not to enter it."""
    seeming = {(seen.path, seen.name) for seen in rows.change.detections if seen.detector is Detector.DETACHED}
    paths, idle = {path for path, _ in seeming}, dict[str, bool]()
    for test in (test for test in rows.cells.new_on_new.that(Outcome.PASSED) if test.path in paths):
        if (written := rows.edits.as_it_is(test)) and (test.path, written.name) in seeming:
            entered = {path for path, line in test.coverage or () if line > 0} - {test.path}
            enters = is_unseen(test) or any(kind_of(path) is not FileKind.TEST for path in entered)
            label = f"{test.path}::{written.name}"
            idle[label] = idle.get(label, True) and not (enters or written.in_tests)
    return tuple(label for label, is_idle in idle.items() if is_idle)


def _exercised(now: Cell, impact: Impact) -> set[Unit]:
    passing = now.that(Outcome.PASSED)
    return impact.of(now.startup).union(*(impact.of(test.coverage) for test in passing)) if passing else set()


def _not_seen_to_run(suite: Suite, now: Cell, impact: Impact, exercised: set[Unit]) -> tuple[list[Unit], list[Unit]]:
    """The suite's changed units that no test ran, and those of which that cannot be told."""
    if not now.results or any(test.group for test in now.failures):
        return [], []
    tried = exercised.union(*(impact.of(test.coverage) for test in now.failures))
    rest = [u for u in impact.units if u.path in suite.changed and u not in tried and u.kind is not UnitKind.FILE]
    if any(is_unseen(test) for test in now.results.values() if test.outcome is not Outcome.SKIPPED):
        return [], rest
    return [unit for unit in rest if not is_unmeasured(unit, now)], [unit for unit in rest if is_unmeasured(unit, now)]


def _parts(project: str, passing: list[str]) -> tuple[tuple[str, int], ...]:
    folders = (posixpath.dirname(file_of(test)).split("/") for test in passing)
    depth = project.count("/") + 3 if project else 2
    counts = Counter("/".join(parts[:end]) for parts in folders for end in range(1, min(depth, len(parts)) + 1))
    # Go prints a line for each subtest as well, so people count with them and without.
    tops = len({(file_of(test), test.partition("::")[2].partition("/")[0]) for test in passing})
    return ((project, len(passing)), (project, tops), *counts.most_common(MOST_PARTS))


def _note(cells: Cells, whole: bool) -> str:
    now = cells.new_on_new
    if now.narrowed:
        return "the tests that the runner finds related to the change"
    if now.fault:
        return f"{len(now.results)} tests, the likeliest first, and then the run ended"
    return "whole suite" if whole and not cells.plan.note.startswith("whole") else cells.plan.note
