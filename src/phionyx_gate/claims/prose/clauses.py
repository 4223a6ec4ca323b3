"""Splits a block into sentences, and those into clauses."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from phionyx_gate.claims.prose.patterns import has, match
from phionyx_gate.claims.prose.tokens import NAMES, TOOLS, Phrase, Token
from phionyx_gate.claims.prose.words import grammar, words, work

LONGEST = 60
"""Words of a clause. A longer list goes on in another clause, which keeps the work on each constant."""
_RESULTS = words(
    """pass passes passed passing green succeed succeeds clean fail fails failing red compiles builds typechecks
    complete finished ready ready-for-use in-place NOFAULT"""
)
_VERBS = _RESULTS.union(grammar.AUXILIARIES, grammar.MODALS, work.PAST, work.OTHER_VERBS, ("not", "no-longer"))
_BEFORE_A_NOUN = (grammar.PREPOSITIONS | words("the a an its their my our your new")) - {"as"}
_INLINE = NAMES | TOOLS | words("NUM RATIO REF URL , and tests total")


@dataclass(eq=False, repr=False)
class Stretch:
    joint: str
    """What joins it to the clause before: "" at the start of a sentence, and "(" for an aside."""
    tokens: list[Token] = field(default_factory=list)
    label: list[Token] = field(default_factory=list)
    """What stands before its colon or dash, as in "`cart.py`: raised the limit"."""
    asides: list[list[Token]] = field(default_factory=list)


def sentences(tokens: list[Token]) -> Iterator[tuple[list[Token], bool]]:
    """Each sentence, and whether it is a question."""
    current: list[Token] = []
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if token.word not in (".", "?"):
            current.append(token)
        # "Bug fixed ✔ Tests green ✔": a mark ends a sentence as a full stop does.
        marked = token.word in ("OK", "BAD") and len(current) > 1 and current[-2].word not in (":", "-")
        if current and (token.word in (".", "?") or (marked and following and following.text[:1].isupper())):
            yield current, token.word == "?"
            current = []
    if current:
        yield current, False


def verb_at(tokens: Phrase, *, bare: bool = False) -> int | None:
    """Where the main verb is. With `bare`, an imperative counts."""
    previous = ""
    for index, token in enumerate(tokens):
        word = token.word
        if word in grammar.RELATIVES and index:
            return None
        third_person = word.endswith("s") and previous in ("it", "now", "also", "this")
        is_an_order = bare and word in work.VERBS and previous in ("", "now", "also", "please", "maybe")
        opens = len(tokens) > 1 and (is_an_order or (not previous and word in work.PRESENT))
        if (word in _VERBS or word.endswith("ed") or third_person or opens) and previous not in _BEFORE_A_NOUN:
            return index
        previous = word if previous or word not in grammar.ADVERBS or word in ("now", "also") else ""
    return None


def clauses(sentence: list[Token], *, bare: bool) -> Iterator[Stretch]:
    """Words with no verb of their own go with their neighbour, as a list or a label. Asides follow their clause."""
    done: list[Stretch] = []
    waiting: Stretch | None = None
    for piece in _pieces(sentence):
        is_clause = verb_at(piece.tokens, bare=bare) is not None
        if done and not waiting and piece.joint == "," and match(piece.tokens, "ING | as nothing"):
            piece.joint, is_clause = "so", True
        if waiting and _leads_into(waiting, piece, done, is_clause=is_clause):
            is_label = piece.joint in (":", "-") or _is_a_setting(waiting, piece)
            piece = _labelled(waiting, piece) if is_label else _joined(waiting, piece)
        elif waiting:
            _settle(waiting, done)
        waiting = None if is_clause else piece
        done += [piece] if is_clause else []
    if waiting:
        _settle(waiting, done)
    for piece in done:
        if verb_at(piece.tokens, bare=bare) is None and piece.asides and has(piece.asides[0], _RESULTS):
            piece = Stretch(piece.joint, piece.asides[0], piece.label + piece.tokens, piece.asides[1:])
        yield piece
        for aside in piece.asides:
            yield from (Stretch("(", inner.tokens, inner.label) for inner in clauses(aside, bare=False))


def _pieces(sentence: list[Token]) -> Iterator[Stretch]:
    piece = Stretch("")
    aside: list[Token] | None = None
    for token in sentence:
        if token.word == ")" and aside is not None:
            _close(piece, aside)
            aside = None
        elif token.word in ("(", ")"):
            aside = aside or ([] if token.word == "(" else None)
        elif aside is not None:
            aside.append(token)
        elif token.text in ("→", "->") and _ends_in_an_old_value(piece.tokens):
            piece.tokens.append(token._replace(word="to"))
        elif token.word not in grammar.JOINTS and len(piece.tokens) < LONGEST:
            piece.tokens.append(token)
        elif piece.tokens:
            yield piece
            piece = Stretch(token.word) if token.word in grammar.JOINTS else Stretch(";", [token])
        elif piece.joint not in (";", "but", ":"):
            piece.joint = ",and" if (piece.joint, token.word) == (",", "and") else token.word
    _close(piece, aside or [])
    if piece.tokens or piece.asides:
        yield piece


def _ends_in_an_old_value(tokens: Phrase) -> bool:
    return has(tokens[-1:], "SYMBOL FILE NUM FIGURE") and verb_at(tokens, bare=True) is not None


def _close(piece: Stretch, aside: list[Token]) -> None:
    if all(token.word in _INLINE for token in aside) and len(aside) < LONGEST:
        piece.tokens += (token for token in aside if token.word not in (",", "and"))
    else:
        piece.asides.append(aside)


def _leads_into(nouns: Stretch, piece: Stretch, done: list[Stretch], *, is_clause: bool) -> bool:
    """Whether nouns are the label of what follows, or begin its subject: "tests, lint and the build pass"."""
    if len(nouns.tokens) + len(nouns.label) + len(piece.tokens) > LONGEST:
        return False
    are_objects = bool(done) and nouns.joint in ("and", ",", "or") and not _is_closed(done[-1])
    if piece.joint in (":", "-") or _is_a_setting(nouns, piece):
        return not are_objects
    if piece.joint not in (*grammar.LISTING, ",and") or not is_clause:
        return piece.joint in (*grammar.LISTING, ",and")
    has_own_subject = verb_at(piece.tokens, bare=True) and not has(piece.tokens[:1], grammar.PRONOUNS)
    is_list = piece.joint in ("and", "or") or has(nouns.tokens, "and")
    return bool(has_own_subject) and is_list and not are_objects and not has(nouns.tokens, grammar.NEGATIONS)


def _is_a_setting(nouns: Stretch, piece: Stretch) -> bool:
    """As in "on Windows, it hangs"."""
    return piece.joint == "," and has(nouns.tokens[:1], "in on for with during")


def _is_closed(clause: Stretch) -> bool:
    """It takes no more objects."""
    return not clause.tokens or clause.tokens[-1].word in _RESULTS


def _settle(nouns: Stretch, done: list[Stretch]) -> None:
    extends = done and nouns.joint in (*grammar.LISTING, ",and", ":") and not nouns.label
    if extends and not _is_closed(done[-1]) and len(done[-1].tokens) + len(nouns.tokens) <= LONGEST:
        done.append(_joined(done.pop(), nouns))
    else:
        done.append(nouns)


def _joined(first: Stretch, second: Stretch) -> Stretch:
    """Every joint of a list becomes "and"."""
    joint = [Token(":" if second.joint == ":" else "and", "", token.start, token.start) for token in second.tokens[:1]]
    return Stretch(first.joint, first.tokens + joint + second.tokens, first.label, first.asides + second.asides)


def _labelled(label: Stretch, piece: Stretch) -> Stretch:
    if match(label.tokens, "_* (NAME | QUOTE) $") and match(piece.tokens, "(NAME | QUOTE) $") and label.label:
        return _joined(label, piece)
    return Stretch(label.joint, piece.tokens, label.label + label.tokens, label.asides + piece.asides)
