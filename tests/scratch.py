"""Real git repositories for tests, and the gate's commands run on them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

CHECKOUT = Path(__file__).parents[1]
SCRIPTS = Path(sys.executable).parent


def need(program):
    """The path of a program. Without it the test is skipped, except in CI, which installs them all."""
    found = shutil.which(program)
    if not found:
        (pytest.fail if os.environ.get("REQUIRE_TOOLS") else pytest.skip)(f"{program} is not installed")
    return found


class Project:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "-b", "main")

    def run(self, *argv, stdin="", folder="", env=None):
        return subprocess.run(
            [str(word) for word in argv],
            cwd=self.root / folder,
            env={**os.environ, **(env or {})},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=240,
        )

    def git(self, *args):
        done = self.run("git", *args)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def commit(self, message="Start"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def write(self, path, content):
        """Text is dedented; bytes are written as they are."""
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode())

    def append(self, path, text):
        self.write(path, (self.read(path) + dedent(text)).encode())

    def edit(self, path, old, new):
        text = self.read(path)
        assert old in text, f"{path} does not hold {old!r}"
        self.write(path, text.replace(old, new).encode())

    def remove(self, path):
        (self.root / path).unlink()

    def status(self):
        return self.git("status", "--porcelain", "-uall")

    def phionyx(self, *args, **options):
        return self.run(SCRIPTS / "phionyx-gate", *args, **options)

    def ask(self, *args, **options):
        """The JSON result of a command."""
        done = self.phionyx(*args, "--json", **options)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    def claim(self, text, *flags, **options):
        return self.ask("verify-claim", "--claim", text, *flags, **options)

    def message(self, text, *flags, **options):
        return self.ask("verify-message", *flags, stdin=text, **options)


def rules(result):
    return {finding["rule"] for finding in result["findings"]}
