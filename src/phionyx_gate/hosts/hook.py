"""`phionyx-hook HOST`: one event on standard input, at most one JSON object on standard output, and exit code 0.

`phionyx-hook HOST --wake` waits for the session's jobs instead, and exits with `WAKE` and the reason on standard error
if one of them stops the agent.

Most events are tool calls, so each kind of event imports only what it needs.
"""

import gc
import json
import os
import sys

from phionyx_gate.hosts.adapters.host import WAKE, WAKE_OPTION, Answer, HookEvent, Host, adapter, all_hosts

PAYLOAD_LIMIT = 32 * 2**20


def main() -> int:
    # Nearly all that a hook allocates lives to its end, so looking for garbage as often as usual is wasted.
    gc.set_threshold(500_000)
    name, *options = sys.argv[1:] or [""]
    if not _has_hooks(name) or options not in ([], [WAKE_OPTION]):
        names = "|".join(host.name for host in all_hosts() if host.hook_file)
        print(f"Usage: phionyx-hook {names}, with one hook event on standard input.", file=sys.stderr)
        return 0
    if options:
        return _wake(name)
    # A host drops an answer that has anything printed beside it.
    answers, sys.stdout = sys.stdout, sys.stderr
    host = adapter(name)({})
    try:
        host.payload = _read_payload()
        actual = host.actual()
        answer = _handle(actual) if actual else {}
    except BaseException as error:
        answer = host.tell(_apology(error))
    try:
        if answer:
            answers.write(json.dumps(answer) + "\n")
        answers.flush()
    finally:
        # A run that overstayed must not hold the turn up, and tearing the interpreter down only costs time.
        os._exit(0)


def _has_hooks(name: str) -> bool:
    try:
        return bool(adapter(name).hook_file)
    except (ImportError, KeyError):
        return False


def _read_payload() -> dict[str, object]:
    data = sys.stdin.buffer.read(PAYLOAD_LIMIT + 1)
    try:
        payload = json.loads(data) if len(data) <= PAYLOAD_LIMIT else None
    except (ValueError, RecursionError):
        payload = None
    if isinstance(payload, dict):
        return payload

    from phionyx_gate.hosts.calls import lose_call
    from phionyx_gate.model.errors import GateError

    lose_call(data)
    why = f"it is over {PAYLOAD_LIMIT >> 20} MB" if len(data) > PAYLOAD_LIMIT else "it is no JSON object"
    raise GateError("Cannot read the hook event", why, "If this recurs, run `phionyx doctor`.")


def _handle(host: Host) -> Answer:
    event = host.event()
    if event in (HookEvent.CALL, HookEvent.QUESTION):
        from phionyx_gate.hosts.calls import has_late_result, note_call

        note_call(host)
        if not has_late_result(host):
            return host.silence()
    if event is None:
        return host.silence()
    from phionyx_gate.hosts.flow import answer

    return answer(host)


def _wake(name: str) -> int:
    """The hook beside it tells the user of any failure, and the next prompt brings what this one could not."""
    try:
        host = adapter(name)(_read_payload()).actual()
        if not (host and host.can_be_woken and host.event() is HookEvent.STOP and host.message() is not None):
            return 0
        from phionyx_gate.hosts.folders import repositories
        from phionyx_gate.hosts.wake import await_late_stop

        reason = "".join(await_late_stop(str(repo.root), host.session_id()) for repo in repositories(host))
    except Exception:
        return 0
    print(reason, end="", file=sys.stderr)
    return WAKE if reason else 0


def _apology(failure: BaseException) -> str:
    from phionyx_gate.model.errors import GateError, unexpected
    from phionyx_gate.model.phrasing import shortened
    from phionyx_gate.reports.text import plain

    fix = failure.fix if isinstance(failure, GateError) else "Run `phionyx doctor`."
    return plain(f"phionyx-gate failed, so nothing was checked. {shortened(str(unexpected(failure)), 600)}. {fix}")
