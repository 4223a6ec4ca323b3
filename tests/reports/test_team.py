import json
import os
import shutil
from pathlib import Path

import pytest
from entries import TRACE, claim, start_fix, verdict

from phionyx_gate.gate.overrule import find_stop, overrule
from phionyx_gate.ledger.chain import Chain
from phionyx_gate.ledger.handover import hand_in
from phionyx_gate.ledger.keys import read_public_keys
from phionyx_gate.reports import receipt
from phionyx_gate.reports.team import audit_team
from phionyx_gate.reports.team_table import team_markdown


@pytest.fixture
def become(tmp_path, monkeypatch):
    return lambda name: monkeypatch.setenv("PHIONYX_HOME", str(tmp_path / "homes" / name))


@pytest.fixture
def week(tmp_path):
    return tmp_path / "week"


@pytest.fixture
def hand(tmp_path, week, become):
    """Adds verdicts to someone's chain, hands it in and gives the copy. The lead is at the keyboard afterwards."""

    def hand(name, *directives, to=None):
        become(name)
        chain = Chain(tmp_path, TRACE)
        chain.extend([verdict(directive, f"{name} to {to}") for directive in directives])
        hand_in([chain], week / (to or name))
        become("lead")
        return next((week / (to or name)).rglob("*.jsonl"))

    return hand


def read(*paths, keys=()):
    return audit_team(paths, read_public_keys(map(str, keys)), 10**5)


def claims(team):
    return [(row.name, row.is_trusted, row.audit.tally.claims) for row in team.rows]


def test_a_colleague_and_two_jobs_make_one_table(project, week, become):
    start_fix(project)
    claim(project, evidence="none")
    overrule(*find_stop(project.root, None), "seen by hand")
    assert project.phionyx("audit", "--out", week / "ana").returncode == 0
    for run in "12":
        project.phionyx("verify-pr", "--base", "main", "--no-run", "--out", week / run, stdin="Fixed the total")
    become("lead")
    shown = project.phionyx("audit", week, "--key", week / "ana/public-key.txt", folder="..")
    rows = [" ".join(line.split()) for line in shown.stdout.splitlines()[3:6]]
    assert rows[0].startswith("ana 0 0 1 1 1 0 trusted") and rows[1] == "Total 0 0 1 1 1 0"
    assert rows[2] == "CI 0 2 0 0 0 0 NOT VOUCHED FOR, 2 keys"
    assert shown.returncode == 2 and "--key" in shown.stderr and "seen by hand" in shown.stdout
    result = project.ask("audit", week, "--key", week)
    assert (result["claims_total"], result["catches"][0]["source"], "error" in result) == (3, "ana", False)


def test_copies_count_once_and_a_fork_is_told(tmp_path, week, hand):
    hand("ana", "reject", to="monday")
    shutil.copytree(tmp_path / "homes/ana", tmp_path / "homes/backup")
    shutil.copy(hand("ana", "pass"), week / "again.jsonl")
    team = read(week, keys=[week / "ana"])
    assert (claims(team), team.copies, team.error()) == ([("ana", True, 2), ("Total", True, 2)], 2, None)
    hand("backup", "regenerate")
    team = read(week, keys=[week / "ana"])
    assert claims(team)[0] == ("ana", True, 3) and team.json()["forks"][0]["record"] == 1
    assert "forked" in team.error().what


def test_a_stranger_who_adds_to_a_chain_adds_nothing_to_the_total(tmp_path, week, hand, monkeypatch):
    hand("ana", "reject")
    monkeypatch.setenv("PHIONYX_SIGNING_KEY", "ab" * 32)
    hand("ana", "pass", "pass", to="eve")
    monkeypatch.delenv("PHIONYX_SIGNING_KEY")
    assert claims(read(week, keys=[week / "ana"])) == [("ana", True, 1), ("Total", True, 1), ("ana and eve", False, 2)]


def signed(path, **signature):
    *earlier, last = path.read_text().splitlines(True)
    record = json.loads(last)
    record["integrity"]["signature"] |= signature
    path.write_text("".join([*earlier, json.dumps(record, separators=(",", ":")), "\n"]))


def without_head(path):
    shutil.rmtree(path.with_name("heads"))
    return path


DAMAGE = {
    "was edited": lambda path: path.write_text(path.read_text().replace("reject", "pass")),
    "1 of 2 records": lambda path: path.write_text(path.read_text().splitlines(True)[0]),
    "inside record 1": lambda path: without_head(path).write_text(path.read_text()[:-20]),
    "not signed": lambda path: signed(without_head(path), alg="none"),
    "does not match its signature": lambda path: signed(without_head(path), value="00" * 64),
    "not valid JSON": lambda path: path.write_bytes(b"\x00\xff\n"),
    "no whole record": lambda path: without_head(path).write_text(""),
    "blank lines": lambda path: path.write_text("\n" * 10**5),
    "only its head": Path.unlink,
    "no ordinary file": lambda path: (path.unlink(), os.mkfifo(path)),
    "unzip": lambda path: without_head(path).rename(path.with_suffix(".zip")),
}


@pytest.mark.parametrize("why", DAMAGE)
def test_nothing_of_a_damaged_chain_counts_and_the_others_do(week, hand, why):
    hand("ana", "pass")
    DAMAGE[why](hand("bo", "pass", "reject"))
    team = read(week, keys=[week / "ana"])
    assert claims(team) == [("ana", True, 1), ("Total", True, 1)]
    assert why in team.error().why and team.error().exit_code == 2


def test_both_stored_formats_are_read():
    samples = Path(__file__).parents[1] / "ledger"
    team = read(samples / "format-1", samples / "format-2/home/repositories", keys=[samples / "format-2"])
    second, _, first = team.rows
    assert not team.broken and (second.counts["overruled"], first.audit.tally.claims, first.is_trusted) == (1, 2, False)


def test_names_stay_text(project, week, hand):
    name = "<img src=x>|\x1b[2J\u202e"
    hand("ana", "pass", to=name)
    (week / name / "<b>.jsonl").write_text("")
    team = read(week, keys=[week])
    page, table, shown = receipt.page(team), team_markdown(team), project.phionyx("audit", week)
    assert "&lt;img src=x&gt;" in page and "<img" not in page and "/<b>" not in page
    assert r"| \<img src=x\>\|" in table and "<b>" not in table
    assert r"|\x1b[2J\u202e" in shown.stdout and not {"\x1b", "\u202e"} & {*page, *table, *shown.stdout, *shown.stderr}


def test_columns_line_up_after_wide_letters_and_accents(project, week, hand):
    hand("ana", "pass", to="山田太郎")
    hand("bo", "pass", to="zoe\u0301")
    lines = project.phionyx("audit", week, "--key", week).stdout.splitlines()
    assert [line[: line.index("0")] for line in lines[3:5]] == ["zoe\u0301" + " " * 14, "山田太郎" + " " * 9]
