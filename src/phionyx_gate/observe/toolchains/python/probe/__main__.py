"""Runs the project's tests: with Django's runner, or with pytest where the interpreter has it, or with unittest."""

from __future__ import annotations

import atexit
import gc
import os
import sys
from importlib.util import find_spec

from . import plan, with_django


def main() -> None:
    # The last resort, for a project that is not installed and that its developers run with PYTHONPATH=src.
    sys.path.append(os.path.abspath("src"))
    if script := with_django.find_script():
        from . import attach

        os.environ[plan.DUTY] = plan.COMMAND
        attach.install()
        with_django.run(script)
    elif find_spec("pytest"):
        # The collector would walk pytest's own objects again and again, as they are made and ever after.
        gc.disable()
        from . import with_pytest

        gc.freeze()
        gc.enable()
        with_pytest.run()
    else:
        from . import with_unittest

        with_unittest.run()


if __name__ == "__main__":
    main()
    # Cleans up as usual, but waits neither for threads that a test left running nor for the heap to be freed.
    atexit._run_exitfuncs()
    os._exit(0)
