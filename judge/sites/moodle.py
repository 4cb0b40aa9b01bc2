"""Moodle: "Download all submissions", the grading worksheet in any language, and the zip of feedback."""

import re
from collections.abc import Sequence

from judge.model.students import Account
from judge.sites.site import Site, Upload

_NAME = r"(?s)(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)"


class Moodle(Site):
    name = "moodle"

    def read_names(self, folder: str, label: str, names: Sequence[str]) -> dict[str, Upload]:
        uploads = {}
        for name in names:
            if "_assignsubmission_" in name and (match := re.fullmatch(_NAME, name)):
                account = Account(match["name"], match["id"] or "", self.name, label)
                uploads[name] = Upload(account, match["file"])
        return uploads
