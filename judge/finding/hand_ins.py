"""Whose each file is: a layout says, or else a site's name, or else the first folder below PATH.

A site's name is read only at the student's level, so nothing inside a hand-in can claim to be another's.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cache

from judge.files.archive import archive_stem
from judge.files.names import fold
from judge.finding.layout import Layout, LayoutMatch, without_ending
from judge.finding.problem_names import ProblemNames
from judge.finding.walking import IGNORED, FoundFile
from judge.model.errors import JudgeError
from judge.model.marks import Doubt
from judge.model.plan import PlanRow, Role
from judge.model.students import Account, Attempt
from judge.sites.registry import read_names
from judge.sites.site import Upload
from judge.sites.times import time_of_attempt
from judge.toolchain.bundle import is_entry, is_main
from judge.toolchain.languages import Languages

_NO_ATTEMPT = Attempt("")


@dataclass(eq=False)
class HandIn:
    """The files of one attempt of one student. With no account, the files of one PATH that are nobody's."""

    accounts: tuple[Account, ...] = ()
    attempt: Attempt = _NO_ATTEMPT
    is_declared: bool = False
    """Whether a layout, a site or the teacher says that it is one student's, and not just a folder's name."""
    doubt: Doubt | None = None
    files: dict[str, FoundFile] = field(default_factory=dict)
    """They go by the names that the student gave them, with their folders."""
    title: str = ""
    """What the site calls the assignment, which may be a problem's name."""
    class_folders: Container[str] = ()
    """The folders that hold students' work. A stray `main.py` must not go by the name of one."""
    section: tuple[str, ...] = ()
    """PATH, and the folders that a layout passes over before the student's name."""

    @property
    def paths(self) -> dict[str, str]:
        return {name: item.path for name, item in self.files.items() if item.kind == "file"}

    def find(self, typed: str) -> list[str]:
        """Gives the files whose name, or path, ends in what the teacher typed."""
        end = "/" + fold(typed.replace("\\", "/"))
        spellings = {name: (f"/{name}", f"/{self.files[name].label}") for name in self.paths}
        return [name for name, own in spellings.items() if any(fold(each).endswith(end) for each in own)]

    def label_of(self, entry: str, languages: Languages) -> str:
        """A result goes by its entry's path. That of a folder's only `main.*` goes by the folder."""
        item = self.files[entry]
        if item.is_named or not is_entry(item.parts[-1], languages):
            return item.label
        beside = [other.parts[-1] for other in self.files.values() if other.parts[:-1] == item.parts[:-1]]
        is_only = sum(is_entry(name, languages) for name in beside) == 1
        folder = item.label_at(len(item.parts) - 1)
        return folder if is_only and folder not in self.class_folders else item.label

    def entry_row(self, name: str, label: str, reason: str, problem: str) -> PlanRow:
        attempt = self.attempt._replace(solution=label)
        return self.row(name, "entry", reason, problem)._replace(attempt=attempt)

    def row(self, name: str, role: Role, reason: str, problem: str = "") -> PlanRow:
        item = self.files[name]
        path = f"{item.label}/" if item.kind == "empty folder" else item.label
        student = self.accounts[0].name if self.accounts else ""
        row = PlanRow(path, student, problem, role, reason, item.root, name, self.accounts)
        return row._replace(doubt=self.doubt, order=self.attempt.order)


def sort_files(
    items: Sequence[FoundFile],
    layouts: Sequence[str],
    problems: ProblemNames,
    is_source: Callable[[FoundFile], bool],
) -> list[HandIn]:
    sorter = _Sorter(items, problems)
    patterns = [Layout(text, problems) for text in layouts]
    matches = {item: match for item in items if (match := _first_match(patterns, item, problems))}
    with_folders = {each.layout for item, each in matches.items() if each.student_depth < len(item.folders)}
    for item in items:
        match = matches.get(item)
        # Where students are folders, a README beside them is no student. A source may well be.
        if match and sorter.is_students(item, match, match.layout not in with_folders or is_source(item)):
            sorter.add_by_layout(item._replace(problem=match.problem), match)
        else:
            sorter.add_by_name(item, takes_folders=not layouts)
    if layouts and items and not any(hand_in.accounts for hand_in in sorter.hand_ins.values()):
        example = "/".join(items[-1].parts)
        raise JudgeError(f"the layout '{layouts[0]}' matches no path below PATH, such as {example}")
    class_folders = set[str]()
    for hand_in in sorter.hand_ins.values():
        if not hand_in.accounts:
            hand_in.class_folders = class_folders
            continue
        for item in hand_in.files.values():
            if hand_in.is_declared or problems.in_name(item.parts[-1]) or is_main(item.parts[-1]):
                class_folders.update(map(item.label_at, range(len(item.parts))))
    return list(sorter.hand_ins.values())


def _first_match(layouts: Sequence[Layout], item: FoundFile, problems: ProblemNames) -> LayoutMatch | None:
    for layout in layouts if item.reason != IGNORED else ():
        if match := layout.match(item.parts, is_file=item.kind != "empty folder"):
            if match.problem and not problems.in_name(match.problem) and problems.exactly(match.student):
                continue  # This path has the two the other way round, so a later layout may fit it.
            return match
    return None


class _Sorter:
    def __init__(self, items: Sequence[FoundFile], problems: ProblemNames) -> None:
        self.hand_ins: dict[Hashable, HandIn] = {}
        self._problems = problems
        self._uploads = cache(self._read_uploads)
        self._listings: dict[str, dict[str, None]] = defaultdict(dict)
        self._places: dict[str, str] = {}
        for item in items:
            # What is left out, such as a .DS_Store, does not keep a folder from being a zip's only one.
            for depth, name in enumerate(item.parts[:-1] if item.kind == "left out" else item.parts):
                self._listings[item.label_at(depth)][name] = None
            if item.path:
                self._places[item.label_at(len(item.parts) - 1)] = os.path.dirname(item.path)

    def is_students(self, item: FoundFile, match: LayoutMatch, may_be_work: bool) -> bool:
        """A file that lies loose is not a student's just because its whole name fits `{student}`."""
        if match.student_depth < len(item.folders):
            return True
        if item.kind == "left out":
            return False
        if match.student != os.path.splitext(item.parts[-1])[0] or self._upload(item, len(item.parts) - 1):
            return True
        return may_be_work and not self._problems.exactly(match.student)

    def add_by_name(self, item: FoundFile, takes_folders: bool) -> None:
        for depth, name in enumerate(item.parts):
            if upload := self._upload(item, depth):
                self._add_upload(item, depth, upload)
                return
            names_nobody = self._is_wrapper(item, depth) or self._problems.exactly(without_ending(name))
            if depth < len(item.folders) and not names_nobody:
                if takes_folders and item.reason != IGNORED:
                    hand_in = HandIn((Account(without_ending(name), export=item.root),))
                    self._add((item.root, item.parts[: depth + 1]), hand_in, item, item.parts[depth + 1 :])
                    return
                break
        self._add(item.root, HandIn(), item, item.parts)

    def add_by_layout(self, item: FoundFile, match: LayoutMatch) -> None:
        accounts: tuple[Account, ...] = (Account(match.student, match.student),)
        attempt = Attempt("", match.attempt, time_of_attempt(match.attempt))
        parts = (match.rest,) if match.rest else item.parts[match.depth :]
        upload = self._upload(item, match.student_depth)
        is_in_wrapper = match.student_depth == 0 and self._is_wrapper(item, 0)
        if upload and not upload.doubt:
            whole_name = without_ending(item.parts[match.student_depth], is_file=bool(match.rest))
            if match.student == whole_name:
                self._add_upload(item, match.student_depth, upload)
                return
            if match.student.startswith(upload.account.name):
                # The site's number still finds the student in its sheet, and takes feedback back.
                accounts += (upload.account._replace(attachment=""),)
                attempt = attempt if match.attempt and not upload.attempt.time else upload.attempt
                parts = (upload.name,) if match.rest else parts
        elif is_in_wrapper and len(self._listings[item.label_at(1)]) > 1:
            raise JudgeError(
                f"the layout takes {item.parts[0]}, which wraps {item.root}, for the only student. "
                "Put '*/' before the layout, or unpack the archive if that is right."
            )
        above = item.parts[:-1] if match.rest else item.parts[: match.depth]
        key = item.root, above, match.student, attempt.order
        section = (item.root, *item.parts[: match.student_depth])
        self._add(key, HandIn(accounts, attempt, is_declared=True, section=section), item, parts)

    def _add_upload(self, item: FoundFile, depth: int, upload: Upload) -> None:
        if not upload.is_work:
            item = item._replace(kind="left out", reason="the course site wrote it")
        key = upload.account._replace(attachment=""), upload.attempt.order
        hand_in = HandIn((upload.account,), upload.attempt, is_declared=True, doubt=upload.doubt)
        name, (stem, dot, _) = upload.name, upload.hint.partition(".")
        if not dot:
            hand_in.title = upload.hint
        elif self._problems.exactly(stem):
            name = upload.hint  # What looks like a copy's number is part of a problem's name.
        self._add(key, hand_in, item, (name, *item.parts[depth + 1 :]))

    def _add(self, key: Hashable, new: HandIn, item: FoundFile, parts: Sequence[str]) -> None:
        hand_in = self.hand_ins.setdefault(key, new)
        name = "/".join(filter(None, parts)) or item.parts[-1]
        if name in hand_in.files:  # Two uploads of one name must both be graded.
            name = f"{len(hand_in.files)}/{name}"
        hand_in.files[name] = item

    def _is_wrapper(self, item: FoundFile, depth: int) -> bool:
        above = item.label_at(depth)
        return bool(archive_stem(os.path.basename(above))) and len(self._listings[above]) == 1

    def _upload(self, item: FoundFile, depth: int) -> Upload | None:
        return self._uploads(item.label_at(depth)).get(item.parts[depth])

    def _read_uploads(self, folder: str) -> dict[str, Upload]:
        return read_names(self._places.get(folder, folder), folder, list(self._listings[folder]))
