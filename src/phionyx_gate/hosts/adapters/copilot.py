"""Copilot CLI and Copilot's cloud agent."""

import os

from phionyx_gate.hosts.adapters.host import Answer, Host, ToolKind, adapter, member

HOOK_FILE = ".github/hooks/phionyx.json"
TRANSCRIPT_WAIT = 2.0


class Copilot(Host):
    name = "copilot"
    signs = "~/.copilot"
    programs = "copilot"
    next_step = f"{Host.next_step} Its cloud agent reads {HOOK_FILE} once that is on the default branch."
    server_file = ".github/mcp.json"
    hook_file = HOOK_FILE
    hook_frame = {"version": 1}
    output_keys = ("tool_result", *Host.output_keys)
    tools = {
        ToolKind.SHELL: "Bash",
        ToolKind.READ: "Read Grep",
        ToolKind.EDIT: "Edit Write",
        ToolKind.FETCH: "WebFetch",
        ToolKind.IDLE: "Glob TodoWrite AskUserQuestion WebSearch report_intent sql list_bash stop_bash",
    }
    # No event tells of a tool that could not be run, or of the end of a command in the background.
    reports_every_call = False

    @staticmethod
    def hook_entry(event: str, command: str, timeout: int) -> dict[str, object]:
        return {"type": "command", "command": command, "timeoutSec": timeout}

    @staticmethod
    def transcript_of(reply: str) -> object:
        return {"type": "assistant.message", "data": {"content": reply}}

    def actual(self) -> Host | None:
        """VS Code reads the same file of hooks."""
        is_copilot = os.environ.get("COPILOT_CLI") or "stop_reason" in self.payload
        return self if is_copilot else adapter("vscode")(self.payload)

    def message(self) -> str | None:
        from phionyx_gate.hosts.adapters.transcript import wait_until

        # It is written in batches, so it may still end with the reply before this one.
        if "stop_reason" in self.payload:
            wait_until(self._has_caught_up, TRANSCRIPT_WAIT)
        # A subagent's replies are in the same transcript, and a reply before the last prompt is an earlier turn's.
        own = (row for row in self.transcript() if not (row.get("agentId") or member(row, "data", "parentToolCallId")))
        last = next((row for row in own if row.get("type") in ("assistant.message", "user.message")), {})
        content = member(last, "data", "content")
        return content if last.get("type") == "assistant.message" and isinstance(content, str) else None

    def add_context(self, text: str) -> Answer:
        return {"additionalContext": text}

    def _has_caught_up(self) -> bool:
        return str(next(self.transcript(), {}).get("timestamp", "")) >= self.text("timestamp")
