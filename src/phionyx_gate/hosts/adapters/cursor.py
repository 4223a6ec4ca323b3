"""Cursor, written from its documentation."""

from phionyx_gate.hosts.adapters.host import IN_WORKSPACE, SHOWS_NOTHING, Answer, HookEvent, Host, ToolKind, member


class Cursor(Host):
    name = "cursor"
    signs = ".cursor .cursorrules ~/.cursor"
    programs = "cursor cursor-agent"
    next_step = "Turn the server on in its settings."
    caveats = (
        ("`cursor-agent -p` is reported to fire no stop hook", "After such a run, use `phionyx verify-claim`."),
        SHOWS_NOTHING,
    )
    server_file = ".cursor/mcp.json"
    server_options = IN_WORKSPACE
    hook_file = ".cursor/hooks.json"
    hook_frame = {"version": 1}
    session_key = "conversation_id"
    roots_key = "workspace_roots"
    message_key = "text"
    output_keys = ("tool_output",)
    events = {
        "sessionStart": HookEvent.SESSION,
        "beforeSubmitPrompt": HookEvent.PROMPT,
        "postToolUse": HookEvent.CALL,
        "postToolUseFailure": HookEvent.CALL,
        "afterAgentResponse": HookEvent.REPLY,
        "stop": HookEvent.STOP,
    }
    tools = {ToolKind.SHELL: "Shell", ToolKind.READ: "Read Grep", ToolKind.EDIT: "Write Edit Delete"}
    reports_every_call = False
    listens_at = HookEvent.CALL

    @staticmethod
    def hook_entry(event: str, command: str, timeout: int) -> dict[str, object]:
        return {"command": command, "timeout": timeout}

    def event(self) -> HookEvent | None:
        # `stop` also comes when the user interrupts or the model fails, and neither ends in a claim.
        return None if self.text("status") in ("aborted", "error") else super().event()

    def message(self) -> str | None:
        """Its command line may send no event for a reply, which leaves the transcript."""
        if self.event() is HookEvent.REPLY:
            return self.text(self.message_key)
        from phionyx_gate.hosts.adapters.transcript import text_in

        last = next((row for row in self.transcript() if "role" in row), {})
        return text_in(member(last, "message", "content")) if last.get("role") == "assistant" else None

    def add_context(self, text: str) -> Answer:
        return {"additional_context": text}

    def send_back(self, reason: str) -> Answer:
        return {"followup_message": reason}

    def tell(self, message: str) -> Answer:
        # Cursor documents no message to the user at the end of a turn. Its log of hooks shows this one.
        return {**self.silence(), "user_message": message}

    def silence(self) -> Answer:
        return {"continue": True} if self.event() is HookEvent.PROMPT else {}
