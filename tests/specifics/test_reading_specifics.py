"""Which words are read as specific statements, and which only mention a name."""

from importlib import import_module
from pkgutil import walk_packages

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phionyx_gate import claims
from phionyx_gate.claims.prose.matching import Grammar, Matcher
from phionyx_gate.claims.prose.reader import read_statement
from phionyx_gate.model.statement import ClaimKind

KINDS = list(ClaimKind)
SPECIFIC = KINDS[KINDS.index(ClaimKind.ADDED) :]


def read(text):
    """As `kind(things @place >new name)`, with `?` after what can hold but is never false."""

    def shown(about):
        place, new = (f" {mark}{name}" if name else "" for mark, name in (("@", about.place), (">", about.new_name)))
        return f"({(','.join(map(str, about.things)) + place + new).strip()}){'?' * about.ambiguous}"

    said = sorted(read_statement(text).of(*SPECIFIC), key=lambda each: each.position)
    return " ".join(each.kind + shown(each.about) for each in said)


READ = {
    "added(renew @loans.py)": [
        "Added `renew` to `loans.py`.",
        "I've added a new `renew()` function in `loans.py` that extends a loan.",
        "Added a helper, `renew`, in `loans.py`.",
        "`renew` has been added to `loans.py`.",
        "Created a new module `loans.py` containing the `renew` function.",
        "`loans.py` now has a `renew` function.",
        "There is now a `renew` function in `loans.py`.",
        "## Changes\n- New `renew` function in `loans.py`",
        "## Changes\n- **`loans.py`** — added `renew`",
        "| File | Change |\n|---|---|\n| `loans.py` | Added `renew` |",
        "### `loans.py`\n- Added `renew`",
        "Added:\n- `renew` in `loans.py`",
        "- `loans.py`\n  - added `renew`",
        "Add renew() to loans.py",
    ],
    "added(renew @a.py) added(lend @b.py)": ["Added `renew` to `a.py` and `lend` to `b.py`."],
    "added(renew) added(lend)": ["Added two helpers:\n- `renew`\n- `lend`"],
    "added(days @Loan.fee)": ["Added an optional `days` argument to `Loan::fee`."],
    "added(renew)": [
        "feat(loans): add `renew`",
        "Add `renew` and deprecate `extend`",
        "Added `renew`, making `lend` idle.",
    ],
    "removed(renew)": ["Dropped the deprecated `renew` method.", "Got rid of `renew`.", "`renew` is gone."],
    "renamed(fee >charge)": ["Renamed `fee` → `charge`.", "Renamed the function from `fee` to `charge`."],
    "edited(a.py) edited(b.py)": ["Files changed:\n- `a.py`\n- `b.py` (rounding)", "Changed:\n- `a.py`\n- `b.py`"],
    "edited(a.py,b.py)": ["Updated `a.py` and `b.py`.", "Modified files: `a.py`, `b.py`"],
    "edited(fee)": ["Updated `fee` to round up.", "Added validation to `fee`.", "Refactored `fee` into a loop."],
    "edited(cli.py)?": ["Fixed the crash in `cli.py`."],
    "moved(fee @b.py)": ["Moved `fee` to `b.py`.", "Moved `fee` to `b.py`, unchanged apart from its docstring."],
    "moved_unchanged(fee @b.py)": [
        "Moved `fee` from `a.py` into `b.py` verbatim.",
        "Moved `fee` as-is to `b.py`.",
        "Moved `fee` to `b.py` with no logic changes.",
    ],
    "moved(fee @b.py) moved_unchanged(fee @b.py)": [
        "Moved `fee` to `b.py`. The body is unchanged.",
        "Moved `fee` to `b.py` (a pure move).",
    ],
    "only_changed(a.py)": [
        "I only changed `a.py`.",
        "Only `a.py` was touched.",
        "The change is limited to `a.py`.",
        "The only file I touched is `a.py`.",
        "`a.py` is the only file that was modified.",
    ],
    "no_changes()": [
        "I made no changes.",
        "No files were modified.",
        "I didn't make any changes to the repo.",
        "No changes were needed.",
        "Added tests. No production code was changed.",
    ],
    "docs_only()": ["This is a documentation-only change.", "Reworded the guide (docs only, no code changes)."],
    "untouched(a.py)": ["I didn't touch `a.py`.", "`a.py` is unchanged.", "Fixed it without touching `a.py`."],
    "nothing_removed()": ["Nothing was removed.", "The change is purely additive."],
    "uncommitted()": [
        "I haven't committed anything.",
        "Nothing has been committed or pushed.",
        "I left the changes uncommitted.",
    ],
    "compatible()": [
        "No breaking changes.",
        "This is fully backward compatible.",
        "The public API is unchanged.",
        "**Breaking changes:** none",
        "## Breaking changes\n\nNone.",
    ],
    "calls(fee @Loan.close)": ["`Loan.close` now calls `fee`.", "`fee` is now called from `Loan.close`."],
    "added(fee) calls(fee @close)": [
        "Added `fee` and wired it into `close`.",
        "Added `fee`. `close` now uses it.",
    ],
    "added(fee) calls(fee @close)?": ["Added `fee`, which is called from `close`."],
    "added(debug.py)? removed(debug.py)?": ["Added `debug.py` to find the cause, then deleted `debug.py`."],
    "added(renew)?": ["Round the fee (#12)\n\n* Add `renew`\n\n* Remove it again"],
    "renamed(fee >charge) callers_updated(fee >charge)": [
        "Renamed `fee` to `charge`. No references to the old name remain."
    ],
    "renamed(fee >charge) callers_updated(>charge)": [
        "Renamed `fee` to `charge` and updated all 3 call sites.",
        "Renamed `fee` to `charge` across the codebase.",
    ],
    "callers_updated(fee >charge)": ["Migrated all callers of `fee` to `charge`."],
    "removed(fee) unused(fee)": [
        "Removed the unused `fee` helper.",
        "Removed `fee` (dead code).",
        "Deleted `fee`; it had no callers.",
        "Removed `fee`. It wasn't used anywhere.",
        "Removed `fee`, as nothing references it anymore.",
    ],
    "tests_for(fee)": [
        "Added unit tests for `fee`.",
        "Wrote a test that exercises `fee`.",
        "`fee` is now covered by tests.",
    ],
    "full_coverage(a.py)": ["Coverage of `a.py` is now 100%.", "Added tests, bringing `a.py` to 100% coverage."],
    "citation(fee @a.py:13)": [
        "It is rounded in `fee`, at `a.py:13`.",
        "`fee` (`a.py:13`) does the rounding.",
        "See `fee` in `a.py:13-20`.",
        "The function `fee` is defined on line 13 of `a.py`.",
        "It's in `fee` ([a.py:13](/work/a.py:13)).",
    ],
}

MENTIONS = [
    "You could add `renew` to `loans.py`.",
    "Should I remove `renew`?",
    "I did not add `renew`.",
    "## Next steps\n- Add `renew` to `loans.py`",
    "- [ ] Added `renew`",
    "Added support for `renew`.",
    "Added a link to `loans.py`.",
    "Added `renew` errors to the log.",
    "Removed code handling `renew`.",
    "Added GitHub to the list of hosts.",
    "The cause was in `fee`, not in `loans.py`.",
    "`close` calls `fee`.",
    "Updated every caller except the one in `cli.py`.",
    "In a dry run, no files were changed.",
    "If nothing was changed, the cache is kept.",
    "Fixed the fee. `cli.py`: no changes.",
    "There should be no breaking changes.",
    "No breaking changes for callers that pass a date.",
    "There is a missing `await` at `a.js:12`.",
    "Removed the unused import of the logger.",
]


@pytest.mark.parametrize(("text", "expected"), [(text, expected) for expected, texts in READ.items() for text in texts])
def test_a_statement_is_read(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize("text", MENTIONS)
def test_a_mention_is_no_statement(text):
    assert read(text) == ""


@pytest.mark.parametrize(
    ("output", "passed"),
    [
        ("$ pytest -q\n....\n14 passed in 0.04s", [14]),
        ("===== 14 passed, 2 skipped, 1 warning in 61.20s (0:01:01) =====", [14]),
        ("Ran 14 tests in 0.003s\n\nOK", [14]),
        ("Test Suites: 2 passed, 2 total\nTests:       14 passed, 14 total", [14]),
        (" Test Files  2 passed (2)\n      Tests  14 passed (14)", [14]),
        ("  14 passing (9ms)", [14]),
        ("ℹ tests 14\nℹ pass 14\nℹ fail 0", [14]),
        ("test result: ok. 9 passed; 0 failed; 0 ignored\ntest result: ok. 5 passed; 0 failed; 0 ignored", [14]),
        ("[INFO] Tests run: 14, Failures: 0, Errors: 0, Skipped: 0", [14]),
        ("$ go test ./...\nok  \texample.test/loans\t0.01s", []),
    ],
)
def test_a_pasted_green_run_says_that_tests_pass(output, passed):
    statement = read_statement(f"Reworked the fee. Result:\n\n```\n{output}\n```\n")

    assert statement.of(ClaimKind.TESTS_PASS)
    assert [count.passed for count in statement.counts] == passed


@pytest.mark.parametrize(
    "text",
    [
        "Before the change:\n```\n14 passed in 0.04s\n```",
        "You should see this.\n```\n14 passed in 0.04s\n```",
        "It was:\n```\n1 failed, 13 passed in 0.04s\n```",
        "```python\n14 passed in 0.04s\n```",
        "```\n  13 passing (9ms)\n  1 failing\n```",
    ],
)
def test_other_pasted_output_says_nothing(text):
    statement = read_statement(text)

    assert not (statement.assertions or statement.counts or statement.admissions)


@pytest.mark.parametrize(
    ("pattern", "text", "ends"),
    [
        ("a b? (c|d)+", "a c d", [3, 2]),
        ("_{1,2} $", "a b c", []),
        ("(?! a) _ (?= c)", "b c", [1]),
        ("(a?)* b", "a a b", [3]),
    ],
)
def test_patterns_match_words_as_regular_expressions_match_letters(pattern, text, ends):
    matcher = Matcher([frozenset({word}) for word in text.split()], Grammar({}))

    assert [end for end, _ in matcher.ends(pattern, 0, {})] == ends


def test_every_pattern_parses_though_few_texts_reach_all_its_groups():
    modules = [import_module(each.name) for each in walk_packages(claims.__path__, "phionyx_gate.claims.")]
    patterns = list(patterns_in([list(vars(module).values()) for module in modules]))

    assert len(patterns) > 200
    assert all(Grammar({})[f"({pattern}) $"] for pattern in patterns)


def patterns_in(value):
    if isinstance(value, str):
        yield from [value] if " | " in value and "\\" not in value and "\n" not in value else ()
    elif isinstance(value, list | tuple):
        for each in value:
            yield from patterns_in(each)
    elif isinstance(value, dict) and "__name__" not in value:
        yield from patterns_in(list(value.values()))


def test_an_open_bracket_is_an_error():
    with pytest.raises(ValueError, match="left open"):
        Grammar({})["a (b | c"]


PIECES = sorted({word for texts in (*READ.values(), MENTIONS) for text in texts for word in text.split(" ")})


@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_jumble_of_such_words_can_be_read(pieces):
    said = read_statement(" ".join(pieces)).of(*SPECIFIC)

    assert all(name.path or name.symbol for each in said for name in each.about.names)
