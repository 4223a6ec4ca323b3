"""The detached process that works off one worktree's jobs, at low priority, and then ends."""

import os
import sys
import threading
from dataclasses import replace
from functools import partial
from pathlib import Path

from phionyx_gate.claims.prose.reader import read_statement
from phionyx_gate.gate import background, pacing, verdicts
from phionyx_gate.gate.context import Caller, Context, Pace, Snapshot
from phionyx_gate.gate.evidence.inquiry import Inquiry
from phionyx_gate.gate.jobs import LateResult, Question
from phionyx_gate.gate.overrule import overruled_findings
from phionyx_gate.gate.stops import record_verdict
from phionyx_gate.masking import MASK
from phionyx_gate.model import codec
from phionyx_gate.model.change import FileKind
from phionyx_gate.model.decision import Directive
from phionyx_gate.model.errors import CancelledError, unexpected
from phionyx_gate.model.record import Entry
from phionyx_gate.model.statement import Shortfall
from phionyx_gate.observe.kinds import kind_of
from phionyx_gate.sessions import inbox, jobs
from phionyx_gate.sessions.jobs import Job

NICENESS = 10


def work(root: str, lock: int) -> None:
    while job := jobs.take(root, lock):
        cancelled = threading.Event()
        with background.cancelled_unless(partial(_is_wanted, root, job), cancelled):
            try:
                late = _judge(root, job, cancelled)
            except CancelledError:
                jobs.put_back(root, job)
                continue
            except Exception as failure:
                late = LateResult(root, job.trace_id, failure=str(unexpected(failure))) if os.path.isdir(root) else None
        if late and job.session_id:
            inbox.RESULTS.post(job.session_id, codec.encode(late))
        jobs.finish(root, job)


def _is_wanted(root: str, job: Job) -> bool:
    """No longer when it is paused or replaced, or its worktree removed."""
    return jobs.is_wanted(root, job) and os.path.isdir(root)


def _judge(root: str, job: Job, cancelled: threading.Event) -> LateResult | None:
    question = codec.decode(Question, job.question)
    snapshot = Snapshot(root, job.tree, question.bases, question.commits)
    caller = Caller(Path(question.folder), job.session_id, unattended=True, trace_id=job.trace_id, cancelled=cancelled)
    context = Context(replace(caller, pace=Pace.JOB, snapshot=snapshot))
    # A worker that was killed between recording and finishing has left its job in the queue.
    latest = context.chain.standing().verdict
    if latest and question.provisional and latest.entry.completes == question.provisional:
        entry = latest.entry
    else:
        entry = _verdict(context, question)
        if _is_superseded(context, question, entry):
            return None
        entry = record_verdict(context, entry).entry
    has_news = entry.decision.findings or entry.decision.gaps or entry.decision.proof_request
    return LateResult(root, job.trace_id, replace(entry, facts=None)) if has_news else None


def _verdict(context: Context, question: Question) -> Entry:
    # A command whose secret was masked is not the one that was given.
    claim = replace(question.claim, repro="") if MASK in question.claim.repro else question.claim
    if not claim.statement.rows:  # A job of format 2 has none.
        claim = replace(claim, statement=read_statement(claim.text, declared=claim.declared))
    facts = replace(
        verdicts.known_facts(context, claim),
        activity=question.activity,
        memory=question.memory,
        unresolved_rejects=question.unresolved_rejects,
        overruled=overruled_findings(context),
    )
    entry = pacing.for_a_job(Inquiry(context), facts, verdicts.judge)
    return replace(entry, completes=question.provisional)


def _is_superseded(context: Context, question: Question, late: Entry) -> bool:
    """A late verdict must not lift a newer refusal, nor take the place of a newer pass unless it knows better."""
    ruling = context.chain.standing().ruling
    if not ruling or ruling.hash == question.latest:
        return False
    newer = ruling.entry
    edits = context.repo.diff(late.tree, newer.tree) if newer.tree else ()
    if all(kind_of(edit.path, context.policy.test_paths) is FileKind.DOCS for edit in edits):
        return newer.decision.directive is not Directive.PASS and not late.is_stop
    return not (late.is_stop and _may_have_missed_it(newer) and _still_stands(context, question, late, newer.tree))


def _may_have_missed_it(newer: Entry) -> bool:
    """It passed by the few tests that its own change reaches."""
    if newer.is_stop or not newer.facts:
        return False
    runs = newer.facts.latest_runs
    return not (runs and runs.whole_suite) and not newer.facts.claim.statement.admitted(Shortfall.FAILING)


def _still_stands(context: Context, question: Question, stop: Entry, tree: str) -> bool:
    snapshot = Snapshot(context.root, tree, question.bases, question.commits)
    again = _verdict(Context(replace(context.caller, snapshot=snapshot)), replace(question, activity=None))
    return not set(again.stopping_rules).isdisjoint(stop.stopping_rules)


if __name__ == "__main__":
    background.settle(NICENESS)
    work(sys.argv[1], int(sys.argv[2]))
