"""Processes of the gate's that outlive the hook that started them. Each holds a lock for as long as it lives."""

import os
import sys

from phionyx_gate import files


def start(module: str, lock: int, *arguments: str) -> int:
    """Returns its id. It takes over the lock, whose descriptor is its last argument, so it counts as running now."""
    import subprocess

    quiet, command = subprocess.DEVNULL, [sys.executable, "-P", "-m", module, *arguments, str(lock)]
    try:
        return subprocess.Popen(
            command, stdin=quiet, stdout=quiet, stderr=quiet, pass_fds=[lock], start_new_session=True
        ).pid
    finally:
        os.close(lock)


def is_held(lock_file: str) -> bool:
    """Writes nothing."""
    try:
        probe = files.try_lock(lock_file, shared=True)
    except files.ABSENT:
        return False
    if probe is not None:
        os.close(probe)
    return probe is None
