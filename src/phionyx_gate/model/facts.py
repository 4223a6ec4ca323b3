"""All that a decision may depend on. A record holds these, so that replay can decide again."""

from dataclasses import field

from phionyx_gate.model.api import PublicApi
from phionyx_gate.model.app import AppRun
from phionyx_gate.model.change import Change
from phionyx_gate.model.checks import CheckRun
from phionyx_gate.model.claim import Claim, EvidenceType, Reference
from phionyx_gate.model.decision import Assurance, Gap
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.lookups import Lookups
from phionyx_gate.model.overrule import Overruled
from phionyx_gate.model.runs import Repro, Runs
from phionyx_gate.model.statement import CheckKind
from phionyx_gate.model.ties import Tie, Unmet


@frozen
class Commits:
    """What git shows of a claimed commit or push."""

    unknown_ids: tuple[str, ...] = ()
    made: bool = False
    """HEAD has moved on from the base's commit."""
    uncommitted: tuple[str, ...] = ()
    """Paths at which the working tree differs from HEAD."""
    pushed: bool = False
    """A remote-tracking branch contains HEAD, or all the commits that were named."""


@frozen
class AgentRun:
    """The agent's latest run of tests, as its output reported it."""

    passed: int = 0
    failed: int = 0
    contained: bool = False
    """It was in a container or on another machine."""
    of_this_tree: bool = False
    """Otherwise the log only shows no edit since."""


@frozen
class Activity:
    """What the host's log shows that the agent did in this session."""

    complete: bool = False
    """The log holds every call, each of them understood. Otherwise what it lacks accuses nobody."""
    actions: tuple[CheckKind, ...] = ()
    checked_since_edit: bool | None = None
    """Whether anything that could be a check ran after the last edit. None when the log cannot tell."""
    read: tuple[str, ...] = ()
    """Files read, from the project's root."""
    run: AgentRun | None = None
    """None when the code has changed since."""


@frozen
class Memory:
    """What one verdict hands on to the next in its trace."""

    disclosed: tuple[str, ...] = ()
    """A digest for each disclosed edit of a test. Editing the test again gives another."""
    offered: tuple[tuple[str, str], ...] = ()
    """The digest of each piece of evidence lately offered, and the tree that it was first offered for."""
    proofs: tuple[tuple[str, str], ...] = ()
    """Each witness of the latest fix that was proven, and the tree that it proved."""
    proven_claim: str = ""
    proven_parts: tuple[str, ...] = ()
    """What the latest repro command proved, and the changed units that it ran."""


@frozen
class SessionView:
    """The same tree seen from the session's base, when that is not the turn's."""

    change: Change
    runs: Runs | None = None


@frozen
class Facts:
    claim: Claim
    change: Change
    runs: Runs | None = None
    """None when no test was run; `gaps` says why."""
    repro: Repro | None = None
    app: AppRun | None = None
    checks: tuple[CheckRun, ...] = ()
    commits: Commits | None = None
    api: PublicApi | None = None
    """Compared only for a pull request, or for a claim that nothing breaks."""
    lookups: Lookups = field(default_factory=Lookups)
    ties: tuple[Tie, ...] = ()
    new_skips: tuple[str, ...] = ()
    """Labels of the tests, and of what supports them, to which the change adds a skip."""
    unmet: tuple[Unmet, ...] = ()
    activity: Activity | None = None
    session: SessionView | None = None
    memory: Memory = field(default_factory=Memory)
    unresolved_rejects: int = 0
    gaps: tuple[Gap, ...] = ()
    notes: tuple[str, ...] = ()
    """For the reviewer, such as why a base moved. No rule reads them."""
    pull_request: bool = False
    """The change is offered for merging, which claims that it works whatever the text says."""
    overruled: tuple[Overruled, ...] = ()
    goes_on: bool = False
    """Whatever time cuts short will be run later, and the claim judged again."""

    @property
    def latest_runs(self) -> Runs | None:
        """A turn that changed nothing has no runs of its own, but the session's were made on the same tree."""
        return self.runs or (self.session.runs if self.session else None)

    @property
    def latest_change(self) -> Change:
        """A turn that changed nothing speaks of the session's change."""
        return self.session.change if self.session and not self.change.files else self.change


@frozen
class ResponseFacts:
    """What `response-gate` goes by."""

    action_type: str
    confidence: float
    evidence_count: int
    evidence_type: EvidenceType
    user_facing: bool = False
    sources: tuple[Reference, ...] = ()
    read: tuple[Reference, ...] = ()
    assurance: Assurance = Assurance.NONE
    """Of the latest verdict, if that was a pass on this very tree."""
    unresolved_rejects: int = 0


@frozen
class Link:
    """One step of a causal chain."""

    text: str
    code_specific: bool
