"""Zed, which has no hooks."""

from phionyx_gate.hosts.adapters.host import SERVER_SECONDS, Host


class Zed(Host):
    name = "zed"
    signs = ".zed"
    programs = "zed"
    next_step = "The agent must call the tools itself."
    server_file = ".zed/settings.json"
    server_section = "context_servers"
    server_options = {"timeout": SERVER_SECONDS}
    events = {}
