"""Wording that several answers share."""

from collections.abc import Iterable


def listed(names: Iterable[str], most: int = 2) -> str:
    distinct = list(dict.fromkeys(names))
    return ", ".join(distinct[:most]) + (f" and {len(distinct) - most} more" if distinct[most:] else "")
