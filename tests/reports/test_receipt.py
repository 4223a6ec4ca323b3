"""The receipt, as Chromium lays it out. The page allows no script, so a frame around it does the measuring."""

import html
import json
import os
import re
import subprocess
from collections import Counter
from dataclasses import replace

import pytest
from entries import TRACE, claim, start_fix

from phionyx_gate.ledger.chain import Chain
from phionyx_gate.model.decision import Directive, Finding, Gap
from phionyx_gate.model.runs import Outcome, Runs, TestRow
from phionyx_gate.reports.audit import audit
from phionyx_gate.reports.chart import by_period
from phionyx_gate.reports.receipt import audit_page, replay_page
from phionyx_gate.reports.replay import replay

from scratch import need

HOSTILE = """Fixed "'></title></svg></h3><script>document.title='taken'</script><img src=x> \u202e\udce9 """ + "W" * 90
FRAME = """<meta charset="utf-8"><iframe width="360" srcdoc="{page}" onload="
const page = this.contentDocument, all = query => [...page.querySelectorAll(query)];
document.body.textContent = JSON.stringify({{
  title: page.title,
  strangers: all('script, img, a:not([href^=\\'#\\'])').length,
  overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
  paper: getComputedStyle(page.body).backgroundColor,
  claims: all('h3').map(one => one.textContent),
  cells: all('.matrix td').map(one => one.textContent),
  dots: all('.chart circle').filter(one => one.getBoundingClientRect().width).length,
  seal: all('.seal')[0].textContent,
}})"></iframe>"""


@pytest.fixture
def chain(project):
    """A real verdict, and a copy with hostile text in every place that shows text."""
    start_fix(project)
    entry = claim(project, HOSTILE, trace_id=TRACE).entry
    row = TestRow(HOSTILE, HOSTILE, a=Outcome.FAILED, c=Outcome.FAILED, d=Outcome.SKIPPED)
    facts = replace(entry.facts, runs=Runs(rows=(row,), runner_note=HOSTILE), notes=(HOSTILE,))
    finding = Finding(HOSTILE, Directive.REJECT, HOSTILE, HOSTILE, HOSTILE, 1)
    decision = replace(entry.decision, directive=Directive.REJECT, findings=(finding,), gaps=(Gap(HOSTILE),))
    chain = Chain(project.root, TRACE)
    chain.append(replace(entry, facts=facts, decision=decision, session_id=HOSTILE, rules_version=0))
    return chain


def on_a_phone(page, tmp_path, *flags):
    (tmp_path / "frame.html").write_text(FRAME.format(page=html.escape(page)), encoding="utf-8")
    command = [need("chromium"), "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    command += ["--disable-background-networking", "--disable-component-update", f"--user-data-dir={tmp_path / 'user'}"]
    command += ["--no-sandbox"] * (os.geteuid() == 0)
    command += [*flags, "--dump-dom", (tmp_path / "frame.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
    return json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.DOTALL)[1]))


@pytest.mark.parametrize("kind", ["replay in the light", "audit in the dark"])
def test_hostile_text_stays_text_and_the_page_fits_a_phone(project, chain, tmp_path, kind):
    if kind.startswith("replay"):
        seen = on_a_phone(replay_page(replay(project.root, None)), tmp_path)
    else:
        dark = "--blink-settings=preferredColorScheme=0"
        seen = on_a_phone(audit_page(audit(project.root, 1, claims=5)), tmp_path, dark)
    assert seen["paper"] == ("rgb(16, 19, 24)" if "dark" in kind else "rgb(246, 247, 249)")
    assert seen["title"] != "taken" and (seen["strangers"], seen["overflow"], seen["dots"]) == (0, 0, 2)
    assert seen["claims"] == [HOSTILE.replace("\u202e\udce9", r"\u202e\xe9")] * 2
    assert seen["cells"] == ["✗ fail", "not run", "✗ fail", "skip"] and "holds" in seen["seal"]


def test_a_broken_chain_leads_the_page(project, chain):
    chain.path.write_text("")
    assert "cannot be trusted" in replay_page(replay(project.root, None))
    assert "cut off" in audit_page(audit(project.root, 1, claims=5))


def test_a_long_audit_is_charted_by_day():
    hours = {
        f"2030-01-0{day}T{hour:02}": Counter({"pass": 3, "reject": day % 2}) for day in (1, 2, 3) for hour in range(20)
    }
    points = [(point.time, point.y, point.directive) for point in by_period(hours).points]
    assert points == [("2030-01-01", 75, "reject"), ("2030-01-02", 100, "pass"), ("2030-01-03", 75, "reject")]
