"""Wording that several findings share."""

from collections.abc import Sequence

from phionyx_gate.model.runs import TestRow


def listed(names: Sequence[str], most: int = 3) -> str:
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest} more" if rest > 0 else "")


def failure(row: TestRow) -> str:
    return f" ({row.failure.message})" if row.failure and row.failure.message else ""


def title(row: TestRow) -> str:
    return row.name or "the suite"
