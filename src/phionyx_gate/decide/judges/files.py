"""Statements that a named file or folder was added, removed, renamed or changed."""

from posixpath import basename

from phionyx_gate.decide.answer import Answer, holds, unchecked
from phionyx_gate.decide.judges.evidence import Evidence
from phionyx_gate.model.change import Status


def added(seen: Evidence) -> Answer:
    if new := seen.files(Status.ADDED):
        return holds(f"{new[0].path} is new")
    if old := seen.files():
        return unchecked(f"{old[0].path} changed, but is not new")
    return _unless_listed(seen, "added")


def removed(seen: Evidence) -> Answer:
    if gone := seen.files(Status.DELETED):
        return holds(f"{gone[0].path} is deleted")
    if seen.tree and not seen.tree.files and not seen.code_mentions:
        return unchecked(f"git knows no {seen.named}, before or after")
    if kept := seen.files():
        return unchecked(f"{kept[0].path} changed, but is still there")
    return _unless_listed(seen, "removed")


def edited(seen: Evidence) -> Answer:
    if changed := seen.files(Status.ADDED, Status.MODIFIED):
        return holds(f"{changed[0].path} changed")
    if gone := seen.files():
        answer = seen.belied("changed", "it is gone", gone[0].path, "Put it back, or say that it is gone.")
        return unchecked(answer.why) if any(file.moved_from == gone[0].path for file in seen.change.files) else answer
    return _unless_listed(seen, "changed")


def moved(seen: Evidence) -> Answer:
    to = seen.said.about.new_name or seen.place or seen.named
    arrived = [file for file in seen.change.files if to.covers(file.path) and file.status is not Status.DELETED]
    if arrived and seen.files(Status.DELETED):
        return holds(f"{seen.named} is gone, and {arrived[0].path} is there")
    if arrived and seen.files(Status.ADDED):
        return holds(f"{arrived[0].path} is new")
    if arrived or seen.files(Status.DELETED):
        return unchecked(f"the diff shows only one end of the move of {seen.named}")
    return _unless_listed(seen, "moved")


def _unless_listed(seen: Evidence, done: str) -> Answer:
    """No such file changed. Its name may have been put in a list of files, or be that of a file made at run time."""
    named, tree = seen.named, seen.tree
    if listing := next((each for each in seen.code_mentions if each.edited and not each.in_tests), None):
        is_meant = seen.place or (tree and not tree.files and listing.before and done != "added")
        return holds(f"{listing.path} names it in a changed line") if is_meant else seen.only_named_in(listing)
    stem = basename(named.path).partition(".")[0]
    alike = [file.path for file in seen.change.files if stem and basename(file.path).partition(".")[0] == stem]
    if tree is None or tree.untracked or not seen.diff.complete:
        return unchecked(f"git does not track {named}" if tree and tree.untracked else f"{named} was not looked up")
    if not tree.files and (alike or seen.code_mentions):
        return unchecked(f"there is no {named}" + (f", though {alike[0]} changed" if alike else ""))
    fact = "it is as it was" if tree.files else "there is no such file"
    return seen.belied(done, fact, next(iter(tree.files), None))
