"""Go's build cache for a copy. An empty one would compile the standard library, which takes many seconds."""

import os
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from phionyx_gate.observe.runners.locations import other_caches
from phionyx_gate.observe.sandbox.workspace import Workspace

_FIRST_USE = threading.Lock()


@contextmanager
def filled_cache(workspace: Workspace) -> Iterator[None]:
    """A new cache starts from those of the other copies. The very first is filled by a run, which the others await."""
    own = workspace.cache / "go"
    if not own.is_dir():
        with _FIRST_USE:
            others = other_caches(workspace, "go")
            if not others:
                yield
                return
        for other in others:
            with suppress(OSError):
                shutil.copytree(other, own, symlinks=True, copy_function=os.link, dirs_exist_ok=True)
    yield


def cache_settings(workspace: Workspace) -> tuple[dict[str, str], tuple[Path, ...]]:
    """The variables that lay the copy's cache over the user's, and the paths that this reads."""
    own, users = workspace.cache / "go", _users_cache()
    python, script = Path(sys.executable).resolve(), Path(__file__).resolve().with_name("layered_cache.py")
    program = " ".join(f'"{word}"' for word in (python, "-I", "-S", script, own, users))
    return {"GOCACHE": str(own), "GOCACHEPROG": program}, (users, python.parents[1], script)


def _users_cache() -> Path:
    usual = "~/Library/Caches" if sys.platform == "darwin" else os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    return Path(os.path.abspath(os.environ.get("GOCACHE") or os.path.expanduser(f"{usual}/go-build")))
