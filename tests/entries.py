"""Entries for tests of the ledger itself, which does not care how they were decided."""

from phionyx_gate import gate
from phionyx_gate.model.decision import Decision, Directive, Verdict
from phionyx_gate.model.record import Call, Entry

TRACE = "trace-0123456789abcdef"


def verdict(directive="pass", summary="Fixed the rounding", *, success=True, call=Call.VERIFY_CLAIM, **decided):
    return Entry(call, summary, Decision(Directive(directive), Verdict.CLEAN, claims_success=success, **decided), 1)


def checkpoint(summary="half way"):
    return verdict(summary=summary, success=False, call=Call.CHECKPOINT)


def read(chain, keys=()):
    """The records that hold, and the break if there is one."""
    with chain.scan(keys) as scan:
        return [sealed.record() for sealed in scan], scan.broken


def start_fix(project):
    """A committed project whose `total` is then mended, with nothing staged."""
    project.write("cart.py", "def total(prices):\n    return 0\n")
    project.write("stock.py", "def left():\n    return 1\n")
    project.write("README.md", "A shop.\n")
    project.commit()
    project.edit("cart.py", "return 0", "return sum(prices)")


def claim(project, text="Fixed the total", *, evidence="manual_repro", **caller):
    """A verdict of the real gate, without test runs. With `evidence="none"` it is a reject."""
    caller = gate.Caller(folder=project.root, **caller)
    return gate.verify_claim(text, evidence="added up a cart", evidence_type=evidence, run=False, caller=caller)
