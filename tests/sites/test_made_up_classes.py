"""Made-up classes in each site's form go from the names of the export to the filled sheet."""

import csv
import random
import re
from collections import defaultdict
from fractions import Fraction

import pytest

from judge.model.students import Student
from judge.sites.enrolment import enrol
from judge.sites.marks_sheet import MarksSheet
from judge.sites.registry import read_names
from judge.sites.roster import Roster

NAMES = ["s{}", "S {} Two", "Sé{} O'Three", "学生{}", "s{}-four_x", "={}s", "s{}, Jr.", "late {}", "s {} - b"]
FILES = [
    "hw1.py",
    "my work (1).py",
    "x_s2_attempt_2027-01-15-23-00-00_hw1.py",
    "s2_102_assignsubmission_file_hw1.py",
    "s2_102_9_hw1.py",
    "102-900 - s2 - Jan 20, 2027 900 AM - hw1.py",
]
ENGLISH = "Identifier,Full name,Email address,Status,{}Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments"
GERMAN = (
    "ID,Vollständiger Name,E-Mail-Adresse,Status,{}Bewertung,Bestwertung,Änderbar,Abgabe,Geändert,Kommentar"
)


def in_moodle(name):
    return re.sub("['/:&]", "", name).replace("_", " ")


def moodle(people, header=ENGLISH.format(""), word="Participant "):  # noqa: B008
    rows = [
        [f"{word}{id}", name, f"{id}@example.org", "ok", "", "100.00", "Yes", "-", "-", ""]
        for id, name in people
    ]
    starts = [f"{in_moodle(name)}_{id}_assignsubmission_file_" for id, name in people]
    return [header.split(","), *rows], 4, starts


def moodle_translated(people):
    return moodle(people, GERMAN.format(""), "参与者")


def moodle_teams(people, header=ENGLISH.format("Group,")):  # noqa: B008
    """The groups' numbers are those of other participants."""
    (_, *rows), _, _ = moodle(people)
    teams = [f"Team {position // 2}/x" for position in range(len(people))]
    rows = [[*row[:4], team, *row[4:]] for row, team in zip(rows, teams, strict=True)]
    starts = [
        f"{in_moodle(team)}_{people[-1 - at // 2][0]}_assignsubmission_file_" for at, team in enumerate(teams)
    ]
    return [header.split(","), *rows], 5, starts


def moodle_teams_translated(people):
    return moodle_teams(people, GERMAN.format("Gruppe,"))


def canvas(people):
    rows = [[name, id, f"u{id}", "A", ""] for id, name in people]
    starts = [re.sub(r"[\W_]", "", name.lower()) + f"_{id}_88{id}_" for id, name in people]
    return [["Student", "ID", "SIS Login ID", "Section", "hw1 (5)"], *rows], 4, starts


def blackboard(people):
    users = [f"u_{id}" if id % 2 else f"u{id}" for id, _ in people]
    rows = [[name, user, ""] for (_, name), user in zip(people, users, strict=True)]
    starts = [f"HW_1_{user}_attempt_2027-01-15-10-00-00_" for user in users]
    return [["Last Name", "Username", "hw1 [Total Pts: 100 Score] |1"], *rows], 2, starts


def brightspace(people):
    header = [
        "Username",
        "Last Name",
        "First Name",
        "hw1 Points Grade <Numeric MaxPoints:100>",
        "End-of-Line Indicator",
    ]
    rows = [[f"#u{id}", name, "A", "", "#"] for id, name in people]
    return [header, *rows], 3, [f"{id}-900 - A {name} - Jan 15, 2027 926 PM - " for id, name in people]


def github(people):
    header = ["github_username", "roster_identifier", "student_repository_name", "points_awarded"]
    rows = [[f"u{id}", name, f"hw1-t{position // 2}", ""] for position, (id, name) in enumerate(people)]
    return [header, *rows], 3, [f"hw1-t{position // 2}" for position in range(len(people))]


def own_list(people):
    _, _, starts = canvas(people)
    return [["id", "name", "mark"], *([id, name, ""] for id, name in people)], 2, starts


def hand_ins_of(names):
    uploads = read_names("nowhere", "hw1-submissions", names)
    assert sorted(uploads) == sorted(names)
    by_account = defaultdict(list)
    for name, upload in uploads.items():
        assert upload.doubt is None
        by_account[upload.account].append(upload.attempt._replace(solution=name))
    return [Student(each.name, each.id, (each,), tuple(own)) for each, own in by_account.items()]


@pytest.mark.parametrize(
    "site",
    [
        moodle,
        moodle_translated,
        moodle_teams,
        moodle_teams_translated,
        canvas,
        blackboard,
        brightspace,
        github,
        own_list,
    ],
)
def test_everyone_gets_their_own_mark_in_their_own_row(site, tmp_path, monkeypatch):
    monkeypatch.setenv("JUDGE_CACHE_DIR", str(tmp_path / "cache"))
    for seed in range(25):
        chance = random.Random(seed)
        people = [
            (100 + number, chance.choice(NAMES).format(number)) for number in range(1, chance.randint(7, 12))
        ]
        has_namesakes = chance.random() < 0.4
        if has_namesakes:
            people[3] = (people[3][0], people[2][1])
        rows, column, starts = site(people)
        # The first four always hand in, and the first uses an ordinary name.
        handed = [start for at, start in enumerate(starts) if at < 4 or chance.random() < 0.8]
        files = {start: "" if site is github else chance.choice(FILES) for start in handed}
        files[starts[0]] = "" if site is github else FILES[0]
        scores = dict(zip(files, chance.sample(range(100), len(files)), strict=True))
        by_name = {start + file: Fraction(scores[start]) for start, file in files.items()}
        roster, marks = tmp_path / f"roster{seed}.csv", tmp_path / f"marks{seed}.csv"
        delimiter = chance.choice(",;\t")
        with roster.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter=delimiter).writerows(rows)

        enrolled = enrol(hand_ins_of(list(by_name)), [Roster(roster)], {})
        students = []
        for student, _ in enrolled:
            assert len(student.attempts) <= 1, seed
            has_mark = student.attempts and not student.doubt
            students.append(
                student._replace(total=by_name[student.attempts[0].solution] if has_mark else None)
            )
        MarksSheet(enrolled, marks, None, ["hw1"]).write(students, Fraction(100))

        expected = [str(scores.get(start, "")) for start in starts]
        doubts = [student for student in students if student.doubt]
        # This sheet has only names to go by.
        if site is brightspace and has_namesakes:
            expected[2:4] = ["", ""]
            assert sorted(student.id for student in doubts) == ["103", "104"], seed
        else:
            assert not doubts, seed
        with marks.open(newline="", encoding="utf-8") as file:
            assert [row[column] for row in csv.reader(file, delimiter=delimiter)][1:] == expected, seed
        assert len({student.name for student in students}) == len(people) + len(doubts), seed
