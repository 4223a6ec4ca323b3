"""The detached process that fills the run cache while the agent writes its report. It records nothing."""

import os
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from phionyx_gate.decide.app import broken
from phionyx_gate.gate import background, verdicts
from phionyx_gate.gate.context import Caller, Context, Pace
from phionyx_gate.gate.evidence.app import observe_app, sides_of
from phionyx_gate.gate.evidence.inquiry import Inquiry, Look, Observer
from phionyx_gate.gate.evidence.tests import observe_tests
from phionyx_gate.model.errors import CancelledError
from phionyx_gate.model.facts import Facts
from phionyx_gate.observe.matrix.coverage_map import CoverageMap
from phionyx_gate.sessions import ahead

NICENESS = 19
USUAL_REPORT = "Fixed it. All tests pass."
"""It needs all the tests and visits that another report of the turn would."""


def run_ahead(caller: Caller, tree: str, lock: int) -> None:
    """A failure ends it: the verdict will want to see that for itself, and should not have to wait for the rest."""
    inquiry = Inquiry(context := Context(caller))
    if not (_has_work(context, tree) and inquiry.executor.sandbox.shares_nothing) or inquiry.hindrance:
        return
    facts = verdicts.known_facts(context, verdicts.read_message(USUAL_REPORT))

    def visit() -> None:
        if broken(_observe(observe_app, Inquiry(Context(caller)), facts, lock).app):
            context.cancelled.set()

    def note(look: Look, **outlook: float) -> None:
        if _is_current(lock) and not context.cancelled.is_set():
            ahead.note(context.session_id, looks=look, **outlook)

    with ThreadPoolExecutor(1) as beside:
        visiting = beside.submit(visit) if inquiry.executor.sandbox.sealed else None
        runs = _observe(observe_tests, inquiry.again(Look.LIKELIEST_TESTS), facts, lock).runs
        if runs and runs.failed:
            context.cancelled.set()
            return
        note(Look.LIKELIEST_TESTS, **_outlook(inquiry))
        if visiting:
            visiting.add_done_callback(lambda _: note(Look.APPLICATION))
        else:
            visit()
            note(Look.APPLICATION)
        _observe(observe_tests, inquiry.again(), facts, lock)


def _has_work(context: Context, tree: str) -> bool:
    is_current = context.session and context.policy.run_ahead and context.tree == tree
    return bool(is_current and (context.change.code or context.change.tests))


def _is_current(lock: int) -> bool:
    """Once its file is removed, any that has the name is another process's."""
    return os.fstat(lock).st_nlink > 0


def _outlook(inquiry: Inquiry) -> dict[str, float]:
    context, start, now = inquiry.context, inquiry.context.policy.app_start, time.time()
    visit = sides_of(inquiry, start).seconds(context.change, context.policy.app_visit) if start else 0.0
    suites = sum(CoverageMap.load(inquiry.executor.cache, suite.runner).overran for suite in context.suites())
    is_beside = inquiry.executor.sandbox.sealed
    visited = (inquiry.started if is_beside else now) + visit
    finished = max(visited, now + suites) if is_beside else visited + suites
    return {"visit_due": visited, "suite_due": suites and finished, "seconds": visit + suites}


def _observe(observer: Observer, inquiry: Inquiry, facts: Facts, lock: int) -> Facts:
    """Without a loopback of their own, the runs end as soon as anybody opens a port."""
    sandbox = inquiry.executor.sandbox

    def is_wanted() -> bool:
        return _is_current(lock) and sandbox.shares_nothing

    with background.cancelled_unless(is_wanted, inquiry.context.cancelled):
        return observer(inquiry, facts)


if __name__ == "__main__":
    background.settle(NICENESS)
    root, tree, session_id, lock = sys.argv[1:]
    with suppress(CancelledError):
        caller = Caller(Path(root), session_id, unattended=True, pace=Pace.JOB, cancelled=threading.Event())
        run_ahead(caller, tree, int(lock))
