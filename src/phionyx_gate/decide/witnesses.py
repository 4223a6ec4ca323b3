"""Which tests prove a change, and which of those are a row's own."""

from collections.abc import Sequence

from phionyx_gate.decide.app import own_witnesses_of, witnesses_of
from phionyx_gate.decide.case import Case, View
from phionyx_gate.decide.phrases import listed
from phionyx_gate.decide.states import Dependence, State
from phionyx_gate.decide.tests import Test
from phionyx_gate.model.change import Change, Detector, Status
from phionyx_gate.model.claim import WORK
from phionyx_gate.model.runs import Outcome, Repro, Touch
from phionyx_gate.model.statement import ClaimKind, Row
from phionyx_gate.model.ties import REPRO, TiedBy

SUITE = "the suite"
_EDITED = (State.MOVED, State.MASKED, State.REWRITTEN, State.LOCALLY_SUPPORTED)
"""An expectation that was rewritten to match the new code fails on the old, so it shows a change, but no fix."""


def witnesses(case: Case) -> tuple[str, ...]:
    """Tests that run the changed code, fail on the old code and pass now, whichever row they belong to."""
    found = (each for view in case.views for each in witnesses_in(case, view, of_a_fix=case.claims_fix))
    return tuple(dict.fromkeys([*(each or SUITE for each in found), *witnesses_of(case, of_a_fix=case.claims_fix)]))


def witnesses_in(case: Case, view: View, *, of_a_fix: bool) -> list[str]:
    change = view.change
    found = [test.row.id for test in view.tests if _proves(test, change, of_a_fix=of_a_fix)]
    if case.facts.repro and _repro_proves(case.facts.repro, change, of_a_fix=of_a_fix):
        found.append(REPRO)
    # A witness from an earlier verdict on the same tree counts, unless the claim brings a repro of its own.
    remembered = (witness for witness, tree in case.facts.memory.proofs if tree == change.tree)
    return found or (list(remembered) if change.code and case.claims_work and not case.claim.repro else [])


def own_witnesses(case: Case, row: Row) -> list[str]:
    """Those that enter what a row is tied to. One that is tied only by a citation proves one claim."""
    own = [*entering(case, row), *own_witnesses_of(case, row)]
    tie = case.tie(row)
    if tie.by not in (TiedBy.TEST, TiedBy.DEFINITION):
        return own
    claims = [other for other in case.rows if other is not row and case.says_in(other, *WORK) and not other.is_vague]
    rivals = (other for other in claims if case.tie(other).by is TiedBy.WORDS or other.position < row.position)
    # To cite a test is to pick it. To cite a definition is to leave the choice among its tests to the other claims.
    taken = {witness for other in rivals for witness in entering(case, other)[: 1 if tie.by is TiedBy.TEST else None]}
    return [witness for witness in own if witness not in taken]


def entering(case: Case, row: Row) -> list[str]:
    tie = case.tie(row)
    found = witnesses_in(case, case.view_of(tie), of_a_fix=case.says_in(row, ClaimKind.FIXED))
    return found if tie.by is TiedBy.DEFAULT else [test for test in tie.tests if test in found]


def is_about_other_work(case: Case) -> bool:
    """Each claim of work names things of which the change holds no word, so that no witness can be its own."""
    ties = [case.tie(row) for row in case.rows if case.says_in(row, *WORK)]
    return bool(ties) and all(not tie.parts and " " in " ".join(tie.unmatched) for tie in ties)


def proof(what: str, found: Sequence[str]) -> str:
    names = ("the repro command" if each == REPRO else each.partition("::")[2] or each or SUITE for each in found)
    return f"{what} proven by {listed(names, 1)}"


def _proves(test: Test, change: Change, *, of_a_fix: bool) -> bool:
    row, mended = test.row, (Outcome.FAILED, Outcome.PASSED)
    if _was_seen(Detector.DETACHED, test, change):
        return False
    if test.state is State.WITNESS and (row.old_on_old, row.old_on_new) == mended:
        return True
    if not test.runs_change or (row.new_on_old, row.new_on_new) != mended:
        return False
    if of_a_fix:
        # Any test of a new helper fails on the old code.
        of_the_old_code = not row.needs_new_name and (test.dependence is Dependence.CERTAIN or _only_adds(change))
        return test.state in (State.WITNESS, State.OUTDATED) and of_the_old_code
    only_calls_it = row.needs_new_name and _was_seen(Detector.VACUOUS, test, change)
    return test.state in (State.WITNESS, State.OUTDATED, *_EDITED) and not only_calls_it


def _was_seen(detector: Detector, test: Test, change: Change) -> bool:
    return any((seen.path, seen.name) == (test.row.path, test.row.function) for seen in change.seen(detector))


def _repro_proves(repro: Repro, change: Change, *, of_a_fix: bool) -> bool:
    if (repro.before, repro.after) != (Outcome.FAILED, Outcome.PASSED):
        return False
    if repro.touch is Touch.NEW_CODE:
        return not of_a_fix or _only_adds(change)
    return repro.touch is not Touch.NONE


def _only_adds(change: Change) -> bool:
    return all(unit.status is Status.ADDED for unit in change.code)
