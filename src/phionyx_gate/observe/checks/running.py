"""Runs one check on one tree, and reads the problems that it reports."""

import re
from dataclasses import replace
from functools import cache

from phionyx_gate.model.decision import Gap
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.runs import Failure
from phionyx_gate.observe.sandbox.workspace import Exit, Workspace
from phionyx_gate.observe.toolchains.fingerprint import fingerprint, shorten
from phionyx_gate.observe.toolchains.folder import Folder, could_not_start
from phionyx_gate.observe.toolchains.refusals import refusals_in
from phionyx_gate.observe.toolchains.table import all_toolchains, shell_command
from phionyx_gate.observe.toolchains.toolchain import Check

_LAST_LINES = 200
_REMARK = re.compile(r"(note|info|hint)\b", re.I)
_WARNING = re.compile(r"warning\b", re.I)


@frozen
class Problem:
    message: str
    path: str = ""
    """Empty when the check failed without naming a place."""
    line: int | None = None
    source: str = ""
    """The text of that line, which tells it from its like when lines have moved."""

    def failure(self, check: Check) -> Failure:
        return Failure(shorten(self.message), fingerprint(self.path or check.name, self.message), self.path, self.line)


def run_check(check: Check, workspace: Workspace, seconds: float) -> list[Problem] | Gap:
    """No problems means that it passed."""
    command = shell_command(workspace, check.command, seconds, check.folder, {"RUFF_OUTPUT_FORMAT": "concise"})
    done = workspace.run(replace(command, services=False))
    if done.code is None:
        fix = "Raise `timeout` in phionyx.toml."
        return Gap(f"the check {check.name} ran out of time", fix, ours=True, timed_out=True)
    folder = Folder(workspace, check.folder)
    if done.code == 0:
        return _located(check, folder, done) if check.warnings_fail else []
    said = folder.last_words(done.output).rstrip(".")
    if fix := _remedy(check, folder, done):
        return Gap(f"the check {check.name} could not start: {said}.", fix, ours=True)
    problems = _located(check, folder, done)
    was_refused = any(it.cause in workspace.causes for it in refusals_in(done.output.splitlines()[-_LAST_LINES:]))
    # A linter quotes the code, and with it any error that the code speaks of. A build runs it.
    if was_refused and (check.is_found_build or not problems):
        return Gap(f"isolation stopped the check {check.name}: {said}.", 'Set `sandbox = "copy"`.', ours=True)
    return problems or [Problem(said or f"`{check.command}` exited with {done.code}")]


def _remedy(check: Check, folder: Folder, done: Exit) -> str:
    """What must be installed before the check can run. Empty when it did run."""
    if check.toolchain:
        remedy = check.toolchain.remedy(folder, done)
    else:
        remedy = next(filter(None, (toolchain.remedy_for(done.output) for toolchain in all_toolchains())), "")
    needs = f"Install what `{check.command.partition(' --')[0]}` needs in the project's environment."
    return remedy or (needs if could_not_start(done) else "")


def _located(check: Check, folder: Folder, done: Exit) -> list[Problem]:
    found = [it for it in folder.diagnostics(done.output) if not _REMARK.match(it.message)]
    # Warnings beside errors are not what made the check fail.
    errors = [it for it in found if not _WARNING.match(it.message)]
    if check.is_found_build:
        # It may repeat its errors as it ends.
        found = list(dict.fromkeys(errors))
    elif errors and not (check.warnings_fail or "warnings" in check.command):
        found = errors
    lines = cache(lambda path: folder.text(path).split("\n"))
    return [
        Problem(it.message, it.path, it.line, "".join(lines(it.path)[it.line - 1 : it.line]).strip()) for it in found
    ]
