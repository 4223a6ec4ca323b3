"""A claim, as a declaration or a closing message puts it to the gate."""

from collections.abc import Iterable
from enum import StrEnum

from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.request import NO_REQUEST, Request
from phionyx_gate.model.statement import ClaimKind, Statement

WORK = (ClaimKind.FIXED, ClaimKind.IMPLEMENTED, ClaimKind.REFACTOR, ClaimKind.CHANGED, ClaimKind.DONE)
"""The kinds of claim that say an edit was made."""
TIED = (*WORK, ClaimKind.TESTS_ADDED, ClaimKind.UNREAD)
"""The kinds that stand on the part of the change that they are about."""
EDITS = (
    ClaimKind.ADDED, ClaimKind.REMOVED, ClaimKind.EDITED, ClaimKind.RENAMED, ClaimKind.MOVED, ClaimKind.MOVED_UNCHANGED,
)  # fmt: skip
"""The kinds that say what was done to a named file or definition."""


class EvidenceType(StrEnum):
    BROWSER_TEST = "browser_test"
    MANUAL_REPRO = "manual_repro"
    INTEGRATION_TEST = "integration_test"
    ENDPOINT_TEST = "endpoint_test"
    LOG_INSPECTION = "log_inspection"
    UNIT_TEST = "unit_test"
    CODE_REVIEW = "code_review"
    NONE = "none"


@frozen
class Target:
    """A file, a folder or a definition of the repository."""

    path: str
    name: str = ""
    """A qualified definition. Empty for the whole file or folder."""

    def __str__(self) -> str:
        return f"{self.path}::{self.name}" if self.name else self.path

    def covers(self, path: str, name: str = "") -> bool:
        if not self.name:
            return self.path in ("", path) or path.startswith(self.path + "/")
        return self.path == path and (name == self.name or name.startswith(self.name + "."))


@frozen
class Reference:
    """A path as the agent spelled it, and all that it can mean. No targets: there is no such thing."""

    spelling: str
    targets: tuple[Target, ...] = ()
    tests: bool = False
    """It names tests rather than the code under test."""
    ignored: bool = False
    """It exists, but git does not track it."""


def targets_of(references: Iterable[Reference]) -> list[Target]:
    return [target for reference in references for target in reference.targets]


@frozen
class Claim:
    text: str
    statement: Statement
    declared: bool
    """It came as a declaration, with evidence and paths. Otherwise it is a closing message."""
    evidence: str = ""
    evidence_type: EvidenceType | None = None
    tested: tuple[Reference, ...] = ()
    affected: tuple[Reference, ...] = ()
    sources: tuple[Reference, ...] = ()
    read: tuple[Reference, ...] = ()
    repro: str = ""
    request: Request = NO_REQUEST

    def says(self, *kinds: ClaimKind) -> bool:
        return bool(self.statement.of(*kinds))
