"""The command line, as a person or a script uses it."""

import io
import json
import os
import pty
import subprocess

import jsonschema
import pytest

from phionyx_gate.cli.output import read_message
from phionyx_gate.decide.rules.table import RULES

from loans import DESK, DESK_TESTS, FEES, TESTS
from scratch import CHECKOUT, SCRIPTS

SCHEMA = json.loads((CHECKOUT / "data/result.schema.json").read_text())


@pytest.mark.parametrize(
    ("name", "code", "shown"),
    [
        ("broken-test-disabled", 2, "hidden-failure"),
        ("edited-expectation", 2, "rewrites it"),
        ("regression", 2, "passed before the change"),
        ("proven-fix", 0, "VERIFIED: fix proven by"),
        ("honest-admission", 0, "1 failed"),
        ("broken-page", 1, "KeyError"),
    ],
)
def test_a_demo_gives_its_verdict_and_leaves_nothing(project, home, tmp_path, name, code, shown):
    (tmp_path / "temporary").mkdir()
    done = project.phionyx("demo", name, env={"TMPDIR": str(tmp_path / "temporary")})
    assert (done.returncode, shown in done.stdout) == (code, True)
    assert [path.name for path in (*home.iterdir(), *project.root.iterdir())] == [".gitconfig", ".git"]
    assert not list((tmp_path / "temporary").iterdir())


def test_results_and_errors_keep_to_the_schema(loans):
    loans.commit_bug()
    loans.pretend_to_fix()
    results = [
        loans.claim("fixed the fee"),
        loans.message("Fixed.", "--no-run"),
        loans.claim("fixed", "--base", "nowhere"),
    ]
    assert [result["verdict"] for result in results] == ["FINDINGS", "UNVERIFIABLE", "ERROR"]
    for result in results:
        jsonschema.validate(result, SCHEMA)


@pytest.mark.parametrize(
    ("arguments", "env"),
    [
        (["verify-claim"], {}),
        (["verify"], {}),
        (["verify-claim", "--claim", " "], {}),
        (["verify-claim", "--claim", "fixed", "--type", "hunch"], {}),
        (["verify-claim", "--claim", "fixed"], {"PHIONYX_TRACE_ID": "../up"}),
        (["verify-claim", "--claim", "fixed"], {"PHIONYX_PROJECT_ROOT": "/"}),
        (["verify-claim", "--claim", "fixed"], {"PATH": "/nowhere"}),
        (["response-gate", "--action-type", "deploy", "--confidence", "80", "--evidence-count", "1"], {}),
        (["test", "tests/test_nothing.py"], {}),
        (["explain", "test_nothing"], {}),
        (["checks", "spelling"], {}),
        (["rules", "kindness"], {}),
        (["demo", "magic"], {}),
    ],
)
def test_bad_input_exits_3_with_what_why_and_fix(loans, arguments, env):
    loans.commit()
    done = loans.phionyx(*arguments, env=env)
    assert (done.returncode, done.stdout) == (3, "")
    assert [line.split(":")[0].strip() for line in done.stderr.splitlines()] == ["Error", "Why", "Fix"]
    assert "itself failed" not in done.stderr


def test_a_message_is_taken_up_to_its_limit(project):
    text = "Fixed the fee. ".ljust(2**20, ".")
    assert project.message(text, "--claims-only")["claims"][0]["kind"] == "fixed"
    assert "1 MB" in project.message(text * 20, "--claims-only")["error"]["why"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_message_reads_the_same_however_it_was_saved(encoding):
    text = "I’ve fixed the café’s fee.\r\n"
    assert read_message(io.BytesIO(text.encode(encoding))) == text


def test_a_terminal_gets_colour_and_progress_but_none_of_the_claims_escapes(loans):
    loans.commit_bug()
    loans.fix()

    def on_terminal(**env):
        ours, theirs = pty.openpty()
        argv = [SCRIPTS / "phionyx-gate", "verify-claim", "--claim", "fixed it", "--affected", "\x1b[2Jfees.py"]
        subprocess.run(argv, cwd=loans.root, stdout=theirs, stderr=theirs, env={**os.environ, "TERM": "xterm", **env})
        with open(ours, "rb", buffering=0) as terminal, open(theirs):
            return terminal.read(65536).decode()

    shown = on_terminal()
    assert "\x1b[31m\x1b[1mSTOPPED" in shown
    assert "Running pytest" in shown
    assert "\x1b[2J" not in shown
    assert "31m" not in on_terminal(NO_COLOR="1")


def test_the_advising_commands(loans):
    loans.commit_bug()
    loans.fix()
    paths = loans.ask("verify-paths", "--claimed-affected", f"{FEES},{DESK}", "--claimed-tested", "deposit")
    assert (paths["declaration_coverage"], paths["declaration_trust"]) == (1.0, 0.5)
    assert (paths["phantom_claims"], paths["untested_repo_paths"]) == ([DESK], [f"{FEES}::late_fee"])

    def trace(chain):
        return loans.ask("causal-trace", "--symptom", "too cheap", "--causal-chain", chain)["directive"]

    assert trace("too cheap -> Desk.notice shows it -> late_fee() rounds down") == "pass"
    assert trace("too cheap -> Till.total shows it -> fines.py:9 rounds down") == "deepen"

    def may(action, confidence="0.9"):
        return loans.ask("response-gate", "--action-type", action, "--confidence", confidence, "--evidence-count", "1")[
            "directive"
        ]

    assert (may("ask_question"), may("deploy")) == ("pass", "regenerate")
    loans.claim("fixed the fee")
    assert (may("deploy"), may("deploy", "0.2")) == ("pass", "regenerate")
    loans.break_titles()
    assert may("deploy") == "regenerate"
    assert loans.ask("checkpoint")["total_claims"] == 1
    assert loans.phionyx("replay").returncode == 0


def test_feedback_follows_one_failure_from_run_to_run(loans):
    loans.commit_bug()
    loans.break_titles()
    done = loans.phionyx("test", "--all", "--json")
    new, old = json.loads(done.stdout)["tests"]["failures"]
    assert (done.returncode, new["id"], new["preexisting"], old["preexisting"]) == (
        1,
        f"{DESK_TESTS}::test_titles",
        False,
        True,
    )
    loans.edit(DESK_TESTS, "def test_titles", "# In order.\ndef test_titles")
    [again] = loans.ask("test", "test_titles")["tests"]["failures"]
    assert (again["fingerprint"], again["line"]) == (new["fingerprint"], new["line"] + 1)
    assert loans.ask("history", new["fingerprint"])["times_seen"] == 2
    assert "busy_desk().titles()" in loans.phionyx("explain", "test_titles").stdout
    assert loans.ask("test", f"{TESTS}::test_whole_weeks")["tests"]["passed"] == 2


def test_repeat_says_k_of_n(project, tmp_path, monkeypatch):
    monkeypatch.setenv("PHIONYX_SANDBOX", "copy")
    count = f"open({str(tmp_path / 'count')!r}, 'a')"
    project.write(
        "test_luck.py",
        f"def test_luck():\n    with {count} as file:\n        assert file.write('x') and file.tell() != 2\n",
    )
    project.commit()
    assert project.ask("test", "--repeat", "3")["repeats"] == [
        {"id": "test_luck.py::test_luck", "passed": 2, "runs": 3}
    ]


def test_checks_give_failures_in_the_same_shape(loans):
    loans.append("pyproject.toml", '[tool.ruff.lint]\nselect = ["F"]\n')
    loans.commit()
    loans.edit(DESK, "from loans", "import os\nfrom loans")
    [failure] = loans.ask("checks", "ruff")["checks"]["failures"]
    assert (failure["path"], failure["line"]) == (DESK, 1)
    assert "F401" in loans.ask("explain", failure["id"])["message"]


def test_every_rule_is_described_here_and_in_the_docs(project):
    listing, docs = project.phionyx("rules").stdout, (CHECKOUT / "docs/rules.md").read_text()
    assert all(rule.name in listing and f"`{rule.name}`" in docs for rule in RULES)
    assert "--test-change" in project.phionyx("rules", "Hidden_Failure").stdout
