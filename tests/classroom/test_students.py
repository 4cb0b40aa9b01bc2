"""Every student has exactly one row, and where the names do not say who is who, the judge asks."""

import json
import random
import re
import shlex

import pytest
from harness import ADD, ROOT

WRONG = "print(0)\n"


def layouts_in(message):
    return [shlex.split(line) for line in re.findall(r"(?m)^ +(--layout .*?)  +if ", message)]


def test_those_with_no_program_have_a_row_that_says_why(cli, course):
    course.export(
        "moodle.zip",
        {
            "s01_101_assignsubmission_file/hw1.py": ADD,
            "s02_102_assignsubmission_file/Untitled1.ipynb": "{}",
            "s03_103_assignsubmission_file/work.tar.gz": course.tarred({"w/hw1.py": ADD}),
            "s04_104_assignsubmission_file/solution.txt": ADD,
            "s05_105_assignsubmission_file/hw1.pdf": "%PDF",
            "s06_106_assignsubmission_file/hw1.zip": "damaged",
            "s07_107_assignsubmission_onlinetext/onlinetext.html": ADD,
            ". s08_108_assignsubmission_file/hw1.py": ADD,
            "s09_109_assignsubmission_file/hw1.tar.gz": course.tarred({"hw1.py": ADD})[:40],
            "s10_110_assignsubmission_file/hw1.tgz": course.tarred({"../hw1.py": ADD}),
            "s11_111_assignsubmission_file/": "",
            "s12_112_assignsubmission_file_hw1.rb": "puts 3",
        },
    )
    rows = course.rows("moodle.zip", "--problem", "hw1", status=1)
    assert {name for name, row in rows.items() if row["total"] == "100"} == {"s01", "s03", ". s08"}
    reasons = {"s02": "Untitled1.ipynb", "s04": "solution.txt", "s05": "hw1.pdf", "s06": "hw1.zip is damaged"}
    reasons |= {
        "s07": "onlinetext",
        "s09": "damaged",
        "s10": "leaves",
        "s11": "nothing",
        "s12": "no source file",
    }
    assert len(rows) == 3 + len(reasons)
    for name, reason in reasons.items():
        assert (rows[name]["total"], reason in rows[name]["note"]) == ("", True), rows[name]
        assert "/" not in rows[name]["note"].replace("../", "")


def test_a_huge_hand_in_costs_only_its_student(cli, course):
    lie = bytearray(course.zipped({"hw1.py": ADD}))
    size = lie.index(b"PK\x01\x02") + 24
    lie[size : size + 4] = (1 << 30).to_bytes(4, "little")
    many = {f"s02_102_assignsubmission_file/p{number}.py": "" for number in range(201)}
    hand_ins = {"s01_101_assignsubmission_file/a.zip": bytes(lie), "s03_103_assignsubmission_file/a.py": ADD}
    course.export("c.zip", hand_ins | many)
    rows = course.rows("c.zip", "--problem", "hw1", status=1)
    assert [row["total"] for row in rows.values()] == ["", "", "100"]
    assert "256 MiB" in rows["s01"]["note"]
    assert "200 separate programs" in rows["s02"]["note"]


def test_canvas_s_names(cli, course):
    names = ["anon_aB3xZ_88001_hw1.py", "LATE_anon_Qw9rT_88002_hw1-1.py", "s03_42_88003_hw1.py"]
    course.export("c.zip", dict.fromkeys([*names, "s04_7004_88004_hw1 (1)-1.py", "s05_LATE_7_8_hw1.py"], ADD))
    rows = course.rows("c.zip", status=0)
    assert [(row["id"], row["total"], row["note"]) for row in rows.values()] == [
        ("aB3xZ", "100", ""),
        ("Qw9rT", "100", "hw1 was late"),
        ("42", "100", ""),
        ("7004", "100", ""),
        ("7", "100", "hw1 was late"),
    ]


def test_the_gradebook_says_which_file_counted(cli, course):
    cli.write({"class/s01/hw1.py": ADD, "class/s01/hw1 (2).py": WRONG})
    assert course.rows("class", "--layout", "{student}")["s01"]["hw1 file"] == "class/s01/hw1.py"


def test_blackboard_s_user_names_may_hold_underscores(cli, course):
    time = "attempt_2027-01-01-10-00-00"
    files = {f"HW1_a_s01_{time}_hw1.py": ADD, f"HW1_b_s01_{time}_hw1.py": WRONG}
    course.export("three.zip", files | {f"HW1_s02_{time}_hw1.py": WRONG})
    assert course.totals("three.zip") == {"a_s01": "100", "b_s01": "0", "s02": "0"}
    course.export("receipt.zip", files | {f"HW1_a_s01_{time}.txt": "Name: A (a_s01)\r\n"})
    assert course.totals("receipt.zip") == {"a_s01": "100", "b_s01": "0"}
    course.export("two.zip", files)
    readings = layouts_in(cli("grade", "two.zip", "--csv", "-", status=1).stderr)
    assert [course.totals("two.zip", *each) for each in readings] == [
        {"a_s01": "100", "b_s01": "0"},
        {"s01": "100"},
    ]


@pytest.mark.parametrize(
    ("paths", "readings"),
    [
        (["a/x/hw1.py", "a/y/hw1.py"], [["a"], ["x", "y"]]),
        (["hw1/b/x/p.py", "hw1/b/y/p.py"], [["b"], ["x", "y"]]),
        (["a/v1/hw1.py", "a/v2/hw1.py"], [["a"], ["v1", "v2"]]),
        (["CS_101_2001_hw1.py", "CS_101_2002_hw1.py"], [["2001", "2002"], ["101"]]),
        (["a_2027_1_hw1.py", "b_2027_1_hw1.py"], [["a", "b"], ["2027"]]),
    ],
)
@pytest.mark.slow
def test_each_reading_that_is_offered_works(cli, course, paths, readings):
    cli.write(dict.fromkeys(paths, ADD), "class")
    offered = layouts_in(cli("grade", "class", "--csv", "-", status=1).stderr)
    assert [list(course.rows("class", *each)) for each in offered] == readings
    cli("grade", "class", "--json", "j", status=None)
    assert layouts_in(cli("merge", "j", "--csv", "-", status=1).stderr) == offered
    assert list(course.rows("j", *offered[-1], command="merge")) == readings[-1]


@pytest.mark.parametrize(
    ("paths", "readings"),
    [
        (["a/s01.py", "a/s02.py", "b/s03.py"], [["a", "b"], ["s01", "s02", "s03"]]),
        (["hw1/a/1.py", "hw1/a/2.py"], [["a"], ["1", "2"]]),
        (["a/main.py", "a/brute.py"], [["a"], ["brute", "main"]]),
    ],
)
@pytest.mark.slow
def test_the_files_in_one_folder_may_be_several_students(cli, course, paths, readings):
    cli.write(dict.fromkeys(paths, ADD), "class")
    options = ["class", "--problem", "hw1"]
    offered = layouts_in(cli("grade", *options, "--csv", "-", status=1).stderr)
    assert [list(course.rows(*options, *each)) for each in offered] == readings


def test_a_roster_or_one_name_for_the_problem_shows_a_folder_to_be_one_student_s(cli, course):
    cli.write({"sum.py": ADD, "plus.py": ADD}, "class/s01")
    cli.write({"hw1.py": WRONG, "final.py": ADD}, "class/s02")
    cli.write({"hw1.py": ADD, "old/hw1.py": ADD}, "class/s03")
    cli.write({"list": "S01"})
    totals = course.totals("class", "--problem", "hw1", "--roster", "list", status=1)
    assert totals == {"s01": "100", "s02": "100", "s03": ""}
    cli("grade", "class", "--problem", "hw1", "--json", "j", status=1)
    assert course.totals("j", "--roster", "list", command="merge") == totals


def test_a_folder_in_doubt_has_no_mark_and_shows_nobody_the_other_s_work(cli, course):
    cli.write({"class/a/x/hw1.py": "print('from x')", "class/a/y/hw1.py": ADD, "class/b/hw1.py": ADD})
    cli.write({"problems/hw1/sample.in": "1 1", "problems/hw1/sample.out": "2"})
    cli("grade", "class", "--problem", "hw1", "--feedback", "f", "--collect", "c", status=1)
    assert "from x" not in (cli.folder / "f/a.html").read_text()
    assert [path.name for path in (cli.folder / "c").glob("[!.]*")] == ["b"]
    cli("grade", "class", "--problem", "hw1", "--update-baseline")
    cli("grade", "class", "--problem", "hw1", "--baseline", "judge-baseline.json", "--csv", "-", status=1)


def test_a_flat_folder_with_a_roster_is_given_its_layout(cli, course):
    cli.write({"class/s01.py": ADD, "class/s02.py": WRONG, "list": "s01\ns02"})
    options = ["class", "--problem", "hw1", "--roster", "list"]
    layout = layouts_in(cli("grade", *options, status=1).stdout)[0]
    assert course.totals(*options, *layout) == {"s01": "100", "s02": "0"}


def test_nothing_inside_a_hand_in_claims_to_be_another_s(cli, course):
    cli.write({"s02/hw1.py": WRONG, "s03/hw1.py": WRONG, "s03/s02_1_assignsubmission_file/hw1.py": ADD}, "c")
    assert course.totals("c", "--problem", "hw1", "--layout", "{student}") == {"s02": "0", "s03": "100"}
    assert course.totals("c", "--problem", "hw1") == {"s02": "0", "s03": ""}


def test_a_layout_finds_a_site_s_names_at_the_student_s_level(cli, course):
    cli.write(
        {"a/s01_101_assignsubmission_file/hw1.py": ADD, "b/s02_102_assignsubmission_file_x.py": ADD}, "c"
    )
    rows = course.rows("c", "--problem", "hw1", "--layout", "*/{student}", status=0)
    assert [(name, row["id"]) for name, row in rows.items()] == [("s01", "101"), ("s02", "102")]


def test_a_deadline_lasts_to_the_end_of_its_minute(cli, course):
    names = [
        f"H_s0{at}_attempt_2027-01-{time}_hw1.py" for at, time in enumerate(["15-23-59-59", "16-00-00-00"])
    ]
    cli.write(dict.fromkeys(names, ADD), "c")
    for due, on_time in (("2027-01-15", "100"), ("2027-01-15 23:59", "100"), ("2027-01-15 23:59:30", "90")):
        cli.write({"a.yaml": f"problems: hw1\ndue: {due}\nlate_penalty: 10%"})
        assert course.totals("c", "--assignment", "a.yaml") == {"s00": on_time, "s01": "90"}


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        ("{problem}", "has no {student}"),
        ("{studnet}", "Did you mean '{student}'"),
        ("x/{student}", "s01/hw1.py"),
    ],
)
def test_a_bad_layout(cli, course, layout, message):
    cli.write({"class/s01/hw1.py": ADD})
    assert message in cli("grade", "class", "--layout", layout, status=2).stderr


def test_a_layout_names_files_and_attempts(cli, course):
    files = {"CS_101_s_1_hw1.py": "import util", "CS_101_s2_HW2.py": WRONG, "CS_101_s3_hw1.pdf": ""}
    cli.write(files, "flat")
    totals = course.totals("flat", "--layout", "CS_101_{student}_{problem}.*")
    assert totals == {"s2": "0", "s3": "", "s_1": "0"}
    cli.write({"s1-1-main.py": "import util", "s1-1-util.py": ADD, "s2-1-main.py": "import util"}, "parts")
    totals = course.totals("parts", "--problem", "hw1", "--layout", "{student}-{attempt}-*")
    assert totals == {"s1": "100", "s2": "0"}


def test_a_student_s_own_names_are_not_taken_for_canvas_s(cli, course):
    files = {"s01/cs_101_20271_hw1.py": ADD, "s02/cs_101_20272_hw1.py": WRONG}
    cli.write(files, "class")
    course.export("cs_101_2027_fall.zip", files)
    for path in ("class", "cs_101_2027_fall.zip"):
        assert course.totals(path, "--problem", "hw1") == {"s01": "100", "s02": "0"}


def test_a_repository_is_one_student(cli, course):
    for name in ("s01", "s02"):
        files = {"hw1.py": ADD, "README.md": "", "scripts/fmt.py": "", "tests/test_hw1.py": ""}
        cli.write(files, f"hw1-submissions/hw1-{name}")
    for options in ([], ["--problem", "hw1"]):
        assert course.totals("hw1-submissions", *options, status=0) == {"s01": "100", "s02": "100"}


def test_canvas_s_ids_join_exports_and_part_namesakes(cli, course):
    course.export("1.zip", {"samename_7001_88001_hw1.py": ADD, "s03_7003_88003_hw1.py": ADD})
    course.export("2.zip", {"samename_7002_99002_hw2.py": ADD, "s03_7003_99003_hw2.py": ADD})
    expected = {"s03": "200", "samename (7001)": "100", "samename (7002)": "100"}
    assert course.totals("1.zip", "2.zip") == expected
    for name in "12":
        cli("grade", f"{name}.zip", "--json", f"{name}.json")
    assert course.totals("1.json", "2.json", command="merge") == expected
    for name in "12":
        released = json.loads((cli.folder / f"{name}.json").read_text())
        del released["students"], released["out_of"], released["plan"], released["problems"]
        cli.write({f"{name}.json": json.dumps(released)})
    assert course.totals("1.json", "2.json", command="merge") == expected


@pytest.mark.slow
def test_moodle_s_exports_are_joined_through_their_worksheets(cli, course):
    for week in (1, 2):
        course.export(
            f"{week}.zip", {f"S_{week}0{each}_assignsubmission_file/hw{week}.py": ADD for each in (1, 2)}
        )
        lines = [f"Participant {week}0{each},S,{(each + week) % 2}@example.org,,100" for each in (1, 2)]
        cli.write(
            {f"{week}.csv": "\n".join(["Identifier,Full name,Email address,Grade,Maximum Grade", *lines])}
        )
        cli("grade", f"{week}.zip", "--json", f"{week}.json")
    for command, paths in (("grade", ["1.zip", "2.zip"]), ("merge", ["1.json", "2.json"])):
        assert set(course.totals(*paths, command=command).values()) == {""}
        rows = course.rows(*paths, "--roster", "1.csv", "--roster", "2.csv", command=command)
        assert [(row["id"], row["hw2 file"][:11]) for row in rows.values()] == [
            ("101", "2.zip/S_202"),
            ("102", "2.zip/S_201"),
        ]


def test_merge_takes_a_layout_as_grade_does(cli, course):
    for week in (1, 2):
        files = {f"s01_{week}01_assignsubmission_file/hw{week}.py": ADD}
        files[f"s02_{week}02_assignsubmission_file/notes.pdf"] = ""
        files[f"s03_{week}03_assignsubmission_file/"] = ""
        course.export(f"{week}.zip", files)
        cli("grade", f"{week}.zip", "--json", f"{week}.json", status=1)
    layout = ["--layout", "{student}_*_*_*"]
    assert "'{student}_*_*_*'" in cli("merge", "1.json", "2.json", status=None).stdout
    assert set(course.totals("1.json", "2.json", command="merge").values()) == {""}
    merged = course.rows("1.json", "2.json", *layout, command="merge")
    assert merged == course.rows("1.zip", "2.zip", *layout)
    assert [row["total"] for row in merged.values()] == ["200", "", ""]


@pytest.mark.parametrize("files", [("a/s1/hw1.py", "a/s2/hw1.py"), ("a/hw1/s1.py", "a/hw1/s2.py")])
def test_merge_does_not_trust_the_authors_that_the_first_release_guessed(cli, course, files):
    cli.write(dict(zip(files, (ADD, WRONG), strict=True)), "class")
    results = [result | {"author": "a"} for result in course.json("class")["results"]]
    cli.write({"j": json.dumps({"format": 1, "unmatched": [], "results": results})})
    offered = layouts_in(cli("merge", "j", "--csv", "-", status=1).stderr)
    assert [list(course.rows("j", *each, command="merge")) for each in offered] == [["a"], ["s1", "s2"]]


def test_one_name_in_two_sections_is_not_merged(cli, course):
    course.export("a.zip", {"s01/hw1.py": ADD, "s02/hw1.py": ADD})
    course.export("b.zip", {"s01/hw1.py": WRONG, "s03/hw1.py": ADD})
    assert course.totals("a.zip", "b.zip") == {"s01": "", "s02": "100", "s03": "100"}


def test_a_number_that_is_another_s_on_the_teacher_s_list_finds_nobody(cli, course):
    numbers = {"s01": 101, "s02": 102, "s03": 103, "s04": 104}
    course.export("m.zip", {f"{name}_{id}_assignsubmission_file/hw1.py": ADD for name, id in numbers.items()})
    cli.write({"list.csv": "id,name\n101,s02\n7,s03\n103,s09\n104,Other Spelling\n"})
    cli("grade", "m.zip", "--problem", "hw1", "--roster", "list.csv", "--marks", "marks.csv", status=1)
    assert [row[2] for row in course.sheet("marks.csv")] == ["mark", "100", "", "", "100"]
    assert course.json("m.zip", "--roster", "list.csv")["not_on_roster"] == ["s01", "s03 (103)"]


def test_teams_with_like_names_stay_apart(cli, course):
    course.export(
        "m.zip", {"A-1_7_assignsubmission_file/hw1.py": ADD, "a 1_8_assignsubmission_file/hw1.py": WRONG}
    )
    sheet = "Identifier,Group,Grade,Maximum Grade\nParticipant 1,A-1,,100\nParticipant 2,a 1,,100\n"
    cli.write({"sheet.csv": sheet})
    assert course.totals("m.zip", "--roster", "sheet.csv") == {"1": "100", "2": "0"}


def test_gradescope_refuses_several_students_before_judging(cli, course):
    cli.write({"class/s01/hw1.py": ADD, "class/s02/hw1.py": ADD})
    done = cli(
        "grade", "class", "--problem", "hw1", "--gradescope", "g.json", "--collect", "sources", status=2
    )
    assert "here are 2" in done.stderr
    assert not (cli.folder / "sources").exists()


PLACES = {
    "moodle": "{name}_{id}_assignsubmission_file/{file}",
    "moodle, flat": "{name}_{id}_assignsubmission_file_{file}",
    "canvas": "{word}_{late}{id}_{attachment}_{file}",
    "blackboard": "Home_work_u_{id}_attempt_2027-01-15-10-00-00_{file}",
    "github": "hw1-submissions/hw1-u-{id}/{file}",
    "folders": "{name} {id}/{file}",
}


@pytest.mark.parametrize("site", PLACES)
@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.slow
def test_a_messy_class_has_exactly_its_students(cli, course, site, seed):
    dice = random.Random(f"{site} {seed}")
    files, expected = {}, {}
    for id in map(str, dice.sample(range(100, 999), 14)):
        answer = dice.choice([ADD, ADD, WRONG])
        mark = "100" if answer == ADD else "0"
        project = {
            "p/main.py": "import util",
            "p/util.py": answer,
            "p/tests/test_a.py": "",
            "p/.git/x.py": "",
        }
        hand_in, expected[id] = dice.choice(
            [
                ({dice.choice(["hw1.py", "HW1.PY", "hw1 (1).py", "my_1_2_try.py"]): answer}, mark),
                ({"main.py": "import util", "util.py": answer, "notes.txt": ""}, mark),
                ({"main.py": "import util"}, "0"),
                ({"main.py": "print('Hi')", "hw1.py": answer}, mark),
                ({"work.zip": course.zipped(project)}, mark),
                ({"work.tar.gz": course.tarred(project)}, mark),
                ({dice.choice(["hw1.pdf", "hw1.zip", "hw1.py.txt", "a.ipynb"]): "?"}, ""),
            ]
        )
        name = dice.choice(["S One", "S One", "学生 二", "s-3", "=S4", "Émile O'S"])
        fields = {"name": name, "word": re.sub(r"\W", "", name.lower()), "late": dice.choice(["", "LATE_"])}
        if site == "blackboard":
            files[f"Home_work_u_{id}_attempt_2027-01-15-10-00-00.txt"] = f"Name: {name} (u_{id})"
        for file, content in hand_in.items():
            files[PLACES[site].format(id=id, attachment=9000 + len(files), file=file, **fields)] = content
    course.export("export.zip", dict(dice.sample(list(files.items()), len(files))))
    layout = ["--layout", "{student}"] if site == "folders" else []
    rows = course.rows("export.zip", "--problem", "hw1", "--feedback", "pages", *layout)
    assert len(rows) == len(expected) == len(list((cli.folder / "pages").rglob("*.html")))
    assert {(row["id"] or name)[-3:]: row["total"] for name, row in rows.items()} == expected
    assert all(row["note"] for row in rows.values() if not row["total"])


def test_results_that_stored_no_plan_still_merge(cli, course):
    stored = ROOT / "tests/data/results"
    assert course.totals(stored / "class.json", command="merge") == {"s01": "8", "s02": ""}
    layout = layouts_in(cli("merge", stored / "nested.json", "--csv", "-", status=1).stderr)[1]
    assert course.totals(stored / "nested.json", *layout, command="merge") == {"x": "100", "y": "100"}
    plan = json.loads(cli("merge", stored / "class.json", "--json", "-", status=1).stdout)["plan"]
    assert [(row["student"], row["role"]) for row in plan] == [("s01", "entry"), ("s02", "unused")]


def test_merge_keeps_no_mark_of_an_earlier_assignment(cli, course):
    cli.write({"c/s01/hw1.py": ADD, "a.yaml": "problems: hw1\nmarks: {s01: 7}"})
    cli("grade", "c", "--assignment", "a.yaml", "--json", "j")
    cli.write({"a.yaml": "problems: hw1\ndue: 2027-01-15\nlate_penalty: 10%"})
    assert course.totals("j", "--assignment", "a.yaml", command="merge", status=1) == {"s01": ""}


@pytest.mark.parametrize(
    ("first", "last", "total"),
    [
        ("try 9", "Try 10", "100"),
        ("20270131_2100", "20270201_0900", "100"),
        ("old", "final", ""),
        ("31-01-2027", "01-02-2027", ""),
    ],
)
def test_the_last_attempt_counts_only_where_the_names_give_an_order(cli, course, first, last, total):
    cli.write(
        {f"c/s01/{first}/a.py": WRONG, f"c/s01/{last}/a.py": ADD, "a.yaml": "problems: hw1\nattempt: last"}
    )
    assert course.totals("c", "--assignment", "a.yaml", "--layout", "{student}/{attempt}") == {"s01": total}


def test_a_site_s_time_orders_the_attempts_of_a_layout(cli, course):
    cli.write({"Jan 31, 2027 926 PM/a.py": WRONG, "Feb 1, 2027 1015 AM/a.py": ADD}, "c")
    for folder in list((cli.folder / "c").iterdir()):
        folder.rename(folder.with_name(f"41-900 - s01 - {folder.name}"))
    cli.write({"a.yaml": "problems: hw1\nattempt: last"})
    layout = ["--layout", "* - {student} - {attempt}"]
    assert course.totals("c", "--assignment", "a.yaml", *layout) == {"s01": "100"}
