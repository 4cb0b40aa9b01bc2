"""What the names in a course site's export say: whose each file is, and when it came.

A folder is read as a whole, since one name alone can mislead: `cs_101_20270001_hw1.py` has the form of
Canvas's names, and Blackboard's do not show where the assignment's name ends.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from judge.classroom.layout import ask_for_layout, shared_length
from judge.classroom.submission_names import BLACKBOARD, CANVAS, CANVAS_ANONYMOUS, MOODLE, ProblemNames
from judge.files.archive import archive_stem
from judge.model.students import Account

_RECEIPT_BYTES = 4096


class Upload(NamedTuple):
    account: Account
    name: str
    """What the student called it. It is empty for a folder that the site made."""
    order: str = ""
    time: str = ""
    late: bool = False


class Export(NamedTuple):
    uploads: dict[str, Upload]
    """They go by their names in the folder."""
    ambiguity: str = ""


def read_export(
    folder: str, label: str, names: Sequence[str], problems: ProblemNames, is_top: bool
) -> Export:
    """`is_top` tells that the folder was named by the user, and so cannot be a student's own."""
    uploads = _moodle(label, names) | _github(folder, label, names)
    others = [name for name in names if name not in uploads and "_" in name]
    blackboard = _blackboard(folder, label, others)
    others = [
        name for name in others if name not in blackboard.uploads and not re.fullmatch(BLACKBOARD, name)
    ]
    canvas = _canvas(folder, label, others, problems, is_top)
    return Export(uploads | blackboard.uploads | canvas.uploads, blackboard.ambiguity or canvas.ambiguity)


def _moodle(label: str, names: Sequence[str]) -> dict[str, Upload]:
    uploads = {}
    for name in names:
        if "_assignsubmission_" in name and (match := re.fullmatch(MOODLE, name)):
            uploads[name] = Upload(Account(match["name"], match["id"] or "", "moodle", label), match["file"])
    return uploads


def _github(folder: str, label: str, names: Sequence[str]) -> dict[str, Upload]:
    """Clones lie in `SLUG-submissions/SLUG-USER`."""
    slug, _, last = os.path.basename(os.path.abspath(label)).removesuffix(".zip").rpartition("-")
    if not slug or last != "submissions":
        return {}
    uploads = {}
    for name in names:
        user = name.removeprefix(f"{slug}-")
        if user != name and os.path.isdir(os.path.join(folder, name)):
            uploads[name] = Upload(Account(user, user, "github", label), slug)
    return uploads


def _blackboard(folder: str, label: str, names: Sequence[str]) -> Export:
    matches = [match for name in names if (match := re.fullmatch(BLACKBOARD, name))]
    users: dict[str, str] = {}
    for match in matches:
        if not match["file"] and (user := _user_in_receipt(os.path.join(folder, match[0]), match["head"])):
            users[match["head"]] = user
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
            return Export({}, ask_for_layout(f"the names in {label} can be read in two ways", readings))
    uploads = {}
    for match in matches:
        user, time = users[match["head"]], ""
        with suppress(ValueError):
            time = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S").isoformat()
        account = Account(user, user, "blackboard", label)
        uploads[match[0]] = Upload(account, match["file"] or "", match["time"], time)
    return Export(uploads)


def _user_in_receipt(path: str, head: str) -> str:
    with suppress(OSError), open(path, "rb") as file:
        first_line = file.readline(_RECEIPT_BYTES).decode(errors="replace")
        match = re.search(r"\(([^()]+)\)\s*$", first_line)
        if match and head.endswith(f"_{match[1]}"):
            return match[1]
    return ""


def _canvas(folder: str, label: str, names: Sequence[str], problems: ProblemNames, is_top: bool) -> Export:
    by_id = defaultdict(list)
    for name in names:
        match = re.fullmatch(CANVAS_ANONYMOUS, name) or re.fullmatch(CANVAS, name)
        if match and not os.path.isdir(os.path.join(folder, name)):
            by_id[match["id"]].append(match)
    matches = [match for own in by_id.values() for match in own]
    if len({match["name"] + match["id"] for match in matches}) < 2:
        # Such a name may be a student's own choice, in their folder, or that of the whole export.
        folder_name = os.path.basename(label)
        is_shared = is_top or folder_name.lower() == "late" or problems.in_name(folder_name)
        is_export = len(names) == 1 and archive_stem(names[0]) and not problems.in_name(names[0])
        if not matches or not is_shared or is_export:
            return Export({})
    elif not is_top and len({match["name"] for match in matches}) < 2 and not _is_long(matches[0]):
        return Export({})
    if ambiguity := _not_like_canvas(label, list(by_id.values())):
        return Export({}, ambiguity)
    uploads = {}
    for number, own in by_id.items():
        taken = set()
        for match in sorted(own, key=lambda each: int(each["attachment"] or 0), reverse=True):
            # Canvas numbers a file that is uploaded again, though the others import it by its name.
            name = re.sub(r"-\d+(?=(?:\.\w+){1,2}$)", "", match["file"], count=1)
            if name in taken or problems.exactly(match["file"].partition(".")[0]):
                name = match["file"]
            if name in taken:
                name = f"{match['attachment']}/{name}"
            taken.add(name)
            shown = f"anon_{number}" if match["name"] == "anon" else match["name"] or number
            account = Account(shown, number, "canvas", label, match["attachment"] or "")
            uploads[match[0]] = Upload(account, name, account.attachment, late=bool(match["late"]))
    return Export(uploads)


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


def _is_long(match: re.Match[str]) -> bool:
    return len(match["id"]) >= 3 and len(match["attachment"] or "") >= 4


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
