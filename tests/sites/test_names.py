"""What the names of an export say."""

import os
import shutil
import subprocess

import pytest

from judge.model.students import Student
from judge.sites.enrolment import enrol
from judge.sites.registry import read_names
from judge.sites.roster import Roster


def read(*names):
    return list(map(read_names("nowhere", "export", names).get, names))


def test_brightspace_s_attempts_are_in_the_order_of_their_times():
    times = ["Jan 15, 2027 926 AM", "Jan 15, 2027 1015 AM", "Jan 31, 2027 926 PM", "1 February 2027 0926"]
    uploads = read(*(f"41-900 - s01 - {time}" for time in times))
    assert sorted(uploads, key=lambda each: each.attempt.when) == uploads
    assert [each.attempt.time[5:16] for each in uploads[2:]] == ["01-31T21:26", "02-01T09:26"]


def test_attempts_whose_order_cannot_be_read_are_a_doubt_for_that_student():
    uploads = read(
        "1-9 - s01 - 01.02.2027 0926", "1-9 - s01 - 02.01.2027 0926", "2-9 - s02 - 01.02.2027 0926"
    )
    assert [bool(each.doubt) for each in uploads] == [True, True, False]


def test_canvas_s_number_is_taken_off_only_where_the_name_stays_unique():
    uploads = read("s01_LATE_7_81_main-1.py", "s02_8_82_ex-1.py", "s02_8_83_ex-2.py")
    assert [(each.name, each.attempt.late, each.attempt.days_late) for each in uploads] == [
        ("main.py", True, None),
        ("ex-1.py", False, 0),
        ("ex-2.py", False, 0),
    ]


@pytest.mark.parametrize(
    "second", ["cs_101_20270002_hw1.py", "cs_101_20270002_hw1.c", "ee_101_20270002_a.py"]
)
def test_a_course_s_number_is_not_taken_for_one_student_s(second):
    assert all("--layout" in each.doubt.advice for each in read("cs_101_20270001_hw1.py", second))


def test_a_receipt_settles_blackboard_s_user_name(tmp_path):
    start = "HW_1_s_01_attempt_2027-01-15-10-00-00"
    (tmp_path / f"{start}.txt").write_text("Name: S (s_01)\n")
    uploads = read_names(str(tmp_path), "export", [f"{start}.txt", f"{start}_a.py"]).values()
    assert [(each.account.id, each.is_work) for each in uploads] == [("s_01", False), ("s_01", True)]


@pytest.mark.skipif(not shutil.which("git"), reason="git is missing")
@pytest.mark.parametrize(
    ("committed", "is_doubt"), [("2027-01-10T09:59:00Z", False), ("2027-01-25T10:00:00Z", True)]
)
def test_a_clone_must_be_no_newer_than_the_sheet_says(tmp_path, committed, is_doubt):
    export = tmp_path / "hw-submissions"
    clone = export / "hw-s01"
    (export / "hw-s02/.git").mkdir(parents=True)
    git = ["git", "-C", clone, "-c", "user.name=s01", "-c", "user.email=s01@example.org"]
    subprocess.run(["git", "init", "-q", clone], check=True)
    dates = os.environ | {"GIT_COMMITTER_DATE": committed}
    subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", "work"], env=dates, check=True)
    header = "github_username,student_repository_name,submission_timestamp,points_awarded\n"
    (tmp_path / "grades.csv").write_text(header + "s01,hw-s01,2027-01-10 10:00:00 UTC,0\n")
    uploads = read_names(str(export), str(export), ["hw-s01", "hw-s02"])
    assert uploads["hw-s02"].attempt.time == ""
    account, _, attempt, *_ = uploads["hw-s01"]
    hand_in = Student("s01", "s01", (account,), (attempt._replace(solution=str(clone / "a.py")),))
    ((student, _),) = enrol([hand_in], [Roster(tmp_path / "grades.csv")], {})
    assert student.attempts[0].time == "2027-01-10T10:00:00+00:00"
    assert bool(student.attempts[0].time_doubt) == is_doubt
