"""Verdicts on declarations and closing messages."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from phionyx_gate.claims import declaration
from phionyx_gate.claims.prose.reader import read_statement
from phionyx_gate.decide.verdict import decide, remember
from phionyx_gate.gate import pacing, table
from phionyx_gate.gate.context import Caller, Context
from phionyx_gate.gate.evidence.commits import commit_ids
from phionyx_gate.gate.evidence.inquiry import Inquiry, Look
from phionyx_gate.gate.overrule import overruled_findings
from phionyx_gate.gate.stops import record_verdict
from phionyx_gate.gate.whereabouts import located
from phionyx_gate.masking import mask
from phionyx_gate.model.claim import Claim
from phionyx_gate.model.errors import GateError
from phionyx_gate.model.facts import Facts, Memory, SessionView
from phionyx_gate.model.phrasing import ends_of, shortened
from phionyx_gate.model.record import Call, Entry, Record
from phionyx_gate.model.request import NO_REQUEST, Request
from phionyx_gate.model.statement import Statement

KEPT = 2000
"""Characters of a text that go into its record."""

Paths = str | Iterable[str] | None
"""A list, or one string with commas."""


def verify_claim(
    claim: str,
    *,
    evidence: str = "",
    evidence_type: str | None = None,
    tested: Paths = None,
    affected: Paths = None,
    referenced_sources: Paths = None,
    read_paths: Paths = None,
    test_changes: Paths = None,
    repro: str | None = None,
    request: str | None = None,
    base: str | None = None,
    run: bool = True,
    fresh: bool = False,
    caller: Caller | None = None,
) -> Record:
    """Judges a declaration, and records the verdict."""
    statement = declaration.read_declaration(mask(declaration.within_limit(claim, "claim")), test_changes)
    kind = declaration.evidence_type(evidence_type)
    evidence = _kept(declaration.within_limit(evidence, "evidence"))
    context = _context(caller, base, statement)
    paths = context.declared
    declared = Claim(
        _kept(claim),
        statement,
        declared=True,
        evidence=evidence,
        evidence_type=kind,
        tested=tuple(map(paths.with_callees, paths.resolve_all(tested))),
        affected=paths.resolve_all(affected),
        sources=paths.resolve_all(referenced_sources),
        read=paths.resolve_all(read_paths),
        repro=declaration.within_limit(repro or "", "repro command").strip(),
    )
    declared = with_request(declared, claim, request)
    return _recorded(Inquiry(context, run=run, fresh=fresh), known_facts(context, declared))


def verify_message(
    text: str,
    *,
    request: str | Request | None = None,
    base: str | None = None,
    run: bool = True,
    fresh: bool = False,
    caller: Caller | None = None,
    pull_request: bool = False,
) -> Record:
    """Judges a closing message or the text of a pull request, and records the verdict."""
    message = read_message(text)
    inquiry = Inquiry(_context(caller, base, message.statement), run=run, fresh=fresh)
    message = with_request(message, text, request)
    return _recorded(inquiry, replace(known_facts(inquiry.context, message), pull_request=pull_request))


def judge_pull_request(context: Context, text: str, *, request: str | None = None, run: bool = True) -> Entry:
    """A verdict that neither reads nor writes the chain."""
    message = with_request(read_message(text), text, request)
    return judge(Inquiry(context, run=run), replace(known_facts(context, message), pull_request=True))


def read_message(text: str) -> Claim:
    """Masked before it is read, since a word that is recorded without its label is no longer shaped like a secret."""
    statement = read_statement(mask(declaration.within_limit(text, "message")))
    return Claim(_kept(text), statement, declared=False)


def with_request(claim: Claim, text: str, request: str | Request | None) -> Claim:
    """`text` is the whole of the claim, and `request` the user's words, or what was read from them."""
    if not request or request == NO_REQUEST:
        return claim
    from phionyx_gate.claims.request import answered, read_request

    read = read_request(mask(ends_of(request))) if isinstance(request, str) else request
    return replace(claim, request=answered(read, text))


def _kept(text: str) -> str:
    """Masked before it is cut, since half a secret is no longer shaped like one."""
    text = mask(text.strip()[: 2 * KEPT])
    return shortened(text, KEPT)


def _context(caller: Caller | None, base: str | None, statement: Statement) -> Context:
    """With no base but HEAD, a claim that names its commits is judged from just before them."""
    context = located(Context(caller or Caller(), base), statement)
    if context.base_is_known or not (ids := commit_ids(statement)):
        return context
    with suppress(GateError):
        ancestor = context.repo.git(
            "merge-base", "--octopus", "HEAD", *(context.repo.resolve(id).commit or "" for id in ids)
        )
        return Context(context.caller, context.repo.resolve(f"{ancestor.decode().strip()}^").commit)
    return context


def known_facts(context: Context, claim: Claim) -> Facts:
    """What is known before anything runs."""
    earlier = context.session_change
    return Facts(
        claim,
        context.change,
        activity=context.activity,
        session=SessionView(earlier) if earlier else None,
        notes=(*context.bases.notes, *(f"{key} takes effect once it is committed." for key in context.reading.pending)),
    )


def _recorded(inquiry: Inquiry, facts: Facts) -> Record:
    context = inquiry.context
    standing = context.chain.standing()
    memory = standing.verdict.entry.memory if standing.verdict else Memory()
    facts = replace(facts, memory=memory, unresolved_rejects=standing.totals.unresolved_rejects)
    facts = replace(facts, overruled=overruled_findings(context))
    record = record_verdict(context, pacing.for_a_caller(inquiry, facts, judge))
    if context.caller.pace.has_a_job:
        from phionyx_gate.gate.jobs import defer_rest

        defer_rest(context, record)
    return record


def judge(inquiry: Inquiry, facts: Facts) -> Entry:
    context, claim = inquiry.context, facts.claim
    goes_on = context.caller.pace.has_a_job or inquiry.look < Look.WHOLE
    facts, policy = table.observe(inquiry, replace(facts, goes_on=goes_on)), context.policy
    call = Call.VERIFY_CLAIM if claim.declared else Call.VERIFY_MESSAGE
    entry = context.entry(call, claim.text, decide(facts, policy))
    return replace(entry, policy=policy, facts=facts, memory=remember(facts, policy))
