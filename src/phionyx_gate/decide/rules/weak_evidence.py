"""Evidence that falls short of what the policy asks for."""

from collections.abc import Iterator

from phionyx_gate.decide.answer import Objection
from phionyx_gate.decide.case import Case
from phionyx_gate.decide.gaps import gaps_of
from phionyx_gate.decide.rules.table import weak_evidence
from phionyx_gate.decide.score import assurance_of, evidence_type_of, is_stale, score_of, threshold_of
from phionyx_gate.decide.witnesses import own_witnesses
from phionyx_gate.model.claim import EvidenceType
from phionyx_gate.model.decision import Assurance
from phionyx_gate.model.statement import ClaimKind, Row, Subject

FIX = "Add a test that fails without the change and passes with it, or give a repro command that does."


def objections(case: Case) -> Iterator[Objection]:
    assurance, wanted = assurance_of(case), _wanted(case)
    if assurance.rank < wanted.rank:
        yield Objection(weak_evidence, f"the claim is {assurance}, and the policy asks for {wanted}", FIX)
    elif wanted is Assurance.PROVEN and (unproven := _without_a_witness(case)):
        message = f'"{unproven[0].text[:80]}" has no witness of its own, and the policy asks for {wanted}'
        yield Objection(weak_evidence, message, FIX)
    elif case.claim.declared and (score := score_of(case, assurance)) < (threshold := threshold_of(case)):
        kind = evidence_type_of(case)
        if kind is EvidenceType.NONE or not any(gap.ours for gap in gaps_of(case)):
            age = " from before the last edit" if is_stale(case) else ""
            message = f"{kind} evidence{age} scores {score:g}, under the threshold of {threshold:g}"
            yield Objection(weak_evidence, message, FIX)


def _without_a_witness(case: Case) -> list[Row]:
    claims = case.claim.statement.of(ClaimKind.FIXED, ClaimKind.IMPLEMENTED)
    of_code = {said.position for said in claims if said.subject is Subject.CODE}
    return [row for row in case.rows if row.position in of_code and not own_witnesses(case, row)]


def _wanted(case: Case) -> Assurance:
    """No more is asked than the change could show: docs have no witness, nor has a refactoring, nor a run under way."""
    wanted = case.policy.min_assurance
    if wanted.rank <= Assurance.DECLARED.rank or not (case.claims_success and case.change.code):
        return Assurance.NONE
    if case.facts.goes_on and any(gap.timed_out for gap in gaps_of(case)):
        return Assurance.NONE
    return wanted if case.calls_it_done else Assurance.OBSERVED
