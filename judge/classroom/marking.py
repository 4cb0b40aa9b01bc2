"""From results to marks: which attempt counts, what lateness costs, and what the teacher set by hand."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from fractions import Fraction
from math import ceil
from typing import TypeVar

from judge.files.names import natural_key
from judge.model.errors import JudgeError, some, suggestion
from judge.model.marks import Assignment, Doubt, Mark, format_score
from judge.model.results import BatchResult, SolutionResult
from judge.model.students import Attempt, Student
from judge.model.verdict import Verdict
from judge.sites.names import alias_key

T = TypeVar("T")
_NAMES_IN_A_REASON = 3


def with_marks(batch: BatchResult, highest: Mapping[str, Fraction | None]) -> BatchResult:
    """`highest` gives the highest score of each problem that counts."""
    judged = defaultdict(list)
    highest = dict(highest)
    for result in batch.results:
        judged[result.solution].append(result)
        if highest.get(result.problem) is None:
            highest[result.problem] = result.max_score
    rules = batch.assignment or Assignment(dict.fromkeys(highest))
    weights = {}
    for problem in sorted(rules.weights, key=natural_key):
        weight = rules.weights[problem]
        weights[problem] = highest.get(problem) if weight is None else weight
    rules = rules._replace(weights=weights)
    known = [weight for weight in weights.values() if weight is not None]
    out_of = sum(known, Fraction(0)) if len(known) == len(weights) else None
    marks, days = by_student(rules.marks, batch.students), by_student(rules.days_late, batch.students)
    students = []
    for student in batch.students:
        by_hand = marks.get(student.name, {})
        for problem, points in by_hand.items():
            most = weights.get(problem, out_of)
            if most is not None and points > most:
                given = f"the assignment gives {student.name} {format_score(points)}"
                raise JudgeError(f"{given}, which is more than the {format_score(most)} that can be earned")
        own = []
        for attempt in student.attempts:
            attempt = _with_lateness(attempt, student, rules, days.get(student.name))
            own += [(attempt, result) for result in judged[attempt.solution]]
        student = student._replace(attempts=tuple(dict.fromkeys(attempt for attempt, _ in own)))
        student = student._replace(marks=tuple(_mark(student, name, own, rules, by_hand) for name in weights))
        student = _with_total(student, by_hand.get(""))
        if batch.shard and not own:
            student = student._replace(reason="not in this shard")
        students.append(student)
    if batch.assignment:
        batch = batch._replace(assignment=rules)
    return batch._replace(students=tuple(students), out_of=out_of if students else None)


def mark_alone(result: SolutionResult) -> Mark:
    """Gives the mark of a solution that is no student's, which no weight or lateness changes."""
    return _earned(Attempt(result.solution), result, Assignment({result.problem: result.max_score}))


def by_student(values: Mapping[str, T] | None, students: Sequence[Student]) -> dict[str, T]:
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


def _with_lateness(attempt: Attempt, student: Student, rules: Assignment, days: int | None) -> Attempt:
    """The teacher's word comes first, then the clock, and then the site's word."""
    if days is None and attempt.time_doubt:
        return attempt
    if days is None and rules.due and attempt.time:
        due, time = datetime.fromisoformat(attempt.due or rules.due), datetime.fromisoformat(attempt.time)
        if time.tzinfo and not due.tzinfo:
            raise JudgeError(f"the roster's times have a zone, so 'due' needs one, as in {rules.due}+01:00")
        days = max(0, ceil((time.replace(tzinfo=time.tzinfo or due.tzinfo) - due) / timedelta(days=1)))
    if days is not None:
        return attempt._replace(late=days > 0, days_late=days, time_doubt=None)
    advice = f"Add 'days_late: {{{student.name}: DAYS}}' to the assignment"
    if attempt.late and rules.per_day and attempt.days_late is None:
        return attempt._replace(time_doubt=Doubt("it was late, and the number of days is not known", advice))
    if rules.due and not attempt.late and attempt.days_late is None:
        advice += ", or take 'due' out of it"
        return attempt._replace(time_doubt=Doubt("nothing says when it was handed in", advice))
    return attempt


def _mark(
    student: Student,
    problem: str,
    own: list[tuple[Attempt, SolutionResult]],
    rules: Assignment,
    by_hand: Mapping[str, Fraction],
) -> Mark:
    mark = _counted(
        problem, [(attempt, result) for attempt, result in own if result.problem == problem], rules
    )
    if student.doubt:
        mark = _in_doubt(Mark(problem, None, mark.out_of), student.doubt)
    if problem not in by_hand:
        return mark
    mark = mark._replace(state="graded", reason="", advice="", penalty=Fraction(0))
    return mark._replace(points=by_hand[problem], by_hand=True)


def _counted(problem: str, judged: list[tuple[Attempt, SolutionResult]], rules: Assignment) -> Mark:
    """Gives the mark of the attempt that counts. Results that came together are one attempt."""
    judged = [(attempt, result) for attempt, result in judged if not result.is_no_program] or judged
    if not judged:
        return Mark(problem, None, rules.weights[problem], state="missing")
    in_order = sorted({attempt.when for attempt, _ in judged})
    if rules.attempt != "best":
        chosen = in_order[-1] if rules.attempt == "last" else in_order[0]
        judged = [(attempt, result) for attempt, result in judged if attempt.when == chosen]

    def worth(pair: tuple[Attempt, SolutionResult]) -> tuple[object, ...]:
        mark = _earned(*pair, rules)
        is_full = mark.points is not None and mark.out_of is not None and mark.points >= mark.out_of
        # An attempt with no points might be the best, so only full marks come before it.
        return is_full, mark.points is None, mark.points or 0, pair[1].rank, not mark.late

    attempt, result = max(judged, key=worth)
    position = in_order.index(attempt.when) + 1
    return _earned(attempt, result, rules)._replace(
        attempt=position, attempts=len(in_order), rule=rules.attempt
    )


def _earned(attempt: Attempt, result: SolutionResult, rules: Assignment) -> Mark:
    weight = rules.weights[result.problem]
    mark = Mark(result.problem, None, weight, result.solution, time=attempt.time)
    if result.is_no_program:
        # The student reads this, so it names their file and not the teacher's folders.
        reason = result.message.replace(result.solution, os.path.basename(result.solution))
        return mark._replace(state="not graded", reason=reason)
    if result.score is None:
        why = "could not be judged" if result.verdict is Verdict.JE else "was not run on every case"
        return mark._replace(state="not graded", reason=f"{result.problem} {why}")
    weighted = result.score
    if weight is not None and result.max_score:
        weighted = result.score * weight / result.max_score
    mark = mark._replace(score=result.score, max_score=result.max_score, weighted=weighted, points=weighted)
    mark = mark._replace(late=attempt.late, days_late=attempt.days_late or None)
    if attempt.time_doubt and rules.late_penalty:
        return _in_doubt(mark, attempt.time_doubt)
    if not attempt.late or weighted <= 0:
        return mark
    times = (attempt.days_late or 1) if rules.per_day else 1
    penalty = weighted * min(rules.late_penalty * times, Fraction(1))
    mark = mark._replace(late_penalty=rules.late_penalty, per_day=rules.per_day)
    return mark._replace(points=weighted - penalty, penalty=penalty)


def _in_doubt(mark: Mark, doubt: Doubt) -> Mark:
    return mark._replace(points=None, state="doubt", reason=doubt.reason, advice=doubt.advice)


def _with_total(student: Student, by_hand: Fraction | None) -> Student:
    if by_hand is not None:
        return student._replace(total=by_hand, by_hand=True, reason="", advice="")
    if unsettled := [mark for mark in student.marks if mark.state in ("not graded", "doubt")]:
        reasons = dict.fromkeys(mark.reason for mark in unsettled)
        advice = dict.fromkeys(mark.advice for mark in unsettled if mark.advice)
        return student._replace(reason="; ".join(reasons), advice="\n".join(advice))
    if points := [mark.points for mark in student.marks if mark.points is not None]:
        return student._replace(total=sum(points, Fraction(0)), reason="", advice="")
    if student.unused:
        reason = f"no program to grade was found in {some(student.unused, _NAMES_IN_A_REASON)}"
        marks = tuple(mark._replace(state="not graded", reason=reason) for mark in student.marks)
        return student._replace(marks=marks, reason=reason)
    # A site may know more of why nothing came, as where one member hands in for a team.
    return student._replace(reason=student.reason or "nothing was handed in")
