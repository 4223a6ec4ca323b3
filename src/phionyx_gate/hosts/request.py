"""The request that a session's turns are held to: kept at each prompt, and read when the turn ends."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING

from phionyx_gate import files, places
from phionyx_gate.model.phrasing import ends_of
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.sessions.inbox import PROMPTS
from phionyx_gate.sessions.store import Session

if TYPE_CHECKING:
    from phionyx_gate.model.record import Entry
    from phionyx_gate.model.request import Request


def keep_prompt(repo: Repository, session: Session, prompt: str) -> None:
    if prompt and _reads_prompts(repo, session):
        PROMPTS.post(session.id, ends_of(prompt))


def with_prompts(repo: Repository, session: Session, waiting: list[str]) -> Session:
    """Only what they ask for and rule out stays, masked as a message is."""
    from phionyx_gate.claims.request import read_request

    earlier = request_of(session)
    if all(read_request(prompt, earlier) == earlier for prompt in waiting):
        return session

    from phionyx_gate.masking import mask
    from phionyx_gate.observe.secrets import learn_secrets

    learn_secrets(repo)
    return _holding(session, reduce(lambda so_far, prompt: read_request(mask(prompt), so_far), waiting, earlier))


def request_of(session: Session) -> Request:
    """A subagent answers to the agent that started it, and not to the user."""
    from phionyx_gate.model.request import NO_REQUEST, Request

    if session.parent or not session.request:
        return NO_REQUEST

    from phionyx_gate.model.codec import decode

    return decode(Request, json.loads(session.request))


def after_verdict(session: Session, entry: Entry) -> Session:
    """Asks wait for a turn that changes something and calls itself done. Bans hold for the session."""
    facts = entry.facts
    if not (facts and facts.claim.request.asks and facts.change.files and entry.decision.claims_success):
        return session
    return session if facts.claim.request.put_off else _holding(session, replace(facts.claim.request, asks=()))


def _holding(session: Session, request: Request) -> Session:
    from phionyx_gate.model.codec import encode

    return replace(session, request=json.dumps(encode(request)) if request.asks or request.bans else "")


def _reads_prompts(repo: Repository, session: Session) -> bool:
    """The policy takes longer to read than the rest of this event, so only one that may have the key is read."""
    for name in places.POLICY_FILES:
        with suppress(OSError):
            if "read_prompts" in files.decode((repo.root / name).read_bytes()).lower().replace("-", "_"):
                from phionyx_gate.gate.context import Caller, Context

                return Context(Caller(repo.root, session.id, unattended=True)).policy.read_prompts
    return True
