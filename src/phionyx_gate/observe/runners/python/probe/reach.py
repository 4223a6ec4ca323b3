"""Which of the project's functions run, and which of its files are opened."""

from __future__ import annotations

import contextlib
import gc
import os
import sys
from types import CodeType, FrameType
from typing import Any

from .plan import ORIGIN, ROOT, SCRATCH, inside

LOADED, AS_TEXT = 0, -1
_IS_FUNCTION = 0x1
_MONITORING: Any = getattr(sys, "monitoring", None)
_TOOL = 4


class Reach:
    def __init__(self) -> None:
        self.opaque = False
        """A program was started in a way that leaves the probe behind."""
        self.late: set[tuple[str, int]] = set()
        """Run by processes that outlive the test that started them, and so for any test."""
        self.strays: set[str] = set()
        """Files that came from the user's tree in place of the copy."""
        self._on = self._hooked = self._is_child = False
        self._codes: dict[int, CodeType] = {}
        self._opened: set[tuple[str, int]] = set()
        self._imported: set[str] = set()
        self._paths: dict[str, str | None] = {}
        self._log, self._log_read = os.environ.get("CLAIM_GATE_LOG") or os.path.join(SCRATCH, "children"), 0
        self._children: set[bytes] = set()
        self._tracer = self._make_tracer()

    def _make_tracer(self) -> Any:
        codes = self._codes

        def entered(frame: FrameType, event: str, arg: object) -> None:
            # By id, because hashing a code object is slow. Returning None turns off the events for lines.
            code = frame.f_code
            codes[id(code)] = code

        return entered

    def resume(self) -> None:
        if not self._hooked:
            self._hook()
        self._on = True
        if _MONITORING:
            _MONITORING.restart_events()
        elif sys.gettrace() is None:
            sys.settrace(self._tracer)

    def pause(self) -> None:
        self._on = False
        if not _MONITORING:
            if sys.gettrace() is self._tracer:
                sys.settrace(None)
            else:
                self.opaque = True

    def take(self) -> set[tuple[str, int]]:
        """What was reached since the last call."""
        codes = list(self._codes.copy().values())
        self._codes.clear()
        sites = {site for site in map(self.site_of, codes) if site} | self._opened | self._of_children()
        self._opened.clear()
        if _MONITORING and self._on:
            _MONITORING.restart_events()
        return sites

    def site_of(self, code: CodeType) -> tuple[str, int] | None:
        name = code.co_filename
        if name not in self._paths:
            self._paths[name] = None if name.startswith("<") else inside(name)
            if self._paths[name] is None and ROOT != ORIGIN and inside(name, ORIGIN):
                self.strays.add(name)
        path = self._paths[name]
        if path and code.co_name == "<module>":
            self._imported.add(path)
            return path, LOADED
        return (path, code.co_firstlineno) if path and code.co_flags & _IS_FUNCTION else None

    def imported_beside(self, file: str) -> bool:
        """Whether another module was imported since the last call. What it computed then serves every later test."""
        others = self._imported - {file}
        self._imported.clear()
        return bool(others)

    def memoised(self) -> set[tuple[str, int]]:
        import functools

        wrapper = type(functools.lru_cache(None)(len))
        used = (thing for thing in gc.get_objects() if type(thing) is wrapper and thing.cache_info().hits)
        codes = (getattr(getattr(thing, "__wrapped__", None), "__code__", None) for thing in used)
        return {site for site in (self.site_of(code) for code in codes if code) if site}

    def own_children(self) -> None:
        """Gives this process a log of its own, as each parallel worker needs."""
        self._log = os.environ["CLAIM_GATE_LOG"] = os.path.join(SCRATCH, f"children-{os.getpid()}")

    def report_to_parent(self) -> None:
        """A child may be killed at any moment, so it writes each site as it first meets it."""
        known: dict[int, CodeType] = {}

        def entered(frame: FrameType, event: str, arg: object) -> None:
            if id(frame.f_code) not in known:
                known[id(frame.f_code)] = frame.f_code
                self._write(self.site_of(frame.f_code))

        if sys.gettrace() is self._tracer:
            sys.settrace(None)
        self._is_child, self._tracer = True, entered
        self._write(("", LOADED))
        self.resume()

    def _write(self, site: tuple[str, int] | None) -> None:
        if site:
            with contextlib.suppress(OSError):
                log = _open(self._log, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
                _write(log, os.fsencode(f"{os.getpid()}\t{site[1]}\t{site[0]}\n"))
                _close(log)

    def _of_children(self) -> set[tuple[str, int]]:
        try:
            log = _open(self._log, os.O_RDONLY)
        except OSError:
            return set()
        data = _pread(log, 2**24, self._log_read).rpartition(b"\n")[0]
        _close(log)
        self._log_read += len(data) + bool(data)
        rows = [row for row in (line.split(b"\t") for line in data.split(b"\n")) if len(row) == 3]
        sites = [(row[0], (os.fsdecode(row[2]), int(row[1]))) for row in rows if row[2]]
        self.late.update(site for child, site in sites if child in self._children)
        self._children.update(row[0] for row in rows)
        return {site for _, site in sites}

    def _hook(self) -> None:
        self._hooked = True
        sys.addaudithook(self._audit)
        os.register_at_fork(after_in_child=self.report_to_parent)
        if _MONITORING:
            events = _MONITORING.events
            _MONITORING.use_tool_id(_TOOL, "claim gate")
            for event in (events.PY_START, events.PY_RESUME):
                _MONITORING.register_callback(_TOOL, event, self._started)
            _MONITORING.set_events(_TOOL, events.PY_START | events.PY_RESUME)
        else:
            import threading

            threading.settrace(lambda *event: self._tracer(*event))

    def _started(self, code: CodeType, offset: int) -> Any:
        if self._is_child:
            self._write(self.site_of(code))
        else:
            self._codes[id(code)] = code
        return _MONITORING.DISABLE

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if self._on and event in _WATCHED:
            # An exception here would come out of the test's own call.
            try:
                if event == "subprocess.Popen":
                    self._starts(args[1], args[3])
                elif isinstance(args[0], (str, bytes, os.PathLike)) and not _is_import(sys._getframe(1)):
                    self._opens(os.fsdecode(args[0]))
            except Exception:
                self.opaque = True

    def _opens(self, name: str) -> None:
        path = inside(name)
        if path:
            site = (path, AS_TEXT if path.endswith(".py") else LOADED)
            self._write(site) if self._is_child else self._opened.add(site)

    def _starts(self, argv: Any, env: Any) -> None:
        words = [os.fsdecode(word) for word in ([argv] if isinstance(argv, (str, bytes, os.PathLike)) else argv)]
        for word in " ".join(words).split():
            if not word.endswith(".py") and os.path.isfile(word):
                self._opens(word)
        variables = os.environ if env is None else env
        followed = "CLAIM_GATE_PROBE" in variables and _PROBE_FOLDER in str(variables.get("PYTHONPATH"))
        if not followed or ("python" in words[0] and {"-I", "-S", "-E"} & set(words[1:3])):
            self.opaque = True


def _is_import(frame: FrameType) -> bool:
    return frame.f_code.co_filename.startswith("<frozen importlib")


_WATCHED = frozenset({"open", "sqlite3.connect", "subprocess.Popen"})
_PROBE_FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
# Tests may patch the os module.
_open, _write, _pread, _close = os.open, os.write, os.pread, os.close

REACH = Reach()
