"""What is observed for each kind of reading."""

from importlib import import_module

from phionyx_gate.gate.evidence.inquiry import Inquiry, Observer
from phionyx_gate.gate.evidence.own_run import with_copy_failures
from phionyx_gate.gate.evidence.stops import observe_stops
from phionyx_gate.gate.evidence.tests import observe_earlier_turns, observe_tests, takes_every_test
from phionyx_gate.model.claim import EDITS, TIED
from phionyx_gate.model.facts import Facts
from phionyx_gate.model.statement import ClaimKind

LOOKED_UP = (
    *EDITS, ClaimKind.UNTOUCHED, ClaimKind.TESTS_UNTOUCHED, ClaimKind.NOTHING_REMOVED, ClaimKind.CALLS,
    ClaimKind.CALLERS_UPDATED, ClaimKind.UNUSED, ClaimKind.TESTS_FOR, ClaimKind.FULL_COVERAGE, ClaimKind.CITATION,
)  # fmt: skip


def observe(inquiry: Inquiry, facts: Facts) -> Facts:
    claim = facts.claim
    facts = _observer("repro")(inquiry, facts) if claim.repro else facts
    facts = with_copy_failures(observe_tests(inquiry, facts))
    rows = claim.statement.rows
    needs_ties = claim.says(*TIED) or any(row.literals for row in rows) or claim.request.asks or facts.change.tests
    needed = {
        "app": inquiry.context.policy.app_start,
        "checks": claim.says(ClaimKind.CHECKS_PASS, ClaimKind.FIXED),
        "commits": claim.says(ClaimKind.COMMITTED, ClaimKind.PUSHED, ClaimKind.UNCOMMITTED),
        "lookups": claim.says(*LOOKED_UP),
        "api": claim.says(ClaimKind.COMPATIBLE) or facts.pull_request,
        # Without a run, nothing rests on what is installed.
        "dependencies": facts.runs and facts.runs.passed and facts.change.code,
        "ties": needs_ties,
    }
    for name, is_needed in needed.items():
        facts = _observer(name)(inquiry, facts) if is_needed else facts
    # The ties show whether an earlier turn's tests are needed, and further tests may tie more rows.
    further = observe_stops(inquiry, observe_earlier_turns(inquiry, facts), whole_suite=takes_every_test(facts))
    return _observer("ties")(inquiry, further) if needs_ties and further is not facts else further


def _observer(name: str) -> Observer:
    """By name, so that a verdict loads only those that it needs."""
    observer: Observer = getattr(import_module(f"phionyx_gate.gate.evidence.{name}"), f"observe_{name}")
    return observer
