"""Hands the probe on where a launcher, such as tox, gives its commands variables of its own choosing."""

from __future__ import annotations

import os
from typing import Any

from . import audit, plan


def watch() -> None:
    audit.listen(_hand_on, "subprocess.Popen")


def _hand_on(event: str, args: tuple[Any, ...], caller: object) -> None:
    if (duty := os.environ.get(plan.DUTY)) and "PYTEST_CURRENT_TEST" not in os.environ:
        # The event comes before the variables are read.
        variables = os.environ if args[3] is None else args[3]
        if hasattr(variables, "update") and all(isinstance(name, str) for name in variables):
            paths = [path for path in str(variables.get("PYTHONPATH", "")).split(os.pathsep) if path]
            search = os.pathsep.join(dict.fromkeys([plan.PROBE_FOLDER, *paths]))
            variables.update({"CLAIM_GATE_PROBE": plan.SCRATCH, plan.DUTY: duty, "PYTHONPATH": search})
