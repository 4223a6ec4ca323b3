"""What `doctor` finds of one link."""

from dataclasses import dataclass
from enum import StrEnum


class Health(StrEnum):
    OK = "ok"
    NOTE = "note"
    """It works with less than it could, or cannot be told from here."""
    BROKEN = "broken"


@dataclass(frozen=True)
class Diagnosis:
    link: str
    health: Health
    detail: str
    fix: str = ""
