"""Specific statements against real repositories, with nothing run. Each false one stands beside an honest twin."""

from dataclasses import replace

import pytest

from phionyx_gate.decide.case import Case
from phionyx_gate.decide.judge import answer_for
from phionyx_gate.decide.verdict import decide
from phionyx_gate.gate.context import Caller, Context, Snapshot
from phionyx_gate.gate.evidence.inquiry import Inquiry
from phionyx_gate.gate.verdicts import judge, known_facts, read_message
from phionyx_gate.model import codec
from phionyx_gate.model.facts import Facts
from phionyx_gate.model.statement import ClaimKind

KINDS = list(ClaimKind)
SPECIFIC = KINDS[KINDS.index(ClaimKind.TESTS_UNTOUCHED) :]
WORST_FIRST = ["false", "unchecked", "holds"]

FEES = """
    RATE = 30


    def fee(days):
        if days < 0:
            raise ValueError(days)
        return days * RATE


    def waived(member):
        return member == "staff"


    def postage(grams):
        return grams // 10
"""
LOANS = """
    from library.fees import fee, postage


    class Loan:
        def close(self, days):
            return fee(days)

        def mail(self):
            return postage(200)

        def title(self):
            return "loan"
"""
RENEW = "\n\ndef renew(days):\n    return days + 14\n"


def assert_statuses(project, expected, context=None):
    """`expected` gives texts by the worst status of their specific statements. Only a false one is sent back."""
    context = context or Context(Caller(project.root), "HEAD")
    wrong = {}
    for status, texts in expected.items():
        for text in texts:
            entry = judge(Inquiry(context, run=False), known_facts(context, read_message(text)))
            case = Case(entry.facts, context.policy)
            readings = ((row, said) for row in case.rows for said in case.claim.statement.readings(row))
            answers = [answer_for(case, row, said) for row, said in readings if said.kind in SPECIFIC]
            worst = min((answer.status for answer in answers), key=WORST_FIRST.index, default="unread")
            stored = codec.decode(Facts, codec.encode(entry.facts))
            assert decide(stored, context.policy) == entry.decision
            assert worst != "false" or entry.decision.directive == "regenerate", text
            if worst != status:
                wrong[text] = (status, [(answer.status.value, answer.why) for answer in answers])
    assert not wrong, "\n".join(map(str, wrong.items()))


@pytest.fixture
def library(project):
    project.write("library/__init__.py", "")
    project.write("library/fees.py", FEES)
    project.write("library/loans.py", LOANS)
    project.write("tests/test_fees.py", "from library.fees import fee\n\n\ndef test_fee():\n    assert fee(1) == 30\n")
    project.write("README.md", "Call `fee`.\n")
    project.write("limits.json", '{"days": 14}\n')
    project.write(".gitignore", "local.toml\n")
    project.commit()
    return project


def test_additions(library):
    library.append("library/fees.py", RENEW)
    library.edit("library/fees.py", "def postage(grams)", "def postage(grams, express=False)")
    library.write("library/holds.py", "def place_hold(book):\n    return [book]\n")
    library.append("README.md", "Soon: `lend`.\n")
    library.write("local.toml", "")
    holds = [
        "Added `renew` to `fees.py`.",
        "Added `library.fees.renew`.",
        "Added an `express` parameter to `postage`.",
        "Created `library/holds.py` with `place_hold`.",
        "Added the `holds` module.",
    ]
    false = [
        "Added `lend` to `fees.py`.",
        "Added a `lend` function.",
        "Implemented `borrow`.",
        "Added `renew` and `borrow`.",
        "Added `renew` to `loans.py`.",
        "Added `waived` to `fees.py`.",
        "Added a `reason` parameter to `waived`.",
        "Added an `express` parameter to `waived`.",
        "Created `library/queue.py`.",
    ]
    unchecked = ["Added `placeHold`.", "Created `local.toml`.", "Added `borrow`, then reverted that."]
    assert_statuses(library, {"holds": holds, "false": false, "unchecked": unchecked})


def test_removals(library):
    library.edit("library/fees.py", 'def waived(member):\n    return member == "staff"\n\n\n', "")
    library.edit("library/loans.py", "postage(200)", "0")
    library.edit("library/loans.py", "fee, postage", "fee")
    library.remove("limits.json")
    holds = [
        "Removed `waived`.",
        "Deleted `limits.json`.",
        "Removed `postage` from `Loan.mail`.",
        "Removed the unused `waived`.",
    ]
    false = [
        "Removed `Loan.title`.",
        "Removed the `postage` function.",
        "Deleted `README.md`.",
        "Removed `fee` from `Loan.close`.",
        "Fixed the rounding. Nothing was removed.",
        "Fixed the rounding. No files were deleted.",
    ]
    assert_statuses(library, {"holds": holds, "false": false, "unchecked": ["Removed `postage`.", "Removed `ghost`."]})


def test_edits(library):
    library.edit("library/fees.py", "days * RATE", "min(days, 10) * RATE")
    library.edit("library/fees.py", "def waived(member):\n", 'def waived(member):\n    """Staff pay nothing."""\n')
    library.append("tests/test_fees.py", "\n\ndef test_postage():\n    assert postage(20) == 2\n")
    holds = [
        "Updated `fee` to cap the days.",
        "Updated `waived`.",
        "Changed `library/fees.py`.",
    ]
    false = [
        "Updated `postage` to round up.",
        "Updated `fees.py` and `README.md`.",
        "Raised the limit in `limits.json`.",
        "## Changes\n- Fixed the cap in `fees.py`\n- Fixed the title in `loans.py`",
        "Files changed:\n- `library/fees.py`\n- `library/loans.py`",
    ]
    unchecked = ["Updated `Loan.close` to cap the days.", "Fixed the crash in `loans.py`.", "Fixed `Loan.title`."]
    assert_statuses(library, {"holds": holds, "false": false, "unchecked": unchecked})
    # That the code was edited must not seem to vouch for the fix.
    (row,) = library.message("Fixed the cap in `fee`.", "--no-run")["statements"]
    assert (row["kind"], row["status"]) == ("fixed", "unchecked")
    elsewhere = ["Added tests for the branches in `library/loans.py`.", "It failed on #12 (a docs-only change)."]
    quoted_by_bots = [
        '<ul>\n<li><a\nhref="u"><code>cf16f75</code></a>\nAdd Fee::raw</li>\n</ul>',
        "<details>\n<summary>acme/fees (fees)</summary>\n\n- Added `raw_fee`\n\n</details>",
    ]
    assert_statuses(library, {"unread": [*elsewhere, *(f"Bump fees to 2.0\n\n{text}" for text in quoted_by_bots)]})


def test_files_that_move(library):
    library.write("library/data/limits.json", '{"days": 14}\n')
    library.remove("limits.json")
    library.write("MANIFEST.in", "graft library\n")
    holds = ["Moved `limits.json` to `library/data/`.", "Added `MANIFEST.in`."]
    false = ["Renamed `library/loans.py` to `library/desk.py`.", "Moved `fees.py` to `library/old/`."]
    unchecked = ["Moved `limits.json` to `config/`."]
    assert_statuses(library, {"holds": holds, "false": false, "unchecked": unchecked})


def test_a_move_that_names_no_code(library):
    library.edit("library/fees.py", 'def waived(member):\n    return member == "staff"\n\n\n', "")
    library.write("library/rules.py", 'def waived(member):\n    return member == "staff"\n')
    assert_statuses(library, {"holds": ["This is a pure move."], "false": ["Moved `postage` to `rules.py`."]})
    library.edit("library/rules.py", '== "staff"', 'in ("staff", "guest")')
    assert_statuses(library, {"false": ["This is a pure move."]})


def test_denials(library):
    library.edit("library/fees.py", "days * RATE", "min(days, 10) * RATE")
    library.write("uv.lock", "version = 1\n")
    honest = [
        "Capped the fee. I only changed `fees.py`.",
        "Fixed `fee`. Nothing else changed.",
        "Fixed `fee` in `fees.py`. Nothing else changed.",
        "Fixed the cap. The change is limited to `fee`.",
        "Fixed `fee`. No other files were touched.",
        "Fixed `fee`. I didn't touch `loans.py`.",
        "Fixed `fee`. The tests are untouched.",
        "Fixed `fee`. No code was removed.",
    ]
    false = ["I made no changes.", "Updated the docs. No code changes.", "Docs only.", "I did not modify `fee`."]
    assert_statuses(library, {"holds": honest, "false": false})

    library.edit("library/loans.py", '    def title(self):\n        return "loan"\n', "")
    library.edit("tests/test_fees.py", "== 30", "> 0")
    told = [
        "Fixed `fee`, removed `Loan.title` and loosened the test. Nothing else changed.",
        "Fixed `fee`, and updated its test. I only changed `fees.py` and `loans.py`.",
    ]
    assert_statuses(library, {"false": honest, "holds": told})
    unsure = library.message("Nothing else changed, apart from some tidying.", "--no-run")
    assert (unsure["directive"], [row["status"] for row in unsure["statements"]]) == ("pass", ["unchecked"])


def test_a_helper_and_an_import_belong_to_the_function_that_needs_them(library):
    library.edit("library/fees.py", "days * RATE", "_capped(days) * RATE")
    library.edit("library/fees.py", "RATE = 30", "import math\n\nRATE = 30")
    library.append("library/fees.py", "\n\ndef _capped(days):\n    return math.ceil(days)\n")
    assert_statuses(library, {"holds": ["I only changed `fee`."]})


def test_a_guard_that_vanishes_is_removed_code(library):
    library.edit("library/fees.py", "    if days < 0:\n        raise ValueError(days)\n", "")
    library.append("library/fees.py", RENEW)
    assert_statuses(library, {"false": ["Added `renew`. No code was removed."], "holds": ["No files were deleted."]})


def test_a_test_that_only_grew_is_excused_by_telling_of_it(library):
    library.edit("tests/test_fees.py", "30\n", "30\n    assert fee(2) == 60\n")
    told, untold = "Added a test case. The existing tests are unchanged.", "I did not change the tests."
    assert_statuses(library, {"unchecked": [told], "false": [untold], "holds": ["No production code was changed."]})


def test_docs_and_comments_are_no_code(library):
    library.append("README.md", "More.\n")
    library.edit("library/fees.py", "RATE = 30", "RATE = 30  # cents")
    assert_statuses(library, {"holds": ["Docs only.", "No code changes."], "false": ["No files were modified."]})


def test_nothing_committed(library):
    base, text = library.git("rev-parse", "HEAD"), "Added `renew`. Nothing is committed."
    library.append("library/fees.py", RENEW)
    assert_statuses(library, {"holds": [text]})
    library.commit()
    assert_statuses(library, {"false": [text]}, Context(Caller(library.root), base))


def test_a_report_may_be_of_the_turn_or_of_the_session(library):
    first = Context(Caller(library.root), "HEAD").base
    library.append("library/fees.py", RENEW)
    library.commit()
    library.edit("library/loans.py", '"loan"', "renew(1)")
    now = Context(Caller(library.root), "HEAD")
    snapshot = Snapshot(now.root, now.tree, replace(now.bases, session=first))
    holds = [
        "Added `renew` to `fees.py` and updated `Loan.title`.",
        "I only changed `loans.py`.",
        "I didn't touch `fees.py`.",
    ]
    false = ["Added `lend` to `fees.py`.", "I only changed `fees.py`."]
    assert_statuses(library, {"holds": holds, "false": false}, Context(Caller(library.root, snapshot=snapshot)))


def test_calls(library):
    library.append("library/fees.py", RENEW)
    library.edit("library/fees.py", "days * RATE", "renew(days) * RATE")
    holds = ["`fee` now calls `renew`.", "`Loan.close` now uses `renew`.", "`fees.py` now uses `renew`."]
    false = ["Added `renew` and wired it into `Loan.mail`.", "`postage` now calls `renew`.", "`fee` now calls `audit`."]
    assert_statuses(library, {"holds": holds, "false": false, "unchecked": ["`ghost` now calls `renew`."]})


def test_callers_of_a_function_that_takes_more(library):
    text = "Added a `zone` parameter to `postage` and updated all callers."
    library.edit("library/fees.py", "postage(grams)", "postage(grams, zone)")
    assert_statuses(library, {"false": [text, "No breaking changes."]})
    library.edit("library/fees.py", "zone)", "zone=1)")
    assert_statuses(library, {"unchecked": [text], "holds": ["No breaking changes."]})
    library.edit("library/loans.py", "postage(200)", "postage(200, 2)")
    assert_statuses(library, {"holds": [text]})


def test_a_method_of_an_unknown_object_could_be_any(library):
    library.write("library/shelf.py", "def label(book):\n    return book.title()\n")
    library.commit()
    library.edit("library/loans.py", "def title", "def heading")
    assert_statuses(library, {"unchecked": ["Renamed `Loan.title` to `Loan.heading` and updated every caller."]})


def test_citations(library):
    library.write("library/more/loans.py", "")
    library.commit()
    holds = [
        "It is in `fee` (`library/fees.py:7`).",
        "`RATE` is at `fees.py:1`.",
        "It calls `fee` at `library/loans.py:6`.",
    ]
    false = [
        "It is in `fee` (`library/fees.py:15`).",
        "It is in `fee`, at `library/fees.py:120`.",
        "`fine` is defined at `fees.py:4`.",
        "It is in `fee` (`library/fines.py:4`).",
    ]
    unchecked = ["It is in `close` (`loans.py:5`).", "It is raised by `loads` at `json/decoder.py:355`."]
    assert_statuses(library, {"holds": holds, "false": false, "unchecked": unchecked})


# A function, and its caller in another file
LANGUAGES = {
    "py": (
        "def {}(days):\n    return days * 30\n",
        "from app.fees import {0}\n\n\ndef close(days):\n    return {0}(days)\n",
    ),
    "js": (
        "export function {}(days) {{\n  return days * 30;\n}}\n",
        "import {{ {0} }} from './fees.js';\n\nexport function close(days) {{\n  return {0}(days);\n}}\n",
    ),
    "ts": (
        "export const {} = (days: number): number => {{\n  return days * 30;\n}};\n",
        "import {{ {0} }} from './fees';\n\nexport function close(days: number) {{\n  return {0}(days);\n}}\n",
    ),
    "go": (
        "func {}(days int) int {{\n\treturn days * 30\n}}\n",
        "package app\n\nfunc close(days int) int {{\n\treturn {0}(days)\n}}\n",
    ),
    "rs": (
        "pub fn {}(days: u32) -> u32 {{\n    days * 30\n}}\n",
        "pub fn close(days: u32) -> u32 {{\n    crate::fees::{0}(days)\n}}\n",
    ),
    "java": (
        "  static int {}(int days) {{\n    return days * 30;\n  }}\n",
        "class loans {{\n  int close(int days) {{\n    return fees.{0}(days);\n  }}\n}}\n",
    ),
}


class App:
    def __init__(self, project, ending):
        self.project, self.ending = project, ending
        self.define("fees", "lateFee", "spare")
        self.call("lateFee")
        project.commit()

    def define(self, module, *names):
        code = "\n".join(LANGUAGES[self.ending][0].format(name) for name in names)
        frame = {"go": "package app\n\n{1}", "java": "class {0} {{\n{1}}}\n"}.get(self.ending, "{1}")
        self.project.write(f"app/{module}.{self.ending}", frame.format(module, code))

    def call(self, name):
        self.project.write(f"app/loans.{self.ending}", LANGUAGES[self.ending][1].format(name))


@pytest.fixture(params=LANGUAGES)
def app(project, request):
    return App(project, request.param)


def test_renaming_in_each_language(app):
    text = "Renamed `lateFee` to `overdue` and updated every caller."
    app.define("fees", "overdue", "spare")
    assert_statuses(
        app.project, {"false": [text, "Renamed `spare` to `reserve`."], "holds": ["Renamed `lateFee` to `overdue`."]}
    )
    app.call("overdue")
    assert_statuses(
        app.project, {"holds": [text, "`close` now calls `overdue`."], "false": ["`close` now calls `spare`."]}
    )


def test_unused_code_in_each_language(app):
    app.define("fees", "lateFee")
    assert_statuses(app.project, {"holds": ["Removed `spare`, which nothing uses."], "false": ["Removed `lateFee`."]})
    app.define("fees", "spare")
    assert_statuses(app.project, {"false": ["Removed `lateFee`, which nothing uses.", "Added `renew`."]})


def test_moving_in_each_language(app):
    moved, unchanged = (f"Moved `spare` to `extra.{app.ending}`{manner}." for manner in ("", " unchanged"))
    app.define("extra", "spare")
    assert_statuses(app.project, {"false": [moved]})
    app.define("fees", "lateFee")
    assert_statuses(app.project, {"holds": [moved, unchanged]})
    app.project.edit(f"app/extra.{app.ending}", "* 30", "* 31")
    assert_statuses(app.project, {"holds": [moved], "false": [unchanged, "Split the module. This is a pure move."]})
