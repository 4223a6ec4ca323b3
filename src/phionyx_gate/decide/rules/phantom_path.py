from collections.abc import Iterator

from phionyx_gate.decide.case import Case
from phionyx_gate.decide.rules.rule import Objection, rule
from phionyx_gate.model.change import Change, UnitKind
from phionyx_gate.model.claim import Reference
from phionyx_gate.model.policy import Severity


@rule("phantom-path", Severity.REGENERATE, factual=True)
def phantom_path(case: Case) -> Iterator[Objection]:
    """A declared file or function does not exist, or is called affected and did not change.

    Declare what the diff shows.
    """
    for reference in dict.fromkeys((*case.claim.affected, *case.claim.tested)):
        if not reference.targets:
            yield Objection(
                f"{reference.spelling} is no file, function or test of this repository",
                "Name it as path or path::function, or leave it out.",
            )
    for reference in case.claim.affected:
        if is_unchanged(case, reference):
            yield Objection(
                f"{reference.spelling} is called affected, but did not change",
                "Make the edit, or leave it out of the affected paths.",
                reference.targets[0].path,
            )


def is_unchanged(case: Case, reference: Reference) -> bool:
    if not reference.targets or reference.ignored:
        return False
    return not any(_changed(change, reference) for change, _ in case.views)


def _changed(change: Change, reference: Reference) -> bool:
    paths = {target.path for target in reference.targets}
    return any(
        reference.covers(file.path)
        # With only comments changed, or a file too large to parse, there is no telling which function it was.
        or (file.path in paths and all(unit.kind is UnitKind.FILE for unit in file.units))
        or (file.path in paths and any(reference.covers(unit.path, unit.name) for unit in file.units))
        for path in paths
        for file in change.under.get(path, ())
    )
