"""Tells the user's uncommitted work from what agents wrote, and keeps what a turn threw away of it."""

import os
import time
import zlib
from array import array
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from phionyx_gate import files, places
from phionyx_gate.model.change import Revision
from phionyx_gate.model.errors import GateError
from phionyx_gate.model.loss import Loss
from phionyx_gate.observe.caches import DAY
from phionyx_gate.observe.git.kept import KEPT_DAYS
from phionyx_gate.observe.git.repository import Repository, TreeEntry
from phionyx_gate.observe.losses import Interval
from phionyx_gate.sessions import base_tracking, store
from phionyx_gate.sessions.activity import log
from phionyx_gate.sessions.store import Session

MOST_LINES = 250_000
"""Of those that agents wrote in a worktree. A checksum of each is kept."""


def note_work(repo: Repository, session: Session, now: Revision, besides: Iterable[str] = ()) -> Session:
    """Notes what the agent has written and thrown away since the session's `seen`, but for the paths `besides`."""
    # A home that is full, or a snapshot that is gone, must not cost the verdict.
    with suppress(OSError, GateError):
        interval = Interval(repo, session.seen, now, besides)
        # A subagent's losses are found when its parent stops.
        if lost := [] if session.parent else find(repo, session, interval):
            update(repo, lambda earlier: [*earlier, *lost])
            session = replace(session, lost=(*session.lost, *(loss.key for loss in lost)))
        written = array("I", map(zlib.crc32, interval.new_lines((*session.stashes, *session.own_stashes))))
        with files.locked_folder(_folder(repo)):
            files.write_atomic(_folder(repo) / "written", (_written(repo) + written)[-MOST_LINES:].tobytes())
    return session


def find(repo: Repository, session: Session, interval: Interval) -> list[Loss]:
    by_agents = cache(lambda: set(_written(repo)))
    lost = list(interval.losses(lambda line: zlib.crc32(line) not in by_agents(), base_tracking.stashes(repo)))
    # Another session's turn that has not ended has noted nothing yet, but its hook has logged its edits.
    others = (other for other in store.all_sessions(str(repo.root)) if other.host_id != session.host_id)
    unfinished = [other for other in others if not other.finished] if lost else []
    calls = (call for other in unfinished for call in log.read_calls(other.host_id) if call.time >= other.turn_at)
    theirs = {path for call in calls for path in call.edited}
    return [loss for loss in lost if os.path.join(repo.root, loss.path) not in theirs]


def kept(repo: Repository) -> list[Loss]:
    """The oldest first."""
    losses = files.load_json(_folder(repo) / "lost.json", lambda rows: [Loss(**fields) for fields in rows])
    return [loss for loss in losses or () if time.time() - loss.time < KEPT_DAYS * DAY]


def update(repo: Repository, change: Callable[[list[Loss]], list[Loss]]) -> None:
    """Their content is packed under a name of its own, so that it outlives the session's bases and the user's gc."""
    with files.locked_folder(_folder(repo)):
        losses = list({loss.key: loss for loss in change(kept(repo))}.values())
        blobs = {blob for loss in losses for blob in (loss.blob, loss.committed_blob) if blob and repo.has(blob)}
        repo.keep(
            "lost-work", repo.derive(repo.objects.empty_tree, {blob: TreeEntry("100644", blob) for blob in blobs})
        )
        files.save_json(_folder(repo) / "lost.json", losses)


def _written(repo: Repository) -> "array[int]":
    with suppress(OSError, ValueError):
        return array("I", (_folder(repo) / "written").read_bytes())
    return array("I")


def _folder(repo: Repository) -> Path:
    return Path(places.state_folder(str(repo.root)), "work")
