import subprocess
import sys

from harness import SUM_CASES

from judge.api.problems import list_problems, show
from judge.formats.registry import FORMATS


def test_our_own_format_imports_no_other_loader(cli):
    cli.write(SUM_CASES | {"problem.yaml": "title: Sum"}, "p")
    code = (
        "import sys\nfrom judge.formats.loading import load_problem\nload_problem('p')\nprint(*sys.modules)"
    )
    imported = subprocess.check_output([sys.executable, "-c", code], cwd=cli.folder, text=True).split()
    assert "judge.formats.native" in imported
    assert not {"zipfile", *(f"judge.formats.{each.module}" for each in FORMATS)} & set(imported)


def test_list_and_show_from_python(cli, monkeypatch):
    cli.write(SUM_CASES, "problems/sum")
    monkeypatch.chdir(cli.write({"problems/broken/problem.yaml": "titel: x"}))
    problems, (error,) = list_problems()
    assert (problems[0].name, "unknown key 'titel'" in error) == ("sum", True)
    assert [case.input.read_text() for case in show("sum", cases="2").cases] == ["20 22\n"]
