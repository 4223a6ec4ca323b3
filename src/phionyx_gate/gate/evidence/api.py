"""The public API before and after, for a claim that nothing breaks and for the reviewer of a pull request."""

from dataclasses import replace

from phionyx_gate.gate.evidence.inquiry import Inquiry
from phionyx_gate.model.facts import Facts
from phionyx_gate.observe.source.api.public_api import public_api


def observe_api(inquiry: Inquiry, facts: Facts) -> Facts:
    return replace(facts, api=public_api(inquiry.context.repo, facts.latest_change))
