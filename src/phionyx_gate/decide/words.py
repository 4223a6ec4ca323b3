"""What a clause may speak of, for the rules that weigh its words against the diff."""

import re

OF_TESTS = re.compile(r"\b(tests?|specs?|suite)\b", re.IGNORECASE)
# The noun ends its phrase: "the link" may be in a document, while "the link validation" is code.
_AS_HEAD = r"s?\b(?! (?!(in|on|to|for|of|and|at|with|that|from|by|so|under|showing)\b)[a-z])"
OF_DOCS = re.compile(
    r"\b(heading|title|link|url|example|snippet|badge|table|sentence|description|reference|step|instruction|section"
    r"|install command|text|punctuation|screenshot|anchor|entry|explanation|formatting|version|prerequisite)"
    + _AS_HEAD,
    re.IGNORECASE,
)
OF_LAYOUT = re.compile(
    r"\b(style|quote|comma|long line|line.length|blank line|newline|line ending|warning|violation|description|example"
    r"|section|(licen[cs]e|copyright) header|formatting|[EWD]\d{3}( error)?)" + _AS_HEAD,
    re.IGNORECASE,
)
OF_BEHAVIOUR = re.compile(r"\b(bug|crash|exception|pars(er|ing)|handling|logic|support)\b", re.IGNORECASE)
DISOWNS_CODE = re.compile(
    r"\b(no (source |production )?(code|logic|functional|behaviou?r(al)?) (was |is )?(change[sd]?|touched|modified)"
    r"|(docs?|documentation|comments?|formatting|whitespace)[- ]only)\b(?! (else|outside|beyond|other|in|to))",
    re.IGNORECASE,
)
OF_EXISTING_TESTS = re.compile(r"\bexisting\b", re.IGNORECASE)
OF_INERT_EDITS = re.compile(
    r"\b(hints?|annotations?|logging|log (line|message|statement|call)s?|imports?)\b", re.IGNORECASE
)
