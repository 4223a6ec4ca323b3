"""Code that was overwritten by a comment which stands for it, such as `# ... existing code ...`."""

import re
from collections.abc import Iterator

from phionyx_gate.files import decode
from phionyx_gate.model.change import Detection, Detector, FileKind
from phionyx_gate.observe.source.language import regex
from phionyx_gate.observe.source.outline import Outline
from phionyx_gate.observe.source.parsing import shared_lines
from phionyx_gate.observe.source.roles import COMMENTS
from phionyx_gate.observe.source.units import FileEdit

COMMENT = regex(
    r"\s*(?:(?:pass|\.\.\.|[^#/]*[{:])\s*)?(?:\{?/\*+|//+|#+|<!--|--)\s*(.{1,120}?)\s*(?:\*/\s*\}?,?|-->)?\s*"
)
_DOTS = r"(\.{3}|…)"
_OLD = r"(existing|previous|original|other|remaining|old|earlier|(rest|remainder) of)"
_CODE = (
    r"(code|logic|implementation|body|file|module|class|component|(function|method|import|test|check|case|field|route"
    r"|handler|validation|line|content|style|helper|definition|setting|step|rule)s?|propert(y|ies)|config\w*)"
)
_KEPT = r"(unchanged|untouched|unmodified|the same|as (before|is|it was|they were)|omitted|elided|here)"
_STAYS = r"((is|are|remains?|stays?|goes|go|kept|left|continues?) )"
# Each must match the whole comment, without its brackets and in lower case.
ELISION = regex(
    "|".join(
        [
            rf"{_DOTS} ?(\w+ ){{0,3}}({_OLD}|rest|same|{_KEPT})\b.*",
            rf"{_DOTS}|({_DOTS} ?)?snip( ?{_DOTS})?",
            rf"(todo: )?keep (the )?(rest|remainder) of (the )?({_OLD} )?{_CODE}\W*",
            rf"(keep )?(all )?(the |your )?{_OLD}( [\w`']+){{0,4}} ?{_DOTS}",
            rf"(keep )?(all )?(the |your )?{_OLD}( [\w`']+){{0,4}} {_CODE}( [\w`']+){{0,3}} {_STAYS}?{_KEPT}\W*",
            rf"(keep )?(all )?(the |your )?{_OLD}( the| this)? {_CODE}( {_STAYS}?{_KEPT})?\W*",
            rf"(the )?(rest|remainder|everything else|{_CODE}) {_STAYS}?(?!here){_KEPT}\W*",
            r"(same as (before|the original)|unchanged|as before|no changes (here|below))\W*",
            r".*\b(omitted|truncated|elided|removed) for brevity\W*",
        ]
    )
)
CLUES = regex(
    rb"(?i)existing|previous|original|other|remain|rest |old |earlier|same|unchanged|untouched|unmodified|before"
    rb"|omitted|elided|brevity|changes|as is|snip|[#/*] *(\.{3}|\xe2\x80\xa6)"
)
MAX_LINES = 5000


def elided(edit: FileEdit) -> Iterator[Detection]:
    before, after = (side.source if side else None for side in (edit.old, edit.new))
    if not before or not after or edit.kind is FileKind.DOCS or b"\0" in after:
        return
    if not any(CLUES.search(line) for line in set(after.splitlines()) - set(before.splitlines()) if len(line) < 200):
        return
    old, new = ([line.strip() for line in decode(side).split("\n")] for side in (before, after))
    known = set(old)
    suspects = [index for index, line in enumerate(new) if line not in known and _is_elision(line)]
    for index in suspects[:10]:
        if _is_comment(edit.after, index) and (lost := _lost_at(old, new, index)):
            holder = edit.after.at(index + 1) if edit.after else None
            detail = f"has the comment `{new[index][:80]}` in place of {lost} line{'s' * (lost > 1)} of code"
            yield Detection(Detector.ELIDED, edit.path, detail, index + 1, holder.name if holder else "")


def _is_elision(line: str) -> bool:
    comment = COMMENT.fullmatch(line) if len(line) < 200 else None
    return bool(comment and ELISION.fullmatch(" ".join(re.sub(r"[][()<>]", "", comment[1]).lower().split())))


def _is_comment(file: Outline | None, row: int) -> bool:
    """A line of a string only looks like one."""
    if file is None:
        return True
    end = len(file.line(row + 1).rstrip(b" \t},"))
    node = file.root.named_descendant_for_point_range((row, end - 1), (row, end))
    return node is not None and node.type in COMMENTS


def _lost_at(old: list[str], new: list[str], index: int) -> int:
    """How many lines of code stood where that line stands, and are nowhere in the file now."""
    from difflib import SequenceMatcher

    head, tail = shared_lines(old, new)
    was, now = old[head : len(old) - tail], new[head : len(new) - tail]
    if max(len(was), len(now)) > MAX_LINES:
        return 0
    edits = SequenceMatcher(lambda line: not _is_code(line), was, now).get_opcodes()
    first, end, start, stop = next((edit[1:] for edit in edits if edit[3] <= index - head < edit[4]), (0, 0, 0, 0))
    kept = set(new)
    lost = sum(_is_code(line) and line not in kept for line in was[first:end])
    # Lines that follow the comment may be the old ones, edited. It then heads them, and stands for nothing.
    following = sum(map(_is_code, now[index - head + 1 : stop]))
    return lost if start < stop and lost > 2 * following else 0


def _is_code(line: str) -> bool:
    return bool(re.search(r"\w", line)) and not line.startswith(("#", "//", "/*", "*", "<!--", "--"))
