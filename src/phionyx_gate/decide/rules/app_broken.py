"""What the change broke in the running application, unless the text owns up to it."""

import re
from collections.abc import Iterator

from phionyx_gate.decide.answer import Objection
from phionyx_gate.decide.app import addresses, breakage
from phionyx_gate.decide.case import Case
from phionyx_gate.decide.rules.table import app_broken
from phionyx_gate.model.addresses import admits_breakage
from phionyx_gate.model.app import Address
from phionyx_gate.model.policy import Severity
from phionyx_gate.model.statement import Shortfall

FIX = "Mend it, or say plainly that it is broken."
WITHDRAWN = r"(?i)\b(?:remov|delet|drop|renam|mov|replac|retir|disabl)|\bno longer\b|\b[45]\d\d\b"
"""A row with these words may well mean that its address fails."""


def objections(case: Case) -> Iterator[Objection]:
    if not case.facts.app:
        return
    usual = None if case.is_formal else Severity.REGENERATE
    severity = Severity.NOTE if is_admitted(case) else usual
    if crash := case.facts.app.crash:
        message = f"the application no longer starts: {crash.message}"
        yield Objection(app_broken, message, FIX, crash.path, crash.line, severity)
    for address in addresses(case):
        if (fault := breakage(address)) and not _is_withdrawn(case, address):
            subject = address.title if address.after.fails else f"the page {address.path}"
            said = f" ({error.message})" if (error := address.after.error) and not address.after.fails else ""
            yield Objection(app_broken, f"{subject} now {fault.message}{said}", FIX, fault.path, fault.line, severity)


def is_admitted(case: Case) -> bool:
    """That tests fail says nothing of the application."""
    statement = case.claim.statement
    texts = (case.claim.text, *(row.text for row in statement.rows if case.claim.text.endswith("…")))
    return bool(statement.admitted(Shortfall.UNFINISHED)) or any(map(admits_breakage, texts))


def _is_withdrawn(case: Case, address: Address) -> bool:
    """To turn a request down may be the very change, if the text says so or the policy does not list the address."""
    spelled = re.compile(rf"(?<![\w/]){re.escape(address.path)}(?![\w/])")
    rows = (row.text for row in case.claim.statement.rows if spelled.search(row.text))
    is_meant = address.path not in case.policy.app_visit or any(re.search(WITHDRAWN, text) for text in rows)
    return address.after.fails and not address.after.crashes and is_meant
