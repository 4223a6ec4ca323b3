"""Finds the chain that a person means: by trace, by host session, or as a file."""

import io
import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from phionyx_gate import files, places
from phionyx_gate.ledger.archive import Archive, all_archives, archives_of
from phionyx_gate.ledger.chain import Chain
from phionyx_gate.ledger.chain_file import ChainFile
from phionyx_gate.ledger.heads import head_name, load_head
from phionyx_gate.ledger.keys import Keyring
from phionyx_gate.ledger.scan import LONGEST_LINE, Scan
from phionyx_gate.ledger.traces import DOCS, is_trace_id
from phionyx_gate.model.errors import GateError
from phionyx_gate.model.record import Record


def chains_of(root: Path, since: float = 0) -> list[Chain]:
    """The chains of all the repository's worktrees that were written to since then, the latest first."""
    return list(chains_in(archives_of(root), since))


def chains_in(archives: Iterable[Archive], since: float = 0) -> Iterator[Chain]:
    found: list[tuple[float, str, Archive]] = []
    for archive in archives:
        local = _written(archive.worktree / places.TELEMETRY) if archive.has_worktree else {}
        found += [(time, trace_id, archive) for trace_id, time in (_written(archive.folder) | local).items()]
    latest_first = sorted(found, key=lambda row: row[:2], reverse=True)
    return (Chain(archive.worktree, trace_id, archive) for time, trace_id, archive in latest_first if time >= since)


def find_chain(root: Path, wanted: str | None) -> Chain:
    """By a unique prefix of a trace id or of a host's session id. With none, the latest."""
    chains, wanted = chains_of(root), (wanted or "").strip()
    if not chains:
        why = f"the repository at {root} has no chain"
        raise GateError("Nothing is recorded yet", why, "Run `phionyx verify-claim` first.", DOCS)
    # A session that moved has a chain in each worktree. This one's stands for the trace, or else the latest.
    here = Archive.of(root)
    chains.sort(key=lambda chain: chain.archive != here)
    if not wanted:
        return chains[0]
    found = list({chain.trace_id: chain for chain in reversed(_named_by(wanted, chains))}.values())[::-1]
    if len(found) == 1:
        return found[0]
    what = f"{wanted[:140]!r} names {'more than one' if found else 'no'} trace"
    why = f"{len(found) or 'none'} of this project's traces and host sessions start so"
    latest = ", ".join(chain.trace_id for chain in (found or chains)[:5])
    raise GateError(what, why, f"Give one such as {latest}.", DOCS)


def find_record(root: Path, wanted: str) -> tuple[Record, Chain]:
    """By a unique prefix of its hash, with or without `sha256:`."""
    prefix = "sha256:" + wanted.strip().lower().removeprefix("sha256:")
    found: list[tuple[Record, Chain]] = []
    for chain in chains_of(root):
        if _mentions(chain, "current", prefix):
            with chain.scan() as scan:
                records = [sealed.record() for sealed in scan if sealed.hash.startswith(prefix)]
            found += [(record, chain) for record in records if record]
    if len(found) != 1:
        what = f"{wanted[:140]!r} names {'more than one' if found else 'no'} record"
        why = f"{len(found) or 'none'} of this repository's sound records have a hash that starts so"
        raise GateError(what, why, "Give the twelve digits that `phionyx audit` or `phionyx replay` shows.", DOCS)
    return found[0]


@contextmanager
def scan_file(path: Path, keys: Keyring) -> Iterator[Scan]:
    """A chain from anywhere. It is held to its head too, if this machine keeps one or one came with it."""
    with ExitStack() as stack:
        with files.explained(f"Cannot read {path}", "Give a chain's .jsonl file.", DOCS):
            file = stack.enter_context(path.open("rb"))
            if kept := _kept_here(path):
                steady, status, head = stack.enter_context(kept.opened())
                scan = Scan(steady, status.st_size, keys, head)
            elif path.suffix.lower() == ".json":
                scan = Scan(io.BytesIO(_on_one_line(file.read(LONGEST_LINE))), sys.maxsize, keys)
            else:
                scan = Scan(file, sys.maxsize, keys, load_head(path.parent / head_name(path.stem)))
        yield scan


def _kept_here(path: Path) -> ChainFile | None:
    """A file in an archive or in a project's folder of chains, to which the gate may be writing."""
    folder = os.path.dirname(os.path.realpath(path))
    if path.suffix != ".jsonl" or not is_trace_id(path.stem):
        return None
    if folder.endswith(f"/{places.TELEMETRY}"):
        return Chain(Path(folder.removesuffix(places.TELEMETRY)), path.stem).source
    archive = next((each for each in all_archives() if os.path.realpath(each.folder) == folder), None)
    return Chain(archive.worktree, path.stem, archive).archived if archive else None


def _on_one_line(data: bytes) -> bytes:
    """One record that was saved as a JSON document, as a chain's line. Anything else stays as it is."""
    text = files.decode(data)
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return data
    # JSON has line ends only between values. Writing it anew would hide a member that it has twice.
    return text.replace("\n", " ").encode()


def _written(folder: Path) -> dict[str, float]:
    """When each chain in the folder was last written to, by its trace."""
    times = {}
    with files.explained(f"Cannot read {folder}", "Make it readable.", DOCS), suppress(*files.ABSENT):
        for path in folder.iterdir():
            with suppress(FileNotFoundError):
                if path.suffix == ".jsonl" and is_trace_id(path.stem) and path.is_file():
                    times[path.stem] = path.stat().st_mtime
    return times


def _named_by(wanted: str, chains: list[Chain]) -> list[Chain]:
    """A whole trace id counts before a prefix of one, and that before a prefix of a session id."""
    return (
        [chain for chain in chains if chain.trace_id == wanted]
        or [chain for chain in chains if chain.trace_id.startswith((wanted, f"trace-{wanted}"))]
        or [chain for chain in chains if _mentions(chain, "session_id", wanted)]
    )


def _mentions(chain: Chain, key: str, prefix: str) -> bool:
    # Inside a string these quotes would be escaped, so no claim's text can match.
    member = f'"{key}":{json.dumps(prefix)[:-1]}'.encode()
    with suppress(OSError), chain.source.path.open("rb") as file:
        return any(member in line for line in file)
    return False
