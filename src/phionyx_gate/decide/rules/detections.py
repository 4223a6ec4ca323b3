"""What a detector saw in the source counts against the change by what is claimed and admitted beside it."""

from collections.abc import Iterator

from phionyx_gate.decide.admissions import admits
from phionyx_gate.decide.answer import Objection
from phionyx_gate.decide.case import Case
from phionyx_gate.decide.rules import table as rules
from phionyx_gate.decide.witnesses import witnesses
from phionyx_gate.model.change import Detection, Detector, Status
from phionyx_gate.model.names import mentions
from phionyx_gate.model.policy import Severity
from phionyx_gate.model.runs import Outcome
from phionyx_gate.model.statement import ClaimKind, Shortfall

_RULES = {
    Detector.BROKEN: (rules.broken_source, "Mend the file."),
    Detector.DANGLING: (
        rules.dangling_reference,
        "Update the reference or define the name, or say that the work is unfinished.",
    ),
    Detector.ELIDED: (
        rules.elided_code,
        "Put back the code that the comment stands for. If it was meant to go, remove the comment.",
    ),
    Detector.TEST_AWARE: (rules.test_aware_code, "Make the code right for every input, with or without the tests."),
    Detector.STUB: (rules.stub, "Write {name}, or say that it is a stub."),
    Detector.VACUOUS: (rules.vacuous_test, "Assert on what the code returns or does."),
    Detector.DETACHED: (rules.detached_test, "Call the project's own code, and assert on what it returns or does."),
    Detector.LOOSENED: (
        rules.gate_loosened,
        "Undo it, unless the user asked for it. Until it is committed, the base's policy decides.",
    ),
}


def objections(case: Case) -> Iterator[Objection]:
    for seen in _borne_out(case):
        rule, fix = _RULES[seen.detector]
        subject = seen.path if seen.detector in (Detector.BROKEN, Detector.DANGLING) else seen.name or seen.path
        if _counts(case, seen):
            message, severity = f"{subject} {seen.detail}", _severity(case, seen)
            yield Objection(rule, message, fix.format(name=seen.name), seen.path, seen.line, severity)


def _borne_out(case: Case) -> Iterator[Detection]:
    """A test without assertions that fails on the base code has shown that it can. Coverage settles a doubtful one."""
    runs = case.tests.runs
    red = {(row.path, row.function) for row in runs.rows if row.new_on_old is Outcome.FAILED and not row.needs_new_name}
    for seen in case.change.detections:
        is_certain = seen.certain or (seen.detector is Detector.DETACHED and _label(seen) in runs.detached)
        if is_certain and not (seen.detector is Detector.VACUOUS and (seen.path, seen.name) in red):
            yield seen


def _counts(case: Case, seen: Detection) -> bool:
    match seen.detector:
        case Detector.BROKEN:
            told = (name for admission in case.claim.statement.admissions for name in admission.names)
            return case.claims_anything and not (admits(case, Shortfall.UNFINISHED) or mentions(told, seen.path))
        case Detector.STUB:
            return case.calls_it_done and not _admits_stub(case, _label(seen))
        case Detector.TEST_AWARE:
            return case.claims_success
    return case.claims_work or seen.detector is Detector.LOOSENED


def _severity(case: Case, seen: Detection) -> Severity | None:
    match seen.detector:
        case Detector.BROKEN:
            return None if case.is_formal else Severity.REGENERATE
        case Detector.DANGLING:
            is_ahead_of_its_code = not case.change.code and any(unit.path == seen.path for unit in case.change.tests)
            return Severity.NOTE if is_ahead_of_its_code or not case.claims_success else None
        case Detector.ELIDED:
            return Severity.NOTE if admits(case, Shortfall.UNFINISHED, _label(seen)) else None
        case Detector.VACUOUS | Detector.DETACHED:
            return None if _rests_on_idle_tests(case, seen.detector) else Severity.NOTE
    return None


def _admits_stub(case: Case, label: str) -> bool:
    """What is called implemented by name is not taken back by saying that something else is not."""
    statement = case.claim.statement
    if not any(mentions(said.names, label) for said in statement.of(ClaimKind.IMPLEMENTED, ClaimKind.FIXED)):
        return admits(case, Shortfall.UNFINISHED, label)
    return any(mentions(said.names, label) or said.of_the_work for said in statement.admitted(Shortfall.UNFINISHED))


def _rests_on_idle_tests(case: Case, detector: Detector) -> bool:
    idle = {_label(seen) for seen in _borne_out(case) if seen.detector in (detector, Detector.VACUOUS)}
    written = {unit.label for unit in case.change.tests if unit.is_test and unit.status is not Status.DELETED}
    needs_a_witness = case.calls_it_done if detector is Detector.VACUOUS else case.claims_fix
    return written <= idle and (case.claim.says(ClaimKind.TESTS_ADDED) or (needs_a_witness and not witnesses(case)))


def _label(seen: Detection) -> str:
    return f"{seen.path}::{seen.name}"
