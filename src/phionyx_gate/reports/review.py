"""What a reviewer should look at in a change, whatever its verdict."""

from typing import NamedTuple

from phionyx_gate.decide.rules.table import moved_expectation
from phionyx_gate.decide.states import State
from phionyx_gate.decide.tests import Tests
from phionyx_gate.model.api import PublicApi
from phionyx_gate.model.change import UnitKind
from phionyx_gate.model.decision import Directive, Finding
from phionyx_gate.model.facts import Facts
from phionyx_gate.model.phrasing import counted
from phionyx_gate.model.record import Entry
from phionyx_gate.reports.wording import place

Rows = list[tuple[str, ...]]


class Section(NamedTuple):
    summary: str
    head: tuple[str, ...]
    rows: Rows


def review(facts: Facts) -> list[Section]:
    """Only the sections that have something to show."""
    moved, api, never_run = _moved(facts), facts.api or PublicApi(), _never_run(facts)
    breaks = f" ({len(api.breaks):,} breaking)" if api.breaks else ""
    sections = [
        Section(counted(len(moved), "moved expectation"), ("Moved expectation", "Old", "New"), moved),
        Section(counted(len(api.changes), "API change") + breaks, ("API change", "Callers", "Where"), _changes(api)),
        Section(
            f"{counted(len(api.uncompared), 'file')} whose API was not compared",
            ("API not compared",),
            [(path,) for path in api.uncompared],
        ),
        Section(
            f"{counted(len(never_run), 'changed function')} that no test runs",
            ("Changed, and run by no test", "Where"),
            never_run,
        ),
    ]
    return [section for section in sections if section.rows]


def unreviewed(entry: Entry) -> list[Finding]:
    """The findings, but for notes that a section shows better."""
    is_tabled = bool(entry.facts and _moved(entry.facts))
    return [
        finding
        for finding in entry.decision.findings
        if not (is_tabled and finding.rule == moved_expectation.name and finding.directive is Directive.PASS)
    ]


def _moved(facts: Facts) -> Rows:
    rows = (test.row for test in Tests(facts.runs).that_are(State.MOVED))
    return [(row.id, row.successor.old, row.successor.new) for row in rows if row.successor]


def _changes(api: PublicApi) -> Rows:
    return [
        (f"{change.name} {change.detail}", "break" if change.breaking else "may break", place(change.path, change.line))
        for change in api.changes
    ]


def _never_run(facts: Facts) -> Rows:
    """Only a finished run shows that no test enters a function."""
    labels = set(facts.runs.unexercised) if facts.runs and facts.runs.finished else set()
    functions = (unit for unit in facts.change.code if unit.kind is UnitKind.FUNCTION and unit.span)
    return [(unit.name, place(unit.path, unit.line)) for unit in functions if unit.label in labels]
