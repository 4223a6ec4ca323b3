"""The application on one tree: whether it starts, and what each address gives."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from phionyx_gate.masking import mask
from phionyx_gate.model.app import PageFault, Visit
from phionyx_gate.model.decision import Gap
from phionyx_gate.model.phrasing import shortened
from phionyx_gate.model.runs import Failure, Outcome
from phionyx_gate.observe.app.launch import Seen, error_in, lack_of_browser, last_lines, launch, patience
from phionyx_gate.observe.matrix.executor import Executor, Role
from phionyx_gate.observe.matrix.obstacles import refusal
from phionyx_gate.observe.sandbox.workspace import Workspace
from phionyx_gate.observe.source.tree import Tree
from phionyx_gate.observe.toolchains.fingerprint import fingerprint, one_line
from phionyx_gate.observe.toolchains.folder import Folder
from phionyx_gate.observe.toolchains.javascript.installation import Installation
from phionyx_gate.observe.toolchains.protocol import Result, RunRequest, Site
from phionyx_gate.observe.toolchains.python.injection import Duty, plan_of, sites_of_command, with_probe
from phionyx_gate.observe.toolchains.search import holds_project
from phionyx_gate.observe.toolchains.table import shell_command

MOST_FAULTS = 10
LONGEST_MESSAGE = 400
_ORIGIN = re.compile(r"http://(?:localhost|127\.0\.0\.1|\[::1\]):\d+/|\?[tv]=\w+")


@dataclass
class Side:
    crash: Failure | None = None
    """Why it did not start."""
    hangs: bool = False
    """It neither listened nor ended."""
    seconds: float = 0.0
    """How long the start took."""
    is_cut_short: bool = False
    startup: frozenset[Site] = frozenset()
    visits: dict[str, Visit] = field(default_factory=dict)
    sites: dict[str, frozenset[Site]] = field(default_factory=dict)
    words: dict[str, frozenset[str]] = field(default_factory=dict)
    """What each page shows."""
    pictures: dict[str, bytes] = field(default_factory=dict)
    """By their hashes."""
    gaps: list[Gap] = field(default_factory=list)


def visit_side(executor: Executor, start: str, tree: str, role: Role, paths: Sequence[str]) -> Side:
    if not executor.left:
        return Side(is_cut_short=True)
    executor.progress(f"the application on the {'new' if role is Role.NEW_ON_NEW else 'old'} code")
    with executor.sandbox.workspace(tree, role.name.lower()) as workspace:
        plain = shell_command(workspace, start, executor.left)
        probed = with_probe(workspace, plain, Duty.REPRO, plan_of(RunRequest(plain.seconds)))
        ended, report = launch(workspace, replace(probed, argv=()), probed.argv[-1], patience(executor.seconds), paths)
        reader = _Reader(executor, workspace, Tree(executor.repo, tree))
        if workspace.gap:  # Setup failed, as it does on a migration that does not apply.
            reader.crashed(Folder(workspace).portable(workspace.gap.what), workspace.gap.what)
        elif report:
            reader.start(report[0])
        for number, (path, seen) in enumerate(zip(paths, report[1:], strict=False), 1):
            reader.visit(number, path, seen)
        if ended.code and not workspace.gap:
            what = f"The visit broke off: {Folder(workspace).last_words(mask(ended.output))}"
            reader.side.gaps.append(Gap(what, "Run `phionyx doctor`.", ours=True))
        return replace(reader.side, is_cut_short=ended.code is None)


class _Reader:
    def __init__(self, executor: Executor, workspace: Workspace, tree: Tree) -> None:
        self.side, self._sandbox, self._workspace, self._tree = Side(), executor.sandbox, workspace, tree

    def start(self, seen: Seen) -> None:
        self.side.seconds = seen["seconds"]
        if seen["up"]:
            # A template that is read before any request has not been rendered.
            self.side.startup = frozenset(it for it in sites_of_command(self._workspace, 0) if it[0].endswith(".py"))
        else:
            self.side.hangs = seen["code"] is None
            self.crashed(last_lines(self._workspace, seen), seen["output"])

    def crashed(self, message: str, output: str) -> None:
        if not self._is_hindered("The application", message, output):
            self.side.crash = self._printed(message, output)

    def visit(self, number: int, path: str, seen: Seen) -> None:
        faults = tuple(
            PageFault(**vars(self._failure(message, trace)), missed=tuple(map(mask, missed)))
            for message, trace, missed in seen.get("faults", ())[:MOST_FAULTS]
        )
        withheld = tuple(map(mask, seen.get("withheld", ())))
        visit = Visit(seen["status"], seen.get("redirected", False), faults=faults, withheld=withheld)
        said = error_in(self._workspace, seen["output"])
        if (visit.crashes or faults) and self._is_hindered(f"GET {path}", said, seen["output"]):
            return
        picture, digest = self._workspace.scratch / f"{number}.png", ""
        if "unopened" in seen:
            why = f" ({mask(seen['unopened'])})" if seen["unopened"] else ""
            self.side.gaps.append(Gap(f"No browser opened {path}{why}.", lack_of_browser(), ours=True))
        elif "withheld" in seen:
            digest = hashlib.sha256(content := picture.read_bytes()).hexdigest()
            self.side.pictures[digest], self.side.words[path] = content, frozenset(seen["words"])
        error = self._printed(said, seen["output"]) if said and (visit.crashes or faults) else None
        self.side.visits[path] = replace(visit, error=error, picture=digest)
        self.side.sites[path] = sites_of_command(self._workspace, number)

    def _printed(self, message: str, output: str) -> Failure:
        """Python ends its traceback with the place of the error, where others begin with it."""
        lines = output.split("\n")
        return self._failure(message, "\n".join(reversed(lines) if "Traceback (most" in output else lines))

    def _failure(self, message: str, trace: str) -> Failure:
        place = Folder(self._workspace).first_place(_ORIGIN.sub("", trace))
        said = one_line(mask(_ORIGIN.sub("", message)))
        return Failure(shortened(said, LONGEST_MESSAGE), fingerprint("", said), *(place or ()))

    def _is_hindered(self, subject: str, message: str, output: str) -> bool:
        """By the sandbox, or for want of a package that is declared. That is a gap, and says nothing of the code."""
        if refused := refusal(Result(subject, Outcome.FAILED, "", message=message, detail=mask(output)), self._sandbox):
            self.side.gaps.append(refused.gap)
            return True
        for folder in sorted(self._tree.folders_with(["package.json"])):
            installation = Installation(self._workspace.origin, folder)
            if holds_project(folder) and (package := installation.lacks(Folder(self._workspace), output)):
                what = f"{subject} needs {package}, which is not installed."
                self.side.gaps.append(Gap(what, installation.remedy(), ours=True))
                return True
        return False
