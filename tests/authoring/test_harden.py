"""`judge harden`, through the real command."""

import json
import signal
from argparse import ArgumentParser

import pytest
from harness import eventually, needs

from judge.cli import harden as command
from judge.formats.loading import load_problem
from judge.inputs.coverage import features
from judge.inputs.generate.stable_random import StableRandom
from judge.inputs.variation import varied
from judge.model.hardening import Hardening, SlowestInput, Tally
from judge.report.hardening import hardening_report
from judge.report.text import plain

SPEC = "input:\n  - line: {a: -2..2, b: -2..2}\n"
LARGER = "a, b = map(int, input().split())\nif a < b:\n    a = b\nprint(a)\n"
CASES = {"cases/1.in": "2 1\n", "cases/1.out": "2\n"}
TOTAL_SPEC = "input:\n  - line: {n: 1..3}\n  - array: {length: n, values: {one_of: [1, 2, 2000000000]}}\n"
TOTAL_CASES = {"cases/1.in": "2\n1 2\n", "cases/1.out": "3\n"}
TOTALS = {
    "reference.c": """\
        #include <stdio.h>
        int main(void) {
            int n, x;
            long long sum = 0;
            scanf("%d", &n);
            for (int i = 0; i < n; i++) { scanf("%d", &x); sum += x; }
            printf("%lld\\n", sum);
        }
    """,
    "reference.cpp": """\
        #include <cstdio>
        int main() {
            int n, x;
            long long sum = 0;
            std::scanf("%d", &n);
            while (n-- > 0) { std::scanf("%d", &x); sum += x; }
            std::printf("%lld\\n", sum);
        }
    """,
    "reference.java": """\
        public class Total {
            public static void main(String[] args) {
                java.util.Scanner in = new java.util.Scanner(System.in);
                long sum = 0;
                for (int n = in.nextInt(); n > 0; n--) sum += in.nextInt();
                System.out.println(sum);
            }
        }
    """,
    "reference.py": "input()\nprint(sum(map(int, input().split())))\n",
}


@pytest.fixture
def larger(cli):
    return cli.write({"problem.yaml": SPEC, "reference.py": LARGER, **CASES}, "larger")


@pytest.fixture
def harden(cli):
    def run(*args, status=0):
        return json.loads(
            cli("harden", *args, "--seed", 1, "--time", 500, "--json", "-", status=status).stdout
        )

    return run


def caught(result):
    return [weakness for case in result["cases"] for weakness in case["catches"]]


@pytest.mark.slow
def test_it_adds_what_the_cases_miss_and_then_has_nothing_to_add(cli, larger, contents):
    before = contents(larger)
    checked = cli("harden", larger, "--seed", 1, "--time", 500, "--check", status=1).stdout
    assert contents(larger) == before
    assert "✗ The cases accept" in checked
    survivors = checked.partition("survivors")[2]
    assert "- if a < b:" in survivors
    assert "+ if a <= b:" in survivors

    assert "✓ Added" in cli("harden", larger, "--seed", 1, "--time", 500).stdout
    assert "4 of 4 reached" in cli("verify", larger).stdout
    hardened = contents(larger)
    assert "No weakness found" in cli("harden", larger, "--seed", 1, "--time", 500).stdout
    assert contents(larger) == hardened


@pytest.mark.slow
def test_a_seed_gives_the_same_cases_with_any_jobs(cli, harden, contents):
    folders = [cli.write({"problem.yaml": SPEC, "reference.py": LARGER, **CASES}, name) for name in "ab"]
    results = [harden(folder, "-j", jobs, "--most", 3) for folder, jobs in zip(folders, (1, 3), strict=True)]
    assert contents(folders[0]) == contents(folders[1])
    assert len(results[0]["cases"]) == 3
    assert results[0]["mutants"] == results[1]["mutants"]
    assert not results[0]["ran_out_of_time"]


@pytest.mark.parametrize(
    "name",
    [
        "reference.py",
        pytest.param("reference.c", marks=needs("gcc")),
        pytest.param("reference.cpp", marks=[needs("g++"), pytest.mark.slow]),
        pytest.param("reference.java", marks=[needs("javac"), pytest.mark.slow]),
    ],
)
def test_an_overflow_is_caught_in_each_language(cli, harden, name):
    problem = cli.write({"problem.yaml": TOTAL_SPEC, name: TOTALS[name], **TOTAL_CASES}, "total")
    result = harden(problem)
    assert any(
        "int sum" in each["mutation"]["after"] or "2**31" in each["mutation"]["after"]
        for each in caught(result)
    ), {key: result[key] for key in ("mutants", "survivors", "inputs", "too_slow")}
    mutants = result["mutants"]
    assert mutants["defeated_after"] == mutants["defeated_before"] + len(caught(result))
    assert mutants["tried"] == mutants["defeated_after"] + len(result["survivors"])


@pytest.mark.slow
def test_against_names_each_accepted_program_that_is_wrong(cli, larger, harden):
    read = "a, b = map(int, input().split())\n"
    programs = {
        "s01.py": read + "print(max(a, b))\n",
        "s02.py": read + "print(max(a, b, 0))\n",
        "s03.py": read + "print(max(a, b) if a != -2 else 1 // 0)\n",
        "s04.py": read + "print(min(a, b))\n",
        "s05.py": "def (\n",
    }
    cli.write(programs, "class")
    result = harden(larger, "--against", "class")
    wrong = {each["program"]: each["failure"]["verdict"] for each in caught(result) if not each["mutation"]}
    assert wrong == {"class/s02.py": "WA", "class/s03.py": "RE"}
    assert result["programs"] == {"tried": 5, "defeated_before": 2, "defeated_after": 4, "untried": 0}
    graded = json.loads(cli("grade", "class", "--problem", larger, "--json", "-", status=1).stdout)
    assert [each["solution"] for each in graded["results"] if each["verdict"] == "AC"] == ["class/s01.py"]


@pytest.mark.slow
def test_a_mutant_that_is_only_slower_is_no_weakness(cli, harden):
    slow = "n = int(input())\nif n > 3:\n    list(iter(lambda: __import__('time').process_time() // .25, 1.))\nprint(n)\n"
    files = {"problem.yaml": "input:\n  - line: {n: 1..3}\n", "reference.py": slow}
    problem = cli.write(files | {"cases/1.in": "1\n", "cases/1.out": "1\n"}, "slow")
    result = harden(problem, "--check")
    assert caught(result) == []
    assert "if n >= 3:" in [each["after"] for each in result["survivors"]]


@pytest.mark.slow
def test_new_cases_go_in_the_group_whose_limits_they_keep(cli, larger, harden, extend, verify):
    extend(
        larger,
        "groups:\n  low: {points: 30, require: a <= -1, cases: low/}\n  any: {points: 70, cases: ['1', any-*]}",
    )
    cli.write({"cases/low/1.in": "-1 1\n", "cases/low/1.out": "1\n"}, "larger")
    result = harden(larger)
    assert {case["group"] for case in result["cases"]} == {"low", "any"}
    for case in result["cases"]:
        is_low = int(case["excerpt"].split()[0]) <= -1
        assert case["name"].startswith("low/harden-" if is_low else "any-harden-")
    checks = verify(larger)["checks"]
    assert checks["bounds"]["status"] == checks["inputs"]["status"] == "passed"
    assert "groups" not in checks


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "kind", "small"),
    [
        ({"reference.py": LARGER + "assert b < 2\n"}, "reference", ("0 2\n",)),
        ({"brute.py": "print(max(0, *map(int, input().split())))\n"}, "brute", ("-1 -1\n",)),
    ],
)
def test_a_doubtful_reference_is_the_finding(cli, larger, harden, contents, files, kind, small):
    cli.write(files, "larger")
    before = contents(larger)
    fault = harden(larger, status=1)["fault"]
    assert fault["kind"] == kind
    assert fault["example"]["shrunk"]["input"] in small
    assert "No case was written" in " ".join(cli("harden", larger, status=1).stdout.split())
    assert contents(larger) == before


@pytest.mark.slow
def test_it_says_what_to_add(cli):
    cli.write({"problem.yaml": SPEC, **CASES}, "a")
    assert "Add a reference.py" in cli("harden", "a", status=2).stderr
    cli.write({"reference.py": LARGER, **CASES}, "b")
    assert "Describe its 'input'" in cli("harden", "b", status=2).stderr
    cli.write({"problem.yaml": SPEC, "reference.py": LARGER, **CASES, "cases/1.out": "7\n"}, "c")
    assert "reference.py gets WA on 1" in cli("harden", "c", status=2).stderr


@pytest.mark.slow
def test_a_generator_and_a_validator_do_without_a_description(cli, harden):
    files = {
        "generator.py": "import sys\nprint(int(sys.argv[1]) % 5 + 1, int(sys.argv[1]) % 3 + 1)\n",
        "validator.py": "a, b = map(int, input().split())\nassert a > 0 and b > 0\n",
        "reference.py": LARGER,
    }
    result = harden(cli.write(files | CASES, "p"), "--check", status=1)
    assert "1 2\n" in [case["excerpt"] for case in result["cases"]]


@pytest.mark.slow
def test_a_problem_with_no_cases_gets_its_first(cli, harden):
    problem = cli.write(
        {"problem.yaml": "input:\n  - line: {a: 1..2, b: 1..2}\n", "reference.py": LARGER}, "p"
    )
    assert harden(problem)["mutants"]["defeated_before"] == 0
    cli("verify", problem)


@pytest.mark.slow
def test_an_interrupted_run_leaves_whole_cases(cli, larger):
    process = cli.start("harden", larger, "--seed", 1)
    eventually(lambda: (larger / "cases/2.out").exists() or process.poll() is not None, 120)
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=60)
    inputs, answers = ({path.stem for path in larger.glob(f"cases/*.{end}")} for end in ("in", "out"))
    assert inputs == answers
    cli("verify", larger)


def test_a_line_of_only_negative_numbers_is_a_feature(larger):
    description = load_problem(larger).authoring.description
    assert "a, b are all negative" in features(description.items, b"-1 -2\n")
    assert "a, b are all negative" not in features(description.items, b"-1 0\n")


ECHO = {
    "generator.py": "import sys\nprint(50 + int(sys.argv[1]) % 3)\n",
    "validator.py": "assert int(input()) in (1, 50, 51, 52, 99)\n",
    "reference.py": "print(input())\n",
    "cases/1.in": "99\n",
    "cases/1.out": "99\n",
}


@pytest.mark.slow
def test_inputs_that_shrink_alike_are_one_case_and_leave_room_for_another(cli, harden):
    wrong_on = {"s01.py": (1, 51), "s02.py": (1, 52), "s03.py": (50,)}  # The generator starts at 51.
    cli.write({name: f"n = int(input())\nprint(n + (n in {on}))\n" for name, on in wrong_on.items()}, "class")
    problem = cli.write(ECHO, "echo")
    result = harden(problem, "--against", "class", "--most", 2)
    found = {case["excerpt"]: [each["program"] for each in case["catches"]] for case in result["cases"]}
    assert found == {"1\n": ["class/s01.py", "class/s02.py"], "50\n": ["class/s03.py"]}
    assert sorted(path.stem for path in problem.glob("cases/*.in")) == ["1", "2", "3"]
    assert [case["name"] for case in result["cases"]] == ["2", "3"]


@pytest.mark.slow
def test_a_brute_force_that_crashes_is_named(cli):
    files = {"problem.yaml": "input:\n  - line: {n: 1..4}\n", "reference.py": "print(input())\n"}
    files |= {
        "brute.py": "n = input()\nassert n < '3'\nprint(n)\n",
        "cases/1.in": "1\n",
        "cases/1.out": "1\n",
    }
    done = cli("harden", cli.write(files, "echo"), "--time", 500, "--json", "-")
    assert json.loads(done.stdout)["brute_crashes"] == 2
    assert "the brute force crashes on 2 inputs" in done.stderr


@pytest.mark.slow
def test_an_input_with_no_verdict_is_not_passed(cli, harden):
    checker = """\
        import sys
        given, output, answer = (open(name).read() for name in sys.argv[1:4])
        assert output == answer or given != "3\\n"
        sys.exit(output != answer)
    """
    files = {"problem.yaml": "input:\n  - line: {n: 1..3}\n", "checker.py": checker}
    files |= {"reference.py": "n = int(input())\nif n == 3:\n    n = 7\nprint(n)\n"}
    problem = cli.write(files | {"cases/1.in": "1\n", "cases/1.out": "1\n"}, "p")
    cli.write({"s01.py": "print(input())\n"}, "class")
    result = harden(problem, "--against", "class")
    assert [each["after"] for each in result["survivors"]] == ["if n >= 3:"]
    assert result["mutants"]["untried"] == 5
    assert result["programs"]["untried"] == 1
    # This one gets JE on 3, and is still caught by 2.
    assert [each["mutation"]["after"] for each in caught(result)] == ["if n == 2:"]


@pytest.mark.parametrize(
    ("mutants", "programs", "status", "words"),
    [
        (Tally(3, 3, 3, 90), Tally(), 1, "Undecided"),
        (Tally(9, 9, 9, 0), Tally(1, 0, 0, 1), 1, "Undecided"),
        (Tally(), Tally(), 1, "Undecided"),
        (Tally(9, 9, 9, 1), Tally(), 0, "No weakness found in the 9 tried · 1 not tried"),
    ],
)
def test_what_was_not_tried_does_not_pass_the_check(
    cli, monkeypatch, capsys, mutants, programs, status, words
):
    """The search is stood in for, since how far it gets depends on the machine."""
    parser = ArgumentParser()
    command.configure(parser)
    monkeypatch.setattr(command, "keywords", lambda *_: {})
    monkeypatch.setattr(command, "harden", lambda *_, **__: Hardening("p", 1, 50, 0, 0, mutants, programs))
    assert command.run(parser.parse_args([str(cli.write(CASES)), "--check"])) == status
    assert words in capsys.readouterr().out


@pytest.mark.slow
def test_new_cases_are_no_samples(cli):
    groups = 'groups: {all: {cases: ["sample*", "hidden*"], points: 100}}'
    cases = {"cases/sample-1.in": "2 1\n", "cases/sample-1.out": "2\n"}
    cli.write(cases | {"problem.yaml": SPEC + groups, "reference.py": LARGER}, "p")
    cli("harden", "p", "--most=1", "--seed=1")
    assert [case.name for case in load_problem(cli.folder / "p").cases] == ["hidden-harden-1", "sample-1"]


LOCK_SPEC = "input:\n  - line: {a: 0..9, b: 0..9, c: 0..9, d: 0..9, e: 0..9}\n"
LOCKS = {
    "reference.py": """\
        a, b, c, d, e = map(int, input().split())
        depth = 0
        if a == 7:
            depth += 1
            if b == 3:
                depth += 1
                if c == 5:
                    depth += 1
        print("open" if depth == 3 else "shut")
    """,
    "reference.c": """\
        #include <stdio.h>
        int main(void) {
            int a, b, c, depth = 0;
            scanf("%d %d %d", &a, &b, &c);
            if (a == 7) {
                depth += 1;
                if (b == 3) {
                    depth += 1;
                    if (c == 5) depth += 1;
                }
            }
            puts(depth == 3 ? "open" : "shut");
        }
    """,
}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["reference.py", pytest.param("reference.c", marks=needs("gcc"))])
def test_the_search_follows_the_reference_into_code_that_luck_seldom_reaches(cli, harden, name):
    """One plain draw in a thousand opens the lock, and the answer gives no hint on the way."""
    cases = {"cases/1.in": "0 0 0 0 0\n", "cases/1.out": "shut\n"}
    result = harden(cli.write({"problem.yaml": LOCK_SPEC, name: LOCKS[name], **cases}, "lock"))
    opening = [case for case in result["cases"] if case["excerpt"].startswith("7 3 5 ")]
    assert len(opening) >= 2
    assert opening[0]["catches"] and opening[1]["rare"]


@pytest.mark.slow
def test_the_slowest_input_is_kept_and_a_reference_near_its_limit_is_named(cli):
    reference = """\
        import time
        n, values = int(input()), list(map(int, input().split()))
        wanted = 0.1 * sum(map(int.__gt__, values, values[1:])) / 49
        list(iter(lambda: time.process_time() >= wanted and None, None))
        print(n)
    """
    spec = "limits: {time: 0.5s}\ninput: [line: {n: 50}, array: {length: n, values: 1..10^6}]\n"
    files = {"problem.yaml": spec, "reference.py": "print(input())\n", "brute.py": reference}
    problem = cli.write(files | {"cases/1.in": "50\n" + "1 " * 49 + "1\n", "cases/1.out": "50\n"}, "p")
    done = cli("harden", problem, "--seed", 1, "--time", 500, "--most", 1, "--json", "-")
    result = json.loads(done.stdout)
    [brute] = [each for each in result["slowest"] if each["program"] == "brute.py"]
    assert brute["found_s"] > brute["before_s"] + 0.02
    assert [case["covers"] for case in result["cases"]] == [["the slowest input of brute.py"]]

    slow = Hardening("p", 1, slowest=(SlowestInput("reference.py", 0.1, 0.4, 0.5),))
    assert "takes 80% of its time limit" in plain(hardening_report(load_problem(problem), slow, 100))


@pytest.mark.parametrize("data", [b"", b"\n", b"7\n", b"3 -2\n10 20 30\nab cab\n\n1.5 0\n", b"a b\n" * 9])
def test_a_variation_keeps_the_shape_of_its_input(data):
    random = StableRandom("1")
    variations = {varied(random, data, b"5 x\n") for _ in range(300)}
    assert {tuple(map(bytes.count, each.splitlines(), [b" "] * 9)) for each in variations} == {
        tuple(line.count(b" ") for line in data.splitlines())
    }
    assert len(variations) > 10 or not data.strip()


@pytest.mark.slow
def test_a_listed_slow_solution_gets_the_input_on_which_it_is_slow(cli):
    """It is slow only where one long list rises and the other has few values."""
    read = "input()\na, b = (list(map(int, input().split())) for _ in 'ab')\n"
    slow = "while len(set(a)) > 900 and a == sorted(a) and len(set(b)) < 30: pass\n"
    spec = """\
        limits: {time: 0.3s}
        input: [line: {n: 1..20000}, array: {length: n, values: 1..10^9}, array: {length: n, values: 1..10^9}]
        solutions: {slow.py: TLE}
    """
    files = {
        "problem.yaml": spec,
        "reference.py": "print(input())\n",
        "slow.py": read + slow + "print(len(a))\n",
    }
    problem = cli.write(files | {"cases/1.in": "1\n1\n1\n", "cases/1.out": "1\n"}, "p")
    cli("verify", problem, status=1)
    assert "the slowest input of slow.py" in cli("harden", problem, "--seed", 1, "--time", 500).stdout
    assert cli.verdict(problem, problem / "slow.py") == "TLE"
