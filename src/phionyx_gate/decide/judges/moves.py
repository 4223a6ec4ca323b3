"""Statements that code was moved, and that it was moved unchanged."""

from phionyx_gate.decide.answer import Answer, holds, unchecked
from phionyx_gate.decide.judges.evidence import Evidence
from phionyx_gate.model.change import Change, Status, UnitKind
from phionyx_gate.model.particulars import Named
from phionyx_gate.model.statement import Assertion, ClaimKind


def moved(seen: Evidence) -> Answer:
    named, place, arrived = seen.named, seen.place, seen.here(seen.new_definitions)
    if arrived and seen.lost_definitions:
        return holds(f"{arrived[0].name} went from {seen.lost_definitions[0].path} to {arrived[0].path}")
    if arrived:
        return _beside_the_original(seen)
    stays = seen.callables if place and place.path and not seen.here(seen.callables) else []
    if gained := seen.here(seen.gains):
        return seen.only_named_in(gained[0]) if stays else holds(f"`{named.word}` is new in {gained[0].path}")
    if seen.files(Status.ADDED) and seen.files(Status.DELETED):
        return holds(f"{seen.files(Status.ADDED)[0].path} is new")
    if len(stays) == 1:
        return seen.doubt() or seen.belied(f"moved to {place}", f"it is in {stays[0].path}", stays[0].path)
    return seen.doubt() or unchecked(f"the diff shows no move of `{named}`")


def _beside_the_original(seen: Evidence) -> Answer:
    """What stays behind may now only pass the call on."""
    new = seen.new_definitions[0]
    others = [each for each in (*seen.diff.after, *seen.callables) if (each.path, each.name) != (new.path, new.name)]
    if copy := next((each for each in others if each.syntax == new.syntax), None):
        fix = "Remove the original, or say that it was copied."
        return seen.belied("moved", f"it was copied: {copy.path} still defines it", copy, fix)
    if seen.diff.before or seen.losses:
        return holds(f"{new.path} now defines {new.name}")
    return unchecked(f"{new.name} is new in {new.path}, and left no other place")


def unchanged(seen: Evidence) -> Answer:
    new, old = seen.new_definitions, seen.lost_definitions or seen.diff.before
    if not (new and old):
        return unchecked(f"`{seen.named}` has no earlier version to be compared with")
    if {each.syntax for each in new} <= {each.syntax for each in old}:
        return holds(f"the syntax tree of {new[0].name} is as it was")
    if len(new) > 1 or len(old) > 1 or new[0].logic == old[0].logic or new[0].kind is not old[0].kind:
        return unchecked(f"{new[0].name} differs from what it was, perhaps only as the move requires")
    fix = "Restore the code as it was, or say what you changed."
    return seen.belied("moved unchanged", f"its code differs from what {old[0].path} had", new[0], fix)


def arrivals(change: Change, said: Assertion) -> list[Named]:
    """For an unchanged move that names no code: the functions and classes that are new in its files, or anywhere."""
    files = said.about.things
    if said.kind is not ClaimKind.MOVED_UNCHANGED or any(file.symbol for file in files):
        return []
    left = {unit.name for unit in change.code if unit.status is not Status.ADDED}
    added = (unit for unit in change.code if unit.status is Status.ADDED and unit.name and not unit.moved)
    new = (u for u in added if u.kind is UnitKind.FUNCTION or (u.kind is UnitKind.CLASS and u.name in left))
    meant = (unit for unit in new if not files or any(_came_from(change, unit.path, file) for file in files))
    return list(dict.fromkeys(Named(symbol=unit.name.rpartition(".")[2]) for unit in meant))


def _came_from(change: Change, path: str, named: Named) -> bool:
    return named.is_path(path) or any(named.is_path(file.moved_from or "") for file in change.under[path])


def only_moves(change: Change) -> Answer:
    """For a move that names no code, once nothing that arrived is known to differ."""
    if not any(unit.moved for unit in change.code):
        return unchecked("the diff shows no moved code")
    stubs = {unit.name for unit in change.code if unit.status is Status.ADDED}
    rest = [u for u in change.code if u.status is Status.MODIFIED and not u.inert and u.name not in stubs]
    if rest:
        return unchecked(f"{rest[0].title} changed as well")
    return holds("the moved code's syntax trees are as they were")
