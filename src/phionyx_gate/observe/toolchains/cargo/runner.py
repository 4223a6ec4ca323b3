"""Runs the unit, integration and doc tests of one cargo workspace or package."""

import json
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from phionyx_gate.model.runs import Outcome
from phionyx_gate.observe.sandbox.workspace import Exit
from phionyx_gate.observe.toolchains.cargo.libtest import NAME_ERRORS, Binary, has_harness, is_whole, read_results
from phionyx_gate.observe.toolchains.cargo.target import target_variables
from phionyx_gate.observe.toolchains.folder import Diagnostic
from phionyx_gate.observe.toolchains.job import SuiteJob
from phionyx_gate.observe.toolchains.protocol import Ending, Report, Result
from phionyx_gate.observe.toolchains.pruning import Pruner

_MOST_NAMES = 500
_STARTED = re.compile(r"^ +(?:Running .*\((.+)\)|Doc-tests (\S+))$", re.M)
_QUIET = {
    "CARGO_TERM_COLOR": "never",
    "CARGO_TERM_QUIET": "false",
    "CARGO_TERM_VERBOSE": "false",
    "INSTA_UPDATE": "no",
    "RUST_BACKTRACE": "0",
    "RUST_TEST_NOCAPTURE": "0",
}


def run(job: SuiteJob) -> Report:
    job.require("cargo", "Install Rust with rustup.")
    cargo = _CargoRun(job)
    cargo.test_all()
    return Report(Ending.CRASHED if cargo.crash else Ending.COMPLETE, problem=cargo.crash)


class _CargoRun:
    def __init__(self, job: SuiteJob) -> None:
        self._job, self._pruner = job, Pruner(job)
        self._env = {**_QUIET, **target_variables(job, seed=True)}
        names = {test.rpartition("::")[2] if "::" in test else "" for test in job.request.only or ()}
        self._filters = sorted(names) if len(names) < _MOST_NAMES and all(map(str.isidentifier, names)) else []
        self.crash = ""

    def test_all(self) -> None:
        done = self._test("--workspace")
        if done.code is None or any(message["success"] for message in _messages(done, "build-finished")):
            self._read(done)
            return
        said = "\n".join([_plain(done), *(error["message"]["message"] for error in _errors(done))])
        self._job.stop_if_hindered(done, said)
        if errors := _errors(done):
            self._test_what_compiles(errors)
        else:
            self._job.results.append(self._job.as_one_test(self._job.path, replace(done, output=said)))

    def _test_what_compiles(self, first_errors: list[dict[str, Any]]) -> None:
        """cargo runs no test while any does not compile, and stops building at the first."""
        for targets in (("--lib", "--tests", "--examples"), ("--all-targets",)):
            build = self._cargo("build", "--workspace", *targets, "--keep-going", "--message-format=json")
            if _errors(build):
                break
        self._job.stop_if_hindered(build)
        artifacts = _messages(build, "compiler-artifact")
        libraries = {it["target"]["src_path"] for it in artifacts if not it["profile"]["test"]}
        failures = [self._compile_error(error, libraries) for error in _errors(build) or first_errors]
        self._job.results += failures
        if self._pruner.prune(Diagnostic(*failure.place, failure.message) for failure in failures if failure.place):
            self.test_all()
        else:
            self._test_each(artifacts)

    def _test_each(self, artifacts: list[dict[str, Any]]) -> None:
        for artifact in artifacts:
            target, manifest = artifact["target"], artifact["manifest_path"]
            kind = target["kind"][0]
            if artifact["profile"]["test"] and kind != "bench":
                choice = (f"--{kind}", target["name"]) if kind in ("bin", "test", "example") else ("--lib",)
                self._read(self._test("--manifest-path", manifest, *choice))
            elif target.get("doctest") and self._job.in_repository(manifest) is not None:
                self._read(self._test("--manifest-path", manifest, "--doc"))

    def _compile_error(self, error: dict[str, Any], libraries: set[str]) -> Result:
        job, message, target = self._job, error["message"], error["target"]
        root = job.in_repository(target["src_path"]) or job.path
        if target["kind"][0] in ("bin", "test", "example", "bench"):
            group = posixpath.dirname(root) if root.endswith("/main.rs") and root.count("/") > 1 else root
        elif target["src_path"] in libraries:
            group = posixpath.dirname(root)
        else:
            # Without its library or build script, nothing of the package compiles, nor what depends on it.
            group = job.path
        spans = [span for span in message["spans"] if span["is_primary"]]
        while spans and spans[0].get("expansion"):
            spans = [spans[0]["expansion"]["span"]]
        path = spans and job.source_file(spans[0]["file_name"])
        code = (message.get("code") or {}).get("code", "")
        return Result(
            group,
            Outcome.FAILED,
            root,
            group=True,
            message=job.portable(message["message"]),
            detail=job.portable(message.get("rendered") or ""),
            place=(path, spans[0]["line_start"]) if path else None,
            name_error=bool(NAME_ERRORS.search(code)) or message["message"].startswith("cannot find"),
        )

    def _read(self, done: Exit) -> None:
        job, crash = self._job, ""
        results: list[Result] = []
        for binary, output in self._outputs(done):
            results += read_results(job, binary, output)
            failed = re.search(r"^error: (doc)?test failed", output, re.M)
            if not is_whole(output):
                why = re.search(r"fatal runtime error: [\w ]+|signal: \d+, \w+|exit status: \d+", output)
                crash = f"the tests of {binary.root} ended before their summary" + (f" ({why[0]})" if why else "")
            elif not has_harness(output) and done.code is not None:
                # A target with `harness = false` tells only its exit code.
                printed = output[: failed.start() if failed else None]
                results.append(job.as_one_test(binary.root, Exit(int(bool(failed)), printed)))
        job.results += results
        job.stop_if_hindered(done)
        if done.code and not crash and not any(result.failed for result in results):
            crash = f"cargo test failed: {job.last_words(_plain(done))}"
        self.crash = crash or self.crash

    def _outputs(self, done: Exit) -> Iterator[tuple[Binary, str]]:
        """What each program of tests printed. cargo names a program by its file, and doc tests by their library."""
        binaries = {}
        for artifact in _messages(done, "compiler-artifact"):
            target, package = artifact["target"], self._job.in_repository(posixpath.dirname(artifact["manifest_path"]))
            if package is not None and (artifact["executable"] or target.get("doctest")):
                name = posixpath.basename(artifact["executable"] or target["name"].replace("-", "_"))
                binaries[name] = Binary(self._job.in_repository(target["src_path"]) or package, package)
        starts = [
            (binaries[name], found)
            for found in _STARTED.finditer(done.output)
            if (name := posixpath.basename(found[1] or found[2].replace("-", "_"))) in binaries
        ]
        for (binary, start), end in zip(starts, [*(found.start() for _, found in starts[1:]), None], strict=False):
            yield binary, done.output[start.end() : end]

    def _test(self, *choice: str) -> Exit:
        return self._cargo("test", *choice, "--no-fail-fast", "--message-format=json", "--", *self._filters)

    def _cargo(self, task: str, *arguments: str) -> Exit:
        command = self._job.command("cargo", "--offline", task, *arguments, env=self._env, services=task == "test")
        return self._job.workspace.run(command)


def _messages(done: Exit, reason: str) -> list[dict[str, Any]]:
    found = []
    for line in done.output.split("\n"):
        if line.startswith(f'{{"reason":"{reason}"'):
            with suppress(ValueError):
                found.append(json.loads(line))
        # What follows is printed by the tests.
        if line.startswith('{"reason":"build-finished"'):
            break
    return found


def _errors(done: Exit) -> list[dict[str, Any]]:
    return [it for it in _messages(done, "compiler-message") if it["message"]["level"] == "error"]


def _plain(done: Exit) -> str:
    return "\n".join(line for line in done.output.split("\n") if not line.startswith('{"reason":'))
