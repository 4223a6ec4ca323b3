"""Work that reaches the tree during a turn with no merge to show for it, and is not the agent's.

It comes from a stash, a branch or an older commit, or from another session in the same folder.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from phionyx_gate.model.change import Revision
from phionyx_gate.model.errors import GateError
from phionyx_gate.observe.git.repository import FileDiff, Repository
from phionyx_gate.sessions import base_tracking, store
from phionyx_gate.sessions.activity import log
from phionyx_gate.sessions.base_tracking import overlay
from phionyx_gate.sessions.bases import Bases
from phionyx_gate.sessions.store import Session

MOST_SOURCES = 8
MOST_PATHS = 200
FROM_GIT = "The base moved by what a reset, a stash or another branch brought."
FROM_A_SESSION = "The base moved by another session's edits."
Edits = Sequence[FileDiff]


def past_others(repo: Repository, session: Session, bases: Bases, tree: str) -> Bases:
    """What git brought moves the session's base only a turn later, so that the report of this one can draw on it."""
    turn = _past_git(repo, session, bases.turn, session.turn_mark, tree)
    start = _past_git(repo, session, bases.session, session.base_mark, bases.turn.tree)
    start = replace(start, tree=bases.turn.tree) if start.tree == turn.tree != bases.turn.tree else start
    ours = _past_sessions(repo, session, turn, session.turn_at, tree)
    notes = [FROM_GIT] * (turn != bases.turn) + [FROM_A_SESSION] * (ours != turn)
    return Bases(ours, _past_sessions(repo, session, start, session.began_at, tree), (*bases.notes, *notes))


def _past_git(repo: Repository, session: Session, base: Revision, mark: str, tree: str) -> Revision:
    changed = repo.diff(base.tree, tree)
    if not (changed and base.commit):
        return base
    resets, moved = base_tracking.resets_since(repo, mark), base.tree
    # Every `git stash` is a reset too, so uncommitted work counts as dropped on request only if nothing else was done.
    for kept in repo.lines("merge-base", base.commit, "HEAD") if resets else ():
        if len(_held(repo, repo.diff(base.tree, kept), tree, changed)) == len(changed):
            return replace(base, tree=tree)
    for before, after in resets[-MOST_SOURCES:]:
        for kept in repo.lines("merge-base", before, after) if before != after else ():
            moved = overlay(repo, moved, _held(repo, repo.diff(before, kept), tree, changed), prevail=False)
    for edits in (*_stashes(repo, session), *_branches(repo, session, base.commit, changed)):
        # A file or two may agree by chance with what some branch does.
        if 2 * len(found := _held(repo, edits, tree, changed)) >= len(edits):
            moved = overlay(repo, moved, found, prevail=False)
    return replace(base, tree=moved)


def _held(repo: Repository, edits: Edits, tree: str, among: Edits) -> list[FileDiff]:
    """The edits to those files that the tree already has, so that making them again changes nothing."""
    paths = {edit.path for edit in among}
    edits = [edit for edit in edits if edit.path in paths]
    lacking = {edit.path for edit in repo.diff(tree, overlay(repo, tree, edits))}
    return [edit for edit in edits if edit.path not in lacking]


def _stashes(repo: Repository, session: Session) -> Iterator[Edits]:
    """The user's, and those in which the agent put the user's work aside."""
    for stash in (*session.stashes[-MOST_SOURCES:], *session.own_stashes[-MOST_SOURCES:]):
        if repo.has(stash):
            untracked = repo.entries(f"{stash}^3") if repo.objects.commit(f"{stash}^3") else {}
            edits = [*repo.diff(f"{stash}^", stash), *(FileDiff(path, None, new) for path, new in untracked.items())]
            yield edits if stash in session.stashes else _held(repo, edits, session.base.tree, edits)


def _branches(repo: Repository, session: Session, start: str, changed: Edits) -> Iterator[Edits]:
    """What each does that touches these files, and holds only commits of others from before the turn."""
    paths, shape = [edit.path for edit in changed[:MOST_PATHS]], "--format=%S%x00%ct%x00%at %s"
    wanted = ("-500", "--since=1.year", "--no-show-signature", shape, "--branches", "--remotes", f"^{start}")
    rows = [line.split("\0") for line in repo.lines("--literal-pathspecs", "log", *wanted, "--", *paths)]
    own = {*session.made, *base_tracking.written_since(repo, session.base_mark)} if rows else set()
    ours = {branch for branch, time, name in rows if name in own or int(time) > session.turn_at}
    for branch in list(dict.fromkeys(row[0] for row in rows if row[0] not in ours))[:MOST_SOURCES]:
        # One that is too large to compare must not fail the verdict.
        with suppress(GateError):
            yield from (repo.diff(fork, branch) for fork in repo.lines("merge-base", start, branch))


def _past_sessions(repo: Repository, session: Session, base: Revision, since: float, tree: str) -> Revision:
    """A file is another's if only that one's hook has reported it, and it has not changed since."""
    others = {other.host_id for other in store.all_sessions(str(repo.root))} - {session.host_id}
    theirs = _edit_times([other for other in others if log.extent(other)[1] > (since - 1) * 1e9], since)
    if not theirs:
        return base
    ours = _edit_times([session.host_id], since)

    def is_theirs(path: str) -> bool:
        place = os.path.join(repo.root, path)
        return place not in ours and base_tracking.changed_at(repo, path) <= theirs.get(place, 0) * 1e9

    edits = (edit for edit in repo.diff(base.tree, tree) if is_theirs(edit.path))
    return replace(base, tree=overlay(repo, base.tree, edits))


def _edit_times(session_ids: list[str], since: float) -> dict[str, float]:
    calls = sorted((call for each in session_ids for call in log.read_calls(each)), key=lambda call: call.time)
    return {path: call.time for call in calls if call.time >= since for path in call.edited}
