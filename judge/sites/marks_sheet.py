"""Filling in the roster's own sheet, so that the site takes it back and nothing typed by hand is lost."""

import csv
import io
import re
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from judge.files.atomic import write_atomically
from judge.files.cache import private_folder
from judge.files.digests import digest_of
from judge.files.names import fold
from judge.model.errors import JudgeError, suggestion
from judge.model.marks import MarkChange, format_score
from judge.model.students import Student
from judge.sites.enrolment import Enrolled
from judge.sites.sheet import Person, Sheet
from judge.sites.table import CsvTable, Row, number_in, text_at

FORMULA_START = r"\s*[=+\-@＝＋－＠]"
_FORMULA = FORMULA_START + r"(?![0-9.,]*\s*$)"
_FIGURE = r"-?\d+(?:\.\d+)?"


class MarksSheet:
    def __init__(
        self, people: Sequence[Enrolled], path: Path, column: str | None, titles: Sequence[str]
    ) -> None:
        """Refuses what cannot be done, before any work is. `titles` are the names of the problems."""
        self._names = {entry.person.id: each.student.name for each in people for entry in each.entries}
        self._sheet = sheet = next(entry.sheet for each in people for entry in each.entries)
        self._path, self._header = path, list(sheet.table.header.cells)
        self._column = self._find_column(column, titles)
        needed = [
            at for at, title in enumerate(sheet.table.titles) if re.fullmatch(sheet.needed_title, title)
        ]
        self._columns = sorted({self._column, *needed})
        self._rows = {row.line: [*row.cells, ""] for row in sheet.table.rows}
        self._maxima = {id: sheet.maximum(person, self._column) for id, person in sheet.people.items()}
        self._before = {id: text_at(person.row, self._column) for id, person in sheet.people.items()}
        self._decimal_mark = _decimal_mark(sheet)
        problem = "|".join([*map(re.escape, titles), r"\S+(?= \S+/)"])
        part = rf"(?:{problem}) (?:{_FIGURE}(?:/{_FIGURE})?(?: \(late: {_FIGURE}\))?|\(missing\))"
        self._our_comment = rf"^(?:(?:; )?(?:Autograded|Set by hand): {part}(?:, {part})*)+"
        # Only these digests prove that we wrote a cell. Without them, any cell may have been typed.
        self._record = private_folder("marks") / digest_of(str(path.resolve()))
        self._written = set(self._record.read_text().split()) if self._record.is_file() else set()
        self._typed_marks: dict[str, Row] = {}
        if path.exists() and (path.stat().st_size or not path.is_file()):
            self._read_earlier()

    def _find_column(self, asked: str | None, titles: Sequence[str]) -> int:
        sheet, table = self._sheet, self._sheet.table
        if sheet.grade_column is not None and not asked:
            return sheet.grade_column
        assignments = sheet.assignments()
        wanted = set(map(fold, [asked] if asked else titles))
        named = {at for at, title in assignments.items() if fold(title[1]) in wanted}
        if asked:
            named |= {at for at, title in enumerate(self._header) if fold(title) in wanted}
        elif not assignments:
            named = {at for at, title in enumerate(table.titles) if title in ("mark", "grade")}
        if len(named) == 1 or (len(assignments) == 1 and not asked):
            return min(named or assignments)
        if not named and not assignments:
            self._header.append(asked or (titles[0] if sheet.site else "mark"))
            return len(self._header) - 1
        known = [self._header[at] for at in assignments or named]
        hint = suggestion(asked, known) if asked else f"It has {', '.join(known[:25])}."
        raise table.error(table.header, f"name the column to fill, with --column. {hint}")

    def _read_earlier(self) -> None:
        positions = {key: at for at, key in enumerate(_numbered(self._header))}
        try:
            table = CsvTable(self._path)
            columns = [positions.get(key) for key in _numbered(table.header.cells)]
            marks = columns.index(self._column)
            earlier = (type(self._sheet) if self._sheet.fits(table) else Sheet)(table)
        except (JudgeError, OSError, ValueError):
            fault = f"--marks would overwrite {self._path}, which is no sheet of these marks"
            raise JudgeError(fault) from None
        self._before = {}
        for id, person in earlier.people.items():
            id = _unescaped(id)
            self._before[id] = text_at(person.row, marks)
            for column, cell in zip(columns, map(_unescaped, person.row.cells), strict=True):
                is_id = column != self._column and cell.strip() == id
                if not cell.strip() or is_id or digest_of(id, _value(cell), column) in self._written:
                    continue
                if column == self._column and id in self._sheet.people:
                    self._typed_marks[id] = person.row
                elif not self._keep(self._sheet.people.get(id), column, cell):
                    advice = f"Put it in {self._sheet.table.path}, or name another file for --marks"
                    raise table.error(person.row, f"'{cell[:40]}' would be lost. {advice}")

    def _keep(self, person: Person | None, column: int | None, cell: str) -> bool:
        """Carries over a cell that may have been typed in the earlier file. Tells whether it is safe."""
        own = self._rows[person.row.line][column] if person and column is not None else ""
        typed, is_comment = cell, column is not None and column == self._sheet.comment_column
        if is_comment:
            typed, own = (re.sub(self._our_comment, "", each) for each in (cell, own))
        elif self._sheet.site and own.strip() and column in self._columns and column != self._column:
            return True  # The site wrote it, and changes it from one download to the next.
        if _value(typed) in ("", _value(own)):
            return True
        if person is None or column is None or column not in self._columns:
            return False
        if own.strip() and not (is_comment and own.strip() in typed):
            return False
        self._rows[person.row.line][column] = cell
        return True

    def write(self, students: Sequence[Student], out_of: Fraction | None) -> tuple[MarkChange, ...]:
        """Returns the marks that differ from before."""
        sheet, by_name = self._sheet, {student.name: student for student in students}
        is_regrade = any(number_in(cell) is not None for cell in self._before.values())
        changes = []
        written = []
        for id, person in sheet.people.items():
            student, cells = by_name[self._names[id]], self._rows[person.row.line]
            mark = cells[self._column] = self._mark(person, student, out_of)
            before = self._before.get(id, "")
            if _value(before) != _value(mark) and id in self._typed_marks:
                raise JudgeError(
                    f"{self._path}:{self._typed_marks[id].line}: the mark '{before}' may have been typed in, "
                    "and would be lost. To keep it, set it under 'marks' in the assignment. "
                    "To replace it, empty the cell, or name another file for --marks"
                )
            if _value(before) != _value(mark) and is_regrade:
                changes.append(MarkChange(student.name, before, mark))
            if sheet.comment_column is not None:
                cells[sheet.comment_column] = self._comment(student, cells[sheet.comment_column])
            # What was carried over is still the teacher's, and must be carried over again.
            ours = [at for at in self._columns if at == self._column or cells[at] == person.row.cells[at]]
            written += [digest_of(id, _value(cells[at]), at) for at in ours]
        write_atomically(self._path, self._text().encode(sheet.table.encoding, "replace"))
        write_atomically(self._record, "\n".join(written).encode())
        return tuple(changes)

    def _text(self) -> str:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self._sheet.table.delimiter)
        for cells in (self._header, *self._rows.values()):
            writer.writerow([self._escaped(cells[at], at) for at in self._columns])
        return text.getvalue()

    def _escaped(self, cell: str, column: int) -> str:
        """A comment is the teacher's or ours, and the site would show the quote to the student."""
        return f"'{cell}" if re.match(_FORMULA, cell) and column != self._sheet.comment_column else cell

    def _mark(self, person: Person, student: Student, out_of: Fraction | None) -> str:
        total, maximum, cell = student.total, self._maxima[person.id], text_at(person.row, self._column)
        if cell.upper() == self._sheet.excused:
            return cell
        if total is None:
            # In a gradebook, an empty cell could erase a mark.
            return cell if self._sheet.assignment_title else ""
        if maximum and out_of is None:
            raise JudgeError("the marks cannot be scaled, since a problem's score has no upper bound")
        if maximum and out_of:
            total *= maximum / out_of
            if self._sheet.is_bounded:
                total = min(max(total, Fraction(0)), maximum)
        return format_score(total).replace(".", self._decimal_mark)

    def _comment(self, student: Student, before: str) -> str:
        """The teacher's words are kept. A site may show it as HTML, so ours holds nothing of a student's."""
        typed = re.sub(self._our_comment, "", before)
        if student.total is None or student.by_hand or (typed.strip() and typed == before):
            return typed
        parts: dict[str, list[str]] = {}
        for mark in student.marks:
            points = "(missing)" if mark.points is None else format_score(mark.points, mark.out_of)
            late = f" (late: -{format_score(mark.penalty)})" if mark.penalty else ""
            heading = "Set by hand" if mark.by_hand else "Autograded"
            parts.setdefault(heading, []).append(f"{mark.problem} {points}{late}")
        return "; ".join(f"{heading}: {', '.join(own)}" for heading, own in parts.items()) + typed


def _decimal_mark(sheet: Sheet) -> str:
    """Where no number shows it, semicolons do: a spreadsheet uses them where the comma is taken."""
    marks = [match[1] for cell in sheet.figures() if (match := re.fullmatch(r"\d+([.,])\d\d?", cell))]
    return max(".,", key=marks.count) if marks else "," if sheet.table.delimiter == ";" else "."


def _numbered(titles: Sequence[str]) -> list[tuple[str, int]]:
    """Tells apart the columns that have one title."""
    titles = [fold(_unescaped(title)) for title in titles]
    return [(title, titles[:at].count(title)) for at, title in enumerate(titles)]


def _unescaped(cell: str) -> str:
    return re.sub(f"^'(?={_FORMULA})", "", cell)


def _value(cell: str) -> Fraction | str:
    """A spreadsheet may write a number in another way."""
    number = number_in(cell)
    return cell.strip() if number is None else number
