"""Claude Code."""

import os

from phionyx_gate.hosts.adapters.host import Host, Moment, Tool

EVENTS = {
    "SessionStart": Moment.SESSION,
    "UserPromptSubmit": Moment.PROMPT,
    "PostToolUse": Moment.CALL,
    "PostToolUseFailure": Moment.CALL,
    "Stop": Moment.STOP,
    "SessionEnd": Moment.CLOSE,
}
TOOLS = {
    Tool.SHELL: "Bash",
    Tool.READ: "Read Grep NotebookRead",
    Tool.EDIT: "Edit MultiEdit Write NotebookEdit",
    Tool.FETCH: "WebFetch",
    Tool.IDLE: "Glob LS TodoWrite TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop BashOutput KillShell "
    "AskUserQuestion EnterPlanMode ExitPlanMode ToolSearch WebSearch",
}


class Claude(Host):
    events = EVENTS
    tools = TOOLS

    def project_folder(self) -> str:
        return os.environ.get("CLAUDE_PROJECT_DIR", "")

    def is_notice(self) -> bool:
        return self.text("prompt").lstrip().startswith("<task-notification>")


HOST = Claude
