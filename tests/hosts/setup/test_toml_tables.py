import pytest

from phionyx_gate.hosts.setup import toml_tables

TABLE = {"command": "sh", "args": ["-c", 'echo "[x]"']}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\ufeff",
        "\ufeffa = 1  # one\r\n",
        'servers = {db = {command = "db"}}\nb = 1\n',
        'servers.db.command = "db"\nb = 1\n[tui]\nc = 2\n',
        "[servers.a]\n[tui]\n# the other\n[servers.b]\n",
    ],
)
def test_a_table_comes_and_goes_however_the_section_is_spelled(text):
    before = toml_tables.loads(text)
    added = toml_tables.add(text, "servers", "our-own", TABLE)
    assert toml_tables.loads(added) == {**before, "servers": {**before.get("servers", {}), "our-own": TABLE}}
    assert toml_tables.remove(added, "servers", "our-own") == text


def test_what_was_written_after_it_stays():
    later = "# looks\n[tui]\nc = 2\n"
    added = toml_tables.add("a = 1\n", "servers", "ours", TABLE)
    assert toml_tables.remove(added + later, "servers", "ours") == "a = 1\n" + later
