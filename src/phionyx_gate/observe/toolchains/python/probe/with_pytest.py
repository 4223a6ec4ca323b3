"""Runs pytest, and writes down its reports, whether they come from this process or from xdist's workers."""

from __future__ import annotations

import gc
import os
import sys
from typing import Any

import pytest

from . import flood, journal, plan, session

_SEVERITY = ("passed", "skipped", "failed")
_FAILED, _NO_TESTS = 1, 5
_FINISHED = (0, _FAILED, _NO_TESTS)


def run() -> None:
    arguments, reporter = join(sys.argv[1:])
    sys.argv[:] = ["pytest", *arguments]
    pytest.main(arguments, plugins=[reporter])
    if reporter.load_error and not session.end_refused(reporter.load_error):
        session.end("pytest ended before it collected the tests")


def join(arguments: Any) -> tuple[list[str], _Reporter]:
    """Readies this process to run pytest. Returns the arguments with the gate's own, and the plugin to pass."""
    session.take_over()
    os.environ[plan.DUTY] = plan.RUNNER
    # Through the environment, so that local workers load the recorder, and remote ones run without it.
    plugins = (os.environ.get("PYTEST_PLUGINS"), f"{__package__}.recorder")
    os.environ["PYTEST_PLUGINS"] = ",".join(filter(None, plugins))
    cache = os.path.join(plan.SCRATCH, "pytest")
    ours = ["--continue-on-collection-errors", "--maxfail=0", "--color=no", "-o", f"cache_dir={cache}"]
    # pytest's own styles of traceback parse a source file for each frame, which takes minutes when hundreds fail.
    ours += ["--tb=native", *(["--no-summary"] if hasattr(pytest, "version_tuple") else [])]
    theirs = list(arguments) if isinstance(arguments, (list, tuple)) else [os.fspath(arguments)]
    _add_options(theirs, *ours)
    return theirs, _Reporter()


def _add_options(arguments: list[str], *options: str) -> None:
    end = arguments.index("--") if "--" in arguments else len(arguments)
    arguments[end:end] = options


class _Reporter:
    def __init__(self) -> None:
        self.load_error: BaseException | None = None
        """Of a conftest.py."""
        self._pending: dict[str, dict[str, Any]] = {}
        self._expected: set[str] | None = None
        self._done: set[str] = set()
        self._run: Any = None
        self._reported_failure = False

    def _problem(self) -> str:
        """Exit code 0 proves nothing: `pytest.exit` and `--collect-only` give it too."""
        if self._expected is None:
            return "pytest ended before it collected the tests"
        if missing := len(self._expected - self._done):
            return f"pytest ended before it ran {missing} of the tests"
        return "" if self._run.exitstatus in _FINISHED else f"pytest ended with code {int(self._run.exitstatus)}"

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: Any, args: list[str]) -> Any:
        options = early_config.known_args_namespace
        if getattr(options, "cov_source", None) and not plan.PLAN["other_steps"]:
            # Coverage would slow the probe, and fail its minimum on part of the suite.
            options.no_cov = True
            _add_options(args, "--no-cov")
        if hasattr(options, "numprocesses") and not options.tx:
            _add_options(args, *_worker_options(options.numprocesses))
        failed = (yield).excinfo
        self.load_error = failed and (failed[1].__cause__ or failed[1])

    def pytest_sessionstart(self, session: Any) -> None:
        self._run = session
        journal.emit("begin")

    def pytest_unconfigure(self) -> None:
        """What has been reported must not end the command around pytest, which may have more tests to run."""
        if self._run:
            session.end(self._problem())
            if self._run.exitstatus == _NO_TESTS or (self._run.exitstatus == _FAILED and self._reported_failure):
                self._run.exitstatus = 0
        if not plan.PLAN["as_written"]:
            # pytest goes on to search the heap for garbage five times, which can change no result.
            gc.freeze()

    def pytest_collection_finish(self, session: Any) -> None:
        self._expected = {item.nodeid for item in session.items}

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: list[str]) -> None:
        self._expected = set(ids)

    def pytest_collectreport(self, report: Any) -> None:
        self._reported_failure |= report.failed
        if not report.passed:
            test = self._id(report.nodeid)
            result = {"id": test, "path": test.partition("::")[0], "group": True, "outcome": report.outcome}
            journal.emit("result", **{**result, **_failure(report), **getattr(report, "claim_gate", {})})

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        journal.emit("start", id=self._id(nodeid))

    def pytest_runtest_logreport(self, report: Any) -> None:
        self._reported_failure |= report.failed
        if report.nodeid not in self._pending:
            self._pending[report.nodeid] = self._new_result(report)
        result, seen = self._pending[report.nodeid], getattr(report, "claim_gate", {})
        result["seconds"] += getattr(report, "duration", 0)
        flood.check(sum(len(text) for _, text in report.sections))
        is_subtest = hasattr(report, "context")
        if report.outcome in _SEVERITY[_SEVERITY.index(result["outcome"]) + 1 :] and (report.failed or not is_subtest):
            result.update({"outcome": report.outcome, **_failure(report), **seen})
        result.update({key: seen[key] for key in ("coverage", "opaque") if key in seen})
        if report.when not in ("setup", "call"):
            self._done.add(report.nodeid)
            journal.emit("result", **self._pending.pop(report.nodeid))

    def _new_result(self, report: Any) -> dict[str, Any]:
        file, line, _ = report.location
        test, path = self._id(report.nodeid), self._id(file)
        line = line + 1 if path and line is not None else None
        return {"id": test, "path": path or test.partition("::")[0], "line": line, "outcome": "passed", "seconds": 0}

    def _id(self, nodeid: str) -> str:
        return journal.id_of(self._run.config, nodeid)


def _worker_options(configured: object) -> list[str]:
    if plan.PLAN["parallel"] is False:
        return ["-n0"]
    may_add = plan.PLAN["parallel"] and configured is None and not plan.PLAN["as_written"]
    return ["-nauto", "--dist=loadfile"] if may_add else []


def _failure(report: Any) -> dict[str, Any]:
    if not report.failed:
        return {}
    text = str(report.longrepr)
    lines = (
        [line[1:].strip() for line in text.splitlines() if line.startswith("E ")] or text.strip().splitlines() or [""]
    )
    return {
        "message": journal.portable(lines[-1])[:500],
        "detail": journal.detail(text),
        "unexpected_success": text.startswith(("[XPASS(strict)]", "Unexpected success"))
        or text.endswith("Failed: Unexpected success"),
    }
