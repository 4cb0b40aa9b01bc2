"""Reading folders that neither a layout nor a site explains.

The first folder on the way to a file that may be named for a person is taken for its student's. Where
such a folder may hold several people, a layout is asked for, and nothing is guessed: `find_ambiguity` goes by
the folders inside it, and `find_shared_folder` by the names of its programs.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise

from judge.classroom.layout import ask_for_layout, shared_length, without_ending
from judge.classroom.submission_names import ProblemNames
from judge.classroom.walking import Item
from judge.files.archive import archive_stem
from judge.files.names import fold, natural_key

_NOT_STUDENTS = ("src", "source", "code", "solution", "solutions", "submission", "files")
# The numbers are short, since v00123456 and hw1-2001 may well be students.
_VERSION = re.compile(r"(?i)(?:v|version|attempt|try)[ _-]?\d\d?")
_COPY_NUMBER = re.compile(r"(?:\s*\(\d\d?\)|-\d)$")
_NOT_A_PERSON = re.compile(
    r"(?i)old|final|draft|backup|copy|latest|docs?|reports?"
    r"|(?:hw|homework|lab|week|part|task|ex|exercise|problem|question|q|project|assignment)[ _-]?\d\d?"
)
# Anyone may call a program by these words.
_ANY_FILE = re.compile(
    rf"(?:{'|'.join(_NOT_STUDENTS)}|main|first|second|third|last|new|fixed|sol|solve|answer|program|prog|my"
    r"|brute|force|bruteforce|naive|slow|fast|dp|greedy|gen|generator|stress|check|checker|test|debug|te?mp"
    r"|utils?|helpers?|template|starter|untitled|scratch)\d?"
)

_Inner = tuple[str, ...]
"""The names of the folders between a first folder and a file."""


class PlainFolders:
    def __init__(self, items: Sequence[Item], problems: ProblemNames) -> None:
        self._problems = problems
        self._shared = shared_length([item.root.above for item in items if not item.upload])

    def trail(self, item: Item) -> list[int]:
        """Gives the positions, on the way to a file, of the folders that may be named for a student."""
        way = item.way
        is_file = item.is_file or (item.kind == "unreadable" and "." in way[-1] and not archive_stem(way[-1]))
        trail: list[int] = []
        for position in range(self._shared, len(way) - is_file):
            name = without_ending(way[position])
            before = way[position - 1] if position else item.root.hints[0]
            if name == "src" and (trail or self._problems.exactly(before)):
                break
            is_wrapper = item.root.is_wrapped and position == len(item.root.above)
            if not (is_wrapper or name.lower() in _NOT_STUDENTS or self._problems.exactly(name)):
                trail.append(position)
        return trail

    def find_ambiguity(self, work: Sequence[Item]) -> str:
        """Takes the entry files of the folders' programs, and what else in them is named for a problem."""
        by_first: dict[str, dict[_Inner, Item]] = defaultdict(dict)
        for item in work:
            first, *rest = (without_ending(item.way[position]) for position in self.trail(item))
            by_first[first].setdefault(tuple(rest), item)
        for first in sorted(by_first, key=natural_key):
            for inner, item in by_first[first].items():
                if not self._people(inner):
                    continue
                for other in by_first[first]:
                    if depth := self._depth_of_other_person(inner, other):
                        return self._ask(item, depth, by_first)
                is_also_first = inner[0] != first and inner[0] in by_first
                if is_also_first or first.lower() == "late":
                    return self._ask(item, 1, by_first)
        return ""

    def _people(self, names: Iterable[str]) -> list[str]:
        """Leaves out names such as `old`, `v2`, `part1` and `hw1 (2)`."""
        people = []
        for name in names:
            is_problem = self._problems.exactly(_COPY_NUMBER.sub("", name))
            if not (is_problem or _VERSION.fullmatch(name) or _NOT_A_PERSON.fullmatch(name)):
                people.append(name)
        return people

    def _depth_of_other_person(self, inner: _Inner, other: _Inner) -> int | None:
        """Counts the inner folders down to the one that may be someone else's than `other` is."""
        shared = shared_length([inner, other])
        if shared == len(other) or self._people(inner) == self._people(other):
            return None
        people = self._people(inner[shared:])
        return inner.index(people[0], shared) + 1 if people else None

    def _ask(self, item: Item, depth: int, by_first: dict[str, dict[_Inner, Item]]) -> str:
        """Offers a layout for each folder that may be the student's, down to the inner one at `depth`."""
        above = len(item.root.above)
        names = [without_ending(name) for name in item.parts]
        blanks = self._blanks(item)
        # A layout starts below PATH, so a folder above that has a negative position and gets none.
        trail = [position - above for position in self.trail(item)[: depth + 1]]
        first, last = trail[0], trail[-1]
        all_inner = [inner for inside in by_first.values() for inner in inside]
        is_even = all(len(inner) >= depth for inner in all_inner)
        readings = {}
        for position in trail:
            if position < 0:
                continue
            layout = [*blanks[:position], "{student}"]
            if is_even and position == trail[-2]:
                layout += [*blanks[position + 1 : last], "{attempt}"]
            text = "/".join(layout)
            if not is_even and 0 <= first < position:
                # Each first folder that holds students gets a layout, and one more takes the rest.
                groups = [name for name, inside in by_first.items() if name.lower() == "late" or all(inside)]
                layouts = [[*layout[:first], name, *layout[first + 1 :]] for name in groups or [names[first]]]
                layouts.append([*blanks[:first], "{student}"])
                text = "\n".join("/".join(each) for each in layouts)
            readings[text] = f"{names[position]} is a student"
        if is_even and first >= 0 and len({inner[depth - 1] for inner in all_inner}) < len(all_inner):
            layout = ["{student}" if position in trail else blanks[position] for position in range(last + 1)]
            readings["/".join(layout)] = "one name in two folders is two students"
        fault = f"{item.label_at(max(last + 1, 0))} may be a student's folder, or lie inside one"
        if not readings:
            return f"{fault}. Name the folder that holds them all as PATH, and say who is who with --layout."
        return ask_for_layout(fault, readings)

    def _blanks(self, item: Item) -> list[str]:
        """Gives a layout's field for each name on the way, where none of them is the student's."""
        return ["{problem}" if self._problems.exactly(without_ending(name)) else "*" for name in item.parts]

    def find_shared_folder(
        self, entries: Sequence[tuple[Item, str]], is_enrolled: Callable[[str], bool] = lambda name: False
    ) -> str:
        """Takes entry files with their problems. `a/s01.py` and `a/s02.py` may be attempts, or people."""
        answers: dict[Hashable, dict[_Inner, Item]] = defaultdict(dict)
        for item, problem in entries:
            first, *rest = self.trail(item)
            if not is_enrolled(without_ending(item.way[first])):
                inner = self._people(without_ending(item.way[position]) for position in rest)
                people = (*inner, *self._person_in_name(item, problem))
                answers[item.way[: first + 1], problem][people] = item
        pairs = []
        for by_people in answers.values():
            for one, other in pairwise(sorted(by_people)):
                # `x/hw1.py` and `x/sum.py` name nobody but x.
                if shared_length([one, other]) < len(one):
                    pairs.append(sorted([by_people[one], by_people[other]], key=lambda each: len(each.parts)))
        if not pairs:
            return ""
        depths = {len(item.parts) if self._person_in_name(item, problem) else 0 for item, problem in entries}
        return self._ask_about_files(pairs, is_even=len(depths) == 1)

    def _person_in_name(self, item: Item, problem: str) -> list[str]:
        """Gives what in a file's name may be a person's, if anything: `s01` in `hw1_s01_final (2).py`."""
        stem = re.sub(r"\(\d\d?\)", "", os.path.splitext(item.parts[-1])[0])
        # The problem's name may have one more character, as in `hw1b` or `add2`.
        words = re.sub(rf"_{re.escape(fold(problem))}[a-z0-9]?_", "_", f"_{fold(stem)}_").split("_")
        name = "_".join(each for each in self._people(words) if each and not _ANY_FILE.fullmatch(each))
        return [name] if self._people([stem]) and not re.fullmatch("[a-z]?", name) else []

    def _ask_about_files(self, pairs: list[list[Item]], is_even: bool) -> str:
        """`is_even` tells that every file may be named for a person, and that all lie equally deep."""
        item, other = pairs[0]
        fault = f"{item.label} and {other.label} may be one student's attempts, or two students' work"
        first = self.trail(item)[0] - len(item.root.above)
        by_file = "/".join([*self._blanks(item)[:-1], "{student}"])
        if first < 0:
            fault += ". If they are attempts, name the folder that holds all the students' folders as PATH"
            return ask_for_layout(fault, {by_file: "each file is named for its student"})
        by_folder = "/".join([*self._blanks(item)[:first], "{student}"])
        if not is_even:
            # Only the folders in doubt are read anew, or every `main.py` would be one student's.
            layouts = dict.fromkeys("/".join([*each.parts[:-1], "{student}"]) for each, _ in pairs)
            by_file = "\n".join([*layouts, by_folder])
        readings = {by_folder: f"{item.parts[first]} is a student", by_file: "those files name the students"}
        return ask_for_layout(fault, readings)


def version_of(name: str) -> str:
    """Gives what in a file's name or folders tells its attempt, as in `v2/hw1.py` or `hw1 (2).py`."""
    versions = [part for part in name.split("/") if _VERSION.fullmatch(without_ending(part))]
    return " ".join(versions + re.findall(r"\((\d+)\)", name))
