"""Runs a check on the new tree, and beside that on the base and without what the change did to silence it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from phionyx_gate import shell
from phionyx_gate.model.change import Change
from phionyx_gate.model.checks import CheckRun, Silenced, in_scope
from phionyx_gate.model.decision import Gap
from phionyx_gate.model.runs import Outcome
from phionyx_gate.model.statement import Assertion, ClaimKind, Scope
from phionyx_gate.observe.checks.comparison import new_problems
from phionyx_gate.observe.checks.discovery import configured_checks
from phionyx_gate.observe.checks.running import Problem, run_check
from phionyx_gate.observe.checks.silencing import StrictTree
from phionyx_gate.observe.matrix.executor import Executor
from phionyx_gate.observe.matrix.failures import FailureLog
from phionyx_gate.observe.toolchains.toolchain import Check

FEW = 5
MOST_FAILURES = 50


class Checker:
    """What a run could not show is added to `gaps`."""

    def __init__(self, executor: Executor, change: Change, tree: str) -> None:
        self._executor, self._change, self._tree = executor, change, tree
        self._problems: dict[Check, list[Problem]] = {}
        """On the new tree."""
        self.gaps: list[Gap] = []

    def run(self, wanted: Sequence[Check]) -> dict[Check, CheckRun]:
        self._problems = {check: found for check in wanted if (found := self._on_new(check)) is not None}
        runs = {check: self._summary(check, found[:MOST_FAILURES]) for check, found in self._problems.items()}
        FailureLog(self._executor.repo.root).note_checks(runs.values())
        return runs

    def held_to(self, check: Check, claimed: Sequence[Assertion]) -> CheckRun:
        """A check that has run, with the problems that these statements are about, and the base where they need it."""
        problems = self._problems[check]
        in_scopes = ([it for it in problems if in_scope(it.path, said, self._change)][:1] for said in claimed)
        run = self._summary(check, list(dict.fromkeys([*problems[:FEW], *(it for first in in_scopes for it in first)])))
        needs_base = any(said.kind is ClaimKind.FIXED or (problems and Scope.NO_NEW in said.scopes) for said in claimed)
        return self._beside_base(check, run) if needs_base else run

    def silenced(self, check: Check) -> tuple[Silenced, ...]:
        repo, base = self._executor.repo, self._change.base.tree
        at_base = {it.name: it for it in configured_checks(repo, base, self._executor.policy)}.get(check.name)
        strict = StrictTree(repo, self._change, check, at_base)
        tree = strict.make()
        problems = self._noting_gap(self._on(at_base or check, tree, " without its new exceptions")) if tree else None
        return tuple(islice(strict.silenced(new_problems(problems or [], self._problems[check], {})), FEW))

    def _on_new(self, check: Check) -> list[Problem] | None:
        """A found build may need what the copy lacks. It accuses only if it names a place, or if the base builds."""
        problems, base = self._noting_gap(self._on(check, self._tree)), self._change.base.tree
        if not problems or not check.is_found_build or all(problem.path for problem in problems):
            return problems
        if base != self._tree and self._on(check, base, " on the base") == []:
            return problems
        what = f"the check {check.name} fails in the copy, also without the change: {problems[0].message}."
        self.gaps.append(Gap(what, "Mend the build, or name its command under [checks] in phionyx.toml.", ours=True))
        return None

    def _beside_base(self, check: Check, run: CheckRun) -> CheckRun:
        """Adds which problems are new. The base is checked as the change checks, so that only the code differs."""
        change, now = self._change, self._problems[check]
        same = change.base.tree == change.tree
        before = now if same else self._noting_gap(self._on(check, change.base.tree, " on the base"))
        if before is None:
            return run
        run = replace(run, problems_before=len(before))
        if before and now and not all(problem.path for problem in (*before, *now)):
            return run
        moves = {file.moved_from: file.path for file in change.files if file.moved_from}
        return replace(run, new=tuple(problem.failure(check) for problem in new_problems(now, before, moves)[:FEW]))

    def _on(self, check: Check, tree: str, where: str = "") -> list[Problem] | Gap:
        self._executor.progress(f"the check {check.name}{where}")
        with self._executor.sandbox.workspace(tree, "checks") as workspace:
            return run_check(check, workspace, self._executor.left)

    def _noting_gap(self, found: list[Problem] | Gap) -> list[Problem] | None:
        if isinstance(found, Gap):
            self.gaps.append(found)
            return None
        return found

    def _summary(self, check: Check, kept: Sequence[Problem]) -> CheckRun:
        problems = self._problems[check]
        steps = [step for step in shell.steps(check.command) if not step.startswith("cd ")]
        return CheckRun(
            check.name,
            check.action,
            Outcome.FAILED if problems else Outcome.PASSED,
            len(problems),
            tuple(problem.failure(check) for problem in kept),
            check.tools,
            may_be_partial=bool(problems) and (len(steps) > 1 or check.is_found_build),
        )
