import pytest

from phionyx_gate.model.errors import GateError
from phionyx_gate.model.facts import Commits
from phionyx_gate.observe.git.history import merge_base, observe_commits
from phionyx_gate.observe.git.repository import Repository


def test_work_goes_from_uncommitted_to_pushed(project, tmp_path):
    project.commit()
    repo = Repository.find(project.root)
    base = repo.head()
    project.write("a.py", "a = 1\n")
    tree = repo.snapshot()
    assert observe_commits(repo, base, tree, ["abc1234"]) == Commits(("abc1234",), uncommitted=("a.py",))
    commit = project.commit("Add a")
    assert observe_commits(repo, base, tree, [commit[:7].upper()]) == Commits(made=True)
    project.git("init", "-q", "--bare", str(tmp_path / "remote"))
    project.git("remote", "add", "origin", str(tmp_path / "remote"))
    project.git("push", "-q", "origin", "main")
    assert observe_commits(repo, base, tree, []).pushed
    project.commit("Later")
    assert not observe_commits(repo, base, tree, []).pushed
    assert observe_commits(repo, base, tree, [commit]).pushed


def test_the_merge_base_is_where_the_branch_left(project, tmp_path):
    fork = project.commit()
    project.git("branch", "topic")
    project.commit("On main")
    project.git("checkout", "-q", "topic")
    project.commit("On topic")
    assert merge_base(Repository.find(project.root), "main").commit == fork
    project.git("clone", "-q", "--depth=1", "--no-single-branch", project.root.as_uri(), str(tmp_path / "shallow"))
    with pytest.raises(GateError, match="shallow clone"):
        merge_base(Repository.find(tmp_path / "shallow"), "origin/main")
