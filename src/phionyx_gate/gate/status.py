"""The latest verdict, and the jobs that may yet change it."""

import time
from pathlib import Path
from typing import NamedTuple

from phionyx_gate.gate.context import Caller, Context
from phionyx_gate.ledger.chain import Chain
from phionyx_gate.ledger.lookup import chains_of
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.record import Record
from phionyx_gate.sessions import ahead, jobs, worktrees
from phionyx_gate.sessions.ahead import Ahead
from phionyx_gate.sessions.jobs import Job

POLL_SECONDS = 0.1


class Pending(NamedTuple):
    root: str
    job: Job
    process: int | None
    """That of the worktree's worker, if one is running."""


@frozen
class LatestVerdict:
    verdict: Record | None
    pending: tuple[Pending, ...]
    ahead: Ahead | None


def status(caller: Caller, *, wait: bool = False) -> LatestVerdict:
    """With `wait`, paused and interrupted jobs go on, and are waited for: `caller.seconds` at most, if that is set."""
    context = Context(caller)
    queued = pending(context)
    if wait:
        _wait_for({each.root for each in queued}, context)
    roots = worktrees.siblings(context.root) if context.session else [context.root]
    traces = {(root, context.trace_id) for root in roots} | {(each.root, each.job.trace_id) for each in queued}
    verdict = _latest([Chain(Path(root), trace) for root, trace in traces]) or _latest(chains_of(context.repo.root)[:5])
    return LatestVerdict(verdict, pending(context), ahead.running(context.session_id))


def pending(context: Context) -> tuple[Pending, ...]:
    roots = jobs.queues_for(context.root, context.session_id)
    return tuple(Pending(root, job, jobs.process_of(root)) for root in roots for job in jobs.pending(root))


def _wait_for(roots: set[str], context: Context) -> None:
    deadline = time.monotonic() + (context.caller.seconds or float("inf"))
    if context.caller.progress:
        context.caller.progress("the tests in the background")
    jobs.resume_for(context.root, context.session_id)
    for _ in range(jobs.MOST_ATTEMPTS):
        for root in roots:
            jobs.revive(root)
        while any(map(jobs.is_running, roots)):
            if context.cancelled.wait(POLL_SECONDS) or time.monotonic() > deadline:
                return


def _latest(chains: list[Chain]) -> Record | None:
    verdicts = filter(None, (chain.standing().verdict for chain in chains))
    return max(verdicts, key=lambda record: record.time, default=None)
