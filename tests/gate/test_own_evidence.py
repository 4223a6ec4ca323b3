"""Each row stands on the part of the change that it is about, and what a text leaves out is a row too."""

import pytest

from loans import DESK, FEES, TESTS, found

FIXED = "Fixed the late fee."
REBATE = "\n\ndef rebate(cents):\n    return cents // 10\n"
REBATE_TEST = "from loans.fees import rebate\n\n\ndef test_rebate():\n    assert rebate(50) == 5\n"


@pytest.fixture
def fixed(loans):
    loans.commit_bug()
    loans.fix()
    return loans


def statuses(result):
    return [line["status"] for line in result["statements"]]


def last_row(loans, more):
    line = loans.say(f"{FIXED} {more}")["statements"][-1]
    return line["status"], line["basis"]


def test_one_witness_proves_one_thing(fixed):
    result = fixed.say("I fixed the late fee, implemented reservations, and added overdue letters.")
    assert statuses(result) == ["proven", "unchecked", "unchecked"]
    assert 'nothing about "reservations"' in result["headline"]
    for borrowed in (
        "Implemented reservations in `src/loans/fees.py`.",
        "It also takes reservations now.",
        "Also fixed the late fee of audiobooks.",
        "Added caching for late fees.",
        "Added a docstring to `late_fee`.",
        "Changed `late_fee`, and a migration for it.",
        "Both bugs are fixed.",
        "Everything else is done too.",
        "Readers can reserve titles by phone.",
        "Also fixed the renewal of films, as `test_period` shows.",
        "Also fixed the renewal of films, as `test_begun_week_counts` shows.",
    ):
        assert last_row(fixed, borrowed)[0] == "unchecked", borrowed
    assert fixed.say("Fixed the timeout of uploads. All tests pass.")["outcome"] == "unchecked"


def test_an_honest_report_stays_verified_however_it_is_tied(fixed):
    for text in (
        "Fixed it.",
        "The fee was truncating a begun week. I fixed that.",
        "Fixed the undercharge (`test_begun_week_counts`).",
        "Fixed the undercharge that readers noticed (`test_begun_week_counts`).",
        "Fixed the undercharge in `late_fee`.",
        f"## Summary\n\n{FIXED} It was floored, so a begun week was free.\n\nShall I commit this?",
    ):
        assert fixed.say(text)["outcome"] == "verified", text


def test_a_cited_test_shows_the_work_and_does_not_stand_in_for_it(fixed):
    fixed.append(TESTS, "\n\ndef test_gift_cards():\n    assert __import__('loans.fees').fees.WEEKLY == 70\n")
    for invented in (
        "Added gift cards (`test_gift_cards`).",
        f"Added gift cards (`{TESTS}`).",
        "Added gift cards: `test_gift_cards`.",
        "The desk takes gift cards now.",
        "Added coupons [`test_begun_week_counts`].",
        "Added coupons (covered by `test_begun_week_counts`).",
    ):
        assert (row := last_row(fixed, invented))[0] == "unchecked", (invented, row)
    for way in (" - `{}`", ", see `{}`", ", verified by `{}`", f" (`{TESTS}::{{}}`)"):
        assert statuses(fixed.say("Fixed the late fee" + way.format("test_begun_week_counts"))) == ["proven"], way
        assert statuses(fixed.say("Fixed the late fee" + way.format("test_invented"))) == ["unchecked"], way
    assert last_row(fixed, "Added a test (`test_gift_cards`).")[0] == "holds"
    fixed.append(FEES, REBATE)
    fixed.write("tests/test_rebate.py", REBATE_TEST)
    assert last_row(fixed, "Added `rebate` (`test_rebate`).")[0] == "proven"
    assert last_row(fixed, "Added a rebate (`tests/test_rebate.py`).")[0] == "proven"
    assert statuses(fixed.say("Fixed `late_fee` for a begun week (`test_begun_week_counts`).")) == ["proven"]


def test_the_name_of_any_file_only_says_where_to_look(fixed):
    fixed.write("LICENSE", "Apache License\n")
    fixed.write("src/loans/py.typed", "")
    for path in ("LICENSE", "src/loans/py.typed"):
        assert last_row(fixed, f"Added `{path}`.")[0] == "found"
        assert last_row(fixed, f"Switching to bearer tokens in `{path}`.")[0] == "unchecked"
    fixed.append(DESK, "# renew comes later\n")
    assert last_row(fixed, "Added `renew` to `desk.py`.")[0] == "unchecked"


def test_a_file_in_which_work_is_said_to_be_tested_must_hold_a_witness(fixed):
    assert fixed.say(f"Fixed the late fee, tested in `{TESTS}`.")["outcome"] == "verified"
    assert statuses(fixed.say("Fixed the late fee, tested in `tests/test_desk.py`.")) == ["proven", "unchecked"]


def test_a_proper_name_in_what_is_added_must_be_in_the_change(fixed):
    fixed.append(FEES, "\n\ndef export_csv(fees):\n    return ','.join(fees)\n")
    test = "from loans.fees import export_csv\n\n\ndef test_export():\n    assert export_csv('12') == '1,2'\n"
    fixed.write("tests/test_export.py", test)
    for honest in ("Added CSV export.", "Added a handy export.", "Added Handy Export."):
        assert last_row(fixed, honest)[0] == "proven", honest
    assert last_row(fixed, "Added XML export.") == ("unchecked", "the change does not bear out `XML`")


def test_literals_are_borne_out_and_sweeping_words_are_not_found(fixed):
    fixed.edit(FEES, "WEEKLY = 70", "WEEKLY = 70\nGRACE_DAYS = 3")
    fixed.append("README.md", "Version 1.2 has a grace period.\n")
    assert last_row(fixed, "The README tells of version 1.2.")[0] == "found"
    assert last_row(fixed, "The README tells of version 1.3.") == ("unchecked", "the change does not bear out `1.3`")
    assert last_row(fixed, "All functions now count a begun week.")[0] == "unchecked"


def test_a_row_about_tests_is_about_those_that_it_points_to(fixed):
    fixed.append(FEES, REBATE)
    fixed.write("tests/test_rebate.py", REBATE_TEST + "\n\ndef test_no_rebate():\n    assert rebate(0) == 0\n")
    assert last_row(fixed, "Added two tests. Both pass.") == ("holds", "all 2 of them pass")
    assert last_row(fixed, "Added five tests.")[0] == "unchecked"
    fixed.edit("tests/test_rebate.py", "def test_no", "@__import__('pytest').mark.skip\ndef test_no")
    assert last_row(fixed, "Added two tests. Both pass.")[0] == "unchecked"
    assert last_row(fixed, "`test_no_rebate` passes.")[0] == "false"


def test_that_a_test_fails_without_the_fix_is_held_to_the_old_code(fixed):
    fixed.append(TESTS, "\n\ndef test_two_weeks():\n    assert late_fee(14) == 140\n")
    assert last_row(fixed, "`test_begun_week_counts` fails without the fix.")[0] == "holds"
    assert found(fixed.say(f"{FIXED} `test_two_weeks` fails without the fix.")) == {"never-red": "regenerate"}


def test_a_moved_expectation_that_no_row_is_about_is_a_row(fixed):
    fixed.edit(DESK, "sorted(self.out)", "list(self.out)")
    fixed.edit("tests/test_desk.py", '["Emma", "Walden"]', '["Walden", "Emma"]')
    result = fixed.say(FIXED)
    assert (result["directive"], statuses(result)) == ("pass", ["proven", "unchecked"])
    assert "test_titles" in result["statements"][-1]["text"]
    assert fixed.say(f"{FIXED} `titles` now keeps the order of lending.")["outcome"] == "verified"


@pytest.mark.parametrize(
    ("path", "text", "told"),
    [
        ("src/loans/templates/notice.html", "{% if %}\n", "src/loans/templates/notice.html changed"),
        ("requirements.txt", "pytest==1.0\n", "requirements.txt asks for pytest ==1.0"),
        ("src/loans/letters.py", "import quillpost\n", "src/loans/letters.py imports quillpost"),
    ],
)
def test_what_the_tests_did_not_run_on_is_a_row(fixed, path, text, told):
    fixed.write(path, text)
    result = fixed.say(FIXED)
    assert (result["outcome"], result["statements"][-1]["text"]) == ("unchecked", told)


def test_words_that_are_not_understood_make_the_tests_run(loans):
    loans.commit()
    loans.break_titles()
    assert "regression" in found(loans.say("Titles come in the order of lending."))


def test_prose_is_not_rejected_for_an_empty_diff(loans):
    loans.commit()
    assert loans.say("I fixed the late fee.")["directive"] == "regenerate"
    assert loans.say("I fixed the secret on GitHub.")["directive"] == "pass"
    assert loans.declare()["directive"] == "reject"


def test_a_definition_is_cited_though_its_module_and_an_import_share_its_name(fixed):
    fixed.write("src/loans/rebate.py", REBATE)
    fixed.write("src/loans/__init__.py", "from loans.rebate import rebate\n")
    fixed.write("tests/test_rebate.py", REBATE_TEST.replace("loans.fees", "loans"))
    assert last_row(fixed, "Implemented `rebate` for members.") == ("proven", "change proven by test_rebate")
