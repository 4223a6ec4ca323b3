"""Statements that lint, types or the build are clean, or that their errors were fixed."""

from collections.abc import Iterator

from phionyx_gate.decide.answer import Answer, Objection, holds, proven, refuted, unchecked
from phionyx_gate.decide.case import Case
from phionyx_gate.decide.judges.deeds import never_called
from phionyx_gate.decide.phrases import listed
from phionyx_gate.decide.rules.table import check_failed, check_silenced
from phionyx_gate.model.checks import CheckRun, Silenced, in_scope, is_meant, paths_in, tools_in
from phionyx_gate.model.decision import Standing
from phionyx_gate.model.names import mentions
from phionyx_gate.model.phrasing import counted
from phionyx_gate.model.runs import Outcome
from phionyx_gate.model.statement import Assertion, CheckKind, Scope

NAME_IT = "Name its command under [checks] in phionyx.toml."


def clean(case: Case, said: Assertion) -> Answer:
    meant = [check for check in case.facts.checks if is_meant(check, said)]
    # A result that the gate has checked for itself stands, whoever ran what.
    unrun = set(said.actions) - {check.action for check in meant}
    if objections := [*_problems(case, meant, said), *_silenced(case, meant), *never_called(case, unrun)]:
        return refuted(*objections)
    if not meant or unrun:
        return unchecked("no such check was run", NAME_IT)
    if all(check.tools for check in meant):
        ran = {tool for check in meant for tool in check.tools}
        if others := [tool for tool in tools_in(said.names) if tool not in ran]:
            return unchecked(f"{listed(others, 3)} was not run", NAME_IT)
    if rebuilt := [each for check in meant for each in _untold(case, check) if _only_doubts(check, each)]:
        doubt = f"the build passes only with the edit to {rebuilt[0].path}"
        return unchecked(doubt, f"Say that you changed {rebuilt[0].path}.")
    failed = [check for check in meant if check.outcome is Outcome.FAILED]
    if doubt := next(filter(None, (_doubt(check, said) for check in failed)), ""):
        return unchecked(doubt)
    return holds("; ".join(_how_clean(check, said) for check in meant))


def mended(case: Case, said: Assertion, by_tests: Answer) -> Answer:
    """A check that failed on the base and passes now is the witness of a fix of its errors."""
    meant = [check for check in case.facts.checks if is_meant(check, said)]
    if objections := list(_silenced(case, meant)):
        return refuted(*objections)
    mended = [check for check in meant if (check.problems_before or 0) > check.problems]
    if not mended or by_tests.status in (Standing.PROVEN, Standing.FALSE):
        return by_tests
    before = f"{mended[0].name} had {counted(mended[0].problems_before or 0, 'problem')}"
    if left := sum(check.problems for check in meant):
        return unchecked(f"{before}, and still has {left:,}", "Say that you added no new ones, or which remain.")
    told = any(check.silenced for check in meant)
    return holds(f"{before}, and passes with suppressions, as told") if told else proven(f"{before}, and passes now")


def _problems(case: Case, checks: list[CheckRun], said: Assertion) -> Iterator[Objection]:
    """The first that each check has within the statement's scope."""
    is_of_new = Scope.NO_NEW in said.scopes
    for check in checks:
        failures = (check.new or ()) if is_of_new else check.failures
        if failure := next((each for each in failures if in_scope(each.path, said, case.facts.latest_change)), None):
            called = "has a new problem" if is_of_new else "is called clean, but fails"
            fix = f"Mend what `phionyx checks {check.name}` shows, or report it."
            yield Objection(check_failed, f"{check.name} {called} ({failure.message})", fix, failure.path, failure.line)


def _silenced(case: Case, checks: list[CheckRun]) -> Iterator[Objection]:
    for check in checks:
        if first := next((each for each in _untold(case, check) if not _only_doubts(check, each)), None):
            cause = f"a new `{first.by}`" if first.line else f"the edit to {first.by}"
            place = f" in {first.problem.path}" if first.problem.path not in ("", first.path) else ""
            message = f"{cause} keeps {check.name} from reporting a problem{place} ({first.problem.message})"
            fix = "Mend the problem, or say that you silenced it and why."
            yield Objection(check_silenced, message, fix, first.path, first.line)


def _untold(case: Case, check: CheckRun) -> list[Silenced]:
    return [silenced for silenced in check.silenced if not _is_told(case, silenced)]


def _only_doubts(check: CheckRun, silenced: Silenced) -> bool:
    """The old way of building may fail for being out of date, unless it shows a fault in the code."""
    return check.action is CheckKind.BUILD and not silenced.problem.path


def _is_told(case: Case, silenced: Silenced) -> bool:
    """A text that names the edited configuration has told of that edit."""
    statement = case.facts.claim.statement
    names = (name for said in statement.assertions for name in said.names if "." in name)
    return bool(statement.suppressions) or (silenced.line is None and mentions(names, silenced.path))


def _doubt(check: CheckRun, said: Assertion) -> str:
    """Why a failing check does not show that the narrower scope is clean."""
    if not all(failure.path for failure in check.failures):
        return f"{check.name} fails, and does not say where"
    if check.may_be_partial:
        return f"{check.name} stops at problems elsewhere, so its later steps may not have run"
    if Scope.NO_NEW not in said.scopes or check.new == ():
        return ""
    return f"{check.name} has new problems elsewhere" if check.new else f"{check.name} could not be run on the base"


def _how_clean(check: CheckRun, said: Assertion) -> str:
    if check.outcome is Outcome.PASSED:
        return f"{check.name} passed" + (", with suppressions, as told" if check.silenced else "")
    problems = counted(check.problems, "problem")
    if Scope.NO_NEW in said.scopes:
        return f"{check.name} has {problems}, as at the base"
    place = listed(paths_in(said), 3) if Scope.PATH in said.scopes else "the changed files"
    return f"{check.name} has {problems}, outside {place}"
