"""Merges lost work back into the working tree. It leaves the index and the refs alone, and loses no line."""

import os
from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum
from itertools import count
from pathlib import Path
from typing import NamedTuple

from phionyx_gate import files
from phionyx_gate.model.change import Revision
from phionyx_gate.model.errors import GateError
from phionyx_gate.model.loss import Loss
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.observe.losses import Interval
from phionyx_gate.sessions import losses, store, turns
from phionyx_gate.sessions.base_tracking import merge_texts

LINK, EXECUTABLE = "120000", "100755"
DOCS = "docs/request.md"
_SIDES = ("-L", "now", "-L", "committed", "-L", "recovered")


class Restoration(StrEnum):
    RESTORED = "restored"
    MERGED = "merged"
    PRESENT = "present"
    CONFLICT = "conflict"
    BESIDE = "beside"
    SKIPPED = "skipped"


class Step(NamedTuple):
    loss: Loss
    outcome: Restoration
    target: str = ""
    """Where the content goes. Empty when nothing is written."""
    content: bytes = b""


def recover(repo: Repository, paths: Sequence[str], *, dry_run: bool) -> list[Step]:
    """What is at or under these paths. With none, all but what the user had asked to discard."""
    before, session = Revision(repo.snapshot(), repo.head().commit), store.current_session(str(repo.root))
    lost = losses.kept(repo)
    if session and not session.finished and repo.has(session.seen.tree):
        lost += losses.find(repo, session, Interval(repo, session.seen, before))
    steps = []
    try:
        for loss in reversed({loss.key: loss for loss in lost}.values()):
            if any(Path(loss.path).is_relative_to(path) for path in paths) or not (paths or loss.asked):
                step = plan(repo, loss)
                if step.target and not dry_run:
                    _write(repo, step)
                steps.append(step)
            elif not paths:
                steps.append(Step(loss, Restoration.SKIPPED))
    except OSError as error:
        fix = "Make that possible, and run `phionyx recover` again. The work is still kept."
        raise GateError(f"Cannot recover {loss.path}", str(error.strerror), fix, DOCS) from error
    finally:
        done = {step.loss.key for step in steps if step.outcome is not Restoration.SKIPPED}
        # An agent's sandbox may keep it out of the gate's home, and the files are back all the same.
        with suppress(OSError, GateError):
            if done and not dry_run:
                losses.update(repo, lambda kept: [each for each in kept if each.key not in done])
                turns.credit_to_user(repo, repo.diff(before.tree, repo.snapshot()))
    return steps


def plan(repo: Repository, loss: Loss) -> Step:
    place, users = repo.root / loss.path, _checked_out(repo, loss.path, loss.mode, loss.blob)
    folder = next(folder for folder in place.parents if os.path.lexists(folder))
    if not (folder.is_dir() and folder.resolve() == folder):
        return Step(loss, Restoration.BESIDE, _free_name(repo, place.name), users)
    if not os.path.lexists(place):
        return Step(loss, Restoration.RESTORED, loss.path, users)
    is_link = place.is_symlink()
    now = os.fsencode(os.readlink(place)) if is_link else place.read_bytes() if place.is_file() else None
    if now == users and is_link == (loss.mode == LINK):
        return Step(loss, Restoration.PRESENT)
    if now is not None and loss.committed_blob and repo.has(loss.committed_blob):
        committed = _checked_out(repo, loss.path, loss.committed_mode, loss.committed_blob)
        if now == committed:
            return Step(loss, Restoration.RESTORED, loss.path, users)
        if not (is_link or loss.mode == LINK or any(b"\0" in side for side in (now, committed, users))):
            return _merged(repo, loss, now, committed, users)
    return Step(loss, Restoration.BESIDE, _free_name(repo, loss.path), users)


def _merged(repo: Repository, loss: Loss, *sides: bytes) -> Step:
    # This one cannot conflict, so it fails only for a real fault. It differs from the other where that conflicts.
    union = merge_texts(repo, sides, "--union")
    merged = merge_texts(repo, sides, *_SIDES, check=False)
    if merged == sides[0]:
        return Step(loss, Restoration.PRESENT)
    return Step(loss, Restoration.MERGED if merged == union else Restoration.CONFLICT, loss.path, merged or union)


def _checked_out(repo: Repository, path: str, mode: str, blob: str) -> bytes:
    """With the line ends and filters that git gives a file at that path."""
    return repo.git("cat-file", *(["blob"] if mode == LINK else ["--filters", f"--path={path}"]), blob)


def _free_name(repo: Repository, path: str) -> str:
    names = (f"{path}.recovered{f'-{number}' if number > 1 else ''}" for number in count(1))
    return next(name for name in names if not os.path.lexists(repo.root / name))


def _write(repo: Repository, step: Step) -> None:
    place, loss = repo.root / step.target, step.loss
    place.parent.mkdir(parents=True, exist_ok=True)
    if loss.mode == LINK:
        place.unlink(missing_ok=True)
        place.symlink_to(os.fsdecode(step.content))
        return
    keeps_its_mode = place.is_file() and loss.mode == loss.committed_mode
    files.write_atomic(place, step.content)
    if not keeps_its_mode:
        plain = place.stat().st_mode & 0o666
        place.chmod(plain | (plain & 0o444) >> 2 if loss.mode == EXECUTABLE else plain)
