"""Runs the unit tests of one Maven build, and reads Surefire's reports."""

import os
import re
from dataclasses import replace
from pathlib import Path

from phionyx_gate.observe.paths import nearest
from phionyx_gate.observe.sandbox.workspace import Exit
from phionyx_gate.observe.toolchains.job import StoppedError, SuiteJob
from phionyx_gate.observe.toolchains.junit import read_junit
from phionyx_gate.observe.toolchains.maven import pom
from phionyx_gate.observe.toolchains.maven.toolchain import FLAGS
from phionyx_gate.observe.toolchains.protocol import Ending, Report, Result
from phionyx_gate.observe.toolchains.pruning import Pruner

# A failing test must not keep the modules that depend on its own from running.
_EVERY_TEST = ("-Dmaven.test.failure.ignore=true", "-Dsurefire.skipAfterFailureCount=0", "-DfailIfNoTests=false")
# Maven itself runs for seconds, which does not repay the optimising compiler. The tests' own JVM is left as it is.
_QUICK_START = "-XX:TieredStopAtLevel=1"
_FORK_DIED = re.compile(r"The forked VM terminated without properly saying goodbye|There was a timeout in the fork")
_TESTS_RAN = re.compile(r"^(\[\w+\] )?Tests run: [1-9]", re.M)
_COMPILER_NOTE = re.compile(r"\n(?:\[ERROR\])? +symbol: +")


def run(job: SuiteJob) -> Report:
    argv = (_program(job), *FLAGS, *_EVERY_TEST, *_exclusions(job), "test")
    env = {"MAVEN_OPTS": f"{_QUICK_START} {os.environ.get('MAVEN_OPTS', '')}"}
    pruner = Pruner(job)
    while True:
        for stale in _reports(job):
            stale.unlink()
        done = job.workspace.run(job.command(*argv, env=env))
        earlier = len(job.results)
        unbuilt = _read(job, done)
        if not (unbuilt and pruner.prune(job.diagnostics(_errors(done)))):
            job.results += unbuilt
            return Report(Ending.COMPLETE)
        # The modules that did compile will run again.
        job.results[earlier:] = unbuilt


def _read(job: SuiteJob, done: Exit) -> list[Result]:
    """Returns a failure for each module that does not compile, or needs one that does not."""
    results, unreadable = read_junit(job.at(""), _reports(job))
    job.results += results
    if done.code is not None and _FORK_DIED.search(done.output):
        raise StoppedError(Ending.CRASHED, "the JVM of the tests exited before they had ended")
    job.stop_if_hindered(done, _errors(done) if done.code else "")
    if not done.code:
        if unreadable or (not results and _TESTS_RAN.search(done.output)):
            problem = unreadable or "Surefire wrote no XML to surefire-reports"
            raise StoppedError(Ending.CRASHED, problem, "Set `[tests] command` and `[tests] junit`.")
        return []
    modules, errors = job.project.members, replace(done, output=_COMPILER_NOTE.sub(": ", _errors(done)))
    ran = {nearest(result.path, modules) for result in results}
    unbuilt = [job.as_one_test(module, errors) for module in modules if module not in ran]
    if not (unbuilt or any(result.failed for result in results)):
        raise StoppedError(Ending.CRASHED, f"mvn test failed: {job.as_one_test('', errors).message}")
    return unbuilt


def _program(job: SuiteJob) -> str:
    """The wrapper would download Maven, so it is taken only where it may have done that before."""
    home = Path(os.environ.get("MAVEN_USER_HOME") or Path.home() / ".m2")
    address = job.text(job.path, ".mvn/wrapper/maven-wrapper.properties")
    version = re.search(r"^distributionUrl=.*/([\w.-]+?)(?:-bin)?\.zip", address, re.M)
    downloaded = version and any(home.glob(f"wrapper/dists/{version[1]}*"))
    if downloaded and os.access(job.workspace.copy / job.path / "mvnw", os.X_OK):
        return "./mvnw"
    job.require("mvn", "Install Maven, and put it on PATH.")
    return "mvn"


def _exclusions(job: SuiteJob) -> list[str]:
    """Leaves out the classes that are not wanted. `-Dtest` would also run those that pom.xml excludes."""
    wanted, modules = job.request.files, job.project.members
    if not wanted or not all(path.endswith(".java") for path in wanted):
        return []
    folders = (job.workspace.copy / module / pom.test_folder(job.text(module, "pom.xml")) for module in modules)
    others = {path.stem for folder in folders for path in folder.rglob("*.java")} - {Path(path).stem for path in wanted}
    listed = job.workspace.scratch / "excluded.txt"
    # Any exclusion replaces Surefire's own, which is of nested classes.
    listed.write_bytes(os.fsencode("".join(f"**/{name}.java\n" for name in sorted({*others, "*$*"}))))
    return [f"-Dsurefire.excludesFile={listed}"]


def _reports(job: SuiteJob) -> list[Path]:
    return sorted((job.workspace.copy / job.path).glob("**/surefire-reports/TEST-*.xml"))


def _errors(done: Exit) -> str:
    """What Maven says once the build has failed, which leaves out the warnings."""
    return done.output[max(done.output.rfind("BUILD FAILURE"), 0) :]
