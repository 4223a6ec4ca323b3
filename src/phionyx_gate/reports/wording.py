"""Phrases that the terminal, Markdown and HTML reports share."""

import re
from collections.abc import Mapping, Sequence

from phionyx_gate.model.decision import Checked, Decision, Directive, Finding, Gap, Standing
from phionyx_gate.model.phrasing import counted
from phionyx_gate.model.record import Call, Entry, short_id
from phionyx_gate.model.runs import Runs
from phionyx_gate.reports.terminal import Line

OUTCOME_LABELS = {
    "verified": "verified",
    "unchecked": "unchecked",
    "stopped": "stopped",
    "none": "with nothing to check",
}
MARKS = {
    "verified": "✓",
    "proven": "✓",
    "holds": "✓",
    "found": "✓",
    "unchecked": "?",
    "stopped": "✗",
    "false": "✗",
    "none": "–",
}
"""So that colour is never the only sign."""


class Said:
    """What a reader has been told, so that nothing is told twice."""

    def __init__(self, *texts: str) -> None:
        self._text = "\n".join(texts).lower()

    def news(self, text: str) -> str:
        """The sentences that have not been said. From now on they have."""
        sentences = [it for it in re.split(r"(?<=\.) ", text) if it.rstrip(".").lower() not in self._text]
        self._text += f"\n{text.lower()}"
        return " ".join(sentences)


def worth_showing(outcomes: Mapping[str, int]) -> dict[str, int]:
    """That none was stopped is news. That none had nothing to check is not."""
    return {name: count for name, count in outcomes.items() if count or name != "none"}


def unseen_first(decision: Decision) -> list[Checked]:
    """The checklist for a place that cuts it short."""
    order = {Standing.FALSE: 0, Standing.UNCHECKED: 1}
    return sorted(decision.statements, key=lambda line: order.get(line.status, len(order)))


def basis_beside_findings(line: Checked) -> str:
    """A finding already says why a statement is false."""
    return "" if line.status is Standing.FALSE else line.basis


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{seconds:.1f} s"


def call_name(entry: Entry) -> str:
    return entry.call.replace("_", "-")


def outcome_of(entry: Entry) -> str:
    """A verdict's outcome, the directive of a call that only advises, or `note` for one that asks for none."""
    decision = entry.decision
    if entry.call in (Call.CHECKPOINT, Call.RECOVERY):
        return "note"
    if entry.overrule:
        return "overruled"
    if entry.call.is_verdict or (decision.gaps and decision.directive is Directive.PASS):
        return decision.outcome.value
    return decision.directive.value


def unlisted_basis(entry: Entry) -> str:
    """Why a verdict passed as it did, where neither a checklist nor a gap or witness shows that."""
    decision = entry.decision
    is_shown = entry.is_stop or decision.statements or decision.gaps or decision.witnesses
    return entry.basis if entry.call.is_verdict and not is_shown else ""


def other_gaps(decision: Decision) -> list[Gap]:
    """Those that the checklist does not give as a basis."""
    return [gap for gap in decision.gaps if not any(gap.what in line.basis for line in decision.statements)]


def place(path: str | None, line: int | None) -> str:
    return f"{path}:{line}" if path and line else path or ""


def place_of(finding: Finding) -> str:
    return place(finding.path, finding.line)


def timestamp(time: str) -> str:
    return time[:19].replace("T", " ")


def grounds(entry: Entry) -> list[str]:
    """What the decision rests on, in a few words each."""
    decision, runs = entry.decision, entry.facts.latest_runs if entry.facts else None
    found = [decision.directive.value] if entry.is_stop else []
    # Beside a pass a score would only mislead: the checklist says what was seen.
    if decision.directive is not Directive.PASS and decision.score is not None and decision.threshold is not None:
        found += [f"score {decision.score:.2f}, needs {decision.threshold:.2f}"] * (not decision.contradicted)
    if runs:
        found.append(test_counts(runs))
    if entry.completes:
        found.append(f"completes record {short_id(entry.completes)}")
    if entry.overrule:
        rules = ", ".join(dict.fromkeys(finding.rule for finding in entry.overrule.findings))
        found.append(f"overrules {rules} in record {short_id(entry.overrule.record)}")
    return found


def test_counts(runs: Runs) -> str:
    others = [f"{count:,} {word}" for count, word in ((runs.failed, "failed"), (runs.skipped, "skipped")) if count]
    if not runs.counted and not runs.failed and runs.finished:
        return "the suite passed"
    return ", ".join([f"{counted(runs.passed, 'test')} passed", *others, *["unfinished"] * (not runs.finished)])


def finding_line(finding: Finding) -> Line:
    tone = finding.directive if finding.directive.exit_code else "note"
    return [(finding.rule, tone), (f" {place_of(finding)}".rstrip() + f": {finding.message}", "")]


def outcome_counts(outcomes: Mapping[str, int], noun: str) -> Line:
    shown = worth_showing(outcomes).items()
    counts = [(f"  {count:,} {OUTCOME_LABELS[name]}", name if count else "note") for name, count in shown]
    return [(f"{counted(sum(outcomes.values()), noun)}:", ""), *counts]


def rest(items: Sequence[object], shown: int) -> list[str]:
    """A line for what a cut list leaves out, if anything."""
    return [f"and {len(items) - shown:,} more"] if len(items) > shown else []
