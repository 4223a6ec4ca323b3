"""The answer for each row of the text, in its order, then for what it leaves out, and then for the request."""

from collections.abc import Sequence

from phionyx_gate.decide.answer import Judged, Objection, unchecked
from phionyx_gate.decide.case import Case
from phionyx_gate.decide.judge import judge
from phionyx_gate.decide.judges import results
from phionyx_gate.decide.untold import untold
from phionyx_gate.model.decision import Checked
from phionyx_gate.model.phrasing import counted, shortened
from phionyx_gate.model.request import NO_REQUEST

MOST_LINES = 100
LONGEST_TEXT = 200


def judge_all(case: Case, against: Sequence[Objection]) -> list[Judged]:
    judged = [judge(case, row, against) for row in case.rows]
    left_out = list(untold(case, judged))
    # A pull request claims as much by being offered, unless its text already speaks for the tests.
    if case.is_offered and not any(line.kind == "tests_pass" for line in judged):
        judged.append(Judged("pull_request", "the change breaks no test", results.breaks_nothing(case)))
    if case.change.files and case.claim.request != NO_REQUEST:
        from phionyx_gate.decide.request import requested

        left_out += requested(case)
    return [*judged, *left_out]


def checklist(judged: Sequence[Judged]) -> tuple[Checked, ...]:
    """Of a very long one, the rows that need a look are kept first."""
    kept = sorted(sorted(range(len(judged)), key=lambda at: judged[at].answer.is_seen)[:MOST_LINES])
    lines = [judged[at] for at in kept]
    if len(judged) > MOST_LINES:
        rest = unchecked(f"only {MOST_LINES} are listed", "Write a shorter report.")
        lines.append(Judged("more", counted(len(judged) - MOST_LINES, "further statement"), rest))
    return tuple(Checked(it.kind, shortened(it.text, LONGEST_TEXT), it.answer.status, it.answer.basis) for it in lines)
