"""Whether a chain holds, as every report tells it."""

from typing import Any

from phionyx_gate.ledger.scan import Scan
from phionyx_gate.ledger.traces import DOCS
from phionyx_gate.model.errors import BrokenChainError
from phionyx_gate.model.phrasing import counted


class Integrity:
    def __init__(self, name: str, scan: Scan) -> None:
        self.name, self._scan = name, scan.finish()
        self.count, self.broken, self.signers = scan.end.count, scan.broken, sorted(scan.signers)

    @property
    def sentence(self) -> str:
        if self.broken:
            return f"The chain is {'not trusted' if self.broken.untrusted else 'broken'}: {self.broken.why}."
        if not self.count:
            return "The chain has no records."
        keys = " and ".join(signer[:16] for signer in self.signers)
        return f"The chain holds: {counted(self.count, 'record')}, signed by key {keys}."

    @property
    def caveats(self) -> tuple[str, ...]:
        unanchored = self.count > 0 and not self._scan.head and not self.broken
        return (
            *["No head is kept for it on this machine, so a cut-off end would not show."] * unanchored,
            *["Its last line is an unfinished write, which was never answered."] * self._scan.torn,
        )

    def error(self) -> BrokenChainError | None:
        if not self.broken:
            return None
        if self.broken.untrusted:
            fix = "Get the signer's public key from a source that you trust, and give it with --key."
            return BrokenChainError(f"The chain {self.name} is not trusted", self.broken.why, fix, DOCS)
        fix = "Restore the file, or verify a claim: that sets the remains aside and starts a chain that says so."
        return BrokenChainError(f"The chain {self.name} is broken", self.broken.why, fix, DOCS)

    def json(self) -> dict[str, Any]:
        error = self.error()
        return {
            "count": self.count,
            "head_hash": self._scan.end.hash if self.count else None,
            "valid": False if self.broken else True if self.count else None,
            "broken_at": self.broken.index if self.broken else None,
            "signed_by": self.signers,
            **({"notes": list(self.caveats)} if self.caveats else {}),
            **({"error": error.json()} if error else {}),
        }
