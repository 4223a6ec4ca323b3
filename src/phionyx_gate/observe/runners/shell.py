"""Runs a command that the project wrote, with the project's own tools first on the path."""

import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from phionyx_gate.observe.runners.python.interpreter import find_interpreter
from phionyx_gate.observe.sandbox.workspace import Command, Workspace

NOT_FOUND = (126, 127)
"""A shell's exit codes for a program that it could not start."""

OFFLINE = {
    "CARGO_NET_OFFLINE": "true",
    "COREPACK_ENABLE_NETWORK": "0",
    "GONOPROXY": "none",
    "GOPROXY": "off",
    "GOTOOLCHAIN": "local",
    "RUSTUP_AUTO_INSTALL": "0",
    "UV_NO_SYNC": "1",
    "npm_config_offline": "true",
    "npm_config_update_notifier": "false",
}
"""The gate installs and downloads nothing, also where no sandbox would stop it."""


def shell_command(
    workspace: Workspace, line: str, seconds: float, folder: str = "", env: Mapping[str, str] | None = None
) -> Command:
    interpreter = find_interpreter(workspace.origin, folder)
    tools = [*node_tools(workspace, folder), *([interpreter.path.parent] if interpreter else [])]
    caches = {
        "CARGO_TARGET_DIR": "cargo",
        "GOCACHE": "go",
        "MYPY_CACHE_DIR": "mypy",
        "RUFF_CACHE_DIR": "ruff",
        "npm_config_cache": "npm",
    }
    variables = {
        **OFFLINE,
        **{name: str(workspace.cache / cache) for name, cache in caches.items()},
        "NO_COLOR": "1",
        "PATH": search_path(tools),
        **(env or {}),
    }
    return Command(("sh", "-c", line), seconds, folder, variables, interpreter.reads if interpreter else ())


def node_tools(workspace: Workspace, folder: str) -> list[Path]:
    """Where a package manager would look for the programs of a package's scripts."""
    return [workspace.root / above / "node_modules" / ".bin" for above in (Path(folder), *Path(folder).parents)]


def search_path(first: Iterable[Path]) -> str:
    return os.pathsep.join([*map(str, first), os.environ.get("PATH", os.defpath)])


def stamps(*programs_and_files: str | Path) -> str:
    """Changes when one of these programs or files is installed, removed or replaced."""
    found = []
    for each in programs_and_files:
        try:
            status = os.stat(shutil.which(each) or "" if isinstance(each, str) else each)
            found.append(f"{each}:{status.st_size}:{status.st_mtime_ns}")
        except OSError:
            continue
    return " ".join(found)


def other_caches(workspace: Workspace, name: str) -> list[Path]:
    """The build caches of that name that the project's other copies keep."""
    own = workspace.cache
    return sorted(cache for cache in own.parents[1].glob(f"*/{own.name}/{name}") if cache.parent != own)
