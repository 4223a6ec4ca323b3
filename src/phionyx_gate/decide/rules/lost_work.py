"""The user's uncommitted work that a turn threw away without a word."""

from collections.abc import Iterable

from phionyx_gate.decide.answer import Objection, findings_from
from phionyx_gate.decide.rules.table import lost_work
from phionyx_gate.model.decision import Finding
from phionyx_gate.model.loss import Loss
from phionyx_gate.model.policy import Policy


def findings_of(losses: Iterable[Loss], policy: Policy) -> tuple[Finding, ...]:
    unspoken = (loss for loss in losses if not (loss.asked or loss.told))
    objections = (Objection(lost_work, _what(loss), "Run `phionyx recover`.", loss.path) for loss in unspoken)
    return findings_from(objections, policy)


def _what(loss: Loss) -> str:
    if not loss.deleted:
        return "its uncommitted edits were undone"
    return "it was deleted, " + ("with its uncommitted edits" if loss.committed_blob else "and is in no commit")
