"""The gate's verdict on a turn, in time for the host."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from pathlib import Path

from phionyx_gate.gate import jobs, verdicts, whereabouts
from phionyx_gate.gate.context import Caller, Context, Pace
from phionyx_gate.model.record import Entry
from phionyx_gate.model.request import Request

GIVE_UP_SECONDS = 28
"""Of the 40 s that `init` gives a hook. The rest is for handing the claim to a job."""


def verify_turn(root: Path, session_id: str, text: str, request: Request, spent: float) -> Entry | None:
    """None if it was not ready in time, and is left to a job. `spent`: the seconds that the hook has used so far."""
    caller, cancelled = Caller(root, session_id, unattended=True, pace=Pace.TURN), threading.Event()
    verify = partial(verdicts.verify_message, text, request=request, caller=replace(caller, cancelled=cancelled))
    # A host that is interrupted ends the hook, and the tests that were started must end with it.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # The hook ends its process without waiting for this thread.
    result = ThreadPoolExecutor(1).submit(verify)
    try:
        wait([result], GIVE_UP_SECONDS - spent)
    finally:
        in_time = result.done()
        cancelled.set()
        wait([result], 1.5)
    if in_time or (result.done() and not result.exception()):
        return result.result().entry
    context = Context(caller)
    claim = verdicts.with_request(verdicts.read_message(text), text, request)
    # Reading the turn's change may be what took so long.
    is_unchanged = context.tree == context.base.tree
    jobs.defer_whole(whereabouts.located(context, claim.statement) if is_unchanged else context, claim)
    return None
