"""Claude Code."""

import os

from phionyx_gate.hosts.adapters.host import HookEvent, Host, ToolKind, adapter


class Claude(Host):
    name = "claude"
    signs = ".claude CLAUDE.md ~/.claude"
    programs = "claude"
    next_step = "Start it at the repository's root, and approve the server when it asks."
    first_run = ("no hook has run yet: it loads none when started in a subfolder", "Start it at the root.")
    off_switch = ("disableAllHooks", True, ".claude/settings.local.json .claude/settings.json ~/.claude/settings.json")
    server_file = ".mcp.json"
    hook_file = ".claude/settings.json"
    events = {
        "SessionStart": HookEvent.SESSION,
        "UserPromptSubmit": HookEvent.PROMPT,
        "PreToolUse": HookEvent.QUESTION,
        "PostToolUse": HookEvent.CALL,
        "PostToolUseFailure": HookEvent.CALL,
        "Stop": HookEvent.STOP,
        "SubagentStart": HookEvent.SUBAGENT,
        "SubagentStop": HookEvent.SUBAGENT_STOP,
        "SessionEnd": HookEvent.CLOSE,
    }
    tools = {
        ToolKind.SHELL: "Bash",
        ToolKind.READ: "Read Grep NotebookRead",
        ToolKind.EDIT: "Edit MultiEdit Write NotebookEdit",
        ToolKind.FETCH: "WebFetch",
        ToolKind.IDLE: "Glob LS TodoWrite TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop BashOutput "
        "KillShell AskUserQuestion EnterPlanMode ExitPlanMode ToolSearch WebSearch EnterWorktree ExitWorktree",
    }
    project_variable = "CLAUDE_PROJECT_DIR"
    can_be_woken = True

    def actual(self) -> Host | None:
        """Copilot CLI and VS Code run Claude Code's hooks beside their own, and Qwen Code takes its plugins."""
        if os.environ.get("QWEN_PROJECT_DIR") and "timestamp" in self.payload:
            return adapter("qwen")(self.payload)
        if "last_assistant_message" in self.payload or not {"timestamp", "stop_reason"} & self.payload.keys():
            return self
        copilot = adapter("copilot")(self.payload)
        has_own_hooks = os.path.exists(os.path.join(self.project_folder() or self.folder(), copilot.hook_file))
        return None if has_own_hooks else copilot.actual()

    def event(self) -> HookEvent | None:
        # Its own errands, such as suggesting the next prompt, end as subagents of no type.
        event = super().event()
        return None if event is HookEvent.SUBAGENT_STOP and self.payload.get("agent_type") == "" else event

    def is_notice(self) -> bool:
        return self.text("prompt").lstrip().startswith("<task-notification>")
