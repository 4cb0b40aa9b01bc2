"""The setter's commands on a package in another judge's format."""

import pytest

HALVE = "print(int(input()) / 2)"


@pytest.fixture
def package(cli):
    files = {
        "problem.yaml": "name: Half\nvalidator_flags: float_tolerance 0.01",
        ".timelimit": "0.3",
        "data/sample/1.in": "1\n",
        "data/sample/1.ans": "0.5\n",
        "data/secret/1.in": "8\n",
        "data/secret/1.ans": "4\n",
        "data/secret/testdata.yaml": "input_validator_flags: '50'",
        "input_validators/bound.py": "import sys\nexit(42 + (not 0 < int(input()) <= int([*sys.argv, 1][1])))",
        "submissions/accepted/half.py": HALVE,
        "submissions/time_limit_exceeded/spin.py": "while True: pass",
    }
    return cli.write(files, "half")


@pytest.mark.slow
def test_it_is_verified_with_each_cases_validator_arguments(cli, package):
    assert "sample/1 (stopped)" in cli("verify", "half").stdout
    cli.write({"data/sample/1.in": "2\n", "data/sample/1.ans": "1\n"}, "half")
    assert "sample/1: bound.py refuses it" in cli("verify", "half", status=1).stdout


@pytest.mark.slow
def test_a_lax_checker_is_only_a_warning(cli, package):
    cli.write(
        {"problem.yaml": "name: Half\nvalidation: custom", "output_validators/lax.py": "exit(42)"}, "half"
    )
    assert "! it accepts an output of nonsense" in cli("verify", "half").stdout


@pytest.mark.slow
def test_stress_keeps_to_its_flags_and_its_validator(cli, package):
    make = "import sys\nprint(int(sys.argv[1]) % 11 + 40)"
    cli.write({"make.py": make, "near.py": "print(int(input()) / 2 + 0.001)", "far.py": "print(0.5)"})
    cli("stress", "half", "near.py", "--generator", "make.py", "--runs", 5)
    cli("stress", "half", "far.py", "--generator", "make.py", "-o", "found", status=1)
    assert (cli.folder / "found").read_text() == "2\n"


@pytest.mark.parametrize(
    "command",
    [
        ("add", "half"),
        ("generate", "half", "--check"),
        ("new", "copy", "--from", "half"),
        ("stress", "half", "half/submissions/accepted/half.py", "--save"),
    ],
)
def test_nothing_is_written_to_it(cli, package, contents, command):
    before = contents(cli.folder)
    assert "is in the icpc format" in cli(*command, stdin="3\n", status=2).stderr
    assert contents(cli.folder) == before


def test_stress_asks_for_a_generator_and_not_for_keys_of_our_spec(cli, package):
    cli.write({"far.py": "print(0.5)"})
    complaint = cli("stress", "half", "far.py", status=2).stderr
    assert "Give --generator" in complaint and "problem.yaml" not in complaint


def test_stress_trusts_no_submission_that_is_listed_as_wrong(cli):
    files = {
        "problem.yaml": "problem_format_version: 2025-09\nname: Half\nlimits: {time_limit: 1}",
        "data/secret/1.in": "8\n",
        "data/secret/1.ans": "4.0\n",
        "submissions/accepted/half.py": HALVE,
        "submissions/wrong_answer/one.py": "print(1)",
    }
    cli.write(files, "half")
    cli.write({"make.py": "print(6)"})
    done = cli("stress", "half", "half/submissions/accepted/half.py", "--generator", "make.py", status=2)
    assert "no other solution to compare with" in done.stderr


@pytest.mark.slow
def test_no_cache_infers_the_time_limit_again(cli, package):
    (package / ".timelimit").unlink()
    (package / "submissions/time_limit_exceeded/spin.py").unlink()
    switch = cli.folder / "be-slow"
    spin = f"import os, time\nwhile os.path.exists({str(switch)!r}) and time.process_time() < 0.3: pass\n"
    cli.write({"submissions/accepted/half.py": spin + HALVE}, "half")
    assert "· 1 s" in cli("verify", "half", "--no-sandbox").stdout
    switch.touch()
    assert "· 1 s" in cli("verify", "half", "--no-sandbox").stdout
    assert "· 1 s" not in cli("verify", "half", "--no-sandbox", "--no-cache").stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    "spec",
    [
        {
            "problem.yaml": "title: Half",
            "testdata/config.yaml": "time: 1s",
            "testdata/1.in": "8\n",
            "testdata/1.out": "4.0\n",
        },
        {
            "config.yml": "1.in: {timeLimit: 1000, memoryLimit: 262144, score: 100}",
            "1.in": "8\n",
            "1.out": "4.0\n",
        },
    ],
    ids=["hydro", "luogu"],
)
def test_stress_shrinks_on_other_formats(cli, stress, spec):
    cli.write(spec, "p")
    cli.write(
        {"make.py": "import sys\nprint(int(sys.argv[1]) + 40)", "half.py": HALVE, "far.py": "print(0.5)"}
    )
    assert "which the judge reads and never writes" in cli("generate", "./p", status=2).stderr
    result = stress("./p", "far.py", "--generator", "make.py", "--against", "half.py")
    assert result["counterexample"]["shrunk"]["input"] == "2\n"


def test_a_multi_pass_validator_that_reads_the_answer_gets_one(cli, stress):
    validator = """\
        import sys
        given, answer, feedback = sys.argv[1:4]
        if open(given).read() != "again\\n":
            open(feedback + "/nextpass.in", "w").write("again\\n")
            exit(42)
        exit(42 if input() == open(answer).read().strip() else 43)
        """
    files = {
        "problem.yaml": "problem_format_version: 2025-09\nname: Two\ntype: multi-pass\nlimits: {time_limit: 1}",
        "data/secret/1.in": "8\n",
        "data/secret/1.ans": "yes\n",
        "output_validator/validate.py": validator,
    }
    cli.write(files, "two")
    cli.write({"make.py": "print(6)", "yes.py": "print('yes')", "answer.py": "print('yes')"})
    search = ["two", "yes.py", "--generator", "make.py", "--runs", 1]
    assert "Give --against" in cli("stress", *search, status=2).stderr
    assert stress(*search, "--against", "answer.py", status=0)["search"]["passed"] == 1


@pytest.mark.slow
def test_a_polygon_interactor_makes_the_answers_with_the_main_solution(cli, stress):
    spec = """<problem short-name="half"><judging><testset name="tests">
        <time-limit>1000</time-limit><memory-limit>268435456</memory-limit>
        <input-path-pattern>tests/%02d</input-path-pattern>
        <answer-path-pattern>tests/%02d.a</answer-path-pattern><tests><test/></tests>
        </testset></judging><assets>
        <checker name="std::wcmp.cpp" type="testlib"><source path="files/check.cpp"/></checker>
        <interactor><source path="talk.py"/></interactor>
        <solutions><solution tag="main"><source path="half.py" type="python.3"/></solution></solutions>
        </assets></problem>"""
    talk = "import sys\nprint(open(sys.argv[1]).read(), flush=True)\nopen(sys.argv[2], 'w').write(input())"
    cli.write({"problem.xml": spec, "talk.py": talk, "half.py": HALVE, "tests/01": "8\n"}, "p")
    cli.write({"make.py": "print(6)", "my.py": HALVE, "far.py": "print(0.5)"})
    assert stress("./p", "my.py", "--generator", "make.py", "--runs", 1, status=0)["search"]["passed"] == 1
    assert stress("./p", "far.py", "--generator", "make.py")["counterexample"]["found"]["answer"] == "3.0"
