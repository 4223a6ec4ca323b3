"""A claim, as a declaration or a closing message puts it to the gate."""

from collections.abc import Iterable
from dataclasses import field
from enum import StrEnum

from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.particulars import Named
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
class Target(Named):
    """A name that was looked up, so that its path starts at the root. An empty one is the root itself."""

    symbol: str = field(default="", metadata={"key": "name"})

    def is_path(self, path: str) -> bool:
        return self.path in ("", path) or path.startswith(f"{self.path}/")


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
