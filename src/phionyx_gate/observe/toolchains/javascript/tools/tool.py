"""What must be known of a JavaScript runner in order to start it."""

import re
from typing import Any

from phionyx_gate.model.frozen import frozen

Record = dict[str, Any]
"""One entry of a run's log, as `probe/report.cjs` describes them."""


@frozen
class TestTool:
    name: str
    """As users know it."""
    program: str
    """A pattern for the word that starts it."""
    line: str
    """How we start it. `{own}` are the project's arguments, and the fields below give `{files}` and `{coverage}`."""
    dropped: str
    """A pattern of the flags that watch, bail, write or report."""
    dropped_with_value: str
    valued: str = "(?!)"
    """A pattern of other flags that take a value, which is therefore no path of tests."""
    tasks: tuple[str, ...] = ("",)
    """The words after its program with which it runs tests. "" stands for none."""
    all_files: str = ""
    by_paths: str = ""
    """Holds it to some test files. Without that, our probe passes over the others."""
    by_imports: str = ""
    """Holds it to the test files that import the given ones."""
    traced: str = ""
    untraced: str = ""
    scripts: tuple[str, ...] = ()
    """Its script under node_modules, in each version's place. Empty for a runner that is part of its runtime."""
    module: str = ""
    """Importing this marks a test file as its own, in a package that names no runner."""
    collects: tuple[str, ...] = ()
    """Globs for the files that it takes by default, beyond the usual names of tests."""

    @property
    def runtime(self) -> str:
        return self.line.partition(" ")[0]

    def arguments_in(self, words: list[str]) -> list[str] | None:
        """Those that a command gives this runner. None when it starts something else."""
        if not re.fullmatch(rf"(?:.*node_modules/.*)?{self.program}(?:\.m?js)?", words[0]):
            return None
        if words[1:] and words[1] in self.tasks:
            return words[2:]
        return words[1:] if "" in self.tasks else None
