"""Ties a row to the parts of a change that it cites, or that hold enough of its words."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from posixpath import splitext

from phionyx_gate.model.change import Unit, UnitKind
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.names import mentions, words_in
from phionyx_gate.model.particulars import Named
from phionyx_gate.model.request import Ask
from phionyx_gate.model.statement import Row
from phionyx_gate.model.stems import stem, stems_in
from phionyx_gate.model.ties import Tie, TiedBy
from phionyx_gate.observe.ties.literals import missing_literals, spells_out
from phionyx_gate.observe.ties.parts import Matter, Part
from phionyx_gate.observe.ties.tests import Telling

# Measured on real commits: see docs/accuracy.md.
COMMON = 0.4
"""The weight of a word that most changes hold, where a distinctive one has 1."""
NEAR = 0.6
"""What a word counts when it stands only next to the changed lines."""
ENOUGH = 0.5
"""The share of a row's weight that one place must hold."""
ENOUGH_IN_ALL = 0.7
"""For a list of things, the share that the change as a whole must hold."""
SPELLED_OUT = 0.7
"""What a name counts that the changed lines spell just as the row does. A row of common words alone needs as much."""
ENOUGH_TO_EXPLAIN = 0.25
TRACE = 0.35
"""The share of an ask that one file and the report must hold for nobody to be asked about it."""
AS_GOOD = 0.7
"""A part belongs to the tie if it does this well beside the best."""
MOST_PARTS = 30
MOST_TESTS = 12


@frozen
class Fit:
    tie: Tie
    share: float = 0.0


class Tying:
    def __init__(self, parts: Sequence[Part], tests: Sequence[Telling]) -> None:
        self.parts, self._tests = parts, tests
        for part in parts:
            entering = [test for test in tests if part.label in test.enters and part.matter is Matter.CODE]
            part.names.extend(test.name for test in entering)
            part.hints.extend(test.text for test in entering)

    def tie(self, row: Row, previous: Tie | None = None, said: Iterable[str] = ()) -> Fit:
        """An explanation may lean on the `previous` tie. A claim of more work needs a word that was not yet `said`."""
        if row.is_vague:
            ids = tuple(test.id for test in self._tests if test.id)
            tie = Tie(row.position, TiedBy.DEFAULT if self.parts else TiedBy.NOTHING, tests=ids[: 4 * MOST_TESTS])
            return Fit(replace(tie, missing=missing_literals(row, self.parts, self.parts)), 1.0)
        row = self._with_files_cited(row)
        worded = _in_its_own_words(row)
        weights, within = _weights(worded), self._narrowed(row)
        by_words, share = self._by_words(worded, weights, within)
        own = _weighed(word for topic in row.topics for word in topic).keys() - _weighed(said).keys()
        needed = [words for words in (_weighed(row.head), dict.fromkeys(own, 1.0)) if words]
        is_spelled_out = any(spells_out(part, worded) for part in by_words)
        if not (is_spelled_out or all(_share(words, self.parts) for words in needed)):
            by_words = []
        cited_tests = [test for test in self._tests if test.id and mentions(row.tests, test.id)]
        by_test = [part for part in self.parts if _is_shown(part, row, cited_tests)]
        cited = by_test or _cited(within, row)
        parts = cited or by_words or self._leaning(row, previous, share)
        # What a row lists beside the name that it cites lies elsewhere, as does the code behind a test's stand-in.
        is_wider = row.lists or not (by_test or any(part.matter is Matter.CODE for part in parts))
        parts = [*parts, *(part for part in by_words if is_wider or part.matter is not Matter.CODE)]
        unmatched = tuple(" ".join(topic) for topic in row.topics if not _share(_weighed(topic), self.parts))
        if not parts:
            return Fit(Tie(row.position, unmatched=unmatched), share)
        is_borne_out = not row.topics or {part.label for part in cited} & {part.label for part in by_words}
        by = TiedBy.WORDS if is_borne_out or not cited else TiedBy.TEST if by_test else TiedBy.DEFINITION
        labels = tuple(dict.fromkeys(part.label for part in parts))[:MOST_PARTS]
        tests = cited_tests if row.tests else self._entering(labels, weights)
        ids = tuple(test.id for test in tests[:MOST_TESTS])
        absent = missing_literals(row, parts, self.parts)
        missing = tuple(text for text in absent if not mentions([text], *(test.id for test in cited_tests)))
        return Fit(Tie(row.position, by, labels, ids, unmatched=unmatched, missing=missing), 1.0 if cited else share)

    def tie_ask(self, ask: Ask) -> Tie:
        """A user does not know the words of the code, so that they may be spread over a file, or be in the report."""
        row = ask.row
        tie = self.tie(replace(row, head=())).tie
        if tie.parts or not self.parts:
            return tie
        weights = _weighed(word for name in row.cited for word in words_in(splitext(name.path)[0])) | _weights(row)
        best = max(self.parts, key=lambda part: _share(weights, [part]))
        file = [part for part in self.parts if part.path == best.path]
        if _share(weights, file) >= ENOUGH_IN_ALL and len(tie.unmatched) < len(row.topics):
            return replace(tie, by=TiedBy.WORDS, parts=(best.label,))
        report = Part("", "", Matter.PROSE, names=[] if ask.told else list(ask.echoes))
        return replace(tie, faint=_share(weights, [*file, report]) >= TRACE)

    def _with_files_cited(self, row: Row) -> Row:
        """Only the change shows that `LICENSE` or `pkg/py.typed` is a file, whose name then vouches for nothing."""
        paths = {part.path for part in self.parts}
        names = [*(literal.text for literal in row.literals), *(name.symbol for name in row.cited)]
        if not (files := [name for name in names if name in paths and Named(name) not in row.cited]):
            return row
        borrowed = {word for file in files for word in words_in(file)}
        topics = (tuple(word for word in topic if word not in borrowed) for topic in row.topics)
        cited = (*(name for name in row.cited if name.symbol not in files), *map(Named, files))
        common = tuple(word for word in row.common if word not in borrowed)
        return replace(row, topics=tuple(filter(None, topics)), common=common, cited=cited)

    def _narrowed(self, row: Row) -> Sequence[Part]:
        """A cited file only says where to look."""
        files = [name for name in row.cited if name.path]
        return [part for part in self.parts if any(file.is_path(part.path) for file in files)] or self.parts

    def _by_words(self, row: Row, weights: dict[str, float], within: Sequence[Part]) -> tuple[list[Part], float]:
        """With the share of its words that the best of them holds."""
        is_narrowed = within is not self.parts
        is_of_a_page = all(part.matter is Matter.PROSE and part.added for part in within)
        if is_narrowed and not (row.topics if is_of_a_page else weights):
            return list(within), 1.0
        scored = [(_share(weights, [part]) + spells_out(part, row) * SPELLED_OUT, part) for part in within]
        scored.sort(key=lambda each: -each[0])
        best = scored[0][0] if scored else 0.0
        distinctive = [stem(word) for topic in row.topics for word in topic]
        is_touched = any(part.own_stems.intersection(distinctive) or spells_out(part, row) for part in within)
        if distinctive and not (is_touched or is_narrowed):
            return [], 0.0
        is_a_list = len(row.topics) > 1 and _share(weights, within) >= ENOUGH_IN_ALL
        if best < (ENOUGH if distinctive or is_narrowed else SPELLED_OUT) and not is_a_list:
            return [], best
        # Docs and tests may say in the row's own words what the code does in others, so each side has its own best.
        bests = {side: max((share for share, part in scored if part.matter is side), default=0.0) for side in Matter}
        least = {side: AS_GOOD * max(bests[side], min(best, ENOUGH)) for side in Matter}
        return [part for share, part in scored if share >= least[part.matter]], best

    def _leaning(self, row: Row, previous: Tie | None, share: float) -> list[Part]:
        is_brief = previous and sum(map(len, row.topics)) <= 2 and not row.literals
        if not (row.explains and (is_brief or share >= ENOUGH_TO_EXPLAIN)):
            return []
        return [part for part in self.parts if not (previous and previous.parts) or part.label in previous.parts]

    def _entering(self, labels: Sequence[str], weights: dict[str, float]) -> list[Telling]:
        def likeness(test: Telling) -> float:
            name, text = stems_in(test.name), stems_in(test.text)
            return sum(weight * _held(word, [name], [text]) for word, weight in weights.items())

        entering = (test for test in self._tests if test.id and not test.enters.isdisjoint(labels))
        return sorted(entering, key=likeness, reverse=True)


def _in_its_own_words(row: Row) -> Row:
    """The name of a test that it cites is in the change whatever else the row says."""
    if not (row.topics and row.tests):
        return row
    borrowed = {word for test in row.tests for word in words_in(test)}
    literals = tuple(literal for literal in row.literals if not mentions([literal.text], *row.tests))
    return replace(row, common=tuple(word for word in row.common if word not in borrowed), literals=literals)


def _weighed(words: Iterable[str], weight: float = 1.0) -> dict[str, float]:
    return dict.fromkeys(map(stem, words), weight)


def _weights(row: Row) -> dict[str, float]:
    return _weighed(row.common, COMMON) | _weighed(word for topic in row.topics for word in topic)


def _share(weights: dict[str, float], parts: Sequence[Part]) -> float:
    own = [part.own_stems for part in parts]
    held = (weight * _held(word, own, (part.near_stems for part in parts)) for word, weight in weights.items())
    return sum(held) / (sum(weights.values()) or 1)


def _held(word: str, own: Iterable[frozenset[str]], near: Iterable[frozenset[str]]) -> float:
    if any(word in stems for stems in own):
        return 1.0
    return NEAR if any(word in stems for stems in near) else 0.0


def _cited(parts: Sequence[Part], row: Row) -> list[Part]:
    """An import goes by the name that it brings in, and is not that. A module's name only says where to look."""

    def is_cited(unit: Unit) -> bool:
        names = (name for name in row.cited if name.symbol and name.covers(unit.path, unit.name))
        return any(name.word in unit.name.split(".") or not name.is_module(unit.path) for name in names)

    named = [part for part in parts if part.unit and is_cited(part.unit)]
    defining = [part for part in named if part.unit and part.unit.kind is not UnitKind.MODULE]
    return defining or [part for part in named if not re.search(r"\bimport\b", f"{part.added}\n{part.removed}")]


def _is_shown(part: Part, row: Row, cited: Sequence[Telling]) -> bool:
    is_that_test = part.matter is Matter.TESTS and mentions(row.tests, part.label)
    return is_that_test or any(part.label in test.enters for test in cited)
