"""Runs a call of the gate for the server: off the event loop, with progress, and cancellable."""

import json
import os
import threading
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from inspect import signature
from itertools import count
from typing import Any

import anyio
from mcp.server.mcpserver import Context
from mcp.types import CallToolResult, TextContent

from phionyx_gate import known
from phionyx_gate.gate import Caller
from phionyx_gate.gate.context import Pace
from phionyx_gate.model.errors import unexpected
from phionyx_gate.reports.verdict import Json, error_result

HEARTBEAT = 2.0
"""Seconds between notes of progress, which keep a host from giving up on a long run."""
CALL_SECONDS = 45
"""For tests. Most clients give a call 60 s, whatever its progress."""
PATIENT_CLIENTS = [host.patient_client for host in known.HOSTS if host.patient_client]


def served(tool: Callable[..., Json], server: Caller) -> Callable[..., Awaitable[CallToolResult]]:
    """The tool as the SDK wants it. Clients are shown its parameters, but for the first, which is the caller."""

    async def answer(call: Context[Any, Any], **arguments: object) -> CallToolResult:
        return await _run(call, server, partial(tool, **arguments))

    answer.__name__ = tool.__name__
    vars(answer)["__signature__"] = signature(partial(tool, server)).replace(return_annotation=CallToolResult)
    return answer


async def _run(context: Context[Any, Any], server: Caller, work: Callable[[Caller], Json]) -> CallToolResult:
    steps, cancelled = ["the gate"], threading.Event()
    caller = replace(server, session_id=_session_id(context), progress=steps.append, cancelled=cancelled)
    caller = replace(caller, pace=Pace.CALL, seconds=None if _client(context) in PATIENT_CLIENTS else CALL_SECONDS)

    def attempt() -> tuple[Json, bool]:
        try:
            return work(caller), False
        except Exception as failure:
            return error_result(unexpected(failure)), True

    async def beat() -> None:
        for beats in count(1):
            await anyio.sleep(HEARTBEAT)
            await context.report_progress(beats, message=f"Running {steps[-1]}")

    try:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(beat)
            result, failed = await anyio.to_thread.run_sync(attempt, abandon_on_cancel=True)
            tasks.cancel_scope.cancel()
    finally:
        cancelled.set()
    text = json.dumps(result)
    return CallToolResult(
        content=[TextContent(type="text", text=text)], structured_content=json.loads(text), is_error=failed
    )


def _client(context: Context[Any, Any]) -> str:
    greeting = context.session.client_params
    return greeting.client_info.name if greeting else ""


def _session_id(context: Context[Any, Any]) -> str | None:
    named = dict(context.request_context.meta or {}).get("sessionId")
    from_variables = (os.environ.get(host.session_variable) for host in known.HOSTS)
    return named if isinstance(named, str) else next(filter(None, from_variables), None)
