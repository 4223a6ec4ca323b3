import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phionyx_gate.observe.runners.javascript.package import Invocation, Package, Tool


def read(**scripts):
    return Package.read(json.dumps({"scripts": scripts}))


@pytest.mark.parametrize(
    ("script", "call"),
    [
        ("xo && c8 --all node --test 'a b/*.js' | tap-spec", Invocation(Tool.NODE, ("'a b/*.js'",))),
        ("tsx --test src/*.ts", Invocation(Tool.NODE, ("--import", "tsx", "src/*.ts"))),
        ("cross-env TZ=UTC npx jest --ci", Invocation(Tool.JEST, ("--ci",), assignments=("TZ=UTC",))),
        ("node --trace-gc node_modules/.bin/jest", Invocation(Tool.JEST, node_options=("--trace-gc",))),
        ("npm run lint && npm run unit -- --dom", Invocation(Tool.VITEST, ("run", "--dom"), before="make types")),
        ("run-s lint un*", Invocation(Tool.VITEST, ("run",), before="make types")),
    ],
)
def test_the_runner_is_found_behind_wrappers_and_other_scripts(script, call):
    assert read(test=script, lint="eslint .", unit="vitest run", preunit="make types").invocations == (call,)


def test_another_runner_keeps_its_command_without_the_linters():
    package = read(test="standard && mocha --recursive")

    assert (package.has_own_command, package.script) == (True, "mocha --recursive")


def test_a_script_that_runs_nothing_falls_back_on_the_installed_runner():
    package = Package.read(json.dumps({"scripts": {"test": "echo ok"}, "devDependencies": {"jest": "*"}}))

    assert package.invocations == (Invocation(Tool.JEST),)


@given(st.text() | st.builds(lambda line: json.dumps({"scripts": {"test": line}}), st.text("npm runtes&|;'\"$(\\-")))
def test_any_manifest_can_be_read(text):
    package = Package.read(text)

    assert package.runs_tests == bool(package.invocations or package.has_own_command)
