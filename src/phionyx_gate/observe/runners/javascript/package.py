"""What a package.json says about running its tests."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from itertools import dropwhile, takewhile
from typing import Any

_QUOTED = r"""'[^']*'|"(?:\\.|[^"\\])*"|\\.|\$\([^)]*\)|`[^`]*`"""
_STEP = re.compile(rf"(?:{_QUOTED}|[^&|;]|(?<=>)&|(?<!\|)\|(?!\|))+")
_WORD = re.compile(rf"(?:{_QUOTED}|\S)+")
_CALL = re.compile(
    r"(?:(?:npm|pnpm|yarn|bun)(?: run(?:-script)?)?|node --run)(?: -s| --silent)? ([\w:.-]+)(?: --(?= |$))?(.*)"
)
_SERIES = re.compile(r"(?:run-[sp]|npm-run-all2?) (.*)")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
# Programs that only start the command that follows them.
_LAUNCHERS = {"npx", "pnpm", "yarn", "exec", "env", "cross-env", "c8", "nyc"}
# Steps of a test script that run no test and build nothing.
_IDLE = re.compile(
    r"(npx )?(echo|exit|true|:|eslint|xo|standard|prettier|biome|oxlint|tsd|attw|publint|knip"
    r"|(vue-)?tsc .*--noEmit)( |$)"
)
# Steps that only start the test scripts of a workspace's packages, which are projects of their own.
_DELEGATING = re.compile(
    r"(npx )?(turbo|lerna|nx|rush|moon|wsrun|cd) "
    r"|(npm|pnpm|yarn)\b.* (-r|--recursive|-ws?|--workspaces?|workspaces?|--filter|--prefix)\b"
)


class Tool(StrEnum):
    NODE = "node --test"
    VITEST = "vitest"
    JEST = "jest"


@dataclass(frozen=True)
class Invocation:
    """One call of a runner that we can read. Its words are as written, for a shell to expand."""

    tool: Tool
    arguments: tuple[str, ...] = ()
    node_options: tuple[str, ...] = ()
    assignments: tuple[str, ...] = ()
    before: str = ""
    """The steps that the script takes first, such as a build."""


@dataclass(frozen=True)
class Package:
    script: str = ""
    """The test script, with the scripts that it calls written out, and without steps that run no test."""
    installed: Tool | None = None
    """The runner among its dependencies."""
    needs: frozenset[str] = frozenset()
    bare: bool = False
    """It has no name, scripts or dependencies."""

    @classmethod
    def read(cls, text: str) -> "Package":
        try:
            manifest = json.loads(text)
        except (ValueError, RecursionError):
            return cls()
        scripts = {name: line for name, line in _table(manifest, "scripts").items() if isinstance(line, str)}
        needs = frozenset({*_table(manifest, "dependencies"), *_table(manifest, "devDependencies")})
        steps = list(_steps(scripts, "test", "", set()))
        if any(_DELEGATING.match(step) for step in steps):
            steps = [step for step in takewhile(lambda step: not step.startswith("cd "), steps) if _invocation(step)]
        installed = next((tool for tool in (Tool.VITEST, Tool.JEST) if tool in needs), None)
        return cls(" && ".join(steps), installed, needs, not (scripts or needs or '"name"' in text))

    @property
    def invocations(self) -> tuple[Invocation, ...]:
        """Empty when the script starts some other runner, or nothing at all."""
        found: list[Invocation] = []
        before: list[str] = []
        for step in _split(self.script):
            if call := _invocation(step, " && ".join(before)):
                found.append(call)
                before = []
            else:
                before.append(step)
        return tuple(found) if self.script or not self.installed else (Invocation(self.installed),)

    @property
    def runs_tests(self) -> bool:
        return bool(self.script or self.installed)

    @property
    def has_own_command(self) -> bool:
        return bool(self.script) and not self.invocations


def _table(manifest: Any, key: str) -> dict[str, Any]:
    table = manifest.get(key) if isinstance(manifest, dict) else None
    return table if isinstance(table, dict) else {}


def _split(line: str) -> list[str]:
    return [step.strip() for step in _STEP.findall(line) if step.strip()]


def _steps(scripts: Mapping[str, str], name: str, arguments: str, seen: set[str]) -> Iterator[str]:
    if name in seen or name not in scripts:
        return
    seen.add(name)
    yield from _steps(scripts, f"pre{name}", "", seen)
    for step in _split(scripts[name] + arguments):
        if _DELEGATING.match(step):
            yield step
        elif (call := _CALL.fullmatch(step)) and call[1] in scripts:
            yield from _steps(scripts, call[1], call[2], seen)
        elif series := _SERIES.fullmatch(step):
            for word in series[1].split():
                pattern = re.escape(word.strip("'\"")).replace(r"\*", "[^:]*")
                for other in filter(re.compile(pattern).fullmatch, scripts):
                    yield from _steps(scripts, other, "", seen)
        elif not _IDLE.match(step):
            yield step


def _invocation(step: str, before: str = "") -> Invocation | None:
    words = list(takewhile(lambda word: not re.match(r"\d?[|<>]", word), _WORD.findall(step)))
    rest = list(dropwhile(lambda word: word in _LAUNCHERS or word.startswith("-") or _ASSIGNMENT.match(word), words))
    env = tuple(filter(_ASSIGNMENT.match, words[: len(words) - len(rest)]))
    if rest[:1] in (["node"], ["tsx"]) and "--test" in rest:
        loader = ("--import", "tsx") if rest[0] == "tsx" else ()
        return Invocation(Tool.NODE, (*loader, *(word for word in rest[1:] if word != "--test")), (), env, before)
    options: list[str] = []
    if rest[:1] == ["node"]:
        options = list(takewhile(lambda word: word.startswith("-"), rest[1:]))
        rest = rest[1 + len(options) :]
    if rest and (program := re.fullmatch(r"(?:.*node_modules/.*)?(jest|vitest)(?:\.m?js)?", rest[0])):
        return Invocation(Tool(program[1]), tuple(rest[1:]), tuple(options), env, before)
    return None
