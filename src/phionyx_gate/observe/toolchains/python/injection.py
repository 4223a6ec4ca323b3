"""Puts the probe where every Python started by a command loads it."""

import json
import os
import re
import shlex
import shutil
from collections.abc import Mapping
from dataclasses import fields, replace
from enum import StrEnum
from pathlib import Path

from phionyx_gate.observe.sandbox.process import loader_exports
from phionyx_gate.observe.sandbox.workspace import Command, Workspace
from phionyx_gate.observe.toolchains.protocol import RunRequest, Site
from phionyx_gate.observe.toolchains.python.interpreter import FOR_LAUNCHERS, checkouts

PACKAGE = "_claim_gate_probe"
SOURCE = Path(__file__).with_name("probe")

_SITECUSTOMIZE = f"""import sys
if sys.version_info >= (3, 8):
    from {PACKAGE}.startup import start
    start(__file__)
"""
_SETS_PATH = r"""(?:^|(?<=[\s;&|(]))PYTHONPATH=(?=[^\s;&|])"""
_LAUNCHERS = "python python3 pytest py.test coverage django-admin uv poetry hatch pdm pipenv tox nox"
_SHIM = """#!/bin/sh
{exports}shims={shims} probe={probe}
case $PATH in *"$shims:"*) PATH=${{PATH%%"$shims:"*}}${{PATH#*"$shims:"}} ;; esac
case $PYTHONPATH in *"$probe"*) ;; *) export PYTHONPATH="$probe${{PYTHONPATH:+:$PYTHONPATH}}" ;; esac
exec "${{0##*/}}" "$@"
"""


class Duty(StrEnum):
    """What the probe does in the Python processes of a command, until one of them starts to run tests."""

    RUNNER = "runner"
    """The probe itself, which picks the runner."""
    COMMAND = "command"
    """The project's own command, in which the probe waits for a runner."""
    REPRO = "repro"
    """A command of which only the exit code and the coverage are wanted."""


def plan_of(request: RunRequest) -> dict[str, object]:
    return {field.name: getattr(request, field.name) for field in fields(request)}


def with_probe(workspace: Workspace, command: Command, duty: Duty, plan: Mapping[str, object]) -> Command:
    probe = _install(workspace)
    settings = {
        "root": str(workspace.root),
        "origin": str(workspace.origin),
        "checkouts": [str(path) for path in checkouts(workspace.origin)],
        "folder": command.folder,
        "causes": sorted(workspace.causes),
        "for_launchers": [name for name in FOR_LAUNCHERS if name not in os.environ],
        "as_written": duty is not Duty.RUNNER,
        "other_steps": False,
    }
    (workspace.scratch / "plan.json").write_text(json.dumps({**settings, **plan}, default=sorted))
    variables = {
        "CLAIM_GATE_PROBE": str(workspace.scratch),
        "CLAIM_GATE_DUTY": duty.value,
        "PYTHONPATH": os.pathsep.join(filter(None, [str(probe), os.environ.get("PYTHONPATH")])),
        "PYTHONHASHSEED": os.environ.get("PYTHONHASHSEED", "0"),
    }
    probed = replace(command, env={**command.env, **variables})
    return probed if duty is Duty.RUNNER else _keeping_probe(workspace, probed, probe)


def sites_of_command(workspace: Workspace, part: int | None = None) -> frozenset[Site]:
    """What the Python processes of a command have run and opened outside a test runner, or one part of that."""
    log = workspace.scratch / ("children" if part is None else f"children-{part}")
    rows = (line.split("\t") for line in (os.fsdecode(log.read_bytes()) if log.exists() else "").split("\n"))
    return frozenset((row[2], int(row[1])) for row in rows if len(row) == 3 and row[1].lstrip("-").isdecimal())


def _install(workspace: Workspace) -> Path:
    """An unchanged file is left alone, so that its bytecode stays good."""
    folder = workspace.cache / "probe"
    files = {f"{PACKAGE}/{source.name}": source.read_bytes() for source in SOURCE.glob("*.py")}
    for name, content in {**files, "sitecustomize.py": _SITECUSTOMIZE.encode()}.items():
        target = folder / name
        if not target.is_file() or target.read_bytes() != content:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
    return folder


def _keeping_probe(workspace: Workspace, shell: Command, probe: Path) -> Command:
    """A command may set PYTHONPATH itself. Its own line is mended, and a script's by shims for what it starts."""
    shims = workspace.scratch / "launchers"
    shims.mkdir(exist_ok=True)
    script = _SHIM.format(exports=loader_exports(), shims=shlex.quote(str(shims)), probe=shlex.quote(str(probe)))
    for name in _LAUNCHERS.split():
        if shutil.which(name, path=shell.env["PATH"]):
            (shims / name).write_bytes(os.fsencode(script))
            (shims / name).chmod(0o755)
    *program, line = shell.argv
    variables = {"PATH": f"{shims}{os.pathsep}{shell.env['PATH']}", "CLAIM_GATE_PATH": str(probe)}
    mended = re.sub(_SETS_PATH, 'PYTHONPATH="$CLAIM_GATE_PATH":', line)
    return replace(shell, argv=(*program, mended), env={**shell.env, **variables})
