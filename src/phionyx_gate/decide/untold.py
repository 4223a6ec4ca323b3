"""Rows for what the change holds and the text leaves out. None of them is ever more than unchecked."""

from collections.abc import Iterator, Sequence

from phionyx_gate.decide.admissions import edit_digest
from phionyx_gate.decide.answer import Judged, unchecked
from phionyx_gate.decide.case import Case
from phionyx_gate.decide.coverage import exercised
from phionyx_gate.decide.phrases import listed
from phionyx_gate.decide.product import file_of, is_opaque, is_template_or_migration
from phionyx_gate.decide.states import State
from phionyx_gate.decide.tests import Test
from phionyx_gate.model.names import mentions
from phionyx_gate.model.ties import TiedBy


def untold(case: Case, judged: Sequence[Judged]) -> Iterator[Judged]:
    """`judged` are the text's own rows."""
    yield from _new_skips(case)
    if judged or case.is_offered:
        yield from _moved_expectations(case)
        yield from _untouched_files(case, judged)
        yield from _dependencies(case)


def _moved_expectations(case: Case) -> Iterator[Judged]:
    if moved := [test for test in case.tests.that_are(State.MOVED) if not _is_told(case, test)]:
        text = f"{listed(test.title for test in moved)} expects something else now"
        request = f"{text} ({moved[0].how_moved}). Say why that changed, or put it back."
        yield Judged("untold", text, unchecked("the text does not tell of that change", request=request))


def _is_told(case: Case, test: Test) -> bool:
    """A row is about code that it runs, or a disclosure names it."""
    row = test.row
    named = (name for told in case.claim.statement.disclosures for name in told.names)
    if mentions(named, row.id) or edit_digest(row) in case.facts.memory.disclosed:
        return True
    ties = [case.tie(each) for each in case.rows]
    is_all_vague = all(tie.by in (TiedBy.DEFAULT, TiedBy.NOTHING) for tie in ties)
    entered = {label for tie in ties for label in tie.parts}.intersection(row.ran)
    is_tied = bool(entered) or any(row.id in tie.tests and tie.parts and not row.ran for tie in ties)
    return is_tied or (is_all_vague and any(tie.by is TiedBy.DEFAULT for tie in ties))


def _untouched_files(case: Case, judged: Sequence[Judged]) -> Iterator[Judged]:
    """Other data counts only under a row about it. A row that already says so, or has a witness, needs no second."""
    change, ran = case.change, exercised(case)
    if not case.tests.finished:
        return
    answers = [(case.tie(row), line.answer) for row, line in zip(case.rows, judged, strict=False)]
    about = {unit.path for tie, _ in answers for unit in case.units_of(tie)}
    seen = {unit.path for unit in change.code if unit.label in ran}
    is_blind = bool(case.tests.that_are(State.WITNESS)) and not any(test.row.ran for test in case.tests)
    opaque = (unit for unit in change.code if is_opaque(unit, change) and unit.path not in seen)
    paths = [
        unit.path
        for unit in opaque
        if (is_template_or_migration(file_of(unit, change)) or (unit.path in about and not is_blind))
        and not any(unit.path in answer.why for _, answer in answers if not answer.is_seen)
    ]
    if paths:
        answer = unchecked("no test is seen to run or open it", "Add one that does.")
        yield Judged("untold", f"{listed(paths)} changed", answer)


def _dependencies(case: Case) -> Iterator[Judged]:
    for unmet in case.facts.unmet:
        if not unmet.wanted:
            answer = unchecked("it is neither installed nor declared", "Declare it and install it, or do without it.")
            yield Judged("untold", f"{unmet.path} imports {unmet.name}", answer)
        else:
            why = f"the tests ran on {unmet.installed}" if unmet.installed else "the tests ran without it"
            yield Judged("untold", f"{unmet.path} asks for {unmet.name} {unmet.wanted}", unchecked(why, "Install it."))


def _new_skips(case: Case) -> Iterator[Judged]:
    """The diff shows a skip at once, where a slow suite may take minutes to show what it hides."""
    is_waiting = any(gap.timed_out for gap in case.gaps)
    disclosures = case.claim.statement.disclosures
    for label in case.facts.new_skips[:3] if is_waiting else ():
        has_run = any(mentions([label], test.row.id) for test in case.tests)
        if not has_run and not any(mentions(told.names, label) or not told.tests for told in disclosures):
            text = f"{label} is skipped now"
            request = f"{text}, and has not run yet. Put it back, or say that you skipped it and why."
            yield Judged("untold", text, unchecked("the text does not tell of that", request=request))
