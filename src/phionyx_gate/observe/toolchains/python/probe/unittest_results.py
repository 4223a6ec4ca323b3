"""Writes down the outcome and the coverage of each unittest case, whichever runner runs them."""

from __future__ import annotations

import inspect
import re
import unittest
from collections.abc import Iterator
from time import perf_counter  # Tests may patch the module.
from typing import Any

from . import journal, plan, session
from .coverage import COVERAGE

_FIXTURE = re.compile(r"(setUp|tearDown)\w+ \((.+)\)")
"""How unittest describes the set-up or tear-down of a class or module."""
_SKIPPED = {"outcome": "skipped"}


def flatten(suite: Any) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from flatten(test) if isinstance(test, unittest.BaseTestSuite) else [test]


def name_of(test: unittest.TestCase, file: str, module: str) -> str:
    name = test.id()
    own = name[len(module) + 1 :] if name.startswith(f"{module}.") else name
    return f"{file}::{own.replace('.', '::')}"


def report_unloaded(path: str, error: BaseException, sites: set[tuple[str, int]]) -> None:
    seen = _SKIPPED if isinstance(error, unittest.SkipTest) else _failure(error)
    journal.emit("result", sites, id=path, path=path, group=True, **seen)


def _failure(error: BaseException) -> dict[str, Any]:
    return {"outcome": "failed", **journal.describe(error)}


class Results(unittest.TestResult):
    def __init__(self, tests: dict[int, tuple[str, unittest.TestCase]], onlooker: unittest.TestResult) -> None:
        """`tests`: each with its name, by its `id`. `onlooker`: the runner's own result."""
        super().__init__()
        self._waiting, self._onlooker = tests, onlooker
        self._latest = next((name for name, _ in tests.values()), "")
        """The name of the test that last started, or is the first to."""
        self._seen: dict[str, Any] = {}
        self._began = perf_counter()

    def finish(self) -> str:
        """Returns why the run did not finish, or ""."""
        session.share(_file_of(self._latest))
        if self.shouldStop and self._waiting:
            return f"unittest ended before it ran {len(self._waiting)} of the tests"
        self._settle(list(self._waiting), _SKIPPED)
        return ""

    def startTest(self, test: unittest.TestCase) -> None:
        self._onlooker.startTest(test)
        name = self._name(test)
        # What ran between two tests, such as the set-up of a class, ran for the files of both.
        session.share(_file_of(self._latest), _file_of(name))
        self._latest, self._seen, self._began = name, {}, perf_counter()
        journal.emit("start", id=name)
        if not plan.traces(name):
            COVERAGE.pause()

    def stopTest(self, test: unittest.TestCase) -> None:
        """An interrupted test is stopped too, with no outcome."""
        seconds = perf_counter() - self._began
        COVERAGE.resume()
        name, sites = self._name(test), COVERAGE.take()
        if self._seen:
            path, line = _definition(test) or (_file_of(name), None)
            coverage = sites if plan.traces(name) else None
            seen = {"path": path, "line": line, "seconds": seconds, "opaque": COVERAGE.opaque, **self._seen}
            journal.emit("result", coverage, id=name, **seen)
            self._waiting.pop(id(test), None)
        self._seen, COVERAGE.opaque = {}, False
        self._onlooker.stopTest(test)

    def addSuccess(self, test: unittest.TestCase) -> None:
        self._note(test, {"outcome": "passed"})

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        self._note(test, _failure(err[1]))

    addFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err:
            self.addError(test, err)

    def addSkip(self, test: unittest.TestCase, reason: Any) -> None:
        # A test goes on after a subtest that is skipped, and is then never told to have succeeded.
        self._note(test, {"outcome": "passed"} if hasattr(test, "test_case") else _SKIPPED)

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        self._note(test, _SKIPPED)

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self._note(test, {"outcome": "failed", "message": "unexpected success", "unexpected_success": True})

    def _note(self, test: Any, seen: dict[str, Any]) -> None:
        fixture = None if isinstance(test, unittest.TestCase) else _FIXTURE.fullmatch(test.id())
        if not fixture:
            self._seen = self._seen if self._seen.get("outcome") == "failed" else seen
        elif fixture[1] == "setUp":
            self._settle([key for key, (_, case) in self._waiting.items() if fixture[2] in _scopes(case)], seen)
        elif seen["outcome"] == "failed":
            journal.emit("result", id=self._latest, path=_file_of(self._latest), **seen)

    def _settle(self, keys: list[int], seen: dict[str, Any]) -> None:
        """Tests that never start share the fate of the set-up of their class or module."""
        for key in keys:
            name, _ = self._waiting.pop(key)
            journal.emit("result", id=name, path=_file_of(name), **seen)

    def _name(self, test: unittest.TestCase) -> str:
        """Some libraries make their cases only as the suite runs."""
        known = self._waiting.get(id(test))
        return known[0] if known else name_of(test, _file_of(self._latest), type(test).__module__)


def _file_of(test: str) -> str:
    return test.partition("::")[0]


def _scopes(test: unittest.TestCase) -> tuple[str, str]:
    module = type(test).__module__
    return module, f"{module}.{type(test).__qualname__}"


def _definition(test: unittest.TestCase) -> tuple[str, int] | None:
    method = inspect.unwrap(getattr(type(test), getattr(test, "_testMethodName", ""), len))
    code = getattr(method, "__code__", None)
    return COVERAGE.site_of(code) if code else None
