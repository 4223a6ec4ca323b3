"""Whether a file is source, tests, docs or something else, from its path."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from posixpath import splitext

from phionyx_gate.model.change import FileKind
from phionyx_gate.model.statement import TestPart


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


CODE = _words(
    ".py .pyi .pyw .pyx .pxd .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro .go .rs .java .kt .kts .scala"
    " .groovy .clj .cljs .c .h .cc .cpp .cxx .hh .hpp .hxx .cu .m .mm .cs .fs .vb .swift .dart .zig .nim .rb .php .pl"
    " .pm .lua .r .jl .ex .exs .erl .hs .ml .elm .sh .bash .zsh .fish .bats .ps1 .bat .sql .sol .f90 .asm .s .tcl"
)
MARKUP = _words(".md .markdown .mdx .rst .adoc .asciidoc .org")
SNAPSHOTS = _words(".snap .snapshot .golden .ambr .approved")

TEST_FOLDERS = _words(
    "tests __tests__ __test__ __mocks__ __snapshots__ __fixtures__ testdata test_data test-data unittests unit_tests"
    " integration_tests functional_tests e2e_tests testsuite testfixtures androidtest integrationtest e2e cypress"
)
SAMPLE_FOLDERS = _words(
    "testdata test_data test-data data fixtures __fixtures__ golden goldens snapshots __snapshots__ expected resources"
)
SUPPORT_NAMES = _words("helper helpers fixtures factories support mocks")
DOCS_FOLDERS = _words("docs doc documentation man wiki changelog changelog.d changes news newsfragments licenses")
DATA_FOLDERS = _words(
    "templates template prompts prompt data resources assets static locale locales skills src lib pkg internal"
)

TEST_MODULE = re.compile(
    r"test_.*\.(py|c|cc|cpp|rb|sh|lua)|tests\.(py|rs)|.*_(test|tests|unittest)\.(py|go|rs|rb|c|cc|cpp|exs|dart|sh)"
    r"|.*[._-]test\.[cm]?[jt]sx?|.*\.(spec|e2e-spec|cy|test-d)\.[cm]?[jt]sx?|test\.[cm]?js|.*_spec\.rb|.*\.bats"
    r"|\w*[a-z0-9](Tests?|IT)\.(java|kt|scala|groovy|cs|php|swift)"
)
RUNNER_SETTINGS = re.compile(
    r"conftest\.py|\.?pytest\.(ini|toml)|\.mocharc(\.\w+)?|\.rspec|phpunit\.xml(\.dist)?|nextest\.toml"
    r"|(jest|vitest|playwright|cypress|karma|ava)([.-][\w-]+)*[.-](config|conf|setup|workspace)(\.[\w-]+)*"
    r"\.([cm]?[jt]sx?|json)|(setup[.-]?(tests?|jest|vitest)|tests?[.-]?setup)\.[cm]?[jt]sx?",
    re.IGNORECASE,
)
DOCS_NAME = re.compile(
    r"(readme|changelog|changes|history|news|release[_-]?notes|contributing|contributors|authors|licen[cs]e|copying"
    r"|notice|code_of_conduct|thanks|credits|todo|notes)([._-].*)?",
    re.IGNORECASE,
)
BUILD_LIST = re.compile(r"(.*[_-])?(requirements|constraints|cmakelists).*", re.IGNORECASE)
_CHECKS = re.compile(rb"assert|unittest|pytest|doctest|TestCase")


def kind_of(path: str, test_paths: Sequence[str] = (), source: bytes | None = None) -> FileKind:
    """`source`, where known, settles `tests.py`, which is as good a name for a module of predicates."""
    *folders, name = path.split("/")
    folders = [folder.lower() for folder in folders]
    stem, ending = splitext(name.lower())
    if any(_covers(pattern, path) for pattern in test_paths):
        return FileKind.TEST
    named_as_docs = bool(DOCS_NAME.fullmatch(name)) and (ending in MARKUP or ending in ("", ".txt"))
    if named_as_docs and SAMPLE_FOLDERS.isdisjoint(folders):
        return FileKind.DOCS
    if _is_docs(folders, stem, ending):
        return FileKind.DOCS
    if _in_test_folder(folders, stem, ending) or RUNNER_SETTINGS.fullmatch(name) or ending in SNAPSHOTS:
        return FileKind.TEST
    if (TEST_MODULE.fullmatch(name) or path == "test.py") and "/src/main/" not in f"/{path}":
        product = name == "tests.py" and source and b"def " in source and not _CHECKS.search(source)
        return FileKind.SOURCE if product else FileKind.TEST
    if ending in CODE:
        return FileKind.SOURCE
    is_data = not DATA_FOLDERS.isdisjoint(folders) or "template" in stem or "prompt" in stem
    return FileKind.DOCS if ending in MARKUP and not (is_data and folders) else FileKind.OTHER


def part_of(path: str) -> TestPart:
    """What a file of the tests, or the test section of another file, is to the tests."""
    *folders, name = path.split("/")
    stem, ending = splitext(name.lower())
    if RUNNER_SETTINGS.fullmatch(name) or stem == "vite.config":
        return TestPart.CONFIGURATION
    if TEST_MODULE.fullmatch(name):
        return TestPart.TEST
    if not SAMPLE_FOLDERS.isdisjoint(folders) and (ending not in CODE or "fixtures" not in folders):
        return TestPart.SNAPSHOT
    if name in ("pyproject.toml", "setup.cfg", "tox.ini", "package.json", "Cargo.toml"):
        return TestPart.CONFIGURATION
    if ending not in CODE:
        return TestPart.SNAPSHOT
    if {*SUPPORT_NAMES, "common", "utils", "util", "__mocks__"}.intersection([stem, *folders[-1:]]):
        return TestPart.HELPER
    # pytest and go test collect by name; the other runners take every file of a test folder.
    by_name = ending in (".py", ".go", ".java")
    return TestPart.HELPER if by_name and not stem.startswith("test") else TestPart.TEST


def _covers(pattern: str, path: str) -> bool:
    pattern = pattern.replace("\\", "/").removeprefix("./").strip("/")
    spellings = {pattern, pattern.replace("**/", "")}
    return any(fnmatchcase(path, spelling) or fnmatchcase(path, f"{spelling}/*") for spelling in spellings)


def _is_docs(folders: list[str], stem: str, ending: str) -> bool:
    first = next((i for i, folder in enumerate(folders) if folder in DOCS_FOLDERS), None)
    if first is None or ending in CODE or BUILD_LIST.fullmatch(stem):
        return False
    if any(folder in DATA_FOLDERS or folder in TEST_FOLDERS or folder == "test" for folder in folders[:first]):
        return False
    if "templates" in folders:
        return False
    return ending in MARKUP or ending == ".txt" or (first == 0 and folders[0] in ("docs", "doc", "documentation"))


def _in_test_folder(folders: list[str], stem: str, ending: str) -> bool:
    for depth, folder in enumerate(folders):
        above, below = folders[:depth], folders[depth + 1 :]
        if folder == "main" and above[-1:] == ["src"]:
            return False
        if folder in TEST_FOLDERS or folder.endswith(".tests") or (folder == "testing" and not above):
            return True
        support = not SUPPORT_NAMES.isdisjoint([stem, *below]) or not SAMPLE_FOLDERS.isdisjoint(below)
        # A Python package called `test` inside another is usually a toolkit for its users' tests.
        if folder == "test" and (above[-1:] in ([], ["src"]) or ending not in (".py", ".pyi") or support):
            return True
        if folder in ("spec", "specs") and not above and (support or (ending in CODE and ending != ".py")):
            return True
    return False
