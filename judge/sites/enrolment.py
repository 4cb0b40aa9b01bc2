"""From hand-ins to people: joining what is one student's, and finding each on the rosters.

Hand-ins are joined only by an id that holds across exports, or through a roster. Whatever that leaves
open is a doubt for those students alone.
"""

import os
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple

from judge.files.names import natural_key
from judge.model.marks import Doubt
from judge.model.students import Account, Attempt, Student
from judge.sites.names import alias_key, free_name, safe_file_name
from judge.sites.registry import site_of
from judge.sites.roster import AccountFinder, Roster, scope_of
from judge.sites.sheet import Person, Sheet
from judge.sites.site import layout_lines

_TWO_ROWS = Doubt("the rosters have two people whose hand-in this may be", "Grade each with one --roster")


class RosterEntry(NamedTuple):
    sheet: Sheet
    person: Person

    @property
    def key(self) -> Hashable:
        """It is the same for one person on two rosters, which their e-mail address joins."""
        email = self.person.email
        if email and self.sheet.emails[email] == 1:
            return "email", email
        return "id", self.sheet.site, self.person.id


class Enrolled(NamedTuple):
    """A student, with the rosters' entries that their work counts for."""

    student: Student
    entries: list[RosterEntry]


def enrol(
    hand_ins: Sequence[Student], rosters: Sequence[Roster], problems: Mapping[str, str]
) -> list[Enrolled]:
    """`problems` gives the problem of each solution. Each person on a roster comes back once."""
    accounts = [account for each in hand_ins for account in each.accounts]
    finder = AccountFinder(accounts)
    sheets = [roster.sheet_for(accounts) for roster in rosters]
    doubts = _doubts_on_twins(hand_ins, problems) | _doubts_on_spellings(hand_ins, problems)
    parts = []
    for each in hand_ins:
        parts += _parts(each._replace(doubt=each.doubt or doubts.get(each.accounts[0].name)), finder, sheets)
    present = {(entry.sheet, entry.person.id) for part in parts for entry in part.entries}
    for sheet in sheets:
        reason = sheet.why_absent(accounts)
        for id, person in sheet.people.items():
            if (sheet, id) not in present:
                parts.append(Enrolled(Student(person.name, id, reason=reason), [RosterEntry(sheet, person)]))
    return _with_names(_with_namesakes([_joined(own) for own in _by_person(parts)]))


def notes_on_rosters(people: Sequence[Enrolled], is_regrade: bool) -> list[str]:
    sheets = dict.fromkeys(entry.sheet for each in people for entry in each.entries)
    return [note for sheet in sheets for note in sheet.notes(is_regrade)]


def _parts(hand_in: Student, finder: AccountFinder, sheets: Sequence[Sheet]) -> list[Enrolled]:
    """Gives the hand-in with its entries, or a copy of it for each member of its team."""
    found = [(each, sheet, finder.find(each, sheet)) for each in hand_in.accounts for sheet in sheets]
    sure = [(account, sheet, match) for account, sheet, match in found if match.people and not match.doubt]
    doubt = None if sure else next((match.doubt for _, _, match in found if match.doubt), None)
    keys = defaultdict(set)
    for account, sheet, match in sure:
        keys[account, sheet.site].add(frozenset(RosterEntry(sheet, person).key for person in match.people))
    if any(len(readings) > 1 for readings in keys.values()):
        doubt = _TWO_ROWS
    hand_in = hand_in._replace(doubt=hand_in.doubt or doubt)
    # Each member of a team has a part, since one of them may have an extension.
    parts: dict[Hashable, Enrolled] = {}
    for account, sheet, match in [each for each in sure if each[2].is_team] or sure or found:
        for person in match.people:
            entry = RosterEntry(sheet, person)
            key = entry.key if match.is_team else None
            student, own = parts.get(key, (hand_in, []))
            if match.is_team:
                accounts = (*student.accounts, account._replace(is_team=True))
                student = student._replace(name=person.name, id=person.id, accounts=accounts)
            if account.site and account.site == sheet.site:
                attempts = tuple(_timed(each, account, entry) for each in student.attempts)
                student = student._replace(attempts=attempts)
            parts[key] = Enrolled(student, [*own, entry])
    return list(parts.values()) or [Enrolled(hand_in, [])]


def _timed(attempt: Attempt, account: Account, entry: RosterEntry) -> Attempt:
    """A sheet knows only of the work that came through its site."""
    is_exported = PurePath(os.path.abspath(attempt.solution)).is_relative_to(os.path.abspath(account.export))
    return entry.sheet.with_time(attempt, entry.person, account) if is_exported else attempt


def _is_member(student: Student) -> bool:
    return any(account.is_team for account in student.accounts)


def _by_person(parts: list[Enrolled]) -> Iterable[list[Enrolled]]:
    """Parts that share an account of their own, or a person on a roster, are one student's."""
    parents: dict[Hashable, Hashable] = {}

    def leader(key: Hashable) -> Hashable:
        while key in parents:
            key = parents[key]
        return key

    firsts = []
    for student, entries in parts:
        keys = [entry.key for entry in entries]
        if not _is_member(student):
            keys += map(_key, student.accounts)
        first, *others = dict.fromkeys(map(leader, keys or [(student.name, student.id)]))
        parents.update(dict.fromkeys(others, first))
        firsts.append(first)
    by_leader = defaultdict(list)
    for first, part in zip(firsts, parts, strict=True):
        by_leader[leader(first)].append(part)
    return by_leader.values()


def _key(account: Account) -> Hashable:
    site, name = site_of(account), unicodedata.normalize("NFC", account.name)
    if site.has_numbers:
        return site.name, account.id, name if site.numbers_each_export else ""
    return unicodedata.normalize("NFC", account.id) or name


def _joined(parts: list[Enrolled]) -> Enrolled:
    students = [part.student for part in parts]
    entries = list({(each.sheet, each.person.id): each for part in parts for each in part.entries}.values())
    accounts = tuple(dict.fromkeys(account for each in students for account in each.accounts))
    attempts = {each.solution: each for student in students for each in student.attempts}
    in_order = tuple(attempts[solution] for solution in sorted(attempts, key=natural_key))
    unused = tuple(dict.fromkeys(name for each in students for name in each.unused))
    doubt = next((each.doubt for each in students if each.doubt), None)
    if len({entry.sheet for entry in entries}) < len(entries):
        doubt = doubt or _TWO_ROWS
    id = entries[0].person.id if entries else max((each.id for each in students), key=bool)
    accounts = accounts or tuple(map(_account_of, entries))
    name = students[0].name if _is_member(students[0]) else accounts[0].name
    student = Student(name, id, accounts, in_order, unused, reason=students[0].reason, doubt=doubt)
    return Enrolled(student, entries)


def _account_of(entry: RosterEntry) -> Account:
    return Account(entry.person.name, entry.person.id, entry.sheet.site, str(entry.sheet.table.path))


def _doubts_on_twins(hand_ins: Sequence[Student], problems: Mapping[str, str]) -> dict[str, Doubt]:
    """Two downloads of one problem may be two sections, which each have an s01."""
    exports = defaultdict(set)
    for student in hand_ins:
        account = student.accounts[0]
        if account.export and not student.id:
            for attempt in student.attempts:
                exports[account.name, problems.get(attempt.solution)].add(account.export)
    doubts = {}
    for (name, _), places in exports.items():
        if len(places) > 1:
            fault = f"{name} is in {' and in '.join(sorted(places))}. If they are two, grade the two apart"
            advice = f"{fault}. {layout_lines({'{student}': 'they are one student'})}"
            doubts[name] = Doubt("two folders of this name answer one problem", advice)
    return doubts


def _doubts_on_spellings(hand_ins: Sequence[Student], problems: Mapping[str, str]) -> dict[str, Doubt]:
    """`hw1/s02` and `hw2/S02` may be one student, who would otherwise lack a problem twice."""
    answered: dict[str, dict[str, set[str | None]]] = defaultdict(lambda: defaultdict(set))
    for student in hand_ins:
        if len(student.accounts) == 1 and not student.accounts[0].site:
            own = answered[alias_key(student.name)][student.accounts[0].name]
            own.update(problems.get(attempt.solution) for attempt in student.attempts)
    doubts: dict[str, Doubt] = {}
    for spellings in answered.values():
        if len(spellings) > 1 and not set.intersection(*spellings.values()):
            advice = f"Rename {' and '.join(sorted(spellings))} so that they are the same, or differ more"
            doubts |= dict.fromkeys(spellings, Doubt("this name is also written in another way", advice))
    return doubts


def _with_namesakes(people: list[Enrolled]) -> list[Enrolled]:
    """One name under numbers that cannot be compared may be one student or two, unless a roster has both."""
    exports: dict[str, dict[tuple[str, str], str]] = defaultdict(dict)
    unlisted = set()
    for student, entries in people:
        if student.attempts or student.unused:
            name, account = unicodedata.normalize("NFC", student.name), student.accounts[0]
            exports[name][scope_of(account)] = account.export or "."
            unlisted |= set() if entries else {name}
    checked = []
    for student, entries in people:
        name = unicodedata.normalize("NFC", student.name)
        if name in unlisted and len(exports[name]) > 1 and not student.doubt:
            places = " and in ".join(sorted(exports[name].values()))
            fault = f"{name} is in {places}. A --roster of each export would tell"
            lines = layout_lines({"{student}_*_*_*\n{student}": "no two students have one name"})
            doubt = Doubt("this name may be one student's or two", f"{fault}. {lines}")
            student = student._replace(doubt=doubt)
        checked.append(Enrolled(student, entries))
    return checked


def _with_names(people: list[Enrolled]) -> list[Enrolled]:
    """Gives each student a name of their own, and one for their feedback."""
    counts = Counter(each.student.name for each in people)
    # Where teams hand in, a site would take a person's number for a team's.
    team_sheets = {entry.sheet for each in people if _is_member(each.student) for entry in each.entries}
    names: set[str] = set()
    file_names: set[str] = set()
    shared: dict[tuple[Account, ...], str] = {}
    named = []
    for student, entries in sorted(people, key=lambda each: (each.student.name, each.student.id)):
        name = f"{student.name} ({student.id})" if counts[student.name] > 1 and student.id else student.name
        name = free_name(name, names, str)
        teams = [account._replace(is_team=False) for account in student.accounts if account.is_team]
        own = [each for each in student.accounts if each._replace(is_team=False) not in teams]
        if teams and len(student.accounts) == 2:
            if student.accounts not in shared:
                shared[student.accounts] = _feedback_name(teams[0].name, teams, file_names)
            feedback_name = shared[student.accounts]
        else:
            own += [_account_of(entry) for entry in entries]
            paths = {str(entry.sheet.table.path) for entry in entries if entry.sheet in team_sheets}
            own = [each for each in own if each.export not in paths]
            feedback_name = _feedback_name(name, own, file_names)
        named.append(Enrolled(student._replace(name=name, feedback_name=feedback_name), entries))
    return named


def _feedback_name(name: str, accounts: Sequence[Account], taken: set[str]) -> str:
    file_name = free_name(safe_file_name(name), taken)
    routed = (site_of(account).feedback_name(account, file_name.replace("_", "-")) for account in accounts)
    return next(filter(None, routed), f"{file_name}.html")
