"""Assurance, score and threshold."""

import hashlib
from collections.abc import Iterator

from phionyx_gate.decide.app import addresses
from phionyx_gate.decide.case import RESULTS, Case
from phionyx_gate.decide.coverage import exercised
from phionyx_gate.decide.witnesses import is_about_other_work, witnesses
from phionyx_gate.model.claim import WORK, Claim, EvidenceType
from phionyx_gate.model.decision import Assurance
from phionyx_gate.model.statement import Assertion, ClaimKind, Subject
from phionyx_gate.model.ties import REPRO

SUPPORT = {Assurance.NONE: 0.0, Assurance.DECLARED: 0.0, Assurance.OBSERVED: 0.5, Assurance.PROVEN: 1.0}
STALE = 0.5
REVISION_STEP = 0.05
REVISION_CAP = 0.7
_ACTIONS = {ClaimKind.DEPLOYED: "deploy", ClaimKind.REFACTOR: "refactor", ClaimKind.DONE: "claim_working"}


def combine(weight: float, assurance: Assurance) -> float:
    return round(weight + (1 - weight) * SUPPORT[assurance], 4)


def revised(threshold: float, unresolved_rejects: int) -> float:
    """Each unresolved reject asks for a little more. What needs no evidence stays free."""
    if not threshold:
        return 0.0
    return round(max(threshold, min(REVISION_CAP, threshold + REVISION_STEP * unresolved_rejects)), 4)


def assurance_of(case: Case) -> Assurance:
    """What the facts support, before any finding is held against it."""
    if witnesses(case) and not is_about_other_work(case):
        return Assurance.PROVEN
    # With no code to run, what there is to observe is that the tests pass.
    change, tests = case.change, case.tests
    has_no_code = not (case.written or case.claims_fix) or (change.tests and not change.code)
    is_of_tests = change.tests or case.claim.says(ClaimKind.TESTS_PASS, ClaimKind.SOME_TESTS_PASS)
    if exercised(case) or (has_no_code and is_of_tests and tests.finished and tests.runs.passed):
        return Assurance.OBSERVED
    agrees = case.claims_anything and case.changes[0].files
    return Assurance.DECLARED if agrees and case.claim.evidence_type is not EvidenceType.NONE else Assurance.NONE


def evidence_type_of(case: Case) -> EvidenceType:
    seen = SUPPORT[assurance_of(case)] > 0
    told = case.claim.evidence_type or (EvidenceType.UNIT_TEST if seen else EvidenceType.CODE_REVIEW)
    return told if told is EvidenceType.NONE else max([told, *_seen_running(case)], key=case.policy.weights.__getitem__)


def _seen_running(case: Case) -> Iterator[EvidenceType]:
    """The evidence of the change at work that the gate has from the application itself."""
    shown, repro = witnesses(case), case.facts.repro
    for address in addresses(case):
        if address.title in shown or (address.ran and not (address.after.fails or address.after.faults)):
            yield EvidenceType.BROWSER_TEST if address.after.picture else EvidenceType.ENDPOINT_TEST
    if any(witness.partition("::")[0] in case.tests.runs.in_browser for witness in shown):
        yield EvidenceType.BROWSER_TEST
    if repro and repro.calls_app and REPRO in shown:
        yield EvidenceType.ENDPOINT_TEST


def evidence_digest(claim: Claim) -> str:
    words = " ".join(claim.evidence.lower().split())
    return hashlib.sha256(words.encode(errors="replace")).hexdigest()[:16] if words else ""


def is_stale(case: Case) -> bool:
    """The evidence is known to be older than the last edit."""
    first_tree = dict(case.facts.memory.offered).get(evidence_digest(case.claim), case.change.tree)
    checked = case.facts.activity.checked_since_edit if case.facts.activity else None
    return checked is False or (checked is None and first_tree != case.change.tree)


def score_of(case: Case, assurance: Assurance) -> float:
    recency = STALE if is_stale(case) and not SUPPORT[assurance] else 1.0
    return combine(case.policy.weights[evidence_type_of(case)] * recency, assurance)


def threshold_of(case: Case) -> float:
    claims = case.claim.statement.of(*WORK, *RESULTS, ClaimKind.DEPLOYED, ClaimKind.TESTS_ADDED)
    actions = [_action(case, said) for said in claims] or ["make_claim" if case.claims_anything else "investigate"]
    return revised(max(case.policy.thresholds[action] for action in actions), case.facts.unresolved_rejects)


def _action(case: Case, said: Assertion) -> str:
    if said.kind in WORK and said.subject in (Subject.DOCS, Subject.LAYOUT):
        return "docs"
    tests_alone = case.change.tests and not any(change.code for change in case.changes)
    if said.kind is ClaimKind.FIXED and said.subject is Subject.CODE and not tests_alone:
        return "claim_fixed"
    return _ACTIONS.get(said.kind, "make_claim")
