"""The process that makes a session's runs ahead of its report, and how far it has come.

It holds the lock of a file to which all of that is appended, and ends when the file is removed.
"""

import json
import time
from contextlib import suppress

from phionyx_gate import files
from phionyx_gate.model.frozen import frozen
from phionyx_gate.sessions import detached
from phionyx_gate.sessions.activity import log

PROGRAM = "phionyx_gate.gate.run_ahead"


@frozen
class Ahead:
    root: str
    tree: str
    began: float
    process: int
    looks: int = 0
    """How many of its three looks it has had: at the likeliest tests, the application and the whole suite."""
    visit_due: float = 0.0
    """When the look at the application should be over. 0 only until the first look is done."""
    suite_due: float = 0.0
    """The same for the whole suite, and 0 also where its time is not known."""
    seconds: float = 0.0
    """What those two take, as far as is known."""
    is_awaited: bool = False
    """By a job, so that the next turn's edits no longer end it."""


def running(session_id: str) -> Ahead | None:
    return latest(session_id) if detached.is_held(log.ahead_path(session_id)) else None


def latest(session_id: str) -> Ahead | None:
    """Finished or not."""
    with suppress(OSError, ValueError, TypeError), open(log.ahead_path(session_id), "rb") as file:
        return Ahead(**{key: value for line in file for key, value in json.loads(line).items()})
    return None


def start(root: str, tree: str, session_id: str) -> None:
    """In place of one on another tree."""
    if (earlier := running(session_id)) and (earlier.is_awaited or (earlier.root, earlier.tree) == (root, tree)):
        return
    end(session_id)
    if (lock := files.try_lock(log.ahead_path(session_id))) is not None:
        process = detached.start(PROGRAM, lock, root, tree, session_id)
        note(session_id, root=root, tree=tree, began=time.time(), process=process)


def note(session_id: str, **fields: object) -> None:
    log.append(log.ahead_path(session_id), json.dumps(fields) + "\n")


def give_up(session_id: str) -> None:
    """Unless a job waits for it."""
    if not ((ahead := running(session_id)) and ahead.is_awaited):
        end(session_id)


def end(session_id: str) -> None:
    files.remove(log.ahead_path(session_id))
