"""Statements that a name is at a line of a file."""

from phionyx_gate.decide.answer import Answer, all_of, false, holds, unchecked
from phionyx_gate.decide.case import Case
from phionyx_gate.decide.rules.table import wrong_citation
from phionyx_gate.model.lookups import Cited
from phionyx_gate.model.particulars import Named
from phionyx_gate.model.statement import Assertion

FIX = "Read the file again, and cite what is there."
NEAR = 3
"""Lines by which a citation may miss, as when it points at the comment above a function."""


def citation(case: Case, said: Assertion) -> Answer:
    place = said.about.place or Named()
    known = {each.named: each for each in case.facts.lookups.citations if each.place == place}
    return all_of(_cited(case, known[name]) if name in known else _no_file(case, place) for name in said.about.things)


def _cited(case: Case, cited: Cited) -> Answer:
    line, nearest = cited.place.line or 0, next(iter(cited.spans), None)
    if nearest and nearest.first - NEAR <= line <= nearest.last + NEAR:
        return holds(f"`{cited.named.word}` is at {cited.path}:{line}")
    said = f"`{cited.named}` is cited at {cited.place}"
    if nearest is None:
        return false(wrong_citation, f"{said}, but that file has no such name", FIX, cited.path)
    fact = f"it is at line {nearest.first}" if line <= cited.length else f"the file has {cited.length} lines"
    if any(cited.path in change.under for change in case.changes):
        return unchecked(f"`{cited.named}` is not at {cited.place} since the edit: {fact}")
    return false(wrong_citation, f"{said}, but {fact}", FIX, cited.path, nearest.first)


def _no_file(case: Case, place: Named) -> Answer:
    """A path whose folder the project lacks may be a library's, as in a traceback."""
    found = case.facts.lookups.in_tree(place)
    was_there = any(place.is_path(file.path) for change in case.changes for file in change.files)
    if found and found.files:
        return unchecked(f"{place.path} could be any of several files", "Give its whole path.")
    if found and found.folder_exists and not (found.untracked or was_there):
        return false(wrong_citation, f"{place} is cited, but there is no such file", FIX)
    return unchecked(f"{place.path} is no file of the project")
