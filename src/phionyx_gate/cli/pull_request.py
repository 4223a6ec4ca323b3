"""`phionyx verify-pr`."""

import os
import shutil
from pathlib import Path

import click

from phionyx_gate import gate
from phionyx_gate.cli.output import json_option, print_json, read_input, read_message
from phionyx_gate.hosts.pull_request import DOCS, clean_slate, fork_point, from_ci
from phionyx_gate.ledger.chain import Chain
from phionyx_gate.ledger.keys import Signer
from phionyx_gate.model.errors import GateError
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.reports import pull_request as report
from phionyx_gate.reports.verdict import result


@click.command("verify-pr")
@click.option("--base", default="", help="The branch to merge into. By default the one that CI names, or origin/HEAD.")
@click.option("--description", help="A file with the description, or - for standard input. By default GitHub's event.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="A folder for the receipt and the chain.")
@click.option("--no-run", is_flag=True, help="Run no tests.")
@json_option
def verify_pr(base: str, description: str | None, out: Path | None, no_run: bool, as_json: bool) -> int:
    """Verify a pull request's description against its merge base, trusting nothing on this machine."""
    pull = from_ci()
    text = pull.text if description is None and pull.text is not None else _read(description or "-")
    with clean_slate() as trace_id:
        repo = Repository.find()
        fork = fork_point(repo, (base,) if base else pull.targets)
        record = gate.verify_message(text, base=fork.commit, run=not no_run, fresh=True)
        public_key, chain = Signer().public_key, Chain(repo.root, trace_id).path

    receipt = report.receipt(record, public_key, own_key=bool(os.environ.get("PHIONYX_SIGNING_KEY", "").strip()))
    try:
        if out:
            out.mkdir(parents=True, exist_ok=True)
            (out / "receipt.md").write_text(receipt, encoding="utf-8")
            (out / "public-key.txt").write_text(public_key + "\n", encoding="ascii")
            shutil.copyfile(chain, out / chain.name)
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            with open(summary, "a", encoding="utf-8") as file:
                file.write(receipt)
    except OSError as error:
        fix = f"Give --out a folder that can be written. The record is in {chain}."
        raise GateError(f"Cannot write {error.filename}", str(error.strerror), fix, DOCS) from error
    # Its head went with the empty home, so among the project's own chains it would count as broken.
    chain.unlink()

    if as_json:
        print_json({**result(record), "base": fork.commit, "public_key": public_key})
    else:
        click.echo("\n".join(report.log_lines(record.entry, annotate=os.environ.get("GITHUB_ACTIONS") == "true")))
    return record.entry.decision.directive.exit_code if report.fails(record.entry) else 0


def _read(name: str) -> str:
    if name == "-":
        return read_input()
    try:
        with open(name, "rb") as file:
            return read_message(file)
    except OSError as error:
        raise GateError(f"Cannot read {name}", str(error.strerror), "Give --description a file, or -.", DOCS) from error
