"""From hand-ins to people: joining what is one student's, and finding each on the roster.

Hand-ins are joined only by an id that holds across exports, or through a roster. A name that two exports
share, with nothing to show whether it is one person's, is reported as ambiguous.
"""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from judge.classroom.layout import ask_for_layout
from judge.classroom.roster import Person, Roster, time_in
from judge.classroom.submission_names import fold
from judge.files.names import natural_key
from judge.model.students import Account, Student

_LONGEST_FILE_NAME = 60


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


def enrol(hand_ins: Sequence[Student], rosters: Sequence[Roster], problems: Mapping[str, str]) -> Enrolment:
    """`problems` gives the problem of each solution."""
    index = _Index(rosters, [account for each in hand_ins for account in each.accounts])
    groups = _Groups()
    members: list[tuple[Student, list[_Entry]]] = []
    for student in hand_ins:
        entries = [entry for account in student.accounts for entry in index.find(account)]
        members.append((_with_times(student, entries), entries))
    listed = {(entry.roster, entry.person.id) for _, entries in members for entry in entries}
    for roster in rosters:
        for person in roster.people:
            if (roster, person.id) not in listed:
                account = Account(person.name, person.id, roster.site, str(roster.path))
                members.append((Student(person.name, person.id, (account,)), [_Entry(roster, person)]))
    keys = [[*map(index.key, entries), *map(_key, student.accounts)] for student, entries in members]
    for own in keys:
        groups.join(own)
    joined = defaultdict(list)
    for own, member in zip(keys, members, strict=True):
        joined[groups.leader(own[0])].append(member)
    students = [_joined([student for student, _ in group]) for group in joined.values()]
    found = [[entry for _, entries in group for entry in entries] for group in joined.values()]
    unlisted = {position for position, entries in enumerate(found) if not entries}
    ambiguity = _same_names(students, unlisted) or _same_folders(hand_ins, problems)
    for position, entries in enumerate(found):
        if len({index.key(entry) for entry in entries}) == 1:
            students[position] = students[position]._replace(id=entries[0].person.id)
    students = _with_unique_names(students)
    by_line: dict[int, str] = {}
    for student, entries in zip(students, found, strict=True):
        by_line |= {entry.person.row.line: student.name for entry in entries if entry.roster is rosters[0]}
    not_on_roster = [students[position].name for position in sorted(unlisted)] if rosters else []
    return Enrolment(
        sorted(students, key=lambda each: natural_key(each.name)), by_line, not_on_roster, ambiguity
    )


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


def _are_different(one: Account, other: Account) -> bool:
    """Tells whether a site has shown them to be two people."""
    is_comparable = one.site == "canvas" or (one.site == "moodle" and one.export == other.export)
    return is_comparable and one.site == other.site and one.id != other.id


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
        numbers = defaultdict(set)
        self._spellings: dict[str, set[str]] = defaultdict(set)
        for account in accounts:
            spelling = account.id or account.name
            self._spellings[alias_key(spelling)].add(spelling)
            if account.site in ("moodle", "canvas"):
                export = account.export if account.site == "moodle" else ""
                numbers[alias_key(account.name), export].add(account.id)
        self._namesakes = {name for (name, _), ids in numbers.items() if len(ids) > 1}

    def key(self, entry: _Entry) -> Hashable:
        """The e-mail address joins the worksheets of two assignments."""
        person = entry.person
        if person.email and self._emails[entry.roster, person.email] == 1:
            return "email", person.email
        return "roster", entry.roster.site, person.id

    def find(self, account: Account) -> list[_Entry]:
        name = alias_key(account.name)
        repository = os.path.basename(os.path.abspath(account.export)).partition("-submissions")[0]
        team = self._teams.get(alias_key(f"{repository}-{name}") if account.site == "github" else name)
        if team and account.site != "canvas":
            return team
        if account.site in ("moodle", "canvas"):
            entries = self._ids.get((account.site, account.id), [])
            if len(entries) > 1:
                entries = [entry for entry in entries if alias_key(entry.person.name) == name] or entries
            if entries:
                return self._one_person(entries)
            # A site's own sheet goes by its ids alone, and they mean nothing in another site's.
            entries = [each for each in self._aliases.get(alias_key(account.id), ()) if not each.roster.site]
            if not entries and name not in self._namesakes:
                entries = [each for each in self._aliases.get(name, ()) if each.roster.site != account.site]
            return self._one_person(entries)
        spelling = account.id or account.name
        entries = self._aliases.get(alias_key(spelling), [])
        exact = [entry for entry in entries if entry.person.id == spelling]
        # The folders `s-1` and `S_1` are two students, however alike they look to a roster.
        return self._one_person(exact if exact or len(self._spellings[alias_key(spelling)]) > 1 else entries)

    def _one_person(self, entries: list[_Entry]) -> list[_Entry]:
        return entries if len(set(map(self.key, entries))) == 1 else []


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


def _same_names(students: list[Student], unlisted: set[int]) -> str:
    by_name = defaultdict(list)
    for position, student in enumerate(students):
        if student.attempts or student.unused:
            by_name[unicodedata.normalize("NFC", student.name)].append(position)
    for name, positions in by_name.items():
        # Under blind marking everyone has one name, so only one of each export is compared.
        examples = {(students[at].accounts[0].site, students[at].accounts[0].export): at for at in positions}
        for position in unlisted.intersection(positions):
            for other in set(examples.values()) - {position}:
                one, two = students[position].accounts[0], students[other].accounts[0]
                if not _are_different(one, two):
                    return _ask_about(name, one, two)
    return ""


def _ask_about(name: str, one: Account, two: Account) -> str:
    places = " and in ".join(sorted([one.export or ".", two.export or "."]))
    fault = f"{name} is in {places}, and may be one student or two"
    if one.site == two.site == "moodle":
        fault += (
            ", since Moodle numbers each assignment anew. Give each export's worksheet with --roster, or else"
        )
        readings = {
            "{student}_*_assignsubmission_*": "no two students have one name",
            "{student}_assignsubmission_*": "each number is another student",
        }
        return ask_for_layout(fault, readings).replace("else. Say", "else say")
    readings = {"{student}_*_*_*\n{student}": "no two students have one name"}
    return ask_for_layout(f"{fault}. A --roster would tell", readings)


def _same_folders(hand_ins: Sequence[Student], problems: Mapping[str, str]) -> str:
    """Two downloads of one problem may be two sections, which each have an s01."""
    seen: dict[tuple[str, str], Account] = {}
    for student in hand_ins:
        account = student.accounts[0]
        for attempt in student.attempts if not student.id and account.export else ():
            other = seen.setdefault((account.name, problems.get(attempt.solution, "")), account)
            if other.export != account.export:
                fault = f"{account.name} answers one problem in both {other.export} and {account.export}"
                advice = "If they are two students, grade the two apart"
                return ask_for_layout(f"{fault}. {advice}", {"{student}": "they are one student"})
    return ""


def _with_unique_names(students: list[Student]) -> list[Student]:
    counts = Counter(student.name for student in students)
    names: set[str] = set()
    file_names: set[str] = set()
    named = {}
    for position, student in sorted(enumerate(students), key=lambda pair: (pair[1].name, pair[1].id)):
        name = student.name
        if counts[name] > 1 and student.id:
            name = f"{name} ({student.id})"
        name = free_name(name, names, str)
        file_name = free_name(safe_file_name(name), file_names)
        named[position] = student._replace(name=name, feedback_name=_feedback_name(student, file_name))
    return [named[position] for position in range(len(students))]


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
