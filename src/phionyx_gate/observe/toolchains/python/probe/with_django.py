"""Runs a Django project's tests with its own runner."""

from __future__ import annotations

import os
import re
import runpy
import sys
from glob import glob
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from . import plan, session

_SCRIPTS = ("manage.py", "runtests.py", "tests/runtests.py", "*/manage.py")
_NAMES_SETTINGS = rb"DJANGO_SETTINGS_MODULE|--ds\b"
_SAMPLE_SITES = ("example", "demo", "sample")
_DATABASE_SUFFIX = "_phionyx"


def find_script() -> str | None:
    """None unless this is a Django project that has not set pytest up to run its tests."""
    if not find_spec("django") or (find_spec("pytest") and _is_set_up_for_pytest()):
        return None
    scripts = (script for pattern in _SCRIPTS for script in sorted(glob(pattern)))
    return next((script for script in scripts if not script.startswith(_SAMPLE_SITES)), None)


def _is_set_up_for_pytest() -> bool:
    """A conftest.py that knows nothing of Django may serve other tests, such as those in a browser."""
    conftests = [*Path().glob("conftest.py"), *Path().glob("*/conftest.py")]
    if not find_spec("pytest_django"):
        return any(b"django" in conftest.read_bytes().lower() for conftest in conftests)
    if conftests:
        return True
    files = [file for pattern in ("*.ini", "*.cfg", "*.toml", ".pytest.*") for file in Path().glob(pattern)]
    return "DJANGO_SETTINGS_MODULE" in os.environ or any(
        re.search(_NAMES_SETTINGS, file.read_bytes()) for file in files
    )


def run(script: str) -> None:
    script = os.path.abspath(script)
    if script.endswith("/manage.py"):
        os.chdir(os.path.dirname(script))
    sys.argv[:] = [script, "test"] if script.endswith("/manage.py") else [script]
    sys.path[0] = os.path.dirname(script)
    try:
        runpy.run_path(script, run_name="__main__")
    except Exception as error:
        if not session.end_refused(error):
            raise


def patch(runner: Any) -> None:
    from . import unittest_hooks

    build_suite, setup_databases = runner.build_suite, runner.setup_databases

    def build_wanted(self: Any, *args: Any, **options: Any) -> Any:
        # Workers would run out of the probe's sight.
        self.parallel = 1
        suite = build_suite(self, *args, **options)
        # Now, so that no database is made for tests that will not run.
        unittest_hooks.prune(suite)
        return suite

    def setup_own_databases(self: Any, **options: Any) -> Any:
        if not self.keepdb:
            rename_test_databases()
            self.interactive = False
        return setup_databases(self, **options)

    runner.build_suite = build_wanted
    if not plan.PLAN["as_written"]:
        runner.setup_databases = setup_own_databases


def rename_test_databases() -> None:
    """The user's own test database is then never replaced, and one that a killed run leaves stops nobody."""
    conf, db = sys.modules.get("django.conf"), sys.modules.get("django.db")
    for connection in db.connections.all() if conf and db and conf.settings.configured else ():
        settings = connection.settings_dict
        name = settings["TEST"].get("NAME")
        if str(name).endswith(_DATABASE_SUFFIX):
            continue
        if connection.vendor in ("postgresql", "mysql"):
            settings["TEST"]["NAME"] = (name or f"test_{settings['NAME']}") + _DATABASE_SUFFIX
        elif connection.vendor == "sqlite" and name and "memory" not in str(name):
            settings["TEST"]["NAME"] = f"{name}{_DATABASE_SUFFIX}"
