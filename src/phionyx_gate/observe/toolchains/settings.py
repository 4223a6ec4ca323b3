"""Reads and mends the TOML and INI files that several tools share."""

import re
from typing import Any

_SECTION_START = r"(?m)^(?=\[[\[\w])"


def setting(name: str, text: str, key: str) -> Any:
    """The value at a dotted key of TOML, or a section of INI. None when the file lacks it, or does not parse."""
    if not name.endswith(".toml"):
        return _ini_section(text, key)
    import tomllib

    try:
        value: Any = tomllib.loads(text)
        for part in key.split("."):
            value = value[part]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    return value


def with_old_sections(heading: str, before: str, now: str, informing: str = "(?!)") -> str:
    """`now`, with the sections of `before` under such headings, unless they differ only in `informing` lines."""
    old, new = (list(filter(None, re.split(_SECTION_START, text))) for text in (before, now))
    old_own, new_own = ([section for section in side if re.match(heading, section)] for side in (old, new))

    def strictness(sections: list[str]) -> list[str]:
        lines = (line.strip() for section in sections for line in section.split("\n")[1:])
        return [line for line in lines if line and not line.startswith("#") and not re.match(informing, line)]

    if strictness(old_own) == strictness(new_own):
        return now
    return "".join(section.rstrip("\n") + "\n" for section in (*(it for it in new if it not in new_own), *old_own))


def without_new(pattern: str, before: str, now: str) -> str:
    """`now`, without the matches that `before` does not have."""
    old = {found[0] for found in re.finditer(pattern, before)}
    return re.sub(pattern, lambda found: found[0] if found[0] in old else "", now)


def _ini_section(text: str, name: str) -> dict[str, str] | None:
    import configparser

    parser = configparser.RawConfigParser(strict=False, allow_no_value=True)
    try:
        parser.read_string(text)
        return dict(parser.items(name))
    except (configparser.Error, AttributeError):
        return None
