"""What each row is about: in the turn's change, or else in the session's."""

from dataclasses import replace

from phionyx_gate.decide.case import Case
from phionyx_gate.gate.evidence.inquiry import Inquiry
from phionyx_gate.model.change import Change, Status
from phionyx_gate.model.claim import TIED, WORK, targets_of
from phionyx_gate.model.facts import Facts
from phionyx_gate.model.runs import Runs
from phionyx_gate.model.statement import LiteralKind, Row
from phionyx_gate.model.ties import REPRO, Tie, TiedBy
from phionyx_gate.observe.source.tree import trees_of
from phionyx_gate.observe.ties.parts import parts_of
from phionyx_gate.observe.ties.tests import Telling, telling_tests
from phionyx_gate.observe.ties.tying import Fit, Tying


def observe_ties(inquiry: Inquiry, facts: Facts) -> Facts:
    case = Case(facts, inquiry.context.policy)
    rows = [_with_declared(row, case) for row in case.rows if row.literals or case.says_in(row, *TIED)]
    asks = facts.claim.request.asks if facts.change.files and case.claims_anything else ()
    turn = _tying(inquiry, facts, facts.change, facts.runs)
    session = facts.session
    earlier = _tying(inquiry, facts, session.change, session.runs) if session and (rows or asks) else None
    ties: list[Tie] = []
    for row in rows:
        previous = next((tie for tie in reversed(ties) if tie.by is not TiedBy.NOTHING), None)
        done = [other for other, tie in zip(rows, ties, strict=False) if tie.parts and case.says_in(row, *WORK)]
        said = [word for other in done for topic in other.topics for word in topic]
        found = turn.tie(row, previous, said)
        if earlier and _is_of_an_earlier_turn(found, other := earlier.tie(row, previous, said), case):
            found = Fit(replace(other.tie, earlier=True))
        ties.append(replace(found.tie, missing=(*found.tie.missing, *_unknown_revisions(inquiry, row))))
    for ask in asks:
        tie = turn.tie_ask(ask)
        is_whole = tie.parts and not tie.unmatched
        ties.append(replace(earlier.tie_ask(ask), earlier=True) if earlier and not is_whole else tie)
    is_old = {file.path for file in facts.change.files if file.status is Status.MODIFIED}
    skips = (part.label for part in turn.parts if part.path in is_old and part.adds_a_skip)
    return replace(facts, ties=tuple(ties), new_skips=tuple(dict.fromkeys(skips)))


def _with_declared(row: Row, case: Case) -> Row:
    """The definitions and tests that a declaration names are cited by its claim."""
    if not case.says_in(row, *TIED):
        return row
    declared = (*case.claim.tested, *case.claim.affected)
    code = [target for target in targets_of(each for each in declared if not each.tests) if target.symbol]
    tests = [target.symbol for target in targets_of(each for each in declared if each.tests) if target.symbol]
    if tests and not case.change.tests and not code:
        return replace(row, tests=(*row.tests, *tests))
    return replace(row, cited=(*row.cited, *code), tests=row.tests or (REPRO,) * bool(case.claim.repro))


def _tying(inquiry: Inquiry, facts: Facts, change: Change, runs: Runs | None) -> Tying:
    repo = inquiry.context.repo
    parts = parts_of(repo, change)
    return Tying(parts, [*telling_tests(change, runs, trees_of(repo), parts), *_repros(facts, change)])


def _repros(facts: Facts, change: Change) -> list[Telling]:
    """This claim's command, or the one that proved an earlier claim on the same tree, with that claim's words."""
    everything, memory = [unit.label for unit in change.code], facts.memory
    if facts.repro and facts.repro.calls_app:  # Its own script is no part of the application that it drives.
        everything = [unit.label for unit in change.code if unit.path not in facts.claim.repro]
    if facts.repro:
        return [Telling(REPRO, "", facts.claim.repro, frozenset(facts.repro.exercised or everything))]
    if (REPRO, change.tree) in memory.proofs and not facts.claim.repro:
        return [Telling(REPRO, memory.proven_claim, "", frozenset(memory.proven_parts or everything))]
    return []


def _is_of_an_earlier_turn(turn: Fit, session: Fit, case: Case) -> bool:
    """What fits this turn's code is about that, so that an earlier turn's witness cannot vouch for it."""
    if session.tie.by is TiedBy.DEFAULT:
        return not case.altered and bool(case.views[-1].change.code or not case.change.files)
    altered = {unit.label for unit in case.altered}
    is_of_this_code = turn.share >= session.share and not altered.isdisjoint(turn.tie.parts)
    return bool(session.tie.parts) and not is_of_this_code and set(session.tie.parts) != set(turn.tie.parts)


def _unknown_revisions(inquiry: Inquiry, row: Row) -> list[str]:
    names = (literal.text for literal in row.literals if literal.kind is LiteralKind.REVISION)
    return [name for name in names if not (name.isprintable() and inquiry.context.repo.objects.commit(name))]
