"""What the visits to the application mean: what the change broke, what it mended, and what cannot be told."""

import re
from collections.abc import Iterator
from dataclasses import replace

from phionyx_gate.decide.case import Case
from phionyx_gate.model.addresses import addresses_in
from phionyx_gate.model.app import Address, AppRun, PageFault, Visit
from phionyx_gate.model.decision import Gap
from phionyx_gate.model.runs import Failure
from phionyx_gate.model.statement import ClaimKind, Row
from phionyx_gate.model.ties import TiedBy

START = "the start of the application"
LOST_TO_A_FALLBACK = 25
"""A page that logs an error and loses this percentage of its words has given way to a fallback."""
_FOR_WANT_OF = {
    "script": r"ReferenceError|dynamically imported|lacks the component|shows nothing",
    "fetch": r"Failed to fetch",
    "xhr": r"Network ?Error",
}
"""How a page fails when a request of that kind is withheld."""


def addresses(case: Case) -> tuple[Address, ...]:
    return case.facts.app.addresses if case.facts.app else ()


def named_in(case: Case, row: Row) -> list[Address]:
    paths = {named.path for named in addresses_in(row.text)} if case.facts.app else ()
    return [address for address in addresses(case) if address.path in paths]


def breakage(address: Address) -> Failure | None:
    """What is wrong with it now, and was not before."""
    before, after = address.before, address.after
    if before is None or before.crashes:
        return None
    if after.crashes or (after.fails and not before.fails):
        return replace(after.error or Failure("", ""), message=f"{after.answer}, where it answered {before.status}")
    return next((fault for fault in address.new_faults if not _is_excused(fault, before, address.lost)), None)


def broken(app: AppRun | None) -> list[str]:
    if not app:
        return []
    return [START] if app.crash else [address.title for address in app.addresses if breakage(address)]


def witnesses_of(case: Case, *, of_a_fix: bool) -> list[str]:
    """The addresses that failed on the old code, and answer well on the new."""
    revived = [START] if case.facts.app and case.facts.app.revived and of_a_fix else []
    return [*(address.title for address in addresses(case) if _is_mended(address)), *revived]


def own_witnesses_of(case: Case, row: Row) -> list[str]:
    """Those that a row names. A fix may also have one that ran what the row is tied to."""
    app, tie, is_fix = case.facts.app, case.tie(row), case.says_in(row, ClaimKind.FIXED)
    if not app:
        return []
    ran = {address.title: address.ran for address in app.addresses} | {START: app.startup}
    named = [address.title for address in named_in(case, row)]
    entering = [name for name in ran if is_fix and (tie.by is TiedBy.DEFAULT or set(tie.parts) & set(ran[name]))]
    return [name for name in witnesses_of(case, of_a_fix=is_fix) if name in (named or entering)]


def gaps_of_app(case: Case) -> Iterator[Gap]:
    for address in addresses(case):
        after = address.after
        if address.path not in case.policy.app_visit or breakage(address):
            continue
        if after.fails:
            yield Gap(f"{address.title} {after.answer}, and did not work before.", "Mend it, or `[app] visit`.")
        elif faults := address.new_faults:
            what = f"The page {address.path} {faults[0].message}, which may not be the change's doing."
            yield Gap(what, "Look at it in a browser.", ours=True)


def _is_excused(fault: PageFault, before: Visit, lost: int) -> bool:
    """The old page was not seen, or the new one copes with its error, or may only lack what the gate withheld."""
    if not (before.picture or before.fails) or (fault.message.startswith("logs ") and lost < LOST_TO_A_FALLBACK):
        return True
    if fault.message.startswith("loads "):
        return False
    usual = (_FOR_WANT_OF[request.partition(" ")[0]] for request in fault.missed)
    return not set(fault.missed) <= set(before.withheld) or any(re.search(it, fault.message) for it in usual)


def _is_mended(address: Address) -> bool:
    """To be sent on, as to a login page, shows nothing of what is behind it."""
    before, after = address.before, address.after
    if before is None or not 200 <= after.status < 300 or address.new_faults:
        return False
    if before.fails:
        return before.crashes or not after.redirected
    return bool(after.picture) and after.withheld == before.withheld and len(after.faults) < len(before.faults)
