"""How the gate would have done on past commits."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from phionyx_gate.model.backtest import Trial
from phionyx_gate.model.decision import Decision, Standing, VerdictOutcome
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.phrasing import counted, shortened
from phionyx_gate.model.record import Record, Totals
from phionyx_gate.reports import verdict
from phionyx_gate.reports.terminal import Line
from phionyx_gate.reports.wording import duration, finding_line, other_gaps, outcome_counts, rest

MOST_FINDINGS = 3
MOST_REASONS = 5
_OF_RECORDS_ONLY = ("trace_id", "record", "drift_severity")


@frozen
class Backtest:
    root: Path
    trials: tuple[Trial, ...]
    unjudged: int = 0
    """Commits that an interruption left out."""

    @property
    def outcomes(self) -> dict[str, int]:
        counts = Counter(trial.entry.decision.outcome for trial in self.trials)
        return {outcome.value: counts[outcome] for outcome in VerdictOutcome}

    @property
    def stops(self) -> dict[str, int]:
        """How many commits each rule stopped."""
        return dict(Counter(rule for trial in self.trials for rule in trial.entry.stopping_rules).most_common())

    @property
    def unseen(self) -> dict[str, int]:
        """The commonest reasons for which commits were unchecked, with their counts."""
        decisions = (trial.entry.decision for trial in self.trials)
        reasons = Counter(why for one in decisions if one.outcome is VerdictOutcome.UNCHECKED for why in _reasons(one))
        return dict(reasons.most_common(MOST_REASONS))

    @property
    def seconds(self) -> float:
        return sum(trial.seconds for trial in self.trials)

    def json(self) -> dict[str, Any]:
        return {
            "commits": [_trial_json(trial) for trial in self.trials],
            "outcomes": self.outcomes,
            "stops": self.stops,
            "seconds": round(self.seconds, 1),
            **({"unjudged": self.unjudged} if self.unjudged else {}),
        }


def trial_lines(trial: Trial, number: int, total: int) -> Iterator[Line]:
    decision, count = trial.entry.decision, f"{number}/{total}".rjust(2 * len(str(total)) + 1)
    subject = shortened(trial.commit.subject, 72)
    yield [(f"{count} {trial.commit.id[:8]} ", "note"), (f"{decision.outcome:<10}", decision.outcome), (subject, "")]
    indent, stops = " " * (len(count) + 10), trial.entry.stopping_findings
    if not stops and trial.entry.basis:
        yield [(indent + trial.entry.basis, "note")]
    yield from ([(indent, ""), *finding_line(finding)] for finding in stops[:MOST_FINDINGS])
    yield from ([(indent + more, "note")] for more in rest(stops, MOST_FINDINGS))


def summary_lines(backtest: Backtest) -> Iterator[Line]:
    yield []
    yield outcome_counts(backtest.outcomes, "commit")
    if backtest.stops:
        yield [("Stops by rule: " + ", ".join(f"{count} {rule}" for rule, count in backtest.stops.items()), "")]
    yield from ([(f"{count} unchecked: ", "unchecked"), (why, "")] for why, count in backtest.unseen.items())
    yield [(f"Time: {duration(backtest.seconds)}", "")]
    if backtest.unjudged:
        yield [(f"Interrupted, with {counted(backtest.unjudged, 'commit')} not judged.", "unchecked")]


def _reasons(decision: Decision) -> list[str]:
    unchecked = [line.basis for line in decision.statements if line.status is Standing.UNCHECKED]
    return list(dict.fromkeys([*unchecked, *(gap.what for gap in other_gaps(decision))]))


def _trial_json(trial: Trial) -> dict[str, Any]:
    commit, entry = trial.commit, trial.entry
    unsigned = Record(entry, "", 0, commit.time, "", Totals())
    keys = verdict.result(unsigned) if entry.facts else verdict.outcome(entry.decision)
    return {
        "commit": commit.id,
        "subject": commit.subject,
        "outcome": entry.decision.outcome.value,
        **{key: value for key, value in keys.items() if key not in _OF_RECORDS_ONLY},
        "seconds": round(trial.seconds, 1),
    }
