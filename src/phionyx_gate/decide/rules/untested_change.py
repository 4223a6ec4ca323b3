"""Changed code that the tested paths miss, or that no test runs though tests are the evidence."""

from collections.abc import Iterator

from phionyx_gate.decide.admissions import admits
from phionyx_gate.decide.answer import Objection
from phionyx_gate.decide.case import Case
from phionyx_gate.decide.coverage import declared_tested, exercised, needing_tests, never_run
from phionyx_gate.decide.rules.table import untested_change
from phionyx_gate.decide.witnesses import witnesses
from phionyx_gate.model.change import Unit, UnitKind
from phionyx_gate.model.claim import EvidenceType, targets_of
from phionyx_gate.model.statement import CheckKind, ClaimKind, Scope, Shortfall

TESTS_AS_EVIDENCE = (EvidenceType.UNIT_TEST, EvidenceType.INTEGRATION_TEST)


def objections(case: Case) -> Iterator[Objection]:
    if not case.claims_work:
        return
    unrun = dict.fromkeys(_unrun(case), "no test runs it")
    tested = declared_tested(case) | exercised(case)
    missed = [unit for unit in needing_tests(case) if unit.label not in tested] if case.claim.tested else []
    for unit in dict.fromkeys([*unrun, *missed]):
        if not admits(case, Shortfall.UNTESTED, unit.label):
            message = f"{unit.title} changed, and {unrun.get(unit, 'the tested paths miss it')}"
            fix = f"Test {unit.title}, or say that it is untested."
            yield Objection(untested_change, message, fix, unit.path, unit.line)


def _rests_on_tests(case: Case) -> bool:
    """Beside a check by hand, or an edit that alters no result, passing tests only say that nothing broke."""
    claim, statement = case.claim, case.claim.statement
    if claim.says(ClaimKind.TESTS_ADDED):
        return True
    by_hand = (said for said in statement.of(ClaimKind.RAN) if not said.descriptive)
    if any(set(said.actions) <= {CheckKind.BROWSER, CheckKind.ENDPOINT} for said in by_hand):
        return False
    if all(unit.inert for unit in case.written) and not claim.says(ClaimKind.FIXED):
        return False
    results = statement.of(ClaimKind.TESTS_PASS, ClaimKind.SOME_TESTS_PASS)
    return bool(results) and (claim.says(ClaimKind.FIXED) or not any(Scope.EXISTING in said.scopes for said in results))


def _unrun(case: Case) -> list[Unit]:
    claim = case.claim
    if not (claim.evidence_type in TESTS_AS_EVIDENCE if claim.evidence_type else _rests_on_tests(case)):
        return []
    unrun = never_run(case)
    if not (claim.evidence_type or case.claims_fix or any(unit.kind is UnitKind.FUNCTION for unit in unrun)):
        return []  # nobody tests an export or a version number
    if len(unrun) == len(needing_tests(case)) and not witnesses(case):
        return unrun
    # Where tests run part of the change, the rest is a gap, unless it was declared as tested.
    named = [target for target in targets_of(each for each in claim.tested if not each.tests) if target.symbol]
    return [unit for unit in unrun if any(target.covers(unit.path, unit.name) for target in named)]
