"""What a package.json says about running its tests."""

import json
from collections.abc import Callable, Mapping
from dataclasses import field
from itertools import takewhile
from typing import Any

from phionyx_gate import shell
from phionyx_gate.model.frozen import frozen
from phionyx_gate.observe.toolchains.javascript.scripts import RunnerCall, delegates, invocation, is_idle, steps_of
from phionyx_gate.observe.toolchains.javascript.tools.playwright import config_names
from phionyx_gate.observe.toolchains.javascript.tools.table import PLAYWRIGHT, TOOLS


@frozen
class Package:
    script: str = ""
    """The test script, with the scripts that it calls written out, and without steps that run no test.

    Where that leaves nothing, the name of a runner among its dependencies.
    """
    name: str = ""
    needs: frozenset[str] = frozenset()
    scripts: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, text: str) -> "Package":
        try:
            manifest = json.loads(text)
        except (ValueError, RecursionError):
            manifest = None
        if not isinstance(manifest, dict):
            return cls(name="package.json")
        scripts = {name: line for name, line in _table(manifest, "scripts").items() if isinstance(line, str)}
        kinds = ("dependencies", "devDependencies", "peerDependencies")
        needs = frozenset(name for kind in kinds for name in _table(manifest, kind))
        installed = next((tool.name for tool in TOOLS if tool.scripts and tool.name in needs - {PLAYWRIGHT.name}), "")
        return cls(_test_script(scripts) or installed, str(manifest.get("name", "")), needs, scripts)

    @property
    def bare(self) -> bool:
        """It says no more than the type of its modules."""
        return not (self.name or self.scripts or self.needs)

    @property
    def invocations(self) -> tuple[RunnerCall, ...]:
        """Empty when the script starts some other runner, or nothing at all."""
        found: list[RunnerCall] = []
        before: list[str] = []
        for step in shell.steps(self.script):
            if call := invocation(step, " && ".join(before)):
                found.append(call)
                before = []
            else:
                before.append(step)
        return tuple(found)

    def browser_suite(self, text: Callable[[str], str]) -> RunnerCall | None:
        """A Playwright suite that the test script leaves out. `text` reads a file of the package's folder.

        One without a `webServer` is not taken, since it would test whatever happens to be running.
        """
        if "@playwright/test" not in self.needs or any(call.tool is PLAYWRIGHT for call in self.invocations):
            return None
        lines = sorted((" && ".join(step.line for step in steps_of(self.scripts, it)) for it in self.scripts), key=len)
        calls = (call for line in (*lines, "playwright test") for call in Package(line).invocations)
        ours = (call for call in calls if call.tool is PLAYWRIGHT)
        return next((it for it in ours if any("webServer" in text(name) for name in config_names(it.arguments))), None)

    @property
    def runs_tests(self) -> bool:
        return bool(self.script)

    @property
    def has_own_command(self) -> bool:
        return bool(self.script) and not self.invocations


def _table(manifest: dict[str, Any], key: str) -> dict[str, Any]:
    table = manifest.get(key)
    return table if isinstance(table, dict) else {}


def _test_script(scripts: Mapping[str, str]) -> str:
    steps = [step.line for step in steps_of(scripts, "test") if not is_idle(step)]
    if any(map(delegates, steps)):
        steps = [step for step in takewhile(lambda step: not step.startswith("cd "), steps) if invocation(step)]
    return " && ".join(steps)
