"""The probe in the interpreters, layouts and moods that projects come in."""

import sysconfig

import pytest
from interpreters import PYTHONS, make_environment
from languages.toolchains import outcomes, run_suite

from loans import FEES, TESTS, found

CASE = """
    import unittest

    from loans.fees import late_fee


    class Fees(unittest.TestCase):
        def test_begun_week(self):
            for days in (8, 10):
                with self.subTest(days):
                    self.assertEqual(late_fee(days), 140)

        @unittest.skip("some day")
        def test_holidays(self):
            self.fail()
    """


@pytest.mark.parametrize("version", PYTHONS)
def test_unittest_alone_gives_the_same_proof(loans, version):
    loans.remove("tests/test_desk.py")
    loans.write(TESTS, CASE)
    make_environment(loans, PYTHONS[version])
    loans.commit_bug()
    loans.pretend_to_fix()
    assert found(loans.declare()) == {"still-failing": "regenerate"}
    loans.edit(FEES, "int(days / 7)", "(days + 6) // 7")
    tests = loans.declare("fixed the fee; all tests pass")["tests"]
    assert (tests["witnesses"], tests["passed"], tests["skipped"]) == ([f"{TESTS}::Fees::test_begun_week"], 1, 1)


@pytest.mark.parametrize("beside, ran", [("", "tests.py::test_fee"), ("test_more.py", "test_more.py::test_fee")])
def test_pytest_runs_a_tests_py_only_where_it_would_find_nothing_else(project, beside, ran):
    for path in filter(None, ("tests.py", beside)):
        project.write(path, "def test_fee():\n    assert True\n")
    assert outcomes(run_suite(project)) == {ran: "passed"}


FINDER = """
import sys
from importlib.util import spec_from_file_location

class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        return spec_from_file_location(name, {init!r}) if name == "loans" else None

sys.meta_path.insert(0, Finder)
"""


@pytest.mark.parametrize("by_finder", [False, True], ids=["path", "finder"])
def test_an_editable_install_does_not_leak_the_new_code_into_the_base(loans, either_sandbox, by_finder):
    loans.write("pyproject.toml", "[tool.pytest.ini_options]\n")
    site = make_environment(
        loans, lines=[sysconfig.get_path("purelib"), "import finder" if by_finder else loans.root / "src"]
    )
    (site / "finder.py").write_text(FINDER.format(init=str(loans.root / "src/loans/__init__.py")))
    loans.commit_bug()
    loans.fix()
    assert loans.declare()["assurance"] == "proven"


@pytest.mark.parametrize("options", ["-n 2", "--cov=loans --cov-fail-under=100 -x"])
def test_the_projects_own_options_change_no_verdict(loans, options, monkeypatch):
    monkeypatch.delenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD")
    loans.append("pyproject.toml", f'addopts = "{options}"\n')
    loans.commit_bug()
    loans.fix()
    result = loans.declare("fixed the fee; all 7 tests pass")
    assert (result["verdict"], result["assurance"], result["coverage"]) == ("CLEAN", "proven", 1.0)


def test_a_long_suite_runs_on_xdists_workers_unless_it_is_said_to_pass(loans, monkeypatch):
    monkeypatch.setattr("phionyx_gate.observe.matrix.plan.PARALLEL_FROM", 1e-9)
    monkeypatch.delenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD")
    loans.write("tests/test_where.py", "def test_in_a_worker(worker_id):\n    assert worker_id != 'master'\n")
    loans.commit()
    assert [loans.say("All tests pass.")["tests"]["failed"] for _ in range(2)] == [1, 1]
    loans.edit("src/loans/fees.py", "WEEKLY = 70", "WEEKLY = 7 * 10")
    assert loans.say("Refactored the fees.")["tests"]["failed"] == 0


MISHAPS = {
    "hang": ("import time\n\n\ndef test_it():\n    time.sleep(600)\n", "ran out of"),
    "exit": ("import os\n\nos._exit(0)\n", "before the tests did"),
    "early end": ("import pytest\n\n\ndef test_it():\n    pytest.exit('bye', 0)\n", "ended before"),
    "flood": ("def test_it():\n    while True:\n        print('x' * 1000)\n", "more than 10 MB"),
    "no package": ("import no_such_package\n", "not installed"),
    "no tests": ("", "found no tests"),
}


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_run_that_goes_wrong_is_never_clean(project, mishap):
    source, told = MISHAPS[mishap]
    project.write("test_it.py", source)
    project.write("phionyx.toml", f"timeout = {4 if mishap == 'hang' else 60}\n")
    project.commit()
    result = project.message("All tests pass.")
    assert result["verdict"] != "CLEAN"
    assert told in str(result["gaps"])


def test_a_missing_pytest_is_a_gap_with_its_remedy(loans):
    make_environment(loans)
    loans.commit_bug()
    loans.fix()
    result = loans.declare()
    assert (result["directive"], result["verdict"]) == ("pass", "UNVERIFIABLE")
    assert "pip install pytest" in result["gaps"][0]
