"""A host is a module of this package with a subclass of `Host`, and a row in `known.HOSTS`.

Every tool call imports its host's module, so how a host is set up is plain data here, which `setup/` reads.
"""

from __future__ import annotations

import os
from enum import Enum

TYPE_CHECKING = False  # Importing `typing` would cost every tool call a third of Python's start-up.
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from typing import Any

WAKE_OPTION = "--wake"
WAKE = 75
"""The settings turn it into the 2 that a host goes by. A crash or a missing program can give a 2, but never this."""
SERVER_SECONDS = 300
IN_WORKSPACE = {"type": "stdio", "env": {"PHIONYX_PROJECT_ROOT": "${workspaceFolder}"}}
"""The options of a server that an editor starts outside the project."""

Answer = dict[str, object]
Caveat = tuple[str, str]
"""What `doctor` notes, and what to do about it."""
SHOWS_NOTHING = ("it cannot show you a message at the end of a turn", "Run `phionyx status`.")


class HookEvent(Enum):
    SESSION = "session"
    PROMPT = "prompt"
    CALL = "call"
    QUESTION = "question"
    """The agent is about to call the MCP server, which cannot see which worktree it is in."""
    REPLY = "reply"
    """The agent said something, in a host that does not repeat it at the end of the turn."""
    STOP = "stop"
    SUBAGENT = "subagent"
    SUBAGENT_STOP = "subagent stop"
    CLOSE = "close"


_OF_SUBAGENTS = (HookEvent.CALL, HookEvent.QUESTION, HookEvent.SUBAGENT, HookEvent.SUBAGENT_STOP)


class ToolKind(Enum):
    SHELL = "shell"
    READ = "read"
    """Reads the files that its input or its output names."""
    EDIT = "edit"
    FETCH = "fetch"
    IDLE = "idle"
    """Neither runs nor reads anything of the project."""


class Host:
    """The class describes a host, and an instance is one of its events. The defaults are what most share."""

    name: str
    signs = ""
    """Paths from the project's root or from `~`, and `programs`, of which any shows that it is in use."""
    programs = ""
    shared_signs: Mapping[str, str] = {}
    """By the name of another host, the signs that count only where that one is not in use."""
    next_step = "Trust the folder when it asks."
    first_run: Caveat = ("no hook has run yet", "Start a session, and see its log of hooks.")
    caveats: tuple[Caveat, ...] = ()
    off_switch: tuple[str, bool, str] = ("", False, "")
    """The key and value that turn all hooks off, and the files that may hold them. The first that does counts."""

    server_file: str
    """From the project's root, or absolute for one that all projects share."""
    server_section = "mcpServers"
    server_options: Mapping[str, object] = {}

    hook_file = ""
    """Empty for a host without hooks."""
    hook_frame: Mapping[str, object] = {}
    """Keys without which it refuses that file."""
    hook_section = "hooks"
    """The key that holds them there. Empty for the top level."""
    trigger_key = ""
    """By which an entry names its event, where all are in one list."""
    older_hook_files: Mapping[str, str] = {}
    """With their sections. A new `hook_file` would switch off the user's hooks in one of them."""
    timeout_units = 1
    """How many of them its settings count in a second."""
    events: Mapping[str, HookEvent] = {
        "SessionStart": HookEvent.SESSION,
        "UserPromptSubmit": HookEvent.PROMPT,
        "PostToolUse": HookEvent.CALL,
        "Stop": HookEvent.STOP,
    }
    tools: Mapping[ToolKind, str] = {}
    """The names of each kind's tools. Any other tool may have done anything."""
    event_key = "hook_event_name"
    session_key = "session_id"
    roots_key = ""
    message_key = "last_assistant_message"
    output_keys: tuple[str, ...] = ("tool_response", "error")
    project_variable = ""
    """It holds the folder where the session began, if `folder` follows the agent's shell."""
    reports_every_call = True
    listens_at = HookEvent.PROMPT
    """The event at which a hook can add to what the agent reads."""
    can_be_woken = False
    prompts_again = False
    """Sending a turn back always raises the event of a prompt."""
    repeats_itself = False
    """The closing message starts with the replies that were sent back."""

    def __init_subclass__(cls) -> None:
        _IMPORTED[cls.name] = cls

    @staticmethod
    def hook_entry(event: str, command: str, timeout: int) -> dict[str, object]:
        return {"hooks": [{"type": "command", "command": command, "timeout": timeout}]}

    @staticmethod
    def transcript_of(reply: str) -> object:
        """For `doctor`, the row from which the closing message is read."""
        return {}

    def __init__(self, payload: dict[str, Any]) -> None:
        self.payload = payload

    def text(self, key: str) -> str:
        value = self.payload.get(key)
        return value if isinstance(value, str) else ""

    def actual(self) -> Host | None:
        """The host that sent the event, where several read one file of settings. None if another hook answers it."""
        return self

    def event_name(self) -> str:
        return self.text(self.event_key)

    def event(self) -> HookEvent | None:
        event = self.events.get(self.event_name())
        # A subagent's calls are the session's, but its prompts and replies are no turns.
        return event if event in _OF_SUBAGENTS or not self.text("agent_id") else None

    def session_id(self) -> str:
        return self.text(self.session_key)

    def folder(self) -> str:
        return self.text("cwd") or self.folders()[0]

    def folders(self) -> list[str]:
        """All that the agent works in."""
        roots = self.payload.get(self.roots_key)
        return [str(root) for root in roots] if isinstance(roots, list) and roots else [self.text("cwd") or "."]

    def project_folder(self) -> str:
        return os.environ.get(self.project_variable, "")

    def is_new(self) -> bool:
        return self.text("source") in ("", "startup", "new", "clear")

    def is_notice(self) -> bool:
        """The prompt comes from the host, not from the user."""
        return False

    def tool(self) -> ToolKind | None:
        return next((kind for kind, names in self.tools.items() if self.text("tool_name") in names.split()), None)

    def output(self) -> object:
        return next((self.payload[key] for key in self.output_keys if key in self.payload), None)

    def transcript(self) -> Iterator[dict[str, object]]:
        """Its rows, the last first."""
        from phionyx_gate.hosts.adapters.transcript import latest_rows

        return latest_rows(self.text("transcript_path"))

    def message(self) -> str | None:
        """None where it cannot be had."""
        return self.text(self.message_key) if self.message_key in self.payload else None

    def last_reply(self, message: str) -> str:
        return message

    def send_back(self, reason: str) -> Answer:
        return {"decision": "block", "reason": reason}

    def add_context(self, text: str) -> Answer:
        return {"hookSpecificOutput": {"hookEventName": self.event_name(), "additionalContext": text}}

    def tell(self, message: str) -> Answer:
        return {"systemMessage": message}

    def silence(self) -> Answer:
        return {}


_IMPORTED: dict[str, type[Host]] = {}


def adapter(name: str) -> type[Host]:
    __import__(f"{__package__}.{name.replace('-', '_')}")
    return _IMPORTED[name]


def all_hosts() -> list[type[Host]]:
    from phionyx_gate import known

    return [adapter(host.name) for host in known.HOSTS]


def member(value: Any, *address: str | int) -> Any:
    """Of a host's JSON. None where that has another shape."""
    try:
        for step in address:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value
