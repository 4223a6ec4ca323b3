"""The variables that tests get."""

import os
import re
from collections.abc import Mapping

MARK = "TEST_RUN_MARK_"
"""Starts the name of the variable by which one run's processes are known."""

# The gate's own, git's, and those by which a test runner would take itself for part of an outer run.
_WITHHELD = re.compile(r"PHIONYX_|GIT_|PYTEST_CURRENT_TEST|PYTEST_XDIST_(WORKER|TESTRUNUID)|NODE_TEST_CONTEXT")
_VOLATILE = re.compile(
    r"(_|PWD|OLDPWD|SHLVL|COLUMNS|LINES|WINDOWID|STY|GPG_TTY|PS[1-4]|INVOCATION_ID|JOURNAL_STREAM|SYSTEMD_EXEC_PID)$"
    rf"|TERM|ITERM|COLORTERM|TMUX|SSH_|DBUS_|XDG_SESSION|WT_|KITTY_|WEZTERM_|STARSHIP_|ATUIN_|HYPERFINE_|{MARK}"
    r"|CLAUDE|CODEX_|GEMINI_(CLI|CWD|PROJECT|SESSION)|CURSOR_|VSCODE_"
)


def inherited() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not _WITHHELD.match(name)}


def lasting() -> list[tuple[str, str]]:
    """Without what differs from one prompt, window or agent session to the next."""
    return sorted((name, value) for name, value in inherited().items() if not _VOLATILE.match(name))


def redirected(env: Mapping[str, str], origin: str, copy: str, ours: str) -> dict[str, str]:
    """With every search path that points into the user's tree, and not into `ours`, pointing into the copy."""

    def move(entry: str) -> str:
        real = os.path.realpath(entry) if os.path.isabs(entry) else ""
        if not within(real, origin) or within(real, ours):
            return entry
        moved = copy + real[len(origin) :]
        # What the copy only links to, such as a virtual environment, goes by its real name.
        return entry if os.path.exists(real) and os.path.realpath(moved) == real else moved

    return {
        name: os.pathsep.join(map(move, value.split(os.pathsep))) if name.endswith(("PATH", "LIB")) else value
        for name, value in env.items()
    }


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")
