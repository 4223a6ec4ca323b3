"""Permission for hooks and the server to run a repository's code. It is kept where no change can grant it."""

import os

from phionyx_gate import files, places
from phionyx_gate.model.policy import Policy
from phionyx_gate.sessions.worktrees import siblings

DOCS = "docs/isolation.md"
_FIX = "Set PHIONYX_HOME to a folder that you can write to."


def allow(root: str, policy: Policy) -> None:
    """Replaces what was allowed from this worktree. The others may be on branches with other commands."""
    path = _path(root)
    with files.explained(f"Permission was not saved in {path}", _FIX, DOCS), files.locked_folder(os.path.dirname(path)):
        files.save_json(path, _read(path) | {os.path.realpath(root): _terms(policy)})
        files.remove(_first_format(root))


def revoke(root: str) -> None:
    for path in (_path(root), *map(_first_format, siblings(root))):
        with files.explained(f"Permission was not revoked in {path}", _FIX, DOCS):
            files.remove(path)


def allowed(root: str, policy: Policy) -> bool:
    """Whether permission was given in any worktree of the repository, for the commands that the policy names now."""
    terms = _terms(policy)
    if terms in _read(_path(root)).values():
        return True
    return any(_read(_first_format(worktree)) == {"worktree": worktree, **terms} for worktree in siblings(root))


def _terms(policy: Policy) -> dict[str, object]:
    services = {"setup": policy.test_setup, "teardown": policy.test_teardown}
    app = {"start": policy.app_start, "visit": list(policy.app_visit)}
    # Only what is set is named, so that a permission from before these keys still fits.
    named = {key: value for key, value in (services | app).items() if value}
    return {"tests": policy.test_command, "checks": dict(policy.checks), **named}


def _path(root: str) -> str:
    return os.path.join(places.repository_folder(root), "permission.json")


def _first_format(worktree: str) -> str:
    """The first release kept one file for each worktree."""
    return os.path.join(places.state_folder(worktree), "leave.json")


def _read(path: str) -> dict[str, object]:
    return files.load_json(path, dict) or {}
