"""Google's Antigravity, written from its documentation and its users' reports.

It refuses an answer with a key that the event does not have, and that can end the agent's turn.
"""

import os

from phionyx_gate.hosts.adapters.host import SHOWS_NOTHING, Answer, HookEvent, Host, ToolKind, member
from phionyx_gate.hosts.adapters.transcript import first_row, latest_rows

TELLTALES = {"terminationReason": "Stop", "invocationNum": "PreInvocation", "stepIdx": "PostToolUse"}
"""Only its later versions name the event."""
ARGUMENTS = {"CommandLine": "command", "Cwd": "workdir", "TargetFile": "path", "AbsolutePath": "path"}


class Antigravity(Host):
    name = "antigravity"
    signs = ".agents/hooks.json ~/.gemini/antigravity ~/.gemini/antigravity-cli ~/.gemini/antigravity-ide"
    programs = "agy antigravity"
    first_run = ("no hook has run yet: it skips them in a folder that is not trusted", "Trust the folder.")
    caveats = (("`agy -p` is reported to skip a project's hooks", "Pass it --add-dir with the project."), SHOWS_NOTHING)
    off_switch = ("phionyx-gate.enabled", False, ".agents/hooks.json")
    server_file = ".agents/mcp_config.json"
    hook_file = ".agents/hooks.json"
    hook_section = "phionyx-gate"
    event_key = "hookEventName"
    session_key = "conversationId"
    roots_key = "workspacePaths"
    message_key = "finalModelOutput"
    events = {
        "SessionStart": HookEvent.SESSION,
        "PreInvocation": HookEvent.PROMPT,
        "PostToolUse": HookEvent.CALL,
        "Stop": HookEvent.STOP,
    }
    tools = {
        ToolKind.SHELL: "run_command",
        ToolKind.READ: "view_file grep_search",
        ToolKind.EDIT: "write_to_file replace_file_content multi_replace_file_content",
        ToolKind.FETCH: "read_url_content",
        ToolKind.IDLE: "list_dir find_by_name search_web ask_question",
    }
    reports_every_call = False

    @staticmethod
    def hook_entry(event: str, command: str, timeout: int) -> dict[str, object]:
        hook: dict[str, object] = {"type": "command", "command": command, "timeout": timeout}
        return {"matcher": "*", "hooks": [hook]} if event == "PostToolUse" else hook

    def actual(self) -> Host | None:
        """With its call and its prompt where the other hosts have them."""
        # A subagent has a conversation of its own, which no user begins. Its edits would count as someone else's.
        opening = member(first_row(self.text("transcriptPath")), "type")
        if self.event() is HookEvent.CALL and opening not in (None, "USER_INPUT"):
            return None
        if isinstance(call := self.payload.get("toolCall"), dict) and isinstance(given := call.get("args"), dict):
            known = {ours: given[theirs] for theirs, ours in ARGUMENTS.items() if theirs in given}
            self.payload |= {"tool_name": call.get("name"), "tool_input": known}
        if self.event() is HookEvent.PROMPT and (prompt := self._last_step("USER_INPUT")):
            self.payload["prompt"] = prompt.split("<USER_REQUEST>", 1)[-1].partition("</USER_REQUEST>")[0].strip()
        return self

    def event_name(self) -> str:
        told = (name for key, name in TELLTALES.items() if key in self.payload)
        return super().event_name() or next(told, "SessionStart")

    def event(self) -> HookEvent | None:
        # `PreInvocation` comes before each call of the model, and `Stop` also after an error or at a limit.
        is_later_call = self.payload.get("invocationNum") not in (None, 0, "0")
        is_cut_short = self.text("terminationReason").lower() not in ("", "no_tool_call", "model_stop")
        return None if is_later_call or is_cut_short else super().event()

    def is_notice(self) -> bool:
        """The model is also called anew when a task in the background ends, or a turn is sent back."""
        return not self.text("prompt")

    def message(self) -> str | None:
        return super().message() or self._last_step("PLANNER_RESPONSE")

    def send_back(self, reason: str) -> Answer:
        return {"decision": "continue", "reason": reason}

    def add_context(self, text: str) -> Answer:
        return {"injectSteps": [{"ephemeralMessage": text}]}

    def tell(self, message: str) -> Answer:
        return {}

    def _last_step(self, kind: str) -> str | None:
        """Its text, if the conversation ends with a step of that kind."""
        # The file that it names may have long texts cut short.
        named = self.text("transcriptPath")
        whole = named.removesuffix(".jsonl") + "_full.jsonl"
        rows = latest_rows(whole if os.path.isfile(whole) else named)
        last = next((row for row in rows if row.get("type") in ("USER_INPUT", "PLANNER_RESPONSE")), {})
        content = last.get("content")
        return content if last.get("type") == kind and isinstance(content, str) and not last.get("tool_calls") else None
