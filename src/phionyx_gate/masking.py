"""Hides secrets: the values that are known to be some, and what is shaped like one.

A shape is a prefix or a label, never looking random: object ids and digests look random too, and replay needs them.
Each pattern starts at a fixed word and never gives back what it took, so time is linear.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from phionyx_gate.model.frozen import frozen

MASK = "[masked]"

_TOKENS = (
    r"(?:gh[pousr]_[A-Za-z0-9]{20}|github_pat_\w{20}|gl(?:pat|rt|dt)-[\w-]{16})[\w-]*+",
    r"(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    r"(?:xox[abeprs]|xapp)-[\w-]{10,}+",
    r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{10,}+",
    # `sk-learn-style-estimators` is a folder: a key has a known second part, or a long unbroken run.
    r"sk-(?:(?:ant|proj|svcacct|admin|or|live|test)-[\w-]{16}|[A-Za-z0-9]{20})[\w-]*+",
    r"(?:npm|hf|gsk|shpat|dop_v1)_[A-Za-z0-9]{30,}+",
    r"(?:AIza|ya29\.|pypi-Ag|SG\.[\w-]{16,32}+\.)[\w-]{30,}+",
    r"eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+",
    r"hooks\.slack\.com/services/[\w/]++",
)
# A runner shortens a long value in the middle, and the gate a long message at its end. Less of the prefix is left then.
_SHORTENED_TOKEN = (
    r"(?:gh[pousr]_|github_pat_|gl(?:pat|rt|dt)-|xox[abeprs]-|xapp-|[sr]k_(?:live|test)_|whsec_|AKIA|ASIA|AIza|ya29\.|eyJ"
    r"|sk-|(?:npm|hf|gsk|shpat|dop_v1)_|pypi-Ag|SG\.)[\w-]{0,40}+(?:\.\.\.[\w-][\w.-]*+|…)"
)
_WORD_START = r"(?:(?<![\w-])|(?<=\\[nrt])|(?<=(?<![\w-])_)|(?<=(?<![\w-])__))"
"""Also after Markdown's underscores, and after an escape such as `\\n` in a printed string."""
_LABEL = (
    r"(?:(?i:pass(?:word|wd|phrase)|secret|token|credentials?|(?:api|access|account|private|secret|signing)\\?[ _-]?key"
    r"|[_-](?:pass|pwd))|_KEY(?:_BASE)?|\bPASS(?==)|\b[Pp]wd(?==))"
)
_CUT_LABEL = r"(?:(?i:authoriza|passw|secr|toke|api[_-]?k|github_pat)|eyJ)"
_MARKUP = r"""(?>(?:[\\"'`*_~’”\]]|</\w{1,8}+>){0,6})"""
"""What closes a label that is quoted, emphasised or set as code."""
_SPACES = r"[ \t]{0,16}+"
_SIGN = rf"(?:{_SPACES}(?:=>|==?|:=|→|：)|(?:: \w{{1,12}}+ =)|{_SPACES}:(?!:)(?:\*{{1,3}}+|_{{1,3}}+|`(?= ))?){_SPACES}"
"""Emphasis may close after a colon, as in `**Password:** ...`, and a type may come before `=`."""
_FENCE = r"\n{1,2}+ {0,8}+(?:```|~~~)\w{0,12}+\n {0,8}+"
_QUOTES = (('"""', '"'), ("``", "`"), ('"', '"'), ("'", "'"), ("`", "`"), ("“", "”"), ("‘", "’"))
_IN_QUOTES = "|".join(rf"{opens}[^{closes}\n]{{1,4096}}+(?:{closes}{{1,3}}+|(?<=…))" for opens, closes in _QUOTES)
_QUOTED = rf"(?:\*\*|[bfruBFRU]{{1,2}})?\\?(?:{_IN_QUOTES})"
_WRAPPER = r"(?:bytes|bytearray|Secret(?:Str|Bytes))\("
_PIECE = r"""[^\s"'`&,;]"""
_BARE = rf"{_PIECE}++"
# In prose a label is followed by ordinary words ("the token: it expired"), so there a value must look like none.
_UNWORDLIKE = rf"(?={_PIECE}{{0,40}}?(?:\d|\.\.\.\w|\w[@!#$%^]\w|[a-z]{{18}}))(?={_PIECE}{{6}}){_BARE}"
# With no sign between them, what follows a label may as well be a path or a test's name.
_JUMBLED = r"(?=[A-Za-z]{0,64}+\d)(?=\d{0,64}+[A-Za-z])[A-Za-z0-9]{8,}+(?![\w/]|[.:-]\w)"
_END_OF_QUOTE = r"""(?=\\?["'])"""
_OTHER_ARGUMENTS = r" (?:[^\n|;&]{0,200}? )?"
_TAKES_PASSWORD = (
    rf"sshpass -p|(?:(?:docker|podman|helm registry|az|oc) login|mongo(?:sh|dump|restore)?){_OTHER_ARGUMENTS}-p"
    rf"|redis-cli{_OTHER_ARGUMENTS}-a|(?:sqlcmd|rabbitmqadmin){_OTHER_ARGUMENTS}-P|ldap\w{{1,8}}+{_OTHER_ARGUMENTS}-w"
)
"""Programs with a short flag for a password, which other programs use for a port or a path."""
_AFTER_A_LEAD = (
    (rf"{_LABEL}{_MARKUP}{_SIGN}(?:{_WRAPPER})?", _QUOTED),
    (rf"{_LABEL}=(?!=)", _BARE),
    (rf"""{_LABEL}{_MARKUP}(?:{_SIGN}(?:{_FENCE})?| (?:is|was|set to|\|) )["'`]?""", _UNWORDLIKE),
    (r"--(?:[a-z]{1,16}+-){0,3}(?:password|pass|token|secret|api-key) ", rf"{_QUOTED}|{_UNWORDLIKE}"),
    (rf"""{_LABEL}{_MARKUP}(?:,? \(?b?["'`*]{{0,3}}+|>)""", _JUMBLED),
    (rf"""(?i:authorization{_MARKUP}{_SIGN}b?[\\"'`*]{{0,3}}+(?:basic|bearer|token) `?)""", _BARE),
    (rf"(?i:bearer){_MARKUP} `?", _UNWORDLIKE),
    (r"://[^\s:/@]{0,256}+:", r"[^\s/]{1,256}(?=@)"),
    (r"://[\w-]{0,40}+\.\.\.", r"[^\s/]{1,256}(?=@)"),
    (r"(?:(?<= -u )|(?<= --user ))[\w.@-]{1,64}+:(?!\d+\b)", _BARE),
    (r"\b(?:mysql|mariadb)[\w-]{0,16}+ (?:[^\n|;&]{0,200}? )?-p", rf"{_QUOTED}|{_BARE}"),
    (rf"\b(?:{_TAKES_PASSWORD})[= ]", rf"{_QUOTED}|(?![-$]){_BARE}"),
    # A shortened value keeps its end, and may have lost half its label, or all of it.
    (rf"""{_CUT_LABEL}[\w"': =.-]{{0,24}}?\.\.\.""", rf"[\w.+/=-]{{1,256}}+{_END_OF_QUOTE}"),
    (r"\.\.\.", rf"(?=[A-Za-z]{{0,64}}?[A-Z]{{2}}|{_JUMBLED})[A-Za-z0-9]{{11,}}+={{0,2}}{_END_OF_QUOTE}"),
)
# Most strings hold none of these, and then the patterns are not even compiled.
_HINTS = re.compile(
    r"pass(?:w|ph|=)|[_-]pass(?![a-z])|pwd|secret|token|credential|key|bearer|authorization|://| -u | --user |"
    r"gh[pousr]_|github_pat_|gl(?:pa|r|d)t-|a[ks]ia|xox|xapp-|[sr]k_(?:live|test)|sk-|whsec_|"
    r"(?:npm|hf|gsk|shpat|v1)_|aiza|ya29|pypi-|sg\.|eyj|slack|\.\.\.\w| -[paw]"
)
_ELLIPSES = ("...", "…")
_SHORTEST_PART = 4


@frozen
class _Values:
    spellings: dict[str, str]
    """Each way in which a value may be printed, the longest first, with that value."""
    is_public: Callable[[str], bool]


_KNOWN: dict[str, _Values] = {}
"""By project. A server may work for several."""


def hide_values(project: str, values: Iterable[str], is_public: Callable[[str], bool]) -> None:
    """From now on, in this process. `is_public` may be slow: it is asked once, and only of a value that turns up."""
    spellings = {spelling: value for value in values for spelling in _spellings(value)}
    _KNOWN[project] = _Values(dict(sorted(spellings.items(), key=lambda row: -len(row[0]))), cache(is_public))


def holds_value(data: bytes) -> bool:
    known = [(*row, each.is_public) for each in list(_KNOWN.values()) for row in each.spellings.items()]
    return any(spelling.encode(errors="replace") in data and not public(value) for spelling, value, public in known)


def mask(text: str) -> str:
    text = _without_values(text)
    if len(text) < 8 or not _HINTS.search(text.lower()):
        return text
    return _secrets().sub(lambda found: (found[found.lastindex] if found.lastindex else "") + MASK, text)


def _spellings(value: str) -> set[str]:
    in_url = re.sub(r"[^\w.~-]", lambda found: f"%{ord(found[0]):02X}", value)
    return {value, repr(value)[1:-1], json.dumps(value)[1:-1], in_url}


def _without_values(text: str) -> str:
    cuts = [cut for cut in _ELLIPSES if cut in text]
    for known in list(_KNOWN.values()):
        for spelling, value in known.spellings.items():
            for part in (spelling, *_ends(spelling, cuts, text)) if cuts else (spelling,):
                if part in text and not known.is_public(value):
                    text = text.replace(part, MASK + "..." * part.endswith(_ELLIPSES))
    return text


def _ends(value: str, cuts: list[str], text: str) -> Iterator[str]:
    """What may be left of it on either side of an ellipsis, the longest first."""
    if value[:_SHORTEST_PART] in text or value[-_SHORTEST_PART:] in text:
        for length in range(len(value) - 1, _SHORTEST_PART - 1, -1):
            yield from (part for cut in cuts for part in (value[:length] + cut, cut + value[-length:]))


@cache
def _secrets() -> re.Pattern[str]:
    block = r"-----BEGIN [A-Z ]{0,40}PRIVATE KEY(?s:.*?)(?:-----END [A-Z ]{1,60}-----|\Z)"
    token = rf"{_WORD_START}(?:{_SHORTENED_TOKEN}|{'|'.join(_TOKENS)})"
    labelled = (f"({lead})(?!{re.escape(MASK)})(?:{value})" for lead, value in _AFTER_A_LEAD)
    return re.compile("|".join([block, token, *labelled]), re.ASCII)
