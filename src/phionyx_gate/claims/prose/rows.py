"""What a row is about, taken from its words with no regard to their meaning."""

import re
from collections.abc import Iterator, Sequence

from phionyx_gate.claims.prose.mood import Clause
from phionyx_gate.claims.prose.names import all_named, could_be_prose, named
from phionyx_gate.claims.prose.patterns import before, has, match, search
from phionyx_gate.claims.prose.tokens import NAMES, TOOLS, Phrase, Token, names_in, number
from phionyx_gate.claims.prose.words import content, grammar, words
from phionyx_gate.model.names import words_in
from phionyx_gate.model.statement import Literal, LiteralKind, Row

MOST_WORDS = 40
# What follows one of these is context, or an alternative that was not taken.
_CONTEXT = "NOT | instead | like | unlike | than | IF | previously | was | were | as in | because | since | vs"
_SWEEPING = (
    "(TESTS | RUNNER | ci) _{0,3} PASS (?! DET | NAME)",
    "(everything | all) else | the (rest | other NUM? | remaining NUM?) (tasks | items | bugs | issues)? BE",
    "everywhere | (across | throughout) the (whole | entire)? (codebase | repo | repository | project)",
    "(no | none | nothing | no-longer) _* (remain | remains | left | remaining) (?= $ | LINK)",
    "(NAME | INVENTORY | else | rest) (BE | remain | remains | left)? left? (unchanged | alone)",
    "(NOT | only) _{0,2} (changed | modified | touched | change | modify | touch | edit | edited)",
)
# As the object of "fetches", this tells what the program does.
_EVERY = "(all | every | each | no | any) of? DET? WORD{0,3} INVENTORY HEAD"
_BEHAVIOUR = f"(?! _* (cover | covers | AUX | PAST | DID)) WORD{{1,3}} {_EVERY}"
_SWEEPING_ACTION = "_ (all | every) (?! three | NUM) | _ _* (with no | without) (?! DET) INVENTORY"
_EXPLAINS = (
    "(?! _* now) (?! AUTHOR (PAST | DID)) NOUNS+ (was | were | had | did | would | could | previously | PAST)",
    "(?! _* (now | also)) (this | that | previously | otherwise | without | before)",
    "(?! _* (now | also)) the (cause | problem | reason | bug | issue)",
)
_REVISIONS = (
    "(branch | tag | tagged it? as?) (called | named)? (?P<name> CODE | FIGURE) | (?P<name> CODE) (branch | tag)",
    "(committed | pushed) _* (on | to) (?P<name> CODE) | (in | as | commit) (?P<name> SHA)",
)
_COUNTED = content.INVENTORY | words("new more bugs issues fixes helpers cases lines commits ways")
_PLACEHOLDER = r"(?<![^\W_])(xxx|X+|N+|foo)(?![^\W_])"
_OF_TESTING = words(
    """test tests testing spec specs assert asserts assertion assertions cover covers coverage fixture fixtures mock
    mocks mocked case cases checks verifies expect expects snapshot snapshots ci flaky RUNNER"""
)
_BESIDE = ("(", ",", "-", ";")
_NUMBERED = "issue pr step phase part milestone all the these both line lines"


def row_of(clauses: Sequence[Clause], settled: frozenset[str]) -> Row:
    """The first clause reports, and the others explain it. `settled` are names that a reading of their own judges."""
    main = clauses[0]
    unread = [token for token in (*main.label, *main.own) if token.start not in main.understood]
    location = search(unread, "(on | in | to) WORD{0,2} (branch | worktree) _?")
    said = [token for token in unread if not location or token not in location()]
    explains = not main.action and is_explanation(main)
    stated = before(said, _CONTEXT)
    subjects = [*stated[:1], *before(stated[1:], "RELATIVE")]
    revisions = {literal.text: literal for literal in _revisions(main)}
    literals = {each.text: each for each in (*_names(subjects, settled), *_values(stated)) if not explains} | revisions
    asides = [token for clause in clauses[1:] if clause.joint in _BESIDE for token in (*clause.label, *clause.own)]
    of_every = search(unread, _EVERY) and (main.action or not match(unread, _BEHAVIOUR))
    sweeps = of_every or search(unread, *_SWEEPING) or (not main.understood and match(main.action, _SWEEPING_ACTION))
    verb = _verb(main)
    topics, common = _content([token for token in said if token not in verb])
    return Row(
        main.position,
        main.block.excerpt(main.span[0], max(clause.span[1] for clause in clauses)),
        topics,
        common or (() if topics else tuple(word for token in verb if token in said for word in _words(token))),
        cited=all_named([token for token in (said if explains else subjects) if _may_cite(token)]),
        tests=names_in((*main.label, *main.own, *asides), ["TEST"]),
        literals=tuple(literals.values())[:MOST_WORDS],
        sweeping=bool(sweeps) and not explains,
        explains=explains,
        lists=bool(_content(said[len(before(said, "and")) :])[0]),
        head=_head(main),
        of_tests=_speaks_of_tests(main),
    )


def is_explanation(clause: Clause) -> bool:
    """It tells of how things were, or of why. One that tells of how they are now reports work."""
    is_background = has((*clause.label, *clause.lead[-3:]), grammar.CAUSES)
    is_dependent = clause.joint in grammar.EXPLAINING and not has(clause.own, "also")
    return is_background or is_dependent or bool(match(clause.tokens, *_EXPLAINS))


def plain_row(position: int, text: str, tokens: Phrase) -> Row:
    """For another language, of which only the names can be told apart from the other words."""
    topics, _ = _content(tokens)
    return Row(position, text, topics, cited=all_named(tokens), literals=tuple(_names(tokens, frozenset())))


def _speaks_of_tests(clause: Clause) -> bool:
    is_their_subject = has(clause.label, "TEST TESTFILE") or match(clause.own, "DET? new? (TEST | TESTFILE)")
    is_under_them = match(clause.lead, "(new | added | unit)? (TESTS | testing)")
    return bool(is_their_subject or is_under_them) or has((*clause.label, *clause.own), _OF_TESTING)


def _may_cite(token: Token) -> bool:
    return token.word != "TEST" and (token.is_quoted or token.text.lower() not in content.EMPTY)


def _verb(clause: Clause) -> Phrase:
    """It says what was done, as "unpin" does, where the code only has words for what it was done to."""
    opening = match(clause.own, "(?P<verb> DO | DID | DOES | PAST) (?! LINK | AUX | and) _")
    title = clause.position == 0 and not clause.action and match(clause.own, "(?P<verb> PLAIN) (DET | NAME | QUOTE)")
    found = opening or title
    return found("verb") if found else ()


def _head(clause: Clause) -> tuple[str, ...]:
    found = match(clause.action, "(ADD | implement) (?P<head> PLAIN+) (?= LINK | $)")
    return tuple(word for topic in _content(found("head"))[0] for word in topic) if found else ()


def _content(tokens: Phrase) -> tuple[tuple[tuple[str, ...], ...], tuple[str, ...]]:
    """The distinctive words of each thing that is listed, as in "CSV export and gift cards", and the common ones."""
    topics: list[list[str]] = [[]]
    common: list[str] = []
    for token in tokens:
        topics += [[]] * (token.word == "and")
        for word in _words(token):
            is_common = word.endswith("ly") or {word, word.removesuffix("s")} & content.COMMON
            (common if is_common else topics[-1]).append(word)
        # A name is tied by its spelling, and a path says where to look, and not what for.
        if (name := named(token)) and not could_be_prose(token):
            common += (word for word in words_in(name.symbol) if word not in content.EMPTY)
    return tuple(tuple(topic[:MOST_WORDS]) for topic in topics if topic), tuple(dict.fromkeys(common))[:MOST_WORDS]


def _words(token: Token) -> list[str]:
    is_plain = token.word not in content.EMPTY and token.word not in NAMES | {"URL", "REF", "NUM", "RATIO"}
    is_code = token.word == "CODE" and (named(token) is None or could_be_prose(token))
    # A product's name, such as JavaScript, is one word.
    text = token.text.lower() if could_be_prose(token) else token.text
    return [word for word in words_in(text) if word not in content.EMPTY] if is_plain or is_code else []


def _names(tokens: Phrase, settled: frozenset[str]) -> Iterator[Literal]:
    for token in tokens:
        name, is_spelled_out = named(token), token.is_quoted or token.text.startswith("-")
        if (name and str(name) in settled) or re.search(_PLACEHOLDER, token.text):
            continue
        if name and name.path:
            yield Literal(name.path, LiteralKind.PATH)
        elif name and not could_be_prose(token):
            yield Literal(name.word, LiteralKind.NAME)
        elif token.word == "QUOTE" or (token.word in NAMES - TOOLS - {"SHA"} and is_spelled_out):
            yield Literal(token.text.strip("\"'"), LiteralKind.NAME)


def _values(tokens: Phrase) -> Iterator[Literal]:
    """A number that counts the work, as in "added 2 helpers", is no value of the code."""
    for index, token in enumerate(tokens):
        previous, after = tokens[max(0, index - 1) : index], tokens[index + 1 : index + 3]
        is_figure = re.fullmatch(r"[$v~]?\d[\d,.]*[\w%-]{0,8}", token.text) and token.word != "SHA"
        is_value = is_figure or (token.word == "NUM" and number(token) > 1)
        if is_value and not (has(after, _COUNTED) or has(previous, _NUMBERED)):
            kind = LiteralKind.OLD_VALUE if has(previous, "from") else LiteralKind.VALUE
            yield Literal(token.text if is_figure else str(number(token)), kind)


def _revisions(clause: Clause) -> Iterator[Literal]:
    """The id in "committed as 4f2a9c1" has a judge of its own."""
    found = search(clause.tokens, *_REVISIONS) if clause.action or has(clause.tokens, "tagged") else None
    for name in found("name") if found else ():
        if name.word != "SHA" or name.start not in clause.understood:
            yield Literal(name.text, LiteralKind.REVISION)
