"""A host's settings file with our entries, and without them. A file that is not understood raises ValueError."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from phionyx_gate.hosts.adapters.host import SERVER_SECONDS, WAKE_OPTION, HookEvent, member
from phionyx_gate.hosts.setup import jsonc, toml_tables
from phionyx_gate.hosts.setup.launch import HOOK, LINKS, SERVER
from phionyx_gate.hosts.setup.wiring import SERVER_NAME, SettingsFile, hook_entry, wake_entry

OPTIONAL_EVENTS = {
    HookEvent.QUESTION: "tell the server which worktree a call comes from",
    HookEvent.SUBAGENT: "judge subagents",
    HookEvent.SUBAGENT_STOP: "judge subagents",
}
Document = Mapping[str, Any]


class Addition(NamedTuple):
    address: tuple[str | None, ...]
    """None stands for the end of a list."""
    value: Any
    gain: str = ""
    """What it brings, where the gate works without it too."""


def parse(text: str, file: SettingsFile) -> Document:
    try:
        found = toml_tables.loads(text) if _is_toml(file) else jsonc.loads(jsonc.with_root(text))
    except ValueError as error:
        raise ValueError(f"it is not valid {file.path.suffix[1:].upper()}: {error}") from None
    if not isinstance(found, dict):
        raise ValueError("it holds no object of settings")
    sections = [key for address in file.hooks.values() for key in address[:-1]]
    for section in [file.host.server_section, *sections] if file.server else sections:
        if not isinstance(found.get(section, {}), dict):
            raise ValueError(f'"{section}" is not an object')
    for address in file.hooks.values():
        if not isinstance((member(found, *address[:-1]) or {}).get(address[-1], []), list):
            raise ValueError(f'"{".".join(address)}" is not a list')
    return found


def installed(text: str, file: SettingsFile) -> str:
    found, section = parse(text, file), file.host.server_section
    if file.server and file.name in found.get(section, {}) and not server_in(found, file):
        raise ValueError(f'it has another server named "{file.name}"')
    for address, value, _ in lacking(found, file):
        if _is_toml(file):
            return toml_tables.add(text, section, file.name, value)
        text = jsonc.put(jsonc.with_root(text), address, value)
    return text


def lacking(found: Document, file: SettingsFile) -> Iterator[Addition]:
    """An entry that is there already stays as it is, since the user may have adapted it."""
    host, server = file.host, (file.host.server_section, file.name)
    if file.hooks:
        yield from (Addition((key,), value) for key, value in host.hook_frame.items() if key not in found)
    if file.server and not server_in(found, file):
        yield Addition(server, file.server)
    elif "timeout" in (file.server or ()) and isinstance(own := member(found, *server), dict) and "timeout" not in own:
        yield Addition((*server, "timeout"), SERVER_SECONDS, "give a call more than 60 s")
    for name, address in file.hooks.items():
        if not hook_in(found, file, name):
            yield Addition((*address, None), hook_entry(host, name), OPTIONAL_EVENTS.get(host.events[name], ""))
    if file.hooks and host.can_be_woken:
        commands = (command for _, command, _ in _commands(found, file, "Stop"))
        if not any(HOOK in command and WAKE_OPTION in command for command in commands):
            yield Addition((*file.hooks["Stop"], None), wake_entry(host), "wake the agent for a late failure")


def removed(text: str, file: SettingsFile) -> str:
    if LINKS not in text:
        return text
    while address := next(_ours(found := parse(text, file), file), None):
        if _is_toml(file):
            return toml_tables.remove(text, file.host.server_section, file.name)
        # A list or an object that held nothing else goes too.
        while len(address) > 1 and (len(member(found, *address[:-1])) == 1 or _is_group(address)):
            address = address[:-1]
        text = jsonc.remove(text, address)
    return text


def _is_group(address: jsonc.Address) -> bool:
    """Whether it is that of the hooks within an entry, which is nothing without them."""
    return address[-1] == "hooks" and isinstance(address[-2], int)


def is_empty(text: str, file: SettingsFile) -> bool:
    bare, frame = "".join(text.removeprefix("\ufeff").split()), file.host.hook_frame if file.hooks else {}
    return bare in ("", "{}", json.dumps(frame, separators=(",", ":")))


def server_in(found: Document, file: SettingsFile) -> dict[str, Any] | None:
    """The entry that starts our server: under any name in a project, under this project's in the user's settings."""
    servers = found.get(file.host.server_section, {})
    entries = servers.values() if file.name == SERVER_NAME else [servers.get(file.name)]
    return next((entry for entry in entries if SERVER in f"{member(entry, 'command')} {member(entry, 'args')}"), None)


def hook_in(found: Document, file: SettingsFile, event: str) -> str | None:
    """The command that runs our hook for that event."""
    commands = (command for _, command, is_on in _commands(found, file, event) if is_on)
    return next((command for command in commands if HOOK in command and WAKE_OPTION not in command), None)


def _commands(found: Document, file: SettingsFile, event: str) -> Iterator[tuple[jsonc.Address, str, bool]]:
    """Where each of that event's hooks is, what it runs, and whether it is switched on."""
    place, trigger_key = file.hooks[event], file.host.trigger_key
    for index, entry in enumerate(member(found, *place) or []):
        if trigger_key and member(entry, trigger_key) != event:
            continue
        group = member(entry, "hooks")
        for inner, hook in enumerate(group if isinstance(group, list) else [entry]):
            address: jsonc.Address = (*place, index) if hook is entry else (*place, index, "hooks", inner)
            command = member(hook, "command") or member(hook, "action", "command")
            yield address, str(command), member(hook, "enabled") is not False


def _ours(found: Document, file: SettingsFile) -> Iterator[jsonc.Address]:
    if file.server and LINKS in str(member(found, file.host.server_section, file.name)):
        yield file.host.server_section, file.name
    for event in file.hooks:
        yield from (address for address, command, _ in _commands(found, file, event) if LINKS in command)


def _is_toml(file: SettingsFile) -> bool:
    return file.path.suffix == ".toml"
