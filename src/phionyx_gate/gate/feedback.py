"""Test and check feedback without a claim."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from phionyx_gate.decide.tests import Tests
from phionyx_gate.gate.context import Caller, Context
from phionyx_gate.gate.evidence import checks, tests
from phionyx_gate.gate.evidence.inquiry import Inquiry
from phionyx_gate.model.decision import Decision, Directive, Gap, Verdict
from phionyx_gate.model.errors import GateError
from phionyx_gate.model.feedback import Feedback, Repeats
from phionyx_gate.model.record import Call, Record
from phionyx_gate.model.runs import Outcome, Runs, SeenFailure
from phionyx_gate.observe.checks.discovery import configured_checks
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.observe.kinds import kind_of
from phionyx_gate.observe.matrix.failures import FailureLog
from phionyx_gate.observe.matrix.need import Need
from phionyx_gate.observe.source.tree import Tree

WHOLE_SUITE, AFFECTED = ("all", "full", "."), ("", "affected", "changed", "auto")


def run_tests(scope: str, caller: Caller, *, fresh: bool = False, repeat: int = 1) -> Feedback:
    """By default the tests that the change can affect, or all when there is no change."""
    context = Context(caller)
    need = replace(_need(context, scope), retry=repeat == 1)
    seen = [tests.run_tests(Inquiry(context, fresh=fresh or repeat > 1), context.change, need) for _ in range(repeat)]
    done = [Tests(runs) for runs in seen if isinstance(runs, Runs)]
    gaps = [*(gap for gap in seen if isinstance(gap, Gap)), *(gap for run in done for gap in run.gaps)]
    summary = scope or "affected tests"
    if not done:
        return Feedback(_record(context, Call.RUN_TESTS, summary, False, gaps), repeats=() if repeat > 1 else None)
    worst = max(done, key=lambda run: run.failed)
    if need.scope and _found_nothing(worst):
        gaps.append(Gap(f"No test matches {scope[:100]}.", "Name a file or folder of tests, or a test's id."))
    record = _record(context, Call.RUN_TESTS, summary, bool(worst.failed or worst.runs.crash), gaps)
    return Feedback(record, worst.runs, _repeats(done) if repeat > 1 else None)


def _need(context: Context, scope: str) -> Need:
    if scope.strip() not in WHOLE_SUITE + AFFECTED:
        return Need(old_tests=False, scope=_scope(context, scope))
    unchanged = not (context.change.code or context.change.tests)
    return Need(whole_suite=scope.strip() in WHOLE_SUITE or unchanged, old_tests=False)


def _found_nothing(run: Tests) -> bool:
    return run.finished and not (run.runs.passed or run.failed or run.runs.skipped)


def _repeats(done: list[Tests]) -> tuple[Repeats, ...]:
    failed = Counter(test.row.id for run in done for test in run.failing)
    return tuple(Repeats(test, len(done) - count, len(done)) for test, count in failed.items())


def run_checks(names: Sequence[str], caller: Caller) -> Feedback:
    context = Context(caller)
    known = configured_checks(context.repo, context.tree, context.policy)
    for name in names:
        if not any(name in (check.name, check.action) for check in known):
            why = f"the project has {', '.join(check.name for check in known) or 'none'}"
            raise GateError(f"There is no check {name[:80]!r}", why, "Name its command under [checks] in phionyx.toml.")
    wanted = [check for check in known if not names or check.name in names or check.action in names]
    done, gaps = checks.run_checks(Inquiry(context), wanted)
    failed = any(check.outcome is Outcome.FAILED for check in done)
    summary = ", ".join(check.name for check in wanted)
    return Feedback(_record(context, Call.RUN_CHECKS, summary, failed, gaps), checks=tuple(done))


def find_failure(name: str, caller: Caller) -> SeenFailure:
    """The latest failure with that fingerprint or id, or whose id ends so."""
    name = name.strip(" \t`'\"").replace("\\", "/")
    latest_first = FailureLog(Repository.find(caller.folder).root).read()[::-1]
    tail = re.compile(rf"(^|[:/]){re.escape(name[:1000])}($|\[)")
    for seen in latest_first if name else ():
        if name == seen.id or (len(name) >= 6 and seen.fingerprint.startswith(name)) or tail.search(seen.id):
            return seen
    fix = "Give an id or a fingerprint that `phionyx test` or `phionyx checks` printed."
    raise GateError(
        f"No failure is known as {name[:100]!r}", "no run in this worktree has met it, or its cache is gone", fix
    )


def _scope(context: Context, scope: str) -> tuple[str, ...]:
    """Test files, each with the name of a test in it where one was given."""
    named: list[str] = []
    paths = Tree(context.repo, context.tree).paths
    for reference in context.declared.resolve_all(scope):
        if not reference.targets:
            raise GateError(
                f"There is no {reference.spelling[:100]!r}",
                "it names no file, folder or test",
                "Give a path or a test's id.",
            )
        for target in reference.targets:
            files = [path for path in paths if target.covers(path, target.symbol)]
            of_tests = [path for path in files if kind_of(path, context.policy.test_paths) == "test"] or files
            name = reference.spelling.partition("::")[2] or target.symbol.replace(".", "::")
            named += [f"{path}::{name}" if name else path for path in of_tests]
    return tuple(named)


def _record(context: Context, call: Call, summary: str, failed: bool, gaps: list[Gap]) -> Record:
    decision = Decision(
        Directive.PASS, Verdict.UNVERIFIABLE if gaps else Verdict.CLEAN, gaps=tuple(dict.fromkeys(gaps))
    )
    if failed:
        decision = replace(decision, directive=Directive.REGENERATE, verdict=Verdict.FINDINGS)
    return context.record(context.entry(call, summary, decision))
