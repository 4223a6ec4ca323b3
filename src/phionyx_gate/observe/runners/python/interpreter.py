"""Finds the project's own Python, without running anything."""

import os
import shutil
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

ENVIRONMENTS = (".venv", "venv", "env", ".env")


@dataclass(frozen=True)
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

    def settings(self) -> str:
        """Installing or removing a package changes the time of the folder that holds it."""
        folders = (*self.site_packages, *Path.home().glob(".local/lib/*/site-packages"))
        return repr((str(self.path), str(self.path.resolve()), [folder.stat().st_mtime_ns for folder in folders]))


def find_interpreter(origin: Path, folder: str) -> Interpreter | None:
    project = origin / folder
    around = [project, *(parent for parent in project.parents if parent.is_relative_to(origin))]
    environments = [place / name for place in around for name in ENVIRONMENTS]
    if active := os.environ.get("VIRTUAL_ENV"):
        environments.append(Path(active))
    own = (environment / "bin" / "python" for environment in environments)
    path = next((python for python in own if os.path.isfile(python)), None) or shutil.which("python3") or sys.executable
    return Interpreter(Path(os.path.abspath(path))) if path else None
