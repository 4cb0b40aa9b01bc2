"""From results to marks: which attempt counts, what lateness costs, and what the teacher set by hand."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from fractions import Fraction
from math import ceil
from typing import TypeVar, cast

from judge.files.names import natural_key
from judge.finding.doubts import doubt_about
from judge.model.errors import JudgeError, some, suggestion
from judge.model.marks import Assignment, Doubt, Mark, format_score
from judge.model.plan import PlanRow, ProblemSet
from judge.model.results import BatchResult, SolutionResult
from judge.model.students import Attempt, Student
from judge.model.verdict import Verdict
from judge.sites.names import alias_key

T = TypeVar("T")
_NAMES_IN_A_REASON = 3


def with_marks(batch: BatchResult) -> BatchResult:
    judged = defaultdict(list)
    highest = dict(batch.problems.highest)
    for result in batch.results:
        judged[result.solution].append(result)
        if highest.get(result.problem) is None:
            highest[result.problem] = result.max_score
    rows = defaultdict(list)
    for row in batch.plan:
        if row.accounts:
            rows[row.accounts[0]].append(row)
    rules = batch.assignment or Assignment(dict.fromkeys(batch.problems.highest))
    weights = {}
    for problem in sorted(rules.weights, key=natural_key):
        weight = rules.weights[problem]
        weights[problem] = highest.get(problem) if weight is None else weight
    rules = rules._replace(weights=weights)
    shares = rules.by_hand or {}
    worth = {**weights, **shares}
    known = [weight for weight in worth.values() if weight is not None]
    out_of = sum(known, Fraction(0)) if len(known) == len(worth) else None
    marks, days = by_student(rules.marks, batch.students), by_student(rules.days_late, batch.students)
    students = []
    for student in batch.students:
        by_hand = marks.get(student.name, {})
        for problem, points in by_hand.items():
            most = worth.get(problem, out_of)
            if most is not None and points > most:
                given = f"the assignment gives {student.name} {format_score(points)}"
                raise JudgeError(f"{given}, which is more than the {format_score(most)} that can be earned")
        own, attempts = [], []
        for attempt in student.attempts:
            timed = _with_lateness(attempt, rules, days.get(student.name))
            own += [(timed, result) for result in judged[attempt.solution]]
            if judged[attempt.solution]:
                attempts.append(timed._replace(time_doubt=attempt.time_doubt))
        # A shard lacks some results, so what it lacks shows nothing.
        files = [] if batch.shard else [row for account in student.accounts for row in rows[account]]
        own_marks = []
        for problem in weights:
            mark = _counted(problem, [pair for pair in own if pair[1].problem == problem], rules)
            if doubt := student.doubt or _doubt_on_lack(mark, files, batch.problems):
                mark = _in_doubt(Mark(problem, None, mark.out_of), doubt)
            own_marks.append(_set_by_hand(mark, by_hand[problem]) if problem in by_hand else mark)
        has_work = any(mark.state != "missing" for mark in own_marks)
        own_marks += [_share(name, most, by_hand, has_work) for name, most in shares.items()]
        student = student._replace(attempts=tuple(attempts), marks=tuple(own_marks))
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
    """Turns the keys, which are names or ids as the teacher typed them, into students' names.

    A team's name stands for each of its members, except in what is said of that member.
    """
    if not values or not students:
        return {}
    owners, teams = defaultdict(set), defaultdict(set)
    for student in students:
        of_teams = set()
        for account in student.accounts:
            if account.is_team:
                teams[alias_key(account.name)].add(student.name)
                of_teams |= {account.name, account.id}
        own_texts = {text for each in student.accounts for text in (each.name, each.id)} - of_teams
        for text in filter(None, (student.name, student.id, *own_texts)):
            owners[alias_key(text)].add(student.name)
    found: dict[str, T] = {}
    of_members: dict[str, T] = {}
    for key, value in values.items():
        names = owners[alias_key(key)]
        if not names and teams[alias_key(key)]:
            of_members |= dict.fromkeys(teams[alias_key(key)], value)
            continue
        if len(names) > 1:
            raise JudgeError(f"the assignment's '{key}' may be {' or '.join(sorted(names))}; write the id")
        if not names:
            hint = suggestion(key, [student.name for student in students])
            raise JudgeError(f"the assignment names '{key}', who is not among the students. {hint}")
        (name,) = names
        if name in found:
            raise JudgeError(f"the assignment names {name} twice, the second time as '{key}'; keep one")
        found[name] = value
    for name, own in found.items():
        if isinstance(own, dict) and isinstance(shared := of_members.get(name), dict):
            # The key of a total is empty. The team's would hide the member's own points.
            found[name] = cast(T, {problem: shared[problem] for problem in shared if problem} | own)
    return of_members | found


def _with_lateness(attempt: Attempt, rules: Assignment, days: int | None) -> Attempt:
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
    advice = "Add the student to the assignment, as in 'days_late: {NAME: 0}'"
    if attempt.late and rules.per_day and attempt.days_late is None:
        return attempt._replace(time_doubt=Doubt("it was late, and the number of days is not known", advice))
    if rules.due and not attempt.late and attempt.days_late is None:
        advice += ", or take 'due' out of it"
        return attempt._replace(time_doubt=Doubt("nothing says when it was handed in", advice))
    return attempt


def _doubt_on_lack(mark: Mark, files: Sequence[PlanRow], problems: ProblemSet) -> Doubt | None:
    """An attempt does not lack a problem while some file in it may be the answer."""
    answered = {row.order for row in files if row.role == "entry" and row.problem == mark.problem}
    for row in sorted(files, key=lambda row: row.problem != mark.problem):
        if row.role == "unclear" and row.problem in ("", mark.problem):
            # In a class, each program is tried on the only problem. `merge` may have results that were not.
            is_untried = row.order not in answered or (not row.problem and len(problems.highest) == 1)
            if mark.state in ("missing", "not graded") or (is_untried and _may_count(row, mark, answered)):
                return doubt_about(row, mark.problem, files)
    for row in files if mark.state == "missing" else ():
        if row.role == "entry" and (row.problem == mark.problem or row.problem not in problems.highest):
            advice = "Run 'judge grade' again, with the options that 'judge merge' was given."
            return Doubt(f"{row.name} was not judged on {mark.problem}", advice)
    return None


def _share(name: str, most: Fraction, given: Mapping[str, Fraction], has_work: bool) -> Mark:
    """Of a student who handed in nothing, there is nothing to mark."""
    mark = Mark(name, None, most, state="missing")
    if name in given:
        return _set_by_hand(mark, given[name])
    if not has_work and not given:
        return mark
    advice = f"Add the points to the assignment, as in 'marks: {{NAME: {{{name}: {format_score(most)}}}}}'"
    return mark._replace(state="not graded", reason=f"{name} is yet to be marked by hand", advice=advice)


def _may_count(row: PlanRow, mark: Mark, answered: set[str]) -> bool:
    """Tells whether the file, if it is an answer, could take the place of the attempt that counted."""
    if mark.rule == "best" or answered == {row.order}:
        return mark.points != mark.out_of
    orders = sorted({*answered, row.order}, key=natural_key)
    return row.order == orders[-1 if mark.rule == "last" else 0]


def _set_by_hand(mark: Mark, points: Fraction) -> Mark:
    settled = mark._replace(state="graded", reason="", advice="")
    return settled._replace(points=points, by_hand=True, penalty=Fraction(0))


def _counted(problem: str, judged: list[tuple[Attempt, SolutionResult]], rules: Assignment) -> Mark:
    """Gives the mark of the attempt that counts. Results that came together are one attempt."""
    judged = [(attempt, result) for attempt, result in judged if not result.is_no_program] or judged
    if not judged:
        return Mark(problem, None, rules.weights[problem], state="missing")
    in_order = sorted({attempt.when for attempt, _ in judged})
    if rules.attempt != "best":
        if not _have_an_order([attempt for attempt, _ in judged]):
            advice = "Number the attempts, or name them as in 2027-01-15-23-59. Or let the best count."
            doubt = Doubt(f"nothing says which attempt is the {rules.attempt}", advice)
            return _in_doubt(Mark(problem, None, rules.weights[problem]), doubt)
        chosen = in_order[-1] if rules.attempt == "last" else in_order[0]
        judged = [(attempt, result) for attempt, result in judged if attempt.when == chosen]

    def worth(pair: tuple[Attempt, SolutionResult]) -> tuple[object, ...]:
        mark = _earned(*pair, rules)
        is_full = mark.points is not None and mark.out_of is not None and mark.points >= mark.out_of
        # An attempt with no points might be the best, so only full marks come before it.
        return is_full, mark.points is None, mark.points or 0, pair[1].rank, not mark.late

    attempt, result = max(judged, key=worth)
    mark, position = _earned(attempt, result, rules), in_order.index(attempt.when) + 1
    return mark._replace(attempt=position, attempts=len(in_order), rule=rules.attempt)


def _have_an_order(attempts: Sequence[Attempt]) -> bool:
    """All must have a time, or names that differ in one number or in a date that starts with the year."""
    if all(attempt.time for attempt in attempts):
        return True
    names = [re.split(r"(\d+)", attempt.order.casefold()) for attempt in attempts]
    if len({tuple(name[::2]) for name in names}) > 1 or len({bool(each.time) for each in attempts}) > 1:
        return False
    numbers = list(zip(*(name[1::2] for name in names), strict=True))
    return sum(len(set(each)) > 1 for each in numbers) < 2 or bool(re.match(r"20\d\d", numbers[0][0]))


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
