"""Runs Python's tests under the probe: by itself, or through a command of the project's own."""

import os
from dataclasses import replace

from phionyx_gate.observe.sandbox.workspace import Exit
from phionyx_gate.observe.toolchains.job import SuiteJob
from phionyx_gate.observe.toolchains.protocol import Ending, Report
from phionyx_gate.observe.toolchains.python.events import read_report, saw_tests
from phionyx_gate.observe.toolchains.python.injection import PACKAGE, Duty, plan_of, sites_of_command, with_probe
from phionyx_gate.observe.toolchains.python.interpreter import find_interpreter


def run(job: SuiteJob) -> Report:
    workspace = job.workspace
    interpreter = find_interpreter(workspace.origin, job.path)
    search = os.pathsep.join([str(interpreter.path.parent), os.environ.get("PATH", os.defpath)])
    variables = {**interpreter.variables(workspace), "PATH": search}
    options = ["-o", f"python_files={job.project.command}"] if job.project.command else []
    command = job.command(str(interpreter.path), "-m", PACKAGE, *options, env=variables, reads=interpreter.reads)
    ended = workspace.run(with_probe(workspace, command, Duty.RUNNER, plan_of(job.request)))
    return read_report(workspace.scratch / "events", ended, f"{interpreter.path} -m pip install pytest")


def run_command(job: SuiteJob) -> tuple[Exit, Report | None]:
    """There is no report when the command reached no runner that the probe knows."""
    workspace, request = job.workspace, job.request
    # Other steps, such as a lint, do not matter to a request for certain tests.
    other_steps = request.only is None and not job.project.per_test_coverage
    if other_steps:
        # What they check may depend on the whole suite, as a minimum of coverage does.
        request = replace(request, files=None, without=frozenset())
    plan = {**plan_of(request), "other_steps": other_steps}
    done = workspace.run(with_probe(workspace, job.shell(job.project.command), Duty.COMMAND, plan))
    if not saw_tests(workspace.scratch / "events"):
        return done, None
    report = read_report(workspace.scratch / "events", done, "")
    if done.code is None and report.ending is Ending.COMPLETE:
        # A later step may have had more tests to run.
        report = replace(report, ending=Ending.TIMED_OUT)
    return done, replace(report, startup=report.startup | sites_of_command(workspace))
