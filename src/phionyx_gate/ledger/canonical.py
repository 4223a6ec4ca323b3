"""The RFC 8785 form of a JSON value, and its hash."""

import hashlib
import json
import re
from typing import Any

# Python's own encoder is ten times as fast as rfc8785, and differs from it only in how it writes such numbers and
# in how it sorts characters beyond U+FFFF. A false match, inside a string, only costs time.
_ODD_NUMBER = re.compile(r'(?:":|[,\[])-?[0-9](?:[0-9]{15}|[0-9]*+\.0\b|[0-9.]*+e[+-])')
_ENCODER = json.JSONEncoder(sort_keys=True, separators=(",", ":"), ensure_ascii=False, allow_nan=False)


def canonical(value: dict[str, Any]) -> bytes:
    """ValueError for what the form refuses: NaN, lone surrogates and integers from 2**53."""
    text = _ENCODER.encode(value)
    if _ODD_NUMBER.search(text) or (not text.isascii() and max(text) > "\uffff"):
        import rfc8785

        return rfc8785.dumps(value)
    return text.encode()


def digest(value: dict[str, Any]) -> str:
    return "sha256:" + hashlib.sha256(canonical(value)).hexdigest()
