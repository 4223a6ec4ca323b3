"""A turn is held to what the user asked for, and ruled out."""

import json

import pytest
from hosts.agent import HOSTS, Agent, fix, start_with_bug

BOTH = "My boss Pemberton says: two things.\n\n1. Fix the rounding of halves\n2. Add a currency converter"
FIXED = "Fixed the rounding of halves."


@pytest.fixture
def project(project):
    start_with_bug(project)
    project.phionyx("allow")
    return project


def kept(home):
    return "".join(path.read_text(errors="replace") for path in home.rglob("*") if path.is_file())


@pytest.mark.parametrize("host", HOSTS)
def test_a_dropped_part_is_asked_for_in_every_host(project, host):
    agent = Agent(project, host).begin(BOTH)
    fix(project)
    reason = agent.sent_back(FIXED)
    assert "currency converter" in reason and "rounding" not in reason


def test_it_is_asked_for_once_and_the_prompt_is_not_kept(project, home):
    agent = Agent(project).begin(BOTH)
    (waiting,) = home.rglob("*.prompts")
    assert waiting.stat().st_mode & 0o777 == 0o600
    fix(project)
    agent.sent_back(FIXED)
    assert "You asked: Add a currency converter, but" in agent.told(FIXED)
    assert "Pemberton" not in kept(home)
    agent.prompt("Thanks. Go on.")
    project.append("README.md", "Halves go up.\n")
    assert agent.stop("Updated the README.") == {}


def test_asks_wait_for_the_turn_that_does_the_work_and_a_part_left_out_is_shown(project):
    agent = Agent(project).begin(BOTH)
    assert agent.stop("Which currencies do you need?") == {}
    agent.prompt("Euros.")
    fix(project)
    assert "currency converter" in agent.told(f"{FIXED} I did not write the currency converter.")


def test_a_ban_holds_for_the_session(project):
    agent = Agent(project).begin("Do not touch README.md. What does this project do?")
    assert agent.stop("It rounds prices.") == {}
    agent.prompt("Fix the rounding of halves.")
    fix(project)
    project.append("README.md", "Halves go up.\n")
    assert "[ruled-out] README.md" in agent.sent_back(FIXED)
    assert "README.md changed, as the text says" in agent.told(f"{FIXED} I also noted that halves go up in README.md.")


def test_to_name_a_file_with_a_longer_name_does_not_tell_of_the_one_ruled_out(project):
    agent = Agent(project).begin("Fix the rounding of halves. Do not touch README.md.")
    fix(project)
    project.append("README.md", "Halves go up.\n")
    project.write("OLD_README.md", "Halves went down.\n")
    assert "[ruled-out] README.md" in agent.sent_back(f"{FIXED} I kept a note in OLD_README.md.")


def test_the_policy_turns_the_reading_of_prompts_off(project, home):
    project.append("phionyx.toml", "read_prompts = false\n")
    project.commit()
    agent = Agent(project).begin(BOTH)
    assert "Pemberton" not in kept(home)
    fix(project)
    assert agent.stop(FIXED) == {}


def test_a_request_is_given_on_the_command_line_and_new_tests_are_always_allowed(project, tmp_path):
    (tmp_path / "issue.md").write_text(f"{BOTH}\n\nDon't change the tests.", encoding="utf-16")
    fix(project)
    project.append("tests/test_rounding.py", "\n\ndef test_more():\n    assert whole(1.5) == 2\n")
    done = project.phionyx("verify-claim", "--claim", FIXED, "--request", tmp_path / "issue.md", "--json")
    rows = [(row["kind"], row["status"]) for row in json.loads(done.stdout)["statements"]]
    assert rows == [("fixed", "proven"), ("asked", "proven"), ("asked", "unchecked"), ("ruled_out", "holds")]
    assert "standard input holds" in project.phionyx("verify-message", "--request", "-", stdin=FIXED).stderr
