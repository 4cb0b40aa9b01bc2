"""The cache never changes a result."""

import json
import random
import shutil
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import pytest
from harness import ADD, SUM_CASES, needs

import judge
from judge.model.progress import Progress


def outcome(batch):
    return [
        (
            result.solution,
            result.verdict,
            result.score,
            [(case.name, case.verdict, case.message) for case in result.cases],
        )
        for result in batch.results
    ]


def graded(cli, *args, **settings):
    done = cli("grade", "s", "--problem", "./p", "--json", "-", *args, status=None, **settings)
    (result,) = json.loads(done.stdout)["results"]
    return result["verdict"], any(case.get("cached") for case in result["cases"])


VARIANTS = {
    "p/1.in": ["1 2\n", "2 2\n", "1 2\r\n"],
    "p/1.out": ["3\n", "4\n", "3"],
    "p/2.out": ["42\n", "3\n", "42.0\n"],
    "p/problem.yaml": [
        "",
        "checker: exact",
        "checker: {float: 0.1}",
        "checker: {program: c.py}",
        "limits: {output: 2b}",
    ],
    "p/c.py": ["import rule, sys; sys.exit(rule.status)", ""],
    "p/rule.py": ["status = 0", "status = 1"],
    "s/a.py": [ADD, "print(3)", "("],
    "s/b/main.py": ["import part", ADD],
    "s/b/part.py": [ADD, "print(4)"],
}


class Editor(Progress):
    """Edits the files at random, between one case and the next."""

    def __init__(self, cli, seed):
        super().__init__()
        self.cli, self.random = cli, random.Random(seed)

    def edit(self):
        name = self.random.choice(list(VARIANTS))
        self.cli.write({name: self.random.choice(VARIANTS[name]).encode()})

    def case_done(self, result):
        self.edit()


@pytest.mark.parametrize(
    "seed", [0, pytest.param(1, marks=pytest.mark.slow), pytest.param(2, marks=pytest.mark.slow)]
)
@pytest.mark.slow
def test_after_any_edits_a_cached_grade_equals_a_fresh_one(cli, monkeypatch, seed):
    cli.write(SUM_CASES, "p")
    cli.write({name: variants[0] for name, variants in VARIANTS.items()})
    monkeypatch.chdir(cli.folder)
    editor, hits = Editor(cli, seed), 0
    for _ in range(12):
        monkeypatch.setenv("JUDGE_CACHE_DIR", str(cli.folder / ".kept"))
        editor.edit()
        judge.grade("s", problem="./p", jobs=1, progress=editor)
        cached = judge.grade("s", problem="./p", jobs=1)
        hits += sum(case.cached for result in cached.results for case in result.cases)
        monkeypatch.setenv("JUDGE_CACHE_DIR", str(cli.folder / ".fresh"))
        assert outcome(cached) == outcome(judge.grade("s", problem="./p", jobs=1, cache=False))
    assert hits > 0


def test_a_case_that_is_edited_during_a_batch_and_then_restored(cli, monkeypatch):
    cli.write({"p/1.in": "1 2\n", "p/1.out": "3\n", "s/a.py": ADD + "#", "s/b.py": ADD, "s/c.py": "print(4)"})
    monkeypatch.chdir(cli.folder)
    monkeypatch.setenv("JUDGE_CACHE_DIR", str(cli.folder / ".cache"))

    class Spoiler(Progress):
        def case_done(self, result):
            cli.write({"p/1.out": "4\n"})

    during = judge.grade("s", problem="./p", jobs=1, progress=Spoiler())
    cli.write({"p/1.out": "3\n"})
    after = judge.grade("s", problem="./p")
    assert [result.verdict for result in during.results] == ["AC", "WA", "AC"]
    assert [result.verdict for result in after.results] == ["AC", "AC", "WA"]


def test_no_cache_replaces_what_is_kept(cli):
    """Unconfined, a solution can read what no key covers."""
    cli.write(
        {"p/1.in": "", "p/1.out": "3\n", "s/a.py": f"print(open({str(cli.folder / 'x')!r}).read())", "x": "3"}
    )
    assert graded(cli, "--no-sandbox") == ("AC", False)
    cli.write({"x": "4"})
    assert graded(cli, "--no-sandbox", "--no-cache") == ("WA", False)
    assert graded(cli, "--no-sandbox") == ("WA", True)


@pytest.mark.slow
@needs("gcc")
@pytest.mark.parametrize("how", ["reads", "unconfined"])
def test_an_edited_header_outside_the_solution_is_noticed(cli, how):
    library = cli.folder / "my lib"
    source = f'#include <stdio.h>\n#include "{library}/three.h"\nint main() {{ printf("%d", THREE); }}'
    cli.write({"p/1.in": "", "p/1.out": "3\n", "s/a.c": source, "c.yaml": f"c: {{reads: ['{library}']}}"})
    args, env = ([], {"JUDGE_LANGUAGES": "c.yaml"}) if how == "reads" else (["--no-sandbox"], {})
    assert graded(cli, *args, env=env) == ("CE", False)
    for value, verdict in (("(", "CE"), ("3", "AC"), ("4", "WA")):
        cli.write({"my lib/three.h": f"#define THREE {value}"})
        time.sleep(0.03)  # A header that may have changed during the build is not trusted.
        assert graded(cli, *args, env=env) == (verdict, False)
    assert graded(cli, *args, env=env) == ("WA", True)


@pytest.mark.slow
def test_an_edit_to_an_installed_package_or_to_the_judge_is_noticed(cli):
    venv = cli.folder / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    (packages,) = venv.glob("lib/python3.??/site-packages")
    shutil.copytree(
        Path(judge.__file__).parent, packages / "judge", ignore=shutil.ignore_patterns("problems")
    )
    cli.write(
        {"outer.pth": sysconfig.get_path("purelib"), "mine/__init__.py": "from .inner import three"}, packages
    )
    cli.write({"p/1.in": "", "p/1.out": "3\n", "s/a.py": "import mine; print(mine.three)"})

    def grade():
        command = [venv / "bin/python", "-m", "judge", "grade", "s", "--problem", "./p", "--json", "-"]
        (result,) = json.loads(subprocess.run(command, cwd=cli.folder, capture_output=True).stdout)["results"]
        return result["verdict"], result["cases"][0].get("cached", False)

    cli.write({"mine/inner.py": "three = 3"}, packages)
    assert [grade(), grade()] == [("AC", False), ("AC", True)]
    cli.write({"mine/inner.py": "three = 4"}, packages)
    assert grade() == ("WA", False)
    cli.write({"s/a.py": "print(3)"})
    assert [grade(), grade()] == [("AC", False), ("AC", True)]
    with (packages / "judge/checkers/comparisons.py").open("a") as code:
        code.write("# A mended comparison.\n")
    assert grade() == ("AC", False)
