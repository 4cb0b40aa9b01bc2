"""The limits of groups in `add`, `generate` and `verify`, and what `verify` says is weak."""

import hashlib
import json

import pytest
from harness import ADD

GROUPS = "groups:\n  small: {points: 30, require: a <= 10}\n  large: {points: 70}"


def pairs(**inputs):
    files = {}
    for name, (a, b) in inputs.items():
        name = name.replace("_", "-")
        files |= {f"cases/{name}.in": f"{a} {b}\n", f"cases/{name}.out": f"{a + b}\n"}
    return files


def remarks(check):
    return [remark["text"] for remark in check["remarks"] if remark["status"] != "passed"]


@pytest.fixture
def grouped(cli):
    spec = f"input:\n  - line: {{a: 0..1000, b: 0..1000}}\n{GROUPS}\n"
    return cli.write(
        {"problem.yaml": spec, "reference.py": ADD, **pairs(small_1=(0, 0), large_1=(1000, 5))}, "p"
    )


def test_bounds_that_no_case_reaches_are_warnings(cli, grouped, verify):
    problem = verify(grouped)
    assert problem["status"] == "warning"
    assert remarks(problem["checks"]["bounds"]) == ["no case has b = 1000", "no case in small has a = 10"]
    cli.write(pairs(small_2=(10, 1000)), "p")
    assert verify(grouped)["status"] == "passed"


def test_a_case_outside_the_limits_of_its_group_fails(cli, grouped, verify):
    cli.write(pairs(small_2=(11, 0), large_2=(11, 1)), "p")
    (remark,) = remarks(verify(grouped, status=1)["checks"]["inputs"])
    assert remark.startswith("small-2: ")
    assert "a <= 10" in remark


@pytest.mark.slow
def test_add_keeps_to_the_limits_of_the_group_that_a_name_is_in(cli, grouped, contents):
    before = contents(grouped)
    assert "a <= 10" in cli("add", grouped, "--name", "small-2", stdin="11 0\n", status=2).stderr
    assert contents(grouped) == before
    cli("add", grouped, "--name", "large-2", stdin="11 0\n")
    cli.write({"generator.py": "print(500, 500)"}, "p")
    cli("add", grouped, "--name", "small", "--random", 6, "--seed", 1)
    firsts = [int(path.read_text().split()[0]) for path in grouped.glob("cases/small-*.in")]
    assert len(firsts) == 7
    assert max(firsts) <= 10


def test_generate_keeps_to_the_limits_of_groups(cli, verify):
    spec = f"input:\n  - line: {{a: 0..1000, b: 0..1000}}\ngenerate:\n  small: {{count: 8}}\n  large: {{count: 8}}\n{GROUPS}\n"
    problem = cli.write({"problem.yaml": spec, "reference.py": ADD}, "p")
    cli("generate", problem)
    largest = [
        max(int(path.read_text().split()[0]) for path in problem.glob(f"cases/{group}-*.in"))
        for group in ("small", "large")
    ]
    assert 0 < largest[0] <= 10 < largest[1]
    assert verify(problem)["checks"]["inputs"]["status"] == "passed"


def test_one_answer_that_nearly_all_share_is_a_warning(cli, verify):
    problem = cli.write({"reference.py": ADD, **pairs(**{f"c{n}": (n, -n) for n in range(5)}, d=(1, 1))}, "p")
    check = verify(problem)["checks"]["variety"]
    assert (check["status"], check["summary"]) == ("warning", "5 of 6 answers are 0")
    cli.write(pairs(e=(1, 2)), "p")
    assert "variety" not in verify(problem)["checks"]


@pytest.mark.slow
def test_generate_looks_for_answers_that_differ(cli, contents):
    spec = "input:\n  - line: {a: 1..10^6}\ngenerate:\n  r: {count: 12, size: 50}\n"
    files = {"problem.yaml": spec, "reference.py": "print(int(input()) % 7 == 3)\n"}
    one, other = cli.write(files, "one"), cli.write(files, "other")
    cli("generate", one, "-j", 1)
    cli("generate", other, "-j", 3)
    assert contents(one) == contents(other)
    assert sum(path.read_text() == "True\n" for path in one.glob("cases/*.out")) >= 3


@pytest.mark.slow
def test_cases_that_an_earlier_release_drew_verify_until_they_are_renewed(cli, sums, extend):
    extend(sums, "generate:\n  r: {count: 1}")
    old = pairs(r_1=(123, 456))
    digests = [hashlib.sha256(text.encode()).hexdigest()[:32] for text in old.values()]
    cli.write(old | {"cases/.generated.json": json.dumps({"format": 1, "cases": {"r-1": digests}})}, "sum")
    cli("verify", sums)
    assert "'judge generate' renews them" in cli("generate", sums, "--check", status=1).stdout
    cli("generate", sums)
    cli("generate", sums, "--check")
