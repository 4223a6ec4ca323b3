"""Whether the tests ran on the packages that the change asks for."""

from dataclasses import replace

from phionyx_gate.gate.evidence.inquiry import Inquiry
from phionyx_gate.model.facts import Facts
from phionyx_gate.observe.dependencies import unmet_dependencies

MOST = 5


def observe_dependencies(inquiry: Inquiry, facts: Facts) -> Facts:
    return replace(facts, unmet=unmet_dependencies(inquiry.context.repo, facts.change)[:MOST])
