"""Gemini CLI."""

from phionyx_gate.hosts.adapters.host import HookEvent, Host, ToolKind


class Gemini(Host):
    name = "gemini"
    signs = ".gemini/settings.json ~/.gemini/settings.json"
    shared_signs = {"antigravity": ".gemini GEMINI.md ~/.gemini"}
    programs = "gemini"
    first_run = ("no hook has run yet: it skips them in a folder that is not trusted", "Trust the folder.")
    caveats = (("its shell turns git hooks off, so its commits are not guarded", "Run `phionyx verify-pr` in CI."),)
    off_switch = ("hooksConfig.enabled", False, ".gemini/settings.json ~/.gemini/settings.json")
    server_file = hook_file = ".gemini/settings.json"
    timeout_units = 1000
    message_key = "prompt_response"
    events = {
        "SessionStart": HookEvent.SESSION,
        "BeforeAgent": HookEvent.PROMPT,
        "AfterTool": HookEvent.CALL,
        "AfterAgent": HookEvent.STOP,
    }
    tools = {
        ToolKind.SHELL: "run_shell_command",
        ToolKind.READ: "read_file read_many_files grep_search search_file_content",
        ToolKind.EDIT: "write_file replace",
        ToolKind.FETCH: "web_fetch",
        ToolKind.IDLE: "glob list_directory write_todos save_memory google_web_search ask_user enter_plan_mode "
        "exit_plan_mode update_topic list_background_processes read_background_output",
    }
    prompts_again = True
    repeats_itself = True

    def last_reply(self, message: str) -> str:
        """Leaves out what was said between tool calls, where "one test fails" was true at the time."""
        content = next((row.get("content") for row in self.transcript() if row.get("type") == "gemini"), None)
        reply = content.strip() if isinstance(content, str) else ""
        return reply if reply and message.rstrip().endswith(reply) else message
