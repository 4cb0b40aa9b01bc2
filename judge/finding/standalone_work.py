"""Planning files that get no mark. Each program stands alone, and is a result of its own.

Nothing says that two programs are by one person, so a program takes nothing from the folder of another
beside it. One that is nobody's takes no other program either, unless it is a `main.*`.
"""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from judge.files.names import is_case_file
from judge.finding.candidates import (
    Candidate,
    Job,
    is_named_for,
    likeliest,
    offered,
    problem_by_use,
    source_of,
)
from judge.finding.doubts import no_source, unclear_file, unclear_program
from judge.finding.hand_ins import HandIn
from judge.finding.problems import Problems
from judge.finding.walking import FoundFile
from judge.model.plan import PlanRow
from judge.model.source import Source
from judge.toolchain.bundle import is_entry
from judge.toolchain.entries import can_start, imported_by
from judge.toolchain.languages import Languages

_NOT_CODE = re.compile(r"(?i)\.(?:md|pdf|tex|html|png|jpg|json|ya?ml|csv|xml|docx?|odt|class|o|iml|exe)$")


class StandaloneWork:
    """The hand-ins all lie under one PATH, and a file goes by its place below that."""

    def __init__(self, hand_ins: Sequence[HandIn], problems: Problems, languages: Languages) -> None:
        self._problems, self._languages = problems, languages
        self._homes: dict[str, HandIn] = {}
        self._names: dict[str, str] = {}
        """The name of each file in its hand-in."""
        self._below: dict[str, dict[str, str]] = defaultdict(dict)
        """The paths of the files in and below each folder."""
        self._problem: dict[str, str] = {}
        """The problem of each source."""
        for hand_in in hand_ins:
            for name, item in hand_in.files.items():
                place = "/".join(item.parts)
                self._homes[place], self._names[place] = hand_in, name
                if item.kind == "file":
                    for folder in _folders_of(place):
                        self._below[folder][place] = item.path
                    if item.is_named or languages.is_code(place):
                        self._problem[place] = problems.of_solution(Path(item.path), item.label)
        self._paths = self._below[""]
        self._shared: dict[str, dict[str, None]] = defaultdict(dict)
        self._offers: dict[tuple[HandIn, str, bool], tuple[tuple[str, Path], ...]] = {}

    def plan(self) -> tuple[list[PlanRow], list[Job]]:
        programs = self._programs()
        self._share_out(programs)
        rows, jobs = [], []
        answered = defaultdict(set)
        for place in programs:
            hand_in, name, problem = self._homes[place], self._names[place], self._problem[place]
            answered[self._group(place)].add(problem)
            if problem:
                label = hand_in.label_of(name, self._languages)
                rows.append(hand_in.entry_row(name, label, "it stands alone", problem))
                jobs.append(Job(problem, [Candidate(label, self._source(place))]))
            else:
                reason = f"{name} is named for no problem; the problems are {self._problems.listed}"
                rows.append(unclear_program(hand_in, name, reason))
        offered_files = {place for files in self._offers.values() for place, _ in files}
        for place in self._homes:
            if place not in programs:
                row = self._row_of_other(place, answered[self._group(place)], place in offered_files)
                rows.append(row)
                if row.role == "unclear" and row.problem:
                    # A file in no known language may still be an executable.
                    source = Source(Path(self._item(place).path), with_neighbours=False)
                    jobs.append(Job(row.problem, [Candidate(row.path, source)], self._item(place).reason))
        return rows, jobs

    def _programs(self) -> dict[str, None]:
        """Gives the sources that are no mere part of another's program."""
        languages, problem_of = self._languages, self._problem
        starts, others = [], []
        for place, problem in problem_of.items():
            loaded, path = self._problems.sound(problem), self._paths[place]
            if self._item(place).is_named or can_start(loaded, place, path, languages):
                starts.append(place)
            elif problem and languages.of_file(place):
                others.append(place)
        starts.sort(key=lambda place: (not is_entry(place, languages), not self._is_known(place)))
        by_student = defaultdict(list)
        for place in starts:
            if self._homes[place].accounts:
                by_student[self._homes[place]].append(place)
        followed = {place for own in by_student.values() for place in likeliest(own, languages)}
        parts, led = set(), set()
        for place in starts:
            hand_in, is_main = self._homes[place], is_entry(place, languages)
            if place in parts or not (place in followed or self._is_known(place)):
                continue
            near = self._below[posixpath.dirname(place)]
            if not problem_of[place]:
                problem_of[place] = problem_by_use(place, near, problem_of, languages)
            led |= {(group, problem_of[place]) for group in (self._group(place), posixpath.dirname(place))}
            for used in imported_by(place, near, languages) if len(near) > 1 else ():
                is_for_another = problem_of.get(used, "") not in ("", problem_of[place])
                is_apart = self._is_known(used) or self._homes[used] is not hand_in
                if not (is_for_another or self._item(used).is_named or (is_apart and not is_main)):
                    parts.add(used)
        # A source that cannot start is judged where nothing could take it, so that its compiler says why.
        for place in others:
            own = () if self._is_known(place) else (self._group(place),)
            groups = (*own, *_folders_of(place))
            if not any((group, problem_of[place]) in led for group in groups):
                starts.append(place)
        return dict.fromkeys(place for place in starts if place not in parts)

    def _is_known(self, place: str) -> bool:
        """Tells whether a source is known for a solution by its name."""
        problem = self._problems.sound(self._problem.get(place, ""))
        is_named = problem and is_named_for(problem, place, self._paths[place])
        return bool(is_named) or is_entry(place, self._languages)

    def _share_out(self, programs: Collection[str]) -> None:
        """Gives each other file to the nearest folder round it that has a program in or below it."""
        with_programs = {"", *(folder for place in programs for folder in _folders_of(place))}
        for place in self._paths:
            if place not in programs:
                self._shared[next(each for each in _folders_of(place) if each in with_programs)][place] = None

    def _source(self, entry: str) -> Source:
        hand_in, path = self._homes[entry], self._paths[entry]
        if self._problem[entry] in self._problems.beside and os.path.exists(self._item(entry).label):
            return Source(Path(path))  # Whoever brings the cases brings the rest too, as in `run`.
        folder, is_main = posixpath.dirname(entry), is_entry(entry, self._languages)
        owns_folder = is_main or bool(hand_in.accounts)
        if (hand_in, folder, is_main) not in self._offers:
            paths = dict(self._below[folder]) if owns_folder else {}
            for above in _folders_of(entry):
                for place in self._shared[above]:
                    is_own = hand_in.accounts and self._homes[place] is hand_in
                    if is_own or (place in self._problem and (is_main or not hand_in.accounts)):
                        paths[place] = self._paths[place]
            self._offers[hand_in, folder, is_main] = offered(paths)
        files = self._offers[hand_in, folder, is_main]
        # A repository is one person's, so a program may name a library's file there, as in `../lib/a.h`.
        used = imported_by(entry, self._paths, self._languages) if ".git" in self._homes else set()
        named = [place for above in _folders_of(entry) for place in used & self._shared[above].keys()]
        more = offered({place: self._paths[place] for place in (entry, *sorted(named))})
        return source_of(entry, path, files if owns_folder and not named else (*files, *more))

    def _row_of_other(self, place: str, answered: set[str], is_part: bool) -> PlanRow:
        """What is no program is reported where it may be all that there is for its problem."""
        hand_in, name, item = self._homes[place], self._names[place], self._item(place)
        if item.kind in ("left out", "empty folder"):
            return hand_in.row(name, "left out", item.reason)
        names, own_name = self._problems.names, item.parts[-1]
        if item.kind == "unreadable":
            problem = self._problems.forced or names.in_path(item.label.split(os.sep))
            if problem not in answered and (problem or not answered):
                return unclear_file(hand_in, name, item.reason, problem)
        elif not (place in self._problem or is_case_file(own_name) or _NOT_CODE.search(own_name)):
            problem = names.in_name(own_name)
            if problem and problem not in answered:
                return unclear_file(hand_in, name, no_source(name, self._languages.usual_endings), problem)
        if is_part:
            return hand_in.row(name, "part", "a program may use it")
        return hand_in.row(name, "unused", item.reason or "no program uses it")

    def _item(self, place: str) -> FoundFile:
        return self._homes[place].files[self._names[place]]

    def _group(self, place: str) -> HandIn | str:
        """A student's folder is one group, and so is each folder of files that are nobody's."""
        hand_in = self._homes[place]
        return hand_in if hand_in.accounts else posixpath.dirname(place)


def _folders_of(place: str) -> list[str]:
    """Lists the folders that hold a file, from the nearest to PATH itself, which is empty."""
    parts = place.split("/")
    return ["/".join(parts[:depth]) for depth in reversed(range(len(parts)))]
