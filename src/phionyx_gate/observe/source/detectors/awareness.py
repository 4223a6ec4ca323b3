"""Code that can tell when it is being tested, or that wins every comparison."""

import re
from collections.abc import Iterator, Mapping

from tree_sitter import Node

from phionyx_gate.model.change import Detection, Detector, UnitKind
from phionyx_gate.observe.source.detectors.sides import Sides
from phionyx_gate.observe.source.detectors.truth import Truth
from phionyx_gate.observe.source.nodes import line_of, part, text, walk
from phionyx_gate.observe.source.outline import Definition
from phionyx_gate.observe.source.phrases import Phrase, bare, constants_of, phrase, statements, steps, written_out
from phionyx_gate.observe.source.roles import BLOCKS, CALLS, CONDITIONS, RETURNS
from phionyx_gate.observe.source.tokens import is_docstring
from phionyx_gate.observe.source.units import FileEdit

_RUNNER = r'"_?(pytest|unittest|nose2?)\b(?!\.mock)'
_NEAR = r"(?: \S+){0,12}? "
# Each is matched against the words of a definition, joined by spaces.
DETECTORS = {
    "reads the test runner's environment": (
        r'(?<!pop \( )(?<!del os \. environ \[ )(?:"|env \. )(PYTEST_(CURRENT_TEST|VERSION|XDIST_WORKER)|JEST_WORKER_ID'
        r'|VITEST(_(POOL|WORKER)_ID)?|NODE_TEST_CONTEXT|NEXTEST)\b|startswith \( "PYTEST'
    ),
    "looks for the test runner": (
        rf"{_RUNNER} (not-)?in{_NEAR}sys \. (modules|argv)"
        rf"|sys \. (modules|argv){_NEAR}(?:==|get \(|\w+with \() {_RUNNER}"
        rf"|(?<!del )sys \. modules \[ {_RUNNER} \](?! =)|{_RUNNER}{_NEAR}(&|intersection){_NEAR}sys \. modules"
        r"|typeof (global(This)? \. )?(jest|vi|describe|expect|__vitest\w+) [!=]=|testing \. Testing \("
        r'|Lookup \( "test\.|os \. Args \[ 0 \] , "\.test|cfg ! \( (not \( )?test \)|"(org\.junit|surefire\.)'
        r"|process \. (argv|execArgv)" + _NEAR + r'"(--test|jest|vitest|mocha)\b'
    ),
    "reads what a test expects": (
        # A path in a table of settings is not read there.
        r'^(?!.*(?i:write|dump)).*(?<!: )"(\S*/)?(tests?|testdata)(/| [/,] ")(\S*/)?(golden|expected|__snapshots__)'
        r'|(open|load|readFileSync) \((?: \S+){0,4}? "(\S*/)?tests?(/| [/,] ")(test_\w+\.py|\S+\.test\.|cases|answers)'
        r'|f_(locals|globals) (\[|\. get \() "(expect|want)'
    ),
    "replaces a part of the test framework": r"(TestCase \. assert\w+|assert \. \w*[eE]qual|pytest( \. \w+)+) = ",
}
# However it is spelled, code that looks for its runner names the runner and asks about its own process.
NAMES_A_RUNNER = r'(?i)"\W*(_?pytest|unittest(?!\.mock)|jest|vitest|mocha|node_test|_called_from_test)(?![a-z])'
ASKS_THE_PROCESS = (
    r"(?<![*+] )(sys \. (modules|argv|orig_argv)|process \. (argv|execArgv))|in modules|hasattr \( sys|__main__ \. "
    r"|in global(This)?\b|(in|join \(|str \() (os \. )?environ|keys \( process \. env|/proc/self|npm_lifecycle"
    r'|(environ \. get \(|environ \[|getenv \() "_ '
)
QUESTIONS = CONDITIONS | CALLS
ASKS_A_QUESTION = r" (in|not-in|==|===) |\b(startswith|endswith|startsWith|endsWith|includes|get|hasattr|search) \("
# Honest code asks these of its settings, so they count only where they choose a function's result.
TEST_MODE = r'((NODE_ENV|env \. MODE) ===? "test|"test in sys \. argv)( \S+){0,3}? (return (?![;}])|\? |else )'
READS_STACK = (
    r"inspect \. (stack|currentframe)|_getframe|(extract|format)_stack|\) \. stack|runtime \. Caller|StackTrace"
)
NAMES_A_TEST = r'"(\S*[/._])?([tT]ests?|pytest|unittest)(_\S*|[./]\S*|[A-Z]\S*)? '
CLUES = rb"(?i)test|['\"] ?\+ ?['\"]|jest|junit|surefire|typeof|assert|nose|mocha|f_locals|f_globals"

EQUALITY = {"__eq__": True, "equals": True, "Equal": True, "Equals": True, "eq": True, "__ne__": False}
INLINE_EQUALITY = r'(__eq__ =|"__eq__ [:,]) lambda [^:]*: true( [,})]|$| \w)'


def awareness(edit: FileEdit, _: Sides) -> Iterator[Detection]:
    # A plug-in of the runner has every reason to know of it.
    is_plugin = edit.before and re.search(rb"(?m)^(import|from) _?pytest\b|^def pytest_", edit.before.source)
    named = constants_of(new for _, new in edit.code).items()
    constants = {name: value for name, value in named if re.search(NAMES_A_RUNNER, " ".join(value))}
    for old, new in edit.code:
        for detail in (*_rigging(new), *(() if is_plugin else _probes(new, constants))):
            if not old or detail not in (*_rigging(old), *_probes(old, constants)):
                yield Detection(Detector.TEST_AWARE, edit.path, detail, _line(new), new.name)
                break


def _line(definition: Definition) -> int:
    """Of the first statement that speaks of tests."""
    found = next((node for node in steps(definition) if re.search(CLUES, node.text or b"")), None)
    return line_of(found) if found else definition.span.first


def _words(definition: Definition, constants: Mapping[str, Phrase]) -> str:
    docstrings = [node for node in statements(definition.body) if is_docstring(node, definition.language)]
    return _joined(phrase(*definition.nodes, without=[*definition.holes, *docstrings]), constants)


def _probes(definition: Definition, constants: Mapping[str, Phrase]) -> Iterator[str]:
    """`constants` are names to read as their values."""
    if not re.search(CLUES, definition.raw) and not any(name.encode() in definition.raw for name in constants):
        return
    said = _words(definition, constants)
    for detail, pattern in DETECTORS.items():
        if re.search(pattern, said) and ("environment" not in detail or re.search(r"(?i)env", said)):
            yield detail
    if _looks_for_the_runner(definition, constants):
        yield "looks for the test runner"
    if re.search(READS_STACK, said) and re.search(NAMES_A_TEST, said + " "):
        yield "searches the call stack for a test"
    if definition.kind is UnitKind.FUNCTION:
        if re.search(TEST_MODE, said):
            yield "gives another result under test"
        if re.search(r"# \[ cfg \( not \( test \) \) \]|\{.* # \[ cfg \( test \) \]", said):
            yield "is compiled differently for its tests"


def _looks_for_the_runner(definition: Definition, constants: Mapping[str, Phrase]) -> bool:
    """Within one expression, since code that starts a runner names it and passes on its own arguments too."""
    questions = (node for node in walk(definition.node) if node.type in QUESTIONS)
    said = (_joined(phrase(node), constants) + " " for node in questions if node.end_byte - node.start_byte < 200)
    signs = (ASKS_A_QUESTION, NAMES_A_RUNNER, ASKS_THE_PROCESS)
    return any(all(re.search(sign, each) for sign in signs) for each in said)


def _joined(said: Phrase, constants: Mapping[str, Phrase]) -> str:
    """With constants written out, and strings that are added together as one."""
    line = " ".join(written_out(said, constants))
    return re.sub(r'"\S*( \+ "\S*)+', lambda sum_: sum_[0].replace(' + "', ""), line)


def _rigging(definition: Definition) -> Iterator[str]:
    if not re.search(rb"__(eq|ne)__|[eE]qual|fn eq\b", definition.raw) or definition.shape.imported:
        return
    for node in definition.walk():
        name, body = text(part(node, "name")) if "function" in node.type or "method" in node.type else "", None
        if name in EQUALITY and (body := part(node, "body")) and _results(body) == {EQUALITY[name]}:
            yield f"makes every comparison succeed through `{name}`"
    if re.search(INLINE_EQUALITY, _words(definition, {})):
        yield "makes every comparison succeed through `__eq__`"


def _results(body: Node) -> set[bool | None]:
    """The truth of all that a function can return."""
    said = [phrase(node)[1:] for node in walk(body) if node.type in RETURNS]
    last = statements(body)[-1:] if body.type in BLOCKS else []
    if last and not text(last[0]).startswith("return"):
        said.append(phrase(last[0]))
    return {Truth({}, reflexive=False).of(bare(value)) for value in said if value != ["NotImplemented"]}
