"""Where package managers keep a project's environment.

Each is worked out from the manager's settings, as the manager does. Asking it would run the project's plugins outside
the sandbox, and cost up to a second on every verdict.
"""

import base64
import hashlib
import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import platformdirs

from phionyx_gate.files import decode
from phionyx_gate.observe.toolchains.settings import setting

_CONDA_KEY = r"""(?m)^(name|prefix):[ \t]*["']?([^"'#\r\n]*[^"'#\s])"""


def managed_environments(project: Path) -> Iterator[Path]:
    """The likeliest first. They need not exist."""
    for manager in (_poetry, _pipenv, _hatch, _conda):
        yield from manager(project)


def _poetry(project: Path) -> list[Path]:
    config = Path(os.environ.get("POETRY_CONFIG_DIR") or platformdirs.user_config_path("pypoetry"))

    def configured(key: str) -> str:
        files = (_value(file, key) for file in (project / "poetry.toml", config / "config.toml"))
        return os.environ.get("POETRY_" + re.sub(r"[.-]", "_", key).upper()) or str(next(filter(None, files), ""))

    cache = configured("cache-dir") or platformdirs.user_cache_dir("pypoetry")
    named = configured("virtualenvs.path") or "{cache-dir}/virtualenvs"
    home = project / os.path.expanduser(named.replace("{cache-dir}", cache).replace("{project-dir}", str(project)))
    chosen = _text(home / "envs.toml")

    def is_chosen(environment: Path) -> bool:
        name, _, version = environment.name.rpartition("-py")
        return bool(re.search(rf'{re.escape(name)}"?\]\s*minor = "{re.escape(version)}"', chosen))

    return sorted(_newest_first(home.glob(f"*-{_digest(os.path.realpath(project))}-py*")), key=is_chosen, reverse=True)


def _pipenv(project: Path) -> list[Path]:
    if not (project / "Pipfile").is_file():
        return []
    default = Path(os.environ.get("XDG_DATA_HOME", "~/.local/share"), "virtualenvs")
    links = Path(os.environ.get("WORKON_HOME") or default).expanduser().glob("*/.project")
    return [link.parent for link in links if _text(link).strip() == str(project)]


def _hatch(project: Path) -> list[Path]:
    """A project has one for each purpose, so those with pytest come first."""
    config = Path(os.environ.get("HATCH_CONFIG") or platformdirs.user_config_path("hatch") / "config.toml")
    data = os.environ.get("HATCH_DATA_DIR") or _value(config, "dirs.data") or platformdirs.user_data_dir("hatch")
    home = project / _expanded(_value(config, "dirs.env.virtual") or f"{data}/env/virtual")
    identity = _digest(str(project).casefold() if sys.platform == "darwin" else str(project))
    tables = (_value(project / "pyproject.toml", "tool.hatch.envs"), _value(project / "hatch.toml", "envs"))
    declared = [options for table in tables if isinstance(table, dict) for options in table.values()]
    found = [project / str(options["path"]) for options in declared if isinstance(options, dict) and "path" in options]
    found += home.glob("*") if home.is_relative_to(project) else _newest_first(home.glob(f"*/{identity}/*"))
    runnable = (path for path in found if not path.name.endswith(("-build", "-static-analysis")))
    return sorted(runnable, key=lambda path: ((path / "bin/pytest").exists(), "test" in path.name), reverse=True)


def _conda(project: Path) -> list[Path]:
    keys = dict(re.findall(_CONDA_KEY, _text(project / "environment.yml") or _text(project / "environment.yaml")))
    if not keys:
        return []
    registered = map(Path, _text(Path.home() / ".conda/environments.txt").splitlines())
    named = [path for path in registered if path.name == keys.get("name")]
    return [*named, *([project / _expanded(keys["prefix"])] if "prefix" in keys else [])]


def _digest(path: str) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(os.fsencode(path)).digest()).decode()[:8]


def _newest_first(folders: Iterable[Path]) -> list[Path]:
    return sorted(folders, key=lambda folder: folder.lstat().st_mtime, reverse=True)


def _expanded(path: object) -> str:
    return os.path.expanduser(os.path.expandvars(str(path)))


def _text(file: Path) -> str:
    try:
        return decode(file.read_bytes())
    except OSError:
        return ""


def _value(file: Path, key: str) -> Any:
    return setting(".toml", _text(file), key)
