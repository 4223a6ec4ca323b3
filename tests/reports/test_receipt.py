"""The receipt, as Chromium lays it out. The page allows no script, so a frame around it does the measuring."""

import html
import json
import os
import re
import subprocess
from collections import Counter
from dataclasses import replace

import pytest
from entries import TRACE, claim, read, start_fix, verdict

from phionyx_gate.ledger.chain import Chain
from phionyx_gate.model.backtest import PastCommit, Trial
from phionyx_gate.model.decision import Checked, Directive, Finding, Gap, Standing
from phionyx_gate.model.runs import Outcome, Runs, TestRow
from phionyx_gate.reports import receipt
from phionyx_gate.reports.audit import audit
from phionyx_gate.reports.backtest import Backtest
from phionyx_gate.reports.chart import outcomes_over_time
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
  dots: all('.chart circle, .chart rect, .strip a').filter(one => one.getBoundingClientRect().width).length,
  seal: all('.seal, footer')[0].textContent,
}})"></iframe>"""


@pytest.fixture
def chain(project):
    """A real verdict, and a copy with hostile text in every place that shows text."""
    start_fix(project)
    entry = claim(project, HOSTILE, trace_id=TRACE).entry
    row = TestRow(HOSTILE, HOSTILE, old_on_old=Outcome.FAILED, old_on_new=Outcome.FAILED, new_on_new=Outcome.SKIPPED)
    facts = replace(entry.facts, runs=Runs(rows=(row,), runner_note=HOSTILE), notes=(HOSTILE,))
    finding = Finding(HOSTILE, Directive.REJECT, HOSTILE, HOSTILE, HOSTILE, 1)
    decision = replace(entry.decision, directive=Directive.REJECT, findings=(finding,), gaps=(Gap(HOSTILE),))
    decision = replace(decision, statements=(Checked("fixed", HOSTILE, Standing.FALSE, HOSTILE),), basis=HOSTILE)
    chain = Chain(project.root, TRACE)
    chain.append(replace(entry, facts=facts, decision=decision, session_id=HOSTILE, branch=HOSTILE, rules_version=0))
    return chain


def on_a_phone(page, tmp_path, *flags):
    (tmp_path / "frame.html").write_text(FRAME.format(page=html.escape(page)), encoding="utf-8")
    command = [need("chromium"), "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    command += ["--disable-background-networking", "--disable-component-update", f"--user-data-dir={tmp_path / 'user'}"]
    command += ["--no-sandbox"] * (os.geteuid() == 0)
    command += [*flags, "--dump-dom", (tmp_path / "frame.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
    return json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.DOTALL)[1]))


@pytest.mark.parametrize("kind", ["replay in the light", "audit in the dark", "backtest in the light"])
def test_hostile_text_stays_text_and_the_page_fits_a_phone(project, chain, tmp_path, kind):
    if kind.startswith("replay"):
        seen = on_a_phone(receipt.page(replay(project.root, None)), tmp_path)
    elif kind.startswith("backtest"):
        commit = PastCommit("c" * 40, "p" * 40, "t" * 40, "2030-01-01", HOSTILE)
        trials = tuple(Trial(commit, record.entry, 1) for record in reversed(read(chain)[0]))
        seen = on_a_phone(receipt.page(Backtest(project.root, trials)), tmp_path)
    else:
        dark = "--blink-settings=preferredColorScheme=0"
        seen = on_a_phone(receipt.page(audit(project.root, 1)), tmp_path, dark)
    assert seen["paper"] == ("rgb(16, 19, 24)" if "dark" in kind else "rgb(246, 247, 249)")
    assert seen["title"] != "taken" and (seen["strangers"], seen["overflow"], seen["dots"]) == (0, 0, 2)
    assert seen["claims"] == [HOSTILE.replace("\u202e\udce9", r"\u202e\xe9")] * 2
    assert seen["cells"] == ["✗ fail", "not run", "✗ fail", "skip"]
    assert ("Nothing was recorded" if "backtest" in kind else "holds") in seen["seal"]


def test_a_broken_chain_leads_the_page(project, chain):
    chain.path.write_text("")
    assert "cannot be trusted" in receipt.page(replay(project.root, None))
    assert "cut off" in receipt.page(audit(project.root, 1))


@pytest.mark.parametrize(
    ("last", "period", "first_shown"),
    [
        ("2030-01-01T20", "hour", "2030-01-01 00:00"),
        ("2030-01-31T00", "day", "2030-01-01"),
        ("2030-06-01T00", "week", "2029-12-31"),
    ],
)
def test_outcomes_are_stacked_in_periods_that_fit_the_span(last, period, first_shown):
    chart = outcomes_over_time({"2030-01-01T00": Counter(verified=3, stopped=1), last: Counter(unchecked=2)})
    assert (chart.period, chart.first, chart.top) == (period, first_shown, 4)
    stacked = [(block.outcome, block.y, block.height) for block in chart.blocks]
    assert stacked == [("stopped", 75, 25), ("verified", 0, 75), ("unchecked", 50, 50)]
    assert 0 < chart.blocks[0].x < chart.blocks[-1].x < 100 - chart.blocks[-1].width


def test_a_pass_without_proof_or_checklist_is_not_shown_as_verified(tmp_path):
    Chain(tmp_path, TRACE).append(verdict(score=0.15, threshold=0.6))
    page = receipt.page(replay(tmp_path, None)).partition("<body>")[2]
    assert 'Latest claim: <a class="unchecked"' in page and "without proof" in page
    assert not re.search(r'class="[^"]*(pass|verified)|0\.15', page)
