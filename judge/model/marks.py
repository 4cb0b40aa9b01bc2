"""The rules of an assignment, and the mark that they give. Names are raw: each report escapes them."""

from fractions import Fraction
from typing import Literal, NamedTuple

AttemptRule = Literal["best", "last", "first"]


class Assignment(NamedTuple):
    weights: dict[str, Fraction | None]
    """What each problem is worth. None stands for the problem's own highest score."""
    attempt: AttemptRule = "best"
    due: str = ""
    """It is in ISO form."""
    late_penalty: Fraction = Fraction(0)
    """The share of its points that a late attempt loses."""
    per_day: bool = False
    days_late: dict[str, int] | None = None
    marks: dict[str, dict[str, Fraction]] | None = None
    """These two are set by hand, by a student's name or id. The problem "" stands for the total."""
    files: dict[str, dict[str, str]] | None = None
    """The file that answers a problem, by a student's name or id and then by the problem."""
    by_hand: dict[str, Fraction] | None = None
    """What each share that the teacher marks is worth. In `marks` it stands as a problem does."""


class Doubt(NamedTuple):
    """What the rules leave open. It gives no mark."""

    reason: str
    """The student may read it, so it holds nothing of a case or of another student."""
    advice: str
    """What the teacher can do to settle it, with the line to add."""


class Mark(NamedTuple):
    """What a student earned on one problem, with each step that led there. No report computes one."""

    problem: str
    points: Fraction | None
    """What counts towards the total. It is None unless the `state` is "graded"."""
    out_of: Fraction | None
    solution: str = ""
    """The `solution` of the result that counted, if there is one."""
    state: Literal["graded", "missing", "not graded", "doubt"] = "graded"
    """A missing problem adds nothing to the total. The last two states leave the student with no total."""
    reason: str = ""
    """Why the work is not graded, or in doubt. It holds nothing from any case."""
    advice: str = ""
    """For the teacher alone: how to settle a doubt."""
    attempt: int = 1
    attempts: int = 1
    """Which attempt counted, in the order in which they came, and of how many."""
    rule: AttemptRule = "best"
    time: str = ""
    """When that attempt came, in ISO form, where that is known."""
    score: Fraction | None = None
    max_score: Fraction | None = None
    weighted: Fraction | None = None
    """The score, scaled to `out_of`."""
    late: bool = False
    days_late: int | None = None
    late_penalty: Fraction = Fraction(0)
    per_day: bool = False
    """These two are the assignment's."""
    penalty: Fraction = Fraction(0)
    """The points that lateness cost."""
    by_hand: bool = False

    @property
    def steps(self) -> list[str]:
        """Says how the points came about, in sentences from which a student can work them out."""
        steps = []
        if self.attempts > 1:
            came = f", handed in on {self.time.replace('T', ' at ')}" if self.time else ""
            steps.append(f"The {self.rule} attempt counts: number {self.attempt} of {self.attempts}{came}.")
        if self.score is not None:
            steps.append(self._scoring_step())
        if self.by_hand:
            return [*steps, f"The mark is set by hand to {_out_of(self.points, self.out_of)}."]
        if self.state == "missing":
            return ["Nothing was handed in for this problem."]
        if self.late:
            steps.append(self._lateness_step())
        if self.reason:
            steps.append(no_mark(self.reason))
        return steps

    def _scoring_step(self) -> str:
        scored = f"The score is {_out_of(self.score, self.max_score)}"
        if self.max_score == self.out_of:
            return f"{scored}."
        return f"{scored}, which is {_out_of(self.weighted, self.out_of)}."

    def _lateness_step(self) -> str:
        days = "" if not self.days_late else "1 day " if self.days_late == 1 else f"{self.days_late} days "
        if not self.penalty:
            return f"It was {days}late."
        rate = f"{format_score(100 * self.late_penalty)}%{' a day' if self.per_day else ''}"
        cost, left = format_score(self.penalty), format_score(self.points)
        return f"It was {days}late, which at {rate} costs {cost} and leaves {left}."


class MarkChange(NamedTuple):
    """A mark that a regrade changed, as the sheet writes it."""

    student: str
    before: str
    after: str


def format_score(score: Fraction | None, out_of: Fraction | None = None) -> str:
    """Gives `33.33`, or `33.33/100`. A score that is not known is `?`."""
    if score is None:
        return "?"
    text = f"{float(score):.2f}".rstrip("0").rstrip(".")
    return text if out_of is None else f"{text}/{format_score(out_of)}"


def no_mark(reason: str) -> str:
    return f"There is no mark: {reason.removesuffix('.')}."


def _out_of(points: Fraction | None, most: Fraction | None) -> str:
    return format_score(points) if most is None else f"{format_score(points)} of {format_score(most)}"
