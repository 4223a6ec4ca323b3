"""A verdict on a turn, worded for the agent or for the user."""

import re
from collections.abc import Iterable
from dataclasses import replace

from phionyx_gate.decide.request import ONLY_A_TRACE
from phionyx_gate.hosts.reply import Reply
from phionyx_gate.model.decision import ASKED, RULED_OUT, Finding, Standing
from phionyx_gate.model.frozen import frozen
from phionyx_gate.model.phrasing import shortened
from phionyx_gate.model.record import Entry
from phionyx_gate.reports.text import plain
from phionyx_gate.reports.wording import Said, rest, unseen_first
from phionyx_gate.sessions.store import Session
from phionyx_gate.sessions.turns import digest

MAX_SEND_BACKS = 3
LIMIT = 1500
LINE_LIMIT = 600
STATEMENTS_SHOWN = 4
TOLD_KEPT = 200
FOR_THE_USER = ("gate-loosened", "moved-expectation")
"""Findings that only inform, and that the agent's message need not have mentioned."""
IN_BACKGROUND = (
    "The tests go on in the background. A failure will reach the agent, and `phionyx status` shows the rest."
)
WAY_OUT = "Mend the work, or correct your message. Saying plainly what fails or is unfinished always passes."


@frozen
class TurnVerdict:
    entry: Entry
    late: bool = False
    """It comes from a job."""

    @property
    def objections(self) -> list[Finding]:
        """The worst first."""
        return sorted(self.entry.stopping_findings, key=lambda finding: -finding.directive.exit_code)

    def to_agent(self, session: Session) -> Reply | None:
        """What the turn is sent back for, if it is."""
        if self.entry.is_monitored:
            return None
        return self._stop(session) if self.objections else self._request(session)

    def counted_as_asked(self, session: Session) -> Session:
        # While the turn is over, a request takes it up again. With a new prompt it is not the new turn's.
        told = tuple(dict.fromkeys((*session.told, self._request_key)))
        return replace(session, asked=session.asked or session.finished, told=told)

    def _request(self, session: Session) -> Reply | None:
        """Once for the same tree, and no turn is sent back twice for it."""
        is_spent = self._request_key in session.told or (session.asked and session.finished)
        if is_spent or not self.entry.decision.proof_request:
            return None
        first = f'unchecked, now that the tests have finished for "{self._claim}".' if self.late else "unchecked."
        request = "\n".join(map(plain, self.entry.decision.proof_request.split("\n")))
        return Reply(self.counted_as_asked(session), f"phionyx-gate: {first} {request}".replace(" \n", "\n"))

    @property
    def _request_key(self) -> str:
        return digest(f"proof of {self.entry.tree}")

    @property
    def _claim(self) -> str:
        return shortened(plain(self.entry.summary), 120)

    def _stop(self, session: Session) -> Reply | None:
        """Once for the same findings on the same tree, however the claim is worded, and only so often in a turn."""
        key = digest(repr((self.entry.tree, sorted({(f.rule, f.path or "", f.line or 0) for f in self.objections}))))
        if key in session.sent_back or len(session.sent_back) >= MAX_SEND_BACKS:
            return None
        lines = (f"{shortened(_located(finding), 400)} Fix: {finding.fix}" for finding in self.objections)
        first = "phionyx-gate: stopped. The repository does not bear out your closing message."
        if self.late:
            first = f'phionyx-gate: stopped. The tests have now finished, and do not bear out "{self._claim}"'
        reason = _listed(first, lines, f"{self._checklist()}{WAY_OUT}")
        return Reply(replace(session, sent_back=(*session.sent_back, key)), reason)

    def to_user(self, session: Session) -> Reply:
        """Empty when there is nothing new to act on."""
        news = {key: line for key, line in self._remarks().items() if key not in session.told}
        heading = f"phionyx-gate: {self._heading()}"
        said = Said(heading, IN_BACKGROUND)
        lines = [*dict.fromkeys(map(_located, self.objections)), *filter(None, map(said.news, news.values()))]
        last = self._checklist(said) + (IN_BACKGROUND if IN_BACKGROUND in news.values() else "See `phionyx replay`.")
        text = _listed(heading, lines, last) if self.objections or news else ""
        return Reply(replace(session, told=(*session.told, *news)[-TOLD_KEPT:]), to_user=text)

    def _checklist(self, said: Said | None = None) -> str:
        """One line of the rows that need a look, the worst first. The findings and the headline already say why."""
        rows = (row for row in unseen_first(self.entry.decision) if row.status.needs_a_look)
        rows = (row for row in rows if not (said and row.kind in (ASKED, RULED_OUT)) or said.news(row.text))
        shown = list(dict.fromkeys(f'"{shortened(plain(row.text), 60)}": {row.status}' for row in rows))
        listed = [*shown[:STATEMENTS_SHOWN], *rest(shown, STATEMENTS_SHOWN)]
        return f"Checklist: {'; '.join(listed)}.\n" if shown else ""

    def _heading(self) -> str:
        if not self.objections:
            return shortened(plain(self.entry.decision.headline), 300)
        if self.entry.is_monitored:
            return "stopped, but in monitor mode no turn is sent back."
        return "stopped, now that the tests have finished." if self.late else "stopped, and the turn ends unresolved."

    def _remarks(self) -> dict[str, str]:
        """Each under a key that stays the same for as long as its cause stands."""
        decision = self.entry.decision
        remarks = {digest(line): line for line in (_located(f) for f in decision.findings if f.rule in FOR_THE_USER)}
        for gap in () if self.objections else decision.gaps:
            if gap.timed_out and not self.late:
                remarks[digest(IN_BACKGROUND)] = IN_BACKGROUND
            elif gap.fix:
                remarks[digest(re.sub(r"\d+", "", gap.what))] = f"{gap.what.rstrip('.')}. {gap.fix}"
        for row in decision.statements if not self.late else ():
            if row.kind in (ASKED, RULED_OUT) and row.status is Standing.UNCHECKED and row.basis != ONLY_A_TRACE:
                remarks[digest(row.text + row.basis)] = f"You {row.text}, but {row.basis}."
        if decision.proof_request:
            remarks[digest(f"unanswered on {self.entry.tree}")] = ""  # The headline says what.
        return remarks


def listed_findings(first: str, findings: Iterable[Finding], last: str) -> str:
    return _listed(first, map(_located, findings), last)


def _located(finding: Finding) -> str:
    place = f" {finding.path}{f':{finding.line}' if finding.line else ''}" if finding.path else ""
    return f"[{finding.rule}]{place}: {finding.message.rstrip('.')}."


def _listed(first: str, lines: Iterable[str], last: str) -> str:
    items = [f"- {shortened(plain(line), LINE_LIMIT).rstrip()}" for line in lines]
    room, shown = LIMIT - len(first) - len(last), []
    for item in items:
        room -= len(item) + 1
        if room >= 0:
            shown.append(item)
    return "\n".join([first, *shown, *(f"- {more}" for more in rest(items, len(shown))), last])
