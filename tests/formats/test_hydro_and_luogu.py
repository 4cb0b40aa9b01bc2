import random
from fractions import Fraction

import pytest
from harness import ADD, SUM_CASES, needs

from judge.formats.common import share_out
from judge.formats.loading import load_problem

SMALL_ONLY = "a, b = map(int, input().split())\nprint(a + b if a < 10 else 0)\n"
DATA = SUM_CASES | {"3.in": "2 2\n", "3.out": "4\n"}
"""SMALL_ONLY fails the second case."""


def listed(*numbers):
    return "[" + ", ".join(f"{{input: {number}.in, output: {number}.out}}" for number in numbers) + "]"


def judged(cli, files, solution=SMALL_ONLY):
    cli.write(files, "p")
    cli.write({"my.py": solution})
    return cli.result("p", "my.py")


@pytest.mark.parametrize(
    ("config", "score"),
    [
        ("time: 1s", 67),
        (f"cases: {listed(2, 1)}", 50),
        (f"subtasks: [{{score: 30, cases: {listed(1)}}}, {{cases: {listed(2, 3)}}}]", 30),
        (f"subtasks: [{{score: 30, cases: {listed(1)}}}, {{type: sum, cases: {listed(2, 3)}}}]", 65),
        (f"subtasks: [{{type: max, cases: {listed(1, 2)}}}]", 100),
        (f"subtasks: [{{cases: {listed(1, 2)}}}, {{if: [1], cases: {listed(1, 3)}}}]", 0),
        (f"subtasks: [{{id: 0, if: [5], cases: {listed(1)}}}, {{id: 5, cases: {listed(2)}}}]", 0),
    ],
)
def test_subtasks(cli, config, score):
    result = judged(cli, DATA | {"config.yaml": config})
    assert (result["score"], result["max_score"]) == (score, 100)


def test_an_exported_problem_with_subtasks_in_its_file_names(cli):
    names = {"1": "a1-1", "2": "a2-1", "3": "a2-2"}
    files = {f"testdata/{names[name[0]]}{name[1:]}": text for name, text in DATA.items()}
    about = {"problem.yaml": "pid: P1\nowner: 1\ntitle: 加法\ntag: []", "problem_zh.md": "求和"}
    assert judged(cli, files | about)["score"] == 50
    shown = cli("show", "p").stdout
    assert "加法" in shown and "求和" in shown


def test_a_checker_that_no_config_names_is_noted(cli):
    cli.write(DATA | {"checker.cpp": ""}, "p/testdata")
    assert "checker_type is default: checker.cpp" in cli("show", "p").stdout


def test_the_innermost_limit_wins_and_rates_apply(cli):
    config = f"""
        time: 500
        memory: 64
        time_limit_rate: {{py.py3: 2}}
        subtasks:
          - cases: {listed(1)}
          - time: 2s
            cases: [{{input: 1.IN, output: 1.out}}, {{input: 2.in, output: 2.out, time: 3s, memory: 1g}}]
    """
    problem = load_problem(cli.write(DATA | {"config.yaml": config}))
    assert [case.name for case in problem.cases] == ["1", "1 (2)", "2"]
    limits = [problem.limits_for("python", case)[:2] for case in problem.cases]
    assert limits == [(1, 64 << 20), (4, 64 << 20), (6, 1 << 30)]


@pytest.mark.parametrize(
    ("config", "printed", "verdict"),
    [
        ("time: 1s", "a b \n\n", "AC"),
        ("time: 1s", "a  b", "WA"),
        ("checker_type: strict", "a b ", "WA"),
        ("checker_type: testlib\nchecker: wcmp", "a\nb", "AC"),
        ("1.in: {score: 100}", "a b \n\n", "AC"),
        ("1.in: {score: 100}", " a b", "WA"),
    ],
)
def test_each_keeps_its_own_comparison(cli, config, printed, verdict):
    files = {"config.yml": config, "1.in": "", "1.out": "a b\n"}
    assert judged(cli, files, f"print({printed!r})")["verdict"] == verdict


@pytest.mark.parametrize(
    ("kind", "checker", "outcome"),
    [
        ("testlib", "print('points 0.55', file=sys.stderr); sys.exit(7)", ("WA", 5)),
        ("testlib", "print('ok score(3)', file=sys.stderr)", ("JE", None)),
        ("lemon", "open(sys.argv[5], 'w').write('10')", ("AC", 10)),
        ("lemon", "open(sys.argv[5], 'w').write(str(int(sys.argv[4]) - 3))", ("WA", 7)),
        ("syzoj", "print(50 * (open('user_out').read() == open('answer').read()))", ("WA", 5)),
        ("hustoj", "sys.exit(open(sys.argv[3]).read() != '3\\n')", ("AC", 10)),
        ("qduoj", "sys.exit(9)", ("WA", 0)),
        ("kattis", "open(sys.argv[3] + 'score.txt', 'w').write('4'); sys.exit(43)", ("WA", 4)),
    ],
)
def test_checker_types(cli, kind, checker, outcome):
    config = f"checker_type: {kind}\nchecker: {{file: c.py, lang: py.py3}}\n"
    config += f"subtasks: [{{score: 10, cases: {listed(1)}}}]"
    result = judged(cli, DATA | {"config.yaml": config, "c.py": f"import sys\n{checker}"})
    assert (result["verdict"], result["score"]) == outcome


def test_named_and_extra_files(cli):
    files = {"config.yaml": "filename: sum\nuser_extra_files: [lib.py, zero]", "zero": "0"}
    solution = "from lib import add\nprint(add(open('sum.in').read()), file=open('sum.out', 'w'))"
    library = "def add(text): return sum(map(int, text.split())) + int(open('zero').read())"
    assert judged(cli, DATA | files | {"lib.py": library}, solution)["verdict"] == "AC"


def test_interactive(cli):
    talk = "import sys\nprint(open(sys.argv[1]).read(), flush=True)\nsys.exit(input() == '0')"
    files = {"config.yaml": "type: interactive\ninteractor: talk.py", "talk.py": talk}
    assert judged(cli, files | {"1.in": "1 2", "2.in": "20 2"})["score"] == 50


@pytest.mark.parametrize(("scores", "earned"), [((40, 30, 30), 70), ((40, 60, 60), 40)])
def test_luogu(cli, scores, earned):
    config = "".join(
        f"{number}.{ending}:\r\n  timeLimit: 1500\r\n  memoryLimit: 131072\r\n  score: {score}\r\n"
        f"  subtaskId: {number > 1:d}\r\n"
        for number, ending, score in zip((1, 2, 3), ("in", "out", "in"), scores, strict=True)
    )
    result = judged(cli, DATA | {"config.yml": config})
    assert (result["score"], result["max_score"]) == (earned, 100)
    problem = load_problem(cli.folder / "p")
    assert {problem.limits_for("cpp", case)[:2] for case in problem.cases} == {(1.5, 128 << 20)}


def test_a_lone_luogu_subtask_that_earns_its_minimum_is_noted(cli):
    cli.write(DATA | {"config.yml": "".join(f"{number}.in: {{score: 100}}\n" for number in (1, 2, 3))}, "p")
    assert "its lowest case" in " ".join(cli("show", "p").stdout.split())


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"config.yaml": "type: objective"}, "config.yaml:1: problems of the type 'objective'"),
        ({"config.yaml": "time: 1s\nmemroy: 1g"}, "config.yaml:2: unknown key 'memroy'"),
        ({"config.yaml": "cases: [{input: ../my.py}]"}, "'../my.py' leaves the package"),
        ({"config.yaml": f"cases: {listed(9)}"}, "there is no file '9.in'"),
        ({"config.yaml": "user_extra_files: [compile.sh]"}, "'compile.sh'"),
        ({"config.yaml": "multi_pass: 2"}, "'multi_pass'"),
        ({"config.yaml": "checker_type: testlib"}, "needs a 'checker'"),
        ({"config.yml": "9.in: {score: 5}"}, "there is no file '9.in'"),
        ({"config.yml": "1.in: {}", "interactive_lib.cpp": ""}, "interactive libraries"),
        ({"init.yml": "test_cases: []"}, "the DMOJ format is not supported"),
    ],
)
def test_refusals(cli, files, words):
    cli.write(DATA | files, "p")
    cli.write({"my.py": ADD})
    assert words in cli("run", "p", "my.py", status=2).stderr


def test_shares_add_up_and_differ_by_one_at_most():
    rng = random.Random(1)
    for _ in range(300):
        stated = [rng.choice([None, Fraction(rng.randrange(5))]) for _ in range(rng.randrange(20))] + [None]
        points = share_out(Fraction(100), stated)
        shares = [got for got, wanted in zip(points, stated, strict=True) if wanted is None]
        assert sum(points) == 100 and shares == sorted(shares) and shares[-1] - shares[0] <= 1


@pytest.mark.parametrize("names", [("2.txt", "2.out"), ("2.TXT", "2.ans"), ("a.in2", "a.ou2")])
def test_the_older_names_of_hydro_cases_are_judged(cli, names):
    files = dict(zip(names, (DATA["2.in"], DATA["2.out"]), strict=True))
    result = judged(cli, files | {"1.in": DATA["1.in"], "1.out": DATA["1.out"], "config.yaml": "time: 1s"})
    assert [case["verdict"] for case in result["cases"]] == ["AC", "WA"]


def test_settings_outside_testdata_are_not_passed_over(cli):
    cli.write({f"testdata/{name}": text for name, text in DATA.items()} | {"config.yaml": "time: 5s"}, "p")
    assert "config.yaml is not beside the cases" in cli("show", "p", status=2).stderr


@pytest.mark.parametrize("time", ["1500", "1500m", "1500MS", "1500000us", "1500000u", "1.5s"])
def test_hydros_units_of_time(cli, time):
    assert load_problem(cli.write(DATA | {"config.yaml": f"time: {time}"})).limits.time_s == 1.5


@pytest.mark.parametrize(
    ("kind", "checker"),
    [
        ("testlib", "import sys\nsys.exit('sum(' in open('user_code').read())"),
        ("syzoj", "print(0 if 'sum(' in open('code').read() else 100)"),
    ],
)
def test_a_checker_can_read_the_solution(cli, kind, checker):
    files = SUM_CASES | {"config.yaml": f"checker_type: {kind}\nchecker: check.py", "check.py": checker}
    assert judged(cli, files, ADD)["verdict"] == "AC"
    assert judged(cli, files, "print(sum(map(int, input().split())))")["verdict"] == "WA"


@needs("g++")
def test_programs_are_built_by_the_cpp_standard_that_hydro_names(cli):
    checker = "#include <cstdio>\nint main() { return __cplusplus != 201103; }\n"
    config = "checker_type: hustoj\nchecker: {file: chk.cc, lang: cc.cc11o2}\nlangs: [py, cc.cc98, cc.cc14o2, cc.cc11]"
    cli.write(SUM_CASES | {"config.yaml": config, "chk.cc": checker}, "p")
    cli.write({"my.cpp": "int main() { return __cplusplus != 201402; }\n"})
    assert cli.verdict("p", "my.cpp") == "AC"
    cli.write({"config.yaml": "langs: [cc.cc14, cc]"}, "p")
    assert load_problem(cli.folder / "p").flags["cpp"] == ()
