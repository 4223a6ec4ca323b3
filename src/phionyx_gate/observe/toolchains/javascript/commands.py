"""The command line of a run: the project's own flags, less those that watch, write or report, and ours."""

import posixpath
import re
import shlex
from pathlib import Path

from phionyx_gate import known
from phionyx_gate.observe.paths import relative, within
from phionyx_gate.observe.toolchains.javascript.scripts import RunnerCall
from phionyx_gate.observe.toolchains.job import SuiteJob

# Files that bear on every test without being imported by any.
_AMBIENT = re.compile(r"config|setup|teardown|environment|__mocks__|(^|/)\.\w+rc", re.I)
_PLAIN_VALUE = re.compile(r"\d+|true|false")
_MOST_PATHS = 200


def choose_files(job: SuiteJob, call: RunnerCall) -> list[str] | None:
    """The wanted test files, or else the changed files that they import, from the project's folder.

    Empty for all, where the runner cannot be held to them. None when no wanted file exists in this tree.
    """
    request = job.request
    asked = request.files if request.files is not None else request.related_to
    if not asked or len(asked) > _MOST_PATHS or not all(within(path, job.path) for path in asked):
        return []
    paths = [relative(path, job.path) for path in asked if (job.workspace.copy / path).exists()]
    if request.files is None:
        imports_tell = len(paths) == len(asked) and not any(map(_AMBIENT.search, paths))
        able = imports_tell and bool(call.tool.by_imports) and _takes_paths(call)
    elif not paths:
        return None
    elif call.tool.by_paths:
        able = _takes_paths(call)
    else:
        # A test may be named after a module that several test files share, and a build may run it under another name.
        able = not call.before and all(re.search("test|spec", posixpath.basename(path)) for path in paths)
    return paths if able and all(path.endswith(known.JAVASCRIPT.suffixes) for path in paths) else []


def command_line(job: SuiteJob, call: RunnerCall, paths: list[str], trace: bool, **places: Path) -> str:
    tool = call.tool
    paths = [f"./{path}" if path.startswith("-") else path for path in paths]
    words = {name: shlex.quote(str(place)) for name, place in places.items()}
    words |= {"paths": shlex.join(paths), "patterns": shlex.join(map(re.escape, paths))}
    narrowed = tool.by_imports if job.request.files is None else tool.by_paths
    line = tool.line.format(
        node=" ".join(call.node_options),
        own=" ".join(_kept(call)),
        files=(narrowed if paths else tool.all_files).format(**words),
        coverage=(tool.traced if trace else tool.untraced).format(**words),
        **words,
    )
    return " ".join([*([call.before, "&&"] if call.before else []), *call.prefix, line])


def _takes_paths(call: RunnerCall) -> bool:
    """Whether paths of ours would narrow the run. Beside the script's own, they would widen it."""
    words = _kept(call)
    pairs = zip(["", *words], words, strict=False)
    return all(word.startswith("-") or re.fullmatch(call.tool.valued, before) for before, word in pairs)


def _kept(call: RunnerCall) -> list[str]:
    tool = call.tool
    kept = []
    dropped = ""
    for word in call.arguments:
        is_its_value = re.fullmatch(tool.dropped_with_value, dropped) or (dropped and _PLAIN_VALUE.fullmatch(word))
        if is_its_value and not word.startswith("-"):
            dropped = ""
        elif re.fullmatch(f"{tool.dropped}|{tool.dropped_with_value}", word.partition("=")[0]):
            dropped = "" if "=" in word else word
        else:
            dropped = ""
            kept.append(word)
    return kept
