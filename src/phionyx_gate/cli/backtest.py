"""`phionyx backtest`."""

import sys
from contextlib import suppress

import click

from phionyx_gate.cli.formats import format_option, print_report
from phionyx_gate.cli.output import clear_progress, json_option, watching
from phionyx_gate.gate.backtest import DEFAULT_LAST, History
from phionyx_gate.model.errors import GateError
from phionyx_gate.reports.backtest import Backtest, summary_lines, trial_lines
from phionyx_gate.reports.terminal import show


@click.command()
@click.argument("revisions", metavar="[RANGE]", required=False)
@click.option(
    "--last", type=click.IntRange(min=1), help=f"How many commits. By default {DEFAULT_LAST}, or all of A..B."
)
@click.option("--no-run", is_flag=True, help="Run no tests.")
@format_option("terminal", "json", "html")
@json_option
def backtest(revisions: str | None, last: int | None, no_run: bool, form: str, as_json: bool) -> int:
    """Show how the gate would have judged past commits, each as a pull request. Changes and records nothing.

    RANGE is a branch, or a range such as v1.0..main. By default it is HEAD.
    """
    form = "json" if as_json else form
    trials, progress = [], sys.stdout if form == "terminal" else sys.stderr
    with watching() as caller:
        history = History(revisions, last, caller)
        # An hour's verdicts are still worth showing when the user stops waiting for the rest.
        with suppress(KeyboardInterrupt):
            for trial in history.trials(run=not no_run):
                trials.append(trial)
                if caller.progress:
                    clear_progress()
                show(trial_lines(trial, len(trials), len(history.commits)), progress)
    result = Backtest(history.root, tuple(trials), len(history.commits) - len(trials))
    print_report(result, form, summary_lines)
    return GateError.exit_code if result.unjudged else 0
