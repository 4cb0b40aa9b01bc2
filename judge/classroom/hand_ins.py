"""Sorting files into hand-ins, each of which is one student's, or nobody's.

A layout or a site's names say whose a file is. Failing those, the first folder on the way to it does,
and `find_ambiguity` then checks that such a folder does not hold several students.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from judge.classroom.layout import Layout, LayoutMatch, ask_for_layout, shared_length
from judge.classroom.submission_names import ProblemNames
from judge.classroom.walking import Item
from judge.files.archive import archive_stem
from judge.files.names import natural_key
from judge.model.errors import JudgeError
from judge.model.students import Account

_NOT_STUDENTS = ("src", "source", "code", "solution", "solutions", "submission", "files")
_VERSION = re.compile(r"(?i)(?:v|version|attempt|try)[ _-]?\d+")
_NOT_A_PERSON = re.compile(
    r"(?i)old|final|draft|backup|copy|latest|docs?|reports?"
    r"|(?:hw|homework|lab|week|part|task|ex|exercise|problem|question|q|project|assignment)[ _-]?\d+"
)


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
        self._problems = problems
        self._found: dict[object, HandIn] = {}
        self.attempts: dict[Item, str] = {}
        """What the layout calls each file's attempt."""
        matches = _match_layouts(items, layouts, problems)
        plain = [item for item in items if item not in matches and not item.upload]
        self._shared = shared_length([item.root.above for item in plain])
        for item in items:
            match = matches.get(item)
            if item.upload and (not match or match.student == _site_name(item)):
                self._add_upload(item, match.problem if match else "")
            elif match:
                self._add_matched(item, match)
            elif layouts:
                self._add(item.root, HandIn(None, {}), item.parts, item)
            else:
                self._add_plain(item)

    @property
    def all(self) -> list[HandIn]:
        return list(self._found.values())

    def _add(self, key: object, hand_in: HandIn, parts: Sequence[str], item: Item) -> None:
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

    def _add_plain(self, item: Item) -> None:
        way, trail = self._way(item), self._trail(item)
        if not trail:
            self._add(item.root, HandIn(None, {}), item.parts, item)
            return
        depth = trail[0] + 1
        export = item.root.label if depth > len(item.root.above) else ""
        account = Account(_stem(way[depth - 1]), export=export)
        self._add((export, way[:depth]), HandIn(account, {}), way[depth:], item)

    def _way(self, item: Item) -> tuple[str, ...]:
        return item.root.above + item.parts

    def _trail(self, item: Item) -> list[int]:
        """Gives the positions, on the way to a file, of the folders that may be named for a student."""
        way, above = self._way(item), len(item.root.above)
        is_file = item.is_file or (item.kind == "unreadable" and "." in way[-1] and not archive_stem(way[-1]))
        trail: list[int] = []
        for position in range(self._shared, len(way) - is_file):
            name = _stem(way[position])
            before = way[position - 1] if position else item.root.hints[0]
            if name == "src" and (trail or self._problems.exactly(before)):
                break
            is_wrapper = item.root.is_wrapped and position == above
            if not (is_wrapper or name.lower() in _NOT_STUDENTS or self._problems.exactly(name)):
                trail.append(position)
        return trail

    def find_ambiguity(self, work: Sequence[Item]) -> str:
        """Takes the entry files of plain folders' programs, and what else in them is named for a problem."""
        by_top: dict[str, dict[tuple[str, ...], Item]] = defaultdict(dict)
        for item in work:
            way = self._way(item)
            top, *below = (_stem(way[position]) for position in self._trail(item))
            by_top[top].setdefault(tuple(below), item)
        for top in sorted(by_top, key=natural_key):
            inside = by_top[top]
            people = [inner for inner in inside if not all(map(self._is_no_person, inner))]
            for inner in people:
                others = [other for other in inside if _diverge(inner, other, self._is_no_person)]
                if others or (inner[0] != top and inner[0] in by_top) or top.lower() == "late":
                    return self._readings(inside[inner], inner, others[:1], by_top)
        return ""

    def _is_no_person(self, name: str) -> bool:
        return bool(_VERSION.fullmatch(name) or _NOT_A_PERSON.fullmatch(name) or self._problems.in_name(name))

    def _readings(
        self,
        item: Item,
        inner: tuple[str, ...],
        others: list[tuple[str, ...]],
        by_top: dict[str, dict[tuple[str, ...], Item]],
    ) -> str:
        """Offers a layout for each folder that may be the student's, down to where the two examples part.

        Where only some first folders have others inside, each gets a layout, and one more takes the rest.
        """
        way, trail, above = self._way(item), self._trail(item), len(item.root.above)
        levels = 1 + shared_length([inner, *others]) if others else 1
        all_inner = [each for inside in by_top.values() for each in inside]
        is_even = all(len(each) >= levels for each in all_inner)
        blanks = ["{problem}" if self._problems.exactly(_stem(name)) else "*" for name in way]
        readings = {}
        for position in trail[: levels + 1]:
            if position < above:
                continue
            layout = [*blanks[above:position], "{student}"]
            if position == trail[levels - 1] and is_even:
                layout += [*blanks[position + 1 : trail[levels]], "{attempt}"]
            text = "/".join(layout)
            if position != trail[0] and not is_even and trail[0] >= above:
                first = "/".join([*blanks[above : trail[0]], "{student}"])
                groups = [top for top, inside in by_top.items() if top.lower() == "late" or all(inside)]
                lines = []
                for group in groups or [way[trail[0]]]:
                    layout[trail[0] - above] = group
                    lines.append("/".join(layout))
                text = "\n".join([*lines, first])
            readings[text] = f"{_stem(way[position])} is a student"
        last_names = [each[levels - 1] for each in all_inner if len(each) >= levels]
        if is_even and trail[0] >= above and len(set(last_names)) < len(last_names):
            both = ["{student}" if at in trail else blanks[at] for at in range(above, trail[levels] + 1)]
            readings["/".join(both)] = "one name in two folders is two students"
        example = item.label_at(max(trail[levels] + 1 - above, 0))
        return ask_for_layout(f"{example} may be a student's folder, or lie inside one", readings)


def version_of(name: str) -> str:
    """Gives what in a file's name or folders tells its attempt, as in `v2/hw1.py` or `hw1 (2).py`."""
    versions = [part for part in name.split("/") if _VERSION.fullmatch(_stem(part))]
    return " ".join(versions + re.findall(r"\((\d+)\)", name))


def _diverge(one: tuple[str, ...], other: tuple[str, ...], is_no_person: Callable[[str], bool]) -> bool:
    for mine, theirs in zip(one, other, strict=False):
        if mine != theirs:
            return not is_no_person(mine)
    return False


def _stem(name: str) -> str:
    return archive_stem(name) or name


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
