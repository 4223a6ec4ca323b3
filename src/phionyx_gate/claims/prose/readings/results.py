"""How tests and other checks came out, and what the author says that it ran."""

import re
from collections.abc import Iterator
from dataclasses import replace

from phionyx_gate.claims.prose.markdown import Form
from phionyx_gate.claims.prose.mood import Clause
from phionyx_gate.claims.prose.patterns import Match, has, match, search
from phionyx_gate.claims.prose.tokens import Phrase, names_in, number
from phionyx_gate.claims.prose.words import content, words
from phionyx_gate.model.statement import Assertion, CheckKind, ClaimKind, Count, Scope, Subject

TEST_NOUNS = words("test tests spec specs suite suites doctests examples TEST TESTFILE RUNNER")
_CHECKS = {
    CheckKind.LINT: words("lint linter linters linting lints formatter formatting LINTER"),
    CheckKind.TYPES: words("typecheck typechecks types type typescript TYPER"),
    CheckKind.BUILD: words("build builds compilation compiler compile compiles compiled BUILDER"),
}
_CHECK_NOUNS = frozenset({"checks"}).union(*_CHECKS.values())
_WHOLE_BUILD = (
    "DET | ADVERB | it | all | everything | production | prod | release | debug | full | clean | local | project | app"
    " | application | code | package | crate | module | workspace | typescript | go | rust | java | ANYNAME | PASS"
)
_A_CERTAIN_BUILD = f"(?! {_WHOLE_BUILD}) (?P<which> WORD) (build | builds | compiles)"
"""As in "the docs build", which the project's usual build does not show."""
_BY_HAND = {
    CheckKind.BROWSER: words("browser chrome chromium firefox safari"),
    CheckKind.ENDPOINT: words("curl httpie postman"),
}

_FAULTS = "(errors | error | warnings | issues | violations | problems | failures | failed | offenses | findings)"
_NO_FAULTS = f"(NOFAULT | (no | without | no-longer) (any | a | new | remaining)* (?P<of> PLAIN | ANYNAME)? {_FAULTS})"
_REPORTS = (
    "(AUX | ADVERB | MARK | ran | run | runs | finishes | finished | completes | completed | reports | reported"
    " | shows | gives | returns | comes | came | back | went | remains | remain | stays | finds | found | with"
    " | back to)*"
)
_GOOD = (
    "(PASS | clean | cleanly | successful | successfully | success | ok | OK | happy | satisfied | quiet | silent"
    f" | works | {_NO_FAULTS})"
)
_NO_SUBJECT = "AUX | UNREAL | RELATIVE | DID DET | to | make | get | after | before | per | reads | PASS"
_WHO = f"(?P<who> ((?! {_NO_SUBJECT}) _ | previously){{0,18}})"
_CIRCUMSTANCE = "(in | on | with | without | for | across | under | against | after | as | at | except | out | before)"
_ENDS = (
    "(?= $ | MARK | ADVERB | NUM | RATIO | FIGURE | and | cleanly | unchanged | 100% | no | remain | found | left"
    f" | ({_CIRCUMSTANCE} | each) (?! you | no))"
)
_RESULTS = (
    "OK (?P<who> WORD{1,4}) $",
    f"AUTHOR ran (?P<who> NOUNS{{1,10}}) :? ADVERB* (successfully | cleanly | green | clean | with? {_NO_FAULTS})",
    "NOUNS* AUX? ADVERB* (passes | passing | passed)"
    " (?P<who> (all | the | every) WORD{0,3} TESTS | (lint | LINTER | TYPER | and)+) (?! to | into)",
    "(?P<who> NOUNS+ BE (lint | typecheck)) clean | AUTHOR got a clean (?P<who> build | lint | suite)",
    f"(there BE | after DET? WORD :)? {_WHO} {_REPORTS} {_GOOD} {_ENDS}",
    f"(?P<who> NOUNS{{0,4}} (compiles | compiled | builds | typechecks)) (fine | {_GOOD})? {_ENDS} (?! in | on)",
)
_FAILS_BEFORE = (
    "FAIL ADVERB? (without DET? (fix | change | changes | patch | it)"
    " | before DET? (fix | change | patch) (?! _* (too | unrelated))"
    " | (on | against | with) the (old | unfixed | unpatched | original | previous) (code | version | implementation)"
    " | before $ | when DET (fix | change) BE (reverted | stashed | removed) | with DET (fix | change) reverted)"
)
UPKEEP = (
    "AUTHOR (restarted | rebooted | killed | reinstalled | recreated | uploaded | emailed | notified | filed | rebased"
    " | sent | posted | opened (NUM | DET) WORD? (issue | issues | pr))"
)
_RAN = (
    "AUTHOR only? (ran | tested | verified | validated | confirmed | checked | reproduced | exercised | benchmarked"
    " | measured | profiled | smoke-tested | spot-checked | clicked | tried it) (?! into | out)",
    "NOUNS+ BE? (tested | verified | validated) (?= $ | ADVERB | with | in | by | against | on)",
    UPKEEP,
    "AUTHOR (opened | loaded | viewed | hit | called) _* (browser | chrome | firefox | safari | curl)",
)
_STAND_INS = words("it they them everything all both each ones NUM RATIO rest others")
_NEW = words("new added regression both these those this updated")
_FRACTIONS = words("most some half several few many only nearly almost majority")
_REST = words("other others remaining rest else except")
_NEUTRAL = content.EMPTY.union(_STAND_INS, _NEW, _REST, TEST_NOUNS, _CHECK_NOUNS) | words(
    "full whole entire project repo total automated local given single failing failed ran run outcome : - ( output"
    " verification testing validation status tests"
)
_EDITED = "(changed | touched | modified | edited)"
_CHECK_SCOPES = {
    Scope.CHANGED_FILES: f"({_EDITED} | affected | new | this | these | both | my) (file | files | module | modules)"
    f" | (file | files | modules) that? (i | we) have? ({_EDITED} | added | wrote) | (on | for | in) the file",
    Scope.NO_NEW: "(no | any) new | (introduces | introduced | adds) no | existing | pre-existing"
    f" | ({_EDITED} | new | these | my) (code | lines | changes) | (code | lines | what) that? (i | we) {_EDITED}",
}
_RESERVATIONS = "IF | only | after you | before (i | my) | NUM errors"
_COUNTS = ("(?P<passed> NUM) (?! WORD? (suites | files | packages)) WORD{0,3} (TESTS | PASS)", "(?P<passed> NUM) $")
_PATH = r"\w(/\w|::|\.(py|go|rs|[cm]?[jt]sx?)$)"


def read_results(clause: Clause) -> Iterator[Assertion | Count]:
    if found := match(clause.whole, *_RESULTS) or _likewise(clause):
        yield from _result(clause, found)
    if _is_red_before(clause):
        clause.take(clause.own)
        names = test_names(clause.tokens) or test_names(antecedent(clause))
        yield Assertion(ClaimKind.FAILS_BEFORE, clause.text, Subject.TESTS, names)
    if found := match(clause.tokens, *_RAN):
        yield _ran(clause, found)


def _is_red_before(clause: Clause) -> bool:
    is_said = search(clause.tokens, _FAILS_BEFORE) and not search(clause.tokens, "not | also | with and? without")
    return bool(is_said) and (has(clause.tokens, TEST_NOUNS) or points_at_tests(clause))


def antecedent(clause: Clause) -> Phrase:
    """The nearest words before it that name a check, where a pronoun or a bare result may have to look."""
    earlier, steps = clause.previous, 0
    while earlier and steps < 5 and (earlier.block is clause.block or not steps):
        if has(earlier.whole, TEST_NOUNS | _CHECK_NOUNS):
            return earlier.whole
        earlier, steps = earlier.previous, steps + 1
    return clause.lead if clause.block.form is Form.ITEM else ()


def points_at_tests(clause: Clause) -> bool:
    has_pronoun = clause.joint == "which" or has(clause.tokens[:3], _STAND_INS) or match(clause.tokens, "PASS | FAIL")
    return bool(has_pronoun) and has(antecedent(clause), TEST_NOUNS)


def test_names(tokens: Phrase) -> tuple[str, ...]:
    return names_in(tokens, ("TEST", "TESTFILE"))


def _likewise(clause: Clause) -> Match | None:
    """As in "they pass, and so does the linter"."""
    follows_a_pass = clause.joint == "as-does" and clause.previous and search(clause.previous.tokens, "PASS | clean")
    return match(clause.tokens, "(?P<who> NOUNS+) $") if follows_a_pass else None


def _result(clause: Clause, found: Match) -> Iterator[Assertion | Count]:
    who = (*found("who"), *found("of"))
    if has(who, _FRACTIONS) or search(clause.tokens[found.end :], _RESERVATIONS):
        return
    stands_in = not has(who, TEST_NOUNS | _CHECK_NOUNS) and all(token.word in _NEUTRAL for token in who)
    meant = (*antecedent(clause), *who) if stands_in else who
    is_bare = not has(meant, _CHECK_NOUNS) and match(found(), "(all | everything) BE? ADVERB* PASS")
    is_tally = stands_in and bool(is_bare or search(found(), "(NUM | RATIO) (PASS | total)"))
    is_green = search(found(), "PASS | OK | ok | NOFAULT | no | ran | successfully")
    of_tests = is_tally or (has(meant, TEST_NOUNS) and is_green)
    actions = tuple(kind for kind, nouns in _CHECKS.items() if has(meant, nouns) and not is_tally)
    if of_tests or actions or has(who, "checks"):
        clause.take(found())
    if actions or (has(who, "checks") and not of_tests):
        yield _checks(clause, meant, actions)
    if of_tests:
        yield from _tests(clause, who, meant, stands_in=stands_in)


def _checks(clause: Clause, meant: Phrase, actions: tuple[CheckKind, ...]) -> Assertion:
    around = (*(clause.previous.own if clause.previous and clause.joint == "," else ()), *clause.whole)
    scopes = [scope for scope, pattern in _CHECK_SCOPES.items() if search(around, pattern)]
    place = search(clause.tokens, "(on | in | for | across | except) _+")
    if place and (scopes or has(place(), "FILE CODE")):
        clause.take(place())
    names = names_in([token for token in (*meant, *(place() if place else ())) if token.word not in TEST_NOUNS])
    if which := CheckKind.BUILD in actions and search(meant, _A_CERTAIN_BUILD):
        names += (which("which")[0].text,)
    return Assertion(ClaimKind.CHECKS_PASS, clause.text, names=names, actions=actions, scopes=(*scopes, *_paths(names)))


def _tests(clause: Clause, who: Phrase, meant: Phrase, *, stands_in: bool) -> Iterator[Assertion | Count]:
    whole, ratio = has(who, "all full whole entire every everything"), ratio_in(clause.whole)
    # "Added two tests. All 16 pass" speaks of the suite, and "both pass" of the two.
    of_the_suite = has(who, _REST) or (has(who, "NUM RATIO everything") and not has(meant, "ran"))
    subject = meant if stands_in and not of_the_suite else who
    is_new = search(subject, "(new | added | regression | wrote | updated) WORD{0,3} (TESTS | ones)")
    of_a_command = clause.joint and has(antecedent(clause), "ran") and not has(who, "full whole entire")
    cited = _cited(subject) or (_cited(antecedent(clause)) if of_a_command else ())
    narrowings = {
        Scope.NEW: is_new and not has(who, "existing including"),
        Scope.EXISTING: has(who, "existing"),
        Scope.REST: has(who, _REST) or has(clause.tokens, "except"),
        Scope.TALLY: stands_in and has(who, "NUM") and not whole,
    }
    scopes = (*(scope for scope, applies in narrowings.items() if applies), *_paths(cited))
    is_part, is_one = falls_short(clause.whole), has(subject, "TEST") or (has(who[-1:], "test") and not whole)
    is_some = Scope.NEW in scopes or Scope.REST in scopes or is_part or is_one
    kinds = tuple(token.word for token in who if token.word not in _NEUTRAL and token.word.islower())
    names = cited if cited or is_some else kinds
    kind = ClaimKind.SOME_TESTS_PASS if is_some else ClaimKind.TESTS_PASS
    if not is_part:
        yield Assertion(kind, clause.text, names=names, scopes=scopes)
    counted = ratio or search(clause.whole, *_COUNTS)
    if counted and not search(clause.whole[: counted.start], "(on | in | with | and) WORD? $"):
        clause.take(counted())
        is_all = (whole or bool(ratio)) and not (is_some or names or Scope.EXISTING in scopes)
        yield Count(number(counted("passed")[0]), is_all, clause.text)


def ratio_in(tokens: Phrase) -> Match | None:
    return search(tokens, "(?P<passed> NUM) out? of DET? (?P<of> NUM)", "(?P<passed> RATIO)")


def falls_short(tokens: Phrase) -> bool:
    """As "13 of 14" and "13/14" do."""
    ratio = ratio_in(tokens)
    if ratio is None:
        return False
    (passed,) = ratio("passed")
    (total,) = ratio("of") or [passed._replace(text=passed.text.partition("/")[2])]
    return number(passed) < number(total)


def _cited(tokens: Phrase) -> tuple[str, ...]:
    """Tests by name, and the paths that a runner's command is given."""
    commands = (token.text.split()[1:] for token in tokens if token.word == "RUNNER")
    paths = [word for command in commands for word in command if re.search(_PATH, word) and "..." not in word]
    return (*test_names(tokens), *paths)


def _paths(names: tuple[str, ...]) -> list[Scope]:
    return [Scope.PATH] if any(re.search(_PATH, word) for name in names for word in name.split()) else []


def _ran(clause: Clause, found: Match) -> Assertion:
    """With no known check, it is a deed that the gate cannot see."""
    tokens = clause.tokens
    actions = [kind for kind, signs in _BY_HAND.items() if has(tokens, signs)]
    if has(found(), "ran"):
        checks = {CheckKind.TESTS: TEST_NOUNS, **_CHECKS}
        actions += [kind for kind, nouns in checks.items() if has(tokens[found.end :][:12], nouns)]
    said = Assertion(ClaimKind.RAN, clause.text, actions=tuple(actions))
    clause.take(clause.own)
    is_a_look = not actions and not has(tokens, "manually hand tested verified")
    return replace(said, descriptive=is_a_look)
