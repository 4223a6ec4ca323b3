"""Where a session's two bases stand, so that the agent answers for its own edits and no others."""

import time
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace

from phionyx_gate import files
from phionyx_gate.model.change import Revision
from phionyx_gate.model.errors import GateError
from phionyx_gate.observe.git.repository import FileDiff, Repository
from phionyx_gate.sessions import base_tracking, moves, store
from phionyx_gate.sessions.activity import log
from phionyx_gate.sessions.activity.log import ToolCall
from phionyx_gate.sessions.bases import followed
from phionyx_gate.sessions.store import Session


def begin_session(repo: Repository, host: str, session_id: str, *, new: bool, watched: bool, stop: bool) -> Session:
    """`stop`: the first event seen is already the end of a turn."""
    from phionyx_gate.ledger.traces import new_trace

    store.drop_old(str(repo.root))
    log.open_log(session_id)
    head, mark = repo.head(), base_tracking.mark(repo)
    turn = head if stop else Revision(repo.snapshot(), head.commit)
    # In a session that began unseen, uncommitted work may be the agent's, and may support its claims.
    notes = () if new else ("The hooks did not see this session begin, so its base is HEAD.",)
    session = Session(session_id, new_trace(), turn if new else head, turn, notes, mark, mark, host, watched)
    now = time.time()
    session = session if stop else replace(session, stashes=base_tracking.stashes(repo))
    return replace(session, seen=turn, logged=log.extent(session_id)[0], began_at=now, turn_at=now)


def begin_subagent(repo: Repository, parent: Session, subagent_id: str, *, stop: bool) -> Session:
    """It answers for what changes from now on, and may draw support from its parent's work."""
    session = replace(parent, id=subagent_id, parent=parent.id, sent_back=(), reason="", heard="", asked=False)
    session = replace(session, lost=())
    if stop:
        return session
    now = Revision(repo.snapshot(), repo.head().commit)
    return replace(session, turn=now, turn_mark=base_tracking.mark(repo), turn_at=time.time(), seen=now)


def begin_turn(repo: Repository, session: Session, attached: set[str], *, by_user: bool) -> Session:
    """`attached`: the files that the host reads for the prompt. A prompt that is not `by_user` continues the turn."""
    now, mark = Revision(repo.snapshot(), repo.head().commit), base_tracking.mark(repo)
    try:
        session = _past_the_user(repo, session, now, mark, goes_on=not (by_user and session.finished))
    except GateError as error:
        session = replace(session, base=now, turn=now, base_mark=mark, turn_mark=mark)
        session = session.noted(f"Both bases were taken anew. {error}.")

    session = replace(session, stashes=(*session.stashes, *_new_stashes(repo, session)))
    # An interruption loses the call that was under way.
    if attached or not session.finished:
        log.note_calls(session.id, ToolCall(opaque=not session.finished, read=attached))
    if by_user:
        session = replace(session, sent_back=(), reason="", heard="", asked=False)
    return replace(session, seen=now, logged=log.extent(session.id)[0], finished=False)


def end_turn(repo: Repository, session: Session) -> Session:
    """Saves the session with the working tree as `seen`."""
    seen = Revision(repo.snapshot(), repo.head().commit)
    session = _with_work_noted(repo, session, seen)
    session = replace(session, seen=seen, logged=log.extent(session.host_id)[0], finished=True, reason="")
    session = replace(session, own_stashes=(*session.own_stashes, *_new_stashes(repo, session)))
    try:
        if seen.tree != session.turn.tree:
            session = followed(repo, moves.with_commits_elsewhere(repo, session))
    finally:
        save(repo, session)
    return session


def send_back(repo: Repository, session: Session, reason: str, message: str) -> None:
    """Call this before the agent is told: a send-back that is not counted could repeat for ever."""
    save(repo, replace(session, finished=False, reason=digest(reason), heard=digest(message)))


def credit_to_user(repo: Repository, edits: Sequence[FileDiff]) -> None:
    """Moves the snapshots of each live session past edits that are the user's, though made during a turn."""
    root = str(repo.root)
    for name in (each.id for each in store.all_sessions(root) if not each.closed):
        with files.locked(store.lock_of(root, name)):
            if (session := store.current_session(root, name)) and session.id == name:
                base, turn, seen = (_edited(repo, it, edits) for it in (session.base, session.turn, session.seen))
                save(repo, replace(session, base=base, turn=turn, seen=seen))


def save(repo: Repository, session: Session) -> None:
    trees = {session.base.tree, session.turn.tree, session.seen.tree}
    before = store.load(str(repo.root), session.id)
    if not before or trees != {before.base.tree, before.turn.tree, before.seen.tree}:
        repo.keep(f"session-{log.label(session.id)}", *sorted(trees))
    store.save(str(repo.root), session)


def digest(text: str) -> str:
    """Tells one text from another without keeping it. It starts with the text's length."""
    return f"{len(text)}:{zlib.crc32(text.encode(errors='replace')):08x}"


def _past_the_user(repo: Repository, session: Session, now: Revision, mark: str, *, goes_on: bool) -> Session:
    """Moves the bases by what changed since the agent last stopped, or since its last tool call if that came later."""
    size, last_call = log.extent(session.id)
    acted = size > session.logged
    edits = repo.diff(session.seen.tree, now.tree)
    edits = tuple(edit for edit in edits if not acted or base_tracking.changed_at(repo, edit.path) > last_call)
    if acted:
        session = _with_work_noted(repo, session, now, besides=(edit.path for edit in edits))
    if session.finished and not acted and session.base.commit == session.seen.commit:
        # The agent has no commit of its own, so the new HEAD is the user's, and so is the policy in it.
        session = replace(session, base=replace(session.base, commit=now.commit), base_mark=mark)
    session = followed(repo, session if goes_on else replace(session, turn=now, turn_mark=mark, turn_at=time.time()))
    if goes_on:
        session = replace(session, turn=_edited(repo, session.turn, edits))
    # With no word of when an interrupted agent last acted, the edits may be its own, and may support its claims.
    if edits and (session.finished or acted):
        session = replace(session, base=_edited(repo, session.base, edits)).noted(_edited_note(edits))
    return session


def _edited(repo: Repository, revision: Revision, edits: Sequence[FileDiff]) -> Revision:
    return replace(revision, tree=base_tracking.overlay(repo, revision.tree, edits))


def _with_work_noted(repo: Repository, session: Session, now: Revision, besides: Iterable[str] = ()) -> Session:
    if now.tree == session.seen.tree:
        return session
    from phionyx_gate.sessions.losses import note_work

    return note_work(repo, session, now, besides)


def _new_stashes(repo: Repository, session: Session) -> list[str]:
    return [stash for stash in base_tracking.stashes(repo) if stash not in (*session.stashes, *session.own_stashes)]


def _edited_note(edits: Sequence[FileDiff]) -> str:
    rest = f" and {len(edits) - 3} more" if len(edits) > 3 else ""
    return f"The base moved by what changed between turns: {', '.join(edit.path for edit in edits[:3])}{rest}."
