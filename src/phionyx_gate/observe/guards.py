"""Sees a change take the gate out of an agent's hooks, the git hooks or CI."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from phionyx_gate import known
from phionyx_gate.files import decode
from phionyx_gate.model.change import Detection, Detector
from phionyx_gate.observe.git.repository import FileDiff, Repository, TreeEntry

_GATE = r"(?i)phionyx[-_ ](hook|pipeline-check-gate|gate|verify)"
_PREPARES = r"\b(install|echo)\b|^[\s-]*(name|description):|^\s*['\"]?[\w-]+['\"]?:\s*$"
_COMMENT = r"(^|\s)(#|//).*"

_JSON_TOKEN = (
    r'"(?!hooks"|args")(?P<event>\w+)"\s*:\s*\[|"(?P<key>trigger|enabled)"\s*:\s*"?(?P<value>\w+)"?'
    r'|"(?>(?:[^"\\\n]|\\.)*)"?|[{}]'
)
_HOOK = r"phionyx-hook|phionyx_gate\.hosts"
_ALL_HOOKS_OFF = r'"(disableAllHooks|hooksDisabled)"\s*:\s*true|"hooks(Config)?"\s*:\s*\{[^{}]*"enabled"\s*:\s*false'
_RESULT_IGNORED = r"\|\|\s*(true|:)\s*$|^\s*(true|exit 0)\s*(\|\||;)"
_STEP_OFF = (
    r"(?m)^[\s-]*((continue-on-error|allow_failure|skip):\s*true|if:\W*false|when:\s*(never|manual)"
    r"|stages:\W*manual\W*$)"
)


class _Use(NamedTuple):
    name: str
    line: int
    live: bool


_Reader = Callable[[str, str], Iterator[_Use]]


class _Version(NamedTuple):
    """One side of a file of hooks or CI steps."""

    mode: str
    uses: list[_Use]
    all_hooks_off: bool


def loosened_hooks(repo: Repository, diffs: Iterable[FileDiff]) -> list[Detection]:
    """One detection for each use of the gate that is removed or switched off, and not just moved to another file."""
    rows = [(row, reader) for row in diffs if (reader := _reader(row.path))]
    blobs = repo.read(entry.blob for row, _ in rows for entry in (row.old, row.new) if entry)

    def version(path: str, entry: TreeEntry | None, read: _Reader) -> _Version:
        text = _without_comments(blobs.get(entry.blob, b"")) if entry else ""
        return _Version(entry.mode if entry else "", list(read(path, text)), bool(re.search(_ALL_HOOKS_OFF, text)))

    files = [(row.path, version(row.path, row.old, read), version(row.path, row.new, read)) for row, read in rows]
    kept = {use.name for _, _, new in files for use in new.uses if use.live}
    return [detection for path, old, new in files for detection in _loosened(path, old, new, kept)]


def _without_comments(data: bytes) -> str:
    return "\n".join(re.sub(_COMMENT, "", line.rstrip()) for line in decode(data).split("\n"))


def _loosened(path: str, old: _Version, new: _Version, kept: set[str]) -> Iterator[Detection]:
    for name in dict.fromkeys(use.name for use in old.uses if use.live and use.name not in kept):
        line = next((use.line for use in new.uses if use.name == name), None)
        yield Detection(Detector.LOOSENED, path, "is switched off" if line else "is removed", line, name)
    if (old.mode, new.mode) == ("100755", "100644") and _is_git_hook(path) and new.uses:
        yield Detection(Detector.LOOSENED, path, "is no longer executable", None, new.uses[0].name)
    if new.all_hooks_off and not old.all_hooks_off and not old.uses:
        yield Detection(Detector.LOOSENED, path, "is switched off", None, "every hook of the agent")


def _reader(path: str) -> _Reader | None:
    if _host_reading(path):
        return _host_hooks
    if re.fullmatch(r"(\.(github|gitea|forgejo)/workflows/.*|\.circleci/config|\.gitlab-ci)\.ya?ml", path):
        return lambda _, text: _steps("the gate's step in CI", text)
    if re.fullmatch(r"package\.json|\.?simple-git-hooks\.\w+", path):
        return _script
    if re.fullmatch(r"(\.pre-commit-config|\.?lefthook(-local)?)\.ya?ml", path):
        return lambda _, text: _steps("the gate's commit hook", text)
    return _script if _is_git_hook(path) else None


def _host_reading(path: str) -> str:
    return next((host.title for host in known.HOSTS if re.fullmatch(host.hook_files, path)), "")


def _is_git_hook(path: str) -> bool:
    return path.endswith(("/pre-commit", "/pre-push"))


def _host_hooks(path: str, text: str) -> Iterator[_Use]:
    """A hook's event, and whether it is on, may be said by an object around it, before or after the command."""
    objects: list[dict[str, str]] = [{}]
    event, line, counted, hooks = "", 1, 0, []
    for token in re.finditer(_JSON_TOKEN, text):
        line, counted = line + text.count("\n", counted, token.start()), token.start()
        if token[0] == "{":
            objects.append({})
        elif token[0] == "}" and len(objects) > 1:
            objects.pop()
        elif token["event"]:
            event = token["event"]
        elif token["key"]:
            objects[-1][token["key"]] = token["value"]
        elif re.search(_HOOK, token[0]):
            hooks.append((event, line, objects[-3:]))
    host, all_off = _host_reading(path), re.search(_ALL_HOOKS_OFF, text)
    for event, line, around in hooks:
        live = not all_off and all(keys.get("enabled") != "false" for keys in around)
        trigger = next((keys["trigger"] for keys in around if "trigger" in keys), event)
        yield _Use(f"the gate's {trigger} hook for {host}", line, live)


def _script(_: str, text: str) -> Iterator[_Use]:
    reached = True
    for number, line in enumerate(text.split("\n"), 1):
        reached = reached and not re.fullmatch(r"exit( 0)?", line)
        if _calls_the_gate(line):
            yield _Use("the gate's commit hook", number, reached and not re.search(_RESULT_IGNORED, line))


def _steps(name: str, text: str) -> Iterator[_Use]:
    lines = text.split("\n")
    calls = [index for index, line in enumerate(lines) if _calls_the_gate(line) and "repo:" not in line]
    for index in calls[:50]:
        around = "\n".join(_governing(lines, index))
        yield _Use(name, index + 1, not re.search(_STEP_OFF, around) and not re.search(_RESULT_IGNORED, lines[index]))


def _calls_the_gate(line: str) -> bool:
    """Unless it only installs or names it. What follows the call may do either."""
    call = re.search(_GATE, line)
    return call is not None and not re.search(_PREPARES, line if line.endswith(":") else line[: call.end()])


def _governing(lines: list[str], index: int) -> Iterator[str]:
    """The YAML keys beside that line and beside each of its parents, such as those of its step and its job."""
    for step in (-1, 1):
        level = _depth(lines[index])
        for number in range(index if step < 0 else index + 1, -1 if step < 0 else len(lines), step):
            line = lines[number]
            if not line or _depth(line) > level:
                continue
            level = _depth(line)
            starts_item = line.lstrip().startswith("-")
            if not starts_item or step < 0:
                yield line
            if starts_item:
                level -= 1


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" -"))
