"""Filling in the roster's own sheet, so that the site takes it back."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path

from judge.classroom.roster import Person, Roster, Row, number_in
from judge.files.atomic import write_atomically
from judge.files.names import fold
from judge.model.errors import JudgeError, suggestion
from judge.model.marks import MarkChange, format_score
from judge.model.students import Student

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠](?![0-9.,]*\s*$)")
_CANVAS_COLUMN = re.compile(r"(.+?)\s*[(（]\d+[)）]\s*")
_BLACKBOARD_COLUMN = re.compile(r"(.+?)\s*\[Total Pts: ([\d.,]+).*")
_OUR_COMMENT = "Autograded: "


class MarksSheet:
    def __init__(self, roster: Roster, path: Path, column: str | None, titles: Sequence[str]) -> None:
        """Refuses what cannot be done, before any work is. `titles` may name the assignment's column."""
        self._roster, self._path = roster, path
        self._header = list(roster.header.cells)
        self._column = self._find_column(column, titles)
        self._blackboard_column = _BLACKBOARD_COLUMN.fullmatch(self._header[self._column])
        self._maxima = {person.id: self._maximum(person) for person in roster.people}
        self._before = {person.id: self._cell(person.row) for person in roster.people}
        if path.exists() and (path.stat().st_size or not path.is_file()):
            self._before = self._earlier_marks(path)

    def _find_column(self, asked: str | None, titles: Sequence[str]) -> int:
        roster = self._roster
        own = {"moodle": "grade", "github": "points awarded"}.get(roster.site)
        if own and not asked:
            return roster.titles.index(own)
        assignments = {}
        for position, title in enumerate(self._header):
            match = (_CANVAS_COLUMN if roster.site == "canvas" else _BLACKBOARD_COLUMN).fullmatch(title)
            if match:
                assignments[position] = fold(match[1])
        wanted = set(map(fold, [asked] if asked else titles))
        named = [position for position, title in assignments.items() if title in wanted]
        if asked:
            named += [position for position, title in enumerate(self._header) if fold(title) in wanted]
        elif not assignments:
            named = [position for position, title in enumerate(roster.titles) if title in ("mark", "grade")]
        if len(named) == 1 or (len(assignments) == 1 and not asked):
            return named[0] if named else min(assignments)
        if not named and not assignments:
            self._header.append(asked or (titles[0] if roster.site else "mark"))
            return len(self._header) - 1
        known = [self._header[position] for position in assignments]
        hint = suggestion(asked, known) if asked else f"It has {', '.join(known[:25])}."
        raise roster.error(roster.header, f"name the column to fill, with --column. {hint}")

    def _cell(self, row: Row) -> str:
        """A column that is added has no cells yet."""
        return row.cells[self._column].strip() if self._column < len(row.cells) else ""

    def _maximum(self, person: Person) -> Fraction | None:
        """Without one, the marks are written as they are."""
        roster, row = self._roster, person.row
        text = roster.cell(row, "maximum grade", "points available")
        if self._blackboard_column:
            text = self._blackboard_column[2]
        for each in roster.rows[:3]:
            if roster.site == "canvas" and roster.cell(each, "student").lower() == "points possible":
                row, text = each, self._cell(each)
        if (text or roster.site == "moodle") and number_in(text) is None:
            raise roster.error(row, f"the highest mark is '{text}'; expected a number such as 100 or 12.5")
        return number_in(text) or None

    def _earlier_marks(self, path: Path) -> dict[str, str]:
        try:
            earlier = Roster(path)
            column = earlier.header.cells.index(self._header[self._column])
        except (JudgeError, OSError, ValueError):
            raise JudgeError(f"--marks would overwrite {path}, which is no sheet of these marks") from None
        return {person.id: person.row.cells[column].strip() for person in earlier.people}

    def write(self, students: Mapping[str, Student], out_of: Fraction | None) -> tuple[MarkChange, ...]:
        """The students go by their ids on the roster. It returns the marks that differ from before."""
        roster = self._roster
        rows = {row.line: [*row.cells, ""][: len(self._header)] for row in roster.rows}
        comments = roster.column("feedback comments")
        is_regrade = any(self._before.values())
        changes = []
        for person in roster.people:
            student, cells = students[person.id], rows[person.row.line]
            mark = self._mark(person, student, out_of)
            cells[self._column] = mark
            before = self._before.get(person.id, "")
            if is_regrade and _value(before) != _value(mark):
                changes.append(MarkChange(student.name, before, mark))
            if comments is not None:
                cells[comments] = _comment(student, cells[comments])
        # Moodle and GitHub write only commas. Other sheets keep the teacher's semicolons.
        has_semicolons = roster.delimiter == ";" and roster.site not in ("moodle", "github")
        text = io.StringIO()
        writer = csv.writer(text, delimiter=";" if has_semicolons else ",")
        for cells in (self._header, *rows.values()):
            writer.writerow([f"'{cell}" if _FORMULA.match(cell) else cell for cell in cells])
        write_atomically(self._path, text.getvalue().encode(roster.encoding, "replace"))
        return tuple(changes)

    def _mark(self, person: Person, student: Student, out_of: Fraction | None) -> str:
        kept = self._cell(person.row)
        # In a gradebook an empty cell could erase a mark, and EX excuses the student.
        is_gradebook = self._roster.site == "canvas" or self._blackboard_column
        if is_gradebook and (student.total is None or kept.upper() == "EX"):
            return kept
        if student.total is None:
            return ""
        total, maximum = student.total, self._maxima[person.id]
        if maximum and out_of is None:
            raise JudgeError("the marks cannot be scaled, since a problem's score has no upper bound")
        if maximum and out_of:
            total = total * maximum / out_of
        if maximum and self._roster.site == "moodle":
            total = min(max(total, Fraction(0)), maximum)  # Moodle would skip the grade in silence.
        return format_score(total)


def _value(cell: str) -> Fraction | str:
    number = number_in(cell)
    return cell if number is None else number


def _comment(student: Student, before: str) -> str:
    """The teacher's own is kept. Moodle shows it as HTML, so ours holds nothing that a student wrote."""
    if before.strip() and not before.startswith(_OUR_COMMENT):
        return before
    if student.total is None or student.by_hand:
        return ""
    parts = []
    for mark in student.marks:
        late = f" (late: -{format_score(mark.penalty)})" if mark.penalty else ""
        parts.append(f"{mark.problem} {format_score(mark.points or Fraction(0), mark.out_of)}{late}")
    return _OUR_COMMENT + ", ".join(parts)
