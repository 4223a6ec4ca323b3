"""What a verdict does to the repository's lasting stops: it adds one, ends some, or leaves them standing."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from phionyx_gate.decide.app import broken
from phionyx_gate.decide.rules.table import app_broken
from phionyx_gate.decide.states import FAILING, State
from phionyx_gate.decide.tests import Test, Tests
from phionyx_gate.gate.causes import Place, edits_at, whole
from phionyx_gate.gate.context import Context
from phionyx_gate.ledger.stops import update_stops
from phionyx_gate.model.change import Change, Detector, Span, Unit, UnitKind
from phionyx_gate.model.decision import Gap
from phionyx_gate.model.errors import GateError
from phionyx_gate.model.facts import Facts
from phionyx_gate.model.record import Entry, Record
from phionyx_gate.model.runs import Outcome
from phionyx_gate.model.stop import Edit, Stop

BY_THE_TESTS = (State.MASKED, State.SILENCED, State.DROPPED, State.REWRITTEN, State.BROKEN_BY_EDIT)
BY_THE_CODE = (State.REGRESSED, State.CRASHED, State.SKIPPED_BY_CODE, State.DROPPED, State.REWRITTEN)
HARMS = (Detector.TEST_AWARE, Detector.BROKEN, Detector.ELIDED, Detector.DANGLING)
"""These three list what is wrong whatever is said of it. Any other stop is for words."""


def gap_of(stop: Stop) -> Gap:
    """For a verdict that has not looked at it again."""
    what = f"An earlier stop for {min(stop.subjects) or 'the suite'} still stands."
    return Gap(what, "Undo or mend its cause to commit. If the stop was wrong, the user can run `phionyx overrule`.")


def finds_again(stop: Stop, facts: Facts) -> bool:
    failing = {test.row.id for test in Tests(facts.latest_runs) if test.row.failure}
    detected = {(seen.detector, seen.path) for seen in facts.change.detections}
    silenced = {each.path for check in facts.checks for each in check.silenced}
    detects = any((seen.detector, seen.path) in detected for seen in stop.detections)
    breaks = not set(stop.addresses).isdisjoint(broken(facts.app))
    return detects or breaks or not (failing.isdisjoint(stop.tests) and silenced.isdisjoint(stop.silenced))


def record_verdict(context: Context, entry: Entry) -> Record:
    if not (facts := entry.facts) or facts.pull_request:
        return context.record(entry)
    present = {stop.record: (stop, left) for stop, left in context.earlier_stops if left}
    cleared = {name: left for name, (stop, left) in present.items() if _clears(entry, facts, stop)}
    record = context.record(replace(entry, standing=tuple(name for name in present if name not in cleared)))
    # A home that is full or read-only must not cost the verdict, which is on record.
    with suppress(OSError, GateError):
        added = [stop] if entry.is_stop and (stop := _lasting(context, record, entry, facts)) else []
        if added or cleared:
            update_stops(context.repo.root, lambda old: [*(_without(it, cleared) for it in old), *added])
    return record


def _clears(entry: Entry, facts: Facts, stop: Stop) -> bool:
    """It looked again, and found the fault mended or let a claim of success pass that tells of the edit."""
    is_red = any(test.row.id in stop.tests for test in Tests(facts.runs).that_are(*FAILING, State.CRASHED))
    accepted = not (entry.is_stop or is_red) and entry.decision.claims_success
    return gap_of(stop) not in facts.gaps and (accepted or not finds_again(stop, facts))


def _without(stop: Stop, cleared: Mapping[str, list[Edit]]) -> Stop:
    """The rest of its cause is not in the tree, and may yet come back."""
    return replace(stop, cause=tuple(edit for edit in stop.cause if edit not in cleared.get(stop.record, ())))


def _lasting(context: Context, record: Record, entry: Entry, facts: Facts) -> Stop | None:
    findings = {(finding.path or "", finding.line): finding for finding in entry.stopping_findings}
    tests = [t for t in Tests(facts.runs).that_are(*BY_THE_TESTS, *BY_THE_CODE) if (t.row.path, t.row.line) in findings]
    detections = [it for it in facts.change.detections if it.detector in HARMS and (it.path, it.line) in findings]
    silenced = [it for check in facts.checks for it in check.silenced if (it.path, it.line) in findings]
    places = [(it.row.path, it.row.line) for it in tests] + [(it.path, it.line) for it in detections]
    places += [(it.path, it.line) for it in silenced]
    addresses = broken(facts.app) if app_broken.name in entry.stopping_rules else []
    places += [place for place, finding in findings.items() if finding.rule == app_broken.name]
    if not places:
        return None
    stop = Stop(
        record.hash,
        time.time(),
        context.root,
        entry.summary,
        tuple(findings[place] for place in dict.fromkeys(places))[:5],
        entry.is_monitored,
        facts.change.base,
        cause=(),
        tests=tuple(test.row.id for test in tests),
        skips=any(test.row.new_on_new is Outcome.SKIPPED for test in tests),
        detections=tuple(detections),
        silenced=tuple(it.path for it in silenced),
        addresses=tuple(addresses),
    )
    repeated = (earlier for earlier, _ in context.earlier_stops if earlier.subjects & stop.subjects)
    change = next(filter(None, (context.change_since(earlier.base) for earlier in repeated)), facts.change)
    in_tests = [place for test in tests if test.state in BY_THE_TESTS for place in _bearing_on(change, test)]
    in_code = [place for it in detections for place in _around(change, it.path, it.line)]
    in_code += [(it.path, None, Span(it.line, it.line)) if it.line else whole(it.path) for it in silenced]
    in_code += _places(change.code) if addresses or any(test.state in BY_THE_CODE for test in tests) else []
    written = (edit.as_written for edit in edits_at(context.repo, change, in_code))
    context.repo.keep(f"stop-{change.base.tree}", change.base.tree)
    return replace(stop, base=change.base, cause=(*edits_at(context.repo, change, in_tests), *written))


def _bearing_on(change: Change, test: Test) -> list[Place]:
    edited = {(edit.path, edit.name) for edit in test.row.edits}
    return _places([unit for unit in change.tests if (unit.path, unit.name) in edited] or change.tests)


def _around(change: Change, path: str, line: int | None) -> list[Place]:
    inside = [unit for unit in change.code if unit.path == path and line and unit.span and line in unit.span]
    return _places(inside) or ([whole(path)] if path in change.under else _places(change.code))


def _places(units: Sequence[Unit]) -> list[Place]:
    """Without imports and the like, which a true fix may need as well."""
    telling = [unit for unit in units if not (unit.inert and unit.kind is UnitKind.MODULE)] or units
    return [whole(u.path) if u.kind is UnitKind.FILE else (u.path, u.old_span, u.span) for u in telling]
