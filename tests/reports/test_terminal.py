import io

import pytest

from phionyx_gate.reports.terminal import show

LINE = [("STOPPED", "stopped"), ("", "note"), (": \x1b[2J", "")]


class Screen(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "variables", "outcome"),
    [
        (Screen, {}, "\x1b[31m\x1b[1mSTOPPED\x1b[0m"),
        (Screen, {"NO_COLOR": "1"}, "STOPPED"),
        (Screen, {"TERM": "dumb"}, "STOPPED"),
        (io.StringIO, {}, "STOPPED"),
    ],
)
def test_only_a_terminal_that_wants_colour_gets_it_and_never_from_the_text(monkeypatch, stream, variables, outcome):
    for name, value in {"NO_COLOR": "", "TERM": "xterm", **variables}.items():
        monkeypatch.setenv(name, value)
    show([LINE], shown := stream())
    assert shown.getvalue() == outcome + ": \\x1b[2J\n"
