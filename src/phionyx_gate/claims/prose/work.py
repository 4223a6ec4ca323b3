"""Says what kind of claim a deed makes: a fix, a feature, a refactoring, new tests, a commit."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from phionyx_gate.claims.prose.clauses import has_verb
from phionyx_gate.claims.prose.deeds import Deed
from phionyx_gate.claims.prose.mood import Clause, opening
from phionyx_gate.claims.prose.phrases import Phrase, conjuncts, core, head, places, subject_of, test_part, words_of
from phionyx_gate.claims.prose.tokens import names_in
from phionyx_gate.claims.prose.words import checks, grammar, work
from phionyx_gate.model.statement import Assertion, ClaimKind, Subject, TestPart


class Candidate(NamedTuple):
    """An assertion, before the rest of the text has had its say."""

    assertion: Assertion
    doubtful: bool = False
    minor: bool = False
    """Beside a fix or a feature it is only a step of that work, as "added a helper" or "renamed x" is."""
    reshapes: bool = False
    """It is a refactoring if the text says that behaviour is the same."""
    vague: bool = False
    """It does not say what was worked on, as in "Done" or "Fixed it"."""


_DELIVERED = {"commit": ClaimKind.COMMITTED, "push": ClaimKind.PUSHED}
_NEW_TESTS = checks.TEST_NOUNS - {"RUNNER", "examples"}


def work_claims(clause: Clause, deed: Deed | None, label: Clause | None) -> Iterator[Candidate]:
    """`label` is the clause before a colon, as in "`README.md`: fixed a link"."""
    if deed is None:
        yield from _without_deed(clause, label)
        return
    if core(deed.target)[:1] and core(deed.target)[0] in grammar.NEGATIONS:
        return
    names = names_in([*(label.tokens if label else ()), *clause.tokens])
    if kind := _delivery(clause, deed):
        ids = tuple(token.text for token in clause.tokens if token.word == "SHA")
        yield Candidate(Assertion(kind, clause.text, names=_own_ids(clause) if ids else ()), deed.doubtful)
        if head(deed.target) in work.FIXES - {"patch"}:
            yield Candidate(Assertion(ClaimKind.FIXED, clause.text), deed.doubtful, vague=True)
        return
    if _adds_tests(deed):
        yield Candidate(Assertion(ClaimKind.TESTS_ADDED, clause.text, Subject.TESTS, names), deed.doubtful)
        if _is_new_test(next(conjuncts(deed.target))) and deed.verb in work.ADDING | work.BUILDING:
            return
    if _is_talk(deed):
        return
    subject = _subject(deed, label)
    kind, minor = _kind(deed, subject)
    if label and head(label.tokens) in work.FIXES and (minor or kind in (None, ClaimKind.CHANGED)):
        kind, minor = ClaimKind.FIXED, False
    if kind:
        reshapes = deed.verb in work.RESHAPING and subject is Subject.CODE
        vague = subject is Subject.CODE and head(deed.target) in work.TASKS | {"", "them"} and not names
        doubtful = deed.doubtful or (vague and kind is ClaimKind.CHANGED)
        yield Candidate(Assertion(kind, clause.text, subject, names), doubtful, minor, reshapes, vague)


def _delivery(clause: Clause, deed: Deed) -> ClaimKind | None:
    target, words = words_of(deed.target), clause.words
    if (
        deed.verb in ("make", "create", "add")
        and head(deed.target) in ("commit", "commits", "SHA")
        and "commit" in " ".join(target)
    ):
        return ClaimKind.COMMITTED
    if deed.verb == "commit":
        after = words_of(deed.rest) or target
        promise = after[:1] == ["to"] and any(word.endswith("ing") for word in after[1:2])
        # "The .env file is committed" is a finding about the repository.
        found = "is" in words or "are" in words
        ours = head(deed.target) in work.TASKS | work.FIXES | work.REFACTORINGS | {"", "they"} or "SHA" in words
        return None if promise or (found and not ours) else ClaimKind.COMMITTED
    if deed.verb == "push":
        sent = head(deed.target) in work.TASKS | work.FIXES | _SENT
        return ClaimKind.PUSHED if sent and target[:1] != ["back"] else None
    if deed.verb == "deploy" or (deed.verb in ("release", "publish") and "to" in words):
        return ClaimKind.DEPLOYED if not (deed.rest and "is" in words and head(deed.target) not in _OURS) else None
    return None


_SENT = frozenset({"", "branch", "commit", "commits", "them", "they", "CODE", "SHA", "tag", "up", "main", "NUM"})
_OURS = work.TASKS | work.FIXES


def _own_ids(clause: Clause) -> tuple[str, ...]:
    """Commit ids, but not those that only say where the commit sits: "on top of abc1234"."""
    ids = []
    for token in clause.tokens:
        if token.word in ("top", "after", "reverts", "reverting", "from", "since", "onto", "of", "for", "by"):
            break
        if token.word == "SHA":
            ids.append(token.text)
    return tuple(ids)


def _is_new_test(phrase: Phrase) -> bool:
    words, noun = core(phrase), head(phrase)
    if not words or words[0] in grammar.NEGATIONS or "existing" in words:
        return False
    if noun in ("cases", "case", "coverage", "file", "module", "class"):
        return test_part(phrase) is TestPart.TEST or "regression" in words
    return noun in _NEW_TESTS and test_part(phrase) is not None


def _adds_tests(deed: Deed) -> bool:
    if deed.verb in work.ADDING | work.BUILDING and any(map(_is_new_test, conjuncts(deed.target))):
        return True
    if deed.verb not in work.ADDING | work.BUILDING | work.FIXING | work.FINISHED | {"cover", "extend"}:
        return False
    tail = [*deed.target, *deed.rest]
    for index, token in enumerate(tail):
        if token.word in ("with", "by", "including", "and") and _is_new_test(tail[index + 1 :]):
            words = core(tail[index + 1 :])
            vague = token.word in ("by", "and") and not {"new", "regression"} & set(words)
            if "new" in words or not (vague or words[0] in ("the", "all", "your") or words[-1] in ("TEST", "TESTFILE")):
                return True
    return False


def _is_talk(deed: Deed) -> bool:
    """The thing worked on is the conversation, or a passing aid to it."""
    words = core(deed.target)
    nouns = [head(deed.target), *(head(place) for place in places(deed.target))]
    if deed.verb in work.FIXING | work.FIXING_DEFECTS | {"implement", "gone"}:
        intends = words_of(deed.target)[:1] == ["to"]
        return intends or (nouns[0] in work.TALK - {"mistake", "plan"} and words[0] in ("my", "myself"))
    talk = nouns[0] in work.TALK or not {"plan", "memory", "pr", "ticket", "answer"}.isdisjoint(nouns)
    filed = deed.verb == "create" and nouns[0] in ("issue", "issues")
    passing = not work.PASSING_AIDS.isdisjoint(words[:-1])
    return talk or filed or passing or not work.HERE.isdisjoint(words_of([*deed.target, *deed.rest]))


def _subject(deed: Deed, label: Clause | None) -> Subject:
    tail = [*deed.target, *deed.rest]
    upkeep = any(word == "by" and means in work.UPKEEP for word, means in pairwise(words_of(tail)))
    if deed.verb in work.SUBJECT_VERBS or upkeep:
        return work.SUBJECT_VERBS.get(deed.verb, Subject.ENVIRONMENT)
    subject = subject_of([*next(conjuncts(deed.target)), *deed.rest])
    if subject is Subject.TESTS and deed.verb in work.FIXING and not edits_test(deed):
        return Subject.CODE
    means = [tail[index + 2 :] for index, token in enumerate(tail) if token.word == "by"]
    for phrase in (*means[:1], *([label.tokens] if label else [])):
        if subject in (Subject.CODE, Subject.LAYOUT) and subject_of(phrase) is not Subject.CODE:
            return subject_of(phrase)
    return subject


def edits_test(deed: Deed) -> bool:
    """Fixing a failing test may be a fix to the code; fixing its fixture or a typo in it is not."""
    if deed.verb == "correct":
        return True
    noun = head(deed.target)
    failure = noun in checks.TEST_NOUNS | checks.FAILURES | work.DEFECTS - {"typo"}
    return not failure or test_part(deed.target) is not TestPart.TEST or "itself" in words_of(deed.target)


def _kind(deed: Deed, subject: Subject) -> tuple[ClaimKind | None, bool]:
    verb, noun, words = deed.verb, head(deed.target), core(deed.target)
    if verb in work.FIXING:
        return (ClaimKind.CHANGED if noun in ("conflict", "conflicts", "comments") else ClaimKind.FIXED), False
    if verb in work.FIXING_DEFECTS or verb == "gone":
        mended = noun in work.DEFECTS and not (verb == "close" and noun in ("issue", "issues", "REF"))
        return (ClaimKind.FIXED if mended else None), False
    if verb in ("apply", "make", "implement", "add", "write") and noun in work.FIXES and noun != "patch":
        return ClaimKind.FIXED, False
    if verb in work.FINISHED | work.FINISHING:
        return _finished(deed), verb == "in-place"
    if verb in work.BUILDING | work.ADDING:
        return _made(deed, subject)
    if verb in work.REFACTORING:
        return (ClaimKind.REFACTOR if subject in (Subject.CODE, Subject.TESTS) else ClaimKind.CHANGED), False
    into = verb in ("move", "merge", "pull", "break", "collapse", "fold") and "into" in words_of(
        [*deed.target, *deed.rest]
    )
    if (verb in work.TIDYING or into) and subject is Subject.CODE and words:
        return ClaimKind.REFACTOR, True
    return (ClaimKind.CHANGED if _is_edit(deed) else None), False


def _is_edit(deed: Deed) -> bool:
    words = core(deed.target)
    if deed.verb in work.VAGUE | work.DELIVERING or not words or words[0] in ("on", "ahead", "forward", "sure"):
        return False
    if deed.verb == "make":
        return words[0] not in ("a", "an", "it", "some", "NUM", "several") or head(deed.target) in _EDITS
    return True


_EDITS = frozenset({"change", "changes", "edit", "edits", "tweak", "tweaks"})


def _finished(deed: Deed) -> ClaimKind | None:
    noun, words = head(deed.target), core(deed.target)
    after = words_of(deed.rest)
    if (
        after[:1] in (["with"], ["for"], ["by"], ["in"], ["on"], ["to"], ["as"])
        and noun not in work.FEATURES | work.FIXES
    ):
        return None
    if noun in work.REFACTORINGS or words[:1] == ["refactoring"]:
        return ClaimKind.REFACTOR
    if noun in work.FIXES or words[:1] == ["fixing"]:
        return ClaimKind.FIXED if deed.verb != "ready" else None
    if deed.verb == "working" or deed.verb == "functional":
        return None
    if noun in work.FEATURES or words[:1] in (["implementing"], ["adding"], ["building"]):
        return ClaimKind.IMPLEMENTED
    if deed.verb == "ready-for-use" or (noun in work.TASKS | {""} and deed.verb not in ("ready", "live", "in-place")):
        return ClaimKind.DONE
    return ClaimKind.IMPLEMENTED if deed.verb == "in-place" and not deed.rest else None


def _made(deed: Deed, subject: Subject) -> tuple[ClaimKind | None, bool]:
    noun, words = head(deed.target), core(deed.target)
    if deed.verb == "implement":
        return (ClaimKind.IMPLEMENTED if subject is not Subject.TESTS else ClaimKind.CHANGED), False
    compiled = deed.verb == "build" and (
        noun in checks.BUILDABLE - {"CODE"} or not words or "successfully" in words_of(deed.target)
    )
    if compiled or not words or deed.verb == "include" or noun in ("both", "them", "it"):
        return None, False
    if subject is not Subject.CODE or not work.PROVISIONAL.isdisjoint(words):
        return ClaimKind.CHANGED, False
    if noun in work.FEATURES - {"import"}:
        return ClaimKind.IMPLEMENTED, noun not in work.WHOLE_FEATURES and "new" not in words
    return (ClaimKind.CHANGED, False) if noun in work.SMALL_EDITS else (ClaimKind.IMPLEMENTED, True)


def _without_deed(clause: Clause, label: Clause | None) -> Iterator[Candidate]:
    """Claims made with no verb of work: "Three new tests", "it works now", "Commit: abc1234"."""
    words = clause.words[opening(clause.words) :]
    if not words or not clause.states(clause.words.index(words[0])):
        return
    if _presumes_fix(words) and clause.states(min(len(words) - 1, 4)):
        landed = words[-2:] == ("is", "in")
        yield Candidate(Assertion(ClaimKind.FIXED, clause.text, names=names_in(clause.tokens)), doubtful=not landed)
    elif _in_commit(clause, label):
        yield Candidate(Assertion(ClaimKind.COMMITTED, clause.text, names=_own_ids(clause)), doubtful=words[0] == "SHA")
    elif _lists_new_tests(clause):
        assertion = Assertion(ClaimKind.TESTS_ADDED, clause.text, Subject.TESTS, names_in(clause.tokens))
        yield Candidate(assertion, doubtful=words[0] not in ("there", "NUM") or clause.has(grammar.OTHER_PEOPLE))
    elif clause.states(len(clause.words) - 1) or "no-longer" in words:
        yield from _new_behaviour(clause)


def _presumes_fix(words: tuple[str, ...]) -> bool:
    """ "After fixing x" and "the fix was small" take it as known that there is a fix."""
    presumes = words[:3] == ("the", "fix", "was") or words[:2] == ("after", "fixing")
    return (presumes or words[-3:] == ("fix", "is", "in")) and (grammar.HISTORY | {"reverted", "wrong"}).isdisjoint(
        words
    )


def _in_commit(clause: Clause, label: Clause | None) -> bool:
    words = clause.words
    if label and label.words in (("commit",), ("commits",)):
        return words[0] == "SHA"
    if "in" not in words or not clause.states(words.index("in")):
        return False
    index = words.index("in")
    ours = head(clause.tokens) in _OURS - {"it", "this", "that"} and clause.has(("is", "are", "saved", "recorded"))
    return (
        ours and head(clause.tokens[index + 1 :]) in ("commit", "commits", "SHA") and ("now" in words or "SHA" in words)
    )


def _lists_new_tests(clause: Clause) -> bool:
    for part in conjuncts(clause.tokens):
        words = core(part[opening(words_of(part[2:])) + 2 :] if part and part[0].word == "there" else part)
        size = next((index + 1 for index, word in enumerate(words) if word in _NEW_TESTS), 0)
        if "new" in words[:size] and not clause.has(checks.PASSES | checks.FAILS | grammar.NEGATIONS | grammar.MODALS):
            return words[0] != "the" or not has_verb(clause.tokens) or clause.has(("cover", "covers"))
    first = clause.words[0]
    return (
        first in ("with", "including")
        and _is_new_test(clause.tokens[1:])
        and not clause.has(checks.PASSES | {"the", "all"})
    )


def declared_claim(clause: Clause) -> Candidate | None:
    """What a declaration with no verb of work claims: "rounding fix", "the parser now handles tabs"."""
    if not clause.states(len(clause.words) - 1):
        return None
    noun = head(clause.tokens)
    if not has_verb(clause.tokens) and noun in work.FIXES | work.REFACTORINGS:
        kind = ClaimKind.FIXED if noun in work.FIXES else ClaimKind.REFACTOR
    elif clause.has(("works", "working", "now")) and not clause.has(checks.PASSES | checks.FAILS | grammar.AUTHORS):
        kind = ClaimKind.DONE if clause.has(("works", "working")) else ClaimKind.CHANGED
    else:
        return None
    return Candidate(Assertion(kind, clause.text, subject_of(clause.tokens), names_in(clause.tokens)))


def _new_behaviour(clause: Clause) -> Iterator[Candidate]:
    words = clause.words
    pairs = set(pairwise(words))
    names = names_in(clause.tokens)
    if any(("no-longer", verb) in pairs for verb in work.MISBEHAVES) and clause.hedged_at > words.index("no-longer"):
        yield Candidate(Assertion(ClaimKind.FIXED, clause.text, names=names), doubtful=True)
    elif "no-longer" in words:
        return
    elif pairs & {("now", "supports"), ("now", "support")}:
        yield Candidate(Assertion(ClaimKind.IMPLEMENTED, clause.text, names=names), minor=True)
    elif "now" in words and clause.has(("works", "working")) and not clause.has(grammar.AUTHORS | {"on", "by"}):
        yield Candidate(Assertion(ClaimKind.DONE, clause.text, subject_of(clause.tokens), names), vague=True)
