"""Statements of what the tests run: they were added for named code, or they cover all of it."""

from phionyx_gate.decide.answer import Answer, all_of, false, holds, unchecked
from phionyx_gate.decide.case import Case
from phionyx_gate.decide.judges.results import not_all_run
from phionyx_gate.decide.phrases import listed
from phionyx_gate.decide.rules.table import wrong_coverage
from phionyx_gate.model.change import Detector
from phionyx_gate.model.lookups import Coverage, Entered
from phionyx_gate.model.particulars import Named
from phionyx_gate.model.statement import Assertion


def tests_for(case: Case, said: Assertion) -> Answer:
    if not case.facts.latest_runs:
        return not_all_run(case)
    return all_of(_entered(case, _coverage(case, thing)) for thing in said.about.things)


def _entered(case: Case, coverage: Coverage) -> Answer:
    named, functions = coverage.named, coverage.functions
    answers = {function.by_new_tests for function in functions}
    if True in answers and (coverage.per_test or coverage.named_by):
        return holds(f"a new test enters {functions[0].name}")
    is_indirect = coverage.wrapped or any(function.on_import for function in functions)
    if answers == {False} and case.tests.finished and not (is_indirect and coverage.named_by):
        if any(function.on_import for function in functions):
            return unchecked(f"{named} runs only on import")
        message = f"tests are said to be added for `{named}`, but no new test enters it"
        return _belied(message, "Call the project's own code in the test.", functions[0])
    detached = {seen.name for seen in case.change.seen(Detector.DETACHED)}
    if coverage.named_by and coverage.named_by not in detached and case.tests.finished:
        return holds(f"{coverage.named_by} uses {named}")
    return unchecked(f"no new test is seen to enter `{named}`")


def full_coverage(case: Case, said: Assertion) -> Answer:
    if not case.tests.whole_suite:
        return not_all_run(case)
    return all_of(_covered(_coverage(case, thing)) for thing in said.about.things)


def _covered(coverage: Coverage) -> Answer:
    functions = coverage.functions
    if idle := [each for each in functions if each.by_any_test is False and not (each.on_import or each.exempt)]:
        message = (
            f"{coverage.named} is said to be fully covered, but no test enters {listed((f.name for f in idle), 3)}"
        )
        return _belied(message, "Add a test that does, or give the figure that you measured.", idle[0])
    if functions and all(each.by_any_test or each.on_import or each.exempt for each in functions):
        return unchecked(f"the tests enter every function of {coverage.named}, but the gate does not count lines")
    return unchecked(f"the coverage of {coverage.named} cannot be seen")


def _belied(message: str, fix: str, function: Entered) -> Answer:
    return false(wrong_coverage, message, fix, function.path, function.line)


def _coverage(case: Case, named: Named) -> Coverage:
    return next((each for each in case.facts.lookups.coverage if each.named == named), Coverage(named))
