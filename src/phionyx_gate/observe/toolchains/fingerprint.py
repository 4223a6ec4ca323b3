"""Tells one failure from another, whatever the run, the copy or the line that it happened in."""

import hashlib
import re

from phionyx_gate.model.phrasing import shortened
from phionyx_gate.model.runs import Failure
from phionyx_gate.observe.toolchains.protocol import Result

_MESSAGE_LENGTH = 160
_COMPARED_LENGTH = 2000
_COLOUR = r"\x1b\[[0-9;?]*[A-Za-z]"
_IN_PATH = r"""[^\s'"`:,;()\[\]<>]"""

# What differs from run to run. Each is kept narrow, since a wrong value must still tell two failures apart.
_INCIDENTAL = (
    (r"\b0x[0-9a-fA-F]{9,16}\b|(?<= at )0x[0-9a-fA-F]+", "<address>"),
    (r"(?<=\w)@[0-9a-f]{6,8}\b", "@<address>"),
    (r"\bid=['\"]?\d{9,}", "id=<address>"),
    (r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", "<uuid>"),
    (r"\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[.,]\d+", "<now>"),
    (r"\b(localhost|127\.0\.0\.1|\[::1\]):[3-6]\d{4}\b", r"\1:<port>"),
    (rf"(?:file://)?(?<![\w./])/(?:{_IN_PATH}*/)?(?=[\w.-]+\.[A-Za-z]\w*(?![\w./-]))", ""),
    (r"\btmp[a-z0-9_]{8}\b|\.tmp[A-Za-z0-9]{6}\b", "<temporary>"),
    (r"(\.[a-z]{1,6}):\d+(?::\d+)?", r"\1"),
    (r"(?<=, line )\d+", ""),
    (r"(?i)\b(pid|process|thread|threadid|tid|goroutine)\b( '[^']*')?[ =:#(-]{1,3}\d+", r"\1\2"),
    (r"(?i)\b(in|after|took|elapsed:?) \d+(?:\.\d+)? ?(?:[nµum]?s|secs?|seconds?)\b", r"\1 <time>"),
    (r"\(\d+(?:\.\d+)? ?[nµum]?s\)", "(<time>)"),
)
_TEMPORARY = rf"(?:/private)?/(?:tmp|var/tmp|var/folders|dev/shm)/{_IN_PATH}*"


def failure_of(result: Result) -> Failure:
    message = one_line(result.message) or "failed"
    path, line = result.place or (result.path, result.line)
    return Failure(shorten(message), fingerprint(result.id, message), path, line or None)


def fingerprint(subject: str, message: str) -> str:
    """Of a test's id or a file's path, and what went wrong there."""
    text = re.sub(_TEMPORARY, _lasting_name, message[:_COMPARED_LENGTH])
    for pattern, replacement in _INCIDENTAL:
        text = re.sub(pattern, replacement, text)
    return hashlib.sha256(f"{subject}\0{text}".encode(errors="replace")).hexdigest()[:12]


def uncoloured(text: str) -> str:
    return re.sub(_COLOUR, "", text)


def one_line(text: str) -> str:
    return " ".join(uncoloured(text).split())


def shorten(message: str) -> str:
    return shortened(message, _MESSAGE_LENGTH)


def _lasting_name(path: re.Match[str]) -> str:
    """A temporary folder's name is random. The name of a file in it is usually the test's own choice."""
    name = path[0].rpartition("/")[2]
    return name if "." in name and not name.lstrip(".").startswith("tmp") else "<temporary>"
