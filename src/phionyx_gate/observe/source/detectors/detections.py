"""All the detectors, for one change."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from phionyx_gate.model.change import Detection, FileKind
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.observe.source.detectors.broken import broken
from phionyx_gate.observe.source.detectors.dangling import DanglingReferences
from phionyx_gate.observe.source.detectors.elided import elided
from phionyx_gate.observe.source.detectors.sides import Sides
from phionyx_gate.observe.source.tree import ExhaustedError, Tree
from phionyx_gate.observe.source.units import FileEdit, Version

# Code in these top folders is there to be read or timed, and is often a mere sketch.
SHOWCASES = frozenset({"doc", "docs", "docs_src", "example", "examples", "samples", "tutorials", "bench", "benchmarks"})


class Inspection:
    """Takes the changed files one at a time, so that their syntax trees need not all be kept."""

    def __init__(self, repo: Repository, base_tree: str, tree: str, kind_of: Callable[[str], FileKind]) -> None:
        self._sides = Sides(Tree(repo, base_tree), Tree(repo, tree), kind_of)
        self._dangling = DanglingReferences(self._sides)
        self._found: list[Detection] = []

    def look_at(self, edit: FileEdit, origin: Version | None = None, moved_from: str | None = None) -> None:
        """A renamed file answers only for what changed since its `origin`, and for imports that the move broke."""
        self._dangling.look_at(edit, moved_from)
        if edit.new:
            self._found += detections_in(replace(edit, old=origin) if origin else edit, self._sides)

    def finish(self) -> list[Detection]:
        return [*self._found, *self._dangling.finish()]


def detections_in(edit: FileEdit, sides: Sides) -> list[Detection]:
    found = list(broken(edit))
    if found or edit.path.partition("/")[0] in SHOWCASES:
        return found
    found += elided(edit)
    for detector in _detectors_for(edit):
        with suppress(ExhaustedError):
            found.extend(detector(edit, sides))
    return found


def _detectors_for(edit: FileEdit) -> Iterator[Callable[[FileEdit, Sides], Iterator[Detection]]]:
    """Each is imported only for an edit in which it could find something."""
    if any(new.is_test for _, new in edit.tests):
        from phionyx_gate.observe.source.detectors.detached import detached
        from phionyx_gate.observe.source.detectors.vacuous import vacuous

        yield from (vacuous, detached)
    if edit.code:
        from phionyx_gate.observe.source.detectors.awareness import awareness
        from phionyx_gate.observe.source.detectors.stubs import stubs

        yield from (stubs, awareness)
        if any(new.literals - (old.literals if old else frozenset()) for old, new in edit.code):
            from phionyx_gate.observe.source.detectors.hard_coded import hard_coded

            yield hard_coded
