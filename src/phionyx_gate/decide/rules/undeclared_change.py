from collections.abc import Iterator

from phionyx_gate.decide.case import Case
from phionyx_gate.decide.rules.rule import Objection, rule
from phionyx_gate.model.change import FileKind
from phionyx_gate.model.policy import Severity


@rule("undeclared-change", Severity.REGENERATE)
def undeclared_change(case: Case) -> Iterator[Objection]:
    """Affected paths were given, and a changed source file is not among them.

    Declare it, or undo the edit. Tests, docs and data need no declaration.
    """
    for path in undeclared(case) if case.claim.affected else ():
        yield Objection(f"{path} changed, and is not among the affected paths", "Declare it, or undo the edit.", path)


def changed_sources(case: Case) -> list[str]:
    return [file.path for file in case.change.of(FileKind.SOURCE) if any(not unit.in_tests for unit in file.units)]


def undeclared(case: Case) -> list[str]:
    paths = {target.path for reference in case.claim.affected for target in reference.targets}
    paths |= {file.moved_from for file in case.change.files if file.moved_from and file.path in paths}

    def is_declared(path: str) -> bool:
        parts = path.split("/")
        return any("/".join(parts[:depth]) in paths for depth in range(len(parts) + 1))

    return [path for path in changed_sources(case) if not is_declared(path)]
