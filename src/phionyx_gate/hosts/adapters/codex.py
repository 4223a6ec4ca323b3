"""Codex."""

from phionyx_gate.hosts.adapters.host import SERVER_SECONDS, HookEvent, Host, ToolKind


class Codex(Host):
    name = "codex"
    signs = ".codex ~/.codex"
    programs = "codex"
    next_step = "Trust the project and review its hooks with /hooks. Until then Codex skips them without a word."
    first_run = ("no hook has run yet", next_step)
    caveats = (
        ("its sandbox keeps the agent's shell from writing to .git and home", "The agent should use the MCP tools."),
        ("it passes few variables to the server", "List those that tests need in `env_vars`."),
    )
    server_file = ".codex/config.toml"
    server_section = "mcp_servers"
    server_options = {
        "tool_timeout_sec": SERVER_SECONDS,
        "env_vars": ["PHIONYX_HOME", "PHIONYX_SANDBOX", "PHIONYX_TRACE_ID", "PHIONYX_ACTIVE_TRACE_FILE", "VIRTUAL_ENV"],
    }
    hook_file = ".codex/hooks.json"
    # A command that is still running when the turn ends raises no `PostToolUse`.
    events = {**Host.events, "PreToolUse": HookEvent.CALL}
    tools = {
        ToolKind.SHELL: "Bash",
        ToolKind.READ: "view_image",
        ToolKind.EDIT: "apply_patch",
        ToolKind.IDLE: "update_plan request_user_input message_user",
    }
