"""Which changed code is tested: by the runs where they can tell, else by the declaration."""

from phionyx_gate.decide.case import Case
from phionyx_gate.model.change import Purpose, Unit, UnitKind
from phionyx_gate.model.claim import targets_of
from phionyx_gate.model.runs import Outcome
from phionyx_gate.model.ties import with_callees


def needing_tests(case: Case) -> list[Unit]:
    """Changed functions, but for migrations, scripts and generated code. Constants and classes count only alone."""
    product = {file.path for file in case.change.files if file.purpose is Purpose.PRODUCT}
    written = [unit for unit in case.written if unit.path in product]
    functions = [unit for unit in written if unit.kind in (UnitKind.FUNCTION, UnitKind.FILE) and not unit.empty]
    return functions or [unit for unit in written if not unit.inert]


def never_run(case: Case) -> list[Unit]:
    unexercised = set(case.tests.runs.unexercised if case.tests.finished else ()) - exercised(case)
    return [unit for unit in needing_tests(case) if unit.label in unexercised]


def exercised(case: Case) -> set[str]:
    repro = case.facts.repro
    by_repro = repro.exercised if repro and repro.after is Outcome.PASSED else ()
    by_app = case.facts.app.exercised if case.facts.app else ()
    return {*by_repro, *by_app, *case.tests.runs.exercised} or {
        label for view in case.views if not case.change.code for label in view.tests.runs.exercised
    }


def declared_tested(case: Case) -> set[str]:
    """What the tested paths cover, with the changed code that this calls. A test may run anything."""
    change, tested = case.change, case.claim.tested
    if any(reference.tests for reference in tested):
        return {unit.label for unit in change.code}
    named = (
        unit.label
        for target in targets_of(tested)
        for file in change.under.get(target.path, ())
        for unit in file.units
        if unit.kind is not UnitKind.FUNCTION or target.covers(unit.path, unit.name)
    )
    return with_callees(named, change)


def untested(case: Case) -> list[Unit]:
    tested = exercised(case) | (declared_tested(case) - {unit.label for unit in never_run(case)})
    return [unit for unit in needing_tests(case) if unit.label not in tested]


def coverage(case: Case) -> float:
    total = len(needing_tests(case))
    return round(1 - len(untested(case)) / total, 3) if total else 1.0
