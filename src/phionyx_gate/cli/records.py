"""Commands that read the ledger: `report`, `audit`, `replay` and `verify-chain`. None of them adds to it."""

import sys
from pathlib import Path

import click

from phionyx_gate.cli.formats import format_option, print_report
from phionyx_gate.cli.output import json_option, print_error, print_json, print_result
from phionyx_gate.ledger.handover import hand_in
from phionyx_gate.ledger.keys import Keyring, read_public_keys
from phionyx_gate.ledger.lookup import find_chain, scan_file
from phionyx_gate.ledger.traces import DOCS, current_trace
from phionyx_gate.model.errors import GateError
from phionyx_gate.model.phrasing import counted
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.reports import timeline
from phionyx_gate.reports.integrity import Integrity
from phionyx_gate.reports.terminal import show

_file_argument = click.argument("file", required=False, type=click.Path(path_type=Path))
_trace_option = click.option("--trace", metavar="ID", help="A unique prefix of a trace id or of a host's session id.")
_key_option = click.option(
    "--key", "keys", multiple=True, metavar="HEX_OR_PATH", help="A public key to trust too, or a folder of them."
)


@click.command()
@json_option
def report(as_json: bool) -> None:
    """Sum up the current trace: claims, directives and drift."""
    from phionyx_gate.reports.session import report_lines, session_report
    from phionyx_gate.sessions.store import current_session

    root = Repository.find().root
    session = current_session(str(root))
    result = session_report(root, current_trace(session.trace_id if session else None))
    print_result(result, report_lines(result), as_json)


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, readable=False, path_type=Path))
@click.option("--days", type=click.IntRange(min=1), default=30, show_default=True, help="How far back to count.")
@click.option("--all", "everywhere", is_flag=True, help="Cover every repository of this user.")
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), help="Copy these chains and your public key, to hand in."
)
@_key_option
@format_option("terminal", "markdown", "json", "html")
@json_option
def audit(
    paths: tuple[Path, ...],
    days: int,
    everywhere: bool,
    out: Path | None,
    keys: tuple[str, ...],
    form: str,
    as_json: bool,
) -> int:
    """Show outcomes, catches and what became of them, over all your traces.

    With PATHS, read the chains that colleagues or CI jobs handed in, as files or folders. Each signer gets a row.

    Exits 2 if a chain is broken, forked or not trusted.
    """
    from phionyx_gate.reports import audit as audits

    form = "json" if as_json else form
    if paths and (everywhere or out):
        raise click.UsageError("--all and --out are for your own chains, so give no path with them.")
    if paths:
        return _audit_team(paths, keys, days, form)
    if keys or form == "markdown":
        raise click.UsageError("--key and --format markdown are for chains that were handed in, so give their paths.")
    result = audits.audit_all(_root_if_any(), days) if everywhere else audits.audit(Repository.find().root, days)
    if out:
        hand_in(result.chains, out)
    print_report(result, form, audits.audit_lines)
    if out and form == "terminal":
        show([[(f"Copied {counted(len(result.traces), 'chain')} to {out}. Hand in that folder.", "bold")]])
    return _tell_break(result.broken[0].error(), form) if result.broken else 0


def _audit_team(paths: tuple[Path, ...], keys: tuple[str, ...], days: int, form: str) -> int:
    from phionyx_gate.reports.team import audit_team
    from phionyx_gate.reports.team_table import team_lines, team_markdown

    team = audit_team(paths, read_public_keys(keys), days)
    print_report(team, form, team_lines, team_markdown)
    return _tell_break(team.error(), form)


@click.command()
@_file_argument
@_trace_option
@_key_option
@format_option("terminal", "markdown", "json", "html")
@click.option("--last", type=click.IntRange(min=1), default=200, show_default=True, help="How many records to show.")
@json_option
def replay(file: Path | None, trace: str | None, keys: tuple[str, ...], form: str, last: int, as_json: bool) -> int:
    """Show a trace, the latest by default, or a chain's FILE, and decide each record again.

    Exits 1 if a decision differs, and 2 if the chain is broken.
    """
    from phionyx_gate.reports import replay as replays
    from phionyx_gate.reports.markdown import replay_markdown

    if file and trace is not None:
        raise click.UsageError("Give --trace or a file, not both.")
    trusted, form = read_public_keys(keys), "json" if as_json else form
    if file:
        result = replays.replay_file(file, trusted, last)
    else:
        result = replays.replay(Repository.find().root, trace, trusted, last)
    _need_records(result.integrity)
    print_report(result, form, timeline.replay_lines, replay_markdown)
    return _tell_break(result.integrity.error(), form) or result.exit_code


@click.command("verify-chain")
@_file_argument
@_trace_option
@_key_option
@json_option
def verify_chain(file: Path | None, trace: str | None, keys: tuple[str, ...], as_json: bool) -> int:
    """Check the hashes and signatures of a trace, or of any producer's AIREP chain in FILE."""
    if (file is None) == (trace is None):
        raise click.UsageError("Give either --trace ID or a chain's file.")
    trusted = read_public_keys(keys)
    if file:
        with scan_file(file, Keyring(trusted)) as scan:
            integrity = Integrity(str(file), scan)
    else:
        chain = find_chain(Repository.find().root, trace)
        with chain.scan(trusted) as scan:
            integrity = Integrity(chain.trace_id, scan)
    _need_records(integrity)
    if as_json:
        print_json({"name": integrity.name, **integrity.json()})
    elif not integrity.broken:
        show(timeline.integrity_lines(integrity))
    return _tell_break(integrity.error(), "json" if as_json else "terminal")


def _need_records(integrity: Integrity) -> None:
    if not integrity.count and not integrity.broken:
        why = "a chain is a file with one JSON record on each line"
        raise GateError(f"{integrity.name} holds no record", why, "Give another file or trace.", DOCS)


def _tell_break(error: GateError | None, form: str) -> int:
    """The exit code. JSON holds the error itself."""
    if error and form != "json":
        sys.stdout.flush()
        print_error(error)
    return error.exit_code if error else 0


def _root_if_any() -> Path | None:
    try:
        return Repository.find().root
    except GateError:
        return None
