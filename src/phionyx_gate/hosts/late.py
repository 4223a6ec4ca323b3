"""What jobs have found since the turn ended."""

from functools import partial

from phionyx_gate.gate.jobs import LateResult, late_results
from phionyx_gate.hosts.notices import TurnVerdict
from phionyx_gate.hosts.reply import Reply, tell_once
from phionyx_gate.model.phrasing import shortened
from phionyx_gate.reports.text import plain
from phionyx_gate.sessions.store import Session


def late_reply(session: Session, *, for_the_agent: bool = False) -> Reply:
    """With `for_the_agent`, all else stays in the inbox, and the user is told nothing."""
    reply = Reply(session)
    for late in late_results(session.host_id, only=partial(_goes_back, session) if for_the_agent else bool):
        reply = reply.then(_reply_to(late, reply.session, tells_user=not for_the_agent))
    return reply


def _goes_back(session: Session, late: LateResult) -> bool:
    return bool(late.entry and TurnVerdict(late.entry).to_agent(session))


def _reply_to(late: LateResult, session: Session, *, tells_user: bool) -> Reply:
    if late.entry is None:
        why = shortened(plain(late.failure), 600)
        return tell_once(session, f"phionyx-gate: unchecked, since its job failed. {why}. Run `phionyx doctor`.")
    verdict = TurnVerdict(late.entry, late=True)
    reply = verdict.to_agent(session) or Reply(session)
    is_request = reply.to_agent and not verdict.objections
    return reply.then(verdict.to_user(reply.session)) if tells_user and not is_request else reply
