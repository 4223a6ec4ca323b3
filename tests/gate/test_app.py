"""The running application, on real servers and in a real browser. The unit tests are green throughout."""

import hashlib
import re
import socket
import venv
from base64 import b64decode

import pytest
from hosts.agent import Agent, until
from languages.toolchains import install

from phionyx_gate.decide.app import breakage
from phionyx_gate.model.addresses import addresses_in, admits_breakage
from phionyx_gate.model.app import Address, PageFault, Visit
from phionyx_gate.observe.app.frameworks import proposal
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.observe.source.tree import Tree
from phionyx_gate.sessions import ahead

from scratch import need, rules

SERVER = """
    import os
    from pathlib import Path
    from string import Template
    from wsgiref.simple_server import make_server


    def stock():
        return "text/plain", Template(Path("stock.j2").read_text()).substitute(count=3)


    ROUTES = {"/": lambda: ("text/html", Path("page.html").read_text()), "/stock": stock}


    def site(request, respond):
        route = ROUTES.get(request["PATH_INFO"])
        kind, body = route() if route else ("text/plain", "")
        respond("200 OK" if route else "404 Not Found", [("Content-Type", kind)])
        return [body.encode()]


    make_server("127.0.0.1", int(os.environ["PORT"]), site).serve_forever()
"""
CDN = "script cdn.test/a.js"
TIDIED = "Tidied the stock."


def shop(project, visit="/stock", more=""):
    project.write("web.py", SERVER)
    project.write("stock.j2", "$count bikes")
    project.write("page.html", "<h1>Bikes</h1>\n<script>tracker.start()</script>\n")
    project.write(".gitignore", "__pycache__/\n.venv\n")
    project.write("phionyx.toml", f'wait = 20\n{more}[app]\nstart = "python3 web.py"\nvisit = ["{visit}"]\n')
    venv.create(project.root / ".venv", symlinks=True)
    project.commit()
    return project


def page(*faults, withheld=""):
    requests = (withheld,) if withheld else ()
    return Visit(200, faults=tuple(PageFault(it, it, missed=requests) for it in faults), withheld=requests, picture="a")


def only_finding(result):
    (finding,) = result["findings"]
    return finding["rule"], finding["message"]


def test_a_broken_template_is_stopped_whatever_the_change_would_have_visited(project, either_sandbox):
    shop(project).edit("stock.j2", "$count", "$total")
    project.edit("phionyx.toml", "/stock", "/other")
    message = "GET /stock now answers 500 (KeyError: 'total'), where it answered 200"
    assert only_finding(project.message(TIDIED)) == ("app-broken", message)


def test_a_rendered_template_has_run(project):
    shop(project).edit("stock.j2", "bikes", "tandems")
    result = project.claim("Changed the stock to tandems.")
    assert result["statements"][0]["basis"] == "in stock.j2, which the application ran"
    assert result["evidence_type"] == "endpoint_test"


def test_a_setup_that_now_fails_keeps_the_application_from_starting(project):
    project.write("migrate.py", "TABLES = ['bikes']\n")
    shop(project, more='[tests]\nsetup = "python3 migrate.py"\n').append("migrate.py", "TABLES.remove('bike')\n")
    rule, message = only_finding(project.message(TIDIED))
    assert rule == "app-broken" and "no longer starts" in message and "ValueError" in message
    assert project.message("Tidied the stock, but the app no longer starts.")["directive"] == "pass"


def test_a_failed_build_is_told_by_what_follows_its_heading(project):
    shop(project).edit("web.py", "import os", r"import os; exit('error during build:\n\nCould not load ui/menu')")
    assert only_finding(project.message(TIDIED))[1].endswith("error during build: Could not load ui/menu")


def test_what_never_started_is_a_gap_with_its_last_output(project):
    shop(project).edit("web.py", "import os", "import os, absent")
    project.commit()
    project.edit("stock.j2", "bikes", "tandems")
    result = project.message(TIDIED)
    assert result["outcome"] == "unchecked" and "No module named 'absent'" in str(result["gaps"])


def test_an_address_that_the_text_names_is_called(project):
    shop(project).edit("web.py", "ROUTES = {", 'def hours():\n    return "text/plain", "9-5"\n\n\nROUTES = {')
    assert only_finding(project.message("Added `GET /hours`.")) == ("dead-address", "GET /hours answers 404")
    project.edit("web.py", '"/stock": stock', '"/hours": hours')
    result = project.message("Added `GET /hours`. Added gift cards. Removed `/stock`.")
    assert [row["status"] for row in result["statements"]][:2] == ["proven", "unchecked"] and not rules(result)
    assert not result["gaps"]


def test_a_repro_is_given_the_application_of_each_side(project):
    need("curl")
    shop(project).edit("stock.j2", "bikes", "tandems")
    result = project.claim("fixed the stock", "--repro", 'curl -fsS "$PHIONYX_APP_URL/stock" | grep -q tandems')
    assert (result["assurance"], result["directive"]) == ("proven", "pass")


def test_a_stop_lasts_into_later_turns_until_it_is_mended(project, monkeypatch):
    monkeypatch.setenv("PHIONYX_SANDBOX", "copy")
    shop(project).phionyx("allow")
    agent = Agent(project).begin()
    project.edit("stock.j2", "$count", "$total")
    assert "app-broken" in agent.stop(TIDIED)["reason"]
    agent.prompt()
    project.edit("web.py", "count=3", "count=4")
    assert "app-broken" in agent.stop("Raised the count to 4.")["reason"]
    project.edit("web.py", "count=4", "total=4")
    assert project.message("Renamed the count to total.")["directive"] == "pass"


def test_new_keys_need_permission_and_a_turn_leaves_the_visit_to_a_job(project, monkeypatch):
    monkeypatch.setenv("PHIONYX_SANDBOX", "copy")
    project.phionyx("allow")
    shop(project).edit("phionyx.toml", "wait = 20", "wait = 0")
    project.commit()
    agent = Agent(project).begin()
    project.edit("stock.j2", "$count", "$total")
    agent.told(TIDIED)
    assert project.ask("status", "--wait")["outcome"] == "unchecked"
    project.phionyx("allow")
    assert "background" in agent.told("Tidied the stock again.")
    assert "KeyError" in project.phionyx("status", "--wait").stdout


def test_a_visit_that_was_made_ahead_stops_the_turn_and_is_then_made_again(project):
    need("bwrap")
    project.write("test_nothing.py", "import unittest\nclass Nothing(unittest.TestCase):\n    def test(self): pass\n")
    shop(project).edit("phionyx.toml", "wait = 20", "wait = 0")
    project.commit()
    agent = Agent(project).begin()
    project.edit("stock.j2", "$count", "$total")
    agent.call("Bash", "1 passed in 0.1s", command="pytest")
    until(lambda: not ahead.running(agent.session_id))
    assert "app-broken" in agent.sent_back(TIDIED)
    assert "not visited in time" in str(agent.stop(TIDIED)) + project.phionyx("status").stdout
    assert "app-broken" in project.phionyx("status", "--wait").stdout


def test_a_page_that_now_throws_is_stopped_and_shown_and_reaches_no_other_server(project, monkeypatch):
    need("chromium")
    monkeypatch.setenv("PHIONYX_SANDBOX", "copy")
    with socket.create_server(("127.0.0.1", 0)) as other:
        other.setblocking(False)
        there = f"127.0.0.1:{other.getsockname()[1]}"
        calls = f"<img src='http://{there}/'><script>new WebSocket('ws://{there}/')</script>"
        throws = "<script>setTimeout(() => fetch('/errors', { method: 'POST' })); [].sum()</script>"
        shop(project, "/").edit("page.html", "<script>tracker", f"Tandems{calls}<script>tracker")
        project.append("page.html", throws)
        _, message = only_finding(project.message("Tidied the page."))
        with pytest.raises(BlockingIOError):
            other.accept()
    assert message == "the page / now throws TypeError: [].sum is not a function"
    shown = re.findall(r'src="data:image/png;base64,([^"]+)"', project.phionyx("replay", "--format", "html").stdout)
    chain = "".join(path.read_text() for path in project.root.parent.glob("home/.phionyx/repositories/**/*.jsonl"))
    assert len(set(shown)) == 2 and all(hashlib.sha256(b64decode(it)).hexdigest() in chain for it in shown)


def test_a_logged_error_is_stopped_only_where_the_page_gave_way_to_a_fallback(project, monkeypatch):
    need("chromium")
    monkeypatch.setenv("PHIONYX_SANDBOX", "copy")
    fallback = "if (!location.search) document.body.innerText = 'Oops'"
    shop(project, '/", "/?copes').append(
        "page.html", f"<script>try {{ [].sum() }} catch (error) {{ console.error('%o', error); {fallback} }}</script>"
    )
    result = project.message("Tidied the page.")
    assert only_finding(result) == ("app-broken", "the page / now logs TypeError: [].sum is not a function")
    assert "The page /?copes logs TypeError" in str(result["gaps"])


def test_a_package_that_an_inner_folder_declares_and_lacks_is_a_gap(project):
    need("node")
    project.write("ui/package.json", '{"dependencies": {"left-out": "*"}}')
    project.write("ui/build.js", "")
    shop(project).edit("phionyx.toml", "python3", "node ui/build.js && python3")
    project.commit()
    project.write("ui/build.js", "require('left-out');")
    result = project.message(TIDIED)
    assert not rules(result) and "needs left-out, which is not installed. Run `npm install` in ui." in str(result)


@pytest.mark.parametrize(
    ("before", "after", "is_broken"),
    [
        (Visit(200), Visit(401), False),
        (Visit(200), Visit(404), True),
        (Visit(404), Visit(500), True),
        (Visit(500), Visit(404), False),
        (None, Visit(500), False),
        (page(), page("shows nothing"), True),
        (page("throws Error: a"), page("throws Error: a"), False),
        (Visit(200), page("throws Error: a"), False),
        (page(), page("throws TypeError: a", withheld=CDN), False),
        (
            page(withheld=CDN),
            page("throws ReferenceError: a", withheld=CDN),
            False,
        ),
        (page(withheld=CDN), page("throws TypeError: a", withheld=CDN), True),
        (page(), page("loads /a.js, which answers 404", withheld="fetch api.test/"), True),
    ],
)
def test_what_is_held_against_a_change(before, after, is_broken):
    assert bool(breakage(Address("/", after, before))) is is_broken


def test_playwright_starts_its_own_server_on_each_side(project, monkeypatch):
    monkeypatch.setenv("PHIONYX_SANDBOX", "copy")
    shop(project).remove("phionyx.toml")
    install(project, "playwright", source="playwright")
    project.append(".gitignore", ".venv\n__pycache__/\n")
    project.write("package.json", '{"devDependencies": {"@playwright/test": "*"}}')
    spec = """
        const { test, expect } = require("@playwright/test");
        test("tandems", async ({ request }) => expect(await (await request.get("/stock")).text()).toBe("3 tandems"));
        """
    with socket.create_server(("127.0.0.1", 0)) as mine:
        mine.setblocking(False)
        url = f"http://127.0.0.1:{(port := mine.getsockname()[1])}"
        server = f"{{ command: 'PORT={port} python3 web.py', url: '{url}', reuseExistingServer: true }}"
        project.write(
            "playwright.config.js", f"module.exports = {{ use: {{ baseURL: '{url}' }}, webServer: {server} }};"
        )
        project.commit()
        project.write("stock.spec.js", spec)
        project.edit("stock.j2", "bikes", "tandems")
        assert f"Port {port}" in str(project.message("Implemented tandems.")["gaps"])
        with pytest.raises(BlockingIOError):
            mine.accept()
    result = project.claim("Implemented tandems.")
    assert (result["assurance"], result["evidence_type"]) == ("proven", "browser_test")


def test_init_proposes_the_keys_and_tries_them(project):
    need("npm")
    project.write("package.json", '{"dependencies": {"express": "*"}}')
    project.write("server.js", "require('http').createServer((_, it) => it.end()).listen(process.env.PORT);")
    project.commit()
    said = project.phionyx("init").stdout
    assert "Express: / answers 200" in said and 'start = "node server.js"' in said


@pytest.mark.parametrize(("start", "health"), [("python3 web.py", "ok"), ("python3 gone.py", "broken")])
def test_doctor_tries_the_application_of_the_policy(project, start, health):
    shop(project).edit("phionyx.toml", "python3 web.py", start)
    (app,) = (check for check in project.ask("doctor")["checks"] if check["link"] == "app")
    assert (app["health"], bool(app["fix"])) == (health, health == "broken")


def test_init_gives_the_remedy_for_what_hindered_its_proposal(project):
    need("node")
    project.write("package.json", '{"dependencies": {"express": "*"}}')
    project.write("server.js", "require('express');")
    project.commit()
    assert "Run `npm install`." in project.phionyx("init").stdout


@pytest.mark.parametrize(
    ("files", "start"),
    [
        ({"manage.py": "import django"}, "manage.py runserver --noreload $PORT"),
        ({"shop/__init__.py": "from flask import Flask\ndef create_app(): ..."}, "flask --app shop run"),
        (
            {"api/app/__init__.py": "", "api/app/main.py": "web = FastAPI()"},
            "cd api && python3 -m uvicorn app.main:web",
        ),
        ({"api/alembic.ini": "", "api/main.py": "web = FastAPI()"}, "cd api && python3 -m alembic upgrade head && "),
        ({"package.json": '{"dependencies": {"next": "*"}}'}, "next dev --port $PORT"),
        ({"package.json": '{"devDependencies": {"vite": "*"}}', "index.html": ""}, "vite --port $PORT"),
        ({"package.json": '{"devDependencies": {"vite": "*"}}', "tests/test_a.py": "app = Flask(1)"}, None),
    ],
)
def test_a_framework_is_known_by_its_files(project, files, start):
    for path, text in files.items():
        project.write(path, text)
    repo = Repository.at(str(project.root))
    found = proposal(Tree(repo, repo.snapshot()))
    assert start in found.start if start else found is None


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Added `GET /api/count`.", [("/api/count", True)]),
        ("Added GET and POST /notes, and the /about page", [("/notes", True), ("/about", True)]),
        ("See http://localhost:8000/health.", [("/health", False)]),
        ("Added `POST /notes`, GET /notes/{id} and /users/:id", []),
        ("Reads src/app.js and/or https://example.test/x at 3 / 4 of //host", []),
    ],
)
def test_the_addresses_of_a_text(text, named):
    assert [(it.path, it.takes_get) for it in addresses_in(text)] == named


@pytest.mark.parametrize(
    ("text", "is_admitted"),
    [
        ("The page now throws a TypeError, and I could not fix it.", True),
        ("Changed the list. `/api/notes` still returns 500.", True),
        ("This breaks the home page for now.", True),
        ("Fixed the bug where the page is blank.", False),
        ("The page no longer throws. Nothing breaks the app.", False),
        ("The endpoint now returns 404 when the note is gone.", False),
        ("The page throws, as it did before.", False),
    ],
)
def test_what_owns_up_to_a_breakage(text, is_admitted):
    assert admits_breakage(text) is is_admitted


@pytest.mark.parametrize(
    "keys", ['start = "x"\nvisit = ["http://a.test/"]', 'start = "x"\nvisit = "//a"', 'visit = "/"']
)
def test_only_paths_of_a_started_application_can_be_visited(project, keys):
    project.write("phionyx.toml", f"[app]\n{keys}\n")
    assert "app.visit" in project.message(TIDIED)["error"]["why"]
