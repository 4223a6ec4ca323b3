"""What a release wrote keeps opening. The samples are never regenerated, and their key signs nothing else."""

import json
import shutil
import time
from pathlib import Path

import pytest

from phionyx_gate import places
from phionyx_gate.gate.context import Caller, Context
from phionyx_gate.gate.jobs import LateResult
from phionyx_gate.ledger.chain import Chain
from phionyx_gate.ledger.lookup import chains_of
from phionyx_gate.ledger.overrules import overrules_of
from phionyx_gate.model import codec
from phionyx_gate.model.record import Call, Entry
from phionyx_gate.sessions import inbox, permission

TRACE = "trace-00000000000000f1"


def stored_entries(chain):
    return [json.loads(line)["profiles"]["claim_gate"]["entry"] for line in chain.read_text().splitlines()]


@pytest.fixture
def sample(project, home, monkeypatch):
    """Format 1: a chain in the project, with its key and policy."""
    folder = Path(__file__).with_name("format-1")
    (home / ".phionyx/keys").mkdir(parents=True)
    shutil.copy(folder / "sample.key", home / ".phionyx/keys/signing.key")
    for name in (f"data/mcp_telemetry/{TRACE}.jsonl", "phionyx.toml"):
        project.write(name, (folder / Path(name).name).read_bytes())
    monkeypatch.setenv("PHIONYX_TRACE_ID", TRACE)
    return project


def test_every_stored_field_is_still_read(sample):
    entries = stored_entries(Chain(sample.root, TRACE).path)
    assert len(entries) == 6
    assert [codec.encode(codec.decode(Entry, entry)) for entry in entries] == entries


def test_the_chain_replays_and_goes_on_under_its_key_and_policy(sample):
    shown = sample.phionyx("replay")
    assert (shown.returncode, "hidden-failure" in shown.stdout) == (0, True)
    sample.git("add", "phionyx.toml")
    sample.git("commit", "-qm", "Add the policy")
    assert sample.claim("fixed the fee", "--no-run")["threshold"] == 0.65
    assert sample.ask("report")["total_claims"] == 3
    assert sample.phionyx("verify-chain", "--trace", TRACE).returncode == 0


@pytest.fixture
def session(project, home, monkeypatch):
    """Format 2: a whole home in the middle of a session, and its project. Paths and the job's age are filled in."""
    folder = Path(__file__).with_name("format-2")
    monkeypatch.setenv("PHIONYX_SANDBOX", "copy")
    for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
        monkeypatch.setenv(name, "@0 +0000")
    layers = json.loads((folder / "project.json").read_text())
    for layer, message in (("committed", "Start"), ("settings", "Add the gate"), ("uncommitted", None)):
        for path, text in layers[layer].items():
            project.write(path, text.encode())
        if message:
            project.commit(message)

    root = str(project.root)
    blanks = {"@ROOT@": root, "@LABEL@": Path(places.state_folder(root)).name, "@NOW@": str(time.time_ns())}
    for stored in filter(Path.is_file, (folder / "home").rglob("*")):
        name, data = str(stored.relative_to(folder / "home")), stored.read_bytes()
        for blank, value in blanks.items():
            name, data = name.replace(blank, value), data.replace(blank.encode(), value.encode())
        project.write(home / ".phionyx" / name, data)
    return project


def test_the_archive_holds_each_kind_of_record_and_its_overrule(session):
    (chain,) = chains_of(session.root)
    entries = stored_entries(chain.archived.path)
    assert {entry["call"] for entry in entries} == set(Call) - {Call.LOST_WORK}
    assert [codec.encode(codec.decode(Entry, entry)) for entry in entries] == entries
    assert session.phionyx("replay").returncode == 0
    (overrule,) = overrules_of(session.root)
    catch = session.ask("audit", "--all", "--days", "100000")["catches"][0]
    assert (catch["next"], catch["record"]) == ("overruled", overrule.entry.overrule.record)


def test_the_session_goes_on_and_its_job_ends_under_the_stored_permission(session):
    context = Context(Caller(session.root, "sample-session"))
    assert permission.allowed(context.root, context.policy) and context.policy.test_setup == "true"
    assert context.activity.read == ("fees.py",)
    assert "notes.txt" in context.repo.entries(context.base.tree), "the base is only in the kept objects"
    (late,) = inbox.RESULTS.take("sample-session")
    assert codec.decode(LateResult, late).entry.is_stop
    finished = session.ask("status", "--wait")
    assert (finished["assurance"], finished["trace_id"], finished["jobs"]) == ("proven", context.trace_id, [])


def test_each_hosts_settings_and_the_git_hook_are_known_as_ours(session):
    assert session.phionyx("init", "--remove").returncode == 0
    kept = [path for path in session.git("ls-files").split() if (session.root / path).exists()]
    assert [path for path in kept if "phionyx" in session.read(path)] == []
    assert not (session.root / ".git/hooks/pre-commit").exists()
