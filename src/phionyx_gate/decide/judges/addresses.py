"""Rows of work that name an address, which the gate has asked for itself."""

import re

from phionyx_gate.decide.answer import Answer, false, proven, unchecked
from phionyx_gate.decide.app import breakage, named_in, own_witnesses_of
from phionyx_gate.decide.case import Case
from phionyx_gate.decide.rules.app_broken import WITHDRAWN, is_admitted
from phionyx_gate.decide.rules.table import dead_address
from phionyx_gate.decide.witnesses import proof
from phionyx_gate.model.addresses import NamedAddress, addresses_in
from phionyx_gate.model.app import Address
from phionyx_gate.model.claim import WORK
from phionyx_gate.model.statement import Assertion, Row, Subject
from phionyx_gate.model.ties import TiedBy

_OF_ONE_RECORD = r"/[^/]*\d[^/]*/?$|\?"
"""Such as /notes/42, which the data in the copy may lack."""


def called(case: Case, row: Row, said: Assertion, by_work: Answer) -> Answer:
    """`by_work` is the answer that the diff and the tests give."""
    visited = {address.path: address for address in named_in(case, row)}
    if not visited or said.subject is not Subject.CODE or re.search(WITHDRAWN, row.text) or by_work.objections:
        return by_work
    for named in addresses_in(row.text):
        if (address := visited.get(named.path)) and address.after.fails and named.is_served:
            why = f"{address.title} {address.after.answer}"
            if said.kind in WORK and _should_answer(named, address) and not is_admitted(case):
                return false(dead_address, why, "Make it answer, or say that it does not yet.")
            return unchecked(why) if named.takes_get or address.after.crashes else by_work
    tie, shown = case.tie(row), own_witnesses_of(case, row)
    is_all_in_the_change = tie.by is not TiedBy.NOTHING and not (tie.unmatched and row.topics[1:]) and not row.sweeping
    return proven(proof("change", shown)) if shown and is_all_in_the_change and said.kind in WORK else by_work


def _should_answer(named: NamedAddress, address: Address) -> bool:
    """What the change broke is for `app-broken`, and an address that needs parameters answers 400."""
    is_missing = address.after.status in (404, 405) and named.takes_get and not re.search(_OF_ONE_RECORD, named.path)
    return is_missing or (address.after.crashes and not breakage(address))
