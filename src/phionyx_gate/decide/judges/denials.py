"""Statements of what did not change. What the text reports elsewhere does not count against them."""

from collections.abc import Sequence
from posixpath import basename

from phionyx_gate.decide.answer import Answer, all_of, false, holds, kindest, unchecked
from phionyx_gate.decide.case import Case
from phionyx_gate.decide.phrases import listed
from phionyx_gate.decide.product import file_of
from phionyx_gate.decide.rules.table import denied_change
from phionyx_gate.model.change import Change, ChangedFile, FileKind, Purpose, Status, Unit, UnitKind
from phionyx_gate.model.names import mentions
from phionyx_gate.model.particulars import Named, Particulars
from phionyx_gate.model.statement import Assertion, ClaimKind, Subject
from phionyx_gate.model.stems import stems_in


def only(case: Case, said: Assertion) -> Answer:
    judge = _docs_only if said.kind is ClaimKind.DOCS_ONLY else _only_changed
    return kindest(judge(change, said.about) for change in case.changes)


def left_alone(case: Case, said: Assertion) -> Answer:
    """A turn that changed nothing left everything alone."""
    judges = {ClaimKind.TESTS_UNTOUCHED: _tests_untouched, ClaimKind.NOTHING_REMOVED: _nothing_removed}
    return kindest(judges.get(said.kind, _untouched)(case, view.change, said) for view in case.views)


def _only_changed(change: Change, about: Particulars) -> Answer:
    told = (*about.things, *about.reported.names)
    edits = [edit for edit in _edits(change) if not _is_set_aside(edit, change, about)]
    covered = [edit for edit in edits if _is_covered(edit, told, edits, about)]
    stray = [edit for edit in edits if edit not in covered and not _serves(edit, covered)]
    if not stray or (not told and len({edit.path if about.whole_files else edit.label for edit in edits}) == 1):
        return holds(f"the diff changes only {_listed(edits)}" if edits else "nothing else changed")
    if not covered and not any(thing.path for thing in about.things):
        return unchecked(f"the diff changes {_listed(stray)}", "Name what you changed.")
    if about.whole_files or any(not thing.symbol for thing in about.things):
        return _against(stray, stray, about, "no other file is said to have changed")
    # A caller that had to follow, a string or a type hint may pass for part of the edit.
    labels = {edit.label for edit in covered}
    plain = [edit for edit in stray if not (edit.inert or labels.intersection(edit.calls))]
    return _against(stray, plain, about, "nothing else is said to have changed")


def _is_covered(edit: Unit, told: Sequence[Named], edits: Sequence[Unit], about: Particulars) -> bool:
    """In "fixed `total` in `cart.py`, and nothing else" the file only says where the function is."""
    covering = [name for name in told if name.covers(edit.path, edit.name)]
    if any(name.symbol or name in about.things for name in covering):
        return True
    neighbours = (other for other in edits if other.path == edit.path)
    narrowed = any(name.symbol and name.covers(other.path, other.name) for other in neighbours for name in told)
    by_file = about.whole_files or any(thing.path for thing in about.things)
    return narrowed if by_file and not covering else bool(covering) and (by_file or not narrowed)


def _serves(edit: Unit, covered: Sequence[Unit]) -> bool:
    """A new helper, constant or import beside the code that names it, or an import that it no longer needs."""
    beside = [other for other in covered if other.path == edit.path]
    return any(_is_import(edit) or (edit.status is Status.ADDED and edit.label in other.calls) for other in beside)


def no_changes(case: Case, said: Assertion) -> Answer:
    """It speaks of the turn, whatever the session did before."""
    change, about = case.change, said.about
    edits = [edit for edit in _edits(change) if not _is_set_aside(edit, change, about)]
    if not about.code_only:
        return _against(edits, edits, about, "no change is said to be made") if edits else holds("no file changed")
    code = [edit for edit in edits if file_of(edit, change).kind is FileKind.SOURCE]
    if not code:
        return holds("no code changed")
    return _against(code, _of_behaviour(change, code), about, "no code is said to have changed")


def _docs_only(change: Change, about: Particulars) -> Answer:
    units = (*change.code, *(() if about.reported.tests else change.tests))
    edits = [unit for unit in units if not (_is_prose(unit, change) or _is_generated(unit, change))]
    if not edits:
        return holds("only docs and comments changed")
    return _against(edits, _of_behaviour(change, edits), about, "only docs are said to have changed")


def _is_prose(edit: Unit, change: Change) -> bool:
    """It is to the docs, or only to comments."""
    file = file_of(edit, change)
    return file.kind is FileKind.DOCS or not file.units or not {"doc", "docs"}.isdisjoint(file.path.split("/")[:-1])


def _of_behaviour(change: Change, units: Sequence[Unit]) -> list[Unit]:
    """Those that are code by any reading: not help texts, type hints, settings, examples or unparsed files."""
    own = (unit for unit in units if file_of(unit, change).purpose is Purpose.PRODUCT)
    return [unit for unit in own if unit.name and not (unit.inert or unit.moved)]


def _untouched(case: Case, change: Change, said: Assertion) -> Answer:
    def of_thing(thing: Named) -> Answer:
        edits = [edit for edit in _edits(change) if thing.covers(edit.path, edit.name)]
        edits = [edit for edit in edits if not (thing.symbol and _is_import(edit))]
        if not edits:
            known = case.facts.lookups.in_tree(thing)
            is_known = known and (known.files or known.definitions)
            return holds(f"the diff leaves {thing} alone") if is_known else unchecked(f"the project has no {thing}")
        # A bare name may be that of another file or function as well.
        told = (name for name in said.about.reported.names if name.symbol or not thing.symbol)
        is_told = any(name.covers(edit.path, edit.name) for name in told for edit in edits)
        if is_told or all(edit.moved or (edit.in_tests and edit.status is Status.ADDED) for edit in edits):
            return unchecked(f"{_listed(edits)} changed")
        return _belied(f"{thing} is said to be untouched", edits)

    return all_of(map(of_thing, said.about.things))


def _tests_untouched(case: Case, change: Change, said: Assertion) -> Answer:
    meant = [unit for unit in change.tests if not said.names or mentions(said.names, unit.label)]
    edited = [unit for unit in meant if unit.status is not Status.ADDED and not unit.moved]
    if not edited:
        return holds("no existing test changed")
    extended = case.facts.lookups.extended if said.about.reported.tests else ()
    if tests := [unit for unit in edited if unit.is_test and unit.label not in extended]:
        return _belied("the tests are said to be untouched", tests)
    return unchecked(f"{_listed(edited)} changed")


def _nothing_removed(case: Case, change: Change, said: Assertion) -> Answer:
    about = said.about
    units = change.tests if said.subject is Subject.TESTS else change.code
    gone = _deleted_files(change) if about.whole_files else _deleted_definitions(units)
    told = [name for name in about.reported.names if name.symbol]
    gone = [unit for unit in gone if not any(name.covers(unit.path, unit.name) for name in told)]
    if not (about.whole_files or about.defined):
        gone += [unit for unit in units if unit.label in case.facts.lookups.shortened and not unit.inert]
    gone = [unit for unit in gone if not _is_generated(unit, change)]
    if not gone:
        return holds("the diff deletes nothing")
    replaced = {(unit.path, unit.kind) for unit in units if unit.status is Status.ADDED}
    plain = [unit for unit in gone if unit.status is Status.MODIFIED or (unit.path, unit.kind) not in replaced]
    verb = "removes code from" if gone[0].span else "deletes"
    return _against(gone, plain, about, "nothing is said to be removed", verb)


def _deleted_files(change: Change) -> list[Unit]:
    moved = {file.moved_from for file in change.files}
    return [_whole(file) for file in change.files if file.status is Status.DELETED and file.path not in moved]


def _deleted_definitions(units: Sequence[Unit]) -> list[Unit]:
    """Not those whose name is now defined somewhere else."""
    arrived = {unit.name.rpartition(".")[2] for unit in units if unit.status is Status.ADDED}
    gone = (unit for unit in units if unit.status is Status.DELETED and not (unit.moved or _is_import(unit)))
    return [unit for unit in gone if not unit.name or unit.name.rpartition(".")[2] not in arrived]


def _against(
    edits: Sequence[Unit], plain: Sequence[Unit], about: Particulars, said: str, verb: str = "changes"
) -> Answer:
    """`plain` are those of the edits that no reading of the statement allows."""
    if untold := [edit for edit in plain if not _may_be_reported(edit, about)]:
        return _belied(said, untold, verb)
    return unchecked(f"the diff also {verb} {_listed(edits)}", "Name it, if it is part of the work.")


def _belied(said: str, edits: Sequence[Unit], verb: str = "changes") -> Answer:
    message = f"{said}, but the diff {verb} {_listed(edits)}"
    return false(denied_change, message, "Undo that edit, or tell of it.", edits[0].path, edits[0].line)


def _may_be_reported(edit: Unit, about: Particulars) -> bool:
    """Whether the text has its name elsewhere, or a word of that."""
    is_beside_told_code = edit.name and any(name.is_path(edit.path) or name.symbol for name in about.reported.names)
    file = "" if is_beside_told_code else basename(edit.path).lstrip(".").partition(".")[0]
    own = stems_in(f"{edit.name} {file if file.isalpha() or not edit.name else ''}")
    words = about.reported.words
    return mentions(words, edit.name or edit.path) or bool(own & stems_in(" ".join(filter(str.isalpha, words))))


def _edits(change: Change) -> list[Unit]:
    """The changed units, and each file that changed without any. What a tool generates is nobody's edit."""
    files = (file for file in change.files if file.purpose is not Purpose.GENERATED)
    return [unit for file in files for unit in file.units or [_whole(file)]]


def _whole(file: ChangedFile) -> Unit:
    return Unit(file.path, "", UnitKind.FILE, file.status, in_tests=file.kind is FileKind.TEST)


def _is_set_aside(edit: Unit, change: Change, about: Particulars) -> bool:
    if edit.in_tests:
        return about.code_only or about.reported.tests
    return _is_prose(edit, change) and (about.code_only or about.reported.docs)


def _is_import(unit: Unit) -> bool:
    return unit.inert and unit.kind is UnitKind.MODULE


def _is_generated(unit: Unit, change: Change) -> bool:
    return file_of(unit, change).purpose is Purpose.GENERATED


def _listed(edits: Sequence[Unit]) -> str:
    return listed(edit.label if edit.name.replace(".", "").isidentifier() else edit.path for edit in edits)
