"""Patterns over the words of a clause, and the parts that they share. The other capitals are classes of tokens."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from phionyx_gate.claims.prose.matching import Grammar, Groups, Matcher, Tags
from phionyx_gate.claims.prose.names import could_be_prose, named
from phionyx_gate.claims.prose.tokens import NAMES, TOOLS, Phrase, Token
from phionyx_gate.claims.prose.words import content, grammar, names, words, work

_MARKS = frozenset(",-:(")
_LINKS = grammar.PREPOSITIONS | grammar.RELATIVES
_UNREAL = grammar.NEGATIONS | grammar.HEDGES | grammar.HISTORY
_PARTS: dict[str, str | Tags] = {
    "DET": grammar.DETERMINERS,
    "ADVERB": grammar.ADVERBS,
    "AUX": grammar.AUXILIARIES,
    "MODAL": grammar.MODALS,
    "NOT": grammar.NEGATIONS,
    "IF": grammar.CONDITIONS,
    "INSTRUCTION": grammar.INSTRUCTIONS,
    "HEDGE": grammar.HEDGES,
    "UNREAL": _UNREAL,
    "MARK": _MARKS,
    "LINK": _LINKS,
    "BE": "(is | are | was | were | (has|have) ADVERB* been) ADVERB*",
    "AUTHOR": "ADVERB* (i | we | (the | my)? SUBAGENT)? ADVERB* (have|has)? ADVERB*",
    "FULL_STOP": (
        "(and ADVERB? (changed | modified | removed | deleted | pushed | staged | created | added | skipped))?"
        " (ADVERB | yet | at all | in this (pr | change | commit | turn | session) | (to | in) the (repo | project))* $"
    ),
    "SUBAGENT": grammar.DELEGATES,
    # A word of a noun phrase, and one that may also link such phrases.
    "WORD": "(?! LINK | MARK | AUX | UNREAL | and | i | we | you) _",
    "NOUNS": "(?! MARK | AUX | UNREAL | RELATIVE | i | we | you) _",
    "RELATIVE": grammar.RELATIVES,
    "HEAD": "(?= $ | LINK | MARK | ADVERB | AUX | and | ANYNAME | QUOTE | REF | NUM | ING | PAST | BAD | unchanged)",
    "ANYNAME": NAMES | TOOLS,
    "NAME": words("FILE SYMBOL"),
    "KIND": names.KINDS,
    "LOCAL": names.LOCAL_NAMES,
    "PLAIN": "(?! ANYNAME | QUOTE | non | fake | mock | dummy | temporary | unlike | example | vs) WORD",
    "THING": "PLAIN{0,5} (KIND (MARK|and))? NAME KIND{0,2}",
    "AND": "and (?= (the|a|an|its|their|new|old|unused|private|KIND){0,3} NAME)",
    "THINGS": "THING (AND THING)*",
    "STOP": "(?= $ | LINK | MARK | ADVERB | REF | NAME | unchanged | containing | everywhere | and)",
    "END": "STOP (?! AND | and PLAIN{0,2} CODE)",
    "TESTS": words("test tests spec specs suite suites doctest doctests testcases TEST TESTFILE"),
    "PASS": words("pass passes passed passing green succeed succeeds succeeded succeeding"),
    "FAIL": words("fail fails failing failed red broken erroring errored BAD"),
    "FAILURE": words("failure failures"),
    "FIX": work.FIXING,
    "ADD": work.ADDING,
    "TIDY": work.TIDYING,
    "REMOVE": work.REMOVING,
    "EDIT": work.EDITING,
    "MEND": work.MENDING,
    "ENABLE": work.ENABLING,
    "DID": frozenset(work.PAST),
    "DOES": frozenset(work.PRESENT),
    "DO": work.IMPERATIVES,
    "FINISHED": work.FINISHED,
    "DEFECT": work.DEFECTS,
    "FEATURE": work.FEATURES,
    "INTERFACE": work.INTERFACE,
    "HELD": work.HELD_FAST,
    "TALK": work.TALK,
    "DOCS": work.DOCS,
    "LAYOUT": work.LAYOUT,
    "OUTSIDE": work.OUTSIDE_THINGS,
    "PLACE": work.OUTSIDE_PLACES,
    "INVENTORY": content.INVENTORY,
}
_GRAMMAR = Grammar(_PARTS)


class Match(NamedTuple):
    phrase: Phrase
    start: int
    end: int
    groups: Groups

    def __call__(self, group: str = "") -> Phrase:
        """The tokens of a group, or of the whole match."""
        return self.phrase[slice(*self.groups.get(group, (0, 0)))] if group else self.phrase[self.start : self.end]


def match(tokens: Phrase, *patterns: str) -> Match | None:
    """The first of the patterns that the tokens begin with."""
    return _first(tokens, patterns, range(1))


def search(tokens: Phrase, *patterns: str) -> Match | None:
    """The first of the patterns that the tokens hold, at its first place."""
    return _first(tokens, patterns, range(len(tokens)))


def search_all(tokens: Phrase, *patterns: str) -> Iterator[Match]:
    while found := search(tokens, *patterns):
        yield found
        tokens = tokens[found.end :]


def before(tokens: Phrase, pattern: str) -> Phrase:
    """All of them, if they do not hold the pattern."""
    found = search(tokens, pattern)
    return tokens[: found.start] if found else tokens


def has(tokens: Phrase, wanted: str | Tags) -> bool:
    """Whether any of the words, given as a set or with spaces between, is among the tokens."""
    return not _matcher(tuple(tokens)).tags.isdisjoint(wanted.split() if isinstance(wanted, str) else wanted)


def _first(tokens: Phrase, patterns: tuple[str, ...], starts: range) -> Match | None:
    if not tokens:
        return None
    matcher = _matcher(tuple(tokens))
    for pattern in filter(matcher.may_match, patterns):
        for start in starts:
            for end, groups in matcher.ends(pattern, start, {}):
                return Match(tokens, start, end, groups)
    return None


@lru_cache(maxsize=64)
def _matcher(tokens: tuple[Token, ...]) -> Matcher:
    return Matcher(list(map(_tags, tokens)), _GRAMMAR)


@lru_cache(maxsize=1024)
def _tags(token: Token) -> Tags:
    word = token.word
    if name := named(token):
        # A bare GitHub is as likely a product as a name of the code.
        also = token.text.lower() if could_be_prose(token) else "DOTFILE" if name.path[:1] == "." else word
        return frozenset({word, "SYMBOL" if name.symbol else "FILE", also})
    ending = "PAST" if word.endswith("ed") else "ING" if word.endswith("ing") and len(word) > 5 else word
    return frozenset({word, "FIGURE" if word.lstrip("$v~")[:1].isdigit() else ending})
