"""`phionyx verify-pr`."""

import os
from dataclasses import replace
from pathlib import Path

import click

from phionyx_gate import places
from phionyx_gate.cli.output import json_option, print_error, print_json, read_request, read_text, request_option
from phionyx_gate.decide.tests import Tests
from phionyx_gate.gate.context import Caller, Context
from phionyx_gate.gate.pull_request import verify_pull_request
from phionyx_gate.gate.queue import verify_queued
from phionyx_gate.hosts.pull_request import (
    DOCS,
    PullRequest,
    clean_slate,
    fork_point,
    from_ci,
    in_job,
    named_base,
    own_head,
    withhold_tokens,
)
from phionyx_gate.ledger.keys import Signer
from phionyx_gate.model.decision import Gap, VerdictOutcome
from phionyx_gate.model.errors import GateError
from phionyx_gate.model.record import Entry, Record
from phionyx_gate.observe.git.history import commits_since
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.reports.annotations import log_lines
from phionyx_gate.reports.pull_request import Provenance, receipt
from phionyx_gate.reports.verdict import result


@click.command("verify-pr")
@click.option("--base", default="", help="The branch to merge into. By default the one that CI names, or origin/HEAD.")
@click.option("--description", help="A file with the description, or - for standard input. By default CI's.")
@request_option
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="A folder for the receipt and the chain.")
@click.option("--strict", is_flag=True, help="Exit 1 when the outcome is unchecked.")
@click.option("--no-run", is_flag=True, help="Run no tests.")
@json_option
def verify_pr(
    base: str, description: str | None, request: str | None, out: Path | None, strict: bool, no_run: bool, as_json: bool
) -> int:
    """Verify a pull request's description against its merge base, trusting nothing on this machine."""
    pull = from_ci()
    text = (
        pull.text if description is None and pull.text is not None else read_text(description or "-", "--description")
    )
    asked = read_request(request, input_is_taken=description == "-" or (description is None and pull.text is None))
    with clean_slate():
        repo = Repository.find()
        fork = fork_point(repo, named_base(base) if base else pull.bases)
        context, provenance = Context(Caller(), fork.commit), _provenance(repo, pull, base, fork.commit or "")
        context.reading = replace(context.reading, policy=replace(context.policy, in_ci=in_job()))
        withhold_tokens()
        is_cut_short = pull.is_cut_short and description is None
        branch, run = provenance.branch, not no_run
        if pull.is_queued and description is None:
            record = verify_queued(context, text, branch=branch, target=pull.target, run=run)
        else:
            record = verify_pull_request(
                context, text, request=asked, branch=branch, is_cut_short=is_cut_short, run=run
            )
        hindrance = None if no_run else _why_nothing_ran(context, record.entry)
        chain = context.chain.path.read_bytes()
        illustrated = _with_pictures(record, context)
        # Its head goes with the empty home, so among the project's own chains it would count as broken.
        context.chain.path.unlink()

    entry = record.entry
    code = _exit_code(entry, strict=strict)
    if as_json:
        print_json({**result(record), "base": fork.commit, "public_key": provenance.public_key})
    else:
        annotate = os.environ.get("GITHUB_ACTIONS") == "true"
        click.echo("\n".join(log_lines(entry, fails=code != 0, annotate=annotate)))
    evidence = {f"{record.trace_id}.jsonl": chain, "public-key.txt": f"{provenance.public_key}\n".encode()}
    _publish(receipt(record, provenance).encode(), evidence | illustrated, out)
    if hindrance and not code:
        print_error(GateError("No test could run", hindrance.what, hindrance.fix, DOCS))
        return GateError.exit_code
    return code


def _with_pictures(record: Record, context: Context) -> dict[str, bytes]:
    """Markdown cannot hold them, so a receipt with pictures comes as a page too."""
    app = record.entry.facts.app if record.entry.facts else None
    if not (app and any(address.looks_different for address in app.addresses)):
        return {}
    from phionyx_gate.reports.receipt import page
    from phionyx_gate.reports.replay import replay

    return {"receipt.html": page(replay(context.repo.root, record.trace_id)).encode()}


def _why_nothing_ran(context: Context, entry: Entry) -> Gap | None:
    """A job that ran no test of a suite must not look like one that passed."""
    if not entry.facts:
        return None
    if not entry.facts.runs:
        return gap if (gap := context.sandbox().gap) in entry.facts.gaps else None
    tests = Tests(entry.facts.runs)
    if tests.runs.passed or tests.failed or entry.is_monitored or not context.policy.in_ci:
        return None
    return next((gap for gap in tests.gaps if gap.ours), None)


def _exit_code(entry: Entry, *, strict: bool) -> int:
    if entry.is_monitored:
        return 0
    return entry.decision.directive.exit_code or int(strict and entry.decision.outcome is VerdictOutcome.UNCHECKED)


def _provenance(repo: Repository, pull: PullRequest, base: str, fork: str) -> Provenance:
    root = str(repo.root)
    return Provenance(
        repository=pull.repository or os.path.basename(places.repository_of(root)),
        branch=pull.branch or places.branch_of(root),
        target=base or pull.target,
        head=own_head(repo, pull),
        head_tree=repo.head().tree,
        commits=commits_since(repo, fork),
        public_key=Signer().public_key,
        is_own_key=bool(os.environ.get("PHIONYX_SIGNING_KEY", "").strip()),
    )


def _publish(page: bytes, evidence: dict[str, bytes], out: Path | None) -> None:
    try:
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            with open(summary, "ab") as file:
                file.write(page)
        if out:
            out.mkdir(parents=True, exist_ok=True)
            for name, content in {"receipt.md": page, **evidence}.items():
                (out / name).write_bytes(content)
    except OSError as error:
        fix = "Give --out a folder that can be written, and run it again."
        raise GateError(f"Cannot write {error.filename}", str(error.strerror), fix, DOCS) from error
