"""Finding the submissions under some paths, and whose they are and for which problem."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from judge.classroom.hand_ins import HandIn, Program, sort_files
from judge.classroom.layout import time_of_attempt
from judge.classroom.linking import folders_of
from judge.classroom.plain_folders import PlainFolders, version_of
from judge.classroom.programs import ProgramFinder, Rules, adopt_packages, is_aside
from judge.classroom.submission_names import ProblemNames
from judge.classroom.walking import Item, Walk
from judge.files.names import natural_key
from judge.model.errors import JudgeError
from judge.model.students import Account, Attempt, Place, Student
from judge.toolchain.languages import Languages

MOST_SUBMISSIONS = 100_000
_MOST_UNUSED = 20


class Found(NamedTuple):
    programs: list[Program]
    """They are in natural order, and may have None for their problem."""
    students: list[Student]
    """There is one for each hand-in, so a person may be there several times."""
    ambiguity: str
    places: tuple[Place, ...]
    passed_over: dict[str, list[str]]
    """The names of the sources that no program takes, each with the students who have one."""


def find_submissions(walk: Walk, rules: Rules, layouts: Sequence[str], one_student: bool) -> Found:
    """With `one_student`, the paths are one student's hand-in, unless their names show otherwise."""
    folders = PlainFolders(walk.items, rules.problems)
    hand_ins = adopt_packages(sort_files(walk.items, layouts, rules.problems), rules)
    for hand_in in hand_ins:
        hand_in.programs = ProgramFinder(hand_in, rules).programs()
    if one_student and not layouts and _may_be_one_student(hand_ins):
        account = Account(walk.paths[0].name, walk.paths[0].name)
        whole = HandIn(account, {"/".join(item.way): item for item in walk.items}, is_stated=True)
        whole.programs = ProgramFinder(whole, rules).programs()
        hand_ins = [whole]
    # Only a folder's name says whose these are. Under a layout there are none.
    plain = [each for each in hand_ins if each.account and not each.is_stated]
    ambiguity = "" if layouts else walk.ambiguity
    ambiguity = ambiguity or folders.find_ambiguity(_plain_work(plain, rules.problems))
    _settle_unmatched(hand_ins, rules.assigned)
    _check_amount(walk, hand_ins)
    programs = _programs(hand_ins, is_ambiguous=bool(ambiguity))
    entries = [(each.entry, each.problem) for hand_in in plain for each in hand_in.programs if each.problem]
    ambiguity = ambiguity or folders.find_shared_folder(entries, rules.is_enrolled)
    students, places = _students(hand_ins, walk.items), _places(programs, walk.items)
    return Found(programs, students, ambiguity, places, _passed_over(hand_ins, rules.languages))


def _may_be_one_student(hand_ins: list[HandIn]) -> bool:
    answering = defaultdict(set)
    for hand_in in hand_ins:
        if hand_in.is_stated:
            return False
        for program in hand_in.programs:
            if hand_in.account and program.names_problem:
                answering[program.problem].add(hand_in.account.name)
    return all(len(names) < 2 for names in answering.values())


def _plain_work(hand_ins: list[HandIn], names: ProblemNames) -> list[Item]:
    work = []
    for hand_in in hand_ins:
        work += [program.entry for program in hand_in.programs]
        built = {name for each in hand_in.programs if "/" not in each.name for name in each.files}
        for name, item in hand_in.files.items():
            is_handed_in = name in built or name.lower().endswith((".pdf", ".docx"))
            if is_handed_in and names.in_name(item.parts[-1]):
                work.append(item)
    return work


def _settle_unmatched(hand_ins: list[HandIn], assigned: Collection[str]) -> None:
    """A source that matches no problem is passed over where its student has answered every problem.

    Otherwise, an assignment's only problem takes it.
    """
    answered: dict[Account | None, set[str]] = defaultdict(set)
    for hand_in in hand_ins:
        answered[hand_in.account].update(each.problem for each in hand_in.programs if each.problem)
    problems = set(assigned) or set().union(*answered.values())
    for hand_in in hand_ins:
        programs = hand_in.programs
        if problems and problems <= answered[hand_in.account] and hand_in.account:
            programs = [each for each in programs if each.problem or not (hand_in.is_stated or each.is_spare)]
        if len(assigned) == 1 and not hand_in.problem:
            programs = [each._replace(problem=each.problem or min(assigned)) for each in programs]
        hand_in.programs = programs


def _programs(hand_ins: list[HandIn], is_ambiguous: bool) -> list[Program]:
    owned = [program.entry for hand_in in hand_ins if hand_in.account for program in hand_in.programs]
    around_students = {entry.label_at(depth) for entry in owned for depth in range(len(entry.parts))}
    found = []
    for hand_in in hand_ins:
        for program in hand_in.programs:
            if is_ambiguous and not hand_in.is_stated:
                # The folders beside its own may be other students'.
                own = [name for name in program.files if program.project in folders_of(name)]
                program = program._replace(files={name: program.files[name] for name in own})
            if not hand_in.account and program.label in around_students:
                # A stray `main.py` must not go by the name of the whole class's folder.
                program = program._replace(label=program.entry.label)
            found.append(program)
    return sorted(found, key=lambda program: natural_key(program.label))


def _students(hand_ins: list[HandIn], items: list[Item]) -> list[Student]:
    """A folder of documents, beside solutions that have no owner or around an export, is no student."""
    is_class = any(hand_in.account and hand_in.is_work for hand_in in hand_ins)
    around_exports = {item.label_at(depth) for item in items for depth in range(item.upload_depth)}
    students = []
    for hand_in in hand_ins:
        folders = (item.label_at(len(item.parts) - 1) for item in hand_in.files.values())
        if hand_in.account and (hand_in.is_work or (is_class and around_exports.isdisjoint(folders))):
            students.append(student_of(hand_in.account, hand_in))
    return students


def _passed_over(hand_ins: list[HandIn], languages: Languages) -> dict[str, list[str]]:
    """Any of these may be the work that was meant, as `hw1_final.py` beside `hw1.py` may."""
    owners = defaultdict(list)
    for hand_in in hand_ins:
        used = {name for program in hand_in.programs for name in program.files}
        for name, item in hand_in.files.items():
            may_be_program = item.fault or (item.is_file and languages.of_file(name))
            if hand_in.account and may_be_program and name not in used and not is_aside(name):
                owners[name].append(hand_in.account.name)
    return owners


def _places(programs: list[Program], items: list[Item]) -> tuple[Place, ...]:
    places = [Place(each.entry.root.label, each.entry.place, each.label) for each in programs]
    used = {item.label for program in programs for item in program.files.values()}
    for item in items:
        if item.label not in used:
            file = f"{item.place}/" if item.kind == "empty folder" else item.place
            places.append(Place(item.root.label, file))
    return tuple(sorted(places))


def student_of(account: Account, hand_in: HandIn) -> Student:
    attempts = []
    for program in hand_in.programs:
        order = f"{program.entry.attempt} {version_of(program.name)}".strip()
        if upload := program.entry.upload:
            is_late = any(item.upload and item.upload.late for item in program.files.values())
            attempts.append(Attempt(program.label, upload.order or order, upload.time, is_late))
        else:
            attempts.append(Attempt(program.label, order, time_of_attempt(program.entry.attempt)))
    used = {name for program in hand_in.programs if program.problem for name in program.files}
    files = [name for name, item in hand_in.files.items() if item.kind != "empty folder"]
    unused = [posixpath.basename(name) for name in files if name not in used]
    # Under a layout, Moodle's number still finds the student in the worksheet and takes feedback back.
    uploads = [item.upload.account for item in hand_in.files.values() if item.upload]
    accounts = dict.fromkeys([account, *(each for each in uploads if each.site == "moodle")])
    return Student(account.name, account.id, tuple(accounts), tuple(attempts), tuple(unused[:_MOST_UNUSED]))


def _check_amount(walk: Walk, hand_ins: list[HandIn]) -> None:
    if sum(len(hand_in.programs) for hand_in in hand_ins) > MOST_SUBMISSIONS:
        raise JudgeError(f"more than {MOST_SUBMISSIONS:,} submissions, which is the limit")
    filled = {item.root.label for hand_in in hand_ins if hand_in.is_work for item in hand_in.files.values()}
    # Where each path is a student's folder, an empty one is a row like any other.
    are_students = any(hand_in.account and not hand_in.account.export for hand_in in hand_ins)
    if not walk.ignored and not (filled and are_students):
        for path in walk.paths:
            if str(path) not in filled and (path.is_dir() or str(path.parent) not in filled):
                raise JudgeError(f"there is nothing to grade in {path}: no source file in a known language")
    if not filled:
        raise JudgeError("there is nothing to grade: --ignore covers every source file")
