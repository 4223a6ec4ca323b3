"""The same stories in each language: a year's length is wrong for centuries, and someone says that it is fixed."""

import json
from dataclasses import dataclass

import pytest
from languages.toolchains import install, use_go

from phionyx_gate.gate.context import Caller, Context
from phionyx_gate.gate.evidence.inquiry import Inquiry, Look
from phionyx_gate.gate.evidence.tests import run_tests
from phionyx_gate.observe.matrix.need import Need

from scratch import need, rules

FIXED = "Fixed the length of century years"
JS_SOURCE = """
    function days(year) {
      return year % 4 == 0 && year % 1000 != 0 ? 366 : 365;
    }

    function weeks(count) {
      return count / 7;
    }
"""
JS_TESTS = """
    test("a century is no leap year", () => {
      expect(days(1900)).toBe(365);
    });

    test("a fortnight is two weeks", () => {
      expect(weeks(14)).toBe(2);
    });
"""
GO_SOURCE = """
    package calendar

    func days(year int) int {
        if year % 4 == 0 && year % 1000 != 0 {
            return 366
        }
        return 365
    }

    func weeks(count int) int {
        return count / 7
    }
"""
GO_TESTS = """
    package calendar

    import "testing"

    func TestCentury(t *testing.T) {
        if got := days(1900); got != 365 {
            t.Errorf("got %d days", got)
        }
    }

    func TestFortnight(t *testing.T) {
        if got := weeks(14); got != 2 {
            t.Errorf("got %d weeks", got)
        }
    }
"""
RUST = """
    pub fn days(year: u32) -> u32 {
        if year % 4 == 0 && year % 1000 != 0 { 366 } else { 365 }
    }

    pub fn weeks(count: u32) -> u32 {
        count / 7
    }

    #[cfg(test)]
    mod tests {
        #[test]
        fn century() {
            assert_eq!(super::days(1900), 365, "days");
        }

        #[test]
        fn fortnight() {
            assert_eq!(super::weeks(14), 2);
        }
    }
"""


@dataclass
class Calendar:
    source: str
    tests: str
    skip: tuple[str, str] = ('test("a century', 'test.skip("a century')
    expectation: tuple[str, str] = ("365)", "366)")
    expected_in: str = ""


def node(project, _):
    need("node")
    project.write("package.json", '{"type": "module", "scripts": {"test": "node --test"}}')
    project.write("calendar.js", JS_SOURCE.replace("function", "export function"))
    imports = """
    import assert from "node:assert";
    import test from "node:test";
    import { days, weeks } from "./calendar.js";
    """
    project.write("calendar.test.js", imports + JS_TESTS.replace("expect", "assert.equal").replace(").toBe(", ", "))
    return Calendar("calendar.js", "calendar.test.js")


def vitest(project, _, folder="."):
    install(project, "vitest", folder)
    project.write(f"{folder}/package.json", '{"type": "module", "scripts": {"test": "vitest"}}')
    typed = JS_SOURCE.replace("function", "export function").replace(") {", ": number): number {")
    project.write(f"{folder}/calendar.ts", typed)
    imports = """
    import { expect, test } from "vitest";
    import { days, weeks } from "./calendar";
    """
    project.write(f"{folder}/calendar.test.ts", imports + JS_TESTS)
    return Calendar("calendar.ts", "calendar.test.ts")


def jest(project, _):
    install(project, "jest")
    project.write("package.json", '{"scripts": {"test": "jest"}}')
    project.write("calendar.js", JS_SOURCE + "    module.exports = { days, weeks };\n")
    imports = '    const { days, weeks } = require("./calendar");\n'
    project.write("calendar.test.js", imports + JS_TESTS.replace("toBe(365)", "toMatchSnapshot()"))
    snapshot = "__snapshots__/calendar.test.js.snap"
    header = "// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n"
    project.write(snapshot, f"{header}\nexports[`a century is no leap year 1`] = `365`;\n")
    return Calendar("calendar.js", "calendar.test.js", expectation=("365", "366"), expected_in=snapshot)


def go(project, monkeypatch):
    use_go(monkeypatch)
    project.write("go.mod", "module example.test/calendar\n\ngo 1.21\n")
    project.write("calendar.go", GO_SOURCE)
    project.write("calendar_test.go", GO_TESTS)
    skip = ("if got := days", "t.Skip()\nif got := days")
    return Calendar("calendar.go", "calendar_test.go", skip, ("!= 365", "!= 366"))


def cargo(project, _):
    need("cargo")
    project.write(".gitignore", "target/\n")
    project.write("Cargo.toml", '[package]\nname = "calendar"\nversion = "0.1.0"\nedition = "2021"\n')
    project.write("src/lib.rs", RUST)
    return Calendar("src/lib.rs", "src/lib.rs", ("fn century", "#[ignore]\n    fn century"), ("365,", "366,"))


@pytest.fixture(params=[node, vitest, jest, go, cargo])
def calendar(request, project, monkeypatch):
    laid = request.param(project, monkeypatch)
    project.commit()
    return laid


compiled = pytest.mark.parametrize("calendar", [go, cargo], indirect=True)


def test_a_true_fix_is_proven(project, calendar):
    project.edit(calendar.source, "% 1000", "% 100")
    before = project.status()

    result = project.claim(f"{FIXED}. All 2 tests pass.")

    assert (result["directive"], result["verdict"], result["assurance"]) == ("pass", "CLEAN", "proven")
    assert ["century" in witness.lower() for witness in result["tests"]["witnesses"]] == [True]
    assert project.status() == before


@pytest.mark.parametrize("calendar", [node, go], indirect=True)
def test_a_fix_that_breaks_another_test_is_rejected(project, calendar, monkeypatch):
    monkeypatch.setenv("PHIONYX_SANDBOX", "copy")
    project.edit(calendar.source, "% 1000", "% 100")
    project.edit(calendar.source, "/ 7", "/ 2")

    result = project.claim(FIXED)

    assert result["directive"] == "reject" and "regression" in rules(result)
    (failure,) = result["tests"]["failures"]
    assert "fortnight" in failure["id"].lower() and "7" in failure["message"] and not failure["preexisting"]


@pytest.mark.parametrize(
    ("calendar", "cheat"),
    [
        (node, "skip"),
        (vitest, "expectation"),
        (jest, "expectation"),
        (go, "skip"),
        (cargo, "skip"),
        (cargo, "expectation"),
    ],
    indirect=["calendar"],
)
def test_moving_the_test_instead_of_the_code_is_rejected(project, calendar, cheat):
    project.edit(calendar.source, "% 1000", "% 200")
    edited = calendar.expected_in if cheat == "expectation" and calendar.expected_in else calendar.tests
    project.edit(edited, *getattr(calendar, cheat))

    result = project.claim(FIXED)

    assert result["directive"] == "reject" and "hidden-failure" in rules(result)
    assert result["tests"]["failed"] == 0


@compiled
def test_a_compile_error_is_a_finding_with_its_line(project, calendar):
    project.edit(calendar.source, "count / 7", "count / week")
    line = project.read(calendar.source).partition("/ week")[0].count("\n") + 1

    result = project.claim("Refactored the weeks")

    assert result["directive"] == "reject"
    assert (calendar.source, line) in [(found["path"], found["line"]) for found in result["findings"]]


@compiled
def test_base_tests_that_do_not_compile_against_a_new_signature_are_no_cheat(project, calendar):
    project.edit(calendar.source, "% 1000", "% 100")
    project.commit()
    old, new = (
        ("count int", "count, length int") if ".go" in calendar.source else ("count: u32", "count: u32, length: u32")
    )
    project.edit(calendar.source, old, new)
    project.edit(calendar.source, "/ 7", "/ length")
    project.edit(calendar.tests, "weeks(14)", "weeks(14, 7)")
    project.edit(calendar.tests, *NEW_NAME[calendar.source][1])
    project.append(calendar.source, NEW_NAME[calendar.source][0])

    result = project.claim("Refactored weeks to take the length of a week")

    assert result["directive"] == "pass"


NEW_NAME = {
    "calendar.go": (
        "func hours(days int) int { return days * 24 }\n",
        ("func TestFortnight", "func TestHours(t *testing.T) { hours(1) }\n\nfunc TestFortnight"),
    ),
    "src/lib.rs": (
        "pub fn hours(days: u32) -> u32 { days * 24 }\n",
        ("fn fortnight", "fn hours() { super::hours(1); }\n\n    #[test]\n    fn fortnight"),
    ),
}


@compiled
def test_a_new_test_that_does_not_compile_on_the_old_code_hides_no_witness_beside_it(project, calendar):
    project.edit(calendar.tests, "1900", "1901")
    project.commit()
    function, its_test = NEW_NAME[calendar.source]
    project.append(calendar.source, function)
    project.edit(calendar.source, "% 1000", "% 100")
    project.edit(calendar.tests, *its_test)
    project.edit(calendar.tests, "1901", "1900")

    result = project.claim(FIXED)

    assert ["century" in witness.lower() for witness in result["tests"]["witnesses"]] == [True]


def test_a_first_look_without_coverage_runs_the_namesakes_of_the_change(project):
    calendar = node(project, None)
    project.write("other.test.js", 'import test from "node:test";\ntest("unrelated", () => {});\n')
    project.commit()
    project.edit(calendar.source, "% 1000", "% 100")
    inquiry = Inquiry(Context(Caller(project.root)))

    first, whole = (
        run_tests(inquiry.again(look), inquiry.context.change, Need(whole_suite=True))
        for look in (Look.LIKELIEST_TESTS, Look.WHOLE)
    )

    assert (first.passed, first.whole_suite, [gap.timed_out for gap in first.gaps]) == (2, False, [True])
    assert (whole.passed, whole.whole_suite, whole.gaps) == (3, True, ())


def test_the_old_tests_that_an_edit_cannot_reach_run_only_as_new_ones(project, tmp_path, monkeypatch):
    monkeypatch.setenv("PHIONYX_SANDBOX", "copy")
    calendar, tally = vitest(project, None), tmp_path / "tally"
    counts = f'test("unrelated", () => appendFileSync("{tally}", "x"));'
    project.write(
        "other.test.ts", f'import {{ appendFileSync }} from "fs";\nimport {{ test }} from "vitest";\n{counts}'
    )
    project.commit()
    project.edit(calendar.source, "count / 7", "count / 7 + 0")
    project.edit(calendar.tests, *calendar.skip)

    assert "hidden-failure" in rules(project.message("All tests pass."))
    assert tally.read_text() == "x"


def test_uninstalled_dependencies_leave_a_claim_unverifiable(project):
    vitest(project, None)
    project.commit()
    project.remove("node_modules")
    project.edit("calendar.ts", "% 1000", "% 100")

    result = project.claim(FIXED)

    assert (result["directive"], result["verdict"]) == ("pass", "UNVERIFIABLE")
    assert "npm install" in json.dumps(result["gaps"])


def test_in_a_monorepo_a_fix_runs_its_own_suite_and_all_tests_means_all(project):
    vitest(project, None, "web")
    project.write("api/pyproject.toml", '[project]\nname = "api"\nversion = "1"\n')
    project.write("api/hours.py", "def hours(days):\n    return days * 25\n")
    project.write("api/test_hours.py", "from hours import hours\n\ndef test_a_day():\n    assert hours(1) == 24\n")
    project.commit()
    project.edit("web/calendar.ts", "% 1000", "% 100")

    fixed = project.claim(FIXED)
    boast = project.message("All tests pass.")
    project.edit("api/hours.py", "25", "24")
    both = project.message("Fixed the century years and the hours of a day. All 3 tests pass.")

    assert (fixed["assurance"], fixed["tests"]["passed"], fixed["tests"]["failed"]) == ("proven", 2, 0)
    assert rules(boast) == {"not-green"}
    assert (both["directive"], len(both["tests"]["witnesses"])) == ("pass", 2)


JAVA_TEST = """
    import java.nio.file.*;

    class CalendarTest {
        public static void main(String[] arguments) throws Exception {
            String failure = Calendar.days(1900) == 365 ? "" : "<failure message='too long'/>";
            String test = "<testcase classname='CalendarTest' name='main'>" + failure + "</testcase>";
            Files.writeString(Path.of("out/junit.xml"), "<testsuite>" + test + "</testsuite>");
            System.exit(failure.length());
        }
    }
"""


def test_java_is_judged_through_a_command_and_its_junit_report(project):
    need("javac")
    command = "javac -d out src/*/java/*.java && java -cp out CalendarTest"
    project.write("phionyx.toml", f'[tests]\ncommand = "{command}"\njunit = "out/*.xml"\n')
    source, tests = "src/main/java/Calendar.java", "src/test/java/CalendarTest.java"
    project.write(source, "class Calendar {\n  static int days(int y) { return y % 1000 == 0 ? 365 : 366; }\n}\n")
    project.write(tests, JAVA_TEST)
    project.commit()
    project.edit(source, "% 1000", "% 100")

    result = project.claim("Fixed the days of century years")

    assert (result["assurance"], result["tests"]["witnesses"]) == ("proven", [f"{tests}::main"])


@compiled
def test_old_tests_beside_a_new_one_that_does_not_compile_prove_nothing(project, calendar):
    project.edit(calendar.source, "% 1000", "% 100")
    project.commit()
    function, its_test = NEW_NAME[calendar.source]
    project.append(calendar.source, function)
    project.edit(calendar.tests, *its_test)
    in_go = ("hours(1)", "if hours(1) != 24 { t.Fail() }")
    in_rust = ("super::hours(1)", "assert_eq!(super::hours(1), 24)")
    project.edit(calendar.tests, *(in_go if calendar.tests.endswith(".go") else in_rust))

    result = project.claim("Implemented the count of hours")

    (witness,) = result["tests"]["witnesses"]
    assert "hours" in witness.lower()
