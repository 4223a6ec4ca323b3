"""Users' text, made to stay text."""

import re

_BREAKS = "[\t\n\r\u2028\u2029]+"
_MARKUP = r"[\\`*\[\]<>|~#!&$]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?:(?<=^\d)|(?<=^\d\d))[.)](?= )"
# Hosts turn these into links and notifications whatever is escaped. A word joiner in between stops that.
_LINKS = r"(?i)(?<=@)(?=\w)|(?<=:)(?=//)|(?<=www)(?=\.)|(?<=#)(?=\d)"


def plain(text: str) -> str:
    """One line, with control characters, direction marks and undecodable bytes spelled out."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else _spelled(c) for c in re.sub(_BREAKS, " ", text))


def markdown(text: str) -> str:
    """One line that Markdown shows as it is, in a table too."""
    return re.sub(_LINKS, "&#8288;", re.sub(_MARKUP, r"\\\g<0>", plain(text).strip()))


def _spelled(character: str) -> str:
    if "\udc80" <= character <= "\udcff":
        return f"\\x{ord(character) - 0xDC00:02x}"
    if character in "\u00a0\u202f\u3000":
        return " "
    # Joiners shape emoji and several scripts, and move nothing.
    return character if character in "\u200c\u200d" else ascii(character)[1:-1]
