"""Makes the repository of a demo."""

import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from phionyx_gate.model.errors import GateError


def commit_sample(root: Path, files: Mapping[str, str]) -> None:
    if not shutil.which("git"):
        raise GateError("git cannot be started", "it is not on PATH", "Install git.")
    root.mkdir()
    for name, text in files.items():
        (root / name).write_text(text, encoding="utf-8")
    git = ("git", "-c", "user.name=demo", "-c", "user.email=demo@example.invalid")
    for step in (("init", "--template="), ("add", "."), ("commit", "--no-gpg-sign", "-m", "Start")):
        subprocess.run([*git, *step], cwd=root, check=True, capture_output=True)
