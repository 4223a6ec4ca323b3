"""One project's tests, as the matrix runs them whatever their toolchain."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from phionyx_gate.observe.paths import within
from phionyx_gate.observe.sandbox.workspace import Workspace
from phionyx_gate.observe.toolchains.job import StoppedError, SuiteJob
from phionyx_gate.observe.toolchains.protocol import Ending, Report, Result, RunRequest
from phionyx_gate.observe.toolchains.toolchain import Project, Toolchain


class Runner:
    def __init__(self, toolchain: Toolchain, project: Project, origin: Path, inner: tuple[str, ...] = ()) -> None:
        """`inner`: the projects inside this one. Their tests are left to them, so that none counts twice."""
        self.toolchain, self.project, self._origin, self._inner = toolchain, project, origin, inner
        self.name, self.folder, self.per_test_coverage = project.runner, project.folder, project.per_test_coverage
        self.selects_files = project.selects_files
        self.suffixes = frozenset(toolchain.row.suffixes)
        """Of the source files that are this runner's. Empty when any may be."""

    def settings(self) -> str:
        """Changes whenever the same tree might give other outcomes."""
        project = self.project
        return f"{project.command} {project.junit} {self.toolchain.installed(self._origin, project)} {self._inner}"

    def outside(self) -> Iterable[Path]:
        return self.toolchain.outside(self._origin, self.project)

    def run(self, workspace: Workspace, request: RunRequest) -> Report:
        if request.files == () or not self._is_in(workspace.copy):
            return Report(Ending.COMPLETE)
        job = SuiteJob(workspace, self.toolchain, self.project, request)
        try:
            report: Report = import_module(f"{__package__}.{self.toolchain.row.name}.runner").run(job)
        except StoppedError as stop:
            report = stop.report
        results = (result for result in numbered([*job.results, *report.results]) if self.owns(result.path))
        return replace(report, results=tuple(results), left_out=frozenset(filter(self.owns, report.left_out)))

    def _is_in(self, copy: Path) -> bool:
        marks = self.toolchain.row.manifests if self.toolchain.follows_manifest else [""]
        return any((copy / self.folder / name).exists() for name in marks)

    def owns(self, path: str) -> bool:
        return not any(within(path, folder) for folder in self._inner)


def numbered(results: Iterable[Result]) -> Iterator[Result]:
    """Gives tests that share a name ids of their own. Of a group's failures, the first is kept."""
    seen: Counter[str] = Counter()
    for result in results:
        seen[result.id] += 1
        if seen[result.id] == 1:
            yield result
        elif not result.group:
            yield replace(result, id=f"{result.id} #{seen[result.id]}")
