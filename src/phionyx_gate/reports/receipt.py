"""Reports as pages: each one file that needs no script and no network, and whose policy forbids both."""

import base64
import hashlib
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from phionyx_gate import __version__, pictures
from phionyx_gate.decide.tests import Test, Tests
from phionyx_gate.model.phrasing import counted, shortened
from phionyx_gate.model.record import Entry
from phionyx_gate.reports import chart, wording
from phionyx_gate.reports.audit import Audit
from phionyx_gate.reports.backtest import Backtest
from phionyx_gate.reports.replay import Replay, Replayed
from phionyx_gate.reports.review import review, unreviewed
from phionyx_gate.reports.team_table import Team
from phionyx_gate.reports.text import plain

LONGEST_TEXT = 1000
Report = Replay | Audit | Team | Backtest


def page(report: Report) -> str:
    if isinstance(report, Backtest):
        return _environment().get_template("backtest.html").render(backtest=report)
    if isinstance(report, Replay):
        drift = chart.drift([step.record for step in report.steps if step.record.entry.call.is_verdict])
        latest = report.latest
        others = [step for step in reversed(report.steps) if step is not latest]
        return (
            _environment().get_template("replay.html").render(replay=report, drift=drift, latest=latest, others=others)
        )
    audit, team = (report.total.audit, report) if isinstance(report, Team) else (report, None)
    steps = [] if team else [Replayed(record) for record in reversed(audit.tally.latest)]
    template = _environment().get_template("audit.html")
    return template.render(audit=audit, team=team, chart=chart.outcomes_over_time(audit.tally.hours), steps=steps)


def _matrix(entry: Entry) -> list[Test]:
    """The tests behind a verdict: those that fail first, then the witnesses."""
    tests = Tests(entry.facts.latest_runs if entry.facts else None)
    witnesses = set(entry.decision.witnesses)
    return sorted(tests, key=lambda test: (test.row.failure is None, test.row.id not in witnesses))


def _picture(replay: Replay, digest: str) -> Markup:
    """As the source of an image. Empty when it is not kept."""
    content = pictures.load(str(replay.root), digest) if replay.root else b""
    return Markup("data:image/png;base64,{}").format(base64.b64encode(content).decode()) if content else Markup()


def _inert(value: object) -> object:
    """Escaping leaves direction marks and undecodable bytes alone, so each value is made plain before it."""
    return plain(shortened(value, LONGEST_TEXT)) if isinstance(value, str) and not isinstance(value, Markup) else value


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("phionyx_gate.reports"),
        autoescape=True,
        finalize=_inert,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    style = files("phionyx_gate.reports").joinpath("templates", "receipt.css").read_text("utf-8")
    style_hash = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    environment.globals.update(style=Markup(style), style_hash=style_hash, version=__version__)
    environment.globals.update(words=wording, matrix=_matrix, review=review, unreviewed=unreviewed, counted=counted)
    environment.globals.update(picture=_picture)
    return environment
