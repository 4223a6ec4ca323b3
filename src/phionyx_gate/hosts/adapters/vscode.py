"""Copilot in VS Code, written from its documentation."""

from phionyx_gate.hosts.adapters.copilot import Copilot
from phionyx_gate.hosts.adapters.host import IN_WORKSPACE, Answer, HookEvent, Host, ToolKind

TOOLS = {
    ToolKind.SHELL: "run_in_terminal runTerminalCommand",
    ToolKind.READ: "read_file grep_search",
    ToolKind.EDIT: "create_file replace_string_in_file insert_edit_into_file apply_patch",
}


class VSCode(Copilot):
    name = "vscode"
    signs = ".vscode"
    programs = ""
    next_step = "Trust the server when it asks."
    server_file = ".vscode/mcp.json"
    server_section = "servers"
    server_options = IN_WORKSPACE
    listens_at = HookEvent.CALL
    tools = Copilot.tools | {kind: f"{Copilot.tools[kind]} {names}" for kind, names in TOOLS.items()}

    def actual(self) -> Host | None:
        return self

    def event_name(self) -> str:
        return super().event_name() or self.text("hookEventName")

    def session_id(self) -> str:
        return super().session_id() or self.text("sessionId")

    # Only Copilot's own `Stop` tells the cloud agent from VS Code, so each answer has the keys of both.
    def send_back(self, reason: str) -> Answer:
        block = super().send_back(reason)
        return {**block, "hookSpecificOutput": {"hookEventName": self.event_name(), **block}}

    def add_context(self, text: str) -> Answer:
        return super().add_context(text) | Host.add_context(self, text)
