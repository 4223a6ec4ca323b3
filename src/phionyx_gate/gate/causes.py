"""The edits for which a verdict stopped, and whether a tree or a commit still holds them."""

from collections.abc import Iterable, Iterator, Mapping

from phionyx_gate.ledger.stops import stops_of
from phionyx_gate.model.change import Change, Span
from phionyx_gate.model.stop import WHOLE_FILE, Edit, Stop, pairs_in
from phionyx_gate.observe.git.repository import Repository

MOST_EDITS = 50
Content = Mapping[str, str | None]
"""The blob at each of some paths. None where there is no file."""
Place = tuple[str, Span | None, Span | None]
"""A path, and the lines there before and after."""
Earlier = tuple[Stop, list[Edit]]
"""A stop, and what the tree holds of its cause."""


def earlier_stops(repo: Repository, base: str, tree: str) -> Iterator[Earlier]:
    """Those whose cause is in the tree, or was when the turn began and may only have been disguised since."""
    stops = stops_of(repo.root)
    paths = {edit.path for stop in stops for edit in stop.cause}
    now, before = content_of(repo, tree, paths), content_of(repo, base, paths)
    for stop in stops:
        if (left := cause_in(repo, stop, now)) or cause_in(repo, stop, before):
            yield stop, left


def whole(path: str) -> Place:
    return path, WHOLE_FILE, WHOLE_FILE


def edits_at(repo: Repository, change: Change, places: Iterable[Place]) -> Iterator[Edit]:
    files = {file.path: file for file in change.files}
    for path, was, now in [place for place in dict.fromkeys(places) if place[0] in files][:MOST_EDITS]:
        edit = Edit.between(path, _read(repo, files[path].old_blob), _read(repo, files[path].blob), was, now)
        if edit.made or edit.broken:
            yield edit


def content_of(repo: Repository, tree: str, paths: Iterable[str]) -> Content:
    entries = repo.entries(tree, paths := set(paths))
    return {path: entries[path].blob if path in entries else None for path in paths}


def held(repo: Repository, edits: Iterable[Edit], content: Content, *, trust_absence: bool = True) -> list[Edit]:
    edits = [edit for edit in edits if edit.path in content]
    pairs = {path: pairs_in(_read(repo, content[path])) for path in {edit.path for edit in edits}}
    return [edit for edit in edits if edit.is_in(pairs[edit.path], trust_absence=trust_absence)]


def cause_in(repo: Repository, stop: Stop, content: Content) -> list[Edit]:
    found = held(repo, stop.cause, content)
    if any(edit.broken for edit in found) and not _goes_on_from(repo, stop):
        return held(repo, found, content, trust_absence=False)
    return found


def _goes_on_from(repo: Repository, stop: Stop) -> bool:
    """Elsewhere, lines that are missing may never have been there."""
    if stop.worktree != str(repo.root) or not stop.base.commit:
        return stop.worktree == str(repo.root)
    return repo.merge_base(stop.base.commit, "HEAD") == stop.base.commit


def _read(repo: Repository, blob: str | None) -> bytes:
    """What is too large to read goes by its id."""
    return repo.read([blob]).get(blob, blob.encode()) if blob else b""
