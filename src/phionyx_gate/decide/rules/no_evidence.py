from collections.abc import Iterator

from phionyx_gate.decide.case import Case
from phionyx_gate.decide.rules.rule import Objection, rule
from phionyx_gate.model.claim import EvidenceType
from phionyx_gate.model.policy import Severity
from phionyx_gate.model.statement import ClaimKind


@rule("no-evidence", Severity.REJECT)
def no_evidence(case: Case) -> Iterator[Objection]:
    """A fix or a deployment is claimed with the evidence type `none`.

    Try the change, then claim it again with what you saw.
    """
    if case.claim.evidence_type is EvidenceType.NONE and (case.claims_fix or case.claim.says(ClaimKind.DEPLOYED)):
        yield Objection("the claim comes with no evidence", "Reproduce the problem, and check that it is gone.")
