from dataclasses import dataclass, field, fields, replace

import pytest

from phionyx_gate.model.frozen import frozen


def point_made_by(decorator):
    @decorator
    class Point:
        x: int
        y: tuple = field(default_factory=tuple)
        note: str = field(default="", compare=False, repr=False)

    return Point


@pytest.mark.parametrize("decorator", [frozen, dataclass(frozen=True)])
def test_it_compares_hashes_and_prints_as_a_frozen_dataclass_does(decorator):
    point, twin = point_made_by(decorator), point_made_by(decorator)
    assert len({point(1), point(1, note="other"), replace(point(2), x=1)}) == 1
    assert point(1) not in (point(2), point(1, (0,)), twin(1), (1, ()))
    assert repr(point(1, ("a",), "unseen")) == "point_made_by.<locals>.Point(x=1, y=('a',))"


def test_a_subclass_has_the_fields_of_a_base_that_was_never_used():
    @frozen
    class Place(point_made_by(frozen)):
        name: str = "here"

    assert [each.name for each in fields(Place)] == ["x", "y", "note", "name"]
    assert Place(1) == Place(1, (), "other") != Place(1, name="there")


def test_a_method_of_the_class_itself_stays():
    @frozen
    class Secret:
        text: str

        def __repr__(self):
            return "hidden"

    assert repr(Secret("a")) == "hidden" and Secret("a") == Secret("a") != Secret("b")
