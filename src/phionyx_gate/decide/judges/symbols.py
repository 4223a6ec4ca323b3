"""Statements that a name of the code was added, removed, renamed or changed."""

from phionyx_gate.decide.answer import Answer, holds, unchecked
from phionyx_gate.decide.judges.evidence import Evidence
from phionyx_gate.model.change import Status
from phionyx_gate.model.lookups import Defined, Mention


def added(seen: Evidence) -> Answer:
    if new := seen.here(seen.new_definitions):
        return holds(f"{new[0].path} now defines {new[0].name}")
    if module := seen.files(Status.ADDED):
        return holds(f"{module[0].path} is new")
    written = [each for each in seen.mentions if each.edited and each.after]
    # A call bears out "added `x` to `y`", but not "added the function `x`" of one that the project lacks.
    is_lacking = seen.said.about.defined and (seen.tree is None or not (seen.tree.definitions or seen.diff.after))
    most = max(seen.here(written), key=lambda each: each.after - each.before, default=None)
    if most and most.after > most.before and not is_lacking:
        return holds(f"`{seen.named.word}` is new in {_where(most)}")
    if filled_in := [unit for unit in seen.here(seen.units) if unit.status is not Status.DELETED and not unit.in_tests]:
        return holds(f"the diff changes {filled_in[0].title}")
    return seen.doubt() or _not_added(seen, written)


def _not_added(seen: Evidence, written: list[Mention]) -> Answer:
    place, is_called_defined = seen.place, seen.said.about.defined
    done = f"added to {place}" if place else "added"
    if here := seen.here(written):
        return seen.only_named_in(here[0])
    if elsewhere := seen.new_definitions or written:
        path = elsewhere[0].path
        if seen.is_place_unchanged:
            return seen.belied(done, f"that is as it was: see {path}", path)
        return unchecked(f"`{seen.named}` is new only in {path}")
    for old in seen.callables[:1]:
        if old.uses_change or (not place and any(each.edited for each in seen.diff.mentions)):
            return unchecked(f"{old.name} was there before")
        return seen.belied(done, f"the diff does not add it: {old.name} is as it was", old)
    passing = [each for each in seen.diff.mentions if not each.in_prose or each.edited]
    if passing and not (place or is_called_defined):
        return seen.only_named_in(passing[0])
    if seen.tree and seen.tree.spelled and not (is_called_defined or seen.is_place_unchanged):
        return unchecked(f"`{seen.named}` is in the code, but in no changed line")
    return seen.belied(done, "the diff does not add it")


def removed(seen: Evidence) -> Answer:
    if gone := seen.here(seen.lost_definitions):
        return holds(f"{gone[0].path} no longer defines {gone[0].name}")
    if module := seen.files(Status.DELETED):
        return holds(f"{module[0].path} is deleted")
    lost = [each for each in seen.mentions if each in seen.losses]
    here, kept = seen.here(lost), seen.here(seen.callables)
    is_gone_from_there = seen.place and not seen.here(seen.diff.after)
    if here and (is_gone_from_there or (seen.tree and not kept)):
        return holds(f"`{seen.named.word}` is gone from {_where(here[0])}")
    if lost and not (here and kept and seen.said.about.defined):
        return unchecked(f"only a use of `{seen.named}` is gone, from {lost[0].path}")
    return seen.doubt() or _not_removed(seen, kept)


def _not_removed(seen: Evidence, kept: list[Defined]) -> Answer:
    # A name can leave the docs or the interface while its definition stays.
    left_the_docs = not seen.said.about.defined and any(each.edited and each.in_prose for each in seen.diff.mentions)
    if len(kept) == 1 and not (seen.lost_definitions or seen.units or left_the_docs):
        return seen.belied("removed", "it is still there", kept[0])
    staying = [each for each in seen.here(seen.mentions) if not each.edited]
    if seen.place and staying and not any(each.edited for each in seen.code_mentions):
        return seen.belied("removed", "it is still there", staying[0].path)
    if seen.tree and seen.tree.spelled and seen.is_place_unchanged:
        return seen.belied(f"removed from {seen.place}", "that is as it was")
    return unchecked(f"the diff removes no `{seen.named}`")


def edited(seen: Evidence) -> Answer:
    if changed := seen.here(seen.units):
        return holds(f"the diff changes {changed[0].title}")
    if module := seen.files():
        return holds(f"{module[0].path} changed")
    if {each.text for each in seen.diff.before} != {each.text for each in seen.diff.after}:
        return holds(f"the text of `{seen.named}` changed")
    # Its own definition is as it was, but it may be a name inside changed code, or use such code.
    around = seen.here(seen.mentions)
    if around and seen.tree and not seen.callables:
        return holds(f"`{seen.named.word}` is in what changed, in {_where(around[0])}")
    if seen.said.about.ambiguous and any(each.uses_change for each in seen.callables):
        return holds(f"`{seen.named}` uses the changed code")
    if near := around or [each for each in seen.diff.mentions if each.edited and each.in_prose]:
        return seen.only_named_in(near[0])
    return seen.doubt() or _not_edited(seen)


def _not_edited(seen: Evidence) -> Answer:
    # A template, a query or a table of data may be part of what goes by the name.
    found, is_all_parsed = seen.callables, all(unit.name for unit in seen.change.code)
    if len(found) == 1 and not found[0].uses_change and is_all_parsed:
        return seen.belied("changed", "it is as it was", found[0])
    if seen.is_place_unchanged:
        return seen.belied(f"changed in {seen.place}", "that is as it was")
    if seen.tree and not (seen.tree.spelled or seen.tree.files or seen.diff.mentions) and seen.said.about.defined:
        return seen.belied("changed", "the project has no such name")
    return unchecked(f"the diff does not change `{seen.named}` itself")


def renamed(old: Evidence) -> Answer:
    new = old.of(old.said.about.new_name or old.named)
    arrived = new.new_definitions or new.files(Status.ADDED) or new.gains
    left = old.lost_definitions or old.files(Status.DELETED) or old.losses
    kept = [] if old.lost_definitions else old.here(old.diff.after or old.callables)
    if arrived and left and (new.new_definitions or not kept):
        return holds(f"`{new.named.word}` stands where `{old.named.word}` did, in {arrived[0].path}")
    if new.new_definitions and old.units:
        return holds(f"{new.new_definitions[0].path} now defines {new.new_definitions[0].name}")
    if doubt := new.doubt():
        return doubt
    if not (arrived or new.code_mentions):
        return old.belied("renamed", f"the diff has no `{new.named}`")
    if len(kept) == 1 and not new.callables and old.callables and not old.units:
        return old.belied("renamed", f"it is still defined, and `{new.named}` is not", kept[0])
    return unchecked(f"`{old.named}` is still there beside `{new.named}`")


def _where(mention: Mention) -> str:
    return mention.name if mention.name.replace(".", "").isidentifier() else mention.path
