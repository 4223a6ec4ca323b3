"""Against the real `phionyx-mcp-server`, which `.ci/install-companion` puts in the folder COMPANION_PATH."""

import os
import sys

import pytest
from entries import TRACE

from phionyx_gate.reports.companion import envelope_chain

SEED = "07" * 32


@pytest.fixture
def companion(monkeypatch):
    if not os.environ.get("COMPANION_PATH"):
        (pytest.fail if os.environ.get("REQUIRE_TOOLS") else pytest.skip)("source .ci/install-companion first")
    monkeypatch.syspath_prepend(os.environ["COMPANION_PATH"])
    from phionyx_mcp_server import audit_chain

    return audit_chain


@pytest.fixture
def folder(companion, home):
    """Of a chain of three envelopes, written by the companion."""
    store, signer = companion.FilesystemEnvelopeStore(home / ".phionyx" / "mcp_audit"), companion.Ed25519Signer(SEED)
    for turn in range(3):
        call = companion.ToolCallContext(TRACE, turn, "list files", "test", *[None] * 7, "release", "allowed", [])
        envelope = companion.build_envelope(call, previous_hash=store.head(TRACE), server_version="0", signer=signer)
        store.append(TRACE, envelope)
    return home / ".phionyx" / "mcp_audit" / TRACE


@pytest.fixture
def trusted(companion, monkeypatch):
    monkeypatch.setenv("PHIONYX_MCP_VERIFY_KEY", companion.Ed25519Signer(SEED).public_key_hex)


def test_without_the_package_the_report_says_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "phionyx_mcp_server", None)
    assert envelope_chain(TRACE) == "phionyx-mcp-server not installed"


def test_an_empty_chain_is_neither_valid_nor_made(trusted, home):
    found = envelope_chain(TRACE)
    assert (found["count"], found["valid"]) == (0, None) and not (home / ".phionyx").exists()


def test_a_chain_is_valid_only_under_its_key(companion, folder, monkeypatch):
    head = companion.FilesystemEnvelopeStore(folder.parent).head(TRACE)
    assert envelope_chain(TRACE) == {"trace_id": TRACE, "count": 3, "head_hash": head, "valid": None, "broken_at": None}
    other, own = (companion.Ed25519Signer(seed).public_key_hex for seed in ("08" * 32, SEED))
    for key, valid in ((own, True), (other, False), ("nonsense", False)):
        monkeypatch.setenv("PHIONYX_MCP_VERIFY_KEY", key)
        assert envelope_chain(TRACE)["valid"] is valid


def test_its_root_can_be_elsewhere(folder, trusted, tmp_path, monkeypatch):
    monkeypatch.setenv("PHIONYX_MCP_AUDIT_ROOT", str(tmp_path))
    assert envelope_chain(TRACE)["count"] == 0


@pytest.mark.parametrize("damage", [lambda text: text.replace("allowed", "refused"), lambda text: text[:50]])
def test_damage_is_reported_not_raised(folder, trusted, damage):
    (folder / "000001.json").write_text(damage((folder / "000001.json").read_text()))
    found = envelope_chain(TRACE)
    assert (found["valid"], found["broken_at"]) == (False, 1)
