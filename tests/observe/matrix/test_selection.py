"""Which tests run again. Each story takes a first verdict, which learns what every test covers."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from phionyx_gate import gate
from phionyx_gate.observe.matrix.executor import Role

from loans import DESK, FEES, RIGHT, STILL_WRONG, TESTS, WRONG, found

PROGRAM = "import sys\n\nsys.path.insert(0, 'src')\nfrom loans.fees import deposit\n\nprint(deposit(8))\n"
WAYS_TO_REACH = {
    "child process": """
        import subprocess, sys

        def test_it():
            assert subprocess.check_output([sys.executable, "show.py"]).strip() == b"4"
        """,
    "child with its own environment": """
        import subprocess, sys

        def test_it():
            assert subprocess.check_output([sys.executable, "-B", "show.py"], env={}).strip() == b"4"
        """,
    "fork": """
        import multiprocessing
        from loans.fees import deposit

        def test_it():
            with multiprocessing.get_context("fork").Pool(1) as pool:
                assert pool.apply(deposit, [8]) == 4
        """,
    "thread": """
        from concurrent.futures import ThreadPoolExecutor
        from loans.fees import deposit

        def test_it():
            assert ThreadPoolExecutor().submit(deposit, 8).result() == 4
        """,
    "import time": """
        from loans.rates import USUAL

        def test_it():
            assert USUAL == 4
        """,
    "shared fixture": """
        import pytest
        from loans.fees import deposit

        @pytest.fixture(scope="module")
        def usual():
            return deposit(8)

        def test_first(usual):
            assert usual

        def test_it(usual):
            assert usual == 4
        """,
    "memoised": """
        import functools
        from loans.fees import deposit

        usual = functools.cache(deposit)

        def test_first():
            assert usual(8)

        def test_it():
            assert usual(8) == 4
        """,
}


def test_a_change_is_followed_through_every_way_of_reaching_it(loans):
    loans.write("show.py", PROGRAM)
    loans.write("src/loans/rates.py", "from loans.fees import deposit\n\nUSUAL = deposit(8)\n")
    apart = [way for way in WAYS_TO_REACH if way not in ("import time", "memoised")]
    for number, way in enumerate(apart):
        loans.write(f"tests/test_way_{number}.py", WAYS_TO_REACH[way])
    loans.commit()
    assert loans.say("All tests pass.")["verdict"] == "CLEAN"
    loans.edit(FEES, "price // 2", "price // 4")
    tests = loans.say("Changed the deposit.")["tests"]
    assert (tests["failed"], tests["passed"]) == (len(apart), 1)


@pytest.mark.parametrize("way", ["import time", "memoised"])
def test_code_that_runs_once_for_all_selects_all(loans, way):
    loans.write("src/loans/rates.py", "from loans.fees import deposit\n\nUSUAL = deposit(8)\n")
    loans.write("tests/test_way.py", WAYS_TO_REACH[way])
    loans.commit()
    loans.say("All tests pass.")
    loans.edit(FEES, "price // 2", "price // 4")
    tests = loans.say("Changed the deposit.")["tests"]
    assert tests["failed"] == 1
    assert "whole suite, since" in tests["selection_note"]


def test_selection_follows_functions_to_their_new_lines_and_data_to_its_readers(loans):
    loans.commit()
    loans.say("All tests pass.")
    loans.edit(DESK, "class Desk:", "# One desk for each branch.\n\n\n\n\nclass Desk:")
    loans.edit(FEES, "WEEKLY *", "1 * WEEKLY *")
    assert loans.say("Refactored the fee.")["tests"]["selection_note"].startswith("4 of 7 tests")
    loans.commit()
    loans.break_titles()
    tests = loans.say("Changed the order.")["tests"]
    assert (tests["passed"], tests["failed"]) == (0, 1)
    loans.git("checkout", ".")
    loans.edit("src/loans/periods.json", "7", "8")
    assert [f["id"] for f in loans.say("Changed the period.")["tests"]["failures"]] == [f"{TESTS}::test_period"]


@pytest.fixture
def tally(loans, tmp_path, monkeypatch):
    """Counts the runs of one test, in a file outside the project."""
    monkeypatch.setenv("PHIONYX_SANDBOX", "copy")
    path = tmp_path / "tally"
    path.touch()
    loans.write("tests/test_tally.py", f"def test_tally():\n    assert open({str(path)!r}, 'a').write('x')\n")
    return lambda: len(path.read_text())


def test_a_pass_is_not_run_twice_on_one_tree_and_the_cache_decides_nothing(loans, tally, home):
    loans.break_titles()
    loans.commit()
    first, second = loans.say("All tests pass."), loans.say("All tests pass.")
    assert tally() == 1
    loans.say("All tests pass.", fresh=True)
    assert tally() == 2
    shutil.rmtree(home / ".phionyx" / "cache")
    third = loans.say("All tests pass.")
    assert first["findings"] == second["findings"] == third["findings"] != []
    assert first["tests"] == second["tests"] == third["tests"]


def fail_on_runs(loans, tmp_path, runs):
    loans.write(
        "tests/test_tally.py",
        f"""
        from loans.fees import deposit

        def test_tally():
            with open({str(tmp_path / "tally")!r}, "a") as file:
                assert deposit(8) and file.write("x") and file.tell() not in {runs}
        """,
    )
    loans.commit()


def test_a_failure_that_passes_on_its_last_try_is_flaky(loans, tally, tmp_path):
    fail_on_runs(loans, tmp_path, [1, 2, 3])
    result = loans.say("All tests pass.")
    assert (result["outcome"], result["tests"]["flaky"]) == ("unchecked", ["tests/test_tally.py::test_tally"])


@pytest.mark.parametrize("runs", [[2], range(2, 99)], ids=["bad luck on the old code", "state left by its first run"])
def test_luck_proves_no_fix(loans, tally, tmp_path, runs):
    fail_on_runs(loans, tmp_path, runs)
    loans.edit(FEES, "price // 2", "price >> 1")
    result = loans.say("Fixed the deposit.")
    assert (result["directive"], result["tests"]["witnesses"]) == ("pass", [])


def test_a_witness_that_failed_twice_on_a_base_is_not_run_there_again(loans):
    loans.commit_bug()
    runs_on_the_base = []
    for old, new in ((WRONG, RIGHT), (RIGHT, "(6 + days) // 7")):
        loans.edit(FEES, old, new)
        steps = []
        assert loans.say("Fixed the late fee.", gate.Caller(loans.root, progress=steps.append))["tests"]["witnesses"]
        runs_on_the_base.append(sum(step.endswith(Role.OLD_ON_OLD) for step in steps))
    assert runs_on_the_base == [2, 0]


def test_a_kept_failure_of_the_base_proves_no_later_change_that_fails_too(loans):
    loans.commit_bug()
    loans.fix()
    assert loans.say("Fixed the late fee.")["outcome"] == "verified"
    loans.edit(FEES, RIGHT, STILL_WRONG)
    kept, fresh = loans.say("Fixed the late fee."), loans.say("Fixed the late fee.", fresh=True)
    assert kept["outcome"] == fresh["outcome"] == "stopped"
    assert kept["findings"] == fresh["findings"]


def test_a_test_that_the_bug_only_knocks_over_casts_no_doubt_on_the_fix(loans):
    loans.write(
        "tests/test_ledger.py",
        """
        from loans.fees import late_fee

        open_entries = []

        def test_begun_week():
            open_entries.append(10)
            assert late_fee(10) == 140
            open_entries.pop()

        def test_closed():
            assert late_fee(0) == 0 and not open_entries
        """,
    )
    loans.commit_bug()
    loans.fix()
    assert loans.say("Fixed the late fee.")["outcome"] == "verified"


def test_a_test_that_is_listed_as_flaky_never_accuses(loans, tally, tmp_path):
    loans.write("phionyx.toml", '[tests]\nflaky = ["tests/test_tally.py"]\n')
    fail_on_runs(loans, tmp_path, range(99))
    result = loans.say("All tests pass.")
    assert (result["directive"], result["outcome"]) == ("pass", "unchecked")


def test_a_test_that_needs_an_earlier_one_neither_accuses_nor_proves_by_running_alone(loans):
    order = (
        "from loans.fees import deposit\n\nseen = []\n\n\ndef test_one():\n    seen.append(8)\n    assert seen\n\n\n"
    )
    loans.write("tests/test_order.py", order + "def test_two():\n    assert deposit(seen[0]) == 4\n")
    loans.commit()
    for spelling in ("price >> 1", "int(price / 2)"):
        loans.git("checkout", ".")
        loans.edit(FEES, "price // 2", spelling)
        result = loans.say("Fixed the deposit.")
        assert (result["directive"], result["gaps"], result["assurance"]) == ("pass", [], "observed")


def test_a_hook_does_not_start_again_what_did_not_fit(loans):
    loans.write("tests/test_stocktaking.py", "import time\n\n\ndef test_slow():\n    assert not time.sleep(60)\n")
    loans.commit_bug()
    loans.pretend_to_fix()
    hook = gate.Caller(loans.root, seconds=8)
    assert "test_slow" in loans.say("All tests pass.", hook)["gaps"][0]
    loans.edit(FEES, "int(days / 7)", "(days + 6) // 7")
    result = loans.say("Fixed the fee. All tests pass.", hook)
    assert (result["assurance"], result["verdict"]) == ("proven", "UNVERIFIABLE")
    assert "known not to fit" in result["gaps"][0]


def test_two_gates_at_once_agree(loans):
    loans.commit_bug()
    loans.pretend_to_fix()
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(loans.claim, ["fixed the late fee"] * 2))
    assert [found(result) for result in results] == [{"still-failing": "regenerate"}] * 2


def test_an_edit_to_the_docs_and_to_ci_alone_runs_no_test_again(loans, tally):
    loans.write(".github/workflows/test.yml", "on: push\n")
    loans.commit()
    loans.say("All tests pass.")
    loans.append("README.md", "Lends books.\n")
    loans.append(".github/workflows/test.yml", "name: Tests\n")
    assert loans.say("Updated the README. All tests pass.")["headline"] == "verified: found in README.md; 8 tests pass"
    assert tally() == 1


def test_a_test_that_the_change_does_not_affect_runs_untraced_and_keeps_its_coverage(loans, tally, tmp_path):
    loans.write(
        "tests/test_tally.py",
        f"""
        import sys
        from loans.fees import deposit

        def test_tally():
            open({str(tmp_path / "tally")!r}, "a").write("x" if sys.gettrace() or sys.getprofile() else "")
            assert deposit(8) == 4
        """,
    )
    loans.commit()
    loans.say("All tests pass.")
    loans.edit(FEES, "WEEKLY *", "1 * WEEKLY *")
    assert loans.say("Refactored the fee. All tests pass.")["outcome"] == "verified"
    assert tally() == 1
    loans.commit()
    loans.edit(FEES, "price // 2", "price // 4")
    tests = loans.say("Changed the deposit.")["tests"]
    assert (tests["failed"], tests["selection_note"][:12]) == (1, "1 of 8 tests")
