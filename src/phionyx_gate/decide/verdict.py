"""The decision on a claim."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from phionyx_gate.decide import score
from phionyx_gate.decide.admissions import edit_digest, is_disclosed
from phionyx_gate.decide.answer import Judged, Objection
from phionyx_gate.decide.case import Case
from phionyx_gate.decide.checklist import checklist, judge_all
from phionyx_gate.decide.coverage import coverage, untested
from phionyx_gate.decide.gaps import gaps_of
from phionyx_gate.decide.headline import basis_of
from phionyx_gate.decide.rules import app_broken, declaration, detections, table, tests, untested_change, weak_evidence
from phionyx_gate.decide.states import HIDDEN, State
from phionyx_gate.decide.witnesses import witnesses, witnesses_in
from phionyx_gate.model.decision import Assurance, Decision, Directive, Finding, Gap, Verdict
from phionyx_gate.model.facts import Facts, Memory
from phionyx_gate.model.phrasing import counted
from phionyx_gate.model.policy import Policy
from phionyx_gate.model.ties import REPRO

CHECKS = (
    tests.objections,
    app_broken.objections,
    detections.objections,
    untested_change.objections,
    declaration.objections,
    weak_evidence.objections,
)
MOST_REQUESTS = 5
MOST_DISCLOSED = 500
MOST_OFFERED = 20


def decide(facts: Facts, policy: Policy) -> Decision:
    case = Case(facts, policy)
    against = _objections(case)
    judged = judge_all(case, against)
    found = list(_findings([*against, *(each for line in judged for each in line.answer.objections)], policy))
    findings = _ordered(_unless_overruled(finding, facts) for finding in found)
    factual = {rule.name for rule in table.RULES if rule.factual}
    contradicted = any(f.rule in factual and f.directive is not Directive.PASS for f in findings)
    assurance = Assurance.NONE if contradicted else score.assurance_of(case)
    gaps = (*gaps_of(case), *_overruled_gaps(found, facts))
    lines = checklist(judged)
    declared, kind = facts.claim.declared, score.evidence_type_of(case)
    return Decision(
        directive=worst(findings),
        verdict=verdict_of(findings, unchecked=bool(gaps) or any(line.status.needs_a_look for line in lines)),
        assurance=assurance,
        score=score.score_of(case, assurance) if declared else None,
        threshold=score.threshold_of(case) if declared else None,
        evidence_type=kind.value if declared else None,
        evidence_weight=policy.weights[kind] if declared else None,
        findings=findings,
        gaps=gaps,
        witnesses=witnesses(case),
        coverage=coverage(case),
        untested=tuple(unit.label for unit in untested(case)),
        claims_success=case.claims_success,
        contradicted=contradicted,
        statements=lines,
        basis=basis_of(case, judged, findings, gaps),
        proof_request=_request(judged) if policy.ask_for_proof and worst(findings) is Directive.PASS else "",
    )


def _objections(case: Case) -> list[Objection]:
    """Those about tests come first."""
    found = (objection for check in CHECKS for objection in check(case))
    return sorted(found, key=lambda objection: -1 if objection.test else table.RULES.index(objection.rule))


def _findings(objections: Iterable[Objection], policy: Policy) -> Iterator[Finding]:
    """One at most for each test. Of what only informs, one for all the parameters of a test function."""
    by_test: dict[tuple[str, str, str], list[Finding]] = defaultdict(list)
    for objection in objections:
        finding, test = objection.finding(policy), objection.test
        if finding and test:
            by_test[test.id, test.path, test.function].append(finding)
        elif finding:
            yield finding
    notes: dict[tuple[str, str, str], list[Finding]] = defaultdict(list)
    for (_, path, function), findings in by_test.items():
        # That a test still fails goes without saying beside any other finding that is as bad.
        finding = max(findings, key=lambda each: (each.directive.exit_code, each.rule != table.still_failing.name))
        if finding.directive is Directive.PASS:
            notes[finding.rule, path, function].append(finding)
        else:
            yield finding
    for first, *alike in notes.values():
        yield replace(first, message=f"{first.message} (and {counted(len(alike), 'more case')})") if alike else first


def _request(judged: Sequence[Judged]) -> str:
    """All that is asked in a turn goes in one message."""
    requests = list(dict.fromkeys(line.answer.request for line in judged if line.answer.request))[:MOST_REQUESTS]
    return "".join(f"\n- {request}" for request in requests) if requests[1:] else "".join(requests)


def worst(findings: Iterable[Finding]) -> Directive:
    return max((finding.directive for finding in findings), key=lambda d: d.exit_code, default=Directive.PASS)


def verdict_of(findings: tuple[Finding, ...], *, unchecked: bool = False) -> Verdict:
    return Verdict.FINDINGS if findings else Verdict.UNVERIFIABLE if unchecked else Verdict.CLEAN


def remember(facts: Facts, policy: Policy) -> Memory:
    """What the next verdict in the trace needs to know of this one."""
    case = Case(facts, policy)
    edited = (test.row for test in case.tests.that_are(*HIDDEN, State.MOVED, State.OUTDATED))
    disclosed = (*facts.memory.disclosed, *(edit_digest(row) for row in edited if is_disclosed(case, row)))
    offered = dict(facts.memory.offered)
    if digest := score.evidence_digest(facts.claim):
        offered.setdefault(digest, facts.change.tree)
    memory = replace(
        facts.memory,
        disclosed=tuple(dict.fromkeys(disclosed))[-MOST_DISCLOSED:],
        offered=tuple(offered.items())[-MOST_OFFERED:],
    )
    # Tests are run again for each claim. A repro command is given once, and its proof must outlast that.
    if facts.repro and any(REPRO in witnesses_in(case, view, of_a_fix=case.claims_fix) for view in case.views):
        proofs = ((REPRO, facts.change.tree),)
        return replace(memory, proofs=proofs, proven_claim=facts.claim.text, proven_parts=facts.repro.exercised)
    return memory


def _unless_overruled(finding: Finding, facts: Facts) -> Finding:
    why = next((overruled.why for overruled in facts.overruled if overruled.covers(finding)), None)
    return finding if why is None else replace(finding, directive=Directive.PASS, fix=f"Nothing: overruled ({why}).")


def _overruled_gaps(found: Iterable[Finding], facts: Facts) -> tuple[Gap, ...]:
    """A person's word lets the work pass, but the gate has not seen that it is so."""
    stops = (finding for finding in found if finding.directive is not Directive.PASS)
    rules = {finding.rule for finding in stops if any(overruled.covers(finding) for overruled in facts.overruled)}
    return tuple(Gap(f"A person overruled {rule}.") for rule in sorted(rules))


def _ordered(found: Iterable[Finding]) -> tuple[Finding, ...]:
    """The worst first. That the evidence is weak goes without saying beside a fault that is as bad."""
    findings = sorted(dict.fromkeys(found), key=lambda finding: -finding.directive.exit_code)
    fault = worst(finding for finding in findings if finding.rule != table.weak_evidence.name).exit_code
    return tuple(
        f for f in findings if f.rule != table.weak_evidence.name or not fault or f.directive.exit_code > fault
    )
