"""Reads the policy from the base commit, and lets uncommitted edits tighten it and no more."""

import functools
import os
import posixpath
import re
import tomllib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from enum import StrEnum
from typing import Any

from phionyx_gate import files, places
from phionyx_gate.model.change import Detection, Detector
from phionyx_gate.model.decision import Assurance
from phionyx_gate.model.errors import GateError
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.policy import Isolation, Mode, Policy, Severity
from phionyx_gate.places import POLICY_FILES

_DOCS = "docs/policy.md"
_TABLES = ("thresholds", "rules", "tests", "checks", "app")
_TIGHTEN_AT_ONCE = ("mode", "min_assurance", "ask_for_proof", "read_prompts", "thresholds.", "rules.")
_OUR_TABLE = re.compile(r"""tool["'\s]*\.["'\s]*phionyx(?![\w-])|^\s*phionyx\s*[.=]\s*[{a-z]""", re.I | re.M)
_NEAR_MISS = re.compile(r"[._]?phionyx([-_.]?gate)?\.(toml(\.txt)?|tml|ini|cfg|conf)", re.I)

Settings = dict[str, Any]
"""Checked values by dotted key, as in `thresholds.deploy`."""
Schema = Mapping[str, Callable[[object], object]]
"""For each key, what checks a value. It raises ValueError with what the value must be."""


@frozen
class EffectivePolicy:
    policy: Policy
    waiting: tuple[Detection, ...] = ()
    """Each uncommitted edit that would weaken the gate."""
    pending: tuple[str, ...] = ()
    """The other keys that wait for a commit."""


def read_policy(
    base: Mapping[str, bytes], current: Mapping[str, bytes], rules: Mapping[str, Severity]
) -> EffectivePolicy:
    """`base` and `current` hold the POLICY_FILES by name, and `rules` each rule's default severity."""
    schema = _schema(rules)
    new_file, edited, errors = _project(current, schema)
    if errors:
        raise errors[0]
    # The working tree is sound, so a fault in the base is mended there. The base's sound keys still hold.
    old_file, committed, _ = (new_file, edited, errors) if base == current else _project(base, schema)
    defaults = {key: schema[key](value) for key, value in _flatten(_shipped()) if key in schema}
    implied = defaults | {f"rules.{name}": severity for name, severity in rules.items()}
    settings = defaults | committed
    waiting, pending = [], []
    for key in sorted(committed.keys() | edited.keys()):
        old, new = committed.get(key, implied.get(key)), edited.get(key, implied.get(key))
        gain = _strictness(key, new) - _strictness(key, old)
        if gain < 0:
            detail = f"would go from {_shown(old)} to {_shown(new)}, which takes effect once it is committed"
            waiting.append(Detection(Detector.LOOSENED, new_file or old_file, detail, name=key))
        elif gain > 0 and key.startswith(_TIGHTEN_AT_ONCE):
            settings[key] = edited.get(key, defaults.get(key))
        elif old != new:
            pending.append(key)
    return EffectivePolicy(_policy(settings | _personal(settings, schema)), tuple(waiting), tuple(pending))


def check_file_names(names: Collection[str]) -> None:
    """Of the files at the project's root, one of which may be meant as the policy and never be read."""
    own = POLICY_FILES[0]
    for name in filter(_NEAR_MISS.fullmatch, () if own in names else sorted(names)):
        raise GateError(f"{name} is not read", f"{name} must be named {own}", f"Rename it to {own}.", _DOCS)


def _policy(settings: Settings) -> Policy:
    def table(name: str) -> dict[str, Any]:
        rows = sorted((key, value) for key, value in settings.items() if value is not None)
        return {key.removeprefix(f"{name}."): value for key, value in rows if key.startswith(f"{name}.")}

    return Policy(
        **{key: value for key, value in settings.items() if "." not in key},
        thresholds=table("thresholds"),
        weights=dict(_shipped()["weights"]),
        rules=table("rules"),
        test_command=settings.get("tests.command"),
        junit=settings.get("tests.junit"),
        test_paths=settings.get("tests.paths", ()),
        test_setup=settings.get("tests.setup"),
        test_teardown=settings.get("tests.teardown"),
        flaky=settings.get("tests.flaky", ()),
        checks=table("checks"),
        app_start=settings.get("app.start"),
        app_visit=settings.get("app.visit", ("/",) if "app.start" in settings else ()),
    )


def _strictness(key: str, value: Any) -> float:
    """Higher is stricter, and 0 for keys that have no such order. The model lists each enum from lax to strict."""
    if isinstance(value, StrEnum):
        return list(type(value)).index(value)
    if key == "network":
        return not value
    if key == "tests.flaky":
        return -len(value or ())
    return float(value) if key.startswith("thresholds.") or key in ("ask_for_proof", "read_prompts") else 0


def _personal(settings: Settings, schema: Schema) -> Settings:
    """What the user's own file and environment set."""
    found: Settings = {}
    path = os.path.join(places.home(), "config.toml")
    if not places.in_ci() and os.path.isfile(path):
        with files.explained(f"{path} cannot be read", "Make it readable.", _DOCS), open(path, "rb") as file:
            document = _parse(path, file.read())
        found, errors = _check(path, document, {key: schema[key] for key in ("mode", "run_ahead")})
        if errors:
            raise errors[0]
    asked = _spelling(os.environ.get("PHIONYX_SANDBOX", ""))
    if asked not in ("", "auto", "copy"):
        why = f"it is {asked!r}, and can only be 'copy' or 'auto'"
        raise GateError("PHIONYX_SANDBOX is not valid", why, "Set it to `copy`, or unset it.", _DOCS)
    if asked == "copy" and settings["sandbox"] is Isolation.AUTO:
        found["sandbox"] = Isolation.COPY
    return found


def _project(contents: Mapping[str, bytes], schema: Schema) -> tuple[str, Settings, list[GateError]]:
    """The file that holds the policy, its sound settings, and its faults."""
    own, shared = POLICY_FILES
    name = own if own in contents else shared
    data = contents.get(name, b"")
    if name == shared and not _OUR_TABLE.search(_text(data, "replace")):
        return "", {}, []
    try:
        document = _parse(name, data)
    except GateError as error:
        return name, {}, [error]
    tools = _member(document, "tool")
    table = _member(tools, "phionyx") if isinstance(tools, dict) else None
    if name == own and (table is None or len(document) > 1):
        table = document
    if not isinstance(table, dict | None):
        return name, {}, [_invalid(name, "`tool.phionyx` must be a table", "Write it as [tool.phionyx].")]
    return name, *_check(name, table or {}, schema)


def _check(name: str, document: Mapping[str, Any], schema: Schema) -> tuple[Settings, list[GateError]]:
    known = {_spelling(key): key for key in schema}
    settings: Settings = {}
    errors = []
    for typed, value in _flatten(document):
        named_check = "checks.lint" in schema and typed.lower().startswith("checks.")
        key = typed.lower() if named_check else known.get(_spelling(typed))
        if key is None:
            errors.append(_unknown(name, typed, schema))
        elif key in settings:
            errors.append(_invalid(name, f"`{key}` is set twice, in two spellings", "Remove one of them."))
        else:
            try:
                settings[key] = (_command if named_check else schema[key])(value)
            except ValueError as wanted:
                errors.append(_invalid(name, f"`{key}` is {_shown(value)}", f"Make it {wanted}."))
    if "app.visit" in settings and "app.start" not in settings:
        errors.append(_invalid(name, "`app.visit` is set without `app.start`", "Add the command that starts it."))
    return settings, errors


def _flatten(document: Mapping[str, Any]) -> Iterator[tuple[str, object]]:
    for key, value in document.items():
        if isinstance(value, dict) and (value or _spelling(key) in _TABLES):
            yield from ((f"{key}.{inner}", item) for inner, item in value.items())
        else:
            yield key, value


def _unknown(name: str, typed: str, keys: Iterable[str]) -> GateError:
    from difflib import SequenceMatcher

    if _spelling(typed) in _TABLES and name in POLICY_FILES:
        return _invalid(name, f"`{typed}` must be a table", f"Write [{_spelling(typed)}], with its keys below it.")

    def likeness(key: str) -> tuple[float, float]:
        # The last part counts first, so that a key under the wrong table is found too.
        ours, theirs = _spelling(key), _spelling(typed)[:100]
        last = SequenceMatcher(None, ours.split(".")[-1], theirs.split(".")[-1]).ratio()
        return last, SequenceMatcher(None, ours, theirs).ratio()

    nearest = max(keys, key=likeness)
    place = " It goes above the first table." if "." in typed and "." not in nearest else ""
    kind = "rule" if _spelling(typed).startswith("rules.") else "key"
    return _invalid(name, f"it has the unknown {kind} `{typed[:100]}`", f"Did you mean `{nearest}`?{place}")


def _invalid(name: str, why: str, fix: str) -> GateError:
    return GateError(f"The policy in {name} is not valid", why, fix, _DOCS)


def _parse(name: str, data: bytes) -> dict[str, Any]:
    try:
        return tomllib.loads(_text(data))
    except UnicodeDecodeError as error:
        raise _invalid(name, f"byte {error.start} is not {error.encoding}", "Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        fix = 'Mend it there. Text goes in straight quotes, as in mode = "enforce", and true and false in lower case.'
        raise _invalid(name, f"it is not TOML: {error}", fix) from None


def _text(data: bytes, errors: str = "strict") -> str:
    # Settings pasted from a web page come with no-break spaces.
    return re.sub(r"\r\n?", "\n", files.decode(data, errors)).replace("\xa0", " ")


def _member(table: Mapping[str, Any], name: str) -> Any:
    return next((value for key, value in table.items() if _spelling(key) == name), None)


def _spelling(word: str) -> str:
    return word.strip().lower().replace("-", "_")


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:g}" if isinstance(value, float) else repr(str(value) if isinstance(value, str) else value)[:100]


@functools.cache
def _shipped() -> dict[str, Any]:
    with open(places.shipped("data/defaults.toml"), "rb") as file:
        return tomllib.load(file)


def _schema(rules: Iterable[str]) -> Schema:
    seconds = _number(0.001, 24 * 3600, "a number of seconds above 0, up to 86400")
    return {
        "mode": _one_of(Mode),
        "min_assurance": _one_of(Assurance),
        "timeout": seconds,
        "background_timeout": seconds,
        "wait": _number(0, 20, "a number of seconds from 0 to 20"),
        "ask_for_proof": _flag,
        "read_prompts": _flag,
        "run_ahead": _flag,
        "sandbox": _one_of(Isolation),
        "network": _flag,
        **{f"thresholds.{name}": _number(0, 1, "a number from 0 to 1") for name in _shipped()["thresholds"]},
        **{f"rules.{name}": _one_of(Severity) for name in rules},
        "tests.command": _command,
        "tests.junit": _path,
        "tests.paths": _list_of(_path),
        "tests.setup": _command,
        "tests.teardown": _command,
        "tests.flaky": _list_of(_test_id),
        "checks.lint": _command,
        "app.start": _command,
        "app.visit": _list_of(_address),
    }


def _one_of(kind: type[StrEnum]) -> Callable[[object], StrEnum]:
    def check(value: object) -> StrEnum:
        if isinstance(value, str) and _spelling(value) in list(kind):
            return kind(_spelling(value))
        raise ValueError("one of " + ", ".join(f'"{member}"' for member in kind))

    return check


def _list_of(check: Callable[[object], str]) -> Callable[[object], tuple[str, ...]]:
    return lambda value: tuple(map(check, value if isinstance(value, list) else [value]))


def _test_id(value: object) -> str:
    if isinstance(value, str) and value.strip():
        path, separator, name = value.strip().partition("::")
        return _path(path) + separator + name
    raise ValueError('a test\'s id in quotes, such as "tests/test_hooks.py::test_race"')


def _address(value: object) -> str:
    if isinstance(value, str) and re.fullmatch(r"/(?!/)\S*", value.strip()) and value.isprintable():
        return value.strip()
    raise ValueError('a list of paths without a host, such as ["/", "/api/notes"]')


def _number(lowest: float, highest: float, wanted: str) -> Callable[[object], float]:
    def check(value: object) -> float:
        if isinstance(value, int | float) and not isinstance(value, bool) and lowest <= value <= highest:
            return float(value)
        raise ValueError(f"{wanted}, without quotes")

    return check


def _flag(value: object) -> bool:
    if isinstance(value, bool):
        return value
    raise ValueError("true or false, without quotes")


def _command(value: object) -> str:
    if isinstance(value, str) and value.strip() and "\0" not in value:
        return value.strip()
    raise ValueError('a shell command in one string, such as "make test"')


def _path(value: object) -> str:
    if isinstance(value, str) and value.strip() and "\0" not in value:
        path = posixpath.normpath(value.strip().replace("\\", "/"))
        if path.split("/")[0] not in ("", ".."):
            return path
    raise ValueError("a path inside the project, from its root and in quotes")
