"""Brightspace: the download of an assignment's submissions, and the export of the grades."""

import re
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from judge.model.marks import Doubt
from judge.model.students import Account, Attempt
from judge.sites.sheet import Person, Sheet
from judge.sites.site import Site, Upload, layout_lines
from judge.sites.table import CsvTable, Row
from judge.sites.times import time_in_any_language

_NAME = r"(?s)(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>(?:(?! - ).)*?\b20\d\d\b.*?)(?: - (?P<file>.+))?"


class BrightspaceSheet(Sheet):
    """It lacks the numbers of the export, so people are found by their names."""

    site = "brightspace"
    assignment_title = r"(?i)(.+?) Points Grade\s*(?:<.*?MaxPoints:([\d.,]+).*)?"
    needed_title = "orgdefinedid|username|last name|first name|end of line indicator"

    @classmethod
    def fits(cls, table: CsvTable) -> bool:
        return "end of line indicator" in table.titles

    def person_in(self, row: Row) -> Person:
        titles = ("username", "orgdefinedid", "first name", "last name", "email")
        user, number, first, last, email = (self.table.cell(row, title).lstrip("#") for title in titles)
        aliases = (number, f"{last} {first}", f"{last}, {first}") if last else (number,)
        return Person(row, user or number, f"{first} {last}".strip(), email.casefold(), aliases)

    def maximum(self, person: Person, column: int) -> Fraction | None:
        title = self.assignments().get(column)
        if not title:
            fault = "there is no 'Points Grade' to fill; export the grades as points"
            raise self.table.error(self.table.header, fault)
        return self.read_maximum(self.table.header, title[2] or "")


class Brightspace(Site):
    sheet = BrightspaceSheet
    has_numbers = True

    def read_names(self, folder: str, label: str, names: Sequence[str]) -> dict[str, Upload]:
        by_id = defaultdict(list)
        for name in names:
            if " - " in name and (match := re.fullmatch(_NAME, name)):
                by_id[match["id"]].append(match)
        uploads = {}
        for number, own in by_id.items():
            times = {match["time"]: _time_in_name(match["time"]) for match in own}
            doubt = None
            if len(times) > 1 and not all(times.values()):
                advice = layout_lines({"* - {student} - *": "the best of a student's files may count"})
                doubt = Doubt("the dates of the attempts cannot be read", advice)
            for match in own:
                account, time = Account(match["name"], number, self.name, label), times[match["time"]]
                attempt = Attempt("", time or match["time"], time)
                uploads[match[0]] = Upload(account, match["file"] or "", attempt, doubt=doubt)
        return uploads


def _time_in_name(text: str) -> str:
    """A file's name can hold no colon, so 9:26 PM is written 926 PM."""
    return time_in_any_language(re.sub(r"\b(\d\d?)[_ ]?(\d\d)(?=\D*$)", r"\1:\2", text))
