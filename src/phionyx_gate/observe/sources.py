"""The files of a tree, read and parsed on demand."""

from collections.abc import Iterable

from phionyx_gate.model.change import Change
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.observe.languages.outline import Outline
from phionyx_gate.observe.languages.syntax import outline, understands


class Sources:
    def __init__(self, repo: Repository, change: Change) -> None:
        self._repo, self._change = repo, change
        self._changed = {file.path for file in change.files}
        self._read: dict[tuple[str, str], bytes | None] = {}

    def load(self, tree: str, paths: Iterable[str]) -> None:
        """Reads many files with one process."""
        if missing := [path for path in paths if (tree, path) not in self._read]:
            found = self._repo.read_files(tree, missing)
            self._read.update({(tree, path): found.get(path) for path in missing})

    def read(self, tree: str, path: str) -> bytes | None:
        if (tree, path) not in self._read and path in self._changed:
            self._load_changed()
        self.load(tree, [path])
        return self._read[tree, path]

    def outline(self, tree: str, path: str) -> Outline | None:
        source = self.read(tree, path) if understands(path) else None
        return None if source is None else outline(path, source)

    def _load_changed(self) -> None:
        """Who asks for one changed file mostly asks for them all."""
        files = [file for file in self._change.files if understands(file.path)]
        blobs = self._repo.read(blob for file in files for blob in (file.blob, file.old_blob) if blob)
        for file in files:
            self._read[self._change.tree, file.path] = blobs.get(file.blob or "")
            self._read[self._change.base.tree, file.path] = blobs.get(file.old_blob or "")
