"""Rust with cargo: a workspace is one project, and so is a package that belongs to none."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from phionyx_gate import known
from phionyx_gate.model.statement import CheckKind
from phionyx_gate.observe.git.process import fields
from phionyx_gate.observe.paths import nearest, relative, within
from phionyx_gate.observe.source.tree import Tree
from phionyx_gate.observe.toolchains.search import holds_project, tests_by_folder, texts_of
from phionyx_gate.observe.toolchains.settings import setting, with_old_sections
from phionyx_gate.observe.toolchains.toolchain import Check, Collection, Environment, Project, Toolchain, stamps

if TYPE_CHECKING:
    from phionyx_gate.observe.toolchains.folder import Folder

_MANIFEST = "Cargo.toml"
_TEST_TARGET = r"""(?m)^\[\[test\]\].*\n(?:(?!\[).*\n)*?path *= *["'](.+?)["']"""
_MEMBERS = r"(?m)^members *= *\[[^\]]*\]"
_EVERYTHING = "--workspace --message-format=short"


class Cargo(Toolchain):
    row = known.CARGO
    remedies: ClassVar = {
        r"--offline was specified|offline mode \(|failed to (download|unpack) ": "Run `cargo fetch`.",
        r"no such command: `clippy`|'cargo-clippy' is not installed": "Run `rustup component add clippy`.",
        r"toolchain .* is not installed|rustup could not choose": "Run `rustup toolchain install`.",
        r"requires rustc \d|feature `edition\d+` is required": "Run `rustup update`.",
        r"linker `.*` not found": "Install a C compiler.",
    }

    def projects(self, tree: Tree) -> list[Project]:
        manifests = texts_of(tree, _MANIFEST)
        if not manifests:
            return []
        tables = {folder: setting(_MANIFEST, text, "workspace") for folder, text in manifests.items()}
        workspaces = {folder: table for folder, table in tables.items() if isinstance(table, dict)}
        roots = [folder for folder in manifests if folder in workspaces or not _is_member(folder, workspaces)]
        declaring = (folder + "/" for folder, text in manifests.items() if "[[test]]" in text)
        tested = {*tests_by_folder(tree, self.row, roots), *(nearest(it, roots) for it in (*_inline(tree), *declaring))}
        return [Project(folder, folder in tested, "cargo test") for folder in roots if holds_project(folder)]

    def installed(self, origin: Path, project: Project) -> str:
        rustup = Path(os.environ.get("RUSTUP_HOME") or os.path.expanduser("~/.rustup"))
        return stamps("cargo", "rustc", rustup / "settings.toml", *sorted(rustup.glob("toolchains/*/bin/rustc")))

    def collections(self, folder: Tree) -> Iterator[Collection]:
        if targets := {posixpath.normpath(path) for path in re.findall(_TEST_TARGET, folder.text(_MANIFEST))}:
            yield Collection(lambda path: path in targets and not path.startswith("src/"))

    def checks(self, tree: Tree) -> Iterator[Check]:
        for folder in (project.folder for project in self.projects(tree)):
            yield Check("clippy", CheckKind.LINT, f"cargo clippy {_EVERYTHING}", folder, self, warnings_fail=True)
            yield Check("build", CheckKind.BUILD, f"cargo build {_EVERYTHING}", folder, self)

    def taken_back(self, check: Check, path: str, before: str, now: str) -> str:
        if posixpath.basename(path) != _MANIFEST:
            return now
        old, new = (re.search(_MEMBERS, text) for text in (before, now))
        if check.is_found_build and old and new and not all(it in new[0] for it in re.findall('".*?"', old[0])):
            now = now.replace(new[0], old[0])
        return with_old_sections(r"\[(workspace\.)?lints", before, now)

    def environment(self, folder: Folder, line: str) -> Environment:
        from phionyx_gate.observe.toolchains.cargo.target import target_variables

        return Environment(target_variables(folder, seed=line.startswith("cargo ")))


def _inline(tree: Tree) -> list[str]:
    """Unit tests and doc tests live in source files, so only the text tells which files have any."""
    patterns = ("-e", r"#\[[a-z_:]*test", "-e", r"^[[:space:]]*//[/!].*```")
    hits = tree.repo.git("grep", "--no-color", "-l", "-z", "-E", *patterns, tree.id, "--", "*.rs", check=False)
    return [hit.partition(":")[2] for hit in fields(hits)]


def _is_member(folder: str, workspaces: Mapping[str, Mapping[str, Any]]) -> bool:
    root = nearest(folder, workspaces)
    if root is None:
        return False
    excluded = workspaces[root].get("exclude")
    names = excluded if isinstance(excluded, list) else []
    return not any(within(relative(folder, root), posixpath.normpath(str(name))) for name in names)


TOOLCHAIN = Cargo()
