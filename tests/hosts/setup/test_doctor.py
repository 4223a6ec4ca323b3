import shutil

import pytest
from hosts.agent import fix, start_with_bug


@pytest.fixture
def project(project):
    start_with_bug(project)
    return project


def links(result, health):
    return {check["link"]: check for check in result["checks"] if check["health"] == health}


def test_every_link_works_after_init_and_the_trials_leave_no_record(project):
    fix(project)
    project.phionyx("init", "--host", "codex")
    result = project.ask("doctor")
    assert links(result, "broken") == {}
    assert {"git", "key", "runner", "git hook", "codex hooks", "codex server"} <= set(links(result, "ok"))
    assert "2 passed" in links(result, "ok")["runner"]["detail"]
    assert any("/hooks" in check["fix"] for check in result["checks"])
    assert not (project.root / "data").exists()


def test_each_broken_link_comes_with_its_remedy(project, home):
    project.phionyx("init", "--host", "claude", "--host", "gemini")
    for link in (home / ".phionyx/bin").iterdir():
        link.unlink()
        link.symlink_to(shutil.which("false"))
    project.write(".claude/settings.local.json", '{"disableAllHooks": true}')
    project.write(".gemini/settings.json", "{")
    project.write("phionyx.toml", '[tests]\ncommand = "no-such-runner"\n')
    project.commit()
    result = project.ask("doctor", env={"PHIONYX_SIGNING_KEY": "short"})
    broken = links(result, "broken")
    assert set(broken) == {"key", "runner", "git hook", "claude", "claude hooks", "claude server", "gemini"}
    assert all(check["fix"] for check in broken.values())


def test_outside_a_repository(project):
    done = project.phionyx("doctor", folder="../home")
    assert done.returncode == 1 and "git init" in done.stdout
