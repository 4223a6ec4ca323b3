"""`--format`, for the commands whose report comes in several."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from phionyx_gate.cli.output import print_result
from phionyx_gate.reports.terminal import Line

if TYPE_CHECKING:
    from phionyx_gate.reports.receipt import Report

Command = TypeVar("Command", bound=Callable[..., Any])
Shown = TypeVar("Shown", bound="Report")


def format_option(*names: str) -> Callable[[Command], Command]:
    """The first is the default."""
    return click.option("--format", "form", type=click.Choice(names, case_sensitive=False), default=names[0])


def print_report(
    report: Shown, form: str, lines: Callable[[Shown], Iterable[Line]], markdown: Callable[[Shown], str] | None = None
) -> None:
    """A document is printed in UTF-8, whatever the locale."""
    if form == "html":
        from phionyx_gate.reports.receipt import page

        click.echo(page(report).encode())
    elif form == "markdown" and markdown:
        click.echo(markdown(report).encode())
    else:
        print_result(report.json(), lines(report), as_json=form == "json")
