"""A git-aware claim gate for coding agents. The Python API is `phionyx_gate.gate`."""

# Hooks run on every tool call of an agent, so no package's __init__ but the API's imports anything.
__version__ = "0.1.0"
