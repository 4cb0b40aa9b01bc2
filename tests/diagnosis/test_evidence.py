"""The options of `judge run` that look into a failure, and what they show."""

import subprocess
import sys

import pytest
from harness import ADD, ROOT, SUM_CASES, needs

import judge

LUCKY = """\
    #include <stdio.h>
    int v[2], w[9];
    int main() {
        int a, b;
        scanf("%d %d", &a, &b);
        printf("%d\\n", a + b);
        if (a > 9) { volatile int last = v[a / 10]; }
    }
"""


def test_the_verdict_comes_first_and_the_cause_only_when_wanted(cli):
    cli.write(SUM_CASES | {"a.py": "print('so far')\n1 / 0\n"})
    shown = cli("run", ".", "a.py", status=1).stdout
    assert shown.index("│ so far") < shown.index("✗ RE  Run-time error") < shown.index("Cause: ")
    assert shown.endswith("  2 │ 1 / 0\n")
    assert "Cause" not in cli("run", ".", "a.py", "--no-explain", status=1).stdout
    assert judge.run(cli.folder, cli.folder / "a.py").cause is None
    assert judge.run(cli.folder, cli.folder / "a.py", explain=True).cause.line == 2


def test_a_passing_run_imports_no_diagnosis(cli):
    cli.write(SUM_CASES | {"a.py": ADD})
    command = [sys.executable, "-X", "importtime", "-m", "judge", "run", ".", "a.py"]
    imports = subprocess.run(command, cwd=cli.folder, capture_output=True, text=True, check=True).stderr
    assert "judge.judging.case" in imports and "judge.diagnosis" not in imports


@needs("g++")
@pytest.mark.slow
def test_the_picture_in_the_readme_shows_what_is_printed(cli):
    shown = cli(
        "run", "examples/groups", "examples/off_by_one.cpp", "--case", "pos*", status=1, cwd=ROOT
    ).stdout
    assert "Cause: An index out of range · off_by_one.cpp:13\n  Index 20 is outside a container" in shown


def test_a_cause_stays_text(cli):
    cli.write(SUM_CASES | {"a.py": b"raise ValueError('\x1b[2J')"})
    shown = cli("run", ".", "a.py", status=1).stdout
    assert "Cause" in shown and "\x1b" not in shown


@pytest.mark.slow
@needs("gcc")
def test_debug_finds_the_fault_of_a_solution_that_passes_by_luck(cli):
    cli.write(SUM_CASES | {"a.c": LUCKY})
    result = cli.result(".", "a.c", "--debug")
    assert [case["verdict"] for case in result["cases"]] == ["AC", "RE"] and result["score"] == 0
    assert (result["cause"]["kind"], result["cause"]["line"], result["cause"]["case"]) == ("index", 7, "2")
    # Its output was still in a buffer when the check stopped it.
    assert result["cases"][1]["evidence"]["output"] == "42\n"
    cli("grade", "a.c", "--problem", ".")


@needs("gcc")
def test_debug_passes_a_sound_solution(cli):
    cli.write(SUM_CASES | {"a.c": LUCKY.replace("v[a / 10]", "w[a / 10]")})
    assert cli.verdict(".", "a.c", "--debug") == "AC"


@pytest.mark.slow
def test_case_shows_all_of_stderr_and_all_shows_everything(cli):
    noisy = "import sys\nfor i in range(4000):\n    print('step', i, file=sys.stderr)\n"
    cli.write({"1.in": "".join(f"row {i}\n" for i in range(999)), "1.out": "3\n"}, "p")
    cli.write({"right.py": f"{noisy}print(3)", "wrong.py": f"{noisy}print(4, *range(500), sep='\\n')"})
    assert "step" not in cli("run", "p", "right.py", "--all").stdout
    assert cli("run", "p", "right.py", "--case", "1").stdout.count("│ step") == 4000
    assert cli("run", "p", "wrong.py", status=1).stdout.count("│ step") < 20
    shown = cli("run", "p", "wrong.py", "--case", "1", status=1).stdout
    assert shown.count("│ step") == 4000 and "row 998" not in shown
    shown = cli("run", "p", "wrong.py", "--all", status=1).stdout
    assert shown.count("│ step") == 4000 and "│ row 998" in shown and "│ 499\n" in shown


def test_shrink_reduces_the_failing_case(cli):
    spec = "format: 1\ninput:\n  - line: {a: 1..9999, b: 1..9999}\n"
    cli.write({"problem.yaml": spec, "reference.py": ADD, "1.in": "700 900\n", "1.out": "1600\n"}, "p")
    cli.write(SUM_CASES, "bare")
    cli.write({"a.py": "a, b = map(int, input().split())\nprint(min(a, 4) + b)"})
    result = cli.result("p", "a.py", "--shrink")
    assert (result["shrunk"]["evidence"]["input"], result["shrunk"]["verdict"]) == ("5 1\n", "WA")
    assert "no 'input' description" in cli("run", "bare", "a.py", "--shrink", status=1).stdout


def test_the_smallest_input_is_drawn(cli):
    spec = "input:\n  - line: {n: 1..9}\n  - grid: {rows: n, columns: n, chars: '.*', draw: {'*': '@@'}}\n"
    reference = "print(open(0).read().count('*'))"
    cli.write({"problem.yaml": spec, "reference.py": reference, "1.in": "2\n**\n.*\n", "1.out": "3\n"}, "p")
    cli.write({"a.py": "print(0)"})
    shown = cli("run", "p", "a.py", "--shrink", status=1).stdout
    assert "│@@│" in shown.partition("the smallest input")[2]


@pytest.fixture
def guessing(cli):
    interactor = (ROOT / "examples/interactor/interactor.py").read_text()
    spec = "format: 1\ninteractor: {program: i.py, protocol: plain}\n"
    return cli.write({"problem.yaml": spec, "i.py": interactor, "cases/1.in": "1000 900\n"}, "p")


def test_an_interactive_failure_shows_the_dialogue_and_no_consequences(cli, guessing):
    cli.write({"a.py": "input()\nwhile True:\n    print(1, flush=True)\n    input()\n"})
    shown = cli("run", guessing, "a.py", status=1).stdout
    assert "│ interactor  1000\n  │ solution    1\n  │ interactor  higher\n" in shown
    assert shown.count("│ interactor  higher") == 10
    assert "EOFError" not in shown and "Cause" not in shown


def test_a_long_dialogue_is_cut_in_the_middle(cli):
    interactor = "import sys\nfor i in range(900):\n    print(i, flush=True)\n    input()\nsys.exit('no')"
    spec = "format: 1\ninteractor: {program: i.py, protocol: plain}\n"
    cli.write({"problem.yaml": spec, "i.py": interactor, "cases/1.in": "\n"}, "p")
    cli.write({"a.py": "while True:\n    print('re', input(), flush=True)"})
    dialogue = cli.result("p", "a.py")["cases"][0]["evidence"]["dialogue"]
    assert [dialogue[i]["text"] for i in (0, 100, -1)] == ["0", "1,300 more lines", "re 899"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "source", "kind"),
    [
        ("a.py", "import sys\ninput(); print(500)\nsys.stdin.readline()", "flush"),
        ("a.py", "import sys\ninput()\ninput()", "waiting"),
        pytest.param("a.c", '#include <stdio.h>\nint main() { int n; scanf("%d", &n); puts("500");\nscanf("%d", &n); }', "flush", marks=needs("gcc")),
        pytest.param("a.cpp", "#include <iostream>\nusing namespace std; int main() { ios::sync_with_stdio(0); cin.tie(0); int n; cin >> n; cout << 500;\ncin >> n; }", "flush", marks=needs("g++")),
    ],
)  # fmt: skip
def test_a_deadlock_is_told_from_a_forgotten_flush(cli, guessing, name, source, kind):
    cli.write({name: source})
    cause = cli.result(guessing, name, "--time-limit", "300ms")["cause"]
    assert (cause["kind"], cause["line"]) == (kind, 3)
    assert ("'500'" in cause["message"]) == (kind == "flush")


@needs("g++")
@pytest.mark.slow
def test_a_language_of_ones_own_may_use_the_sanitizers(cli):
    language = """\
        asan:
          tools: [g++]
          imports: c
          build: "{tool} -g -fsanitize=address,undefined -fno-sanitize-recover=all -o program {sources}"
          run: "{folder}/program"
    """
    source = '#include <cstdio>\nint main() { int *v = new int[2]; scanf("%d %d", v, v + 1);\nprintf("%d", v[0] + v[N]); }'
    cli.write(
        SUM_CASES
        | {"lang.yaml": language, "ok.cpp": source.replace("N", "1"), "oob.cpp": source.replace("N", "2")}
    )
    env = {"JUDGE_LANGUAGES": str(cli.folder / "lang.yaml")}
    assert cli.verdict(".", "ok.cpp", "--language", "asan", env=env) == "AC"
    cause = cli.result(".", "oob.cpp", "--language", "asan", env=env)["cause"]
    assert (cause["kind"], cause["file"], cause["line"]) == ("index", "oob.cpp", 3)
