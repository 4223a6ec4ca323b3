"""Reads the log that the reporters in `probe/` wrote."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from phionyx_gate.model.runs import Outcome
from phionyx_gate.observe.toolchains.fingerprint import one_line
from phionyx_gate.observe.toolchains.folder import KEPT_OUTPUT, Folder
from phionyx_gate.observe.toolchains.javascript.tools.tool import Record
from phionyx_gate.observe.toolchains.protocol import MISSHAPEN, OUTSIDE_TESTS, Ending, Report, Result, Site

_NAME_ERROR = (
    r"ReferenceError|is not a (function|constructor)|does not provide an export named|Named export .* not found"
    r"|Export named .* not found|Cannot find module|Failed to (resolve import|load url)|No .* export is defined"
    r"|\bTS(230[457]|2339|2345|255[1245]|2614|2724)\b"
)
_THROWN = r"(?m)^(?:\w*Error\b[^:\n]{0,40}:|.*\berror TS\d+:|[ \t]*Cannot find module).*"
_FRAME = r"(?m)^[ \t]+at .*(:\d+|\))$|^[ \t]*+>? *\d+ \|"
_DIFF_HEADING = r"[-+] (Expected|Received|Snapshot|actual - expected)( +[-+] \d+)?"
_BABEL_PLACE = r"SyntaxError: ([^:\n]+): .* \((\d+):\d+\)"
_COMPUTED_TITLE = r"\$\{|%[sdijop#]|\.each\b"


def read_report(package: Folder, records: Iterable[Record]) -> Report:
    """A run that did not come to its end has crashed, with a `problem` only where the log itself tells of one."""
    try:
        return _RunLog(package, list(records)).report()
    except MISSHAPEN:
        return Report(Ending.CRASHED)


def records_in(text: str) -> Iterator[Record]:
    for line in text.split("\n"):
        try:
            record = json.loads(line)
        except ValueError:
            continue
        if isinstance(record, dict) and "kind" in record:
            yield record


class _RunLog:
    def __init__(self, package: Folder, records: list[Record]) -> None:
        self._package = package
        self._path = cache(package.in_repository)
        self._lines = cache(lambda path: package.text(path).split("\n"))
        # A file that several Vitest projects run must number its tests alike in every run.
        ordered = sorted(records, key=lambda record: record.get("project") or "")
        self._placed = [(path, it) for it in ordered if (path := self._path(str(it.get("file", ".")))) is not None]

    def report(self) -> Report:
        coverage: dict[str, frozenset[Site]] = {}
        for path, record in self._of("coverage"):
            coverage[path] = coverage.get(path, frozenset()) | self._sites(record)
        opaque = {path for path, record in self._of("coverage") if record["opaque"]}
        results = (
            replace(result, coverage=None if result.group else coverage.get(result.path), opaque=result.path in opaque)
            for result in self._results()
        )
        startup = frozenset(site for _, record in self._of("startup") for site in self._sites(record))
        problem = f"{min(left)} exited before its tests had ended" if (left := self._files("left")) else ""
        ending = Ending.COMPLETE if self._of("end") and not left else Ending.CRASHED
        return Report(ending, tuple(results), problem, startup=startup)

    def _results(self) -> Iterator[Result]:
        passed_over = self._files("left") | self._files("unwanted")
        ran_whole = self._files("drained") & self._files("test")
        for path, record in self._of("test", "file", "error"):
            outcome = Outcome(record["state"])
            if record["kind"] == "test":
                title = " > ".join(map(str, record.get("titles", ())))
                result = Result(f"{path}::{title}", outcome, path, self._line(path, record))
            elif record["kind"] == "error" or path in ran_whole:
                result = Result(f"{path}::{record.get('title') or OUTSIDE_TESTS}", outcome, path)
            elif path not in passed_over:
                result = Result(path, outcome, path, group=outcome is Outcome.FAILED)
            else:
                continue
            result = replace(result, seconds=(record.get("milliseconds") or 0) / 1000)
            yield self._failed(result, record) if result.failed else result

    def _failed(self, result: Result, record: Record) -> Result:
        trace, message = (str(record.get(key) or "")[:KEPT_OUTPUT] for key in ("stack", "message"))
        detail = self._package.portable(trace)
        thrown = re.search(_THROWN, detail)
        said = self._package.portable(message) or detail[thrown.start() if thrown else 0 :]
        errors = [_essence(said), *map(one_line, record.get("causes", ()))]
        failure = self._package.failure(result, errors[0], detail or said, trace, errors)
        place = _babel_place(self._package.at(""), said) or failure.place
        return replace(failure, place=place, name_error=bool(re.search(_NAME_ERROR, failure.message)))

    def _line(self, path: str, record: Record) -> int | None:
        """Some runners give no line, or that of the transformed file. One is believed where the title stands there."""
        line, lines = record.get("line"), self._lines(path)
        title = str((record.get("titles") or [""])[-1])
        near = "\n".join(lines[line - 1 : line + 1]) if line else ""
        if line and (title in near or re.search(_COMPUTED_TITLE, near)):
            return int(line)
        quoted = [f"{quote}{title}{quote}" for quote in "'\"`"]
        found = [number for number, text in enumerate(lines, 1) if title in text and any(it in text for it in quoted)]
        return found[0] if len(found) == 1 else None

    def _sites(self, record: Record) -> frozenset[Site]:
        return frozenset((path, int(line)) for file, line in record["sites"] if (path := self._path(file)))

    def _of(self, *kinds: str) -> list[tuple[str, Record]]:
        return [(path, record) for path, record in self._placed if record["kind"] in kinds]

    def _files(self, kind: str) -> set[str]:
        return {path for path, _ in self._of(kind)}


def _essence(message: str) -> str:
    """What was thrown, without its stack. Of a diff, only the lines that differ."""
    frame = re.search(_FRAME, message)
    first, *rest = message[: frame.start() if frame else None].strip().split("\n")
    rest = [line for line in rest if not re.fullmatch(_DIFF_HEADING, line.strip())]
    if compiled := re.search(r"\berror (TS\d+: .*)", first):
        return compiled[1]
    differing = [line for line in rest if line.startswith(("+ ", "- "))]
    first = re.sub(r"^Error: (?=expect\()| // .*equality$| \[ERR_ASSERTION\]", "", first)
    return one_line(" ".join([first, *(differing or rest)]))[:2000]


def _babel_place(root: Folder, said: str) -> Site | None:
    found = re.match(_BABEL_PLACE, said[:1000])
    path = found and root.source_file(found[1])
    return (path, int(found[2])) if found and path else None
