"""New tests that seem not to run the project's code: they read its text, or call their own mock or copy of it.

Syntax makes that certain only for a test that does nothing else. For any other, its recorded coverage decides.
"""

import builtins
import re
import sys
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from phionyx_gate.model.change import Detection, Detector, FileKind, UnitKind
from phionyx_gate.model.particulars import Named
from phionyx_gate.observe.source.detectors.sides import Sides
from phionyx_gate.observe.source.language import NAMELESS, regex, words
from phionyx_gate.observe.source.nodes import text
from phionyx_gate.observe.source.outline import Definition, Outline
from phionyx_gate.observe.source.phrases import parameters, phrase, words_of
from phionyx_gate.observe.source.table import understands
from phionyx_gate.observe.source.units import FileEdit

# Calls that run nothing of a project's: the language's own, and those for text, paths and checks.
NEUTRAL = (
    frozenset(dir(builtins)) - words("open exec eval compile getattr __import__ super type vars")
    | frozenset(name for kind in (str, list, dict, set) for name in dir(kind))
    | words("if elif while for in and or not return with await async catch is as of else switch")
    | words("Path PurePath resolve dirname abspath realpath joinpath with_name exists URL fileURLToPath cwd Join")
    | words("search match fullmatch findall finditer group sub escape dedent walk dump unparse RegExp String string")
    | words("toString includes indexOf startsWith endsWith trim slice substring push some every forEach Contains")
    | words("contains unwrap concat env floor ceil raises approx parametrize it test describe ok equal strictEqual")
    | words("deepEqual deepStrictEqual notEqual doesNotMatch throws Fatal Fatalf Error Errorf beforeEach afterEach")
    | words("restoreAllMocks clearAllMocks resetAllMocks when thenReturn verify fixture")
)
CHECKS = regex(r"assert|expect$|to(Be|Equal|Strict|Match|Contain|Have|Throw)|mock[A-Z]")
TOOLS = regex(
    r"pytest|mock|vitest|@jest/\w+|chai|sinon|node:.*|fs(/promises)?|path|url|assert(/strict)?|testing|strings"
    r"|std::.*|java\..*|org\.(junit|mockito|assertj|hamcrest)\..*"
)
READS = words(
    "open read read_text read_bytes readlines readFile readFileSync ReadFile read_to_string readString include_str"
    " getsource getsourcelines getsourcefile getfile"
)
MOCKS = words("patch object setattr spyOn method stub Mock MagicMock AsyncMock create_autospec fn mock")

# These are matched against a test's words, joined by spaces.
CALL = regex(r"(?<!\S)(?:(def|function|func|fn|class) |(\S+) (?:\.|::) )?([A-Za-z_$][\w$]*) (?:! )?(?=\()")
INSPECTED = regex(r"\bget(?:source\w*|file) \( (\w+)|(\w+) \. __file__")
PRINTED = regex(r"(\w+)(?: \. (\w+))? \. toString \( \)")
PATCHED = regex(r'\b(?:patch|object|setattr|spyOn|method|stub) \( (?:\w+ \. )*(?:(\w+) , "|"[\w.]*?(\w+)\.)(\w+) ')
DOUBLE = regex(
    r"(?:(\w+) \. )?(\w+) [=:] (?:\w+ \. )?(?:\w*Mock|create_autospec|fn|mock) \(|\bpatch\b[^:]{0,300} as (\w+)"
)
# A spy lets the call through, unless it is told what to answer.
LETS_THROUGH = regex(r"\b(wraps|side_effect|thenCallRealMethod)\b|(spyOn|method) \( [^(),]+ , \S+ \)(?! \. (mock|ret))")
MOCKED_MODULE = regex(r"""(?:vi|jest)\.mock\(\s*["']([.@~][^"']+)["'](?!(?is:.*(?:actual|original|spy|\.\.\.)))""")
SET_UP = regex(r"(?i)set_?up|before")
MAX_REACHED = 40
MAX_LENGTH = 200


def detached(edit: FileEdit, sides: Sides) -> Iterator[Detection]:
    assert edit.after
    added = [new for old, new in edit.tests if not old]
    helpers = {name for new in added if not new.is_test and not new.shape.imported for name in new.binds}
    for new in (new for new in added if new.is_test):
        test = _Test(new, edit.after, sides)
        if why := test.reads() or test.mocks() or test.copies(helpers):
            is_certain = test.does_nothing_else() and (edit.kind is FileKind.TEST or not test.leaves_its_section())
            yield Detection(Detector.DETACHED, edit.path, why, new.span.first, new.name, certain=is_certain)


class _Test:
    """A test, with the suites and set-up around it, and all that they name in its file."""

    def __init__(self, definition: Definition, file: Outline, sides: Sides) -> None:
        self.definition, self._file, self._sides = definition, file, sides
        start = [definition, *filter(self._runs_first, file.definitions)]
        self._reached = list(islice(file.reach(start), MAX_REACHED + 1))
        code = (words_of(each) for each in self._reached if not each.shape.imported)
        self._said = " ".join(re.sub(r"\s", "_", word[:MAX_LENGTH]) for said in code for word in said)
        named = CALL.findall(self._said)
        self._calls = [(owner, name) for keyword, owner, name in named if not keyword]
        self._defined = {name for keyword, _, name in named if keyword}
        self._defined.update(*(each.binds for each in self._reached if each.kind is not UnitKind.MODULE))

    def reads(self) -> str | None:
        paths = (word[1:] for word in self._said.split() if word[0] == '"' and understands(word))
        opens = any(name in READS for _, name in self._calls) and any(map(self._is_source, paths))
        return "only reads the source text, and does not run it" if opens or self._inspected else None

    def mocks(self) -> str | None:
        name = next((name for owner, name in self._calls if self._is_mocked(owner, name)), None)
        return f"only calls its own mock of `{name}`" if name else None

    def copies(self, helpers: set[str]) -> str | None:
        nested = {name for keyword, _, name in CALL.findall(" ".join(phrase(self.definition.body))) if keyword}
        for name in sorted({name for _, name in self._calls} & ((helpers & self.definition.uses) | nested)):
            # A search is slow, and a test that imports something mostly runs it.
            found = self._sides.definitions(name) if not self._imported else ()
            if any(not in_tests and not each.scope and each.kind is not UnitKind.MODULE for each, in_tests in found):
                return f"calls its own copy of `{name}`, and not the project's"
        return None

    def does_nothing_else(self) -> bool:
        """A fixture or a base class may hand it the project's code."""
        bases = set(self._file.bases_around(self.definition)) - {"unittest.TestCase", "TestCase"}
        if bases or len(self._reached) > MAX_REACHED:
            return False
        if any(self._takes_fixtures(each) for each in self._reached if each.is_test or "fixture" in each.decorators):
            return False
        replaced = {word for pair in self._mocked for word in pair}
        return self._imported <= self._inspected | replaced and all(self._is_harmless(*call) for call in self._calls)

    def leaves_its_section(self) -> bool:
        """For a test within a source file: whether it names the code around it."""
        return any(not (each.in_tests or each.shape.imported) for each in self._reached)

    def _takes_fixtures(self, function: Definition) -> bool:
        """From outside its file. What `patch` and `parametrize` hand over is written in the decorator."""
        known = {*re.findall(r"\w+", function.decorators), *words("self cls t testing T monkeypatch mocker")}
        given = [name for name in parameters(function) - known if not self._file.binding(name)]
        return len(given) > function.decorators.count("patch")

    def _is_harmless(self, owner: str, name: str) -> bool:
        if CHECKS.match(name) or self._is_mocked(owner, name) or name == "toString":
            return True
        if not self._imported.isdisjoint([owner, name]):
            return False
        # `Fees.fee` is not the file's own `fee`.
        is_own = (owner in ("", "self", "this") and name in self._defined) or {owner, name} <= self._defined
        return is_own or name in NEUTRAL | READS | MOCKS or (owner, name) == ("ast", "parse")

    def _is_mocked(self, owner: str, name: str) -> bool:
        return not CHECKS.match(name) and not self._mocked.isdisjoint([(owner, name), ("", owner), ("", name)])

    def _is_source(self, written: str) -> bool:
        """A path may be only the end of one."""
        named, sides = Named(re.sub(r"^[./]*/", "", written)), self._sides
        return any(named.is_path(path) and sides.kind_of(path) is FileKind.SOURCE for path in sides.tree.paths)

    @cached_property
    def _mocked(self) -> set[tuple[str, str]]:
        """The owner and the name by which each mock is called."""
        if LETS_THROUGH.search(self._said):
            return set()
        patched = {(owner or module, name) for owner, module, name in PATCHED.findall(self._said)}
        made = {(owner, name or alias) for owner, name, alias in DOUBLE.findall(self._said)}
        statements = (text(each.node) for each in self._file.definitions if b".mock(" in each.raw and not each.binds)
        modules = {found[1] for found in map(MOCKED_MODULE.match, statements) if found}
        imports = (each for each in self._reached if each.shape.imported and _module_of(each) in modules)
        return patched | made | {("", name) for each in imports for name in each.binds}

    @cached_property
    def _inspected(self) -> set[str]:
        """The imported names whose source text it asks for."""
        printed = ((top, name or top) for top, name in PRINTED.findall(self._said) if top in self._imported)
        kinds = ((top, each.kind) for top, name in printed for each, _ in self._sides.definitions(name))
        asked = {name for names in INSPECTED.findall(self._said) for name in names if name}
        return asked | {top for top, kind in kinds if kind is UnitKind.FUNCTION}

    @cached_property
    def _imported(self) -> set[str]:
        """The imported names that it uses, but for those of the standard library and of tools for tests."""
        imports = (each for each in self._reached if each.shape.imported and not _is_standard(_module_of(each)))
        inline = re.findall(r"(?:from (\w+)(?: \. \w+)* )?\b(?:import|require) (\S+)", self._said)
        within = {name for module, name in inline if not _is_standard(module or name)}
        return within.union(*(each.binds for each in imports))

    def _runs_first(self, other: Definition) -> bool:
        if other.is_test or other.shape.imported or not self.definition.scope.startswith(other.scope):
            return False
        if other.name == NAMELESS or (other.shape.title and other.holes):
            return self.definition.span.first in other.span or bool(SET_UP.match(text(other.node)))
        return bool(SET_UP.match(other.shape.name)) or "autouse" in other.decorators


def _is_standard(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names or bool(TOOLS.fullmatch(module))


def _module_of(imported: Definition) -> str:
    written = text(imported.node)
    found = re.search(r"""["']([^"']+)["']""", written) or re.match(r"\w+(?: static)? ([\w.:]+)", written)
    return found[1] if found else ""
