"""Tells a test that the system ended by refusing it something from one that only speaks of that."""

import re
from collections.abc import Iterable

from phionyx_gate.observe.sandbox.refusal import Cause, Refusal

_LONGEST_ERROR = 2000
_PATH = r"""(?P<target>[^\s'"‘’:]+)"""
_AFTER_A_PATH = rf"""(?:^|\s)(?=\S*/)['‘]?{_PATH}['’]?(?:: | \()"""
_FORBIDDEN = r"(?:[Pp]ermission denied|[Oo]peration not permitted)"
_POSTGRESQL = r"""connection to server {} "(?P<target>[^"]+)".{{0,60}} failed: """

# As each runtime words them, with a code or an address. A test's own `Error("refused")` is a real failure.
_WORDINGS = {
    Cause.MISSING_SOCKET: (
        r"connect ENOENT (?P<target>/\S+)",
        r"dial unix (?P<target>\S+): connect: no such file",
        _POSTGRESQL.format("on socket") + "No such file",
    ),
    Cause.FORBIDDEN_SOCKET: (
        r"connect (?:EACCES|EPERM) (?P<target>/\S+)",
        rf"dial unix (?P<target>\S+): connect: {_FORBIDDEN}",
        _POSTGRESQL.format("on socket") + _FORBIDDEN,
    ),
    Cause.UNKNOWN_HOST: (
        r"getaddrinfo (?:EAI_AGAIN|ENOTFOUND) (?P<target>\S+)",
        r"dial (?:tcp|udp)[46]?: lookup (?P<target>[^\s:]+)",
        r"java\.net\.UnknownHostException: (?P<target>[^\s:]+)",
        r'\[Errno -[23]\]|(?:error: ")?failed to lookup address information',
    ),
    Cause.UNREACHABLE: (
        r"connect (?:ECONNREFUSED|ENETUNREACH|EHOSTUNREACH) (?P<target>\S+)",
        r"dial (?:tcp|udp|unix)[46]? (?P<target>\S+): connect: (?:connection refused|network is unreachable)",
        r"java\.net\.(?:ConnectException|SocketException: Network is unreachable)",
        _POSTGRESQL.format("(?:at|on socket)") + "Connection refused",
        r"\[Errno (?:111|101)\]|\(os error (?:111|101)\)|Os \{ code: (?:111|101),",
    ),
    Cause.FORBIDDEN_PORT: (
        r"connect (?:EACCES|EPERM) (?P<target>[^\s/]\S*)",
        rf"dial (?:tcp|udp)[46]? (?P<target>\S+): connect: {_FORBIDDEN}",
        rf"java\.net\.\w+Exception: {_FORBIDDEN}",
        _POSTGRESQL.format("at") + _FORBIDDEN,
        r"net::ERR_(?:NETWORK_)?ACCESS_DENIED(?: at (?P<target>\S+))?",
    ),
    Cause.TAKEN_PORT: (
        r"listen EADDRINUSE: address already in use (?P<target>\S+)",
        r"listen tcp[46]? (?P<target>\S+): bind: address already in use",
        r"Timed out waiting \d+ms from config\.webServer",  # Playwright, once Vite has moved to the next port.
        r"Port (?P<target>\d+) is (?:already )?in use",
        r"(?:\[Errno [49]8\]|java\.net\.BindException:) Address already in use|Os \{ code: [49]8,|\(os error [49]8\)",
    ),
    Cause.READ_ONLY: (
        rf"EROFS: read-only file system, \w+ '{_PATH}",
        rf"\[Errno 30\] Read-only file system: '{_PATH}",
        rf"{_AFTER_A_PATH}[Rr]ead-only file system",
        r"\(os error 30\)|Os \{ code: 30,",
    ),
    Cause.FORBIDDEN_FILE: (
        rf"(?:EACCES|EPERM): {_FORBIDDEN}, \w+ '{_PATH}",
        rf"\[Errno 13?\] {_FORBIDDEN}(?:: '{_PATH}|$)",
        _AFTER_A_PATH + _FORBIDDEN,
        rf"java\.nio\.file\.AccessDeniedException: {_PATH}",
        r"\(os error 13?\)|Os \{ code: 13?,",
    ),
}
_VAGUE = r"Unable to connect\. Is the computer able to access|Can't reach database server at `(?P<target>[^`]+)`"
_VAGUE += r"|curl: \(7\) Failed to connect to "
"""Bun, Prisma and curl do not say why."""
_PATTERNS = [
    *((cause, pattern) for cause, patterns in _WORDINGS.items() for pattern in patterns),
    *((cause, _VAGUE) for cause in (Cause.UNREACHABLE, Cause.FORBIDDEN_PORT)),
]

_ASSERTION = r"(?i)(?:[\w.]*Assert\w*|[\w.]*ComparisonFailure|assert\w*|(?:Error: |error: )?expect\()"
# "want nil" and "expected no error" compare nothing: they are how a Go test hands an error on.
_COMPARISON = r"(?i)\b(?:want(?:ed)?|expected)\b(?!:? (?:nil|<nil>|no err|success))"
_QUOTE = r"""(?<!\\)["`]|(?<!\w)'|'(?!\w)"""


def refusals_in(errors: Iterable[str]) -> tuple[Refusal, ...]:
    """`errors` is what ended a test, and its causes, each as one line."""
    lines = (error.strip()[:_LONGEST_ERROR] for error in errors)
    refusals = (
        Refusal(cause, found.groupdict().get("target") or "")
        for line in lines
        if not re.match(_ASSERTION, line) and not re.search(_COMPARISON, line)
        for cause, pattern in _PATTERNS
        if (found := re.search(pattern, line)) and not _is_quoted(line, found.start())
    )
    return tuple(dict.fromkeys(refusals))


def _is_quoted(text: str, position: int) -> bool:
    return len(re.findall(_QUOTE, text[: position + 1])) % 2 == 1
