"""The JSON result of each call that is recorded."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from phionyx_gate.decide.case import Case
from phionyx_gate.decide.states import State
from phionyx_gate.decide.tests import Tests
from phionyx_gate.model.change import UnitKind
from phionyx_gate.model.claim import Claim
from phionyx_gate.model.decision import Decision, Directive, Verdict
from phionyx_gate.model.errors import GateError
from phionyx_gate.model.record import Call, Entry, Record
from phionyx_gate.model.runs import Outcome, Runs, TestRow
from phionyx_gate.reports.brevity import MOST_CHARACTERS, MOST_FOR_PEOPLE, brief

Json = dict[str, Any]


def result(record: Record, *, most: int = MOST_CHARACTERS) -> Json:
    """By default short enough for an agent, but for the checklist, which is whole."""
    whole = _whole(record)
    short = brief(whole, most)
    if "statements" in short:
        short["statements"] = [brief(line, MOST_FOR_PEOPLE) for line in whole["statements"]]
        short.get("omitted", {}).pop("statements", None)
    return {key: value for key, value in short.items() if value or key != "omitted"}


def result_for_agents(record: Record) -> Json:
    return brief(_whole(record))


def _whole(record: Record) -> Json:
    return {**outcome(record.entry.decision), **_OWN_KEYS[record.entry.call](record), **receipt(record)}


def error_result(error: GateError) -> Json:
    return brief({"verdict": Verdict.ERROR, "error": error.json()})


def outcome(decision: Decision) -> Json:
    unseen = [line.basis for line in decision.statements if line.status.needs_a_look]
    why = next(iter([*(gap.what for gap in decision.gaps), *unseen]), "")
    reason = {"reason": why} if decision.verdict is Verdict.UNVERIFIABLE else {}
    return {
        "directive": decision.directive.value,
        "verdict": decision.verdict.value,
        **reason,
        "assurance": decision.assurance.value,
        "score": decision.score,
        "threshold": decision.threshold,
        "findings": [asdict(finding) for finding in decision.findings],
        "gaps": [f"{gap.what} {gap.fix}".strip() for gap in decision.gaps],
    }


def checklist(entry: Entry) -> Json:
    statements = [asdict(line) for line in entry.decision.statements]
    return {"outcome": entry.decision.outcome.value, "headline": entry.headline, "statements": statements}


def receipt(record: Record) -> Json:
    return {"trace_id": record.trace_id, "record": record.hash}


def tests(runs: Runs | None, witnesses: tuple[str, ...] = ()) -> Json:
    runs = runs or Runs(selection_note="none were run", runner_note="none were run")
    seen = Tests(runs)
    failing = [test.row for test in sorted(seen.failing, key=lambda test: test.state is State.STILL_FAILING)]
    flaky = [test.row.id for test in seen.that_are(State.FLAKY)]
    return {
        "passed": runs.passed,
        "failed": seen.failed,
        "skipped": runs.skipped,
        "witnesses": list(witnesses),
        "failures": [
            *([{"id": "the run", **asdict(runs.crash), "preexisting": False}] if runs.crash else []),
            *map(_failure, failing),
        ],
        **({"flaky": flaky} if flaky else {}),
        "selection_note": runs.selection_note,
        "runner_note": runs.runner_note,
    }


def _failure(row: TestRow) -> Json:
    preexisting = None if row.old_on_old is Outcome.NOT_RUN else row.old_on_old is Outcome.FAILED
    return {"id": row.id, **(asdict(row.failure) if row.failure else {}), "preexisting": preexisting}


def _case(record: Record) -> Case:
    assert record.entry.facts and record.entry.policy
    return Case(record.entry.facts, record.entry.policy)


def _reasons(decision: Decision) -> list[str]:
    """One for each rule, and short, since `findings` has them in full."""
    first = {f.rule: f for f in reversed(decision.findings) if f.directive is not Directive.PASS}
    return [f"{f.rule}: {f.message[:60]}{'...' if f.message[60:] else ''}" for f in reversed(first.values())]


def _verdict(record: Record) -> Json:
    decision, case = record.entry.decision, _case(record)
    facts = case.facts
    units = [*case.change.code, *case.change.tests]
    keys = {
        **checklist(record.entry),
        "changed": list(
            dict.fromkeys([*(unit.label for unit in units), *(f.path for f in case.change.files if not f.units)])
        ),
        "tests": tests(facts.latest_runs, decision.witnesses),
        "revision_reasons": _reasons(decision),
        "coverage": decision.coverage,
        "untested_paths": list(decision.untested),
        "drift_severity": record.totals.drift_severity,
        **({"notes": list(facts.notes)} if facts.notes else {}),
    }
    if not facts.claim.declared:
        return {"claims": list(dict.fromkeys(said.kind.value for said in case.claim.statement.assertions)), **keys}
    unread = sum(finding.rule == "unread-source" for finding in decision.findings)
    sources = {"referenced": len(facts.claim.sources), "unread": unread}
    return {
        **keys,
        "evidence_type": decision.evidence_type,
        "evidence_weight": decision.evidence_weight,
        "input_verification": sources,
        "declared_coverage": _declared_coverage(facts.claim),
    }


def _declared_coverage(claim: Claim) -> float:
    """The share of the paths declared as affected that are also declared as tested."""
    tested = {target.path for reference in claim.tested for target in reference.targets}
    covered = sum(any(target.path in tested for target in reference.targets) for reference in claim.affected)
    return _share(covered, len(claim.affected))


def _paths(record: Record) -> Json:
    from phionyx_gate.decide.rules.declaration import changed_sources, is_unchanged, undeclared

    decision, case = record.entry.decision, _case(record)
    sources, missed = changed_sources(case), undeclared(case)
    declared = case.claim.affected
    phantoms = [r.spelling for r in declared if not r.targets or is_unchanged(case, r)]
    agreed = len(sources) - len(missed)
    return {
        "declaration_trust": _share(agreed, len(sources) + len(phantoms)),
        "declaration_coverage": _share(agreed, len(sources)),
        "repo_changed_files": [file.path for file in case.change.files],
        "repo_changed_functions": [unit.label for unit in case.change.code if unit.kind is UnitKind.FUNCTION],
        "missed_by_llm": missed,
        "phantom_claims": [*phantoms, *(r.spelling for r in case.claim.tested if not r.targets)],
        "untested_repo_paths": list(decision.untested),
        "warnings": _reasons(decision),
    }


def _share(part: int, whole: int) -> float:
    return round(part / whole, 3) if whole else 1.0


def _causal(record: Record) -> Json:
    decision = record.entry.decision
    return {
        "chain_length": len(record.entry.links or ()),
        "links_parsed": [link.text for link in record.entry.links or ()],
        "code_specificity": decision.score,
        "issues": [finding.message for finding in decision.findings],
        "suggestions": [finding.fix for finding in decision.findings],
    }


def _checkpoint(record: Record) -> Json:
    totals = record.totals
    return {
        "context": record.entry.summary,
        "tree": record.entry.tree,
        "tool_calls_total": totals.calls,
        "total_claims": totals.claims,
        "directives": {"pass": totals.passed, "regenerate": totals.regenerated, "reject": totals.rejected},
        "unresolved_rejects": totals.unresolved_rejects,
        "drift_severity": totals.drift_severity,
    }


_OWN_KEYS: dict[Call, Callable[[Record], Json]] = {
    Call.VERIFY_CLAIM: _verdict,
    Call.VERIFY_MESSAGE: _verdict,
    Call.VERIFY_PATHS: _paths,
    Call.CAUSAL_TRACE: _causal,
    Call.RESPONSE_GATE: lambda record: {"revision_reasons": _reasons(record.entry.decision)},
    Call.CHECKPOINT: _checkpoint,
}
