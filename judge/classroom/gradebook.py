"""What `grade` and `merge` both do about students: enrol them before judging, and mark them after it."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path

from judge.classroom.layout import ask_for_layout
from judge.classroom.marking import check_assignment, with_marks
from judge.classroom.marks_sheet import MarksSheet
from judge.classroom.roster import Roster, time_in
from judge.classroom.students import Enrolment, enrol
from judge.files.atomic import write_atomically
from judge.model.errors import JudgeError
from judge.model.results import BatchResult
from judge.model.students import Assignment, Student


class Gradebook:
    def __init__(
        self,
        rosters: Sequence[Path],
        assignment: Assignment | None,
        marks: Path | None,
        column: str | None,
    ) -> None:
        self._rosters = [Roster(path) for path in rosters]
        self._assignment, self._marks, self._column = assignment, marks, column
        self._sheet: MarksSheet | None = None
        self._enrolment = Enrolment([], {}, [], "")
        if marks and len(rosters) != 1:
            raise JudgeError("--marks fills in the sheet that --roster names, so give exactly one --roster")
        if marks and marks.exists() and marks.samefile(rosters[0]):
            raise JudgeError(f"--marks would overwrite the roster, {marks}; name another file")
        if assignment and assignment.due:
            self._check_times()

    def _check_times(self) -> None:
        for roster in self._rosters:
            for person in roster.people:
                if person.time and not time_in(person.time):
                    advice = "Write it as 2027-01-15 23:59, or take 'due' out of the assignment."
                    raise roster.error(person.row, f"cannot tell the time '{person.time}'. {advice}")

    def enrol(
        self, hand_ins: Sequence[Student], problems: Mapping[str, str], ambiguity: str, needs_students: bool
    ) -> None:
        """`problems` gives the problem of each solution. This refuses all that it can before judging."""
        enrolment = enrol(hand_ins, self._rosters, problems)
        if ambiguity := ambiguity or enrolment.ambiguity:
            enrolment = Enrolment([], {}, [], ambiguity)
        if ambiguity and (needs_students or self._marks):
            raise JudgeError(ambiguity)
        if self._marks and not hand_ins:
            raise no_students(problems)
        if self._assignment:
            check_assignment(self._assignment, enrolment.students)
        if self._marks:
            titles = list(self._assignment.weights if self._assignment else sorted(set(problems.values())))
            self._sheet = MarksSheet(self._rosters[0], self._marks, self._column, titles)
        self._enrolment = enrolment

    def check_one_student(self, solutions: Iterable[str]) -> None:
        students = self._enrolment.students
        owned = {attempt.solution for student in students for attempt in student.attempts}
        count = len(students) + len(set(solutions) - owned)
        if count != 1:
            raise JudgeError(f"--gradescope is for the hand-in of one student, and here are {count:,}")

    def mark(self, batch: BatchResult, untried: Mapping[str, Fraction | None]) -> BatchResult:
        """Returns the batch with its students, and writes the sheet of marks."""
        enrolment = self._enrolment
        owners = {each.solution: student.name for student in enrolment.students for each in student.attempts}
        results = tuple(result._replace(author=owners.get(result.solution, "")) for result in batch.results)
        strays = [result.solution for result in results if not result.author]
        batch = batch._replace(
            results=results,
            students=tuple(enrolment.students),
            ambiguity=enrolment.ambiguity,
            not_on_roster=(*enrolment.not_on_roster, *strays) if self._rosters and enrolment.students else (),
            assignment=self._assignment,
        )
        batch = with_marks(batch, untried)
        batch = batch._replace(notes=tuple(dict.fromkeys([*batch.notes, *self._notes(batch)])))
        if not (self._sheet and self._marks):
            return batch
        students = {student.name: student for student in batch.students}
        by_line = {line: students[name] for line, name in enrolment.by_line.items()}
        data, changes = self._sheet.fill(by_line, batch.out_of)
        write_atomically(self._marks, data)
        return batch._replace(mark_changes=tuple(changes))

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
