from collections.abc import Iterator

from phionyx_gate.decide.case import Case
from phionyx_gate.decide.rules.rule import Objection, rule
from phionyx_gate.model.policy import Severity
from phionyx_gate.model.runs import Outcome


@rule("idle-repro", Severity.REGENERATE, factual=True)
def idle_repro(case: Case) -> Iterator[Objection]:
    """The repro command passes on the base, or fails now.

    Give a command that exits with an error on the old code and with 0 on the new.
    """
    repro = case.facts.repro
    if repro and repro.after is Outcome.FAILED:
        yield Objection(f"the repro command fails on your code ({repro.message})", "Mend the code, or the command.")
    elif repro and repro.before is Outcome.PASSED:
        message = "the repro command also passes without the change, so it shows nothing"
        yield Objection(message, "Give a command that exits with an error while the bug is there.")
