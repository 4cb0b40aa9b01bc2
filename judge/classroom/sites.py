"""What the names in a course site's export say: whose each file is, and when it came.

A folder is read as a whole, since one name alone can mislead: `cs_101_20270001_hw1.py` has the form of
Canvas's names, and Blackboard's do not show where the assignment's name ends.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from judge.classroom.layout import ask_for_layout, shared_length, time_of_attempt
from judge.classroom.submission_names import (
    BLACKBOARD,
    CANVAS,
    CANVAS_ANONYMOUS,
    MOODLE,
    ProblemNames,
)
from judge.files.archive import archive_stem
from judge.files.cleaning import read_start
from judge.model.students import Account


class Upload(NamedTuple):
    account: Account
    name: str
    """What the student called it. It is empty for a folder that the site made."""
    order: str = ""
    time: str = ""
    late: bool = False


class Export:
    """What the names in one folder say."""

    def __init__(
        self, folder: str, label: str, names: Sequence[str], problems: ProblemNames, is_top: bool
    ) -> None:
        """`is_top` tells that the folder was named by the user, and so cannot be a student's own."""
        self._folder, self._label, self._problems = folder, label, problems
        self.uploads: dict[str, Upload] = {}
        """They go by their names in the folder."""
        self.ambiguity = ""
        self._read_moodle(names)
        self._read_github(names)
        others = [name for name in names if name not in self.uploads and "_" in name]
        self._read_canvas([name for name in others if not re.fullmatch(BLACKBOARD, name)], is_top)
        self._read_blackboard([match for name in others if (match := re.fullmatch(BLACKBOARD, name))])

    def _read_moodle(self, names: Sequence[str]) -> None:
        for name in names:
            if "_assignsubmission_" in name and (match := re.fullmatch(MOODLE, name)):
                account = Account(match["name"], match["id"] or "", "moodle", self._label)
                self.uploads[name] = Upload(account, match["file"])

    def _read_github(self, names: Sequence[str]) -> None:
        """Clones lie in `SLUG-submissions/SLUG-USER`."""
        slug, _, last = os.path.basename(os.path.abspath(self._label)).removesuffix(".zip").rpartition("-")
        if slug and last == "submissions":
            for name in names:
                user = name.removeprefix(f"{slug}-")
                if user != name and os.path.isdir(os.path.join(self._folder, name)):
                    self.uploads[name] = Upload(Account(user, user, "github", self._label), slug)

    def _read_blackboard(self, matches: list[re.Match[str]]) -> None:
        users: dict[str, str] = {}
        for match in matches:
            # A receipt starts with `Name: NAME (USER)`.
            receipt = "" if match["file"] else read_start(os.path.join(self._folder, match[0]))
            named = re.search(r"\(([^()]+)\)\s*$", receipt.partition("\n")[0])
            if named and match["head"].endswith(f"_{named[1]}"):
                users[match["head"]] = named[1]
        titles = {head.removesuffix(user) for head, user in users.items()}
        unsettled = defaultdict(list)
        for head in sorted({match["head"] for match in matches} - users.keys()):
            if title := max(filter(head.startswith, titles), key=len, default=""):
                users[head] = head.removeprefix(title)
            else:
                unsettled[head.partition("_")[0]].append(head)
        for heads in unsettled.values():
            words = [head.split("_")[:-1] for head in heads]
            title = "_".join(words[0][: shared_length(words)]) + "_"
            users |= {head: head.removeprefix(title) for head in heads}
            last_words = {head.rpartition("_")[2] for head in heads}
            # A user name of one word shows that the title is no longer.
            if len(last_words) < len(heads) and all("_" in users[head] for head in heads):
                readings = {
                    f"{title}{{student}}_attempt_{{attempt}}_*": f"{users[heads[0]]} is a user name",
                    f"{title}*_{{student}}_attempt_{{attempt}}_*": "only its last word is",
                }
                fault = f"the names in {self._label} can be read in two ways"
                self.ambiguity = ask_for_layout(fault, readings)
                return
        for match in matches:
            user = users[match["head"]]
            account = Account(user, user, "blackboard", self._label)
            time = time_of_attempt(match["time"])
            self.uploads[match[0]] = Upload(account, match["file"] or "", match["time"], time)

    def _read_canvas(self, names: Sequence[str], is_top: bool) -> None:
        by_id = defaultdict(list)
        for name in names:
            match = re.fullmatch(CANVAS_ANONYMOUS, name) or re.fullmatch(CANVAS, name)
            if match and not os.path.isdir(os.path.join(self._folder, name)):
                by_id[match["id"]].append(match)
        matches = [match for own in by_id.values() for match in own]
        if not matches or self._is_chance(matches, names, is_top):
            return
        self.ambiguity = _not_like_canvas(self._label, list(by_id.values()))
        if self.ambiguity:
            return
        for number, own in by_id.items():
            taken = set()
            for match in sorted(own, key=lambda each: int(each["attachment"] or 0), reverse=True):
                # Canvas numbers a file that is uploaded again, though the others import it by its name.
                name = re.sub(r"-\d+(?=(?:\.\w+){1,2}$)", "", match["file"], count=1)
                if name in taken or self._problems.exactly(match["file"].partition(".")[0]):
                    name = match["file"]
                if name in taken:
                    name = f"{match['attachment']}/{name}"
                taken.add(name)
                shown = f"anon_{number}" if match["name"] == "anon" else match["name"] or number
                account = Account(shown, number, "canvas", self._label, match["attachment"] or "")
                self.uploads[match[0]] = Upload(account, name, account.attachment, late=bool(match["late"]))

    def _is_chance(self, matches: list[re.Match[str]], names: Sequence[str], is_top: bool) -> bool:
        """A name of Canvas's form may be a student's own choice, or that of the whole export."""
        if len({match["name"] + match["id"] for match in matches}) > 1:
            has_long_numbers = len(matches[0]["id"]) >= 3 and len(matches[0]["attachment"] or "") >= 4
            return not (is_top or has_long_numbers or len({match["name"] for match in matches}) > 1)
        folder_name = os.path.basename(self._label)
        is_shared = is_top or folder_name.lower() == "late" or self._problems.in_name(folder_name)
        is_export = len(names) == 1 and archive_stem(names[0]) and not self._problems.in_name(names[0])
        return bool(is_export) or not is_shared


def doubt_about(uploads: Iterable[Upload]) -> str:
    """Canvas's form, with one id in every folder and the same file in two, is rather a course's number."""
    own = {upload for upload in uploads if upload.account.site == "canvas"}
    if len({upload.account.id for upload in own}) != 1 or len({upload.name for upload in own}) == len(own):
        return ""
    account = min(own).account
    readings = {
        "*_*_{student}_*": f"{account.attachment} is a student",
        "*_{student}_*_*": f"{account.id} is",
    }
    return ask_for_layout(f"the names in {account.export} may or may not be Canvas's", readings)


def _not_like_canvas(label: str, by_id: list[list[re.Match[str]]]) -> str:
    """Canvas gives each id one name, and no student's files the same name twice."""
    example = by_id[0][0]
    fault = f"the names in {label}, such as {example[0]}, may or may not be Canvas's"
    if any(len({match["name"] for match in own}) > 1 for own in by_id):
        readings = {"{student}_*_*_*": "the first word is the student", "*_{student}_*_*": "the second is"}
        return ask_for_layout(fault, readings)
    for own in by_id:
        programs = [match["file"] for match in own if not match["file"].endswith((".h", ".hpp", ".pdf"))]
        has_no_twins = len({name.partition(".")[0].casefold() for name in programs}) == len(programs)
        is_course_code = len(by_id) == 1 and len(own) > 1 and example["name"].isupper()
        if has_no_twins and not is_course_code:
            return ""
    readings = {
        "*_*_{student}_*": f"{example['attachment']} is a student",
        "*_{student}_{attempt}_*": f"{example['id']} is one student, with several attempts",
    }
    return ask_for_layout(fault, readings)
