"""Puts the probe where every Python started by a command loads it."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from phionyx_gate.observe.runners.protocol import Site
from phionyx_gate.observe.runners.python.interpreter import Interpreter
from phionyx_gate.observe.sandbox.workspace import Workspace

PACKAGE = "_claim_gate_probe"
SOURCE = Path(__file__).with_name("probe")


def inject(workspace: Workspace, interpreter: Interpreter, settings: Mapping[str, object]) -> dict[str, str]:
    """Returns the variables that a command needs."""
    folder = workspace.cache / "probe"
    files = {f"{PACKAGE}/{source.name}": source.read_bytes() for source in SOURCE.glob("*.py")}
    files["sitecustomize.py"] = f"from {PACKAGE}.startup import start\nstart(__file__)\n".encode()
    for name, content in files.items():
        target = folder / name
        if not target.is_file() or target.read_bytes() != content:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
    plan = {"root": str(workspace.root), "origin": str(workspace.origin), "isolated": workspace.isolated, **settings}
    (workspace.scratch / "plan.json").write_text(json.dumps(plan))
    inherited = os.environ.get("PYTHONPATH")
    return {
        "CLAIM_GATE_PROBE": str(workspace.scratch),
        "PYTHONPATH": os.pathsep.join([str(folder), *([inherited] if inherited else [])]),
        "PYTHONHASHSEED": os.environ.get("PYTHONHASHSEED", "0"),
        "PATH": os.pathsep.join([str(interpreter.path.parent), os.environ.get("PATH", os.defpath)]),
    }


def sites_of_command(workspace: Workspace) -> frozenset[Site]:
    """What the Python processes of a command other than a test run have run and opened."""
    log = workspace.scratch / "children"
    rows = (line.split("\t") for line in (os.fsdecode(log.read_bytes()) if log.exists() else "").split("\n"))
    return frozenset((row[2], int(row[1])) for row in rows if len(row) == 3 and row[1].lstrip("-").isdecimal())
