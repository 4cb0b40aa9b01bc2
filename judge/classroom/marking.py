"""From results to marks: which attempt counts, what lateness costs, and what the teacher set by hand."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from fractions import Fraction
from math import ceil
from typing import NamedTuple, TypeVar

from judge.classroom.roster_index import alias_key
from judge.files.names import natural_key
from judge.model.errors import JudgeError, some, suggestion
from judge.model.results import BatchResult, SolutionResult
from judge.model.scoring import format_score
from judge.model.students import Assignment, Attempt, Mark, Student
from judge.model.verdict import Verdict

T = TypeVar("T")
_NAMES_IN_A_REASON = 3


class _Judged(NamedTuple):
    attempt: Attempt
    result: SolutionResult


def merit(result: SolutionResult) -> tuple[bool, bool, Fraction, bool, int]:
    score = result.score or Fraction(0)
    has_full_marks = result.passed and result.max_score is not None and score >= result.max_score
    # An attempt with no score might be the best, so only full marks come before it.
    return has_full_marks, result.score is None, score, result.passed, result.accepted_cases


def with_marks(batch: BatchResult, untried: Mapping[str, Fraction | None]) -> BatchResult:
    """`untried` gives the highest scores of problems that count even if they have no result."""
    judged = defaultdict(list)
    highest: dict[str, Fraction | None] = {}
    for result in batch.results:
        judged[result.solution].append(result)
        known = [score for score in (highest.get(result.problem), result.max_score) if score is not None]
        highest[result.problem] = max(known, default=None)
    highest = {**untried, **highest}
    rules = batch.assignment or Assignment(dict.fromkeys(highest))
    weights = {}
    for problem in sorted(rules.weights, key=natural_key):
        weight = rules.weights[problem]
        weights[problem] = highest.get(problem) if weight is None else weight
    rules = rules._replace(weights=weights)
    known = [weight for weight in weights.values() if weight is not None]
    out_of = sum(known, Fraction(0)) if len(known) == len(weights) else None
    marks, days = _by_student(rules.marks, batch.students), _by_student(rules.days_late, batch.students)
    students = []
    for student in batch.students:
        attempts = [_with_lateness(each, rules, days.get(student.name)) for each in student.attempts]
        own = [_Judged(attempt, result) for attempt in attempts for result in judged[attempt.solution]]
        student = student._replace(attempts=tuple(dict.fromkeys(each.attempt for each in own)))
        by_hand = marks.get(student.name, {})
        for problem, points in by_hand.items():
            most = weights.get(problem, out_of)
            if most is not None and points > most:
                given = f"the assignment gives {student.name} {format_score(points)}"
                raise JudgeError(f"{given}, which is more than the {format_score(most)} that can be earned")
        student = _marked(student, own, rules, by_hand)
        if batch.shard and not own:
            student = student._replace(reason="not in this shard")
        students.append(student)
    if batch.assignment:
        batch = batch._replace(assignment=rules)
    return batch._replace(students=tuple(students), out_of=out_of if students else None)


def _by_student(values: Mapping[str, T] | None, students: Sequence[Student]) -> dict[str, T]:
    """Turns the keys, which are names or ids as the teacher typed them, into students' names."""
    if not values or not students:
        return {}
    owners = defaultdict(set)
    for student in students:
        accounts = [text for account in student.accounts for text in (account.name, account.id)]
        for text in filter(None, (student.name, student.id, *accounts)):
            owners[alias_key(text)].add(student.name)
    found = {}
    for key, value in values.items():
        names = owners[alias_key(key)]
        if len(names) > 1:
            raise JudgeError(f"the assignment's '{key}' may be {' or '.join(sorted(names))}; write the id")
        if not names:
            hint = suggestion(key, [student.name for student in students])
            raise JudgeError(f"the assignment names '{key}', who is not among the students. {hint}")
        (name,) = names
        if name in found:
            raise JudgeError(f"the assignment names {name} twice, the second time as '{key}'; keep one")
        found[name] = value
    return found


def _with_lateness(attempt: Attempt, rules: Assignment, days: int | None) -> Attempt:
    if days is None and rules.due and attempt.time:
        due, time = datetime.fromisoformat(rules.due), datetime.fromisoformat(attempt.time)
        if time.tzinfo and not due.tzinfo:
            raise JudgeError(f"the roster's times have a zone, so 'due' needs one, as in {rules.due}+01:00")
        days = max(0, ceil((time.replace(tzinfo=time.tzinfo or due.tzinfo) - due) / timedelta(days=1)))
    return attempt if days is None else attempt._replace(late=days > 0, days_late=days)


def _marked(student: Student, own: list[_Judged], rules: Assignment, by_hand: dict[str, Fraction]) -> Student:
    marks = []
    for problem in rules.weights:
        mark = _counted(problem, [each for each in own if each.result.problem == problem], rules)
        if problem in by_hand:
            mark = mark._replace(points=by_hand[problem], penalty=Fraction(0), by_hand=True, reason="")
        marks.append(mark)
    student = student._replace(marks=tuple(marks))
    if "" in by_hand:
        return student._replace(total=by_hand[""], by_hand=True)
    faulty = {each.attempt.solution for each in own if each.result.is_no_program}
    unknown = [
        mark for mark in marks if mark.points is None and mark.solution and mark.solution not in faulty
    ]
    points = [mark.points for mark in marks if mark.points is not None]
    if points and not unknown:
        for position, mark in enumerate(marks):
            if student.unused and mark.points is None and not mark.solution:
                marks[position] = mark._replace(reason=_why_nothing(student))
        return student._replace(marks=tuple(marks), total=sum(points, Fraction(0)))
    reasons = [mark.reason for mark in unknown or marks if mark.reason]
    return student._replace(reason="; ".join(reasons) or _why_nothing(student))


def _why_nothing(student: Student) -> str:
    if not student.unused:
        return "nothing was handed in"
    return f"no program to grade was found in {some(student.unused, _NAMES_IN_A_REASON)}"


def _counted(problem: str, judged: list[_Judged], rules: Assignment) -> Mark:
    judged = [each for each in judged if not each.result.is_no_program] or judged
    if not judged:
        return Mark(problem, None, rules.weights[problem])
    if rules.attempt != "best":
        choose = max if rules.attempt == "last" else min
        chosen = choose(_when(each.attempt) for each in judged)
        judged = [each for each in judged if _when(each.attempt) == chosen]

    def worth(each: _Judged) -> tuple[object, ...]:
        mark = _mark(each, rules)
        is_full = mark.points is not None and mark.out_of is not None and mark.points >= mark.out_of
        return is_full, mark.points is None, mark.points or 0, merit(each.result), not mark.late

    return _mark(max(judged, key=worth), rules)


def _when(attempt: Attempt) -> tuple[object, ...]:
    return attempt.time, natural_key(attempt.order)


def _mark(judged: _Judged, rules: Assignment) -> Mark:
    attempt, result = judged
    weight = rules.weights[result.problem]
    mark = Mark(result.problem, None, weight, result.solution, attempt.late)
    if result.is_no_program:
        # The student reads this, so it names their file and not the teacher's folders.
        reason = result.message.replace(result.solution, os.path.basename(result.solution))
        return mark._replace(reason=reason.partition(". ")[0])
    if result.score is None:
        state = "could not be judged" if result.verdict is Verdict.JE else "was not run on every case"
        return mark._replace(reason=f"{result.problem} {state}")
    points = result.score
    if weight is not None and result.max_score:
        points = points * weight / result.max_score
    share = rules.late_penalty if attempt.late and points > 0 else Fraction(0)
    if share and rules.per_day:
        if attempt.days_late is None:
            return mark._replace(reason=f"{result.problem} was late, and the number of days is not known")
        share = min(share * attempt.days_late, Fraction(1))
    return mark._replace(points=points - points * share, penalty=points * share)
