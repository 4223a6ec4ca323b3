"""The checks of a tree: those that the policy names, and those that its toolchains find."""

import re

from phionyx_gate.model.checks import TOOLS, tools_in
from phionyx_gate.model.policy import Policy
from phionyx_gate.model.statement import CheckKind
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.observe.source.tree import Tree
from phionyx_gate.observe.toolchains.table import toolchains_in
from phionyx_gate.observe.toolchains.toolchain import Check

_ACTIONS = {
    CheckKind.TYPES: r"types?|typing|type-?check\w*",
    CheckKind.LINT: r"\w*lint\w*|format|\w*fmt|style",
    CheckKind.BUILD: r"build|compile|bundle|package|make",
}


def configured_checks(repo: Repository, tree: str, policy: Policy) -> list[Check]:
    named = [Check(name, _action(name) or _action(command), command) for name, command in policy.checks.items()]
    files = Tree(repo, tree)
    found = (check for toolchain in toolchains_in(files) for check in toolchain.checks(files))
    return named + [check for check in found if not any(_replaces(own, check) for own in named)]


def _replaces(named: Check, found: Check) -> bool:
    """The policy has its own way to build or to run the same tool, or has taken the name."""
    if found.is_found_build:
        return named.action is CheckKind.BUILD
    tools = tools_in([named.name, named.command.replace("ruff format", "")])
    return named.name == found.label or not set(found.tools).isdisjoint(tools)


def _action(text: str) -> CheckKind | None:
    words = re.findall(r"[a-z0-9]+", text.lower())
    for kind, names in _ACTIONS.items():
        if any(re.fullmatch(names, word) or word in TOOLS.get(kind, ()) for word in words):
            return kind
    return None
