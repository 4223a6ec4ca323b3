"""What to run first for one suite: the requests for the new code, and what they leave out."""

import math
from dataclasses import replace
from functools import cached_property

from phionyx_gate.model.change import Change, Revision
from phionyx_gate.model.decision import MORE_TIME, Gap
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.statement import TestPart
from phionyx_gate.observe.kinds import is_test_module
from phionyx_gate.observe.matrix.cell import file_of
from phionyx_gate.observe.matrix.coverage_map import CoverageMap
from phionyx_gate.observe.matrix.executor import Executor, Role, Setup
from phionyx_gate.observe.matrix.impact import Impact
from phionyx_gate.observe.matrix.need import Need
from phionyx_gate.observe.matrix.selection import (
    Selection,
    catch_up,
    is_beside_the_tests,
    is_likely,
    namesakes,
    select,
    support_changed,
)
from phionyx_gate.observe.paths import within
from phionyx_gate.observe.source.change import read_change
from phionyx_gate.observe.source.tree import Tree, trees_of
from phionyx_gate.observe.toolchains.classifier import Classifier
from phionyx_gate.observe.toolchains.discovery import Suite
from phionyx_gate.observe.toolchains.protocol import RunRequest

FIRST_SHARE = 0.8
"""Of the time left, so that what fails can still be tried on the base."""
PARALLEL_FROM = 8.0
"""Seconds of tests that repay the start of parallel workers."""
FIRST_LOOK_SECONDS = 2.0
"""For the tests of a first look that are in no edited file."""
ONLY_A_FIRST_LOOK = Gap("Only the likeliest tests have run.", MORE_TIME, ours=True, timed_out=True)
MARGIN = 0.9
"""What took this share of the time allowed is not expected to fit again."""


@frozen
class Plan:
    new_tests: RunRequest
    base_tests: RunRequest
    note: str
    gap: Gap | None = None
    rest_is_alike: bool = False
    """An old test that `base_tests` leaves out is taken to fare as it does among the new tests."""
    ahead: RunRequest | None = None
    """The likeliest tests, to go first where the rest keeps its order and may not fit."""

    def wants(self, old_test: str) -> bool:
        files = self.base_tests.files
        return old_test not in self.base_tests.without and (files is None or file_of(old_test) in files)


class Planner:
    def __init__(self, executor: Executor, suite: Suite, change: Change, known: CoverageMap, impact: Impact) -> None:
        self._executor, self._suite, self._runner, self._change = executor, suite, suite.runner, change
        self._known, self._impact = known, impact
        self._everything = RunRequest(executor.left * (FIRST_SHARE if change.code or change.tests else 1))
        self._now = executor.cell(self._runner, Setup(change.tree, Role.NEW_ON_NEW))

    def plan(self, need: Need, *, has_ignored_support: bool) -> Plan:
        if need.scope:
            only = frozenset(need.scope) if any("::" in name for name in need.scope) else None
            return self._files("as asked", files=tuple(sorted(set(map(file_of, need.scope)))), only=only)
        if need.first_look:
            return replace(self._first_look(), gap=ONLY_A_FIRST_LOOK)
        plan = self._by_test(need) if self._runner.per_test_coverage else self._by_runner(need, has_ignored_support)
        if need.affected or self._support_changed:
            return plan
        return self._files("the changed test files", files=tuple(sorted(self._edited)))

    def _first_look(self) -> Plan:
        if self._runner.per_test_coverage:
            return self._what_fits(self._select(), guess=True, seconds=FIRST_LOOK_SECONDS)
        runner = self._runner
        own = [path for path in self._test_modules() if within(path, runner.folder) and runner.owns(path)]
        likeliest = self._edited.intersection(own) | namesakes(self._change, own) if runner.selects_files else ()
        return self._files("the likeliest tests", files=tuple(sorted(likeliest)))

    def _files(self, note: str, files: tuple[str, ...], only: frozenset[str] | None = None) -> Plan:
        request = replace(self._everything, files=files, only=only)
        return Plan(request, request, note)

    def _by_runner(self, need: Need, has_ignored_support: bool) -> Plan:
        """The runner chooses what the change affects, if it can."""
        known, changed = self._known, self._suite.changed
        whole = need.whole_suite or self._support_changed
        related = replace(self._everything, related_to=changed)
        if not self._is_too_slow(need):
            new_tests = self._everything if whole else related
            rest_is_alike = whole and not (self._support_changed or has_ignored_support)
            return Plan(new_tests, related if rest_is_alike else new_tests, "whole suite", rest_is_alike=rest_is_alike)
        if not changed or self._overruns(known.related_overran):
            return replace(self._files("none", files=()), gap=self._too_slow("Nothing ran"))
        return Plan(related, related, "whole suite", self._too_slow("Only the likeliest tests ran") if whole else None)

    def _by_test(self, need: Need) -> Plan:
        selection, known = self._select(), self._known
        plan = self._whole(selection) if need.whole_suite or selection.unsure else self._selected(selection)
        if need.whole_suite:
            plan = self._plain(plan, selection)
        too_many = plan.new_tests.files is None or known.seconds(selection.likely) > self._everything.seconds
        return self._what_fits(selection) if too_many and self._is_too_slow(need) else plan

    def _plain(self, plan: Plan, selection: Selection) -> Plan:
        """Another order, or more workers, could be green where the user's own run is red."""
        known, executor = self._known, self._executor
        may_not_fit = (executor.hurried and not known.complete) or known.overran > self._everything.seconds * MARGIN
        has_likeliest = (selection.likely or selection.files) and not self._now.from_plain_run
        ahead = self._what_fits(selection, guess=True).new_tests if may_not_fit and has_likeliest else None
        plain = replace(plan.new_tests, first=frozenset(), parallel=None)
        return replace(plan, new_tests=plain, note="whole suite", ahead=ahead)

    def _select(self) -> Selection:
        known, change, unsure = self._known, self._change, ""
        if drift := self._drift():
            unsure = catch_up(known, drift, trees_of(self._executor.repo), self._runner)
            if not unsure and all(map(is_beside_the_tests, drift.files)):
                earlier = self._executor.cell(self._runner, Setup(drift.base.tree, Role.NEW_ON_NEW))
                self._now.inherit(earlier, known.stale)
                self._executor.keep(self._runner, Setup(change.tree, Role.NEW_ON_NEW))
        elif known.tree != change.tree:
            known.tests, known.startup, known.complete = {}, frozenset(), False
        selection = select(known, change, self._impact, unsure)
        if selection.unsure and not any(self._impact.of(test.coverage) for test in known.tests.values()):
            return replace(selection, files=selection.files | namesakes(change, self._test_modules()))
        return selection

    def _drift(self) -> Change | None:
        """What changed since the coverage was measured."""
        repo, policy, measured = self._executor.repo, self._executor.policy, self._known.tree
        if measured == self._change.base.tree:
            return self._change
        if not measured or measured == self._change.tree or not repo.has(measured):
            return None
        kinds = Classifier(repo, measured, self._change.tree, policy.test_paths, policy.test_command)
        return read_change(repo, Revision(measured), self._change.tree, kinds, inspect=False)

    def _whole(self, selection: Selection) -> Plan:
        known = self._known
        parallel = (
            known.seconds(known.tests) >= PARALLEL_FROM
            if known.complete
            else (known.overran >= PARALLEL_FROM / 2 or None)
        )
        whole = replace(self._everything, first=selection.likely | selection.files, parallel=parallel)
        # Tracing would only find again the coverage of a test that the change does not affect.
        unaffected = frozenset() if selection.unsure else frozenset(known.tests.keys() - self._affected(selection))
        quick = replace(whole, untraced=unaffected)
        note = f"whole suite, since {selection.unsure}"
        if self._support_changed or not known.tests:
            return Plan(quick, whole, note)
        return Plan(quick, self._only(self._may_differ(), selection), note, rest_is_alike=True)

    def _may_differ(self) -> frozenset[str]:
        """The tests that may fare otherwise among the old tests than among the new."""
        edited = {unit.path for unit in self._change.tests}
        return frozenset(
            test.id
            for test in self._known.tests.values()
            if file_of(test.id) in edited or is_likely(test, self._impact, edited)
        )

    def _selected(self, selection: Selection) -> Plan:
        chosen, total = self._only(self._affected(selection), selection), len(self._known.tests)
        note = f"{total - len(chosen.without)} of {total} tests, by what each ran and opened last time"
        return Plan(chosen, self._whole(selection).base_tests if self._support_changed else chosen, note)

    def _only(self, wanted: frozenset[str], selection: Selection) -> RunRequest:
        """These tests, and any in their files or the changed ones that are not known yet."""
        return replace(
            self._everything,
            files=tuple(sorted(selection.files | set(map(file_of, wanted)))),
            without=frozenset(self._known.tests.keys() - wanted),
            first=selection.likely | selection.files,
            parallel=self._known.seconds(wanted) >= PARALLEL_FROM,
        )

    def _affected(self, selection: Selection) -> frozenset[str]:
        return selection.likely | {test for test in self._known.tests if file_of(test) in selection.files}

    def _what_fits(self, selection: Selection, *, guess: bool = False, seconds: float = math.inf) -> Plan:
        """The quickest of the tests that are known to run the change, and the files that are named after it."""
        known, allowed = self._known, self._everything.seconds / 2
        direct = [test for test in known.tests.values() if self._impact.of(test.coverage)]
        wanted, spent = set(), 0.0
        for test in sorted(direct, key=lambda test: test.seconds):
            if (spent := spent + test.seconds) < min(allowed, seconds):
                wanted.add(test.id)
        slow = {test for test in (*known.slow, *known.tests) if known.seconds([test]) > allowed}
        without = slow | {test for test in known.tests if test not in wanted and file_of(test) not in selection.files}
        files = tuple(sorted(selection.files | set(map(file_of, wanted)))) if guess or known.tests or known.slow else ()
        request = replace(self._everything, files=files, without=frozenset(without), parallel=False)
        return Plan(request, request, "the likeliest tests", self._too_slow("Only the likeliest tests ran"))

    def _is_too_slow(self, need: Need) -> bool:
        """Whether what is left of the whole suite on this tree is known not to fit, with a second worker if it may."""
        known, now, workers = self._known, self._now, 1 if need.whole_suite else 2
        goes_on = now.from_plain_run or not need.whole_suite
        if goes_on and now.listed is None and now.waiting <= known.tests.keys():
            return self._overruns(known.seconds(now.waiting) / workers)
        return self._overruns(max(known.overran, known.seconds(known.tests) / workers))

    def _overruns(self, seconds: float) -> bool:
        return self._executor.hurried and seconds > self._everything.seconds * MARGIN

    def _too_slow(self, what: str) -> Gap:
        what = f"{what}: the whole suite is known not to fit in {self._executor.seconds:.0f} s."
        return Gap(what, MORE_TIME, ours=True, timed_out=True)

    def _test_modules(self) -> list[str]:
        paths = Tree(self._executor.repo, self._change.tree).paths
        return [path for path in paths if path.endswith(tuple(self._runner.suffixes)) and is_test_module(path)]

    @cached_property
    def _edited(self) -> set[str]:
        return {unit.path for unit in self._change.tests if unit.part is TestPart.TEST}

    @cached_property
    def _support_changed(self) -> bool:
        return support_changed(self._change, self._runner)
