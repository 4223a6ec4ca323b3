"""Parts a component into its scripts and its markup."""

import re
from collections.abc import Iterator

from phionyx_gate.observe.source.language import Embedding, Passage
from phionyx_gate.observe.source.languages.javascript import syntax as javascript

# An attribute may hold a `>`, as `generic="T extends List<U>"` does.
_ATTRIBUTES = rb"""(?=[\s>])(?>(?:"[^"]*"?|'[^']*'?|[^"'>])*)>?"""
# A script in a comment, in the page's head or in a string is part of the markup.
BLOCK = re.compile(
    rb"<!--.*?(?:-->|\Z)|<svelte:head>.*?(?:</svelte:head>|\Z)"
    rb"|(?<![`\"'])<(?P<kind>script|style)(?P<attributes>%s)(?:(?<=/>)|(?P<body>.*?)(?:</(?P=kind)\s*>|\Z))"
    % _ATTRIBUTES,
    re.DOTALL,
)
DIALECT = re.compile(rb"""\s(?:lang|type)=["']?(?:text/|application/)?([\w+/-]+)""")
# By the value of `lang` or `type`, from the one that reads least to the one that reads most.
SCRIPTS = {b"js": ".js", b"javascript": ".js", b"module": ".js", b"jsx": ".jsx"}
SCRIPTS |= {b"ts": ".ts", b"typescript": ".ts", b"tsx": ".tsx"}
COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
STYLE_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
WORDING = re.compile(r"(?:(?<=[^\s=]>)|(?<=\}\})|(?<=\w\}))[^<>{}&|=()\"]*+(?=<|\{)")
SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def _split(source: bytes) -> Embedding:
    code, endings, position = bytearray(source.translate(SPACES)), {".js"}, 0
    passages: list[Passage] = []
    for block in (block for block in BLOCK.finditer(source) if block["kind"]):
        dialect = DIALECT.search(block["attributes"])
        ending = SCRIPTS.get(dialect[1].lower() if dialect else b"js")
        passages += _template(source, position, block.start())
        position = block.end()
        if block["kind"] == b"style":
            passages.append(Passage("<style>", block.start(), block[0], STYLE_COMMENT.sub("", _text(block[0])), ""))
        elif ending and block["body"]:
            start, end = block.span("body")
            code[start:end] = block["body"]
            # The next script may begin on the same line.
            if end < len(source) and block["body"].rpartition(b"\n")[2].strip():
                code[end] = ord(";")
            endings.add(ending)
            passages.append(_whole("<script>", block.start(), source[block.start() : start]))
        else:
            passages.append(_whole("<script>", block.start(), block[0]))
    passages += _template(source, position, len(source))
    widest = max(endings, key=list(SCRIPTS.values()).index)
    return Embedding(javascript.LANGUAGES[widest], bytes(code), passages)


def _template(source: bytes, start: int, end: int) -> Iterator[Passage]:
    written = source[start:end]
    if (content := COMMENT.sub("", _text(written))).strip():
        start += len(written) - len(written.lstrip())
        yield Passage("<template>", start, written.strip(), content, WORDING.sub("", content), _names(content))


def _whole(name: str, start: int, written: bytes) -> Passage:
    """A script's opening tag, or a script that is not read."""
    return Passage(name, start, written, _text(written), _text(written), _names(_text(written)))


def _names(markup: str) -> frozenset[str]:
    """All that could be a name of the script: `<date-picker>` means `DatePicker`, and `$count` the store `count`."""
    joined = (re.sub(r"-(\w)", lambda at: at[1].upper(), word) for word in re.findall(r"\b\w+(?:-\w+)*", markup))
    spellings = (spelling for word in joined for spelling in (word, word[0].upper() + word[1:]))
    return frozenset([*re.findall(r"[\w$]+", markup), *re.findall(r"\w+", markup), *spellings])


def _text(written: bytes) -> str:
    return written.decode(errors="replace")


LANGUAGES = dict.fromkeys((".vue", ".svelte"), javascript.JAVASCRIPT._replace(split=_split, scripted=False))
