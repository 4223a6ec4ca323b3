"""One pass over the text, which gives each clause its place, its subject, and whether it states a fact."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from phionyx_gate.claims.prose.clauses import Stretch, clauses, sentences, verb_at
from phionyx_gate.claims.prose.markdown import Block, Form
from phionyx_gate.claims.prose.patterns import has, match, search
from phionyx_gate.claims.prose.tokens import Phrase, Token, tokenize
from phionyx_gate.claims.prose.words import content, grammar, work


class Mood(Enum):
    FACT = auto()
    HEDGED = auto()
    """It is hoped, supposed, long past or somebody else's word. It is a row, and claims nothing."""
    ASIDE = auto()
    """A question, an offer, a courtesy or a next step, which is no row."""


class Setting(NamedTuple):
    """What a heading or a lead-in makes of the text below it."""

    words: Phrase = ()
    mood: Mood = Mood.FACT


@dataclass(eq=False, repr=False)
class Clause:
    block: Block
    position: int
    joint: str
    own: Phrase
    """Its tokens as they are written."""
    tokens: Phrase
    """With the subject that it shares with the clause before."""
    label: Phrase
    lead: Phrase
    """The nearest lead-in or heading above it."""
    previous: "Clause | None"
    mood: Mood = Mood.FACT
    commit_type: str = ""
    """The prefix of a Conventional Commit."""
    in_log: bool = False
    """An imperative here tells of work, as in a commit's message."""
    action: Phrase = ()
    """The work that it tells of, in the active voice: the bare verb, and then what was worked on."""
    understood: set[int] = field(default_factory=set)
    """Where the tokens start that a reading accounts for."""

    @property
    def text(self) -> str:
        return self.block.excerpt(*self.span)

    @property
    def span(self) -> tuple[int, int]:
        tokens = [*self.label, *self.own]
        relative = self.block.text.rfind("which", 0, tokens[0].start) if self.joint == "which" else -1
        return (tokens[0].start if relative < 0 else relative), tokens[-1].end

    @property
    def whole(self) -> Phrase:
        """With its label. An item of a list that has no verb has the lead-in for one."""
        is_below = self.block.form is Form.ITEM or (len(self.own) == 1 and self.own[0].word in grammar.NEGATIONS)
        is_entry = is_below and not self.joint and not match(self.own, "_* AUX")
        label = self.label or (self.lead if is_entry and (verb_at(self.own) is None or len(self.own) < 3) else ())
        return (*label, Token(":", "", -1, -1), *self.tokens) if label else self.tokens

    def take(self, tokens: Iterable[Token]) -> None:
        self.understood.update(token.start for token in tokens if token in self.own or token in self.label)


_TYPES = "fix|bugfix|hotfix|feat|feature|refactor|chore|build|ci|perf|revert|deps|docs?|style|tests?"
_PREFIX = rf"(?:[0-9a-f]{{7,40}} )?({_TYPES})(?:\([^()]*\))?!?: |\[[^][]{{1,30}}\] "
_BOILERPLATE = r"\W*(?:generated with claude|merge (?:pull request|branch|remote-tracking) |(?:refs?|see) *#)"
_TRAILER = (
    r"\W*(?:[a-z]+(?:-[a-z]+)+: *(?:[^<>]*<[^<>]*>|\S+@\S+|https?://\S+)$|(?:co-authored|signed-off|reviewed)-by:"
    r"|(?:refs?|see)\b:? *(?:#|https?:)|[^:]{0,60}(?<!ed): *https?://\S+$|prompts? (?:was|were):$)"
)
_TITLE = "(_{1,3} (:|-))? (only|always|also)? DO (?! AUX | PASS | FAIL (LINK|because|$) | OK | : | complete) _"
_ASIDES = (
    "_* please",
    "ADVERB* (i|we) ADVERB* (will | would | must | may | might | should | recommend | suggest | propose | want)",
    "ADVERB* (i|we) (can|could) (?! not | no-longer | see | now)",
    "(?! _* DID _* you) _* you ((?! can | will) MODAL | MODAL ADVERB* (INSTRUCTION | must | need) | MODAL? want)",
    "(?! _* DID _* you) _* you prefer",
    "(IF | after | before) _* (you | your | i | we)",
    "(to | for) (verify | test | check | try | run | use | reproduce | confirm | see)",
    "NOUNS* could ADVERB? be",
    "(thanks | thank | sorry | hope | want | here is | here are | this is what)",
)
# Shaped like an aside, these tell of the work all the same.
_PRESENTS = "you will now | thanks to | (here is | try | see | check out) the new"
_EMBEDS = "(?! _* DID (DET | NAME)) NOUNS* (AUX | i | we | you | NOT | ADVERB)* (HEDGE | NOT _* HEDGE)"
_RESTARTS = "ADVERB* (i|we) ADVERB* have? ADVERB* (PAST | DID | ran)"
_ASKING = "(MARK | ; | but | and | so) (AUX | MODAL | want | which | what) (i | you | me | we | it)"
_RELAYED = "(the | my | a) PLAIN? (SUBAGENT | agent) (reports | reported | confirms) that? it?"
_VOUCHED = "AUTHOR (confirmed | verified | checked) that? (?= NOUNS+ (AUX | PASS | FAIL))"


def read_clauses(blocks: list[Block], *, declared: bool) -> Iterator[Clause]:
    blocks = [block for block in blocks if not _is_boilerplate(block.text[:300].lower())]
    in_log, previous = declared or (bool(blocks) and _is_title(blocks[0])), None
    for block, setting in _with_settings(blocks):
        commit_type, start = _prefix(block.text)
        tokens = [token for token in tokenize(block.text) if token.start >= start]
        is_listed = block.form is Form.ITEM and has(setting.words, grammar.CHANGES)
        bare = in_log or bool(commit_type or block.ticked) or is_listed
        for sentence, is_question in sentences(tokens):
            first = True
            for piece in filter(lambda piece: piece.tokens, clauses(sentence, bare=bare)):
                clause = _clause(piece, block, setting, previous, first=first)
                clause.in_log, clause.commit_type = bare, commit_type if piece.tokens[0] in tokens[:3] else ""
                is_asked = is_question and not _is_before_a_question(piece, sentence)
                clause.mood = _mood(clause, setting, is_asked=is_asked)
                yield clause
                previous, first = clause, False


def _is_boilerplate(text: str) -> bool:
    return bool(re.match(_BOILERPLATE, text) or (":" in text and re.match(_TRAILER, text)))


def _prefix(text: str) -> tuple[str, int]:
    """The type of a Conventional Commit, and where that or a tag in brackets ends."""
    found = re.match(_PREFIX, text) if ":" in text or text.startswith("[") else None
    return (found[1] or "", found.end()) if found else ("", 0)


def _is_title(block: Block) -> bool:
    if len(block.text) > 160 or block.text.endswith((":", "?")) or ". " in block.text or block.ticked is not None:
        return False
    tokens = tokenize(re.sub(r"^\[[^][]*\] ", "", block.text))
    is_instruction = has(tokens, "you your please") or (block.text[-1:] == "." and match(tokens, "INSTRUCTION"))
    is_subject = _prefix(block.text)[0] or re.search(r"\(#\d+\)$", block.text) or match(tokens, _TITLE)
    return bool(is_subject) and not is_instruction


def _with_settings(blocks: list[Block]) -> Iterator[tuple[Block, Setting]]:
    """A heading reaches to the next one, a lead-in over its list, and an item over those that are nested in it."""
    section = lead = Setting()
    parents: list[tuple[int, Setting]] = []
    for block in blocks:
        if block.form is not Form.ITEM:
            lead, parents = section if block.form is not Form.HEADING else Setting(), []
        parents = [(depth, setting) for depth, setting in parents if depth < block.depth]
        around = parents[-1][1] if parents else lead
        # Only what introduces other text sets its mood.
        own = _setting(block, around) if block.form is not Form.PARAGRAPH or block.leads_in else around
        is_open = block.ticked is False or block.text.startswith(tuple(grammar.OPEN_MARKS))
        mood = Mood.ASIDE if is_open else Mood.FACT if block.ticked else around.mood
        if block.form is not Form.QUOTED:
            yield block, Setting(around.words, own.mood if block.form is Form.HEADING else mood)
        if block.form is Form.HEADING:
            section = lead = own
        elif block.form is Form.ITEM:
            parents.append((block.depth, own))
        elif block.leads_in:
            lead = own


def _setting(block: Block, around: Setting) -> Setting:
    last = [sentence for sentence, _ in sentences(tokenize(block.text[-300:]))][-1:]
    words = [token for sentence in last for token in sentence if token.word != ":"]
    is_name = verb_at(words) is None and len(words) < 7
    if _names_a_plan(words) or match(words, *_ASIDES[:-1], "how to"):
        return Setting(words, Mood.ASIDE)
    is_supposed = has(words, grammar.SUPPOSITIONS) and (is_name or has(words, "reviewed template mean does"))
    is_reported = search(words, "HEDGE (?! it works)", "(commit | pr) (did | does)") and not match(words, _RESTARTS)
    if around.mood is Mood.FACT and (is_reported or (is_supposed and not has(words, "new added"))):
        return Setting(words, Mood.HEDGED)
    return Setting(words, around.mood)


def _names_a_plan(title: Phrase) -> bool:
    """As "Next steps" does, and "Plan selection" does not."""
    others = {token.word for token in title} - grammar.PLANS - content.EMPTY
    return has(title, grammar.PLANS) and others <= grammar.OF_PLANS


def _clause(piece: Stretch, block: Block, setting: Setting, previous: Clause | None, *, first: bool) -> Clause:
    tokens: Phrase = piece.tokens
    if told := match(tokens, _RELAYED, _VOUCHED):
        tokens = tokens[told.end :] or tokens
    joint = "" if first else piece.joint
    if previous and joint in (*grammar.LISTING, ",and", "but") and match(tokens, "ADVERB* (?! NUM | RATIO) _"):
        tokens = (*_shared_subject(previous, tokens, joint), *tokens)
    position = previous.position + 1 if previous else 0
    return Clause(block, position, joint, piece.tokens, tokens, piece.label, setting.words, previous)


def _shared_subject(previous: Clause, tokens: Phrase, joint: str) -> Phrase:
    """The subject and auxiliaries that a clause without its own goes on with: "it has been found and fixed"."""
    own_verb, verb = verb_at(tokens, bare=True), verb_at(previous.tokens)
    if own_verb is None or not verb or not all(token.word in grammar.ADVERBS for token in tokens[:own_verb]):
        return ()
    helpers = match(previous.tokens[verb:], "(AUX | MODAL | not | ADVERB)+ (?= _)")
    is_bare = tokens[own_verb].word in work.IMPERATIVES
    goes_on = helpers and joint != "but" and is_bare == has(helpers(), grammar.MODALS | {"did", "do", "does"})
    return previous.tokens[: verb + (helpers.end if helpers and goes_on and not has([tokens[0]], "not") else 0)]


def _is_before_a_question(piece: Stretch, sentence: list[Token]) -> bool:
    """As "I fixed it" is in "I fixed it, shall I commit?"."""
    asking = search(sentence, _ASKING)
    return asking is not None and piece.tokens[-1].end <= asking()[0].start


def _mood(clause: Clause, setting: Setting, *, is_asked: bool) -> Mood:
    tokens = clause.tokens
    if is_asked or match(tokens, *_ASIDES) or _names_a_plan(clause.label) or _is_instruction(clause):
        return Mood.HEDGED if match(tokens, _PRESENTS) and not is_asked else Mood.ASIDE
    is_listed_plan = setting.mood is Mood.ASIDE and clause.block.form is Form.ITEM
    if match(tokens, _RESTARTS) and not (has(tokens[:4], grammar.HEDGES) or is_listed_plan):
        return Mood.HEDGED if has(tokens, grammar.HISTORY - {"upstream"}) else Mood.FACT
    inherited = _inherited(clause, setting)
    is_remote = has(tokens[:12], grammar.HISTORY) and not search(tokens, "previously (FAIL | PAST)")
    is_of_others = has(tokens[:2], grammar.OTHER_PEOPLE | {"before", "dependabot", "according"})
    is_supposed = is_remote or is_of_others or has(clause.label[:3], grammar.SUPPOSITIONS)
    return Mood.HEDGED if is_supposed and inherited is Mood.FACT else inherited


def _is_instruction(clause: Clause) -> bool:
    """In a list, "Use a set" is as likely one of the changes."""
    if clause.in_log:
        return bool(match(clause.tokens, "see _"))
    verbs = "(run | see | try | visit | restart | review)" if clause.block.form is Form.ITEM else "INSTRUCTION"
    return bool(match(clause.tokens, f"ADVERB* {verbs} (?! AUX | PASS | FAIL | FINISHED | MARK | SHA) _", "DO _* your"))


def _inherited(clause: Clause, setting: Setting) -> Mood:
    """A plan, a condition or hearsay reaches over the clauses that are listed after it."""
    previous = clause.previous
    if previous is None or clause.joint in ("", ";", "but", "however", "though", "so"):
        return setting.mood
    introduces = clause.joint == ":" and has(previous.tokens[:4], grammar.PLANS | grammar.SUPPOSITIONS)
    embeds = previous.joint != "(" and match(previous.tokens, _EMBEDS, "per | _+ after DET TESTS PASS")
    return Mood.HEDGED if previous.mood is Mood.FACT and (introduces or embeds) else previous.mood
