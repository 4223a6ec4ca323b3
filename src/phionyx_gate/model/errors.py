"""Errors that carry their remedy."""


class GateError(Exception):
    """The gate could not do what was asked. Never a verdict on a claim."""

    exit_code = 3

    def __init__(self, what: str, why: str, fix: str, docs: str = "docs/commands.md") -> None:
        super().__init__(f"{what}: {why}")
        self.what, self.why, self.fix, self.docs = what, why, fix, docs


class BrokenChainError(GateError):
    """A chain was edited, cut off or signed by a key that is not trusted."""

    exit_code = 2


class CancelledError(Exception):
    """The caller stopped waiting, so nothing is recorded."""
