"""Statements that the repository can settle: an edit of a named thing, a denial, a reference or a citation."""

from collections.abc import Iterator
from dataclasses import replace

from phionyx_gate.claims.prose.markdown import Form
from phionyx_gate.claims.prose.mood import Clause
from phionyx_gate.claims.prose.names import all_named, could_be_prose
from phionyx_gate.claims.prose.patterns import Match, has, match, search, search_all
from phionyx_gate.claims.prose.readings import forms
from phionyx_gate.claims.prose.tokens import Phrase, number
from phionyx_gate.claims.prose.words import grammar, names
from phionyx_gate.model.particulars import Named, Particulars
from phionyx_gate.model.statement import Assertion, ClaimKind, Subject

_ADJECTIVES = "existing missing remaining failing matching corresponding underlying logging string setting"
_SYMPTOMS = "crash crashes error errors failure failures exception panic hang warning regression test tests timeout"
_PLACED = (ClaimKind.ADDED, ClaimKind.REMOVED)


def read_specifics(clause: Clause) -> Iterator[Assertion]:
    yield from _edits(clause)
    for kind, phrase, patterns in (
        *((kind, _with_antecedent(clause, clause.action), patterns) for kind, patterns in forms.OF_ACTIONS.items()),
        *((kind, _with_antecedent(clause, clause.whole), patterns) for kind, patterns in forms.OF_CLAUSES.items()),
    ):
        if (found := match(phrase, *patterns)) and (said := _reading(clause, kind, found)):
            yield said
    yield from _citations(clause)


def read_qualities(clause: Clause) -> Iterator[Assertion]:
    """In an answer, "it is faster" explains old code, so each is a claim only over a change."""
    for kind, patterns in forms.QUALITIES.items():
        found = search(clause.whole, *patterns)
        if found and not has(clause.whole[: found.start], grammar.HEDGES | {"not"}):
            clause.take(found())
            yield Assertion(kind, clause.text, descriptive=not has(clause.tokens, "now"))


def read_denial(clause: Clause) -> Assertion | None:
    """The whole clause must match. After a label such as "`cart.py`:" it would speak of a part only."""
    is_remark = not clause.label or has(clause.label, "note scope status summary result risk impact compatibility")
    if clause.joint == "(" and clause.previous and has(clause.previous.own[-1:], "REF SHA"):
        return None  # It is about that other change.
    for kind, patterns in forms.DENIALS.items():
        whole = [f"({pattern}) FULL_STOP" for pattern in patterns]
        found = match(clause.whole, *whole) or (match(clause.tokens, *whole) if is_remark else None)
        if found and (said := _reading(clause, kind, found)):
            about = replace(
                said.about,
                code_only=bool(found("code")),
                defined=has(clause.tokens, names.DEFINITIONS),
                whole_files=has(clause.tokens, "file files"),
            )
            of_tests = has(found("what"), "tests") or kind is ClaimKind.TESTS_UNTOUCHED
            return replace(said, about=about, subject=Subject.TESTS if of_tests else Subject.CODE, descriptive=True)
    return None


def _edits(clause: Clause) -> Iterator[Assertion]:
    """One verb may govern several edits: "added `a` to `b.py` and `c` to `d.py`"."""
    phrase, is_first = _with_antecedent(clause, clause.action), True
    while edit := next(((kind, found) for kind, form in forms.EDITS if (found := match(phrase, form))), None):
        kind, found = edit
        if (is_first or has(found(), grammar.PREPOSITIONS)) and (said := _reading(clause, kind, found)):
            yield _as_edit(clause, said, found)
        rest = phrase[found.end :]
        phrase, is_first = (phrase[0], *rest[1:]) if has(rest[:1], "and") else (), False
    if is_first and clause.action and (file := _labelled_file(clause)) and not clause.commit_type:
        yield Assertion(ClaimKind.EDITED, clause.text, about=Particulars((file,), ambiguous=clause.position == 0))


def _as_edit(clause: Clause, said: Assertion, found: Match) -> Assertion:
    about = said.about
    if match(found.phrase, "FIX"):
        # The file of "fixed the crash in `cli.py`" may be where the bug showed. In a list of changes it is the edit's.
        is_listed = clause.block.form is Form.ITEM and has(clause.lead, grammar.CHANGES)
        is_place = is_listed and not has(found(), _SYMPTOMS) and any(name.path for name in about.names)
        about = replace(about, ambiguous=not is_place)
    if said.kind in _PLACED and all(thing.symbol for thing in about.things):
        about = replace(about, place=about.place or _labelled_file(clause))
    is_unchanged = said.kind is ClaimKind.MOVED and search(clause.tokens, forms.AS_IT_WAS)
    kind = ClaimKind.MOVED_UNCHANGED if is_unchanged and not has(clause.tokens, "except") else said.kind
    return replace(said, kind=kind, about=about)


def _reading(clause: Clause, kind: ClaimKind, found: Match) -> Assertion | None:
    things, place, new = found("things"), _first(found("place")), _first(found("new"))
    # In "code handling `x`" the name is the object of another verb. A bare GitHub is as likely a product as a name.
    is_governed = any(token.word.endswith("ing") and token.word not in _ADJECTIVES.split() for token in things)
    is_vouched_for = has(things, names.DEFINITIONS) or bool(place and place.path)
    if is_governed or (not is_vouched_for and any(map(could_be_prose, things))):
        return None
    if kind is not ClaimKind.EDITED and kind not in _PLACED:
        clause.take(token for token in found() if token in clause.own and token not in found("own"))
    defined = has(things, names.DEFINITIONS) and not has(things, names.LOCAL_NAMES)
    about = Particulars(all_named(things), place, new, defined=defined, ambiguous=bool(found("unsure")))
    subject = Subject.TESTS if kind is ClaimKind.TESTS_FOR or has(things, "TEST") else Subject.CODE
    return Assertion(kind, clause.text, subject, tuple(map(str, about.things)), about=about)


def _citations(clause: Clause) -> Iterator[Assertion]:
    if has(clause.whole, "missing lacks lack lacking absent needs omits instead not"):
        return
    for found in search_all(clause.whole, *forms.CITATIONS):
        place = _first(found("place"))
        line = place and (place.line or sum(map(number, found("line"))))
        if place and line and (said := _reading(clause, ClaimKind.CITATION, found)):
            yield replace(said, about=replace(said.about, place=replace(place, line=line)))


def _with_antecedent(clause: Clause, phrase: Phrase) -> Phrase:
    """With what the work before it named in place of "it", and before a clause that opens with "which"."""
    earlier = clause.previous
    while earlier and not earlier.action and earlier.joint:
        earlier = earlier.previous
    found = match(earlier.action, "_ PLAIN{0,5} (?P<things> NAME (AND THING)*) STOP") if earlier else None
    if not found or not phrase or (earlier and earlier.block is not clause.block):
        return phrase
    if clause.joint in ("which", "(") and match(clause.own, "AUX | NOT | unused | dead | has | had"):
        return (*found("things"), *phrase)
    pronoun = search(phrase, "it | them | they | the old name")
    return (*phrase[: pronoun.start], *found("things"), *phrase[pronoun.end :]) if pronoun else phrase


def _labelled_file(clause: Clause) -> Named | None:
    label = clause.label or (clause.lead if clause.block.form is Form.ITEM else ())
    return _first(label) if match(label, "FILE $") else None


def _first(tokens: Phrase) -> Named | None:
    return next(iter(all_named(tokens)), None)
