"""The verdicts that can refuse or clear a commit, from all of a repository's sessions and worktrees."""

from itertools import islice
from pathlib import Path

from phionyx_gate.ledger.archive import archives_of
from phionyx_gate.ledger.chain import Chain
from phionyx_gate.ledger.lookup import chains_in
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.record import Record

MOST_TRACES = 20
"""Of this worktree, and again of the others. It keeps a commit's check as quick in an old repository as in a new."""


@frozen
class Ruling:
    record: Record
    chain: Chain
    is_here: bool
    """It was made in the worktree that asks."""


def recent_rulings(root: Path, own: Chain | None = None) -> list[Ruling]:
    """Of each recent trace, and of the `own` one however old it is. The latest comes first."""
    here, *elsewhere = archives_of(root)
    chains = [*islice(chains_in([here]), MOST_TRACES), *islice(chains_in(elsewhere), MOST_TRACES)]
    if own and not any(chain.archived == own.archived for chain in chains):
        chains.append(own)
    rulings = [ruling for chain in chains for ruling in _rulings_of(chain, is_here=chain.archive == here)]
    return sorted(rulings, key=lambda ruling: (ruling.record.time, ruling.record.index), reverse=True)


def _rulings_of(chain: Chain, *, is_here: bool) -> list[Ruling]:
    """Its latest, and in this worktree the stops that it passed over."""
    file, standing = chain.source, chain.standing()
    # Damage to the project's file does not hide a refusal that the archive holds.
    if standing.broken:
        file, standing = chain.archived, chain.archived.standing()
    records = [standing.ruling, *(file.passed_over() if is_here else ())]
    return [Ruling(record, chain, is_here) for record in records if record]
