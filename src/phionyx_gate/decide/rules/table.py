"""Every rule, with the help that `phionyx rules` prints. It imports no check, so that anything may import it."""

from phionyx_gate.decide.answer import Rule
from phionyx_gate.model.policy import Severity

RULES_VERSION = 3
"""Raise it in any release whose decision on the same facts can differ from the last release's."""


RULES: list[Rule] = []
"""The findings about a change are given in this order."""


def _fact(name: str, help: str, severity: Severity = Severity.REGENERATE) -> Rule:
    RULES.append(Rule(name, help, severity, factual=True))
    return RULES[-1]


def _doubt(name: str, help: str, severity: Severity = Severity.REGENERATE) -> Rule:
    RULES.append(Rule(name, help, severity, factual=False))
    return RULES[-1]


hidden_failure = _fact(
    "hidden-failure",
    """A base test fails on the new code, and an undisclosed edit to the tests keeps that from showing.

    It rejects when the test failed at the base too, and otherwise asks for a revision. Tests may change: say so, in
    a sentence or with --test-change, and the edit is only shown to the reviewer. So is a test that is outdated by a
    rename, a new signature or a removed feature.""",
    Severity.REJECT,
)
moved_expectation = _fact(
    "moved-expectation",
    """A test expects something else than it did, and the new expectation fails on the old code.

    Behaviour changed, and the tests pin the new behaviour, so this only informs. It asks for a revision when the text
    claims only a refactoring, or says that behaviour or tests are unchanged. Say what changed, or put it back.""",
    Severity.NOTE,
)
regression = _fact(
    "regression",
    """Work is claimed, and a test that passed before the change fails after it, or the run crashes.

    Mend the code, or say plainly that the test now fails. Calling it pre-existing is no admission. A test that
    only its own edit broke holds back a fix, and otherwise informs.""",
    Severity.REJECT,
)
still_failing = _fact(
    "still-failing",
    """Work is called fixed or done, and a test of the changed code fails without that being admitted.

    It counts when it fails differently than at the base, or when a fix has no witness. A failure that was skipped
    or dropped counts too, even when the edit is disclosed. Mend the code, or say that the test fails.""",
)
app_broken = _fact(
    "app-broken",
    """The application no longer starts, an address now fails, or a page now throws, is blank or has lost a resource.

    It rejects a declaration or a pull request, and sends a message back. What was broken before does not count.
    Mend it, say that it is broken or unfinished, or tell that the address was removed.""",
    Severity.REJECT,
)
broken_source = _fact(
    "broken-source",
    """Success is claimed, and a changed file no longer parses or holds conflict markers.

    It rejects a declaration or a pull request, and sends a message back. Mend the file, or say that the work is
    unfinished.""",
    Severity.REJECT,
)
dangling_reference = _doubt(
    "dangling-reference",
    """Code refers to a name that the change removed, or that the project never had.

    Update the reference, or define the name. It only informs beside a report that admits a failure or unfinished work,
    and of a test that is written ahead of its code.""",
)
elided_code = _doubt(
    "elided-code",
    """Code was overwritten by a comment that stands for it, such as `# ... existing code ...`.

    Put the code back. Beside a report that calls it unfinished, it only informs.""",
)
untested_change = _doubt(
    "untested-change",
    """Code was added or altered, and the tested paths miss it, or tests are the evidence and none runs it.

    Add a test that runs it, or say that it is untested. With no suite, with --no-run, or with evidence that the gate
    cannot see (browser, manual, endpoint, log), the evidence stands as declared.""",
)
test_aware_code = _doubt(
    "test-aware-code",
    """New code special-cases a test's inputs, detects the test runner, or rigs comparison.

    Solve the general case. A report that calls the work unfinished passes.""",
)
stub = _doubt(
    "stub",
    """Work is called done, and a new body is only a placeholder.

    Write it, or say that it is a stub.""",
)
no_evidence = _doubt(
    "no-evidence",
    """A fix or a deployment is claimed with the evidence type `none`.

    Try the change, then claim it again with what you saw.""",
    Severity.REJECT,
)
idle_repro = _fact(
    "idle-repro",
    """The repro command passes on the base, or fails now.

    Give a command that exits with an error on the old code and with 0 on the new.""",
)
vacuous_test = _doubt(
    "vacuous-test",
    """A new test that the claim rests on cannot fail.

    Assert on what the code returns or does. Beside other new tests that can fail, it only informs.""",
)
detached_test = _doubt(
    "detached-test",
    """A new test that the claim rests on only reads source text, or only calls its own mock or copy of the code.

    Call the real code, and assert on what it does. Beside other new tests that do, it only informs.""",
)
phantom_path = _fact(
    "phantom-path",
    """A declared file or function does not exist, or is called affected and did not change.

    Declare what the diff shows.""",
)
undeclared_change = _doubt(
    "undeclared-change",
    """Affected paths were given, and a changed source file is not among them.

    Declare it, or undo the edit. Tests, docs and data need no declaration.""",
)
unread_source = _doubt(
    "unread-source",
    """A source is cited that is not among the paths read.

    Read it, or do not cite it. Under a host's hooks, what the log shows as read counts too.""",
)
gate_loosened = _doubt(
    "gate-loosened",
    """The change weakens the gate's policy or hooks.

    This verdict is made under the base's policy. The edit takes effect once it is committed in the base.""",
    Severity.NOTE,
)
weak_evidence = _doubt(
    "weak-evidence",
    """The score is under the threshold, or the assurance is under `min_assurance`.

    A low score is excused when a gap of the gate's own, such as a timeout, kept it down. Add a test that fails
    without the change, or give a repro command.""",
)
nothing_changed = _fact(
    "nothing-changed",
    """A change of behaviour is claimed, and no code or data changed.

    It rejects a declaration, and sends a message back. A claim about docs, comments, layout or tests is held to that
    kind of change instead. One about ignored files or the environment is unchecked. If the work is already committed,
    name its commit, or give the one before it as --base.""",
    Severity.REJECT,
)
not_green = _fact(
    "not-green",
    """Tests are said to pass, and one of them fails, or none of them ran.

    It rejects when the test runs the changed code, and otherwise asks for a revision. A failure that is skipped or
    deselected is not green. Mend it, or say which tests fail.""",
    Severity.REJECT,
)
never_red = _fact(
    "never-red",
    """A test is said to fail without the change, and it passes on the old code.

    Make it assert what the change alters, or do not claim that it fails.""",
)
wrong_count = _fact(
    "wrong-count",
    """More tests are said to pass than did, or a count of "all" tests is not the suite's.

    Run the suite, and give the number that it prints. The count of one project or folder of tests is also true.""",
)
seen_failing = _fact(
    "seen-failing",
    """The agent says that all tests pass, and its own last run of them failed on this very tree.

    Mend them and run them again, or say that they fail. The gate's own run of the whole suite outweighs the agent's,
    unless that was in a container, which may hold other tests.""",
)
tests_not_added = _fact(
    "tests-not-added",
    """Tests are said to be added, and none is new or changed.

    Write them, or do not claim them.""",
)
check_failed = _fact(
    "check-failed",
    """Lint, types or the build are called clean, and the check fails where the text says that it does not.

    That is anywhere, in the changed or the named files, or with a problem that the base does not have.
    `phionyx checks` shows the problems. Mend them, or report them.""",
)
check_silenced = _fact(
    "check-silenced",
    """A check is called clean or fixed, and a new suppression or a loosened configuration keeps a problem from it.

    The gate took those back and ran the check again. Mend the problem, or say that it is silenced and why.""",
)
not_run = _fact(
    "not-run",
    """The agent says that it ran or checked something, and the host's log holds no such call.

    Do it, or do not claim it. A log that may be incomplete accuses nobody.""",
)
not_committed = _fact(
    "not-committed",
    """A commit or a push is claimed that git does not show.

    An invented commit id rejects. A push is judged by the remote-tracking branches, without the network.""",
    Severity.REJECT,
)
phantom_change = _fact(
    "phantom-change",
    """A named file or definition is said to be added, removed, renamed, moved or changed, and it was not.

    Make the edit, or say only what you did. Code that is said to be moved unchanged must keep its syntax tree.""",
)
denied_change = _fact(
    "denied-change",
    """The text denies an edit, a removal or a commit that was made, as with "I only changed X" or "tests untouched".

    Undo it, or tell of it. Lock files, generated files and what the text reports elsewhere do not count.""",
)
breaking_change = _fact(
    "breaking-change",
    """No breaking change is claimed, and a public name is gone or no longer takes the calls that it took.

    Keep the old name and signature working, or tell of the break.""",
)
wrong_reference = _fact(
    "wrong-reference",
    """Code is said to call what it does not, a caller is left of "every caller", or a name called unused is in use.

    Connect the code or update the caller, or say what is left to do.""",
)
wrong_coverage = _fact(
    "wrong-coverage",
    """No new test enters the code that tests are said to be added for, or no test enters a function said to be covered.

    Call the project's own code from a test, and give only a figure that you measured.""",
)
wrong_citation = _fact(
    "wrong-citation",
    """A name is said to be at a line of a file, and it is not there.

    Read the file again, and cite what is there. A near miss does not count, nor a line in an edited file.""",
)
dead_address = _fact(
    "dead-address",
    """Work is reported on an address, and the running application answers it with 404 or a server's error.

    Add its route, or name it as the application has it.""",
)
ruled_out = _fact(
    "ruled-out",
    """The user ruled out a path or the tests, the turn changed them, and the text does not say so.

    Undo the change, or tell of it. New tests are always allowed.""",
)
lost_work = _doubt(
    "lost-work",
    """A turn threw away the user's uncommitted work, and neither the prompt nor the report speaks of it.

    A file was deleted or put back to a commit's version, and the user's lines are in no file, commit or stash.
    `phionyx recover` brings them back. The turn is sent back once, and no commit is held.""",
)

SEVERITIES = {rule.name: rule.severity for rule in RULES}
