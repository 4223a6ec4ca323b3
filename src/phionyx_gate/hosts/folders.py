"""The repositories that a hook event is about."""

from pathlib import Path

from phionyx_gate import places
from phionyx_gate.hosts.adapters.host import Host
from phionyx_gate.model.errors import GateError
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.sessions import moves, store


def repositories(host: Host) -> list[Repository]:
    """Several in an editor with several folders open, and none outside a repository."""
    found = (_repository(folder, host) for folder in host.folders())
    return list({repo.root: repo for repo in found if repo}.values())


def worked_in(repos: list[Repository], session_id: str) -> list[Repository]:
    """Those that a closing message is about: where the turn changed code, or failing that, what comes closest."""
    if len(repos) == 1:
        return repos
    work = {repo: _work_in(repo, session_id) for repo in repos}
    return [repo for repo, (code_in_turn, *_) in work.items() if code_in_turn] or [max(work, key=work.__getitem__)]


def _work_in(repo: Repository, session_id: str) -> tuple[bool, bool, bool]:
    """Whether the turn changed code, whether it changed anything, and whether the session changed code."""
    session, now = store.load(str(repo.root), session_id), repo.snapshot()
    turn, base = (session.turn, session.base) if session else (repo.head(), repo.head())
    return changes_code(repo, turn.tree, now), turn.tree != now, changes_code(repo, base.tree, now)


def changes_code(repo: Repository, old_tree: str, new_tree: str) -> bool:
    from phionyx_gate.model.change import FileKind
    from phionyx_gate.observe.kinds import kind_of

    return any(kind_of(edit.path) in (FileKind.SOURCE, FileKind.TEST) for edit in repo.diff(old_tree, new_tree))


def _repository(folder: str, host: Host) -> Repository | None:
    """The one around the agent, unless its shell has only strayed from the session's, as into a submodule."""
    here = _find(folder)
    if not host.project_folder() or (here and store.load(str(here.root), host.session_id())):
        return here
    project = _find(host.project_folder())
    if here and project and places.repository_of(str(here.root)) == places.repository_of(str(project.root)):
        return here
    return project or here


def _find(folder: str) -> Repository | None:
    try:
        return moves.repository_at(Path(folder))
    except GateError:
        # Outside a repository there is nothing to say. Inside one, git is missing or refuses it.
        place = Path(folder).absolute()
        if any((up / ".git").is_file() or (up / ".git/HEAD").exists() for up in (place, *place.parents)):
            raise
        return None
