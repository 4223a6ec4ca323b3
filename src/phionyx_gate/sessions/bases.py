"""The revisions that a change is measured from: a session's, a server's launch, or HEAD."""

from dataclasses import replace

from phionyx_gate.model.change import Revision
from phionyx_gate.model.frozen import frozen
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.sessions import base_tracking
from phionyx_gate.sessions.store import Session


@frozen
class ServerStart:
    """HEAD when an MCP server started: its base, where no hook records one."""

    base: Revision
    mark: str
    root: str


@frozen
class Bases:
    turn: Revision
    session: Revision
    notes: tuple[str, ...] = ()


def launch_in(repo: Repository) -> ServerStart:
    return ServerStart(repo.head(), base_tracking.mark(repo), str(repo.root))


def current_bases(repo: Repository, session: Session | None, launch: ServerStart | None) -> Bases:
    if session and repo.has(session.turn.tree) and repo.has(session.base.tree):
        session = followed(repo, session)
        return Bases(session.turn, session.base, session.notes)
    if launch and launch.root == str(repo.root) and repo.has(launch.base.tree):
        base, note = base_tracking.follow(repo, launch.base, launch.mark)
        return Bases(base, base, (note,) if note else ())
    head = repo.head()
    return Bases(head, head)


def followed(repo: Repository, session: Session) -> Session:
    """With both bases moved past what a pull, rebase, merge or switch brought."""
    base, note = base_tracking.follow(repo, session.base, session.base_mark, session.made)
    if (session.turn, session.turn_mark) == (session.base, session.base_mark):
        return replace(session, base=base, turn=base).noted(note)
    turn, turn_note = base_tracking.follow(repo, session.turn, session.turn_mark, session.made)
    return replace(session, base=base, turn=turn).noted(turn_note or note)
