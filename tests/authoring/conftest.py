import json

import pytest
from harness import ADD, SUM_CASES


@pytest.fixture
def sums(cli):
    """The problem `sum`, with a description, a reference and the cases 1 and 2."""
    spec = "input:\n  - line: {a: 0..1000, b: 0..1000}\n"
    cases = {f"cases/{name}": text for name, text in SUM_CASES.items()}
    return cli.write({"problem.yaml": spec, "reference.py": ADD, **cases}, "sum")


@pytest.fixture
def extend():
    def append_to_spec(problem, text):
        with (problem / "problem.yaml").open("a") as spec:
            spec.write(text + "\n")

    return append_to_spec


@pytest.fixture
def contents():
    """Every file under a folder, hidden ones too."""
    return lambda folder: {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


@pytest.fixture
def verify(cli):
    """The JSON of one verified problem, with its checks and solutions under their names."""

    def run(*args, **settings):
        (problem,) = json.loads(cli("verify", *args, "--json", "-", **settings).stdout)["problems"]
        problem["checks"] = {check["name"]: check for check in problem["checks"]}
        problem["solutions"] = {run["result"]["solution"]: run["result"] for run in problem["solutions"]}
        return problem

    return run


@pytest.fixture
def stress(cli):
    """The JSON of a stress test."""

    def run(*args, status=1):
        return json.loads(
            cli("stress", *args, "--no-explain", "--seed", 1, "--json", "-", status=status).stdout
        )

    return run
