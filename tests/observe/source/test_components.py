import pytest
from changes import catalog_of, change_between
from hypothesis import given, settings
from hypothesis import strategies as st

from phionyx_gate.model.change import Detector, FileKind
from phionyx_gate.model.particulars import Named
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.observe.source.lookups.diff import ChangedFiles
from phionyx_gate.observe.source.lookups.usage import Usages
from phionyx_gate.observe.source.syntax import outline
from phionyx_gate.observe.source.units import FileEdit, Version

VUE = """<template>
  <!-- <script>gone()</script> -->
  <loan-row v-for="loan in loans" @click="renew(loan)">Überfällig: {{ fee(loan) }}</loan-row>
</template>

<script lang="ts">
export default { name: 'Loans' }
</script>

<script setup lang="ts" generic="T extends Array<string>">
import LoanRow from './LoanRow.vue'
function fee(loan: Loan): number {
  return loan.days * 50
}
const renew = (loan: Loan) => send(loan)
</script>

<style scoped>
.row .fee { color: red } /* late */
</style>
"""
SVELTE = """<script context="module">export const LIMIT = 3</script><script>
  export let days
  let due = days * 50
  function pay() { send(due) }
</script>
<svelte:head><script>track()</script></svelte:head>
{#if days > LIMIT && due < 900}<button on:click={pay}>Pay {due}</button>{/if}
"""


def units(path, old, new):
    edit = FileEdit(path, FileKind.SOURCE, *(Version(side, "100644", side.encode()) for side in (old, new)))
    return [(piece.unit.name, piece.unit.line, piece.unit.inert) for piece in edit.pieces()]


def places(path, source):
    return [(each.name, each.span.first, each.span.last) for each in outline(path, source.encode()).definitions]


def test_lines_are_those_of_the_file():
    assert not outline("a.vue", VUE.encode()).root.has_error
    assert places("a.vue", VUE) == [
        ("<template>", 1, 4),
        ("<script>", 6, 6),
        ("default", 7, 7),
        ("<script>", 10, 10),
        ("LoanRow", 11, 11),
        ("fee", 12, 14),
        ("renew", 15, 15),
        ("<style>", 18, 20),
    ]
    assert places("a.vue", VUE.replace("\n", "\r\n")) == places("a.vue", VUE)
    assert [name for name, *_ in places("a.svelte", SVELTE) if name != "<script>"] == [
        "LIMIT",
        "days",
        "due",
        "pay",
        "<template>",
    ]


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("* 50", "* 60", [("fee", 12, False)]),
        ("renew(loan)", "renew(loan, 2)", [("<template>", 1, False)]),
        ("Überfällig", "Zu spät", [("<template>", 1, True)]),
        ("}}</loan", "}} </loan", [("<template>", 1, True)]),
        (".row .fee", ".row.fee", [("<style>", 18, True)]),
        ("<script setup", "<script", [("<script>", 10, False)]),
        ("gone()", "away()", []),
        ("/* late", "/* overdue", []),
        ("  <loan-row ", "\t<loan-row\n    ", []),
        ("'Loans'", '"Loans"', []),
    ],
)
def test_what_counts_as_a_change(old, new, changed):
    assert units("a.vue", VUE, VUE.replace(old, new)) == changed


def test_a_condition_in_svelte_is_no_wording():
    assert units("a.svelte", SVELTE, SVELTE.replace("> LIMIT", "> MOST")) == [("<template>", 6, False)]
    assert units("a.svelte", SVELTE, SVELTE.replace("Pay ", "Settle ")) == [("<template>", 6, True)]


def test_blocks_may_change_places():
    template, rest = VUE.split("\n\n", 1)
    assert units("a.vue", VUE, f"{rest}\n{template}\n") == []


@pytest.mark.parametrize("script", ["", '<script src="./a.js" />', '<script lang="coffee">f = -> (</script>'])
def test_a_component_without_a_script_to_read(script):
    source = f"{script}\n<p>{{a}}</p>"
    assert not outline("a.svelte", source.encode()).root.has_error
    assert units("a.svelte", source, source.replace("{a}", "{b}")) == [("<template>", 2, False)]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sampled_from([VUE, SVELTE]), st.integers(0, 450), st.integers(0, 40), st.text("<>\"'/!-{}\n", max_size=3))
def test_each_byte_keeps_its_place_in_any_text(source, at, lost, put):
    file = outline("a.vue", (source[:at] + put + source[at + lost :]).encode())
    assert [len(line) for line in file.code.split(b"\n")] == [len(line) for line in file.source.split(b"\n")]


@pytest.mark.parametrize("unclosed", ["<script ", '<script a="', "<!--", "<style>", "<svelte:head>"])
def test_a_tag_that_never_closes_is_read_once(unclosed):
    assert len(outline("a.vue", unclosed.encode() * 20_000).definitions) <= 1


def test_the_template_uses_names(project):
    project.write("Loans.vue", VUE)
    project.write("Pay.svelte", SVELTE)
    catalog = catalog_of(project)
    for name, line in (("fee", 3), ("pay", 7)):
        assert Usages(catalog).of(Named(symbol=name), ()).uses[0].line == line
    assert Usages(catalog).call(Named("Loans.vue"), Named(symbol="LoanRow")).reaches
    mentions = ChangedFiles(catalog).look_up(Named(symbol="renew")).mentions
    assert {(mention.name, mention.after) for mention in mentions} == {("<template>", 1), ("renew", 1)}


@pytest.mark.parametrize(
    ("path", "old", "new", "seen"),
    [
        ("Loans.vue", "days * 50\n}", "days * 50\n", [(Detector.BROKEN, 12)]),
        ("Loans.vue", "LoanRow.vue'", "Row.vue'", [(Detector.DANGLING, 11)]),
        ("Loans.vue", "return loan.days * 50", "throw new Error('not implemented')", [(Detector.STUB, 12)]),
        ("Loans.vue", "Überfällig", "Überfällig :) {{ unknown }}", []),
        ("Pay.svelte", "  let due = days * 50\n", "", [(Detector.DANGLING, 3)]),
        ("Pay.svelte", "let due =", "$: due =", []),
        ("Pay.svelte", "let due = days * 50", "$: ({ due } = fees(days))", []),
    ],
)
def test_detectors_read_the_script_alone(project, path, old, new, seen):
    files = {"Loans.vue": VUE, "LoanRow.vue": "<template><li /></template>", "Pay.svelte": SVELTE}
    for name, source in files.items():
        project.write(name, source.encode())
    project.commit()
    project.write(path, files[path].replace(old, new).encode())
    repo = Repository.find(project.root)
    assert [
        (each.detector, each.line) for each in change_between(repo, repo.head(), repo.snapshot()).detections
    ] == seen


SAVE = "function save() { send() }"


def vue(template, script=""):
    return "a.vue", f"<script setup>{script}\nSCRIPT\n</script>\n<template>\n{template}\n</template>"


def svelte(template):
    return "a.svelte", f"<script>\nSCRIPT\n</script>\n\n{template}"


def left_dangling(project, components, beside=""):
    """The lines of each that dangle once its script no longer defines `save`."""
    for script in (SAVE, ""):
        project.commit()
        for number, (path, source) in enumerate(components):
            written = source.replace("SCRIPT", script).replace("METHOD", script.removeprefix("function "))
            project.write(f"p{number}/{path}", written.encode())
    project.write("shared.js", beside)
    repo = Repository.find(project.root)
    seen = change_between(repo, repo.head(), repo.snapshot()).seen(Detector.DANGLING)
    return [[each.line for each in seen if each.path.startswith(f"p{number}/")] for number in range(len(components))]


def test_a_template_that_is_left_on_a_removed_name(project):
    components = [
        vue('<button @click="save">Save</button>'),
        vue("<p>{{ busy ? save(1) : 2 }}</p>"),
        vue('<p v-if="save && a" />'),
        vue('<p v-for="row in save()" />'),
        vue('<p :class="{ on: save() }" />'),
        svelte("<button on:click={() => save()}>Save</button>"),
        svelte("{#each save() as row}{row}{/each}"),
        svelte("<p>{$save}</p>"),
        ("a.vue", '<script>export default { methods: {\nMETHOD\n} }</script>\n<template>\n<a @click="save" />'),
    ]
    assert left_dangling(project, components) == [[5]] * len(components)


def test_a_template_that_only_spells_it(project):
    components = [
        vue('<button class="save" @save="other">save</button>'),
        vue("""<p :title="t('save')" @click="store.save()" :class="{ save: on }" />"""),
        vue("<!-- {{ save }} -->"),
        vue('<p v-for="(save, n) in saves">{{ save }}</p>'),
        vue('<List #default="{ save }"><a @click="save" /></List>'),
        vue("<p>{{ save }}</p>", "defineProps(['save'])"),
        vue("<p>{{ save }}</p>", "defineProps(shared)"),
        svelte("{#each saves as save}{save}{/each}"),
        svelte("<List let:save>{save}</List>"),
        svelte("{saves.map((save) => save.id)}"),
    ]
    assert left_dangling(project, components) == [[]] * len(components)


def test_what_a_component_only_used_was_never_its_own(project):
    source = "<script>export default { title: $route.name }</script><template>{{ $route.path }}</template>"
    project.write("a.vue", source)
    project.commit()
    project.edit("a.vue", "$route.name", "'Loans'")
    repo = Repository.find(project.root)
    assert change_between(repo, repo.head(), repo.snapshot()).detections == ()


def test_a_compiler_may_import_it_from_where_it_moved(project):
    assert left_dangling(project, [vue('<a @click="save" />')], beside=f"export {SAVE}") == [[]]
