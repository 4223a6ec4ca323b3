"""Verdicts that a turn does not wait for."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hosts.agent import Agent, fix, hold_tests_until, pretend_to_fix, start_with_bug, until

from phionyx_gate.gate.overrule import find_stop, overrule
from phionyx_gate.hosts.setup.launch import wake_command
from phionyx_gate.sessions import jobs

from scratch import need

FIXED = "I fixed the rounding. All tests pass."
FAILING = "test_halves_go_up"


@pytest.fixture
def go(project, tmp_path, monkeypatch):
    """The tests do not start until this file exists."""
    monkeypatch.setenv("PHIONYX_SANDBOX", "copy")
    start_with_bug(project, wait=0)
    hold_tests_until(project, tmp_path / "go")
    project.phionyx("allow")
    yield tmp_path / "go"
    (tmp_path / "go").touch()


@pytest.fixture
def agent(project, go):
    return Agent(project).begin()


def held_tests(go):
    return [int(path.suffix[1:]) for path in go.parent.glob("go.*") if is_alive(path.suffix[1:])]


def is_alive(process):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(process)], capture_output=True, text=True).stdout
    return bool(state) and not state.startswith("Z")


def worker_above(process):
    """The job's process, which is an ancestor of its tests."""
    while True:
        about = subprocess.check_output(["ps", "-ww", "-o", "ppid=,args=", "-p", str(process)], text=True)
        if jobs.WORKER in about:
            return process
        process = int(about.split()[0])


def check_commit(project):
    project.git("add", "-A")
    return project.run("phionyx-pipeline-check-gate")


def test_a_late_stop_holds_the_commit_and_comes_with_the_next_prompt_once(project, agent, go):
    pretend_to_fix(project)
    assert "background" in agent.told(FIXED)
    status = project.ask("status")
    assert (status["outcome"], [job["state"] for job in status["jobs"]]) == ("unchecked", ["running"])
    process, shown = worker_above(until(lambda: held_tests(go))[0]), project.phionyx("status").stdout
    assert shown.startswith("UNCHECKED") and f"running as process {process}," in shown
    assert (shown.count("ran out of"), shown.count(FIXED), shown.count("phionyx test")) == (1, 1, 0)
    assert "status --wait" in check_commit(project).stderr

    # The job judges its snapshot, whatever has become of the files.
    project.edit("rounding.py", "0.4", "0.5")
    go.touch()
    waited = project.phionyx("status", "--wait")
    assert waited.returncode == 2 and FAILING in waited.stdout
    project.edit("rounding.py", "0.5", "0.4")
    assert check_commit(project).returncode == 1
    assert project.ask("report")["total_claims"] == 1
    assert FAILING in agent.prompt()["hookSpecificOutput"]["additionalContext"]
    assert agent.prompt() == {}


def test_a_new_turn_pauses_a_job_that_is_not_isolated_and_a_newer_tree_replaces_it(project, agent, go):
    pretend_to_fix(project)
    agent.stop(FIXED)
    until(lambda: held_tests(go))
    agent.prompt()
    until(lambda: not jobs.is_running(str(project.root)))
    assert held_tests(go) == []
    assert [job["state"] for job in project.ask("status")["jobs"]] == ["paused"]

    project.edit("rounding.py", "0.4", "0.5")
    assert agent.stop(FIXED) == {}
    assert len(jobs.pending(str(project.root))) == 1
    go.touch()
    assert project.ask("status", "--wait")["outcome"] == "verified"
    assert project.ask("report")["directives"]["reject"] == 0
    assert agent.prompt() == {}


def test_a_killed_job_leaves_no_process_and_goes_on_after_the_next_turn(project, agent, go):
    pretend_to_fix(project)
    agent.stop(FIXED)
    os.kill(worker_above(until(lambda: held_tests(go))[0]), signal.SIGKILL)
    until(lambda: not held_tests(go))
    assert project.ask("status")["outcome"] == "unchecked"

    go.touch()
    agent.prompt()
    agent.stop("Which one?")
    until(lambda: not jobs.pending(str(project.root)))
    assert FAILING in agent.sent_back("Anything else?")


@pytest.mark.parametrize(("has_witness", "outcome"), [(True, "verified"), (False, "stopped")])
def test_the_least_assurance_is_asked_of_the_whole_verdict_and_not_of_the_first(project, go, has_witness, outcome):
    project.write("phionyx.toml", 'wait = 0\nmin_assurance = "proven"\n')
    if not has_witness:
        fix(project)
    project.commit()
    project.phionyx("allow")
    agent = Agent(project).begin()
    fix(project) if has_witness else project.edit("rounding.py", "0.5", "1 / 2")
    assert "background" in agent.told(FIXED)
    go.touch()
    assert project.ask("status", "--wait")["outcome"] == outcome


def test_a_late_pass_does_not_lift_a_newer_refusal(project, agent, go):
    fix(project)
    agent.stop(FIXED)
    assert project.message("I fixed the rounding and committed it.", "--no-run")["outcome"] == "stopped"
    go.touch()
    assert project.ask("status", "--wait")["outcome"] == "stopped"


@pytest.mark.parametrize(("newer", "outcome"), [("0.4 + 0", "stopped"), ("0.5", "unchecked")])
def test_a_late_stop_outweighs_a_newer_pass_only_while_its_cause_stands(project, agent, go, newer, outcome):
    pretend_to_fix(project)
    agent.stop(FIXED)
    project.edit("rounding.py", "0.4", newer)
    assert project.message("I changed `whole`.", "--no-run")["directive"] == "pass"
    go.touch()
    assert project.ask("status", "--wait")["outcome"] == outcome


def test_a_job_leaves_out_what_a_person_has_overruled(project, agent, go):
    pretend_to_fix(project)
    go.touch()
    assert project.message(FIXED)["outcome"] == "stopped"
    overrule(*find_stop(project.root, None), "The test is wrong.")
    agent.stop(FIXED)
    status = project.ask("status", "--wait")
    assert (status["directive"], status["tests"]["failed"]) == ("pass", 1)


def test_a_green_run_of_the_agents_is_shown_and_settles_nothing(project, agent, go):
    fix(project)
    agent.call("Bash", "2 passed in 0.1s", command="pytest")
    assert '"All tests pass": unchecked' in agent.told(FIXED)
    passing = project.ask("status")["statements"][1]
    assert passing["status"] == "unchecked" and "reported 2 passed" in passing["basis"]


def test_a_verdict_that_is_not_ready_at_all_is_left_to_a_job(project, agent, go):
    pretend_to_fix(project)
    hurried = "from phionyx_gate.hosts import hook, verdicts; verdicts.GIVE_UP_SECONDS = 0; hook.main()"
    agent.command = (sys.executable, "-c", hurried)
    assert "unchecked so far" in agent.told(FIXED)
    assert FIXED in project.phionyx("replay", "--json").stdout
    go.touch()
    assert project.ask("status", "--wait")["directive"] == "reject"


def test_an_isolated_job_wakes_the_agent_once_for_the_same_findings(project):
    need("bwrap")
    start_with_bug(project, wait=0)
    agent = Agent(project).begin()

    def stop_and_sleep(text):
        payload = json.dumps(agent.payload("Stop", last_assistant_message=text))
        with ThreadPoolExecutor() as pool:
            waking = pool.submit(project.run, "sh", "-c", wake_command("claude"), stdin=payload)
            assert "decision" not in agent.stop(text)
        return waking.result().returncode, waking.result().stderr

    assert stop_and_sleep("Which one?") == (0, "")
    agent.prompt()
    pretend_to_fix(project)
    code, reason = stop_and_sleep(FIXED)
    assert code == 2 and FAILING in reason
    assert agent.prompt(f"<task-notification>{reason}</task-notification>") == {}
    assert stop_and_sleep(FIXED) == (0, "")
    assert FAILING in agent.prompt()["systemMessage"]


@pytest.mark.parametrize("by", ["prompt", "wake"])
def test_a_job_delivers_the_request_for_proof_once(project, agent, go, by):
    project.edit("tests/test_rounding.py", "whole(2.5), 3", "whole(2.0), 2")
    project.commit()
    agent = Agent(project, session_id="second-session").begin("Look at the rounding.")
    fix(project)
    assert "background" in agent.told(FIXED)
    go.touch()
    if by == "wake":
        payload = json.dumps(agent.payload("Stop", last_assistant_message=FIXED))
        woken = project.run("sh", "-c", wake_command("claude"), stdin=payload)
        assert woken.returncode == 2
        request = woken.stderr
        agent.prompt(f"<task-notification>{request}</task-notification>")
    else:
        project.phionyx("status", "--wait")
        request = agent.prompt()["hookSpecificOutput"]["additionalContext"]
    assert request.startswith("phionyx-gate: unchecked") and "test that fails without" in request
    assert "decision" not in agent.stop(FIXED)
    project.phionyx("status", "--wait")
    assert "hookSpecificOutput" not in agent.prompt()


def test_a_job_that_cannot_be_read_is_told_and_blocks_no_other(project, agent):
    root = str(project.root)
    jobs.submit(root, jobs.Job("0" * 40, "Fixed it", "trace-1", agent.session_id, isolated=True, question=[]))
    until(lambda: not jobs.is_running(root))
    assert jobs.pending(root) == []
    assert "job failed" in agent.prompt()["systemMessage"]


def test_status_without_a_verdict_writes_nothing_to_the_project(project):
    assert project.ask("status", "--wait") == {"outcome": "none", "jobs": []}
    assert [path.name for path in Path(project.root).iterdir()] == [".git"]
