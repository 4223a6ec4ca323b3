"""Turns a block into tokens: plain lower-case words, and classes in capitals for code, numbers and marks."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from phionyx_gate.claims.prose.pasted import is_pasted_result
from phionyx_gate.claims.prose.words import grammar, names


class Token(NamedTuple):
    word: str
    text: str
    start: int
    end: int

    @property
    def is_quoted(self) -> bool:
        return self.end - self.start > len(self.text)


Phrase = Sequence[Token]

FILES = frozenset({"TESTFILE", "DOCFILE", "ENVFILE", "SNAPFILE", "RUNNERFILE"})
NAMES = FILES | {"CODE", "TEST", "SHA"}
TOOLS = frozenset(names.TOOLS)

_NAME_LIMIT = 200
_TOKEN = re.compile(
    r"""``[^`].{0,300}?``|`[^`]+`|https?://[^\s)>]*[\w/]
    |(?<!\w)"[^"]*"|(?<!\w)'(?:[^']|(?<=\w)'(?=\w)){1,200}'(?!\w)|~~[^~]+~~
    |\d{1,3}(?:,\d{3}){1,3}\b
    |(?:(?<![\w.)*`"])(?:(?:\.\./){1,4}|~/\.|[.~/$@#]{1,2})|--?(?=[a-z]))?\w+(?:(?:[-./'@]{1,2}|::|:(?=\d))\w+)*(?:/|\(\)|%)?
    |[-=]>|(?!\?\w)[^\s*]""",
    re.VERBOSE,
)
_PUNCTUATION = {
    **dict.fromkeys(("—", "–", "→", "->", "=>", "·", "|", "="), "-"),
    **dict.fromkeys("!…", "."),
    **dict.fromkeys(grammar.GOOD_MARKS, "OK"),
    **dict.fromkeys(grammar.BAD_MARKS, "BAD"),
    **dict.fromkeys(grammar.OPEN_MARKS, "OPEN"),
    **{mark: mark for mark in ".,;:?()-"},
}
_PHRASES = {tuple(run.split()): word for word, runs in grammar.SYNONYMS.items() for run in runs.split("|")}
_OPENINGS = frozenset(run[0] for run in _PHRASES)
_LONGEST = max(map(len, _PHRASES))


def tokenize(text: str) -> list[Token]:
    tokens = [
        Token(word, match[0].strip("`")[:_NAME_LIMIT], *match.span())
        for match in _matches(text)
        for word in _words(match[0])
    ]
    return list(_fold_phrases(tokens))


def _matches(text: str) -> Iterator[re.Match[str]]:
    """A pasted result is read word by word, as if it had no backticks."""
    for match in _TOKEN.finditer(text):
        if match[0][0] == "`" and is_pasted_result(text, *match.span()):
            yield from _TOKEN.finditer(text, match.start() + 1, match.end() - 1)
        else:
            yield match


def number(token: Token) -> int:
    """The value of a NUM, or the first half of a RATIO."""
    digits = token.text.partition("/")[0].replace(",", "").strip("_")
    return int(digits) if digits.isdecimal() else grammar.NUMBERS.get(digits.lower(), 0)


def names_in(tokens: Phrase, kinds: Container[str] = NAMES | TOOLS) -> tuple[str, ...]:
    return tuple(dict.fromkeys(token.text for token in tokens if token.word in kinds))


@lru_cache(maxsize=4096)
def _words(text: str) -> tuple[str, ...]:
    lower = text.lower()
    if text in _PUNCTUATION:
        return (_PUNCTUATION[text],)
    if (lower,) in _PHRASES:
        return tuple(_PHRASES[lower,].split())
    if lower.startswith(("http://", "https://")):
        return ("URL",)
    if len(text) == 1 and not text.isalnum():
        # Other emoji stand between statements, as full stops do.
        return (".",) if _is_emoji(text) else ()
    if text[0] == "`":
        return ("BUILDER" if text == "`make`" else _code_class(text.strip("` ")),)
    if text.startswith(('"', "'", "~~")):
        return ("QUOTE",)
    return _contracted(text) or (_word_class(text),)


def _is_emoji(mark: str) -> bool:
    return "\u2600" <= mark <= "\u27bf" or mark >= "\U0001f300"


def _contracted(text: str) -> tuple[str, ...]:
    """The words of "didn't" or "it's". A possessive loses its ending."""
    lower = text.lower()
    for ending, word in grammar.CONTRACTIONS.items():
        stem = lower.removesuffix(ending)
        if stem and stem != lower and "'" not in stem:
            owns = ending == "'s" and stem not in grammar.PRONOUNS | {"let", "here", "what"}
            return (*_words(text[: -len(ending)]), *([] if owns else [word]))
    return ()


def _word_class(text: str) -> str:
    # Underscores around a word are emphasis, except in a name such as __eq__.
    bare = text if text.startswith("__") and text.endswith("__") and text.islower() else text.strip("_")
    lower = bare.lower()
    if figure := _figure_class(lower):
        return figure
    if lower in grammar.ABBREVIATIONS or lower == "typescript" or (lower[:1].isdigit() and not _is_commit(lower)):
        return lower
    is_a_word = _is_plain_word(bare) and not _is_commit(lower)
    return _tool_class(lower) or lower if is_a_word else _code_class(bare)


def _figure_class(word: str) -> str:
    if word in ("0", "zero"):
        return "no"
    if word in grammar.NUMBERS or (len(word) < 7 and word.replace(",", "").isdecimal()):
        return "NUM"
    if len(word) < 14 and word.count("/") == 1 and all(half.isdecimal() for half in word.split("/")):
        return "RATIO"
    return "REF" if word[:1] == "#" else ""


def _is_plain_word(text: str) -> bool:
    lower = text.lower()
    camel = text[1:] != lower[1:] and not text.rstrip("s").isupper() and "-" not in text
    return lower.replace("-", "").replace("'", "").isalnum() and lower[0] != "-" and not camel


def _is_commit(text: str) -> bool:
    return 7 <= len(text) <= 64 and not text.strip("0123456789abcdef") and not text.isalpha()


def _code_class(code: str) -> str:
    lower = code[:300].lower()
    if _is_commit(lower):
        return "SHA"
    if tool := _tool_class(lower):
        return tool
    name = lower.rstrip("/").rpartition("/")[2]
    if "." in name and re.match(names.RUNNER_FILES, name):
        return "RUNNERFILE"
    if lower.endswith((".snap", ".golden", ".ambr")) or "golden/" in lower or "snapshots" in lower:
        return "SNAPFILE"
    if lower.rpartition("/")[0] in ("~", "/tmp") and not lower.endswith("/"):
        return "ENVFILE"
    if lower.endswith(names.DOC_SUFFIXES) or lower.startswith(("docs/", "doc/", "readme", "changelog")):
        return "DOCFILE"
    if lower.startswith(names.ENVIRONMENT_PREFIXES) and not lower.endswith((".example", ".sample")):
        return "ENVFILE"
    return _test_class(code[:300])


def _tool_class(command: str) -> str:
    parts = command.split()
    programs = [part.rpartition("/")[2] for part in parts[:4]]
    if not programs:
        return ""
    launched = programs[0] in names.COMMANDS
    for kind, tools in names.TOOLS.items():
        if not tools.isdisjoint(programs if launched else programs[:1]) and "install" not in programs:
            return kind
    if not launched:
        return ""
    tasks = {word for part in parts[:5] for word in part.replace(":", "-").split("-")}
    return next((kind for kind, known in names.TASKS.items() if tasks & known), "")


def _test_class(code: str) -> str:
    if " " in code or not ("test" in code.lower() or "spec" in code.lower()):
        return "CODE"
    pieces = [piece.lower() for piece in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", code)]
    if {"test", "tests", "spec", "specs", "testdata"}.isdisjoint(pieces):
        return "CODE"
    if "::" in code:
        return "TEST"
    if "/" in code or ("." in code and len(code.rpartition(".")[2]) <= 4):
        return "TESTFILE"
    if pieces[0] == "test" or ".test_" in code:
        return "TEST"
    return "TESTFILE" if pieces[-1] in ("test", "tests", "spec") else "CODE"


def _fold_phrases(tokens: list[Token]) -> Iterator[Token]:
    words = [token.word for token in tokens]
    index = 0
    while index < len(tokens):
        size, token = 1, tokens[index]
        if token.word in _OPENINGS:
            runs = (tuple(words[index : index + length]) for length in range(_LONGEST, 1, -1))
            if run := next((run for run in runs if run in _PHRASES), None):
                size = len(run)
                parts = tokens[index : index + size]
                token = Token(_PHRASES[run], " ".join(part.text for part in parts), token.start, parts[-1].end)
        if " " in token.word:
            yield from (token._replace(word=word) for word in token.word.split())
        elif token.word and not (token.word == "." and index and words[index - 1] in grammar.ABBREVIATIONS):
            yield token
        index += size
