"""Maven: a build with all of its modules is one project."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

from phionyx_gate import known
from phionyx_gate.model.statement import CheckKind
from phionyx_gate.observe.paths import nearest, within
from phionyx_gate.observe.source.tree import Tree
from phionyx_gate.observe.toolchains.maven import pom
from phionyx_gate.observe.toolchains.search import holds_project, reachable, texts_of
from phionyx_gate.observe.toolchains.settings import without_new
from phionyx_gate.observe.toolchains.toolchain import Check, Collection, Project, Toolchain, stamps

# The plugins that are skipped lint or measure, and build nothing.
_IDLE = ("checkstyle", "rat", "jacoco", "animal.sniffer", "spotless.check", "license", "pmd", "spotbugs")
FLAGS = ("--offline", "--batch-mode", "--fail-at-end", "-Dstyle.color=never", *(f"-D{it}.skip=true" for it in _IDLE))
_DEFINES_TEST = r"@(\w+\.)*(\w*Test|TestFactory)\b|\bextends TestCase\b"
_SWITCHES = r"skipMain|maven\.main\.skip|(?:maven\.compiler\.)?failOnError"
_COMPILES_LESS = {
    "pom.xml": rf"<({_SWITCHES}|exclude(?=>[^<]*\.java<))>[^<]*</\1>",
    "maven.config": rf"-D({_SWITCHES})\S*",
}


class Maven(Toolchain):
    row = known.MAVEN
    remedies: ClassVar = {
        r"in offline mode": "Run `mvn test` once, so that it downloads what the build needs.",
        r"Detected Maven Version|requires Maven version": "Put the version of Maven that pom.xml asks for on PATH.",
        r"Detected JDK|JAVA_HOME .*not (defined|set)|release version \d+ not supported|invalid (target|source) release"
        r"|No compiler is provided": "Set JAVA_HOME to the JDK that pom.xml asks for.",
    }

    def projects(self, tree: Tree) -> Iterator[Project]:
        poms = texts_of(tree, "pom.xml")
        modules = {folder: (poms.keys() & pom.modules(folder, text)) - {folder} for folder, text in poms.items()}
        test_folders = {posixpath.join(folder, pom.test_folder(text)): folder for folder, text in poms.items()}
        sources = (path for path in tree.paths if path.endswith(self.row.suffixes)) if poms else ()
        tested = {test_folders[folder] for path in sources if (folder := nearest(path, test_folders))}
        for root in sorted(set(poms).difference(*modules.values())):
            # A pom.xml among another's sources is a template, or a sample for its tests.
            if holds_project(root) and "/src/" not in f"/{root}":
                reactor = reachable(root, modules.__getitem__)
                members, outside = sorted(reactor & tested), (it for it in reactor if not within(it, root))
                yield Project(
                    root, bool(members), "mvn test", members=tuple(members), uses=frozenset(outside), selects_files=True
                )

    def installed(self, origin: Path, project: Project) -> str:
        return stamps("mvn", "java", Path.home() / ".m2/settings.xml")

    def outside(self, origin: Path, project: Project) -> Iterator[Path]:
        """Any other version is never replaced."""
        return Path.home().glob(".m2/repository/**/*-SNAPSHOT")

    def collections(self, folder: Tree) -> Iterator[Collection]:
        if not folder.has("pom.xml"):
            return
        text = folder.text("pom.xml")
        tests = pom.test_folder(text)
        # Some builds keep their tests among the product's sources.
        holds_only_tests = not within("src/main", tests) and tests not in (".", *pom.folders(text, "sourceDirectory"))
        yield Collection(
            collects=lambda path: within(path, tests) and bool(re.search(_DEFINES_TEST, folder.text(path))),
            supports=lambda path: holds_only_tests and within(path, tests),
        )

    def checks(self, tree: Tree) -> Iterator[Check]:
        for project in self.projects(tree):
            yield Check("build", CheckKind.BUILD, f"mvn {' '.join(FLAGS)} --quiet compile", project.folder, self)

    def taken_back(self, check: Check, path: str, before: str, now: str) -> str:
        pattern = _COMPILES_LESS.get(posixpath.basename(path))
        return without_new(pattern, before, now) if pattern else now


TOOLCHAIN = Maven()
