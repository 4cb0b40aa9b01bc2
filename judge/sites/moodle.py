"""Moodle: "Download all submissions", the grading worksheet in any language, and the zip of feedback."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from fractions import Fraction

from judge.model.errors import some
from judge.model.marks import Doubt
from judge.model.students import Account, Attempt
from judge.sites.names import alias_key
from judge.sites.sheet import Match, Person, Sheet
from judge.sites.site import Site, Upload
from judge.sites.table import CsvTable, Row, text_at
from judge.sites.times import time_in_any_language

_NAME = r"(?s)(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)"
_DATE = r"\d{4}.*\d:\d\d"
_TWO_GROUPS = Doubt("two groups have this name in the export", "Rename one, and download again")
_MISMATCH = Doubt(
    "the name and number of the hand-in do not match the worksheet",
    "Give the worksheet of the same assignment as --roster",
)


class MoodleSheet(Sheet):
    """The titles are translated, so where they are not English the columns are known by their order:

    identifier, name, e-mail, status, [group], [own dates], grade, maximum, can be changed,
    time of the hand-in, [online text], time of the grade, [comment].
    """

    site = "moodle"
    is_bounded = True  # Moodle would skip any other mark in silence.

    @classmethod
    def fits(cls, table: CsvTable) -> bool:
        return _is_english(table) or _grade_by_shape(table) is not None

    def __init__(self, table: CsvTable) -> None:
        self.is_certain = _is_english(table)
        if self.is_certain:
            self._id, self.grade_column = table.needed_column("identifier"), table.needed_column("grade")
            self._maximum = table.column("scale") or table.needed_column("maximum grade")
            self._name, self._email = table.column("full name"), table.column("email address")
            self._lock = table.column("grade can be changed")
            self._time = table.column("last modified (submission)")
            self.comment_column = table.column("feedback comments")
        else:
            grade = self.grade_column = _grade_by_shape(table) or 0
            self._id, self._name = 0, 1 if grade > 2 else None
            self._maximum, self._lock, self._time = grade + 1, grade + 2, grade + 3
            self._email = next((at for at in range(grade) if "@" in table.rows[0].cells[at]), None)
            times = [at for at in range(grade + 4, len(table.titles)) if _are_times(table, at)]
            if times and times[0] + 1 < len(table.titles):
                self.comment_column = times[0] + 1
        super().__init__(table)

    def _details(self, row: Row, title: str) -> list[str]:
        """Gives the cell with that title, or in a translated sheet each cell that may be it."""
        if self.is_certain:
            return [self.table.cell(row, title)]
        first = (self._email or self._name or 0) + 1
        return [text_at(row, at) for at in range(first, self.grade_column or 0)]

    def person_in(self, row: Row) -> Person:
        number = "".join(re.findall(r"\d+$", text_at(row, self._id)))
        aliases = (self.table.cell(row, "id number"), self.table.cell(row, "username"))
        teams = tuple(map(_cleaned, self._details(row, "group")))
        email = text_at(row, self._email).casefold()
        return Person(row, number, text_at(row, self._name), email, aliases, teams)

    def find(self, account: Account) -> Match:
        """A number may be a group's, or of another assignment, so the name must agree with it."""
        name, person = _cleaned(account.name), self.people.get(account.id)
        members = self.by_team.get(name, [])
        if person and self._is_named(person, name) and not members:
            return Match([person])
        if len({self.table.cell(member.row, "group") for member in members}) > 1:
            return Match(doubt=_TWO_GROUPS)
        if members:
            return Match(members, is_team=True)
        named = self.by_alias.get(alias_key(account.name), [])
        return Match(named, doubt=_MISMATCH) if person or named else Match()

    def _is_named(self, person: Person, name: str) -> bool:
        is_blind = _cleaned(text_at(person.row, self._id).removesuffix(person.id)) == name
        if is_blind or self._name is None:
            return is_blind or not any(person.teams)
        # Some sites put a user name or a group before the student's name.
        own, given = (set(re.findall(r"\w+", text.casefold())) for text in (_cleaned(person.name), name))
        return own <= given

    def with_time(self, attempt: Attempt, person: Person, account: Account) -> Attempt:
        details = self._details(person.row, "status")
        cells = [cell for cell in details if _cleaned(cell) != _cleaned(account.name)]
        # After a dash, a status may have a length of time, which is lateness, or the date of an extension.
        remarks = [remark for cell in cells for remark in re.split(" [-–—] ", cell)[1:]]
        undated = [remark for remark in remarks if not re.search(_DATE, remark)]
        late = next((remark for remark in undated if re.search(r"\d\s*[^\W\d]", remark)), "")
        if late:
            days = re.fullmatch(r"(?i)(?:(\d+) days? )?((?:\d+ (?:hour|min|sec)s? )*)late", late)
            count = int(days[1] or 0) + bool(days[2]) if days else 0
            attempt = attempt._replace(late=True, days_late=count or None)
        own_due = self.table.cell(person.row, "due date").strip("-")
        due = time_in_any_language(own_due)
        if (own_due and not due) or any(re.search(_DATE, cell) for cell in cells):
            # Only Moodle knows this student's deadline, so its word holds.
            return attempt if late else attempt._replace(days_late=0)
        time = time_in_any_language(text_at(person.row, self._time))
        if time and not late:
            attempt = attempt._replace(days_late=0)
        return attempt._replace(time=time, due=due)

    def notes(self, is_regrade: bool) -> Iterator[str]:
        people = self.people.values()
        locks = {person.name: text_at(person.row, self._lock).lower() for person in people}
        if locked := [name for name, cell in locks.items() if cell == "no"]:
            yield f"Moodle will skip these grades, which cannot be changed: {some(locked)}."
        elif len(set(locks.values())) > 1:
            yield "Moodle will skip some grades, which the worksheet says cannot be changed."
        drafts = [each.name for each in people if self.table.cell(each.row, "status").startswith("Draft")]
        if drafts:
            yield f"These are drafts in Moodle, and are marked all the same: {some(drafts)}."
        if is_regrade:
            yield "To upload changed marks to Moodle, tick the box that allows updating newer records."

    def maximum(self, person: Person, column: int) -> Fraction | None:
        text = person.row.cells[self._maximum].strip()
        if not text or "\n" in text or "scale" in self.table.titles:
            fault = "a scale cannot be filled in; give the assignment a maximum grade"
            raise self.table.error(person.row, fault)
        # Moodle writes up to five decimals, and groups no thousands.
        return self.read_maximum(person.row, re.sub(r"[.,]\d{3}$", r"\g<0>0", text))

    def figures(self) -> list[str]:
        return [re.sub(r"(?<=[.,]\d)\d+$", "", text_at(row, self._maximum)) for row in self.table.rows]


class Moodle(Site):
    sheet = MoodleSheet
    has_numbers = numbers_each_export = True

    def read_names(self, folder: str, label: str, names: Sequence[str]) -> dict[str, Upload]:
        uploads = {}
        for name in names:
            if "_assignsubmission_" in name and (match := re.fullmatch(_NAME, name)):
                account = Account(match["name"], match["id"] or "", self.name, label)
                uploads[name] = Upload(account, match["file"])
        return uploads

    def feedback_name(self, account: Account, word: str) -> str:
        return f"{word}_{account.id}_assignsubmission_file/feedback.html" if account.id else ""


def _cleaned(name: str) -> str:
    """Gives a name as Moodle writes it in a folder's."""
    name = re.sub(r"""[&<>"`|':\\/]""", "", unicodedata.normalize("NFC", name))
    return " ".join(name.replace("_", " ").split())


def _is_english(table: CsvTable) -> bool:
    own = table.column("maximum grade", "grade can be changed", "last modified (grade)")
    return "identifier" in table.titles and own is not None


def _are_times(table: CsvTable, column: int) -> bool:
    cells = [text_at(row, column) for row in table.rows]
    return all(cell in ("-", "–", "—") or re.search(_DATE, cell) for cell in cells)


def _grade_by_shape(table: CsvTable) -> int | None:
    """Each row starts with the same word and a number, and has the same maximum or scale."""
    starts = {re.sub(r"\d+$", "#", text_at(row, 0)) for row in table.rows}
    if len(starts) != 1 or not re.fullmatch(r"\D+#", starts.pop()):
        return None
    for grade in range(2, len(table.titles) - 4):
        maxima, locks = ({row.cells[grade + step].strip() for row in table.rows} for step in (1, 2))
        has_maximum = len(maxima) == 1 and re.fullmatch(r"(?s)[\d.,]+|.+\n.+", maxima.pop())
        has_locks = len(locks) <= 2 and all(re.fullmatch(r"\D+", cell) for cell in locks)
        if has_maximum and has_locks and _are_times(table, grade + 3):
            return grade
    return None
