"""One run of a project's tests in a copy: its commands, its time, and the results so far."""

import re
import shutil
import time
from collections.abc import Mapping
from pathlib import Path

from phionyx_gate.observe.sandbox.workspace import Command, Exit, Workspace
from phionyx_gate.observe.toolchains.folder import Folder
from phionyx_gate.observe.toolchains.protocol import Ending, Report, Result, RunRequest
from phionyx_gate.observe.toolchains.table import OFFLINE, shell_command
from phionyx_gate.observe.toolchains.toolchain import Project, Toolchain


class StoppedError(Exception):
    """Ends a job early. The results that it has are kept."""

    def __init__(self, ending: Ending, problem: str = "", fix: str = "") -> None:
        self.report = Report(ending, problem=problem, fix=fix)


class SuiteJob(Folder):
    def __init__(self, workspace: Workspace, toolchain: Toolchain, project: Project, request: RunRequest) -> None:
        super().__init__(workspace, project.folder)
        self._toolchain, self.project, self.request = toolchain, project, request
        self.results: list[Result] = []
        """They come before those of the report that the job ends with."""
        self._deadline = time.monotonic() + request.seconds

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def require(self, program: str, fix: str) -> None:
        if not shutil.which(program):
            raise StoppedError(Ending.UNAVAILABLE, f"{program} is not installed", fix)

    def command(
        self, *argv: str, env: Mapping[str, str], reads: tuple[Path, ...] = (), services: bool = True
    ) -> Command:
        return Command(argv, self.seconds_left, self.path, {**OFFLINE, **env}, reads, services)

    def shell(self, line: str, env: Mapping[str, str] | None = None) -> Command:
        """A line that the project wrote, which may start the programs of any toolchain."""
        return shell_command(self.workspace, line, self.seconds_left, self.path, env)

    def stop_if_hindered(self, done: Exit, said: str = "") -> None:
        """By the time limit, or by the lack of something that `said` tells of."""
        if done.code is None or done.flooded:
            raise StoppedError(Ending.TIMED_OUT)
        for pattern, fix in self._toolchain.remedies.items():
            if found := re.search(rf"(?:{pattern}).*", said):
                raise StoppedError(Ending.UNAVAILABLE, self.last_words(said[: found.end()]), fix)
