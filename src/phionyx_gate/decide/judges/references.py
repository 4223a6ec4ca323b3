"""Statements of what refers to what: one function calls another, no caller is left or broken, nothing uses a name."""

from phionyx_gate.decide.answer import Answer, all_of, false, holds, unchecked
from phionyx_gate.decide.case import Case
from phionyx_gate.decide.phrases import listed
from phionyx_gate.decide.rules.table import breaking_change, wrong_reference
from phionyx_gate.model.change import Status, Unit, UnitKind
from phionyx_gate.model.lookups import Reach, Usage, Use
from phionyx_gate.model.particulars import Named
from phionyx_gate.model.statement import Assertion


def names_in(case: Case, said: Assertion) -> list[Named]:
    """Whose uses it is about. "Updated every caller" means those of whatever went away or takes other arguments."""
    things = [thing for thing in said.about.things if thing.symbol]
    if things:
        return things
    old = [unit for unit in _units(case) if _could_have_callers(unit)]
    reported = said.about.reported.names
    changed = [thing for thing in reported if any(thing.is_definition(unit.path, unit.name) for unit in old)]
    if said.about.new_name and changed:
        return changed[:1]
    return list(dict.fromkeys(Named(symbol=unit.name) for unit in old if _is_reshaped(unit)))


def _could_have_callers(unit: Unit) -> bool:
    is_code = unit.kind is not UnitKind.MODULE or unit.status is Status.MODIFIED
    return is_code and bool(unit.name) and unit.status is not Status.ADDED and not unit.in_tests


def _is_reshaped(unit: Unit) -> bool:
    return unit.status is Status.DELETED or (unit.signature_changed and unit.kind is not UnitKind.CLASS)


def calls(case: Case, said: Assertion) -> Answer:
    known = {call.callee: call for call in case.facts.lookups.calls if call.caller == said.about.place}
    return all_of(_call(known.get(thing, Reach(said.about.place or thing, thing))) for thing in said.about.things)


def _call(call: Reach) -> Answer:
    if call.reaches:
        return holds(f"{call.caller} refers to {call.callee}")
    if call.reaches is None:
        return unchecked(f"whether `{call.caller}` reaches `{call.callee}` cannot be told from the syntax")
    message = f"`{call.caller}` is said to use `{call.callee}`, but neither it nor what it calls does"
    path, line = (call.at.path, call.at.span.first) if call.at else (None, None)
    return false(wrong_reference, message, "Connect the two, or say that they are not connected yet.", path, line)


def callers_updated(case: Case, said: Assertion) -> Answer:
    if not (names := names_in(case, said)):
        return unchecked("no function went away or takes other arguments", "Name the function whose callers you mean.")
    return all_of(_callers_of(case, case.facts.lookups.usage(name), said) for name in names)


def _callers_of(case: Case, usage: Usage, said: Assertion) -> Answer:
    former = case.facts.lookups.former(usage.named)
    places = {(each.path, each.name) for each in usage.definitions}
    is_gone = bool(former) and places.isdisjoint((each.path, each.name) for each in former)
    left = _uses_left_behind(case, usage, is_gone)
    stale = [use for use in left if use.certain and (is_gone or _had_to_follow(use, usage, said))]
    if stale:
        message = f"every caller of `{usage.named}` is said to be updated, but {stale[0]} is not"
        return false(
            wrong_reference, message, "Update it, or say which callers are left.", stale[0].path, stale[0].line
        )
    if unsure := [use for use in left if is_gone or not use.in_tests]:
        return unchecked(f"{unsure[0]} {'still uses' if unsure[0].certain else 'may use'} `{usage.named.word}`")
    if not usage.complete or not (former or usage.definitions):
        return _not_followed(usage)
    named = usage.named
    return holds(f"nothing refers to `{named.word}` any more" if is_gone else f"each caller of {named} changed")


def _uses_left_behind(case: Case, usage: Usage, is_gone: bool) -> list[Use]:
    edited = {(unit.path, unit.name) for unit in _units(case)}
    if not is_gone:
        return [use for use in usage.uses if (use.path, use.within) not in edited and not use.is_import]
    # If it moved, the callers may stay as they are once their imports have followed it.
    followed = {path for path, _ in edited if usage.definitions}
    return [use for use in usage.uses if use.path not in followed]


def _had_to_follow(use: Use, usage: Usage, said: Assertion) -> bool:
    """Of a function that is still there. Its own tests may go on calling one that was replaced."""
    required = min((each.required for each in usage.definitions), default=0)
    is_short = use.arguments is not None and use.arguments < required
    return is_short or (said.about.new_name is not None and not use.in_tests)


def unused(case: Case, said: Assertion) -> Answer:
    return all_of(_unused_name(case, case.facts.lookups.usage(thing)) for thing in said.about.things)


def _unused_name(case: Case, usage: Usage) -> Answer:
    """That its own tests call it does not make a function used."""
    named = usage.named
    uses = [use for use in usage.uses if not use.in_tests]
    if certain := [use for use in uses if use.certain and not (use.is_import and usage.definitions)]:
        use = min(certain, key=lambda use: use.is_import)
        message = f"`{named}` is said to be unused, but {use} uses it"
        return false(wrong_reference, message, "Keep it, or remove that use and say so.", use.path, use.line)
    if uses:
        return unchecked(f"{uses[0]} may use `{named.word}`")
    if not usage.complete:
        return _not_followed(usage)
    if usage.definitions or case.facts.lookups.former(named):
        return holds(f"no code refers to {named}")
    lost = (m for diff in case.facts.lookups.diffs if diff.named == named for m in diff.mentions if m.before > m.after)
    gone = next(lost, None)
    return holds(f"`{named}` is gone from {gone.path}") if gone else _not_followed(usage)


def _not_followed(usage: Usage) -> Answer:
    return unchecked(f"`{usage.named}` is not one definition whose uses can be followed")


def _units(case: Case) -> list[Unit]:
    return [unit for change in case.changes for file in change.files for unit in file.units]


def compatible(case: Case, said: Assertion) -> Answer:
    api = case.facts.api
    if api is None or (api.uncompared and not api.breaks):
        return unchecked(f"the public API of {listed(api.uncompared) if api else 'the project'} was not compared")
    for change in api.breaks[:1]:
        message = f"no breaking change is claimed, but {change.name} {change.detail}"
        fix = "Keep the old way of calling it working, or tell of the break."
        return false(breaking_change, message, fix, change.path, change.line)
    if api.changes:
        return unchecked(f"{api.changes[0].name} {api.changes[0].detail}, which may break a caller")
    return holds("no public name or signature was broken")
