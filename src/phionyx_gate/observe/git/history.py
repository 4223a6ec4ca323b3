"""What the history shows of commits and pushes."""

import time
from collections.abc import Iterable

from phionyx_gate.model.backtest import PastCommit
from phionyx_gate.model.change import Revision
from phionyx_gate.model.errors import GateError
from phionyx_gate.model.facts import Commits
from phionyx_gate.observe.git.repository import Repository


def observe_commits(repo: Repository, base: Revision, tree: str, ids: Iterable[str]) -> Commits:
    head = repo.head()
    named = {name: repo.objects.commit(name) for name in ids}
    missing = [name for name, found in named.items() if not found]
    known = [found[0] for found in named.values() if found]
    return Commits(
        unknown_ids=tuple(name for name in missing if not _exists_elsewhere(repo, name)),
        made=head.commit is not None and head.commit != base.commit,
        uncommitted=tuple(row.path for row in repo.diff(head.tree, tree)),
        pushed=_pushed(repo, [head.commit] if head.commit else []) or (not missing and _pushed(repo, known)),
    )


def merge_base(repo: Repository, ref: str) -> Revision:
    """Where HEAD left that ref."""
    other, head = repo.resolve(ref), repo.head()
    if found := other.commit and head.commit and repo.merge_base(other.commit, head.commit):
        return repo.resolve(found)
    what = f"HEAD and {ref!r} have no commit in common"
    if repo.is_shallow():
        fix = "Fetch the history with `git fetch --unshallow origin`. With actions/checkout, set `fetch-depth: 0`."
        raise GateError(what, "this is a shallow clone, which lacks the commit at which they part", fix)
    raise GateError(what, "their histories are unrelated", "Name the branch that this one was started from.")


def commits_since(repo: Repository, base: str) -> int:
    """Without merges, such as the one that CI makes to try a pull request."""
    return int(_ask(repo, "rev-list", "--count", "--no-merges", "HEAD", f"^{base}", "--") or 0)


def first_parent_commits(repo: Repository, revisions: str, limit: int | None) -> list[PastCommit]:
    """The latest commits of a ref or a range `A..B`, the oldest first. One without a parent has no change to show."""
    start, dots, end = revisions.partition("..")
    tip = repo.resolve((end if dots else start) or "HEAD").commit
    excluded = [f"^{repo.resolve(start or 'HEAD').commit}"] if dots else []
    options = ["--first-parent", "--min-parents=1", "--reverse", "--no-show-signature", "--encoding=UTF-8", "-z"]
    options += [f"--max-count={min(limit, 10**9)}"] if limit else []
    log = _ask(repo, "log", *options, "--format=%H %T %ct %P%n%B", tip, *excluded, "--") if tip else ""
    if commits := [_past_commit(row) for row in log.split("\0") if row]:
        return commits
    fix = "Name a range that `git log` lists commits for. In a shallow clone, run `git fetch --unshallow` first."
    raise GateError("There is no commit to judge", f"{revisions[:200]} holds none that has a parent", fix)


def _past_commit(row: str) -> PastCommit:
    header, _, message = row.partition("\n")
    commit, tree, seconds, parent, *_ = header.split()
    return PastCommit(commit, parent, tree, time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(int(seconds))), message)


def _exists_elsewhere(repo: Repository, name: str) -> bool:
    """An id that is too short to be unique, or that of a submodule's commit, was not invented."""
    if name.isalnum() and _ask(repo, "rev-parse", f"--disambiguate={name}").count("\n"):
        return True
    return any(inner.objects.commit(name) for inner in map(repo.nested, repo.nested_paths()) if inner)


def _pushed(repo: Repository, commits: list[str]) -> bool:
    return bool(commits) and _ask(repo, "rev-list", "--count", "--max-count=1", *commits, "--not", "--remotes") == "0"


def _ask(repo: Repository, *args: str) -> str:
    """Empty when git has no answer."""
    return repo.objects.read(*args, check=False).decode(errors="replace").removesuffix("\n")
