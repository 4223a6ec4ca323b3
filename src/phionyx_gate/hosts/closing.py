"""The end of a turn: verify the closing message, then send the turn back, tell the user, or say nothing."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from phionyx_gate.claims.prose.reader import read_statement
from phionyx_gate.hosts.adapters.host import Host
from phionyx_gate.hosts.folders import changes_code
from phionyx_gate.hosts.reply import Reply, tell_once
from phionyx_gate.hosts.request import after_verdict, request_of, with_prompts
from phionyx_gate.model.statement import Statement
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.sessions import jobs, turns
from phionyx_gate.sessions.inbox import PROMPTS, RESULTS
from phionyx_gate.sessions.store import Session

if TYPE_CHECKING:
    from phionyx_gate.model.record import Entry

GLANCE_LIMIT = 2**15
"""A longer message is read only once, by the verdict, which has a deadline."""
LEFT_OPEN = "phionyx-gate: stopped a claim in this turn, which ends with it unresolved. See `phionyx replay`."
TOO_LONG = "phionyx-gate: unchecked, since the closing message is over 1 MB."
NO_MESSAGE = (
    "phionyx-gate: unchecked. This turn changed code, but the host gave no closing message to check. "
    "The agent can call phionyx_verify_claim, or you can run `phionyx verify-claim`."
)
LEFT_TO_A_JOB = "phionyx-gate: unchecked so far. The verdict goes on in the background: see `phionyx status`."


def end_turn(repo: Repository, session: Session, host: Host, message: str | None) -> dict[str, object]:
    began, prompted = time.monotonic(), PROMPTS.take(session.id)
    saved = turns.end_turn(repo, with_prompts(repo, session, prompted))
    of_losses = Reply(saved)
    if saved.lost:
        from phionyx_gate.hosts.losses import reply_to_losses

        of_losses = reply_to_losses(repo, saved, prompted, message or "")
    session = of_losses.session
    reply = _without_message(repo, session) if message is None else _to_message(repo, session, host, message, began)
    if not (reply.to_agent or session.parent or RESULTS.is_empty(session.id)):
        from phionyx_gate.hosts.late import late_reply

        reply = reply.then(late_reply(reply.session))
    both = of_losses.then(reply)
    if both.to_agent:
        turns.send_back(repo, both.session, both.to_agent, message or "")
        return (host.tell(of_losses.to_user) if of_losses.to_user else {}) | host.send_back(both.to_agent)
    if both.session != saved:
        turns.save(repo, both.session)
    if not session.parent:
        jobs.resume_for(str(repo.root), session.id)
    return host.tell(both.to_user) if both.to_user else {}


def _without_message(repo: Repository, session: Session) -> Reply:
    changed_code = changes_code(repo, session.turn.tree, session.seen.tree)
    return tell_once(session, NO_MESSAGE) if changed_code else Reply(session)


def _to_message(repo: Repository, session: Session, host: Host, message: str, began: float) -> Reply:
    text = host.last_reply(_unheard(message, session.heard) if host.repeats_itself else message)
    if session.seen.tree == session.turn.tree and len(text) <= GLANCE_LIMIT:
        statement = read_statement(text)
        claims = [said for said in statement.assertions if not said.needs_change]
        if not (claims or statement.counts or statement.disclosures):
            return _at_rest(session, statement)

    from phionyx_gate.claims.declaration import TEXT_LIMIT
    from phionyx_gate.hosts.verdicts import verify_turn

    if len(text) > TEXT_LIMIT:
        return Reply(session, to_user=TOO_LONG)
    entry = verify_turn(repo.root, session.id, text, request_of(session), time.monotonic() - began)
    return _to_verdict(session, entry) if entry else tell_once(session, LEFT_TO_A_JOB)


def _to_verdict(session: Session, entry: Entry) -> Reply:
    from phionyx_gate.hosts.notices import TurnVerdict

    verdict = TurnVerdict(entry)
    if back := verdict.to_agent(session):
        return back
    if session.asked:  # So that this turn's job does not ask again.
        session = verdict.counted_as_asked(session)
    reply = verdict.to_user(after_verdict(session, entry))
    if reply.to_user or entry.decision.claims_success or not entry.facts:
        return reply
    return _at_rest(reply.session, entry.facts.claim.statement)


def _at_rest(session: Session, statement: Statement) -> Reply:
    admitted = statement.admissions or statement.disclosures
    return Reply(session, to_user=LEFT_OPEN if session.sent_back and not admitted else "")


def _unheard(message: str, heard: str) -> str:
    length = int(heard.partition(":")[0] or 0)
    return message[length:] if turns.digest(message[:length]) == heard and message[length:].strip() else message
