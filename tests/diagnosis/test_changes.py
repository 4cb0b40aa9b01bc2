"""One change that mends a solution, and a small input that it fails."""

import json
import subprocess

import pytest
from harness import needs

# The search ends as soon as it has found a change, so only a test that finds none could wait this long.
PATIENT = {"JUDGE_SEARCH_TIME": "120s", "COLUMNS": "120"}
COUNTS = {"sample": [1, 5, 9], "2": [5], "3": [7, 7, 2], "4": [1], "5": [5, 5, 6, 9], "6": [4, 6]}
PROBLEM = {"p/problem.yaml": "format: 1\nlimits: {time: 300ms}\n"}
for case, numbers in COUNTS.items():
    PROBLEM[f"p/cases/{case}.in"] = f"{len(numbers)}\n{' '.join(map(str, numbers))}\n"
    PROBLEM[f"p/cases/{case}.out"] = f"{sum(number >= 5 for number in numbers)}\n"
DESCRIBED = "format: 1\ninput:\n  - line: {n: 1..200}\n  - array: {length: n, values: 1..9}\n"
PYTHON = """\
n = int(input())
a = list(map(int, input().split()))
count = i = 0
while i < n:
    if a[i] >= 5:  # é
        count += 1
    i += 1
print(count)
"""
C = """\
#include <stdio.h>
int main() {
    int n, x, count = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%d", &x);
        if (x >= 5) count++;
    }
    printf("%d\\n", count);
}
"""
JAVA = """\
public class Main {
    public static void main(String[] args) {
        var in = new java.util.Scanner(System.in);
        int n = in.nextInt(), count = 0;
        for (int i = 0; i < n; i++)
            if (in.nextInt() >= 5) count++;
        System.out.println(count);
    }
}
"""
JAVA_WITH_STATE = """\
public class Main {
    static int count;
    static java.util.Scanner in = new java.util.Scanner(System.in);
    static java.io.PrintWriter out = new java.io.PrintWriter(System.out);
    public static void main(String[] args) {
        new Thread(Main::solve).start();
    }
    static void solve() {
        int n = in.nextInt();
        for (int i = 0; i < n; i++)
            if (in.nextInt() >= 5) count++;
        out.println(count);
        out.flush();
    }
}
"""
ONE_SLIP = PYTHON.replace(">= 5", "> 5")


def slow(*values, tool=None):
    return pytest.param(*values, marks=[pytest.mark.slow, *([needs(tool)] if tool else [])])


@pytest.mark.parametrize(
    ("name", "right", "old", "new"),
    [
        ("a.py", PYTHON.replace("\n", "\r\n"), ">= 5", "> 5"),
        slow("a.py", PYTHON, "i < n", "i <= n"),
        slow("a.py", PYTHON, "i += 1", "i += 0"),
        slow("a.c", C, ">= 5", "> 5", tool="gcc"),
        slow("a.c", C, ", count);", ", n);", tool="gcc"),
        slow("a.c", C, "count++;", 'count++; puts("7");', tool="gcc"),
        slow("a.cpp", C, "count = 0", "count = 1", tool="g++"),
        slow("a.c", C.replace(">= 5", ">= 5 && x < 10 && n > 0"), "&&", "||", tool="gcc"),
        slow("Main.java", JAVA, ">= 5", "> 5", tool="javac"),
        slow("Main.java", JAVA_WITH_STATE, "(count)", "(n)", tool="javac"),
        slow(
            "Main.java",
            JAVA_WITH_STATE.replace("out.flush();", "out.flush(); System.exit(0);"),
            ">= 5",
            "> 5",
            tool="javac",
        ),
        slow("a.py", f"\ufefffrom __future__ import annotations\n{PYTHON}", ">= 5", "> 5"),
    ],
    ids=lambda value: value[:12],
)
def test_the_change_is_the_slip_undone_and_the_file_is_left_alone(cli, name, right, old, new):
    wrong = right.replace(old, new).encode()
    cli.write(PROBLEM | {name: wrong})
    cause = cli.result("p", name, *(["--time-limit", "5s"] if "java" in name else []), env=PATIENT)["cause"]
    assert (cause["kind"], cause["file"]) == ("change", name)
    assert cause["message"] == "With this change, all 6 cases pass."
    assert (cli.folder / name).read_bytes() == wrong
    lines = wrong.decode().splitlines()
    assert lines[cause["line"] - 1] == cause["before"]
    lines[cause["line"] - 1] = cause["after"].rstrip()
    assert lines == right.splitlines()


def test_the_change_is_shown_after_the_verdict_unless_it_is_turned_off(cli):
    cli.write(PROBLEM | {"a.py": ONE_SLIP})
    shown = cli("run", "p", "a.py", "--case", "2", status=1, env=PATIENT).stdout.partition("✗ WA  Wrong")[2]
    assert "all 6 cases pass.\n  5 -     if a[i] > 5:  # é\n  5 +     if a[i] >= 5:  # é\n" in shown
    assert not cli.result("p", "a.py", "--no-explain", env=PATIENT).get("cause")
    assert "JUDGE_SEARCH_TIME" in cli.result("p", "a.py", env={"JUDGE_SEARCH_TIME": "soon"})["notes"][0]


@pytest.mark.slow
def test_few_cases_prove_nothing_unless_new_inputs_pass_too(cli):
    cli.write({name: text for name, text in PROBLEM.items() if "sample" in name or "yaml" in name})
    cli.write({"b.py": ONE_SLIP})
    assert not cli.result("p", "b.py", env=PATIENT).get("cause")
    # The first change to be tried passes the one case, and is wrong.
    cli.write({"p/problem.yaml": DESCRIBED, "p/reference.py": PYTHON})
    cli.write({"a.py": "extra = int(1 < 1)\n" + ONE_SLIP.replace("print(count)", "print(count + extra)")})
    cause = cli.result("p", "a.py", env=PATIENT)["cause"]
    assert cause["after"].strip().startswith("if a[i] >= 5:")
    assert cause["message"] == "With this change, the case passes, and so do 30 new inputs."


@pytest.mark.slow
def test_a_case_that_failed_at_once_may_take_long_with_the_change(cli):
    busy = "import time\nwhile n == 4 and time.process_time() < 0.9:\n    pass\nprint(count)\n"
    wrong = PYTHON.replace("i < n", "i <= n").replace("print(count)\n", busy)
    cli.write(PROBLEM | {"a.py": wrong})
    assert cli.result("p", "a.py", "--time-limit", "3s", env=PATIENT)["cause"]["after"] == "while i < n:"


@pytest.mark.slow
def test_nothing_is_shown_where_no_change_passes_every_case(cli):
    cli.write(PROBLEM | {"a.py": "print(input())\n"})
    assert not cli.result("p", "a.py", "--case", "4", env=PATIENT).get("cause")


def test_a_teacher_sees_the_change_and_a_student_only_the_exception(cli):
    cli.write(PROBLEM | {"class/s01/a.py": PYTHON.replace("i < n", "i <= n")})
    reports = ["--feedback", "pages", "--gradescope", "g.json", "--json", "all.json", "--html", "all.html"]
    cli("grade", "class", "--problem", "p", "--explain", *reports, status=None, env=PATIENT)
    (result,) = json.loads((cli.folder / "all.json").read_text())["results"]
    assert (result["cause"]["after"], result["symptom"]["kind"]) == ("while i < n:", "exception")
    (page,) = (cli.folder / "pages").glob("*.html")
    for path in (cli.folder / "g.json", page):
        text = path.read_text()
        assert "The program stops with IndexError" in text
        assert "this change" not in text and "while i" not in text


def test_a_cause_is_shown_while_the_search_goes_on(cli):
    slow_reference = {"p/problem.yaml": DESCRIBED, "p/reference.py": "import time\ntime.sleep(1)\n" + PYTHON}
    cli.write(PROBLEM | slow_reference | {"a.py": PYTHON.replace("i < n", "i <= n")})
    with cli.start("run", "p", "a.py", "--json", "end.json", env=PATIENT, stdout=subprocess.PIPE) as process:
        cause = next(line for line in process.stdout if line.startswith(b"Cause"))
        has_ended = (cli.folder / "end.json").exists()
        process.terminate()
    assert b"a.py:5" in cause and not has_ended


@pytest.mark.slow
def test_a_large_failing_case_comes_with_a_small_one(cli):
    large = {"p/cases/1.in": "150\n" + " ".join("159" * 50) + "\n", "p/cases/1.out": "100\n"}
    cli.write(large | {"p/problem.yaml": DESCRIBED, "p/reference.py": PYTHON, "a.py": ONE_SLIP})
    assert cli.result("p", "a.py", env=PATIENT)["shrunk"]["evidence"]["input"] == "1\n5\n"


POLYGON = """\
<problem short-name="p"><judging><testset name="tests">
<time-limit>2000</time-limit><memory-limit>268435456</memory-limit>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test method="generated" cmd="gen 3000"/></tests></testset></judging>
<files><executables><executable><source path="gen.py" type="python.3"/></executable></executables></files>
<assets><validators><validator><source path="v.py" type="python.3"/></validator></validators>
<solutions><solution tag="main"><source path="main.py" type="python.3"/></solution></solutions></assets></problem>
"""
PACKAGE = {
    "p/problem.xml": POLYGON,
    "p/gen.py": "import random, sys\nrandom.seed(str(sys.argv[1:]))\nn = int(sys.argv[1])\n"
    "print(n)\nprint(*random.choices(range(1, 10), k=n))\n",
    "p/v.py": "n = int(input())\nassert n == len(input().split()) >= 2\n",
    "p/main.py": PYTHON,
    "a.py": ONE_SLIP,
}


@pytest.mark.slow
def test_stress_uses_a_packages_own_generator_and_validator(cli):
    cli.write(PACKAGE)
    result = json.loads(cli("stress", "p", "a.py", "--seed", "1", "--json", "-", status=1).stdout)
    assert "gen.py" in result["found_by"]
    size, *numbers = result["counterexample"]["shrunk"]["input"].split()
    assert size == "2" and "5" in numbers


@pytest.mark.slow
def test_run_uses_a_packages_own_generator_and_validator(cli):
    cli.write(PACKAGE)
    result = cli.result("p", "a.py", env=PATIENT)
    assert result["shrunk"]["evidence"]["input"].startswith("2\n")
    assert "new inputs" in result["cause"]["message"]
