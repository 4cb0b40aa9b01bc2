"""Who handed in what, and what it earned. Names are raw: each report escapes them in its own way."""

import re
from fractions import Fraction
from typing import NamedTuple

from judge.model.marks import Doubt, Mark


class Account(NamedTuple):
    """A student as one export names them. A plain folder's has no site."""

    name: str
    id: str = ""
    """The site's number or user name, or what a layout calls the student."""
    site: str = ""
    export: str = ""
    """The folder or zip that it was found in. A site's numbers may hold in no other."""
    attachment: str = ""
    """The number of one of their uploads, where the site takes feedback back under it."""
    is_team: bool = False
    """Whether a roster shows it to be a team's. Each member has this copy beside the export's own."""

    @property
    def is_folder(self) -> bool:
        """Whether only a folder's name says that this is a student."""
        return not self.id and not self.site


class Attempt(NamedTuple):
    solution: str
    """The `solution` of its result."""
    order: str = ""
    """Later attempts have later values, in natural order."""
    time: str = ""
    """When it was handed in, in ISO form, where the site says."""
    late: bool = False
    days_late: int | None = None
    """A day that has begun counts. It is 0 where the site says "on time", and None where it does not say."""
    due: str = ""
    """The student's own deadline, where the site gives one. It takes the place of the assignment's."""
    time_doubt: Doubt | None = None
    """Why the site's word on its time cannot be used. It matters only where lateness has a cost."""

    @property
    def when(self) -> tuple[str, str]:
        """Sorts attempts as they came. It is equal for those in no known order."""
        return self.time, re.sub(r"\d+", lambda number: number[0].zfill(30), self.order.casefold())


class Student(NamedTuple):
    name: str
    """No other student of the batch has it."""
    id: str = ""
    """What the roster or else the site calls them. It is empty where only a folder names them."""
    accounts: tuple[Account, ...] = ()
    attempts: tuple[Attempt, ...] = ()
    """These name the student's results. The members of a team share them."""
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
    advice: str = ""
    """For the teacher alone: what to do about that."""
    doubt: Doubt | None = None
    """What leaves open whether these attempts are this student's work. It holds for every problem."""
    feedback_name: str = ""
    """A safe relative path, ending in .html, under which their site takes feedback. A team shares one."""
