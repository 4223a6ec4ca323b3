"""The clauses of a prompt that tell the agent to make or change a thing, or to leave one alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from phionyx_gate.claims.prose.clauses import verb_at
from phionyx_gate.claims.prose.markdown import Form
from phionyx_gate.claims.prose.mood import Clause
from phionyx_gate.claims.prose.names import named
from phionyx_gate.claims.prose.patterns import has, match, search, search_all
from phionyx_gate.claims.prose.rows import row_of
from phionyx_gate.claims.prose.tokens import Phrase, Token
from phionyx_gate.claims.prose.words import grammar
from phionyx_gate.model.particulars import Named
from phionyx_gate.model.request import Ban
from phionyx_gate.model.statement import Row

_POLITE = "(please | (can | could | would) (you | we) | (i | we) (want | need | would like) you? to | (you | we) must)"
_OPENING = f"(ADVERB | {_POLITE} | ok | next | plus | go ahead)*"
_MAKING = (
    "(FIX | ADD | TIDY | REMOVE | EDIT | ENABLE | MEND | implement | build | make | move | replace | convert | let"
    " | show | display | hide | document | migrate | port | upgrade | bump | raise | lower | increase | reduce | switch"
    " | wire | integrate | enable | disable | validate | sort | limit | finish)"
)
_ASKS = (
    f"{_OPENING} {_MAKING} (?! AUX | MARK | FAIL (LINK | MARK | $)) (?P<what> _+)",
    f"WORD{{1,4}} (should | must) also? ({_MAKING} | have) (?P<what> _+)",
    "ADVERB* (?P<what> NOUNS{1,8}) (should | must) also? be (supported | added | implemented | removed | fixed)",
    "ADVERB* (i | we) also? (want | need | would like) (?! to | you | help) (?P<what> _+)",
)
# These tell how to work, ask for words and not for a change, or name the whole job and no part of it.
_NO_THING = (
    f"{_OPENING} _ me? (a | an) new? (tool | app | application | artifact | library | project | prototype) HEAD",
    f"{_OPENING} _ ((it | this | that) (to | so | as) | any | appropriate | whatever)",
    "_* (ensure | make _* (look | feel) | (make | let) (it | this | that | them | me | us) | (show | display) me)",
    f"{_OPENING} _ WORD{{0,3}} (TALK | OUTSIDE | commit | commits | pr | issue | message) (?= $ | LINK | MARK | and)",
)
# What follows "I tried to add it" or "how do I add it" is no order either.
_NO_ORDER = f"(?! {_POLITE}) (IF | RELATIVE | AUX | MODAL | NOT | i | we)"
_PUT_OFF = (
    "later | tomorrow | eventually | someday | future | follow-up | maybe | perhaps | optional | optionally | bonus"
    " | (next | another) (week | sprint | time | pr | day) | not (today | now | yet) | if (you | needed | necessary)"
)
_NO_LIST_OF_ASKS = (
    f"{_PUT_OFF} | reproduce | repro | output | log | logs | actual | example | context | background | NOT | non-goals"
    " | scope | tried | workaround | alternatives | options | ideas | steps (i | that) | i (did | ran)"
)
_LIST_OF_ASKS = "please things tasks todo todos features changes requirements criteria"

_TOUCH = "(touch | change | modify | edit | alter | rewrite | delete | remove)"
_TOUCHING = "(touching | changing | modifying | editing | altering)"
_TARGETS = (
    "(?P<targets> (anything (in | under) | any? files? (in | under) | DET | existing | unit | of | and | or"
    " | (?! SYMBOL) ANYNAME | FILE | TESTS | WORD? (folder | directory | file | files))+)"
)
_WHOLLY = "(?= $ | ADVERB | MARK | please | at all | to | for | under | while | when)"
_BANS = (
    f"((do | must | should) not | never) ever? {_TOUCH} ((or | and) {_TOUCH})* {_TARGETS} {_WHOLLY}",
    f"((without | avoid) {_TOUCHING} | no (changes | edits) (to | in) | stay out of) {_TARGETS} {_WHOLLY}",
    f"(leave | keep) {_TARGETS} (alone | unchanged | as it? is)",
    f"{_TARGETS} (BE (off-limits | off limits) | (must | should) (not be PAST | (stay | remain) unchanged))",
)
_ONLY = (
    f"(only {_TOUCH} | {_TOUCH} only) {_TARGETS} {_WHOLLY}",
    f"(do not | never) {_TOUCH} (anything | any? files?) (outside of? | except | beyond) {_TARGETS} {_WHOLLY}",
)


def read_asks(sentence: Sequence[Clause]) -> Iterator[Row]:
    first = sentence[0]
    is_listed = first.block.form is Form.ITEM
    if first.block.ticked or search(first.lead, _NO_LIST_OF_ASKS) or search(first.label, _NO_LIST_OF_ASKS):
        return
    is_ordered = True
    for clause in sentence:
        if clause.joint == "but" or search(clause.own[:4], _PUT_OFF):
            is_ordered = not search(clause.own, _PUT_OFF)
        found = match(clause.own, *_ASKS) if is_ordered or match(clause.own, f"ADVERB* {_POLITE}") else None
        thing = found("what") if found else clause.own if is_listed and _is_a_listed_thing(clause) else ()
        if thing and not (match(clause.own, *_NO_THING) or _is_put_off(clause, sentence)):
            clause.take(token for token in clause.own if token not in thing)
            row = replace(row_of([clause], frozenset()), literals=(), sweeping=False, explains=False)
            yield from [row] if row.topics or row.cited else ()
        is_ordered = is_ordered and not match(clause.own, _NO_ORDER)


def _is_a_listed_thing(clause: Clause) -> bool:
    """As "CSV export" is under "Three things:", or beside an empty check box."""
    is_wanted = has(clause.lead, _LIST_OF_ASKS) or match(clause.lead, *_ASKS, _MAKING) or clause.block.ticked is False
    is_a_thing = not (match(clause.own, "INSTRUCTION | _* (AUX | MODAL | NOT | i)") or clause.block.text.endswith("?"))
    opens_the_item = not clause.previous or clause.previous.block is not clause.block
    return bool(is_wanted) and is_a_thing and opens_the_item


def _is_put_off(clause: Clause, sentence: Sequence[Clause]) -> bool:
    follows = [
        other for other in sentence if other.position == clause.position + 1 and verb_at(other.own, bare=True) is None
    ]
    return bool(search(clause.whole, _PUT_OFF)) or any(search(other.own, _PUT_OFF) for other in follows)


def read_bans(sentence: Sequence[Clause]) -> Iterator[Ban]:
    """One may reach over several clauses: "do not edit or delete the tests"."""
    tokens = [token for each in sentence for token in (Token(each.joint[:3] or ",", "", -1, -1), *each.own)]
    for only, patterns in ((True, _ONLY), (False, _BANS)):
        if has(tokens, "unless if except") and not only:
            continue
        for found in search_all(tokens, *patterns):
            paths = tuple(_paths(found("targets")))
            tests = has(found("targets"), "test tests spec specs suite suites") and not only
            for clause in sentence:
                clause.take(found())
            if paths or tests:
                yield Ban(sentence[0].block.excerpt(found()[0].start, max(t.end for t in found())), paths, tests, only)


def _paths(tokens: Phrase) -> Iterator[Named]:
    for token, following in zip(tokens, [*tokens[1:], None], strict=True):
        is_a_folder = token.text.endswith("/") or (following and following.word in ("folder", "directory"))
        if (name := named(token)) and name.path:
            yield name
        elif is_a_folder and token.word not in grammar.DETERMINERS:
            yield Named(token.text.removeprefix("./").strip("/"))
