"""One `judge.Judge` serves many calls, and nothing of one reaches the next."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from harness import ADD, SUM_CASES, needs

import judge


@pytest.fixture
def lasting(cli, monkeypatch):
    cli.write(SUM_CASES, "p")
    cli.write({"right.py": ADD, "wrong.py": "print(3)"})
    monkeypatch.chdir(cli.folder)
    with judge.Judge(jobs=2) as made:
        yield made


def family():
    return {process.pid for process in psutil.Process().children(recursive=True)}


def test_workers_last_until_it_is_closed(lasting):
    others = family()
    assert lasting.run("p", "right.py", jobs=1).passed
    own = family() - others
    assert lasting.run("p", "wrong.py", jobs=1).verdict == "WA"
    assert len(own) == 2 and own <= family()
    lasting.close()
    assert not own & family()


def test_settings_are_declared_once(cli, lasting):
    cli.write({"lib/adding.py": ADD, "s/my.py": "import adding"})
    with judge.Judge(include="lib", jobs=1) as including:
        assert including.grade("s", problem="p").passed
        assert not including.grade("s", problem="p", include=()).passed
        assert including.show("p").name == "p"
    with pytest.raises(TypeError, match="job"):
        judge.Judge(job=1)


def test_edits_reach_the_next_call(cli, lasting, monkeypatch):
    monkeypatch.setenv("JUDGE_LANGUAGES", str(cli.folder / "languages.yaml"))
    cli.write({"my.py": "import os; print(os.environ['SAID'])"})
    for status, said, verdict in (0, 3, "AC"), (1, 4, "WA"), (0, 3, "AC"):
        cli.write({"check.py": f"raise SystemExit({status})"})
        cli.write({"languages.yaml": f"python: {{environment: {{SAID: {said}}}}}"})
        assert lasting.run("p", "right.py", checker="check.py").verdict == verdict
        assert lasting.run("p", "my.py", cases="1").verdict == verdict


@needs("gcc")
@pytest.mark.slow
def test_an_edited_header_reaches_the_next_call(cli, lasting):
    cli.write({"my.c": '#include <stdio.h>\n#include "my.h"\nint main(void) { puts(SAID); }'})
    for said, verdict in (3, "AC"), (4, "WA"):
        cli.write({"my.h": f'#define SAID "{said}"'})
        assert lasting.run("p", "my.c", cases="1").verdict == verdict


def test_each_call_hides_its_own_paths(cli, lasting, monkeypatch):
    monkeypatch.setenv("JUDGE_LANGUAGES", str(cli.folder / "languages.yaml"))
    reader = f"open({str(cli.folder / 'open/class/other.py')!r})\n{ADD}"
    cli.write({"languages.yaml": f"python: {{reads: [{cli.folder}/open]}}"})
    cli.write({"open/class/other.py": ADD, "reader.py": reader})
    for _ in range(2):
        assert lasting.run("p", "reader.py").passed
        batch = lasting.grade("reader.py", "open/class", problem="p", cache=False)
        assert {each.solution: each.verdict for each in batch.results}["reader.py"] == "RE"


def test_errors_do_not_reach_the_next_call(cli, lasting, monkeypatch):
    class Interrupting(judge.Progress):
        def case_done(self, result):
            raise KeyboardInterrupt

    monkeypatch.setenv("JUDGE_CACHE_DIR", str(cli.folder / "cache"))
    others = family()
    with pytest.raises(judge.JudgeError):
        lasting.run("p", "missing.py")
    with pytest.raises(KeyboardInterrupt):
        lasting.run("p", "right.py", progress=Interrupting())
    assert lasting.run("p", "right.py").passed
    shutil.rmtree(cli.folder / "cache")
    assert lasting.run("p", "right.py").passed
    for launcher in psutil.Process().children():
        if launcher.pid not in others:
            launcher.kill()
            os.waitid(os.P_PID, launcher.pid, os.WEXITED | os.WNOWAIT)
    assert lasting.run("p", "right.py").passed


def test_calls_from_two_threads_leave_nothing_behind(cli, lasting):
    def call(number):
        cli.write({f"s/{number}.py": f"# {number}\n{ADD}" if number % 2 else f"print(3)  # {number}"})
        return lasting.run("p", f"s/{number}.py", jobs=1).verdict

    others, files = family(), psutil.Process().num_fds()
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(call, range(30))) == ["WA", "AC"] * 15
    own = family() - others
    assert len(own) <= 4 and psutil.Process().num_fds() <= files + 2
    assert max(psutil.Process(pid).num_fds() for pid in own) < 12


def test_every_report_can_be_had(cli, lasting):
    result = lasting.run("p", "wrong.py")
    assert "Wrong answer on 2" in judge.render(result)
    assert json.loads(judge.render(result, "json"))["results"][0]["verdict"] == "WA"
    cli.write({"class/s01/p.py": ADD})
    batch = lasting.grade("class", problem="p", for_students=True)
    for kind in ("text", "junit", "csv", "html"):
        assert "s01" in judge.render(batch, kind)
    assert json.loads(judge.render(batch, "gradescope"))["score"] == 100
    judge.write_feedback(batch, "pages")
    assert os.listdir("pages") == ["s01.html"]
    for kind in ("gradescope", "pdf"):
        with pytest.raises(judge.JudgeError):
            judge.render(result, kind)
