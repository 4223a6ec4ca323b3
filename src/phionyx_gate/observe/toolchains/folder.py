"""A folder of a copy, and the reading of what a tool printed there: its paths, places and errors."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from phionyx_gate import known
from phionyx_gate.files import decode
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.runs import Outcome
from phionyx_gate.observe.paths import relative, within
from phionyx_gate.observe.sandbox.workspace import Exit, Workspace
from phionyx_gate.observe.toolchains.fingerprint import one_line, uncoloured
from phionyx_gate.observe.toolchains.protocol import Ending, Report, Result, Site
from phionyx_gate.observe.toolchains.refusals import refusals_in

KEPT_OUTPUT = 50_000
_TAIL = 20_000
_LONGEST_LINE = 2000
_INSTALLED = {name for toolchain in known.TOOLCHAINS for name in toolchain.packages}
_DIAGNOSTIC = (
    r"\s*(?:\[\w+\] |vet: )?(?P<path>[^\s:(][^:(]*)"
    r"(?::(?P<line>\d+)(?::\d+){0,3}:?|\((?P<in_round>\d+)[,:]\d+\):|:\[(?P<in_square>\d+),\d+\])"
    r" +(?:- )?(?P<message>\S.*)"
)
_ARROW = r"\s*(?:--> |[,╭][-─]\[)(?P<path>.+?):(?P<line>\d+):\d+\]?"
_UNDER_FILE = r"\s*(?P<line>\d+):\d+\s+(?P<message>\S.*)"
_MENTION = r"""(?<![^\s('"`])((?:file://)?[^\s:('"`]+\.\w+)(?::|", line )(\d+)"""
_NAME_ERROR = r"(?i)cannot find|cannot be applied|unresolved reference|undefined|undeclared|has no exported"
_NOT_FOUND = r"(?m)python[\d.]*: No module named |^make\S*: \*\*\* .* Error 127$"


def could_not_start(done: Exit) -> bool:
    """A program that the command needs is not installed."""
    return done.code in (126, 127) or bool(done.code and re.search(_NOT_FOUND, done.output[-2000:]))


@frozen
class Diagnostic:
    path: str
    line: int
    message: str


class Folder:
    """The paths that it gives are from the repository's root."""

    def __init__(self, workspace: Workspace, path: str = "") -> None:
        self.workspace, self.path = workspace, path

    def at(self, path: str) -> "Folder":
        """Another, from the repository's root."""
        return Folder(self.workspace, path)

    def text(self, *path: str) -> str:
        """A file of the copy, from the repository's root. Empty when there is none."""
        try:
            return decode(self.workspace.copy.joinpath(*path).read_bytes())
        except (OSError, ValueError):
            return ""

    def other_caches(self, name: str) -> list[Path]:
        """The build caches of that name that the project's other copies keep."""
        own = self.workspace.cache
        return sorted(cache for cache in own.parents[1].glob(f"*/{own.name}/{name}") if cache.parent != own)

    def in_repository(self, printed: str) -> str | None:
        """A path or file URL. None when it lies outside the repository."""
        root = str(self.workspace.root)
        if printed.startswith("file://"):
            printed = unquote(printed.removeprefix("file://").partition("?")[0])
        path = posixpath.normpath(posixpath.join(root, self.path, printed))
        if not within(path, root):
            path = posixpath.normpath(posixpath.join(root, relative(path[1:], os.path.realpath(root)[1:])))
        return path[len(root) + 1 :] if within(path, root) else None

    def source_file(self, printed: str) -> str | None:
        """The same, for a file that exists and is not an installed package's."""
        path = self.in_repository(printed)
        is_own = path and _INSTALLED.isdisjoint(path.split("/")) and os.path.isfile(self.workspace.copy / path)
        return path if is_own else None

    def portable(self, text: str) -> str:
        """Output without colours or the copy's path, which differs from tree to tree."""
        text = uncoloured(text)
        for root in (os.path.realpath(self.workspace.root), str(self.workspace.root)):
            text = text.replace(f"file://{root}/", "").replace(f"{root}/", "")
        return text

    def first_place(self, trace: str) -> Site | None:
        """The first `path:line` of a stack trace that lies in the project."""
        # The root may hold spaces and brackets, at which a path in a trace is taken to end.
        root = f"{self.workspace.root}/"
        for line in uncoloured(trace).replace(root, "/\0/").split("\n"):
            for printed, number in re.findall(_MENTION, line[:_LONGEST_LINE]):
                if path := self.source_file(printed.replace("/\0/", root)):
                    return path, int(number)
        return None

    def diagnostics(self, output: str) -> Iterator[Diagnostic]:
        """Reads `path:line[:column]: message`, and the other forms in which compilers and linters give that."""
        heading = ""
        for whole in uncoloured(output).split("\n"):
            line = whole[:_LONGEST_LINE].rstrip()
            if found := re.fullmatch(_ARROW, line):
                printed, number, message = found["path"], found["line"], heading.removeprefix("x ").removeprefix("× ")
            elif found := re.fullmatch(_UNDER_FILE, line):
                printed, number, message = heading, found["line"], found["message"]
            elif found := re.fullmatch(_DIAGNOSTIC, line):
                number = found["line"] or found["in_round"] or found["in_square"]
                printed, message = found["path"].rstrip(), found["message"]
            else:
                heading = line.strip()
                continue
            if len(number) < 10 and (path := self.source_file(printed)):
                yield Diagnostic(path, int(number), " ".join(message.split()))

    def last_words(self, output: str) -> str:
        """The line of a failed command's output that best says why."""
        lines = [line.strip() for line in self.portable(output[-_TAIL:]).split("\n") if re.search(r"\w", line)]
        errors = [line for line in lines if re.match(r"\[?[\w.]*(error|exception|fatal|panic)\b", line[:200], re.I)]
        return (errors[:1] or lines[-1:] or [""])[0][:300]

    def failure(self, test: Result, said: str, detail: str, trace: str, errors: Iterable[str] = ()) -> Result:
        """A test with how it failed. `errors` are what ended it, where that is more than it `said`."""
        message = one_line(self.portable(said))[:_LONGEST_LINE]
        return replace(
            test,
            message=message,
            detail=self.portable(detail),
            place=self.first_place(trace),
            refusals=refusals_in(list(errors) or [message]),
        )

    def by_exit_code(self, done: Exit) -> Report:
        """One result that stands for all the tests of the folder."""
        if done.code is None:
            return Report(Ending.TIMED_OUT)
        return Report(Ending.COMPLETE, (self.as_one_test(self.path, done),))

    def as_one_test(self, path: str, done: Exit) -> Result:
        """A command that has ended, as the result of all the tests in a file or folder."""
        if not done.code:
            return Result(path, Outcome.PASSED, path, group=True)
        tail = done.output[-_TAIL:]
        found = next((it for it in self.diagnostics(tail) if not it.message.startswith("warning")), None)
        return Result(
            path,
            Outcome.FAILED,
            path,
            group=True,
            message=(found.message if found else self.last_words(tail)) or f"exited with {done.code}",
            detail=self.portable(tail),
            place=(found.path, found.line) if found else self.first_place(tail),
            name_error=bool(found and re.search(_NAME_ERROR, found.message)),
        )
