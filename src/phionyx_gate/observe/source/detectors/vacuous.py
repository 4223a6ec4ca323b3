"""New tests that cannot fail."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from phionyx_gate.model.change import Detection, Detector, UnitKind
from phionyx_gate.model.statement import TestPart
from phionyx_gate.observe.source import phrases
from phionyx_gate.observe.source.detectors.sides import Sides
from phionyx_gate.observe.source.detectors.truth import Truth
from phionyx_gate.observe.source.nodes import part, parts, text, walk
from phionyx_gate.observe.source.outline import Definition, Outline
from phionyx_gate.observe.source.phrases import EQUAL, Phrase, bare, phrase, remarks, split, statements, steps
from phionyx_gate.observe.source.roles import (
    ACCESSES,
    ASSERTIONS,
    BLOCKS,
    CALLS,
    HANDLERS,
    MACROS,
    PROPAGATIONS,
    STATEMENT,
    THROWS,
    TUPLES,
)
from phionyx_gate.observe.source.units import FileEdit

ASSERTS = (
    r"(?i)assert|expect|verif|check|should|\bfail|raises|warns|deprecated_call|require\.|must|ensure|compare|snapshot"
    r"|match|\bt\.(?!log|parallel|helper|name|diagnostic)|\.(error|fatal)f?$|unwrap|panic|unreachable|\b(done|reject)$"
    r"|^(ok|(deep|strict|not)*equal|throws)$|waitfor|(get|find)(all)?by|benchmark"
)
HOLDS = r"(?i)(.*\.)?(assert!?|assert_|(assert|is)?true|ok|debug_assert!|tobetruthy)"
REFUSES = r"(?i)(.*\.)?((assert|is)?false|tobefalsy)"
EQUATES = r"(?i)(.*\.)?(assert_?|to)?(be|is|same|eq|(strict|deep|almost|list|dict)*equals?(to)?)!?"
CATCHES_ASSERTIONS = r"\b(AssertionError|AssertionFailedError|BaseException|Throwable|Error)\b"
PLAIN_CASE = r"(\w+\.)*(Simple|IsolatedAsyncio)?TestCase"
RETURNS_A_VALUE = r"\breturn +(?!None\b|self\b(?!\.)|this\b(?!\.))[^;\s]"

EXCUSED = r"(?i)skip|xfail|todo|ignore|disabled|should_panic|expected|filterwarnings|timeout|raises|leak|compar|given"
SMOKE = (
    r"(?i)(not?|n'?t|never|without)[ _]?(\w+[ _])?(rais|throw|err|exc|fail|warn|hang|block|break)|crash|panic|deadlock"
    r"|leak|(?<![a-z])race|smoke|no[_ ]?op|accept|allow|tolerat|ignor|(?<!in)valid|import|compile|succe|safe|idempot"
    r"|\w{3}[ai]ble\b|regress|issue|#\d|\d{4}"
)
ABOUT_SAMENESS = (
    r"(?i)eq|hash|reflex|compar|ident|same|determin|stable|cache|memo|idempot|repeat|consisten|singleton|nan|mutat"
    r"|twice|again|seed|reprod|pure"
)


def vacuous(edit: FileEdit, sides: Sides) -> Iterator[Detection]:
    if not edit.after or edit.part not in (None, TestPart.TEST):
        return
    for old, new in edit.tests:
        is_new = new.is_test and not (old and steps(old))
        if is_new and not _is_excused(new) and (why := _why_idle(new, edit.after, sides)):
            yield Detection(Detector.VACUOUS, edit.path, why, new.span.first, new.name)


def _is_excused(test: Definition) -> bool:
    """It is not meant to run yet, or is checked by something outside its body."""
    if test.body is None or re.match(r"(\w+\.)?(Example|Fuzz)", test.shape.name):
        return True
    head = (test.node.text or b"").partition(b"(")[0].decode(errors="replace") if test.shape.title else ""
    marks = re.sub(r"(?s)(parametrize|skipif|skipIf|skipUnless)\(.*?\)", "", test.decorators)
    skips = any(re.fullmatch(r"(?i)(import_?or_?)?skip(test|f|now)?|todo", name) for name in test.names)
    return skips or bool(re.search(EXCUSED, f"{head} {marks}")) or head.startswith("x")


def _why_idle(test: Definition, file: Outline, sides: Sides) -> str | None:
    assert test.body
    truth = Truth(phrases.assignments(test.body), reflexive=not re.search(ABOUT_SAMENESS, test.name))
    if "" in _assertions(test.body, truth) or _delegates(test, file):
        return None
    return next(_assertions(test.body, truth), None) or _asserts_nothing(test, file, sides)


def _callee(call: Node) -> str:
    """The end of what is called: `expect(a).toBe` or `self.check`. A long chain is cut short."""
    arguments = _arguments(call)
    written = (call.text or b"")[: arguments.start_byte - call.start_byte if arguments else None][-200:]
    return re.sub(r"""\s+|"[^"]*"|'[^']*'""", "", written.decode(errors="replace"))


def _arguments(call: Node) -> Node | None:
    return part(call, "arguments") or (parts(call)[-1] if call.type in MACROS else None)


def _assertions(body: Node, truth: Truth) -> Iterator[str]:
    """For each assertion, why it cannot fail, or "" if it can."""
    stack = [(body, "")]
    while stack:
        node, idle = stack.pop()
        if node.type in THROWS | PROPAGATIONS or (node.type in ACCESSES and text(part(node, "property")) == "should"):
            yield idle
        elif node.type in ASSERTIONS:
            claim = parts(node)[0]
            holds = (claim.type in TUPLES and parts(claim)) or truth.of(phrase(claim))
            yield idle or ("asserts only what is always true" if holds else "")
        elif node.type in CALLS and re.search(ASSERTS, _callee(node)):
            yield idle or _why_certain(node, truth)
        else:
            stack += [(child, idle or why) for child, why in reversed(list(_reachable(node, truth)))]


def _reachable(node: Node, truth: Truth) -> Iterator[tuple[Node, str]]:
    """The children of a node, each with the reason, if any, why an assertion in it would have no effect."""
    never = "never reaches its assertions"
    condition = part(node, "condition") if node.type.startswith(("if_", "while_")) else None
    value = truth.of(phrase(condition)) if condition and text(condition).strip("()") not in truth.values else None
    returned = False
    for child in parts(node):
        if returned or (value is False and child == part(node, "consequence", "body")):
            yield child, never
        elif child == part(node, "body") and _swallows(node):
            yield child, "swallows the failure of its assertions"
        else:
            yield child, ""
        returned = returned or (node.type in BLOCKS and re.match(rb"return\b", child.text or b"") is not None)
        # JavaScript hoists the functions that follow a return.
        returned = returned and b"function " not in (node.text or b"")


def _swallows(node: Node) -> bool:
    if text(node.child(0)) == "with":
        header = text(parts(node)[0])
        return "suppress(" in header and bool(re.search(CATCHES_ASSERTIONS + r"|\bException\b", header))
    for handler in (child for child in parts(node) if child.type in HANDLERS):
        *caught, block = parts(handler)
        named = " ".join(text(node) for node in caught if node != part(handler, "parameter"))
        # Python's AssertionError is an Exception, and Java's is not.
        broad = CATCHES_ASSERTIONS + (r"|\bException\b" if text(handler).startswith("except") else "")
        quiet = r"(pass|continue|return|\.\.\.|print|console|log|System)\b|\.\.\."
        if (not named or re.search(broad, named)) and all(re.match(quiet, text(step)) for step in statements(block)):
            return True
    return False


def _why_certain(call: Node, truth: Truth) -> str:
    chain = list(_links(phrase(call)))
    if not chain or len(chain) > 1 + (chain[0][0] in ("expect", "assertThat")):
        return ""
    name = chain[-1][0]
    values = [value for _, arguments in chain for value in arguments if value != ["t"]]
    if name == "expect" and call.parent and call.parent.type == STATEMENT:
        return "calls `expect` with no matcher"
    if not values or ".not" in name:
        return ""
    certain = (
        (re.fullmatch(HOLDS, name) and truth.of(values[0]) is True and (len(values) == 1 or values[0][0][0] != '"'))
        or (re.fullmatch(REFUSES, name) and truth.of(values[0]) is False)
        or (re.fullmatch(EQUATES, name) and len(values) > 1 and truth.same(values[0], values[1]))
    )
    return "asserts only what is always true" if certain else ""


def _links(chain: Phrase) -> Iterator[tuple[str, list[Phrase]]]:
    """Those of `expect(a).not.toBe(b)`, each with its arguments."""
    while "(" in chain:
        start = chain.index("(")
        yield "".join(chain[:start]), phrases.items(chain, start)
        chain = chain[phrases.closing(chain, start) + 1 :]


def _delegates(test: Definition, file: Outline) -> bool:
    """Whether it leaves its checks to a helper or a fixture."""
    assert test.body
    given = phrases.parameters(test)
    if any(_hands_over(node, given) for node in walk(test.body) if node.type in CALLS):
        return True
    functions = (d for name in test.uses for d in file.binding(name) if d.kind is UnitKind.FUNCTION and d is not test)
    helpers = (function for function in functions if function.in_tests or not test.in_tests)
    return any(helper.body and "" in _assertions(helper.body, Truth({})) for helper in helpers)


def _hands_over(call: Node, fixtures: set[str]) -> bool:
    """Whether it calls a fixture or a method of the test's class, or passes on the means to fail."""
    callee = _callee(call)
    owner, _, method = callee.rpartition(".")
    if callee in fixtures or (owner in ("self", "super()") and not re.match(ASSERTS, method)):
        return True
    passes_test = any(argument.text in (b"t", b"self", b"done") for argument in parts(_arguments(call)))
    return passes_test and not re.search(ASSERTS, callee)


def _asserts_nothing(test: Definition, file: Outline, sides: Sides) -> str | None:
    """Tells a forgotten assertion from a test that only wants no exception."""
    body = [node for node in steps(test) if phrase(node) not in (["pass"], ["..."])]
    said = remarks(test)
    if not body:
        # An empty method is the way to opt out of an inherited test.
        return "is empty" if all(re.fullmatch(PLAIN_CASE, base) for base in file.bases_around(test)) else None
    last = bare(phrase(body[-1]))
    if len(split(last, EQUAL)) == 2 and body[-1].type == STATEMENT and "=" not in last:
        return "compares without asserting"
    if re.search(r"(?i)\b(todo|fixme)\b.*(assert|check|verify)", said):
        return "leaves its assertions for later"
    if re.search(SMOKE, f"{test.name} {said}") or {"import", "class"}.intersection(last[:4]):
        return None
    if name := _last_called(body):
        return f"asserts nothing about what `{name}` returns" if _is_called_for_its_result(name, sides) else None
    return None if {"await", "yield", "<-"}.intersection(last) else "asserts nothing"


def _last_called(body: list[Node]) -> str | None:
    """The name of the last call that does more than print."""
    nested = [step for node in body for block in phrases.blocks_in(node) for step in statements(block)]
    latest_first = sorted([*body, *nested], key=lambda step: -step.start_byte)
    results = (node for step in latest_first for node in walk(step, lambda n: n.type not in BLOCKS))
    names = (re.split(r"\W", _callee(node))[-1] for node in results if node.type in CALLS)
    return next((name for name in names if name and not re.fullmatch(r"(?i)print\w*|logf?", name)), None)


def _is_called_for_its_result(name: str, sides: Sides) -> bool:
    """A result that is thrown away was meant to be looked at, unless a helper of the tests did the looking."""
    found = sides.definitions(name)
    return bool(found) and all(not in_tests and _gives_result(definition) for definition, in_tests in found)


def _gives_result(function: Definition) -> bool:
    if function.kind is not UnitKind.FUNCTION or function.body is None:
        return False
    declared = text(part(function.shape.core, "return_type", "result", "type"))
    if declared:
        return not re.search(r"\b(None|void|Self)\b", declared)
    return function.body.type not in BLOCKS or bool(re.search(RETURNS_A_VALUE, text(function.body)))
