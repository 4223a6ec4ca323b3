"""What waits for a later hook of a session, in private files. Of several hooks, only one gets each item."""

import os
from collections.abc import Callable
from typing import Any

from phionyx_gate import files
from phionyx_gate.model.frozen import frozen
from phionyx_gate.sessions.activity import log


@frozen
class Inbox:
    suffix: str
    most: int

    def is_empty(self, session_id: str) -> bool:
        return not os.path.exists(log.log_path(session_id, self.suffix))

    def post(self, session_id: str, item: object) -> None:
        path = log.log_path(session_id, self.suffix)
        with files.locked_folder(os.path.dirname(path)):
            others = [other for other in files.load_json(path, list) or () if other != item]
            files.save_json(path, [*others, item][-self.most :])

    def take(self, session_id: str, wanted: Callable[[Any], bool] = lambda _: True) -> list[Any]:
        """The oldest first."""
        if self.is_empty(session_id):
            return []
        path = log.log_path(session_id, self.suffix)
        with files.locked(os.path.dirname(path)):
            items: list[Any] = files.load_json(path, list) or []
            # Gone first: an item that cannot be read must not fail every later hook.
            files.remove(path)
            if left := [item for item in items if not wanted(item)]:
                files.save_json(path, left)
        return [item for item in items if item not in left]


RESULTS = Inbox(log.LATE_RESULTS, 100)
"""What jobs have found."""
PROMPTS = Inbox(".prompts", 4)
"""The user's, until their turn ends. One that is interrupted has no end, so that they can pile up."""
REPLIES = Inbox(".reply", 1)
"""What the agent said last, in a host that does not repeat it at the end of the turn."""
