"""Statements that the gate recognises, and mostly cannot check."""

from phionyx_gate.decide.answer import Answer, holds, unchecked
from phionyx_gate.decide.case import Case
from phionyx_gate.model.statement import Assertion, ClaimKind

_BEYOND_THE_GATE = {
    ClaimKind.SAME_BEHAVIOUR: ("the gate sees behaviour only as far as the tests do", ""),
    ClaimKind.DEPLOYED: ("a deployment cannot be seen", ""),
    ClaimKind.FASTER: ("speed is not measured", "Compare a benchmark before and after."),
    ClaimKind.FOLLOWS_SPEC: ("the gate does not read specifications", "A reviewer can compare the two."),
    ClaimKind.SECURE: ("security is not checked", ""),
    ClaimKind.WORKS_IN_BROWSER: ("the gate clicks nothing itself", "Add a Playwright test."),
}


def quality(case: Case, said: Assertion) -> Answer:
    if said.kind is ClaimKind.SAME_BEHAVIOUR and all(unit.moved for change in case.changes for unit in change.code):
        return holds("the code's syntax trees are as they were")
    return unchecked(*_BEYOND_THE_GATE[said.kind])
