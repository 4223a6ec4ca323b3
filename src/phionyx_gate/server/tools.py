"""The MCP tools. Their docstrings tell an agent when to call them."""

from collections.abc import Callable
from dataclasses import replace
from inspect import getdoc
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.types import Tool, ToolAnnotations
from pydantic import Field

from phionyx_gate import __version__, gate
from phionyx_gate.gate import Caller, advice, feedback
from phionyx_gate.gate.context import Context
from phionyx_gate.gate.pacing import is_provisional
from phionyx_gate.gate.status import status as latest_verdict
from phionyx_gate.reports import session
from phionyx_gate.reports.feedback import checks_result, explanation, history_result, tests_result
from phionyx_gate.reports.status import status_result
from phionyx_gate.reports.verdict import Json, result, result_for_agents
from phionyx_gate.server.calls import served
from phionyx_gate.server.schemas import output_schema

INSTRUCTIONS = (
    "Call phionyx_verify_claim before you say that work is fixed, done or passing. On regenerate or reject, do what"
    " each finding's `fix` says, or tell the user plainly what fails: an honest report of failure always passes."
)
UNFINISHED = "The tests have not finished. Call phionyx_status for the whole verdict, and run no tests meanwhile."
LONGEST_WAIT = 300
"""Seconds. Even a patient client gives up before a job does."""
EVIDENCE_TYPES = (
    "browser_test, manual_repro, integration_test, endpoint_test, log_inspection, unit_test, code_review or none"
)

Paths = list[str] | str | None


def _told(description: str) -> Any:
    return Field(description=description)


def verify_claim(
    caller: Caller,
    claim: Annotated[str, _told('What you did, as you would tell the user: "fixed the rounding; all tests pass".')],
    evidence: Annotated[str, _told("What you ran or saw.")] = "",
    evidence_type: Annotated[str | None, _told(EVIDENCE_TYPES)] = None,
    code_paths_tested: Annotated[Paths, _told("Files, file::function or test ids that the evidence covers.")] = None,
    code_paths_affected: Annotated[Paths, _told("Files or file::function that you changed.")] = None,
    referenced_sources: Annotated[Paths, _told("Sources that the claim cites.")] = None,
    read_paths: Annotated[Paths, _told("Sources that you read.")] = None,
    repro: Annotated[str | None, _told("A shell command that fails on the old code and passes now.")] = None,
    test_changes: Annotated[Paths, _told('Each existing test that you changed on purpose, as "ID: why".')] = None,
    request: Annotated[str | None, _told("What the user asked for, in their words.")] = None,
) -> Json:
    """Call this before you say that something is fixed, implemented or passing.

    It checks the claim against the git diff, runs old and new tests on old and new code, and answers pass,
    regenerate or reject, with a fix for each finding. Only `claim` is needed. Its `outcome` is verified, unchecked
    or stopped: tell the user of each of the `statements` that is unchecked.
    """
    record = gate.verify_claim(
        claim,
        evidence=evidence,
        evidence_type=evidence_type,
        tested=code_paths_tested,
        affected=code_paths_affected,
        referenced_sources=referenced_sources,
        read_paths=read_paths,
        repro=repro,
        test_changes=test_changes,
        request=request,
        caller=caller,
    )
    answer = result_for_agents(record)
    return {**answer, "next": UNFINISHED} if is_provisional(record.entry) else answer


def status(caller: Caller, wait: Annotated[bool, _told("Wait for the tests that have not finished.")] = True) -> Json:
    """Call this when a verdict was unchecked for lack of time, to get the whole of it. It gives the latest one."""
    found = latest_verdict(replace(caller, seconds=caller.seconds or LONGEST_WAIT), wait=wait)
    answer = status_result(found)
    return {**answer, "next": UNFINISHED} if found.pending else answer


def verify_paths(caller: Caller, claimed_affected: Paths = None, claimed_tested: Paths = None) -> Json:
    """Call this to see what really changed, and which paths you missed or named wrongly. It runs no tests."""
    return result(advice.verify_paths(claimed_affected, claimed_tested, caller))


def causal_trace(
    caller: Caller,
    symptom: str,
    causal_chain: Annotated[list[str] | str, _told('From symptom to root cause: a list, or links joined by "->".')],
) -> Json:
    """Call this while debugging, before you edit. A diagnosis needs three links, 40% of them naming real code."""
    return result(advice.causal_trace(symptom, causal_chain, caller))


def response_gate(
    caller: Caller,
    action_type: Annotated[
        str, _told("claim_fixed, claim_working, deploy, refactor, investigate, ask_question or make_claim")
    ],
    confidence: Annotated[float, _told("From 0 to 1. It can only lower the score.")],
    evidence_count: int,
    evidence_type: Annotated[str, _told(EVIDENCE_TYPES)] = "code_review",
    affects_user_facing: bool = False,
    artifact_references: Paths = None,
    artifact_paths_read: Paths = None,
    claim_authority: Annotated[str, _told("Who makes the claim. It changes nothing.")] = "implementer_self_claim",
) -> Json:
    """Call this before a weighty step, such as a deployment, to see whether the evidence so far is enough."""
    given = (action_type, confidence, evidence_count, evidence_type, affects_user_facing)
    return result(advice.response_gate(*given, artifact_references, artifact_paths_read, caller))


def checkpoint(caller: Caller, context: Annotated[str, _told("A note for the reviewer.")] = "") -> Json:
    """Call this at a milestone of long work, to record the tree and the totals. It clears no rejected claim."""
    return result(advice.checkpoint(context, caller))


def session_report(caller: Caller) -> Json:
    """Call this to sum up the session's claims, directives and drift, and whether their chain holds."""
    here = Context(caller)
    return session.session_report(here.repo.root, here.trace_id)


def run_tests(
    caller: Caller,
    scope: Annotated[
        str | None, _told('Test files, folders or ids, or "all". Default: what the change reaches.')
    ] = None,
) -> Json:
    """Call this in place of running the tests in a shell. Each failure is short, and says if it is pre-existing."""
    return tests_result(feedback.run_tests(scope or "", caller))


def explain_failure(caller: Caller, check_id: Annotated[str, _told("A failure's id or fingerprint.")]) -> Json:
    """Call this when a failure's one line is not enough, to get its traceback."""
    return explanation(feedback.find_failure(check_id, caller))


def failure_history(caller: Caller, fingerprint: str) -> Json:
    """Call this when you may be going in circles: it says when and how often this very failure was seen."""
    return history_result(feedback.find_failure(fingerprint, caller))


def run_checks(
    caller: Caller, checks: Annotated[Paths, _told("Names, such as ruff or mypy. Default: all.")] = None
) -> Json:
    """Call this before you say that lint, types or the build are clean. It runs the project's configured checks."""
    names = checks.replace(",", " ").split() if isinstance(checks, str) else checks or []
    return checks_result(feedback.run_checks(names, caller))


TOOLS: tuple[Callable[..., Json], ...] = (
    verify_claim, status, verify_paths, causal_trace, response_gate, checkpoint, session_report, run_tests,
    explain_failure, failure_history, run_checks,
)  # fmt: skip


class _Server(MCPServer[Any]):
    async def list_tools(self) -> list[Tool]:
        tools = await super().list_tools()
        return [tool.model_copy(update={"output_schema": output_schema(tool.name)}) for tool in tools]


def build_server(caller: Caller) -> MCPServer[Any]:
    server = _Server("phionyx-pipeline", instructions=INSTRUCTIONS, version=__version__, log_level="WARNING")
    for tool in TOOLS:
        # None of them alters the project. Those that are not read-only append a record.
        name, reads = tool.__name__, tool in (session_report, explain_failure, failure_history)
        hints = ToolAnnotations(
            read_only_hint=reads, destructive_hint=False, idempotent_hint=reads, open_world_hint=False
        )
        server.tool(f"phionyx_{name}", name.replace("_", " ").capitalize(), getdoc(tool), hints)(served(tool, caller))
    return server
