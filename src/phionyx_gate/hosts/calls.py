"""Notes one tool call in its session's log. A green run of tests starts the gate's own, and an edit ends them."""

import os
import re

from phionyx_gate.hosts.adapters.host import HookEvent, Host, ToolKind
from phionyx_gate.sessions.activity.log import LATE_RESULTS, ToolCall, ahead_path, is_code, log_path, note_calls
from phionyx_gate.sessions.activity.names import LONGEST_PATH, TEXT_LIMIT, existing, named_in

PATH_KEYS = ("file_path", "absolute_path", "notebook_path", "path", "filePath")
FOLDER_KEYS = ("dir_path", "workdir", "directory")
PATCHED_FILE = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$"
BROWSER_WORDS = ("browser", "playwright", "puppeteer", "chrome", "selenium")
OUR_RUNS = ("phionyx_verify_claim", "phionyx_run_tests", "phionyx_run_checks")


def note_call(host: Host) -> None:
    try:
        calls = _calls_of(host) if host.event() is not HookEvent.QUESTION else [ToolCall()]
    except (OSError, ValueError, RecursionError):
        calls = [ToolCall(opaque=True)]
    session_id, green = host.session_id(), None
    for call in calls:
        if call.run and (call.run.failed or call.run.passed):
            root, call.run.tree = _snapshot_around(call.folder)
            green = (root, call.run.tree) if root and not call.run.failed else None
    calls[-1].folder = os.path.abspath(host.folder())[:LONGEST_PATH]
    note_calls(session_id, *calls)
    edited = [path for call in calls for path in call.edited]
    if green and os.path.exists(log_path(session_id)):
        from phionyx_gate.sessions import ahead

        ahead.start(*green, session_id)
    elif edited and os.path.exists(ahead_path(session_id)):
        _after_edits(session_id, edited)


def has_late_result(host: Host) -> bool:
    """One that the host can take with this call."""
    return host.event() is host.listens_at and os.path.exists(log_path(host.session_id(), LATE_RESULTS))


def _after_edits(session_id: str, paths: list[str]) -> None:
    """An edit of code ends the runs ahead. After one of prose the agent's tests are still green, so they start anew."""
    from phionyx_gate.sessions import ahead

    found = ahead.latest(session_id)
    inside = os.path.join(found.root, "") if found else ""
    if any(is_code(path, inside) for path in paths):
        ahead.give_up(session_id)
    elif found and any(path.startswith(inside) for path in paths):
        root, tree = _snapshot_around(found.root)
        if root:
            ahead.start(root, tree, session_id)
        else:
            ahead.give_up(session_id)


def lose_call(payload: bytes) -> None:
    """An event that cannot be read may have been any call."""
    if found := re.search(rb'"(?:session|conversation)_id"\s*:\s*"([^"\\]{1,200})"', payload[:4096]):
        note_calls(found[1].decode(errors="replace"), ToolCall(opaque=True))


def _snapshot_around(folder: str) -> tuple[str, str]:
    """The root of the worktree, and its tree. Both are empty where git cannot tell."""
    from phionyx_gate.model.errors import GateError
    from phionyx_gate.observe.git.repository import Repository

    try:
        repo = Repository.at(folder)
        return str(repo.root), repo.snapshot()
    except GateError:
        return "", ""


def _calls_of(host: Host) -> list[ToolCall]:
    tool, given = host.tool(), host.payload.get("tool_input")
    if tool is None or not isinstance(given, dict):
        return [_foreign(host.text("tool_name"))]
    fields = {key: value for key, value in given.items() if isinstance(value, str)}
    folder = os.path.join(host.folder(), next((fields[key] for key in FOLDER_KEYS if key in fields), ""))
    if tool is ToolKind.SHELL:
        from phionyx_gate.sessions.activity.commands import read_command

        return read_command(fields.get("command", ""), folder, _text_of(host.output()))
    if tool is ToolKind.EDIT:
        return [_edit(fields, folder)]
    if tool is ToolKind.READ:
        return [_read(fields, folder, host.output())]
    return [ToolCall("endpoint") if tool is ToolKind.FETCH else ToolCall()]


def _edit(fields: dict[str, str], folder: str) -> ToolCall:
    names = _paths(fields) or re.findall(PATCHED_FILE, "\n".join(fields.values()))
    paths = (os.path.join(folder, name) for name in names)
    return ToolCall(edited={os.path.realpath(path) for path in paths if len(path) <= LONGEST_PATH})


def _read(fields: dict[str, str], folder: str, output: object) -> ToolCall:
    names = _paths(fields)
    files = {file for name in names for file in existing(name, folder)}
    # A search reads the files that it reports.
    found = files or named_in(_text_of(output), folder, *(os.path.join(folder, name) for name in names))
    return ToolCall(opaque=found is None, read=found)


def _paths(fields: dict[str, str]) -> list[str]:
    return [fields[key] for key in PATH_KEYS if key in fields]


def _foreign(name: str) -> ToolCall:
    """A tool of an MCP server, a subagent, or one that the host has gained since."""
    if name.endswith(OUR_RUNS):
        from phionyx_gate.known import GATE

        return ToolCall(*GATE.split())
    if "phionyx_" in name:
        return ToolCall()
    return ToolCall(*(["browser"] if any(word in name.lower() for word in BROWSER_WORDS) else []), opaque=True)


def _text_of(value: object) -> str:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        # With more items than this, the text is over the limit whatever they hold.
        return "\n".join(map(_text_of, value[: TEXT_LIMIT + 2]))
    return value if isinstance(value, str) else ""
