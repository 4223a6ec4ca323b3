"""Builds a long chain of real, signed records, and times the commands that must not mind its length.

python benchmarks/long_chain.py [--records 100000]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from phionyx_gate.ledger.chain import Chain

BATCH = 500
SCRIPTS = Path(sys.executable).parent
CLAIM = ["verify-claim", "--claim", "Fixed the total", "--type", "manual_repro", "--evidence", "ran it", "--no-run"]
CONSTANT = {
    "append": ["phionyx-gate", *CLAIM],
    "check-gate": ["phionyx-pipeline-check-gate"],
    "checkpoint": ["phionyx-gate", "checkpoint"],
}


def lengthen(root: Path, trace_id: str, records: int) -> None:
    """Repeats the trace's latest verdict until its chain has that many records. Uses this process's PHIONYX_HOME."""
    chain = Chain(root, trace_id)
    standing = chain.standing()
    if not standing.verdict:
        raise ValueError(f"{trace_id} has no verdict to repeat: verify one claim first")
    for done in range(standing.totals.calls, records, BATCH):
        chain.extend([standing.verdict.entry] * min(BATCH, records - done))


def measure(root: Path, command: list[str]) -> tuple[float, float]:
    """Seconds, and peak megabytes. A command that fails is not timed."""
    start, quiet = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen([SCRIPTS / command[0], *command[1:]], cwd=root, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def project(root: Path, records: int) -> Path:
    root.mkdir()
    (root / "cart.py").write_text("def total(prices):\n    return 0\n")
    for words in ("init -q", "add .", "-c user.name=Test -c user.email=test@example.test commit -qm Start"):
        subprocess.run(["git", *words.split()], cwd=root, check=True)
    (root / "cart.py").write_text("def total(prices):\n    return sum(prices)\n")
    subprocess.run(["git", "add", "."], cwd=root, check=True)
    measure(root, CONSTANT["append"])
    lengthen(root, os.environ["PHIONYX_TRACE_ID"], records)
    return root


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--records", type=int, default=100_000)
    records = parser.parse_args().records
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(PHIONYX_HOME=f"{folder}/home", PHIONYX_TRACE_ID="trace-long")
        short, tenth, long = (project(Path(folder, str(n)), n) for n in (1, records // 10, records))
        for name, command in CONSTANT.items():
            pairs = [(measure(short, command)[0], measure(long, command)[0]) for _ in range(21)]
            ratio = statistics.median(second / first for first, second in pairs)
            print(f"{name:<14}{ratio:.2f} times as long on {records:,} records as on a new chain")
        for words in (["verify-chain", "--trace", "trace-long"], ["audit"]):
            (few, _), (seconds, peak) = (measure(root, ["phionyx-gate", *words]) for root in (tenth, long))
            print(f"{words[0]:<14}{seconds:.1f} s, {seconds / few:.1f} times a tenth of the records, {peak:.0f} MB")


if __name__ == "__main__":
    main()
