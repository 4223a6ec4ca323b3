"""The toolchains that the table of known tools lists, and the shell in which all of them can be started."""

from __future__ import annotations

import os
from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING

from phionyx_gate import known
from phionyx_gate.observe.toolchains.toolchain import Toolchain

if TYPE_CHECKING:
    from phionyx_gate.observe.sandbox.workspace import Command, Workspace
    from phionyx_gate.observe.source.tree import Tree

OFFLINE = {name: value for toolchain in known.TOOLCHAINS for name, value in toolchain.offline.items()}
"""The gate installs and downloads nothing, also where no sandbox would stop it."""


def toolchain_of(row: known.Ecosystem) -> Toolchain:
    toolchain: Toolchain = import_module(f"{__package__}.{row.name}.toolchain").TOOLCHAIN
    return toolchain


def all_toolchains() -> list[Toolchain]:
    return [toolchain_of(row) for row in known.RUNNABLE]


def toolchains_in(*trees: Tree) -> list[Toolchain]:
    """Those that have a file in one of the trees. The others need not even be loaded."""
    paths = [path for tree in trees for path in tree.paths]

    def is_present(row: known.Ecosystem) -> bool:
        endings = row.suffixes + row.manifests
        # pytest has plugins that find tests in files of any kind.
        return row is known.PYTHON or any(path.endswith(endings) for path in paths)

    return [toolchain_of(row) for row in known.RUNNABLE if is_present(row)]


def shell_command(
    workspace: Workspace, line: str, seconds: float, folder: str = "", env: Mapping[str, str] | None = None
) -> Command:
    """A line that the project wrote, with the project's own tools first on the path."""
    from phionyx_gate.observe.sandbox.workspace import Command
    from phionyx_gate.observe.toolchains.folder import Folder

    environments = [toolchain.environment(Folder(workspace, folder), line) for toolchain in all_toolchains()]
    variables = {name: value for it in environments for name, value in it.variables.items()}
    programs = [str(place) for it in environments for place in it.programs]
    variables["PATH"] = os.pathsep.join([*programs, os.environ.get("PATH", os.defpath)])
    reads = tuple(place for it in environments for place in it.reads)
    return Command(("sh", "-c", line), seconds, folder, {**OFFLINE, **variables, **(env or {})}, reads)
