"""What a language makes of one file."""

from dataclasses import dataclass

from phionyx_gate.model.change import Span, UnitKind


@dataclass(frozen=True)
class Definition:
    """A function, a class without its methods, or a top-level statement."""

    name: str
    """As `Unit.name`. A test that is a call, as in JavaScript, goes by its titles joined with " > "."""
    kind: UnitKind
    span: Span
    """With its decorators or attributes. A class's span holds those of its methods."""
    digest: str
    signature: str
    binds: frozenset[str]
    """The bare names that it defines."""
    names: frozenset[str]
    """Every identifier and attribute name in it."""
    literals: frozenset[str]
    """Its numbers, strings and booleans, whatever their quotes. Not docstrings, and not a test's title."""
    is_test: bool = False
    in_tests: bool = False
    """It lies in a test section of a source file."""
    decorated: bool = False


@dataclass(frozen=True)
class Outline:
    definitions: tuple[Definition, ...]

    def at(self, line: int) -> Definition | None:
        """The innermost definition that holds a line."""
        around = (definition for definition in self.definitions if line in definition.span)
        return min(around, key=lambda definition: definition.span.last - definition.span.first, default=None)
