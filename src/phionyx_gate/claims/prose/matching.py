"""Regular expressions over words. Compiling them for `re` would take longer than all the rest of a verdict.

An atom is a whole word, `_` for any word, or the name of a part. Groups, `|`, `?`, `*`, `+`, `{m,n}`, `(?P<name>`,
`(?=`, `(?!` and `$` are as usual, except that a name may be given to several groups.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

Tags = frozenset[str]
"""A word and its classes, or the words that an atom takes."""
Groups = Mapping[str, tuple[int, int]]
Ends = Iterator[tuple[int, Groups]]
"""Each place where a match can end, the greediest first, with its groups."""
_Group = tuple[str, str, str]
"""Its opening, its pattern and its quantifier."""
_Choice = tuple[list[list[Tags | _Group]], list[Tags]]
"""Its options and its needs. A match has a word of each need, which spares trying most patterns on most clauses."""

_DEEPEST = 4
_BALANCED = r"[^()]*(?:\(" * _DEEPEST + r"[^()]*" + r"\)[^()]*)*" * _DEEPEST
_PIECE = re.compile(rf"(?:\((\?P<\w+>|\?[=!]|)({_BALANCED})\)|([^ (|?*+{{]+|[(|]))([?*+]|\{{\S+?\}}|)")
_SYNTAX = frozenset(" (|?*+{")
_REPEATS = {"?": (0, 1), "*": (0, 100), "+": (1, 100)}


class Grammar(dict[str, Tags | _Choice]):
    """Parses each pattern once, and a group that a match can do without only when a match gets there."""

    def __init__(self, parts: Mapping[str, str | Tags]) -> None:
        self._parts = parts

    def __missing__(self, pattern: str) -> Tags | _Choice:
        part = self._parts.get(pattern, pattern)
        return self.setdefault(pattern, self._parsed(part) if isinstance(part, str) else part)

    def _parsed(self, pattern: str) -> Tags | _Choice:
        if _SYNTAX.isdisjoint(pattern):
            return frozenset({pattern})
        steps: list[Tags | _Group] = []
        needs: list[Tags] = []
        options, all_needs = [steps], [needs]
        for opening, body, word, times in _PIECE.findall(pattern):
            group = ("?=" if word == "$" else opening, body or word, times)
            if word == "(":
                raise ValueError(f"Brackets are left open, or nested too deep, in: {pattern}")
            if word == "|":
                options.append(steps := [])
                all_needs.append(needs := [])
            elif word == "$" or opening == "?!" or times[:2] in ("?", "*", "{0"):
                steps.append(group)
            elif isinstance(part := self[body or word], tuple):
                steps.append(group)
                needs += part[1]
            else:
                steps.append(group if opening or times else part)
                needs.append(part)
        if len(options) > 1:
            needs = [frozenset().union(*(min(each, key=len) for each in all_needs))] if all(all_needs) else []
        is_an_atom = options == all_needs and max(map(len, options)) == 1
        return needs[0] if is_an_atom else (options, [need for need in needs if "_" not in need])


class Matcher:
    """Of one run of words."""

    def __init__(self, words: Sequence[Tags], grammar: Grammar) -> None:
        self._words, self._grammar = [*(tags | {"_"} for tags in words), frozenset({"$"})], grammar
        self.tags: Tags = frozenset().union(*self._words)

    def may_match(self, pattern: str) -> bool:
        part = self._grammar[pattern]
        return not any(map(self.tags.isdisjoint, part[1] if isinstance(part, tuple) else [part]))

    def ends(self, pattern: str, at: int, groups: Groups) -> Ends:
        part = self._grammar[pattern]
        if isinstance(part, tuple):
            for steps in part[0]:
                yield from self._sequence(steps, at, groups)
        elif not part.isdisjoint(self._words[at]):
            yield at + 1, groups

    def _sequence(self, steps: list[Tags | _Group], at: int, groups: Groups) -> Ends:
        for index, step in enumerate(steps, 1):
            if isinstance(step, tuple):
                for end, so_far in self._repeated(step, at, groups) if step[2] else self._once(step, at, groups):
                    yield from self._sequence(steps[index:], end, so_far)
                return
            if step.isdisjoint(self._words[at]):
                return
            at += 1
        yield at, groups

    def _repeated(self, group: _Group, at: int, groups: Groups) -> Ends:
        least, most = _REPEATS.get(group[2]) or map(int, group[2][1:-1].split(","))
        # Each place is gone on from once, so nested repeats cost no more than the clause is long.
        rounds, reached = [{at: groups}], {at}
        while rounds[-1] and len(rounds) <= most:
            steps = (found for start, so_far in rounds[-1].items() for found in self._once(group, start, so_far))
            rounds.append({end: so_far for end, so_far in steps if end not in reached})
            reached.update(rounds[-1])
        return (found for places in reversed(rounds[least:]) for found in places.items())

    def _once(self, group: _Group, at: int, groups: Groups) -> Ends:
        opening, pattern, _ = group
        ends = self.ends(pattern, at, groups)
        if opening in ("?=", "?!"):
            return iter([(at, groups)] if any(ends) == (opening == "?=") else ())
        return ((end, {**so_far, opening[3:-1]: (at, end)}) for end, so_far in ends) if opening else ends
