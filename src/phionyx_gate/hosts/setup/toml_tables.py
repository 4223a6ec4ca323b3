"""Adds one table to TOML and removes it, and proves by parsing that nothing else has changed.

The table goes at the end as plain text. tomlkit would put it among the others, where it swallows the comments and
even the keys that follow, so it is asked only when the section is an inline table.
"""

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

BOM = "\ufeff"


def loads(text: str) -> dict[str, Any]:
    return tomllib.loads(text.removeprefix(BOM))


def add(text: str, section: str, name: str, table: Mapping[str, object]) -> str:
    gap = "" if not text.removeprefix(BOM) else "\n" if text.endswith("\n") else "\n\n"
    added = gap + tomlkit.dumps({section: {name: dict(table)}})
    return _proved(text, text + added.replace("\n", "\r\n" if "\r\n" in text else "\n"), section, name, table)


def remove(text: str, section: str, name: str) -> str:
    header = rf"\[{re.escape(section)}\.{re.escape(name)}[\].].*"
    lines = re.compile(rf"(?m)(?:^\r?\n)?(?:^|(?<={BOM})){header}\n?(?:[ \t]*[^\s#\[].*\n?)*")
    return _proved(text, lines.sub("", text), section, name, None)


def _proved(text: str, edited: str, section: str, name: str, table: Mapping[str, object] | None) -> str:
    before = loads(text)
    others = {key: value for key, value in before.get(section, {}).items() if key != name}
    wanted = {**before, section: others if table is None else {**others, name: table}}

    def holds(candidate: str) -> bool:
        with suppress(ValueError):
            return {section: {}, **loads(candidate)} == wanted
        return False

    if holds(edited):
        return edited
    with suppress(TOMLKitError, KeyError):
        document: Any = tomlkit.parse(text.removeprefix(BOM))
        if table is None:
            del document[section][name]
        else:
            document[section][name] = table
        if holds(edited := BOM * text.startswith(BOM) + tomlkit.dumps(document)):
            return edited
    raise ValueError(f"[{section}.{name}] cannot be edited without changing other settings")
