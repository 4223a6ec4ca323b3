"""Reads texts in languages other than English, from a table of plain claim phrases for each."""

import re
from collections.abc import Iterator
from dataclasses import replace

from phionyx_gate.claims.prose.markdown import Block, Form
from phionyx_gate.claims.prose.readings.admissions import test_names_among
from phionyx_gate.claims.prose.rows import plain_row
from phionyx_gate.claims.prose.tokens import TOOLS, Token, names_in, tokenize
from phionyx_gate.claims.prose.words import grammar
from phionyx_gate.claims.prose.words.languages import CHECKS, DEFECTS, DOCS, ENGLISH, LANGUAGES, PASSING, Phrasebook
from phionyx_gate.model.statement import Admission, Assertion, ClaimKind, Disclosure, Row, Shortfall, Subject

_SAMPLE = 2000
_CLAUSE_LIMIT = 400
_NOUNS = 22
_BREAKS = r"[,，、：]\s?|: |[(（](?=[^\d`])"
_KINDS = (ClaimKind.FIXED, ClaimKind.REFACTOR, ClaimKind.COMMITTED)
_QUOTED = r'`[^`]*`|"[^"]*"'


def detect(blocks: list[Block]) -> Phrasebook | None:
    """The language whose commonest words outnumber the English ones, if there is one."""
    sample = " ".join(block.text[:_SAMPLE] for block in blocks[:100])[:_SAMPLE]
    sample = "".join("".join(sample.split("`")[::2]).split('"')[::2]).lower()
    words = [word.strip(".,;:!?*()¿¡") for word in sample.replace("'", "' ").split()]
    best = max(LANGUAGES, key=lambda language: _score(language, sample, words))
    return best if _score(best, sample, words) > sum(word in ENGLISH for word in words) else None


def _score(language: Phrasebook, sample: str, words: list[str]) -> int:
    """How much of the sample speaks for the language. A stray word, as in "fix os paths", does not."""
    if language.script:
        low, high = language.script
        letters = 0 if sample.isascii() else sum(low <= letter <= high for letter in sample)
        score = letters * language.weight // 4
        return score if letters >= 2 * sum(word.isascii() and word.isalpha() for word in words) else 0
    known = frozenset(language.common.split())
    found = [word for word in words if word in known]
    return len(found) if len("".join(found)) > 4 or not sample.isascii() else 0


def read(blocks: list[Block], language: Phrasebook) -> Iterator[Row | Assertion | Admission | Disclosure]:
    for position, (text, previous) in enumerate(_stated_clauses(blocks, language)):
        tokens = tokenize(text)
        names, shown = names_in(tokens), text[:200]
        tests = test_names_among(names)
        bare, faultless = re.subn(language.faultless, " ✅ ", _bare(text, tokens))
        if shortfalls := _shortfalls(bare, language):
            yield from (Admission(each, shown, names, tests=tests, position=position) for each in shortfalls)
            yield from [Row(position, shown)] * (Shortfall.FAILING in shortfalls)
            continue
        subject = Subject.DOCS if _has(DOCS, text.lower()) else Subject.CODE
        is_denied = shortfalls is not None
        kinds = [] if is_denied else [*_work(bare, language), *_results(bare, previous, faultless > 0, language)]
        yield from (Assertion(kind, shown, subject, _names(kind, tokens), position=position) for kind in kinds)
        if not kinds:
            yield Assertion(ClaimKind.UNREAD, shown, descriptive=True, position=position)
        if not is_denied and _has(language.tests, bare) and _has(language.updated, bare):
            yield Disclosure(shown, names=names, tests=tests)
        yield replace(plain_row(position, shown, _content(tokens, language)), sweeping=is_denied)


def _shortfalls(text: str, language: Phrasebook) -> list[Shortfall] | None:
    """What a clause of denial or failure admits. None for any other clause."""
    if _has(language.negation, text) or "❌" in text:
        return list(_denied(text, language))
    fails = _has(language.failing, text) and not _has(language.fixed, text)
    return [Shortfall.FAILING] if fails and _has(rf"{language.tests}|\d", text) else None


def _has(pattern: str, text: str) -> bool:
    return re.search(pattern, text) is not None


def _bare(text: str, tokens: list[Token]) -> str:
    """The clause in lower case, without quotations and code, but with the kind of each tool that it names."""
    tools = {"RUNNER": " tests "}
    for token in reversed(tokens):
        if token.word in TOOLS:
            text = text[: token.start] + tools.get(token.word, " lint ") + text[token.end :]
    return re.sub(_QUOTED, " _ ", text).replace("İ", "i").replace("*", "").lower()


def _stated_clauses(blocks: list[Block], language: Phrasebook) -> Iterator[tuple[str, str]]:
    """Each clause outside plans, conditions and questions, with the clause before it."""
    planned = False
    for block in blocks:
        text = re.sub(r'"[^"]*"', '""', block.text)
        if block.form is not Form.ITEM:
            last = re.split(r"[.。] ?", text[-_CLAUSE_LIMIT:].lower())[-1]
            leads = block.form is Form.HEADING or text.rstrip("* ").endswith((":", "："))
            planned = leads and _has(f"{language.plans}|{language.hedges}", last)
        elif planned and not block.ticked:
            continue
        if block.form is Form.HEADING or block.ticked is False or text.startswith(tuple(grammar.OPEN_MARKS)):
            continue
        previous = ""
        for sentence in re.split(r"(?<=[.!?;])\s|(?<=[。！？；])", text):
            label, colon, _ = sentence[:_NOUNS].replace("：", ":").partition(":")
            hedged = sentence.rstrip("* ").endswith(("?", "？")) or bool(colon and _has(language.plans, label.lower()))
            for clause in filter(str.strip, re.split(rf"{_BREAKS}|{language.joints}", sentence)):
                clause = clause[:_CLAUSE_LIMIT].strip()
                hedged = hedged or _has(language.hedges, re.sub(_QUOTED, "", clause).lower())
                if not hedged:
                    yield clause, previous
                # Short clauses pile up, as the nouns of "tests, lint and build pass" do.
                previous = f"{previous} {clause}".strip() if len(previous + clause) < _NOUNS else clause


def _denied(text: str, language: Phrasebook) -> Iterator[Shortfall]:
    if _has(language.tests, text):
        failed = _has(language.passing, text) or _has(language.failing, text)
        yield Shortfall.FAILING if failed else Shortfall.UNTESTED
    elif _has(f"{language.fixed}|{language.implemented}", text):
        yield Shortfall.UNFINISHED


def _work(text: str, language: Phrasebook) -> Iterator[ClaimKind]:
    cues = zip(_KINDS, (language.fixed, language.refactored, language.committed), strict=True)
    yield from (kind for kind, cue in cues if _has(cue, text))
    if _has(language.added, text) and not _has(language.committed, text):
        yield ClaimKind.TESTS_ADDED if _has(language.tests, text) else ClaimKind.IMPLEMENTED
    elif _has(language.implemented, text):
        yield ClaimKind.IMPLEMENTED


def _content(tokens: list[Token], language: Phrasebook) -> list[Token]:
    """Without the words of the claim itself, so that "Fehler behoben" is about the whole change."""
    cues = "|".join((language.fixed, language.implemented, language.added, language.tests, DEFECTS))
    plain = (token for token in tokens if token.word not in language.common.split())
    return [token for token in plain if token.word.isupper() or not _has(cues, token.word)]


def _results(text: str, previous: str, clean: bool, language: Phrasebook) -> Iterator[ClaimKind]:
    passing = _has(f"{language.passing}|{PASSING}", text)
    ticked = "✅" in text and (clean or len(text) < 25) and not _has(language.added, text)
    if not passing and not ticked:
        return
    checks = f"{language.checks}|{CHECKS}"
    refers_back = not _has(f"{language.tests}|{checks}", text) and len(text) <= 2 * _NOUNS
    verbs = f"{language.passing}|{language.negation}|{language.added}"
    listed = len(previous) <= _NOUNS and not _has(verbs, previous.lower())
    if refers_back or listed:
        text += " " + _bare(previous, tokenize(previous))
    part = re.search(r"(\d+)[^\d.,(]{1,8}(\d+)", text)  # As in "13 von 14".
    if _has(language.tests, text) and not (part and part[1] != part[2]):
        yield ClaimKind.TESTS_PASS
    if _has(checks, text):
        yield ClaimKind.CHECKS_PASS


def _names(kind: ClaimKind, tokens: list[Token]) -> tuple[str, ...]:
    return names_in(tokens, ["SHA"]) if kind is ClaimKind.COMMITTED else names_in(tokens)
