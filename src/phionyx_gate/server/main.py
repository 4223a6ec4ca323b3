"""`phionyx-pipeline-mcp`: the server, over standard input and output."""

import sys
from contextlib import suppress

from phionyx_gate import __version__

USAGE = (
    "phionyx-pipeline-mcp is an MCP server over standard input and output. `phionyx init` registers it with your agent."
)


def main() -> None:
    if arguments := sys.argv[1:]:
        known = arguments[0] in ("-h", "--help", "--version")
        print(__version__ if arguments[0] == "--version" else USAGE, file=sys.stdout if known else sys.stderr)
        sys.exit(0 if known else 3)
    from phionyx_gate.gate.context import server_caller
    from phionyx_gate.server.tools import build_server

    with suppress(KeyboardInterrupt):
        build_server(server_caller()).run()
