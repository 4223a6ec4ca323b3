"""Names as a text spells them, for `Named` to say what they mean."""

import re
from collections.abc import Iterable
from functools import lru_cache

from phionyx_gate.model.particulars import Named


def mentions(names: Iterable[str], *labels: str) -> bool:
    """Whether a name covers a test's id or a unit's label, taken as a qualified name of which each word is a part."""
    return any(
        named.covers(label.partition("::")[0] if named.path else "", _dotted(label))
        for named in map(_named, names)
        for label in labels
        if named.word in label
    )


def words_in(text: str) -> list[str]:
    """Its words in lower case, with identifiers split into theirs."""
    return [word.lower() for word in re.findall(r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[^\W\d_A-Z]{2,}", text)]


@lru_cache(maxsize=1024)
def _named(name: str) -> Named:
    """A label has no line number, and does not start at the root of the disk. A test may go without its class."""
    name = re.sub(r"(:|#L)\d[\dL:C-]*$|^/.*/|^[./]+/", "", name.replace("\\", "/"))
    file, _, rest = name.partition("::")
    return Named(file, _dotted(rest)) if rest and "." in file else Named(symbol=_dotted(name))


def _dotted(name: str) -> str:
    return ".".join(re.findall(r"[\w$]+", re.sub(r"\.(py|rs|go|[cm]?[jt]sx?)\b", "", name)))
