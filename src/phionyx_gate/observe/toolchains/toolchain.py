"""The protocol that each toolchain meets."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import field
from typing import TYPE_CHECKING, ClassVar

from phionyx_gate import known
from phionyx_gate.model.checks import tools_in
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.statement import CheckKind
from phionyx_gate.observe.paths import within

if TYPE_CHECKING:
    from pathlib import Path

    from phionyx_gate.observe.sandbox.workspace import Exit
    from phionyx_gate.observe.source.tree import Tree
    from phionyx_gate.observe.toolchains.folder import Folder


@frozen
class Project:
    folder: str
    has_tests: bool
    runner: str
    """As users know it: "pytest", "go test"."""
    command: str = ""
    """How the project itself runs its tests, where it says, or else what its runner must be told to find them."""
    junit: str = ""
    """A glob for the reports that its command writes."""
    members: tuple[str, ...] = ()
    """The folders of its modules that have tests."""
    uses: frozenset[str] = frozenset()
    """The folders of the repository's other projects that it is built from."""
    per_test_coverage: bool = False
    """Coverage is measured test by test and requests are followed to the letter, so the matrix selects for it."""
    selects_files: bool = False
    """Without that, it can still run a few files alone."""
    drives_app: bool = False
    """Its tests reach the code through a server, so code of any language in its folder is theirs."""


def _never(_: str) -> bool:
    return False


@frozen
class Collection:
    """What a runner's settings say of the paths under their folder."""

    collects: Callable[[str], bool]
    """The runner looks for tests in this file."""
    supports: Callable[[str], bool] = _never
    """It lies in a folder that holds nothing but tests, with their helpers and data."""
    disowns: Callable[[str], bool] = _never
    """It is the product's, though its name is that of a test."""
    names_test: Callable[[str], bool] = _never
    """A function of this qualified name, in a file that is collected, is a test."""


@frozen
class Check:
    """A linter, a type checker or a build."""

    label: str
    action: CheckKind | None
    command: str
    folder: str = ""
    toolchain: Toolchain | None = None
    """That which found it. None for one that the policy names."""
    script: str = ""
    """What the command comes to, where it only calls a script."""
    warnings_fail: bool = False
    """It exits with 0 whatever it warns of."""

    @property
    def name(self) -> str:
        return f"{self.label}:{self.folder}" if self.folder else self.label

    @property
    def is_found_build(self) -> bool:
        return self.action is CheckKind.BUILD and self.toolchain is not None

    @property
    def tools(self) -> tuple[str, ...]:
        launchers = self.toolchain.row.launchers if self.toolchain and self.is_found_build else ()
        return (*tools_in([self.script or self.command]), *launchers)

    def reads_language_of(self, path: str) -> bool:
        return not self.toolchain or path.endswith(self.toolchain.row.suffixes)

    def looks_at(self, path: str) -> bool:
        return within(path, self.folder) and self.reads_language_of(path)


@frozen
class Environment:
    """What a shell line needs in order to start a toolchain's programs."""

    variables: Mapping[str, str] = field(default_factory=dict)
    programs: tuple[Path, ...] = ()
    """Folders to put first on PATH."""
    reads: tuple[Path, ...] = ()


class Toolchain:
    """Verdicts that run nothing load these too. Its tests are run by `run(job)` in the `runner.py` beside it."""

    row: known.Ecosystem
    follows_manifest = True
    """Its runner goes by a manifest. Any other searches the folder, and so also the projects inside it."""
    remedies: ClassVar[Mapping[str, str]] = {}
    """By a pattern for its complaint, how to get what it lacks. A command that lacks it has not judged the code."""

    def projects(self, tree: Tree) -> Iterable[Project]:
        raise NotImplementedError

    def installed(self, origin: Path, project: Project) -> str:
        """Changes when its programs do, or the project's dependencies."""
        raise NotImplementedError

    def outside(self, origin: Path, project: Project) -> Iterable[Path]:
        """The places beyond the repository from which the tests can load code."""
        return ()

    def collections(self, folder: Tree) -> Iterable[Collection]:
        """From the settings in one folder, for the files that their names do not give away."""
        return ()

    def checks(self, tree: Tree) -> Iterable[Check]:
        return ()

    def taken_back(self, check: Check, path: str, before: str, now: str) -> str:
        """A changed file that others read too, without the edits that could make the check less strict."""
        return now

    def environment(self, folder: Folder, line: str) -> Environment:
        return Environment()

    def remedy(self, folder: Folder, done: Exit) -> str:
        """What must be installed before a command that failed can run. Empty when it did run."""
        return self.remedy_for(done.output)

    def remedy_for(self, output: str) -> str:
        return next((fix for pattern, fix in self.remedies.items() if re.search(pattern, output)), "")


def stamps(*programs_and_files: str | Path) -> str:
    """Changes when one of these programs or files is installed, removed or replaced."""
    from shutil import which

    found = []
    for each in programs_and_files:
        try:
            status = os.stat(which(each) or "" if isinstance(each, str) else each)
            found.append(f"{each}:{status.st_size}:{status.st_mtime_ns}")
        except OSError:
            continue
    return " ".join(found)
