"""Visits to the running application."""

from dataclasses import replace

from phionyx_gate.decide.app import broken, witnesses_of
from phionyx_gate.decide.case import Case
from phionyx_gate.gate.evidence.inquiry import NOT_ASKED, Inquiry, Look, with_gaps
from phionyx_gate.gate.evidence.tests import NO_SUITE, takes_every_test
from phionyx_gate.model.addresses import addresses_in
from phionyx_gate.model.change import Change
from phionyx_gate.model.facts import Facts
from phionyx_gate.observe.app.comparison import OUT_OF_TIME, compare_app
from phionyx_gate.observe.app.sides import AppSides

MOST_NAMED = 5


def observe_app(inquiry: Inquiry, facts: Facts) -> Facts:
    policy = inquiry.context.policy
    case = Case(facts, policy)
    is_reported = case.claims_anything or case.claim.statement.assertions
    if not (policy.app_start and is_reported and (change := _to_compare(inquiry, case))):
        return facts
    if hindrance := (inquiry.hindrance if inquiry.run else NOT_ASKED):
        return with_gaps(facts, hindrance)
    named = list(dict.fromkeys(it.path for row in case.rows for it in addresses_in(row.text)))[:MOST_NAMED]
    paths = [*(path for path in named if path not in policy.app_visit), *dict.fromkeys(policy.app_visit)]
    sides = sides_of(inquiry, policy.app_start)
    if inquiry.look < Look.APPLICATION and sides.unvisited(change, paths):
        return with_gaps(facts, OUT_OF_TIME)
    app, gaps = compare_app(sides, change, paths, paths if case.claims_fix else named)
    if broken(app) and change.tree in sides.recalled:
        sides.forget(change.tree)  # What was seen ahead of a report stops it, but bad luck must not last.
    facts = with_gaps(replace(facts, app=app), *gaps)
    # A witness from the application stands in for a suite, as a repro does.
    if witnesses_of(Case(facts, policy), of_a_fix=case.claims_fix) and not takes_every_test(facts):
        return replace(facts, gaps=tuple(gap for gap in facts.gaps if gap is not NO_SUITE))
    return facts


def sides_of(inquiry: Inquiry, start: str) -> AppSides:
    """Where a service of the machine's has a part in what is seen, nothing is kept."""
    suites = [] if inquiry.executor.sandbox.reaches_services else inquiry.context.suites()
    return AppSides(inquiry.executor, start, [suite.runner for suite in suites])


def _to_compare(inquiry: Inquiry, case: Case) -> Change | None:
    """While a stop for the application stands, the turn's own base holds its cause."""
    context = inquiry.context
    stopped = (context.change_since(stop.base) for stop, left in context.earlier_stops if stop.addresses and left)
    recaps = case.claims_work and not case.change.files
    changes = [*stopped, case.change, *([case.facts.latest_change] if recaps else [])]
    return next((change for change in changes if change and change.code), None)
