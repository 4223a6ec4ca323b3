"""The one audit hook. Python calls each hook for every `id()` and every import, so all who listen share it."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

_listeners: dict[str, list[Callable[..., None]]] = {}


def listen(listener: Callable[..., None], *events: str) -> None:
    """It is called with the event, its arguments and the frame that caused it."""
    if not _listeners:
        sys.addaudithook(_hook)
    for event in events:
        _listeners.setdefault(event, []).append(listener)


def _hook(event: str, args: tuple[Any, ...]) -> None:
    if event in _listeners and (caller := sys._getframe().f_back):
        for listener in _listeners[event]:
            listener(event, args, caller)
