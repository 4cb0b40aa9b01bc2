"""`by_hand`: a share of the mark that the teacher gives."""

import json

import pytest
from harness import ADD, SUM_CASES

RULES = "problems: {hw: 80}\nby_hand: {style: 20}\nlate_penalty: 50%\ndays_late: {s01: 1}\n"


@pytest.fixture(autouse=True)
def hand_ins(cli):
    cli.write(SUM_CASES, "problems/hw")
    cli.write({"class/s01/hw.py": ADD, "class/s02/hw.py": ADD, "ids.csv": "id,mark\ns01,\ns02,\ns03,\n"})


def students(done):
    return {
        each["name"]: (each.get("total"), each.get("reason", ""))
        for each in json.loads(done.stdout)["students"]
    }


def test_there_is_no_total_until_the_share_is_given_and_lateness_leaves_it_alone(cli):
    cli.write({"a.yaml": RULES + "marks: {s01: {Style: 15}}"})
    options = ["--assignment", "a.yaml", "--roster", "ids.csv", "--json", "-"]
    done = cli("grade", "class", *options, "--feedback", "pages", "--collect", "copies", status=1)
    assert json.loads(done.stdout)["out_of"] == 100
    assert students(done) == {
        "s01": (55, ""),
        "s02": (None, "style is yet to be marked by hand"),
        "s03": (None, "nothing was handed in"),
    }
    assert "set by hand to 15 of 20" in (cli.folder / "pages/s01.html").read_text()
    assert (cli.folder / "copies/s01/hw.py").exists()
    cli.write({"r.json": done.stdout, "a.yaml": RULES + "marks: {s01: {style: 15}, s02: {style: 0}}"})
    assert students(cli("merge", "r.json", "--json", "-", status=None)) == students(done)
    assert students(cli("merge", "r.json", *options, status=None))["s02"] == (80, "")


@pytest.mark.parametrize(
    ("rules", "words"),
    [(RULES + "marks: {s01: {style: 21}}", "more than the 20"), (RULES.replace("style", "HW"), "a.yaml:2:")],
)
def test_a_share_has_its_own_name_and_a_maximum(cli, rules, words):
    cli.write({"a.yaml": rules})
    assert words in cli("grade", "class", "--assignment", "a.yaml", status=2).stderr
