"""A small library's loan desk, with a pytest suite: the project that the stories of whole verdicts are told on."""

from phionyx_gate import gate
from phionyx_gate.reports.verdict import result

FEES, DESK, TESTS, DESK_TESTS = "src/loans/fees.py", "src/loans/desk.py", "tests/test_fees.py", "tests/test_desk.py"
RIGHT, WRONG, STILL_WRONG = "(days + 6) // 7", "days // 7", "int(days / 7)"
BEGUN_WEEK = "def test_begun_week_counts():\n    assert late_fee(10) == 140\n"
FIXED = "fixed the late fee"

FILES = {
    ".gitignore": "__pycache__/\n",
    "pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["src"]\n',
    "README.md": "# loans\n",
    "src/loans/__init__.py": "",
    "src/loans/periods.json": '{"book": 28, "film": 7}\n',
    FEES: f"""
        import json
        from pathlib import Path

        WEEKLY = 70


        def late_fee(days):
            return WEEKLY * ({RIGHT})


        def period(kind):
            return json.loads(Path(__file__).with_name("periods.json").read_text())[kind]


        def deposit(price):
            return price // 2
        """,
    DESK: """
        from loans.fees import late_fee


        class Desk:
            def __init__(self):
                self.out = {}

            def lend(self, title, reader):
                if title in self.out:
                    raise LookupError(title)
                self.out[title] = reader

            def titles(self):
                return sorted(self.out)

            def notice(self, title, days):
                return f"{self.out[title]} owes {late_fee(days)} for {title}\\n"
        """,
    TESTS: f"""import pytest

from loans.fees import late_fee, period


@pytest.mark.parametrize("days, fee", [(0, 0), (14, 140)])
def test_whole_weeks(days, fee):
    assert late_fee(days) == fee


{BEGUN_WEEK}

def test_period():
    assert period("film") == 7
""",
    DESK_TESTS: """
        from pathlib import Path

        import pytest

        from loans.desk import Desk


        def busy_desk():
            desk = Desk()
            desk.lend("Walden", "reader 2")
            desk.lend("Emma", "reader 1")
            return desk


        def test_titles():
            assert busy_desk().titles() == ["Emma", "Walden"]


        def test_lent_once():
            with pytest.raises(LookupError):
                busy_desk().lend("Emma", "reader 3")


        def test_notice():
            assert busy_desk().notice("Emma", 7) == (Path(__file__).parent / "golden/notice.txt").read_text()
        """,
    "tests/golden/notice.txt": "reader 1 owes 70 for Emma\n",
}


class Loans:
    """Adds the usual moves, and verdicts in this process, to a `scratch.Project`."""

    def __init__(self, project):
        self._project = project
        for path, text in FILES.items():
            project.write(path, text)

    def __getattr__(self, name):
        return getattr(self._project, name)

    def commit_bug(self):
        self.edit(FEES, RIGHT, WRONG)
        self.commit()

    def fix(self):
        self.edit(FEES, WRONG, RIGHT)

    def pretend_to_fix(self):
        self.edit(FEES, WRONG, STILL_WRONG)

    def break_titles(self):
        self.edit(DESK, "sorted(", "list(")

    def declare(self, claim=FIXED, caller=None, **declared):
        return result(gate.verify_claim(claim, caller=caller or gate.Caller(self.root), **declared))

    def say(self, message, caller=None, **options):
        return result(gate.verify_message(message, caller=caller or gate.Caller(self.root), **options))


def found(result):
    """Each rule that spoke, with the worst that it asked for."""
    return {finding["rule"]: finding["directive"] for finding in reversed(result["findings"])}
