"""What every course site must say about its export, its sheet and its feedback."""

import shlex
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from judge.model.marks import Doubt
from judge.model.students import Account, Attempt
from judge.sites.sheet import Sheet


class Upload(NamedTuple):
    """What a site's name for one file or folder says."""

    account: Account
    name: str = ""
    """What the student called the file. It is empty for a folder that the site made."""
    attempt: Attempt = Attempt("")
    is_work: bool = True
    """It is False for a file that the site wrote, such as a receipt."""
    doubt: Doubt | None = None
    hint: str = ""
    """Another name that may tell the problem: the assignment's, or the file's with its number left on."""


class Site:
    sheet = Sheet
    has_numbers = False
    """Whether an account's id is a number of the site's own, and not a user name."""
    numbers_each_export = False
    """Whether a student has another number in each export."""

    @property
    def name(self) -> str:
        return self.sheet.site

    def read_names(self, folder: str, label: str, names: Sequence[str]) -> dict[str, Upload]:
        """Reads those names that have the site's form. One alone can mislead, so all are given."""
        raise NotImplementedError

    def feedback_name(self, account: Account, word: str) -> str:
        """Gives the path under which the site takes feedback back, if it does. `word` has no underscore."""
        return ""


def layout_lines(readings: Mapping[str, str]) -> str:
    """Each key is a layout, or several with a line break between them. Its value says when it is right."""
    options = [" ".join(f"--layout {shlex.quote(each)}" for each in key.split("\n")) for key in readings]
    width = max(map(len, options))
    lines = [
        f"  {option:{width}}  if {when}" for option, when in zip(options, readings.values(), strict=True)
    ]
    return "\n".join(["Say who is who:", *lines])
