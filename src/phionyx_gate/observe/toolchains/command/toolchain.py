"""`[tests] command`, which takes the place of every other toolchain."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import Path

from phionyx_gate import known, shell
from phionyx_gate.observe.source.tree import Tree
from phionyx_gate.observe.toolchains.python.collection import read_command
from phionyx_gate.observe.toolchains.python.toolchain import TOOLCHAIN as PYTHON
from phionyx_gate.observe.toolchains.table import toolchain_of
from phionyx_gate.observe.toolchains.toolchain import Collection, Project, Toolchain, stamps

_READ_BY = {
    "make": ("GNUmakefile", "makefile", "Makefile"),
    "just": ("justfile", "Justfile"),
    "nox": ("noxfile.py",),
    "task": ("Taskfile.yml",),
}
_RUNNERS = {command for tool in known.tools_for("tests") if "opaque" not in tool.does for command in tool.commands}
_NAMES_RUNNER = "|".join([r"(manage\.py|django|bun) test", *(rf"\b{re.escape(command)}\b" for command in _RUNNERS)])
_PYTHON_RUNNER = r"(\S*python[\d.]* (-[WX] ?\S+ )*)?(\S*/)?(pytest|unittest|(django(-admin)?|manage\.py) test)( |$)"


class OwnCommand(Toolchain):
    row = known.Ecosystem("command")
    follows_manifest = False

    def __init__(self, line: str, junit: str | None = None) -> None:
        self._line, self._junit = line, junit or ""

    def projects(self, tree: Tree) -> list[Project]:
        return [Project("", True, self._line, self._line, self._junit, per_test_coverage=is_runner_alone(self._line))]

    def installed(self, origin: Path, project: Project) -> str:
        return stamps(*self._line.split()[:1])

    def outside(self, origin: Path, project: Project) -> Iterable[Path]:
        """It may start any program, so each toolchain counts that has a project at the root."""
        others = (row for row in known.RUNNABLE if any((origin / name).is_file() for name in row.manifests))
        return [place for it in {PYTHON, *map(toolchain_of, others)} for place in it.outside(origin, project)]

    def collections(self, folder: Tree) -> Iterable[Collection]:
        return [] if folder.path else filter(None, [read_command(folder, self._line)])

    def edited_launchers(self, old: Tree, new: Tree) -> frozenset[str]:
        """Its scripts and makefiles that now start the runner otherwise. Any other edit belongs to the code."""
        words = re.findall(r"[\w./-]+", self._line)
        named = {posixpath.normpath(path) for word in words for path in _READ_BY.get(word, (word,))}
        return frozenset(path for path in named if _starts(old.text(path)) not in ([], _starts(new.text(path))))


def is_runner_alone(line: str) -> bool:
    """The command does nothing but run one Python suite, so any part of that suite can be left out."""
    commands = [command for command in shell.commands(line) if command.program != "cd"]
    if len(commands) != 1 or "$(" in line or "`" in line:
        return False
    return bool(re.match(_PYTHON_RUNNER, " ".join(commands[0].call)))


def _starts(script: str) -> list[list[str]]:
    lines = (line for line in re.sub(r"\\\r?\n", " ", script).splitlines() if not line.lstrip().startswith("#"))
    return [line.split() for line in lines if re.search(_NAMES_RUNNER, line, re.IGNORECASE)]
