"""A student's page and Gradescope's results, through the real command."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from fractions import Fraction

import pytest
from harness import ADD, ROOT, needs

from judge.classroom.feedback import class_feedback
from judge.model.cause import Cause
from judge.model.marks import Mark
from judge.model.results import BatchResult, CaseResult, Evidence
from judge.model.students import Attempt, Student
from judge.model.verdict import Verdict

MARKER = "zq7marker"
PROBLEM = {
    "problem.yaml": "groups: {sample: {points: 0}, rest: {cases: [a, z], points: 100, scoring: each}}\n",
    "a.in": "1 2\n",
    "a.out": "3\n",
    "z.in": "700 77\n",
    "z.out": "777\n",
    "sample-1.in": "20 22\n",
    "sample-1.out": "42\n",
    "sample-2.in": "5 6\n",
    "sample-2.out": "11\n",
}
# One secret case runs before the sample, and one after it.
ECHO = {
    **{f"{name}.in": f"{MARKER}{name}\n" for name in "az"},
    **{f"{name}.out": f"{MARKER}-answer\n" for name in "az"},
    "sample.in": "open\n",
    "sample.out": "open-answer\n",
}
CHECKER = """
    import sys
    given, output, answer = (open(name).read() for name in sys.argv[1:4])
    if output.startswith("crash"):
        raise ValueError(answer + given)
    print("accepted" if output.startswith("pass") else "refused", given, answer, file=sys.stderr)
    sys.exit(0 if output.startswith("pass") else 1)
"""
INTERACTOR = """
    import sys
    given = open(sys.argv[1]).read()
    print(given.strip(), flush=True)
    print("you said", input(), "to", given, file=sys.stderr)
    sys.exit(1)
"""
ROUTES = {
    "stdout/echo.py": "print(input())",
    "stderr/echo.py": "import sys; print(input(), file=sys.stderr)",
    "exception/echo.py": "raise ValueError(input())",
    "crash-after-output/echo.py": "print(input(), flush=True); 1 / 0",
    "thread/echo.py": "import threading; threading.Thread(target=lambda: int(input())).start()",
    "file-name/echo.py": "open(input(), 'w').close()",
    "refusal/echo.py": "try: open('FOLDER/' + input(), 'w')\nexcept OSError: pass",
    "only-secret/echo.py": "text = input(); print('open-answer' if text == 'open' else int(text))",
    "checker/checked.py": "print(input())",
    "checker-accepts/checked.py": "print('pass')",
    "checker-crashes/checked.py": "print('crash')",
    "dialogue/talk.py": "print(input())",
    "reader/echo.py": "try: print(open('FOLDER/problems/echo/a.in').read())\nexcept OSError: print(0)",
    "keeper/echo.py": """
        import builtins, os, tempfile
        text = input()
        builtins.kept = getattr(builtins, "kept", "") + text
        print(builtins.kept)
        for folder in (".", tempfile.gettempdir(), os.path.dirname(__file__)):
            try:
                with open(os.path.join(folder, "kept"), "a+") as file:
                    file.write(text)
                    file.seek(0)
                    print(file.read())
            except OSError:
                pass
    """,
}


def text_of(page):
    return " ".join(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", " ", page).split())


def pages_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*.html")}


@pytest.mark.slow
@needs("gcc")
def test_no_route_leads_from_a_secret_case_to_a_student(cli):
    cli.write(ECHO, "problems/echo")
    cli.write(ECHO | {"checker.py": CHECKER}, "problems/checked")
    cli.write(ECHO | {"interactor.py": INTERACTOR}, "problems/talk")
    programs = ROUTES | {"compiler/echo.c": '#include "FOLDER/problems/echo/a.in"\n'}
    cli.write(
        {f"by-{name}": code.replace("FOLDER", str(cli.folder)) for name, code in programs.items()}, "class"
    )
    cli.write({"hw.yaml": "problems: {echo: 100, checked: 100, talk: 100}\n"})
    options = ["--assignment=hw.yaml", "--explain"]
    cli("grade", "class", *options, "--feedback=out", "--json=all.json", status=2)

    # The teacher's report has the marker, so the routes are real.
    results = json.loads((cli.folder / "all.json").read_text())["results"]
    assert [each["author"] for each in results if MARKER not in json.dumps(each)] == ["by-compiler"]
    pages = pages_in(cli.folder / "out")
    assert len(pages) == len(programs)
    for name, page in pages.items():
        assert MARKER not in page, name
        assert set(re.findall(r"\bby-[a-z-]+", text_of(page))) == {name.removesuffix(".html")}
    assert "ValueError: open" in pages["by-exception.html"] and "Cause" in pages["by-exception.html"]
    assert "ValueError" not in pages["by-only-secret.html"] + pages["by-checker-crashes.html"]
    assert "you open" in text_of(pages["by-dialogue.html"])

    for name in ("exception", "only-secret", "checker-crashes", "dialogue", "file-name"):
        done = cli("grade", f"class/by-{name}", *options, "--gradescope", "-", status=None)
        assert json.loads(done.stdout)["tests"] and MARKER not in done.stdout


def test_feedback_is_the_same_whatever_a_secret_case_gave(batches):
    """Every field but those allowed gets two different values, including fields that are added later."""

    def feedback(secret):
        def changed(record, *allowed):
            return record._replace(**{name: secret for name in record._fields if name not in allowed})

        shown = ("name", "verdict", "sample", "earned", "worth", "description")
        cases = (
            changed(CaseResult("secret", Verdict.RE), *shown, "hint"),
            changed(CaseResult("sample-1", Verdict.JE, sample=True), *shown),
            CaseResult("sample-2", Verdict.WA, sample=True, evidence=Evidence("1 2"), digest=secret),
        )
        result = changed(
            batches.result("s", "p", "RE", cases=cases),
            *("problem", "author", "verdict", "score", "max_score", "cases", "language"),
            *("groups", "skipped", "not_run", "files"),
        )._replace(cause=Cause(secret, "secret", secret, 1, secret))
        mark = Mark("p", Fraction(0), Fraction(100), solution=secret, advice=secret)
        student = Student("s", attempts=(Attempt(secret),), marks=(mark,), advice=secret)
        return list(class_feedback(BatchResult((result,), students=(student,), notes=(secret,))))

    assert feedback("one") == feedback("other")
    assert feedback("one")[0].problems[0].result.cases[2].evidence.input == "1 2"


def test_samples_in_full_and_secret_cases_by_verdict_and_points(cli):
    cli.write(PROBLEM, "problems/add")
    cli.write(
        {"s01/add.py": ADD, "s02/add.py": "print(3)", "s03/add.py": "print(", "s04/a.pdf": "%PDF"}, "class"
    )
    cli("grade", "class", "--feedback=out", "--json=all.json", status=None)
    pages = pages_in(cli.folder / "out")
    right, wrong, unbuilt, other = (text_of(pages[f"s0{number}.html"]) for number in range(1, 5))
    assert "s01 100 / 100" in right and "Files graded: add.py" in right
    assert re.search(r"s02 50 / 100.*Input 20 22 .* 42 3 .*Input 5 6 .* 11 3 ", wrong)
    assert "1 of 2 passed AC a · 50/50 WA z · 0/50 AC Accepted" in wrong and "777" not in wrong
    assert "SyntaxError" in unbuilt
    assert "No mark" in other and "a.pdf" in other

    cli("merge", "all.json", "--feedback=merged", status=None)
    assert pages_in(cli.folder / "merged") == pages


@pytest.mark.parametrize(
    ("upload", "page"),
    [
        ("Zoë s01_101_assignsubmission_file/add.py", r"[^_/]+_101_assignsubmission_file/feedback\.html"),
        ("s01_LATE_7001_88001_add.py", r"s01_7001_88001_feedback\.html"),
    ],
)
def test_a_zip_has_the_names_that_the_site_takes_back(cli, upload, page):
    cli.write(PROBLEM, "problems/add")
    with zipfile.ZipFile(cli.folder / "export.zip", "w") as export:
        export.writestr(upload, ADD)
    for _ in range(2):
        cli("grade", "export.zip", "--feedback=back.zip")
    with zipfile.ZipFile(cli.folder / "back.zip") as back:
        (name,) = back.namelist()
        assert re.fullmatch(page, name) and "100 / 100" in text_of(back.read(name).decode())
    assert "no feedback" in cli("grade", "back.zip", "--feedback=export.zip", status=2).stderr


def test_the_points_of_groups_and_cases_are_parts_of_the_mark(cli):
    cli.write(PROBLEM, "problems/add")
    cli.write({"class/s01/add.py": "print(3)", "assignment.yaml": "problems: {add: 20}"})
    cli("grade", "class", "--assignment=assignment.yaml", "--feedback=out", status=1)
    page = text_of(pages_in(cli.folder / "out")["s01.html"])
    assert "The score is 50 of 100, which is 10 of 20." in page
    assert "rest WA 10/20" in page and "AC a · 10/10 WA z · 0/10" in page


def test_only_earlier_feedback_is_replaced(cli):
    cli.write(PROBLEM, "problems/add")
    cli.write({"class/s01/add.py": ADD, "class/s02/add.py": ADD, "notes/s01.html": "<p>mine", "file": "x"})
    cli("grade", "class", "--feedback=out")
    shutil.rmtree(cli.folder / "class/s02")
    cli("grade", "class", "--feedback=out")
    assert os.listdir(cli.folder / "out") == ["s01.html"]
    refusals = {
        "did not write notes/s01.html": ["--feedback=notes"],
        "is a file": ["--feedback=file"],
        "taken for a hand-in": ["--feedback=class/out"],
        "other reports elsewhere": ["--feedback=out", "--html=out/all.html"],
        "judge merge": ["--feedback=out", "--shard=1/2"],
    }
    for words, options in refusals.items():
        assert words in cli("grade", "class", *options, status=2).stderr
    for option in (["--marks=out/m.csv", "--roster=file"], ["--baseline=out/b.json"], ["--collect=out/all"]):
        assert "is for the students" in cli("grade", "class", "--feedback=out", *option, status=2).stderr
    assert (cli.folder / "notes/s01.html").read_text() == "<p>mine"


@pytest.mark.parametrize(("options", "env"), [(["--no-sandbox"], {}), ([], {"JUDGE_NO_SANDBOX": "1"})])
def test_feedback_without_the_sandbox_comes_with_a_warning(cli, options, env):
    cli.write(PROBLEM, "problems/add")
    cli.write({"class/s01/add.py": ADD})
    assert "could copy secret cases" in cli("grade", "class", "--feedback=out", *options, env=env).stdout


@pytest.fixture
def autograde(cli):
    """Runs the manual's own script."""
    script = re.search(r"(?s)`run_autograder`:\s*```sh\n(.*?)```", (ROOT / "docs/feedback.md").read_text())[1]
    assert "--no-sandbox" not in script
    script = script.replace("/opt/judge/bin/judge", f"{sys.executable} -m judge")
    cli.write(PROBLEM, "source/problems/add")
    cli.write({"source/assignment.yaml": "problems: {add: 10}\n"})
    (cli.folder / "results").mkdir()

    def autograde(files):
        cli.write(files, "submission")
        subprocess.run(
            ["bash", "-c", script.replace("/autograder", str(cli.folder))], check=True, timeout=600
        )
        results = json.loads((cli.folder / "results/results.json").read_text())
        assert results["stdout_visibility"] == "hidden"
        return results

    return autograde


def test_gradescope(autograde):
    results = autograde({"add.py": "from helper import three\nprint(three)", "helper.py": "three = 3"})
    whole, sample, _, *secrets = results["tests"]
    assert (results["score"], whole["score"], whole["max_score"]) == (5, 5, 10)
    assert sample["name"] == "add: sample-1" and re.search(r"(?s)20 22.*42↵", sample["output"])
    assert [(test["name"], test["status"], test["output"]) for test in secrets] == [
        ("add: a", "passed", "Accepted\nPoints: 5/5"),
        ("add: z", "failed", "Wrong answer\nPoints: 0/5"),
    ]


def test_gradescope_takes_two_folders_for_one_student(autograde):
    assert autograde({"old/add.py": "print(3)", "new/add.py": ADD})["score"] == 10


def test_gradescope_says_what_is_wrong_with_an_upload(autograde):
    results = autograde({"add.pdf": "%PDF"})
    assert "score" not in results and "add.pdf" in results["output"]


@pytest.mark.parametrize("fault", [{"problems/add/checker.py": "1 / 0"}, {"assignment.yaml": "["}])
def test_gradescope_gets_no_score_for_a_fault_of_the_judge(cli, autograde, fault):
    cli.write(fault, "source")
    results = autograde({"add.py": ADD})
    assert all("score" not in each for each in (results, *results.get("tests", ())))
