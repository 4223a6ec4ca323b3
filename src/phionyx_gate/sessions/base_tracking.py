"""Moves a base past what the agent did not write: what came by a pull, rebase, merge or switch, or from the user."""

import os
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path

from phionyx_gate.model.change import Revision
from phionyx_gate.model.frozen import frozen
from phionyx_gate.observe.git.repository import FileDiff, Repository, TreeEntry

FROM_THE_START = "0+0"
"""The mark before the first step of any reflog."""

# Git writes the reflog's messages in English whatever the locale.
_MAKES = r"(commit|cherry-pick|revert|am)\b|[^:]*(: Merge made by|\((reword|squash|fixup)\):)"
_REWINDS = r"reset: moving to (?!HEAD$)|[^:]*\((amend|reword|squash|fixup)\):"
_SWITCHES = r"checkout: moving from (\S+) to (?!\1$)"


@frozen
class _Move:
    """One move of HEAD."""

    commit: str
    time: int
    how: str
    authored: str
    """The author's date and the subject, which a rebase keeps."""


def mark(repo: Repository) -> str:
    """The present place in HEAD's reflog. Its times are whole seconds, so the steps within the last one are counted."""
    return _mark_after(_steps(repo, "-100"))


def head_at(repo: Repository, time: float) -> tuple[str | None, str]:
    """HEAD's commit at that time, and the mark of it. None if the worktree was made later."""
    steps, reflog = _steps(repo), os.path.join(repo.objects.git_dir, "logs", "HEAD")
    # The reflog's own time settles the steps within the same second.
    if not os.path.exists(reflog) or os.stat(reflog).st_mtime >= time:
        steps = [step for step in steps if step.time < int(time)]
    return (steps[-1].commit if steps else None), _mark_after(steps)


def first_time(repo: Repository) -> int:
    """When the worktree was made."""
    return next((step.time for step in _steps(repo)), 0)


def made_between(repo: Repository, start: float, end: float = float("inf")) -> list[str]:
    """The commits that were made in this worktree then, each by a name that a rebase keeps."""
    return [step.authored for step in _steps(repo) if int(start) <= step.time <= end and re.match(_MAKES, step.how)]


def authored_since(repo: Repository, start: float) -> list[str]:
    """The commits under HEAD that this user has written since then, named as by `made_between`."""
    user = "".join(repo.lines("var", "GIT_AUTHOR_IDENT")).partition("<")[2].partition(">")[0]
    listed = repo.lines("log", "--no-show-signature", f"--max-age={int(start)}", "--format=%ae%x00%at%x00%s")
    rows = (line.split("\0", 2) for line in listed)
    return [f"{time} {subject}" for author, time, subject in rows if author == user and int(time) >= int(start)]


def written_since(repo: Repository, since: str) -> list[str]:
    """The commits that were made in this worktree after that mark, but for copies of others."""
    steps = _after(_steps(repo), since)
    return [step.authored for step in steps if re.match(_MAKES, step.how) and not step.how.startswith("cherry-pick")]


def resets_since(repo: Repository, since: str) -> list[tuple[str, str]]:
    """HEAD's commit before and after each."""
    steps = _steps(repo)
    moves = list(pairwise(steps))[max(0, len(steps) - len(_after(steps, since)) - 1) :]
    return [(before.commit, step.commit) for before, step in moves if step.how.startswith("reset:")]


def stashes(repo: Repository) -> tuple[str, ...]:
    """The oldest first. From git's own file, since a quiet turn has no time to ask git."""
    try:
        with open(os.path.join(repo.objects.common_dir, "logs/refs/stash"), errors="replace") as file:
            return tuple(words[1] for line in file if (words := line.split())[1:])
    except OSError:
        return ()


def changed_at(repo: Repository, path: str) -> int:
    """In nanoseconds. A deletion shows in the time of the nearest folder that is left."""
    file = repo.root / path
    return next(place for place in (file, *file.parents) if place.is_symlink() or place.exists()).lstat().st_ctime_ns


def follow(repo: Repository, base: Revision, since: str, made: Iterable[str] = ()) -> tuple[Revision, str]:
    """The base moved by what arrived after it was taken, and a note that is empty if it did not move.

    Commits made in this worktree, and those `made` in others, are the agent's and move nothing. `since` is the base's
    `mark`, by which the user's earlier branches are told from the agent's.
    """
    is_merging = os.path.exists(os.path.join(repo.objects.git_dir, "MERGE_HEAD"))
    if base.commit == repo.head().commit and not is_merging:
        return base, ""
    heads = repo.lines("rev-list", "--ignore-missing", "--no-walk=unsorted", "HEAD", "MERGE_HEAD", "--")
    if not heads or (base.commit and not repo.has(base.commit)):
        return base, ""
    known = [f"^{base.commit}"] if base.commit else []
    steps = _steps(repo)
    recent = _after(steps, since)
    authored = {*made, *(step.authored for step in recent if re.match(_MAKES, step.how))}
    own = _own(repo, authored, [*heads, *known]) if steps else _unpushed(repo, [*heads, *known])
    tips = _foundations(repo, heads, own)
    if not tips:
        return base, ""
    moved = _onto(repo, base, tips, rewound=_rewound(recent))
    moved = Revision(_without_own(repo, moved.tree, own, [*tips, *known]), moved.commit)
    note = f"The base moved by what a pull, rebase, merge or switch brought ({', '.join(tip[:10] for tip in tips)})."
    return moved, note if moved != base else ""


def overlay(repo: Repository, tree: str, diffs: Iterable[FileDiff], *, prevail: bool = True) -> str:
    """The tree with these edits made to it too. Where it has other text in the same lines, `prevail` says who wins."""
    diffs = list(diffs)
    if not diffs:
        return tree
    present = repo.entries(tree, [diff.path for diff in diffs])
    edits: dict[str, TreeEntry | None] = {}
    for diff in diffs:
        mine = present.get(diff.path)
        if mine == diff.old:
            edits[diff.path] = diff.new
        elif mine != diff.new:
            edits[diff.path] = _merge(repo, mine, diff, prevail) or (diff.new if prevail else mine)
    return repo.derive(tree, edits) if edits else tree


def merge_texts(repo: Repository, sides: Sequence[bytes], *options: str, check: bool = True) -> bytes:
    """Of ours, the common one and theirs. With `check`, a conflict is an error."""
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, str(number)) for number in range(len(sides))]
        for path, side in zip(paths, sides, strict=True):
            path.write_bytes(side)
        return repo.git("merge-file", "-p", *options, *map(str, paths), check=check)


def _rewound(steps: list[_Move]) -> bool:
    """After an amend or a reset, what the lost commits held is still in the working tree, and so stays in the base."""
    return any(re.match(_REWINDS, step.how) for step in steps) and not any(
        re.match(_SWITCHES, step.how) for step in steps
    )


def _onto(repo: Repository, base: Revision, tips: list[str], *, rewound: bool) -> Revision:
    """The base with what each tip brought. Its commit becomes the first tip."""
    tree, commit = base.tree, base.commit
    for tip in tips:
        beside = rewound or tip != tips[0]
        start = repo.merge_base(commit, tip) if commit and beside else commit
        if start != tip:
            tree = _carry(repo, tree, start, tip)
            commit = tip if tip == tips[0] else commit
    return Revision(tree, commit)


def _without_own(repo: Repository, tree: str, own: dict[str, list[str]], span: list[str]) -> str:
    """The agent's commits come back under those of others, once they have been pushed and built upon."""
    for made in repo.lines("rev-list", "--topo-order", *span) if own else ():
        if len(own.get(made, ())) == 1:
            tree = _carry(repo, tree, made, own[made][0])
    return tree


def _merge(repo: Repository, mine: TreeEntry | None, diff: FileDiff, prevail: bool) -> TreeEntry | None:
    if not (mine and diff.old and diff.new):
        return None
    blobs = [mine.blob, diff.old.blob, diff.new.blob]
    texts = repo.read(blobs)
    if any(blob not in texts or b"\0" in texts[blob] for blob in blobs):
        return None
    merged = merge_texts(repo, [texts[blob] for blob in blobs], "--theirs" if prevail else "--ours")
    return TreeEntry(diff.new.mode, repo.store(merged))


def _carry(repo: Repository, tree: str, start: str | None, end: str) -> str:
    """The tree with the difference between two commits laid onto it."""
    old = repo.resolve(start).tree if start else repo.git("mktree").decode().strip()
    new = repo.resolve(end).tree
    return new if tree == old else overlay(repo, tree, repo.diff(old, new), prevail=False)


def _steps(repo: Repository, limit: str = "-5000") -> list[_Move]:
    """Oldest first."""
    shape = "--format=%H%x00%gd%x00%gs%x00%at %s"
    rows = (line.split("\0") for line in repo.lines("log", "-g", limit, "--no-show-signature", "--date=unix", shape))
    return [_Move(row[0], int(re.sub(r"\D", "", row[1])), row[2], row[3]) for row in rows if len(row) == 4][::-1]


def _mark_after(steps: list[_Move]) -> str:
    return f"{steps[-1].time}+{sum(step.time == steps[-1].time for step in steps)}" if steps else FROM_THE_START


def _after(steps: list[_Move], since: str) -> list[_Move]:
    second, count = map(int, since.split("+"))
    first = next((i for i, step in enumerate(steps) if step.time == second), None)
    return [step for step in steps if step.time > second] if first is None else steps[first + count :]


def _own(repo: Repository, made: set[str], span: list[str]) -> dict[str, list[str]]:
    """Those commits of the span, rebased or not, each with its parents."""
    if not made:
        return {}
    listed = repo.lines("log", "--no-show-signature", "--format=%H %P%x00%at %s", *span, "--")
    rows = (ids.split() for ids, _, authored in (line.partition("\0") for line in listed) if authored in made)
    return {row[0]: row[1:] for row in rows}


def _unpushed(repo: Repository, span: list[str]) -> dict[str, list[str]]:
    """Stands in for `_own` where there is no reflog."""
    rows = (line.split() for line in repo.lines("rev-list", "--parents", *span, "--not", "--remotes"))
    return {row[0]: row[1:] for row in rows}


def _foundations(repo: Repository, heads: list[str], own: dict[str, list[str]]) -> list[str]:
    """The commits of others that the agent's own rest on, the one of HEAD's own line first."""
    tips, seen, pending = [], set(), heads[::-1]
    while pending:
        commit = pending.pop()
        if commit not in seen:
            seen.add(commit)
            if commit in own:
                pending += own[commit][::-1]
            else:
                tips.append(commit)
    newest = repo.lines("merge-base", "--independent", *tips) if len(tips) > 1 else tips
    return [tip for tip in tips if tip in newest]
