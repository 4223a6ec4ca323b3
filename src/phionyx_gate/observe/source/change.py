"""The change from a base to a tree: its files, their changed units, and what their syntax gives away."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from phionyx_gate.model.change import Change, ChangedFile, FileKind, Purpose, Revision, Span, Status, Unit, UnitKind
from phionyx_gate.model.statement import TestPart
from phionyx_gate.observe.git.hunks import added_lines
from phionyx_gate.observe.git.repository import FileDiff, Repository, TreeEntry
from phionyx_gate.observe.kinds import part_of
from phionyx_gate.observe.source.detectors.detections import Inspection
from phionyx_gate.observe.source.units import FileEdit, Piece, Version, status_of

# A name that more changed units than this define says little about which of them is meant.
MAX_NAMESAKES = 20


class FileKinds(Protocol):
    """What the project's runners, and its policy, make of its files."""

    def kind_of(self, path: str, source: bytes | None = None) -> FileKind: ...

    def part_of(self, path: str) -> TestPart: ...

    def names_test(self, path: str, name: str) -> bool: ...

    def purpose_of(self, path: str, source: bytes | None) -> Purpose: ...


def read_change(repo: Repository, base: Revision, tree: str, kinds: FileKinds, *, inspect: bool = True) -> Change:
    """With `inspect=False` the detectors do not run."""
    files: list[ChangedFile] = []
    pieces: list[Piece] = []
    inspection, diffs = Inspection(repo, base.tree, tree, kinds.kind_of), repo.diff(base.tree, tree)
    at_base = {diff.path: diff.old for diff in diffs}
    for diff in diffs:
        old, new, origin = (_version(repo, side) for side in (diff.old, diff.new, at_base.get(diff.moved_from or "")))
        sources = [side.source or b"" for side in (old, new) if side]
        kind = kinds.kind_of(diff.path, b"".join(sources))
        edit = FileEdit(diff.path, kind, old, new, kinds.part_of(diff.path) if kind is FileKind.TEST else None)
        files.append(
            ChangedFile(
                diff.path,
                kind,
                status_of(old, new),
                blob=new.blob if new else None,
                old_blob=old.blob if old else None,
                moved_from=diff.moved_from,
                part=edit.part,
                purpose=kinds.purpose_of(diff.path, sources[0]),
            )
        )
        pieces += (piece._replace(unit=_with_part(piece.unit, edit, kinds)) for piece in edit.pieces())
        if inspect:
            inspection.look_at(edit, origin, diff.moved_from)

    unparsed = _unparsed_spans(repo, diffs, files, pieces) if inspect else {}
    units: dict[str, list[Unit]] = defaultdict(list)
    for unit in _linked(pieces):
        units[unit.path].append(replace(unit, span=unparsed.get(unit.path, unit.span)))
    moved = {(unit.path, unit.name) for found in units.values() for unit in found if unit.moved and unit.name}
    detections = tuple(seen for seen in inspection.finish() if (seen.path, seen.name) not in moved)
    return Change(base, tree, tuple(replace(file, units=tuple(units[file.path])) for file in files), detections)


def _with_part(unit: Unit, edit: FileEdit, kinds: FileKinds) -> Unit:
    if not unit.in_tests:
        return unit
    could_be_test = edit.part is TestPart.TEST and unit.kind is UnitKind.FUNCTION
    is_test = unit.is_test or (could_be_test and kinds.names_test(unit.path, unit.name))
    return replace(unit, part=edit.part or part_of(unit.path), is_test=is_test)


def _unparsed_spans(
    repo: Repository, diffs: Sequence[FileDiff], files: Sequence[ChangedFile], pieces: Sequence[Piece]
) -> dict[str, Span]:
    """Source with no syntax tree is placed by its added lines, so that a finding about it has a line too."""
    edited = {file.path for file in files if file.kind is FileKind.SOURCE and file.status is Status.MODIFIED}
    paths = edited & {unit.path for unit, *_ in pieces if unit.kind is UnitKind.FILE}
    added = added_lines(repo, (diff for diff in diffs if diff.path in paths))
    return {path: Span(lines[0][0], lines[-1][0]) for path, lines in added.items() if lines}


def _version(repo: Repository, entry: TreeEntry | None) -> Version | None:
    if entry is None:
        return None
    is_file = entry.mode.startswith("100")
    return Version(entry.blob, entry.mode, repo.read([entry.blob]).get(entry.blob) if is_file else None)


def _linked(pieces: Sequence[Piece]) -> Iterator[Unit]:
    """The units, with `moved` and `calls` filled in."""
    bodies: dict[Status, set[tuple[str, bool]]] = defaultdict(set)
    anywhere: dict[str, list[Unit]] = defaultdict(list)
    in_file: dict[tuple[str, str], list[Unit]] = defaultdict(list)
    for unit, body, binds, _ in pieces:
        bodies[unit.status].add((body, unit.in_tests))
        for name in binds:
            anywhere[name].append(unit)
            in_file[unit.path, name].append(unit)
    moved = bodies[Status.ADDED] & bodies[Status.DELETED]

    def meant(path: str, name: str) -> list[Unit]:
        everywhere = anywhere.get(name, [])
        return everywhere if len(everywhere) <= MAX_NAMESAKES else in_file.get((path, name), [])[:MAX_NAMESAKES]

    for unit, body, _, uses in pieces:
        named = (other for name in uses for other in meant(unit.path, name))
        calls = {other.label for other in named if unit.in_tests or not other.in_tests} - {unit.label}
        is_moved = bool(body) and unit.status is not Status.MODIFIED and (body, unit.in_tests) in moved
        yield replace(unit, moved=is_moved, calls=tuple(sorted(calls)))
