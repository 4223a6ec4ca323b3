"""The agent's own command that shows the bug."""

from dataclasses import replace
from functools import partial

from phionyx_gate.gate.evidence.inquiry import NOT_ASKED, Inquiry, with_gaps
from phionyx_gate.model.decision import Gap
from phionyx_gate.model.facts import Facts
from phionyx_gate.model.runs import Outcome, Touch

NOT_ISOLATED = Gap(
    "The repro command was not run: over MCP it runs only under isolation.",
    "Run `phionyx verify-claim --repro` instead.",
    ours=True,
)
APP_URL = "PHIONYX_APP_URL"
IDLE = Gap("The repro command does not run the changed code.", "Give one that calls it.")


def observe_repro(inquiry: Inquiry, facts: Facts) -> Facts:
    if refused := _refusal(inquiry):
        return with_gaps(facts, refused)
    from phionyx_gate.observe.matrix.repro import run_repro

    context = inquiry.context
    change = facts.session.change if facts.session and not facts.change.code else facts.change
    folder = context.folder.relative_to(context.repo.root).as_posix()
    command, start, beside = facts.claim.repro, context.policy.app_start, None
    # A script that the command starts may read the variable.
    if start and (APP_URL in command or context.repo.grep(change.tree, [APP_URL])):
        from phionyx_gate.observe.app.launch import beside_app

        beside = partial(beside_app, start, inquiry.executor.seconds)
    repro = run_repro(inquiry.executor, change, command, folder, beside)
    if isinstance(repro, Gap):
        return with_gaps(facts, repro)
    facts = replace(facts, repro=replace(repro, calls_app=bool(beside)))
    return with_gaps(facts, IDLE) if repro.touch is Touch.NONE and repro.after is Outcome.PASSED else facts


def _refusal(inquiry: Inquiry) -> Gap | None:
    if not inquiry.run:
        return NOT_ASKED
    sandbox = inquiry.executor.sandbox
    if inquiry.context.caller.unattended and not (sandbox.isolated or sandbox.gap):
        return NOT_ISOLATED
    return inquiry.hindrance
