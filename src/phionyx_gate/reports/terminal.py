"""Reports for a terminal. A line is pieces of text with a tone each, so no text is ever read as markup."""

import os
import sys
from collections.abc import Iterable
from typing import TextIO

from phionyx_gate.model.phrasing import shortened
from phionyx_gate.reports.text import plain

Line = list[tuple[str, str]]
_COLOURS = {
    **dict.fromkeys(("green", "pass", "verified", "proven", "holds", "found"), "green"),
    **dict.fromkeys(("yellow", "regenerate", "deepen", "unchecked"), "yellow"),
    **dict.fromkeys(("red", "reject", "stopped", "false"), "red"),
    "overruled": "blue",
}
_BOLD, _DIM = ("bold", "reject", "stopped", "false"), ("note", "none")


def show(lines: Iterable[Line], stream: TextIO | None = None) -> None:
    """In colour on a terminal, unless NO_COLOR is set."""
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    has_colour = stream.isatty() and os.environ.get("TERM") != "dumb" and not os.environ.get("NO_COLOR")

    def shown(text: str, tone: str) -> str:
        safe = shortened(plain(text), 400).encode(encoding, "backslashreplace").decode(encoding)
        if not (has_colour and safe and tone):
            return safe
        from click import style

        return style(safe, _COLOURS.get(tone), bold=tone in _BOLD or None, dim=tone in _DIM or None)

    for line in lines:
        print("".join(shown(*piece) for piece in line), file=stream)
    stream.flush()
