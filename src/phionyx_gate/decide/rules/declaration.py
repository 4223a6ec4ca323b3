"""What a declaration gives beside its claim is held to the facts: its paths, its sources and its evidence."""

from collections.abc import Iterator, Sequence

from phionyx_gate.decide.answer import Objection
from phionyx_gate.decide.case import Case
from phionyx_gate.decide.rules import table as rules
from phionyx_gate.model.change import ChangedFile, FileKind, UnitKind
from phionyx_gate.model.claim import EvidenceType, Reference, Target, targets_of
from phionyx_gate.model.runs import Outcome
from phionyx_gate.model.statement import ClaimKind

NO_EVIDENCE = "the claim comes with no evidence"


def objections(case: Case) -> Iterator[Objection]:
    if not case.claim.declared:
        return
    claim, repro, activity = case.claim, case.facts.repro, case.facts.activity
    if claim.evidence_type is EvidenceType.NONE and (case.claims_fix or claim.says(ClaimKind.DEPLOYED)):
        yield Objection(rules.no_evidence, NO_EVIDENCE, "Reproduce the problem, and check that it is gone.")
    if repro and repro.after is Outcome.FAILED:
        message = f"the repro command fails on your code ({repro.message})"
        yield Objection(rules.idle_repro, message, "Mend the code, or the command.")
    elif repro and repro.before is Outcome.PASSED:
        message = "the repro command also passes without the change, so it shows nothing"
        yield Objection(rules.idle_repro, message, "Give a command that exits with an error while the bug is there.")
    yield from wrong_paths(case)
    if not activity or activity.complete or claim.read:
        yield from unread(claim.sources, claim.read, activity.read if activity else ())


def wrong_paths(case: Case) -> Iterator[Objection]:
    for reference in dict.fromkeys((*case.claim.affected, *case.claim.tested)):
        if not reference.targets:
            message = f"{reference.spelling} is no file, function or test of this repository"
            yield Objection(rules.phantom_path, message, "Name it as path or path::function, or leave it out.")
    for reference in case.claim.affected:
        if is_unchanged(case, reference):
            message = f"{reference.spelling} is called affected, but did not change"
            fix = "Make the edit, or leave it out of the affected paths."
            yield Objection(rules.phantom_path, message, fix, reference.targets[0].path)
    for path in undeclared(case) if case.claim.affected else ():
        message = f"{path} changed, and is not among the affected paths"
        yield Objection(rules.undeclared_change, message, "Declare it, or undo the edit.", path)


def is_unchanged(case: Case, reference: Reference) -> bool:
    files = ((t, file) for t in reference.targets for view in case.views for file in view.change.under.get(t.path, ()))
    return bool(reference.targets) and not reference.ignored and not any(_may_have_changed(*each) for each in files)


def _may_have_changed(target: Target, file: ChangedFile) -> bool:
    """With only comments changed, or a file too large to parse, there is no telling which function it was."""
    is_opaque = all(unit.kind is UnitKind.FILE for unit in file.units)
    return not target.symbol or is_opaque or any(target.covers(unit.path, unit.name) for unit in file.units)


def changed_sources(case: Case) -> list[str]:
    return [file.path for file in case.change.of(FileKind.SOURCE) if any(not unit.in_tests for unit in file.units)]


def undeclared(case: Case) -> list[str]:
    """To name a file that moved is to name where it was."""
    paths = {target.path for target in targets_of(case.claim.affected)}
    declared = {file.path for path in paths for file in case.change.under.get(path, ())}
    declared |= {file.moved_from or "" for file in case.change.files if file.path in paths}
    return [path for path in changed_sources(case) if path not in declared]


def unread(sources: Sequence[Reference], read: Sequence[Reference], logged: Sequence[str] = ()) -> Iterator[Objection]:
    paths = {*logged, *(target.path for target in targets_of(read))}
    spellings = {reference.spelling for reference in read}
    for source in sources:
        if source.spelling not in spellings and not any(target.path in paths for target in source.targets):
            message = f"{source.spelling} is cited, but was not read"
            yield Objection(rules.unread_source, message, "Read it, or do not cite it.")
