"""The parts of a change, each with the words that it holds."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import field, replace
from enum import Enum, auto
from functools import cached_property
from posixpath import basename, dirname

from phionyx_gate import known
from phionyx_gate.model.change import Change, ChangedFile, FileKind, Purpose, Span, Status, Unit, UnitKind
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.stems import stems_in
from phionyx_gate.observe.git.repository import Repository

MOST_FILES = 300
MOST_BYTES = 2**19
"""Past these limits a file is known by its names alone."""
PASSAGE = 60
"""Changed lines that count as one place. Over a longer stretch, words would meet by chance."""
CONTEXT = 4

_COMMENT = r'(?m)^\s*(#|//|/?\*+)|  # |; // |"""'
_SKIP = "(?m)" + "|".join(toolchain.skip for toolchain in known.RUNNABLE)


class Matter(Enum):
    CODE = auto()
    TESTS = auto()
    PROSE = auto()
    """Docs, comments and layout."""


@frozen
class Part:
    label: str
    path: str
    matter: Matter
    unit: Unit | None = None
    added: str = ""
    removed: str = ""
    around: str = ""
    """The whole of its definition, or the lines next to the changed ones."""
    names: list[str] = field(default_factory=list)
    """What it goes by, and the names of the tests that enter it."""
    hints: list[str] = field(default_factory=list)
    """The text of those tests."""

    @cached_property
    def own_stems(self) -> frozenset[str]:
        return stems_in(" ".join([*self.names, self.added, self.removed]))

    @cached_property
    def near_stems(self) -> frozenset[str]:
        return stems_in(" ".join([dirname(self.path), self.around, *self.hints]))

    @property
    def adds_a_skip(self) -> bool:
        """To a test that was there, or to what supports the tests."""
        if not (self.unit and self.unit.in_tests) or (self.unit.is_test and self.unit.status is Status.ADDED):
            return False
        return len(re.findall(_SKIP, self.added)) > len(re.findall(_SKIP, self.removed))


def parts_of(repo: Repository, change: Change) -> list[Part]:
    read = sorted(change.files, key=lambda file: file.purpose is Purpose.GENERATED)[:MOST_FILES]
    sources = repo.read((blob for file in read for blob in (file.old_blob, file.blob) if blob), MOST_BYTES)

    def lines(blob: str | None) -> list[str]:
        source = sources.get(blob or "", b"")
        return [] if b"\0" in source else source.decode(errors="replace").split("\n")

    origins = {file.path: file.old_blob for file in change.files}
    return [
        part
        for file in change.files
        for part in _parts_of_file(file, lines(origins.get(file.moved_from or file.path)), lines(file.blob))
    ]


def _parts_of_file(file: ChangedFile, old: list[str], new: list[str]) -> Iterator[Part]:
    """The innermost definition takes each changed line. What none takes is a comment, or layout."""
    free_old, free_new = dict(enumerate(old, 1)), dict(enumerate(new, 1))
    title = basename(file.path) if file.kind in (FileKind.SOURCE, FileKind.TEST) else file.path
    for unit in sorted(file.units, key=lambda unit: unit.kind is not UnitKind.FUNCTION):
        is_whole = unit.kind is UnitKind.FILE
        before, after = _taken(free_old, unit.old_span, is_whole), _taken(free_new, unit.span, is_whole)
        matter, kind = (Matter.TESTS, "test") if unit.in_tests else (Matter.CODE, "")
        blank = Part(unit.label, file.path, matter, unit, names=[title, unit.name, kind, unit.part or ""])
        yield from _passages(blank, before, after, new if is_whole else None)
    kind = "docs documentation" if file.kind is FileKind.DOCS else "comment docstring format lint style whitespace"
    rest = _passages(Part(file.path, file.path, Matter.PROSE, names=[title, kind]), free_old, free_new, new)
    yield from (part for part in rest if part.added or part.removed or not file.units)


def _taken(free: dict[int, str], span: Span | None, is_whole: bool) -> dict[int, str]:
    numbers: Iterable[int] = list(free) if is_whole else range(span.first, span.last + 1) if span else ()
    return {number: free.pop(number) for number in numbers if number in free}


def _passages(blank: Part, before: dict[int, str], after: dict[int, str], file: list[str] | None) -> Iterator[Part]:
    added, removed = _beyond(after, before), _beyond(before, after)
    for start in range(0, max(len(added), len(removed), 1), PASSAGE // 2):
        if start and start + PASSAGE // 2 >= max(len(added), len(removed)):
            return
        new, old = added[start : start + PASSAGE], removed[start : start + PASSAGE]
        if file is None and len(after) <= 4 * PASSAGE:
            around = list(after.values())
        else:
            near = {at for number in new for at in range(number - CONTEXT, number + CONTEXT + 1)}
            around = [after[number] for number in sorted(near) if number in after]
        gained, lost = "\n".join(after[at] for at in new), "\n".join(before[at] for at in old)
        names = [*blank.names, _heading_over(new[0], file) if new and file else ""]
        names += ["comment docstring"] * bool(re.search(_COMMENT, f"{gained}\n{lost}"))
        yield replace(blank, added=gained, removed=lost, around="\n".join(around), names=names, hints=[])


def _heading_over(number: int, file: list[str]) -> str:
    """A section of a page or of a file of settings is to its lines what a definition is to code."""
    return next((line for line in reversed(file[:number]) if re.match(r"##+ \w|\[[\w.-]+\]", line)), "")


def _beyond(these: dict[int, str], those: dict[int, str]) -> list[int]:
    """The numbers of the lines that the other side lacks, wherever they stand and however they are indented."""
    spare = Counter(line.strip() for line in those.values())
    found = []
    for number, line in these.items():
        spare[line.strip()] -= 1
        found += [number] if spare[line.strip()] < 0 and line.strip() else []
    return found
