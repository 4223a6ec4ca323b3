"""The commands that must not mind a chain's length, on 100,000 real, signed records."""

import os
from collections.abc import Iterator
from pathlib import Path

from published import git, small_repository
from static import no_run
from stopwatch import GATE, SCRIPTS, Command, Row, side_by_side

from phionyx_gate.ledger.chain import Chain

RECORDS, BATCH = 100_000, 500


def with_chain(root: Path, records: int) -> Path:
    """A repository whose trace repeats one verdict."""
    git(small_repository(root), "add", ".")
    no_run(root)()
    chain = Chain(root, os.environ["PHIONYX_TRACE_ID"])
    verdict = chain.standing().verdict
    assert verdict
    for done in range(1, records, BATCH):
        chain.extend([verdict.entry] * min(BATCH, records - done))
    return root


def chain(scratch: Path) -> Iterator[Row]:
    new, tenth, long = (with_chain(scratch / str(records), records) for records in (1, RECORDS // 10, RECORDS))
    constant = {
        "append": no_run(new).argv,
        "check-gate": [SCRIPTS / "phionyx-pipeline-check-gate"],
        "checkpoint": [GATE, "checkpoint"],
    }
    for name, argv in constant.items():
        few, many = side_by_side(Command(new, argv), Command(long, argv), rounds=21)
        yield Row(f"{name} on 100,000 records", many, many / few, "a new chain", 1.2, Command(long, argv).megabytes())
    for words in (["verify-chain", "--trace", os.environ["PHIONYX_TRACE_ID"]], ["audit"]):
        command = Command(long, [GATE, *words])
        few, many = side_by_side(Command(tenth, command.argv), command, rounds=1, warm=False)
        yield Row(f"`{words[0]}` over 100,000 records", many, many / few, "10,000 records", 11, command.megabytes())
