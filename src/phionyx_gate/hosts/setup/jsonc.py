"""Adds to and removes from JSON with comments and trailing commas, and leaves every other character as it is."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from phionyx_gate.hosts.adapters.host import member
from phionyx_gate.hosts.setup.edits import read

Address = tuple[str | int, ...]

# A string that is never closed is taken whole too, or each quote in it would start the search anew.
_STRING = r'"(?>(?:[^"\\\n]|\\.)*)"?'
_COMMENT = re.compile(rf"({_STRING})|//[^\r\n]*|/\*.*?(?:\*/|\Z)|\A\ufeff", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|(?<=[^\[{{,\s])\s*+,(?=\s*+[\]}}])")
_TOKEN = re.compile(rf'{_STRING}|[\[\]{{}}]|[^\s\[\]{{}},:"]+')


@dataclass
class _Node:
    start: int
    """Of its key, in an object."""
    opening: int
    end: int
    children: dict[str | int, "_Node"] = field(default_factory=dict)
    last: "_Node | None" = None


def loads(text: str) -> Any:
    """Raises ValueError, with the line, for what is not JSON."""
    return json.loads(_blank(_TRAILING_COMMA, _blank(_COMMENT, text)))


def setting_at(path: Path, *address: str | int) -> object:
    """None also where the file is missing, or is no JSON."""
    with suppress(OSError, ValueError, RecursionError):
        return member(loads(read(path) or ""), *address)
    return None


def with_root(text: str) -> str:
    """An empty object for a file that holds no value."""
    if _blank(_COMMENT, text).strip():
        return text
    return text + ("\n" if text.rpartition("\n")[2].strip("\ufeff") else "") + "{}\n"


def put(text: str, address: Sequence[str | None], value: object) -> str:
    """As `add`, with the key at the end of the address. It makes the objects and the array that are missing."""
    *above, key = address
    parent = tuple(filter(None, above))
    if member(loads(text), *parent) is None:
        return put(text, parent, [value] if key is None else {key: value})
    return add(text, parent, key, value)


def add(text: str, address: Address, key: str | None, value: object) -> str:
    """Adds a last member to the object at that address, or with no key a last item to the array."""
    bare = _blank(_COMMENT, text)
    parent = _find(bare, address)
    close, last = parent.end - 1, parent.last
    newline = "\r\n" if "\r\n" in text else "\n"
    unit = next(iter(re.findall(r'(?m)^[ \t]+(?=")', bare)), "  ")
    label = "" if key is None else f"{json.dumps(key)}: "
    trailing = "," if last and "," in bare[last.end : close] else ""
    at = len(text[:close].rstrip())
    if last and "\n" not in text[parent.opening : close]:
        added = f" {label}{json.dumps(value)}{trailing}"
    else:
        outer = _indent(text, parent.opening)
        inner = _indent(text, last.start) if last and "\n" in text[parent.opening : last.start] else outer + unit
        lines = f"{label}{json.dumps(value, indent=unit)}{trailing}".split("\n")
        added = "".join(newline + inner + line for line in lines) + ("" if "\n" in text[at:close] else newline + outer)
    if last and not trailing:
        return f"{text[: last.end]},{text[last.end : at]}{added}{text[at:]}"
    return text[:at] + added + text[at:]


def remove(text: str, address: Address) -> str:
    bare = _blank(_COMMENT, text)
    parent, node = _find(bare, address[:-1]), _find(bare, address)
    start, end = len(text[: node.start].rstrip()), node.end
    after = bare[end : parent.end - 1].lstrip()
    if after.startswith(","):
        comma = bare.index(",", end)
        rest = text[end:comma] + text[comma + 1 :]
    else:
        rest = text[end:]
        if bare[:start].rstrip().endswith(","):
            comma = bare.rindex(",", 0, start)
            text = text[:comma] + text[comma + 1 :]
            start -= 1
    head = text[:start]
    if len(head) - 1 == parent.opening and rest.lstrip()[:1] in ("]", "}"):
        return head + rest.lstrip()
    # What followed on the same line must not end up inside a comment on the line before.
    shares_line = rest.partition("\n")[0].strip() and "//" in head.rpartition("\n")[2]
    return head + (("\r\n" if "\r\n" in text else "\n") if shares_line else "") + rest


def _blank(pattern: re.Pattern[str], text: str) -> str:
    """Spaces in place of each match that is no string, so that offsets and line numbers hold."""
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)


def _find(bare: str, address: Address) -> _Node:
    top = _Node(0, -1, len(bare))
    path, key = [top], None
    for token in _TOKEN.finditer(bare):
        parent = path[-1]
        if token[0] in ("]", "}"):
            path.pop().end = token.end()
        elif parent is not top and bare[parent.opening] == "{" and key is None:
            key = token
        else:
            parent.last = _Node((key or token).start(), token.start(), token.end())
            parent.children[json.loads(key[0]) if key else len(parent.children)] = parent.last
            key = None
            if token[0] in ("[", "{"):
                path.append(parent.last)
    node = top.children[0]
    for step in address:
        node = node.children[step]
    return node


def _indent(text: str, offset: int) -> str:
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    return line[: len(line) - len(line.lstrip(" \t"))]
