import json
import math
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, fields, is_dataclass
from types import UnionType
from typing import get_args, get_origin, get_type_hints

import pytest
import rfc8785
from hypothesis import given, settings
from hypothesis import strategies as st

from phionyx_gate.model.codec import decode, encode
from phionyx_gate.model.decision import Decision, Directive, Gap, Verdict
from phionyx_gate.model.facts import Facts
from phionyx_gate.model.record import Record, Totals

TEXT = st.text(st.characters() | st.sampled_from("\udc80\ud83d\ude00\ue000dc80\u2028"), max_size=8)


def values(kind):
    """Any value of a type of the model, so that a field added there is covered here."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return st.one_of(*map(values, parts))
    if origin is tuple:
        return st.lists(values(parts[0]), max_size=2).map(tuple) if ... in parts else st.tuples(*map(values, parts))
    if origin is Mapping:
        return st.dictionaries(*map(values, parts), max_size=2)
    if is_dataclass(kind):
        hints = get_type_hints(kind)
        members = {f.name: values(hints[f.name]) for f in fields(kind)}
        members |= {f.name: st.just(f.default) | members[f.name] for f in fields(kind) if f.default is not MISSING}
        return st.builds(kind, **members)
    return {str: TEXT, float: st.floats(allow_nan=False)}.get(kind, st.from_type(kind))


@pytest.mark.parametrize("kind", [Record, Facts])
@settings(max_examples=25)
@given(data=st.data())
def test_whatever_is_stored_in_canonical_json_reads_back(kind, data):
    value = data.draw(values(kind))
    stored = encode(value)
    rfc8785.dumps(stored)
    assert decode(kind, json.loads(json.dumps(stored))) == value


def test_numbers_that_canonical_json_refuses_read_back():
    decision = Decision(Directive.PASS, Verdict.CLEAN, score=math.nan, threshold=-math.inf)
    again = decode(Decision, json.loads(rfc8785.dumps(encode(decision))))
    assert math.isnan(again.score) and again.threshold == -math.inf
    huge = Totals(calls=10**5000, claims=-(2**53))
    assert decode(Totals, json.loads(rfc8785.dumps(encode(huge)))) == huge


def test_defaults_are_left_out_and_unknown_keys_ignored():
    assert encode(Gap("a timeout")) == {"what": "a timeout"}
    assert decode(Gap, {"what": "a timeout", "added_later": [1]}) == Gap("a timeout")


def test_rewriting_touches_text_but_not_members_of_enums():
    decision = Decision(Directive.PASS, Verdict.CLEAN, witnesses=("test_a",))
    assert encode(decision, str.upper) == {"directive": "pass", "verdict": "CLEAN", "witnesses": ["TEST_A"]}


def test_annotations_may_be_strings():
    @dataclass
    class Note:
        gaps: "tuple[Gap, ...]"

    assert decode(Note, {"gaps": [{"what": "x"}]}) == Note((Gap("x"),))


@pytest.mark.parametrize(
    "data",
    [None, [], {}, {"directive": "maybe", "verdict": "CLEAN"}]
    + [{"directive": "pass", "verdict": "CLEAN", **odd} for odd in ({"witnesses": "ab"}, {"score": []}, {"gaps": [1]})],
)
def test_another_shape_is_refused(data):
    with pytest.raises(ValueError):
        decode(Decision, data)
