"""JavaScript and TypeScript: a package.json that runs tests is a project."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from phionyx_gate import known
from phionyx_gate.observe.paths import nearest
from phionyx_gate.observe.source.tree import Tree
from phionyx_gate.observe.toolchains.javascript import checks, collection
from phionyx_gate.observe.toolchains.javascript.installation import Installation
from phionyx_gate.observe.toolchains.javascript.package import Package
from phionyx_gate.observe.toolchains.javascript.tools.table import PLAYWRIGHT, TOOLS
from phionyx_gate.observe.toolchains.search import holds_project, reachable, tests_by_folder, texts_of
from phionyx_gate.observe.toolchains.toolchain import Check, Environment, Project, Toolchain, stamps

if TYPE_CHECKING:
    from phionyx_gate.observe.sandbox.workspace import Exit
    from phionyx_gate.observe.toolchains.folder import Folder


class JavaScript(Toolchain):
    row = known.JAVASCRIPT
    follows_manifest = False
    remedies: ClassVar = {r"Failed to (fetch|download) .* from Google Fonts": "Set `network = true` in phionyx.toml."}
    collections = staticmethod(collection.read)
    taken_back = staticmethod(checks.taken_back)

    def projects(self, tree: Tree) -> Iterator[Project]:
        manifests = texts_of(tree, "package.json")
        samples = {folder for folder in manifests if not holds_project(folder)}
        packages = _packages(manifests) if manifests else {"": Package()}
        tests = tests_by_folder(tree, self.row, {*packages, *samples})
        packages |= _with_built_in_runners(tree, packages, tests)
        browsing = {folder for folder, package in packages.items() if package.browser_suite(tree.at(folder).text)}
        runners = {folder for folder, package in packages.items() if package.runs_tests} | browsing
        # The tests of a package without a runner are run from the workspace above it.
        tested = {nearest(folder + "/", runners) for folder in packages if folder in tests}
        named = {package.name: folder for folder, package in packages.items()}
        for folder, package in packages.items():
            if folder in runners or (folder in manifests and nearest(folder, runners) is None):
                has_tests = folder in tested | browsing or collection.may_have_tests(tree.at(folder), package)
                tools = [call.tool.name for call in package.invocations] or ["npm test"] * package.runs_tests
                tools += [PLAYWRIGHT.name] * (folder in browsing)
                uses = reachable(folder, lambda it: (named[name] for name in packages[it].needs & named.keys()))
                name = next(iter(tools), "npm test")
                project = Project(folder, has_tests, name, package.script, selects_files=not package.has_own_command)
                yield replace(project, uses=frozenset(uses - {folder}), drives_app=PLAYWRIGHT.name in tools)

    def installed(self, origin: Path, project: Project) -> str:
        return stamps("node", "bun", *Installation(origin, project.folder).records())

    def checks(self, tree: Tree) -> Iterator[Check]:
        return checks.find(self, tree, _packages(texts_of(tree, "package.json")))

    def environment(self, folder: Folder, line: str) -> Environment:
        workspace = folder.workspace
        programs = (
            workspace.root / up / "node_modules/.bin" for up in Installation(workspace.origin, folder.path).upward
        )
        return Environment({"npm_config_cache": str(workspace.cache / "npm")}, tuple(programs))

    def remedy(self, folder: Folder, done: Exit) -> str:
        from phionyx_gate.observe.toolchains.folder import could_not_start

        installation = Installation(folder.workspace.origin, folder.path)
        if could_not_start(done) or installation.lacks(folder, done.output):
            return installation.remedy()
        return super().remedy(folder, done)


def _packages(manifests: dict[str, str]) -> dict[str, Package]:
    packages = {folder: Package.read(text) for folder, text in manifests.items() if holds_project(folder)}
    # A package.json that only sets the module type belongs to the package above it.
    return {folder: it for folder, it in packages.items() if not it.bare or nearest(folder, packages) is None}


def _with_built_in_runners(
    tree: Tree, packages: dict[str, Package], tests: dict[str | None, list[str]]
) -> dict[str, Package]:
    """Those that name no runner, and have test files that import Node's own, or Bun's."""
    silent = [folder for folder, package in packages.items() if folder in tests and not package.runs_tests]
    found: dict[str, Package] = {}
    for tool in (tool for tool in TOOLS if tool.module and silent):
        importers = set(tree.repo.grep(tree.id, [tool.module], [f"*{it}" for it in known.JAVASCRIPT.suffixes]))
        for folder in (folder for folder in silent if not importers.isdisjoint(tests[folder])):
            found.setdefault(folder, replace(packages[folder], script=tool.name))
    return found


TOOLCHAIN = JavaScript()
