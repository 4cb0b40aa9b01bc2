"""Who handed in what, and what it earned. Names are raw: each report escapes them in its own way."""

from fractions import Fraction
from typing import Literal, NamedTuple

Site = Literal["", "moodle", "canvas", "blackboard", "github"]


class Account(NamedTuple):
    """A student as one export names them. A plain folder's has no site."""

    name: str
    id: str = ""
    """The site's number or user name, or what a layout calls the student."""
    site: Site = ""
    export: str = ""
    """The folder or zip that it was found in. Moodle's numbers hold in no other."""
    attachment: str = ""
    """The number of one of their uploads to Canvas, which takes feedback back under it."""


class Attempt(NamedTuple):
    solution: str
    """The `solution` of its result."""
    order: str = ""
    """Later attempts have later values, in natural order."""
    time: str = ""
    """When it was handed in, in ISO form, where the site says."""
    late: bool = False
    days_late: int | None = None
    """A day that has begun counts. It is None where the site does not say."""


class Place(NamedTuple):
    """Where a file lay, so that `merge` can apply a layout to it."""

    path: str
    """The PATH that it was found under."""
    file: str
    """Its place below that. An empty folder's ends in a slash."""
    solution: str = ""
    """The `solution` whose entry it is. It is empty for a file that is part of no program."""


class Assignment(NamedTuple):
    weights: dict[str, Fraction | None]
    """What each problem is worth. None stands for the problem's own highest score."""
    attempt: Literal["best", "last", "first"] = "best"
    due: str = ""
    """It is in ISO form."""
    late_penalty: Fraction = Fraction(0)
    """The share of its points that a late attempt loses."""
    per_day: bool = False
    days_late: dict[str, int] | None = None
    marks: dict[str, dict[str, Fraction]] | None = None
    """These two are set by hand, by a student's name or id. The problem "" stands for the total."""


class Mark(NamedTuple):
    """What a student earned on one problem."""

    problem: str
    points: Fraction | None
    """They are weighted, and less the penalty. None where nothing was graded, or the score is unknown."""
    out_of: Fraction | None
    solution: str = ""
    """The `solution` of the result that counted, if there is one."""
    late: bool = False
    penalty: Fraction = Fraction(0)
    """The points that lateness cost."""
    by_hand: bool = False
    reason: str = ""
    """Why there are no points, unless simply nothing was handed in. It holds nothing from any case."""


class Student(NamedTuple):
    name: str
    """No other student of the batch has it. It is the `author` of their results."""
    id: str = ""
    """What the roster or else the site calls them. It is empty where only a folder names them."""
    accounts: tuple[Account, ...] = ()
    attempts: tuple[Attempt, ...] = ()
    unused: tuple[str, ...] = ()
    """The names of files that they handed in and that are part of no solution, such as a PDF."""
    marks: tuple[Mark, ...] = ()
    """One for each problem of the batch, in the same order for every student."""
    total: Fraction | None = None
    """None where the mark must be left empty."""
    by_hand: bool = False
    """Whether the teacher set the total."""
    reason: str = ""
    """Why there is no total. It holds nothing from any case."""
    feedback_name: str = ""
    """A safe relative path, ending in .html, under which their site takes feedback back. It is unique."""


class MarkChange(NamedTuple):
    """A mark that a regrade changed, as the sheet writes it."""

    student: str
    before: str
    after: str
