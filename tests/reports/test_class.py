"""A class with right, wrong, endless and unbuildable submissions, in every format but the page."""

import json
import re
from xml.etree import ElementTree

from harness import ADD, ROOT, SUM_CASES


def test_gradebook(graded_class):
    header, *rows, end = (graded_class.folder / "out.csv").read_bytes().decode().split("\r\n")
    assert not end and header == (
        '\ufeff"name","total","out of","solved","add score","echo score","add verdict","echo verdict",'
        '"add file","echo file","id","note","add steps","echo steps"'
    )
    assert [row.partition(',"The ')[0] for row in rows] == [
        '"endless",0,200,0,0,"","TLE","missing","class/endless/add.py","","endless",""',
        '"right",200,200,2,100,100,"AC","AC","class/right/add.py","class/right/echo.py","right",""',
        '"twice",100,200,1,100,"","AC","missing","class/twice/add/second.py","","twice",""',
        '"unbuildable",100,200,1,0,100,"CE","AC","class/unbuildable/add.py","class/unbuildable/echo.py","unbuildable",""',
        '"wrong",0,200,0,0,0,"WA","WA","class/wrong/add.py","class/wrong/echo.py","wrong",""',
    ]


def test_terminal(graded_class):
    lines = [line for line in graded_class.log.splitlines() if not line.startswith("::")]
    assert lines[:8] == [
        "  student      total    add   echo",
        "  endless          0  TLE 0      ·",
        "  right          200  ✓ 100  ✓ 100",
        "  twice          100  ✓ 100      ·",
        "  unbuildable    100   CE 0  ✓ 100",
        "  wrong            0   WA 0   WA 0",
        "  solved                  2      2",
        "  out of         200    100    100",
    ]
    assert "WA on 2: line 1: expected '42', got '3'" in "\n".join(lines)
    assert "CE: SyntaxError" in "\n".join(lines)
    assert lines[-1] == "✗ 4 of 9 solutions passed"
    assert max(map(len, lines)) <= 80


def test_junit(graded_class):
    root = ElementTree.parse(graded_class.folder / "out.xml").getroot()
    failures = {(test.get("file"), test.get("name")): test[0] for test in root.iter("testcase") if len(test)}
    assert {key: (each.tag, each.get("type")) for key, each in failures.items()} == {
        ("class/endless/add.py", "1"): ("failure", "TLE"),
        ("class/endless/add.py", "2"): ("failure", "TLE"),
        ("class/twice/add/first.py", "1"): ("failure", "RE"),
        ("class/twice/add/first.py", "2"): ("failure", "RE"),
        ("class/unbuildable/add.py", "(whole solution)"): ("failure", "CE"),
        ("class/wrong/add.py", "2"): ("failure", "WA"),
        ("class/wrong/echo.py", "1"): ("failure", "WA"),
    }
    assert [root.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["14", "7", "0", "0"]
    assert len({(test.get("classname"), test.get("name")) for test in root.iter("testcase")}) == 14
    assert re.search(r"20 22.*42↵ +│ 3↵", failures["class/wrong/add.py", "2"].text, re.S)
    assert "SyntaxError" in failures["class/unbuildable/add.py", "(whole solution)"].text


def test_annotations(graded_class):
    assert sorted(re.findall(r"^::(.*?)::", graded_class.log, re.M)) == [
        "error file=class/endless/add.py,title=add%3A Time limit exceeded",
        "error file=class/twice/add/first.py,title=add%3A Run-time error,line=2",
        "error file=class/unbuildable/add.py,title=add%3A Compile error,line=2",
        "error file=class/wrong/add.py,title=add%3A Wrong answer",
        "error file=class/wrong/echo.py,title=echo%3A Wrong answer",
    ]


def test_step_summary(graded_class):
    lines = (graded_class.folder / "out.md").read_text().splitlines()
    assert "## ❌ 4 of 9 solutions passed" in lines
    assert lines[-5:] == [
        "| ` endless ` | 0 | ❌ TLE 0 | _missing_ |",
        "| ` right ` | 200 | ✅ AC 100 | ✅ AC 100 |",
        "| ` twice ` | 100 | ✅ AC 100 | _missing_ |",
        "| ` unbuildable ` | 100 | ❌ CE 0 | ✅ AC 100 |",
        "| ` wrong ` | 0 | ❌ WA 0 | ❌ WA 0 |",
    ]


def test_the_manual_names_every_field_of_the_json(graded_class):
    fields = set()
    json.loads((graded_class.folder / "out.json").read_text(), object_hook=fields.update)
    manual = (ROOT / "docs/reports.md").read_text() + (ROOT / "docs/grading.md").read_text()
    assert "skipped_columns" in fields
    # The names of the problems are keys too.
    assert {field for field in fields if f"`{field}`" not in manual} == {"add", "echo"}


def test_a_second_run_says_what_came_from_the_cache(cli):
    cli.write(SUM_CASES, "problems/add")
    cli.write({"solutions/add.py": ADD + "# never seen before\n"})
    assert "cache" not in cli("grade", "solutions").stdout
    assert "2 of 2 results came from the cache" in cli("grade", "solutions").stdout


def test_run_gives_a_solution_its_own_row(cli):
    cli.write(SUM_CASES, "problems/add")
    cli.write({"my.py": ADD})
    assert cli("run", "add", "my.py", "--csv", "-").stdout.splitlines()[1:] == ['"my.py",100,100,1,100,"AC"']
