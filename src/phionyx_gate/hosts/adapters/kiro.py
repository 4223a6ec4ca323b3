"""Kiro CLI with its V3 harness, written from its documentation and its users' reports."""

import os

from phionyx_gate.hosts.adapters.host import SHOWS_NOTHING, Host, ToolKind, member

TRANSCRIPT_WAIT = 1.0


class Kiro(Host):
    name = "kiro"
    signs = ".kiro ~/.kiro"
    programs = "kiro-cli"
    next_step = "Start it with --v3, unless that is your default."
    caveats = (
        ("its V2 harness runs none of these hooks, so no turn is checked there", "Pass --v3, also in headless runs."),
        ("it is reported to fire no stop hook after a send-back", "Have the agent call phionyx_verify_claim."),
        SHOWS_NOTHING,
    )
    server_file = ".kiro/settings/mcp.json"
    hook_file = ".kiro/hooks/phionyx.json"
    hook_frame = {"version": "v1"}
    trigger_key = "trigger"
    message_key = "assistant_response"
    tools = {
        ToolKind.SHELL: "execute_bash",
        ToolKind.READ: "read_file read_files grep_search",
        ToolKind.EDIT: "fs_write fs_append str_replace delete_file",
        ToolKind.FETCH: "web_fetch",
        ToolKind.IDLE: "list_directory file_search",
    }
    reports_every_call = False

    @staticmethod
    def hook_entry(event: str, command: str, timeout: int) -> dict[str, object]:
        action = {"type": "command", "command": command}
        return {"name": f"phionyx-{event}", "trigger": event, "action": action, "timeout": timeout}

    def message(self) -> str | None:
        """V3 leaves it out of the event, and may still be writing it to the session's store."""
        from phionyx_gate.hosts.adapters.transcript import wait_until

        if told := super().message():
            return told
        wait_until(lambda: self._stored_reply() is not None, TRANSCRIPT_WAIT)
        return self._stored_reply()

    def _stored_reply(self) -> str | None:
        from glob import escape, glob

        from phionyx_gate.hosts.adapters.transcript import latest_rows

        home = os.environ.get("KIRO_HOME") or os.path.expanduser("~/.kiro")
        paths = glob(f"{escape(home)}/sessions/*/{escape(self.session_id())}/messages.jsonl")
        for step in (row.get("payload") for path in paths[:1] for row in latest_rows(path)):
            kind, content = member(step, "type"), member(step, "content")
            if kind in ("user", "tool_call", "tool_result"):
                break
            if kind == "assistant" and member(step, "operationType") in ("Say", None) and isinstance(content, str):
                return content
        return None
