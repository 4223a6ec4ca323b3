import os
import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from phionyx_gate.ledger.traces import current_trace, new_trace
from phionyx_gate.model.errors import GateError


@pytest.fixture
def active(home):
    return home / ".phionyx" / "active_trace"


def test_gates_that_start_together_agree_on_one_new_trace(active):
    with ThreadPoolExecutor(8) as pool:
        (trace,) = set(pool.map(lambda _: current_trace(), range(8)))
    assert re.fullmatch("trace-[0-9a-f]{16}", trace) and active.read_text() == trace


def test_the_variable_comes_before_the_session_and_that_before_the_file(monkeypatch):
    started = new_trace()
    assert (current_trace(), current_trace("trace-session")) == (started, "trace-session")
    monkeypatch.setenv("PHIONYX_TRACE_ID", " trace-given\n")
    assert current_trace("trace-session") == "trace-given"


def test_only_looking_writes_nothing(active):
    assert current_trace(create=False).startswith("trace-")
    assert not active.parent.exists()


def test_only_an_idle_trace_is_renewed(active):
    first, long_ago = current_trace(), time.time() - 9 * 3600
    os.utime(active, (long_ago, long_ago))
    assert current_trace() == first
    assert current_trace(renew_idle=True) == first, "it has just been used"
    os.utime(active, (long_ago, long_ago))
    assert current_trace(renew_idle=True) == active.read_text() != first


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_file_is_read_as_people_save_it(tmp_path, monkeypatch, encoding):
    (tmp_path / "trace").write_bytes("trace-abc\r\n".encode(encoding))
    monkeypatch.setenv("PHIONYX_ACTIVE_TRACE_FILE", str(tmp_path / "trace"))
    assert current_trace() == "trace-abc"


@pytest.mark.parametrize("bad", ["../../x", "a/b", ".hidden", "-x", "a b", "é", "a" * 129])
def test_an_id_that_is_no_file_name_is_refused(monkeypatch, active, bad):
    new_trace()
    active.write_text(bad)
    with pytest.raises(GateError) as refused:
        current_trace()
    assert str(active) in refused.value.fix
    monkeypatch.setenv("PHIONYX_TRACE_ID", bad)
    with pytest.raises(GateError) as refused:
        current_trace()
    assert "PHIONYX_TRACE_ID" in refused.value.fix
