"""Failures that only the copy has, told by the agent's own green run of the same tree."""

from dataclasses import replace

from phionyx_gate.model.decision import Gap
from phionyx_gate.model.facts import AgentRun, Facts
from phionyx_gate.model.runs import Lack, Obstacle, Outcome, Runs, TestRow, Touch


def with_copy_failures(facts: Facts) -> Facts:
    """A copy can differ from the project in ways that no list names, and must not accuse for that."""
    own, runs = green_run(facts), facts.runs
    if not (own and runs and _counts_whole_suite(own, runs)):
        return facts
    return replace(facts, runs=replace(runs, rows=tuple(map(_excused, runs.rows))))


def green_run(facts: Facts) -> AgentRun | None:
    """The agent's own, of this very tree."""
    own = facts.activity.run if facts.activity else None
    return own if own and own.of_this_tree and not own.failed else None


def _counts_whole_suite(own: AgentRun, runs: Runs) -> bool:
    return runs.whole_suite and runs.counted and own.passed >= runs.passed + runs.failed


def _excused(row: TestRow) -> TestRow:
    fails_on_both = row.old_on_old is row.new_on_new is Outcome.FAILED
    # Without coverage, failing just as before is the sign that the change has no part in it.
    is_untouched = row.touch is Touch.NONE or (row.touch is Touch.UNKNOWN and not row.fails_differently)
    if row.obstacle or not (fails_on_both and is_untouched):
        return row
    what = f"{row.id} passed in the agent's own run, and fails in the gate's copy, on the old code too."
    gap = Gap(what, "`phionyx test --all` shows how it fails there.", ours=True)
    return replace(row, obstacle=Obstacle(Lack.FILE, gap))
