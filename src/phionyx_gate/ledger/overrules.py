"""A repository's overrules, copied out of their chains so that finding them reads no chain."""

from contextlib import suppress
from pathlib import Path

from phionyx_gate import files
from phionyx_gate.ledger.airep import FlawError, Sealed, check_signature, unseal
from phionyx_gate.ledger.archive import Archive
from phionyx_gate.ledger.keys import Keyring
from phionyx_gate.model.record import Record


def keep_overrule(archive: Archive, record: Sealed) -> None:
    files.write_private(archive.overrules / f"{record.hash.partition(':')[2]}.json", record.line, durable=True)


def overrules_of(root: Path) -> list[Record]:
    """Those that one of the user's keys signed."""
    paths = sorted(Archive.of(root).overrules.glob("*.json"))
    if not paths:
        return []
    keys, found = Keyring(), []
    for path in paths:
        with suppress(OSError, FlawError):
            sealed = unseal(path.read_bytes())
            check_signature(sealed, keys)
            found.append(sealed.record())
    return [record for record in found if record and record.entry.overrule]
