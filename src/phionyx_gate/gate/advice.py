"""The calls that advise on the way to a claim, and permission to run."""

from collections.abc import Iterable
from dataclasses import replace

from phionyx_gate.claims import declaration
from phionyx_gate.decide.advice import ACTION_TYPES, decide_chain, decide_paths, decide_response
from phionyx_gate.gate.context import Caller, Context
from phionyx_gate.gate.verdicts import Paths
from phionyx_gate.model.claim import Claim, EvidenceType
from phionyx_gate.model.decision import Assurance, Directive
from phionyx_gate.model.errors import GateError
from phionyx_gate.model.facts import Facts, ResponseFacts, SessionView
from phionyx_gate.model.record import Call, Record
from phionyx_gate.model.statement import Statement
from phionyx_gate.observe.source.lookups.causal import read_links
from phionyx_gate.sessions import permission


def verify_paths(affected: Paths, tested: Paths, caller: Caller) -> Record:
    context = Context(caller)
    paths, earlier = context.declared, context.session_change
    tested_paths = tuple(map(paths.with_callees, paths.resolve_all(tested)))
    claim = Claim("", Statement(), declared=True, affected=paths.resolve_all(affected), tested=tested_paths)
    facts = Facts(claim, context.change, session=SessionView(earlier) if earlier else None)
    summary = ", ".join(reference.spelling for reference in claim.affected)
    entry = context.entry(Call.VERIFY_PATHS, summary, decide_paths(facts, context.policy))
    return context.record(replace(entry, facts=facts, policy=context.policy))


def causal_trace(symptom: str, chain: str | Iterable[str], caller: Caller) -> Record:
    for text in [symptom, *([chain] if isinstance(chain, str) else chain)]:
        declaration.within_limit(text, "causal chain")
    context = Context(caller)
    links = read_links(chain, context.declared)
    return context.record(replace(context.entry(Call.CAUSAL_TRACE, symptom, decide_chain(links)), links=links))


def response_gate(
    action_type: str,
    confidence: float,
    evidence_count: int,
    evidence_type: str | None,
    user_facing: bool,
    references: Paths,
    read: Paths,
    caller: Caller,
) -> Record:
    action = declaration.choice(action_type, ACTION_TYPES, "action type")
    kind = declaration.evidence_type(evidence_type) or EvidenceType.CODE_REVIEW
    if not 0 <= confidence <= 1:
        raise GateError("The confidence is out of range", f"{confidence} is not between 0 and 1", "Give 0.8 for 80%.")
    if not 0 <= evidence_count < 2**31:
        raise GateError("The evidence count is out of range", "it is a number of checks made", "Give 0 or more.")
    context = Context(caller)
    standing = context.chain.standing()
    latest = standing.verdict.entry if standing.verdict else None
    of_this_tree = latest.decision if latest and latest.tree == context.tree else None
    assurance = of_this_tree.assurance if of_this_tree and of_this_tree.directive is Directive.PASS else Assurance.NONE
    sources, paths_read = (context.declared.resolve_all(paths) if paths else () for paths in (references, read))
    facts = ResponseFacts(
        action,
        confidence,
        evidence_count,
        kind,
        user_facing,
        sources,
        paths_read,
        assurance,
        standing.totals.unresolved_rejects,
    )
    entry = context.entry(Call.RESPONSE_GATE, action, decide_response(facts, context.policy))
    return context.record(replace(entry, response=facts, policy=context.policy))


def checkpoint(note: str, caller: Caller) -> Record:
    context = Context(caller)
    return context.record(context.entry(Call.CHECKPOINT, declaration.within_limit(note, "context")))


def allow(caller: Caller | None = None, *, revoke: bool = False) -> None:
    """Lets hooks and the server run this repository's tests and commands without isolation."""
    context = Context(caller or Caller(), "HEAD")
    if revoke:
        permission.revoke(context.root)
    else:
        permission.allow(context.root, context.policy)
