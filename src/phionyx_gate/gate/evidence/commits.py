"""What git shows of a commit or a push."""

from dataclasses import replace

from phionyx_gate.gate.evidence.inquiry import Inquiry
from phionyx_gate.model.facts import Facts
from phionyx_gate.model.statement import ClaimKind, Statement


def observe_commits(inquiry: Inquiry, facts: Facts) -> Facts:
    from phionyx_gate.observe.git import history

    context, named = inquiry.context, commit_ids(facts.claim.statement)
    base = context.bases.session
    commits = context.earlier_commits or history.observe_commits(context.repo, base, context.tree, named)
    return replace(facts, commits=commits)


def commit_ids(statement: Statement) -> list[str]:
    names = (name for said in statement.of(ClaimKind.COMMITTED, ClaimKind.PUSHED) for name in said.names)
    return [name for name in dict.fromkeys(names) if 7 <= len(name) <= 64 and not name.strip("0123456789abcdef")]
