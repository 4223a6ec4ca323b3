"""Where a session's two bases stand, so that the agent answers for its own edits and no others."""

import zlib
from collections.abc import Sequence
from dataclasses import replace

from phionyx_gate.hosts.adapters.host import Host
from phionyx_gate.ledger import activity, sessions
from phionyx_gate.ledger.activity import ToolCall
from phionyx_gate.ledger.sessions import Session
from phionyx_gate.model.change import Revision
from phionyx_gate.model.errors import GateError
from phionyx_gate.observe.git import arrivals
from phionyx_gate.observe.git.repository import FileDiff, Repository

NOTES_KEPT = 4


def begin_session(repo: Repository, host: str, session_id: str, *, new: bool, watched: bool, stop: bool) -> Session:
    """`stop`: the first event seen is already the end of a turn."""
    from phionyx_gate.ledger.traces import new_trace

    sessions.drop_old(str(repo.root))
    activity.open_log(session_id)
    head, mark = repo.head(), arrivals.mark(repo)
    turn = head if stop else Revision(repo.snapshot(), head.commit)
    # In a session that began unseen, uncommitted work may be the agent's, and may support its claims.
    notes = () if new else ("The hooks did not see this session begin, so its base is HEAD.",)
    session = Session(session_id, new_trace(), turn if new else head, turn, notes, mark, mark, host, watched)
    return replace(session, seen=turn.tree, logged=activity.extent(session_id)[0])


def begin_turn(repo: Repository, session: Session, host: Host) -> Session:
    from phionyx_gate.hosts.provenance.files import mentioned

    prompt = host.text("prompt")
    if session.reason and (host.prompts_again or session.reason == digest(prompt)):
        return replace(session, reason="")

    now, mark = Revision(repo.snapshot(), repo.head().commit), arrivals.mark(repo)
    size, last_call = activity.extent(session.id)
    acted = size > session.logged
    try:
        session = follow(repo, session)
        edits = _users_edits(repo, session.seen, now.tree, last_call if acted else 0)
        # With no word of when an interrupted agent last acted, the edits may be its own, and may support its claims.
        if edits and (session.finished or acted):
            base = now.tree if session.base.tree == session.seen and not acted else None
            base = base or arrivals.overlay(repo, session.base.tree, edits)
            session = _noted(replace(session, base=replace(session.base, tree=base)), _edited_note(edits))
        if session.finished and not host.is_notice():
            session = replace(session, turn=now, turn_mark=mark)
        else:
            tree = arrivals.overlay(repo, session.turn.tree, edits)
            session = replace(session, turn=replace(session.turn, tree=tree))
    except GateError as error:
        session = replace(session, base=now, turn=now, base_mark=mark, turn_mark=mark)
        session = _noted(session, f"Both bases were taken anew. {error}.")

    # The host reads the files that a prompt names with @, and an interruption loses the call that was under way.
    unseen = ToolCall(opaque=not session.finished)
    unseen.read = mentioned(prompt, host.folder())
    if unseen.opaque or unseen.read:
        activity.note_calls(session.id, unseen)
    if not host.is_notice():
        session = replace(session, sent_back=(), reason="", heard="")
    return replace(session, seen=now.tree, logged=activity.extent(session.id)[0], finished=False)


def follow(repo: Repository, session: Session) -> Session:
    """Moves both bases past what a pull, rebase, merge or switch brought."""
    base, note = arrivals.follow(repo, session.base, session.base_mark)
    if (session.turn, session.turn_mark) == (session.base, session.base_mark):
        return _noted(replace(session, base=base, turn=base), note)
    turn, turn_note = arrivals.follow(repo, session.turn, session.turn_mark)
    return _noted(replace(session, base=base, turn=turn), turn_note or note)


def store(repo: Repository, session: Session) -> None:
    trees = {session.base.tree, session.turn.tree, session.seen}
    before = sessions.load(str(repo.root), session.id)
    if not before or trees != {before.base.tree, before.turn.tree, before.seen}:
        repo.keep(f"session-{activity.label(session.id)}", *sorted(trees))
    sessions.save(str(repo.root), session)


def digest(text: str) -> str:
    """Tells one text from another without keeping it. It starts with the text's length."""
    return f"{len(text)}:{zlib.crc32(text.encode(errors='replace')):08x}"


def _users_edits(repo: Repository, seen: str, tree: str, last_call: int) -> list[FileDiff]:
    """What changed since the agent last started or stopped, and after its last tool call if it made one since."""
    diffs = repo.diff(seen, tree) if seen != tree else ()
    return [diff for diff in diffs if not last_call or _changed_at(repo, diff.path) > last_call]


def _changed_at(repo: Repository, path: str) -> int:
    # A deletion shows in the time of the nearest folder that is left.
    file = repo.root / path
    return next(place for place in (file, *file.parents) if place.is_symlink() or place.exists()).lstat().st_ctime_ns


def _edited_note(edits: Sequence[FileDiff]) -> str:
    rest = f" and {len(edits) - 3} more" if len(edits) > 3 else ""
    return f"The base moved by what was edited between turns: {', '.join(edit.path for edit in edits[:3])}{rest}."


def _noted(session: Session, note: str) -> Session:
    if not note or note in session.notes:
        return session
    return replace(session, notes=(*session.notes, note)[-NOTES_KEPT:])
