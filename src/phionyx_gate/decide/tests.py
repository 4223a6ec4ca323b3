"""The tests of one set of runs, each in its state."""

from collections.abc import Iterator
from dataclasses import replace

from phionyx_gate.decide.answer import Objection, Rule
from phionyx_gate.decide.states import FAILING, NO_LONGER_RUN, Dependence, State, classify, dependence
from phionyx_gate.model.decision import Gap
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.phrasing import counted
from phionyx_gate.model.policy import Severity
from phionyx_gate.model.runs import Outcome, Runs, TestRow

MOST_FAILURES = 300
MOST_WITNESSES = 50
MOST_OBSTACLES = 3


@frozen
class Test:
    row: TestRow
    state: State
    dependence: Dependence = Dependence.CERTAIN

    @property
    def title(self) -> str:
        return self.row.name or "the suite"

    @property
    def failure(self) -> str:
        """To follow a clause that says that it fails."""
        failure = self.row.failure
        return f" ({failure.message})" if failure and failure.message else ""

    @property
    def runs_change(self) -> bool:
        return self.dependence in (Dependence.CERTAIN, Dependence.ON_NEW_CODE)

    @property
    def left_out(self) -> str:
        return "is no longer run, and " if self.state in NO_LONGER_RUN else ""

    @property
    def how_it_was(self) -> str:
        """A file or a suite that fails as a whole may have had a red test all along."""
        return f"{'passed' if '::' in self.row.id else 'ran'} before the change"

    @property
    def how_moved(self) -> str:
        """Old beside new."""
        successor, failure = self.row.successor, self.row.failure
        if successor and successor.old and successor.new:
            return f"was `{successor.old}`, is `{successor.new}`"
        if successor and (successor.old or successor.new):
            return f"lost `{successor.old}`" if successor.old else f"gained `{successor.new}`"
        return f"as it was, it fails with `{failure.message if failure else ''}`"

    def objection(self, rule: Rule, message: str, fix: str, severity: Severity | None = None) -> Objection:
        return Objection(rule, message, fix, self.row.path, self.row.line, severity, self.row)

    def crash(self, rule: Rule) -> Objection:
        return self.objection(rule, f"the tests ran before the change, and now crash{self.failure}", "Mend the crash.")


class Tests:
    __test__ = False

    def __init__(self, runs: Runs | None) -> None:
        self.runs = runs or Runs()
        self._all = list(_classified(self.runs))
        self.failing, self.blocked = self.that_are(*FAILING), self.that_are(State.BLOCKED)
        self.failed_by_luck = [test for test in self.that_are(State.FLAKY) if test.row.new_on_new is Outcome.FAILED]
        """Known to be flaky, and failed every time that they were tried."""
        self.finished = self.runs.finished and not self.blocked
        self.whole_suite = self.runs.whole_suite and not self.blocked

    def __iter__(self) -> Iterator[Test]:
        return iter(self._all)

    def that_are(self, *states: State) -> list[Test]:
        return [test for test in self if test.state in states]

    @property
    def failed(self) -> int:
        """Without the blocked and the flaky. A record that lists one of them lists every other failure."""
        return len(self.failing) if self.blocked or self.failed_by_luck else self.runs.failed

    @property
    def passes(self) -> str:
        verb = "passes" if self.runs.passed == 1 else "pass"
        return f"{counted(self.runs.passed, 'test')} {verb}" if self.runs.counted else "the suite passes"

    @property
    def tally(self) -> str:
        others = ((self.failed, "failed"), (self.runs.skipped, "skipped"))
        return ", ".join([self.passes, *(f"{number:,} {word}" for number, word in others if number)])

    @property
    def gaps(self) -> Iterator[Gap]:
        runs = self.runs
        yield from runs.gaps
        for test in [test for test in self.that_are(State.FLAKY) if not test.row.known_flaky][:1]:
            what = f"{test.row.id} is flaky: it both failed and passed on the same tree."
            yield Gap(what, "Mend it, or list it under [tests] flaky in phionyx.toml.")
        for test in self.failed_by_luck[:1]:
            yield Gap(f"{test.row.id} is listed as flaky, and failed each time that it was tried.")
        obstacles = dict.fromkeys(test.row.obstacle.gap for test in self.blocked if test.row.obstacle)
        yield from list(obstacles)[:MOST_OBSTACLES]
        if runs.unmeasured and self.finished and not runs.failed and not self.that_are(State.WITNESS):
            name, runner = runs.unmeasured[0]
            what = f"Whether the tests run {name} cannot be seen with {runner}."
            yield Gap(what, "Add a test that fails without the change.", ours=True)


def _classified(runs: Runs) -> Iterator[Test]:
    if crash := runs.crash:
        yield Test(TestRow("", crash.path, crash.line, failure=crash), State.CRASHED)
    added = (row for row in runs.rows if (row.old_on_new, row.new_on_new) == (Outcome.ABSENT, Outcome.FAILED))
    new_failures = {row.failure.message for row in added if row.failure}
    yield from (Test(row, classify(row, new_failures), dependence(row)) for row in runs.rows)


def abridged(runs: Runs) -> Runs:
    """Small enough for a record, with the most telling tests kept."""
    order = list(State)
    tests = (test for test in Tests(runs) if test.state not in (State.CRASHED, State.UNREMARKABLE))
    rows = [test.row for test in sorted(tests, key=lambda test: (order.index(test.state), not test.runs_change))]
    failures, passes = [row for row in rows if row.failure], [row for row in rows if not row.failure]
    return replace(runs, rows=(*failures[:MOST_FAILURES], *_most_varied(passes)))


def _most_varied(passes: list[TestRow]) -> list[TestRow]:
    """Each statement needs a witness of its own, so one test with many parameters must not crowd out the rest."""
    by_code = {row.ran: row.id for row in reversed(passes)}
    by_test = {(row.path, row.function): row.id for row in reversed(passes)}
    ranked = sorted(passes, key=lambda row: (by_code[row.ran] != row.id, by_test[row.path, row.function] != row.id))
    kept = {row.id for row in ranked[:MOST_WITNESSES]}
    return [row for row in passes if row.id in kept]


def since_last_edit(runs: Runs) -> Runs:
    """A session's runs as seen from a turn that changed nothing: whatever fails now failed when it began."""
    failed = Outcome.FAILED
    failing = (replace(row, fails_differently=False) for row in runs.rows if row.new_on_new is failed)
    rows = tuple(replace(row, old_on_old=failed, new_on_old=failed, old_on_new=failed) for row in failing)
    return replace(runs, rows=rows, crash=None)
