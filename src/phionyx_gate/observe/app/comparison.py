"""Visits the application on the new code, and on the old for what failed, is to be proven, or has a picture."""

from collections.abc import Collection, Iterable, Sequence

from phionyx_gate import pictures
from phionyx_gate.model.app import Address, AppRun
from phionyx_gate.model.change import Change
from phionyx_gate.model.decision import Gap
from phionyx_gate.observe.app.launch import CHECK_START
from phionyx_gate.observe.app.side import Side
from phionyx_gate.observe.app.sides import AppSides
from phionyx_gate.observe.matrix.executor import Executor, Role
from phionyx_gate.observe.matrix.impact import Impact
from phionyx_gate.observe.source.tree import trees_of
from phionyx_gate.observe.toolchains.protocol import Site

OUT_OF_TIME = Gap("The application was not visited in time.", "Raise `timeout` in phionyx.toml.", True, timed_out=True)
SLOWER = 3
"""A start that never ends is the change's fault only if it was given this many times as long as the old one took."""


def compare_app(
    sides: AppSides, change: Change, paths: Sequence[str], to_prove: Collection[str]
) -> tuple[AppRun | None, list[Gap]]:
    """None, with a gap, unless both sides were seen as far as they are needed."""
    executor = sides.executor
    if executor.hurried and sides.seconds(change, paths) > executor.left:
        return None, [OUT_OF_TIME]
    new, old = sides.visit(change.tree, Role.NEW_ON_NEW, paths), Side()
    wanted = [path for path, seen in new.visits.items() if seen.fails or seen.picture or path in to_prove]
    if (new.crash or wanted) and not new.is_cut_short:
        old = sides.visit(change.base.tree, Role.OLD_ON_OLD, wanted)
    if new.is_cut_short or old.is_cut_short:
        return None, [OUT_OF_TIME]
    if new.crash and old.seconds and not (old.crash or old.gaps or (new.hangs and SLOWER * old.seconds > new.seconds)):
        return AppRun(crash=new.crash), []
    if new.crash:
        return None, [Gap(f"The application did not start, nor did it before: {new.crash.message}", CHECK_START, True)]
    return _side_by_side(executor, change, old, new) if new.visits else None, new.gaps


def _side_by_side(executor: Executor, change: Change, old: Side, new: Side) -> AppRun:
    impact = Impact(executor.repo, trees_of(executor.repo), change.tree, change.code)

    def labels(sites: Iterable[Site]) -> tuple[str, ...]:
        return tuple(sorted(unit.label for unit in impact.of(sites)))

    def lost(path: str) -> int:
        words = old.words.get(path)
        return 100 * len(words - new.words.get(path, words)) // len(words) if words else 0

    addresses = [
        Address(path, it, old.visits.get(path), labels(new.sites[path]), lost(path)) for path, it in new.visits.items()
    ]
    shown = {seen.picture for it in addresses if it.before and it.looks_different for seen in (it.before, it.after)}
    pictures.keep(str(executor.repo.root), {k: v for k, v in (old.pictures | new.pictures).items() if k in shown})
    return AppRun(tuple(addresses), revived=bool(old.crash) and not old.hangs, startup=labels(new.startup))
