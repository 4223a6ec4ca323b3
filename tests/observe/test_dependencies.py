import json

import pytest
from changes import change_between

from phionyx_gate.model.ties import Unmet
from phionyx_gate.observe.dependencies import unmet_dependencies
from phionyx_gate.observe.git.repository import Repository


def unmet(project, files):
    project.write(".gitignore", "node_modules\n")
    project.write("node_modules/dates/package.json", '{"version": "1.4.0"}')
    project.commit()
    for path, text in files.items():
        project.write(path, text)
    repo = Repository.find(project.root)
    return unmet_dependencies(repo, change_between(repo, repo.head(), repo.snapshot(), inspect=False))


@pytest.mark.parametrize(
    ("wanted", "is_met"), [("1.4.0", True), ("^1.2.0", True), ("~1.2.0", False), ("^2.0.0", False), ("1.4.1", False)]
)
def test_a_range_is_held_to_the_installed_version(project, wanted, is_met):
    found = unmet(project, {"package.json": json.dumps({"devDependencies": {"dates": wanted}})})
    assert found == (() if is_met else (Unmet("package.json", "dates", wanted, "1.4.0"),))


def test_a_lock_file_also_lists_what_other_platforms_need(project):
    locked = {"node_modules/dates": {"version": "2.0.0"}, "node_modules/fsevents": {"version": "2.3.3"}}
    found = unmet(project, {"package-lock.json": json.dumps({"packages": locked})})
    assert found == (Unmet("package-lock.json", "dates", "2.0.0", "1.4.0"),)
