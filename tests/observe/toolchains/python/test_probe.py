"""What the probe reports of one run: refusals, coverage that is not wanted, and an interrupt."""

import socket

import pytest
from backends import ISOLATED, use_backend
from interpreters import PYTHONS, make_environment, use_libraries
from languages.toolchains import outcomes, result_of, run_suite

from phionyx_gate.model.runs import Lack
from phionyx_gate.observe.toolchains.protocol import Ending

REFUSED = """
    import asyncio, os, socket
    from unittest import mock

    import psycopg, pymysql, pytest, redis

    def connect():
        socket.create_connection(("localhost", PORT))

    @pytest.fixture(scope="session")
    def database():
        connect()

    def test_plain():
        connect()

    def test_fixture(database): ...

    def test_cached_fixture(database): ...

    def test_wrapped():
        try:
            connect()
        except OSError as error:
            raise RuntimeError("no database") from error

    def test_asyncio():
        asyncio.run(asyncio.open_connection("localhost", PORT))

    def test_write():
        open(os.path.expanduser("~/note"), "w")

    def test_socket():
        socket.socket(socket.AF_UNIX).connect("/run/loans-test/db.sock")

    def test_postgres():
        psycopg.connect("host=localhost port=PORT")

    def test_postgres_socket():
        psycopg.connect("host=/run/loans-test port=PORT")

    def test_redis():
        redis.Redis(port=PORT, retry=redis.retry.Retry(redis.backoff.NoBackoff(), 0)).ping()

    def test_mysql():
        pymysql.connect(host="127.0.0.1", port=PORT)

    def test_caught():
        with pytest.raises(OSError):
            connect()
        assert 1 == 2

    def test_words():
        assert "ok" == "[Errno 111] Connection refused", "Read-only file system"

    def test_told_to_fail():
        pytest.fail("Connection refused")

    def test_raised_by_hand():
        raise ConnectionRefusedError(111, "Connection refused")

    def test_mocked():
        mock.Mock(side_effect=psycopg.OperationalError("Connection refused"))()

    def test_own_socket(tmp_path):
        socket.socket(socket.AF_UNIX).connect(str(tmp_path / "own.sock"))

    def test_missing_file():
        open("/run/loans-test/settings")
    """


@pytest.mark.parametrize("backend", ISOLATED)
def test_only_the_exception_that_ended_a_test_is_a_refusal(project, home, monkeypatch, tmp_path, backend):
    use_backend(backend, monkeypatch, tmp_path)
    use_libraries(project)
    with socket.create_server(("127.0.0.1", 0)) as service:
        port = service.getsockname()[1]
        project.write("test_it.py", REFUSED.replace("PORT", str(port)))
        results = run_suite(project).results

    assert {result.outcome.value for result in results} == {"failed"}
    clients = ["plain", "fixture", "cached_fixture", "wrapped", "asyncio", "postgres", "redis", "mysql"]
    wanted = {**dict.fromkeys(clients, (Lack.CONNECTION, f"localhost:{port}")), "write": (Lack.WRITE, f"{home}/note")}
    if backend == "bubblewrap":  # Elsewhere /run is not emptied, so a socket that is missing there is really missing.
        wanted["socket"] = (Lack.SOCKET, "/run/loans-test/db.sock")
        wanted["postgres_socket"] = (Lack.SOCKET, f"/run/loans-test/.s.PGSQL.{port}")
    first = {result.id.partition("::test_")[2]: result.refusals[0] for result in results if result.refusals}
    assert {name: (refusal.lack, refusal.target) for name, refusal in first.items()} == wanted


WATCHED = """
    import sys, unittest

    from fees import fee

    def is_traced():
        return bool(sys.gettrace() or sys.getprofile())

    class Fees(unittest.TestCase):
        def test_a(self):
            assert fee() and not is_traced()

        def test_b(self):
            assert fee()
    """


@pytest.mark.parametrize("runner", ["pytest", *PYTHONS])
def test_tests_run_without_tracing_when_asked(project, runner):
    if runner != "pytest":
        make_environment(project, PYTHONS[runner])
    project.write("fees.py", "def fee():\n    return 70\n")
    project.write("test_it.py", WATCHED)

    some = run_suite(project, untraced=frozenset({"test_it.py::Fees::test_a"}))
    none = run_suite(project, trace=False)

    assert {*outcomes(some).values(), *outcomes(none).values()} == {"passed"}
    assert result_of(some, "test_a").coverage is None
    assert ("fees.py", 1) in result_of(some, "test_b").coverage
    assert [result.coverage for result in none.results] == [None, None]


def test_reading_a_functions_signature_is_not_entering_it(project):
    version = max(PYTHONS, key=lambda name: int(name[2:]) if name != "own" else 0)
    make_environment(project, PYTHONS[version])
    generic = "[T]" if version != "own" and int(version[2:]) >= 12 else ""
    project.write("fees.py", f"def fee{generic}(days: int):\n    return 70\n\nfee.__annotations__\n")
    project.write("test_it.py", "import fees, unittest\n\nclass It(unittest.TestCase):\n    def test(self): ...\n")
    report = run_suite(project)
    assert {line for path, line in report.startup | report.results[0].coverage if path == "fees.py"} == {0}


def test_a_fixture_that_an_untraced_test_set_up_counts_for_the_next(project):
    project.write("fees.py", "def fee():\n    return 70\n")
    project.write(
        "test_it.py",
        """
        import fees, pytest

        @pytest.fixture(scope="module")
        def fee():
            return fees.fee()

        def test_a(fee): ...

        def test_b(fee): ...
        """,
    )
    report = run_suite(project, untraced=frozenset({"test_it.py::test_a"}))
    assert ("fees.py", 1) in result_of(report, "test_b").coverage


@pytest.mark.parametrize("runner", ["pytest", "unittest"])
def test_results_so_far_survive_an_interrupt(project, runner):
    if runner == "unittest":
        make_environment(project)
    project.write(
        "test_it.py",
        """
        import os, signal, time, unittest

        class It(unittest.TestCase):
            def test_a(self): ...

            def test_b(self):
                # A shell that starts a job in the background has it ignore the signal.
                signal.signal(signal.SIGINT, signal.default_int_handler)
                os.kill(os.getpid(), signal.SIGINT)
                time.sleep(5)

            def test_c(self): ...
        """,
    )
    report = run_suite(project)
    assert report.ending is not Ending.COMPLETE
    assert outcomes(report) == {"test_it.py::It::test_a": "passed", "test_it.py::It::test_b": "failed"}


def test_each_class_answers_for_its_own_set_up_and_tear_down(project):
    make_environment(project)
    project.write(
        "test_it.py",
        """
        import unittest

        def case(**methods):
            return type(methods.pop("name"), (unittest.TestCase,), {"test": lambda self: None, **methods})

        def raising(error):
            def fixture(cls):
                raise error
            return classmethod(fixture)

        A = case(name="A", setUpClass=raising(KeyError()))
        B = case(name="B", setUpClass=raising(unittest.SkipTest()))
        C = case(name="C", tearDownClass=raising(KeyError()))
        D = case(name="D")
        """,
    )
    assert list(outcomes(run_suite(project)).values()) == ["failed", "skipped", "failed", "passed"]


@pytest.mark.parametrize("version", PYTHONS)
def test_a_memoised_function_counts_as_run_for_every_test(project, version):
    make_environment(project, PYTHONS[version])
    project.write("fees.py", "import functools\n\n@functools.lru_cache(None)\ndef fee():\n    return 70\n")
    project.write("test_it.py", WATCHED.replace(" and not is_traced()", ""))
    assert ("fees.py", 3) in run_suite(project).startup
