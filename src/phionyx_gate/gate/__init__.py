"""The functions that join the stages. docs/python.md names those that are public."""

from phionyx_gate.gate.advice import allow
from phionyx_gate.gate.context import Caller
from phionyx_gate.gate.verdicts import verify_claim, verify_message

__all__ = ["Caller", "allow", "verify_claim", "verify_message"]
