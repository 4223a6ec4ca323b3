"""The entry for the pre-commit framework, which takes every exit code but 0 for a refusal."""

import os
import subprocess
import sys
import sysconfig


def main() -> int:
    """Refuses only when check-gate does. Arguments such as `--strict` are passed on."""
    check_gate = os.path.join(sysconfig.get_path("scripts"), "phionyx-pipeline-check-gate")
    return int(subprocess.run([check_gate, "--mode", "pre-commit", *sys.argv[1:]]).returncode == 1)


if __name__ == "__main__":
    sys.exit(main())
