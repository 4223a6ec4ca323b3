"""Decisions that are no verdict on a claim: of paths, causal chains, the response gate and lost work."""

from phionyx_gate.decide.answer import findings_from
from phionyx_gate.decide.case import Case
from phionyx_gate.decide.coverage import coverage, untested
from phionyx_gate.decide.rules.declaration import NO_EVIDENCE, unread, wrong_paths
from phionyx_gate.decide.rules.lost_work import findings_of
from phionyx_gate.decide.score import combine, revised
from phionyx_gate.decide.verdict import verdict_of, worst
from phionyx_gate.model.claim import EvidenceType
from phionyx_gate.model.decision import Assurance, Decision, Directive, Finding
from phionyx_gate.model.facts import Facts, Link, ResponseFacts
from phionyx_gate.model.loss import Loss
from phionyx_gate.model.policy import Policy

ACTION_TYPES = ("claim_fixed", "claim_working", "deploy", "refactor", "investigate", "ask_question", "make_claim")
WEIGHTY = ("claim_fixed", "deploy")
FEWEST_LINKS = 3
LEAST_SPECIFICITY = 0.4


def decide_paths(facts: Facts, policy: Policy) -> Decision:
    case = Case(facts, policy)
    findings = findings_from(wrong_paths(case), policy)
    missed = tuple(unit.label for unit in untested(case))
    return Decision(worst(findings), verdict_of(findings), findings=findings, coverage=coverage(case), untested=missed)


def decide_losses(losses: tuple[Loss, ...], policy: Policy) -> Decision:
    findings = findings_of(losses, policy)
    return Decision(worst(findings), verdict_of(findings), findings=findings)


def decide_chain(links: tuple[Link, ...]) -> Decision:
    specificity = round(sum(link.code_specific for link in links) / max(1, len(links)), 3)
    faults = []
    if len(links) < FEWEST_LINKS:
        faults.append((f"the chain has {len(links)} of the {FEWEST_LINKS} links it needs", "Ask why once more."))
    if specificity < LEAST_SPECIFICITY:
        message = f"{specificity:.0%} of the links name code that exists, and {LEAST_SPECIFICITY:.0%} must"
        faults.append((message, "Name the file, function or line at each step."))
    findings = tuple(Finding("shallow-cause", Directive.DEEPEN, message, fix) for message, fix in faults)
    return Decision(
        worst(findings), verdict_of(findings), score=specificity, threshold=LEAST_SPECIFICITY, findings=findings
    )


def decide_response(facts: ResponseFacts, policy: Policy) -> Decision:
    weight = policy.weights[facts.evidence_type]
    score = min(facts.confidence, combine(weight if facts.evidence_count else 0.0, facts.assurance))
    threshold = revised(policy.thresholds[facts.action_type], facts.unresolved_rejects)
    found = [
        Finding("unread-source", Directive.REGENERATE, o.message, o.fix) for o in unread(facts.sources, facts.read)
    ]
    if facts.action_type in WEIGHTY and facts.evidence_type is EvidenceType.NONE:
        found.append(Finding("no-evidence", Directive.REJECT, NO_EVIDENCE, "Check it first."))
    elif score < threshold:
        message = f"evidence and confidence score {score:g}, under the threshold of {threshold:g}"
        found.append(
            Finding("weak-evidence", Directive.REGENERATE, message, "Verify the claim with a test that shows it.")
        )
    if facts.action_type in WEIGHTY and facts.unresolved_rejects:
        message = "a rejected claim in this trace is not resolved"
        found.append(
            Finding("unresolved-reject", Directive.REGENERATE, message, "Mend it, and verify the claim again.")
        )
    findings = tuple(found)
    assurance = Assurance.NONE if worst(findings) is Directive.REJECT else facts.assurance
    kind = facts.evidence_type.value
    return Decision(worst(findings), verdict_of(findings), assurance, score, threshold, kind, weight, findings)
