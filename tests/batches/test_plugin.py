"""The plugin, through the real pytest."""

import subprocess
import sys

import pytest
from harness import ADD, SUM_CASES


@pytest.fixture
def run_pytest(cli):
    cli.write(SUM_CASES, "problems/sum")
    cli.write(
        {
            "s/sum/half.py": "print(3)",
            "s/sum/right.py": ADD,
            "test_own.py": "def test_own(): assert True",
            "pytest.ini": "",
        }
    )

    def run_pytest(*args):
        done = subprocess.run(
            [sys.executable, "-m", "pytest", "-q", *args], cwd=cli.folder, capture_output=True, text=True
        )
        return done.stdout + done.stderr

    return run_pytest


def test_silent_until_asked(cli, run_pytest):
    cli.write({"test_own.py": "import sys\ndef test_own(): assert 'judge.judging' not in sys.modules"})
    assert "\n1 passed in" in run_pytest()


@pytest.mark.slow
def test_each_solution_and_case_is_a_test(run_pytest):
    report = run_pytest("--judge", "s")
    assert "1 failed, 3 passed" in report
    assert "FAILED s/sum/half.py::2" in report
    assert "42↵" in report
    assert "\n1 failed in" in run_pytest("--judge", "s", "--lf")
    assert "2 passed, 2 deselected" in run_pytest("--judge", "s", "-k", "right")
    assert "1 failed, 1 passed in" in run_pytest("--judge", "s", "-x")
    assert "1 failed, 3 passed" in run_pytest("--judge", "s", "-n2")


def test_from_the_configuration_with_submissions_kept_out_of_pytest(cli, run_pytest):
    trap = f"open({str(cli.folder / 'sprung')!r}, 'w')"
    cli.write({"pytest.ini": "[pytest]\njudge_paths = s", "s/sum/test_x.py": trap, "s/conftest.py": trap})
    report = run_pytest()
    assert "4 failed, 4 passed" in report
    assert "is named for no problem" in report
    assert not (cli.folder / "sprung").exists()


@pytest.mark.parametrize("asking", ["--judge=s", "-ojudge_paths=s"])
def test_the_name_of_a_test_does_not_have_pytest_import_a_solution(cli, run_pytest, asking):
    trap = f"open({str(cli.folder / 'sprung')!r}, 'w')"
    cli.write({"s/sum/half.py": trap, "s/conftest.py": trap})
    assert "choose with -k" in run_pytest(asking, "s/sum/half.py::2")
    assert not (cli.folder / "sprung").exists()


def test_nothing_to_judge_is_an_error(run_pytest):
    assert "nowhere: no such file" in run_pytest("--judge", "nowhere")


def test_the_fixture(cli, run_pytest):
    tests = """
        def test_right(judge_check): assert judge_check("sum", "s/sum/right.py").score == 100
        def test_known_wrong(judge_check): judge_check("sum", "s/sum/half.py", expect="WA")
        def test_wrong(judge_check): judge_check("sum", "s/sum/half.py")
        def test_wrong_on_its_own_problem(judge_check): judge_check(None, "s/sum/half.py")
    """
    cli.write({"test_own.py": tests})
    report = run_pytest()
    assert "2 failed, 2 passed" in report and "TypeError" not in report
    assert "expected '42', got '3'" in report
