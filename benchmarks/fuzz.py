"""Fuzzes one of our parsers with atheris: `python benchmarks/fuzz.py TARGET [SECONDS]`.

A finding is any exception but GateError, or time that grows faster than the input. Each kind is printed once, with
its input. Everything happens in a temporary folder, unless FUZZ_CORPUS names a folder to keep the corpus in.
"""

import gc
import inspect
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import atheris

from phionyx_gate import gate
from phionyx_gate.claims import declaration
from phionyx_gate.claims.prose.reader import read_statement
from phionyx_gate.gate.context import Context
from phionyx_gate.hosts.adapters import transcript
from phionyx_gate.hosts.adapters.host import adapter, all_hosts
from phionyx_gate.hosts.calls import lose_call, note_call
from phionyx_gate.hosts.setup import jsonc, settings
from phionyx_gate.hosts.setup.wiring import files_of
from phionyx_gate.ledger.canonical import digest
from phionyx_gate.ledger.keys import Signer
from phionyx_gate.masking import mask
from phionyx_gate.model.errors import GateError
from phionyx_gate.observe.sandbox.workspace import Exit
from phionyx_gate.observe.source.lookups.causal import read_links
from phionyx_gate.observe.toolchains.cargo import libtest
from phionyx_gate.observe.toolchains.fingerprint import failure_of
from phionyx_gate.observe.toolchains.folder import Folder
from phionyx_gate.observe.toolchains.go import events as go_events
from phionyx_gate.observe.toolchains.go.packages import GoPackage
from phionyx_gate.observe.toolchains.javascript import report as javascript_report
from phionyx_gate.observe.toolchains.junit import read_junit
from phionyx_gate.observe.toolchains.python import events as python_events
from phionyx_gate.reports.markdown import replay_markdown
from phionyx_gate.reports.receipt import page
from phionyx_gate.reports.replay import replay_file
from phionyx_gate.reports.timeline import replay_lines
from phionyx_gate.sessions.activity.names import mentioned

ROOT = Path(tempfile.mkdtemp(prefix="fuzz-")).resolve() / "shop"
FOLDER = Folder(SimpleNamespace(root=ROOT, copy=ROOT))
ODD = [None, True, -1, 0.5, 10**400, "", "\0", "\ud800", "../x", "9" * 5000, [], [[]], [1, "a"], {}, {"a": []}]
FILLERS = [" ", "\n", "\\n", '\\"', "-", "1"]
TARGETS: dict[str, tuple[Callable[[str], object], list[str]]] = {}
FINDINGS: set[str] = set()


def target(*seeds: str | list[object]) -> Callable[[Callable[[str], object]], None]:
    """A seed is a text, or the values of a JSON Lines file."""
    texts = [seed if isinstance(seed, str) else lines_of(seed) for seed in seeds]
    return lambda read: TARGETS.update({read.__name__: (read, texts)})


def lines_of(values: list[Any]) -> str:
    return "".join(json.dumps(value) + "\n" for value in values)


def values_in(text: str) -> Iterator[Any]:
    for line in text.split("\n"):
        with suppress(ValueError, RecursionError):
            yield json.loads(line)


def saved(text: str) -> Path:
    path = ROOT.with_name("input")
    path.write_bytes(text.encode(errors="replace"))
    return path


@cache
def context() -> Context:
    return Context(gate.Caller(ROOT))


@target(
    "Fixed `total()` in src/cart.py, and all 1,204 tests pass (3/3 new). I didn't run mypy; committed as 1a2b3c4.",
    "## Changes\n- [x] fix(cart): skip test_a, which was failing before\n\n> “done”\n```\n2 failed\n```\n<b>ok</b>",
    "| Check | Passed |\n|---|---|\n| lint ✅ | 12 |\n<!-- no errors --> [see](a) ~~not~~ 'it' works, doesn't it?",
    "Der Fehler ist behoben, und alle 12 Tests bestehen. 修复了错误。 token=abc123 https://a:b@c",
)
def prose(text: str) -> None:
    read_statement(text)
    read_statement(text, declared=True)
    mask(text)


@target("src/cart.py::Cart.total(), ['src\\cart.py:2'; src.cart.Cart]\n**/*.py#L1-2 -> `total` → test_a[1,2]: why")
def path(text: str) -> None:
    context().declared.resolve_all(text)
    declaration.read_declaration("Fixed it", text)
    read_links(text, context().declared)
    declaration.evidence_type(text)


@target(
    [{"tool_name": "Grep", "tool_input": {"path": "src"}, "tool_response": {"a": ["cart.py:1"]}, "prompt": '@"a" @b'}],
    [{"tool_name": "apply_patch", "tool_input": {"input": "*** Add File: a", "workdir": "src"}, "session_id": "s"}],
    [{"hook_event_name": "stop", "type": "gemini", "content": "Done.", "prompt_response": "Done.", "status": "error"}],
)
def hook(text: str) -> None:
    """All that is read from a payload. The flow itself would run git and tests in whatever folder it names."""
    lose_call(text.encode(errors="replace"))
    where = {"cwd": str(ROOT), "transcript_path": str(saved(text))}
    for payload in (value for value in values_in(text) if isinstance(value, dict)):
        for host in (kind(payload | where) for kind in all_hosts() if kind.events):
            host.event(), host.is_new(), host.is_notice(), host.last_reply(host.message() or "")
            mentioned(host.text("prompt"), host.folder())
            note_call(host)


@target("cd src && A=1 timeout 5 python3 -m pytest 2>&1 | tee 'a b' # c\ncat *.py <<E\nx\nE\n(rg \"$a\" {b,c}) > d")
def shell(text: str) -> None:
    call = {"tool_name": "Bash", "tool_input": {"command": text.replace("/", "")}, "tool_response": text}
    note_call(adapter("claude")(call | {"cwd": str(ROOT)}))


@target()
def chain(text: str) -> None:
    """As it is, and signed anew, as another producer whose key was given might write it."""
    records, signer = list(values_in(text)), Signer()
    for record in records:
        with suppress(ValueError, LookupError, TypeError):
            record["integrity"] = {key: record["integrity"][key] for key in ("previous", "canonical_json")}
            signature = {"alg": "Ed25519", "value": signer.sign(current := digest(record))}
            record["integrity"] |= {"current": current, "signature": signature}
    for version in (text, lines_of(records)):
        replay = replay_file(saved(version))
        replay_markdown(replay), page(replay), list(replay_lines(replay))


@target(
    [
        {"event": "start", "id": "a.py::t", "sites": [["src/cart.py", 2]]},
        {"event": "result", "id": "a.py::t", "outcome": "failed", "path": "a", "place": ["a", 1], "coverage": [0]},
        {"event": "shared", "file": "a.py", "coverage": [0]},
        {"event": "memoised", "coverage": [0]},
        {"event": "left_out", "ids": ["a.py::u"]},
        {"event": "end", "problem": "x"},
    ]
)
def python(text: str) -> None:
    list(map(failure_of, python_events.read_report(saved(text), Exit(1, text), "").results))


@target(
    '<?xml version="1.0" encoding="utf-8"?><testsuite file="a"><testcase classname="src.cart.Cart$A" name="t">'
    '<failure type="NameError" message="at 0x1f in /tmp/a/b.c">src/cart.py:2: x (cart.py:2)</failure></testcase>'
    '<testcase name="src.cart"><error>E  KeyError: a\n File "src/cart.py", line 2</error><skipped/></testcase>'
    "</testsuite>"
)
def junit(text: str) -> None:
    list(map(failure_of, read_junit(FOLDER, [saved(text)])[0]))


@target("src/cart.py:2:1: error: a\nsrc/cart.py(1,2): b\n --> src/cart.py:1:1\nsrc/cart.py\n  1:2  c\n\x1b[1mError: d")
def output(text: str) -> None:
    list(map(failure_of, FOLDER.by_exit_code(Exit(1, text)).results))


@target(
    [
        {"Package": "p", "Action": "run", "Test": "TestA/b"},
        {"Package": "p", "Action": "output", "Test": "TestA/b", "Output": "  a.go:2: Error: x\n src/cart.py:1\n"},
        {"Package": "p", "Action": "fail", "Test": "TestA/b", "Elapsed": 0.1},
        {"Package": "p", "Action": "output", "Output": "panic: y [recovered]\n"},
        {"Package": "p", "Action": "fail"},
    ],
    "# p [p.test]\nsrc/cart.py:1:2: undefined: a\nFAIL\tp [build failed]\n",
)
def go(text: str) -> None:
    package = GoPackage("p", "", ("a_test.go",), {}, frozenset("p"), frozenset(), False)
    progress, compiler = go_events.read_events(text)
    failure_of(go_events.package_failure(FOLDER, package, progress["p"], compiler))
    list(map(failure_of, go_events.results_of(FOLDER, package, progress["p"])))


@target(
    "running 2 tests\ntest a::b ... FAILED\ntest src/cart.py - c (line 3) - compile ... ok\n\nfailures:\n\n"
    "---- a::b stdout ----\npanicked at src/cart.py:2:1:\nno\nnote: run with\n\nfailures:\n    a::b\n\n"
    "test result: FAILED. 1 passed\n"
)
def cargo(text: str) -> None:
    libtest.is_whole(text)
    list(map(failure_of, libtest.read_results(FOLDER, libtest.Binary("src/cart.py", ""), text)))


@target(
    [
        {"kind": "test", "file": "src/cart.py", "state": "failed", "titles": ["total"], "line": 2, "milliseconds": 1},
        {"kind": "file", "file": "a", "state": "failed", "message": "SyntaxError: src/cart.py: a (1:2)\n+ b\n 1 |"},
        {"kind": "file", "file": "b", "state": "failed", "stack": "Error: a\n  at b (src/cart.py:2:1)"},
        {"kind": "reach", "file": "src/cart.py", "sites": [["src/cart.py", 1]], "opaque": False},
        {"kind": "end"},
    ]
)
def javascript(text: str) -> None:
    list(map(failure_of, javascript_report.read_report(FOLDER, javascript_report.records_in(text)).results))


@target(
    '\ufeff// a\r\n{\r\n\t"hooks": {"Stop": [{"hooks": [{"command": "a\\"//"},]}], /* b */},\n"mcpServers": {} // c\n}',
    [{"hooks": {"Stop": [{"command": "a"}]}, "mcpServers": {"a": {"args": []}}, "version": 1}],
    '# a\n[mcp_servers.a]\ncommand = "b"\n',
)
def setting(text: str) -> None:
    for file in (file for host in all_hosts() for file in files_of(host, ROOT)):
        try:
            settings.parse(text, file)
        except (ValueError, RecursionError):
            continue
        # `init` leaves a file alone on these. What it does write must still parse, and must come out again.
        with suppress(ValueError, RecursionError):
            edited = settings.installed(text, file)
            try:
                assert settings.installed(edited, file) == edited
                if file.path.suffix == ".json":
                    jsonc.loads(settings.removed(edited, file))
            except ValueError as error:
                raise AssertionError("the edited file does not parse") from error


def lay_out() -> None:
    """A repository with one change, and one verdict on it."""
    for name in [name for name in os.environ if name.startswith(("PHIONYX_", "GIT_"))]:
        del os.environ[name]
    os.environ["HOME"] = str(ROOT.parent)
    transcript.wait_until = lambda *_: None  # No host is still writing it.
    (ROOT / "src").mkdir(parents=True)
    (ROOT / "src/cart.py").write_text("class Cart:\n    def total(self):\n        return 1\n")
    subprocess.run(["git", "init", "-q", ROOT], check=True)
    gate.verify_claim("Fixed it. 2 tests fail.", affected="src/cart.py", run=False, caller=gate.Caller(ROOT))
    TARGETS["chain"][1].append(context().chain.path.read_text())


def found(kind: str, text: str) -> None:
    if kind not in FINDINGS:
        FINDINGS.add(kind)
        print(f"FINDING {kind}: {text!a}", flush=True)


def timed(read: Callable[[str], object], text: str) -> float:
    start = time.process_time()
    try:
        read(text)
    except GateError:
        pass
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        place = [frame for frame in frames if "phionyx_gate" in frame.filename or frame is frames[0]][-1]
        found(f"{type(error).__name__} at {'/'.join(Path(place.filename).parts[-2:])}:{place.lineno}", text)
    return time.process_time() - start


def stretch(read: Callable[[str], object], texts: list[str], seconds: float) -> int:
    """Repeats a piece of an input in its place. Eight times the length may take three times that much longer."""
    tried, deadline = 0, time.process_time() + seconds
    while time.process_time() < deadline:
        text, tried = random.choice(texts), tried + 1
        start = random.randrange(len(text))
        piece = text[start : start + random.choice([1, 1, 2, 4, 12, 60])]
        piece = random.choice(FILLERS) if tried % 4 == 0 else piece
        short, long = (text[:start] + piece * (size // len(piece)) + text[start:] for size in (2000, 16_000))
        if (taken := timed(read, long)) > 0.1 and taken > 24 * timed(read, short):
            found(f"slow on many {piece!a} after", text[:start][-40:])
    return tried


def reshaped(value: Any) -> Any:
    """With one member, at any depth, dropped or replaced. Mutating bytes would rarely leave valid JSON."""
    if value and isinstance(value, dict | list) and random.random() < 0.9:
        key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = reshaped(value[key])
        if random.random() < 0.05:
            del value[key]
        return value
    if isinstance(value, str) and random.random() < 0.6:
        return atheris.Mutate(value.encode(errors="replace"), len(value) + 100).decode(errors="replace")
    return json.loads(json.dumps(random.choice(ODD)))


def mutate(data: bytes, limit: int, seed: int) -> bytes:
    values = list(values_in(data.decode(errors="replace"))) if seed % 4 else []
    if not values:
        return atheris.Mutate(data, limit)
    index = random.randrange(len(values))
    values[index] = reshaped(values[index])
    return lines_of(values).encode()[:limit]


def main(name: str, seconds: float) -> None:
    lay_out()
    read, seeds = TARGETS[name]
    corpus = Path(os.environ.get("FUZZ_CORPUS", ROOT.parent), name)
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_text(seed, encoding="utf-8")
    stretched, executions = stretch(read, seeds, seconds / 3), 0
    for each in gc.get_objects():
        if inspect.isfunction(each) and "phionyx_gate" in each.__code__.co_filename:
            atheris.instrument_func(each)
    deadline = time.process_time() + seconds * 2 / 3

    def execute(data: bytes) -> None:
        nonlocal executions
        executions += 1
        timed(read, data.decode(errors="surrogateescape"))
        if time.process_time() > deadline:
            print(f"{name}: {executions} executions, {stretched} stretched, {len(FINDINGS)} findings", flush=True)
            shutil.rmtree(ROOT.parent)
            # libFuzzer never returns, and takes an exception for a crash.
            os._exit(bool(FINDINGS))

    options = ["-verbosity=0", "-max_len=12000", "-timeout=20", f"-artifact_prefix={ROOT.parent}/"]
    atheris.Setup([sys.argv[0], *options, str(corpus)], execute, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3) or sys.argv[1] not in TARGETS:
        ROOT.parent.rmdir()
        sys.exit(f"Usage: python benchmarks/fuzz.py {'|'.join(TARGETS)} [SECONDS]")
    main(sys.argv[1], float(sys.argv[2]) if len(sys.argv) == 3 else 45)
