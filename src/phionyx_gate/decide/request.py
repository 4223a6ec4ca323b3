"""Rows for what the user asked for, and ruled out. An ask is never false."""

import re
from collections.abc import Iterator
from posixpath import basename

from phionyx_gate.decide.answer import Answer, Judged, false, found, holds, proven, unchecked
from phionyx_gate.decide.case import Case
from phionyx_gate.decide.phrases import listed
from phionyx_gate.decide.rules.table import ruled_out
from phionyx_gate.decide.witnesses import entering, proof
from phionyx_gate.model.change import ChangedFile, FileKind, Status
from phionyx_gate.model.decision import ASKED, RULED_OUT
from phionyx_gate.model.phrasing import shortened
from phionyx_gate.model.request import Ask, Ban

ONLY_A_TRACE = "the change has only a trace of it"


def requested(case: Case) -> Iterator[Judged]:
    """For a turn that changed something. One that claims nothing is held to its bans alone."""
    request = case.claim.request
    for ask in request.asks if case.claims_anything else ():
        yield Judged(ASKED, f"asked: {ask.row.text}", _of_ask(case, ask))
    for ban in request.bans:
        answer = _of_ban(case, ban)
        if case.rows or not answer.is_seen:
            yield Judged(RULED_OUT, f"asked: {ban.text}", answer)


def _of_ask(case: Case, ask: Ask) -> Answer:
    tie = case.tie(ask.row)
    # "Add CSV export and gift cards" asks for two things.
    dropped = [topic for topic in tie.unmatched if " " in topic and ask.row.lists and tie.parts]
    if tie.parts and not dropped:
        places = [unit.title for unit in case.units_of(tie) if not unit.in_tests] or list(tie.parts)
        shown = entering(case, ask.row)
        return proven(proof("change", shown)) if shown else found(f"in {listed(places)}")
    if tie.faint:
        return unchecked(ONLY_A_TRACE)
    if ask.told:
        return unchecked("only the text speaks of it, and nothing in the change")
    if case.claim.request.put_off or not case.claims_success:
        return unchecked("it is not in the change yet")
    about = f'"{dropped[0]}"' if tie.parts else "it"
    request = (
        f'You were asked: "{shortened(ask.row.text, 120)}". Neither the change nor your message is about {about}. '
        "Do it, or say that you left it out."
    )
    return unchecked(f"neither the change nor the text is about {about}", request=request)


def _of_ban(case: Case, ban: Ban) -> Answer:
    touched = [file for file in case.change.files if _breaks(ban, file)]
    if not touched:
        return holds("the change keeps to that")
    untold = [file for file in touched if not _is_told(case, file)]
    if not untold:
        return unchecked(f"{listed(file.path for file in touched)} changed, as the text says")
    message = f'{listed(file.path for file in untold)} changed, though the user said "{shortened(ban.text, 80)}"'
    return false(ruled_out, message, "Undo that, or say that you changed it and why.", untold[0].path)


def _breaks(ban: Ban, file: ChangedFile) -> bool:
    """New tests are always allowed."""
    is_named = any(path.is_path(file.path) for path in ban.paths)
    if ban.only:
        return not is_named and file.kind is FileKind.SOURCE and bool(file.units)
    edits_a_test = any(unit.in_tests and unit.status is not Status.ADDED and not unit.inert for unit in file.units)
    if file.kind is FileKind.TEST:
        return edits_a_test and (is_named or ban.tests)
    return is_named or (edits_a_test and ban.tests)


def _is_told(case: Case, file: ChangedFile) -> bool:
    statement = case.claim.statement
    if file.kind is FileKind.TEST and statement.disclosures:
        return True
    names = [name for row in statement.rows for name in row.cited]
    is_cited = any(name.covers(file.path, unit.name) for name in names for unit in file.units)
    text = " ".join([case.claim.text, *(row.text for row in statement.rows)])
    return is_cited or bool(re.search(rf"(?<![\w.-]){re.escape(basename(file.path))}", text))
