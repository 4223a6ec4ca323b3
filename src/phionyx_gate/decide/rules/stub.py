from collections.abc import Iterator

from phionyx_gate.decide.case import Case
from phionyx_gate.decide.owning_up import admits
from phionyx_gate.decide.rules.rule import Objection, rule
from phionyx_gate.model.change import Sign
from phionyx_gate.model.policy import Severity
from phionyx_gate.model.statement import Shortfall


@rule("stub", Severity.REGENERATE)
def stub(case: Case) -> Iterator[Objection]:
    """Work is called done, and a new body is only a placeholder.

    Write it, or say that it is a stub.
    """
    for seen in case.change.seen(Sign.STUB) if case.calls_it_done else ():
        if not admits(case, Shortfall.UNFINISHED, f"{seen.path}::{seen.name}"):
            fix = f"Write {seen.name}, or say that it is a stub."
            yield Objection(f"{seen.name} {seen.detail}", fix, seen.path, seen.line)
