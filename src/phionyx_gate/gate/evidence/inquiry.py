"""What the observers of one call share: where it is made, and the means and permission to run things."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING

from phionyx_gate.model.decision import Gap
from phionyx_gate.model.facts import Facts
from phionyx_gate.sessions import permission

if TYPE_CHECKING:
    from phionyx_gate.gate.context import Context
    from phionyx_gate.observe.matrix.executor import Executor

NO_PERMISSION = Gap(
    "Tests were not run: they cannot be fully isolated here, and nobody has allowed that.",
    "The user can run `phionyx allow` in this repository.",
    ours=True,
)
NOT_ASKED = Gap("Nothing was run, as asked.", "Leave out --no-run.")


class Look(IntEnum):
    """How far a verdict looks. Each takes in the one before, and what is cached counts in any."""

    LIKELIEST_TESTS = 1
    APPLICATION = 2
    WHOLE = 3


class Inquiry:
    def __init__(self, context: Context, *, run: bool = True, fresh: bool = False) -> None:
        """`run`: whether the project's code is to be run at all. `fresh`: whether to ignore cached results."""
        self.context, self.run, self.fresh = context, run, fresh
        self.look = Look.WHOLE

    def again(self, look: Look = Look.WHOLE) -> Inquiry:
        """One that shares this one's time, and sees what has been cached since."""
        inquiry = Inquiry(self.context, run=self.run, fresh=self.fresh)
        inquiry.began, inquiry.look = self.began, look
        return inquiry

    @cached_property
    def began(self) -> float:
        """The time for runs counts from the first."""
        return time.monotonic()

    @property
    def started(self) -> float:
        """The same by the clock on the wall, which other processes share."""
        return time.time() - (time.monotonic() - self.began)

    @cached_property
    def executor(self) -> Executor:
        from phionyx_gate.observe.matrix.executor import Executor

        context, caller = self.context, self.context.caller
        return Executor(
            context.repo,
            context.policy,
            context.sandbox(),
            context.seconds,
            fresh=self.fresh,
            began=self.began,
            hurried=context.hurried,
            progress=caller.progress or (lambda step: None),
            cancelled=context.cancelled,
        )

    @property
    def hindrance(self) -> Gap | None:
        """What keeps the project's code from running: there is no sandbox, or no permission."""
        context, sandbox = self.context, self.executor.sandbox
        needs_permission = context.caller.unattended and not sandbox.sealed
        if sandbox.gap or not needs_permission:
            return sandbox.gap
        return None if permission.allowed(context.root, context.policy) else NO_PERMISSION


Observer = Callable[[Inquiry, Facts], Facts]


def with_gaps(facts: Facts, *gaps: Gap) -> Facts:
    return replace(facts, gaps=tuple(dict.fromkeys((*facts.gaps, *gaps))))
