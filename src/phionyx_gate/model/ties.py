"""What each row of a text is about in the change, and what the change holds that a text may leave out."""

from collections.abc import Iterable
from enum import StrEnum

from phionyx_gate.model.change import Change
from phionyx_gate.model.frozen import frozen

REPRO = "--repro"
"""What the repro command goes by among the witnesses."""


class TiedBy(StrEnum):
    NOTHING = "nothing"
    WORDS = "words"
    TEST = "test"
    """Only by the test that it cites."""
    DEFINITION = "definition"
    """Only by the definition that it cites."""
    DEFAULT = "default"
    """It has no content words, and so is about the whole change."""


@frozen
class Tie:
    position: int
    """That of its row."""
    by: TiedBy = TiedBy.NOTHING
    parts: tuple[str, ...] = ()
    """Labels of changed units, and paths of docs and of comments, the best first. The whole change is not listed."""
    tests: tuple[str, ...] = ()
    """The tests that enter those parts and do not pass on both sides, the likeliest first."""
    earlier: bool = False
    """It is about an earlier turn, so that its parts are those of the session's change."""
    unmatched: tuple[str, ...] = ()
    """Each thing that it lists of which the change holds no word."""
    missing: tuple[str, ...] = ()
    """Its literals that are not borne out."""
    faint: bool = False
    """For an ask with no parts: the change has a trace of it all the same."""


@frozen
class Unmet:
    """A dependency that the tests did not run on."""

    path: str
    name: str
    wanted: str = ""
    """The versions that the file asks for. Empty for an import."""
    installed: str = ""


def with_callees(labels: Iterable[str], change: Change) -> set[str]:
    """Those that are changed code, and the changed code that this calls."""
    units, pending, found = {unit.label: unit for unit in change.code}, list(labels), set()
    while pending:
        if (label := pending.pop()) in units and label not in found:
            found.add(label)
            pending += units[label].calls
    return found
