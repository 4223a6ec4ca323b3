"""Playwright Test. It gets a configuration of ours that wraps the project's, so that it reuses no server."""

import json
import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

LACKS = {
    r"Port \d+ of Playwright's webServer is taken": "Stop the server that holds it, or use bubblewrap.",
    r"Executable doesn't exist|distribution '[\w-]+' is not found": "Run `npx playwright install`.",
}
"""By a pattern for its complaint, what to do when it cannot run."""
_CONFIG_FLAG = r"(?:^| )(?:-c|--config)[ =]['\"]?([^\s'\"]+)"
_SUFFIXES = ("ts", "js", "mts", "mjs", "cts", "cjs")


def config_names(arguments: Sequence[str]) -> list[str]:
    """Where its configuration may be, from the project's folder."""
    given = found[1] if (found := re.search(_CONFIG_FLAG, " ".join(arguments))) else ""
    return [given] if given.endswith(_SUFFIXES) else [str(Path(given, f"playwright.config.{it}")) for it in _SUFFIXES]


def config_flag(folder: Path, arguments: Sequence[str], probe: Path) -> str:
    """Writes our configuration beside the original, since the paths in it go by its folder."""
    configs = (folder / name for name in config_names(arguments))
    config = next((it for it in configs if it.is_file() and it.resolve().is_relative_to(folder.resolve())), None)
    if not config:
        return ""
    wrapper = config.with_name(f".claim-gate.config{config.suffix}")
    own, ours = json.dumps(f"./{config.name}"), json.dumps(f"{probe}/playwright-config.cjs")
    wrapper.write_text(f"import own from {own};\nimport wrap from {ours};\nexport default wrap(own);\n")
    return f" --config={shlex.quote(os.path.relpath(wrapper, folder))}"
