"""Times commands side by side, and words the rows of the table."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

SCRIPTS = Path(sys.executable).parent
GATE = SCRIPTS / "phionyx-gate"

# A child starts with its parent's peak, so memory is read by a parent that has imported nothing.
_PEAK = """
import os, sys
quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
print(os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)[2].ru_maxrss)
"""


@dataclass(frozen=True)
class Command:
    folder: Path
    argv: Sequence[str | Path]
    expect: str = ""
    """What it must print. Otherwise a crash would be timed."""
    codes: tuple[int, ...] = (0,)
    stdin: str = ""

    def __call__(self) -> float:
        start = time.perf_counter()
        done = subprocess.run(self.argv, cwd=self.folder, input=self.stdin, capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if done.returncode not in self.codes or self.expect not in done.stdout:
            sys.exit(f"{self.argv} did not answer as expected:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
        return seconds

    def megabytes(self) -> float:
        argv = [sys.executable, "-S", "-c", _PEAK, *self.argv]
        done = subprocess.run(argv, cwd=self.folder, input=self.stdin, capture_output=True, text=True, check=True)
        return int(done.stdout) / (2**20 if sys.platform == "darwin" else 2**10)


@dataclass(frozen=True)
class Row:
    work: str
    seconds: float
    ratio: float
    against: str
    target: float | None = None
    megabytes: float | None = None

    def __str__(self) -> str:
        goal = "" if self.target is None else f"{self.target:g}" + ("" if self.ratio <= self.target else ", missed")
        took = f"{self.seconds * 1000:.0f} ms" if self.seconds < 1 else f"{self.seconds:.1f} s"
        memory = f"{self.megabytes:.0f} MB" if self.megabytes else ""
        return f"| {self.work} | {took} | {self.ratio:.2f} × {self.against} | {goal} | {memory} |"


def side_by_side(*works: Callable[[], float], rounds: int = 15, warm: bool = True) -> list[float]:
    """The median seconds of each, taken in turns so that the machine's moods fall on all alike."""
    times = [[work() for work in works] for _ in range(rounds + warm)]
    return [statistics.median(column) for column in zip(*times[warm:], strict=True)]


def bare_python() -> Command:
    return Command(Path(os.curdir), [sys.executable, "-c", "pass"])
