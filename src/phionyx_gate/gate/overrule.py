"""A person overrules a verdict, and later verdicts on that content leave its findings out."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from phionyx_gate.decide.rules.table import RULES_VERSION, weak_evidence
from phionyx_gate.gate.context import NO_DECISION, Context
from phionyx_gate.ledger.chain import Chain
from phionyx_gate.ledger.overrules import overrules_of
from phionyx_gate.ledger.stops import update_stops
from phionyx_gate.ledger.traces import DOCS
from phionyx_gate.model.change import FileKind
from phionyx_gate.model.errors import GateError
from phionyx_gate.model.overrule import Overrule, Overruled
from phionyx_gate.model.record import Call, Entry, Record
from phionyx_gate.model.stop import Stop

LONGEST_REASON = 1000


def find_stop(root: Path, wanted: str | None) -> tuple[Record, Chain]:
    """By the start of its hash. With none, the latest in this worktree that is still open."""
    # Every verdict imports this module, and none of them needs these.
    from phionyx_gate.ledger.lookup import find_record
    from phionyx_gate.ledger.rulings import recent_rulings

    overrules = overrules_of(root)

    def is_open(record: Record) -> bool:
        return record.entry.is_stop and not any(other.entry.overrules(record) for other in overrules)

    if wanted is None:
        for ruling in recent_rulings(root):
            if ruling.is_here and is_open(ruling.record):
                return ruling.record, ruling.chain
            for standing in (find_record(root, name) for name in ruling.record.entry.standing[::-1] if ruling.is_here):
                if is_open(standing[0]):
                    return standing
        fix = "Name an earlier record. `phionyx audit` lists them."
        raise GateError("There is nothing to overrule", "no stopped claim is open in this worktree", fix, DOCS)
    record, chain = find_record(root, wanted)
    if not is_open(record):
        why = "it is overruled already" if record.entry.is_stop else "it stopped no claim"
        raise GateError(f"Record {record.short_id} cannot be overruled", why, "`phionyx audit` lists the stops.", DOCS)
    return record, chain


def checked_reason(why: str) -> str:
    if not 0 < len(why.strip()) <= LONGEST_REASON:
        what = "--why is too long" if why.strip() else "--why is empty"
        fix = f"Say what is wrong with the verdict, in up to {LONGEST_REASON:,} characters."
        raise GateError(what, "the reason goes into the record, for whoever reviews it", fix, DOCS)
    return why.strip()


def overrule(stop: Record, chain: Chain, why: str) -> Record:
    """Appends to the stop's own chain, so that its timeline shows both."""
    entry, ruling = stop.entry, chain.standing().ruling
    base = entry.facts.change.base.tree if entry.facts else ""
    terms = Overrule(stop.hash, entry.stopping_findings, tuple(entry.content.items()), base)
    # Only the overrule of a trace's latest stop resolves its rejects.
    decision = replace(NO_DECISION, claims_success=ruling is not None and ruling.hash == stop.hash)
    reason = checked_reason(why)
    record = chain.append(
        Entry(Call.OVERRULE, reason, decision, RULES_VERSION, entry.tree, branch=entry.branch, overrule=terms)
    )
    update_stops(chain.archive.repository, lambda stops: _without(stops, stop))
    return record


def _without(stops: list[Stop], overruled: Record) -> list[Stop]:
    """It goes together with the other stops for the same fault."""
    subjects = {subject for stop in stops if stop.record == overruled.hash for subject in stop.subjects}
    return [stop for stop in stops if subjects.isdisjoint(stop.subjects)]


def overruled_findings(context: Context) -> tuple[Overruled, ...]:
    return tuple(found for record in overrules_of(context.repo.root) for found in _in_force(context, record.entry))


def _in_force(context: Context, entry: Entry) -> Iterator[Overruled]:
    """While the overruled files are as they were. Once others change, a finding with no place may be about those."""
    if not (terms := entry.overrule) or not (entry.tree == context.tree or _files_are_kept(context, terms)):
        return
    changed = {file.path for file in context.change.files if file.kind is not FileKind.DOCS}
    nothing_else = terms.base == context.base.tree and changed <= dict(terms.content).keys()
    if entry.tree == context.tree or nothing_else:
        yield from (Overruled(finding.rule, entry.summary, finding.path, finding.line) for finding in terms.findings)
        # It goes unsaid beside a worse finding, and must not come back in that one's place.
        yield Overruled(weak_evidence.name, entry.summary)
    else:
        placed = (finding for finding in terms.findings if finding.path)
        yield from (Overruled(f.rule, entry.summary, f.path, f.line, f.message) for f in placed)


def _files_are_kept(context: Context, terms: Overrule) -> bool:
    found = ((context.repo.objects.get(f"{context.tree}:{path}", 0), blob) for path, blob in terms.content)
    return bool(terms.content) and all((now.id if now else None) == blob for now, blob in found)
