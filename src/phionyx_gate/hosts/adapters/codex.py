"""Codex."""

from phionyx_gate.hosts.adapters.host import Host, Moment, Tool

EVENTS = {
    "SessionStart": Moment.SESSION,
    "UserPromptSubmit": Moment.PROMPT,
    "PostToolUse": Moment.CALL,
    "Stop": Moment.STOP,
}
TOOLS = {
    Tool.SHELL: "Bash",
    Tool.READ: "view_image",
    Tool.EDIT: "apply_patch",
    Tool.IDLE: "update_plan request_user_input",
}


class Codex(Host):
    events = EVENTS
    tools = TOOLS


HOST = Codex
