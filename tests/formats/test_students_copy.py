"""`judge export --students`."""

import pytest

SPEC = """
    # SECRET comment
    checker: check.py
    include: [shared/compare.py, shared/solve.py]
    cases:
      sample-file: {args: [x], given: {x: data/open.txt}, stdin: "2", stdout: "4"}
      SECRET-inline: {stdin: "3", stdout: {file: data/shut.txt}}
    solutions: {wrong/a.py: WA}
"""
FILES = {
    "cases/sample.in": "2\n",
    "cases/sample.out": "4\n",
    "cases/sample.yaml": "hint: Double it.",
    "cases/edge.in": "0\n",
    "cases/edge.out": "SECRET\n",
    "cases/edge.yaml": "hint: SECRET",
    "data/open.txt": "",
    "data/shut.txt": "SECRET",
    "check.py": "import compare\n",
    "shared/compare.py": "",
    **dict.fromkeys(
        ("shared/solve.py", "reference.py", "generator.py", "wrong/a.py", "notes.txt"), "# SECRET"
    ),
}


@pytest.mark.parametrize(
    "scoring",
    [
        "groups: {sample: {points: 2}, edge: {points: 8}}",
        pytest.param("groups: {all: {cases: '*', points: 100, scoring: each}}", marks=pytest.mark.slow),
        pytest.param("scoring: each", marks=pytest.mark.slow),
    ],
)
def test_the_copy_has_no_secret_and_claims_no_marks(cli, scoring):
    cli.write({"problem.yaml": f"{SPEC}    {scoring}\n", **FILES}, "p")
    cli.write({"hw.py": "print(4)"})
    cli("export", "p", "copy", "--students")
    files = [path for path in (cli.folder / "copy").rglob("*") if path.is_file()]
    assert len(files) == 7 and not [path for path in files if "SECRET" in path.read_text()]
    said = cli("run", "copy", "hw.py").stdout
    assert "2/2 passed, 2 not run" in said and "secret cases were not run" in said
    assert cli.result("copy", "hw.py")["score"] is None
    assert "not an empty folder" in cli("export", "p", "copy", "--students", status=2).stderr


def test_a_checker_that_needs_the_reference_is_refused(cli):
    cli.write(
        {"sample.in": "1", "sample.out": "1", "reference.py": "", "checker.py": "import reference"}, "p"
    )
    assert "without reference.py" in cli("export", "p", "copy", "--students", status=2).stderr
    assert not (cli.folder / "copy").exists()
