"""Reports for a terminal. A line is pieces of text with a tone each, so no text is ever read as markup."""

import os
import sys
from collections.abc import Iterable
from typing import TextIO

from phionyx_gate.model.phrasing import shortened
from phionyx_gate.reports.text import plain

Line = list[tuple[str, str]]
_STYLES = {
    **dict.fromkeys(("green", "pass", "verified", "proven", "holds", "found"), "32"),
    **dict.fromkeys(("yellow", "regenerate", "deepen", "unchecked"), "33"),
    **dict.fromkeys(("reject", "stopped", "false"), "1;31"),
    **dict.fromkeys(("note", "none"), "2"),
    "overruled": "34",
    "red": "31",
    "bold": "1",
}
"""The ANSI code of each tone."""


def show(lines: Iterable[Line], stream: TextIO | None = None) -> None:
    """In colour on a terminal, unless NO_COLOR is set."""
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    has_colour = stream.isatty() and os.environ.get("TERM") != "dumb" and not os.environ.get("NO_COLOR")

    def shown(text: str, tone: str) -> str:
        safe = shortened(plain(text), 400).encode(encoding, "backslashreplace").decode(encoding)
        return f"\x1b[{_STYLES[tone]}m{safe}\x1b[0m" if has_colour and safe and tone in _STYLES else safe

    for line in lines:
        print("".join(shown(*piece) for piece in line), file=stream)
    stream.flush()
