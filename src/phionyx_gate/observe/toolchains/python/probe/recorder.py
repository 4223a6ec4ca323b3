"""The pytest plugin of the process that runs the tests: picks them, and pins their coverage to their reports."""

from __future__ import annotations

import os
import sys
from collections.abc import Generator
from contextlib import contextmanager
from typing import Any

import pytest

from . import children, flood, journal, lenient, plan, with_django
from .coverage import COVERAGE
from .session import prepare, share

_fixtures: dict[str, set[tuple[str, int]]] = {}
_test: set[tuple[str, int]] = set()
_untraced: set[Any] = set()
_tracing = True
"""Whether the coverage of the test that is running is wanted."""

prepare()
children.LOG.start_own()
COVERAGE.resume()


def _without_tracer(work: Any) -> Any:
    def quietly(*args: Any) -> Any:
        with contextmanager(COVERAGE.around)(False):
            return work(*args)

    return quietly


# Rewriting assertions makes more calls than most suites do, and none of them into the project.
_rewriter: Any = sys.modules.get("_pytest.assertion.rewrite")
if hasattr(_rewriter, "_rewrite_test"):
    _rewriter._rewrite_test = _without_tracer(_rewriter._rewrite_test)


def _share_lasting() -> None:
    journal.share("", set().union(*COVERAGE.take_lasting().values()))


def pytest_load_initial_conftests() -> None:
    """pytest-cov may just have taken the tracer's place."""
    COVERAGE.resume()


def pytest_configure(config: Any) -> None:
    """A database that pytest-django kept would give the old code the new code's tables."""
    if hasattr(config.option, "reuse_db") and not plan.PLAN["as_written"]:
        config.option.reuse_db = False


@pytest.hookimpl(hookwrapper=True)
def pytest_sessionstart() -> Generator[None, Any, None]:
    yield
    # Workers have been started by now. What the tests start is an ordinary child.
    os.environ.pop(plan.DUTY, None)
    others = [name for name in os.environ.pop("PYTEST_PLUGINS", "").split(",") if name and name != __name__]
    if others:
        os.environ["PYTEST_PLUGINS"] = ",".join(others)
    COVERAGE.pause()
    journal.share("", COVERAGE.take())
    flood.watch()


def _ignores(path: object) -> bool | None:
    return None if plan.wants_path(plan.inside(str(path)) or "") else True


if int(pytest.__version__.partition(".")[0]) >= 7:
    pytest_ignore_collect: Any = lambda collection_path: _ignores(collection_path)  # noqa: E731
else:
    pytest_ignore_collect = lambda path: _ignores(path)  # noqa: E731


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector: Any) -> Generator[None, Any, None]:
    file = journal.id_of(collector.config, collector.nodeid).partition("::")[0]
    lenient.TEST_FILES.add(file)
    COVERAGE.resume()
    report = (yield).get_result()
    COVERAGE.pause()
    sites = share(file if file.endswith(".py") else "")
    if report.failed:
        caught = getattr(getattr(report, "call", None), "excinfo", None)
        failure = journal.describe(caught.value.__cause__ or caught.value) if caught else {}
        report.claim_gate = {"coverage": list(sites), **failure}


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_collection_modifyitems(config: Any, items: list[Any]) -> Generator[None, Any, None]:
    yield
    ids = {item: journal.id_of(config, item.nodeid) for item in items}
    journal.emit("left_out", ids=[test for test in ids.values() if not plan.wants(test)])
    _share_lasting()
    _untraced.update(item for item, test in ids.items() if not plan.traces(test))
    wanted = (item for item in items if plan.wants(ids[item]))
    items[:] = sorted(wanted, key=lambda item: ids[item].partition("::")[0] not in plan.LIKELY_FILES)
    COVERAGE.opaque = False


@pytest.hookimpl(hookwrapper=True)
def pytest_fixture_setup(fixturedef: Any) -> Generator[None, Any, None]:
    """A fixture that is set up once runs for every test that uses it."""
    lasting = fixturedef.scope != "function"
    if lasting:
        _test.update(COVERAGE.take())
    yield from COVERAGE.around(lasting or _tracing)
    if lasting:
        sites = COVERAGE.take()
        _fixtures.setdefault(fixturedef.argname, set()).update(sites)
        _test.update(sites)
    if fixturedef.argname == "django_db_modify_db_settings" and not plan.PLAN["as_written"]:
        with_django.rename_test_databases()


@pytest.hookimpl(hookwrapper=True, trylast=True)
def _traced() -> Generator[None, Any, None]:
    yield from COVERAGE.around(_tracing)


pytest_generate_tests = pytest_runtest_call = pytest_runtest_teardown = _traced


@pytest.hookimpl(hookwrapper=True, trylast=True)
def pytest_runtest_setup(item: Any) -> Generator[None, Any, None]:
    """A test function's set-up is its fixtures."""
    global _tracing
    after_untraced, _tracing = not _tracing, item not in _untraced
    if _tracing and after_untraced:
        # Drops what threads and child processes ran for the tests before it.
        COVERAGE.take()
        COVERAGE.opaque = False
        _test.clear()
    yield from COVERAGE.around(_tracing and not isinstance(item, pytest.Function))


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem() -> None:
    """The module has been imported."""
    COVERAGE.pause()


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: Any, call: Any) -> Generator[None, Any, None]:
    report = (yield).get_result()
    seen = journal.describe(call.excinfo.value, report.capstderr) if report.failed and call.excinfo else {}
    if call.when == "teardown" and _tracing:
        _test.update(COVERAGE.take())
        coverage = _test.union(*(_fixtures.get(name, ()) for name in getattr(item, "fixturenames", ())))
        seen.update(coverage=list(coverage), opaque=COVERAGE.opaque)
        _share_lasting()
        _test.clear()
        COVERAGE.opaque = False
    report.claim_gate = seen


def pytest_sessionfinish(session: Any) -> None:
    flood.stop()
    _share_lasting()
    if hasattr(session.config, "workeroutput"):
        journal.emit("memoised", COVERAGE.memoised())
