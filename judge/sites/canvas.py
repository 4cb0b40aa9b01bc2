"""Canvas: "Download Submissions", the gradebook's export, and "Re-Upload Submissions"."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction

from judge.files.archive import archive_stem
from judge.model.marks import Doubt
from judge.model.students import Account, Attempt
from judge.sites.sheet import Match, Person, Sheet
from judge.sites.site import Site, Upload, layout_lines
from judge.sites.table import CsvTable, Row, text_at

_FILE = r"_(?:(?P<attachment>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)"
_NAME = r"(?s)(?P<name>[^_]*)(?P<late>_LATE|_late)?_(?P<id>\d+)" + _FILE
_ANONYMOUS = r"(?s)(?P<late>LATE_|late_)?(?P<name>anon)_(?P<id>[^\W_]+)" + _FILE
_COPY_NUMBER = r"-\d+(?=(?:\.\w+){1,2}$)"
_OWN_TITLE = r"sis .+ id|.+\(\d+\)|current score"


class CanvasSheet(Sheet):
    site = "canvas"
    assignment_title = r"(.+?)\s*[(（]\d+[)）]\s*"
    needed_title = r"student|lastname|firstname|root account|section|(.* )?id"
    excused = "EX"

    @classmethod
    def fits(cls, table: CsvTable) -> bool:
        has_names = table.column("student", "lastname") is not None
        has_own_titles = any(re.fullmatch(_OWN_TITLE, title) for title in table.titles)
        return {"id", "section"} <= set(table.titles) and has_names and has_own_titles

    def __init__(self, table: CsvTable) -> None:
        tops = [row for row in table.rows[:3] if not table.cell(row, "id")]
        self._maxima = next((row for row in tops if "points possible" in "".join(row.cells).lower()), None)
        self.is_certain = bool(self._maxima) or table.column("sis user id", "sis login id") is not None
        self._headings = {row.line for row in tops if row is self._maxima or row is table.rows[0]}
        super().__init__(table)

    def person_in(self, row: Row) -> Person | None:
        cell = self.table.cell
        name = cell(row, "student") or f"{cell(row, 'lastname')}, {cell(row, 'firstname')}".strip(", ")
        if row.line in self._headings or name == "Student, Test" or not (name or cell(row, "id")):
            return None
        aliases = cell(row, "sis user id"), cell(row, "sis login id")
        return Person(row, cell(row, "id"), name, aliases=aliases)

    def find(self, account: Account) -> Match:
        return Match([self.people[account.id]] if account.id in self.people else [])

    def why_absent(self, accounts: Sequence[Account]) -> str:
        """A group's files have the group's name, with the id of the one who handed them in."""
        for account in accounts:
            person = self.people.get(account.id) if account.site == self.site else None
            if person and re.sub(r"[\W_]", "", person.name.lower()) != account.name.lower():
                return "nothing was handed in under this name, but they may be in a group that did hand in"
        return ""

    def maximum(self, person: Person, column: int) -> Fraction | None:
        return self.read_maximum(self._maxima, text_at(self._maxima, column)) if self._maxima else None


class Canvas(Site):
    sheet = CanvasSheet
    has_numbers = True

    def read_names(self, folder: str, label: str, names: Sequence[str]) -> dict[str, Upload]:
        # A lone archive, such as `cs_101_2027_hw1.zip`, may be the whole export.
        if len(names) == 1 and archive_stem(names[0]):
            return {}
        by_id = defaultdict(list)
        for name in names:
            match = re.fullmatch(_ANONYMOUS, name) or re.fullmatch(_NAME, name)
            if match and not os.path.isdir(os.path.join(folder, name)):
                by_id[match["id"]].append(match)
        uploads = {}
        for number, own in by_id.items():
            doubt = _doubt_about(own, is_alone=len(by_id) == 1)
            is_late = any(match["late"] for match in own)
            attempt = Attempt("", late=is_late, days_late=None if is_late else 0)
            # Canvas numbers a file that is uploaded again, though the others import it by its name.
            bare = [re.sub(_COPY_NUMBER, "", match["file"], count=1) for match in own]
            counts = Counter(bare)
            for match, name in zip(own, bare, strict=True):
                name = name if counts[name] == 1 else match[0] if doubt else match["file"]
                shown = f"anon_{number}" if match["name"] == "anon" else match["name"] or number
                account = Account(shown, number, self.name, label, match["attachment"] or "")
                uploads[match[0]] = Upload(account, name, attempt, doubt=doubt, hint=match["file"])
        return uploads

    def feedback_name(self, account: Account, word: str) -> str:
        """Canvas goes by the first two numbers between underscores."""
        word = "anon" if account.name.startswith("anon_") else "student" if word.isdecimal() else word
        return f"{word}_{account.id}_{account.attachment}_feedback.html" if account.attachment else ""


def _doubt_about(own: list[re.Match[str]], is_alone: bool) -> Doubt | None:
    """Canvas gives an id one name, in small letters, and no two of its files the same name.

    Where it does not look so, the id may be a course's number, as in `cs_101_20270001_hw1.py`.
    """
    first = own[0]
    files = [match["file"] for match in own]
    if is_alone:
        programs = [name for name in files if not name.endswith((".h", ".hpp", ".pdf"))]
        files = [name.partition(".")[0].lower() for name in programs]
    if len({match["name"] for match in own}) > 1:
        readings = {"{student}_*_*_*": "the first word is the student", "*_{student}_*_*": "the second is"}
    elif len(set(files)) < len(files) or (is_alone and len(own) > 1 and first["name"].isupper()):
        readings = {
            "*_*_{student}_*": f"{first['attachment']} is a student",
            "*_{student}_{attempt}_*": f"{first['id']} is one student, with several attempts",
        }
    else:
        return None
    return Doubt("the names of the files may or may not be Canvas's", layout_lines(readings))
