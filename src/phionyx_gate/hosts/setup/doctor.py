"""Tries each link between a repository and a verdict, and says how to mend those that fail."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from phionyx_gate.gate import Caller
from phionyx_gate.gate.context import Context
from phionyx_gate.hosts.adapters.host import Host, all_hosts
from phionyx_gate.hosts.setup import jsonc, trials
from phionyx_gate.hosts.setup.diagnosis import Diagnosis, Health
from phionyx_gate.hosts.setup.readiness import Readiness
from phionyx_gate.hosts.setup.wiring import files_of, is_in_use, title_of
from phionyx_gate.ledger.keys import Keyring, Signer
from phionyx_gate.model.errors import GateError
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.sessions import store

NO_HOOKS = (
    "it has no hooks, so the gate checks only when the agent calls it",
    "Should the server start outside the project, set PHIONYX_PROJECT_ROOT.",
)


def examine() -> Iterator[Diagnosis]:
    try:
        repo = Repository.find()
        repo.snapshot()
    except GateError as error:
        yield _failure("git", error)
        return
    yield Diagnosis("git", Health.OK, f"{repo.git('--version').decode().strip()} reads {repo.root}")
    yield from _tried("key", _key())
    yield from _tried("policy", _project())
    yield trials.git_hook(repo)
    yield from _hosts(repo)


def examine_tests() -> Iterator[Diagnosis]:
    """Only the sandbox, the suites and the application, for which it may propose keys."""
    yield from _tried("runner", _tests(propose=True))


def _project() -> Iterator[Diagnosis]:
    context = Context(Caller())
    yield Diagnosis("policy", Health.OK, f"{context.policy.mode} mode")
    yield from _tried("records", _records(context))
    yield from _tests(context)


def _tests(context: Context | None = None, *, propose: bool = False) -> Iterator[Diagnosis]:
    readiness = Readiness(context or Context(Caller()))
    yield from _tried("sandbox", readiness.sandbox())
    yield from _tried("runner", readiness.suites())
    yield from _tried("app", readiness.application(propose=propose))


def _tried(link: str, examination: Iterator[Diagnosis]) -> Iterator[Diagnosis]:
    try:
        yield from examination
    except GateError as error:
        yield _failure(link, error)
    except OSError as error:
        yield Diagnosis(link, Health.BROKEN, str(error), "Check the folder's permissions and its free space.")


def _failure(link: str, error: GateError) -> Diagnosis:
    return Diagnosis(link, Health.BROKEN, str(error), error.fix)


def _key() -> Iterator[Diagnosis]:
    signer = Signer()
    if not Keyring().signer_of("doctor", bytes.fromhex(signer.sign("doctor")), signer.public_key):
        raise GateError("The key's signatures do not verify", "it changed meanwhile", "Run `phionyx doctor` again.")
    yield Diagnosis("key", Health.OK, f"signs and verifies, as {signer.public_key}")


def _records(context: Context) -> Iterator[Diagnosis]:
    chain = context.chain
    tempfile.TemporaryFile(dir=next(folder for folder in chain.path.parents if os.path.lexists(folder))).close()
    if broken := chain.standing().broken:
        raise GateError("The chain is broken", broken.why, "The next verdict sets it aside and starts another.")
    yield Diagnosis("records", Health.OK, f"can be written to {chain.path.parent}")


def _hosts(repo: Repository) -> Iterator[Diagnosis]:
    root = repo.root
    for host in all_hosts():
        found = [diagnosis for file in files_of(host, root) for diagnosis in trials.host_file(host, file, root)]
        if any(diagnosis.detail != trials.NOT_SET_UP for diagnosis in found):
            yield from (*found, *_off_switch(host, root), *_caveats(host, root))
        elif is_in_use(host, root):
            yield Diagnosis(host.name, Health.NOTE, f"{title_of(host)} is in use without the gate", trials.remedy(host))


def _off_switch(host: type[Host], root: Path) -> Iterator[Diagnosis]:
    key, off, names = host.off_switch
    for path in (root / os.path.expanduser(name) for name in names.split()):
        if (value := jsonc.setting_at(path, *key.split("."))) is not None:
            if bool(value) is off:
                yield Diagnosis(host.name, Health.BROKEN, f"{path} turns all hooks off", f"Remove `{key}`.")
            return


def _caveats(host: type[Host], root: Path) -> list[Diagnosis]:
    """What keeps a host from running hooks that are in good order. Hosts say nothing of it."""
    has_run = any(session.host == host.name for session in store.all_sessions(str(root)))
    caveats = host.caveats if has_run else (host.first_run if host.hook_file else NO_HOOKS, *host.caveats)
    return [Diagnosis(host.name, Health.NOTE, *caveat) for caveat in caveats]
