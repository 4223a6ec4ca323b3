"""Locks, atomic writes and decoding. A quiet hook imports this, so it imports next to nothing itself."""

from __future__ import annotations

import fcntl
import json
import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from phionyx_gate.model.errors import GateError

TYPE_CHECKING = False  # Importing `typing` would cost a quiet hook a third of Python's start-up.
if TYPE_CHECKING:
    from typing import Any, TypeVar

    T = TypeVar("T")

StrPath = str | os.PathLike[str]

LOCK_SECONDS = 120
ABSENT = (FileNotFoundError, NotADirectoryError)


def decode(data: bytes, errors: str = "replace") -> str:
    """UTF-8, or UTF-16 after a byte-order mark. The mark is not part of the text."""
    import webencodings

    return webencodings.decode(data, "utf-8", errors)[0]


@contextmanager
def explained(what: str, fix: str, docs: str) -> Iterator[None]:
    """Gives a failure of the file system its remedy."""
    try:
        yield
    except OSError as error:
        raise GateError(what, str(error.strerror), fix, docs) from error


@contextmanager
def locked(path: StrPath, *, shared: bool = False, seconds: float | None = LOCK_SECONDS) -> Iterator[None]:
    """Holds the lock of a folder or lock file, and waits so many `seconds` for it. None waits without limit."""
    deadline = None if seconds is None else time.monotonic() + seconds
    while (descriptor := try_lock(path, shared=shared)) is None:
        if deadline is not None and time.monotonic() > deadline:
            why = f"another process has held it for {seconds} s"
            raise GateError(f"Cannot lock {os.fspath(path)}", why, "Resume or end that gate.", "docs/records.md")
        time.sleep(0.003)
    try:
        yield
    finally:
        os.close(descriptor)


def locked_folder(folder: StrPath) -> AbstractContextManager[None]:
    """For a writer of what a private folder holds. A missing one is made."""
    make_private_folder(folder)
    return locked(folder)


@contextmanager
def locked_if_free(path: StrPath) -> Iterator[bool]:
    """Never waits. Yields whether it holds the lock."""
    descriptor = try_lock(path)
    try:
        yield descriptor is not None
    finally:
        if descriptor is not None:
            os.close(descriptor)


def try_lock(path: StrPath, *, shared: bool = False) -> int | None:
    """A descriptor that holds the lock until it is closed or its process ends, or None while another holds it.

    A folder is locked itself. Any other path is a lock file, which is made if missing, though never for a `shared`
    lock: a reader writes nothing.
    """
    descriptor = os.open(path, os.O_RDONLY if shared or os.path.isdir(path) else os.O_RDWR | os.O_CREAT, 0o600)
    held = False
    try:
        with suppress(BlockingIOError, FileNotFoundError):
            fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
            # The last holder may have deleted the file, and a lock on a deleted file keeps nobody out.
            held = os.path.samestat(os.fstat(descriptor), os.stat(path))
    finally:
        if not held:
            os.close(descriptor)
    return descriptor if held else None


def make_private_folder(path: StrPath) -> None:
    """Makes the folder, and each missing one above it, for the user's eyes alone."""
    parent = os.path.dirname(os.path.abspath(path))
    if not os.path.exists(parent):
        make_private_folder(parent)
    os.makedirs(path, 0o700, exist_ok=True)


def write_atomic(path: StrPath, data: bytes | Iterable[bytes], *, mode: int = 0o666, durable: bool = False) -> None:
    """A reader sees the old content or the new, never a part. With `durable`, the new is on disk when this returns.

    A file that is there keeps its mode, and a new one gets `mode` less the umask. A link is replaced, not followed.
    """
    folder = os.path.dirname(path) or "."
    draft = os.path.join(folder, f".draft-{os.urandom(6).hex()}")
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    try:
        with open(descriptor, "wb") as file:
            if os.path.isfile(path) and not os.path.islink(path):
                os.fchmod(descriptor, stat.S_IMODE(os.stat(path).st_mode))
            file.writelines([data] if isinstance(data, bytes) else data)
            if durable:
                file.flush()
                os.fsync(descriptor)
        os.replace(draft, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise
    if durable:
        _sync_folder(folder)


def write_private(path: StrPath, data: bytes, *, durable: bool = False) -> None:
    make_private_folder(os.path.dirname(path))
    write_atomic(path, data, mode=0o600, durable=durable)


def remove(path: StrPath) -> None:
    """If it is there."""
    with suppress(*ABSENT):
        os.unlink(path)


def load_json(path: StrPath, build: Callable[[Any], T]) -> T | None:
    """What `build` makes of a document of ours. None for one that is missing, damaged or of another shape."""
    try:
        with open(path, "rb") as file:
            return build(json.load(file))
    except (OSError, ValueError, TypeError, LookupError, RecursionError):
        return None


def save_json(path: StrPath, value: object, *, durable: bool = False) -> None:
    """For the user's eyes alone. An object is saved as its fields."""
    write_private(path, json.dumps(value, default=vars).encode(), durable=durable)


def write_at(path: StrPath, offset: int, data: bytes) -> None:
    """Makes `data` the end of the file, on disk. After a failure the file ends at `offset`."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW, 0o666)
    try:
        if os.fstat(descriptor).st_size > offset:
            os.ftruncate(descriptor, offset)
        try:
            written = 0
            while written < len(data):
                written += os.pwrite(descriptor, data[written:], offset + written)
            os.fsync(descriptor)
        except OSError:
            os.ftruncate(descriptor, offset)
            raise
    finally:
        os.close(descriptor)


def _sync_folder(folder: StrPath) -> None:
    """A new name is on disk only when its folder is."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
