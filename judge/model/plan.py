"""The plan of a batch: what each file is, decided once and before anything is judged."""

from fractions import Fraction
from typing import Literal, NamedTuple

from judge.model.errors import JudgeError, some
from judge.model.marks import Doubt
from judge.model.students import Account, Attempt

Role = Literal["entry", "part", "unclear", "unused", "left out"]
"""A program may start in an entry, and may take a part. An unclear file may be work, but the rules do not
say which. An unused file is one that no program takes. What is left out is nobody's work."""


class PlanRow(NamedTuple):
    """A file, or a folder that is not looked into."""

    path: str
    """It starts with PATH. An empty folder's ends in a slash."""
    student: str
    problem: str
    role: Role
    reason: str
    root: str = ""
    """The PATH that it was found under. A file that was named has its folder here."""
    name: str = ""
    """What the student called it, with their own folders."""
    accounts: tuple[Account, ...] = ()
    attempt: Attempt | None = None
    """An entry has one, which names its result."""
    advice: str = ""
    """How to settle what an unclear file is. Marking fills in its STUDENT and PROBLEM."""
    doubt: Doubt | None = None
    """What leaves open whose it is."""
    order: str = ""
    """The `order` of the attempt that it came with."""

    @property
    def solution(self) -> str:
        return self.attempt.solution if self.attempt else ""


class ProblemSet(NamedTuple):
    """The problems that count for a mark. No file that is handed in changes them."""

    highest: dict[str, Fraction | None]
    """The highest score of each. It is None where that is not known, or has no bound."""
    is_stated: bool
    """Whether the teacher named them, or has only one."""

    def check_stated(self, options: str) -> None:
        if not self.is_stated:
            known = some(list(self.highest))
            raise JudgeError(f"marks need to know which problems count. Name them with {options}: {known}")
