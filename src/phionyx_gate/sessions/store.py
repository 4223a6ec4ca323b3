"""What the hooks remember of an agent's session: its trace, its two bases, and how its turn stands."""

import os
import time
from dataclasses import replace
from typing import Any

from phionyx_gate import files, places
from phionyx_gate.model.change import Revision
from phionyx_gate.model.frozen import frozen
from phionyx_gate.observe import caches
from phionyx_gate.sessions.activity import log

IDLE_SECONDS = 8 * 3600
KEPT_SECONDS = 14 * 86400
NOTES_KEPT = 4
NOTHING = Revision("")


@frozen
class Session:
    id: str
    trace_id: str
    base: Revision
    turn: Revision
    notes: tuple[str, ...] = ()
    """Why the bases are where they are, for the record."""
    base_mark: str = ""
    turn_mark: str = ""
    """When each base was taken: the `since` of `base_tracking.follow`."""
    host: str = ""
    watched: bool = False
    """The hooks were there from its start, in a host that reports every tool call."""
    seen: Revision = NOTHING
    logged: int = 0
    """The working tree, and the size of the log of calls, when the agent last started or stopped."""
    finished: bool = True
    """False while a turn is under way, and so also after an interruption."""
    sent_back: tuple[str, ...] = ()
    """A digest of the findings and the tree, for each time that this turn was sent back."""
    reason: str = ""
    """A digest of the last such reason, by which its return as a prompt is known."""
    heard: str = ""
    """The length and a digest of what the agent had said by then."""
    closed: bool = False
    began_at: float = 0
    turn_at: float = 0
    """When the session and the turn began, from which its bases in another worktree are found."""
    made: tuple[str, ...] = ()
    """The agent's commits in other worktrees, as `base_tracking.made_between` names them."""
    stashes: tuple[str, ...] = ()
    own_stashes: tuple[str, ...] = ()
    """The commits of the stashes that were made outside the agent's turns, and in them. A pop unlists one."""
    asked: bool = False
    """This turn was sent back for the proof of a fix."""
    told: tuple[str, ...] = ()
    """A digest of each thing that is said only once."""
    request: str = ""
    """What the user has asked for and ruled out, as JSON."""
    lost: tuple[str, ...] = ()
    """The key of each loss of the user's work that this turn has yet to answer for."""
    parent: str = ""
    """For a subagent, the session that started it, whose trace and log of calls it shares."""

    def noted(self, note: str) -> "Session":
        return replace(self, notes=(*self.notes, note)[-NOTES_KEPT:]) if note and note not in self.notes else self

    @property
    def host_id(self) -> str:
        """The id by which the host knows it."""
        return self.parent or self.id


def current_session(root: str, session_id: str | None = None) -> Session | None:
    """That session, else the worktree's latest. None when there is none, or it has been idle for 8 hours."""
    # An MCP server outlives `/clear`, and goes on naming the session that was closed by it.
    named = load(root, session_id) if session_id else None
    found = [named] if named and not named.closed else [each for each in all_sessions(root) if not each.parent]
    latest = max(found, key=lambda session: last_active(root, session), default=None)
    return latest if latest and time.time() - last_active(root, latest) < IDLE_SECONDS else None


def all_sessions(root: str) -> list[Session]:
    paths = (path for path in caches.children(_folder(root)) if path.endswith(".json"))
    return [session for path in paths if (session := files.load_json(path, _session_of))]


def load(root: str, session_id: str) -> Session | None:
    """However long it has been idle."""
    return files.load_json(path_of(root, session_id), _session_of)


def save(root: str, session: Session) -> None:
    files.save_json(path_of(root, session.id), session)


def saved_at(root: str, session_id: str) -> int:
    """In nanoseconds, and 0 if it never was."""
    try:
        return os.stat(path_of(root, session_id)).st_mtime_ns
    except OSError:
        return 0


def last_active(root: str, session: Session) -> float:
    return max(saved_at(root, session.id), log.extent(session.host_id)[1]) / 1e9


def lock_of(root: str, session_id: str, suffix: str = ".lock") -> str:
    """The file whose lock is held while the session is changed."""
    files.make_private_folder(_folder(root))
    return path_of(root, session_id, suffix)


def drop_old(root: str) -> None:
    for path in caches.children(_folder(root)) + caches.children(os.path.dirname(log.log_path(""))):
        if caches.age(path) > KEPT_SECONDS:
            caches.remove(path)


def path_of(root: str, session_id: str, suffix: str = ".json") -> str:
    return os.path.join(_folder(root), log.label(session_id) + suffix)


def _folder(root: str) -> str:
    return os.path.join(places.state_folder(root), "sessions")


def _session_of(fields: dict[str, Any]) -> Session:
    fields |= {name: Revision(**fields[name]) for name in ("base", "turn", "seen")}
    fields |= {name: tuple(value) for name, value in fields.items() if isinstance(value, list)}
    return Session(**fields)
