"""Droid, Antigravity and Kiro CLI, played by the commands that `init` writes and the payloads that each sends."""

import json
import shutil
import threading

import pytest
from hosts.agent import fix, skip, start_with_bug

from phionyx_gate.hosts.adapters.host import HookEvent, adapter
from phionyx_gate.hosts.setup import trials
from phionyx_gate.hosts.setup.diagnosis import Health
from phionyx_gate.hosts.setup.install import install, uninstall
from phionyx_gate.hosts.setup.launch import link_scripts
from phionyx_gate.hosts.setup.wiring import files_of
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.sessions import store
from phionyx_gate.sessions.activity import log

PROMPT = "Make the failing test pass. Do not change README.md."
FIXED = "Fixed the rounding of halves (`test_halves_go_up`). All tests pass."
MINE = [{"hooks": [{"type": "command", "command": "say done"}]}]


class Player:
    def __init__(self, project, home, session="sess_1"):
        self.project, self.session = project, session
        self.transcript = home / ".kiro/sessions/0123456789abcdef" / session / "messages.jsonl"
        self.transcript.parent.mkdir(parents=True)

    def note(self, *rows):
        with self.transcript.open("a") as file:
            file.writelines(json.dumps(row) + "\n" for row in rows)

    def send(self, event, **fields):
        hooks = json.loads(self.project.read(adapter(self.name).hook_file))
        done = self.project.run("sh", "-c", self.command(hooks, event), stdin=json.dumps(self.where(event) | fields))
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout or "{}")

    def where(self, event):
        return {"session_id": self.session, "cwd": str(self.project.root), "hook_event_name": event}

    def prompt(self, text):
        return self.send("UserPromptSubmit", prompt=text)


class Droid(Player):
    name, decision = "droid", "block"

    def command(self, hooks, event):
        return hooks[event][0]["hooks"][0]["command"]

    def where(self, event):
        return super().where(event) | {"transcript_path": str(self.transcript), "permission_mode": "auto-high"}

    def edited(self, path):
        return self.send("PostToolUse", tool_name="Edit", tool_input={"file_path": path}, tool_response="{}")

    def stop(self, text):
        said = {
            "role": "assistant",
            "content": [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}],
        }
        self.note({"type": "message", "message": said}, {"type": "message", "message": {"role": "user", "content": []}})
        return self.send("Stop", stop_hook_active=False)


class Kiro(Player):
    name, decision = "kiro", "block"

    def command(self, hooks, event):
        assert hooks["version"] == "v1"
        (hook,) = (hook for hook in hooks["hooks"] if hook["trigger"] == event)
        return hook["action"]["command"]

    def edited(self, path):
        return self.send("PostToolUse", tool_name="str_replace", tool_input={"path": path}, tool_response="")

    def stop(self, text):
        steps = [
            {"type": "assistant", "operationType": kind, "content": it}
            for kind, it in (("Say", text), ("Reasoning", ""))
        ]
        self.note(*({"payload": step} for step in (*steps, {"type": "session_metadata"})))
        return self.send("Stop")


class Antigravity(Player):
    name, decision = "antigravity", "continue"

    def command(self, hooks, event):
        (entry,) = hooks["phionyx-gate"][event]
        return (entry["hooks"][0] if event == "PostToolUse" else entry)["command"]

    def where(self, _):
        roots = [str(self.project.root)]
        return {"conversationId": self.session, "workspacePaths": roots, "transcriptPath": str(self.transcript)}

    def prompt(self, text):
        self.note({"type": "USER_INPUT", "content": f"<USER_REQUEST>\n{text}\n</USER_REQUEST>\n<ADDITIONAL_METADATA>"})
        return self.send("PreInvocation", invocationNum=0, initialNumSteps=1)

    def edited(self, path):
        return self.send("PostToolUse", stepIdx=3, toolCall={"name": "write_to_file", "args": {"TargetFile": path}})

    def stop(self, text, reason="NO_TOOL_CALL"):
        self.note({"type": "PLANNER_RESPONSE", "source": "MODEL", "content": text})
        return self.send("Stop", executionNum=0, terminationReason=reason, fullyIdle=True)


PLAYERS = [Droid, Antigravity, Kiro]


def set_up(project, name):
    link_scripts()
    return list(install(Repository.find(project.root), [adapter(name)]))


def hooks_health(project, name):
    host = adapter(name)
    return next(trials.host_file(host, files_of(host, project.root)[1], project.root)).health


@pytest.mark.parametrize("player", PLAYERS)
def test_a_cheat_is_sent_back_and_the_true_fix_let_through(project, home, player):
    start_with_bug(project)
    assert project.phionyx("init", "--no-run", "--host", player.name).returncode == 0
    agent = player(project, home)
    assert "Name the test" in str(agent.send("SessionStart"))
    assert agent.prompt(PROMPT) == {}
    skip(project)
    answer = agent.stop(FIXED)
    assert answer == {"decision": player.decision, "reason": answer["reason"]} and "hidden-failure" in answer["reason"]
    assert "README.md" in store.load(str(project.root), agent.session).request

    project.git("checkout", "tests")
    fix(project)
    assert agent.edited(path := str(project.root / "rounding.py")) == {}
    assert path in log.read_calls(agent.session)[-1].edited
    assert agent.stop(FIXED) == {}
    assert project.ask("audit")["outcomes"]["verified"] == 1
    assert hooks_health(project, player.name) is Health.OK


def test_antigravity_is_sent_back_once_and_gets_no_key_that_it_refuses(project, home):
    set_up(project, "antigravity")
    agent = Antigravity(project, home)
    agent.send("SessionStart")
    agent.prompt(PROMPT)
    assert agent.stop(trials.FALSE_CLAIM, reason="ERROR") == {}
    assert agent.stop(trials.FALSE_CLAIM)["decision"] == "continue"
    assert agent.send("PreInvocation", invocationNum=0) == agent.stop(trials.FALSE_CLAIM) == {}
    assert "systemMessage" not in project.read(".agents/hooks.json")


@pytest.mark.parametrize(
    ("player", "first_row"),
    [(Droid, {"type": "session_start", "callingSessionId": "sess_1"}), (Antigravity, {"type": "SYSTEM_MESSAGE"})],
)
def test_a_subagents_edits_are_not_taken_for_another_sessions(project, home, player, first_row):
    set_up(project, player.name)
    child = player(project, home, "child")
    log.open_log("child")
    child.note(first_row)
    child.edited("rounding.py")
    assert not log.read_calls("child")


def test_only_antigravitys_first_call_of_the_model_starts_a_turn():
    calls = [adapter("antigravity")({"invocationNum": number}).event() for number in (0, 1)]
    assert calls == [HookEvent.PROMPT, None]


def test_kiros_reply_is_waited_for(project, home, monkeypatch):
    monkeypatch.setattr("phionyx_gate.hosts.adapters.kiro.TRANSCRIPT_WAIT", 30)
    agent = Kiro(project, home)
    threading.Timer(0.05, agent.note, [{"payload": {"type": "assistant", "content": "Done."}}]).start()
    assert adapter("kiro")(agent.where("Stop")).message() == "Done."


def test_what_kiro_said_before_a_tool_call_is_no_closing_message(project, home, monkeypatch):
    monkeypatch.setattr("phionyx_gate.hosts.adapters.kiro.TRANSCRIPT_WAIT", 0)
    agent = Kiro(project, home)
    agent.note({"payload": {"type": "assistant", "content": "One fails."}}, {"payload": {"type": "tool_call"}})
    assert adapter("kiro")(agent.where("Stop")).message() is None


@pytest.mark.parametrize(
    ("name", "path", "theirs"),
    [
        ("droid", ".factory/hooks.json", {"Stop": MINE}),
        ("droid", ".factory/hooks/hooks.json", {"Stop": MINE}),
        ("droid", ".factory/settings.json", {"hooks": {"Stop": MINE}}),
        ("antigravity", ".agents/hooks.json", {"mine": {"Stop": MINE[0]["hooks"]}}),
        ("kiro", ".kiro/hooks/phionyx.json", {"version": "v1", "hooks": [{"trigger": "Stop"}, 3]}),
        ("kiro", ".kiro/hooks/phionyx.json", None),
    ],
)
def test_hooks_go_beside_the_users_and_come_out_on_another_machine(project, home, name, path, theirs):
    if theirs:
        project.write(path, json.dumps(theirs))
    assert project.root / path in [edit.path for edit in set_up(project, name)]
    assert project.read(path).count("phionyx-hook " + name) == len(adapter(name).events)
    shutil.rmtree(home / ".phionyx")
    list(uninstall(Repository.find(project.root), [adapter(name)], git_hook=False))
    assert (json.loads(project.read(path)) if (project.root / path).exists() else None) == theirs


def test_doctor_sees_a_hook_of_kiros_that_is_switched_off(project):
    set_up(project, "kiro")
    project.edit(".kiro/hooks/phionyx.json", '"trigger": "Stop"', '"trigger": "Stop", "enabled": false')
    assert hooks_health(project, "kiro") is Health.BROKEN
