"""The teacher's own sheet, in which only the ids and the column to fill mean anything.

A site's sheet is a subclass, which says what more its columns mean.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from judge.model.marks import Doubt
from judge.model.students import Account, Attempt
from judge.sites.names import alias_key
from judge.sites.table import EXPECTED, ID_TITLES, CsvTable, Row, number_in, text_at


class Person(NamedTuple):
    row: Row
    id: str
    name: str = ""
    email: str = ""
    aliases: tuple[str, ...] = ()
    """Whatever else the sheet calls them, which a folder may be named for."""
    teams: tuple[str, ...] = ()
    """What the export calls a group or repository whose hand-in counts for them."""


class Match(NamedTuple):
    """Those on a sheet whom an account stands for."""

    people: Sequence[Person] = ()
    is_team: bool = False
    doubt: Doubt | None = None


class Sheet:
    site = ""
    is_certain = True
    """Whether its titles are those that only the site writes. If not, the site's export must match it."""
    grade_column: int | None = None
    comment_column: int | None = None
    assignment_title: str | None = None
    """In a gradebook, the pattern of the title of each assignment. Its first group is the name."""
    needed_title = ".*"
    """The pattern of the other columns that are written back. Stale marks would undo newer ones."""
    excused: str | None = None
    """What stands in place of the mark of a student who is excused."""
    is_bounded = False
    """Whether the site takes only marks between 0 and the maximum."""

    @classmethod
    def fits(cls, table: CsvTable) -> bool:
        """Tells whether the table has the shape of the site's sheet."""
        return True

    def __init__(self, table: CsvTable) -> None:
        self.table = table
        self.people: dict[str, Person] = {}
        self.by_alias: dict[str, list[Person]] = defaultdict(list)
        self.by_team: dict[str, list[Person]] = defaultdict(list)
        for person in filter(None, map(self.person_in, table.rows)):
            self._add(person)
        if not self.people:
            raise table.error(table.header, f"the roster has no students. {EXPECTED}")
        self.emails = Counter(person.email for person in self.people.values())

    def _add(self, person: Person) -> None:
        id, row = re.sub(r"^(\d+)[.,]0+$", r"\1", person.id), person.row
        if not id:
            raise self.table.error(row, "the row has no id")
        if re.fullmatch(r"\d[.,]\d+E\+\d+", id):
            raise self.table.error(row, f"a spreadsheet has rounded the id to {id}; download the sheet again")
        if id in self.people:
            raise self.table.error(row, f"the id {id} is on line {self.people[id].row.line} too; keep one")
        person = self.people[id] = person._replace(id=id, name=person.name or id)
        aliases = (id, person.name, person.email, person.email.partition("@")[0], *person.aliases)
        for alias in set(map(alias_key, filter(None, aliases))):
            self.by_alias[alias].append(person)
        for team in set(filter(None, person.teams)):
            self.by_team[team].append(person)

    def person_in(self, row: Row) -> Person | None:
        table = self.table
        if table.column(*ID_TITLES) is None:
            raise table.error(table.header, f"these are not the columns of a roster. {EXPECTED}")
        email = table.cell(row, "email address", "email", "e mail").casefold()
        aliases = tuple(table.cell(row, title) for title in (*ID_TITLES, "id number"))
        name = table.cell(row, "full name", "name", "student")
        return Person(row, table.cell(row, *ID_TITLES), name, email, aliases)

    def find(self, account: Account) -> Match | None:
        """Looks up an account of the site's own export. None leaves that to the people's aliases."""
        return None

    def with_time(self, attempt: Attempt, person: Person, account: Account) -> Attempt:
        """Adds what the sheet knows of when an attempt from the site's own export came."""
        return attempt

    def why_absent(self, accounts: Sequence[Account]) -> str:
        """Says so if there may be more to a missing hand-in than that nothing came."""
        return ""

    def notes(self, is_regrade: bool) -> Iterable[str]:
        """Says what the teacher should know before uploading the marks."""
        return []

    def assignments(self) -> dict[int, re.Match[str]]:
        """Gives the columns of a gradebook that take marks."""
        pattern, titles = self.assignment_title, enumerate(self.table.header.cells)
        return {at: match for at, title in titles if pattern and (match := re.fullmatch(pattern, title))}

    def maximum(self, person: Person, column: int) -> Fraction | None:
        """Gives the highest mark that the column takes. Without one, the marks are written as they are."""
        return None

    def read_maximum(self, row: Row, text: str) -> Fraction | None:
        if text and number_in(text) is None:
            fault = f"the highest mark is '{text}'; expected a number such as 100 or 12.5"
            raise self.table.error(row, fault)
        return number_in(text) or None

    def figures(self) -> list[str]:
        """Gives the cells that show the sheet's decimal mark. No student may have typed them."""
        return [text_at(row, at) for row in self.table.rows for at in range(len(row.cells))]
