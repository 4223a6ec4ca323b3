"""What is peculiar to each host's events."""

import json
import threading

import pytest
from hosts.agent import Agent, start_with_bug

from phionyx_gate.gate.jobs import LateResult
from phionyx_gate.hosts.adapters.copilot import HOOK_FILE
from phionyx_gate.hosts.adapters.host import HookEvent, adapter
from phionyx_gate.ledger.chain import Chain
from phionyx_gate.model import codec
from phionyx_gate.sessions import inbox

from scratch import Project

FIXED = "I fixed the crash in `whole`."
PROMPT = {"type": "user.message", "data": {"content": "Go on."}}


def said(text, **more):
    return {"type": "assistant.message", "data": {"content": text, **more}}


def cursor_said(*texts, role="assistant"):
    return {"role": role, "message": {"content": [{"type": "text", "text": text} for text in texts]}}


@pytest.mark.parametrize(
    ("host", "rows", "message"),
    [
        ("copilot", [said("One fails."), said("Done."), {"type": "hook.start"}], "Done."),
        ("copilot", [said("Done."), said("Found it.", parentToolCallId="1")], "Done."),
        ("copilot", [said("Of the turn before."), PROMPT], None),
        ("copilot", [said(["no text"]), [], "x"], None),
        ("cursor", [cursor_said("Done.", "All pass."), {"type": "turn_ended"}], "Done.\nAll pass."),
        ("cursor", [cursor_said("Before."), cursor_said("Go on.", role="user")], None),
        ("cursor", [], None),
    ],
)
def test_the_closing_message_in_a_transcript(project, host, rows, message):
    assert adapter(host)({"transcript_path": Agent(project).transcript(*rows)}).message() == message


def test_copilots_transcript_is_waited_for_until_it_has_caught_up(project):
    agent, earlier, now = Agent(project), "2026-01-01T10:00:00.100Z", "2026-01-01T10:00:00.200Z"
    path = agent.transcript({**said("Before."), "timestamp": earlier})
    threading.Timer(0.05, agent.transcript, [said("Done."), {"type": "hook.start", "timestamp": now}]).start()
    assert adapter("copilot")({"transcript_path": path, "timestamp": now, "stop_reason": "end"}).message() == "Done."


def test_copilot_is_judged_by_claudes_hooks_only_where_it_has_none_of_its_own(project):
    agent = Agent(project).begin()
    stop = {"stop_reason": "end_turn", "transcript_path": agent.transcript(said(FIXED))}
    project.write(HOOK_FILE, "{}")
    assert agent.send("Stop", **stop) == {}
    project.remove(HOOK_FILE)
    assert agent.send("Stop", **stop)["decision"] == "block"


def test_vs_code_gets_its_block_nested(project):
    agent = Agent(project, "copilot").begin()
    nested = agent.send("Stop", transcript_path=agent.transcript(said(FIXED)))["hookSpecificOutput"]
    assert (nested["hookEventName"], nested["decision"]) == ("Stop", "block") and "nothing-changed" in nested["reason"]


def test_qwens_empty_prompts_between_tools_start_no_turn():
    prompts = [adapter("qwen")({"hook_event_name": "UserPromptSubmit", "prompt": text}) for text in ("", "Go on.")]
    assert [prompt.event() for prompt in prompts] == [None, HookEvent.PROMPT]


def test_cursor_is_judged_in_the_root_that_changed_by_its_transcript(project, tmp_path):
    start_with_bug(project)
    agent, roots = Agent(project, "cursor"), [str(Project(tmp_path / "docs").root), str(tmp_path), str(project.root)]
    for event in ("sessionStart", "beforeSubmitPrompt"):
        agent.send(event, workspace_roots=roots)
    project.write("rounding.py", "def whole(:\n")
    answer = agent.send("stop", workspace_roots=roots, transcript_path=agent.transcript(cursor_said(FIXED)))
    assert "broken-source" in answer["followup_message"]


def test_of_several_roots_a_report_is_about_the_one_with_code_in_this_turn_or_before(project, tmp_path):
    docs = Project(tmp_path / "docs")
    project.write("rounding.py", "def whole(price):\n    return 0\n")
    project.commit()
    agent, roots = Agent(project, "cursor"), [str(docs.root), str(project.root)]

    def turn(edit):
        agent.send("beforeSubmitPrompt", workspace_roots=roots)
        edit()
        agent.send("afterAgentResponse", workspace_roots=roots, text=FIXED)
        agent.send("stop", workspace_roots=roots)

    agent.send("sessionStart", workspace_roots=roots)
    turn(lambda: (project.edit("rounding.py", "0", "round(price)"), docs.write("notes.md", "Rounds.\n")))
    turn(lambda: None)
    assert (docs.ask("audit")["claims_total"], project.ask("audit")["claims_total"]) == (0, 2)


@pytest.mark.parametrize(
    ("host", "key"),
    [("codex", "hookSpecificOutput"), ("copilot", "additionalContext"), ("cursor", "additional_context")],
)
def test_a_late_stop_comes_where_the_host_can_take_it(project, host, key, monkeypatch):
    monkeypatch.setenv("COPILOT_CLI", "1")
    agent = Agent(project, host).begin()
    project.message(FIXED, "--no-run")
    entry = Chain(project.root, agent.session.trace_id).standing().verdict.entry
    inbox.RESULTS.post(agent.session_id, codec.encode(LateResult(str(project.root), agent.session.trace_id, entry)))
    answer = agent.call("Shell", command="ls") if host == "cursor" else agent.prompt()
    assert "nothing-changed" in json.dumps(answer[key])
