"""What a release wrote keeps opening. The samples are never regenerated, and their key signs nothing else."""

import json
import shutil
from pathlib import Path

import pytest

from phionyx_gate.ledger.chain import Chain
from phionyx_gate.model import codec
from phionyx_gate.model.record import Entry

TRACE = "trace-00000000000000f1"


@pytest.fixture(params=["format-1"])
def sample(request, project, home, monkeypatch):
    folder = Path(__file__).with_name(request.param)
    (home / ".phionyx/keys").mkdir(parents=True)
    shutil.copy(folder / "sample.key", home / ".phionyx/keys/signing.key")
    for name in (f"data/mcp_telemetry/{TRACE}.jsonl", "phionyx.toml"):
        project.write(name, (folder / Path(name).name).read_bytes())
    monkeypatch.setenv("PHIONYX_TRACE_ID", TRACE)
    return project


def test_every_stored_field_is_still_read(sample):
    lines = Chain(sample.root, TRACE).path.read_text().splitlines()
    entries = [json.loads(line)["profiles"]["claim_gate"]["entry"] for line in lines]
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
