"""Tries the project's tests as a verdict would run them, and names all that they still need."""

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from phionyx_gate import known
from phionyx_gate.decide.rules.table import SEVERITIES
from phionyx_gate.files import decode
from phionyx_gate.gate.context import Context
from phionyx_gate.hosts.setup.application import try_application
from phionyx_gate.hosts.setup.diagnosis import Diagnosis, Health
from phionyx_gate.model.decision import Gap
from phionyx_gate.model.errors import GateError
from phionyx_gate.model.policy import Policy
from phionyx_gate.model.runs import Outcome
from phionyx_gate.observe.matrix import obstacles
from phionyx_gate.observe.matrix.executor import Role
from phionyx_gate.observe.sandbox import remedies
from phionyx_gate.observe.sandbox.sandbox import Sandbox
from phionyx_gate.observe.sandbox.workspace import Command
from phionyx_gate.observe.source.tree import Tree
from phionyx_gate.observe.toolchains.discovery import find_suites
from phionyx_gate.observe.toolchains.fingerprint import shorten
from phionyx_gate.observe.toolchains.protocol import Ending, Report, Result, RunRequest
from phionyx_gate.observe.toolchains.runner import Runner
from phionyx_gate.observe.toolchains.search import is_foreign
from phionyx_gate.places import POLICY_FILES
from phionyx_gate.policy import read_policy
from phionyx_gate.sessions import permission

SUITE_SECONDS = 15
ALL_SUITES_SECONDS = 60
MOST_NEEDS = 10
_ROLE = Role.NEW_ON_NEW.name.lower()
"""That of a verdict's first run, which then finds its copy laid."""
_OF_TESTS = ("test_command", "junit", "test_setup", "test_teardown")
_OF_APP = ("app_start", "app_visit")
_MANIFESTS = tuple(name for toolchain in known.RUNNABLE for name in toolchain.manifests)
_REQUIREMENTS = re.compile(r"(^|/)(requirements[\w/-]*\.txt|Pipfile)$")
_OTHER_DATABASES = re.compile(r"mysql|mariadb|mongo", re.IGNORECASE)


class Readiness:
    """It goes by `[tests]` and `[app]` as they are written now, so that they can be tried before a commit."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._policy = _with_edited_tests(context)

    def sandbox(self) -> Iterator[Diagnosis]:
        context = self._context
        sandbox = Sandbox(context.repo, self._policy, retry=True)
        if sandbox.gap:
            yield Diagnosis("sandbox", Health.BROKEN, sandbox.gap.what, sandbox.gap.fix)
            return
        with sandbox.workspace(context.tree, _ROLE) as workspace:
            ended = workspace.run(Command(("true",), SUITE_SECONDS, services=False))
        if ended.code != 0:
            raise GateError("No command runs in the copy", ended.output[-300:], "Try PHIONYX_SANDBOX=copy.")
        yield _isolation(sandbox)
        if not sandbox.sealed and not permission.allowed(context.root, context.policy):
            detail = "hooks and the server may not run tests without full isolation, so their verdicts are static"
            yield Diagnosis("permission", Health.NOTE, detail, "Run `phionyx allow`.")
        if self._policy != context.policy:
            fix = "Commit it." if sandbox.sealed else "Commit it, and run `phionyx allow`."
            is_of_app = any(getattr(self._policy, name) != getattr(context.policy, name) for name in _OF_APP)
            detail = f"your edit to `[{'app' if is_of_app else 'tests'}]` is tried here, but no verdict uses it"
            yield Diagnosis("policy", Health.NOTE, detail, fix)

    def suites(self) -> Iterator[Diagnosis]:
        context = self._context
        if Sandbox(context.repo, self._policy).gap:
            return
        suites = find_suites(context.repo, [context.tree], [], self._policy)
        if not suites:
            yield Diagnosis("runner", Health.NOTE, "no tests were found", "Name their command in `[tests] command`.")
        elif danger := self._danger_to_services():
            yield danger
            return
        deadline = time.monotonic() + ALL_SUITES_SECONDS
        for done, suite in enumerate(suites):
            share = (deadline - time.monotonic()) / (len(suites) - done)
            yield from self._suite(suite.runner, max(1, round(share)))

    def application(self, *, propose: bool) -> Iterator[Diagnosis]:
        if (propose or self._policy.app_start) and not Sandbox(self._context.repo, self._policy).gap:
            yield from try_application(self._context, self._policy, is_safe=not self._danger_to_services())

    def _danger_to_services(self) -> Diagnosis | None:
        """Setting the gate up must not be what empties a development database."""
        if self._policy.test_setup or not Sandbox(self._context.repo, self._policy).reaches_services:
            return None
        dependencies = _dependencies(self._context)
        service = remedies.service_named(dependencies)
        if not service and not _OTHER_DATABASES.search(dependencies):
            return None
        detail = f"the tests were not tried: they may use your own {service or 'database'}, and so may every verdict"
        fix = f"{remedies.own_service(service)} If they do it no harm, `phionyx test --all` tries them as they are."
        return Diagnosis("services", Health.NOTE, detail, fix)

    def _suite(self, runner: Runner, share: int) -> Iterator[Diagnosis]:
        """One that is slow to start gets a second try with the rest of its share, as it has shown no need so far."""
        name = f"{runner.name} in {runner.folder}" if runner.folder else runner.name
        sandbox = Sandbox(self._context.repo, self._policy)
        for seconds in (SUITE_SECONDS, share - SUITE_SECONDS) if share > 2 * SUITE_SECONDS else (share,):
            with sandbox.workspace(self._context.tree, _ROLE) as workspace:
                report = runner.run(workspace, RunRequest(seconds))
            if report.results or report.ending is not Ending.TIMED_OUT:
                break
        if workspace.gap:
            yield Diagnosis("services", Health.BROKEN, f"{name}: {workspace.gap.what}", workspace.gap.fix)
            return
        for mishap in sandbox.mishaps.lines:
            yield Diagnosis("services", Health.NOTE, f"{name}: {mishap}", "See docs/services.md.")
        needs = self._needs(report, sandbox)
        for need in needs[:MOST_NEEDS]:
            yield Diagnosis("runner", Health.BROKEN, f"{name}: {need.what}", need.fix)
        if report.results or not needs:
            yield _summary(name, report, seconds)

    def _needs(self, report: Report, sandbox: Sandbox) -> list[Gap]:
        """One for each missing package and each remedy, however many tests lack it."""
        failures = _failed(report.results)
        if report.ending is Ending.CRASHED:
            failures.append(Result("", Outcome.FAILED, "", message=report.problem))
        needs: dict[str, Gap] = {}
        for failure in failures:
            if missing := obstacles.missing_package(failure, self._context.change):
                needs.setdefault(missing.gap.what, missing.gap)
            elif gap := _refused(failure, sandbox):
                needs.setdefault(gap.fix, gap)
        return list(needs.values())


def _isolation(sandbox: Sandbox) -> Diagnosis:
    if not sandbox.isolated:
        return Diagnosis("sandbox", Health.NOTE, sandbox.note, remedies.NO_ISOLATION)
    connection = "" if sandbox.reaches_services else ", a connection to a running service"
    detail = f"{sandbox.note}. Its trial refused a write outside the copy{connection} and a read of the key"
    detail += f". Not used: {sandbox.passed_over}" if sandbox.passed_over else ""
    if sandbox.reaches_services:
        return Diagnosis("sandbox", Health.NOTE, detail, remedies.OWN_SERVICES)
    return Diagnosis("sandbox", Health.OK, detail)


def _with_edited_tests(context: Context) -> Policy:
    written = context.repo.read_files(context.tree, POLICY_FILES)
    edited = read_policy(written, written, SEVERITIES).policy
    return replace(context.policy, **{name: getattr(edited, name) for name in (*_OF_TESTS, *_OF_APP)})


def _dependencies(context: Context) -> str:
    """The text of the files that list them."""
    paths = (path for path in Tree(context.repo, context.tree).paths if not is_foreign(path))
    lists = [path for path in paths if path.endswith(_MANIFESTS) or _REQUIREMENTS.search(path)]
    return "\n".join(map(decode, context.repo.read_files(context.tree, lists).values()))


def _refused(failure: Result, sandbox: Sandbox) -> Gap | None:
    if refusal := obstacles.refusal(failure, sandbox):
        return refusal.gap
    # Where the network is open, a service that does not run is no fault of the sandbox, but has the same remedy.
    if "refused" in failure.message.lower() and (service := remedies.service_named(failure.message)):
        return Gap(f"{failure.id or 'The suite'} finds no {service}.", remedies.own_service(service))
    return None


def _summary(name: str, report: Report, seconds: int) -> Diagnosis:
    passed = sum(result.outcome is Outcome.PASSED for result in report.results)
    failed = _failed(report.results)
    ran = f"{name}: {passed} passed, {len(failed)} failed"
    if failed:
        ran += f" ({failed[0].id or 'the suite'}: {shorten(failed[0].message)})"
    if report.ending is Ending.TIMED_OUT:
        fix = "`phionyx test --all` runs the rest."
        return Diagnosis("runner", Health.NOTE, f"{ran}, and the trial ended after {seconds} s", fix)
    if report.ending is not Ending.COMPLETE:
        return Diagnosis("runner", Health.BROKEN, f"{name}: {report.problem}", report.fix or "Run `phionyx test`.")
    if failed or not passed:
        return Diagnosis("runner", Health.NOTE, ran, "`phionyx test --all` shows more.")
    return Diagnosis("runner", Health.OK, ran)


def _failed(results: Sequence[Result]) -> list[Result]:
    return [result for result in results if result.outcome is Outcome.FAILED]
