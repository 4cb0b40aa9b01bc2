"""From hand-ins to people: joining what is one student's, and finding each on the roster.

Hand-ins are joined only by an id that holds across exports, or through a roster. A name that two exports
share, with nothing to show whether it is one person's, is reported as ambiguous.
"""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from judge.classroom.layout import ask_for_layout
from judge.classroom.roster import Person, Roster, time_in
from judge.classroom.submission_names import fold
from judge.files.names import natural_key
from judge.model.students import Account, Student

_LONGEST_FILE_NAME = 60
_NUMBERED_SITES = ("moodle", "canvas")


class Enrolment(NamedTuple):
    students: list[Student]
    by_line: dict[int, str]
    """The student of each line of the first roster."""
    not_on_roster: list[str]
    ambiguity: str


class _Entry(NamedTuple):
    """A person on one of the rosters."""

    roster: Roster
    person: Person


class _Listed(NamedTuple):
    """A student, with the rosters' entries that their work counts for."""

    student: Student
    entries: list[_Entry]


def enrol(hand_ins: Sequence[Student], rosters: Sequence[Roster], problems: Mapping[str, str]) -> Enrolment:
    """`problems` gives the problem of each solution."""
    index = _Index(rosters, [account for each in hand_ins for account in each.accounts])
    parts = []
    for student in hand_ins:
        entries = [entry for account in student.accounts for entry in index.find(account)]
        parts.append(_Listed(_with_times(student, entries), entries))
    people = _join([*parts, *_absentees(rosters, parts)], index)
    ambiguity = _same_names(people) or _same_folders(hand_ins, problems)
    people = _with_unique_names(people)
    by_line = {}
    for student, entries in people:
        for roster, person in entries:
            if roster is rosters[0]:
                by_line[person.row.line] = student.name
    students = sorted((each.student for each in people), key=lambda student: natural_key(student.name))
    not_on_roster = [student.name for student, entries in people if rosters and not entries]
    return Enrolment(students, by_line, not_on_roster, ambiguity)


def _absentees(rosters: Sequence[Roster], parts: list[_Listed]) -> Iterator[_Listed]:
    present = {(roster, person.id) for part in parts for roster, person in part.entries}
    for roster in rosters:
        for person in roster.people:
            if (roster, person.id) not in present:
                account = Account(person.name, person.id, roster.site, str(roster.path))
                yield _Listed(Student(person.name, person.id, (account,)), [_Entry(roster, person)])


def _join(parts: list[_Listed], index: "_Index") -> list[_Listed]:
    """Parts that share an account or a person on a roster are one student's."""
    groups = _Groups()
    for student, entries in parts:
        groups.join([*map(index.key, entries), *map(_key, student.accounts)])
    by_leader = defaultdict(list)
    for part in parts:
        by_leader[groups.leader(_key(part.student.accounts[0]))].append(part)
    people = []
    for own in by_leader.values():
        student = _joined([part.student for part in own])
        entries = [entry for part in own for entry in part.entries]
        if index.is_one_person(entries):
            student = student._replace(id=entries[0].person.id)
        people.append(_Listed(student, entries))
    return people


def _key(account: Account) -> Hashable:
    name = unicodedata.normalize("NFC", account.name)
    if account.site == "moodle":
        return "moodle", name, account.id
    if account.site == "canvas":
        return "canvas", account.id
    return unicodedata.normalize("NFC", account.id) or name


def alias_key(text: str) -> str:
    """A spreadsheet drops the zeros that lead a number."""
    text = fold(unicodedata.normalize("NFC", text))
    return text.lstrip("0") if text.isdecimal() else text


def _scope(account: Account) -> str:
    """Canvas's numbers hold in every export, and Moodle's only in their own."""
    return account.export if account.site == "moodle" else ""


def _are_different(one: Account, other: Account) -> bool:
    """Tells whether a site has shown them to be two people."""
    is_comparable = one.site in _NUMBERED_SITES and one.site == other.site and _scope(one) == _scope(other)
    return is_comparable and one.id != other.id


class _Index:
    def __init__(self, rosters: Sequence[Roster], accounts: Iterable[Account]) -> None:
        self._ids: dict[tuple[str, str], list[_Entry]] = defaultdict(list)
        self._aliases: dict[str, list[_Entry]] = defaultdict(list)
        self._teams: dict[str, list[_Entry]] = defaultdict(list)
        self._emails = Counter((roster, person.email) for roster in rosters for person in roster.people)
        for roster in rosters:
            for person in roster.people:
                entry = _Entry(roster, person)
                self._ids[roster.site, person.id].append(entry)
                for alias in set(map(alias_key, person.aliases)):
                    self._aliases[alias].append(entry)
                for team in set(map(alias_key, person.teams)):
                    self._teams[team].append(entry)
        self._numbers: dict[tuple[str, str], set[str]] = defaultdict(set)
        """The numbers that a site gives to each name, in each scope."""
        self._spellings: dict[str, set[str]] = defaultdict(set)
        for account in accounts:
            spelling = account.id or account.name
            self._spellings[alias_key(spelling)].add(spelling)
            if account.site in _NUMBERED_SITES:
                self._numbers[alias_key(account.name), _scope(account)].add(account.id)

    def key(self, entry: _Entry) -> Hashable:
        """The e-mail address joins the worksheets of two assignments."""
        person = entry.person
        if person.email and self._emails[entry.roster, person.email] == 1:
            return "email", person.email
        return "roster", entry.roster.site, person.id

    def find(self, account: Account) -> list[_Entry]:
        """Gives the members of a team, or one person's entries. Where two people fit, it gives neither."""
        if team := self._team(account):
            return team
        if account.site in _NUMBERED_SITES:
            return self._one_person(self._in_own_sheet(account) or self._in_other_sheet(account))
        spelling = account.id or account.name
        entries = self._aliases.get(alias_key(spelling), [])
        exact = [entry for entry in entries if entry.person.id == spelling]
        # The folders `s-1` and `S_1` are two students, however alike they look to a roster.
        if exact or len(self._spellings[alias_key(spelling)]) > 1:
            entries = exact
        return self._one_person(entries)

    def _team(self, account: Account) -> list[_Entry]:
        if account.site == "canvas":
            return []
        name = account.name
        if account.site == "github":
            slug = os.path.basename(os.path.abspath(account.export)).partition("-submissions")[0]
            name = f"{slug}-{name}"
        members = self._teams.get(alias_key(name), [])
        # The teams `A-1` and `a 1` are two, however alike they look.
        return [entry for entry in members if name in entry.person.teams] or members

    def _in_own_sheet(self, account: Account) -> list[_Entry]:
        """A site's own sheet goes by its ids. Where two of them have the number, the name decides."""
        entries = self._ids.get((account.site, account.id), [])
        named = [entry for entry in entries if alias_key(entry.person.name) == alias_key(account.name)]
        return named or entries

    def _in_other_sheet(self, account: Account) -> list[_Entry]:
        """The teacher's own list may hold the site's numbers, or others that merely look like them."""
        name = alias_key(account.name)
        numbered = [each for each in self._aliases.get(alias_key(account.id), ()) if not each.roster.site]
        named = [each for each in self._aliases.get(name, ()) if each.roster.site != account.site]
        if not numbered:
            return [] if len(self._numbers[name, _scope(account)]) > 1 else named
        if named:
            return [entry for entry in numbered if entry in named]
        return [entry for entry in numbered if not self._is_named_in_export(entry.person, account)]

    def _is_named_in_export(self, person: Person, account: Account) -> bool:
        return any(self._numbers[alias_key(alias), _scope(account)] for alias in person.aliases)

    def _one_person(self, entries: list[_Entry]) -> list[_Entry]:
        return entries if self.is_one_person(entries) else []

    def is_one_person(self, entries: list[_Entry]) -> bool:
        return len(set(map(self.key, entries))) == 1


class _Groups:
    """Disjoint sets."""

    def __init__(self) -> None:
        self._parents: dict[Hashable, Hashable] = {}

    def leader(self, key: Hashable) -> Hashable:
        while key in self._parents:
            key = self._parents[key]
        return key

    def join(self, keys: Sequence[Hashable]) -> None:
        first = self.leader(keys[0])
        for key in keys[1:]:
            if (leader := self.leader(key)) != first:
                self._parents[leader] = first


def _with_times(student: Student, entries: list[_Entry]) -> Student:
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


def _joined(parts: list[Student]) -> Student:
    accounts = tuple(dict.fromkeys(account for each in parts for account in each.accounts))
    attempts = sorted(
        {each for part in parts for each in part.attempts}, key=lambda each: natural_key(each.solution)
    )
    unused = tuple(dict.fromkeys(name for each in parts for name in each.unused))
    id = max((each.id for each in parts), key=bool)
    return Student(accounts[0].name, id, accounts, tuple(attempts), unused)


def _same_names(people: list[_Listed]) -> str:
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
            if one != other and not _are_different(one, other):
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


def _with_unique_names(people: list[_Listed]) -> list[_Listed]:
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
        named.append(_Listed(student._replace(name=name, feedback_name=feedback_name), entries))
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
