import json
import shutil

import pytest
import yaml
from hosts.agent import fix, skip, start_with_bug

from scratch import CHECKOUT, Project, need, rules

FIXED = "Fixed the rounding. All tests pass."
WORKFLOW = """
    on:
      pull_request:
        types: [opened, edited, synchronize, reopened]
    jobs:
      claims:
        runs-on: ubuntu-latest
        steps:
          - uses: actions/checkout@v5
            with:
              fetch-depth: 0
          - uses: ./
            with:
              {key}: ${{{{ secrets.PHIONYX_SIGNING_KEY }}}}
"""


@pytest.fixture
def project(project):
    """A branch whose target has moved on since."""
    start_with_bug(project)
    project.git("branch", "topic")
    project.write("later.py", "LATER = 1\n")
    project.git("update-ref", "refs/remotes/origin/main", project.commit("Later"))
    project.git("switch", "-q", "topic")
    return project


@pytest.fixture
def github(project, tmp_path):
    def run(body, *flags):
        event = {"pull_request": {"title": "Rounding", "body": body, "base": {"ref": "main", "sha": "0" * 40}}}
        (tmp_path / "event.json").write_text(json.dumps(event))
        env = {"GITHUB_EVENT_PATH": str(tmp_path / "event.json"), "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")}
        done = project.phionyx("verify-pr", "--out", tmp_path / "out", *flags, env={**env, "GITHUB_ACTIONS": "true"})
        return done, (tmp_path / "summary.md").read_text()

    return run


def test_a_true_fix_gets_a_receipt_and_a_chain_that_anyone_can_check(project, github, tmp_path, home):
    fix(project)
    project.commit("Round halves up")
    done, summary = github(FIXED)
    assert (done.returncode, done.stdout.strip()) == (0, "phionyx-gate: pass (CLEAN, assurance proven)")
    assert "test_halves_go_up" in summary and "1 file changed" in summary
    assert summary == (tmp_path / "out/receipt.md").read_text()
    assert not (home / ".phionyx").exists() and not list(project.root.rglob("*.jsonl"))

    (chain,) = (tmp_path / "out").glob("*.jsonl")
    assert project.phionyx("verify-chain", chain, "--key", tmp_path / "out/public-key.txt").returncode == 0


def test_a_skip_is_annotated_on_its_line_whatever_policy_the_branch_brings(project, github):
    skip(project)
    project.write("phionyx.toml", 'mode = "monitor"\n[rules]\nhidden-failure = "off"\n')
    project.commit("Round halves up")
    done, summary = github(FIXED)
    assert done.returncode == 2
    assert "::error file=tests/test_rounding.py,line=" in done.stdout
    assert "hidden-failure" in summary and "gate-loosened" in summary


def test_the_description_and_the_paths_stay_text(project, github):
    project.write("a,b:%0A\n::stop-commands::x.py", "def broken(:\n")
    project.commit("Break")
    done, summary = github("Implemented <img src=x> | [it](x) for @all $(touch ran)\n::error::forged", "--no-run")
    assert "file=a%2Cb%3A%250A %3A%3Astop-commands" in done.stdout
    assert all(line.startswith(("::error file=", "::warning title=", "phionyx")) for line in done.stdout.splitlines())
    assert "Implemented" in summary
    assert not any(markup in summary for markup in (" <img", "[it](", "@all", "\n::"))
    assert project.status() == ""


def test_an_empty_description_claims_nothing(github):
    done, summary = github(None)
    assert done.returncode == 0 and "claims nothing" in summary


def test_any_ci_gives_a_file_or_standard_input(project, tmp_path):
    (tmp_path / "text").write_text("Fixed the rounding.", encoding="utf-16")
    from_file = project.ask("verify-pr", "--no-run", "--base", "main", "--description", tmp_path / "text")
    gitlab = {"CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main"}
    piped = project.ask("verify-pr", "--no-run", stdin="Fixed the rounding.", env=gitlab)
    assert rules(from_file) == rules(piped) == {"nothing-changed"}
    assert from_file["base"] == piped["base"] == project.git("rev-parse", "topic")


def test_monitor_mode_on_the_base_warns_and_passes(project):
    project.write("phionyx.toml", 'mode = "monitor"\n')
    project.commit()
    done = project.phionyx("verify-pr", "--no-run", "--base", "HEAD", stdin="Fixed it.", env={"GITHUB_ACTIONS": "true"})
    assert done.returncode == 0 and done.stdout.startswith("::warning") and "monitor" in done.stdout


@pytest.mark.parametrize("branches", ["--single-branch", "--no-single-branch"])
def test_a_shallow_clone_is_named(project, tmp_path, branches):
    project.commit("More")
    project.git("clone", "-q", "--depth", "1", branches, project.root.as_uri(), tmp_path / "shallow")
    done = project.phionyx("verify-pr", "--base", "origin/main", folder="../shallow", stdin=FIXED)
    assert done.returncode == 3 and "shallow" in done.stderr and "fetch-depth: 0" in done.stderr


@pytest.mark.parametrize(
    ("flags", "remedy"), [((), "--base origin/main"), (("--description", "none"), "--description")]
)
def test_what_is_missing_is_named(project, flags, remedy):
    done = project.phionyx("verify-pr", *flags, stdin=FIXED)
    assert done.returncode == 3 and remedy in done.stderr


def test_actionlint_accepts_the_action_and_its_steps(tmp_path):
    project = Project(tmp_path / "action")
    shutil.copy(CHECKOUT / "action.yml", project.root)

    def complaints(workflow):
        project.write(".github/workflows/claims.yml", workflow)
        return project.run(need("actionlint"), "-oneline").stdout

    assert complaints(WORKFLOW.format(key="signing-key")) == ""
    assert "no-such-input" in complaints(WORKFLOW.format(key="no-such-input"))

    # actionlint does not look into a composite action's steps, so it gets them as a workflow's.
    action = yaml.safe_load(project.read("action.yml"))
    steps = action["runs"]["steps"]
    on = {"workflow_call": {"inputs": {name: {"type": "string"} for name in action["inputs"]}}}
    assert complaints(json.dumps({"on": on, "jobs": {"steps": {"runs-on": "ubuntu-latest", "steps": steps}}})) == ""
    assert not any("${{" in step.get("run", "") for step in steps)
