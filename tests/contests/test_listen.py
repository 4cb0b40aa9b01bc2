import json
import random
import re
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import psutil
import pytest
from harness import ADD

from judge.api.listening import listen
from judge.contests.events import Arrival, Refusal
from judge.formats.loading import load_problem

TASK = {
    "name": "A. Sum of Two",
    "group": "Some Judge - Round 1",
    "url": "https://judge.example/1/A",
    "interactive": False,
    "memoryLimit": 512,
    "timeLimit": 1500,
    "tests": [{"input": "1 2\n", "output": "3\n"}, {"input": "20 22\n", "output": "42\n"}],
    "testType": "single",
    "input": {"type": "stdin"},
    "output": {"type": "stdout"},
    "languages": {"java": {"mainClass": "Main", "taskClass": "ASumOfTwo"}},
    "batch": {"id": "one", "size": 1},
}


def post(port, body, headers=None, method="POST"):
    """A header that is None is left out."""
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    usual = {"Host": f"localhost:{port}", "Content-Type": "application/json", "Content-Length": len(body)}
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.putrequest(method, "/", skip_host=True)
        for name, value in (usual | (headers or {})).items():
            if value is not None:
                connection.putheader(name, value)
        connection.endheaders(body)
        return connection.getresponse().status


@contextmanager
def command(cli, *args):
    with cli.start("listen", "--port", 0, *args, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, int(re.search(r"port (\d+)", process.stdout.readline())[1])
        finally:
            process.kill()


@pytest.fixture
def send(tmp_path, monkeypatch):
    """Posts to a listener of the test's own, and returns the status and what the listener made of it."""
    monkeypatch.chdir(tmp_path)
    with closing(listen(port=0)) as events:
        port = next(events).port

        def send(body, headers=None):
            return post(port, body, headers), next(events)

        send.port = port
        yield send


@pytest.mark.slow
def test_a_whole_contest_arrives_at_once_and_can_be_judged(cli):
    batch = {"batch": {"id": "round", "size": 12}}
    files = {"input": {"type": "file", "fileName": "b.in"}, "output": {"type": "file", "fileName": "b.out"}}
    tasks = [TASK | batch, TASK | batch | files | {"name": "B. Files"}]
    tasks += [TASK | batch | {"name": "C. Twin", "url": f"https://judge.example/{at}"} for at in range(10)]
    with command(cli, "--once") as (process, port), socket.create_connection(("127.0.0.1", port)):
        with ThreadPoolExecutor(12) as threads:
            assert set(threads.map(lambda task: post(port, task), tasks)) == {200}
        assert (process.wait(60), process.stderr.read()) == (0, "")
        shown = process.stdout.read()
    assert "a_sum_of_two  2 samples, 1.5 s, 512 MiB" in shown
    assert shown.count("added") == len(list((cli.folder / "problems").iterdir())) == 12
    cli.write(
        {"a.py": ADD, "b.py": "print(sum(map(int, open('b.in').read().split())), file=open('b.out', 'w'))"}
    )
    assert [cli.verdict("a_sum_of_two", "a.py"), cli.verdict("b_files", "b.py")] == ["AC", "AC"]


def test_it_goes_on_after_a_refusal_and_ends_quietly_on_ctrl_c(cli):
    with command(cli) as (process, port):
        assert post(port, TASK, {"Origin": "https://\x1b[2J.example"}) == 403
        assert post(port, b"", method="OPTIONS") == post(port, b"", method="GET") == 501
        assert post(port, TASK) == 200
        shown = "".join(process.stdout.readline() for _ in range(3))
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, "")
    assert "\\x1b[2J.example' is not a browser extension" in shown
    assert "added" in shown


def test_it_listens_on_loopback_only_and_names_a_port_that_is_taken(cli):
    with command(cli) as (process, port):
        assert [tuple(each.laddr) for each in psutil.Process(process.pid).net_connections()] == [
            ("127.0.0.1", port)
        ]
        assert "--port" in cli("listen", "--port", port, status=2).stderr
    assert "65535" in cli("listen", "--port", 70000, status=2).stderr
    assert "27121" in cli("listen", "--help").stdout


def test_only_an_extension_or_a_local_tool_may_post(send, tmp_path):
    refused = [
        (403, {"Origin": "https://judge.example"}),
        (403, {"Origin": f"http://localhost:{send.port}"}),
        (403, {"Origin": "null"}),
        (403, {"Origin": ""}),
        (403, {"Origin": "https://chrome-extension.example"}),
        (403, {"Host": "judge.example"}),
        (403, {"Host": "localhost.judge.example"}),
        (403, {"Host": "127.0.0.1.judge.example:80"}),
        (403, {"Host": None}),
        (415, {"Content-Type": "text/plain"}),
        (415, {"Content-Type": "text/plain; application/json"}),
        (415, {"Content-Type": None}),
    ]
    assert [(send(TASK, headers)[0], headers) for _, headers in refused] == refused
    assert [send(b"", {"Content-Length": length})[0] for length in (None, -1, "x", 2**24 + 1)] == [
        411
    ] * 3 + [413]
    assert not list(tmp_path.iterdir())
    for headers in (
        {"Origin": "chrome-extension://cjnmckjndlpiamhfimnnjmnckgghkjbl"},
        {"Origin": "moz-extension://0b5c7a52-4f0e-4d6c-9a51-0123456789ab"},
        {"Host": f"127.0.0.1:{send.port}", "Content-Type": "Application/JSON; charset=utf-8"},
        {"Host": f"[::1]:{send.port}"},
    ):
        assert send(TASK, headers)[0] == 200


def test_a_bad_post_is_refused_with_its_cause(send, tmp_path):
    for body, cause in (
        (b"{", "cannot be parsed"),
        (b"\xff\xfe\xfd", "cannot be parsed"),
        (b"[" * 100_000, "cannot be parsed"),
        (b"[" * 60 + b"]" * 60, "nested more than 50"),
        ([], "expected keys and values"),
        ({"tests": []}, "'name' is missing"),
        (TASK | {"tests": [{"input": "1"}]}, "tests #1: 'output' is missing"),
        (TASK | {"tests": TASK["tests"] * 501}, "more than 1,000 samples"),
        (TASK | {"timeLimit": "soon"}, "timeLimit: expected a number"),
        (TASK | {"memoryLimit": -1}, "memoryLimit: expected a number"),
        (TASK | {"output": {"type": "file", "fileName": "../x"}}, "plain file name"),
    ):
        status, event = send(body)
        assert (status, cause in event.reason) == (400, True), event
    assert not list(tmp_path.iterdir())


def test_names_stay_text(send, tmp_path):
    names = [
        "../../up",
        "/etc/x",
        ".git",
        "-rf",
        "null",
        "",
        "a: b\nchecker: x",
        "两数之和",
        "𠀀" * 300,
        "\ud800",
    ]
    randomness = random.Random(1)
    names += ["".join(randomness.choices("a/.\\\0\n\x1b'\"#:{*&! é\u2028\x85", k=8)) for _ in range(40)]
    for number, name in enumerate(names):
        status, event = send(TASK | {"name": name, "url": f"{name} {number}"})
        assert (status, len(event.problem.cases)) == (200, 2)
        assert re.fullmatch(r"problems/\w+", str(event.problem.folder))
        assert not name.isalpha() or event.problem.title == name
    assert [path.name for path in tmp_path.iterdir()] == ["problems"]
    assert load_problem("两数之和").title == "两数之和"


def test_nothing_is_ever_replaced(send, cli):
    cli.write({"problems/a_sum_of_two": "mine", "problems/a_sum_of_two_2/problem.yaml": "titel: mine"})
    (cli.folder / "problems/a_sum_of_two_3").symlink_to("nowhere")
    folder = send(TASK)[1].problem.folder
    assert folder.name == "a_sum_of_two_4"
    cli.write(
        {"cases/sample-1.out": "edited", "problem.yaml": (folder / "problem.yaml").read_text() + "oops: 1\n"},
        folder,
    )
    before = {path: path.read_bytes() for path in cli.folder.rglob("*") if path.is_file()}
    assert send(TASK)[1].problem is None
    assert {path: path.read_bytes() for path in cli.folder.rglob("*") if path.is_file()} == before


def test_what_the_samples_cannot_settle_is_said(send):
    def arrival(name, changes):
        return send(TASK | changes | {"name": name})[1]

    interactive = arrival("talk", {"interactive": True})
    assert (interactive.problem.cases, "interactor" in interactive.notes[0]) == ((), True)
    assert "checker: float" in arrival("real", {"tests": [{"input": "1\n", "output": "0.333333\n"}]}).notes[0]
    assert len(arrival("free", {"timeLimit": None, "memoryLimit": 0}).notes) == 2
    download = {"input": {"type": "regex", "pattern": ".*"}, "output": {"type": "file", "fileName": "o.txt"}}
    assert arrival("download", download).problem.files == (None, None)


def test_a_folder_that_cannot_be_made_is_reported_and_the_next_post_works(send, cli):
    cli.write({"problems": "a file"})
    status, event = send(TASK)
    assert (status, type(event), "problems" in event.reason) == (500, Refusal, True)
    (cli.folder / "problems").unlink()
    assert isinstance(send(TASK)[1], Arrival)


def test_a_task_without_samples_says_to_add_cases(send):
    _, arrival = send(TASK | {"tests": []})
    assert "Add cases" in arrival.notes[0]
