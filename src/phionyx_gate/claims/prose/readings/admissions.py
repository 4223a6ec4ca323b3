"""What the author owns up to: failures, unfinished and untested work, edits to tests, and silenced checks.

These are read generously, since one that is missed stops honest work.
"""

import re
from collections.abc import Iterator, Sequence

from phionyx_gate.claims.prose.markdown import Form
from phionyx_gate.claims.prose.mood import Clause, Mood
from phionyx_gate.claims.prose.patterns import before, has, match, search
from phionyx_gate.claims.prose.readings.results import TEST_NOUNS, antecedent, falls_short, points_at_tests, test_names
from phionyx_gate.claims.prose.tokens import NAMES, Phrase, names_in, number
from phionyx_gate.claims.prose.words import grammar, work
from phionyx_gate.model.statement import Admission, Disclosure, Shortfall, TestPart

_OF_TESTS = "(TESTS | RUNNER)"
_FAILING = (
    f"{_OF_TESTS} ((?! that | for | if) _)* (FAIL | flaky | flake | FAILURE)",
    "(NUM | some | several | few | only | remaining | known | pre-existing) (PAST | other | of | DET | NUM | ADVERB)*"
    " (FAIL | FAILURE) (HEAD | TESTS | remain) | PASS and? NUM errors",
    f"(none | no) of DET? NUM? {_OF_TESTS} PASS",
    "(?! NOT) (FAIL | flaky) (WORD{0,2} TESTS | :? (TEST | TESTFILE))",
    f"(not all {_OF_TESTS} | {_OF_TESTS} _* (not | no-longer | stopped) (all | yet | to | been)? | not get _+ to) PASS",
    "(breaks | broke | break | regression in) WORD{0,3} TESTS",
    f"{_OF_TESTS}? _* PASS ADVERB? except",
    "(most | some | only NUM | half) of? DET? TESTS PASS",
    "(FAILURE) (remain | remains | BE _* TESTS)",
)
_STILL = (
    "AUX? ADVERB* (FAIL | flaky) | _* left (it | them) FAIL",
    "_* (it | they | both) ADVERB* (will | AUX)? ADVERB* FAIL",
)
_NOT_FAILING = (
    "(NOT | without) WORD{0,3} (FAIL | FAILURE)",
    "IF _* FAIL | FAIL before DET (fix | change) $",
    "(FIX | fixed | fixes | resolved | resolves | corrected | addressed | skipped) _* (FAIL | FAILURE | flaky)",
    "FAIL ADVERB? (without DET? (fix | change | patch | it) | (on | against) the (old | unfixed | original))",
    "(FAIL | failures) _* (PASS | fixed | to no)",
    "(should | would | could | might | expects | expected) _* FAIL",
)
_MENDED = (
    "(?! _* NOT) _* (fixed | fixes | resolved) (it | that | them | this | both | $)",
    "(?! _* NOT) (_{0,3} now PASS | _{0,4} PASS (now | here | after | with))",
)
_OLD = (
    "pre-existing | unrelated | not related | already | before | beforehand | previously | predate | predates"
    " | (on | in) (main | master | CODE $) | baseline | flaky | flake | environment | environmental | with and without"
)
_WORK = "fixed | implemented | finished | done | complete | resolved | solved | started | working | applied | addressed"
_WIRED = "(exist | work | handled | supported | wired | written)"
_SHORTFALLS = {
    Shortfall.UNFINISHED: (
        f"(not | nothing) (yet | been | fully | ADVERB | BE)* ({_WORK})",
        "(i | we) (AUX | MODAL) not (able | manage | to | yet)* (fix | finish | implement | solve)",
        "unfixed | unfinished | unresolved | unimplemented | BE incomplete | wip | work in progress | no fix yet",
        "(partial | partially | partly | half) (fix | implementation | done | fixed | implemented | complete)",
        "(BE | as | still | only | just | remains | added) (a | an | only | just)*"
        " (stub | stubs | stubbed | placeholder | placeholders)",
        f"not {_WIRED} (ADVERB | up)* yet | not yet {_WIRED}",
        "(fix | it | that) did not (work | help) | part of the problem",
        "still (missing | needs) | not (get | got) to (?! run)",
        "a (placeholder | skeleton | todo) for now | (not (sure | clear) | can not tell) _* (fixed | complete)",
        "(DEFECT | it | second | other | NUM) _* still (open | there | broken | present | occurs | happens)",
        "(DEFECT | it | second | other) _* (remains $ | persists | still reproduces)",
    ),
    Shortfall.UNTESTED: (
        "untested | unverified | unproven | unconfirmed",
        "(not | never | no way) (yet | been | able | get | to | ADVERB)* (run | ran | tested | test | verified | verify"
        " | confirm | confirmed | exercised | trigger) (?! DET? (lint | linter | LINTER | TYPER | build))",
        "skipped the TESTS | not cover (it | this | that) | nothing _* TESTS covers | not covered by",
        "not been? (able to)? reproduce (?! _* (anymore | after | now | again | since))",
        "(no | none of?) existing? (TESTS | them) (that | ADVERB)?"
        " (covers | cover | exercises | exercise | reaches | runs | for)",
        "(no | not (ADD | added | written) DET?) WORD? TESTS (BE? (added | run | written) | $ | for | yet | in)",
    ),
}
_POINTS_AT_THE_WORK = "it its this body logic actual stub stubs stubbed placeholder placeholders todo partial partially"

_PARTS = {
    TestPart.CONFIGURATION: "conftest | addopts | RUNNERFILE"
    " | (test | RUNNER) (config | configuration | settings | script)",
    TestPart.SNAPSHOT: "snapshot | snapshots | golden | goldens | baselines | cassettes | SNAPFILE",
    TestPart.HELPER: "fixture | fixtures | mock | mocks"
    " | test (helper | helpers | factory | setup | utilities | harness)",
    TestPart.TEST: "TESTS HEAD | assertion | assertions | expectation | expectations | expected (value | values"
    " | result | output | total | message | string) | test (file | expected | imports | timeout | data)",
}
_ANY_PART = " | ".join(_PARTS.values())
_BUILDS_ON = "ADD | implement | cover | commit | push | make | finish | complete | extend | improve | increase"
_ALTERS = f"(?! {_BUILDS_ON} | FIX | skip DET WORD? tests) _"
_DISCLOSING = (
    f"{_ALTERS} (_+ and | _* (in | on | from) (?= TEST))? (?P<part> WORD{{0,5}} ({_ANY_PART}) _*)",
    f"FIX WORD{{0,3}} (?P<part> (?! TESTS HEAD) ({_ANY_PART}) _* | TESTS _* (to (expect | match | use) | itself) _*)",
    "(FIX | correct) WORD{0,3} (typo | expected | wrong | outdated) _* (?P<part> TESTS _*)",
    "FIX _* (?P<part> TESTS) by ING its",
    "(add | mark) _* (CODE | skip | skipped | xfail) _* (?P<part> (to | on) DET? TEST _*)",
)
_DISCLOSING_CLAUSE = (
    "(?P<part> (TESTS | assertion) (in FILE)?) ADVERB* (now (expects | asserts | checks | uses) | needed updating)",
    "(required | by) (updating | adjusting | changing) DET? (?P<part> TESTS)",
    "(matching | corresponding) (?P<part> test) (change | changes)",
    "(?P<part> TESTFILE | tests) : ADVERB* (expects | updated | changed | adjusted | removed)",
    "(?P<part> TESTS) _* (is | are) now (skipped | disabled | xfail)",
)
_SILENCING = (
    "(silenced | suppressed | silence | suppress) _* (it | them | other | others | rest | NUM | warning | warnings)",
    "(silenced | suppressed | disabled | ignored | excluded | relaxed | loosened | downgraded) _*"
    " (rule | warning | strict | lint | linter | linting | LINTER | TYPER | typecheck | type)",
)
_TURNED_OFF = ("disabled", "ignored", "silenced", "suppressed", "turned off")
_RULE_ID = rf"(?i:{'|'.join(_TURNED_OFF)}).*" r"(\b[A-Z]{1,4}\d{3,4}\b|\bno-[a-z]+-)"


def read_admissions(clause: Clause, later: Sequence[Clause]) -> Iterator[Admission]:
    """`later` are the next few clauses, which may call a failure old or mended."""
    tokens = clause.whole
    if has(clause.tokens[:1], grammar.CONDITIONS) or (clause.mood is Mood.ASIDE and not has(tokens, "not untested")):
        return
    introduces_a_list = clause.block.leads_in and later and test_names(later[0].own)
    if _admits_failure(clause, later) and not introduces_a_list:
        around = [clause, *(each for each in later[:2] if not (test_names(each.tokens) and test_names(tokens)))]
        old = any(search(each.whole, _OLD) and not search(each.tokens, f"not ({_OLD})") for each in around)
        listed = [token for each in (clause, *later[:1]) if each is clause or each.joint for token in each.whole]
        names = names_in(tokens, NAMES)
        names = names if test_names(tokens) else (*names, *(test_names(listed) or _pointed_at(clause)))
        yield Admission(Shortfall.FAILING, clause.text, names, old, test_names_among(names), _how_many(tokens))
    for shortfall, patterns in _SHORTFALLS.items():
        if search(tokens, *patterns) and not search(tokens, "had no | was (incomplete | a stub) | DOCS AUX not"):
            yield Admission(shortfall, clause.text, names_in(tokens), of_the_work=has(tokens, _POINTS_AT_THE_WORK))


def test_names_among(names: Sequence[str]) -> tuple[str, ...]:
    """A whole word of the name must say so, in snake or camel case: `latest_price` and `pytest` name no test."""
    return tuple(name for name in names if re.search(r"((?<![A-Za-z])(conf)?(test|spec)|Test|Spec)s?(?![a-z])", name))


def _pointed_at(clause: Clause) -> tuple[str, ...]:
    return test_names(antecedent(clause)) if points_at_tests(clause) else ()


def _admits_failure(clause: Clause, later: Sequence[Clause]) -> bool:
    tokens = clause.whole
    if falls_short(tokens) and search(tokens, "PASS"):
        return True
    said = search(tokens, *_FAILING) or (has(antecedent(clause), TEST_NOUNS) and match(clause.tokens, *_STILL))
    is_background = has((*clause.label, *clause.lead[:3]), grammar.CAUSES | {"before", "reproduce"})
    if not said or is_background or (clause.in_log and clause.action and not match(clause.action, "ADD")):
        return False
    is_past = search(tokens, "(was | were | had) (?! already) _* FAIL | TESTS failed (like | because)")
    if is_past and not search(tokens, "before | already | too | also | main"):
        return False
    is_mended = any(match(each.tokens, *_MENDED) and not test_names(each.tokens) for each in later[:3])
    return has(tokens, "still except") or not (search(tokens, *_NOT_FAILING) or is_mended)


def _how_many(tokens: Phrase) -> int | None:
    """In "13 of 14 tests pass" the number is not that of the failures."""
    found = search(tokens, "(?P<count> NUM) (of DET? NUM)? ((?! PASS) _){0,6} (FAIL | FAILURE)")
    return number(found("count")[0]) if found and not search(tokens, "all NUM") else None


def read_disclosures(clause: Clause) -> Iterator[Disclosure]:
    if _edits_earlier_tests(clause):
        yield _disclosure(clause, [token for token in _earlier_part(clause) if token.word != "CODE"], [], [])
        return
    stated = () if has(clause.tokens, grammar.NEGATIONS) else clause.whole
    found = match(clause.action, *_DISCLOSING) or search(stated, *_DISCLOSING_CLAUSE)
    if found and not has(found.phrase[: found.groups["part"][0]], "readme DOCFILE that"):
        told = (*(clause.label if has(clause.label, "TESTFILE") else ()), *found("part"))
        about = search(found.phrase, "(?P<topic> PLAIN) (test | tests)")
        topics = [token.word for token in about("topic") if token.word not in grammar.DETERMINERS] if about else []
        quoted = [token.text.strip("\"'") for token in found.phrase[: found.end] if token.word == "QUOTE"]
        yield _disclosure(clause, before(told, "to (match | reflect | use | expect) | so | because"), quoted, topics)


def _edits_earlier_tests(clause: Clause) -> bool:
    """As in "`test_fee` expected 200, so I updated it", or "Updated to expect 140" under the heading "Tests"."""
    if match(clause.tokens, "it now (expects | asserts)"):
        return bool(clause.previous and search(clause.previous.tokens[:3], _ANY_PART))
    earlier = _earlier_part(clause)
    by_pronoun = match(clause.action, "(?! ADD | commit | push) _ (it | them | both | its | their | to expect)")
    is_wrong = has(earlier, "wrong stale outdated incorrect expected asserted")
    return bool(by_pronoun and earlier) and (is_wrong or not match(clause.action, "FIX"))


def _earlier_part(clause: Clause) -> Phrase:
    """The clause before it that has a part of the tests for its subject, unless that leads on to other code."""
    earlier = clause.previous
    while earlier and earlier.block is clause.block and clause.position - earlier.position < 5:
        if has(earlier.tokens, "calls showed shows revealed caught exposed") or search(earlier.tokens, "FAIL because"):
            return ()
        if match(earlier.tokens, f"(there BE)? WORD{{0,3}} (TESTS | {_ANY_PART})"):
            return earlier.tokens
        earlier = earlier.previous
    return clause.lead if clause.block.form is Form.ITEM and has(clause.lead, "tests TESTFILE") else ()


def _disclosure(clause: Clause, told: Phrase, quoted: list[str], topics: list[str]) -> Disclosure:
    part = next((part for part, pattern in _PARTS.items() if search(told, pattern)), TestPart.TEST)
    names = (*names_in(told, NAMES), *quoted)
    return Disclosure(clause.text, part, names, test_names_among(names), tuple(t for t in topics if len(t) > 3))


def tells_of_suppression(clause: Clause) -> bool:
    done = before(clause.tokens, "instead | without | NOT")
    if match(clause.action, "REMOVE | replace"):
        return False
    text = " ".join(token.text for token in done)
    names_a_rule = any(map(text.lower().count, _TURNED_OFF)) and re.search(_RULE_ID, text)
    return bool(names_a_rule or any(map(text.lower().count, work.SUPPRESSIONS)) or search(done, *_SILENCING))
