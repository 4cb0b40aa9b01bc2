"""What did not run is never AC, and never has a score."""

import json
import random
import re
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from harness import ADD, SUM_CASES

from judge.model.results import CaseResult
from judge.model.scoring import Group, Slot, best_score, score_cases
from judge.model.verdict import Verdict

ECHOES = {f"{name}.{end}": f"{name}\n" for name in ("a-1", "a-2", "b-1", "c-1") for end in ("in", "out")}
GROUPS = "groups: {a: {points: 30}, b: {points: 30}, c: {points: 40, needs: [a]}}"


def scored(result):
    return [(each["verdict"], each["score"]) for each in (result, *result["groups"])]


def test_groups_after_a_first_failure_are_not_run(cli):
    cli.write(ECHOES | {"problem.yaml": GROUPS}, "p")
    cli.write({"wrong.py": "print(0)"})
    report = cli("run", "p", "wrong.py", "-x", "--json=j", "--junit=x", status=1).stdout
    (result,) = json.loads((cli.folder / "j").read_text())["results"]
    assert scored(result) == [("WA", None), ("WA", 0), (None, None), (None, None)]
    assert result["not_run"] == ["a-2", "b-1", "c-1"]
    assert re.search(r"a +WA +0/30\n +b +not run\n +c +blocked +needs a, which failed\n", report)
    assert "score" not in report.splitlines()[-1]
    skipped = ElementTree.parse(cli.folder / "x").findall(".//testcase[skipped]")
    assert [test.get("name") for test in skipped] == result["not_run"]


def test_a_group_that_needs_one_that_did_not_run_has_no_score(cli):
    cli.write(ECHOES | {"problem.yaml": GROUPS}, "p")
    cli.write({"right.py": "print(input())"})
    result = cli.result("p", "right.py", "--case=a-1", "--case=b-1", "--case=c-1")
    assert scored(result) == [("AC", None), (None, None), ("AC", 30), ("AC", None)]


def test_a_crash_on_a_sample_that_does_not_count_is_still_a_crash(cli):
    cli.write({"problem.yaml": "type: scoring", "data/testdata.yaml": "grader_flags: ignore_sample"}, "p")
    cli.write({"testdata.yaml": "grader_flags: first_error accept_if_any_accepted"}, "p/data/secret")
    for folder in ("sample", "secret/g1"):
        cli.write({"1.in": "", "1.ans": "7\n"}, f"p/data/{folder}")
    cli.write({"crash.py": "raise SystemExit(1)"})
    for option in ("--fail-fast", "--case=sample/1"):
        result = cli.result("p", "crash.py", "--time-limit=1s", option)
        assert scored(result) == [("RE", None), ("RE", 0), (None, None), (None, None)]


def test_a_failing_sample_is_explained_though_an_earlier_case_gives_the_verdict(cli):
    cli.write({"1.in": "x\n", "1.out": "0\n", "sample-1.in": "1 2\n", "sample-1.out": "4\n"}, "problems/p")
    cli.write({"s/p.py": ADD})
    report = cli("run", "p", "s/p.py", "--no-explain", status=1).stdout
    assert "Wrong answer on sample-1" in report and "--case sample-1" in report
    assert report.splitlines()[-1].startswith("✗ RE")
    assert "WA on sample-1" in cli("grade", "s", status=1).stdout


def test_grade_and_merge_say_that_a_case_is_in_no_group(cli):
    cli.write(SUM_CASES | {"problem.yaml": "groups: {a: {points: 100, cases: '1'}}"}, "problems/p")
    cli.write({"class/s01/p.py": "print(3)"})
    note = "p has cases that are in no group, so earn no points: 2"
    assert note in cli("grade", "class", "--json=j", status=1).stdout
    assert note in cli("merge", "j", "--html=h", status=1).stdout
    assert note in (cli.folder / "h").read_text()


def random_group(dice, name, depth):
    members = []
    for number in range(dice.randint(1, 3)):
        if depth and dice.random() < 0.7:
            earlier = [each.name for each in members if isinstance(each, Group) and dice.random() < 0.4]
            inner = random_group(dice, f"{name}{number}", depth - 1)
            members.append(inner._replace(needs=tuple(earlier), counts=dice.random() < 0.9))
        else:
            members.append(Slot(f"{name}{number}", Fraction(dice.randint(0, 3))))
    combine = dice.choice(["sum", "min", "max", "avg", "verdict"])
    blame = dice.choice(["first", "first", "worst", "nobody"])
    lenient, stops = dice.random() < 0.2, dice.random() < 0.3
    return Group(name, tuple(members), best_score(members, combine), combine, (), blame, lenient, stops)


@pytest.mark.parametrize("seed", range(5))
def test_a_score_from_some_cases_is_that_from_all(seed):
    dice, settled = random.Random(seed), 0
    for _ in range(300):
        root = random_group(dice, "g", 2)
        cases = [CaseResult(slot.case, dice.choice([Verdict.AC, Verdict.WA])) for slot in root.slots()]
        some = dice.sample(cases, dice.randrange(len(cases)))
        whole, part = score_cases(root, cases), score_cases(root, some, is_whole=False)
        assert whole.score is not None and part.score in (None, whole.score)
        settled += part.score is not None
        groups = {group.name: group for group in whole.groups}
        for group in part.groups:
            if not any(case.name.startswith(group.name) for case in some):
                assert (group.verdict, group.score) == (None, None)
            elif group.name in groups:
                assert group.score in (None, groups[group.name].score)
    assert settled > 10


def test_passing_some_cases_solves_nothing_in_any_report(cli):
    cli.write(SUM_CASES, "p")
    cli.write({"my.py": "print(3)"})
    env = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(cli.folder / "md")}
    cli("run", "p", "my.py", "--case=1", "--csv=c", "--html=h", env=env)
    assert (cli.folder / "c").read_text().endswith('"my.py","unfinished",100,0,"unfinished","unfinished"\n')
    top = json.loads(re.search(r'(?m)^\{"top".*', (cli.folder / "h").read_text())[0])["top"]
    assert re.search(">unfinished<.* no score · 1/1 passed · 1 not run", top)
    assert "⚪ unfinished | ? |" in (cli.folder / "md").read_text()
