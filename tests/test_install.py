"""The package as users get it: outside the checkout, with its data, demos and hooks."""

import shutil
import subprocess
import sys
import zipfile

from scratch import CHECKOUT


def test_the_wheel_runs_without_the_checkout(loans, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path / "dist"]
    subprocess.run(build, cwd=CHECKOUT, check=True, capture_output=True)
    with zipfile.ZipFile(next((tmp_path / "dist").iterdir())) as wheel:
        wheel.extractall(tmp_path / "site")
    loans.commit_bug()
    loans.fix()

    def phionyx(*args):
        return loans.run(sys.executable, "-m", "phionyx_gate", *args, env={"PYTHONPATH": str(tmp_path / "site")})

    assert phionyx("demo", "broken-test-disabled").returncode == 2
    assert "proven" in phionyx("verify-claim", "--claim", "fixed the fee").stdout
    assert "<html" in phionyx("replay", "--format", "html").stdout
    assert phionyx("init", "--host", "claude").returncode == 0
    # Had the checkout's package answered, this would make no difference.
    shutil.rmtree(tmp_path / "site/phionyx_gate/shipped/demos")
    assert phionyx("demo").returncode == 3
