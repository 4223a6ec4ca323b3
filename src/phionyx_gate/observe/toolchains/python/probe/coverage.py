"""Which of the project's functions run, and which of its files are opened."""

from __future__ import annotations

import gc
import os
import sys
import time
from collections.abc import Generator
from types import CodeType, FrameType
from typing import Any

from . import audit, children, installed
from .plan import ORIGIN, PROBE_FOLDER, ROOT, SCRATCH, TRACE, in_checkout, inside

LOADED, AS_TEXT = 0, -1
_IS_FUNCTION = 0x1
_SIGNATURES = ("__annotate__", "<generic parameters")
"""Python evaluates annotations and type parameters in functions of their own, at the line of the one they belong to."""
_MONITORING: Any = getattr(sys, "monitoring", None)
_TOOL = 4
_NO_INPUT = (ROOT, ORIGIN, os.path.dirname(SCRATCH), PROBE_FOLDER, sys.prefix, sys.base_prefix, "/usr", "/proc", "/sys")
_STARTED = time.time()


class Tracer:
    def __init__(self) -> None:
        self.opaque = False
        """Something ran that could not be followed."""
        self.strays: set[str] = set()
        """Files that came from the user's tree in place of the copy."""
        self._on = self._hooked = self._is_child = self._importing = False
        self._sites: set[tuple[str, int]] = set()
        self._on_import: dict[str, set[tuple[str, int]]] = {}
        self._met: dict[object, set[int] | None] = {}
        """By a module's file, the lines at which it has been entered. None for a module that is not the project's."""
        self._entered: list[set[int]] = []
        self._paths: dict[str, str | None] = {}
        lines_met, meet = self._met.get, self._meet

        def entered(frame: FrameType, event: str, arg: object) -> None:
            # This runs for every call. Reading `f_code` or calling `id` would run the audit hooks each time as well.
            lines = lines_met(frame.f_globals.get("__file__"), ())
            if lines is not None and frame.f_lineno not in lines:
                meet(frame)

        def profiled(frame: FrameType, event: str, arg: object) -> None:
            if event == "call":
                entered(frame, event, arg)

        self._tracer, self._profiler = entered, profiled

    def resume(self) -> None:
        if not TRACE:
            return
        if not self._hooked:
            self._hook()
        self._on = True
        if _MONITORING or sys.gettrace() is self._tracer:
            return
        if sys.gettrace() is None:
            sys.settrace(self._tracer)
        elif sys.getprofile() is None:
            # coverage.py has the one tracer. A profiler sees the same calls, more slowly.
            sys.setprofile(self._profiler)
            sys.modules["threading"].setprofile(self._profiler)

    def pause(self) -> None:
        if self._on and not _MONITORING:
            if sys.gettrace() is self._tracer:
                sys.settrace(None)
            elif sys.getprofile() is self._profiler:
                sys.setprofile(None)
            else:
                self.opaque = True
        self._on = False

    def around(self, on: bool = True) -> Generator[None, Any, None]:
        """The body of a pytest hook wrapper. Tracing slows every call, so it is on only around the project's code."""
        before = self._on
        self.resume() if on else self.pause()
        try:
            yield
        finally:
            self.resume() if before else self.pause()

    def take(self) -> set[tuple[str, int]]:
        """What was covered since the last call."""
        sites, self._sites = self._sites, set()
        self._forget()
        return sites.copy() | children.LOG.read()

    def take_lasting(self) -> dict[str, set[tuple[str, int]]]:
        """What serves later tests too: that run by each module's import, and under "" by processes that live on."""
        lasting, self._on_import = self._on_import, {}
        return {**lasting, "": children.LOG.take_late()}

    def ran_on_import(self, module: str) -> set[tuple[str, int]]:
        return self._on_import.get(module, set())

    def site_of(self, code: CodeType) -> tuple[str, int] | None:
        name = code.co_filename
        if name not in self._paths:
            self._paths[name] = None if name.startswith("<") else inside(name) or installed.source_of(name)
            if self._paths[name] is None and not name.startswith("<") and in_checkout(name):
                self.strays.add(name)
        path = self._paths[name]
        if path and code.co_name == "<module>":
            return path, LOADED
        is_function = code.co_flags & _IS_FUNCTION and not code.co_name.startswith(_SIGNATURES)
        return (path, code.co_firstlineno) if path and is_function else None

    def memoised(self) -> set[tuple[str, int]]:
        import functools

        sample = functools.lru_cache(None)(len)
        # Each memoised function holds the type of its statistics, and the collector finds them fastest by that.
        holders = gc.get_referrers(type(sample.cache_info()))
        used = (thing for thing in holders if type(thing) is type(sample) and thing.cache_info().hits)
        codes = (getattr(getattr(thing, "__wrapped__", None), "__code__", None) for thing in used)
        return {site for site in (self.site_of(code) for code in codes if code) if site}

    def report_to_parent(self) -> None:
        """A child may be killed at any moment, so it writes each site as it first meets it."""
        self._is_child = True
        self._forget()
        children.LOG.write(("", LOADED))
        self.resume()

    def _meet(self, frame: FrameType) -> None:
        code = frame.f_code
        site, file = self.site_of(code), code.co_filename
        if site and site[1] == LOADED and not self._is_child:
            # What has run already must be met again, should this import run it too.
            self._importing = True
            self._forget()
        if site:
            self._note(site, frame)
        # Generated code, such as a dataclass's, borrows a module's globals and has lines of its own.
        if file == frame.f_globals.get("__file__") or file.startswith("<frozen "):
            lines = self._met.setdefault(frame.f_globals.get("__file__", file), set() if self._paths[file] else None)
            if lines is not None and site and site[1] != LOADED:
                if not lines:
                    self._entered.append(lines)
                lines.add(frame.f_lineno)

    def _forget(self) -> None:
        while self._entered:
            self._entered.pop().clear()
        if _MONITORING and self._hooked:
            _MONITORING.restart_events()

    def _note(self, site: tuple[str, int], frame: FrameType | None) -> None:
        if self._is_child:
            children.LOG.write(site)
            return
        self._sites.add(site)
        while self._importing and frame:
            module = self.site_of(frame.f_code) if frame.f_code.co_name == "<module>" else None
            if module:
                self._on_import.setdefault(module[0], set()).add(site)
                return
            frame = frame.f_back
        self._importing = False

    def _hook(self) -> None:
        self._hooked = True
        audit.listen(self._audit, "open", "sqlite3.connect", "subprocess.Popen")
        os.register_at_fork(after_in_child=self.report_to_parent)
        if _MONITORING:
            events = _MONITORING.events
            _MONITORING.use_tool_id(_TOOL, "claim gate")
            for event in (events.PY_START, events.PY_RESUME):
                _MONITORING.register_callback(_TOOL, event, self._started)
            _MONITORING.set_events(_TOOL, events.PY_START | events.PY_RESUME)
        else:
            import threading

            if sys.gettrace() is None:
                threading.settrace(self._tracer)

    def _started(self, code: CodeType, offset: int) -> Any:
        if self.site_of(code):
            self._meet(sys._getframe(1))
        return _MONITORING.DISABLE

    def _audit(self, event: str, args: tuple[Any, ...], caller: FrameType) -> None:
        if self._on:
            # An exception here would come out of the test's own call.
            try:
                if event == "subprocess.Popen":
                    self._starts(args[1], args[3], caller)
                elif isinstance(args[0], (str, bytes, os.PathLike)) and not _is_loader(caller):
                    self._opens(os.fsdecode(args[0]), caller, reads=event != "open" or not args[2] & os.O_WRONLY)
            except Exception:
                self.opaque = True

    def _opens(self, name: str, caller: FrameType, reads: bool = True) -> None:
        path = inside(name)
        if path:
            self._note((path, AS_TEXT if path.endswith(".py") else LOADED), caller)
        elif reads and _is_users_input(os.path.abspath(name)):
            self._note((os.path.abspath(name), LOADED), caller)

    def _starts(self, argv: Any, env: Any, caller: FrameType) -> None:
        words = [os.fsdecode(word) for word in ([argv] if isinstance(argv, (str, bytes, os.PathLike)) else argv)]
        for word in " ".join(words).split():
            if not word.endswith(".py") and os.path.isfile(word):
                self._opens(word, caller)
        self.opaque |= not children.is_followed(words, os.environ if env is None else env)


def _is_users_input(path: str) -> bool:
    """A file outside the project that was there before the run, and is no part of Python or its packages."""
    if path.startswith(tuple(folder + os.sep for folder in _NO_INPUT)) or "-packages/" in path or path.endswith(".py"):
        return False
    return os.path.isfile(path) and os.stat(path).st_ctime < _STARTED


def _is_loader(frame: FrameType) -> bool:
    return frame.f_code.co_filename.startswith("<frozen importlib")


COVERAGE = Tracer()
