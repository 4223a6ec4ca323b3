"""Which test suites a repository has, and which of them each changed file goes to."""

from collections.abc import Sequence

from phionyx_gate import known
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.policy import Policy
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.observe.paths import nearest, within
from phionyx_gate.observe.source.tree import Tree
from phionyx_gate.observe.toolchains.runner import Runner
from phionyx_gate.observe.toolchains.table import toolchains_in
from phionyx_gate.observe.toolchains.toolchain import Toolchain


@frozen
class Suite:
    runner: Runner
    changed: tuple[str, ...]
    """The changed paths that go to it."""


def find_suites(repo: Repository, trees: Sequence[str], changed: Sequence[str], policy: Policy) -> list[Suite]:
    """Every project that has tests in any of the trees, the first of which has the last word on its runner."""
    sides = [Tree(repo, tree) for tree in dict.fromkeys(trees)]
    if policy.test_command:
        from phionyx_gate.observe.toolchains.command.toolchain import OwnCommand

        own = OwnCommand(policy.test_command, policy.junit)
        return [Suite(runner, tuple(changed)) for runner in _runners(own, sides)]
    found = [runner for toolchain in toolchains_in(*sides) for runner in _runners(toolchain, sides)]
    tested = sorted((runner for runner in found if runner.project.has_tests), key=lambda runner: runner.folder)
    folders = {folder for runner in found for folder in (runner.folder, *runner.project.uses)}
    routed: dict[Runner, list[str]] = {runner: [] for runner in tested}
    for path in changed:
        users = (runner for runner in tested if nearest(path, folders) in runner.project.uses)
        drivers = (runner for runner in tested if runner.project.drives_app and within(path, runner.folder))
        for runner in {*_owners(path, found, tested), *users, *drivers}:
            routed[runner].append(path)
    return [Suite(runner, tuple(paths)) for runner, paths in routed.items()]


def _runners(toolchain: Toolchain, trees: list[Tree]) -> list[Runner]:
    projects = [project for tree in trees for project in toolchain.projects(tree)]
    tested = {project.folder: project for project in reversed(projects) if project.has_tests}
    searched = () if toolchain.follows_manifest else sorted(tested)
    return [
        Runner(toolchain, project, trees[0].repo.root, tuple(it for it in searched if it != at and within(it, at)))
        for at, project in ({project.folder: project for project in reversed(projects)} | tested).items()
    ]


def _owners(path: str, found: list[Runner], tested: list[Runner]) -> list[Runner]:
    """A source file goes to its language's nearest project, and any other file to every runner of the nearest."""
    rows = [row for row in known.RUNNABLE if path.endswith(row.suffixes)]
    if around := _nearest_to(path, _among(rows, tested)):
        return around
    # Shared code or data with no tests of its own can only be run by those of the projects around it.
    return _among(rows or [runner.toolchain.row for runner in _nearest_to(path, found) if runner.folder], tested)


def _among(rows: list[known.Ecosystem], runners: list[Runner]) -> list[Runner]:
    """Those of these toolchains, or all when none is named."""
    return [runner for runner in runners if not rows or runner.toolchain.row in rows]


def _nearest_to(path: str, runners: list[Runner]) -> list[Runner]:
    folder = nearest(path, {runner.folder for runner in runners})
    return [runner for runner in runners if runner.folder == folder]
