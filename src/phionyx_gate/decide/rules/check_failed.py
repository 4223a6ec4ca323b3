from collections.abc import Iterator

from phionyx_gate.decide.case import Case
from phionyx_gate.decide.rules.rule import Objection, rule
from phionyx_gate.model.policy import Severity
from phionyx_gate.model.runs import Outcome
from phionyx_gate.model.statement import ClaimKind


@rule("check-failed", Severity.REGENERATE, factual=True)
def check_failed(case: Case) -> Iterator[Objection]:
    """Lint, types or the build are called clean, and the configured check fails.

    `phionyx checks` shows the problems. Mend them, or report them.
    """
    for check in case.facts.checks if case.claim.says(ClaimKind.CHECKS_PASS) else ():
        if check.outcome is Outcome.FAILED:
            fix = f"Mend what `phionyx checks {check.name}` shows, or report it."
            if first := next(iter(check.failures), None):
                yield Objection(
                    f"{check.name} is called clean, but fails ({first.message})", fix, first.path or None, first.line
                )
            else:
                yield Objection(f"{check.name} is called clean, but fails", fix)
