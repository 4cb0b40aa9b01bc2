"""In a contest's folder, each solution gets its own cases."""

import json
import random
import signal

import pytest
from harness import ADD, SUM_CASES, eventually, write

from judge.formats.own_cases import ProblemsBeside
from judge.judging.batch import Entry, judge_entries
from judge.judging.known_results import KnownResults
from judge.model.errors import JudgeError
from judge.model.source import Source
from judge.running.pool import open_pool

LAYOUTS = [
    ("{}_{}.in", "{}_{}.ans"),
    ("{}.in{}", "{}.ans{}"),
    ("{}_input{}.txt", "{}_output{}.txt"),
    ("tests/{}/{}.in", "tests/{}/{}.out"),
    ("test/{}-sample-{}.in", "test/{}-sample-{}.out"),
    ("samples/{}/{}.in", "samples/{}/{}.out"),
    ("{}/test/sample-{}.in", "{}/test/sample-{}.out"),
    ("in/{}_{}.txt", "out/{}_{}.txt"),
]
ROUNDS = [["A", "B", "C1", "C2"], ["p1", "p10", "p2"], ["sum", "sum_big", "two sum"], ["1000", "1001", "100"]]


def cph(*tests, **keys):
    return json.dumps({"tests": [{"input": given, "output": answer} for given, answer in tests], **keys})


def test_each_source_gets_the_cases_named_for_it_in_any_layout(tmp_path):
    for seed in range(100):
        dice, folder = random.Random(seed), tmp_path / str(seed)
        layout = dice.choice(LAYOUTS)
        counts = {name: dice.randint(1, 3) for name in dice.choice(ROUNDS)}
        for name, count in counts.items():
            spelled = dice.choice([name, name.lower(), name.upper()])
            write(folder, {f"{name}.py": "", f"{name}.cpp": ""})
            write(folder, {form.format(spelled, at): name for at in range(count) for form in layout})
        beside = ProblemsBeside()
        for name, count in counts.items():
            problem = beside.of(folder / f"{name}.py")
            assert problem, (layout, name)
            assert [case.input.read_text() for case in problem.cases] == [name] * count, seed
            assert problem == beside.of(folder / f"{name}.cpp"), seed
            assert problem.name == f"{seed}/{name}"


@pytest.mark.parametrize(
    ("sources", "cases", "expected"),
    [
        ("A.py", "A_1 B_1 big", "A_1 big"),
        ("A_slow.py", "A_1 B_1", "A_1"),
        ("two.py", "tests/two/1 tests/three/1", "two/1"),
        ("C.py A.py", "A_1 B_1", None),
        ("my.py gen.py", "gen_1 sample-1", "gen_1 sample-1"),
        ("my.py", "a b", "a b"),
        ("a.py", "tests/big/1 tests/small/1", "big/1 small/1"),
        ("sum.py", "edge sum", "edge sum"),
        ("sample.py", "tests/sample/1 tests/secret/1", "sample/1 secret/1"),
        ("a.py", "1 samples/1", "1 samples/1"),
        ("A.py B.py problem.yaml", "A_1 B_1", "A_1 B_1"),
        ("a.py config.yaml input.txt", "", None),
    ],
)
def test_only_another_problem_s_cases_are_left_out(tmp_path, sources, cases, expected):
    write(tmp_path, dict.fromkeys(sources.split(), ""))
    write(tmp_path, {f"{name}.{ending}": "1" for name in cases.split() for ending in ("in", "out")})
    problem = ProblemsBeside().of(tmp_path / sources.split()[0])
    assert (problem and " ".join(case.name for case in problem.cases)) == expected


def test_cases_of_one_name_in_one_folder_are_kept_apart_by_the_cache(tmp_path):
    write(tmp_path, {"a.py": ADD, "b.py": ADD})
    write(tmp_path / ".cph", {".a.py_0.prob": cph(("1 2", "3")), ".b.py_0.prob": cph(("1 2", "4"))})
    paths = [tmp_path / "a.py", tmp_path / "b.py"]
    entries = [Entry(ProblemsBeside().of(path), Source(path), path.name) for path in paths]
    for _ in range(2):
        with open_pool(1, True) as pool, KnownResults() as cache:
            assert [result.verdict for result in judge_entries(pool, entries, cache=cache)] == ["AC", "WA"]


@pytest.mark.parametrize("text", ["", "[]", '{"tests": [1]}', cph((1, 2)), cph(("1", "1"), timeLimit="x")])
def test_a_damaged_file_of_cph_is_named(tmp_path, text):
    write(tmp_path, {"a.py": "", ".cph/.a.py_0.prob": text})
    with pytest.raises(JudgeError, match=r"\.a\.py_0\.prob is not as cph writes it"):
        ProblemsBeside().of(tmp_path / "a.py")


@pytest.mark.slow
def test_own_problems_come_first_and_shipped_ones_last(cli):
    cli.write({"circle.py": ADD, "1.in": "1 2", "1.out": "3"}, "lab")
    assert "1/1 passed" in cli("run", "lab/circle.py").stdout
    cli.write({"lab/asked.py": f"# judge: circle\n{ADD}", "away/circle.py": ADD})
    for solution in ("lab/asked.py", "away/circle.py"):
        assert cli("run", solution, "-x", "--no-explain", status=1).stdout.startswith("circle")
    cli.write(SUM_CASES, "problems/circle")
    assert "2/2 passed" in cli("run", "lab/circle.py").stdout


@pytest.mark.slow
def test_naming_the_folder_chooses_the_same_cases(cli):
    cli.write({"A.py": ADD, "B.py": "", "A_1.in": "1 2", "A_1.out": "3", "B_1.in": "", "B_1.out": "x"}, "r")
    assert "1/1 passed" in cli("run", "r", "r/A.py").stdout
    assert "judge run r/B.py --case B_1" in cli("run", "r/B.py", status=1).stdout


def test_watch_sees_a_case_that_cph_saves(cli):
    cli.write({"a.py": ADD, ".cph/.a.py_0.prob": cph(("1 2", "3"))})
    log = cli.folder / "log"
    with log.open("w") as out, cli.start("run", "a.py", "--watch", stdout=out) as watching:
        try:
            eventually(lambda: "Watching" in log.read_text())
            cli.write({".cph/.a.py_0.prob": cph(("1 2", "3"), ("2 2", "4"))})
            eventually(lambda: "2/2 passed" in log.read_text())
        finally:
            watching.send_signal(signal.SIGINT)


def test_another_site_s_address_is_quoted(cli):
    cli.write({"dsu.test.cpp": '#define PROBLEM "https://judge.example/problems/DSL_1_A"\n'})
    message = cli("run", "dsu.test.cpp", status=2).stderr
    assert "https://judge.example/problems/DSL_1_A" in message and "Library Checker" in message
