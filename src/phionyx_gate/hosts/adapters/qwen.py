"""Qwen Code."""

from phionyx_gate.hosts.adapters.host import HookEvent, Host, ToolKind


class Qwen(Host):
    name = "qwen"
    signs = ".qwen QWEN.md ~/.qwen"
    programs = "qwen"
    next_step = "Trust the folder if it asks."
    server_file = hook_file = ".qwen/settings.json"
    timeout_units = 1000
    project_variable = "QWEN_PROJECT_DIR"
    events = {**Host.events, "PostToolUseFailure": HookEvent.CALL}
    tools = {
        ToolKind.SHELL: "run_shell_command",
        ToolKind.READ: "read_file read_many_files grep_search",
        ToolKind.EDIT: "write_file edit notebook_edit",
        ToolKind.FETCH: "web_fetch",
        ToolKind.IDLE: "glob list_directory todo_write save_memory web_search ask_user_question exit_plan_mode "
        "tool_search get_goal update_goal list_agents",
    }

    def event(self) -> HookEvent | None:
        # Each tool's result goes back to the model as a prompt with no text.
        event = super().event()
        return None if event is HookEvent.PROMPT and not self.text("prompt") else event
