"""What goes into which settings file of a host, and how to tell that the host is in use."""

import os
import shutil
from collections.abc import Mapping
from dataclasses import field, replace
from pathlib import Path

from phionyx_gate import known, places
from phionyx_gate.hosts.adapters.host import HookEvent, Host, adapter, all_hosts
from phionyx_gate.hosts.setup import jsonc
from phionyx_gate.hosts.setup.launch import MISSING, hook_command, server_command, wake_command
from phionyx_gate.model.frozen import frozen

SERVER_NAME = "phionyx-pipeline"
HOOK_SECONDS = 40
WAKE_SECONDS = 3600
OUR_TOOLS = "mcp__.*phionyx_.*"

JsonObject = Mapping[str, object]


@frozen
class SettingsFile:
    """What one file must hold."""

    host: type[Host]
    path: Path
    server: JsonObject | None = None
    name: str = SERVER_NAME
    hooks: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each event, the address of the list that holds its entries."""


def title_of(host: type[Host]) -> str:
    return next(row.title for row in known.HOSTS if row.name == host.name)


def is_in_use(host: type[Host], root: Path) -> bool:
    signs = [host.server_file] if os.path.isabs(host.server_file) else host.signs.split()
    for other, shared in host.shared_signs.items():
        signs += [] if is_in_use(adapter(other), root) else shared.split()
    is_installed = any(map(shutil.which, host.programs.split()))
    return is_installed or any((root / os.path.expanduser(sign)).exists() for sign in signs)


def shares_hooks(host: type[Host]) -> bool:
    """Whether another host reads its file of hooks too, which then does not show that this one was set up."""
    return any(other.hook_file == host.hook_file for other in all_hosts() if other is not host)


def files_of(host: type[Host], root: Path) -> list[SettingsFile]:
    server, name = {**server_command(), **host.server_options}, SERVER_NAME
    if os.path.isabs(host.server_file):
        server["env"] = {"PHIONYX_PROJECT_ROOT": str(root)}
        name = f"phionyx-{os.path.basename(places.state_folder(str(root)))[:-12]}"
    for_server = SettingsFile(host, root / host.server_file, server, name)
    if not host.hook_file:
        return [for_server]
    path, section = _place_of_hooks(host, root)
    hooks = {event: tuple(filter(None, (section, "" if host.trigger_key else event))) for event in host.events}
    if path == for_server.path:
        return [replace(for_server, hooks=hooks)]
    return [for_server, SettingsFile(host, path, hooks=hooks)]


def hook_entry(host: type[Host], name: str) -> JsonObject:
    # Of the hosts that read one file, the first is named there, and hands each event to its sender.
    reader = next(other for other in all_hosts() if other.hook_file == host.hook_file)
    warn = host.events[name] is HookEvent.SESSION and bool(host({}).tell(MISSING))
    entry = host.hook_entry(name, hook_command(reader.name, warn=warn), HOOK_SECONDS * host.timeout_units)
    return {"matcher": OUR_TOOLS, **entry} if host.events[name] is HookEvent.QUESTION else entry


def wake_entry(host: type[Host]) -> JsonObject:
    """A second one for `Stop`, which waits for jobs."""
    wake = {"type": "command", "command": wake_command(host.name), "timeout": WAKE_SECONDS, "asyncRewake": True}
    return {"hooks": [wake]}


def _place_of_hooks(host: type[Host], root: Path) -> tuple[Path, str]:
    if not (root / host.hook_file).exists():
        for name, section in host.older_hook_files.items():
            if jsonc.setting_at(root / name, *section.split()):
                return root / name, section
    return root / host.hook_file, host.hook_section
