"""Which of the new tests took over from an old test that fails on the new code."""

import re
from functools import cached_property

from phionyx_gate.model.runs import Outcome, Successor, TestEdit
from phionyx_gate.model.statement import TestPart
from phionyx_gate.observe.matrix.cell import file_of
from phionyx_gate.observe.matrix.cells import Cells
from phionyx_gate.observe.matrix.edits import Edits
from phionyx_gate.observe.source.contrast import Contrast, contrast_files, contrast_tests
from phionyx_gate.observe.source.outline import Definition
from phionyx_gate.observe.toolchains.protocol import Result

ALIKE = 0.45
"""The share of names and literals that a test has in common with its renamed and edited self."""
MOST_VALUES = 12
_ERROR = re.compile(r"\b(?!Assertion)[A-Z]\w*(?:Error|Exception|Warning)\b")
_TELLING = (Outcome.FAILED, Outcome.NOT_RUN, Outcome.ABSENT, Outcome.SKIPPED, Outcome.PASSED)


class Successors:
    def __init__(self, cells: Cells, edits: Edits) -> None:
        self.cells, self.edits = cells, edits

    def of(self, old: Result, edits: tuple[TestEdit, ...]) -> Successor | None:
        """The same function with any parameters, or else a new one that is like it. It passes on the new code."""
        before = self.edits.as_it_was(old)
        candidates = self._by_function.get(function_of(old.id)) or self._look_alikes(old, before)
        if before and self.cells.new_on_new.outcome(old.id) is Outcome.ABSENT:
            candidates = [*candidates, *self._meeting_its_error(old, before)]
        if not candidates:
            return None
        new = min(candidates, key=lambda test: (_TELLING.index(self._on_old_code(test)), test.id != old.id))
        after = self.edits.as_it_is(new)
        contrast = (before and after and contrast_tests(before, after)) or self._contrast_in_support(edits)
        values = sorted(before.literals ^ after.literals) if before and after else []
        old_text, new_text = contrast or ("", "")
        return Successor(new.id, self._on_old_code(new), old_text, new_text, tuple(values[:MOST_VALUES]))

    def _on_old_code(self, test: Result) -> Outcome:
        return self.cells.new_on_old.outcome(test.id)

    def _look_alikes(self, old: Result, before: Definition | None) -> list[Result]:
        if before is None:
            return []
        return [new for new, after in self._newcomers if _is_alike(before, after, same_file=new.path == old.path)]

    def _meeting_its_error(self, old: Result, before: Definition) -> list[Result]:
        """A restriction is lifted: the old test misses an error, and a new one beside it meets that on the old code."""
        missed = self.cells.old_on_new.result(old.id)
        errors = set(_ERROR.findall(missed.message if missed else "")) & before.names
        beside = (new for new, _ in self._newcomers if new.path == old.path)
        results = ((new, self.cells.new_on_old.result(new.id)) for new in beside)
        return [new for new, on_old in results if on_old and errors & set(_ERROR.findall(on_old.message))]

    def _contrast_in_support(self, edits: tuple[TestEdit, ...]) -> Contrast | None:
        """Of a golden file, or of the table or helper that holds the test's values."""
        for edit in sorted(edits, key=lambda edit: edit.part is not TestPart.SNAPSHOT):
            old, new = self.edits.old.read(edit.path), self.edits.new.read(edit.path)
            if old and new and (contrast := self._contrast_of_definition(edit) or contrast_files(old, new)):
                return contrast
        return None

    def _contrast_of_definition(self, edit: TestEdit) -> Contrast | None:
        outlines = self.edits.old.outline(edit.path), self.edits.new.outline(edit.path)
        found = [d for outline in outlines if outline for d in outline.definitions if d.name == edit.name]
        return contrast_tests(*found) if len(found) == 2 else None

    @cached_property
    def _by_function(self) -> dict[str, list[Result]]:
        found: dict[str, list[Result]] = {}
        for test in self.cells.new_on_new.that(Outcome.PASSED):
            found.setdefault(function_of(test.id), []).append(test)
        return found

    @cached_property
    def _newcomers(self) -> list[tuple[Result, Definition]]:
        as_they_were = self.cells.old_on_new
        passing = self.cells.new_on_new.that(Outcome.PASSED)
        new = (test for test in passing if test.id not in as_they_were.results and self.edits.is_written(test))
        return [(test, found) for test in new if (found := self.edits.as_it_is(test))]


def function_of(test: str) -> str:
    """A test's id without its parameters or its subtest."""
    return f"{file_of(test)}::" + re.split(r"[\[/]", test.partition("::")[2])[0]


def _is_alike(old: Definition, new: Definition, *, same_file: bool) -> bool:
    if same_file and old.name == new.name:
        return True
    had, has = ((each.names | each.literals) - each.binds for each in (old, new))
    return len(had & has) > ALIKE * len(had | has)
