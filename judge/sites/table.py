"""Reading a CSV file, also after a spreadsheet has saved it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from judge.files.yaml_files import read_document
from judge.model.errors import JudgeError
from judge.model.limits import MIB

LARGEST_SHEET = 32 * MIB
_HEADER_WITHIN = 10
_NUMBER = r"(\d{1,9}|\d{1,3}(?:[.,]\d{3}){1,2}(?=[.,]))(?:[.,](\d{1,2}|\d{4,15}))?"
_NUMBER_TITLES = ("username", "id", "student id", "identifier", "login", "user", "student number", "number")
ID_TITLES = (*_NUMBER_TITLES, "email", "email address", "e mail", "student", "name", "full name")
EXPECTED = "Expected a site's sheet, one with a column called id, username or email, or one id on each line."


class Row(NamedTuple):
    line: int
    cells: list[str]


class CsvTable:
    def __init__(self, path: Path) -> None:
        self.path = path
        text, self.encoding = _read_text(path)
        # One cell may hold a whole hand-in that was typed into the site.
        csv.field_size_limit(max(csv.field_size_limit(), LARGEST_SHEET))
        tops = {each: list(islice(_split(path, text, each), _HEADER_WITHIN)) for each in ",;\t"}
        if not all(tops.values()):
            raise JudgeError(f"{path}:1: the roster is empty. {EXPECTED}")
        self.delimiter = max(tops, key=lambda each: _likeness(tops[each]))
        # A quote that is never closed would swallow the students below it.
        rows = list(_split(path, text, self.delimiter, strict=True))
        widest = max(map(_filled, tops[self.delimiter]))
        start = next(at for at, row in enumerate(rows) if _names_ids(row) or _filled(row) == widest)
        self.header, *self.rows = rows[start:]
        if not _names_ids(self.header) and not any("".join(row.cells[1:]).strip() for row in rows):
            self.header, self.rows = Row(self.header.line, ["id"]), rows
        self.titles = [_title(cell) for cell in self.header.cells]
        for row in self.rows:
            if "".join(row.cells[len(self.titles) :]).strip():
                raise self.error(row, f"the row has more cells than the header's {len(self.titles)}")
            row.cells[:] = (row.cells + [""] * len(self.titles))[: len(self.titles)]

    def error(self, row: Row, message: str) -> JudgeError:
        return JudgeError(f"{self.path}:{row.line}: {message}")

    def column(self, *titles: str) -> int | None:
        """Finds the first of these titles that the table has."""
        return next((self.titles.index(title) for title in titles if title in self.titles), None)

    def needed_column(self, title: str) -> int:
        if title not in self.titles:
            raise self.error(self.header, f"there is no column '{title}'; download the sheet again")
        return self.titles.index(title)

    def cell(self, row: Row, *titles: str) -> str:
        return text_at(row, self.column(*titles))


def text_at(row: Row, column: int | None) -> str:
    """A column that the row lacks is empty."""
    return "" if column is None or column >= len(row.cells) else " ".join(row.cells[column].split())


def number_in(cell: str) -> Fraction | None:
    """Takes a point or a comma before the decimals, but not three of them, which could be thousands."""
    match = re.fullmatch(_NUMBER, cell.strip())
    return Fraction(f"{re.sub('[.,]', '', match[1])}.{match[2] or 0}") if match else None


def _title(cell: str) -> str:
    return " ".join(re.sub(r"[_-]", " ", unicodedata.normalize("NFKC", cell)).casefold().split())


def _names_ids(row: Row) -> bool:
    return any(_title(cell) in ID_TITLES for cell in row.cells)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _likeness(rows: list[Row]) -> tuple[bool, int]:
    """The right delimiter shows a column of ids, or else gives the usual row the most cells."""
    return any(map(_names_ids, rows)), sorted(len(row.cells) for row in rows)[(len(rows) - 1) // 2]


def _read_text(path: Path) -> tuple[str, str]:
    """Returns the text, and the encoding in which it is written back, so that no name changes a byte."""
    from charset_normalizer import from_bytes  # It takes 25 ms, which only a roster needs.

    data = read_document(path, LARGEST_SHEET)
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252", "latin_1"], threshold=99).best()
    if match is None or "\0" in str(match):
        raise JudgeError(f"{path}:1: this is not CSV text; save it as 'CSV UTF-8'. {EXPECTED}")
    text = re.sub(r"\A\ufeff?(?:sep=.(?=[\r\n]))?", "", str(match))
    return text, "utf-8-sig" if match.bom else match.encoding


def _split(path: Path, text: str, delimiter: str, strict: bool = False) -> Iterator[Row]:
    """Leaves out the empty rows."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=strict)
    line = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise JudgeError(f"{path}:{line}: not valid CSV: {error}") from None
