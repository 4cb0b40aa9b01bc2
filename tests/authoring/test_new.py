import shutil

import pytest
from harness import ADD, ROOT, needs


def test_a_new_problem_works_at_once(cli):
    cli("new", "fresh")
    assert "20 of 20 valid" in cli("verify", "fresh").stdout
    assert cli.verdict("fresh", "problems/fresh/reference.py") == "AC"


@pytest.mark.parametrize("name", ["sum", "./sum", "", ".", "..", ".hidden", "a\nb"])
def test_a_name_that_is_taken_or_unusable_is_refused(cli, sums, contents, name):
    before = contents(cli.folder)
    cli("new", name, status=2)
    assert contents(cli.folder) == before


@pytest.mark.slow
def test_the_copy_of_a_shipped_problem_stands_alone(cli):
    cli("new", "elsewhere/mine", "--from", "formula1")
    cli("generate", "elsewhere/mine", "--check")
    assert "the brute force agrees" in cli("add", "elsewhere/mine", stdin="2 3\n...\n...\n").stdout
    assert (cli.folder / "elsewhere/mine/cases/added-1.out").read_text() == "1\n"


@pytest.mark.slow
def test_every_path_that_leads_outside_is_brought_along(cli):
    spec = """\
        # Sums, 加法.
        title: ../common/add.py, explained
        include: ["../common/maths"]  # shared
        reference: ../common/add.py
        checker: plain:../common/check.py
        generate:
          one: "'../other tools/add.py' 3 4"
        solutions:
          ../common/add.py: AC
          ../old/own.py: AC
        """
    cli.write(
        {
            "old/problem.yaml": spec,
            "old/own.py": ADD,
            "common/maths/__init__.py": "from operator import add",
            "common/reading.py": "numbers = list(map(int, input().split()))",
            "common/add.py": "import maths, reading\nprint(maths.add(*reading.numbers))",
            "common/check.py": "import filecmp, sys\nexit(not filecmp.cmp(*sys.argv[2:], shallow=False))",
            "other tools/add.py": "import sys\nprint(*sys.argv[1:])",
        },
        "source",
    )
    cli("new", "copy", "--from", "source/old")
    shutil.rmtree(cli.folder / "source")
    cli("generate", "copy")
    assert "2 of 2 got the expected verdict" in cli("verify", "copy").stdout
    rewritten = (cli.folder / "problems/copy/problem.yaml").read_text()
    assert rewritten.startswith("# Sums, 加法.\ntitle: ../common/add.py, explained\ninclude: ")
    assert '["lib/common/maths"]  # shared\nreference: lib/common/add.py\n' in rewritten


def test_what_is_brought_along_replaces_nothing_of_the_problems_own(cli):
    spec = f"include: [lib/terms, {cli.folder}/shared/lib/sums/]\nreference: ./../old/reference.py"
    files = {
        "old/problem.yaml": spec,
        "old/reference.py": "import sums, terms\nprint(sums.A + terms.B)",
        "old/lib/terms/__init__.py": "B = 2",
        "shared/lib/sums/__init__.py": "A = 1",
    }
    cli.write(files)
    cli("new", "copy", "--from", "old")
    shutil.rmtree(cli.folder / "shared")
    shutil.rmtree(cli.folder / "old")
    cli("add", "copy", stdin="x")
    assert (cli.folder / "problems/copy/cases/added-1.out").read_text() == "3\n"


def test_a_copy_may_land_inside_its_original(cli, sums):
    cli("new", "inner", "--from", ".", cwd=sums)
    cli("verify", "inner", cwd=sums)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "plain_checker",
        pytest.param("testlib_checker", marks=needs("g++")),
        "icpc_checker",
        "groups",
        "interactor",
    ],
)
def test_an_example_is_verified_and_up_to_date(cli, name):
    assert "warning" not in cli("verify", ROOT / "examples" / name).stdout
    cli("generate", ROOT / "examples" / name, "--check")
