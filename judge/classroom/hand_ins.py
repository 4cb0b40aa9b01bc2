"""Sorting files into hand-ins, each of which is one student's, or nobody's.

A layout or a site's names say whose a file is. Failing those, a plain folder does.
"""

import os
import posixpath
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from judge.classroom.layout import Layout, LayoutMatch, shared_length, without_ending
from judge.classroom.plain_folders import PlainFolders
from judge.classroom.submission_names import ProblemNames
from judge.classroom.walking import Item
from judge.files.archive import archive_stem
from judge.model.errors import JudgeError
from judge.model.source import Source
from judge.model.students import Account


class Program(NamedTuple):
    name: str
    """The entry's name in the hand-in."""
    files: dict[str, Item]
    """The entry is among them."""
    label: str
    problem: str | None
    is_spare: bool = False
    """Whether it may be a mere leftover, should it match no problem."""
    names_problem: bool = False
    """Whether its entry is `main.*`, or names a problem."""
    project: str = ""
    """The folder of the hand-in that holds it."""

    @property
    def entry(self) -> Item:
        return self.files[self.name]

    def source(self) -> Source:
        path = Path(self.entry.path)
        if len(self.files) == 1 and posixpath.basename(self.name) == path.name:
            return Source(path, with_neighbours=False)
        files = tuple((self.short_name(name), Path(item.path)) for name, item in self.files.items())
        return Source(path, entry=self.short_name(self.name), with_neighbours=False, files=files)

    def short_name(self, name: str) -> str:
        """Leaves out the folders that all its files share."""
        shared = shared_length([each.split("/")[:-1] for each in self.files])
        return "/".join(name.split("/")[shared:])


@dataclass
class HandIn:
    account: Account | None
    files: dict[str, Item] = field(default_factory=dict)
    """They go by the names that the student gave them, with their folders."""
    problem: str = ""
    """What the layout says, which may be no problem's name."""
    is_stated: bool = False
    """Whether a layout or a site says whose it is, and not just a folder's name."""
    programs: list[Program] = field(default_factory=list)

    @property
    def is_work(self) -> bool:
        """A plain folder with no program in it may hold anything."""
        return self.is_stated or bool(self.programs)


def sort_files(items: Sequence[Item], layouts: Sequence[str], problems: ProblemNames) -> list[HandIn]:
    """Files get the same key where they are one hand-in. Their programs are left to be found."""
    folders = PlainFolders(items, problems)
    matches = _match_layouts(items, [Layout(text, problems) for text in layouts], problems)
    found: dict[Hashable, HandIn] = {}
    for item in items:
        match = matches.get(item)
        problem = match.problem if match else ""
        key: Hashable
        if item.upload and (not match or match.student == _site_name(item)):
            hand_in = HandIn(item.upload.account, problem=problem, is_stated=True)
            key = item.upload.account._replace(attachment=""), item.upload.time, problem
            parts = (item.upload.name, *item.parts[item.upload_depth :])
        elif match:
            item = item._replace(attempt=match.attempt)
            hand_in = HandIn(Account(match.student, match.student), problem=problem, is_stated=True)
            if match.rest:
                key = item.root, item.parts[:-1], match.student, match.attempt, problem
                parts = (item.upload.name if item.upload else match.rest,)
            else:
                key = item.root, item.parts[: match.depth], match.student, "", problem
                parts = item.parts[match.depth :]
        elif not layouts and (trail := folders.trail(item)):
            depth = trail[0] + 1
            export = item.root.label if depth > len(item.root.above) else ""
            hand_in = HandIn(Account(without_ending(item.way[depth - 1]), export=export))
            key, parts = (export, item.way[:depth]), item.way[depth:]
        else:
            hand_in, key, parts = HandIn(None), item.root, item.parts
        files = found.setdefault(key, hand_in).files
        name = "/".join(filter(None, parts)) or item.parts[-1]
        # Two uploads of one name must both be graded.
        files[f"{len(files)}/{name}" if name in files else name] = item
    return list(found.values())


def _site_name(item: Item) -> str:
    is_file = item.upload_depth == len(item.parts) and item.kind != "empty folder"
    return without_ending(item.parts[item.upload_depth - 1], is_file)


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
