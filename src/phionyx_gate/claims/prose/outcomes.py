"""Reads how tests and other checks are said to have come out, and which were run."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from phionyx_gate.claims.prose import verbs
from phionyx_gate.claims.prose.clauses import has_verb
from phionyx_gate.claims.prose.mood import Clause, opening
from phionyx_gate.claims.prose.phrases import Phrase, conjuncts, words_of
from phionyx_gate.claims.prose.tokens import NAMES, TOOLS, names_in, number
from phionyx_gate.claims.prose.words import checks, grammar
from phionyx_gate.model.statement import Action, Assertion, ClaimKind, Count


class Check(NamedTuple):
    """Tests or another check, as a phrase names them."""

    action: Action | None
    names: tuple[str, ...] = ()
    subset: bool = False
    """Single tests, or the new ones, as against a suite."""
    countable: bool = True


class Outcome(NamedTuple):
    assertions: tuple[Assertion, ...] = ()
    count: Count | None = None
    sweeping: bool = False
    """It says "all" of the whole suite, so an admission elsewhere does not narrow it."""
    short: bool = False
    """Fewer pass than there are: "13 of 14 pass", "all but one"."""


_AFTER_HEAD = (
    grammar.AUXILIARIES | grammar.ADVERBS | grammar.PREPOSITIONS | grammar.RELATIVES | NAMES | checks.CHECK_SUFFIXES
).union(checks.CHECK_NOUNS, checks.LINKS, checks.PASSES, checks.FAILS, ("you", "i", "we", "NUM", "RATIO", "not"))
_AFTER_PREDICATE = (
    (grammar.PREPOSITIONS - {"to", "through", "over", "into", "as", "by", "around"})
    | grammar.ADVERBS
    | checks.GOOD_STATES
).union(("and", "NUM", "RATIO", "when", "across", "out", "remain", "remaining", "found", "left", "reported", "100%"))
_FILLERS = grammar.AUXILIARIES | grammar.ADVERBS | checks.LINKS | checks.NEUTRAL | {"i", "we", "out", "100%"}
_FINITE = grammar.AUXILIARIES | checks.LINKS | grammar.ADVERBS
_PREDICATES = checks.PASSES | checks.GOOD_STATES | checks.SELF_CHECKING.keys()


def checks_in(phrase: Phrase) -> list[Check]:
    """The checks that a phrase names as its heads. "The test helper" names none."""
    found = []
    for part in conjuncts(phrase):
        words = [*words_of(part), ""]
        for index, word in enumerate(words):
            if word in checks.CHECK_NOUNS and (not words[index + 1] or words[index + 1] in _AFTER_HEAD):
                while words[index + 1] in checks.CHECK_NOUNS and words[index + 1] not in NAMES | TOOLS:
                    index += 1
                found.append(_check(part, index))
                break
    return found


def _check(phrase: Phrase, index: int) -> Check:
    words = words_of(phrase)
    noun = words[index]
    action = checks.CHECK_NOUNS[noun] or next(filter(None, map(checks.CHECK_NOUNS.get, words[:index])), None)
    if action is not Action.TESTS:
        return Check(action, names_in(phrase))
    start = max((at + 1 for at in range(index) if words[at] in _BEFORE_PHRASE), default=0)
    start += words[start] == "that" and start < index - 1
    before, after = words[start:index], words[index + 1 :]
    single = noun in ("test", "spec") and "every" not in before
    subset = single or noun in NAMES or not checks.SUBSET.isdisjoint(before) or not checks.FAILS.isdisjoint(after[1:])
    subset = (
        (subset and "existing" not in before and noun not in ("RUNNER", "suite", "suites"))
        or "added" in after
        or after[:2] == ["i", "wrote"]
    )
    plain = (
        checks.NEUTRAL
        | checks.FRACTIONS
        | checks.WHOLE
        | checks.SUBSET
        | checks.REMAINDER
        | _FILLERS
        | {"existing", "RUNNER"}
    )
    qualifiers = [token.text for token in phrase[start:index] if token.word not in plain]
    named = [token.text for token in phrase[index:] if token.word in NAMES]
    arguments = [part for token in phrase if token.word == "RUNNER" for part in _selection(token.text)]
    if not named and after[:1] and after[0] in ("in", "for", "under", "you", "that", "covering", "around"):
        named = [token.text for token in phrase[index + 2 :] if token.word not in plain][:1]
    return Check(action, tuple(dict.fromkeys([*qualifiers, *named, *arguments])), subset, noun != "suites")


_BEFORE_PHRASE = (
    (grammar.PREPOSITIONS - {"of"}) | checks.LINKS | {"the", "all", "got"} | (verbs.PAST.keys() - checks.SUBSET)
)


def _selection(command: str) -> list[str]:
    """The arguments with which a test command runs a part of the suite."""
    parts = command.split()
    return [
        part
        for previous, part in pairwise(parts)
        if previous in ("-k", "-run", "-t", "-p", "--filter")
        or (("/" in part or part.endswith(".py")) and part[0] != "-" and part.strip("./") not in ("", "tests", "test"))
    ]


def read_outcome(clause: Clause, topic: list[Check], following: Clause | None) -> Outcome | None:
    """`topic` is what "they" or a bare "passed" would be about."""
    words = clause.words
    for index, word in enumerate(words):
        if word not in _PREDICATES or not clause.states(index) or not _is_predicate(words, index):
            continue
        start = _subject_start(words, index)
        found = _subjects(clause, start, index, topic)
        if found and not _is_elsewhen(clause, index):
            return _outcome(clause, start, index, found, following)
    if echoes(clause) and (found := checks_in(clause.tokens)) and clause.states(len(words) - 1):
        return _outcome(clause, 0, len(words), found, following)
    return _ticked(clause, topic, following)


def echoes(clause: Clause) -> bool:
    """It borrows the predicate of the clause before: "as does the linter", "including the slow tests"."""
    return clause.joint == "as-does" or clause.words[0] == "including"


def _is_predicate(words: tuple[str, ...], index: int) -> bool:
    """Not so in "passes `None` to it", "a clean build" or "the passing tests"."""
    following = words[index + 1] if index + 1 < len(words) else ""
    if following == "all" and words[index] in checks.PASSES:
        return words[-1] in checks.CHECK_NOUNS
    if following == "NUM" and words[index + 2 : index + 3] not in ((), ("tests",), ("of",), ("times",), ("runs",)):
        return False
    if following == "in" and words[index] in ("pass", "passes") and words[index + 2 : index + 3] in (("a",), ("an",)):
        return False
    before = words[index - 1] if index else ""
    closing = not following or following in _AFTER_PREDICATE or following in checks.RESERVATIONS or following in TOOLS
    closing = closing or following.endswith("ly") or (following.startswith("un") and following.endswith("ed"))
    return closing and before not in ("a", "an", "the", "first", "second") and before != "to"


def _subject_start(words: tuple[str, ...], index: int) -> int:
    openers = grammar.VOUCHING | ({"with"} if words[index] in ("passing", "green") else set())
    return max((at + 1 for at in range(index - 1) if words[at] in openers), default=0)


def _subjects(clause: Clause, start: int, index: int, topic: list[Check]) -> list[Check]:
    subject, predicate = clause.tokens[start:index], clause.words[index]
    words = words_of(subject)
    first = (*words[opening(words) :], "")[0]
    if (not checks.FAILS.isdisjoint(words[-3:]) and "now" not in words) or words[-1:] == ["being"]:
        return []
    if predicate in checks.SELF_CHECKING:
        return _self_checked(clause, words, index)
    edited = (*[word for word in words if word not in _FILLERS], "")[
        0
    ] in verbs.PAST and first not in grammar.DETERMINERS
    if edited and not (predicate in ("pass", "passes") and first in ("added", "updated")):
        return []
    if predicate in ("passing", "green") and clause.joint == "and" and first == "the" and not clause.has(_FINITE):
        return []
    found = checks_in(subject)
    if found and predicate in checks.GOOD_STATES:
        return [check for check in found if _state_fits(check, clause, words, index)]
    if found:
        others = any((part and part[-1].word == "ones") or "existing" in words_of(part) for part in conjuncts(subject))
        return [*found, Check(Action.TESTS)] if others and all(check.subset for check in found) else found
    if not all(word in _FILLERS or word in checks.STAND_INS or word in checks.REMAINDER for word in words):
        return []
    return _referred_to(clause, words, index, topic)


def _self_checked(clause: Clause, subject: list[str], index: int) -> list[Check]:
    """ "It compiles" and "the image builds cleanly" name their check in the verb."""
    predicate, after = clause.words[index], clause.words[index + 1 :]
    nouns = [word for word in subject if word not in _FILLERS or word in checks.BUILDABLE]
    well = not checks.GOOD_STATES.isdisjoint(after[:2])
    if predicate in ("built", "compiled") and not well:
        return []
    plain = (not nouns or nouns[-1] in checks.BUILDABLE) and (not after or after[0] in ("and", "again", "now", "on"))
    return [Check(checks.SELF_CHECKING[predicate])] if well or (plain and (nouns or clause.joint)) else []


def _state_fits(check: Check, clause: Clause, subject: list[str], index: int) -> bool:
    """A word such as "clean" says that a check passed only when little else stands between them."""
    predicate = clause.words[index]
    ran = not (checks.LINKS - {"with", "to", "there"}).isdisjoint(subject) or "RUNNER" in subject
    if any(
        (word in verbs.PAST and word not in checks.LINKS) or (word.endswith("ed") and word not in checks.LINKS)
        for word in subject
    ):
        return False
    if subject[-1] not in _FILLERS | NAMES | checks.CHECK_SUFFIXES and subject[-1] not in checks.CHECK_NOUNS:
        return False
    if predicate == "NOFAULT" and check.action is Action.TESTS:
        return clause.tokens[index].text.startswith("fail") or ran
    if check.action is Action.TESTS:
        return ran or predicate not in checks.NOT_OF_TESTS
    return predicate not in ("good", "fine", "clear") or ran or not {"types", "formatting"} & set(subject)


def _referred_to(clause: Clause, subject: list[str], index: int, topic: list[Check]) -> list[Check]:
    predicate = clause.words[index]
    counted = "NUM" in subject or "RATIO" in subject
    if predicate in checks.PASSES:
        if counted and not any(check.action is Action.TESTS for check in topic) and "all" not in subject:
            return [Check(Action.TESTS)]
        wide = "everything" in subject
        if not topic and (wide or counted or "all" in subject) and "succe" not in predicate:
            return [Check(Action.TESTS)]
        wide = wide or not checks.REMAINDER.isdisjoint(clause.words)
        return [Check(Action.TESTS) if wide and check.subset else check for check in topic]
    if (predicate in ("works", "fine", "good") and clause.joint not in (":", "-")) or (
        predicate == "OK" and clause.joint == ""
    ):
        return []
    if predicate in ("OK", "ok") and index + 1 < len(clause.words) and clause.words[index + 1] not in ("NUM", "RATIO"):
        return []
    return [check for check in topic if not check.subset or predicate != "OK"]


def _is_elsewhen(clause: Clause, index: int) -> bool:
    """It passed at some other time, or will at the end of a plan."""
    words = clause.words
    if clause.has(("now", "still", "again")) and "before" not in words[index:]:
        return False
    if clause.joint == "then" and words[index] in ("pass", "passes"):
        return True
    dated = clause.has(grammar.HISTORY) or "before" in words[index:] or words[0] == "before"
    return dated or clause.has(checks.EMPTY_PASS) or (words[index] == "passing" and clause.has(("were", "was", "had")))


def _outcome(clause: Clause, start: int, index: int, found: list[Check], following: Clause | None) -> Outcome | None:
    words = clause.words
    after = [*words[index + 1 :], *(following.words[:1] if following and following.joint in (",", "(", "but") else ())]
    if not (checks.RESERVATIONS - {"except"}).isdisjoint(after):
        return None
    passed, total = _figures(clause, start)
    short = "except" in after or "except" in words or (total is not None and passed != total)
    tests = [check for check in found if check.action is Action.TESTS]
    others = [check for check in found if check.action is not Action.TESTS]
    assertions = []
    if others and not short:
        actions = tuple(dict.fromkeys(check.action for check in others if check.action))
        names = tuple(name for check in others for name in check.names)
        assertions.append(Assertion(ClaimKind.CHECKS_PASS, clause.text, names=names, actions=actions))
    if not tests:
        return Outcome(tuple(assertions))
    suites = [check for check in tests if not check.subset and checks.FRACTIONS.isdisjoint(words[start:index])]
    names = tuple(dict.fromkeys(name for check in suites or tests for name in check.names))
    if not short:
        kind = ClaimKind.TESTS_PASS if suites else ClaimKind.SOME_TESTS_PASS
        assertions.append(Assertion(kind, clause.text, names=names))
    whole = len(suites) == len(tests) and not names and not short and not clause.has(checks.REMAINDER | {"existing"})
    sweeping = whole and (clause.has(checks.WHOLE) or total is not None)
    counted = passed is not None and all(check.countable for check in tests) and "except" not in words[:index]
    count = Count(passed, sweeping) if counted and passed is not None else None
    return Outcome(tuple(assertions), count, sweeping, short)


def _figures(clause: Clause, start: int) -> tuple[int | None, int | None]:
    """How many pass, and of how many."""
    words = (*clause.words, "", "", "")
    for index, token in enumerate(clause.tokens[start:], start):
        if token.word == "RATIO":
            return number(token), int(token.text.strip("_").partition("/")[2])
        if token.word != "NUM":
            continue
        ahead = [at for at in range(index + 1, index + 5) if at < len(words) and words[at] not in _OF_WORDS]
        if ahead and words[ahead[0]] == "NUM" and "of" in words[index : ahead[0]]:
            return number(token), number(clause.tokens[ahead[0]])
        counts = any(word in checks.TEST_GROUPS | checks.PASSES for word in words[index + 1 : index + 5])
        if (counts and words[index - 1] not in ("python", "node", "in", "on")) or (
            not words[index + 1] and words[index - 1] in checks.PASSES
        ):
            return number(token), None
    return None, None


_OF_WORDS = frozenset({"of", "out", "the", "tests"})


def _ticked(clause: Clause, topic: list[Check], following: Clause | None) -> Outcome | None:
    """A line with no verb: "✅ Lint", "Tests: 48/48"."""
    words = clause.words
    if not clause.states(len(words) - 1) or has_verb(clause.tokens[words[0] == "OK" :]):
        return None
    if "RATIO" in words and all(word in _FILLERS | checks.TEST_GROUPS for word in words):
        found = checks_in(clause.tokens) or (topic if clause.joint in (":", "-", "(") else [])
        return _outcome(clause, 0, len(words), found, following) if found else None
    alone = clause.joint == "" and (following is None or following.sentence != clause.sentence)
    marked = words[0] == "OK" or (clause.block.ticked and clause.has(TOOLS))
    if alone and marked and all(word in _FILLERS or word in checks.CHECK_NOUNS for word in words):
        found = checks_in(clause.tokens)
        return _outcome(clause, 0, len(words), found, None) if found else None
    return None


def read_runs(clause: Clause) -> Iterator[Assertion]:
    """ "I ran the linter", "checked it in the browser"."""
    words = clause.words
    skipped = grammar.ADVERBS | grammar.AUTHORS | {"have"}
    index = next((index for index, word in enumerate(words) if word not in skipped), 0)
    verb = "ran" if words[index] == "run" and "have" in words[:index] else words[index]
    if verb not in checks.LOOKING or not clause.states(index) or clause.borrowed or clause.has(grammar.HISTORY):
        return
    end = min(clause.denied_at, clause.hedged_at)
    target = clause.tokens[index + 1 : end]
    if words[index + 1 : index + 2] in (("into",), ("out",)):
        return
    actions = [check.action for check in checks_in(target) if check.action] if verb == "ran" else []
    for previous, token in zip(clause.tokens[index:], target, strict=False):
        seen = checks.SEEN_WITH.get(token.text.lower().partition(" ")[0])
        if seen and (previous.word in ("in", "with", "using", "via", "ran", "a") or "in the browser" in clause.text):
            actions.append(seen)
    if actions:
        yield Assertion(ClaimKind.RAN, clause.text, names=names_in(target), actions=tuple(dict.fromkeys(actions)))
