"""Sorting files into hand-ins, each of which is one student's, or nobody's.

A layout or a site's names say whose a file is. Failing those, a plain folder does.
"""

import os
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from judge.classroom.layout import Layout, LayoutMatch
from judge.classroom.plain_folders import PlainFolders, folder_name
from judge.classroom.submission_names import ProblemNames
from judge.classroom.walking import Item
from judge.files.archive import archive_stem
from judge.model.errors import JudgeError
from judge.model.students import Account


class HandIn(NamedTuple):
    account: Account | None
    files: dict[str, Item]
    """They go by the names that the student gave them, with their folders."""
    problem: str = ""
    """What the layout says, which may be no problem's name."""
    is_stated: bool = False
    """Whether a layout or a site says whose it is, and not just a folder's name."""


class HandIns:
    def __init__(self, items: Sequence[Item], layouts: Sequence[Layout], problems: ProblemNames) -> None:
        self._found: dict[Hashable, HandIn] = {}
        self.attempts: dict[Item, str] = {}
        """What the layout calls each file's attempt."""
        self.folders = PlainFolders([item for item in items if not item.upload], problems)
        matches = _match_layouts(items, layouts, problems)
        for item in items:
            match = matches.get(item)
            if item.upload and (not match or match.student == _site_name(item)):
                self._add_upload(item, match.problem if match else "")
            elif match:
                self._add_matched(item, match)
            elif not layouts and (trail := self.folders.trail(item)):
                self._add_plain(item, depth=trail[0] + 1)
            else:
                self._add(item.root, HandIn(None, {}), item.parts, item)

    @property
    def all(self) -> list[HandIn]:
        return list(self._found.values())

    def _add(self, key: Hashable, hand_in: HandIn, parts: Sequence[str], item: Item) -> None:
        files = self._found.setdefault(key, hand_in).files
        name = "/".join(filter(None, parts)) or item.parts[-1]
        # Two uploads of one name must both be graded.
        files[f"{len(files)}/{name}" if name in files else name] = item

    def _add_upload(self, item: Item, problem: str) -> None:
        assert item.upload
        account = item.upload.account
        key = account._replace(attachment=""), item.upload.time, problem
        parts = (item.upload.name, *item.parts[item.upload_depth :])
        self._add(key, HandIn(account, {}, problem, is_stated=True), parts, item)

    def _add_matched(self, item: Item, match: LayoutMatch) -> None:
        self.attempts[item] = match.attempt
        account = Account(match.student, match.student)
        if match.rest:
            key = (item.root, item.parts[:-1], match.student, match.attempt, match.problem)
            parts: Sequence[str] = [item.upload.name if item.upload else match.rest]
        else:
            key = (item.root, item.parts[: match.depth], match.student, "", match.problem)
            parts = item.parts[match.depth :]
        self._add(key, HandIn(account, {}, match.problem, is_stated=True), parts, item)

    def _add_plain(self, item: Item, depth: int) -> None:
        """The student's folder is the last of the first `depth` names on the way."""
        export = item.root.label if depth > len(item.root.above) else ""
        account = Account(folder_name(item.way[depth - 1]), export=export)
        self._add((export, item.way[:depth]), HandIn(account, {}), item.way[depth:], item)


def _site_name(item: Item) -> str:
    name = item.parts[item.upload_depth - 1]
    is_file = item.upload_depth == len(item.parts) and item.kind != "empty folder"
    return archive_stem(name) or (os.path.splitext(name)[0] if is_file else name)


def _match_layouts(
    items: Sequence[Item], layouts: Sequence[Layout], problems: ProblemNames
) -> dict[Item, LayoutMatch]:
    matches = {}
    with_folders = set()
    loose = {}
    for item in items:
        is_file = item.kind != "empty folder"
        for layout in layouts:
            if match := layout.match(item.parts, is_file):
                matches[item] = match
                name = item.parts[match.student_depth]
                if match.student_depth < len(item.parts) - is_file:
                    with_folders.add(layout)
                elif match.student == os.path.splitext(name)[0] and not archive_stem(name):
                    loose[item] = layout
                break
    # Where students are folders, a README beside them is no student.
    for item, layout in loose.items():
        if item.upload_depth == len(item.parts):
            continue
        if layout in with_folders or item.upload or problems.exactly(matches[item].student):
            del matches[item]
    if layouts and items and not matches and not any(item.upload for item in items):
        example = items[0].place
        raise JudgeError(f"the layout '{layouts[0].text}' matches no path below PATH, such as {example}")
    return matches
