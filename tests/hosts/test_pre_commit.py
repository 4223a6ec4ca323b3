"""The real pre-commit framework, running the hook from a repository that holds this project."""

import os
import shutil
import sysconfig

from hosts.agent import start_with_bug

from scratch import CHECKOUT, Project, need


def test_the_framework_installs_the_hook_and_only_a_refusal_fails(project, tmp_path):
    need("hatchling")
    source = Project(tmp_path / "source")
    for name in ("src", "data", "demos", "hooks"):
        shutil.copytree(CHECKOUT / name, source.root / name, ignore=shutil.ignore_patterns("__pycache__", "mcp_*"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(CHECKOUT / name, source.root)
    config = f"repos:\n- repo: {source.root}\n  rev: {source.commit()}\n  hooks:\n  - id: phionyx-gate\n"
    project.write(".pre-commit-config.yaml", config)
    start_with_bug(project)

    # The framework builds and installs the project itself. Its dependencies are lent, so that no registry is needed.
    offline = {"PIP_NO_INDEX": "1", "PIP_NO_DEPS": "1", "PIP_NO_BUILD_ISOLATION": "0", "PIP_IGNORE_INSTALLED": "1"}
    lent = filter(None, (sysconfig.get_path("purelib"), os.environ.get("PYTHONPATH")))
    offline |= {"PYTHONPATH": os.pathsep.join(lent), "VIRTUALENV_NO_PERIODIC_UPDATE": "1"}
    installed = project.run(need("pre-commit"), "install", "--install-hooks", env=offline)
    assert installed.returncode == 0, installed.stdout

    project.append("rounding.py", "LIMIT = 1\n")
    done = project.run("git", "commit", "-am", "Nothing is known", env=offline)
    assert done.returncode == 0 and "warning" in done.stderr

    project.append("rounding.py", "LIMIT = 2\n")
    project.claim("Fixed the rounding", "--type", "none", "--no-run")
    done = project.run("git", "commit", "-am", "Rejected", env=offline)
    assert done.returncode == 1 and "refused" in done.stderr
