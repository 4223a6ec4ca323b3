"""Tells a file or a name of the code from the other things that stand between backticks."""

import re
from functools import lru_cache

from phionyx_gate.claims.prose.tokens import NAMES, Phrase, Token
from phionyx_gate.claims.prose.words.names import FILE_ENDINGS, WHOLE_FILES
from phionyx_gate.model.particulars import Named

MOST_NAMES = 8
_SYMBOL = r"[A-Za-z_$][\w$]*(?:(?:\.|::|#)[A-Za-z_$][\w$]*)*"
_CALLED = rf"(?a)@?(?:\(\*?(\w+)\)\.)?({_SYMBOL})!?(?:<[^<>]*>)?(?:\(.*\))?"
_LOCATED = rf"(?:\./)?([\w.@/\[\]+-]+)(?:(?::|#L)(\d{{1,7}})(?:[-–:]L?\d+)*|(?:::?|#)({_SYMBOL})(?:\(\))?)?"
# Without backticks `GitHub` and `macOS` are more often products than code.
_PLAINLY_CODE = r"_|\(\)|^[a-z]{2,}[A-Z][a-z]"
_PRODUCT = r"[A-Z][a-z]+\.js"


def all_named(tokens: Phrase) -> tuple[Named, ...]:
    return tuple(dict.fromkeys(filter(None, map(named, tokens))))[:MOST_NAMES]


def could_be_prose(token: Token) -> bool:
    name = named(token)
    return bool(name and not name.path and not token.is_quoted and not re.search(_PLAINLY_CODE, token.text))


@lru_cache(maxsize=1024)
def named(token: Token) -> Named | None:
    if token.word not in NAMES or token.word in ("SHA", "ENVFILE"):
        return None
    text = token.text.strip()
    located = re.fullmatch(_LOCATED, text.replace("\\", "/"))
    if located and _is_path(located[1], quoted=token.is_quoted):
        return Named(located[1].rstrip("/"), _dotted(located[3] or ""), int(located[2]) if located[2] else None)
    called = re.fullmatch(_CALLED, text)
    if not called or re.fullmatch(_PRODUCT, text):
        return None
    return Named(symbol=_dotted(".".join(filter(None, called.groups()))))


def _is_path(text: str, *, quoted: bool) -> bool:
    """A route, a package and "and/or" have slashes too, so a folder must end in one."""
    name = text.rpartition("/")[2]
    if text.startswith(("@", "..")) or "//" in text or re.fullmatch(_PRODUCT, text):
        return False
    if not name:
        return quoted and not text.startswith("/")
    return name in WHOLE_FILES or (name.rpartition(".")[2] in FILE_ENDINGS and "." in name[1:])


def _dotted(symbol: str) -> str:
    parts = re.split(r"\.|::|#", symbol)
    return ".".join(part for part in parts if part not in ("self", "this", "crate", "prototype"))
