"""Runs the agent's own command on the base code and on the new."""

import posixpath
from collections.abc import Callable
from dataclasses import replace

from phionyx_gate.model.change import Change, Status, Unit
from phionyx_gate.model.decision import Gap
from phionyx_gate.model.runs import Outcome, Repro, Touch
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.observe.matrix.executor import Executor, Role
from phionyx_gate.observe.matrix.impact import Impact, touch_of
from phionyx_gate.observe.matrix.obstacles import refusal
from phionyx_gate.observe.matrix.trees import with_tests_of
from phionyx_gate.observe.sandbox.workspace import Command, Exit, Workspace
from phionyx_gate.observe.source.tree import trees_of
from phionyx_gate.observe.toolchains.fingerprint import failure_of
from phionyx_gate.observe.toolchains.folder import Folder
from phionyx_gate.observe.toolchains.protocol import Result, RunRequest
from phionyx_gate.observe.toolchains.python.injection import Duty, plan_of, sites_of_command, with_probe
from phionyx_gate.observe.toolchains.table import shell_command

Run = Callable[[Workspace, Command], Exit]


def run_repro(executor: Executor, change: Change, command: str, folder: str, run: Run | None = None) -> Repro | Gap:
    """`run` takes the place of the workspace's own way to run it."""
    repo = executor.repo
    # A script that the command names must be there on the base too, or any new script would fail there.
    scripts = [f.path for f in change.files if f.status is Status.ADDED and posixpath.basename(f.path) in command]
    base = repo.derive(
        with_tests_of(repo, change, code=change.base.tree, tests=change.tree), repo.entries(change.tree, scripts)
    )
    after = _run(executor, change.tree, Role.NEW_ON_NEW, command, folder, run)
    if isinstance(after, Gap):
        return after
    before = (
        _run(executor, base, Role.NEW_ON_OLD, command, folder, run)
        if after.outcome is Outcome.PASSED
        else replace(after, outcome=Outcome.NOT_RUN)
    )
    if isinstance(before, Gap):
        return before
    if after.outcome is Outcome.FAILED and (refused := refusal(after, executor.sandbox)):
        return refused.gap
    if after.outcome is not Outcome.FAILED and Outcome.NOT_RUN in (before.outcome, after.outcome):
        return Gap("The repro command ran out of time.", "Give a quicker one.", ours=True)
    return _repro(repo, change, [unit for unit in change.code if unit.path not in scripts], before, after)


def _repro(repo: Repository, change: Change, code: list[Unit], before: Result, after: Result) -> Repro:
    ran = Impact(repo, trees_of(repo), change.tree, code).of(after.coverage)
    # Only Python is traced. A command that merely reads changed source, as grep does, runs none of it.
    traced = all(
        unit.path.endswith(".py") and unit.path not in {path for path, _ in after.coverage or ()} for unit in code
    )
    touch = touch_of(ran) if ran else Touch.NONE if traced else Touch.UNKNOWN
    message = failure_of(after).message if after.outcome is Outcome.FAILED else ""
    return Repro(before.outcome, after.outcome, touch, message, tuple(sorted(unit.label for unit in ran)))


def _run(executor: Executor, tree: str, role: Role, command: str, folder: str, run: Run | None) -> Result | Gap:
    executor.progress(f"the repro command on the {'new' if role is Role.NEW_ON_NEW else 'base'} code")
    with executor.sandbox.workspace(tree, role.name.lower()) as workspace:
        line = command.replace(f"{workspace.origin}/", f"{workspace.root}/")
        plain = shell_command(workspace, line, executor.left / 2, folder if (workspace.copy / folder).is_dir() else "")
        probed = with_probe(workspace, plain, Duty.REPRO, plan_of(RunRequest(plain.seconds)))
        ended = run(workspace, probed) if run else workspace.run(probed)
        if workspace.gap:
            return workspace.gap
        outcome = Outcome.NOT_RUN if ended.code is None else Outcome.FAILED if ended.code else Outcome.PASSED
        message = Folder(workspace).last_words(ended.output) or f"exit code {ended.code}"
        return Result(
            "The repro command",
            outcome,
            "",
            message=message,
            detail=ended.output[-6000:],
            coverage=sites_of_command(workspace),
        )
