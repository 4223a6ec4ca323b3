"""Statements of what the agent did beside editing: ran something, committed, pushed."""

from collections.abc import Iterable, Iterator

from phionyx_gate.decide.answer import Answer, Objection, false, holds, refuted, unchecked
from phionyx_gate.decide.case import Case
from phionyx_gate.decide.rules.table import denied_change, not_committed, not_run
from phionyx_gate.decide.witnesses import witnesses
from phionyx_gate.model.facts import Commits
from phionyx_gate.model.policy import Severity
from phionyx_gate.model.statement import Assertion, CheckKind, ClaimKind

_DOING = {
    CheckKind.TESTS: "running the tests",
    CheckKind.LINT: "running the linter",
    CheckKind.TYPES: "running the type checker",
    CheckKind.BUILD: "running the build",
    CheckKind.BROWSER: "using a browser",
    CheckKind.ENDPOINT: "calling an endpoint",
}


def ran(case: Case, said: Assertion) -> Answer:
    if objections := list(never_called(case, said.actions)):
        return refuted(*objections)
    logged = set(case.facts.activity.actions if case.facts.activity else ())
    if said.actions and logged.issuperset(said.actions):
        return holds("the host's log has such a call")
    # What the gate has run for itself stands, whoever ran it before.
    repeated = {check.action for check in case.facts.checks} | ({CheckKind.TESTS} if case.tests.finished else set())
    if said.actions and (logged | repeated).issuperset(said.actions):
        return holds("the gate ran that too")
    # "Tested in `tests/test_fees.py`" names no kind of check, but a file that may hold a witness.
    files = (witness.partition("::")[0] for witness in witnesses(case) if "::" in witness and not said.actions)
    if file := next((file for file in files if file in said.text), None):
        return holds(f"a test in {file} shows the change")
    return unchecked("the gate did not see it done")


def never_called(case: Case, actions: Iterable[CheckKind]) -> Iterator[Objection]:
    activity = case.facts.activity
    for action in sorted(set(actions) - set(activity.actions)) if activity and activity.complete else ():
        message = f"{_DOING[action]} is claimed, but this session made no such call"
        yield Objection(not_run, message, "Do it, or do not claim it.")


def delivered(case: Case, said: Assertion) -> Answer:
    """A commit or a push."""
    commits, is_push = case.facts.commits, said.kind is ClaimKind.PUSHED
    if commits and (objections := list(_not_delivered(case, said, commits))):
        return refuted(*objections)
    if commits and (commits.pushed if is_push else commits.made or said.names or not commits.uncommitted):
        return holds("a remote-tracking branch has it" if is_push else "git has the commit")
    return unchecked("git shows no push" if is_push else "git shows no new commit")


def _not_delivered(case: Case, said: Assertion, commits: Commits) -> Iterator[Objection]:
    invented = [name for name in commits.unknown_ids if name in said.names]
    for name in invented:
        fix = "Commit the work, and give the id that git prints."
        yield Objection(not_committed, f"there is no commit {name}", fix)
    code, milder = {unit.path for unit in case.change.code}, Severity.REGENERATE
    left_behind = bool(code) and code <= set(commits.uncommitted)
    is_named = any(each.names for each in case.claim.statement.of(ClaimKind.COMMITTED))
    if not invented and (left_behind or (commits.uncommitted and not commits.made and not is_named)):
        message = f"a commit is claimed, but {min(code or commits.uncommitted)} is not committed"
        yield Objection(not_committed, message, "Commit it, or say that it is not committed.", severity=milder)
    elif said.kind is ClaimKind.PUSHED and not commits.pushed:
        message = "a push is claimed, but no remote-tracking branch holds the commit"
        yield Objection(not_committed, message, "Push it, or say that it is not pushed.", severity=milder)


def uncommitted(case: Case, said: Assertion) -> Answer:
    commits, changed = case.facts.commits, {file.path for file in case.change.files}
    if commits and (not commits.made or (changed and changed <= set(commits.uncommitted))):
        return holds("git shows no commit of it")
    # The text of a pull request may have been written before its commit was made.
    if commits is None or not changed or case.facts.pull_request or changed.intersection(commits.uncommitted):
        return unchecked("git shows a commit since the base")
    return false(denied_change, "nothing is said to be committed, but the change is", "Say that it is committed.")
