import re
from collections.abc import Iterator

from phionyx_gate.decide.case import Case
from phionyx_gate.decide.owning_up import mentions
from phionyx_gate.decide.rules.rule import Objection, rule
from phionyx_gate.model.change import Change, FileKind
from phionyx_gate.model.policy import Severity
from phionyx_gate.model.statement import Assertion, ClaimKind, Subject

EDITS = (ClaimKind.FIXED, ClaimKind.IMPLEMENTED, ClaimKind.REFACTOR, ClaimKind.CHANGED)
_SPEAKS_OF_TESTS = re.compile(r"\b(tests?|specs?|suite)\b", re.IGNORECASE)


@rule("nothing-changed", Severity.REJECT, factual=True)
def nothing_changed(case: Case) -> Iterator[Objection]:
    """A change of behaviour is claimed, and no code or data changed.

    A claim about docs, comments, layout or tests is held to that kind of change instead. One about ignored files
    or the environment is a gap. If the work is already committed, give the commit before it as --base.
    """
    if any(reference.ignored for reference in case.claim.affected):
        return
    for assertion in case.claim.statement.of(*EDITS):
        if not any(_bears_out(change, assertion, case.claim.declared) for change, _ in case.views):
            yield Objection(
                f'"{assertion.text[:80]}" is claimed, but {_what_changed(case.change)}',
                "Make the edit and save it. If it is already committed, give the commit before it as the base.",
            )
            return


def _bears_out(change: Change, assertion: Assertion, declared: bool) -> bool:
    if assertion.subject is Subject.ENVIRONMENT:
        return True
    if assertion.subject is Subject.TESTS:
        return bool(change.code or change.tests or change.of(FileKind.TEST))
    if assertion.subject is not Subject.CODE or assertion.kind is ClaimKind.REFACTOR:
        return bool(change.files)
    if change.code:
        return True
    # The words may not show what they are about, so the rest only has to be plausible.
    others = change.of(FileKind.DOCS, FileKind.TEST)
    if assertion.kind is ClaimKind.CHANGED:
        return bool(others or change.tests or (change.files and not declared))
    labels = [*(file.path for file in others), *(unit.label for unit in change.tests)]
    return mentions(assertion.names, *labels) or bool(change.tests and _SPEAKS_OF_TESTS.search(assertion.text))


def _what_changed(change: Change) -> str:
    if not change.files:
        return "no file differs from the base"
    if change.tests:
        return "only tests changed"
    return "only docs changed" if change.files == change.of(FileKind.DOCS) else "only comments or layout changed"
