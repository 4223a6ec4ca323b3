"""`bun test`. Its console output is the one report that every version writes as it goes, and with the errors."""

import re
from collections.abc import Iterator

from phionyx_gate.observe.toolchains.javascript.tools.tool import Record

_STATES = {"pass": "passed", "fail": "failed", "skip": "skipped", "todo": "skipped"}
_FILE = r"(?m)^(\S[^\n]{0,500}[._](?:test|spec)\.[cm]?[jt]sx?):$"
# A test may leave a line of its own unfinished, but a quoted line of source is never a result.
_RESULT = (
    r"(?m)^(?! *\d+ \|)[^\n]*?\((?P<word>pass|fail|skip|todo)\) (?P<title>[^\n]*?)"
    r"(?: \(attempt \d+\))?(?: \[(?P<milliseconds>\d{1,9}(?:\.\d+)?)ms\])?$(?:\n  \^ (?P<remark>.*))?"
)
_UNHANDLED = r"(?ms)^# Unhandled error between tests\n-+\n(.*?)^-{20,}$"
_THROWN = r"(?m)^(?:error|\w*Error|E[A-Z]{3,}|ConnectionRefused): "
_RECAP = r"(?m)^\d+ tests? (?:failed|skipped|todo):$"
_TOTALS = r"(?m)^ *(\d+) pass$(?:\n.*){1,8}?\nRan \d+ tests? across"
_NO_TESTS = r"(?m)^(?:error: )?(?:No tests found|The following filters did not match|0 test files match)"
FULL_OUTPUT = {"AGENT": "0", "CLAUDECODE": "", "REPL_ID": "", "GITHUB_ACTIONS": "false", "FORCE_COLOR": "0"}
"""Bun prints less, or otherwise, where it finds itself under a coding agent or in GitHub Actions."""


def read_output(output: str) -> Iterator[Record]:
    # After a long run, the tests that did not pass are listed once more.
    pieces = re.split(_FILE, re.split(_RECAP, output, maxsplit=1)[0])
    records = [record for file, text in zip(pieces[1::2], pieces[2::2], strict=True) for record in _of(file, text)]
    yield from records
    passed = sum(record["state"] == "passed" for record in records)
    totals = re.findall(_TOTALS, output)
    if (totals and totals[-1] == str(passed)) or (not records and re.search(_NO_TESTS, output)):
        yield {"kind": "end"}


def _of(file: str, text: str) -> Iterator[Record]:
    """What a test throws is printed before its result."""
    tests = re.sub(_UNHANDLED, "", text)
    position = 0
    for found in re.finditer(_RESULT, tests):
        record = {"kind": "test", "file": file, "titles": found["title"].split(" > "), "state": _STATES[found["word"]]}
        failure = _failure(found["remark"] or tests[position : found.start("word") - 1])
        yield record | failure | {"milliseconds": float(found["milliseconds"] or 0)}
        position = found.end()
    for printed in re.findall(_UNHANDLED, text)[:1]:
        yield {"kind": "error" if position else "file", "file": file, "state": "failed", **_failure(printed)}


def _failure(printed: str) -> Record:
    """What comes before the error is the test's own output and an excerpt of its source."""
    starts = [found.start() for found in re.finditer(_THROWN, printed)]
    error = printed[starts[-1] if starts else 0 :]
    return {"message": error.removeprefix("error: "), "stack": error}
