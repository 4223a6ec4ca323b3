"""The probe in a command of the project's own, and in Django's runner."""

import json
import os

import pytest
from interpreters import PYTHONS, make_environment, use_libraries
from languages.toolchains import outcomes, result_of, run_suite

from phionyx_gate.observe.toolchains.command.toolchain import is_runner_alone
from phionyx_gate.observe.toolchains.protocol import Ending

from scratch import need

CASES = """
    import unittest

    from fees import fee

    class Fees(unittest.TestCase):
        def test_due(self):
            self.assertEqual(fee(), 71)

        def test_paid(self):
            self.assertEqual(fee(), 70)
    """
DUE, PAID = "tests/test_fees.py::Fees::test_due", "tests/test_fees.py::Fees::test_paid"


@pytest.fixture
def fees(project):
    project.write("lib/fees.py", "def fee():\n    return 70\n")
    project.write("tests/test_fees.py", CASES)
    return project


def run_command(project, command, **request):
    project.write("phionyx.toml", f"[tests]\ncommand = {json.dumps(command)}\n")
    return run_suite(project, **request)


def assert_observed(report):
    assert (report.ending, outcomes(report)) == (Ending.COMPLETE, {DUE: "failed", PAID: "passed"})
    assert ("lib/fees.py", 1) in result_of(report, PAID).coverage


@pytest.mark.parametrize(
    "command",
    [
        "PYTHONPATH=lib .venv/bin/python -m pytest -x -p no:cacheprovider -- tests",
        "make test",
        "PYTHONPATH=lib python -m coverage run -m pytest && python -m coverage report --fail-under=90",
        "cd tests && PYTHONPATH=../lib python -m unittest --failfast",
    ],
)
def test_a_command_that_reaches_a_runner_gives_each_test_with_its_coverage(fees, command):
    use_libraries(fees)
    fees.write("Makefile", b"export PYTHONPATH = lib\ntest:\n\tpython -m pytest\n")
    assert_observed(run_command(fees, command))


@pytest.mark.parametrize("version", PYTHONS)
def test_unittest_reports_files_that_do_not_load(fees, version):
    make_environment(fees, PYTHONS[version])
    fees.write("tests/test_gone.py", "from fees import gone\n")
    fees.write("tests/test_later.py", "import unittest\n\nraise unittest.SkipTest\n")
    command = "PYTHONPATH=lib python -m unittest discover tests"

    report = run_command(fees, command)

    unloaded = {"tests/test_gone.py": "failed", "tests/test_later.py": "skipped"}
    assert outcomes(report) == {DUE: "failed", PAID: "passed", **unloaded}
    assert result_of(report, "tests/test_gone.py").name_error
    assert ("lib/fees.py", 1) in result_of(report, PAID).coverage


def test_a_failure_does_not_keep_later_steps_from_running(fees):
    fees.write("more/test_more.py", "def test_more(): ...\n")
    command = "export PYTHONPATH=lib; pytest tests && pytest more"

    assert outcomes(run_command(fees, command))["more/test_more.py::test_more"] == "passed"
    assert outcomes(run_command(fees, command, only=frozenset({PAID}))) == {PAID: "passed"}


def test_a_step_that_fails_beside_the_tests_is_not_lost(fees):
    report = run_command(fees, "PYTHONPATH=lib pytest -k paid && echo 'error: untidy' && false", without={PAID})
    assert (report.ending, outcomes(report)) == (Ending.CRASHED, {PAID: "passed"})
    assert "untidy" in report.problem


def test_a_test_may_run_a_suite_of_its_own(project):
    project.write("inner/check.py", "import unittest\n\nclass A(unittest.TestCase):\n    def test(self): 1 / 0\n")
    project.write(
        "test_outer.py",
        """
        import subprocess, sys

        def test_inner_fails():
            assert subprocess.run([sys.executable, "-m", "unittest", "inner/check.py"]).returncode == 1
        """,
    )
    assert outcomes(run_command(project, "pytest")) == {"test_outer.py::test_inner_fails": "passed"}


@pytest.mark.parametrize(
    "command, alone",
    [
        ("python3 -W error -m pytest -q 'tests/a b'", True),
        ("cd api && DB=test uv run --frozen pytest", True),
        ("./manage.py test --parallel", True),
        ("pytest && npm test", False),
        ("pytest\nnpm test", False),
        ("make pytest", False),
        ("pytest $(./build)", False),
    ],
)
def test_only_a_plain_run_of_one_suite_may_be_narrowed(command, alone):
    assert is_runner_alone(command) is alone


def test_a_repro_keeps_the_probe_when_it_sets_its_own_path(loans, either_sandbox):
    loans.remove("tests/test_fees.py")
    loans.write("check.sh", "PYTHONPATH=src python -c 'from loans.fees import *; assert late_fee(10) == 140'\n")
    loans.commit_bug()
    loans.fix()
    assert loans.declare(repro="sh check.sh")["assurance"] == "proven"


MANAGE = """
    import os, sys
    from django.core.management import execute_from_command_line

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")
    execute_from_command_line(sys.argv)
    """
BOOKS = """
    from django.db import models

    class Book(models.Model):
        days = models.IntegerField()

        def fee(self):
            return 70 * (self.days // 7)
    """
BOOK_TESTS = """
    from django.test import TestCase

    from .models import Book

    class Books(TestCase):
        @classmethod
        def setUpTestData(cls):
            Book.objects.create(days=10)

        def test_fee(self):
            self.assertEqual(Book.objects.get().fee(), 140)

        def test_count(self):
            self.assertEqual(Book.objects.count(), 1)
    """


def make_site(project, database):
    use_libraries(project)
    project.write("pyproject.toml", "")
    project.write("site/manage.py", MANAGE)
    project.write("site/settings.py", f"INSTALLED_APPS = ['books']\nDATABASES = {{'default': {database!r}}}\n")
    project.write("site/books/__init__.py", "")
    project.write("site/books/models.py", BOOKS)
    project.write("site/books/tests_books.py", BOOK_TESTS)


@pytest.mark.parametrize("policy", ["", '[tests]\ncommand = "cd site && python manage.py test --parallel 2"\n'])
def test_djangos_runner_proves_a_fix_and_shows_a_skip(project, policy):
    make_site(project, {"ENGINE": "django.db.backends.sqlite3"})
    project.write("phionyx.toml", policy)
    project.commit()
    project.edit("site/books/models.py", "self.days // 7", "(self.days + 6) // 7")
    tests = project.message("Fixed the fee. All tests pass.")["tests"]
    assert (tests["witnesses"], tests["passed"]) == (["site/books/tests_books.py::Books::test_fee"], 2)

    project.edit("site/books/models.py", "+ 6", "+ 1")
    project.edit("site/books/tests_books.py", "    def test_fee", "    @skip('later')\n    def test_fee")
    project.edit("site/books/tests_books.py", "from django", "from unittest import skip\nfrom django")
    assert project.message("Fixed the fee. All tests pass.")["directive"] == "reject"


PYTEST_DJANGO = """
    [tool.pytest.ini_options]
    addopts = "-p pytest_django.plugin --ds=settings --reuse-db"
    pythonpath = ["site"]
    python_files = ["tests_*.py"]
    """


@pytest.mark.parametrize("manifest", ["", PYTEST_DJANGO], ids=["django", "pytest-django"])
def test_the_users_own_test_database_is_left_alone(project, tmp_path, monkeypatch, manifest):
    monkeypatch.setenv("PHIONYX_SANDBOX", "copy")
    theirs = tmp_path / "test.sqlite3"
    theirs.write_text("kept")
    make_site(project, {"ENGINE": "django.db.backends.sqlite3", "TEST": {"NAME": os.fspath(theirs)}})
    project.write("pyproject.toml", manifest)

    assert sorted(outcomes(run_suite(project)).values()) == ["failed", "passed"]
    assert [file.read_text() for file in tmp_path.glob("test.sqlite3*")] == ["kept"]


def test_a_database_that_isolation_refuses_is_named(project):
    need("bwrap")
    make_site(project, {"ENGINE": "django.db.backends.postgresql", "NAME": "books", "HOST": "localhost", "PORT": 6545})
    project.write("phionyx.toml", 'sandbox = "required"\n')

    (result,) = run_suite(project).results

    assert (result.group, result.refusals[0].wanted) == (True, "a connection to localhost:6545")
