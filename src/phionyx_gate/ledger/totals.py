"""How one call moves the running totals."""

from dataclasses import replace

from phionyx_gate.model.decision import Directive
from phionyx_gate.model.record import Entry, Totals

RECENT = 10


def count(totals: Totals, entry: Entry) -> Totals:
    if not entry.call.is_verdict:
        return replace(totals, calls=totals.calls + 1)
    directive = entry.decision.directive
    passed, rejected = directive is Directive.PASS, directive is Directive.REJECT
    resolves = passed and entry.decision.claims_success and totals.unresolved_rejects > 0
    return replace(
        totals,
        calls=totals.calls + 1,
        claims=totals.claims + 1,
        passed=totals.passed + passed,
        regenerated=totals.regenerated + (not passed and not rejected),
        rejected=totals.rejected + rejected,
        unresolved_rejects=0 if resolves else totals.unresolved_rejects + rejected,
        reject_then_pass=totals.reject_then_pass + resolves,
        false_claims=totals.false_claims + entry.decision.contradicted,
        recent=(*totals.recent, directive)[-RECENT:],
    )
