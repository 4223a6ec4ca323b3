"""Go: a module is a project."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from phionyx_gate import known
from phionyx_gate.model.statement import CheckKind
from phionyx_gate.observe.source.tree import Tree
from phionyx_gate.observe.toolchains.search import holds_project, tests_by_folder
from phionyx_gate.observe.toolchains.settings import without_new
from phionyx_gate.observe.toolchains.toolchain import Check, Environment, Project, Toolchain, stamps

if TYPE_CHECKING:
    from phionyx_gate.observe.toolchains.folder import Folder


class Go(Toolchain):
    row = known.GO
    remedies: ClassVar = {
        r"disabled by GOPROXY=off|could not create module cache|/cache/download/.*read-only": "Run `go mod download`.",
        r"missing go\.sum entry|updates to go\.mod needed": "Run `go mod tidy`.",
        r"inconsistent vendoring": "Run `go mod vendor`.",
        r"requires go >= |toolchain not available": "Install the version of Go that go.mod asks for.",
        r"C compiler .* not found": "Install a C compiler.",
    }

    def projects(self, tree: Tree) -> list[Project]:
        folders = tree.folders_with(self.row.manifests)
        tests = tests_by_folder(tree, self.row, folders)
        modules = filter(holds_project, sorted(folders))
        return [Project(folder, folder in tests, "go test", selects_files=True) for folder in modules]

    def installed(self, origin: Path, project: Project) -> str:
        return stamps("go")

    def checks(self, tree: Tree) -> Iterator[Check]:
        for project in self.projects(tree):
            yield Check("vet", CheckKind.LINT, "go vet ./...", project.folder, self)
            yield Check("build", CheckKind.BUILD, "go build -buildvcs=false -o /dev/null ./...", project.folder, self)

    def taken_back(self, check: Check, path: str, before: str, now: str) -> str:
        """A new file that is never built is a generator, but an old one has been hidden."""
        return without_new(r"(?m)^//go:build ignore$", before, now) if before and path.endswith(".go") else now

    def environment(self, folder: Folder, line: str) -> Environment:
        from phionyx_gate.observe.toolchains.go.cache import cache_environment

        return cache_environment(folder)


TOOLCHAIN = Go()
