"""Finding the submissions under some paths, and whose they are and for which problem."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from judge.classroom.hand_ins import HandIn, HandIns
from judge.classroom.layout import Layout
from judge.classroom.linking import folders_of
from judge.classroom.plain_folders import version_of
from judge.classroom.programs import Program, ProgramFinder, Rules, adopt_packages
from judge.classroom.submission_names import ProblemNames
from judge.classroom.walking import Item, Walk
from judge.files.names import natural_key
from judge.formats.locating import PROBLEMS_FOLDER
from judge.model.errors import JudgeError
from judge.model.students import Account, Attempt, Student
from judge.toolchain.languages import Languages

MOST_SUBMISSIONS = 100_000
_MOST_OF_ONE_HAND_IN = 200
_MOST_UNUSED = 20


class Search(NamedTuple):
    """How to read the paths."""

    has_driver: Callable[[str], bool]
    ignore: Collection[str] = ()
    layouts: Sequence[str] = ()
    forced: str | None = None
    """Every submission is for this problem."""
    assigned: Collection[str] = ()
    """The assignment's problems. If there is just one, it takes whatever names no other."""
    one_student: bool = False
    """Whether the paths are one student's hand-in, unless their names show otherwise."""


class Found(NamedTuple):
    programs: list[Program]
    """They are in natural order, and may have None for their problem."""
    students: list[Student]
    """There is one for each hand-in, so a person may be there several times."""
    ambiguity: str


def find_submissions(
    paths: Sequence[Path], problems: dict[str, Path], languages: Languages, search: Search
) -> Found:
    names = ProblemNames(problems)
    layouts = [Layout(text, problems) for text in search.layouts]
    shelves = [folder.parent for folder in problems.values() if folder.parent.name == PROBLEMS_FOLDER]
    walk = Walk(paths, names, search.ignore, set(map(os.path.realpath, [*problems.values(), *shelves])))
    sorter = HandIns(walk.items, layouts, names)

    def programs_in(hand_in: HandIn) -> list[Program]:
        programs = ProgramFinder(
            hand_in, Rules(languages, names, search.forced, search.has_driver)
        ).programs()
        return _within_limit(hand_in, programs)

    hand_ins = [(each, programs_in(each)) for each in adopt_packages(sorter.all, languages, names)]
    if search.one_student and not layouts and _may_be_one_student(hand_ins):
        files = {"/".join(item.way): item for item in walk.items}
        whole = HandIn(Account(paths[0].name, paths[0].name), files, is_stated=True)
        hand_ins = [(whole, programs_in(whole))]
    ambiguity = ""
    if not layouts:
        ambiguity = walk.ambiguity or sorter.folders.find_ambiguity(_plain_work(hand_ins, names))
    hand_ins = _without_leftovers(hand_ins, search.assigned)
    programs, students = [], []
    has_students = any(each.account and (own or each.is_stated) for each, own in hand_ins)
    holding_uploads = {item.label_at(depth) for item in walk.items for depth in range(item.upload_depth)}
    entries = [program.entry for each, own in hand_ins if each.account for program in own]
    around_students = {entry.label_at(depth) for entry in entries for depth in range(len(entry.parts))}
    for hand_in, own in hand_ins:
        if ambiguity and not hand_in.is_stated:
            own = [_in_own_folder(program) for program in own]
        if not hand_in.account:
            own = [_apart_from(each, around_students) for each in own]
        programs += own
        # A folder of documents, beside solutions that have no owner or around an export, is no student.
        if hand_in.account and (
            own or hand_in.is_stated or (has_students and not _is_around(hand_in, holding_uploads))
        ):
            students.append(_student(hand_in.account, hand_in, own, sorter.attempts))
    _check_amount(paths, walk, hand_ins, len(programs))
    return Found(sorted(programs, key=lambda program: natural_key(program.label)), students, ambiguity)


_Sorted = list[tuple[HandIn, list[Program]]]


def _within_limit(hand_in: HandIn, programs: list[Program]) -> list[Program]:
    """A copy of some library in a hand-in must not hold up the class."""
    if not hand_in.is_stated or len(programs) <= _MOST_OF_ONE_HAND_IN:
        return programs
    first = programs[0]
    fault = f"the hand-in has more than {_MOST_OF_ONE_HAND_IN} separate programs, which is the limit"
    return [first._replace(files={first.name: first.entry._replace(kind="unreadable", fault=fault)})]


def _may_be_one_student(hand_ins: _Sorted) -> bool:
    answering = defaultdict(set)
    for hand_in, programs in hand_ins:
        if hand_in.is_stated:
            return False
        for program in programs:
            if hand_in.account and program.names_problem:
                answering[program.problem].add(hand_in.account.name)
    return all(len(names) < 2 for names in answering.values())


def _plain_work(hand_ins: _Sorted, names: ProblemNames) -> list[Item]:
    work = []
    for hand_in, programs in hand_ins:
        if hand_in.account and not hand_in.is_stated:
            work += [program.entry for program in programs]
            built = {name for program in programs if program.name.count("/") == 0 for name in program.files}
            for name, item in hand_in.files.items():
                is_handed_in = name in built or name.lower().endswith((".pdf", ".docx"))
                if is_handed_in and names.in_name(item.parts[-1]):
                    work.append(item)
    return work


def _without_leftovers(hand_ins: _Sorted, assigned: Collection[str]) -> _Sorted:
    """A source that matches no problem is passed over where its student has answered every problem."""
    problems = set(assigned) or {each.problem for _, programs in hand_ins for each in programs} - {None}
    answered: dict[Account | None, set[str | None]] = defaultdict(set)
    for hand_in, programs in hand_ins:
        answered[hand_in.account].update(program.problem for program in programs)
    kept = []
    for hand_in, programs in hand_ins:
        if problems and problems <= answered[hand_in.account] and hand_in.account:
            programs = [each for each in programs if each.problem or not (hand_in.is_stated or each.is_spare)]
        if len(assigned) == 1 and not hand_in.problem:
            programs = [each._replace(problem=each.problem or min(assigned)) for each in programs]
        kept.append((hand_in, programs))
    return kept


def _in_own_folder(program: Program) -> Program:
    """Where it is not known whose the folders are, a program takes nothing from those beside its own."""
    files = {name: item for name, item in program.files.items() if program.project in folders_of(name)}
    return program._replace(files=files)


def _apart_from(program: Program, folders: set[str]) -> Program:
    """A stray `main.py` must not go by the name of the whole class's folder."""
    return program._replace(label=program.entry.label) if program.label in folders else program


def _is_around(hand_in: HandIn, folders: set[str]) -> bool:
    return any(item.label_at(len(item.parts) - 1) in folders for item in hand_in.files.values())


def _student(account: Account, hand_in: HandIn, programs: list[Program], orders: dict[Item, str]) -> Student:
    attempts = []
    for program in programs:
        order = orders.get(program.entry, "")
        attempt = Attempt(program.label, f"{order} {version_of(program.name)}".strip(), _time_in(order))
        if upload := program.entry.upload:
            is_late = any(item.upload and item.upload.late for item in program.files.values())
            attempt = attempt._replace(order=upload.order or attempt.order, time=upload.time, late=is_late)
        attempts.append(attempt)
    used = {name for program in programs if program.problem for name in program.files}
    unused = [
        name for name, item in hand_in.files.items() if name not in used and item.kind != "empty folder"
    ]
    unused = list(map(posixpath.basename, unused[:_MOST_UNUSED]))
    # Under a layout, Moodle's number still finds the student in the worksheet and takes feedback back.
    uploads = [item.upload.account for item in hand_in.files.values() if item.upload]
    accounts = dict.fromkeys([account, *(each for each in uploads if each.site == "moodle")])
    return Student(account.name, account.id, tuple(accounts), tuple(attempts), tuple(unused))


def _time_in(attempt: str) -> str:
    """A layout's `{attempt}` may be a date and time, such as 2027-01-15-23-59."""
    if match := re.fullmatch(r"(\d{4})-(\d\d)-(\d\d)(?:\D(\d\d)\D?(\d\d)(?:\D?(\d\d))?)?", attempt):
        with suppress(ValueError):
            year, month, day, hour, minute, second = (int(number or 0) for number in match.groups())
            return datetime(year, month, day, hour, minute, second).isoformat()
    return ""


def _check_amount(paths: Sequence[Path], walk: Walk, hand_ins: _Sorted, count: int) -> None:
    if count > MOST_SUBMISSIONS:
        raise JudgeError(f"more than {MOST_SUBMISSIONS:,} submissions, which is the limit")
    filled = {
        item.root.label for each, own in hand_ins if own or each.is_stated for item in each.files.values()
    }
    # Among several students' folders, an empty one is a row like any other.
    if walk.ignored or (filled and any(each.account and not each.account.export for each, _ in hand_ins)):
        paths = ()
    for path in paths:
        if str(path) not in filled and (path.is_dir() or str(path.parent) not in filled):
            raise JudgeError(f"there is nothing to grade in {path}: no source file in a known language")
    if not filled:
        raise JudgeError("there is nothing to grade: --ignore covers every source file")
