"""Names in a component, where a compiler adds to what JavaScript binds, and a template uses them."""

import re

from tree_sitter import Node

from phionyx_gate.observe.source.languages.javascript.references import DIALECT as JAVASCRIPT
from phionyx_gate.observe.source.nodes import ancestors, part, text
from phionyx_gate.observe.source.outline import Markup, Outline

# What is in braces, and the values of Vue's directives.
EXPRESSION = r"""(?s)<!--.*?-->|\{(?P<braces>[^{}]*)\}|\s(?:[@:]|v-)[\w.:-]*="(?P<directive>[^"]*)\""""
QUOTED = r"""'[^']*'|"[^"]*"|`[^`]*`"""
# The ways in which a template binds a name for itself.
BINDS = (
    r'v-for="[^"]*NAME[^"]* (in|of) |(v-slot|\s#|slot-scope)[^=>]*="[^"]*NAME|let:\S*NAME'
    r"|\{[#:@][^}]*\b(as|then|catch|snippet|const) [^}]*NAME|NAME[\w, ]*\)? *=>"
)
# The script takes names that it does not spell.
TAKES_UNSEEN = (
    rb"(?s)defineProps[<(]\w|<script[^>]* src="
    rb"|export default((?!</script).)*(\.\.\.|\b(setup|mixins|extends)\b|props: *\w)"
)


def _is_reactive_declaration(node: Node) -> bool:
    """Svelte's `$: total = a + b` and `$: ({ a, b } = pair)`."""
    around = list(ancestors(node))
    assigned = (part(holder, "left") for holder in around if holder.type == "assignment_expression")
    is_assigned = any(left and left.start_byte <= node.start_byte < left.end_byte for left in assigned)
    return is_assigned and len(around) > 1 and text(part(around[-2], "label")) == "$"


def _use_in_template(file: Outline, name: str) -> int | None:
    if any(file.occurrences(name)) or re.search(TAKES_UNSEEN, file.source):
        return None
    templates = [each for each in file.definitions if isinstance(each, Markup) and each.name == "<template>"]
    word = re.escape(name)
    if any(re.search(BINDS.replace("NAME", rf"\b{word}\b"), each.passage.content) for each in templates):
        return None
    for template in templates:
        written = template.raw.decode(errors="replace")
        for found in re.finditer(EXPRESSION, written):
            code = re.sub(QUOTED, "", found["braces"] or found["directive"] or "")
            if re.search(rf"(?<![\w.$#:/@-])\$?{word}\b(?!:)", code):
                return template.span.first + written.count("\n", 0, found.end())
    return None


DIALECT = JAVASCRIPT._replace(
    binds=lambda node: (
        JAVASCRIPT.binds(node) or (node.type != "property_identifier" and _is_reactive_declaration(node))
    ),
    imports_itself=True,
    use_in_markup=_use_in_template,
)
