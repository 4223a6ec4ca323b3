"""Observes any runner that is built on unittest's loader and suites, as Django's is."""

from __future__ import annotations

import os
import sys
import traceback
import unittest
from typing import Any

from . import journal, lenient, plan, session
from .coverage import COVERAGE
from .unittest_results import Results, flatten, name_of, report_unloaded

_MODULE, _LOAD_ERROR = "_claim_gate_module", "_claim_gate_error"
"""Attributes that the loader leaves on each test."""
_loader: Any = unittest.loader
_match_path = _loader.TestLoader._match_path
_load_module = _loader.TestLoader.loadTestsFromModule
_make_failed, _make_skipped = _loader._make_failed_test, _loader._make_skipped_test
_run_suite = unittest.TestSuite.run


def install() -> None:
    _loader.TestLoader._match_path = _match_wanted
    _loader.TestLoader.loadTestsFromModule = _load_and_mark
    _loader._make_failed_test, _loader._make_skipped_test = _mark_failed, _mark_skipped
    unittest.TestSuite.run = _run_observed  # type: ignore[method-assign,assignment]


def prune(suite: Any) -> None:
    """Takes out the tests that are not wanted, and reports the files that did not load. Nested suites stay."""
    kept, left_out = [], []
    for test in suite._tests:
        if isinstance(test, unittest.BaseTestSuite):
            prune(test)
            kept.append(test)
        elif hasattr(test, _LOAD_ERROR):
            _report_unloaded(test, getattr(test, _LOAD_ERROR))
        elif plan.wants(name := _name(test)):
            kept.append(test)
        else:
            left_out.append(name)
    suite._tests = kept
    if left_out:
        journal.emit("left_out", ids=left_out)


def _is_outermost() -> bool:
    """A test may load and run tests of its own."""
    return os.environ.get(plan.DUTY) == plan.COMMAND


def _match_wanted(loader: Any, path: str, full_path: str, pattern: str) -> bool:
    matches = bool(_match_path(loader, path, full_path, pattern))
    file = plan.inside(full_path) if matches and _is_outermost() else None
    if file:
        lenient.TEST_FILES.add(file)
    return plan.wants_path(file) if file else matches


def _load_and_mark(loader: Any, module: Any, *args: Any, **options: Any) -> Any:
    """A test goes by the file that must be loaded to get it, which need not be the one that defines it."""
    suite = _load_module(loader, module, *args, **options)
    for test in flatten(suite) if _is_outermost() else ():
        if not (hasattr(module, "__path__") and hasattr(test, _MODULE)):
            setattr(test, _MODULE, module.__name__)
    return suite


def _mark_failed(name: str, error: BaseException, *args: Any) -> Any:
    suite, message = _make_failed(name, error, *args)
    setattr(next(iter(suite)), _LOAD_ERROR, sys.exc_info()[1] or error)
    return suite, message


def _mark_skipped(name: str, error: BaseException, *args: Any) -> Any:
    suite = _make_skipped(name, error, *args)
    setattr(next(iter(suite)), _LOAD_ERROR, error)
    return suite


def _name(test: unittest.TestCase) -> str:
    module = getattr(test, _MODULE, type(test).__module__)
    file = getattr(sys.modules.get(module), "__file__", None)
    return name_of(test, (file and plan.inside(file)) or module, module)


def _report_unloaded(test: unittest.TestCase, error: BaseException) -> None:
    codes = (frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__))
    files = [code.co_filename for code in codes if code.co_name == "<module>"]
    files += [error.filename] if isinstance(error, SyntaxError) and error.filename else []
    file = next(filter(None, map(plan.inside, files)), test._testMethodName)
    path = os.path.dirname(file) if file.endswith("/__init__.py") else file
    report_unloaded(path, error, COVERAGE.ran_on_import(file))


def _share_imports(files: set[str]) -> None:
    """What a file of tests ran as it loaded is its tests' own. All else so far ran for every test."""
    lasting = COVERAGE.take_lasting()
    own = {file: lasting.pop(file) for file in files & lasting.keys()}
    common = COVERAGE.take().difference(*own.values()).union(*lasting.values())
    for file, sites in {**own, "": common}.items():
        journal.share(file, sites)
    COVERAGE.opaque = False


def _run_observed(suite: Any, result: Any, debug: bool = False) -> Any:
    """The runner is told of no failure, so that it, and the command around it, go on to their end."""
    if debug or not _is_outermost():
        return _run_suite(suite, result, debug)
    session.take_over()
    journal.emit("begin")
    prune(suite)
    tests = {id(test): (_name(test), test) for test in flatten(suite)}
    _share_imports({name.partition("::")[0] for name, _ in tests.values()})
    results = Results(tests, result)
    COVERAGE.resume()
    _run_suite(suite, results)
    session.end(results.finish())
    os.environ[plan.DUTY] = plan.COMMAND
    # unittest fails a run of no tests.
    result.testsRun = result.testsRun or 1
    return result
