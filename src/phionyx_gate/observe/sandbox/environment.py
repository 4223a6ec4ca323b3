"""The variables that tests get."""

import os
import re

from phionyx_gate import known
from phionyx_gate.observe import caches
from phionyx_gate.observe.sandbox.stamps import beyond

MARK = "TEST_RUN_MARK_"
"""Starts the name of the variable by which one run's processes are known."""

# The gate's own, those that would lead git to the user's repository, and those by which a test runner would take itself
# for part of an outer run.
_WITHHELD = re.compile(
    r"PHIONYX_|PYTEST_CURRENT_TEST|PYTEST_XDIST_(WORKER|TESTRUNUID)|NODE_TEST_CONTEXT"
    r"|GIT_(DIR$|PREFIX|COMMON_DIR|(IMPLICIT_)?WORK_TREE|\w+_FILE|\w*OBJECT|REPLACE_REF|NAMESPACE|TRACE|CONFIG)"
)
# Whole names, since any other may be the project's own. One that is missing here only costs a run.
_OF_A_TERMINAL = (
    r"_|PWD|OLDPWD|SHLVL|WINDOWID|STY|GPG_TTY|PS[1-4]|INVOCATION_ID|JOURNAL_STREAM|SYSTEMD_EXEC_PID|TMUX(_PANE)?"
    r"|SSH_(TTY|CLIENT|CONNECTION)|XDG_SESSION_ID|I?TERM_SESSION_ID|WT_SESSION|KITTY_(PID|WINDOW_ID)|WEZTERM_PANE"
    r"|STARSHIP_SESSION_KEY|ATUIN_(SESSION|HISTORY_ID)|HYPERFINE_\w+|HISTFILE|GIT_(EDITOR|PAGER|ASKPASS)"
)
_VOLATILE = re.compile("|".join([_OF_A_TERMINAL, rf"{MARK}\w+", *(host.variables for host in known.HOSTS)]))
_OF_THE_SYSTEM = ("/bin", "/sbin", "/usr/bin", "/usr/sbin", "/mnt/")
"""They hold thousands of programs. Under WSL the last has those of Windows."""


def inherited() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not _WITHHELD.match(name)}


def lasting() -> list[tuple[str, str]]:
    """Without what differs from one prompt, window or agent session to the next."""
    return sorted((name, value) for name, value in inherited().items() if not _VOLATILE.fullmatch(name))


def named_files(root: str) -> list[str]:
    """Those outside the project that a variable names, and the user's own programs on PATH."""
    own = (folder for folder in os.get_exec_path() if os.path.isabs(folder) and not folder.startswith(_OF_THE_SYSTEM))
    programs = (path for folder in beyond(own, root) for path in caches.children(folder))
    named = (value for _, value in lasting() if os.path.isabs(value) and os.path.isfile(value))
    return [*beyond(named, root), *filter(os.path.isfile, programs)]
