"""A pull request as CI describes it. Whoever opened it wrote the text, so that never meets a shell."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from phionyx_gate.model.change import Revision
from phionyx_gate.model.errors import GateError
from phionyx_gate.observe.git.history import merge_base
from phionyx_gate.observe.git.repository import Repository

DOCS = "docs/pull-requests.md"
TARGET_VARIABLES = (
    "GITHUB_BASE_REF",
    "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
    "BITBUCKET_PR_DESTINATION_BRANCH",
    "CHANGE_TARGET",
)


@dataclass(frozen=True)
class PullRequest:
    text: str | None = None
    targets: tuple[str, ...] = ()
    """Names for what it is to be merged into, the best first."""


def from_ci() -> PullRequest:
    named = tuple(f"origin/{os.environ[name]}" for name in TARGET_VARIABLES if os.environ.get(name))
    path = os.environ.get("GITHUB_EVENT_PATH")
    try:
        pull = json.loads(Path(path).read_bytes()).get("pull_request") if path else None
        if not pull:
            return PullRequest(targets=named)
        # The event's commit goes stale: the merge that is checked out may rest on a later one of the branch.
        base = pull.get("base", {})
        targets = (
            *([f"origin/{base['ref']}"] if "ref" in base else named),
            *([str(base["sha"])] if "sha" in base else ()),
        )
        return PullRequest(f"{pull.get('title') or ''}\n\n{pull.get('body') or ''}".strip(), targets)
    except (OSError, ValueError, AttributeError, TypeError, RecursionError) as error:
        fix = "Unset GITHUB_EVENT_PATH, and give --base and --description."
        raise GateError(f"Cannot read the event {path}", str(error), fix, DOCS) from error


def fork_point(repo: Repository, targets: tuple[str, ...]) -> Revision:
    """The merge base with the first target that git knows."""
    errors = []
    for target in targets or ("origin/HEAD",):
        try:
            return merge_base(repo, target)
        except GateError as error:
            errors.append(error)
    if targets or repo.is_shallow():
        raise errors[0]
    fix = "Name it, as in `--base origin/main`."
    raise GateError("The branch to merge into is not known", "neither CI nor origin/HEAD names it", fix, DOCS)


@contextmanager
def clean_slate() -> Iterator[str]:
    """An empty home and a new trace, whose id it gives. No cache, session, setting or chain of this machine counts."""
    before = dict(os.environ)
    trace_id = f"trace-{os.urandom(8).hex()}"
    with tempfile.TemporaryDirectory(prefix="phionyx-", ignore_cleanup_errors=True) as home:
        os.environ.update(PHIONYX_HOME=home, PHIONYX_TRACE_ID=trace_id)
        try:
            yield trace_id
        finally:
            os.environ.clear()
            os.environ.update(before)
