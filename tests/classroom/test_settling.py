"""What may change a mark is a doubt, and the line that is offered settles it."""

import re

import pytest

RIGHT = "print(sum(map(int, input().split())))\n"
WRONG = "print(0)\n"
BOTH = "problems: [hw1, hw2]\n"


def offered(course, *args):
    students = course.json(*args, "--plan", status=1)["students"]
    return {each["name"]: re.findall(r"add '(.*?)' to the", each.get("advice", "")) for each in students}


@pytest.mark.parametrize("name", ["s01", pytest.param("no", marks=pytest.mark.slow)])
def test_the_line_that_is_offered_tells_namesakes_apart(cli, course, name):
    one, other = (f"{name}_{number}_assignsubmission_file" for number in (101, 102))
    course.export("e.zip", {f"{one}/a, b.py": RIGHT, f"{other}/hw1.ipynb": "{}"})
    cli.write({"a.yaml": BOTH})
    lines = offered(course, "e.zip", "--assignment", "a.yaml")
    pasted = [lines[f"{name} (101)"][0], lines[f"{name} (102)"][0].replace("POINTS", "5")]
    cli.write({"a.yaml": BOTH + "\n".join(pasted)})
    assert course.totals("e.zip", "--assignment", "a.yaml") == {f"{name} (101)": "100", f"{name} (102)": "5"}


def test_files_takes_the_id_on_the_roster(cli, course):
    cli.write({"c/s01/x.py": RIGHT, "r.csv": "id,email\n1001,s01@example.org\n"})
    cli.write({"a.yaml": BOTH + "files: {1001: {hw1: x.py}}"})
    assert course.totals("c", "--assignment", "a.yaml", "--roster", "r.csv") == {"s01": "100"}


@pytest.mark.parametrize(
    ("rule", "totals"),
    [
        ("last", ["", "", "", "0"]),
        pytest.param("first", ["0", "100", "0", ""], marks=pytest.mark.slow),
        pytest.param("best", ["", "100", "", ""], marks=pytest.mark.slow),
    ],
)
def test_an_unclear_attempt_that_could_count_is_a_doubt(cli, course, rule, totals):
    cli.write({"s01/9/hw1.py": WRONG, "s01/10/final.py": RIGHT}, "c")
    cli.write({"s02/1/hw1.py": RIGHT, "s02/2/hw1.ipynb": "{}"}, "c")
    cli.write({"s03/1/hw1.py": WRONG, "s03/2/hw1.zip": "damaged"}, "c")
    cli.write({"s04/1/hw1.ipynb": "{}", "s04/2/hw1.py": WRONG}, "c")
    cli.write({"a.yaml": f"{BOTH}attempt: {rule}\nmarks: {{s01: {{hw2: 0}}}}\n"})
    args = "c", "--layout", "{student}/{attempt}", "--assignment", "a.yaml"
    assert list(course.totals(*args, status=1).values()) == totals
    cli.write({"a.yaml": f"{BOTH}attempt: {rule}\nfiles: {{s01: {{hw1: final.py}}}}\n"})
    assert course.totals(*args)["s01"] == ("0" if rule == "first" else "100")


def test_a_file_that_is_for_a_problem_and_no_source_is_not_a_missing_answer(cli, course):
    cli.write({"problems/hw1/problem.yaml": "entry: calc.py\n"})
    cli.write({"s01/hw1/Untitled.ipynb": "{}", "s02/calc.py.txt": RIGHT, "s03/notes.txt": "none"}, "c")
    cli.write({f"{student}/hw2.py": RIGHT for student in ("s01", "s02", "s03")}, "c")
    assert course.totals("c", status=1) == {"s01": "", "s02": "", "s03": "100"}


@pytest.mark.parametrize("layout", ["{student}", pytest.param("{student}.*", marks=pytest.mark.slow)])
def test_files_named_for_students_keep_their_dots_and_stay_beside_an_archive(cli, course, layout):
    cli.write({"s.01.py": RIGHT, "s.02.py": WRONG, "README.md": "none"}, "c")
    cli.write({"s.03.tar.gz": course.tarred({"a.py": RIGHT})}, "c")
    totals = course.totals("c", "--problem", "hw1", "--layout", layout)
    assert totals == {"s.01": "100", "s.02": "0", "s.03": "100"}


def test_a_members_own_mark_leaves_the_teams_other_marks(cli, course):
    course.export("e.zip", {"T1_7_assignsubmission_file/hw1.py": RIGHT})
    rows = "".join(f"Participant {number},s0{number},T1,,100\n" for number in (1, 2))
    cli.write({"r.csv": "Identifier,Full name,Group,Grade,Maximum Grade\n" + rows})
    cli.write({"a.yaml": BOTH + "marks: {T1: {hw2: 10}, s01: {hw1: 5}}"})
    totals = course.totals("e.zip", "--assignment", "a.yaml", "--roster", "r.csv")
    assert totals == {"s01": "15", "s02": "110"}


def test_merge_gives_no_mark_where_grade_would_have_tried_another_program(cli, course):
    cli.write({"c/s01/hw1.py": WRONG, "c/s01/second.py": RIGHT, "c/s02/hw1.py": WRONG})
    (cli.folder / "problems/hw2").rename(cli.folder / "hw2")
    cli("grade", "c", "--json", "all.json", status=2)
    assert course.totals("all.json", command="merge") == {"s01": "", "s02": "0"}
    cli.write({"a.yaml": "problems: [hw1]\nfiles: {s01: {hw1: second.py}}"})
    assert "judge grade" in cli("merge", "all.json", "--assignment", "a.yaml", status=2).stderr


def test_students_folders_named_one_by_one_get_advice_that_fits(cli, course):
    cli.write({"c/s01/hw1.py": RIGHT, "c/s02/hw1.py": RIGHT, "r.csv": "s01\ns02\n"})
    done = cli("grade", "c/s01", "c/s02", "--problem", "hw1", "--roster", "r.csv", "--plan", status=1)
    assert "name the folder that holds them" in " ".join(done.stdout.split())


def test_a_baseline_takes_another_best_candidate_for_no_loss(cli, course):
    cli.write({"c/s01/hw1.py": WRONG, "c/s01/second.py": RIGHT + "# second\n"})
    args = "grade", "c", "--problem", "hw1", "--layout", "{student}", "--baseline", "b.json"
    cli(*args, "--update-baseline", status=0)
    cli.write({"c/s01/hw1.py": RIGHT})
    cli(*args, status=0)
    cli.write({"c/s01/hw1.py": WRONG, "c/s01/second.py": WRONG})
    cli(*args, status=1)


def test_only_in_a_repository_does_a_solution_take_what_it_names_in_another_folder(cli, course):
    program = '#include <stdio.h>\n#include "{}"\nint main() {{ printf("%d", SUM); }}'
    cli.write({"lib/add.h": "#define SUM 3\n"})
    cli.write({"s01/hw1.c": program.format("../lib/add.h"), "s02/hw1.c": program.format("add.h")})
    assert [each["verdict"] for each in course.json(".", status=1)["results"]] == ["CE", "CE"]
    cli.write({".git/HEAD": ""})
    assert [each["verdict"] for each in course.json(".", status=1)["results"]] == ["AC", "CE"]


def test_a_layout_does_not_fit_a_path_that_has_problem_and_student_the_other_way_round(cli, course):
    cli.write({"c/hw1/s01/a.py": RIGHT, "c/s02/hw1/a.py": RIGHT, "c/s03/hw2.py": WRONG})
    totals = course.totals("c", "--layout", "{problem}/{student}", "--layout", "{student}")
    assert totals == {"s01": "100", "s02": "100", "s03": "0"}


@pytest.mark.slow
def test_harden_tries_every_candidate_in_a_sites_export(cli):
    files = {"problem.yaml": "input:\n  - line: {n: 1..3}\n", "reference.py": "print(input())\n"}
    cli.write(files | {"cases/1.in": "1\n", "cases/1.out": "1\n"}, "echo")
    cli.write({"a.py": "pass\n", "b.py": "print(1)\n"}, "e/s01_1_assignsubmission_file")
    done = cli("harden", "echo", "--against", "e", "--json", "-", status=None)
    assert "e/s01_1_assignsubmission_file/b.py" in done.stdout


def test_one_name_in_two_spellings_is_a_doubt(cli, course):
    cli.write({"hw1/s02/a.py": RIGHT, "hw2/S02/a.py": RIGHT, "hw1/s03/a.py": RIGHT}, "c")
    for layout in ([], ["--layout", "{problem}/{student}"]):
        assert course.totals("c", *layout, status=1) == {"S02": "", "s02": "", "s03": "100"}


def test_a_layout_does_not_take_a_zip_s_wrapper_for_the_only_student(cli, course):
    course.export("c.zip", {"week/s01/hw1.py": RIGHT, "week/s02/hw1.py": ""})
    assert "'*/'" in cli("grade", "c.zip", "--layout", "{student}", status=2).stderr
    assert course.totals("c.zip", "--layout", "*/{student}") == {"s01": "100", "s02": "0"}


def test_a_team_s_files_are_collected_once(cli, course):
    sheet = "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 1,s01,A,,9\nParticipant 2,s02,A,,9\n"
    cli.write({"c/A_7_assignsubmission_file/hw1.py": RIGHT, "sheet.csv": sheet})
    cli("grade", "c", "--problem", "hw1", "--roster", "sheet.csv", "--collect", "out")
    assert [path.parent.name for path in cli.folder.glob("out/*/hw1.py")] == ["s01"]


def test_one_name_in_two_sections_is_a_doubt_where_both_answer_a_problem(cli, course):
    cli.write(
        {"a/s01/hw1.py": RIGHT, "b/s01/hw1.py": WRONG, "a/s02/hw1.py": RIGHT, "b/s02/hw2.py": RIGHT}, "c"
    )
    cli.write({"r.csv": "s01\ns02\n"})
    assert course.totals("c", "--layout", "*/{student}", status=1) == {"s01": "", "s02": "200"}
    assert course.totals("c", "--layout", "{attempt}/{student}", status=None)["s01"] == "100"
    assert course.totals("c", "--layout", "*/{student}", "--roster", "r.csv", status=None)["s01"] == "100"
    assert course.totals("c", "--layout", "{student}/{student}", status=None)["b/s01"] == "0"


def test_the_advice_names_every_file_that_may_be_the_answer(cli, course):
    cli.write({"c/s01/q1.py": RIGHT, "c/s01/q2.py": RIGHT, "a.yaml": BOTH})
    [student] = course.json("c", "--assignment", "a.yaml", "--plan", status=1)["students"]
    assert "If q1.py is the answer" in student["advice"] and "may as well be q2.py" in student["advice"]
