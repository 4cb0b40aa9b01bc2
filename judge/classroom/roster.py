"""Reading the sheet that a teacher downloaded, or a plain list, also after a spreadsheet has saved it."""

import csv
import io
import re
import unicodedata
from contextlib import suppress
from datetime import datetime
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from judge.files.yaml_files import read_document
from judge.model.errors import JudgeError
from judge.model.limits import MIB

LARGEST_SHEET = 32 * MIB
_HEADER_WITHIN = 10
_NUMBER_TITLES = ("username", "id", "student id", "identifier", "login", "user", "student number", "number")
_ID_TITLES = (*_NUMBER_TITLES, "email", "email address", "e mail", "student", "name", "full name")
_ALIAS_TITLES = (*_ID_TITLES, "sis user id", "sis login id", "id number", "roster identifier")
_NAME_TITLES = ("full name", "name", "student", "roster identifier")
_TIME_FORMATS = ("%A, %d %B %Y, %I:%M %p", "%A, %B %d, %Y, %I:%M %p", "%A, %d %B %Y, %H:%M")
_EXPECTED = (
    "Expected Moodle's worksheet (Identifier, Grade, Maximum Grade), "
    "Canvas's gradebook (Student, ID, Section), "
    "GitHub Classroom's grades (github_username, student_repository_name, points_awarded), "
    "a sheet with a column called id, username or email, or one id on each line."
)


class Row(NamedTuple):
    line: int
    cells: list[str]


class Person(NamedTuple):
    row: Row
    id: str
    name: str
    email: str
    aliases: tuple[str, ...]
    """Whatever else the sheet calls them, which a folder may be named for."""
    teams: tuple[str, ...]
    """The names of a group or repository, whose hand-in counts for each member."""
    time: str
    """When they handed in, as the sheet writes it."""
    status: str


class Roster:
    def __init__(self, path: Path) -> None:
        self.path = path
        text, self.encoding = _read_text(path)
        self.delimiter, rows = _read_rows(path, text)
        self.header, *self.rows = rows
        self.titles = [_title(cell) for cell in self.header.cells]
        self.site = ""
        if "maximum grade" not in self.titles and (grade := _grade_in_worksheet(self.rows)):
            self._name_moodle_columns(grade)
        elif not _is_header(self.header.cells):
            self._take_for_list()
        for row in self.rows:
            if any(cell.strip() for cell in row.cells[len(self.titles) :]):
                raise self.error(row, f"the row has more cells than the header's {len(self.titles)}")
            row.cells[:] = (row.cells + [""] * len(self.titles))[: len(self.titles)]
        self.people = self._people(self._recognise())

    def error(self, row: Row, message: str) -> JudgeError:
        return JudgeError(f"{self.path}:{row.line}: {message}")

    def column(self, *titles: str) -> int | None:
        for title in titles:
            if title in self.titles:
                return self.titles.index(title)
        return None

    def cell(self, row: Row, *titles: str) -> str:
        column = self.column(*titles)
        return "" if column is None else " ".join(row.cells[column].split())

    def _take_for_list(self) -> None:
        if any(cell.strip() for row in (self.header, *self.rows) for cell in row.cells[1:]):
            raise self.error(self.header, f"these are not the columns of a roster. {_EXPECTED}")
        self.rows.insert(0, self.header)
        self.header, self.titles = Row(self.header.line, ["id"]), ["id"]

    def _name_moodle_columns(self, grade: int) -> None:
        self.titles[0], self.titles[grade : grade + 2] = "identifier", ["grade", "maximum grade"]
        for position, cell in enumerate(self.rows[0].cells[:grade]):
            if "@" in cell:
                self.titles[1], self.titles[position] = "full name", "email address"

    def _recognise(self) -> str:
        """Returns the title of the column of ids."""
        titles = set(self.titles)
        is_canvas = titles & {"sis user id", "sis login id"} or {"id", "section"} <= titles
        is_moodle = titles & {"maximum grade", "grade can be changed", "last modified (grade)"}
        if titles & {"github username", "student repository name"}:
            self.site, needed = "github", ("github username", "student repository name", "points awarded")
        elif is_moodle and "identifier" in titles:
            self.site, needed = "moodle", ("identifier", "grade", "maximum grade")
        elif is_canvas and "student" in titles:
            self.site, needed = "canvas", ("id", "student", "section")
        else:
            return min(titles.intersection(_ID_TITLES), key=_ID_TITLES.index)
        for title in needed:
            if title not in titles:
                raise self.error(self.header, f"there is no column '{title}'. {_EXPECTED}")
        return needed[0]

    def _people(self, id_title: str) -> list[Person]:
        people: dict[str, Person] = {}
        for row in self.rows:
            id = re.sub(r"^(\d+)[.,]0+$", r"\1", self.cell(row, id_title))
            name = self.cell(row, *_NAME_TITLES)
            is_heading = not id and (not name or name.lower() == "points possible" or row is self.rows[0])
            if self.site == "canvas" and (is_heading or name == "Student, Test"):
                continue
            if self.site == "github":
                id = id or name
            if self.site == "moodle":
                id = "".join(re.findall(r"\d+$", id))
            if not id:
                raise self.error(row, f"the row has no id in the column '{id_title}'")
            if re.fullmatch(r"\d[.,]\d+E\+\d+", id):
                raise self.error(row, f"a spreadsheet has rounded the id to {id}; download the sheet again")
            if id in people:
                raise self.error(row, f"the id {id} is on line {people[id].row.line} too; keep one")
            email = self.cell(row, "email address", "email", "e mail").casefold()
            aliases = [self.cell(row, title) for title in _ALIAS_TITLES if title in self.titles]
            teams = [self.cell(row, title) for title in ("group name", "student repository name")]
            if self.site == "moodle":
                teams = [self.cell(row, "group")]
            people[id] = Person(
                row,
                id,
                name or id,
                email,
                tuple(filter(None, [id, email.partition("@")[0], *aliases])),
                tuple(filter(None, teams)),
                self.cell(row, "last modified (submission)", "submission timestamp").strip("-"),
                self.cell(row, "status"),
            )
        if not people:
            raise self.error(self.header, f"the roster has no students. {_EXPECTED}")
        return list(people.values())


def number_in(cell: str) -> Fraction | None:
    """Takes a point or a comma before the decimals, but not three of them, which could be thousands."""
    text = cell.strip().replace(",", ".")
    return Fraction(text) if re.fullmatch(r"[0-9]{1,9}(?:\.[0-9]{1,2}|\.[0-9]{4,15})?", text) else None


def time_in(cell: str) -> datetime | None:
    """A date whose day and month could be swapped is not read."""
    with suppress(ValueError):
        return datetime.fromisoformat(re.sub(r"\s*UTC$", "Z", cell).replace("/", "-"))
    for form in _TIME_FORMATS:
        with suppress(ValueError):
            return datetime.strptime(cell, form)
    return None


def _grade_in_worksheet(rows: list[Row]) -> int | None:
    """Moodle translates its titles. Each row starts with one word and a number, and has the same maximum."""
    starts = {re.sub(r"\d+$", "#", row.cells[0].strip()) for row in rows}
    columns = list(zip(*(row.cells for row in rows), strict=False))
    if len(starts) != 1 or not re.fullmatch(r"\D{5,}#", starts.pop()):
        return None
    # The grade comes before the maximum, and at least a flag and two dates come after it.
    for position in reversed(range(3, len(columns) - 3)):
        has_grades = all(not cell or number_in(cell) is not None for cell in columns[position - 1])
        if has_grades and len(set(columns[position])) == 1 and number_in(columns[position][0]):
            return position - 1
    return None


def _title(cell: str) -> str:
    return " ".join(re.sub(r"[_-]", " ", unicodedata.normalize("NFKC", cell)).casefold().split())


def _is_header(cells: list[str]) -> bool:
    return any(_title(cell) in (*_ID_TITLES, "github username") for cell in cells)


def _read_rows(path: Path, text: str) -> tuple[str, list[Row]]:
    """Returns the delimiter, and the rows from the header on, without the empty ones."""
    tables = {delimiter: _split(path, text, delimiter) for delimiter in ",;\t"}
    for position in range(_HEADER_WITHIN):
        for delimiter, rows in tables.items():
            if position < len(rows) and _is_header(rows[position].cells):
                # A quote that is never closed would swallow the students below it.
                return delimiter, _split(path, text, delimiter, strict=True)[position:]
    if not tables[","]:
        raise JudgeError(f"{path}:1: the roster is empty. {_EXPECTED}")
    delimiter = max(tables, key=lambda each: len(tables[each][0].cells) if tables[each] else 0)
    return delimiter, tables[delimiter]


def _read_text(path: Path) -> tuple[str, str]:
    """Returns the text, and the encoding in which it is written back, so that no name changes a byte."""
    from charset_normalizer import from_bytes  # It takes 25 ms, which only a roster needs.

    data = read_document(path, LARGEST_SHEET)
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252", "latin_1"], threshold=99).best()
    if match is None or "\0" in str(match):
        raise JudgeError(f"{path}:1: this is not CSV text; save it as 'CSV UTF-8'. {_EXPECTED}")
    text = re.sub(r"\A\ufeff?(?:sep=.(?=[\r\n]))?", "", str(match))
    return text, "utf-8-sig" if match.bom else match.encoding


def _split(path: Path, text: str, delimiter: str, strict: bool = False) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=strict)
    rows = []
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise JudgeError(f"{path}:{line}: not valid CSV: {error}") from None
    return rows
