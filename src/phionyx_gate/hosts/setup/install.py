"""`init` and its undoing. A file that cannot be changed is reported, and does not hold up the others."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from phionyx_gate.hosts.adapters.host import Host
from phionyx_gate.hosts.setup import settings
from phionyx_gate.hosts.setup.edits import Editor, Rewrite
from phionyx_gate.hosts.setup.git_hook import GitHook
from phionyx_gate.hosts.setup.hook_managers import managers
from phionyx_gate.hosts.setup.wiring import SettingsFile, files_of
from phionyx_gate.model.frozen import frozen
from phionyx_gate.observe.git.repository import Repository


@frozen
class LeftAlone:
    path: Path
    why: str


def install(repo: Repository, hosts: Iterable[type[Host]]) -> Iterator[Rewrite | LeftAlone]:
    editor, hook = Editor(repo.root), GitHook.of(repo)
    for file in (file for host in hosts for file in files_of(host, repo.root)):
        add = partial(settings.installed, file=file)
        yield _attempt(file.path, partial(editor.install, file.path, add, partial(_stripped, file)))
    yield _attempt(hook.path, partial(hook.install, editor))
    for manager in managers(repo.root):
        yield _attempt(manager.settings, partial(editor.install, *manager))


def uninstall(repo: Repository, hosts: Iterable[type[Host]], *, git_hook: bool) -> Iterator[Rewrite | LeftAlone]:
    editor, hook = Editor(repo.root), GitHook.of(repo)
    # The last first, so that a folder is empty by the time the file that it was made for goes.
    for file in (file for host in hosts for file in reversed(files_of(host, repo.root))):
        yield _attempt(file.path, partial(editor.remove, file.path, partial(_stripped, file)))
    if git_hook:
        yield _attempt(hook.path, partial(hook.remove, editor))
        for manager in managers(repo.root):
            yield _attempt(manager.settings, partial(editor.remove, manager.settings, manager.strip))


def _stripped(file: SettingsFile, text: str) -> str | None:
    rest = settings.removed(text, file)
    return None if rest != text and settings.is_empty(rest, file) else rest


def _attempt(path: Path, change: Callable[[], Rewrite]) -> Rewrite | LeftAlone:
    try:
        return change()
    except OSError as error:
        return LeftAlone(path, f"{error.filename or 'it'} cannot be written ({error.strerror})")
    except RecursionError:
        return LeftAlone(path, "it is nested too deeply")
    except ValueError as error:
        return LeftAlone(path, str(error))
