"""Codex."""

from phionyx_gate.hosts.adapters.host import Host, Moment, Tool

EVENTS = {
    "SessionStart": Moment.SESSION,
    "UserPromptSubmit": Moment.PROMPT,
    # A command that is still running when the turn ends raises only the first of these two.
    "PreToolUse": Moment.CALL,
    "PostToolUse": Moment.CALL,
    "Stop": Moment.STOP,
}
TOOLS = {
    Tool.SHELL: "Bash",
    Tool.READ: "view_image",
    Tool.EDIT: "apply_patch",
    Tool.IDLE: "update_plan request_user_input message_user",
}


class Codex(Host):
    events = EVENTS
    tools = TOOLS


HOST = Codex
