"""Writes files for `init`, and remembers what they held, so that `--remove` can give back the very same bytes."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from phionyx_gate import files, places
from phionyx_gate.model.frozen import frozen
from phionyx_gate.observe import caches

SIZE_LIMIT = 8 * 2**20


@frozen
class Rewrite:
    """None stands for no file."""

    path: Path
    before: str | None
    after: str | None


@frozen
class _Receipt:
    original: str | None
    written: str
    """A digest."""
    folders: list[str]
    """Made for the file, the deepest first."""

    def undone(self, text: str | None, strip: Callable[[str], str | None]) -> str | None:
        if text is None:
            return None
        return self.original if self.written == _digest(text) else strip(text)


class Editor:
    def __init__(self, root: Path) -> None:
        self._folder = Path(places.state_folder(str(root)), "init")

    def install(self, path: Path, add: Callable[[str], str], strip: Callable[[str], str | None]) -> Rewrite:
        before, receipt = read(path), self._receipt(path)
        after = add(before or "")
        if after != before:
            made = [str(folder) for folder in path.parents if not folder.exists()] or receipt.folders
            files.save_json(self._file(path), _Receipt(receipt.undone(before, strip), _digest(after), made))
            write(path, after)
        return Rewrite(path, before, after)

    def remove(self, path: Path, strip: Callable[[str], str | None]) -> Rewrite:
        """`strip` takes our part out of a file that has changed since, and gives None if nothing else is left."""
        before, receipt = read(path), self._receipt(path)
        after = receipt.undone(before, strip)
        if after is None and before is not None:
            path.unlink()
            for folder in receipt.folders:
                with suppress(OSError):
                    os.rmdir(folder)
        elif after is not None and after != before:
            write(path, after)
        self._file(path).unlink(missing_ok=True)
        return Rewrite(path, before, after)

    def _receipt(self, path: Path) -> _Receipt:
        return files.load_json(self._file(path), lambda fields: _Receipt(**fields)) or _Receipt(None, "", [])

    def _file(self, path: Path) -> Path:
        return self._folder / f"{_digest(str(path))[:16]}.json"


def was_set_up(root: str) -> bool:
    """A receipt is kept for each file that `init` wrote, until that is undone."""
    return any(
        caches.children(os.path.join(places.state_folder(it), "init")) for it in (root, places.repository_of(root))
    )


def read(path: Path) -> str | None:
    if not os.path.lexists(path):
        return None
    if not path.is_file() or path.stat().st_size > SIZE_LIMIT:
        raise ValueError(f"it is no file of at most {SIZE_LIMIT >> 20} MB")
    data = path.read_bytes()
    if b"\0" in data:
        raise ValueError("it is not UTF-8 text")
    return data.decode(errors="surrogateescape")


def write(path: Path, text: str) -> None:
    """All or nothing. A link stays a link, and the file keeps its mode."""
    target = path.resolve()
    if target.exists() and not os.access(target, os.W_OK):
        raise ValueError("it is read-only")
    target.parent.mkdir(parents=True, exist_ok=True)
    files.write_atomic(target, text.encode(errors="surrogateescape"))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()
