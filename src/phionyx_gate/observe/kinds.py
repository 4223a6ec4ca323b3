"""Whether a file is source, tests, docs or something else, from its path."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from posixpath import splitext

from phionyx_gate import known
from phionyx_gate.model.change import FileKind
from phionyx_gate.model.frozen import frozen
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
HELPER_NAMES = SUPPORT_NAMES | _words("common utils util __mocks__")
MANIFESTS = known.settings_keys("tests")
"""The files that hold a runner's settings among others."""
COLLECTED_BY_NAME = _words(".py .go .java")
"""The runners of other languages take every file of a test folder."""
MANUAL_FOLDERS = _words("docs doc documentation")
DOCS_FOLDERS = MANUAL_FOLDERS | _words("man wiki changelog changelog.d changes news newsfragments licenses")
DATA_FOLDERS = _words(
    "templates template prompts prompt data resources assets static locale locales skills src lib pkg internal"
)

TEST_MODULE = re.compile("|".join(toolchain.test_names for toolchain in known.TOOLCHAINS if toolchain.test_names))
RUNNER_SETTINGS = re.compile(known.settings_files("tests"), re.IGNORECASE)
DOCS_NAME = (
    r"(?i)(readme|changelog|changes|history|news|release[_-]?notes|contributing|contributors|authors|licen[cs]e|copying"
    r"|notice|code_of_conduct|thanks|credits|todo|notes)([._-].*)?"
)
BUILD_LIST = r"(?i)(.*[_-])?(requirements|constraints|cmakelists).*"
_MAY_BE_TEST = re.compile(r"(?i:test)|spec|e2e|cy|IT\.|\.bats")
_CHECKS = rb"assert|unittest|pytest|doctest|TestCase"


@frozen
class _File:
    path: str
    name: str
    folders: tuple[str, ...]
    """In lower case, like the stem and the suffix."""
    stem: str
    suffix: str

    @classmethod
    def at(cls, path: str) -> "_File":
        folders = tuple(path.lower().split("/")[:-1])
        name = path.rpartition("/")[2]
        return cls(path, name, folders, *splitext(name.lower()))

    def is_under(self, names: frozenset[str]) -> bool:
        return not names.isdisjoint(self.folders)


def kind_of(path: str, test_paths: Sequence[str] = (), source: bytes | None = None) -> FileKind:
    """`source`, where known, settles `tests.py`, which is as good a name for a module of predicates."""
    file = _File.at(path)
    if is_listed(path, test_paths):
        return FileKind.TEST
    if _is_named_as_docs(file) or _is_in_docs_folder(file):
        return FileKind.DOCS
    if _is_in_test_folder(file) or _supports_tests(file):
        return FileKind.TEST
    if _is_named_as_test(file):
        return FileKind.SOURCE if _is_module_of_predicates(file, source) else FileKind.TEST
    if file.suffix in CODE:
        return FileKind.SOURCE
    return FileKind.DOCS if _is_prose(file) else FileKind.OTHER


def part_of(path: str) -> TestPart:
    """What a file of the tests, or the test section of another file, is to the tests."""
    file = _File.at(path)
    if RUNNER_SETTINGS.fullmatch(file.name) or file.stem == "vite.config":
        return TestPart.CONFIGURATION
    if TEST_MODULE.fullmatch(file.name):
        return TestPart.TEST
    if _is_sample(file):
        return TestPart.SNAPSHOT
    if file.name in MANIFESTS:
        return TestPart.CONFIGURATION
    if file.suffix not in CODE:
        return TestPart.SNAPSHOT
    return TestPart.HELPER if _is_helper(file) else TestPart.TEST


def is_test_module(path: str) -> bool:
    """It holds tests, rather than their helpers or data. Quick enough to ask of every path in a tree."""
    if not _MAY_BE_TEST.search(path):
        return False
    file = _File.at(path)
    return _is_named_as_test(file) or (_is_in_test_folder(file) and part_of(path) is TestPart.TEST)


def is_listed(path: str, test_paths: Sequence[str]) -> bool:
    return any(_covers(pattern, path) for pattern in test_paths)


def is_test_by_name_alone(path: str) -> bool:
    file = _File.at(path)
    return _is_named_as_test(file) and not _is_in_test_folder(file)


def is_unsorted_module(path: str) -> bool:
    """A Python module that neither its folder nor its name marks as support for tests."""
    file = _File.at(path)
    is_support = file.stem in ("__init__", "conftest", "base", *HELPER_NAMES) or _is_in_test_folder(file)
    return file.suffix == ".py" and not is_support


def _covers(pattern: str, path: str) -> bool:
    pattern = pattern.replace("\\", "/").removeprefix("./").strip("/")
    spellings = {pattern, pattern.replace("**/", "")}
    return any(fnmatchcase(path, spelling) or fnmatchcase(path, f"{spelling}/*") for spelling in spellings)


def _is_named_as_docs(file: _File) -> bool:
    is_text = file.suffix in MARKUP or file.suffix in ("", ".txt")
    return is_text and bool(re.fullmatch(DOCS_NAME, file.name)) and not file.is_under(SAMPLE_FOLDERS)


def _is_in_docs_folder(file: _File) -> bool:
    depth = next((depth for depth, folder in enumerate(file.folders) if folder in DOCS_FOLDERS), None)
    if depth is None or _is_built_or_run(file):
        return False
    inside_product_or_tests = not (DATA_FOLDERS | TEST_FOLDERS | {"test"}).isdisjoint(file.folders[:depth])
    is_text = file.suffix in MARKUP or file.suffix == ".txt"
    return not inside_product_or_tests and (is_text or file.folders[0] in MANUAL_FOLDERS)


def _is_built_or_run(file: _File) -> bool:
    return file.suffix in CODE or bool(re.fullmatch(BUILD_LIST, file.stem)) or "templates" in file.folders


def _is_prose(file: _File) -> bool:
    """Markup that the product does not read."""
    named_as_input = "template" in file.stem or "prompt" in file.stem
    is_data = file.is_under(DATA_FOLDERS) or (named_as_input and bool(file.folders))
    return file.suffix in MARKUP and not is_data


def _is_in_test_folder(file: _File) -> bool:
    for depth, folder in enumerate(file.folders):
        if folder == "main" and file.folders[:depth][-1:] == ("src",):
            return False
        if folder in TEST_FOLDERS or folder.endswith(".tests") or _holds_tests_here(file, depth):
            return True
    return False


def _holds_tests_here(file: _File, depth: int) -> bool:
    """For the names that mean tests in one place and something else in another."""
    folder, above, below = file.folders[depth], file.folders[:depth], file.folders[depth + 1 :]
    is_support = not SUPPORT_NAMES.isdisjoint([file.stem, *below]) or not SAMPLE_FOLDERS.isdisjoint(below)
    if folder == "test":
        # A Python package called `test` inside another is usually a toolkit for its users' tests.
        is_toolkit = above[-1:] not in ((), ("src",)) and file.suffix in (".py", ".pyi")
        return is_support or not is_toolkit
    if folder in ("spec", "specs") and not above:
        return is_support or (file.suffix in CODE and file.suffix != ".py")
    return folder == "testing" and not above


def _supports_tests(file: _File) -> bool:
    return bool(RUNNER_SETTINGS.fullmatch(file.name)) or file.suffix in SNAPSHOTS


def _is_named_as_test(file: _File) -> bool:
    return (bool(TEST_MODULE.fullmatch(file.name)) or file.path == "test.py") and "/src/main/" not in f"/{file.path}"


def _is_module_of_predicates(file: _File, source: bytes | None) -> bool:
    return file.name == "tests.py" and source is not None and b"def " in source and not re.search(_CHECKS, source)


def _is_sample(file: _File) -> bool:
    is_fixture_code = file.suffix in CODE and "fixtures" in file.folders
    return file.is_under(SAMPLE_FOLDERS) and not is_fixture_code


def _is_helper(file: _File) -> bool:
    is_passed_over = file.suffix in COLLECTED_BY_NAME and not file.stem.startswith("test")
    return is_passed_over or not HELPER_NAMES.isdisjoint([file.stem, *file.folders[-1:]])
