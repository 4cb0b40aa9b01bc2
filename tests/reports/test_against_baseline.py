"""With a baseline, only what got worse may look like a failure."""

import re
from xml.etree import ElementTree

import pytest
from harness import ADD, SUM_CASES

from judge.model.results import Change
from judge.model.students import Student
from judge.report.findings import conclusion, find

PASSES_FIRST, PASSES_NONE = "print(3)\n", "print(0)\n"


@pytest.fixture
def regrade(cli):
    cli.write(SUM_CASES, "problems/add")
    cli.write({"good.py": ADD, "known.py": PASSES_FIRST, "unbuilt.py": "print(\n"}, "solutions/add")
    cli("grade", "solutions", "--baseline=base.json", "--update-baseline", status=None)

    def regrade(files, status):
        """The terminal's text, the tests that did not pass, and the annotations."""
        cli.write(files, "solutions/add")
        arguments = ("grade", "solutions", "--baseline=base.json", "--junit=out.xml")
        log = cli(*arguments, status=status, env={"GITHUB_ACTIONS": "true"}).stdout
        states = {"failure": set(), "error": set(), "skipped": set()}
        for test in ElementTree.parse(cli.folder / "out.xml").iter("testcase"):
            for child in test:
                states[child.tag].add((test.get("file").removeprefix("solutions/add/"), test.get("name")))
        annotations = re.findall(r"^::(\w+) file=solutions/add/(.*?),", log, re.M)
        return re.sub(r"(?m)^::.*\n", "", log), states, annotations

    return regrade


def test_known_failures_are_skipped(regrade):
    text, states, annotations = regrade({}, 0)
    known = {("known.py", "2"), ("unbuilt.py", "(whole solution)")}
    assert states == {"failure": set(), "error": set(), "skipped": known}
    assert annotations == []
    assert text.endswith("✓ Nothing got worse · 1/3 passed\n")


def test_only_the_case_that_got_worse_fails(regrade):
    text, states, annotations = regrade({"known.py": PASSES_NONE}, 1)
    assert states["failure"] == {("known.py", "1")}
    assert annotations == [("error", "known.py")]
    assert "case 1: was AC, now WA: line 1: expected '3', got '0'" in text


def test_a_solution_that_no_longer_builds_or_is_new_fails(regrade):
    _, states, annotations = regrade({"good.py": "def\n", "new.py": PASSES_FIRST}, 1)
    assert states["failure"] == {("good.py", "(whole solution)"), ("new.py", "2")}
    assert annotations == [("error", "good.py"), ("error", "new.py")]


def test_a_solution_that_has_gone_fails(cli, regrade):
    (cli.folder / "solutions/add/good.py").unlink()
    text, states, annotations = regrade({}, 1)
    assert states["failure"] == {("good.py", "(whole solution)")}
    assert annotations == [("error", "good.py")]
    assert "Worse than the baseline\n  solutions/add/good.py" in text


@pytest.mark.slow
def test_a_mended_solution_is_pointed_out(regrade):
    text, states, annotations = regrade({"known.py": ADD}, 0)
    assert states["failure"] == set()
    assert annotations == [("notice", "known.py")]
    assert "case 2: was WA, now AC" in text


@pytest.mark.slow
def test_an_unmatched_file_is_an_error(cli, regrade):
    cli.write({"solutions/stray.py": ADD})
    text, states, _ = regrade({}, 2)
    assert states["error"] == {("solutions/stray.py", "(whole solution)")}
    assert "Matched no problem\n  solutions/stray.py\n" in text


def test_what_got_worse_comes_before_a_student_with_no_mark(batches):
    worse = Change("worse", "p", "s1/p.py", "1", "was AC, now WA")
    batch = batches.of((batches.result("s1", "p", "WA"),), changes=(worse,))
    batch = batch._replace(students=(*batch.students, Student("s2", reason="nothing was handed in")))
    assert conclusion(batch, find(batch))[:2] == ["1 solution got worse", "1 student with no mark"]
