"""What the gate saw of one row, what it holds against a row or a change, and how several answers come to one."""

from collections.abc import Iterable
from dataclasses import replace

from phionyx_gate.model.decision import Directive, Finding, Standing
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.policy import Policy, Severity
from phionyx_gate.model.runs import TestRow

_WORST_FIRST = (Standing.FALSE, Standing.UNCHECKED, Standing.PROVEN, Standing.FOUND, Standing.HOLDS)


@frozen
class Rule:
    name: str
    help: str
    severity: Severity
    """The worst that it gives, unless the policy says otherwise."""
    factual: bool
    """Its findings are contradictions by fact, not doubts."""

    @property
    def doc(self) -> str:
        return "\n".join(line.strip() for line in self.help.splitlines())


@frozen
class Objection:
    rule: Rule
    message: str
    fix: str
    path: str | None = None
    line: int | None = None
    severity: Severity | None = None
    """Lower than the rule's own, where the case is milder."""
    test: TestRow | None = None
    """The test that it is about, which gets one finding at most."""

    def finding(self, policy: Policy) -> Finding | None:
        """The policy sets the severity of all but what only informs."""
        chosen = policy.rules.get(self.rule.name)
        if chosen is Severity.OFF:
            return None
        severity = Severity.NOTE if self.severity is Severity.NOTE else chosen or self.severity or self.rule.severity
        directive = Directive.PASS if severity is Severity.NOTE else Directive(severity)
        return Finding(self.rule.name, directive, self.message, self.fix, self.path or None, self.line)


def findings_from(objections: Iterable[Objection], policy: Policy) -> tuple[Finding, ...]:
    return tuple(filter(None, (objection.finding(policy) for objection in objections)))


@frozen
class Answer:
    status: Standing
    why: str
    remedy: str = ""
    objections: tuple[Objection, ...] = ()
    """The facts against it. Each becomes a finding."""
    request: str = ""
    """What only the agent can say to settle it."""

    @property
    def is_seen(self) -> bool:
        return not self.status.needs_a_look

    @property
    def basis(self) -> str:
        return f"{self.why.rstrip('.')}. {self.remedy}" if self.remedy else self.why


@frozen
class Judged:
    """A line of the checklist."""

    kind: str
    text: str
    answer: Answer


def proven(why: str) -> Answer:
    return Answer(Standing.PROVEN, why)


def holds(why: str) -> Answer:
    return Answer(Standing.HOLDS, why)


def found(why: str) -> Answer:
    return Answer(Standing.FOUND, why)


def unchecked(why: str, remedy: str = "", request: str = "") -> Answer:
    return Answer(Standing.UNCHECKED, why, remedy, request=request)


def false(rule: Rule, why: str, fix: str, path: str | None = None, line: int | None = None) -> Answer:
    return refuted(Objection(rule, why, fix, path, line))


def refuted(*objections: Objection) -> Answer:
    return Answer(Standing.FALSE, objections[0].message, objections=objections)


def weight(answer: Answer) -> int:
    """The lowest speaks for a row: what is wrong, else what is unseen, else the strongest evidence."""
    return _WORST_FIRST.index(answer.status)


def kindest(answers: Iterable[Answer]) -> Answer:
    """Of several ways to take one statement."""
    return max(answers, key=lambda answer: min(weight(answer), _WORST_FIRST.index(Standing.PROVEN)))


def all_of(answers: Iterable[Answer]) -> Answer:
    """Of the things that one statement names."""
    given = list(answers) or [unchecked("it names nothing that the gate can look up")]
    worst = min(given, key=weight)
    if not worst.is_seen:
        return replace(worst, objections=tuple(each for answer in given for each in answer.objections))
    return replace(worst, why="; ".join(list(dict.fromkeys(answer.why for answer in given))[:3]))
