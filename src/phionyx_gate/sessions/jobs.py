"""A worktree's queue of verdicts that are still to be finished, and the one process that works it off.

The worker holds a lock for as long as it lives, and watches the queue to see whether its job is still wanted. So no
signal is sent, and a kill or a reboot leaves only a queue that the next turn takes up.
"""

import os
import time
from contextlib import suppress
from dataclasses import field, replace

from phionyx_gate import files, places
from phionyx_gate.model.frozen import frozen
from phionyx_gate.observe import caches
from phionyx_gate.sessions import detached
from phionyx_gate.sessions.worktrees import siblings

WORKER = "phionyx_gate.gate.worker"
MOST_ATTEMPTS = 3
"""A job that keeps killing its worker is given up."""
KEPT_SECONDS = 86400
_PAUSED, _LOCK, _PROCESS = "paused", "worker.lock", "worker.pid"
"""The files beside the jobs."""


@frozen
class Job:
    tree: str
    summary: str
    trace_id: str
    session_id: str
    isolated: bool
    """Its runs cannot share a service with the agent's own, so it may go on during a turn."""
    question: object
    """All that the worker needs to judge the claim again, as JSON values."""
    queued: int = field(default_factory=time.time_ns)
    attempts: int = 0


def pending(root: str) -> list[Job]:
    """The oldest first. Writes nothing."""
    jobs = filter(None, (files.load_json(path, lambda fields: Job(**fields)) for path in _job_files(root)))
    return [job for job in jobs if time.time() - job.queued / 1e9 < KEPT_SECONDS]


def is_running(root: str) -> bool:
    """Writes nothing."""
    # Without the queue's lock, this probe could make `_start` take it for a worker.
    with suppress(*files.ABSENT), files.locked(_queue(root), shared=True):
        return detached.is_held(_queue(root, _LOCK))
    return False


def process_of(root: str) -> int | None:
    """The id of the worker, for people. None unless it is running."""
    return files.load_json(_queue(root, _PROCESS), int) if is_running(root) else None


def queues_for(root: str, session_id: str | None) -> list[str]:
    """The worktrees with jobs that concern a session: its present one, and those in which it left some."""
    return [
        worktree
        for worktree in siblings(root)
        if any(worktree == root or job.session_id == session_id for job in pending(worktree))
    ]


def submit(root: str, job: Job) -> None:
    """Replaces its session's jobs on other trees or for the same claim. One that is not isolated starts paused."""
    with files.locked_folder(_queue(root)):
        kept = (old for old in pending(root) if not _replaces(job, old))
        for path in set(_job_files(root)) - {_path(root, old) for old in kept}:
            files.remove(path)
        files.save_json(_path(root, job), job)
        if not job.isolated:
            files.write_atomic(_queue(root, _PAUSED), b"")
    revive(root)


def pause_for(root: str, session_id: str) -> None:
    """Holds back the jobs that are not isolated. One that is running is cancelled, and stays in its queue."""
    for worktree in queues_for(root, session_id):
        files.write_atomic(_queue(worktree, _PAUSED), b"")


def resume_for(root: str, session_id: str) -> None:
    for worktree in queues_for(root, session_id):
        files.remove(_queue(worktree, _PAUSED))
        revive(worktree)


def revive(root: str) -> None:
    """Starts a worker, if a job is wanted and none is running."""
    with files.locked_folder(_queue(root)):
        is_needed = any(is_wanted(root, job) for job in pending(root))
        if is_needed and (lock := files.try_lock(_queue(root, _LOCK))) is not None:
            files.save_json(_queue(root, _PROCESS), detached.start(WORKER, lock, root))


def take(root: str, worker_lock: int) -> Job | None:
    """The worker's next job. With none, its lock is closed before anyone can submit another."""
    with files.locked_folder(_queue(root)):
        for job in pending(root):
            if job.attempts >= MOST_ATTEMPTS:
                finish(root, job)
            elif is_wanted(root, job):
                files.save_json(_path(root, job), replace(job, attempts=job.attempts + 1))
                return job
        os.close(worker_lock)
        return None


def is_wanted(root: str, job: Job) -> bool:
    paused = not job.isolated and os.path.exists(_queue(root, _PAUSED))
    return not paused and os.path.exists(_path(root, job))


def put_back(root: str, job: Job) -> None:
    """As it was taken, since a pause is no failed attempt."""
    with files.locked_folder(_queue(root)):
        if os.path.exists(_path(root, job)):
            files.save_json(_path(root, job), job)


def finish(root: str, job: Job) -> None:
    files.remove(_path(root, job))


def _replaces(job: Job, old: Job) -> bool:
    """Another session's job is for that one's work, of which this one will say nothing."""
    is_same_claim = (job.trace_id, job.summary) == (old.trace_id, old.summary)
    return job.session_id == old.session_id and (job.tree != old.tree or is_same_claim)


def _job_files(root: str) -> list[str]:
    return [path for path in caches.children(_queue(root)) if path.endswith(".json")]


def _path(root: str, job: Job) -> str:
    return _queue(root, f"{job.queued}.json")


def _queue(root: str, *name: str) -> str:
    return os.path.join(places.state_folder(root), "jobs", *name)
