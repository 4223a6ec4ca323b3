"""When a verdict looks at the likeliest tests first, and how long it waits for the runs that were started ahead."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from phionyx_gate.decide.states import State
from phionyx_gate.decide.tests import Tests
from phionyx_gate.gate.context import Context
from phionyx_gate.gate.evidence.inquiry import Inquiry, Look
from phionyx_gate.gate.evidence.own_run import green_run
from phionyx_gate.gate.evidence.tests import takes_every_test
from phionyx_gate.model.errors import CancelledError
from phionyx_gate.model.facts import Facts
from phionyx_gate.model.record import Entry
from phionyx_gate.sessions import ahead
from phionyx_gate.sessions.ahead import Ahead

POLL_SECONDS = 0.02
HEAD_START = 2.0
"""Seconds. Runs ahead that began later have nothing to lose."""

Judge = Callable[[Inquiry, Facts], Entry]


def is_provisional(entry: Entry) -> bool:
    """Time cut the verdict short. A stop is final, whatever did not run."""
    return entry.call.is_verdict and not entry.is_stop and any(gap.timed_out for gap in entry.decision.gaps)


def for_a_caller(inquiry: Inquiry, facts: Facts, judge: Judge) -> Entry:
    context = inquiry.context
    under_way = ahead.running(context.session_id)
    if not (under_way and _is_worth_waiting_for(under_way, context)):
        if inquiry.run and under_way and under_way.root == context.root:
            ahead.give_up(context.session_id)
        return judge(inquiry, facts)
    deadline = inquiry.started + context.seconds
    under_way = _await(context, Look.LIKELIEST_TESTS, _halfway(time.time(), deadline))
    if under_way and under_way.looks:
        first = judge(inquiry.again(Look.LIKELIEST_TESTS), facts)
        wanted = _wanted_of(under_way, facts)
        due = under_way.suite_due if wanted is Look.WHOLE else under_way.visit_due
        if _is_final(first) or due > deadline:
            return first
        under_way = _await(context, wanted, _patience(under_way, due, deadline))
        if under_way and under_way.looks >= wanted:
            ahead.give_up(context.session_id)
    return judge(inquiry.again(), facts)


def for_a_job(inquiry: Inquiry, facts: Facts, judge: Judge) -> Entry:
    context = inquiry.context
    deadline = time.time() + context.seconds
    with _taking_over(context):
        under_way = _await(context, Look.APPLICATION, deadline)
        if _is_final(first := judge(inquiry.again(Look.APPLICATION), facts)):
            return first
        if under_way:
            _await(context, _wanted_of(under_way, facts), deadline)
    return judge(inquiry.again(), facts)


@contextmanager
def _taking_over(context: Context) -> Iterator[None]:
    """Runs ahead of this tree now outlast the next turn's edits, and end with the job's need of them."""
    if taken := _ahead_of(context):
        ahead.note(context.session_id, is_awaited=True)
    try:
        yield
    finally:
        if taken and (latest := ahead.latest(context.session_id)) and latest.process == taken.process:
            ahead.end(context.session_id)


def _is_worth_waiting_for(under_way: Ahead, context: Context) -> bool:
    """Only where a job can do the rest, should they not finish."""
    has_head_start = under_way.looks or time.time() - under_way.began > HEAD_START
    return bool(has_head_start) and _is_of(under_way, context) and context.caller.pace.has_a_job


def _patience(under_way: Ahead, due: float, deadline: float) -> float:
    """Runs ahead may get no time on a busy machine. So half of the spare time is kept, if our own would fit in it."""
    halfway = _halfway(max(due, time.time()), deadline)
    return halfway if under_way.seconds < deadline - halfway else deadline


def _halfway(start: float, end: float) -> float:
    return (start + end) / 2


def _wanted_of(under_way: Ahead, facts: Facts) -> Look:
    """Most claims need only the tests that the change affects, but those are not known before a whole run."""
    return Look.WHOLE if takes_every_test(facts) or not under_way.suite_due else Look.APPLICATION


def _is_final(first: Entry) -> bool:
    """Only the whole suite can show that a test which fails on both sides does so in the gate's copy alone."""
    if not (first.is_stop and first.facts):
        return not is_provisional(first)
    return not (green_run(first.facts) and Tests(first.facts.runs).that_are(State.STILL_FAILING))


def _ahead_of(context: Context) -> Ahead | None:
    found = ahead.running(context.session_id)
    return found if found and _is_of(found, context) else None


def _is_of(under_way: Ahead, context: Context) -> bool:
    return (under_way.root, under_way.tree) == (context.root, context.tree)


def _await(context: Context, look: Look, until: float) -> Ahead | None:
    """Returns the runs ahead, if they are still going on."""
    while (under_way := _ahead_of(context)) and under_way.looks < look and time.time() < until:
        if context.cancelled.wait(POLL_SECONDS):
            raise CancelledError
    return under_way
