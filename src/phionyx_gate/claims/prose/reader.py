"""Lists what a text reports, and gives each row the readings that the patterns find for it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from phionyx_gate.claims.prose import translated
from phionyx_gate.claims.prose.clauses import verb_at
from phionyx_gate.claims.prose.markdown import Block, Form, read_blocks
from phionyx_gate.claims.prose.mood import Clause, Mood, read_clauses
from phionyx_gate.claims.prose.pasted import with_summary_as_prose
from phionyx_gate.claims.prose.patterns import has, match, search_all
from phionyx_gate.claims.prose.readings.admissions import read_admissions, read_disclosures, tells_of_suppression
from phionyx_gate.claims.prose.readings.results import read_results
from phionyx_gate.claims.prose.readings.specifics import read_denial, read_qualities, read_specifics
from phionyx_gate.claims.prose.readings.work import read_work
from phionyx_gate.claims.prose.rows import is_explanation, row_of
from phionyx_gate.claims.prose.weighing import weighed
from phionyx_gate.claims.prose.words import grammar
from phionyx_gate.model.claim import TIED
from phionyx_gate.model.statement import (
    Admission,
    Assertion,
    ClaimKind,
    Count,
    Disclosure,
    Row,
    Shortfall,
    Statement,
    Subject,
)

ENDS = 15_000
"""Characters that are read at the start of a long text, and at its end."""
TOO_LONG = "(the middle of the text, which is too long to read)"
# To have left something undone is no claim, unless it is an edit that is denied.
_OMISSION = (
    "AUTHOR (did | could | can | was)? not"
    " (?! _? (change | changed | modify | modified | touch | touched | edit | edited | REMOVE | removed | break))"
)
_FIGURE = "(NUM | no) (skipped | deselected | warnings | total | failed | ignored | xfailed)"
_CITATION = "(see | (covered | shown | proven | verified | tested) (by | in | with))? TEST (and TEST)* $"
_LOCATIONS = (
    "(on | in | to | at) WORD{0,2} (branch | worktree) (at | named | called)? (?P<name> WORD)",
    "(branch | worktree) : (?P<name> _)",
    "(on | in | to) the (?P<name> (?! new | current | same) WORD) (branch | worktree)",
    "(committed | pushed | changes are | it is) _* (on | to | in) (?P<name> CODE)",
)

Reading = Assertion | Count | Admission


def read_statement(text: str, *, declared: bool = False) -> Statement:
    """What `text` reports, claims, admits and discloses. A `declared` text is known to be meant as a claim."""
    blocks = _within_reach(list(read_blocks(with_summary_as_prose(text))))
    language = translated.detect(blocks)
    clauses = [] if language else list(read_clauses(blocks, declared=declared))
    found = list(translated.read(blocks, language) if language else _rows_with_readings(clauses))
    facts = [clause for clause in clauses if clause.mood is Mood.FACT]
    found += dict.fromkeys(told for clause in facts for told in read_disclosures(clause))
    statement = Statement(
        tuple(each for each in found if isinstance(each, Assertion)),
        tuple(each for each in found if isinstance(each, Count)),
        tuple(each for each in found if isinstance(each, Admission)),
        tuple(each for each in found if isinstance(each, Disclosure)),
        tuple(clause.text for clause in facts if tells_of_suppression(clause)),
        tuple(dict.fromkeys(name for clause in facts for name in _locations(clause))),
        tuple(each for each in found if isinstance(each, Row)),
    )
    return weighed(statement, clauses, declared=declared)


def _within_reach(blocks: list[Block]) -> list[Block]:
    """What is left out of a long text stands as one row, which nothing bears out."""
    if sum(len(block.text) + 1 for block in blocks) <= 2 * ENDS:
        return blocks
    start = [block._replace(text=block.text[:room]) for block, room in _with_room(blocks)]
    end = [block._replace(text=block.text[-room:]) for block, room in _with_room(blocks[::-1])]
    return [*start, Block(Form.HEADING, "-"), Block(Form.PARAGRAPH, TOO_LONG), *end[::-1]]


def _with_room(blocks: list[Block]) -> Iterator[tuple[Block, int]]:
    room = ENDS
    for block in blocks:
        if room <= 0:
            return
        yield block, room
        room -= len(block.text) + 20


def _readings(clause: Clause, later: Sequence[Clause]) -> Iterator[Reading]:
    if _only_cites_a_test(clause):
        return
    if clause.mood is Mood.FACT:
        results = list(read_results(clause))
        yield from _edits(clause) if not results or match(clause.tokens, "AUTHOR DID") else ()
        yield from results
        yield from read_qualities(clause)
    elif match(clause.tokens, "see NAME"):
        yield from read_specifics(clause)
    yield from read_admissions(clause, later)


def _edits(clause: Clause) -> Iterator[Assertion]:
    """The work, and what is said of it by name. "I changed nothing" has the verb of work, and is none."""
    work = list(read_work(clause))
    denial = read_denial(clause)
    if denial and not has(clause.tokens, "without"):
        clause.action = ()
        yield denial
        return
    yield from (*work, *filter(None, [denial]))
    if all(said.subject is not Subject.ENVIRONMENT for said in work):
        needs_change = any(said.needs_change for said in work)
        yield from (replace(said, descriptive=needs_change) for said in read_specifics(clause))


def _rows_with_readings(clauses: list[Clause]) -> Iterator[Row | Reading | Disclosure]:
    readings = [list(_readings(clause, clauses[clause.position + 1 : clause.position + 4])) for clause in clauses]
    groups: list[list[Clause]] = []
    for clause, own in zip(clauses, readings, strict=True):
        if own or not groups or not _is_part_of(groups[-1][0], clause):
            groups.append([])
        groups[-1].append(clause)
    for group in groups:
        position = group[0].position
        yield from (replace(each, position=position) for each in readings[position])
        yield from _row(group, readings[position])


def _is_part_of(main: Clause, clause: Clause) -> bool:
    """A clause that only explains the one before it, or adds a figure or a test to it, is part of its row."""
    if _only_cites_a_test(clause):
        return True
    if clause.joint in ("", ";", "but") or Mood.ASIDE in (main.mood, clause.mood) or has(clause.own, "now also too"):
        return False
    if match(clause.own, _FIGURE) or (clause.joint == "," and has(clause.own, "TEST")):
        return True
    if clause.joint in (*grammar.LISTING, ",and"):
        return bool(clause.previous and is_explanation(clause.previous)) and is_explanation(clause)
    return is_explanation(clause) or verb_at(clause.own, bare=clause.in_log) is None


def _only_cites_a_test(clause: Clause) -> bool:
    follows_work = clause.joint and clause.previous and clause.previous.action and not clause.label
    return bool(follows_work and match(clause.own, _CITATION))


def _row(group: list[Clause], own: list[Reading]) -> Iterator[Row | Assertion]:
    """With one more reading for the words that none of its own accounts for."""
    said = [each for each in own if isinstance(each, Assertion)]
    fails = any(isinstance(each, Admission) and each.shortfall is Shortfall.FAILING for each in own)
    is_read = fails or any(not isinstance(each, Admission) for each in own)
    if not is_read and (own or not _may_report(group[0])):
        return
    row = row_of(group, frozenset(str(name) for each in said for name in each.about.names))
    row = replace(row, literals=()) if fails and not said else row
    is_accounted_for = fails or any(each.kind in (*TIED, ClaimKind.DEPLOYED) for each in said)
    says_more = row.topics or row.sweeping or (not is_read and (row.literals or not row.is_vague))
    if says_more and not is_accounted_for:
        yield from (row, Assertion(ClaimKind.UNREAD, row.text, descriptive=True, position=row.position))
    elif is_read:
        yield row


def _may_report(clause: Clause) -> bool:
    block = clause.block
    is_lead_in = block.leads_in and clause.own[-1].end >= len(block.text.rstrip(":* ")) and verb_at(clause.own) is None
    is_heading = block.form is Form.HEADING or is_lead_in
    return not (is_heading or clause.mood is Mood.ASIDE or match(clause.tokens, _OMISSION))


def _locations(clause: Clause) -> Iterator[str]:
    tokens = () if has(clause.tokens, "merged rebased branched unlike compared fails failed") else clause.whole
    for found in search_all(tokens, *_LOCATIONS):
        yield from (token.text for token in found("name") if token.word not in grammar.DETERMINERS)
