"""Blackboard: an assignment's zip, and the sheet of the Grade Center."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from judge.files.cleaning import read_start
from judge.model.marks import Doubt
from judge.model.students import Account, Attempt
from judge.sites.sheet import Person, Sheet
from judge.sites.site import Site, Upload, layout_lines
from judge.sites.table import CsvTable
from judge.sites.times import time_of_attempt

# The first time ends the site's part, since the student chose all that follows it.
_NAME = r"(?s)(?P<head>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"


class BlackboardSheet(Sheet):
    site = "blackboard"
    assignment_title = r"(?i)(.+?)\s*\[Total Pts: ([\d.,]+).*"
    needed_title = r"(?!.*\[total pts:).*"

    @classmethod
    def fits(cls, table: CsvTable) -> bool:
        return any(re.fullmatch(cls.assignment_title, title) for title in table.header.cells)

    def maximum(self, person: Person, column: int) -> Fraction | None:
        """The title groups thousands."""
        title = self.assignments().get(column)
        return self.read_maximum(self.table.header, re.sub(r",(?=\d{3}\b)", "", title[2])) if title else None


class Blackboard(Site):
    sheet = BlackboardSheet

    def read_names(self, folder: str, label: str, names: Sequence[str]) -> dict[str, Upload]:
        """A name starts with TITLE_USER, and both may hold underscores."""
        found = [re.fullmatch(_NAME, name) for name in names if "_attempt_" in name]
        matches = [match for match in found if match and "_" in match["head"]]
        titles = _titles_in_receipts(folder, matches)
        known = set(titles.values())
        unsettled = defaultdict(list)
        for head in sorted({match["head"] for match in matches} - titles.keys()):
            titles[head] = max(filter(head.startswith, known), key=len, default="")
            if not titles[head]:
                unsettled[head.partition("_")[0]].append(head)
        doubts: dict[str, Doubt | None] = {}
        for heads in unsettled.values():
            title = os.path.commonprefix(heads).rpartition("_")[0] + "_"  # noqa: RUF071
            titles |= dict.fromkeys(heads, title)
            doubts |= dict.fromkeys(heads, _doubt_about(title, [head.removeprefix(title) for head in heads]))
        uploads = {}
        for match in matches:
            head, file = match["head"], match["file"] or ""
            user = head.removeprefix(titles[head])
            account = Account(user, user, self.name, label)
            attempt = Attempt("", match["time"], time_of_attempt(match["time"]))
            title = titles[head].removesuffix("_")
            uploads[match[0]] = Upload(account, file, attempt, bool(file), doubts.get(head), title)
        return uploads


def _titles_in_receipts(folder: str, matches: list[re.Match[str]]) -> dict[str, str]:
    """A receipt starts with `Name: NAME (USER)`."""
    titles = {}
    for match in matches:
        receipt = "" if match["file"] else read_start(os.path.join(folder, match[0]))
        named = re.search(r"\(([^()]+)\)\s*$", receipt.partition("\n")[0])
        if named and match["head"].endswith(f"_{named[1]}"):
            titles[match["head"]] = match["head"].removesuffix(named[1])
    return titles


def _doubt_about(title: str, users: list[str]) -> Doubt | None:
    """A user name of one word shows that the title is no longer."""
    last_words = {user.rpartition("_")[2] for user in users}
    if len(last_words) == len(users) or not all("_" in user for user in users):
        return None
    readings = {
        f"{title}{{student}}_attempt_{{attempt}}_*": f"{users[0]} is a user name",
        f"{title}*_{{student}}_attempt_{{attempt}}_*": "only its last word is",
    }
    return Doubt("the names of the files can be read in two ways", layout_lines(readings))
