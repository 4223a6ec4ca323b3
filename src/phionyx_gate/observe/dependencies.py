"""Whether the packages that a change pins or begins to import are those that the tests run on."""

import json
import re
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from posixpath import basename, dirname

from phionyx_gate import known
from phionyx_gate.model.change import Change, ChangedFile, FileKind, Purpose
from phionyx_gate.model.ties import Unmet
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.observe.toolchains.python.interpreter import find_interpreter

MOST_FILES = 200
_PYTHON_PINS = re.compile(r"(requirements|constraints)[\w.-]*\.(txt|in)|pyproject\.toml|(uv|poetry|pdm)\.lock")
_NODE_PINS = ("package.json", "package-lock.json")
_MANIFESTS = ("*requirements*", "*pyproject.toml", "*setup.py", "*setup.cfg", "*Pipfile", "*.lock", "*package.json")
_PYTHON_IMPORT = re.compile(
    r"^[ \t]*(?:import[ \t]+(\w+)[\w.]*(?: as \w+)?[ \t]*(?:#.*)?$|from[ \t]+(\w+)[\w.]* import )", re.M
)
_NODE_IMPORT = re.compile(
    r"""(?:^import [^"'\n]*|^\} from |\b(?:require|import)\()["']((?:@\w[\w.-]*/)?\w[\w.-]*)["'/]""", re.M
)
_NODE_BUILT_IN = frozenset(
    """assert async_hooks buffer child_process cluster console crypto dgram diagnostics_channel dns events fs http http2
    https inspector module net os path perf_hooks process querystring readline repl stream string_decoder timers tls tty
    url util v8 vm worker_threads zlib bun""".split()  # noqa: SIM905
)
_NODE_SUFFIXES = known.JAVASCRIPT.suffixes


def unmet_dependencies(repo: Repository, change: Change) -> tuple[Unmet, ...]:
    files = [file for file in change.files if file.blob and (_is_manifest(file) or _is_product_code(file))][:MOST_FILES]
    sources = repo.read(blob for file in files for blob in (file.old_blob, file.blob) if blob)
    found: list[Unmet] = []
    for file in files:
        old, new = (sources.get(blob or "", b"").decode("utf-8-sig", "replace") for blob in (file.old_blob, file.blob))
        found += _pins(repo, file.path, old, new) if _is_manifest(file) else _imports(repo, change, file.path, old, new)
    return tuple(found)


def _is_manifest(file: ChangedFile) -> bool:
    return basename(file.path) in _NODE_PINS or bool(_PYTHON_PINS.fullmatch(basename(file.path)))


def _is_product_code(file: ChangedFile) -> bool:
    is_read = file.path.endswith((".py", *_NODE_SUFFIXES)) and file.kind is FileKind.SOURCE
    return is_read and file.purpose in (Purpose.PRODUCT, Purpose.MIGRATION)


def _pins(repo: Repository, path: str, old: str, new: str) -> Iterator[Unmet]:
    """A lock file also lists what other platforms need, so there only another version counts, and not a missing one."""
    is_node = basename(path) in _NODE_PINS
    read = _node_pins if is_node else _python_pins
    pinned = read(path, new).items() - read(path, old).items()
    packages = _python_packages(repo.root, path) if pinned and not is_node else {}
    for name, wanted in sorted(pinned):
        installed = _node_version(repo.root, path, name) if is_node else packages.get(name, "")
        is_met = installed and _satisfies(installed, _as_specifier(wanted) if is_node else wanted)
        if not is_met and (installed or "lock" not in basename(path)):
            yield Unmet(path, name, wanted or "any version", installed)


def _python_pins(path: str, text: str) -> dict[str, str]:
    lines = [line.partition(" #")[0].rstrip(" \\") for line in text.splitlines()]
    if path.endswith((".toml", ".lock")):
        lines = []
        with suppress(tomllib.TOMLDecodeError, KeyError, TypeError, AttributeError):
            data = tomllib.loads(text)
            # A project's own entry has the version of its source, which is what the tests import.
            own = {"editable", "virtual"}
            locked = [each for each in data.get("package", ()) if own.isdisjoint(each.get("source", ()))]
            counts = Counter(each["name"] for each in locked)
            once = [f"{each['name']}=={each['version']}" for each in locked if counts[each["name"]] == 1]
            lines = [*data.get("project", {}).get("dependencies", ()), *once]
    from packaging.requirements import InvalidRequirement, Requirement
    from packaging.utils import canonicalize_name

    pins: dict[str, str] = {}
    for line in lines:
        with suppress(InvalidRequirement, TypeError):
            pin = Requirement(line)
            pins |= {} if pin.marker else {str(canonicalize_name(pin.name)): str(pin.specifier)}
    return pins


def _node_pins(path: str, text: str) -> dict[str, str]:
    with suppress(ValueError, AttributeError, TypeError):
        data = json.loads(text)
        pins = {**data.get("dependencies", {}), **data.get("devDependencies", {})}
        if not path.endswith("package.json"):
            locked = data.get("packages", {}).items()
            pins = {key.removeprefix("node_modules/"): each.get("version", "") for key, each in locked}
        return {name: wanted for name, wanted in pins.items() if name and re.fullmatch(r"[~^]?\d+\.\d+\.\d+", wanted)}
    return {}


def _as_specifier(wanted: str) -> str:
    """npm's caret keeps the first number that is not 0, and its tilde the first two."""
    version = wanted.lstrip("^~")
    kept = 1 if wanted[0] == "^" and not version.startswith("0.") else 2
    return f">={version},=={'.'.join(version.split('.')[:kept])}.*" if wanted != version else f"=={version}"


def _satisfies(installed: str, specifier: str) -> bool:
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    with suppress(InvalidSpecifier, ValueError):
        return SpecifierSet(specifier).contains(installed, prereleases=True)
    return False


def _site_folders(root: Path, path: str) -> list[Path]:
    interpreter = find_interpreter(root, dirname(path))
    return [*interpreter.site_packages, *interpreter.reads] if interpreter.site_packages else []


def _python_packages(root: Path, path: str) -> dict[str, str]:
    from importlib.metadata import distributions

    from packaging.utils import canonicalize_name

    found = distributions(path=[str(folder) for folder in reversed(_site_folders(root, path))])
    return {canonicalize_name(each.name or ""): each.version for each in found}


def _node_version(root: Path, path: str, name: str) -> str:
    for folder in Path(path).parents:
        with suppress(OSError, ValueError, KeyError, TypeError):
            return str(json.loads((root / folder / "node_modules" / name / "package.json").read_bytes())["version"])
    return ""


def _imports(repo: Repository, change: Change, path: str, old: str, new: str) -> Iterator[Unmet]:
    is_python = path.endswith(".py")
    pattern, built_in = (_PYTHON_IMPORT, sys.stdlib_module_names) if is_python else (_NODE_IMPORT, _NODE_BUILT_IN)
    before, now = ({found[found.lastindex or 0] for found in pattern.finditer(text)} for text in (old, new))
    is_guarded = re.search(r"ImportError|ModuleNotFoundError", new)
    for name in sorted(now - before - built_in) if not is_guarded else ():
        is_installed = _is_importable(repo.root, path, name) if is_python else _node_version(repo.root, path, name)
        if not (is_installed or _is_known_to_the_project(repo, change, name)):
            yield Unmet(path, name)


def _is_importable(root: Path, path: str, name: str) -> bool:
    """Where the interpreter's packages cannot be found, any name may be among them."""
    folders = _site_folders(root, path)
    return not folders or any(
        any(folder.glob(pattern)) for folder in folders for pattern in (name, f"{name}.*", f"*_{name}_*")
    )


def _is_known_to_the_project(repo: Repository, change: Change, name: str) -> bool:
    """It is one of its own modules, a manifest declares it, or the base imported it already."""
    if any(re.search(rf"(^|/){re.escape(name)}[./]", path) for path in repo.entries(change.tree)):
        return True
    spellings = {name, name.replace("_", "-")}
    return bool(
        repo.grep(change.tree, spellings, _MANIFESTS) or repo.grep(change.base.tree, [name], ["*.py", "*.[jt]s"])
    )
