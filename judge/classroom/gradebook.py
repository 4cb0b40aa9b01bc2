"""What `grade` and `merge` both do about students: enrol them before judging, and mark them after it."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from judge.classroom.marking import by_student, with_marks
from judge.files.names import natural_key
from judge.finding.hand_ins import HandIn
from judge.model.errors import JudgeError, some, suggestion
from judge.model.marks import Assignment, Doubt
from judge.model.plan import PlanRow
from judge.model.results import BatchResult, SolutionResult
from judge.model.students import Student
from judge.model.verdict import Verdict
from judge.sites.enrolment import Enrolled, enrol, notes_on_rosters
from judge.sites.marks_sheet import MarksSheet
from judge.sites.roster import Roster
from judge.sites.site import layout_lines

_MOST_UNUSED = 20
_FLAT_LAYOUTS = {"{student}": "each name is a student's", "{student}_*": "its first word is"}


class Gradebook:
    def __init__(
        self, rosters: Sequence[Path], assignment: Assignment | None, marks: Path | None, column: str | None
    ) -> None:
        self._rosters = [Roster(path) for path in rosters]
        self._assignment, self._marks, self._column = assignment, marks, column
        self._people: list[Enrolled] = []
        self._sheet: MarksSheet | None = None
        if marks and len(rosters) != 1:
            raise JudgeError("--marks fills in a roster's sheet, so give exactly one --roster, or use --csv")
        if marks and marks.exists() and marks.samefile(rosters[0]):
            raise JudgeError(f"--marks would overwrite the roster, {marks}; name another file")

    def is_enrolled(self, name: str) -> bool:
        return any(roster.has(name) for roster in self._rosters)

    def declared_files(self, hand_ins: Sequence[HandIn]) -> dict[HandIn, dict[str, str]]:
        """The plan needs `files`, which names students as `marks` does. So they are enrolled for it first."""
        if not (self._assignment and self._assignment.files):
            return {}
        accounts = dict.fromkeys(each.accounts for each in hand_ins)
        people = enrol([Student(own[0].name, own[0].id, own) for own in accounts], self._rosters, {})
        students = [each.student for each in people]
        files = by_student(self._assignment.files, students)
        found: dict[HandIn, dict[str, str]] = {}
        for student in [each for each in students if each.name in files]:
            own = [each for each in hand_ins if each.accounts[0] in student.accounts]
            for file in files[student.name].values():
                if not any(each.find(file) for each in own):
                    fault = f"the assignment's 'files' names '{file}', which {student.name} lacks"
                    hint = suggestion(file, [name for each in own for name in each.paths])
                    raise JudgeError(f"{fault}. {hint}")
            for hand_in in own:
                found.setdefault(hand_in, {}).update(files[student.name])
        return found

    def enrol(
        self, batch: BatchResult, hand_ins: Sequence[Student], needs_students: bool = False
    ) -> BatchResult:
        """Returns the batch with its students. This refuses all that it can before anything is judged."""
        strays = [row.path for row in batch.plan if row.role in ("entry", "unclear") and not row.accounts]
        advice = layout_lines(_FLAT_LAYOUTS)
        if len({row.root for row in batch.plan}) > 1:
            advice = f"If each PATH is a student's, name the folder that holds them instead. {advice}"
        if (self._marks or needs_students) and not hand_ins:
            example = min(strays, default="a file")
            raise JudgeError(f"nothing says whose {example} is. {advice}")
        settled = []
        for each in hand_ins:
            doubt = None if each.accounts[0].is_folder and self.is_enrolled(each.name) else each.doubt
            # A stored student's marks are worked out anew.
            student = Student(each.name, each.id, each.accounts, each.attempts, each.unused, doubt=doubt)
            settled.append(student)
        self._people = enrol(settled, self._rosters, {row.solution: row.problem for row in batch.plan})
        students = sorted((each.student for each in self._people), key=lambda each: natural_key(each.name))
        unlisted = [student.name for student, entries in self._people if not entries]
        if strays:
            doubt = Doubt("nothing has this name, but some files are nobody's", advice)
            students = [
                each if each.attempts or each.unused else each._replace(doubt=doubt) for each in students
            ]
        owners = Counter(account for student in students for account in student.accounts)
        names = {account: each.name for each in students for account in each.accounts if owners[account] == 1}
        plan = [
            row._replace(student=names.get(row.accounts[0], row.student)) if row.accounts else row
            for row in batch.plan
        ]
        if self._marks:
            titles = self._assignment.weights if self._assignment else batch.problems.highest
            self._sheet = MarksSheet(self._people, self._marks, self._column, list(titles))
        return batch._replace(
            plan=tuple(plan),
            students=tuple(students),
            not_on_roster=(*unlisted, *strays) if self._rosters else (),
            assignment=self._assignment,
        )

    def mark(self, batch: BatchResult) -> BatchResult:
        """Returns the batch with its marks, and writes the sheet."""
        taken = {result.solution: set(map(posixpath.basename, result.files)) for result in batch.results}
        students = []
        for student in batch.students:
            used = set[str]().union(*(taken.get(attempt.solution, ()) for attempt in student.attempts))
            unused = [name for name in student.unused if name not in used]
            students.append(student._replace(unused=tuple(unused[:_MOST_UNUSED])))
        batch = with_marks(batch._replace(students=tuple(students)))
        if self._sheet:
            batch = batch._replace(mark_changes=self._sheet.write(batch.students, batch.out_of))
        notes = [*batch.notes, *_notes(batch), *notes_on_rosters(self._people, bool(batch.mark_changes))]
        return batch._replace(notes=tuple(dict.fromkeys(notes)))


def hand_ins_of(plan: Sequence[PlanRow]) -> list[Student]:
    """Gives what each account handed in. Every file but an entry is `unused` until a result takes it."""
    by_accounts = defaultdict(list)
    for row in plan:
        if row.accounts:
            by_accounts[row.accounts].append(row)
    hand_ins = []
    for accounts, rows in by_accounts.items():
        attempts = tuple(row.attempt for row in rows if row.attempt)
        others = [row.name for row in rows if row.role not in ("entry", "left out")]
        unused = tuple(dict.fromkeys(map(posixpath.basename, others)))
        doubt = next((row.doubt for row in rows if row.doubt), None)
        hand_ins.append(Student(accounts[0].name, accounts[0].id, accounts, attempts, unused, doubt=doubt))
    return hand_ins


def foreseen(batch: BatchResult) -> BatchResult:
    """Says who will have no mark, and why, however their programs do. It raises what marking would."""
    zero = Fraction(0)
    entries = [row for row in batch.plan if row.attempt]
    results = [SolutionResult(row.problem, row.solution, Verdict.WA, zero, None) for row in entries]
    marked = with_marks(batch._replace(results=tuple(results)))
    students = [each._replace(marks=(), total=None) for each in marked.students]
    return batch._replace(students=tuple(students), out_of=marked.out_of)


def _notes(batch: BatchResult) -> list[str]:
    notes = []
    owners = defaultdict(list)
    for row in batch.plan:
        if row.role == "unclear" and row.accounts:
            owners[row.name].append(row.student)
    if owners:
        # Code that was handed out is in every hand-in, and must not bury the one file that matters.
        rare_first = sorted(owners, key=lambda name: len(owners[name]))
        listed = some([f"{name} of {some(owners[name], 3)}" for name in rare_first], 6, "; ")
        notes.append(f"These files were not graded, and --plan says why: {listed}.")
    attempts = [attempt for student in batch.students for attempt in student.attempts]
    says_nothing = not any(each.late or each.days_late is not None or each.time_doubt for each in attempts)
    if batch.assignment and batch.assignment.late_penalty and not batch.assignment.due and says_nothing:
        notes.append("Nobody was taken to be late, since the assignment has no 'due' and no site says so.")
    return notes
