"""What `grade` and `merge` both do about students: enrol them before judging, and mark them after it."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path

from judge.classroom.layout import ask_for_layout
from judge.classroom.marking import with_marks
from judge.files.names import natural_key
from judge.model.errors import JudgeError
from judge.model.marks import Assignment
from judge.model.results import BatchResult
from judge.model.students import Student
from judge.sites.enrolment import enrol, notes_on_rosters
from judge.sites.marks_sheet import MarksSheet
from judge.sites.roster import Roster


class Gradebook:
    def __init__(
        self, rosters: Sequence[Path], assignment: Assignment | None, marks: Path | None, column: str | None
    ) -> None:
        self._rosters = [Roster(path) for path in rosters]
        self._assignment, self._marks, self._column = assignment, marks, column
        if marks and len(rosters) != 1:
            raise JudgeError("--marks fills in the sheet that --roster names, so give exactly one --roster")
        if marks and marks.exists() and marks.samefile(rosters[0]):
            raise JudgeError(f"--marks would overwrite the roster, {marks}; name another file")

    def is_enrolled(self, name: str) -> bool:
        return any(roster.has(name) for roster in self._rosters)

    def enrol(
        self, hand_ins: Sequence[Student], problems: Mapping[str, str], ambiguity: str, needs_students: bool
    ) -> None:
        """`problems` gives the problem of each solution. This refuses all that it can before judging."""
        people = enrol(hand_ins, self._rosters, problems)
        self._ambiguity = ambiguity
        if self._ambiguity and (needs_students or self._marks):
            raise JudgeError(self._ambiguity)
        if self._marks and not hand_ins:
            raise no_students(problems)
        self._people = [] if self._ambiguity else people
        students = sorted((each.student for each in self._people), key=lambda each: natural_key(each.name))
        self._students = tuple(students)
        self._owners = {each.solution: student.name for student in students for each in student.attempts}
        # Marking with no results shows whether the assignment can be applied to these students.
        with_marks(BatchResult((), students=self._students, assignment=self._assignment), {})
        titles = list(self._assignment.weights if self._assignment else sorted(set(problems.values())))
        self._sheet = MarksSheet(people, self._marks, self._column, titles) if self._marks else None

    def check_one_student(self, solutions: Iterable[str]) -> None:
        count = len(self._students) + len(set(solutions) - self._owners.keys())
        if count != 1:
            raise JudgeError(f"--gradescope is for the hand-in of one student, and here are {count:,}")

    def mark(self, batch: BatchResult, untried: Mapping[str, Fraction | None]) -> BatchResult:
        """Returns the batch with its students, and writes the sheet of marks."""
        results = tuple(each._replace(author=self._owners.get(each.solution, "")) for each in batch.results)
        unlisted = [student.name for student, entries in self._people if not entries]
        strays = [result.solution for result in results if not result.author]
        batch = batch._replace(
            results=results,
            students=self._students,
            ambiguity=self._ambiguity,
            not_on_roster=(*unlisted, *strays) if self._rosters and self._students else (),
            assignment=self._assignment,
        )
        batch = with_marks(batch, untried)
        if self._sheet:
            batch = batch._replace(mark_changes=self._sheet.write(batch.students, batch.out_of))
        notes = [*batch.notes, *self._notes(batch), *notes_on_rosters(self._people, bool(batch.mark_changes))]
        return batch._replace(notes=tuple(dict.fromkeys(notes)))

    def _notes(self, batch: BatchResult) -> list[str]:
        if not (self._assignment and self._assignment.late_penalty and batch.students):
            return []
        is_canvas = any(account.site == "canvas" for each in batch.students for account in each.accounts)
        attempts = [attempt for student in batch.students for attempt in student.attempts]
        if is_canvas or any(each.late or each.days_late is not None for each in attempts):
            return []
        if self._assignment.due or not any(each.time for each in attempts):
            return ["Nobody was taken to be late, since nothing says when the work came. A --roster may."]
        return [] if self._rosters else ["Nobody was taken to be late, since the assignment has no 'due'."]


def no_students(solutions: Iterable[str]) -> JudgeError:
    readings = {"{student}.*": "each file is named for its student", "{student}_*": "its first word is"}
    example = min(solutions, default="a file")
    return JudgeError(ask_for_layout(f"nothing says whose {example} is", readings))
