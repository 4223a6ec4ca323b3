"""Notices connections that fail only because the copy has no network."""

from __future__ import annotations

import sys
from typing import Any

from .plan import PLAN

_LOOPBACK = ("localhost", "127.", "::1", "0.0.0.0", "::")
_LISTENING = "0A"
_refused: dict[str, None] = {}


def watch() -> None:
    if PLAN["isolated"] and not _table("route"):
        sys.addaudithook(_audit)


def take() -> str:
    refused = next(iter(_refused), "")
    _refused.clear()
    return refused and f"a connection to {refused}"


def _audit(event: str, args: tuple[Any, ...]) -> None:
    if event == "socket.getaddrinfo" and isinstance(args[0], str) and args[1] and not args[0].startswith(_LOOPBACK):
        _refused[f"{args[0]}:{args[1]}"] = None
    elif event == "socket.connect" and isinstance(args[1], tuple) and len(args[1]) > 1:
        host, port = args[1][:2]
        name = f"localhost:{port}" if str(host).startswith(_LOOPBACK) else f"{host}:{port}"
        # A test may wait for a server of its own by trying until it answers.
        if name.startswith("localhost:") and _is_served(port):
            _refused.pop(name, None)
        else:
            _refused[name] = None


def _is_served(port: object) -> bool:
    listeners = [row for row in _table("tcp") + _table("tcp6") if row[3] == _LISTENING] + _table("udp")
    return any(int(row[1].rpartition(":")[2], 16) == port for row in listeners)


def _table(name: str) -> list[list[str]]:
    """Only read under bubblewrap, and so on Linux."""
    try:
        with _open(f"/proc/net/{name}") as table:
            return [line.split() for line in table][1:]
    except OSError:
        return []


_open = open
