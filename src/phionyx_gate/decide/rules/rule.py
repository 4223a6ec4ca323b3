"""What a rule is."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from phionyx_gate.decide.case import Case
from phionyx_gate.model.decision import Directive, Finding
from phionyx_gate.model.policy import Severity

_DIRECTIVES = {
    Severity.NOTE: Directive.PASS,
    Severity.REGENERATE: Directive.REGENERATE,
    Severity.REJECT: Directive.REJECT,
}


@dataclass(frozen=True)
class Objection:
    message: str
    fix: str
    path: str | None = None
    line: int | None = None
    severity: Severity | None = None
    """Lower than the rule's own, where the case is milder."""


Check = Callable[[Case], Iterator[Objection]]


@dataclass(frozen=True)
class Rule:
    name: str
    severity: Severity
    """The worst that it gives, unless the policy says otherwise."""
    factual: bool
    """Its findings are contradictions by fact, not doubts."""
    check: Check

    @property
    def doc(self) -> str:
        return "\n".join(line.strip() for line in (self.check.__doc__ or "").strip().splitlines())

    def findings(self, case: Case) -> Iterator[Finding]:
        chosen = case.policy.rules.get(self.name)
        if chosen is Severity.OFF:
            return
        for objection in self.check(case):
            severity = objection.severity or chosen or self.severity
            if chosen and severity is not Severity.NOTE:
                severity = chosen
            yield Finding(
                self.name, _DIRECTIVES[severity], objection.message, objection.fix, objection.path, objection.line
            )


def rule(name: str, severity: Severity, *, factual: bool = False) -> Callable[[Check], Rule]:
    return lambda check: Rule(name, severity, factual, check)
