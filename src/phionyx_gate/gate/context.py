"""Where a call is made: the repository, its bases and policy, and the trace."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from phionyx_gate import places
from phionyx_gate.decide.rules.table import RULES_VERSION, SEVERITIES
from phionyx_gate.gate.causes import Earlier, earlier_stops
from phionyx_gate.ledger import traces
from phionyx_gate.ledger.chain import Chain
from phionyx_gate.masking import mask
from phionyx_gate.model.change import Change, Detection, Detector, FileKind, Revision
from phionyx_gate.model.decision import Decision, Directive, Verdict
from phionyx_gate.model.errors import CancelledError, GateError
from phionyx_gate.model.facts import Activity, Commits
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.policy import Policy
from phionyx_gate.model.record import Call, Entry, Record
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.observe.secrets import learn_secrets
from phionyx_gate.observe.source.change import read_change
from phionyx_gate.observe.source.lookups.catalog import Catalog
from phionyx_gate.observe.source.lookups.declared import DeclaredPaths
from phionyx_gate.observe.toolchains.classifier import Classifier
from phionyx_gate.places import POLICY_FILES
from phionyx_gate.policy import EffectivePolicy, check_file_names, read_policy
from phionyx_gate.sessions import moves
from phionyx_gate.sessions.bases import Bases, ServerStart, current_bases, launch_in
from phionyx_gate.sessions.store import Session

if TYPE_CHECKING:
    from phionyx_gate.observe.sandbox.sandbox import Sandbox
    from phionyx_gate.observe.toolchains.discovery import Suite

NO_DECISION = Decision(Directive.PASS, Verdict.CLEAN)


class Pace(Enum):
    """How long tests may run, and what becomes of those that do not fit."""

    AT_ONCE = auto()
    """For the policy's `timeout`, or `Caller.seconds`. The rest is not run."""
    CALL = auto()
    """As long, and the rest goes on in a job."""
    TURN = auto()
    """For the policy's `wait`, and the rest goes on in a job."""
    JOB = auto()
    """For the policy's `background_timeout`."""

    @property
    def has_a_job(self) -> bool:
        return self in (Pace.CALL, Pace.TURN)


@frozen
class Snapshot:
    """A change to judge in place of the working tree's."""

    root: str
    tree: str
    bases: Bases
    commits: Commits | None = None
    """What git showed of it, where HEAD does not."""


@frozen
class Caller:
    """Who asks. The default is a person at the command line, in the current folder."""

    folder: Path | None = None
    session_id: str | None = None
    unattended: bool = False
    """A hook or the MCP server, which runs the project's code only under full isolation or with permission."""
    seconds: float | None = None
    """A time limit for test runs, where that is shorter than the policy's."""
    trace_id: str | None = None
    launch: ServerStart | None = None
    progress: Callable[[str], None] | None = None
    cancelled: threading.Event | None = None
    pace: Pace = Pace.AT_ONCE
    snapshot: Snapshot | None = None


def server_caller() -> Caller:
    """A server that is started outside a repository still starts, and answers each call with the error."""
    try:
        return Caller(unattended=True, launch=launch_in(Repository.find()))
    except GateError:
        return Caller(unattended=True)


class Context:
    """Each part is worked out when it is first needed."""

    def __init__(self, caller: Caller, base: str | None = None) -> None:
        self.caller = caller
        self.repo, self.session = _whereabouts(caller)
        self.root = str(self.repo.root)
        self.cancelled = caller.cancelled or threading.Event()
        self._ref = base
        self._changes: dict[Revision, Change] = {}
        learn_secrets(self.repo)

    @property
    def session_id(self) -> str:
        """As the host knows it. A job has only the id, since the session has moved on."""
        if self.session:
            return self.session.host_id
        return self.caller.session_id or "" if self.caller.pace is Pace.JOB else ""

    @property
    def seconds(self) -> float:
        """The time for test runs."""
        policy, pace = self.policy, self.caller.pace
        if pace is Pace.JOB:
            return policy.background_timeout
        return min(policy.timeout, policy.wait if pace is Pace.TURN else self.caller.seconds or policy.timeout)

    @property
    def hurried(self) -> bool:
        """What is known not to fit is not begun."""
        return self.caller.pace is Pace.TURN or self.caller.seconds is not None

    @property
    def earlier_commits(self) -> Commits | None:
        return self.caller.snapshot.commits if self.caller.snapshot else None

    @cached_property
    def bases(self) -> Bases:
        if self.caller.snapshot:
            return self.caller.snapshot.bases
        if self._ref:
            given = self.repo.resolve(self._ref)
            return Bases(given, given)
        session = self.session and moves.with_commits_elsewhere(self.repo, self.session)
        bases = current_bases(self.repo, session, self.caller.launch)
        if not session:
            return bases
        from phionyx_gate.sessions.others import past_others

        return past_others(self.repo, session, bases, self.tree)

    @property
    def base(self) -> Revision:
        return self.bases.turn

    @property
    def base_is_given(self) -> bool:
        return bool(self._ref or self.caller.snapshot)

    @property
    def base_is_known(self) -> bool:
        """Otherwise it is only HEAD, which may already hold the work."""
        return bool(self.base_is_given or self.session or self.caller.launch)

    @cached_property
    def tree(self) -> str:
        return self.caller.snapshot.tree if self.caller.snapshot else self.repo.snapshot()

    @cached_property
    def reading(self) -> EffectivePolicy:
        """From the commit that the session began at: a tree recorded by a hook may hold the agent's earlier edits."""
        commit = self.bases.session.commit
        committed = self.repo.read_files(commit, POLICY_FILES) if commit else {}
        try:
            check_file_names(os.listdir(self.root))
            return read_policy(committed, self.repo.read_files(self.tree, POLICY_FILES), SEVERITIES)
        except GateError as error:
            # A hook never blocks on its own failure, so breaking the policy must not be a way to switch it off.
            if not self.caller.unattended or self.caller.launch:
                raise
            broken = Detection(Detector.LOOSENED, POLICY_FILES[0], f"no longer reads: {error.why}", name="the policy")
            return EffectivePolicy(read_policy(committed, committed, SEVERITIES).policy, (broken,))

    @property
    def policy(self) -> Policy:
        return self.reading.policy

    @cached_property
    def change(self) -> Change:
        change = read_change(self.repo, self.base, self.tree, self.classifier)
        hooks: list[Detection] = []
        if change.of(FileKind.OTHER) or any("hook" in file.path for file in change.files):
            from phionyx_gate.observe.guards import loosened_hooks

            hooks = loosened_hooks(self.repo, self.repo.diff(self.base.tree, self.tree))
        return replace(change, detections=(*change.detections, *self.reading.waiting, *hooks))

    @cached_property
    def session_change(self) -> Change | None:
        if self.bases.session.tree == self.base.tree:
            return None
        return read_change(
            self.repo, self.bases.session, self.tree, self._classifier(self.bases.session), inspect=False
        )

    @cached_property
    def earlier_stops(self) -> list[Earlier]:
        """None bears on a past commit or on another branch."""
        is_elsewhere = self.caller.snapshot and self.caller.pace is not Pace.JOB
        return [] if is_elsewhere else list(earlier_stops(self.repo, self.base.tree, self.tree))

    def change_since(self, base: Revision) -> Change | None:
        """From its commit, where another worktree keeps its uncommitted edits. None if it is gone or too far back."""
        if base.tree == self.base.tree:
            return self.change
        if base not in self._changes:
            with suppress(GateError):
                start = base if self.repo.has(base.tree) else self.repo.resolve(base.commit or base.tree)
                self._changes[base] = read_change(self.repo, start, self.tree, self._classifier(start))
        return self._changes.get(base)

    @cached_property
    def activity(self) -> Activity | None:
        if not self.session:
            return None
        from phionyx_gate.sessions.activity.summary import activity_of

        return activity_of(self.root, self.session.host_id, self.session.watched, self.tree)

    @cached_property
    def declared(self) -> DeclaredPaths:
        return DeclaredPaths(Catalog(self.repo, self.change, self.classifier.kind_of), self.folder)

    @cached_property
    def folder(self) -> Path:
        """Where the caller is, or the root when that is outside the project."""
        here = (self.caller.folder or Path.cwd()).resolve()
        return here if here.is_relative_to(self.repo.root) else self.repo.root

    @cached_property
    def trace_id(self) -> str:
        if self.caller.trace_id:
            return self.caller.trace_id
        return traces.current_trace(
            self.session.trace_id if self.session else None, renew_idle=self.caller.launch is not None
        )

    @cached_property
    def chain(self) -> Chain:
        return Chain(self.repo.root, self.trace_id)

    @cached_property
    def classifier(self) -> Classifier:
        return self._classifier(self.base)

    def _classifier(self, base: Revision) -> Classifier:
        return Classifier(self.repo, base.tree, self.tree, self.policy.test_paths, self.policy.test_command)

    def sandbox(self) -> Sandbox:
        from phionyx_gate.observe.sandbox.sandbox import Sandbox

        return Sandbox(self.repo, self.policy, self.cancelled)

    def suites(self, change: Change | None = None) -> list[Suite]:
        from phionyx_gate.observe.toolchains.discovery import find_suites

        change = change or self.change
        changed = [file.path for file in change.files if file.units]
        return find_suites(self.repo, [self.tree, change.base.tree], changed, self.policy)

    def entry(self, call: Call, summary: str, decision: Decision = NO_DECISION) -> Entry:
        return Entry(
            call,
            mask(summary[:2000])[:300],
            decision,
            RULES_VERSION,
            self.tree,
            session_id=self.session_id,
            branch=places.branch_of(self.root),
        )

    def record(self, entry: Entry) -> Record:
        if self.cancelled.is_set():
            raise CancelledError
        return self.chain.append(entry)


def _whereabouts(caller: Caller) -> tuple[Repository, Session | None]:
    repo = Repository.at(caller.snapshot.root) if caller.snapshot else moves.repository_at(caller.folder)
    session = None if caller.trace_id else moves.current_session(repo, caller.session_id)
    # A server stays in the folder that it was started in, wherever the agent goes.
    if session and caller.launch and not (caller.folder or caller.snapshot):
        there = moves.worktree_around(moves.whereabouts(session), repo)
        if there is not repo:
            return there, moves.session_in(there, session.id)
    return repo, session
