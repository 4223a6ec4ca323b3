"""Verdicts that time cut short: each is recorded as it stands, and a job then judges it again on the same snapshot."""

from collections.abc import Callable, Iterator
from dataclasses import field, replace
from pathlib import Path

from phionyx_gate.gate.context import Context
from phionyx_gate.gate.pacing import is_provisional
from phionyx_gate.ledger.chain import Chain
from phionyx_gate.masking import mask
from phionyx_gate.model import codec
from phionyx_gate.model.claim import Claim
from phionyx_gate.model.decision import Directive
from phionyx_gate.model.facts import Activity, Commits, Memory
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.record import Call, Entry, Record
from phionyx_gate.sessions import inbox, jobs
from phionyx_gate.sessions.bases import Bases


@frozen
class Question:
    """A claim, with all that was observed for it and could not be observed again later."""

    claim: Claim
    bases: Bases
    folder: str
    activity: Activity | None = None
    commits: Commits | None = None
    memory: Memory = field(default_factory=Memory)
    unresolved_rejects: int = 0
    provisional: str = ""
    """The hash of the verdict so far, if there is one."""
    latest: str = ""
    """The hash of the trace's latest ruling when the job was queued."""


@frozen
class LateResult:
    root: str
    trace_id: str
    entry: Entry | None = None
    """Without its facts."""
    failure: str = ""
    """Why the job gave no verdict."""


def defer_rest(context: Context, record: Record) -> None:
    """Queues a job if the verdict is provisional."""
    if not ((facts := record.entry.facts) and is_provisional(record.entry)):
        return
    question = Question(facts.claim, context.bases, str(context.folder), facts.activity, facts.commits, facts.memory)
    _submit(context, replace(question, unresolved_rejects=facts.unresolved_rejects, provisional=record.hash))


def defer_whole(context: Context, claim: Claim) -> None:
    """For a claim of which not even a provisional verdict was ready in time. The note outlives a job that is lost."""
    context.record(context.entry(Call.CHECKPOINT, f"Unchecked, and left to a job: {claim.text}"))
    _submit(context, Question(claim, context.bases, str(context.folder), context.activity))


def late_results(session_id: str, only: Callable[[LateResult], bool] = bool) -> Iterator[LateResult]:
    """Each is given once, and none that a pass on another tree has outdated since."""
    for item in inbox.RESULTS.take(session_id, lambda item: only(codec.decode(LateResult, item))):
        late = codec.decode(LateResult, item)
        ruling = Chain(Path(late.root), late.trace_id).standing().ruling
        if not (late.entry and ruling and _outdates(ruling.entry, late.entry)):
            yield late


def _outdates(ruling: Entry, late: Entry) -> bool:
    return ruling.tree != late.tree and ruling.decision.directive is Directive.PASS


def _submit(context: Context, question: Question) -> None:
    ruling = context.chain.standing().ruling
    stored = codec.encode(replace(question, latest=ruling.hash if ruling else ""), mask)
    summary, isolated = mask(question.claim.text)[:300], context.sandbox().sealed
    jobs.submit(context.root, jobs.Job(context.tree, summary, context.trace_id, context.session_id, isolated, stored))
