"""Paths, however an agent spells them."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Protocol

from phionyx_gate.model.claim import Reference, Target

NOTHING = frozenset({"", "-", "none", "n/a", "na", "null"})
WRAPPING = " \t\r\n\ufeff\u00a0`'\"“”‘’"
LONGEST = 1000
PACKAGE_FILES = frozenset({"__init__", "index", "mod"})

_SEPARATOR = re.compile(r"[,;\n](?![^\[\]()]{0,200}[\])])")
_ARGUMENTS = re.compile(r"\s*(\(.*\)|\[.*\])$")
_LINE = re.compile(r"L?(\d{1,9})(?:[-:]L?\d+)*")
_MEMBER = re.compile(r"::|:|#")


class Catalog(Protocol):
    """The repository before and after the change, as far as paths need it."""

    @property
    def changed(self) -> Collection[str]: ...

    def files(self) -> Collection[str]: ...

    def locate(self, path: str) -> str | None:
        """The file or folder that an absolute or relative path names, from the root."""

    def members(self, path: str, name: str) -> Sequence[str] | None:
        """The definitions of a file that go by a name. None when the file is not parsed."""

    def member_at(self, path: str, line: int) -> str | None:
        """The function on a line, "" outside any, None past the end of the file."""

    def mentioning(self, word: str) -> Sequence[str]: ...

    def holds_tests(self, target: Target) -> bool: ...

    def is_ignored(self, path: str) -> bool: ...


def resolve_all(given: str | Iterable[str] | None, catalog: Catalog) -> tuple[Reference, ...]:
    """Reads a list, or one string that holds a list."""
    spellings = (
        spelling for item in ([given] if isinstance(given, str) else given or ()) for spelling in _split(item, catalog)
    )
    return tuple(resolve(spelling, catalog) for spelling in dict.fromkeys(spellings))


def resolve(spelling: str, catalog: Catalog) -> Reference:
    targets = tuple(dict.fromkeys(_targets(spelling, catalog))) if len(spelling) <= LONGEST else ()
    return Reference(
        spelling[:LONGEST],
        targets,
        tests=any(catalog.holds_tests(target) for target in targets),
        ignored=bool(targets) and all(catalog.is_ignored(target.path) for target in targets),
    )


def _split(text: str, catalog: Catalog) -> Iterator[str]:
    text = text.strip(WRAPPING)
    if text and len(text) <= LONGEST and catalog.locate(text) is not None:
        yield text
        return
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    for piece in _SEPARATOR.split(text):
        spelling = piece.strip(WRAPPING).removeprefix("- ")
        words = spelling.split()
        if 1 < len(words) < 100 and all("/" in word and _targets(word, catalog) for word in words):
            yield from words
        elif spelling.lower() not in NOTHING:
            yield spelling


def _targets(spelling: str, catalog: Catalog) -> list[Target]:
    if (exact := catalog.locate(spelling)) is not None:
        return [Target(exact)]
    text = re.sub(r"/+", "/", spelling.removeprefix("file://").replace("\\", "/"))
    text = _ARGUMENTS.sub("", text.rstrip(".:"))
    head, *rest = _MEMBER.split(text, maxsplit=1)
    member = rest[0].strip().replace("::", ".") if rest else ""
    if paths := _paths(head.strip(), catalog):
        return [target for path in paths for target in _within(path, member, catalog)]
    return [] if "/" in head else _dotted([part for part in re.split(r"::|[.:#]", text) if part], catalog)


def _paths(text: str, catalog: Catalog) -> list[str]:
    if not text:
        return []
    if (exact := catalog.locate(text)) is not None:
        return [exact]
    if "/" not in text and "." not in text:
        return []
    tail = "/" + posixpath.normpath(text).lower()

    def matching(files: Iterable[str]) -> list[str]:
        if "*" in tail:
            return [path for path in files if fnmatchcase("/" + path.lower(), "*" + tail.replace("**/", "*"))]
        return [path for path in files if ("/" + path.lower()).endswith(tail)]

    return matching(catalog.changed) or matching(catalog.files())


def _within(path: str, member: str, catalog: Catalog) -> list[Target]:
    if not member:
        return [Target(path)]
    if line := _LINE.fullmatch(member):
        name = catalog.member_at(path, int(line[1]))
        return [] if name is None else [Target(path, name)]
    names = catalog.members(path, member)
    return [Target(path)] if names is None else [Target(path, name) for name in names]


def _dotted(parts: list[str], catalog: Catalog) -> list[Target]:
    """`pkg.module`, `pkg.module.Class.method`, `Class.method` or a bare name. Changed files are likeliest."""
    if not parts or not all(re.fullmatch(r"[\w$ >-]+", part) for part in parts):
        return []
    return (
        _in_modules(parts, catalog.changed, catalog)
        or _defined(parts, catalog.changed, catalog)
        or _in_modules(parts, catalog.files(), catalog)
        or _defined(parts, catalog.mentioning(parts[-1]), catalog)
    )


def _in_modules(parts: list[str], files: Collection[str], catalog: Catalog) -> list[Target]:
    for length in range(min(len(parts), 12), 0, -1):
        module, member = "/" + "/".join(parts[:length]), ".".join(parts[length:])
        found = [t for path in files if _module_of(path).endswith(module) for t in _within(path, member, catalog)]
        if not member:
            found += [
                Target(("/" + path).rpartition(module + "/")[0][1:] + module)
                for path in files
                if module + "/" in "/" + path
            ]
        if found:
            return [Target(target.path.lstrip("/"), target.name) for target in found]
    return []


def _module_of(path: str) -> str:
    folder, _, name = ("/" + posixpath.splitext(path)[0]).rpartition("/")
    return folder if name in PACKAGE_FILES else f"{folder}/{name}"


def _defined(parts: list[str], files: Iterable[str], catalog: Catalog) -> list[Target]:
    return [Target(path, name) for path in files for name in catalog.members(path, ".".join(parts)) or ()]
