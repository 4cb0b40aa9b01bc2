"""GitHub Classroom: the clones in `SLUG-submissions/SLUG-USER`, and the CSV of grades."""

import os
from collections.abc import Sequence
from datetime import UTC, datetime

from judge.model.marks import Doubt
from judge.model.students import Account, Attempt
from judge.sites.site import Site, Upload


class GitHub(Site):
    name = "github"

    def read_names(self, folder: str, label: str, names: Sequence[str]) -> dict[str, Upload]:
        slug = _slug(label)
        uploads = {}
        for name in names:
            path, user = os.path.join(folder, name), name.removeprefix(f"{slug}-")
            if slug and user != name and not os.path.isfile(path):
                uploads[name] = Upload(
                    Account(user, user, self.name, label), "", _last_commit(path), hint=slug
                )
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
