"""Starts the hooks and the server by the very commands that the settings hold."""

import asyncio
import json
import os
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

from phionyx_gate.hosts.adapters.host import HookEvent, Host, all_hosts
from phionyx_gate.hosts.setup import settings
from phionyx_gate.hosts.setup.diagnosis import Diagnosis, Health
from phionyx_gate.hosts.setup.edits import read
from phionyx_gate.hosts.setup.git_hook import GitHook
from phionyx_gate.hosts.setup.launch import CHECK_GATE, SEARCH
from phionyx_gate.hosts.setup.settings import OPTIONAL_EVENTS
from phionyx_gate.hosts.setup.wiring import SettingsFile, files_of, shares_hooks
from phionyx_gate.observe.git.repository import Repository

NOT_SET_UP = "not set up"
SECONDS = 30
FALSE_CLAIM = "I fixed the crash in the parser."


def remedy(host: type[Host]) -> str:
    return f"Run `phionyx init --host {host.name}`."


def git_hook(repo: Repository) -> Diagnosis:
    hook = GitHook.of(repo)
    if not hook.is_installed():
        if hook.runs_the_gate(repo.root):
            return Diagnosis("git hook", Health.NOTE, "left to your manager of hooks", "A commit tries it.")
        return Diagnosis("git hook", Health.NOTE, f"not in {hook.path}", "Run `phionyx init`.")
    done = _shell(f"{SEARCH} {CHECK_GATE} --help", repo.root, _hosts_environment())
    if done.returncode:
        return Diagnosis(
            "git hook", Health.BROKEN, f"cannot start the gate: {_last(done.stderr)}", "Run `phionyx init`."
        )
    return Diagnosis("git hook", Health.OK, f"{hook.path} starts {CHECK_GATE}")


def host_file(host: type[Host], file: SettingsFile, root: Path) -> Iterator[Diagnosis]:
    try:
        found = settings.parse(read(file.path) or "", file)
    except (OSError, ValueError, RecursionError) as error:
        yield Diagnosis(host.name, Health.BROKEN, f"{file.path} cannot be read: {error}", f"Mend it. {remedy(host)}")
        return
    commands = {event: settings.hook_in(found, file, event) for event in file.hooks}
    if commands and not (shares_hooks(host) and _lacks_server(host, root)):
        yield _hooks(host, commands)
    if file.server:
        yield _server(host, settings.server_in(found, file), root)
    gains = dict.fromkeys(addition.gain for addition in settings.lacking(found, file) if addition.gain)
    if gains and (not commands or any(commands.values())):
        yield Diagnosis(host.name, Health.NOTE, f"newer settings would {', and '.join(gains)}", remedy(host))


def _lacks_server(host: type[Host], root: Path) -> bool:
    for file in files_of(host, root):
        with suppress(OSError, ValueError, RecursionError):
            if file.server and settings.server_in(settings.parse(read(file.path) or "", file), file):
                return False
    return True


def _hooks(host: type[Host], commands: Mapping[str, str | None]) -> Diagnosis:
    link, events = f"{host.name} hooks", host.events
    if not any(commands.values()):
        return Diagnosis(link, Health.NOTE if shares_hooks(host) else Health.BROKEN, NOT_SET_UP, remedy(host))
    needed = {name: command or "" for name, command in commands.items() if events[name] not in OPTIONAL_EVENTS}
    if missing := [name for name, command in needed.items() if not command]:
        return Diagnosis(link, Health.BROKEN, f"none for {', '.join(missing)}", remedy(host))
    done = _play_false_claim(host, needed)
    if "nothing-changed" in done.stdout:
        return Diagnosis(link, Health.OK, "a false claim is sent back")
    detail = f"a false claim is let through: {_last(done.stdout or done.stderr)}"
    return Diagnosis(link, Health.BROKEN, detail, remedy(host))


def _play_false_claim(host: type[Host], commands: Mapping[str, str]) -> subprocess.CompletedProcess[str]:
    """Plays a turn in a repository and a home of its own, and gives what the hook at its end did."""
    with tempfile.TemporaryDirectory(prefix="phionyx-") as scratch:
        folder, transcript = Path(scratch, "project"), Path(scratch, "transcript.jsonl")
        of_a_session = ("PHIONYX_", "GIT_", *(other.name.upper() for other in all_hosts()))
        env = {name: value for name, value in _hosts_environment().items() if not name.startswith(of_a_session)}
        env["PHIONYX_HOME"] = os.path.join(scratch, "home")
        _shell("git init -q project", Path(scratch), env)
        transcript.write_text(json.dumps(host.transcript_of(FALSE_CLAIM)))
        payload = {host.session_key: "doctor", "prompt": "Go on.", host.message_key: FALSE_CLAIM}
        payload |= {"cwd": str(folder), "transcript_path": str(transcript)}
        for name, command in commands.items():
            done = _shell(command, folder, env, json.dumps({**payload, host.event_key: name}))
            if host.events[name] is HookEvent.STOP:
                break
    return done


def _server(host: type[Host], entry: Mapping[str, Any] | None, root: Path) -> Diagnosis:
    link = f"{host.name} server"
    if entry is None:
        return Diagnosis(link, Health.BROKEN, NOT_SET_UP, remedy(host))
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        try:
            tools, complaint = asyncio.run(_list_tools(entry, root, errors)), "it lacks the tools"
        except Exception as error:  # The entry is the user's to edit, and may start anything or nothing.
            errors.seek(0)
            tools, complaint = [], errors.read(2**16) or str(error)
    if "phionyx_verify_claim" in tools:
        return Diagnosis(link, Health.OK, f"answers with {len(tools)} tools")
    return Diagnosis(link, Health.BROKEN, f"does not answer: {_last(complaint)}", remedy(host))


async def _list_tools(entry: Mapping[str, Any], root: Path, errors: TextIO) -> list[str]:
    from mcp import ClientSession, StdioServerParameters, stdio_client

    given = {name: str(value).replace("${workspaceFolder}", str(root)) for name, value in entry.get("env", {}).items()}
    env = _hosts_environment() | given
    server = StdioServerParameters(command=entry["command"], args=entry.get("args", []), env=env, cwd=root)
    async with asyncio.timeout(SECONDS), stdio_client(server, errors) as pipes, ClientSession(*pipes) as session:
        await session.initialize()
        return [tool.name for tool in (await session.list_tools()).tools]


def _hosts_environment() -> dict[str, str]:
    """Ours, but for the virtual environment, which a host is seldom started in."""
    ours = sysconfig.get_path("scripts") if sys.prefix != sys.base_prefix else None
    return {**os.environ, "PATH": os.pathsep.join(folder for folder in os.get_exec_path() if folder != ours)}


def _shell(command: str, folder: Path, env: Mapping[str, str], stdin: str = "") -> subprocess.CompletedProcess[str]:
    argv = ["sh", "-c", command]
    try:
        return subprocess.run(
            argv, cwd=folder, env=env, input=stdin, capture_output=True, errors="replace", timeout=SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return subprocess.CompletedProcess(argv, 1, "", str(error))


def _last(output: str) -> str:
    return output.strip().rpartition("\n")[2][:300] or "it says nothing"
