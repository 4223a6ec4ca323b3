"""Failures that come from where the tests ran, and so say nothing of the code."""

import re

from phionyx_gate.model.decision import Gap
from phionyx_gate.observe.runners.protocol import Result
from phionyx_gate.observe.sandbox.sandbox import Sandbox

# As the system words them, with a code or an address. A test's own `ConnectionError("refused")` is a real failure.
_NO_NETWORK = re.compile(
    r"\[Errno (111|101|-2|-3)\]|os error (111|101)|code: (111|101), kind|failed to lookup address"
    r"|(connect|getaddrinfo) (ECONNREFUSED|ENETUNREACH|EAI_AGAIN|ENOTFOUND) \S|\bdial (tcp|udp)\b"
    r"|java\.net\.(Connect|UnknownHost)Exception|connection to server at|Can't connect to \w+ server on"
    r"|[Cc]ould not (resolve|translate) host|Failed to connect to \S+ port"
)
_READ_ONLY = re.compile(r"\bEROFS\b|[Rr]ead-only file system")
_NO_SOCKET = re.compile(
    r"on socket \S+ failed|connect to local \w+ server through socket|docker\.sock|docker daemon", re.IGNORECASE
)
_MISSING_PACKAGE = re.compile(r"ModuleNotFoundError: No module named '(\w+)'")
# Tracebacks quote source lines, which may name an error that did not happen.
_ERROR_LINE = re.compile(r"^(?:E |\S|\s*\[?(?:cause|code|Error)\b).*", re.MULTILINE)


def refusal(failure: Result, sandbox: Sandbox) -> Gap | None:
    if not sandbox.isolated:
        return None
    said = "\n".join([failure.message, *_ERROR_LINE.findall(failure.detail)])
    if sandbox.sealed and (failure.refusal or _NO_NETWORK.search(said)):
        return _gap(failure, f"was refused {failure.refusal or 'a connection'}", "network = true")
    if _READ_ONLY.search(said):
        return _gap(failure, "was refused a write outside the project", 'sandbox = "copy"')
    return _gap(failure, "cannot reach a local service", 'sandbox = "copy"') if _NO_SOCKET.search(said) else None


def missing_package(failure: Result, before: Result | None, own_modules: set[str]) -> Gap | None:
    """A dependency that is as missing at the base was never installed."""
    found = _MISSING_PACKAGE.match(failure.message)
    if found and before and before.message == failure.message and found[1] not in own_modules:
        return Gap(
            f"The tests need {found[1]}, which is not installed.", "Install the project's dependencies.", ours=True
        )
    return None


def _gap(failure: Result, what: str, setting: str) -> Gap:
    return Gap(
        f"{failure.id or 'The suite'} {what} under isolation.", f"Commit `{setting}` in phionyx.toml.", ours=True
    )
