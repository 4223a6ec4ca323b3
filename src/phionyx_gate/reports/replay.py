"""The timeline of a trace, with its chain verified and each record decided again."""

from collections import Counter, deque
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Any

from phionyx_gate.decide.rules.table import RULES_VERSION
from phionyx_gate.gate.again import decide_again
from phionyx_gate.ledger.keys import Keyring
from phionyx_gate.ledger.lookup import chains_of, find_chain, scan_file
from phionyx_gate.ledger.scan import Scan
from phionyx_gate.masking import MASK
from phionyx_gate.model.decision import Decision
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.phrasing import counted
from phionyx_gate.model.record import Entry, Record, Totals
from phionyx_gate.reports.integrity import Integrity
from phionyx_gate.reports.tally import Tally
from phionyx_gate.reports.verdict import checklist

SHOWN = 200


class Again(StrEnum):
    """What deciding again on the recorded facts gave."""

    REPRODUCED = "reproduced"
    DIFFERS = "differs"
    RULES_CHANGED = "rules changed"
    MASKED = "masked"
    """Another decision, on facts that lost a secret when they were stored."""


@frozen
class Replayed:
    record: Record
    again: Again | None = None
    """None for a call that decided nothing."""
    now: Decision | None = None
    """Today's decision, where that is another."""

    @property
    def remark(self) -> str:
        if not self.now:
            return self.again or ""
        rules = ", ".join(dict.fromkeys(finding.rule for finding in self.now.findings)) or "no findings"
        score = "" if self.now.score is None else f", score {self.now.score:g}"
        return f"{self.again}: now {self.now.directive} ({self.now.outcome}{score}; {rules})"


class Replay:
    def __init__(self, name: str, scan: Scan, last: int, root: Path | None = None) -> None:
        self.root = root
        """The worktree, unless the chain came as a file."""
        self.elsewhere: list[Path] = []
        """Other worktrees in which the same trace has a chain."""
        self.decided_again: Counter[Again | None] = Counter()
        latest: deque[Replayed] = deque()
        differing: list[Replayed] = []
        tally = Tally()
        for record in filter(None, (sealed.record() for sealed in scan)):
            tally.add(record)
            latest.append(step := Replayed(record, *_decide_again(record.entry)))
            self.decided_again[step.again] += 1
            if len(latest) > last and (dropped := latest.popleft()).again is Again.DIFFERS and len(differing) < last:
                differing.append(dropped)
        self.steps = (*differing, *latest)
        self.trace_id = latest[-1].record.trace_id if latest else name
        self.totals = latest[-1].record.totals if latest else Totals()
        self.integrity, self.outcomes = Integrity(name, scan), tally.outcomes
        self.unread = self.integrity.count - tally.calls
        """Records of another producer or of a later format."""

    @property
    def latest(self) -> Replayed | None:
        """The latest claim."""
        return next((step for step in reversed(self.steps) if step.record.entry.call.is_verdict), None)

    def is_overruled(self, record: Record) -> bool:
        return any(step.record.entry.overrules(record) for step in self.steps if record.entry.is_stop)

    @property
    def omitted(self) -> int:
        return self.integrity.count - self.unread - len(self.steps)

    @property
    def exit_code(self) -> int:
        return 2 if self.integrity.broken else 1 if self.decided_again[Again.DIFFERS] else 0

    @property
    def sentence(self) -> str:
        parts = [f"{self.decided_again[again]:,} {again}" for again in Again if self.decided_again[again]]
        return f"Decided again: {', '.join(parts) or 'nothing to decide'}."

    @property
    def caveats(self) -> tuple[str, ...]:
        return (
            *self.integrity.caveats,
            *[f"Not shown: {counted(self.omitted, 'earlier record')}; see --last."] * (self.omitted > 0),
            *[f"Not read: {counted(self.unread, 'record')} of another producer or a later version."]
            * (self.unread > 0),
            *(f"Not shown: this trace's records in {worktree}." for worktree in self.elsewhere[:5]),
        )

    def json(self) -> dict[str, Any]:
        return {
            "trace_id": self.trace_id,
            "chain": self.integrity.json(),
            "decided_again": {again.name.lower(): self.decided_again[again] for again in Again},
            "outcomes": self.outcomes,
            "drift_severity": self.totals.drift_severity,
            "records": [_step_json(step) for step in self.steps],
            "omitted": self.omitted,
            "unread": self.unread,
        }


def replay(root: Path, trace: str | None, keys: Iterable[str] = (), last: int = SHOWN) -> Replay:
    """`trace` is a unique prefix of a trace id or of a host's session id. None is the latest trace."""
    chain = find_chain(root, trace)
    with chain.scan(keys) as scan:
        replayed = Replay(chain.trace_id, scan, last, chain.archive.worktree)
    others = (other.archive for other in chains_of(root) if other.trace_id == chain.trace_id)
    replayed.elsewhere = [archive.worktree for archive in others if archive != chain.archive]
    return replayed


def replay_file(path: Path, keys: Iterable[str] = (), last: int = SHOWN) -> Replay:
    with scan_file(path, Keyring(keys)) as scan:
        return Replay(path.stem, scan, last)


def _decide_again(entry: Entry) -> tuple[Again | None, Decision | None]:
    try:
        now = decide_again(entry)
        if now is None or _gist(now) == _gist(entry.decision):
            return Again.REPRODUCED if now else None, None
    except LookupError:  # The rules ask for a weight or threshold that the recorded policy lacks.
        now = None
    if entry.rules_version != RULES_VERSION:
        return Again.RULES_CHANGED, now
    return Again.MASKED if MASK in repr(entry.facts) else Again.DIFFERS, now


def _gist(decision: Decision) -> tuple[object, ...]:
    """All but the wording, which masking may have altered."""
    places = {(finding.rule, finding.directive, finding.path, finding.line) for finding in decision.findings}
    return decision.directive, decision.outcome, decision.verdict, decision.assurance, decision.score, places


def _step_json(step: Replayed) -> dict[str, Any]:
    record, entry, decision = step.record, step.record.entry, step.record.entry.decision
    return {
        "index": record.index,
        "time": record.time,
        "call": entry.call.value,
        "summary": entry.summary,
        **(checklist(entry) if entry.call.is_verdict else {}),
        **({"overrules": entry.overrule.record} if entry.overrule else {}),
        **({"completes": entry.completes} if entry.completes else {}),
        "directive": decision.directive.value,
        "verdict": decision.verdict.value,
        "assurance": decision.assurance.value,
        "score": decision.score,
        "threshold": decision.threshold,
        "findings": [vars(finding) for finding in decision.findings],
        "gaps": [gap.what for gap in decision.gaps],
        "witnesses": list(decision.witnesses),
        "notes": list(entry.facts.notes if entry.facts else ()),
        "tree": entry.tree,
        "branch": entry.branch or None,
        "session_id": entry.session_id,
        "record": record.hash,
        "decided_again": step.again and step.again.value,
        **({"directive_now": step.now.directive.value} if step.now else {}),
    }
