"""Starts a copy's target folder with the dependencies that are already compiled elsewhere."""

import re
import shutil
import tomllib
from collections.abc import Iterable
from pathlib import Path

_MOST_BYTES = 2**30
_UNIT = re.compile(r"(?P<package>.+)-(?P<hash>[0-9a-f]{16})(\..*)?")


def seed_target(target: Path, donors: Iterable[Path], lock: Path) -> None:
    """The project's own crates are never taken: cargo judges those by timestamps, which say nothing across copies."""
    donor = next((folder / "debug" for folder in donors if (folder / "debug" / ".fingerprint").is_dir()), None)
    if donor is None or target.exists():
        return
    try:
        packages = tomllib.loads(lock.read_text(encoding="utf-8")).get("package", [])
        local = {package["name"] for package in packages if "source" not in package}
        fetched = {package["name"] for package in packages} - local
        units = (_UNIT.fullmatch(path.name) for path in (donor / ".fingerprint").iterdir())
        hashes = {unit["hash"] for unit in units if unit and unit["package"] in fetched}
        parts = [path for kind in ("deps", "build", ".fingerprint") for path in donor.glob(f"{kind}/*")]
        taken = [path for path in parts if (unit := _UNIT.fullmatch(path.name)) and unit["hash"] in hashes]
        files = [file for path in taken for file in (path, *path.rglob("*")) if file.is_file()]
        if sum(file.stat().st_size for file in files) > _MOST_BYTES:
            return
        for file in files:
            copy = target / "debug" / file.relative_to(donor)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(file, copy)
    except (OSError, ValueError, KeyError, TypeError):
        shutil.rmtree(target, ignore_errors=True)
