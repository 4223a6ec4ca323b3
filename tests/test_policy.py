import pytest
from hypothesis import given
from hypothesis import strategies as st

from phionyx_gate.model.decision import Assurance
from phionyx_gate.model.errors import GateError
from phionyx_gate.model.policy import Isolation, Mode, Severity
from phionyx_gate.policy import read_policy

RULES = {"stub": Severity.REGENERATE, "hidden-failure": Severity.REGENERATE, "gate-loosened": Severity.NOTE}
FULL = """\
mode = "monitor"
min_assurance = "proven"
timeout = 30
[thresholds]
claim_fixed = 0.7
[rules]
hidden-failure = "note"
[tests]
command = "make test"
paths = ["tests/unit"]
[checks]
lint = "ruff check ."
"""


def files(content, name="phionyx.toml"):
    return {name: content if isinstance(content, bytes) else content.encode()}


def committed(content, name="phionyx.toml"):
    return read_policy(files(content, name), files(content, name), RULES).policy


def test_the_defaults_need_no_file():
    policy = read_policy({}, {}, RULES).policy
    assert (policy.mode, policy.timeout, policy.network, policy.rules) == (Mode.ENFORCE, 120, False, {})
    assert (policy.thresholds["claim_fixed"], policy.weights["unit_test"]) == (0.6, 0.4)


def test_a_committed_policy_holds():
    policy = committed(FULL)
    assert (policy.mode, policy.min_assurance, policy.timeout) == (Mode.MONITOR, Assurance.PROVEN, 30)
    assert (policy.thresholds["claim_fixed"], policy.thresholds["deploy"]) == (0.7, 0.55)
    assert (policy.rules, policy.checks) == ({"hidden-failure": Severity.NOTE}, {"lint": "ruff check ."})
    assert (policy.test_command, policy.test_paths) == ("make test", ("tests/unit",))


@pytest.mark.parametrize(
    "saved",
    [
        FULL.encode("utf-8-sig"),
        FULL.encode("utf-16"),
        FULL.replace("\n", "\r\n"),
        FULL.replace(" ", "\xa0"),
        FULL.replace("monitor", "Monitor").replace("[rules]", "[Rules]").replace("timeout", "TIMEOUT"),
        FULL.replace("min_assurance", "min-assurance").replace("hidden-failure", "hidden_failure"),
        FULL.replace('["tests/unit"]', "'.\\tests\\unit\\'"),
        "[tool.phionyx]\n" + FULL.replace("\n[", "\n[tool.phionyx."),
    ],
)
def test_a_policy_reads_the_same_however_it_was_saved(saved):
    assert committed(saved) == committed(FULL)


def test_its_own_file_wins_over_pyproject():
    pyproject = files("[tool.phionyx]\ntimeout = 5\nnetwork = true", "pyproject.toml")
    assert read_policy(pyproject, pyproject, RULES).policy.timeout == 5
    both = pyproject | files("timeout = 7")
    policy = read_policy(both, both, RULES).policy
    assert (policy.timeout, policy.network) == (7, False)


def test_a_broken_pyproject_is_our_error_only_when_it_holds_our_table():
    assert committed('[project\ndependencies = ["phionyx-gate"]', "pyproject.toml").timeout == 120
    with pytest.raises(GateError, match=r"pyproject\.toml.*line 1"):
        committed("[project\n[tool.phionyx]", "pyproject.toml")


@pytest.mark.parametrize(
    ("content", "why", "fix"),
    [
        ("timout = 3", "unknown key `timout`", "`timeout`"),
        ('[rules]\nstubs = "off"', "unknown rule", "`rules.stub`"),
        ("[tests]\ntimeout = 3", "`tests.timeout`", "above the first table"),
        ("[threshold]\ndeploy = 0.9", "unknown key", "`thresholds.deploy`"),
        ("[weights]\nunit_test = 1", "unknown key", "Did you mean"),
        ('tests = "make"', "must be a table", "[tests]"),
        ('timeout = "30"', "`timeout` is '30'", "without quotes"),
        ("timeout = true", "is true", "seconds"),
        ("timeout = nan", "is nan", "seconds"),
        ("thresholds.deploy = 60", "is 60", "from 0 to 1"),
        ('rules.stub = "warn"', "is 'warn'", '"note"'),
        ('tests.junit = "../out.xml"', "tests.junit", "inside the project"),
        ('checks.types = ["mypy"]', "checks.types", "one string"),
        ("timeout = 1\nTimeout = 2", "twice", "Remove"),
        ("mode = “monitor”", "line 1", "straight quotes"),
        (b"# caf\xe9", "byte 5", "UTF-8"),
    ],
)
def test_a_fault_is_named_with_its_remedy(content, why, fix):
    with pytest.raises(GateError) as raised:
        read_policy({}, files(content), RULES)
    assert why in raised.value.why and fix in raised.value.fix


def test_an_uncommitted_edit_tightens_at_once_and_otherwise_waits():
    reading = read_policy({}, files(FULL), RULES)
    assert (reading.policy.min_assurance, reading.policy.thresholds["claim_fixed"]) == (Assurance.PROVEN, 0.7)
    assert (reading.policy.mode, reading.policy.rules, reading.policy.test_command) == (Mode.ENFORCE, {}, None)
    assert [detection.name for detection in reading.waiting] == ["mode", "rules.hidden-failure"]
    assert reading.pending == ("checks.lint", "tests.command", "tests.paths", "timeout")


@pytest.mark.parametrize("key", ["ask_for_proof", "read_prompts"])
def test_a_switch_goes_on_at_once_and_off_only_with_a_commit(key):
    on, off = files(f"{key} = true"), files(f"{key} = false")
    assert getattr(read_policy(off, on, RULES).policy, key) and getattr(read_policy(on, off, RULES).policy, key)


def test_deleting_the_policy_keeps_what_was_strict_and_drops_what_was_lax():
    reading = read_policy(files(FULL), {}, RULES)
    assert (reading.policy.mode, reading.policy.rules) == (Mode.ENFORCE, {})
    assert reading.policy.min_assurance is Assurance.PROVEN
    assert {detection.path for detection in reading.waiting} == {"phionyx.toml"}


def test_naming_a_rules_default_does_not_cap_it_before_a_commit():
    assert read_policy({}, files('rules.hidden-failure = "regenerate"'), RULES).policy.rules == {}


def test_mending_a_broken_base_unlocks_the_gate_and_loosens_nothing():
    policy = read_policy(files('timout = 3\nmin_assurance = "proven"'), files("timeout = 3"), RULES).policy
    assert (policy.min_assurance, policy.timeout) == (Assurance.PROVEN, 120)
    assert read_policy(files("[[["), files('mode = "monitor"'), RULES).policy.mode is Mode.ENFORCE


def test_the_users_own_file_sets_the_mode_except_in_ci(home, monkeypatch):
    (home / ".phionyx").mkdir()
    (home / ".phionyx/config.toml").write_text('mode = "monitor"')
    assert committed("").mode is Mode.MONITOR
    (home / ".phionyx/config.toml").write_text("network = true")
    with pytest.raises(GateError, match=r"config\.toml"):
        committed("")
    monkeypatch.setenv("CI", "true")
    assert committed("").mode is Mode.ENFORCE


def test_the_variable_turns_only_auto_into_a_copy(monkeypatch):
    monkeypatch.setenv("PHIONYX_SANDBOX", "Copy")
    assert (committed("").sandbox, committed('sandbox = "required"').sandbox) == (Isolation.COPY, Isolation.REQUIRED)
    monkeypatch.setenv("PHIONYX_SANDBOX", "off")
    with pytest.raises(GateError, match="PHIONYX_SANDBOX"):
        committed("")


def quoted(kind):
    return st.sampled_from([f'"{member}"' for member in kind])


POLICIES = st.fixed_dictionaries(
    {},
    optional={
        "mode": quoted(Mode),
        "min_assurance": quoted(Assurance),
        "sandbox": quoted(Isolation),
        "network": st.sampled_from(["true", "false"]),
        "timeout": st.integers(1, 300),
        "thresholds.deploy": st.floats(0, 1),
        "tests.command": quoted(["make", "true"]),
        **{f"rules.{name}": quoted(Severity) for name in RULES},
    },
).map(lambda settings: files("\n".join(f"{key} = {value}" for key, value in settings.items())))


@given(base=POLICIES, current=POLICIES)
def test_an_uncommitted_policy_only_tightens(base, current):
    before, after = read_policy(base, base, RULES).policy, read_policy(base, current, RULES).policy
    assert after.thresholds["deploy"] >= before.thresholds["deploy"]
    assert after.min_assurance.rank >= before.min_assurance.rank
    assert after.mode in (before.mode, Mode.ENFORCE)
    rank = list(Severity).index
    assert all(
        rank(after.rules.get(name, usual)) >= rank(before.rules.get(name, usual)) for name, usual in RULES.items()
    )
    assert all(getattr(after, key) == getattr(before, key) for key in ("sandbox", "network", "timeout", "test_command"))


@given(st.binary(max_size=30) | st.text('tests.rulechk=[]{}"1,\n ', max_size=30))
def test_any_file_is_read_or_refused_with_a_remedy(content):
    try:
        assert committed(content).thresholds
    except GateError as error:
        assert error.fix


@pytest.mark.parametrize("name", ["Phionyx.toml", "PHIONYX.TOML", ".phionyx.toml", "phionyx-gate.toml"])
def test_a_file_that_is_almost_named_right_is_not_passed_over(project, name):
    project.write(name, 'mode = "monitor"\n')
    done = project.phionyx("verify-claim", "--claim", "Fixed it", "--no-run")
    assert done.returncode == 3 and name in done.stderr and "Rename it to phionyx.toml" in done.stderr
