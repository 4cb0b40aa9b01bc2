"""What `judge run` shows, and how it takes bad usage."""

import json
import os
import pty
import re
import shlex
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from harness import ADD, COMMAND, ROOT, SUM_CASES, eventually, needs

import judge

HOSTILE = ROOT / "tests/data/verdicts/programs/WA__escapes_markup_html.py"


@pytest.fixture(autouse=True)
def problem(cli):
    cli.write(SUM_CASES, "p")
    cli.write({"my.py": ADD})


def on_terminal(cli, *args, **env):
    leader, follower = pty.openpty()
    environment = os.environ | {"TERM": "xterm-256color"} | env
    with subprocess.Popen(
        [*COMMAND, *args], cwd=cli.folder, stdout=follower, stderr=follower, env=environment
    ):
        os.close(follower)
        shown = b""
        with suppress(OSError):
            while data := os.read(leader, 1 << 16):
                shown += data
    os.close(leader)
    return shown.decode()


def test_the_student_s_first_run(cli):
    report = cli("run", "formula1", ROOT / "solutions/my.py", "--case=sample-*").stdout
    assert "Python · 5 s, 192 MiB" in report
    assert report.splitlines()[-1].startswith("✓ AC  Accepted · 2/2 passed")


def test_a_failure_is_explained_and_its_command_runs_that_case(cli):
    cli.write({"my wrong.py": "import sys; print('0 '); print('a hint', file=sys.stderr)"})
    report = cli("run", "formula1", "my wrong.py", "--case=sample-?", "--time-limit=3s", status=1).stdout
    for part in ("Wrong answer on sample-1", "│ 4 4", "│ **..", "██", "2↵", "0·↵", "│ a hint"):
        assert part in report
    again = shlex.split(re.search("run it alone: judge (.*)", report)[1])
    assert "0/1 passed" in cli(*again, status=1).stdout


@pytest.mark.slow
def test_it_stays_short_and_narrow(cli):
    cli.write(
        {
            f"{'long name ' * 9}{n}.{end}": "1 " * 9000 + "\n" * 99
            for n in range(200)
            for end in ("in", "out")
        },
        "big",
    )
    cli.write(
        {
            "wrong.py": "import sys; print('1 ' * 8999, 2); print('e' * 900, *range(99), sep='\\n', file=sys.stderr)"
        }
    )
    lines = cli("run", "big", "wrong.py", status=1).stdout.splitlines()
    assert len(lines) < 70
    assert max(len(line) for line in lines if "long name" not in line or "✗" in line) <= 80
    assert any("…" in line and "1·1·" in line and "2↵" in line for line in lines)
    assert len(cli("run", "big", "wrong.py", "--all", status=1).stdout.splitlines()) > 200


def test_a_terminal_gets_colour_unless_told_not_to(cli):
    assert "\x1b[32m" in on_terminal(cli, "run", "p", "my.py")
    assert not re.search(r"\x1b\[(\d;)?3\dm", on_terminal(cli, "run", "p", "my.py", NO_COLOR="1"))
    assert "\x1b" not in cli("run", "p", "my.py").stdout


def test_a_solution_s_text_stays_text(cli):
    shown = on_terminal(cli, "run", "p", HOSTILE)
    assert "\x1b[2J" not in shown
    assert r"\x1b[2J\x1b[32mlooks fine\r[/bold] [red]" in shown
    cli.write({"::error::x.py": "print('##[error]x')"})
    report = cli("run", "p", "::error::x.py", status=1).stdout
    assert not re.search(r"(?m)^\s*::|##\[", report)


def test_json_on_stdout_is_all_that_is_there(cli):
    done = cli("run", "p", "my.py", "--json", "-")
    document = json.loads(done.stdout)
    (result,) = document["results"]
    assert (document["format"], result["problem"], result["solution"], result["score"]) == (
        1,
        "p",
        "my.py",
        100,
    )
    assert list(result["cases"][0]) == ["name", "verdict", "time_s", "wall_s", "memory_bytes", "message"]
    assert "Accepted" in done.stderr


def test_fail_fast_stops_at_the_first_failure_in_order(cli):
    cli.write({f"{n}.{end}": f"{n}\n" for n in range(40) for end in ("in", "out")}, "q")
    cli.write({"wrong.py": "import time; n = int(input()); time.sleep(0.2 * (n == 3)); print(min(n, 2))"})
    result = cli.result("q", "wrong.py", "--fail-fast", "-j4")
    assert ([case["verdict"] for case in result["cases"]], result["skipped"]) == (
        ["AC", "AC", "AC", "WA"],
        36,
    )


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("run formla1 my.py", "Did you mean 'formula1'?"),
        ("run p nothing.py", "nothing.py: no such file"),
        ("run my.py p", "Name the problem first"),
        ("run p p/1.in", "unknown language"),
        ("run p my.py --language pyton", "Did you mean 'python'?"),
        ("run p my.py --case 7", "no case like '7'"),
        ("run p my.py --time-limit soon", "not a time"),
        ("run p my.py -j0", "not a whole number"),
        ("run p my.py --checker nearly", "--checker: unknown value"),
        ("run p my.py --json my.py", "would overwrite my.py"),
        ("run p my.py --json - --csv -", "the same place"),
        ("run p", "SOLUTION"),
        ("rnu", "Did you mean 'run'?"),
        ("show p --case 7", "no case like '7'"),
    ],
)
def test_bad_usage(cli, command, words):
    done = cli(*command.split(), status=2)
    assert (words in done.stderr, done.stderr.count("\n"), done.stdout) == (True, 1, "")


def test_show(cli):
    assert "Ural 1519" in cli("show", "formula1").stdout
    assert "│████· · │" in cli("show", "formula1", "--case", "sample-1").stdout
    assert json.loads(cli("show", "p", "--case=2", "--json").stdout)["cases"] == [
        {"name": "2", "input": "20 22\n", "answer": "42\n"}
    ]


def test_watch_runs_again_when_an_import_is_saved(cli):
    cli.write({"top.py": "import part", "part.py": "print(0)"})
    log = cli.folder / "log"
    with log.open("w") as out, cli.start("run", "p", "top.py", "--watch", stdout=out) as watching:
        try:
            eventually(lambda: "Watching" in log.read_text())
            cli.write({"part.py": ADD})
            eventually(lambda: log.read_text().count("Watching") == 2)
        finally:
            watching.send_signal(signal.SIGINT)
    assert (watching.returncode, re.findall(r"\d/2 passed", log.read_text())) == (
        130,
        ["0/2 passed", "2/2 passed"],
    )


@needs("bash")
@pytest.mark.parametrize(("line", "expected"), [("judge ru", "run"), ("judge run eat", "eat_trees")])
def test_completion(cli, line, expected):
    script = f"""eval "$(judge completion bash)"; COMP_LINE='{line}'; COMP_POINT={len(line)}
        $(complete -p judge | grep -o '_python[a-z_]*') judge 2>/dev/null; echo ${{COMPREPLY[@]}}"""
    path = f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-c", script],
        capture_output=True,
        text=True,
        cwd=cli.folder,
        env=os.environ | {"PATH": path},
    )
    assert done.stdout.split() == [expected]


def test_from_python(cli):
    result = judge.run(cli.folder / "p", cli.folder / "my.py", time_limit="500ms", cases="2")
    assert isinstance(result, judge.SolutionResult)
    assert (result.verdict, result.passed, result.limits.time_s) == (judge.Verdict.AC, True, 0.5)
    assert [case.name for case in result.cases] == ["2"]
    with pytest.raises(judge.JudgeError, match="no such file"):
        judge.run("formula1", cli.folder / "nothing.py")
