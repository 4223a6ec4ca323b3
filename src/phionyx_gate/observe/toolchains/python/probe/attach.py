"""Waits, in each Python of the project's own command, for a test runner to start."""

from __future__ import annotations

import atexit
import importlib.util
import os
import sys
from importlib.machinery import ModuleSpec
from types import CodeType
from typing import Any

from . import audit, children, plan, session
from .coverage import COVERAGE


def install() -> None:
    session.prepare()
    sys.meta_path.insert(0, _AfterImport())
    audit.listen(_trace_from_first_module, "exec")
    atexit.register(_report_other_work)


def _is_waiting() -> bool:
    return os.environ.get(plan.DUTY) == plan.COMMAND


def _trace_from_first_module(event: str, args: tuple[Any, ...], caller: object) -> None:
    """Tracing slows every call, so a launcher such as tox, and pytest's own imports, go without."""
    if isinstance(args[0], CodeType) and _is_waiting() and COVERAGE.site_of(args[0]):
        COVERAGE.resume()


def _report_other_work() -> None:
    """A step of the command that is no test runner may run the change too."""
    if _is_waiting():
        COVERAGE.pause()
        for site in COVERAGE.take():
            children.LOG.write(site)


def _patch_pytest(config: Any) -> None:
    prepare = config._prepareconfig

    def prepare_observed(args: Any = None, plugins: Any = None, *rest: Any, **options: Any) -> Any:
        if _is_waiting():
            from . import with_pytest

            args, reporter = with_pytest.join(sys.argv[1:] if args is None else args)
            plugins = [*(plugins or ()), reporter]
        return prepare(args, plugins, *rest, **options)

    config._prepareconfig = prepare_observed


def _patch_unittest(_: Any) -> None:
    from . import unittest_hooks

    unittest_hooks.install()


def _patch_django(runner: Any) -> None:
    from . import with_django

    with_django.patch(runner.DiscoverRunner)


def _patch_coverage(control: Any) -> None:
    """The probe's own lines must not count against the project's minimum of coverage."""
    start = control.Coverage.start

    def start_without_probe(self: Any) -> None:
        self.set_option("run:omit", [*(self.get_option("run:omit") or ()), f"{plan.PROBE_FOLDER}/*"])
        start(self)

    control.Coverage.start = start_without_probe


class _AfterImport:
    """Patches each runner as soon as it is imported, if no other has started by then."""

    def __init__(self) -> None:
        self._patches = {
            "_pytest.config": _patch_pytest,
            "unittest": _patch_unittest,
            "coverage.control": _patch_coverage,
            "django.test.runner": _patch_django,
        }

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in self._patches or not _is_waiting():
            return None
        # Taken out while the other finders are asked, since that asks this one too.
        patch = self._patches.pop(name)
        spec = importlib.util.find_spec(name)
        self._patches[name] = patch
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_patch(module: Any) -> None:
                execute(module)
                patch(module)

            spec.loader.exec_module = execute_and_patch  # type: ignore[method-assign]
        return spec
