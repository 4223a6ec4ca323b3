"""Finds the project's own Python, without running anything."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from phionyx_gate.model.frozen import frozen
from phionyx_gate.observe.sandbox.stamps import named_in
from phionyx_gate.observe.sandbox.workspace import Workspace
from phionyx_gate.observe.toolchains.folder import Folder
from phionyx_gate.observe.toolchains.python.tox import lay_stand_ins, tox_environments
from phionyx_gate.observe.toolchains.toolchain import Environment

ENVIRONMENTS = (".venv", "venv", "env", ".env", ".conda", ".pixi/envs/default")
_MOVES_TO = r"(?:\bcd|\s-C|--directory|--project)[ =]([\w./-]+)"
_EDITABLE = r"""(?m)^(?!import |#)([^\s'"=(]+)$|^(/.+)$|['"](/[^'"\n]+)['"]"""
"""A line of a `.pth` file, or a path in the finder that an editable install has in its place."""
_NAME_ENVIRONMENT = ("VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT", "HATCH_ENV_TYPE_VIRTUAL_PATH")
FOR_LAUNCHERS = (*_NAME_ENVIRONMENT, "HATCH_DATA_DIR")
"""They lead `poetry run` and its like to the environment. The tests do not get them, lest they install into it."""


@frozen
class Interpreter:
    path: Path

    @cached_property
    def site_packages(self) -> tuple[Path, ...]:
        return tuple(sorted(self.path.parent.parent.glob("lib/*/*-packages")))

    @cached_property
    def reads(self) -> tuple[Path, ...]:
        """Its own files, the links that lead to them, and the folders that its .pth files add."""
        added = [
            Path(line)
            for site in self.site_packages
            for listing in site.glob("*.pth")
            for line in listing.read_text(errors="replace").splitlines()
            if line.startswith("/")
        ]
        links = [self.path]
        while links[-1].is_symlink() and len(links) < 10:
            links.append(links[-1].parent / links[-1].readlink())
        return (self.path.parent.parent, self.path.resolve().parent.parent, *(link.parent for link in links), *added)

    @property
    def _all_sites(self) -> list[Path]:
        return [*self.site_packages, *Path.home().glob(".local/lib/*/site-packages")]

    def settings(self) -> str:
        """Installing or removing a package changes the time of the folder that holds it."""
        return repr((str(self.path), str(self.path.resolve()), [site.stat().st_mtime_ns for site in self._all_sites]))

    def importable(self) -> list[Path]:
        """Its installed packages, with the sources of the editable ones."""
        names = ("*.pth", "*.egg-link", "*editable*.py")
        editable = named_in((file for site in self._all_sites for name in names for file in site.glob(name)), _EDITABLE)
        return [*self._all_sites, *editable, *(Path(f"{module}.py") for module in editable)]

    def variables(self, workspace: Workspace) -> dict[str, str]:
        """Those that activate it. A package manager would look for the copy's own environment, and make one."""
        prefix = self.path.parent.parent
        variables = {"UV_CACHE_DIR": str(workspace.cache / "uv")}
        if (prefix / "pyvenv.cfg").is_file():
            # hatch keeps notes on each folder that it is run in.
            variables["HATCH_DATA_DIR"] = str(workspace.cache / "hatch")
            return {**variables, **dict.fromkeys(_NAME_ENVIRONMENT, str(prefix))}
        if (prefix / "conda-meta").is_dir():
            return {**variables, "CONDA_PREFIX": str(prefix), "CONDA_DEFAULT_ENV": prefix.name}
        return variables


def find_interpreter(origin: Path, folder: str) -> Interpreter:
    pythons = (environment / "bin" / "python" for environment in _environments(origin, folder))
    path = next(filter(os.path.isfile, pythons), None) or shutil.which("python3") or sys.executable
    return Interpreter(Path(os.path.abspath(path)))


def environment_of(folder: Folder, line: str) -> Environment:
    """That of the project in which the line works, which may first move there."""
    workspace, moved = folder.workspace, re.search(_MOVES_TO, line)
    inner = os.path.normpath(os.path.join(folder.path, moved[1])) if moved else ""
    is_project = inner and not inner.startswith(("..", "/")) and os.path.isdir(workspace.origin / inner)
    project = inner if is_project else folder.path
    interpreter = find_interpreter(workspace.origin, project)
    made_by_tox = tox_environments(checkout / project for checkout in checkouts(workspace.origin))
    variables = {
        **interpreter.variables(workspace),
        **lay_stand_ins(made_by_tox, workspace.cache / "tox"),
        "MYPY_CACHE_DIR": str(workspace.cache / "mypy"),
        "RUFF_CACHE_DIR": str(workspace.cache / "ruff"),
    }
    return Environment(variables, (interpreter.path.parent,), (*made_by_tox, *interpreter.reads))


def checkouts(origin: Path) -> list[Path]:
    """The repository's worktrees: this one, the main one, and the rest."""
    try:
        git = origin / ".git"
        if git.is_file():
            own = origin / _first_line(git).removeprefix("gitdir: ")
            git = Path(os.path.normpath(own / _first_line(own / "commondir")))
        links = sorted(git.glob("worktrees/*/gitdir"))
        others = [Path(os.path.normpath(link.parent / _first_line(link))).parent for link in links]
    except OSError:
        return [origin]
    return list(dict.fromkeys([origin, *([git.parent] if git.name == ".git" else []), *others]))


def _environments(origin: Path, folder: str) -> Iterator[Path]:
    """A new worktree has no environment yet, so another's is borrowed."""
    yield from _of_checkout(origin, folder)
    if active := os.environ.get("VIRTUAL_ENV"):
        yield Path(active)
    for checkout in checkouts(origin)[1:]:
        yield from _of_checkout(checkout, folder)


def _of_checkout(root: Path, folder: str) -> Iterator[Path]:
    project = root / folder
    around = [project, *(parent for parent in project.parents if parent.is_relative_to(root))]
    names = tuple(filter(None, [os.environ.get("UV_PROJECT_ENVIRONMENT"), *ENVIRONMENTS]))
    for place in around:
        if (chosen_by_pdm := place / ".pdm-python").is_file():
            yield (place / _first_line(chosen_by_pdm)).parent.parent
        yield from (place / name for name in names)
    from phionyx_gate.observe.toolchains.python.managers import managed_environments

    for place in around:
        yield from managed_environments(place)


def _first_line(file: Path) -> str:
    return os.fsdecode(file.read_bytes()).partition("\n")[0].strip()
