"""Finds the secrets that tests are handed, in the environment and in `.env` files, so that they can be masked."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from phionyx_gate import files, masking
from phionyx_gate.model.errors import GateError
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.observe.git.store import Store

SHORTEST = 8
_LONGEST_FILE = 2**18
_SECRET_NAME = re.compile(
    r"PASSW(OR)?D|PASSPHRASE|SECRET|TOKEN(?!IZ)|CREDENTIAL|(API|ACCESS|PRIVATE)KEY"
    r"|(^|_)(PASS|PW|KEYS?|AUTH|SALT|PAT|COOKIE|DSN|WEBHOOK)(_|$)|_PWD",
    re.I,
)
_NAMES_A_PLACE = re.compile(r"_(FILE|PATH|DIR|SOCK|HOST|NAME|USER|TYPE)$", re.I)
_PASSWORD_IN_URL = re.compile(r"://[^\s:/@]*:([^\s/]+)@")
_ENV_FILE = re.compile(r"\.env(rc|[.-].*)?|.*\.env|\.dev\.vars|\.flaskenv")
_ASSIGNMENT = r"""(?m)^[ \t]*(?:export +)?([\w.-]+)[ \t]*[=:][ \t]*(?:"([^"]*)"|'([^']*)'|(.*?)(?: #.*)?$)"""


def learn_secrets(repo: Repository) -> None:
    values = set()
    for name, value in (*os.environ.items(), *_local_settings(repo)):
        values.update(_PASSWORD_IN_URL.findall(value))
        if _SECRET_NAME.search(name) and not _NAMES_A_PLACE.search(name):
            values.update(value.splitlines())
    long_enough = {value.strip() for value in values if len(value.strip()) >= SHORTEST}
    masking.hide_values(str(repo.root), long_enough, partial(_is_committed, str(repo.root)))


def _is_committed(root: str, value: str) -> bool:
    """Not the working tree, into which the change under review may just have pasted it."""
    try:
        return bool(Store(root).read("grep", "-l", "-I", "-F", "-f", "-", "HEAD", stdin=os.fsencode(value)))
    except (GateError, OSError):
        return False


def _local_settings(repo: Repository) -> Iterator[tuple[str, str]]:
    for listed in repo.untracked:
        place = os.path.join(repo.root, listed)
        with suppress(OSError):
            # Git lists a folder of which it tracks nothing as one path.
            for path in [place + name for name in os.listdir(place)] if listed.endswith("/") else [place]:
                if _ENV_FILE.fullmatch(os.path.basename(path)) and os.path.isfile(path):
                    with open(path, "rb") as file:
                        rows = re.findall(_ASSIGNMENT, files.decode(file.read(_LONGEST_FILE)))
                    yield from ((name, "".join(value)) for name, *value in rows)
