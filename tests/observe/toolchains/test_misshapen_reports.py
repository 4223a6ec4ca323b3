"""Tests can print, or write into a report, anything at all. None of it may crash the reader or count as a pass."""

import json
from types import SimpleNamespace

import pytest

from phionyx_gate.model.runs import Outcome
from phionyx_gate.observe.sandbox.workspace import Exit
from phionyx_gate.observe.toolchains.cargo import libtest
from phionyx_gate.observe.toolchains.folder import Folder
from phionyx_gate.observe.toolchains.go.events import read_events, results_of
from phionyx_gate.observe.toolchains.go.packages import GoPackage
from phionyx_gate.observe.toolchains.javascript import report as javascript
from phionyx_gate.observe.toolchains.junit import read_junit
from phionyx_gate.observe.toolchains.protocol import Ending
from phionyx_gate.observe.toolchains.python import events as python

TOO_DEEP = "[" * 100_000


@pytest.fixture
def folder(tmp_path):
    return Folder(SimpleNamespace(root=tmp_path, copy=tmp_path))


def go_line(action, test, **others):
    return json.dumps({"Package": "p", "Action": action, "Test": test, **others}) + "\n"


def test_a_python_report_that_is_nested_too_deeply_is_a_crash(tmp_path):
    (tmp_path / "log").write_text(TOO_DEEP + "\n")
    assert python.read_report(tmp_path / "log", Exit(0, ""), "").ending is Ending.CRASHED


@pytest.mark.parametrize(
    "odd",
    [
        {"state": "odd"},
        {"titles": 0.5},
        {"line": "2"},
        {"milliseconds": 10**400},
        {"kind": "coverage"},
        {"kind": "coverage", "sites": [[0.5, 1]]},
    ],
)
def test_a_misshapen_javascript_report_is_not_whole(folder, odd):
    def ended(**fields):
        record = {"kind": "test", "file": "a.js", "state": "failed", "titles": ["a"], "line": 1, **fields}
        return javascript.read_report(folder, [record, {"kind": "end"}]).ending is Ending.COMPLETE

    assert ended() and not ended(**odd)


@pytest.mark.parametrize(
    "line", [go_line([1], "TestB"), go_line("pass", None), go_line("output", "", Output=1), TOO_DEEP + "\n"], ids=len
)
def test_json_that_is_no_event_of_go_is_plain_output(line):
    packages, printed = read_events(go_line("fail", "TestA") + line)
    assert (packages["p"].outcomes(), printed.strip()) == ({"TestA": Outcome.FAILED}, line.strip())


def test_a_go_test_is_left_out_only_for_a_failed_subtest_of_its_own(folder):
    failed = ["TestA", "TestA/x", "TestA/x/y", "TestA/x-1", "TestB", "TestB0", "TestB_"]
    progress = read_events("".join(go_line("fail", test) for test in failed))[0]["p"]
    package = GoPackage("p", "", ("a_test.go",), {}, frozenset(), frozenset(), False)
    assert [result.id.partition("::")[2] for result in results_of(folder, package, progress)] == failed[2:]


def test_a_doc_test_on_an_impossible_line_is_no_test(folder):
    printed = f"running 2 tests\ntest a.rs - f (line {'3' * 5000}) ... ok\ntest b ... FAILED\n"
    results = libtest.read_results(folder, libtest.Binary("a.rs", ""), printed)
    assert [result.id for result in results] == ["a.rs::b"]


def test_a_junit_class_name_of_a_million_parts_still_finds_its_file(folder, tmp_path):
    (tmp_path / "cart.py").touch()
    (tmp_path / "report.xml").write_text(f'<testcase classname="cart{".a" * 10**6}" name="t"/>')
    (result,), unreadable = read_junit(folder, [tmp_path / "report.xml"])
    assert (result.path, unreadable) == ("cart.py", "")


def test_a_javascript_failure_is_found_after_a_page_of_blank_lines(folder):
    stack = "\n" * 45_000 + "TypeError: no total\n\n    at total (a.js:1:1)"
    record = {"kind": "test", "file": "a.js", "state": "failed", "stack": stack}
    assert javascript.read_report(folder, [record]).results[0].message == "TypeError: no total"


def test_a_rust_test_under_endless_modules_keeps_its_name(folder):
    name = "a::" * 100_000 + "b"
    (result,) = libtest.read_results(folder, libtest.Binary("a.rs", ""), f"running 1 test\ntest {name} ... ok")
    assert result.id == f"a.rs::{name}"
