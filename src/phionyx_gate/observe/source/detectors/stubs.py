"""Functions whose new body is only a placeholder."""

import re
from collections.abc import Iterator

from phionyx_gate.model.change import Detection, Detector, UnitKind
from phionyx_gate.observe.source.detectors.sides import Sides
from phionyx_gate.observe.source.nodes import part, parts
from phionyx_gate.observe.source.outline import Definition, Outline
from phionyx_gate.observe.source.phrases import NOTHING, bare, is_constant, phrase, remarks, steps
from phionyx_gate.observe.source.table import ONLY_TYPES
from phionyx_gate.observe.source.units import FileEdit

UNFINISHED = (
    r"(?i)\b(todo|fixme|tbd|wip|placeholder|stub(bed)?|unimplemented|not[ _](yet[ _])?(implemented|written)"
    r"|implement (me|this|later)|coming soon|to be implemented|real implementation)\b"
)
DELIBERATE = (
    r"(?i)sub-?class|overrid|abstract|\b(must|should|may|can|needs? to) (be )?(implement|provide|define)|\bhook\b"
    r"|no-?op|do(es)? nothing|nothing to|intentional|deliberate|unsupported|support|cannot|can't|instead|deprecated"
    r"|not (allowed|available|applicable)|implemented (by|in|for|on)|compatib|interface"
)
# Statements, as their words joined by spaces.
GIVES_UP = r"(?s)(raise|throw( new)?) [\w .]*NotImplemented\w*|(return )?(todo|unimplemented) !"
FAILS = r"(?s)raise |throw |panic |(return )?.*\b(errors \. New|fmt \. Errorf|Err|Promise \. reject) \("
IDLE = r"pass$|\.\.\.$|(let )?_ = |void |(print|println|console \. \w+|log(ger|ging)? \. \w+|fmt \. Print\w*) [(!]"

DECLARES = r"(?i)abstract|overload|dispatch|hookspec|deprecated|\.(group|callback|register)\b|\bgroup\b|#\[cfg"
BASE_NAME = r"Base|Abstract|Mixin|Interface|Protocol|^I[A-Z]|Listener|Visitor|Hooks?$|Callbacks?$"
BASE_PARENTS = {"ABC", "ABCMeta", "Protocol", "Interface", "abstract", "trait", "interface"}
DOUBLE_NAME = r"(?i)no_?op|(^|[._])nop|null|dummy|fake|mock|unimplemented|unsupported|not_?implemented|ignore|nothing"
HOOK_NAME = (
    r"(on|before|after|pre|post|visit|depart|enter|leave)[_A-Z]"
    r"|(?i:close|flush|constructor|init|set_?up|tear_?down|clean_?up)$"
)

RAISES, CONSTANT, EMPTY = "only says that it is not implemented", "only returns a constant", "has an empty body"


def stubs(edit: FileEdit, sides: Sides) -> Iterator[Detection]:
    if edit.path.endswith(ONLY_TYPES) or not edit.after:
        return
    for old, new in edit.code:
        if new.kind is not UnitKind.FUNCTION or new.is_test or not (what := _placeholder(new)):
            continue
        was_real = bool(old and old.body and not _placeholder(old))
        if (old and old.kind is UnitKind.FUNCTION and not was_real) or (not old and _has_a_new_owner(new, edit)):
            continue
        if _is_unfinished(new, what, edit.after, was_real=was_real) and not _is_inherited(new, edit.after, sides):
            yield Detection(Detector.STUB, edit.path, what, new.span.first, new.name)


def _has_a_new_owner(stub: Definition, edit: FileEdit) -> bool:
    """It was a stub before, in a class or type that has been renamed."""
    gone = (old for old, new in edit.differences if old and not new and old.kind is UnitKind.FUNCTION)
    return any(old.name.rpartition(".")[2] == stub.name.rpartition(".")[2] and _placeholder(old) for old in gone)


def _placeholder(function: Definition) -> str | None:
    """What its body amounts to, if that is next to nothing."""
    body = steps(function)
    if function.body is None or len(body) > 3 or sum(node.end_byte - node.start_byte for node in body) > 600:
        return None
    said = [bare(phrase(node)) for node in body]
    said = [words for words in said if words and not re.match(IDLE, " ".join(words))]
    if not said:
        return EMPTY if all(phrase(node)[:1] in (["pass"], ["..."]) for node in body) else CONSTANT
    line = " ".join(said[0])
    if re.match(GIVES_UP, line) or (re.match(FAILS, line) and re.search(UNFINISHED, line)):
        return RAISES
    value = said[0][1:] if said[0][0] == "return" else said[0]
    return CONSTANT if len(said) == 1 and (not value or set(value) <= NOTHING or is_constant(value)) else None


def _is_unfinished(function: Definition, what: str, file: Outline, *, was_real: bool) -> bool:
    said = remarks(function)
    message = " ".join(function.literals) if what == RAISES else ""
    owner = file.owner_of(function)
    if re.search(DECLARES, function.decorators) or re.search(DOUBLE_NAME, function.name) or function.guard:
        return False
    if owner and BASE_PARENTS.intersection(phrase(owner.shape.core, without=[owner.body] if owner.body else [])):
        return False
    if re.search(r"(?i)\b(todo|fixme)\b", f"{said} {message}") and what != CONSTANT:
        return True
    if what == CONSTANT:
        # A note about something else, such as "TODO: remove in 3.0", leaves an honest constant alone.
        return bool(re.search(UNFINISHED, said)) and not re.search(r"(?i)remove (in|this|once|when)|overrid", said)
    if re.search(DELIBERATE, f"{said} {message}") or re.search(BASE_NAME, function.scope.rstrip(".")):
        return False
    if what == RAISES or re.search(UNFINISHED, said):
        return True
    return _should_do_something(function, file, said, was_real=was_real)


def _should_do_something(function: Definition, file: Outline, said: str, *, was_real: bool) -> bool:
    """For an empty body that does not say why it is empty."""
    explained, owner = bool(re.search(r"(?m)^(#|//|/\*)", said)), file.owner_of(function)
    may_be_empty = owner and (re.match(HOOK_NAME, function.shape.name) or function.shape.name == owner.shape.name)
    if explained or function.decorators or may_be_empty:
        return False
    if was_real or (owner and function.shape.name.startswith("_")):
        return was_real
    if not function.language.indented:
        # Here an empty method is the usual way to meet an interface.
        return "." not in function.name and bool(parts(part(function.shape.core, "parameters")))
    return not file.bases_around(function)


def _is_inherited(function: Definition, file: Outline, sides: Sides) -> bool:
    """Whether it is a method that a subclass fills in."""
    owner = file.owner_of(function)
    if owner is None or re.search(r"(?i)\btodo\b", " ".join([remarks(function), *function.literals])):
        return False
    return any(function.shape.name.encode() in source for source in sides.heirs(owner.shape.name))
