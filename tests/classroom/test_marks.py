"""Rosters, assignments, and the sheet of marks."""

import csv
import io

import pytest
from harness import ADD

WRONG = "print(0)\n"
WORKSHEET = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 101","Sé One",s01@example.org,"Submitted for grading",,20.00,Yes,"Friday, 15 January 2027, 11:00 PM",-,
"Participant 102",=s02,s02@example.org,"Submitted for grading",,20.00,Yes,"Friday, 15 January 2027, 9:00 AM",-,Mine
"Participant 103",s03,s03@example.org,"Submitted for grading - 1 day 2 hours late",,20.00,Yes,\
"Sunday, 17 January 2027, 2:00 AM",-,
"Participant 104",s04,s04@example.org,"Submitted for grading",,20.00,Yes,"Friday, 15 January 2027, 9:00 AM",-,
"Participant 105",Sé Five,s05@example.org,"No submission",,20.00,Yes,-,-,
"""
GRADEBOOK = """\
Student,ID,SIS User ID,Section,Essay (11),HW1 (12),Current Score
,,,,Manual Posting,,
    Points Possible,,,,5.00,10.00,(read only)
"One, S",7001,007,A,4.5,,90
"One, S",7002,008,A,3,,60
"Three, S",7003,009,A,,EX,
"Four, S",7004,010,A,,6,
"Student, Test",7999,,A,,,
"""
MOODLE = ["moodle.zip", "--problem", "hw1", "--roster", "roster.csv", "--marks", "marks.csv"]


@pytest.fixture(autouse=True)
def moodle(cli, course):
    files = {"Sé One_101": ADD, "=s02_102": "print(", "s03_103": ADD, "s09_109": ADD}
    files = {f"{name}_assignsubmission_file/hw1.py": text for name, text in files.items()}
    course.export("moodle.zip", files | {"s04_104_assignsubmission_file/hw1.pdf": ""})
    cli.write({"roster.csv": WORKSHEET})


def column(rows, title):
    return [row[rows[0].index(title)] for row in rows[1:]]


def listed(report, title):
    return [
        " ".join(line.split()) for line in report.partition(f"{title}\n")[2].partition("\n\n")[0].splitlines()
    ]


def test_moodle_s_worksheet_comes_back_filled_in(cli, course):
    report = cli("grade", *MOODLE, status=1).stdout
    expected = course.sheet("roster.csv")
    for row, grade in zip(expected[1:], ["20", "0", "20", "", ""], strict=True):
        row[4] = grade
    expected[2][1] = "'=s02"
    expected[1][9] = expected[3][9] = "Autograded: hw1 100/100"
    assert course.sheet("marks.csv") == expected
    assert (cli.folder / "roster.csv").read_text() == WORKSHEET
    assert listed(report, "No mark") == [
        "s04 hw1.pdf is no source file: hand in one that ends in .c, .cpp, .py,",
        ".java, .kt, .js, .rs, .go",
        "Sé Five nothing was handed in",
    ]
    assert listed(report, "Not on the roster") == ["s09 has no line in the sheet"]


@pytest.mark.parametrize(
    ("delimiter", "encoding", "start", "written"),
    [
        (";", "cp1252", "sep=;\r\n", "cp1252"),
        ("\t", "utf-16", "", "utf-8-sig"),
        (",", "utf-8-sig", "Marks,,\n,,\n", "utf-8-sig"),
    ],
)
def test_a_sheet_that_a_spreadsheet_saved_gives_the_same(cli, course, delimiter, encoding, start, written):
    text = io.StringIO()
    rows = [[cell.replace("20.00", "20,00") for cell in row] for row in course.sheet("roster.csv")]
    csv.writer(text, delimiter=delimiter).writerows(
        [[title.upper() for title in rows[0]], *rows[1:], [""] * 10]
    )
    cli.write({"roster.csv": (start + text.getvalue()).encode(encoding)})
    assert "Sé Five" in cli("grade", *MOODLE, status=1).stdout
    marks = course.sheet("marks.csv", written, delimiter)
    assert (column(marks, "GRADE"), marks[1][1]) == (["20", "0", "20", "", ""], "Sé One")


def test_a_translated_worksheet(cli, course):
    header = "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Geändert,Kommentar\n"
    cli.write({"roster.csv": header + WORKSHEET.partition("\n")[2].replace("Participant ", "Teilnehmer/in")})
    cli("grade", *MOODLE, status=1)
    assert column(course.sheet("marks.csv"), "Bewertung") == ["20", "0", "20", "", ""]


def test_a_team_s_mark_goes_to_each_member(cli, course):
    course.export("moodle.zip", {"Team A_103_assignsubmission_file/hw1.py": ADD})
    rows = "Participant 101,Team A,,5\nParticipant 102,Team A,,5\nParticipant 103,Team B,,5\n"
    cli.write({"roster.csv": "Identifier,Group,Grade,Maximum Grade\n" + rows})
    cli("grade", *MOODLE, status=1)
    assert column(course.sheet("marks.csv"), "Grade") == ["5", "5", ""]


def test_canvas_s_gradebook(cli, course):
    files = {"ones_7002_8802_hw1.py": ADD, "ones_7001_8801_hw1.py": WRONG, "threes_7003_8803_hw1.py": ADD}
    course.export("c.zip", files)
    cli.write({"roster.csv": GRADEBOOK})
    options = ["c.zip", "--roster", "roster.csv", "--marks", "marks.csv"]
    assert list(course.rows(*options, "--problem", "hw1")) == [
        "Four, S",
        "ones (7001)",
        "ones (7002)",
        "threes",
    ]
    expected = course.sheet("roster.csv")
    expected[3][5], expected[4][5] = "0", "10"
    assert course.sheet("marks.csv") == [[*row[:4], row[5]] for row in expected]
    (cli.folder / "marks.csv").unlink()
    assert "roster.csv:1: name the column" in cli("grade", *options, "--problem", "hw2", status=2).stderr
    cli("grade", *options, "--problem", "hw2", "--column", "essay", status=1)
    assert column(course.sheet("marks.csv"), "Essay (11)")[2:5] == ["0", "5", "5"]


def test_a_gradebook_whose_columns_were_moved_and_formatted(cli, course):
    course.export("c.zip", {"ones_7001_8801_hw1.py": ADD})
    cli.write({"roster.csv": 'HW1 (12);Section;ID;Student\n12,5;;;Points Possible\n;A;7001,0;"One, S"\n'})
    cli("grade", "c.zip", *MOODLE[1:])
    assert course.sheet("marks.csv", delimiter=";")[2] == ["12,5", "A", "7001,0", "One, S"]


def test_classroom_s_grades(cli, course):
    cli.write({"hw1-s01/hw1.py": ADD, "hw1-pair/hw1.py": ADD}, "hw1-submissions")
    cli.write(
        {
            "roster.csv": """\
            github_username,roster_identifier,student_repository_name,submission_timestamp,points_awarded,points_available
            s01,1,hw1-s01,2027-01-15 23:30:00 UTC,0,10
            s02,2,hw1-pair,2027-01-15 10:00:00 UTC,0,10
            s03,3,hw1-pair,2027-01-15 10:00:00 UTC,0,10
            s04,4,hw1-s04,,0,10
            """,
            "a.yaml": "problems: [hw1]\ndue: 2027-01-15 23:59+01:00\nlate_penalty: 25%",
        }
    )
    options = ["hw1-submissions", "--roster", "roster.csv", "--marks", "marks.csv", "--assignment", "a.yaml"]
    cli("grade", *options, status=1)
    assert column(course.sheet("marks.csv"), "points_awarded") == ["7.5", "10", "10", ""]
    cli.write({"a.yaml": "problems: [hw1]\ndue: 2027-01-15 23:59"})
    assert "'due' needs one" in cli("grade", *options, status=2).stderr


def test_a_roster_does_not_join_folders_that_look_alike(cli, course):
    cli.write({"c/7/hw1.py": WRONG, "c/007/hw1.py": ADD, "list.txt": "7\n"})
    options = ["--problem", "hw1", "--roster", "list.txt", "--marks", "marks.csv"]
    assert course.totals("c", *options) == {"'007": "100", "7": "0"}
    assert course.sheet("marks.csv")[1] == ["7", "0"]


def test_a_plain_list_and_a_judge_error(cli, course):
    cli.write({"007/hw1.py": ADD, "S02/hw1.py": ADD, "S02/hw2.py": ADD, "s03/hw1.py": WRONG}, "c")
    cli.write({"problems/hw2/checker.py": "1 / 0", "list.txt": b"\xef\xbb\xbf7\r\n\r\n s02 \r\ns03\r\ns04"})
    cli.write({"a.yaml": "problems: [hw1, hw2]"})
    options = ["--assignment", "a.yaml", "--roster", "list.txt", "--marks", "marks.csv"]
    report = cli("grade", "c", *options, status=2).stdout
    assert course.sheet("marks.csv") == [
        ["id", "mark"],
        ["7", "100"],
        [" s02 ", ""],
        ["s03", "0"],
        ["s04", ""],
    ]
    assert listed(report, "No mark") == ["S02 hw2 could not be judged", "s04 nothing was handed in"]


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("colour,size\nred,1\n", "roster.csv:1: these are not the columns of a roster. Expected a site's"),
        (WORKSHEET.replace(",Grade,", ",Other,"), "roster.csv:1: there is no column 'grade'"),
        (
            WORKSHEET.replace("Participant 102", "Participant 101"),
            "roster.csv:3: the id 101 is on line 2 too",
        ),
        (WORKSHEET.replace("20.00", "high"), "roster.csv:2: the highest mark is 'high'"),
        (
            WORKSHEET.replace("Mine", '"Mine').rpartition('"Participant 103')[0] + "x\ny\n",
            "roster.csv:3: not valid CSV",
        ),
        ("id,name\n2.02701E+11,s\n", "roster.csv:2: a spreadsheet has rounded the id"),
        ("id,name\n,s\n", "roster.csv:2: the row has no id"),
        (b"PK\x03\x04\x00\x00", "save it as 'CSV UTF-8'"),
        ("\n", "the roster is empty"),
    ],
)
def test_a_roster_that_is_not_understood(cli, roster, message):
    cli.write({"roster.csv": roster})
    assert message in cli("grade", *MOODLE, status=2).stderr
    assert not (cli.folder / "marks.csv").exists()


def test_nothing_of_the_teacher_s_is_overwritten(cli):
    cli.write({"notes.txt": "mine\n"})
    (cli.folder / "link.csv").symlink_to("roster.csv")
    for options in (
        ["--marks", "link.csv"],
        ["--marks", "notes.txt"],
        ["--csv", "roster.csv"],
        ["--csv", "marks.csv"],
    ):
        assert "would overwrite" in cli("grade", *MOODLE, *options, status=2).stderr
    assert [(cli.folder / name).read_text() for name in ("roster.csv", "notes.txt")] == [WORKSHEET, "mine\n"]


def test_an_assignment_and_a_regrade(cli, course):
    rules = "problems: {hw1: 30, hw2: 10}\nlate_penalty: 10% per day\n"
    cli.write({"a.yaml": rules})
    options = ["moodle.zip", "--assignment", "a.yaml", *MOODLE[3:]]
    rows = course.rows(*options)
    assert [(row["total"], row["out of"]) for row in (rows["Sé One"], rows["s03"])] == [
        ("30", "40"),
        ("24", "40"),
    ]
    assert column(course.sheet("marks.csv"), "Grade") == ["15", "0", "12", "", ""]
    cli.write(
        {"a.yaml": rules + "due: 2027-01-15 22:00\ndays_late: {103: 0}\nmarks: {s04: 20, '=s02': {hw2: 4}}"}
    )
    report = cli("grade", *options, status=1).stdout
    assert listed(report, "Changed marks") == [
        "Sé One 15 → 13.5",
        "=s02 0 → 2",
        "s03 12 → 15",
        "s04 none → 10",
    ]
    assert "Changed marks" not in cli("grade", *options, status=1).stdout


def test_which_attempt_counts(cli, course):
    attempts = {"2027-01-14": WRONG, "2027-01-16-09-00": ADD, "2027-01-17-09-00": "print("}
    cli.write({f"c/s01/{time}/a.py": text for time, text in attempts.items()})
    counted = []
    for attempt in ("first", "best", "last"):
        cli.write({"a.yaml": f"problems: hw1\nattempt: {attempt}\ndue: 2027-01-15\nlate_penalty: 20%"})
        options = ["c", "--layout", "{student}/{attempt}", "--assignment", "a.yaml", "--csv", "g.csv"]
        report = cli("grade", *options, status=1).stdout
        counted.append((column(course.sheet("g.csv"), "hw1 verdict"), listed(report, "Changed marks")))
    assert counted == [(["WA"], []), (["AC"], ["s01 0 → 80"]), (["CE"], ["s01 80 → 0"])]


def test_days_of_lateness_are_not_guessed(cli, course):
    course.export("c.zip", {"s01_LATE_7001_8801_hw1.py": ADD, "s02_LATE_7002_8802_hw1.py": ADD})
    cli.write({"a.yaml": "problems: hw1\nlate_penalty: 10% per day\ndays_late: {7002: 3}"})
    assert course.totals("c.zip", "--assignment", "a.yaml") == {"s01": "", "s02": "70"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("problems: [hw1, hw3]", "a.yaml:1: no problem called 'hw3'"),
        ("problems: hw1\nlate_penalty: 10", "a.yaml:2: '10' is no penalty"),
        ("problems: hw1\ndue: 01/02/2027", "a.yaml:2: '01/02/2027' is no date"),
        ("problems: hw1\nmarks: {s33: 1}", "'s33', who is not among the students"),
        ("problems: hw1\nmarks: {s03: 101}", "more than"),
        ("attempt: best", "name the problems"),
        ("problems: hw1\nScoring: each", "a.yaml:2: 'Scoring' belongs to a problem"),
    ],
)
def test_a_bad_assignment(cli, text, message):
    cli.write({"a.yaml": text})
    assert message in cli("grade", "moodle.zip", "--assignment", "a.yaml", status=2).stderr


def test_shards_merge_into_the_same_marks(cli, course):
    cli.write({"a.yaml": "problems: [hw1, hw2]\nlate_penalty: 50%"})
    options = ["moodle.zip", "--assignment", "a.yaml"]
    whole = course.rows(*options, "--roster", "roster.csv", "--marks", "whole.csv")
    for part in (1, 2):
        cli("grade", *options, "--shard", f"{part}/2", "--json", f"{part}.json", status=None)
    assert course.rows("1.json", "2.json", *MOODLE[3:], command="merge") == whole
    assert course.sheet("marks.csv") == course.sheet("whole.csv")
    assert whole["s03"]["total"] == "50"
    assert "shard" in cli("grade", *MOODLE, "--shard", "1/2", status=2).stderr


def test_the_assignment_may_name_a_student_only_once(cli, course):
    course.export("m.zip", {"s01_101_assignsubmission_file/hw1.py": ADD})
    cli.write({"a.yaml": "problems: [hw1]\nmarks: {s01: 85, 101: 20}\n"})
    assert "names s01 twice" in cli("grade", "m.zip", "--assignment", "a.yaml", status=2).stderr


def worksheet(*rows, titles="Status"):
    header = f"Identifier,Full name,{titles},Grade,Maximum Grade,Grade can be changed,Last modified (submission),Feedback comments"
    return "\n".join([header, *rows, ""])


def retype(cli, old, new):
    path = cli.folder / "marks.csv"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_a_sheet_of_the_teacher_s_own_has_no_hidden_meaning(cli, course):
    cli.write({"c/student1/hw1.py": ADD, "a.yaml": "problems: {hw1: 12.5}\nlate_penalty: 20%"})
    sheet = "username;status;hw0;year;section;seen;room\nstudent1;1 day late;7,5;2027;A;-;R1\n"
    cli.write({"roster.csv": sheet})
    cli("grade", "c", "--assignment", "a.yaml", *MOODLE[3:])
    assert (cli.folder / "marks.csv").read_text() == sheet.replace("room", "room;mark").replace(
        "R1", "R1;12,5"
    )


def test_a_number_and_a_name_that_disagree_give_no_mark(cli, course):
    files = {"s01_102": ADD, "s02_101": WRONG, "s03_103": ADD}
    course.export(
        "moodle.zip", {f"{name}_assignsubmission_file/hw1.py": text for name, text in files.items()}
    )
    cli.write({"roster.csv": worksheet(*(f"Participant 10{n},s0{n},,,100.000,Yes,-," for n in (1, 2, 3)))})
    assert "do not match the worksheet" in cli("grade", *MOODLE, status=None).stdout
    assert column(course.sheet("marks.csv"), "Grade") == ["", "", "100"]


def test_each_student_s_own_deadline_holds_also_in_a_team(cli, course):
    course.export("moodle.zip", {"A_7_assignsubmission_file/hw1.py": ADD})
    rest = ',,100,Yes,"Monday, 18 January 2027, 10:00 AM",'
    rows = [
        f"Participant 1,s01,Submitted,A,{rest}",
        f'Participant 2,s02,Submitted,A,"Sunday, 17 January 2027, 11:59 PM"{rest}',
        f'Participant 3,s03,"Submitted - Extension granted until: Friday, 22 January 2027, 1:00 PM",A,{rest}',
    ]
    cli.write({"roster.csv": worksheet(*rows, titles="Status,Group,Due date")})
    cli.write({"a.yaml": "problems: hw1\ndue: 2027-01-15 23:59\nlate_penalty: 10% per day"})
    totals = course.totals("moodle.zip", "--roster", "roster.csv", "--assignment", "a.yaml")
    assert totals == {"s01": "70", "s02": "90", "s03": "100"}


@pytest.mark.parametrize(
    ("rules", "total"),
    [
        ("due: 2027-01-15\nlate_penalty: 10% per day", "70"),
        ("late_penalty: 20%", "80"),
        ("late_penalty: 10% per day", ""),
    ],
)
def test_lateness_in_a_translated_worksheet(cli, course, rules, total):
    course.export("moodle.zip", {"s01_101_assignsubmission_file/hw1.py": ADD})
    sheet = """\
        ID,Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Geändert
        Teilnehmer/in101,s01,s01@example.org,Abgegeben - 2 Tage 10 Stunden zu spät,,"9,00",Ja,"Montag, 18. Januar 2027, 10:00",-
        """
    cli.write({"roster.csv": sheet, "a.yaml": f"problems: hw1\n{rules}"})
    assert course.totals("moodle.zip", "--roster", "roster.csv", "--assignment", "a.yaml") == {"s01": total}


def test_a_team_s_week_does_not_join_its_members(cli, course):
    course.export(
        "1.zip", {"s01_1_assignsubmission_file/hw1.py": ADD, "s02_2_assignsubmission_file/hw1.py": WRONG}
    )
    course.export("2.zip", {"A_1_assignsubmission_file/hw2.py": ADD})
    for week, group in ((1, ""), (2, "A")):
        rows = [f"Participant {2 * week + n - 2},s0{n},s0{n}@example.org,{group},,100,Yes,-," for n in (1, 2)]
        cli.write({f"{week}.csv": worksheet(*rows, titles="Email address,Group")})
    assert course.totals("1.zip", "2.zip", "--roster", "1.csv", "--roster", "2.csv") == {
        "s01": "200",
        "s02": "100",
    }


def test_what_moodle_would_skip_is_said(cli):
    rows = [
        "Participant 103,s03,Draft (not submitted),,100,Yes,-,",
        "Participant 109,s09,Submitted,40,100,No,-,",
    ]
    cli.write({"roster.csv": worksheet(*rows)})
    report = " ".join(cli("grade", *MOODLE, status=None).stdout.split())
    assert "cannot be changed: s09." in report and "all the same: s03." in report and "tick the box" in report
    cli.write(
        {
            "roster.csv": worksheet('Participant 103,s03,,,"Fail\nPass",Yes,-,').replace(
                "Maximum Grade", "Scale"
            )
        }
    )
    assert "roster.csv:2: a scale" in cli("grade", *MOODLE, status=2).stderr


def test_comments_outlast_regrades_and_marks_by_hand_are_named(cli, course):
    options = ["moodle.zip", "--assignment", "a.yaml", *MOODLE[3:]]
    cli.write({"a.yaml": "problems: [hw1, hw2]"})
    cli("grade", *options, status=1)
    retype(cli, "Autograded: hw1 100/100, hw2 (missing)", "- see me")
    retype(cli, "hw2 (missing)", "hw2 (missing). Page 3 is good")
    cli.write({"a.yaml": "problems: [hw1, hw2]\nmarks: {s03: {hw2: 5}}"})
    for _ in range(2):
        cli("grade", *options, status=1)
        assert column(course.sheet("marks.csv"), "Feedback comments")[:3] == [
            "- see me",
            "Mine",
            "Autograded: hw1 100/100; Set by hand: hw2 5/100. Page 3 is good",
        ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("s03,A,,100", "s03,A,,85", "marks.csv:2: the mark '85' may have been typed in"),
        ("s03,A", "s03,B", "marks.csv:2: 'B' would be lost"),
        ("mark\ns03,A,,100", "mark,mine\ns03,A,,100,x", "marks.csv:2: 'x' would be lost"),
        ("s03,A,,100", "s03,A,,100\ns77,A,,", "marks.csv:3: 'A' would be lost"),
    ],
)
def test_a_marks_file_is_refused_where_typing_would_be_lost(cli, old, new, message):
    cli.write({"roster.csv": "id,room,note\ns03,A,\n"})
    cli("grade", *MOODLE, status=1)
    retype(cli, old, new)
    typed = (cli.folder / "marks.csv").read_text()
    assert message in cli("grade", *MOODLE, status=2).stderr
    assert (cli.folder / "marks.csv").read_text() == typed


def test_a_note_in_an_empty_cell_of_a_site_s_sheet_is_kept(cli, course):
    cli.write({"roster.csv": worksheet("Participant 103,s03,,,100.00,Yes,-,", titles="Note")})
    cli("grade", *MOODLE, status=1)
    retype(cli, "s03,,", "s03,met twice,")
    for _ in range(2):
        cli("grade", *MOODLE, status=1)
        assert column(course.sheet("marks.csv"), "Note") == ["met twice"]


@pytest.mark.parametrize("roster", ["id\ns03\n", worksheet("Participant 103,s03,,,100.00,Yes,-,")])
def test_without_the_cache_no_mark_is_overwritten(cli, tmp_path_factory, roster):
    def elsewhere():
        return {"JUDGE_CACHE_DIR": str(tmp_path_factory.mktemp("cache"))}

    cli.write({"roster.csv": roster})
    cli("grade", *MOODLE, status=1)
    cli("grade", *MOODLE, status=1, env=elsewhere())
    retype(cli, ",100", ",85")
    typed = (cli.folder / "marks.csv").read_bytes()
    refusal = cli("grade", *MOODLE, status=2, env=elsewhere()).stderr
    assert "marks.csv:2: the mark '85'" in refusal and "name another file" in refusal
    assert (cli.folder / "marks.csv").read_bytes() == typed


def test_a_note_in_the_marks_and_a_change_to_the_roster_are_both_kept(cli, course):
    cli.write({"roster.csv": "id,room,note\ns03,A,\ns77,A,\n"})
    cli("grade", *MOODLE, status=1)
    retype(cli, "s03,A,", "s03,A,ill")
    cli.write({"roster.csv": "id,room,note\ns03,B,\n"})
    for _ in range(2):
        cli("grade", *MOODLE, status=1)
        assert course.sheet("marks.csv")[1:] == [["s03", "B", "ill", "100"]]


@pytest.mark.parametrize(
    ("sheet", "written"),
    [
        (
            'Username,"All [Total Pts: up to 1,100 Score] |1","hw1 [Total Pts: 1,000 Score] |2"\ns01,5,\n',
            ["s01", "1000"],
        ),
        (
            "OrgDefinedId,Username,hw1 Points Grade <Numeric MaxPoints:10>,Essay Points Grade,End-of-Line Indicator\n#1,#s01,,5,#\n",
            ["#1", "#s01", "10", "#"],
        ),
        (
            'LastName,FirstName,ID,SIS Login ID,Section,hw1 (5)\nPoints Possible,,,,,"1,000.00"\nOne,S,7,s01,A,\n',
            ["One", "S", "7", "s01", "A", "1000"],
        ),
    ],
)
def test_a_gradebook_gets_back_only_the_column_that_is_filled(cli, course, sheet, written):
    cli.write({"c/s01/hw1.py": ADD, "roster.csv": sheet})
    for _ in range(2):
        cli("grade", "c", *MOODLE[1:])
        assert course.sheet("marks.csv")[-1] == written
