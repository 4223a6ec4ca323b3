"""Records as lines for a terminal."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from phionyx_gate.model.record import Entry, Record
from phionyx_gate.reports.integrity import Integrity
from phionyx_gate.reports.terminal import Line
from phionyx_gate.reports.wording import (
    basis_beside_findings,
    call_name,
    finding_line,
    grounds,
    other_gaps,
    outcome_counts,
    outcome_of,
    rest,
    timestamp,
    unlisted_basis,
    unseen_first,
)

if TYPE_CHECKING:
    from phionyx_gate.reports.replay import Replay, Replayed

MOST = 5
_INDENT = ("    ", "")


def integrity_lines(integrity: Integrity) -> Iterator[Line]:
    yield [(integrity.sentence, "reject" if integrity.broken else "pass")]
    yield from ([(caveat, "note")] for caveat in integrity.caveats)
    yield from ([(f"Public key {signer}", "note")] for signer in integrity.signers)


def replay_lines(replay: "Replay") -> Iterator[Line]:
    yield [(f"{replay.trace_id}  ", "bold"), *outcome_counts(replay.outcomes, "claim")]
    for step in replay.steps:
        yield []
        yield from _step_lines(step)
    yield []
    yield [(replay.integrity.sentence, "reject" if replay.integrity.broken else "")]
    yield [(replay.sentence, "reject" if replay.exit_code == 1 else "")]
    yield from ([(caveat, "note")] for caveat in replay.caveats)


def stop_lines(record: Record) -> Iterator[Line]:
    """All that a person is about to overrule."""
    entry = record.entry
    about = filter(None, [f"Record {record.short_id}", f"{timestamp(record.time)} UTC", entry.branch])
    yield [(", ".join(about), "note")]
    yield [("stopped  ", "stopped"), (entry.summary, "bold")]
    yield from ([_INDENT, *finding_line(finding)] for finding in entry.stopping_findings)
    if paths := list(entry.content):
        yield [(f"Files: {', '.join([*paths[:MOST], *rest(paths, MOST)])}", "")]


def _step_lines(step: "Replayed") -> Iterator[Line]:
    record, entry, decision = step.record, step.record.entry, step.record.entry.decision
    outcome, heading = outcome_of(entry), f"{record.index:<3} {timestamp(record.time)}  "
    yield [(heading, "note"), (f"{call_name(entry):<15}", ""), (f"{outcome:<11}", outcome), (entry.summary, "bold")]
    yield from ([_INDENT, *line] for line in _checklist(entry))
    yield from ([_INDENT, *finding_line(finding)] for finding in decision.findings[:MOST])
    witnesses = [f"witness: {witness}" for witness in decision.witnesses]
    others = [f"not checked: {gap.what}" for gap in other_gaps(decision)]
    others += entry.facts.notes if entry.facts else ()
    lines = [*rest(decision.findings, MOST), *witnesses[:2], *rest(witnesses, 2), *others[:MOST], *rest(others, MOST)]
    yield from ([_INDENT, (line, "")] for line in lines)
    about = filter(None, [*grounds(entry), step.remark, f"record {record.short_id}"])
    yield [_INDENT, ("; ".join(about), "reject" if step.now else "note")]


def _checklist(entry: Entry) -> Iterator[Line]:
    statements = unseen_first(entry.decision)
    for line in statements[: 2 * MOST]:
        basis = basis_beside_findings(line)
        yield [(f"{line.status:<10}", line.status), (line.text, ""), (basis and f"  ({basis})", "note")]
    yield from ([(more, "")] for more in rest(statements, 2 * MOST))
    if basis := unlisted_basis(entry):
        yield [(basis, "")]
