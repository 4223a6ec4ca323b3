"""Runs of the tests."""

from dataclasses import replace

from phionyx_gate.decide.case import Case
from phionyx_gate.decide.states import Dependence, State
from phionyx_gate.decide.tests import Tests, abridged
from phionyx_gate.decide.witnesses import own_witnesses
from phionyx_gate.gate.evidence.inquiry import NOT_ASKED, Inquiry, Look, with_gaps
from phionyx_gate.model import codec
from phionyx_gate.model.change import Change
from phionyx_gate.model.claim import WORK
from phionyx_gate.model.decision import Gap
from phionyx_gate.model.facts import Facts, SessionView
from phionyx_gate.model.runs import Runs
from phionyx_gate.model.statement import ClaimKind, Shortfall
from phionyx_gate.observe.matrix.need import Need

MOST_NAMES = 30
_OF_EVERY_TEST = (ClaimKind.TESTS_PASS, ClaimKind.SOME_TESTS_PASS, ClaimKind.FULL_COVERAGE)
_NEED_A_WITNESS = (ClaimKind.FIXED, ClaimKind.IMPLEMENTED, ClaimKind.DONE)
NO_SUITE = Gap("There is no test suite for this change.", "Add a test, give a repro command, or set [tests] command.")


def observe_tests(inquiry: Inquiry, facts: Facts) -> Facts:
    need, session = _need(Case(facts, inquiry.context.policy)), facts.session
    if need is None:
        return facts
    if not inquiry.run:
        return with_gaps(facts, NOT_ASKED)
    # With nothing changed in this turn, the claim is about the session's change, and the runs need only that base.
    if session and not (facts.change.code or facts.change.tests or need.whole_suite):
        runs = run_tests(inquiry, session.change, need)
        return with_gaps(facts, runs) if isinstance(runs, Gap) else replace(facts, session=replace(session, runs=runs))
    runs = run_tests(inquiry, facts.change, need)
    if isinstance(runs, Runs):
        return replace(facts, runs=runs)
    needs_no_suite = not need.whole_suite and (facts.repro is not None or not need.affected)
    return facts if runs is NO_SUITE and needs_no_suite else with_gaps(facts, runs)


def run_tests(inquiry: Inquiry, change: Change, need: Need) -> Runs | Gap:
    suites = inquiry.context.suites(change)
    wanted = sorted((s for s in suites if s.changed or need.whole_suite or need.scope), key=lambda s: not s.changed)
    if not wanted:
        return NO_SUITE
    if hindrance := inquiry.hindrance:
        return hindrance
    executor, policy = inquiry.executor, inquiry.context.policy
    runners = [executor.identity(suite.runner) for suite in wanted]
    key = ("runs", change.base.tree, change.tree, need, runners, executor.surroundings, policy.test_paths, policy.flaky)
    if not inquiry.fresh and (kept := executor.cache.get(*key)):
        return codec.decode(Runs, kept)
    executor.sandbox.warm_up()
    from phionyx_gate.observe.matrix.matrix import run_matrix

    need = replace(need, first_look=inquiry.look < Look.WHOLE and need.affected)
    runs = abridged(run_matrix(executor, suites, wanted, change, need))
    if _is_settled(Tests(runs), need):
        executor.cache.put(codec.encode(runs), *key)
    return runs


def takes_every_test(facts: Facts) -> bool:
    """Otherwise the change decides which run."""
    return facts.pull_request or bool(facts.claim.statement.counts) or facts.claim.says(*_OF_EVERY_TEST)


def _need(case: Case) -> Need | None:
    """The diff decides what runs, whatever is reported of it."""
    statement = case.claim.statement
    whole_suite = takes_every_test(case.facts)
    claimed = case.claims_anything or bool(statement.assertions or statement.counts)
    # What an earlier turn changed is run again only for a claim about that code.
    recap = case.says_of_code(*WORK) and not (case.change.files and not case.claims_fix)
    changes = [view.change for view in case.views] if recap or case.unreadable else [case.change]
    affected = claimed and any(change.code or change.tests for change in changes)
    if not (whole_suite or affected or case.change.tests):
        return None
    of_tests = statement.of(ClaimKind.TESTS_PASS, ClaimKind.SOME_TESTS_PASS, ClaimKind.FAILS_BEFORE)
    names = tuple(dict.fromkeys(name for said in of_tests for name in said.names))
    return Need(whole_suite, whole_suite or affected, witnesses=affected, names=names[:MOST_NAMES])


def observe_earlier_turns(inquiry: Inquiry, facts: Facts) -> Facts:
    """The session's base can date a failure that is called old, and show the work that a report recaps."""
    case = Case(facts, inquiry.context.policy)
    if not (facts.runs and facts.session and (need := _need(case))):
        return facts
    called_old = any(admission.preexisting for admission in facts.claim.statement.admitted(Shortfall.FAILING))
    unproven = any(case.says_in(row, *_NEED_A_WITNESS) and not own_witnesses(case, row) for row in case.rows)
    is_recap = any(case.tie(row).earlier for row in case.rows) or case.claim.says(ClaimKind.FAILS_BEFORE)
    if (called_old and case.tests.failing) or (need.witnesses and (unproven or is_recap)):
        runs = run_tests(inquiry, facts.session.change, need)
        if isinstance(runs, Runs):
            return replace(facts, session=SessionView(facts.session.change, runs))
    return facts


def _is_settled(tests: Tests, need: Need) -> bool:
    """Whether running again could not change the answer: nothing is missing, and no failure can accuse."""
    failures = [test for test in tests if test.row.failure]
    unrelated = all(test.state is State.STILL_FAILING and test.dependence is Dependence.NONE for test in failures)
    harmless = not failures or (unrelated and need.witnesses and not need.whole_suite)
    return tests.finished and harmless and not any(tests.gaps)
