"""What matters most about a verdict, in one line."""

from collections import Counter
from collections.abc import Iterator, Sequence

from phionyx_gate.decide.admissions import admits_failure
from phionyx_gate.decide.answer import Judged
from phionyx_gate.decide.app import addresses
from phionyx_gate.decide.case import Case
from phionyx_gate.decide.judges.work import NOTHING_ABOUT
from phionyx_gate.decide.states import State
from phionyx_gate.decide.witnesses import proof
from phionyx_gate.model.decision import ASKED, RULED_OUT, Directive, Finding, Gap, Standing
from phionyx_gate.model.phrasing import counted, shortened
from phionyx_gate.model.statement import Shortfall

_OPENERS = ("A", "Every", "No", "Nothing", "Only", "The", "There", "Whether")


def basis_of(case: Case, judged: Sequence[Judged], findings: Sequence[Finding], gaps: Sequence[Gap]) -> str:
    if stops := [finding for finding in findings if finding.directive is not Directive.PASS]:
        return stops[0].message + (f" (and {len(stops) - 1} more)" if stops[1:] else "")
    unseen = sorted((line for line in judged if not line.answer.is_seen), key=lambda line: not line.answer.request)
    shortfalls = [*map(_shortfall, unseen), *(gap.what for gap in gaps)]
    reported = [line for line in judged if line.kind != ASKED]
    parts = [*_of_work(case, reported), *_of_tests(case), *map(_as_clause, shortfalls[:1])]
    if others := len(set(shortfalls[: len(unseen)]) - set(shortfalls[:1])):
        parts[-1] += f" (and {others} more)"
    if case.claim.statement.admitted(Shortfall.UNFINISHED):
        parts.append("unfinished, as told")
    return "; ".join(parts) or (judged[0].answer.why if judged else "nothing was claimed")


def _of_work(case: Case, judged: Sequence[Judged]) -> list[str]:
    """One proof by its witness, and more by their number."""
    seen = Counter(line.answer.status for line in judged if line.answer.status in (Standing.PROVEN, Standing.FOUND))
    if seen.total() > 1:
        return [", ".join(f"{seen[status]} {status}" for status in (Standing.PROVEN, Standing.FOUND) if seen[status])]
    if seen:
        (answer,) = (line.answer for line in judged if line.answer.status in seen)
        return [answer.why if answer.status is Standing.PROVEN else f"found {answer.why.partition(', wh')[0]}"]
    shown = [test.row.id for test in case.tests.that_are(State.WITNESS)]
    return [proof("change", shown)] if shown and case.is_offered and not case.rows else []


def _shortfall(line: Judged) -> str:
    why = line.answer.why
    if why.startswith(NOTHING_ABOUT):
        about = why.removeprefix(f"{NOTHING_ABOUT} ")
        return "nothing about " + (f'"{shortened(line.text, 50)}"' if about == "this" else about)
    if line.kind in (ASKED, RULED_OUT):
        return f"{shortened(line.text, 60)}, but {why}"
    return f"{line.text}, and {why}" if line.kind == "untold" else why


def _as_clause(sentence: str) -> str:
    """Any other first word may be a name, and keeps its capital."""
    first, space, rest = sentence.rstrip(".").partition(" ")
    return (first.lower() if first in _OPENERS else first) + space + rest


def _of_tests(case: Case) -> Iterator[str]:
    tests = case.tests
    if tests.runs.passed:
        yield tests.passes
    if tests.failed:
        told = all(admits_failure(case, test.row) for test in tests.failing)
        old = all(test.state is State.STILL_FAILING for test in tests.failing)
        since = ", as told" if told else ", as before" if old else ""
        yield f"{tests.failed:,} {'fails' if tests.failed == 1 else 'fail'}{since}"
    if answering := [address for address in addresses(case) if not address.after.fails]:
        yield f"{answering[0].title} answers" if len(answering) == 1 else f"{len(answering)} addresses answer"
    if moved := tests.that_are(State.MOVED):
        yield f"{counted(len(moved), 'expectation')} moved"
