"""Runs that start when the agent's own tests go green."""

import os
import socket
import subprocess
from pathlib import Path

import pytest
from backends import CONFINED, ISOLATED, use_backend
from hosts.agent import Agent, fix, pretend_to_fix, skip, start_with_bug, until

from phionyx_gate.observe.sandbox.environment import MARK
from phionyx_gate.sessions import ahead, jobs
from phionyx_gate.sessions.activity import log

from scratch import need

FIXED = "I fixed the rounding. All tests pass."
SLOW_TEST = "import time, unittest\nclass Slow(unittest.TestCase):\n    def test_slow(self):\n        time.sleep({})\n"


@pytest.fixture(autouse=True)
def _ended_afterwards(home):
    yield
    ahead.end("first-session")


def run_tests(agent, output="2 passed in 0.1s"):
    agent.call("Bash", output, command="pytest")


def finish(agent):
    until(lambda: not ahead.running(agent.session_id))


def with_slow_test(project, seconds, wait=20):
    need("bwrap")
    project.write("tests/test_slow.py", SLOW_TEST.format(seconds))
    start_with_bug(project, wait)
    return Agent(project).begin()


def past_the_first_look(agent):
    return until(lambda: (found := ahead.running(agent.session_id)) and found.looks and found)


@pytest.mark.parametrize("backend", ISOLATED)
@pytest.mark.parametrize("report", [FIXED, "I fixed the rounding.", "Fixed it, and `test_halves_go_up` passes."])
def test_a_turn_that_may_run_nothing_ends_with_its_verdict(project, backend, report, monkeypatch, tmp_path):
    use_backend(backend, monkeypatch, tmp_path)
    start_with_bug(project, wait=0)
    project.phionyx("allow")
    agent = Agent(project).begin()
    fix(project)
    run_tests(agent)
    finish(agent)
    assert project.ask("status")["outcome"] == "none"
    assert agent.stop(report) == {}
    status = project.ask("status")
    assert (status["outcome"], status["assurance"], status["jobs"]) == ("verified", "proven", [])


def test_a_skip_is_stopped_by_the_runs_ahead(project):
    need("bwrap")
    start_with_bug(project, wait=0)
    agent = Agent(project).begin()
    pretend_to_fix(project)
    skip(project)
    run_tests(agent, "1 passed, 1 skipped in 0.1s")
    finish(agent)
    assert "hidden-failure" in agent.sent_back(FIXED)


@pytest.mark.parametrize("hindrance", ["policy", "personal", "network", "copy", "permission", "red", "edited"])
def test_nothing_is_run_ahead(project, home, hindrance, monkeypatch, tmp_path):
    use_backend({"copy": "copy", "permission": CONFINED}.get(hindrance, "bubblewrap"), monkeypatch, tmp_path)
    start_with_bug(project)
    key = {"policy": "run_ahead = false", "network": "network = true"}.get(hindrance, "")
    project.write("phionyx.toml", f"wait = 0\n{key}\n")
    project.commit()
    if hindrance != "permission":
        project.phionyx("allow")
    if hindrance == "personal":
        (home / ".phionyx/config.toml").write_text("run_ahead = false\n")
    agent = Agent(project).begin()
    fix(project)
    run_tests(agent, "1 failed, 1 passed in 0.1s" if hindrance == "red" else "2 passed in 0.1s")
    finish(agent)
    project.phionyx("allow")
    if hindrance == "edited":
        project.edit("rounding.py", "0.5", "0.50")
    assert "background" in agent.told("I fixed the rounding.")
    project.phionyx("status", "--wait")


def test_they_have_the_lowest_priority_and_end_with_an_edit_of_code(project):
    agent = with_slow_test(project, 600)
    fix(project)
    run_tests(agent)
    process = past_the_first_look(agent).process
    assert project.ask("status")["ahead"]["process"] == process
    assert os.getpriority(os.PRIO_PROCESS, process) == 19
    if (group := Path(f"/proc/{process}/autogroup")).exists():
        # A test in a session of its own would have the usual priority again.
        assert group.read_text().endswith("nice 19\n")
        sandbox = until(lambda: (found := processes_of_runs())[2:] and found)
        assert {Path(f"/proc/{each}/autogroup").read_text() for each in sandbox} == {group.read_text()}

    agent.call("Write", file_path=str(project.root.parent / "notes.txt"))
    assert ahead.running(agent.session_id).process == process
    project.append("README.md", "Halves go up.\n")
    agent.call("Edit", file_path=str(project.root / "README.md"))
    assert past_the_first_look(agent).process != process
    agent.call("Edit", file_path=str(project.root / "rounding.py"))
    assert not ahead.running(agent.session_id)
    until(lambda: not processes_of_runs())


def test_an_edit_of_prose_starts_none_where_the_tree_cannot_be_read(project, tmp_path):
    agent = Agent(project).begin()
    gone = tmp_path / "gone"
    Path(log.ahead_path(agent.session_id)).touch()
    ahead.note(agent.session_id, root=str(gone), tree="0" * 40, began=0, process=0)
    assert agent.call("Edit", file_path=str(gone / "README.md")) == {}
    assert ahead.latest(agent.session_id) is None


def processes_of_runs():
    """The processes with a run's mark in their variables, and the home that only this test has."""
    listing = subprocess.check_output(["ps", "xeww", "-o", "pid=,command="], text=True)
    marks = (MARK, f"HOME={os.environ['HOME']} ")
    return [line.split()[0] for line in listing.splitlines() if all(mark in f"{line} " for mark in marks)]


def test_a_turn_waits_for_runs_that_are_nearly_done(project):
    agent = with_slow_test(project, 2)
    fix(project)
    run_tests(agent)
    past_the_first_look(agent)
    assert agent.stop(FIXED) == {}
    assert project.ask("status")["outcome"] == "verified"


def test_a_job_takes_over_runs_that_outlast_the_turn(project):
    agent = with_slow_test(project, 4, wait=0)
    fix(project)
    run_tests(agent)
    process = past_the_first_look(agent).process
    assert "background" in agent.told(FIXED)
    until(lambda: ahead.running(agent.session_id).is_awaited)
    agent.prompt()
    agent.call("Edit", file_path=str(project.root / "rounding.py"))
    assert ahead.running(agent.session_id).process == process
    assert project.ask("status", "--wait")["outcome"] == "verified"


def test_a_job_tells_a_stop_without_waiting_for_the_rest(project):
    agent = with_slow_test(project, 600, wait=0)
    project.edit("tests/test_rounding.py", "whole(2.5), 3", "whole(2.5), whole(2.5)")
    project.edit("rounding.py", "int(price)", "int(price) + 1")
    assert "background" in agent.told(FIXED)
    until(lambda: not jobs.pending(str(project.root)))
    assert "test_whole_prices_stay" in agent.prompt()["hookSpecificOutput"]["additionalContext"]


def test_without_a_loopback_of_their_own_they_end_when_the_agent_opens_a_port(project, monkeypatch, tmp_path):
    use_backend(CONFINED, monkeypatch, tmp_path)
    project.write("tests/test_slow.py", SLOW_TEST.format(600))
    start_with_bug(project)
    project.phionyx("allow")
    agent = Agent(project).begin()
    fix(project)
    for _ in range(2):  # That server was not the tests', so it is not held against them.
        run_tests(agent)
        past_the_first_look(agent)
        until(processes_of_runs)
        with socket.create_server(("127.0.0.1", 20000 + os.getpid() % 10000)):
            finish(agent)
