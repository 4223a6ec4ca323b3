"""Runs the tests of one Go module."""

import os
import posixpath
import re
import shlex
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from phionyx_gate.model.runs import Outcome
from phionyx_gate.observe.sandbox.workspace import Exit
from phionyx_gate.observe.toolchains.go.cache import cache_environment, mark_warm, shared_cache
from phionyx_gate.observe.toolchains.go.events import Progress, package_failure, read_events, results_of, said_of
from phionyx_gate.observe.toolchains.go.packages import FIELDS, GoModule, GoPackage, read_module, tests_in
from phionyx_gate.observe.toolchains.job import SuiteJob
from phionyx_gate.observe.toolchains.protocol import OUTSIDE_TESTS, Ending, Report, Result, RunRequest, Site
from phionyx_gate.observe.toolchains.pruning import Pruner

# `go test` merges the coverage of all packages. Started through this, each writes a profile of its own.
_PROFILED = 'pwd -P > "$CLAIM_GATE_PROFILES/$$.folder"; exec "$0" "$@" -test.coverprofile="$CLAIM_GATE_PROFILES/$$.out"'
_MOST_NAMES = 500
"""In one argument, whose length the system limits."""
_COVERED = re.compile(r"^(.+)/([^/]+\.go):(\d+)\.\d+,\d+\.\d+ \d+ [1-9]", re.M)


def run(job: SuiteJob) -> Report:
    job.require("go", "Install Go, and put it on PATH.")
    with shared_cache(job), tempfile.NamedTemporaryFile(dir=job.workspace.scratch) as listed:
        line = f"go list -e -deps -test -buildvcs=false -json={FIELDS} ./... > {shlex.quote(listed.name)}"
        done = _start(job, "sh", "-c", line, services=False)
        job.stop_if_hindered(done, done.output if done.code else "")
        if done.code:
            return job.by_exit_code(done)
        return _GoRun(job, read_module(job, listed.read().decode(errors="replace"))).report()


def _start(job: SuiteJob, *argv: str, services: bool = True, profiles: str = "") -> Exit:
    cache = cache_environment(job)
    env = {**cache.variables, "CLAIM_GATE_PROFILES": profiles}
    return job.workspace.run(job.command(*argv, env=env, reads=cache.reads, services=services))


class _GoRun:
    def __init__(self, job: SuiteJob, module: GoModule) -> None:
        self._job, self._module = job, module
        self._pruners: defaultdict[str, Pruner] = defaultdict(lambda: Pruner(job))
        self._reported: set[str] = set()
        self._crash = ""

    def report(self) -> Report:
        request = self._job.request
        wanted = _wanted(self._module, request)
        tested = [package for package in wanted if package.test_files]
        if tested:
            self._test(tested, _names(tested, request), cover=request.trace)
        # A package that no test imports must still compile, or `go test ./...` fails.
        built = {name for package in tested for name in package.imports}
        if rest := [package for package in wanted if package.name not in built]:
            self._test(rest, (), cover=False)
        return Report(
            Ending.CRASHED if self._crash else Ending.COMPLETE,
            problem=self._crash,
            narrowed=request.files is None and len(wanted) < len(self._module.packages),
            measured=frozenset({".go"}),
        )

    def _test(self, packages: Sequence[GoPackage], names: Collection[str], *, cover: bool) -> None:
        job = self._job
        with tempfile.TemporaryDirectory(dir=job.workspace.scratch) as profiles:
            done = _start(job, *_command(packages, names, cover=cover), profiles=profiles)
            entered = dict(self._entered(Path(profiles)))
        progress, compiler = read_events(done.output)
        for package in packages:
            sites = entered.get(package.folder)
            coverage = None if sites is None else frozenset(sites | {(path, 0) for path in package.loads})
            for result in results_of(job, package, progress[package.name]):
                self._add(replace(result, coverage=coverage, opaque=package.starts_programs))
        job.stop_if_hindered(done, compiler)
        mark_warm(job)
        unbuilt = [it for it in packages if progress[it.name].unbuilt or progress[it.name].outcome is None]
        if cover and unbuilt:
            # With coverage, one package that does not compile takes all the others with it.
            self._test(unbuilt, names, cover=False)
        for package in packages:
            if package not in unbuilt:
                self._finish(package, names, progress[package.name], cover=cover)
            elif not cover:
                self._add(package_failure(job, package, Progress(unbuilt=True), compiler))
                self._test_what_compiles(package, names, compiler)

    def _test_what_compiles(self, package: GoPackage, names: Collection[str], compiler: str) -> None:
        if self._pruners[package.name].prune(self._job.diagnostics(said_of(package, compiler))):
            left = tests_in(self._job, package.test_files)
            if any(test in names or not names for test in left):
                self._test([replace(package, tests=left)], names, cover=self._job.request.trace)

    def _finish(self, package: GoPackage, names: Collection[str], progress: Progress, *, cover: bool) -> None:
        """Accounts for the tests that the package defines, and that gave no outcome."""
        blamed = {
            test.partition("/")[0] for test in progress.outcomes() if "/" not in test or test not in progress.ended
        }
        left = {test for test in package.tests if test in names or not names} - blamed - {"TestMain"}
        failed = Outcome.FAILED in progress.outcomes().values()
        # An example without an output comment is only compiled.
        expected = sorted(test for test in left if not test.startswith("Example"))
        if progress.outcome is Outcome.FAILED and not failed:
            failure = package_failure(self._job, package, progress, "")
            beside_its_tests = replace(failure, id=f"{package.folder}::{OUTSIDE_TESTS}", group=False)
            self._add(beside_its_tests if progress.ended and not expected else failure)
        elif expected and failed and blamed:
            self._test([package], left, cover=cover)
        elif expected and self._may_skip(package):
            for test in expected:
                path, line = package.tests[test]
                self._add(Result(f"{path}::{test}", Outcome.SKIPPED, path, line))
        elif expected:
            self._crash = f"the tests of {package.name} exited before {expected[0]} had run"

    def _may_skip(self, package: GoPackage) -> bool:
        """Its TestMain can leave without running the tests, as when a service that they need is not set up."""
        source = self._job.text(package.tests["TestMain"][0]) if "TestMain" in package.tests else ""
        body = re.search(r"^func TestMain\(.*?(^\}|\Z)", source, re.M | re.S)
        return bool(body and (re.search(r"os\.Exit\(0\)|\breturn\b", body[0]) or ".Run()" not in body[0]))

    def _add(self, result: Result) -> None:
        """A package may run more than once, and a test's first result stands."""
        if result.id not in self._reported:
            self._reported.add(result.id)
            self._job.results.append(result)

    def _entered(self, profiles: Path) -> Iterator[tuple[str | None, set[Site]]]:
        """By the folder of the package whose tests ran."""
        folders = self._module.folders
        for profile in profiles.glob("*.out"):
            blocks = _COVERED.findall(profile.read_text(errors="replace"))
            sites = {(posixpath.join(folders[name], file), int(line)) for name, file, line in blocks if name in folders}
            yield self._job.in_repository(os.fsdecode(profile.with_suffix(".folder").read_bytes()).rstrip("\n")), sites


def _command(packages: Sequence[GoPackage], names: Collection[str], *, cover: bool) -> list[str]:
    argv = ["go", "test", "-json", "-count=1", "-timeout=0", "-failfast=false"]
    argv += [f"-run=^({'|'.join(sorted(names))})$"] if names else []
    if cover:
        covered = {name for package in packages for name in package.imports}
        pattern = ",".join(sorted(covered)) if len(covered) <= _MOST_NAMES else "./..."
        argv += ["-cover", f"-coverpkg={pattern}", f"-exec=sh -c '{_PROFILED}'"]
    return [*argv, *(package.name for package in packages)]


def _wanted(module: GoModule, request: RunRequest) -> Sequence[GoPackage]:
    if request.files is not None:
        folders = {posixpath.dirname(path) if path.endswith(".go") else path for path in request.files}
        named = [package for package in module.packages if package.folder in folders]
        return named if all(path.endswith(".go") for path in request.files) else module.packages
    changed = request.related_to
    if not changed or not all(any(path in it.loads for it in module.packages) for path in changed):
        return module.packages
    return [it for it in module.packages if it.starts_programs or not it.loads.isdisjoint(changed)]


def _names(packages: Sequence[GoPackage], request: RunRequest) -> set[str]:
    """The top-level tests to run. Empty for all."""
    names = {test.partition("::")[2].partition("/")[0] for test in request.only or ()}
    if names & {"", OUTSIDE_TESTS} or len(names) > _MOST_NAMES:
        return set()
    return names.intersection(name for package in packages for name in package.tests)
