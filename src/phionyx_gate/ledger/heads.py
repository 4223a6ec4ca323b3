"""Where a chain ends. A copy is kept outside the repository, since a chain that is cut short is still a valid chain."""

import os
import time
import zlib
from contextlib import suppress
from dataclasses import field, replace
from pathlib import Path

from phionyx_gate import files
from phionyx_gate.ledger.airep import GENESIS, Sealed
from phionyx_gate.model.codec import decode, encode
from phionyx_gate.model.decision import Directive
from phionyx_gate.model.frozen import frozen

MOST_RULINGS = 20
MOST_REFUTED = 3


@frozen
class Head:
    count: int = 0
    hash: str = GENESIS
    size: int = 0
    checksum: int = 0
    """CRC-32 of all the bytes, which also finds an edit that leaves the JSON's meaning alone."""
    last: int | None = None
    """The offset of the last record."""
    verdict: int | None = None
    """The offset of the latest verdict."""
    ruling: int | None = None
    """The offset of the latest record that can refuse or clear a commit."""
    stamp: str = ""
    """The file as we left it. While this holds, nobody has written to it."""
    refuted: tuple[int, ...] = ()
    """The offsets of the latest rulings that a fact contradicted."""
    rulings: tuple[int, ...] = field(default=(), metadata={"key": "since_refuted"})
    """The offsets of the latest rulings of any kind."""

    def after(self, line: bytes, record: Sealed | None) -> "Head":
        """The head once this line is added. A blank line has no record."""
        at = self.size
        head = replace(self, size=at + len(line), checksum=zlib.crc32(line, self.checksum), stamp="")
        if record is None:
            return head
        takes_a_side = record.directive != Directive.PASS or record.ours("entry", "decision", "claims_success")
        if (record.is_verdict and takes_a_side) or record.ours("replaces", "damaged"):
            refuted = (*self.refuted, at) if record.ours("entry", "decision", "contradicted") else self.refuted
            head = replace(
                head, ruling=at, rulings=(*self.rulings, at)[-MOST_RULINGS:], refuted=refuted[-MOST_REFUTED:]
            )
        verdict = at if record.is_verdict else self.verdict
        return replace(head, count=self.count + 1, hash=record.hash, last=at, verdict=verdict)


def stamp_of(status: os.stat_result) -> str:
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def head_name(trace_id: str) -> Path:
    return Path("heads", f"{trace_id}.json")


def load_head(path: Path) -> Head | None:
    head = files.load_json(path, lambda data: decode(Head, data))
    return head if head and head.count else None


def save_head(path: Path, head: Head, chain: Path | None) -> None:
    """Call it under the chain's lock. A failure loses nothing: valid records past an older head are adopted.

    The head vouches for the `chain` as it is now. With none, the next reader checks the file's bytes.
    """
    with suppress(OSError):
        files.save_json(path, encode(replace(head, stamp=_stamped(chain) if chain else "")))


def _stamped(chain: Path) -> str:
    with suppress(OSError):
        # File times are coarse. Set back, ours differs from that of any later write, however soon it comes.
        earlier = time.time_ns() - 2 * 10**9
        os.utime(chain, ns=(earlier, earlier))
    return stamp_of(chain.stat())
