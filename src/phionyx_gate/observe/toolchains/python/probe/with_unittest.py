"""Runs the tests of a project whose interpreter has no pytest."""

from __future__ import annotations

import importlib
import inspect
import os
import re
import sys
import unittest
from collections.abc import Iterator
from typing import Any

from . import journal, plan, session
from .coverage import COVERAGE
from .unittest_results import Results, flatten, name_of, report_unloaded

_TEST_FILE = re.compile(r"(test.*|.*_test)\.py")
_NOT_OURS = ("node_modules", "build", "dist", "__pycache__")


class NeedsPytestError(Exception):
    pass


def run() -> None:
    session.prepare()
    session.take_over()
    journal.emit("begin")
    try:
        session.end(_run_files())
    except NeedsPytestError:
        session.unavailable("the tests need pytest, which the project's interpreter does not have")


def _run_files() -> str:
    """Returns why the run did not finish, or ""."""
    for file in sorted(_test_files(), key=lambda file: file not in plan.LIKELY_FILES):
        COVERAGE.resume()
        tests = _load(file)
        journal.emit("left_out", ids=[name for name in tests if not plan.wants(name)])
        session.share(file)
        wanted = {id(test): (name, test) for name, test in tests.items() if plan.wants(name)}
        results = Results(wanted, unittest.TestResult())
        unittest.TestSuite(test for _, test in wanted.values()).run(results)
        if problem := results.finish():
            return problem
    return ""


def _test_files() -> Iterator[str]:
    for folder, folders, files in os.walk(os.getcwd()):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _NOT_OURS)
        if "pyvenv.cfg" in files:
            folders.clear()
        elif "conftest.py" in files or "pytest.ini" in files:
            raise NeedsPytestError
        for name in sorted(files):
            path = plan.inside(os.path.join(folder, name))
            if path and _TEST_FILE.fullmatch(name) and plan.wants_path(path):
                yield path


def _load(file: str) -> dict[str, unittest.TestCase]:
    try:
        module = _import(os.path.join(plan.ROOT, file))
        suite = unittest.TestLoader().loadTestsFromModule(module)
    except (Exception, SystemExit) as error:
        if isinstance(error, ImportError) and error.name == "pytest":
            raise NeedsPytestError from error
        report_unloaded(file, error, COVERAGE.take())
        return {}
    if "pytest" in vars(module) or any(_is_plain_test(name, thing, module) for name, thing in vars(module).items()):
        raise NeedsPytestError
    return {name_of(test, file, module.__name__): test for test in flatten(suite)}


def _is_plain_test(name: str, thing: Any, module: Any) -> bool:
    is_function = inspect.isfunction(thing) and name.startswith("test_") and name != "test_suite"
    return is_function and thing.__module__ == module.__name__


def _import(file: str) -> Any:
    folder, parts = os.path.dirname(file), [os.path.basename(file)[:-3]]
    while os.path.exists(os.path.join(folder, "__init__.py")) and folder != plan.ROOT:
        folder, package = os.path.split(folder)
        parts.insert(0, package)
    sys.path.insert(0, folder)
    if len(parts) == 1:
        # Two folders may each have a file of this name.
        sys.modules.pop(parts[0], None)
    return importlib.import_module(".".join(parts))
