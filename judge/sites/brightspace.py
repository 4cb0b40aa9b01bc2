"""Brightspace: the download of an assignment's submissions, and the export of the grades."""

import re
from collections import defaultdict
from collections.abc import Sequence

from judge.model.marks import Doubt
from judge.model.students import Account, Attempt
from judge.sites.site import Site, Upload, layout_lines
from judge.sites.times import time_in_any_language

_NAME = r"(?s)(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>(?:(?! - ).)*?\b20\d\d\b.*?)(?: - (?P<file>.+))?"


class Brightspace(Site):
    name = "brightspace"

    def read_names(self, folder: str, label: str, names: Sequence[str]) -> dict[str, Upload]:
        by_id = defaultdict(list)
        for name in names:
            if " - " in name and (match := re.fullmatch(_NAME, name)):
                by_id[match["id"]].append(match)
        uploads = {}
        for number, own in by_id.items():
            # A file's name can hold no colon, so 9:26 PM is written 926 PM.
            clock = r"\b(\d\d?)[_ ]?(\d\d)(?=\D*$)"
            times = {
                each["time"]: time_in_any_language(re.sub(clock, r"\1:\2", each["time"])) for each in own
            }
            doubt = None
            if len(times) > 1 and not all(times.values()):
                advice = layout_lines({"* - {student} - *": "the best of a student's files may count"})
                doubt = Doubt("the dates of the attempts cannot be read", advice)
            for match in own:
                account, time = Account(match["name"], number, self.name, label), times[match["time"]]
                attempt = Attempt("", time or match["time"], time)
                uploads[match[0]] = Upload(account, match["file"] or "", attempt, doubt=doubt)
        return uploads
