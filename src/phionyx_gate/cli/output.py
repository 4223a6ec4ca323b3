"""What every command reads and prints."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from phionyx_gate import files
from phionyx_gate.model.errors import GateError
from phionyx_gate.model.phrasing import shortened
from phionyx_gate.reports.terminal import Line, show
from phionyx_gate.reports.text import plain

if TYPE_CHECKING:
    from phionyx_gate.gate import Caller
    from phionyx_gate.model.record import Record

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")
request_option = click.option("--request", metavar="FILE", help="A file with what was asked for, such as an issue.")


def print_json(result: object) -> None:
    print(json.dumps(result))


def print_result(result: object, lines: Iterable[Line], as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        show(lines)


def print_error(error: GateError) -> None:
    what, why, fix = (shortened(plain(text), 600) for text in (error.what, error.why, error.fix))
    print(f"Error: {what}\n  Why: {why}\n  Fix: {fix}", file=sys.stderr)


def answer(result: dict[str, Any], as_json: bool) -> int:
    """Prints a result, and returns its exit code."""
    from phionyx_gate.model.decision import Directive

    if as_json:
        print_json(result)
    else:
        from phionyx_gate.reports.answer import answer_lines

        show(answer_lines(result))
    return Directive(result["directive"]).exit_code


def answer_with(record: Record, as_json: bool) -> int:
    from phionyx_gate.reports.brevity import MOST_FOR_PEOPLE
    from phionyx_gate.reports.verdict import result

    return answer(result(record) if as_json else result(record, most=MOST_FOR_PEOPLE), as_json)


@contextmanager
def watching() -> Iterator[Caller]:
    """The person at the command line, who on a terminal is shown what is running."""
    from phionyx_gate.gate import Caller

    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield Caller()
        return
    try:
        yield Caller(progress=lambda step: click.echo(f"\r\x1b[KRunning {plain(step)[:60]} ...", nl=False, err=True))
    finally:
        clear_progress()


def clear_progress() -> None:
    click.echo("\r\x1b[K", nl=False, err=True)


def read_input() -> str:
    if sys.stdin is None or sys.stdin.isatty():
        raise GateError(
            "There is no message", "it is read from standard input", "Pipe it in, or redirect a file with `<`."
        )
    return read_message(sys.stdin.buffer)


def read_text(name: str, option: str) -> str:
    """The file that an option names, or standard input for `-`."""
    if name == "-":
        return read_input()
    try:
        with open(name, "rb") as file:
            return read_message(file)
    except OSError as error:
        raise GateError(f"Cannot read {name}", str(error.strerror), f"Give {option} a file, or -.") from error


def read_request(name: str | None, *, input_is_taken: bool) -> str | None:
    if name == "-" and input_is_taken:
        raise GateError("Cannot read the request", "standard input holds the text to judge", "Give --request a file.")
    return read_text(name, "--request") if name else None


def read_message(file: BinaryIO) -> str:
    from phionyx_gate.claims.declaration import TEXT_LIMIT, within_limit

    return within_limit(files.decode(file.read(4 * TEXT_LIMIT + 5)), "message")
