"""Statements that named things were added, removed, renamed, moved or changed."""

from phionyx_gate.decide.answer import Answer, all_of, kindest
from phionyx_gate.decide.case import Case
from phionyx_gate.decide.judges import files, moves, symbols
from phionyx_gate.decide.judges.evidence import Evidence
from phionyx_gate.model.change import Change
from phionyx_gate.model.particulars import Named
from phionyx_gate.model.statement import Assertion, ClaimKind

_JUDGES = {
    ClaimKind.ADDED: (files.added, symbols.added),
    ClaimKind.REMOVED: (files.removed, symbols.removed),
    ClaimKind.EDITED: (files.edited, symbols.edited),
    ClaimKind.RENAMED: (files.moved, symbols.renamed),
    ClaimKind.MOVED: (files.moved, moves.moved),
    ClaimKind.MOVED_UNCHANGED: (files.moved, moves.moved),
}
"""Of a file, and of a name in the code."""


def names_in(case: Case, said: Assertion) -> list[Named]:
    """What must be looked up in the diff."""
    arrived = (name for change in case.changes for name in moves.arrivals(change, said))
    return [*said.about.things, *filter(None, [said.about.new_name]), *arrived]


def edit(case: Case, said: Assertion) -> Answer:
    if said.kind is ClaimKind.MOVED_UNCHANGED:
        return kindest(_moved_unchanged(case, said, change) for change in case.changes)
    return all_of(kindest(_of_one(case, said, change, thing) for change in case.changes) for thing in said.about.things)


def _of_one(case: Case, said: Assertion, change: Change, thing: Named) -> Answer:
    of_a_file, of_a_symbol = _JUDGES[said.kind]
    is_code = thing.symbol and (said.about.new_name or thing).symbol
    return (of_a_symbol if is_code else of_a_file)(Evidence(thing, said, change, case.facts.lookups))


def _moved_unchanged(case: Case, said: Assertion, change: Change) -> Answer:
    named = [thing for thing in said.about.things if thing.symbol]
    code = (Evidence(name, said, change, case.facts.lookups) for name in named or moves.arrivals(change, said))
    answers = [*(_of_one(case, said, change, thing) for thing in said.about.things), *map(moves.unchanged, code)]
    return all_of(answers if named else [*answers, moves.only_moves(change)])
