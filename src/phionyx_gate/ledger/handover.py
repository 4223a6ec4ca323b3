"""Chains that travel: how a colleague hands them in, and what the receiver can tell of each file."""

import json
import os
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from phionyx_gate import files
from phionyx_gate.ledger.archive import ORIGIN
from phionyx_gate.ledger.chain import Chain
from phionyx_gate.ledger.chain_file import SET_ASIDE
from phionyx_gate.ledger.heads import head_name
from phionyx_gate.ledger.keys import PUBLIC_KEY, Keyring, keys_among
from phionyx_gate.ledger.lookup import scan_file
from phionyx_gate.ledger.scan import Scan
from phionyx_gate.ledger.traces import DOCS
from phionyx_gate.model.codec import encode
from phionyx_gate.model.errors import GateError


def hand_in(chains: list[Chain], out: Path) -> None:
    """Copies the chains as an archive holds them, with their signers' public keys."""
    if not chains:
        why, fix = "no call was recorded in these days", "Raise --days, or give --all for every repository."
        raise GateError("There is nothing to hand in", why, fix, DOCS)
    signers: dict[str, None] = {}
    with files.explained(f"Cannot copy the chains to {out}", "Give --out a folder that can be written.", DOCS):
        for chain in chains:
            folder = out / chain.archive.folder.name
            head_path = folder / head_name(chain.trace_id)
            head_path.parent.mkdir(parents=True, exist_ok=True)
            # Not with `save_json`: another user must be able to read these.
            files.write_atomic(folder / ORIGIN, json.dumps(chain.archive.origin).encode())
            with chain.source.opened() as (file, status, head):
                signers |= dict.fromkeys(Scan(file, status.st_size, Keyring()).finish().signers)
                file.seek(0)
                files.write_atomic(folder / chain.source.path.name, file)
            if head:
                files.write_atomic(head_path, json.dumps(encode(head)).encode())
        for key in signers:
            # Chains that were copied here earlier may need the key that is there.
            usual = out / f"{PUBLIC_KEY}.txt"
            is_taken = usual.exists() and key not in keys_among([usual])
            files.write_atomic(usual.with_stem(f"{PUBLIC_KEY}-{key[:16]}") if is_taken else usual, f"{key}\n".encode())


def chain_files(path: Path) -> Iterator[Path]:
    """The file itself, or what a folder holds at any depth. What may hide a chain is given too, to be told of."""
    if not path.is_dir():
        yield path
        return
    unreadable: list[OSError] = []
    for folder, inner, names in os.walk(path, onerror=unreadable.append):
        inner[:] = sorted(set(inner) - {SET_ASIDE})
        packed = [name for name in names if name.endswith(".zip") and name.removesuffix(".zip") not in inner]
        yield from (Path(folder, name) for name in sorted(names) if name.endswith(".jsonl") or name in packed)
        heads = Path(folder).glob(str(head_name("*")))
        yield from (Path(folder, f"{head.stem}.jsonl") for head in heads if f"{head.stem}.jsonl" not in names)
    yield from (Path(error.filename) for error in unreadable)


def check(path: Path, keys: Keyring) -> Scan | str:
    """The finished scan of a chain that is whole, or else what is wrong with the file."""
    if path.suffix == ".zip":
        return "it is packed: unzip it first"
    if not os.path.isfile(path):
        return "it is no ordinary file to read" if os.path.lexists(path) else "it is missing, and only its head is left"
    try:
        with scan_file(path, keys) as scan:
            for record in scan:
                datetime.fromisoformat(f"{record.time[:13]}:00")
    except GateError as error:
        return f"it cannot be read: {error.why}"
    except ValueError:
        return f"record {scan.end.count - 1} has no valid time"
    if scan.broken:
        return scan.broken.why
    if not scan.end.count:
        return "it holds no whole record"
    # Past its head, a torn line is a write that was never answered. With no head, it is what a cut leaves.
    return f"its end was cut off, inside record {scan.end.count}" if scan.torn and not scan.head else scan
