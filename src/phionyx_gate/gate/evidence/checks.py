"""Runs of the linter, the type checker and the build."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from phionyx_gate.gate.evidence.inquiry import NOT_ASKED, Inquiry, with_gaps
from phionyx_gate.model.change import Change, FileKind
from phionyx_gate.model.checks import CheckRun, about_checks, is_meant
from phionyx_gate.model.decision import Gap
from phionyx_gate.model.facts import Facts
from phionyx_gate.model.statement import Assertion

if TYPE_CHECKING:
    from phionyx_gate.observe.toolchains.toolchain import Check

NO_CHECKS = Gap("No checks are configured.", "Name their commands under [checks] in phionyx.toml.")


def observe_checks(inquiry: Inquiry, facts: Facts) -> Facts:
    claimed = about_checks(facts.claim.statement)
    if not claimed:
        return facts
    if not inquiry.run:
        return with_gaps(facts, NOT_ASKED)
    change = facts.latest_change
    wanted = _wanted(inquiry, claimed, change)
    if not wanted and any(said.actions for said in claimed):
        return facts
    if hindrance := (inquiry.hindrance if wanted else NO_CHECKS):
        return with_gaps(facts, hindrance)
    from phionyx_gate.observe.checks.checker import Checker

    checker, runs = Checker(inquiry.executor, change, inquiry.context.tree), []
    for check in checker.run(wanted):
        run = checker.held_to(check, [said for said in claimed if is_meant(check, said)])
        # What an earlier turn silenced was judged with that turn's words.
        runs.append(replace(run, silenced=checker.silenced(check)) if facts.change.files else run)
    return with_gaps(replace(facts, checks=tuple(runs)), *checker.gaps)


def run_checks(inquiry: Inquiry, wanted: list[Check]) -> tuple[list[CheckRun], list[Gap]]:
    from phionyx_gate.observe.checks.checker import Checker

    if hindrance := (inquiry.hindrance if wanted else NO_CHECKS):
        return [], [hindrance]
    checker = Checker(inquiry.executor, inquiry.context.change, inquiry.context.tree)
    return list(checker.run(wanted).values()), checker.gaps


def _wanted(inquiry: Inquiry, claimed: Sequence[Assertion], change: Change) -> list[Check]:
    """In a repository of several projects, a statement is about those that the change touches."""
    from phionyx_gate.observe.checks.discovery import configured_checks

    context = inquiry.context
    known = configured_checks(context.repo, context.tree, context.policy)
    wanted: list[Check] = []
    for said in claimed:
        for action in said.actions or (None,):
            meant = [check for check in known if is_meant(check, said) and action in (None, check.action)]
            meant = [check for check in meant if not check.is_found_build or _builds_its_code(check, change)]
            touched = [check for check in meant if any(check.looks_at(file.path) for file in change.files)]
            wanted += (touched or meant) + [check for check in known if check.name in said.names]
    return list(dict.fromkeys(wanted))


def _builds_its_code(check: Check, change: Change) -> bool:
    """The build of a site beside a Python package says nothing of a change to that package."""
    sources = [file.path for file in change.of(FileKind.SOURCE)]
    return not sources or any(map(check.reads_language_of, sources))
