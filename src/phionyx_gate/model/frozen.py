"""A frozen dataclass that costs nothing until it is used.

`dataclass(frozen=True)` compiles six methods for each class on every start, and a verdict uses one class in three. It
is mypy that refuses an assignment to a field, so nothing does at run time.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    """Instances compare, hash and print by their fields, as those of a frozen dataclass do."""
    for name in ("__init__", "__dataclass_fields__", "__dataclass_params__", "__compared__"):
        setattr(cls, name, _FromTwin(cls, name))
    for name in _METHODS.keys() - vars(cls).keys():
        setattr(cls, name, _METHODS[name])
    return cls


class _FromTwin:
    """Stands in for an attribute until its first use."""

    def __init__(self, cls: type, name: str) -> None:
        self._cls, self._name = cls, name

    def __get__(self, instance: object, owner: type) -> object:
        value = vars(_twin(self._cls))[self._name]
        setattr(self._cls, self._name, value)
        return value.__get__(instance, owner) if self._name == "__init__" else value


@cache
def _twin(cls: type) -> Any:
    """A plain dataclass with the same fields."""
    body = {name: vars(cls)[name] for name in (*cls.__annotations__, "__module__") if name in vars(cls)}
    # Without a docstring, `dataclass` works one out from the signature.
    body |= {"__annotations__": cls.__annotations__, "__doc__": cls.__name__}
    twin: Any = dataclass(repr=False, eq=False)(type(cls.__name__, tuple(filter(is_dataclass, cls.__bases__)), body))
    twin.__compared__ = attrgetter("__class__", *(each.name for each in fields(twin) if each.compare))
    return twin


def _spelled(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"


def _equals(self: Any, other: Any) -> object:
    return self.__compared__(self) == self.__compared__(other) if type(other) is type(self) else NotImplemented


_METHODS: dict[str, Callable[..., object]] = {
    "__eq__": _equals,
    "__hash__": lambda self: hash(self.__compared__(self)),
    "__repr__": _spelled,
}
