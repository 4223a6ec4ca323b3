"""A repository's lasting stops. One whose cause is gone stays here too, since a stash or a branch can bring it back."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path

from phionyx_gate import files, places
from phionyx_gate.masking import mask
from phionyx_gate.model import codec
from phionyx_gate.model.stop import Stop

MOST_STOPS = 50
KEPT_SECONDS = 30 * 86400


def stops_of(root: Path) -> list[Stop]:
    """The oldest first. Writes nothing."""
    stops = files.load_json(_path(root), lambda data: codec.decode(list[Stop], data)) or []
    return [stop for stop in stops if time.time() - stop.time < KEPT_SECONDS]


def update_stops(root: Path, change: Callable[[list[Stop]], Iterable[Stop]]) -> None:
    path = _path(root)
    with files.locked_folder(path.parent):
        stops = [stop for stop in change(stops_of(root)) if stop.cause][-MOST_STOPS:]
        files.save_json(path, codec.encode(stops, mask), durable=True)


def _path(root: Path) -> Path:
    return Path(places.repository_folder(str(root)), "stops.json")
