from collections.abc import Iterator, Sequence

from phionyx_gate.decide.case import Case
from phionyx_gate.decide.rules.rule import Objection, rule
from phionyx_gate.model.claim import Reference
from phionyx_gate.model.policy import Severity


@rule("unread-source", Severity.REGENERATE)
def unread_source(case: Case) -> Iterator[Objection]:
    """A source is cited that is not among the paths read.

    Read it, or do not cite it. Under a host's hooks, what the log shows as read counts too.
    """
    activity = case.facts.activity
    if not activity or activity.complete or case.claim.read:
        yield from unread(case.claim.sources, case.claim.read, activity.read if activity else ())


def unread(sources: Sequence[Reference], read: Sequence[Reference], logged: Sequence[str] = ()) -> Iterator[Objection]:
    paths = {*logged, *(target.path for reference in read for target in reference.targets)}
    spellings = {reference.spelling for reference in read}
    for source in sources:
        if source.spelling not in spellings and not any(target.path in paths for target in source.targets):
            yield Objection(f"{source.spelling} is cited, but was not read", "Read it, or do not cite it.")
