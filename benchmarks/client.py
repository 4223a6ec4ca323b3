"""The least MCP client, so that its own cost does not show in a server's times."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


@contextmanager
def serving(program: Path, folder: Path) -> Iterator[Callable[..., float]]:
    """Yields a function that calls a tool, checks that its answer holds `expect`, and returns the seconds."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [program], cwd=folder, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
    ) as server:

        def send(**message: Any) -> None:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        def ask(method: str, **params: Any) -> str:
            send(id=1, method=method, params=params)
            return next(line for line in server.stdout or () if "method" not in json.loads(line))

        def call(tool: str, expect: str, **arguments: Any) -> float:
            start = time.perf_counter()
            if expect not in (answer := ask("tools/call", name=tool, arguments=arguments)):
                sys.exit(f"{tool} did not answer as expected: {answer[:2000]}")
            return time.perf_counter() - start

        try:
            ask(
                "initialize",
                protocolVersion="2025-06-18",
                capabilities={},
                clientInfo={"name": "benchmark", "version": "0"},
            )
            send(method="notifications/initialized")
            yield call
        finally:
            server.terminate()
