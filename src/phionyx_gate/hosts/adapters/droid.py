"""Factory's Droid."""

from phionyx_gate.hosts.adapters.host import HookEvent, Host, ToolKind, member
from phionyx_gate.hosts.adapters.transcript import first_row, text_in


class Droid(Host):
    name = "droid"
    signs = ".factory ~/.factory"
    programs = "droid"
    next_step = "Start a new session."
    caveats = (
        ("`droid exec` gives hooks no prompt to hold a turn to", "Use `phionyx verify-claim --request FILE`."),
        ("hooks get no output of a command that fails", "Let the gate run the tests itself."),
    )
    off_switch = ("hooksDisabled", True, ".factory/hooks.json ~/.factory/hooks.json")
    server_file = ".factory/mcp.json"
    hook_file = ".factory/hooks.json"
    hook_section = ""
    older_hook_files = {".factory/hooks/hooks.json": "", ".factory/settings.json": "hooks"}
    project_variable = "FACTORY_PROJECT_DIR"
    # A call that fails raises no `PostToolUse`.
    events = {**Host.events, "PreToolUse": HookEvent.CALL, "SessionEnd": HookEvent.CLOSE}
    tools = {
        ToolKind.SHELL: "Execute",
        ToolKind.READ: "Read Grep",
        ToolKind.EDIT: "Edit Create ApplyPatch",
        ToolKind.FETCH: "FetchUrl",
        ToolKind.IDLE: "Glob LS TodoWrite WebSearch ToolSearch AskUser ExitSpecMode",
    }

    @staticmethod
    def transcript_of(reply: str) -> object:
        return {"message": {"role": "assistant", "content": [{"type": "text", "text": reply}]}}

    def actual(self) -> Host | None:
        """A subagent has a session of its own, whose edits would count as someone else's."""
        return None if member(first_row(self.text("transcript_path")), "callingSessionId") else self

    def message(self) -> str | None:
        # Each run of a hook is a row too, with no content.
        said = (row.get("message") for row in self.transcript())
        last = next((message for message in said if member(message, "content")), None)
        return text_in(member(last, "content")) if member(last, "role") == "assistant" else None
