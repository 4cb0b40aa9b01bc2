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
from judge.model.students import Account, Attempt, Place, Student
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
    places: tuple[Place, ...]


class _Work(NamedTuple):
    hand_in: HandIn
    programs: list[Program]


def find_submissions(
    paths: Sequence[Path], problems: dict[str, Path], languages: Languages, search: Search
) -> Found:
    names = ProblemNames(problems)
    layouts = [Layout(text, problems) for text in search.layouts]
    shelves = [folder.parent for folder in problems.values() if folder.parent.name == PROBLEMS_FOLDER]
    walk = Walk(paths, names, search.ignore, set(map(os.path.realpath, [*problems.values(), *shelves])))
    sorter = HandIns(walk.items, layouts, names)
    rules = Rules(languages, names, search.forced, search.has_driver)
    works = [_work_in(hand_in, rules) for hand_in in adopt_packages(sorter.all, languages, names)]
    ambiguity = ""
    if not layouts:
        if search.one_student and _may_be_one_student(works):
            files = {"/".join(item.way): item for item in walk.items}
            works = [_work_in(HandIn(Account(paths[0].name, paths[0].name), files, is_stated=True), rules)]
        ambiguity = walk.ambiguity or sorter.folders.find_ambiguity(_plain_work(works, names))
    works = _without_leftovers(works, search.assigned)
    _check_amount(paths, walk, works)
    programs = _programs(works, is_ambiguous=bool(ambiguity))
    students = _students(works, walk.items, sorter.attempts)
    return Found(programs, students, ambiguity, _places(programs, walk.items))


def _work_in(hand_in: HandIn, rules: Rules) -> _Work:
    programs = ProgramFinder(hand_in, rules).programs()
    # A copy of some library in a hand-in must not hold up the class.
    if hand_in.is_stated and len(programs) > _MOST_OF_ONE_HAND_IN:
        first = programs[0]
        fault = f"the hand-in has more than {_MOST_OF_ONE_HAND_IN} separate programs, which is the limit"
        programs = [first._replace(files={first.name: first.entry._replace(kind="unreadable", fault=fault)})]
    return _Work(hand_in, programs)


def _may_be_one_student(works: list[_Work]) -> bool:
    answering = defaultdict(set)
    for hand_in, programs in works:
        if hand_in.is_stated:
            return False
        for program in programs:
            if hand_in.account and program.names_problem:
                answering[program.problem].add(hand_in.account.name)
    return all(len(names) < 2 for names in answering.values())


def _plain_work(works: list[_Work], names: ProblemNames) -> list[Item]:
    work = []
    for hand_in, programs in works:
        if hand_in.account and not hand_in.is_stated:
            work += [program.entry for program in programs]
            built = {name for program in programs if program.name.count("/") == 0 for name in program.files}
            for name, item in hand_in.files.items():
                is_handed_in = name in built or name.lower().endswith((".pdf", ".docx"))
                if is_handed_in and names.in_name(item.parts[-1]):
                    work.append(item)
    return work


def _without_leftovers(works: list[_Work], assigned: Collection[str]) -> list[_Work]:
    """A source that matches no problem is passed over where its student has answered every problem."""
    problems = set(assigned) or {each.problem for _, programs in works for each in programs} - {None}
    answered: dict[Account | None, set[str | None]] = defaultdict(set)
    for hand_in, programs in works:
        answered[hand_in.account].update(program.problem for program in programs)
    kept = []
    for hand_in, programs in works:
        if problems and problems <= answered[hand_in.account] and hand_in.account:
            programs = [each for each in programs if each.problem or not (hand_in.is_stated or each.is_spare)]
        if len(assigned) == 1 and not hand_in.problem:
            programs = [each._replace(problem=each.problem or min(assigned)) for each in programs]
        kept.append(_Work(hand_in, programs))
    return kept


def _programs(works: list[_Work], is_ambiguous: bool) -> list[Program]:
    owned = [program.entry for hand_in, programs in works if hand_in.account for program in programs]
    around_students = {entry.label_at(depth) for entry in owned for depth in range(len(entry.parts))}
    found = []
    for hand_in, programs in works:
        for program in programs:
            if is_ambiguous and not hand_in.is_stated:
                # The folders beside its own may be other students'.
                files = program.files.items()
                program = program._replace(
                    files={name: item for name, item in files if program.project in folders_of(name)}
                )
            if not hand_in.account and program.label in around_students:
                # A stray `main.py` must not go by the name of the whole class's folder.
                program = program._replace(label=program.entry.label)
            found.append(program)
    return sorted(found, key=lambda program: natural_key(program.label))


def _students(works: list[_Work], items: list[Item], orders: dict[Item, str]) -> list[Student]:
    """A folder of documents, beside solutions that have no owner or around an export, is no student."""
    is_class = any(hand_in.account and (programs or hand_in.is_stated) for hand_in, programs in works)
    around_exports = {item.label_at(depth) for item in items for depth in range(item.upload_depth)}
    students = []
    for hand_in, programs in works:
        if not programs and not hand_in.is_stated:
            folders = {item.label_at(len(item.parts) - 1) for item in hand_in.files.values()}
            if not is_class or folders & around_exports:
                continue
        if hand_in.account:
            students.append(student_of(hand_in.account, hand_in, programs, orders))
    return students


def _places(programs: list[Program], items: list[Item]) -> tuple[Place, ...]:
    places = [Place(each.entry.root.label, each.entry.place, each.label) for each in programs]
    used = {item.label for program in programs for item in program.files.values()}
    for item in items:
        if item.label not in used:
            places.append(
                Place(item.root.label, f"{item.place}/" if item.kind == "empty folder" else item.place)
            )
    return tuple(sorted(places))


def student_of(
    account: Account, hand_in: HandIn, programs: list[Program], orders: dict[Item, str]
) -> Student:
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


def _check_amount(paths: Sequence[Path], walk: Walk, works: list[_Work]) -> None:
    if sum(len(work.programs) for work in works) > MOST_SUBMISSIONS:
        raise JudgeError(f"more than {MOST_SUBMISSIONS:,} submissions, which is the limit")
    filled: set[str] = set()
    for hand_in, programs in works:
        if programs or hand_in.is_stated:
            filled.update(item.root.label for item in hand_in.files.values())
    # Where each path is a student's folder, an empty one is a row like any other.
    are_students = any(hand_in.account and not hand_in.account.export for hand_in, _ in works)
    if walk.ignored or (filled and are_students):
        paths = ()
    for path in paths:
        if str(path) not in filled and (path.is_dir() or str(path.parent) not in filled):
            raise JudgeError(f"there is nothing to grade in {path}: no source file in a known language")
    if not filled:
        raise JudgeError("there is nothing to grade: --ignore covers every source file")
