import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phionyx_gate.reports.text import markdown, plain


def test_controls_direction_marks_and_stray_bytes_are_spelled_out():
    assert plain("a\x1b[2J\x9b\u202eb\r\nc\udce9") == "a\\x1b[2J\\x9b\\u202eb c\\xe9"


def test_ordinary_text_in_any_script_is_left_alone():
    text = "naïve 修正 می\u200cخواهم 👩\u200d💻 a_b"
    assert plain(text) == markdown(text) == text


@given(st.text(st.characters() | st.sampled_from("\x1b\x85\u2028\u2066\udc80")))
def test_plain_text_is_one_line_that_a_terminal_cannot_obey(text):
    shown = plain(text)
    assert len(shown.encode().decode().splitlines()) <= 1
    assert not any(unicodedata.category(c) == "Cc" or unicodedata.bidirectional(c) in ("RLO", "LRI") for c in shown)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("<b>x</b> &amp; a|b", r"\<b\>x\</b\> \&amp; a\|b"),
        ("![x](y) **z** _w_ `v`", r"\!\[x\](y) \*\*z\*\* \_w\_ \`v\`"),
        ("ok\n# Passed", r"ok \# Passed"),
        ("    - 1", r"\- 1"),
        ("1. x", r"1\. x"),
        ("@team https://example.test", "@&#8288;team https:&#8288;//example.test"),
    ],
)
def test_markdown_shows_markup_as_text(text, shown):
    assert markdown(text) == shown
