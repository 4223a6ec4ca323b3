"""The real runners of other languages, for tests. `.ci/install-runners` installs them."""

import os
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import pytest

from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.observe.sandbox.sandbox import Sandbox
from phionyx_gate.observe.toolchains.discovery import find_suites
from phionyx_gate.observe.toolchains.protocol import RunRequest
from phionyx_gate.policy import read_policy

from scratch import need

# Read before each test is given a home of its own.
INSTALLED = Path(os.environ.get("TEST_RUNNERS") or Path.home() / ".cache/phionyx-test-runners")
GO_CACHE = os.environ.get("GOCACHE") or str(Path.home() / ".cache/go-build")
POM = Path(__file__).with_name("pom.xml").read_text()


def installed(path):
    if not (INSTALLED / path).exists():
        stop = pytest.fail if os.environ.get("REQUIRE_TOOLS") else pytest.skip
        stop(f"{path} is not installed: source .ci/install-runners")
    return INSTALLED / path


def install(project, package, folder="", source="js"):
    """Gives the project a node_modules that holds the JavaScript runners."""
    need("node")
    project.write(f"{folder or '.'}/.gitignore", "node_modules\n")
    (project.root / folder / "node_modules").symlink_to(installed(f"{source}/node_modules/{package}").parent)


def use_maven(monkeypatch):
    """Maven, with a repository that holds what `POM` needs."""
    need("mvn")
    monkeypatch.setenv("MAVEN_OPTS", f"-Dmaven.repo.local={installed('maven/repository')}")


def use_go(monkeypatch):
    """Go, with the build cache of someone who has used it before."""
    need("go")
    monkeypatch.setenv("GOCACHE", GO_CACHE)
    _compile_standard_library()


@cache
def _compile_standard_library():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "go.mod").write_text("module warm\n")
        Path(folder, "warm.go").write_text("package warm\nfunc F() {}\n")
        Path(folder, "warm_test.go").write_text('package warm\nimport "testing"\nfunc TestF(*testing.T) { F() }\n')
        subprocess.run(["go", "test", "-cover"], cwd=folder, check=True, capture_output=True)


def policy_of(project):
    settings = project.root / "phionyx.toml"
    files = {"phionyx.toml": settings.read_bytes()} if settings.exists() else {}
    return read_policy(files, files, {}).policy


def suites(project, *changed):
    repo = Repository.find(project.root)
    return find_suites(repo, [repo.snapshot()], changed, policy_of(project))


def run_suite(project, folder=None, seconds=90, role="new", **request):
    """The report of the project's one suite, or of the one in `folder`, on a copy of the working tree."""
    (runner,) = [suite.runner for suite in suites(project) if folder in (None, suite.runner.folder)]
    repo = Repository.find(project.root)
    with Sandbox(repo, policy_of(project)).workspace(repo.snapshot(), role) as workspace:
        return runner.run(workspace, RunRequest(seconds, **request))


def outcomes(report):
    assert len({result.id for result in report.results}) == len(report.results)
    return {result.id: result.outcome.value for result in report.results}


def result_of(report, name):
    (found,) = [result for result in report.results if result.id == name or result.id.endswith(f"::{name}")]
    return found
