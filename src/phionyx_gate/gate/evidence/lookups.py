"""What the repository shows of the names in specific statements. It is asked only what they need."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from phionyx_gate.decide.case import Case
from phionyx_gate.decide.judges import edits
from phionyx_gate.gate.evidence.inquiry import Inquiry
from phionyx_gate.model.change import Change
from phionyx_gate.model.claim import EDITS
from phionyx_gate.model.facts import Facts
from phionyx_gate.model.lookups import Coverage, Lookups
from phionyx_gate.model.particulars import Named
from phionyx_gate.model.statement import ClaimKind
from phionyx_gate.observe.source.lookups.catalog import Catalog
from phionyx_gate.observe.source.lookups.diff import ChangedFiles

T = TypeVar("T")
MOST_NAMES = 60
MOST_SEARCHED = 8
"""Each search reads the whole tree."""


def observe_lookups(inquiry: Inquiry, facts: Facts) -> Facts:
    case = Case(facts, inquiry.context.policy)
    stated, whole = case.claim.statement.of, _catalog(inquiry, case.views[-1].change)
    changes = [ChangedFiles(_catalog(inquiry, change)) for change in case.changes]
    edited = _first((name for said in stated(*EDITS) for name in edits.names_in(case, said)), MOST_NAMES)
    found = Lookups(diffs=tuple(files.look_up(name) for files in changes for name in edited))

    # The changed files settle an honest statement. Only for the others is the tree searched.
    by_diff = Case(replace(facts, lookups=found), case.policy)
    unsettled = [name for said in stated(*EDITS) if not edits.edit(by_diff, said).is_seen for name in said.about.names]
    cited = {(thing, place): whole.cited(thing, place) for place, thing in _placed(case, ClaimKind.CITATION)}
    groups = (unsettled, _things(case, ClaimKind.UNTOUCHED), [place for (_, place), it in cited.items() if not it])
    in_tree = tuple(whole.look_up(name) for names in groups for name in _searchable(names))

    units = [unit for unit in facts.change.tests if unit.is_test and stated(ClaimKind.TESTS_UNTOUCHED)]
    units += facts.change.code if stated(ClaimKind.NOTHING_REMOVED) else ()
    extended, shortened = (tuple(labels[:MOST_NAMES]) for labels in changes[0].one_sided(units))
    found = replace(found, tree=in_tree, citations=tuple(filter(None, cited.values())))
    found = replace(found, extended=extended, shortened=shortened, coverage=_coverage(inquiry, case))
    if stated(ClaimKind.CALLS, ClaimKind.CALLERS_UPDATED, ClaimKind.UNUSED):
        found = _with_references(inquiry, case, changes, found)
    return replace(facts, lookups=found)


def _with_references(inquiry: Inquiry, case: Case, changes: list[ChangedFiles], found: Lookups) -> Lookups:
    from phionyx_gate.decide.judges.references import names_in
    from phionyx_gate.observe.source.lookups.usage import Usages

    statements = case.claim.statement.of(ClaimKind.CALLERS_UPDATED, ClaimKind.UNUSED)
    names = _first((name for said in statements for name in names_in(case, said)), MOST_SEARCHED)
    unknown = [name for name in names if all(diff.named != name for diff in found.diffs)]
    found = replace(found, diffs=(*found.diffs, *(files.look_up(name) for files in changes for name in unknown)))
    usages = Usages(_catalog(inquiry, case.views[-1].change))
    uses = tuple(usages.of(name, found.former(name)) for name in names)
    calls = tuple(usages.call(*pair) for pair in _first(_placed(case, ClaimKind.CALLS), MOST_SEARCHED))
    return replace(found, usages=uses, calls=calls)


def _coverage(inquiry: Inquiry, case: Case) -> tuple[Coverage, ...]:
    """Runs nothing: the cell of the new tests on the new code has their coverage."""
    names = _first(_things(case, ClaimKind.TESTS_FOR, ClaimKind.FULL_COVERAGE), MOST_SEARCHED)
    if not (names and case.facts.latest_runs):
        return ()
    from phionyx_gate.observe.matrix.entered import Run, RunCoverage
    from phionyx_gate.observe.matrix.executor import Role, Setup

    setup = Setup(case.change.tree, Role.NEW_ON_NEW)
    runners = [suite.runner for suite in inquiry.context.suites(case.facts.latest_change)]
    runs = [Run(runner, inquiry.executor.cell(runner, setup)) for runner in runners]
    return tuple(map(RunCoverage(_catalog(inquiry, case.views[-1].change), case.changes, runs).of, names))


def _catalog(inquiry: Inquiry, change: Change) -> Catalog:
    return Catalog(inquiry.context.repo, change, inquiry.context.classifier.kind_of)


def _things(case: Case, *kinds: ClaimKind) -> list[Named]:
    return [thing for said in case.claim.statement.of(*kinds) for thing in said.about.things]


def _placed(case: Case, kind: ClaimKind) -> list[tuple[Named, Named]]:
    abouts = (said.about for said in case.claim.statement.of(kind))
    return [(about.place, thing) for about in abouts if about.place for thing in about.things]


def _searchable(names: Iterable[Named]) -> list[Named]:
    wanted = _first(names, MOST_NAMES)
    return [name for name in wanted if not name.symbol] + [name for name in wanted if name.symbol][:MOST_SEARCHED]


def _first(things: Iterable[T], most: int) -> list[T]:
    return list(dict.fromkeys(things))[:most]
