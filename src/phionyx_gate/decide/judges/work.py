"""Rows that stand on the part of the change that they are tied to: claims of work, and words that were not read."""

import re

from phionyx_gate.decide.answer import Answer, Objection, found, holds, proven, refuted, unchecked
from phionyx_gate.decide.case import Case
from phionyx_gate.decide.coverage import exercised
from phionyx_gate.decide.judges.results import not_all_run
from phionyx_gate.decide.phrases import listed
from phionyx_gate.decide.product import must_be_run
from phionyx_gate.decide.rules.table import nothing_changed
from phionyx_gate.decide.states import State
from phionyx_gate.decide.witnesses import entering, own_witnesses, proof
from phionyx_gate.model.change import Change, FileKind, Status, Unit, UnitKind
from phionyx_gate.model.claim import TIED
from phionyx_gate.model.names import mentions, words_in
from phionyx_gate.model.phrasing import shortened
from phionyx_gate.model.policy import Severity
from phionyx_gate.model.statement import Assertion, CheckKind, ClaimKind, Row, Shortfall, Subject
from phionyx_gate.model.ties import Tie, TiedBy

NOTHING_ABOUT = "nothing in the change is about"
ADD_A_WITNESS = "Add a test that fails without it, or give a repro command."
NAME_THE_TEST = "Name the test that shows it."
ASK_FOR_A_TEST = 'Nothing in the change is about "{}". Name the test that shows it, or take it back.'
ASK_FOR_PROOF = (
    "No test tells this fix from the old code. Add a test that fails without the fix, give a repro command "
    "(`phionyx verify-claim --claim TEXT --repro COMMAND`), or say that the fix is unproven."
)
_EDITS = (ClaimKind.FIXED, ClaimKind.IMPLEMENTED, ClaimKind.REFACTOR, ClaimKind.CHANGED)
_NEEDS_A_WITNESS = (ClaimKind.FIXED, ClaimKind.IMPLEMENTED, ClaimKind.DONE)


def judge_work(case: Case, row: Row, said: Assertion) -> Answer:
    tie = case.tie(row)
    if _is_belied_by_the_diff(case, tie, said):
        return refuted(_nothing_changed(case, said))
    is_in_the_change = (tie.by is TiedBy.WORDS and not tie.unmatched) or (row.is_vague and case.written)
    if said.subject is Subject.ENVIRONMENT and not is_in_the_change:
        return unchecked("git does not track it")
    if tie.by is TiedBy.NOTHING or (tie.unmatched and _lists_more(row, tie, said)):
        return untied(case, row, said)
    if tie.by is TiedBy.TEST and entering(case, row) and not own_witnesses(case, row):
        return unchecked(f"{listed(row.tests)} shows another part of the work", NAME_THE_TEST)
    if row.sweeping:
        return unchecked("a diff cannot show that much", "Say only what the change does.")
    if row.is_vague and (said.number or 0) > max(1, len(_reported_work(case))):
        return unchecked(f"it speaks of {said.number} things, and the text does not say which", "Name each of them.")
    return _of_parts(case, row, said)


def _of_parts(case: Case, row: Row, said: Assertion) -> Answer:
    tie = case.tie(row)
    units, prose = case.units_of(tie), _prose(case, tie)
    code, tests = [unit for unit in units if not unit.in_tests], [unit for unit in units if unit.in_tests]
    if said.subject in (Subject.DOCS, Subject.LAYOUT) and (prose or (code and all(unit.inert for unit in code))):
        return found(f"in {listed(prose or [code[0].title])}")
    if said.subject is Subject.LAYOUT and tie.by is TiedBy.DEFINITION:
        return unchecked(f"no comment of {_places(units)} changed")
    if tests and (said.subject is Subject.TESTS or not code):
        return _of_tests(case, row, said, tests)
    if code:
        return _of_code(case, row, said, code)
    # "Added `LICENSE`" says only that the file is there.
    adds_the_file = case.says_in(row, ClaimKind.ADDED) and not row.topics and set(map(str, row.cited)) <= set(prose)
    if said.subject is Subject.CODE and _claims_behaviour(case, row, said) and not adds_the_file:
        return unchecked(f"only the words of {listed(prose)} are about this")
    return found(f"in {listed(prose)}")


def untied(case: Case, row: Row, said: Assertion) -> Answer:
    """A claim of work of which the change holds no word is invented, or worded unlike it. The agent knows which."""
    tie = case.tie(row)
    if not case.changes[0].files:
        return unchecked("no file changed")
    if row.tests and not tie.parts and _suite_ran(case):
        return unchecked(f"{listed(row.tests)} shows nothing of the change", NAME_THE_TEST)
    if not case.tests.finished and any(gap.timed_out for gap in case.tests.gaps):
        return not_all_run(case)
    is_unknown = tie.unmatched and (len(tie.unmatched) == len(row.topics) or (tie.parts and " " in tie.unmatched[0]))
    about = f'"{shortened(tie.unmatched[0], 60)}"' if is_unknown or tie.parts else "this"
    is_claim = said.kind in (*_EDITS, ClaimKind.TESTS_ADDED) and said.subject in (Subject.CODE, Subject.TESTS)
    # One word that is missing from the report of a mere edit is more often a synonym than an invention.
    is_telling = said.kind in _NEEDS_A_WITNESS or " " in " ".join(tie.unmatched)
    could_answer = bool(case.altered) and not any(gap.ours for gap in case.gaps)
    asks = is_unknown and is_telling and is_claim and could_answer and not _is_excused(case)
    request = ASK_FOR_A_TEST.format(shortened(row.text, 100)) if asks else ""
    return unchecked(f"{NOTHING_ABOUT} {about}", NAME_THE_TEST if is_claim else "", request)


def _reported_work(case: Case) -> list[Row]:
    return [row for row in case.rows if not row.is_vague and case.says_in(row, *TIED)]


def _lists_more(row: Row, tie: Tie, said: Assertion) -> bool:
    """Beside what is in the change it lists a thing that is not: "added CSV export and gift cards"."""
    is_a_thing = said.kind is not ClaimKind.UNREAD or any(" " in topic for topic in tie.unmatched)
    return is_a_thing and not row.explains and row.lists


def _of_code(case: Case, row: Row, said: Assertion, code: list[Unit]) -> Answer:
    tie = case.tie(row)
    view, is_fix = case.view_of(tie), said.kind is ClaimKind.FIXED
    # A help text may say in the row's own words what the code does in others.
    to_run = sorted((unit for unit in code if must_be_run(unit, view.change)), key=lambda unit: unit.inert)
    ran = exercised(case) | set(view.tests.runs.exercised)
    never_ran = [unit for unit in to_run[:1] if unit.label in view.tests.runs.unexercised and unit.label not in ran]
    shown = own_witnesses(case, row) if not never_ran or tie.by is TiedBy.DEFAULT else []
    moved = [test for test in view.tests.that_are(State.MOVED) if test.row.id in tie.tests]
    if shown and (said.kind in (*_NEEDS_A_WITNESS, ClaimKind.CHANGED) or case.unreadable):
        return proven(proof("fix" if is_fix else "change", shown))
    if is_fix and moved:
        return holds(f"{moved[0].title} expects the new behaviour")
    is_of_behaviour = any(not unit.inert for unit in to_run)
    if is_fix or (is_of_behaviour and (said.kind in _NEEDS_A_WITNESS or case.unreadable)):
        return _unproven(case, row, said, to_run)
    if lost := _untold_loss(row, code):
        return unchecked(f"the diff deletes all of {lost}")
    if not to_run:
        return found(f"in {_places(code)}")
    if tie.by is TiedBy.DEFAULT or not never_ran:
        if run := [unit for unit in to_run if unit.label in ran]:
            is_by_app = case.facts.app and run[0].label in case.facts.app.exercised - set(view.tests.runs.exercised)
            return found(f"in {_places(run)}, which {'the application ran' if is_by_app else 'passing tests run'}")
        if not is_of_behaviour and _suite_ran(case):
            return found(f"in {_places(to_run)}, where only text or types changed")
    return _unseen(case, f"no passing test runs {_places(to_run[:1])}", "Add one that does.")


def _of_tests(case: Case, row: Row, said: Assertion, tests: list[Unit]) -> Answer:
    """A row that only the tests' words bear out may still be about the code that these show."""
    is_of_the_product = _is_of_the_product(case, row, said)
    if case.altered and (is_of_the_product or (said.subject is not Subject.TESTS and said.kind in _NEEDS_A_WITNESS)):
        if own_witnesses(case, row):
            return _of_code(case, row, said, case.altered)
        if said.kind in _NEEDS_A_WITNESS:
            return _unproven(case, row, said, case.altered)
    if said.kind is ClaimKind.FIXED:
        mended = case.tests.that_are(State.MASKED, State.WITNESS)
        mended = [test for test in mended if not row.tests or mentions(row.tests, test.row.id)]
        return holds(f"{mended[0].title} failed, and passes now") if mended else unchecked("no test failed before")
    if is_of_the_product:
        return unchecked(f"only the words of {_places(tests)} are about this")
    return found(f"in {_places(tests)}")


def _is_of_the_product(case: Case, row: Row, said: Assertion) -> bool:
    """A test can be named after anything. In a change of tests alone, most rows are about them without saying so."""
    speaks_of_tests = row.of_tests or any(name.symbol for name in row.cited)
    could_be = case.altered or row.tests or (said.kind in _NEEDS_A_WITNESS and not said.imperative)
    only_explains = row.explains and not row.tests
    return bool(could_be) and said.subject is Subject.CODE and not (speaks_of_tests or only_explains)


def _unproven(case: Case, row: Row, said: Assertion, to_run: list[Unit]) -> Answer:
    is_fix = said.kind is ClaimKind.FIXED
    could_be_proven = _suite_ran(case) and any(not unit.inert and unit.name for unit in to_run) and not said.actions
    request = ASK_FOR_PROOF if is_fix and could_be_proven and not _is_excused(case) else ""
    why = f"{listed(row.tests)} does not show" if row.tests else "no test shows"
    if case.tie(row).by in (TiedBy.TEST, TiedBy.DEFINITION) and case.tie(row).tests:
        why = "no test of its own shows"
    return _unseen(case, f"{why} {'the fix' if is_fix else 'that it works'}", ADD_A_WITNESS, request)


def _unseen(case: Case, why: str, remedy: str, request: str = "") -> Answer:
    """Where the tests did not all run, one of them may well show it."""
    return not_all_run(case) if case.gaps and not case.tests.finished else unchecked(why, remedy, request)


def _suite_ran(case: Case) -> bool:
    return case.tests.finished and case.tests.runs.passed > 0 and not case.tests.runs.gaps


def _is_excused(case: Case) -> bool:
    """The text admits that the work is untested or unfinished, or names a check by hand."""
    statement, by_hand = case.claim.statement, {CheckKind.BROWSER, CheckKind.ENDPOINT}
    checked = case.claim.says(ClaimKind.WORKS_IN_BROWSER) or any(
        not by_hand.isdisjoint(said.actions) or not (said.actions or said.descriptive)
        for said in statement.of(ClaimKind.RAN)
    )
    return checked or bool(statement.admitted(Shortfall.UNTESTED, Shortfall.UNFINISHED))


def _untold_loss(row: Row, code: list[Unit]) -> str:
    """All that it is tied to is gone, and it names none of that: a small edit that emptied a file."""
    words = {word for words in (*row.topics, row.common) for word in words}
    for unit in code:
        is_gone = unit.status is Status.DELETED and not unit.moved and unit.kind is not UnitKind.MODULE
        if not (is_gone and unit.name and unit.path in map(str, row.cited) and words.isdisjoint(words_in(unit.name))):
            return ""
    return code[0].title if row.topics else ""


def _claims_behaviour(case: Case, row: Row, said: Assertion) -> bool:
    """A changelog can say anything. A title names its change, of whatever kind that is."""
    if said.kind is ClaimKind.UNREAD or said.needs_change:
        return bool(case.altered) and said.kind in _NEEDS_A_WITNESS
    return said.kind in _NEEDS_A_WITNESS or (bool(case.altered) and not row.cited)


def _prose(case: Case, tie: Tie) -> list[str]:
    change = case.view_of(tie).change
    if tie.by is TiedBy.DEFAULT:
        return [file.path for file in change.files if not file.units]
    labels = {unit.label for unit in (*change.code, *change.tests)}
    return [label for label in tie.parts if label not in labels]


def _places(units: list[Unit]) -> str:
    return listed(unit.title for unit in units)


def _is_belied_by_the_diff(case: Case, tie: Tie, said: Assertion) -> bool:
    """Nothing changed at all, or behaviour is said to have changed and nothing that could behave did."""
    is_out_of_sight = said.subject is Subject.ENVIRONMENT or any(reference.ignored for reference in case.claim.affected)
    if said.kind not in _EDITS or is_out_of_sight or any(change.code for change in case.changes):
        return False
    change = case.changes[-1]
    if not change.files:
        return True
    if said.subject is not Subject.CODE or said.needs_change or said.kind not in _NEEDS_A_WITNESS:
        return False
    labels = [*(file.path for file in change.of(FileKind.DOCS, FileKind.TEST)), *(unit.label for unit in change.tests)]
    speaks_of_tests = any(re.match(r"(py|unit|doc|conf|vi)?test", word) for word in words_in(said.text))
    is_of_tests = change.tests and (speaks_of_tests or case.tests.that_are(State.MASKED))
    disowns_code = case.claim.says(ClaimKind.DOCS_ONLY, ClaimKind.NO_CHANGES)
    return not (mentions(said.names, *labels) or is_of_tests or disowns_code)


def _nothing_changed(case: Case, said: Assertion) -> Objection:
    """Prose may have been misread, or tell of work that git does not see, so only a declaration is rejected."""
    message = f'"{said.text[:80]}" is claimed, but {_what_changed(case.change)}'
    fix = "Make the edit and save it, or say that nothing was changed."
    if case.change.files:
        fix = "Make the edit and save it, or say only what you did change."
    elif case.facts.activity:  # Under a hook the base is not the agent's to give.
        fix += " If it was done before this session or outside the repository, say so."
    else:
        fix += " If it is already committed, name its commit id, or give the commit before it as the base."
    return Objection(nothing_changed, message, fix, severity=None if case.claim.declared else Severity.REGENERATE)


def _what_changed(change: Change) -> str:
    if not change.files:
        return "no file differs from the base"
    if change.tests:
        return "only tests changed"
    return "only docs changed" if change.files == change.of(FileKind.DOCS) else "only comments or layout changed"
