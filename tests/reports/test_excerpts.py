"""What a failure's excerpts hold, whichever report shows them."""

import json

import pytest
from harness import ROOT, SUM_CASES


@pytest.mark.slow
@pytest.mark.parametrize("lead", ["", "a", "ab"])
def test_a_long_line_is_cut_between_characters(cli, lead):
    line = lead + "长" * 900
    cli.write({"1.in": line, "1.out": f"{line}对a{line}\n"}, "p")
    cli.write(
        {"wrong.py": "x = input(); print(x + '错b' + x)", "crash.py": "print(input() * 9 + 'a'); 1 / 0"}
    )
    for solution in ("wrong.py", "crash.py"):
        text = json.dumps(cli.result("p", solution)["cases"], ensure_ascii=False)
        assert "长…" in text or "…长" in text
        assert "\ufffd" not in text


@pytest.mark.parametrize("prompt", ["请输入两个数：", "いくつ？"])
def test_a_prompt_may_end_in_a_full_width_sign(cli, prompt):
    cli.write(SUM_CASES, "p")
    cli.write({"my.py": f"a, b = map(int, input('{prompt}').split())\nprint(a + b)\n"})
    cause = cli.result("p", "my.py")["cause"]
    assert cause["kind"] == "prompt" and prompt in cause["message"]


def test_a_rejected_solution_is_stopped_before_it_meets_the_end_of_its_input(cli):
    problem = ROOT / "examples/interactor"
    result = cli.result(problem, problem / "solutions/counting.py", "--all")
    failures = [case for case in result["cases"] if case["verdict"] == "WA"]
    assert failures and {case["evidence"].get("stderr", "") for case in failures} == {""}


def test_an_interactor_may_close_its_output_and_listen_on(cli):
    interactor = "import os, sys; print(1, 2, flush=True); os.close(1); sys.exit(input() != '3')"
    cli.write({"1.in": "", "interactor.py": interactor}, "p")
    cli.write({"my.py": "import sys; print(sum(map(int, sys.stdin.read().split())))"})
    assert cli.verdict("p", "my.py") == cli.verdict("p", "my.py", "--no-sandbox") == "AC"
