"""A host's transcript, for what its hooks are not given, such as the closing message."""

import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

TAIL = 4 * 2**20
POLL_SECONDS = 0.02


def latest_rows(path: str) -> Iterator[dict[str, object]]:
    """The JSON object of each line, the last first. None if the file cannot be read."""
    if not os.path.isfile(path):
        return
    with suppress(OSError), open(path, "rb") as transcript:
        transcript.seek(max(0, transcript.seek(0, os.SEEK_END) - TAIL))
        for line in reversed(transcript.readlines()):
            with suppress(ValueError, RecursionError):
                if isinstance(row := json.loads(line), dict):
                    yield row


def first_row(path: str) -> object:
    if os.path.isfile(path):
        with suppress(OSError, ValueError, RecursionError), open(path, "rb") as transcript:
            return json.loads(transcript.readline(TAIL))
    return None


def wait_until(is_written: Callable[[], object], seconds: float) -> None:
    """A host may raise an event before it has written what goes with it."""
    deadline = time.monotonic() + seconds
    while not is_written() and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)


def text_in(parts: object) -> str | None:
    texts = (part.get("text") for part in parts if isinstance(part, dict)) if isinstance(parts, list) else ()
    return "\n".join(text for text in texts if isinstance(text, str)) or None
