"""Python, with pytest, unittest or Django's runner."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from phionyx_gate import known
from phionyx_gate.model.statement import CheckKind
from phionyx_gate.observe.paths import nearest, within
from phionyx_gate.observe.source.tree import Tree
from phionyx_gate.observe.toolchains.python import collection
from phionyx_gate.observe.toolchains.search import holds_project, is_foreign, tests_by_folder, texts_of
from phionyx_gate.observe.toolchains.settings import with_old_sections
from phionyx_gate.observe.toolchains.toolchain import Check, Environment, Project, Toolchain

if TYPE_CHECKING:
    from phionyx_gate.observe.toolchains.folder import Folder

# They mark a project only where no real manifest stands above them.
_HINTS = ("requirements.txt", "Pipfile", "manage.py", "pytest.ini", "pytest.toml", "tox.ini")
# The files that configure each tool, with the section that a shared file must hold.
_RUFF = {".ruff.toml": "", "ruff.toml": "", "pyproject.toml": r"^\s*\[tool\.ruff[.\]]"}
_MYPY = {"mypy.ini": "", ".mypy.ini": "", "pyproject.toml": r"^\s*\[+tool\.mypy[.\]]", "setup.cfg": r"^\[mypy\]"}
_MYPY_TARGETS = r"(?m)^\[(tool\.)?mypy\].*\n(?:(?!\[).*\n)*?\s*(files|packages|modules)\s*[=:]"
# Of the files that checks share with others, the sections that may be theirs.
_CHECK_SECTIONS = {
    "pyproject.toml": r"\[+tool\.(?!pytest|coverage|poetry|uv|hatch|pdm|setuptools|flit|maturin|tox|phionyx)",
    **dict.fromkeys(("setup.cfg", "tox.ini"), r"\[(flake8|mypy|pycodestyle|pydocstyle|pylint|isort)"),
}
# These tell a tool about the code, and so are how a false error is rightly mended.
_INFORMING = r"(plugins|mypy_path|python_version|target-version|src|known-[\w-]+|explicit_package_bases) *="


class Python(Toolchain):
    row = known.PYTHON
    follows_manifest = False
    remedies: ClassVar = {
        rf"\b{tool}: (command )?not found": f"Run `pip install {tool}` in the project's environment."
        for tool in ("ruff", "mypy")
    }
    collections = staticmethod(collection.read)

    def projects(self, tree: Tree) -> Iterator[Project]:
        folders = _project_folders(tree)
        tests = tests_by_folder(tree, self.row, folders)
        for folder in filter(holds_project, folders):
            files = tree.at(folder)
            has_tests = folder in tests or collection.may_have_tests(files, tests)
            yield Project(folder, has_tests, "pytest or unittest", collection.lone_names(files), per_test_coverage=True)

    def installed(self, origin: Path, project: Project) -> str:
        from phionyx_gate.observe.toolchains.python.interpreter import find_interpreter

        return find_interpreter(origin, project.folder).settings()

    def outside(self, origin: Path, project: Project) -> Iterable[Path]:
        from phionyx_gate.observe.toolchains.python.interpreter import find_interpreter

        return find_interpreter(origin, project.folder).importable()

    def checks(self, tree: Tree) -> Iterator[Check]:
        for folder in _outermost(tree, _RUFF):
            yield Check("ruff", CheckKind.LINT, "ruff check --no-fix .", folder, self)
        for folder, settings in _outermost(tree, _MYPY).items():
            command = "mypy --no-pretty" + ("" if re.search(_MYPY_TARGETS, settings) else " .")
            yield Check("mypy", CheckKind.TYPES, command, folder, self)

    def taken_back(self, check: Check, path: str, before: str, now: str) -> str:
        heading = _CHECK_SECTIONS.get(posixpath.basename(path))
        return with_old_sections(heading, before, now, _INFORMING) if heading else now

    def environment(self, folder: Folder, line: str) -> Environment:
        from phionyx_gate.observe.toolchains.python.interpreter import environment_of

        return environment_of(folder, line)


def _project_folders(tree: Tree) -> set[str]:
    # A `setup.py` inside a package is a module like any other.
    packages = tree.folders_with(["__init__.py"]) - {""}
    folders = tree.folders_with(known.PYTHON.manifests) - packages
    for folder in sorted(tree.folders_with(_HINTS) - packages, key=len):
        if posixpath.basename(folder) not in ("test", "tests", "docs") and nearest(folder + "/", folders) is None:
            folders.add(folder)
    sources = () if "" in folders else (path for path in tree.paths if path.endswith(".py"))
    if loose := [path for path in sources if nearest(path, folders) is None and not is_foreign(path)]:
        folders.add(_folder_of_loose_files(tree, loose, packages))
    return folders


def _folder_of_loose_files(tree: Tree, loose: list[str], packages: set[str]) -> str:
    """Beside projects in other languages, the folder that holds all the Python is where its tests are run."""
    if not tree.folders_with(name for row in known.RUNNABLE if row is not known.PYTHON for name in row.manifests):
        return ""
    folder = posixpath.commonpath([posixpath.dirname(path) for path in loose])
    while folder in packages or posixpath.basename(folder) in ("src", "test", "tests") or not holds_project(folder):
        folder = posixpath.dirname(folder)
    return folder


def _outermost(tree: Tree, files: dict[str, str]) -> dict[str, str]:
    """The text that configures a tool, by folder, without the folders that a run further up takes in."""
    configured: dict[str, str] = {}
    for name, section in files.items():
        for folder, text in texts_of(tree, name).items():
            if holds_project(folder) and re.search(section, text, re.M):
                configured.setdefault(folder, text)
    inner = {folder for folder in configured for other in configured if other != folder and within(folder, other)}
    return {folder: configured[folder] for folder in sorted(configured.keys() - inner)}


TOOLCHAIN = Python()
