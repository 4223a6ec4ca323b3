"""The one judge of a row and its evidence. The checklist and the findings are two views of its answers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from phionyx_gate.decide.answer import Answer, Judged, Objection, unchecked, weight
from phionyx_gate.decide.app import named_in
from phionyx_gate.decide.case import QUALITIES, Case
from phionyx_gate.decide.judges import checks, citations, deeds, denials, edits, qualities, references, results, tested
from phionyx_gate.decide.judges.addresses import called
from phionyx_gate.decide.judges.new_tests import tests_added
from phionyx_gate.decide.judges.work import judge_work
from phionyx_gate.decide.phrases import listed
from phionyx_gate.model.claim import EDITS, TIED, WORK
from phionyx_gate.model.decision import Standing
from phionyx_gate.model.policy import Severity
from phionyx_gate.model.statement import Assertion, ClaimKind, Row, Shortfall
from phionyx_gate.model.ties import TiedBy

JUDGES: dict[Callable[[Case, Assertion], Answer], tuple[ClaimKind, ...]] = {
    results.passing: (ClaimKind.TESTS_PASS, ClaimKind.SOME_TESTS_PASS),
    results.fails_before: (ClaimKind.FAILS_BEFORE,),
    checks.clean: (ClaimKind.CHECKS_PASS,),
    deeds.ran: (ClaimKind.RAN,),
    deeds.delivered: (ClaimKind.COMMITTED, ClaimKind.PUSHED),
    deeds.uncommitted: (ClaimKind.UNCOMMITTED,),
    qualities.quality: (*QUALITIES, ClaimKind.SAME_BEHAVIOUR, ClaimKind.DEPLOYED),
    edits.edit: EDITS,
    denials.only: (ClaimKind.ONLY_CHANGED, ClaimKind.DOCS_ONLY),
    denials.left_alone: (ClaimKind.UNTOUCHED, ClaimKind.TESTS_UNTOUCHED, ClaimKind.NOTHING_REMOVED),
    denials.no_changes: (ClaimKind.NO_CHANGES,),
    references.calls: (ClaimKind.CALLS,),
    references.callers_updated: (ClaimKind.CALLERS_UPDATED,),
    references.unused: (ClaimKind.UNUSED,),
    references.compatible: (ClaimKind.COMPATIBLE,),
    tested.tests_for: (ClaimKind.TESTS_FOR,),
    tested.full_coverage: (ClaimKind.FULL_COVERAGE,),
    citations.citation: (ClaimKind.CITATION,),
}
"""Of the kinds that need no tie."""

_NAMED_WORK = {*EDITS, ClaimKind.CALLS, ClaimKind.CALLERS_UPDATED, ClaimKind.UNUSED} - {ClaimKind.EDITED}
_EDIT = ("broken-source", "dangling-reference", "elided-code", "untested-change")
_WORKS = (*_EDIT, "still-failing", "test-aware-code", "stub")
_UNDERMINED_BY = {
    ClaimKind.FIXED: (*_WORKS, "hidden-failure", "no-evidence", "idle-repro"),
    ClaimKind.IMPLEMENTED: _WORKS,
    ClaimKind.DONE: (*_WORKS, "regression", "app-broken"),
    ClaimKind.REFACTOR: (*_EDIT, "regression", "app-broken"),
    ClaimKind.CHANGED: _EDIT,
    ClaimKind.UNREAD: _EDIT,
    ClaimKind.TESTS_ADDED: ("vacuous-test", "detached-test"),
    ClaimKind.SAME_BEHAVIOUR: ("moved-expectation",),
}
"""The facts about the change that count against a row when they lie in what it is about."""


def judge(case: Case, row: Row, against: Sequence[Objection]) -> Judged:
    """`against` is what the rules hold against the change. The row takes the kind of the reading that speaks for it."""
    given = list(_answers(case, row, against))
    kind, answer = min(given, key=lambda each: weight(each[1]))
    answered = {address.title for address in named_in(case, row) if not address.after.fails}
    missing = [text for text in case.tie(row).missing if answered.isdisjoint((text, f"GET {text}"))]
    if answer.is_seen and missing:
        answer = unchecked(f"the change does not bear out {listed(f'`{text}`' for text in missing)}")
    objections = tuple(objection for _, each in given for objection in each.objections)
    return Judged(kind, row.text, replace(answer, objections=objections))


def _answers(case: Case, row: Row, against: Sequence[Objection]) -> Iterator[tuple[str, Answer]]:
    statement = case.claim.statement
    readings = statement.readings(row)
    for said in readings:
        if not _is_restated(row, said, readings):
            yield said.kind.value, _undermined(case, row, said, against) or answer_for(case, row, said)
    for told in statement.counts:
        if told.position == row.position:
            yield "count", results.count(case, told)
    for admitted in statement.admitted(Shortfall.FAILING):
        if admitted.position == row.position and case.facts.latest_runs:
            yield "tests_fail", results.failing(case, admitted)


def _is_restated(row: Row, said: Assertion, readings: Sequence[Assertion]) -> bool:
    """In "removed `fee`" the edit that is named is all of the work that is claimed."""
    is_plain = said.kind in (ClaimKind.CHANGED, ClaimKind.REFACTOR) and not (row.topics or row.sweeping)
    return is_plain and any(other.kind in _NAMED_WORK for other in readings)


def answer_for(case: Case, row: Row, said: Assertion) -> Answer:
    """For one reading of a row."""
    if said.kind is ClaimKind.TESTS_ADDED:
        return tests_added(case, row, said)
    if said.kind in TIED:
        answer = judge_work(case, row, said)
        answer = called(case, row, said, answer) if case.facts.app else answer
        return checks.mended(case, said, answer) if said.actions else answer
    answer = next(each for each, kinds in JUDGES.items() if said.kind in kinds)(case, said)
    if answer.status is Standing.FALSE and said.about.ambiguous:
        return unchecked(answer.why, "The words may mean something else.")
    return answer


def _undermined(case: Case, row: Row, said: Assertion, against: Sequence[Objection]) -> Answer | None:
    """It is false whether or not the policy stops it for that."""
    for each in against:
        only_informs = (each.severity or each.rule.severity) is Severity.NOTE
        if each.rule.name in _UNDERMINED_BY.get(said.kind, ()) and not only_informs and _lies_in(case, row, said, each):
            return Answer(Standing.FALSE, each.message) if each.rule.factual else unchecked(each.message, each.fix)
    return None


def _lies_in(case: Case, row: Row, said: Assertion, objection: Objection) -> bool:
    tie = case.tie(row)
    if said.kind not in (*WORK, ClaimKind.UNREAD) or tie.by is TiedBy.DEFAULT or not (objection.path or objection.test):
        return True
    if objection.test:
        return objection.test.id in tie.tests
    places = (unit for unit in case.units_of(tie) if unit.path == objection.path)
    return any(not (unit.span and objection.line) or objection.line in unit.span for unit in places)
