"""From hand-ins to people: joining what is one student's, and finding each on the roster.

Hand-ins are joined only by an id that holds across exports, or through a roster. A name that two exports
share, with nothing to show whether it is one person's, is reported as ambiguous.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from judge.classroom.layout import ask_for_layout
from judge.classroom.roster import Roster, time_in
from judge.classroom.roster_index import RosterEntry, RosterIndex, are_different
from judge.files.names import natural_key
from judge.model.students import Account, Student

_LONGEST_FILE_NAME = 60


class Enrolled(NamedTuple):
    """A student, with the rosters' entries that their work counts for."""

    student: Student
    entries: list[RosterEntry]


def enrol(
    hand_ins: Sequence[Student], rosters: Sequence[Roster], problems: Mapping[str, str]
) -> tuple[list[Enrolled], str]:
    """`problems` gives the problem of each solution. This returns the students, and any ambiguity."""
    index = RosterIndex(rosters, [account for each in hand_ins for account in each.accounts])
    parts = []
    for student in hand_ins:
        entries = [entry for account in student.accounts for entry in index.find(account)]
        parts.append(Enrolled(_with_times(student, entries), entries))
    present = {(roster, person.id) for part in parts for roster, person in part.entries}
    for roster in rosters:
        for person in roster.people:
            if (roster, person.id) not in present:
                account = Account(person.name, person.id, roster.site, str(roster.path))
                absentee = Student(person.name, person.id, (account,))
                parts.append(Enrolled(absentee, [RosterEntry(roster, person)]))
    people = [_joined(own, index) for own in _by_person(parts, index)]
    return _with_unique_names(people), _same_names(people) or _same_folders(hand_ins, problems)


def _by_person(parts: list[Enrolled], index: RosterIndex) -> Iterable[list[Enrolled]]:
    """Parts that share an account or a person on a roster are one student's. Their keys are disjoint sets."""
    parents: dict[Hashable, Hashable] = {}

    def leader(key: Hashable) -> Hashable:
        while key in parents:
            key = parents[key]
        return key

    for student, entries in parts:
        keys = [*map(index.key, entries), *map(_key, student.accounts)]
        first, *others = dict.fromkeys(map(leader, keys))
        parents.update(dict.fromkeys(others, first))
    by_leader = defaultdict(list)
    for part in parts:
        by_leader[leader(_key(part.student.accounts[0]))].append(part)
    return by_leader.values()


def _key(account: Account) -> Hashable:
    name = unicodedata.normalize("NFC", account.name)
    if account.site == "moodle":
        return "moodle", name, account.id
    if account.site == "canvas":
        return "canvas", account.id
    return unicodedata.normalize("NFC", account.id) or name


def _with_times(student: Student, entries: list[RosterEntry]) -> Student:
    """Moodle's worksheet and Classroom's grades say when their own export's work came."""
    exports = {account.export for account in student.accounts if account.export}
    if len(exports) > 1 or len({entry.roster for entry in entries}) != 1:
        return student
    person = entries[0].person
    attempts = student.attempts
    # Where there is an extension, only Moodle knows the student's own deadline.
    if "extension" not in person.status.lower() and (time := time_in(person.time)):
        attempts = tuple(attempt._replace(time=time.isoformat()) for attempt in attempts)
    if late := re.search(r"(?i)(?:(\d+) days? ?)?((?:\d+ (?:hour|min|sec)s? ?)*)\blate\b", person.status):
        days = int(late[1] or 0) + bool(late[2])
        attempts = tuple(attempt._replace(late=True, days_late=days or None) for attempt in attempts)
    return student._replace(attempts=attempts)


def _joined(parts: list[Enrolled], index: RosterIndex) -> Enrolled:
    students = [part.student for part in parts]
    entries = [entry for part in parts for entry in part.entries]
    accounts = tuple(dict.fromkeys(account for each in students for account in each.accounts))
    attempts = {attempt for each in students for attempt in each.attempts}
    in_order = tuple(sorted(attempts, key=lambda each: natural_key(each.solution)))
    unused = tuple(dict.fromkeys(name for each in students for name in each.unused))
    ids = [entries[0].person.id] if index.is_one_person(entries) else [each.id for each in students]
    return Enrolled(Student(accounts[0].name, max(ids, key=bool), accounts, in_order, unused), entries)


def _same_names(people: list[Enrolled]) -> str:
    by_name = defaultdict(list)
    for each in people:
        if each.student.attempts or each.student.unused:
            by_name[unicodedata.normalize("NFC", each.student.name)].append(each)
    for name, namesakes in by_name.items():
        # Under blind marking everyone has one name, so only one of each export is compared.
        accounts = [each.student.accounts[0] for each in namesakes]
        examples = {(account.site, account.export): account for account in accounts}
        unlisted = [each.student.accounts[0] for each in namesakes if not each.entries]
        for one, other in product(unlisted, examples.values()):
            if one != other and not are_different(one, other):
                return _ask_about(name, one, other)
    return ""


def _ask_about(name: str, one: Account, two: Account) -> str:
    places = " and in ".join(sorted([one.export or ".", two.export or "."]))
    fault = f"{name} is in {places}, and may be one student or two"
    if one.site == two.site == "moodle":
        fault += ", since Moodle numbers each assignment anew. A --roster of each export would tell"
        readings = {
            "{student}_*_assignsubmission_*": "no two students have one name",
            "{student}_assignsubmission_*": "each number is another student",
        }
    else:
        fault += ". A --roster would tell"
        readings = {"{student}_*_*_*\n{student}": "no two students have one name"}
    return ask_for_layout(fault, readings)


def _same_folders(hand_ins: Sequence[Student], problems: Mapping[str, str]) -> str:
    """Two downloads of one problem may be two sections, which each have an s01."""
    seen: dict[tuple[str, str], Account] = {}
    for student in hand_ins:
        account = student.accounts[0]
        if student.id or not account.export:
            continue
        for attempt in student.attempts:
            other = seen.setdefault((account.name, problems.get(attempt.solution, "")), account)
            if other.export != account.export:
                fault = f"{account.name} answers one problem in both {other.export} and {account.export}"
                advice = "If they are two students, grade the two apart"
                return ask_for_layout(f"{fault}. {advice}", {"{student}": "they are one student"})
    return ""


def _with_unique_names(people: list[Enrolled]) -> list[Enrolled]:
    counts = Counter(each.student.name for each in people)
    names: set[str] = set()
    file_names: set[str] = set()
    named = []
    for student, entries in sorted(people, key=lambda each: (each.student.name, each.student.id)):
        name = student.name
        if counts[name] > 1 and student.id:
            name = f"{name} ({student.id})"
        name = free_name(name, names, str)
        feedback_name = _feedback_name(student, free_name(safe_file_name(name), file_names))
        named.append(Enrolled(student._replace(name=name, feedback_name=feedback_name), entries))
    return named


def free_name(name: str, taken: set[str], key: Callable[[str], str] = str.casefold) -> str:
    """Numbers the name if it is taken, and then takes it."""
    free, number = name, 1
    while key(free) in taken:
        number += 1
        free = f"{name}-{number}"
    taken.add(key(free))
    return free


def safe_file_name(name: str) -> str:
    """Keeps letters of any script. The name starts with one, or with a digit, and holds no slash."""
    words = re.findall(r"\w+(?:[ .-]\w+)*", unicodedata.normalize("NFC", name))
    return "-".join(words)[:_LONGEST_FILE_NAME].strip(" .") or "student"


def _feedback_name(student: Student, file_name: str) -> str:
    """The sites go by the first numbers between underscores, so the name may hold no underscore."""
    word = file_name.replace("_", "-")
    for account in student.accounts:
        if account.site == "moodle" and account.id:
            return f"{word}_{account.id}_assignsubmission_file/feedback.html"
        if account.site == "canvas" and account.attachment:
            if account.name.startswith("anon_"):
                word = "anon"
            elif word.isdecimal():
                word = "student"
            return f"{word}_{account.id}_{account.attachment}_feedback.html"
    return f"{file_name}.html"
