"""Where the work that a report is about lies, when that is not the worktree in which the report is made."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from phionyx_gate import places
from phionyx_gate.gate.context import Context, Snapshot
from phionyx_gate.model.change import Revision
from phionyx_gate.model.facts import Commits
from phionyx_gate.model.statement import Statement
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.sessions import moves, worktrees
from phionyx_gate.sessions.bases import Bases

MOST_NAMES = 10


def located(context: Context, statement: Statement) -> Context:
    """The first place with work in it that the report names, or that the agent has just left. Else `context`."""
    if context.base_is_given or not (statement.assertions or statement.locations):
        return context
    # Naming another place must not take this turn's code out of sight.
    if context.session and (context.change.code or context.change.tests):
        return context
    return next((there for there in _candidates(context, statement) if _holds_work(there)), context)


def _candidates(context: Context, statement: Statement) -> Iterator[Context]:
    roots = worktrees.siblings(context.root)
    for name in statement.locations[:MOST_NAMES]:
        root = _worktree_named(name, roots, context.folder)
        if root and root != context.root:
            yield from _views_of(root, context)
        elif not root:
            yield from _branch(name, context)
    if context.session and not context.change.files:
        for root in moves.visited(context.root, context.session, since=context.session.turn_at):
            there = _in_worktree(root, context)
            if there.change.files:
                yield there


def _holds_work(context: Context) -> bool:
    return bool(context.change.files or context.session_change)


def _worktree_named(name: str, roots: list[str], folder: Path) -> str | None:
    path = os.path.realpath(folder / os.path.expanduser(name)) if "\0" not in name else ""
    return next((root for root in roots if path == root or name in (places.branch_of(root), Path(root).name)), None)


def _in_worktree(root: str, context: Context) -> Context:
    """In the same session or trace."""
    caller = replace(context.caller, folder=Path(root))
    if context.session:
        return Context(replace(caller, session_id=context.session.id))
    return Context(replace(caller, trace_id=context.trace_id))


def _views_of(root: str, context: Context) -> Iterator[Context]:
    """As the session sees that worktree, and else from where its branch left this one."""
    there = _in_worktree(root, context)
    if context.session:
        yield there
    if base := _fork_point(context.repo, there.repo.head()):
        snapshot = Snapshot(root, there.tree, Bases(base, base, (f"The report is about the worktree {root}.",)))
        yield Context(replace(there.caller, snapshot=snapshot))


def _branch(name: str, context: Context) -> Iterator[Context]:
    """One that is checked out nowhere is judged by its last commit."""
    repo = context.repo
    found = repo.objects.commit(f"refs/heads/{name}") if name.isprintable() else None
    if found and (base := _fork_point(repo, Revision(found[1], found[0]))):
        commits = Commits(made=True, pushed=not repo.git("rev-list", "-1", found[0], "--not", "--remotes"))
        bases = Bases(base, base, (f"The report is about the branch {name}.",))
        yield Context(replace(context.caller, snapshot=Snapshot(context.root, found[1], bases, commits)))


def _fork_point(repo: Repository, other: Revision) -> Revision | None:
    commit = other.commit and repo.merge_base("HEAD", other.commit)
    return repo.resolve(commit) if commit else None
