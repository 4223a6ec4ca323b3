"""Claude Desktop, which has no hooks and no notion of a project."""

import platformdirs

from phionyx_gate.hosts.adapters.host import Host


class ClaudeDesktop(Host):
    name = "claude-desktop"
    next_step = "Restart it. The agent must call the tools itself."
    server_file = f"{platformdirs.user_config_dir('Claude')}/claude_desktop_config.json"
    events = {}
