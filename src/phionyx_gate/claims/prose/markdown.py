"""Splits Markdown into the blocks that are the author's own prose."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple
from unicodedata import normalize

from phionyx_gate.claims.prose.words import grammar


class Form(Enum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    ITEM = "item"
    """A list item or a table row."""
    QUOTED = "quoted"
    """A code block or quotation, without its text."""


class Block(NamedTuple):
    form: Form
    text: str = ""
    ticked: bool | None = None
    """None without a check box."""
    depth: int = 0

    @property
    def leads_in(self) -> bool:
        """It ends in a colon, and so introduces what follows."""
        return self.text.rstrip("* ").endswith(":")

    def excerpt(self, start: int, end: int) -> str:
        """A stretch of the text to show: short, without emphasis, and with what it opens closed again."""
        text = self.text[start : min(end, start + _EXCERPT_LIMIT - 2)].replace("**", "")
        if text.count("`") % 2:
            text = f"`{text}" if self.text[start - 1 : start] == "`" else f"{text}`"
        return f"{text})" if text.count("(") > text.count(")") else text


_PLAIN = str.maketrans(
    {
        **dict.fromkeys("‘’ʼ", "'"),
        **dict.fromkeys("“”„«»「」『』", '"'),
        **dict.fromkeys("\u00a0\u202f\u2009\u2003\u3000", " "),
        **dict.fromkeys("\ufeff\u200b\u200d\u2060\u00ad\ufe0f", None),
        **dict.fromkeys("\u2010\u2011", "-"),
        "\t": "    ",
    }
)
_COLOUR = r"\x1b\[[0-9;?]*+[A-Za-z]"
_BULLET = r"(?:[-*+•●◦]|\d{1,3}[.)]) +(?:\[([ xX~-]?)\] *)?|\[([ xX])\] +"
# What is not the author's prose, and the tag that ends it. The last two are how bots quote a dependency's history.
_HIDDEN_BY = {
    "<!--": "-->",
    r"<pre\b": "</pre>",
    r"<blockquote\b": "</blockquote>",
    r"<li><a\b": "</li>",
    r"<summary>[\w.-]{1,100}/[\w.-]{1,100} \([^()]{1,100}\)</summary>": "</details>",
}
_HIDDEN = "|".join(f"{opening}.*?(?:{end}|$)" for opening, end in _HIDDEN_BY.items())
_EXCERPT_LIMIT = 200
_WRAP_WIDTH = 60
_DANGLING = grammar.DETERMINERS | grammar.PREPOSITIONS | grammar.AUXILIARIES | grammar.HEDGES | {"not", "and", "i"}
_COUNTING_COLUMNS = ("passed", "passing", "pass", "failed", "failing", "fail", "failures", "errors")


def read_blocks(text: str) -> Iterator[Block]:
    text = re.sub(_COLOUR, "", text) if "\x1b" in text else text
    lines = normalize("NFC", text).translate(_PLAIN).splitlines()
    margin = min((_indent(line) for line in lines if line.strip()), default=0)
    return _unwrap(_blocks(list(_visible(line[margin:] for line in lines))))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _bullet(line: str) -> re.Match[str] | None:
    return None if line[:1].isalpha() else re.match(_BULLET, line)


def _visible(lines: Iterable[str]) -> Iterator[str]:
    """The lines without markup. A code block becomes a quotation, which is never read."""
    fence = closer = ""
    for line in lines:
        bare = line.strip()
        if fence:
            if bare.startswith(fence) and not bare.strip(fence[0]):
                fence = ""
                yield ""
        elif not closer and (fence := _fence(bare)):
            yield ">"
        elif closer and closer not in line:
            continue
        else:
            shown, closer = _without_markup(line.partition(closer)[2] if closer else line)
            yield from shown.split("\n")


def _fence(line: str) -> str:
    bullet = _bullet(line)
    line = line[bullet.end() :] if bullet else line
    if not line.startswith(("```", "~~~")):
        return ""
    rest = line.lstrip(line[0])
    return "" if line[0] == "`" and "`" in rest else line[: len(line) - len(rest)]


def _without_markup(line: str) -> tuple[str, str]:
    """The line's text, and the end tag to wait for if it opens something hidden."""
    closer = ""

    def replace(match: re.Match[str]) -> str:
        nonlocal closer
        found = match[0]
        if match["hidden"]:
            end = next(end for opening, end in _HIDDEN_BY.items() if re.match(opening, found))
            closer = "" if found.endswith(end) else end
            return " "
        tags = {"<code>": "`", "</code>": "`", "<summary>": "\n**", "</summary>": "**\n", "<li>": "\n- ", "<br>": "; "}
        return found if found[0] == "`" else tags.get(found, "~~" if found.strip("</>") in ("s", "del") else " ")

    if "<" in line:
        line = re.sub(rf"`[^`]*`|(?P<hidden>{_HIDDEN})|</?[a-z][a-z0-9]{{0,9}}(?: [^<>]*)?/?>", replace, line)
    if "](" in line:
        line = re.sub(r"(!?)\[([^][]*)\]\([^()\[]*\)", lambda link: "" if link[1] else link[2], line)
    for code, mark in grammar.SHORTCODES.items():
        line = line.replace(code, mark)
    return line, closer


def _blocks(lines: list[str]) -> Iterator[Block | None]:
    """A block for each line, and None for a blank one."""
    header: list[str] = []
    listed = quoting = False
    for line, below in zip(lines, [*lines[1:], ""], strict=False):
        bare = line.strip()
        if "|" not in bare:
            header = []
        if not bare.strip("-=*_|: "):
            quoting = False
            yield None
        elif _is_set_apart(line, listed=listed, quoting=quoting):
            quoting = True
            yield Block(Form.QUOTED)
        elif _heads_table(bare, below):
            header = [cell.lower() for cell in _cells(bare)]
            yield Block(Form.PARAGRAPH, " ".join(cell for cell in header[:2] if cell != "before") + " table:")
        elif header or bare[0] == "|":
            yield Block(Form.ITEM, _row(header, _cells(bare)))
        elif bullet := _bullet(bare):
            listed, quoting = True, False
            ticked = bullet[bullet.lastindex] in ("x", "X") if bullet.lastindex else None
            yield Block(Form.ITEM, bare[bullet.end() :], ticked, _indent(line))
        else:
            listed = listed and _indent(line) > 0
            yield _line(bare, below.strip(), _indent(line))


def _is_set_apart(line: str, *, listed: bool, quoting: bool) -> bool:
    """A quotation, the line that runs on from one, or indented code."""
    bare = line.strip()
    indented = _indent(line) >= 4 and not listed and not _bullet(bare)
    return bare[0] == ">" or indented or (quoting and bare[0].islower())


def _heads_table(line: str, below: str) -> bool:
    return "|" in line and "-" in below and "|" in below and not below.strip("-|: ")


def _line(line: str, below: str, depth: int) -> Block:
    if line[0] == "#" and line.lstrip("#").startswith(" "):
        return Block(Form.HEADING, line.strip("# "))
    bold = line.startswith("**") and line.rstrip(":").endswith("**") and line.count("**") == 2
    # What a terminal leaves of a heading: one word over a list.
    bare = line[0].isupper() and line.isalpha() and below.startswith(("- ", "* ", "• "))
    if bold or bare or (len(below) > 2 and not below.strip("=")):
        return Block(Form.HEADING, line)
    marks = grammar.GOOD_MARKS + grammar.BAD_MARKS + grammar.OPEN_MARKS
    return Block(Form.ITEM if line[0] in marks else Form.PARAGRAPH, line, depth=depth)


def _cells(row: str) -> list[str]:
    return [cell.strip(" *") for cell in row.strip("|").split("|")]


def _row(header: list[str], cells: list[str]) -> str:
    """A table row as "label: value: value"."""
    parts = []
    for index, cell in enumerate(cells):
        column = header[index] if index < len(header) else ""
        if cell.isdigit():
            parts += [f"{cell} {column}"] if column in _COUNTING_COLUMNS else []
        elif cell and not column.startswith(("before", "expected", "propos", "suggest", "recommend")):
            parts.append(cell)
    return ": ".join(parts)


def _unwrap(blocks: Iterable[Block | None]) -> Iterator[Block]:
    """Joins the lines of a hard-wrapped paragraph. Short lines stay apart, as terse reports mean them to."""
    first: Block | None = None
    lines: list[str] = []
    unclosed: set[str] = set()
    for block in (*blocks, None):
        if first and block and block.form is Form.PARAGRAPH and (unclosed or _runs_on(lines[-1], block.text)):
            lines.append(block.text)
            unclosed ^= _unpaired(block.text)
            continue
        if first:
            yield first._replace(text=" ".join(lines))
        first = block if block and block.text and block.form is not Form.HEADING else None
        if first:
            lines, unclosed = [first.text], _unpaired(first.text)
        elif block:
            yield block


def _unpaired(line: str) -> set[str]:
    return {mark for mark in '"`' if line.count(mark) % 2}


def _runs_on(line: str, following: str) -> bool:
    if line[-1] in ".:!?" or following.endswith(" table:"):
        return False
    dangling = line[-1] == "," or line.rpartition(" ")[2].lower() in _DANGLING
    return dangling or (len(line) >= _WRAP_WIDTH and not following[0].isupper())
