"""Takes back what a change did to keep a check quiet, so that a run shows whether the check needed it."""

import re
from collections.abc import Iterator, Sequence

from phionyx_gate.files import decode
from phionyx_gate.model.change import Change, FileKind
from phionyx_gate.model.checks import Silenced
from phionyx_gate.observe.checks import suppressions
from phionyx_gate.observe.checks.configuration import files_run_by, taken_back
from phionyx_gate.observe.checks.running import Problem
from phionyx_gate.observe.git.repository import Repository, TreeEntry
from phionyx_gate.observe.paths import within
from phionyx_gate.observe.toolchains.toolchain import Check

# An older tsconfig.json also lacks the paths and libraries that new code rightly needs.
_UNRESOLVED = re.compile(r"\bTS(2304|2307|2550|258[034]|6142|17004)\b")


class StrictTree:
    """The new tree without the change's suppressions, and with the base's settings for one check."""

    def __init__(self, repo: Repository, change: Change, check: Check, at_base: Check | None) -> None:
        """A check that the base lacks has no settings to go back to."""
        self._repo, self._change, self._check = repo, change, check
        files = [file for file in change.files if file.kind is not FileKind.DOCS]
        blobs = repo.read(blob for file in files for blob in (file.blob, file.old_blob) if blob)
        texts = {blob: decode(data) for blob, data in blobs.items() if b"\0" not in data}
        self._now = {file.path: texts[file.blob] for file in files if file.blob in texts}
        self._before = {file.path: texts[file.old_blob] for file in files if file.old_blob in texts}
        self._added = [it for it in self._added_suppressions() if check.looks_at(it.path)]
        self._old_texts = self._settings_of(at_base) if at_base else {}
        edited = [f"{check.folder}/package.json".lstrip("/")] if at_base and at_base.command != check.command else []
        self._settings = [*self._old_texts, *edited]
        """The paths of the configuration that is taken back."""

    def make(self) -> str | None:
        """None when the change left the check as it was."""
        if not (self._added or self._settings):
            return None
        bare = {
            path: suppressions.without(self._now[path], [it for it in self._added if it.path == path])
            for path in {it.path for it in self._added}
        }
        texts = bare | self._old_texts
        present = self._repo.entries(self._change.tree, texts)
        modes = {path: present[path].mode if path in present else "100644" for path in texts}
        blobs = {path: self._repo.store(text.encode()) for path, text in texts.items() if text is not None}
        entries = {path: TreeEntry(modes[path], blob) for path, blob in blobs.items()}
        return self._repo.derive(self._change.tree, dict.fromkeys(texts) | entries)

    def silenced(self, problems: Sequence[Problem]) -> Iterator[Silenced]:
        """Of the problems that only this tree has, each with the likeliest cause."""
        check = self._check
        # As when a project moves its settings to a new format, which the old tool cannot read.
        swaps_files = any(path not in self._now or path not in self._before for path in self._old_texts)
        for problem in problems:
            in_file = [it for it in self._added if it.path == problem.path]
            if in_file or not self._settings:
                cause = min(in_file or self._added, key=lambda it: abs(it.line - (problem.line or 0)))
                yield Silenced(problem.failure(check), cause.text, cause.path, cause.line)
            elif (problem.path or check.is_found_build or not swaps_files) and not _UNRESOLVED.search(problem.message):
                # A fault in the old build script is no fault of the code.
                is_mended = check.is_found_build and problem.path in files_run_by(check)
                failure = (Problem(problem.message) if is_mended else problem).failure(check)
                yield Silenced(failure, self._settings[0], self._settings[0])

    def _added_suppressions(self) -> list[suppressions.Suppression]:
        moves = {file.moved_from: file.path for file in self._change.files if file.moved_from}
        added = suppressions.added(self._now, {moves.get(path, path): text for path, text in self._before.items()})
        # In a test, an expected type error is what is being tested.
        tests = {file.path for file in self._change.of(FileKind.TEST)}
        return [it for it in added if not (it.kind == "ts-expect-error" and it.path in tests)]

    def _settings_of(self, check: Check) -> dict[str, str | None]:
        paths = sorted(path for path in {*self._now, *self._before} if _may_configure(path, check))
        texts = {path: taken_back(check, path, self._before.get(path), self._now.get(path)) for path in paths}
        return {path: text for path, text in texts.items() if text != self._now.get(path)}


def _may_configure(path: str, check: Check) -> bool:
    """Tools look for their settings in the folders that they check, and in those above."""
    return within(path, check.folder) or within(check.folder, path.rpartition("/")[0])
