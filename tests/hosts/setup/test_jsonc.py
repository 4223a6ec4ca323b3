import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phionyx_gate.hosts.setup import jsonc

words = st.text('ab/*"\\,]} \n', max_size=5)
values = st.recursive(
    st.none() | st.integers() | words, lambda inner: st.lists(inner) | st.dictionaries(words, inner), max_leaves=6
)
gaps = st.sampled_from(["", " ", "\n", "\r\n\t", ' // "a", }\n', "/* ], */"])


@st.composite
def spelled(draw, value):
    """The value as JSON, with comments wherever they may stand, and perhaps trailing commas."""
    if isinstance(value, dict):
        parts = [f"{json.dumps(key)}{draw(gaps)}:{draw(gaps)}{draw(spelled(item))}" for key, item in value.items()]
    elif isinstance(value, list):
        parts = [draw(spelled(item)) for item in value]
    else:
        return json.dumps(value)
    body = ",".join(draw(gaps) + part + draw(gaps) for part in parts) + ("," if parts and draw(st.booleans()) else "")
    return ("{%s}" if isinstance(value, dict) else "[%s]") % (body + draw(gaps))


@given(st.data(), st.dictionaries(words, values, max_size=3), st.lists(values, max_size=2), values)
def test_adding_and_removing_change_nothing_else(data, others, items, value):
    settings = {**others, "list": items}
    text = data.draw(spelled(settings))
    assert jsonc.loads(text) == settings

    added = jsonc.add(jsonc.add(text, (), "new", value), ("list",), None, value)
    assert jsonc.loads(added) == {**others, "list": [*items, value], "new": value}
    rest = iter(added)
    assert all(character in rest for character in text)

    restored = jsonc.remove(jsonc.remove(added, ("new",)), ("list", len(items)))
    assert jsonc.loads(restored) == settings
    assert "".join(restored.split()) == "".join(text.split())
    for key in settings:
        assert jsonc.loads(jsonc.remove(text, (key,))) == {k: v for k, v in settings.items() if k != key}


def test_an_addition_takes_the_files_own_layout():
    text = '\ufeff{\r\n\t"a": 1 // one\r\n}'
    added = jsonc.add(text, (), "b", {"c": 2})
    assert added == '\ufeff{\r\n\t"a": 1, // one\r\n\t"b": {\r\n\t\t"c": 2\r\n\t}\r\n}'
    assert jsonc.remove(added, ("b",)) == text


@pytest.mark.parametrize("text", ['{\n"a": }', "{\n,}", '{\n"a": 1 /* never closed }', "{\n'a': 1}", "{}\n{}"])
def test_what_is_no_json_is_refused_with_its_line(text):
    with pytest.raises(ValueError, match="line 2"):
        jsonc.loads(text)
