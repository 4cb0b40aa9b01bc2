"""What holds for any class, tried on made-up ones in each site's form, with ordinary and odd names."""

import random
import re
import shutil

import pytest
from harness import ADD, write

import judge

WRONG = "print(0)\n"
PLACES = {
    "moodle": "{name}_{id}_assignsubmission_file/{file}",
    "moodle, flat": "{name}_{id}_assignsubmission_file_{file}",
    "canvas": "{word}_{id}_{attachment}_{file}",
    "blackboard": "Home_work_u{id}_attempt_2027-01-15-10-00-00_{file}",
    "brightspace": "{id}-900 - {name} - Jan 15, 2027 1030 AM/{file}",
    "github": "hw1-u{id}/{file}",
    "layout": "{id}/{file}",
    "folders": "{name} {id}/{file}",
}
NAMES = ["S One", "S One", "学生 二", "s-3", "=S4", "Émile O'S", "src", "old", "circle", "tests"]
ENTRIES = ["hw1.py", "HW1.PY", "hw1 (1).py", "main.py", "prime_test.py", "circle.py", "my_1_2_try.py"]
ODD_FILES = {
    "formula1.py": WRONG,
    "hw2.py": "def (",
    "scratch.py": "def (",
    "test_hw1.py": "import pytest",
    "main.js": "",
    "pyvenv.cfg": "home = /",
    "problem.yaml": "checker: [",
    "1.in": "5 5\n",
    "1.out": "0\n",
    "notes.txt": "# judge: hw2",
    "hw1.pdf": "%PDF",
    "old.zip": "damaged",
    "x_101_assignsubmission_file_hw1.py": WRONG,
    "x_101_9001_hw1.py": WRONG,
    "x_u101_attempt_2027-01-16-10-00-00_hw1.py": WRONG,
}
COMMENTS = ['"""\nfrom scratch\nimport hw2\n"""\n', "# import scratch\n", "# hw2, circle, formula1\n"]


class MadeUpClass:
    def __init__(self, course, site, seed):
        self.course, self.site, self.dice = course, site, random.Random(f"{site} {seed}")
        self.folder = course.cli.folder / ("hw1-submissions" if site == "github" else "export")
        self.hand_ins, self.names, self.deserved = {}, {}, {}
        for id in map(str, range(101, 107)):
            answer = self.dice.choice([ADD, ADD, WRONG])
            entry = self.dice.choice(ENTRIES)
            forms = [{entry: answer}, {entry: "import util\n", "util.py": answer}, {"hw1.docx": "?"}]
            self.hand_ins[id] = files = self.dice.choices(forms, [3, 3, 1])[0]
            self.names[id] = self.dice.choice(NAMES)
            self.deserved[id] = None if "hw1.docx" in files else 100 * (answer == ADD)

    def place(self, id, file, number):
        fields = {"name": self.names[id], "word": re.sub(r"\W", "", self.names[id].lower())}
        return PLACES[self.site].format(id=id, attachment=f"9{id}{number}", file=file, **fields)

    def grade(self):
        shutil.rmtree(self.folder, ignore_errors=True)
        for id, files in self.hand_ins.items():
            write(self.folder, {self.place(id, file, at): files[file] for at, file in enumerate(files)})
        layout = ["{student}"] if self.site == "layout" else []
        batch = judge.grade(self.folder.name, problem="hw1", layout=layout, needs_students=True, jobs=1)
        students = {(each.id or each.name)[-3:]: each for each in batch.students}
        on_disk = [
            str(path.relative_to(self.folder.parent)) for path in self.folder.rglob("*") if path.is_file()
        ]
        assert sorted(row.path for row in batch.plan) == sorted(on_disk)
        assert (len(batch.students), sorted(students)) == (len(self.hand_ins), sorted(self.hand_ins))
        assert batch.out_of == 100
        for student in batch.students:
            if any(mark.state == "doubt" for mark in student.marks):
                assert (student.total, student.marks[0].points, batch.passed) == (None, None, False)
                assert student.reason and student.advice
        return batch, students


def made_up_classes(test):
    seeds = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2, 3))]
    return pytest.mark.parametrize("site", PLACES)(pytest.mark.parametrize("seed", seeds)(test))


@made_up_classes
def test_what_one_student_adds_lowers_no_mark_and_changes_no_other_row(course, monkeypatch, site, seed):
    monkeypatch.chdir(course.cli.folder)
    made = MadeUpClass(course, site, seed)
    _, before = made.grade()
    assert {id: student.total for id, student in before.items()} == made.deserved
    changed = made.dice.sample(sorted(made.hand_ins), 3)
    for id in changed:
        files = made.hand_ins[id]
        files |= {name: made.dice.choice(COMMENTS) + text for name, text in files.items()}
        files |= dict(made.dice.sample(sorted(ODD_FILES.items()), 5))
    _, after = made.grade()
    for id, student in after.items():
        if id not in changed:
            assert student == before[id]
        elif before[id].total is not None:
            # Only a folder's name can be thrown into doubt.
            assert student.total == before[id].total or (site == "folders" and student.total is None)


@pytest.mark.parametrize("seed", range(3))
def test_run_and_grade_give_a_program_the_same_verdict(course, monkeypatch, seed):
    monkeypatch.chdir(course.cli.folder)
    made = MadeUpClass(course, "layout", seed)
    for files in made.hand_ins.values():
        files |= dict(made.dice.sample(sorted(ODD_FILES.items()), 3))
    batch, _ = made.grade()
    assert batch.results
    for result in batch.results:
        entry = next(row.path for row in batch.plan if row.solution == result.solution)
        for path in (entry, f"export/{result.author}"):
            assert judge.run("hw1", path, jobs=1).verdict == result.verdict, path


@pytest.mark.parametrize("site", ["moodle", "folders"])
@pytest.mark.parametrize("options", [[], ["--csv", "g.csv"]])
def test_shards_merge_into_the_same_marks(cli, course, monkeypatch, site, options):
    monkeypatch.chdir(cli.folder)
    made = MadeUpClass(course, site, 0)
    made.hand_ins["101"] = {"hw1.py": WRONG, "final.py": ADD}
    whole, _ = made.grade()
    for part in "12":
        shard = ["--shard", f"{part}/2", "--json", f"{part}.json"]
        cli("grade", "export", "--problem", "hw1", *shard, *options, status=None)
    merged = judge.merge("1.json", "2.json", needs_students=True)
    assert [(each.name, each.marks) for each in merged.students] == [
        (each.name, each.marks) for each in whole.students
    ]
