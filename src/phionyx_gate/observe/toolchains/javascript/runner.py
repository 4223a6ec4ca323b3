"""Runs the tests of one package.json, with whichever runner that names in the tree at hand."""

import json
import os
import re
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from phionyx_gate import known
from phionyx_gate.files import decode
from phionyx_gate.observe.sandbox.workspace import Exit
from phionyx_gate.observe.toolchains.folder import could_not_start
from phionyx_gate.observe.toolchains.javascript.commands import choose_files, command_line
from phionyx_gate.observe.toolchains.javascript.installation import Installation
from phionyx_gate.observe.toolchains.javascript.package import Package
from phionyx_gate.observe.toolchains.javascript.report import read_report, records_in
from phionyx_gate.observe.toolchains.javascript.scripts import RunnerCall
from phionyx_gate.observe.toolchains.javascript.tools import bun, playwright
from phionyx_gate.observe.toolchains.javascript.tools.table import BUN, PLAYWRIGHT
from phionyx_gate.observe.toolchains.job import SuiteJob
from phionyx_gate.observe.toolchains.protocol import Ending, Report

_PROBE = Path(__file__).resolve().parent / "probe"
_RUNTIMES = {"node": "Install Node.js 20 or later.", "bun": "Install Bun, and put it on PATH."}
# Settings under which our measuring would replace the project's own runner, or could not load.
_UNMEASURABLE = re.compile(r"\btestRunner\b|\bbrowser[\"']?\s*:\s*\{[^}]*\b(enabled|instances|provider)\b")
_OUR_FAULT = re.compile(r"CoverageProviderModule|(jest-runner|coverage)\.cjs|jest-circus/runner|node:inspector")
_WATCHES = re.compile(r"\b(?:react-scripts|craco|react-app-rewired) test\b")
"""These watch for changes even with no terminal."""


def run(job: SuiteJob) -> Report:
    # Emptying the test script does not make the tests go away.
    package = Package.read(job.text(job.path, "package.json"))
    package = replace(package, script=package.script or job.project.command)
    in_browser = package.browser_suite(lambda name: job.text(job.path, name))
    runs = _ScriptRuns(job)
    reports = [runs.by_script(package.script)] if package.has_own_command else []
    reports += [runs.narrowest(call) for call in (*package.invocations, in_browser) if call]
    if not reports:
        return Report(Ending.COMPLETE)
    return replace(
        next((report for report in reports if report.ending is not Ending.COMPLETE), reports[0]),
        results=tuple(result for report in reports for result in report.results),
        narrowed=any(report.narrowed for report in reports),
        startup=frozenset(site for report in reports for site in report.startup),
        measured=None if package.has_own_command and not in_browser else frozenset(known.JAVASCRIPT.suffixes),
    )


class _ScriptRuns:
    def __init__(self, job: SuiteJob) -> None:
        self._job, self._installation = job, Installation(job.workspace.origin, job.path)

    def by_script(self, script: str) -> Report:
        job = self._job
        done = job.workspace.run(job.shell(_WATCHES.sub(r"\g<0> --watchAll=false", script)))
        if could_not_start(done) or (done.code and self._installation.lacks(job, done.output)):
            return self._uninstalled(job.last_words(done.output))
        return job.by_exit_code(done)

    def narrowest(self, call: RunnerCall) -> Report:
        paths = choose_files(self._job, call)
        if paths is None:
            return Report(Ending.COMPLETE)
        trace, by_imports = self._job.request.trace and self._measurable(), self._job.request.files is None
        report = self._report(call, paths, trace)
        if trace and _OUR_FAULT.search(" ".join([report.problem, *(result.message for result in report.results)])):
            report = self._report(call, paths, trace := False)
        if paths and by_imports and report.ending in (Ending.COMPLETE, Ending.CRASHED) and not report.results:
            # A test may load the change in a way that imports do not show, or a file was too broken to be searched.
            return self._report(call, [], trace)
        return replace(report, narrowed=by_imports and bool(paths))

    def _measurable(self) -> bool:
        job = self._job
        names = os.listdir(job.workspace.copy / job.path)
        settings = [name for name in names if name == "package.json" or name.startswith(("jest.", "vite"))]
        return not any(_UNMEASURABLE.search(job.text(job.path, name)) for name in settings)

    def _report(self, call: RunnerCall, paths: list[str], trace: bool) -> Report:
        job, workspace, tool = self._job, self._job.workspace, call.tool
        if not (shutil.which(tool.runtime) or self._installation.find(f".bin/{tool.runtime}")):
            return Report(Ending.UNAVAILABLE, problem=f"{tool.runtime} is not installed", fix=_RUNTIMES[tool.runtime])
        found = next(filter(None, map(self._installation.find, tool.scripts)), None)
        if tool.scripts and not found:
            return self._uninstalled(f"{tool.name} is not installed")
        # Vite leaves a module under node_modules to Node. Any other it transforms or refuses.
        probe = shutil.copytree(_PROBE, workspace.scratch / "node_modules" / "claim-gate", dirs_exist_ok=True)
        script = workspace.root / (found or "")
        line = command_line(job, call, paths, trace, script=script, probe=probe, cache=workspace.cache)
        env = {
            "CLAIM_GATE_PROGRAM": str(script),
            "CLAIM_GATE_FILES": json.dumps(paths or None),
            "CLAIM_GATE_TRACE": "1" if trace else "",
        }
        if tool is BUN:
            done = workspace.run(job.shell(line, env | bun.FULL_OUTPUT))
            return self._ending(call, done, read_report(job, bun.read_output(done.output)))
        if tool is PLAYWRIGHT:
            line += playwright.config_flag(workspace.copy / job.path, call.arguments, probe)
            # Chromium needs a folder for its settings, and a server a port that no other run is about to take.
            env["XDG_CONFIG_HOME"] = str(workspace.scratch)
        with tempfile.NamedTemporaryFile(dir=workspace.scratch, suffix=".jsonl") as log:
            command = job.shell(line, env | {"CLAIM_GATE_REPORT": log.name})
            done = workspace.run(replace(command, alone=tool is PLAYWRIGHT))
            report = read_report(job, records_in(decode(log.read())))
        return self._in_browser(call, done, report) if tool is PLAYWRIGHT else self._ending(call, done, report)

    def _in_browser(self, call: RunnerCall, done: Exit, log: Report) -> Report:
        results = tuple(replace(result, in_browser=True) for result in log.results)
        said = "\n".join([done.output, *(result.message for result in results)])
        for pattern, fix in playwright.LACKS.items():
            if found := re.search(pattern, said):
                unaffected = tuple(result for result in results if not re.search(pattern, result.message))
                return Report(Ending.UNAVAILABLE, unaffected, f"Playwright cannot run: {found[0]}", fix)
        return self._ending(call, done, replace(log, results=results))

    def _ending(self, call: RunnerCall, done: Exit, log: Report) -> Report:
        job, lacks = self._job, self._installation.lacks
        if done.code is None:
            return replace(log, ending=Ending.TIMED_OUT, problem="")
        complaints = [result.message for result in log.results] + [done.output] * (log.ending is Ending.CRASHED)
        if missing := next(filter(None, (lacks(job, complaint) for complaint in complaints)), None):
            unaffected = tuple(result for result in log.results if not lacks(job, result.message))
            return replace(self._uninstalled(f"{missing} is not installed"), results=unaffected)
        if log.ending is Ending.COMPLETE or log.problem:
            return log
        said = job.last_words(done.output)
        if could_not_start(done):
            return self._uninstalled(said)
        if call.before and done.code and not log.results:
            return job.by_exit_code(done)
        return replace(log, problem=f"{call.tool.name} ended without a whole report: {said}")

    def _uninstalled(self, problem: str) -> Report:
        return Report(Ending.UNAVAILABLE, problem=problem, fix=self._installation.remedy())
