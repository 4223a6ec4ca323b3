"""Runs `[tests] command`, and reads its results from the Python probe, from JUnit XML or from its exit code."""

import glob
from dataclasses import replace
from pathlib import Path

from phionyx_gate.observe.sandbox.workspace import Exit
from phionyx_gate.observe.toolchains.folder import could_not_start
from phionyx_gate.observe.toolchains.job import SuiteJob
from phionyx_gate.observe.toolchains.protocol import Ending, Report
from phionyx_gate.observe.toolchains.python.runner import run_command

_WRITE_JUNIT = "Have the command write JUnit XML, and name that in `[tests] junit`."


def run(job: SuiteJob) -> Report:
    line, junit = job.project.command, job.project.junit
    stale = _reports(job, junit)
    done, seen = run_command(job)
    written = [path for path, stamp in _reports(job, junit).items() if stale.get(path) != stamp]
    said = job.last_words(done.output)
    if seen:
        # The probe knows the Python tests better than a report does, and keeps their failures out of the exit code.
        reported = _by_reports(job, line, written, done).results if written else ()
        others = [result for result in reported if not result.path.endswith(".py")]
        is_exit_explained = done.code == 0 or job.request.only is not None or any(it.failed for it in others)
        if seen.ending is Ending.COMPLETE and not is_exit_explained:
            seen = replace(seen, ending=Ending.CRASHED, problem=f"`{line}` failed outside its tests: {said}")
        return replace(seen, results=(*seen.results, *others))
    if written:
        return _by_reports(job, line, written, done)
    if could_not_start(done):
        problem = f"`{line}` could not start: {said}"
        return Report(Ending.UNAVAILABLE, problem=problem, fix="Install it, or mend `[tests] command`.")
    if junit and done.code == 0:
        return Report(Ending.CRASHED, problem=f"`{line}` wrote no report to {junit}", fix=_WRITE_JUNIT)
    return job.by_exit_code(done)


def _by_reports(job: SuiteJob, line: str, written: list[Path], done: Exit) -> Report:
    from phionyx_gate.observe.toolchains.junit import read_junit

    results, unreadable = read_junit(job, written, succeeded=done.code == 0)
    report = Report(Ending.TIMED_OUT if done.code is None else Ending.COMPLETE, tuple(results))
    if unreadable and done.code is not None:
        return replace(report, ending=Ending.CRASHED, problem=unreadable, fix=_WRITE_JUNIT)
    if done.code and not any(result.failed for result in results):
        problem = f"`{line}` failed, though its report shows no failure: {job.last_words(done.output)}"
        return replace(report, ending=Ending.CRASHED, problem=problem)
    return report


def _reports(job: SuiteJob, junit: str) -> dict[Path, tuple[int, int]]:
    """The report files, each with what shows whether it was written anew."""
    copy, pattern = job.workspace.copy, junit.removeprefix(f"{job.workspace.origin}/")
    found = [copy / path for path in sorted(glob.glob(pattern, root_dir=copy, recursive=True))] if junit else []
    files = [file for path in found for file in (sorted(path.glob("*.xml")) if path.is_dir() else [path])]
    return {file: (file.stat().st_ino, file.stat().st_ctime_ns) for file in files if file.is_file()}
