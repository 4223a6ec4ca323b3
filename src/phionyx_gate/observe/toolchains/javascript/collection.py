"""The files in which Vitest, Jest, Mocha, Bun and `node --test` look for tests. Only literal settings are seen."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import filter as matching

from phionyx_gate.observe.paths import within
from phionyx_gate.observe.source.tree import Tree
from phionyx_gate.observe.toolchains.javascript import globs
from phionyx_gate.observe.toolchains.javascript.package import Package
from phionyx_gate.observe.toolchains.toolchain import Collection

_OWN_CONFIGS = ("vitest.config.*", "jest.config.*", ".mocharc*")
_CONFIGS = ("package.json", "vite.config.*", "vitest.*", "jest.config.*", ".mocharc*", "bunfig.toml")
# Each setting by the end of its path of keys.
_GLOBS = re.compile(r"(.*\.)?(test\.include|typecheck\.include|testMatch|spec)")
_PATTERNS = r"(.*\.)?testRegex"
_SETUP = r"(.*\.)?(setupFiles|setupFilesAfterEnv|globalSetup|globalTeardown)"

_TOKEN = re.compile(
    r"""(?P<key>[\w$]+|"[\w$]+"|'[\w$]+')\s*:|(?P<string>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`)"""
    r"|//.*|/\*[\s\S]*?\*/|[\w$]+|[{}\[\],]"
)
_YAML_SPEC = r"(?m)^spec:(.*(?:\n[ \t]*- .*)*)"
_DEFINES_TESTS = r"""(?<![\w.])(it|test|describe|suite|specify)(\.each\b|(\.\w+)*\(\s*["'`])"""


def read(folder: Tree) -> Iterator[Collection]:
    """A pattern may take in the product's own files, so a file counts only if it does define tests."""
    names = sorted(name for config in _CONFIGS for name in matching(folder.names, config))
    settings = [setting for name in names for setting in _settings(name, folder.text(name))]
    wanted = [_from_root(value) for key, value in settings if _GLOBS.fullmatch(key)]
    for call in Package.read(folder.text("package.json")).invocations:
        paths = [_from_root(word.strip("'\"")) for word in call.arguments if not word.startswith("-")]
        wanted += [*paths, *call.tool.collects]
    patterns = [value for key, value in settings if re.fullmatch(_PATTERNS, key)]
    setup = {_from_root(value) for key, value in settings if re.fullmatch(_SETUP, key)}

    def collects(path: str) -> bool:
        named = any(within(path, it) or globs.matches(path, it) for it in wanted)
        return (named or any(_searches(it, path) for it in patterns)) and bool(
            re.search(_DEFINES_TESTS, folder.text(path))
        )

    if wanted or patterns or setup:
        yield Collection(collects, supports=lambda path: not setup.isdisjoint((path, posixpath.splitext(path)[0])))


def may_have_tests(folder: Tree, package: Package) -> bool:
    """No file is named as a test, but its runner is told where to look, perhaps in ways that only it can follow."""
    is_configured = any(matching(folder.names, config) for config in _OWN_CONFIGS) or any(read(folder))
    return package.has_own_command or (package.runs_tests and is_configured)


def _settings(name: str, text: str) -> Iterator[tuple[str, str]]:
    """Each string of a JavaScript or JSON file, with the dotted path of the keys that it stands under."""
    if name.endswith((".yml", ".yaml")):
        yield from (
            ("spec", word) for value in re.findall(_YAML_SPEC, text) for word in re.findall(r"[^\s'\"]{2,}", value)
        )
        return
    outer: list[str] = []
    key = ""
    for token in _TOKEN.finditer(text):
        if token["key"]:
            key = token["key"].strip("'\"")
        elif token["string"]:
            yield ".".join(filter(None, (*outer, key))), token["string"][1:-1].replace("\\\\", "\\")
        elif token[0] in ("{", "["):
            outer, key = [*outer, key], ""
        elif token[0] in ("}", "]", ","):
            outer, key = outer if token[0] == "," else outer[:-1], ""


def _from_root(path: str) -> str:
    return posixpath.normpath(path.removeprefix("<rootDir>/"))


def _searches(pattern: str, path: str) -> bool:
    try:
        return bool(re.search(pattern, f"/{path}"))
    except re.error:
        return False
