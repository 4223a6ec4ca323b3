"""Reads the scripts of a package.json: their steps, and the calls of test runners among those."""

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile

from phionyx_gate import shell
from phionyx_gate.model.frozen import frozen
from phionyx_gate.observe.toolchains.javascript.tools.table import NODE, TOOLS
from phionyx_gate.observe.toolchains.javascript.tools.tool import TestTool

# `bun test` is Bun's own runner, where `npm test` is the script.
_CALL = re.compile(
    r"(?:(?:npm|pnpm|yarn|bun(?! test(?: |$)))(?: run(?:-script)?)?|node --run)(?: -s| --silent)?"
    r" ([\w:.-]+)(?: --(?= |$))?(.*)"
)
_SERIES = re.compile(r"(?:run-[sp]|npm-run-all2?) (.*)")
# Programs that give the command after their `--` the variables of a file.
_ENV_LOADERS = {"dotenv", "dotenvx", "env-cmd"}
# Steps that only start the scripts of a workspace's packages, which are projects of their own.
_DELEGATING = re.compile(
    r"(npx )?(turbo|lerna|nx|rush|moon|wsrun|cd) "
    r"|(npm|pnpm|yarn|bun)\b.* (-r|-F|--recursive|-ws?|--workspaces?|workspaces?|--filter|--prefix)\b"
)
_IDLE_PROGRAM = re.compile(r"echo|exit|true|:|[\w-]*lint(er|-[\w-]+)?|[\w-]*fmt")
# `test:format` may hold the tests of a module of that name, so there only the program tells.
_CHECKING_SCRIPT = re.compile(r"(test:)?\w*lint\b.*|(check[:-])?(format|fmt|prettier|style|spell\w*|type-?check)\b.*")
_TYPES_SCRIPT = re.compile(r"(test|check)[:-](types?|typings?|type-?check|tsc?)|types?:check")


@frozen
class RunnerCall:
    """One call of a runner that we can read. Its words are as written, for a shell to expand."""

    tool: TestTool
    arguments: tuple[str, ...] = ()
    node_options: tuple[str, ...] = ()
    prefix: tuple[str, ...] = ()
    """The words that set its variables."""
    before: str = ""
    """The steps that the script takes first, such as a build."""


@frozen
class ScriptStep:
    line: str
    script: str
    """The name of the script that it is written in."""


def delegates(step: str) -> bool:
    return bool(_DELEGATING.match(step)) and not step.startswith("bun test")


def steps_of(scripts: Mapping[str, str], name: str) -> list[ScriptStep]:
    """The commands that running a script comes to, with the scripts that it calls written out."""
    return list(_steps(scripts, name, "", set()))


def is_idle(step: ScriptStep) -> bool:
    """It runs no test and builds nothing: by what its program does, or else by the name of its script."""
    if invocation(step.line):
        return False
    command = _unwrapped(step.line)[1]
    emits = "build" in command.does and "--noEmit" not in step.line and not _TYPES_SCRIPT.match(step.script)
    only_checks = "lint" in command.does or ("types" in command.does and "tests" not in command.does and not emits)
    return bool(only_checks or _IDLE_PROGRAM.fullmatch(command.program) or _CHECKING_SCRIPT.fullmatch(step.script))


def invocation(step: str, before: str = "") -> RunnerCall | None:
    prefix, started = _unwrapped(step)
    command = started.call
    if command[:1] in (["node"], ["tsx"]) and "--test" in command:
        loader = ["--import", "tsx"] if command[0] == "tsx" else []
        return RunnerCall(NODE, (*loader, *(it for it in command[1:] if it != "--test")), (), tuple(prefix), before)
    # A runner is started by its own name, or as a script of Node's.
    by_node = command[:1] == ["node"]
    options = list(takewhile(lambda word: word.startswith("-"), command[1:])) if by_node else []
    script = command[1 + len(options) :] if by_node else command
    for tool in TOOLS if script else ():
        if (arguments := tool.arguments_in(script)) is not None:
            return RunnerCall(tool, tuple(arguments), tuple(options), tuple(prefix), before)
    return None


def _steps(scripts: Mapping[str, str], name: str, arguments: str, seen: set[str]) -> Iterator[ScriptStep]:
    if name in seen or name not in scripts:
        return
    seen.add(name)
    yield from _steps(scripts, f"pre{name}", "", seen)
    for step in shell.steps(scripts[name] + arguments):
        if delegates(step):
            yield ScriptStep(step, name)
        elif (call := _CALL.fullmatch(step)) and call[1] in scripts:
            yield from _steps(scripts, call[1], call[2], seen)
        elif series := _SERIES.fullmatch(step):
            for other in _matching(scripts, series[1]):
                yield from _steps(scripts, other, "", seen)
        else:
            yield ScriptStep(step, name)


def _matching(scripts: Mapping[str, str], globs: str) -> Iterator[str]:
    for word in globs.split():
        pattern = re.escape(word.strip("'\"")).replace(r"\*", "[^:]*")
        yield from filter(re.compile(pattern).fullmatch, scripts)


def _unwrapped(step: str) -> tuple[list[str], shell.SimpleCommand]:
    """The words that set its variables, and the command that gets them."""
    outer = shell.first_command(step)
    if outer.program not in _ENV_LOADERS or "--" not in outer.call:
        return outer.variables, outer
    end = outer.call.index("--") + 1
    variables, inner = _unwrapped(" ".join(outer.call[end:]))
    return [*outer.variables, *outer.call[:end], *(["env", *variables] if variables else [])], inner
