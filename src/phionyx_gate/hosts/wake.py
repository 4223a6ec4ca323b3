"""Runs beside the end of a turn, in a host that lets a hook wake its idle agent, and waits for the session's jobs."""

import time

from phionyx_gate import files
from phionyx_gate.sessions import jobs, store
from phionyx_gate.sessions.inbox import RESULTS
from phionyx_gate.sessions.moves import last_worktree

VERDICT_SECONDS = 45
"""Longer than the hook that judges the turn may take."""
POLL_SECONDS = 0.1


def await_late_stop(root: str, session_id: str) -> str:
    """What the agent is to be woken with. Empty once no job is left that could stop it or ask for proof."""
    if not _await_verdict(root, session_id):
        return ""
    while True:
        running = any(map(jobs.is_running, jobs.queues_for(root, session_id)))
        reason = "" if RESULTS.is_empty(session_id) else _late_stop(root, session_id)
        if reason or not running:
            return reason
        time.sleep(5 * POLL_SECONDS)


def _await_verdict(root: str, session_id: str) -> bool:
    """Whether the turn has ended. The hook that judges it holds the lock until it has started its job."""
    deadline = time.monotonic() + VERDICT_SECONDS
    while time.monotonic() < deadline:
        last = last_worktree(root, session_id)
        with files.locked(store.lock_of(last, session_id), seconds=None):
            session = store.load(last, session_id)
        if session and session.finished:
            return True
        time.sleep(POLL_SECONDS)
    return False


def _late_stop(root: str, session_id: str) -> str:
    from phionyx_gate.hosts.late import late_reply

    root = last_worktree(root, session_id)
    with files.locked(store.lock_of(root, session_id), seconds=None):
        session = store.load(root, session_id)
        if not session or session.closed:
            return ""
        reply = late_reply(session, for_the_agent=True)
        if reply.to_agent:
            store.save(root, reply.session)
        return reply.to_agent
