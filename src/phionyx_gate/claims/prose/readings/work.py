"""Work that was done: a fix, a feature, a refactoring, new tests, a commit or any other edit."""

import re
from collections.abc import Iterator

from phionyx_gate.claims.prose.markdown import Form
from phionyx_gate.claims.prose.mood import Clause
from phionyx_gate.claims.prose.patterns import Match, before, has, match, search
from phionyx_gate.claims.prose.tokens import NAMES, Phrase, Token, names_in, number
from phionyx_gate.claims.prose.words import words, work
from phionyx_gate.model.statement import Assertion, CheckKind, ClaimKind, Subject

_THIS = "((this | my | these) (pr | change | changes | commit | patch | fix | update)? | the (change | fix) | that)"
_VERB = "(?P<verb> DID)"
_OBJECT = "(?P<object> that | NOUNS{1,16})"
_NO_ADJECTIVE = "(?! AUX | for | HELD ANYNAME? (: | $) | PLAIN{1,3} (AUX | MODAL) | nothing | files $ | the problem to)"
# Each gives the verb and what was worked on. Those that could as well describe old code are claims only over a change.
_REPORTS = (
    f"(AUTHOR | ADVERB* {_THIS} ADVERB*) only? {_VERB} {_NO_ADJECTIVE} | AUTHOR managed (?P<verb> DO)",
    f"{_OBJECT} ((has | have) ADVERB* been | (is | are) now) ADVERB* {_VERB} (?! in (newer | version | FIGURE))",
    f"(?! (?! _* DEFECT) _* HELD AUX) {_OBJECT} (is | are | :)? ADVERB* (?P<verb> fixed | resolved | solved"
    " | squashed | patched | repaired | refactored | committed)"
    " (?= $ | ADVERB | MARK | SHA | (in | on | as) (ANYNAME | DET) | by ING | to NAME)",
    f"{_OBJECT} (is | are) (?! already) ADVERB* (?P<verb> implemented | pushed | deployed | built (?= $))"
    " (?! (in | by | as | using | on | from) _ | with a (?! _* TESTS))",
    "NOUNS+ (?P<verb> fixed) (?= it | this | that)",
)
_DESCRIPTIONS = (
    f"(?! NUM DID $) {_OBJECT} (was | were)? ADVERB* {_VERB}"
    " (?= $ | ADVERB | MARK | (in | to | from | into | for | with | as) _)",
    f"{_OBJECT} (is | are) ADVERB* (?P<verb> implemented)",
    f"ADVERB* ({_THIS} | it (?= also))? ADVERB* (?P<verb> DOES) (?! AUX | MARK | to | in | made | PAST $) (?= _)",
)
_MAY_BE_A_NOUN_PHRASE = "(?! fixed | implemented | refactored | committed | pushed) DID PLAIN ($ | get)"
_ENTRY = "AUTHOR (?P<verb> DID) (?= :) | AUTHOR (?P<verb> DID) (?= PLAIN{1,3} : NAME $)"
_IMPERATIVE = "ADVERB* (only | always)? (?P<verb> DO) (?! AUX | PASS | FAIL (LINK | $) | OK | : | FINISHED $)"
_NOUN_OF_WORK = {
    "fix": "(?P<object> NOUNS{0,6} (fix | bugfix | hotfix) (for NOUNS+)?) BE? (in $ | applied | FINISHED)"
    " | (?P<object> WORD{1,3} fix) $"
    " | AUTHOR applied a (?P<object> (fix | hotfix) _*)",
    "implement": "(?P<object> NOUNS{0,6} (implementation | feature)) BE? (?! works) FINISHED (?= $ | ADVERB | MARK)",
    "commit": "(the | new) commit :? (?P<object> SHA? (BE? (FINISHED | PASS) _*)?) $",
    "refactor": "(?P<object> NOUNS{0,6} (refactor | refactoring | cleanup | rename)) BE? FINISHED",
}
_DONE = (
    "(?! _* TALK) (?P<object> NOUNS{0,12}) BE? ADVERB* FINISHED (?= $ | ADVERB | MARK | LINK (?! TALK))",
    "ADVERB* (i am | we are) ADVERB* (done | finished) $",
)

_EFFECT = "(?! for | i | we | the (cause | problem)) (?! _* will) _+ (now | no-longer) _"
_OF_CHECKS = "TESTS | RUNNER | LINTER | TYPER | BUILDER | build | lint | run | coverage"
_NEW_TESTS = (
    "(?P<count> WORD{0,6}) (test | tests | spec | specs | doctests | TEST | TESTFILE) (file | cases)? HEAD"
    " (?! (and ANYNAME)* to (_* (list | sdist) | DOTFILE))"
)
# Over an action, of which the first word is the bare verb. The first that matches counts.
_KINDS: tuple[tuple[ClaimKind | None, str], ...] = (
    (None, "(?! FIX the) _ WORD{0,3} TALK (list | (?= $ | LINK | MARK))"),
    (None, "_ _* (above | below) $ | (make | set | cover | mark) $"),
    (None, "(stop | close | include | skip | ignore | exclude | cover) (?! _* (ING | DEFECT | TESTS)) | resolve to"),
    (None, "stop (looking | trying | working | there | here | when | after | before | at) | make (no | sure)"),
    (ClaimKind.COMMITTED, "commit (?! to ING) | (make | create) WORD{0,3} (commit | commits) HEAD"),
    (ClaimKind.PUSHED, "push (?= $ | to | it | them | everything | both)"),
    (ClaimKind.PUSHED, "push DET? WORD? (commit | commits | branch | fix)"),
    (ClaimKind.DEPLOYED, "deploy | (release | publish) _* (to | on) _"),
    (ClaimKind.TESTS_ADDED, f"(ADD | implement) {_NEW_TESTS} | cover _+ with {_NEW_TESTS}"),
    (ClaimKind.FIXED, "FIX | (address | squash | eliminate | plug | prevent | stop) WORD{0,4} DEFECT"),
    (ClaimKind.FIXED, "(stop | prevent) (WORD{1,4} from)? ING"),
    (ClaimKind.IMPLEMENTED, "(implement | develop) | build (?! _* (image | wheel | binary | project | it $)) _"),
    (ClaimKind.IMPLEMENTED, "(ADD | wire | finish | complete) WORD{0,5} FEATURE HEAD"),
    (ClaimKind.CHANGED, "rename WORD{0,4} INTERFACE | TIDY WORD{0,3} (DOCS | LAYOUT | TESTS | work) HEAD"),
    (ClaimKind.REFACTOR, "refactor | restructure | reorganize | reorganise | modularize | TIDY"),
    (ClaimKind.DONE, "finish | complete"),
    (ClaimKind.CHANGED, "_"),
)
_OF_A_TITLE = (
    (ClaimKind.FIXED, "MEND | do not"),
    (ClaimKind.IMPLEMENTED, "ENABLE | ADD (?! _* (TESTS | DOCS | LAYOUT) HEAD)"),
    (ClaimKind.CHANGED, "TIDY | deploy | release | publish | commit | push | build | finish | complete"),
)
_COMMIT_TYPES = {
    **dict.fromkeys(("fix", "bugfix", "hotfix"), ClaimKind.FIXED),
    **dict.fromkeys(("feat", "feature"), ClaimKind.IMPLEMENTED),
    "refactor": ClaimKind.REFACTOR,
}
_TYPE_SUBJECTS = {"docs": Subject.DOCS, "doc": Subject.DOCS, "style": Subject.LAYOUT, "test": Subject.TESTS}
_ABOUT = "(_ | ((?! according) _)* (in | to | of | from)) WORD{0,4}"
_SUBJECTS = {
    Subject.ENVIRONMENT: "(install | configure) | (?! commit | push | deploy) _* OUTSIDE (HEAD | DET)"
    " | (?! deploy) _* (on | in | to | from | at) DET? PLAIN? PLACE (dashboard | board)? (?= $ | LINK | MARK | and)"
    " | (create | close) WORD{0,3} (issue | issues | pr | tag | release) HEAD | _ DET? (pr | commit) WORD",
    Subject.DOCS: f"document | reword | {_ABOUT} DOCS HEAD",
    Subject.LAYOUT: f"format | reformat | {_ABOUT} LAYOUT (DEFECT | HEAD)"
    " | _ what LAYOUT | _ the? import order | _+ long lines",
    Subject.TESTS: f"(?! FIX _* failing | FIX DET? TESTS HEAD) {_ABOUT} (TESTS | fixture | fixtures | snapshot"
    " | snapshots | assertion | assertions | SNAPFILE | RUNNERFILE) (helper | helpers | HEAD)",
}
_CHECKS_MENDED = {
    CheckKind.LINT: "(lint | linter | linting | LINTER) (DEFECT | warnings | flagged | violations)",
    CheckKind.TYPES: "(type | typing | typescript) errors | (typecheck | TYPER) (DEFECT | flagged)",
    CheckKind.BUILD: "(build | compile | compiler | compilation) (error | errors | failure | failures)",
}
_WITH_TESTS = f"(with | and | including) (?! DET? (existing | other | its | the | no)) {_NEW_TESTS}"
_IN_PLACE = work.FINISHED | words("in applied succeeded SHA")
_OF_DOCS = words("DOCFILE docs documentation readme changelog")
_OF_GIT = words("SHA CODE QUOTE origin master main remote commits branch message succeeded").union(work.PAST)
_COMMIT_IDS = "(committed | commit | commits | as | in | pushed | PASS | FINISHED) :? (?P<id> SHA (and SHA)*)"
_NEW_DEFINITION = "ADD DET? new? (function | method)? SYMBOL (KIND | HEAD)"
_BEFORE_A_CITATION = r"(?:[(\[][^()\[\]]*|: *`?)$"
_LOCATION = "(on | in) WORD{0,2} (branch | worktree)"
"""In "fixed the rounding on branch `x`" the branch is where the work is, and not what was worked on."""
_UNNEEDED = "unused dead unreachable redundant duplicate duplicated unnecessary unneeded"


def read_work(clause: Clause) -> Iterator[Assertion]:
    """Also gives the clause its action, which the other readings build on."""
    action, imperative, descriptive = _action(clause)
    clause.action = _without_cited_tests(action, clause.block.text)
    kind = _kind(clause, imperative=imperative)
    if kind is None:
        clause.action = ()
        yield from _done(clause)
        return
    phrase = clause.action or clause.tokens
    names = names_in(before(phrase, _LOCATION))
    if kind in (ClaimKind.COMMITTED, ClaimKind.PUSHED):
        clause.take(token for token in clause.own if token.word in _OF_GIT)
        found = search(clause.whole, _COMMIT_IDS)
        names = names_in(found("id")) if found else ()
    mended = (action for action, pattern in _CHECKS_MENDED.items() if search(phrase, pattern))
    yield Assertion(
        kind,
        clause.text,
        Subject.TESTS if kind is ClaimKind.TESTS_ADDED else _subject(clause),
        names,
        tuple(mended) if kind is ClaimKind.FIXED else (),
        number=_how_many(match(phrase[1:], _NEW_TESTS)) if kind is ClaimKind.TESTS_ADDED else _things(clause),
        removes=has(phrase[:1], work.REMOVING) and not has(phrase, _UNNEEDED),
        imperative=imperative or bool(clause.commit_type),
        descriptive=descriptive,
    )
    if kind is not ClaimKind.TESTS_ADDED and match(phrase, "ADD | FIX | implement | build"):
        yield from _with_tests(clause, search(phrase, _WITH_TESTS), imperative or descriptive)


def _with_tests(clause: Clause, found: Match | None, needs_change: bool) -> Iterator[Assertion]:
    if found and (not has(found.phrase[: found.start], "that which") or match(found(), "and a")):
        clause.take(found())
        count = _how_many(found)
        yield Assertion(ClaimKind.TESTS_ADDED, clause.text, Subject.TESTS, number=count, descriptive=needs_change)


def _action(clause: Clause) -> tuple[Phrase, bool, bool]:
    """With whether it is an imperative, and whether it could describe old code."""
    tokens = clause.tokens
    if found := match(tokens, *_REPORTS):
        return _active(found), False, clause.joint == "which" or bool(match(tokens, _MAY_BE_A_NOUN_PHRASE))
    is_a_title = clause.block.leads_in or clause.block.form is Form.HEADING
    for verb, pattern in _NOUN_OF_WORK.items():
        found = match(tokens, pattern) or match(clause.whole, pattern)
        if found and not is_a_title and (clause.in_log or has(found(), _IN_PLACE)):
            return (Token(verb, "", -1, -1), *found("object")), False, False
    if clause.in_log and (found := match(tokens, _IMPERATIVE, "do (?P<verb> not) _")):
        return (tokens if has(found("verb"), "not") else _active(found)), True, False
    is_entry = clause.block.form is Form.ITEM or clause.label
    if found := match(tokens, *_DESCRIPTIONS) or (match(clause.whole, _ENTRY) if is_entry else None):
        return _active(found), False, True
    if found := match(tokens, "(there BE)? (?P<object> (a | NUM) new WORD{0,2} TESTS _*)"):
        return (Token("add", "", -1, -1), *found("object")), False, True
    return (), False, False


def _without_cited_tests(action: Phrase, text: str) -> Phrase:
    """In "added CSV export (`test_csv`)" the test shows the work, and is not what was worked on."""

    def is_cited(token: Token) -> bool:
        return token.word in ("TEST", "TESTFILE") and bool(re.search(_BEFORE_A_CITATION, text[: token.start][-300:]))

    rest = tuple(token for token in action if not is_cited(token))
    if len(rest) == len(action) or match(rest, "_ :? $") or search(rest, "TESTS | coverage | cases"):
        return action
    return rest[:-1] if has(rest[-1:], ":") else rest


def _active(found: Match) -> Phrase:
    (verb,) = found("verb")
    bare = work.PAST.get(verb.word) or work.PRESENT.get(verb.word, verb.word)
    rest = found.phrase[found.groups["verb"][1] :]
    return (verb._replace(word=bare), *found("object"), *(rest[1:] if has(rest[:1], ":") else rest))


def _kind(clause: Clause, *, imperative: bool) -> ClaimKind | None:
    action = clause.action
    kind = next((kind for kind, pattern in _KINDS if match(action, pattern)), None)
    if clause.commit_type and kind is not ClaimKind.TESTS_ADDED:
        return _COMMIT_TYPES.get(clause.commit_type, ClaimKind.CHANGED)
    if imperative and kind is not ClaimKind.TESTS_ADDED:
        return next((kind for kind, pattern in _OF_A_TITLE if match(action, pattern)), kind or ClaimKind.CHANGED)
    is_definition = kind is ClaimKind.CHANGED and match(action, _NEW_DEFINITION)
    return ClaimKind.IMPLEMENTED if is_definition and not has(action, "parameter import dependency") else kind


def _subject(clause: Clause) -> Subject:
    if clause.commit_type in _TYPE_SUBJECTS:
        return _TYPE_SUBJECTS[clause.commit_type]
    if has(clause.label[:2], _OF_DOCS):
        return Subject.DOCS
    action = before(clause.action, _LOCATION)
    names_code = bool(match(action, "_ PLAIN{0,3} SYMBOL") or search(action, "(?! ENVFILE) FILE"))
    found = (subject for subject, pattern in _SUBJECTS.items() if match(action, pattern))
    own = next((subject for subject in found if not (subject is Subject.ENVIRONMENT and names_code)), None)
    under_docs = clause.block.form is Form.ITEM and has(clause.lead, _OF_DOCS)
    return own or (Subject.DOCS if under_docs else Subject.CODE)


def _done(clause: Clause) -> Iterator[Assertion]:
    found = match(clause.tokens, *_DONE)
    if found and not search(found("object"), _OF_CHECKS):
        describes = has(found(), "works") and not has(clause.tokens, "now")
        names = tuple(token.text for token in found("object") if token.word in NAMES)
        yield Assertion(ClaimKind.DONE, clause.text, names=names, number=_things(clause), descriptive=describes)
    elif match(clause.tokens, _EFFECT) and not search(clause.tokens, _OF_CHECKS, "faster | vulnerable | secure"):
        yield Assertion(ClaimKind.DONE, clause.text, names=names_in(clause.tokens), descriptive=True)


def _things(clause: Clause) -> int | None:
    found = search(clause.tokens, "(?P<count> NUM | both) (of DET)? (DEFECT | tasks | items | features | BE)")
    return (number(found("count")[0]) or 2) if found else None


def _how_many(found: Match | None) -> int | None:
    return next((number(token) for token in found("count") if token.word == "NUM"), None) if found else None
