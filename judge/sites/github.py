"""GitHub Classroom: the clones in `SLUG-submissions/SLUG-USER`, and the CSV of grades."""

import os
from collections.abc import Sequence
from datetime import UTC, datetime
from fractions import Fraction

from judge.model.marks import Doubt
from judge.model.students import Account, Attempt
from judge.sites.sheet import Match, Person, Sheet
from judge.sites.site import Site, Upload
from judge.sites.table import CsvTable, Row
from judge.sites.times import time_in


class GitHubSheet(Sheet):
    site = "github"

    @classmethod
    def fits(cls, table: CsvTable) -> bool:
        return {"github username", "student repository name"} <= set(table.titles)

    def __init__(self, table: CsvTable) -> None:
        self.grade_column = table.needed_column("points awarded")
        super().__init__(table)

    def person_in(self, row: Row) -> Person:
        name = self.table.cell(row, "roster identifier")
        repository = self.table.cell(row, "student repository name")
        return Person(row, self.table.cell(row, "github username") or name, name, teams=(repository.lower(),))

    def find(self, account: Account) -> Match | None:
        members = self.by_team.get(f"{_slug(account.export)}-{account.name}".lower())
        return Match(members, is_team=len(members) > 1) if members else None

    def with_time(self, attempt: Attempt, person: Person, account: Account) -> Attempt:
        time = time_in(self.table.cell(person.row, "submission timestamp"))
        if not time:
            return attempt
        doubt, handed_in = None, time.replace(tzinfo=time.tzinfo or UTC)
        if attempt.time_doubt and datetime.fromisoformat(attempt.time) > handed_in:
            advice = f"Check out the right commit, or add 'days_late: {{{person.id}: DAYS}}'"
            doubt = Doubt("the clone has a commit that is newer than the time of the hand-in", advice)
        return attempt._replace(time=time.isoformat(), time_doubt=doubt)

    def maximum(self, person: Person, column: int) -> Fraction | None:
        return self.read_maximum(person.row, self.table.cell(person.row, "points available"))


class GitHub(Site):
    sheet = GitHubSheet

    def read_names(self, folder: str, label: str, names: Sequence[str]) -> dict[str, Upload]:
        slug = _slug(label)
        uploads = {}
        for name in names:
            path, user = os.path.join(folder, name), name.removeprefix(f"{slug}-")
            if slug and user != name and not os.path.isfile(path):
                account = Account(user, user, self.name, label)
                uploads[name] = Upload(account, "", _last_commit(path), hint=slug)
        return uploads


def _slug(export: str) -> str:
    slug, _, last = os.path.basename(os.path.abspath(export)).removesuffix(".zip").rpartition("-")
    return slug if last == "submissions" else ""


def _last_commit(clone: str) -> Attempt:
    """A student can give a commit any date, so it stays in doubt until the sheet bears it out."""
    if not os.path.isdir(os.path.join(clone, ".git")):
        return Attempt("")
    # Unlike git, this runs nothing that the clone's configuration names. It takes 100 ms to import.
    from dulwich.repo import Repo

    try:
        with Repo(clone) as repository:
            time = datetime.fromtimestamp(repository[repository.head()].commit_time, UTC)
    except Exception:  # A damaged or empty clone can fail in any way, and must not stop the class.
        return Attempt("")
    advice = "Give the CSV of grades as --roster, or add the student to 'days_late' in the assignment"
    doubt = Doubt("only the date of a commit says when it was handed in", advice)
    return Attempt("", time=time.isoformat(), time_doubt=doubt)
