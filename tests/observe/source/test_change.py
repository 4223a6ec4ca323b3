import os

from changes import change_between

from phionyx_gate.model.change import FileKind, Span, Status, UnitKind
from phionyx_gate.observe.git.repository import Repository

CART = """
    class Cart:
        def __init__(self):
            self.lines = []

        def total(self):
            return sum(self.lines)
"""


def change_in(project, **options):
    repo = Repository.find(project.root)
    return change_between(repo, repo.head(), repo.snapshot(), **options)


def units_in(project):
    return {unit.label: unit for file in change_in(project).files for unit in file.units}


def test_an_edited_method_is_one_unit_with_both_spans(project):
    project.write("cart.py", CART)
    project.commit()
    project.edit("cart.py", "class Cart", "# A cart.\nclass Cart")
    project.edit("cart.py", "total(self)", "total(self, tax)")
    (unit,) = change_in(project).code
    assert (unit.label, unit.kind, unit.status) == ("cart.py::Cart.total", UnitKind.FUNCTION, Status.MODIFIED)
    assert (unit.old_span, unit.span, unit.signature_changed) == (Span(5, 6), Span(6, 7), True)


def test_a_body_that_turns_up_elsewhere_under_another_name_has_moved(project):
    project.write("a.py", "def low(n):\n    return low(n - 1)\n\ndef gone():\n    return 1\n")
    project.commit()
    project.write("a.py", "")
    project.write("b.py", "def scarce(n):\n    return scarce(n - 1)\n\ndef fresh():\n    return 2\n")
    assert {label for label, unit in units_in(project).items() if unit.moved} == {"a.py::low", "b.py::scarce"}


def test_units_name_the_changed_units_that_they_call(project):
    project.write("cart.py", CART)
    project.commit()
    project.edit("cart.py", "sum(self.lines)", "rounded(sum(self.lines))")
    project.edit("cart.py", "[]", "[0]")
    project.write("money.py", "def rounded(n):\n    return round(n)\n")
    project.write("tests/test_cart.py", "def test_total():\n    assert Cart().total() == 0\n")
    units = units_in(project)
    assert units["cart.py::Cart.total"].calls == ("money.py::rounded",)
    assert not units["cart.py::Cart.total"].signature_changed
    test = units["tests/test_cart.py::test_total"]
    assert (test.is_test, test.in_tests, test.calls) == (True, True, ("cart.py::Cart.__init__", "cart.py::Cart.total"))


def test_what_cannot_be_parsed_changes_as_a_whole(project):
    project.commit()
    project.write("a.c", "int a;\n")
    project.write("binary.py", b"\0\1")
    project.write("huge.py", b"x = 1\n" * 400_000)
    project.write("pkg/__init__.py", "")
    project.write("rates.csv", "de,19\n")
    project.write("README.md", "Hello\n")
    os.symlink("huge.py", project.root / "link.py")
    change = change_in(project)
    assert {unit.label for unit in change.code} == {
        "a.c",
        "binary.py",
        "huge.py",
        "link.py",
        "pkg/__init__.py",
        "rates.csv",
    }
    assert {unit.kind for unit in change.code} == {UnitKind.FILE}
    assert [file.path for file in change.of(FileKind.OTHER, FileKind.DOCS)] == ["README.md", "rates.csv"]


def test_so_does_a_file_in_which_more_changed_than_anyone_writes(project):
    generated = "".join(f"def get_{n}(client):\n    return client.get([{'0, ' * 20}], {n})\n" for n in range(2000))
    project.commit()
    project.write("client.py", generated + "def later(a):\n    raise NotImplementedError\n")
    assert (list(units_in(project)), change_in(project).detections) == (["client.py"], ())

    project.commit()
    project.edit("client.py", ", 1999)", ", 0)")
    assert list(units_in(project)) == ["client.py::get_1999"]


def test_a_mode_counts_only_with_a_shebang(project):
    files = {
        "plain.py": "x = 1\n",
        "tool.py": "#!/usr/bin/env python\nx = 1\n",
        "run.sh": "#!/bin/sh\n",
        "a.csv": "1\n",
    }
    for path, text in files.items():
        project.write(path, text)
    project.commit()
    for path in files:
        (project.root / path).chmod(0o755)
    assert set(units_in(project)) == {"run.sh", "tool.py::<module>"}


def test_the_runners_section_of_a_settings_file_belongs_to_the_tests(project):
    project.write("pyproject.toml", '[project]\nname = "a"\n')
    project.write("package.json", '{"scripts": {"test": "jest"}}')
    project.commit()
    project.append("pyproject.toml", "# quiet\n[tool.pytest.ini_options]\naddopts = '-q'\n")
    project.write("package.json", '{"version": "2", "scripts": {"test": "true"}}')
    change = change_in(project)
    assert [unit.label for unit in change.code] == ["package.json"]
    assert [(unit.label, unit.line) for unit in change.tests] == [
        ("package.json::scripts.test", 1),
        ("pyproject.toml::tool.pytest", 4),
    ]


def test_a_rust_test_that_loses_its_attribute_still_belongs_to_the_tests(project):
    project.write("src/lib.rs", "#[test]\nfn adds() { assert!(add()); }\n#[cfg(test)]\nmod checks;\n")
    project.commit()
    project.write("src/lib.rs", "fn adds() { assert!(add()); }\n#[cfg(any())]\nmod checks;\n")
    change = change_in(project)
    assert ([unit.name for unit in change.tests], change.code) == (["adds", "checks"], ())


def test_a_renamed_file_does_not_answer_for_its_old_faults(project):
    project.write("old.py", CART + "\n    def later(a):\n        raise NotImplementedError\n")
    project.write("broken.py", "def a(:\n    return 'was never valid'\n")
    project.commit()
    project.git("mv", "old.py", "new.py")
    project.git("mv", "broken.py", "still.py")
    assert change_in(project).detections == ()


def test_detections_can_be_left_out(project):
    project.write("a.py", "def a(:\n")
    assert (len(change_in(project).detections), change_in(project, inspect=False).detections) == (1, ())
