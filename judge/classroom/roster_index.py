"""Finding an account of an export on the rosters. One that two people fit is not found."""

import os
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from judge.classroom.roster import Person, Roster
from judge.files.names import fold
from judge.model.students import Account

_NUMBERED_SITES = ("moodle", "canvas")


class RosterEntry(NamedTuple):
    """A person on one of the rosters."""

    roster: Roster
    person: Person


def alias_key(text: str) -> str:
    """A spreadsheet drops the zeros that lead a number."""
    text = fold(unicodedata.normalize("NFC", text))
    return text.lstrip("0") if text.isdecimal() else text


def _scope(account: Account) -> str:
    """Canvas's numbers hold in every export, and Moodle's only in their own."""
    return account.export if account.site == "moodle" else ""


def are_different(one: Account, other: Account) -> bool:
    """Tells whether a site has shown them to be two people."""
    is_comparable = one.site in _NUMBERED_SITES and one.site == other.site and _scope(one) == _scope(other)
    return is_comparable and one.id != other.id


class RosterIndex:
    def __init__(self, rosters: Sequence[Roster], accounts: Iterable[Account]) -> None:
        self._ids: dict[tuple[str, str], list[RosterEntry]] = defaultdict(list)
        self._aliases: dict[str, list[RosterEntry]] = defaultdict(list)
        self._teams: dict[str, list[RosterEntry]] = defaultdict(list)
        self._emails = Counter((roster, person.email) for roster in rosters for person in roster.people)
        for roster in rosters:
            for person in roster.people:
                entry = RosterEntry(roster, person)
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

    def key(self, entry: RosterEntry) -> Hashable:
        """The e-mail address joins the worksheets of two assignments."""
        person = entry.person
        if person.email and self._emails[entry.roster, person.email] == 1:
            return "email", person.email
        return "roster", entry.roster.site, person.id

    def find(self, account: Account) -> list[RosterEntry]:
        """Gives the members of a team, or one person's entries. Where two people fit, it gives neither."""
        if team := self._team(account):
            return team
        if account.site in _NUMBERED_SITES:
            entries = self._in_own_sheet(account) or self._in_other_sheet(account)
        else:
            spelling = account.id or account.name
            entries = self._aliases.get(alias_key(spelling), [])
            exact = [entry for entry in entries if entry.person.id == spelling]
            # The folders `s-1` and `S_1` are two students, however alike they look to a roster.
            if exact or len(self._spellings[alias_key(spelling)]) > 1:
                entries = exact
        return entries if self.is_one_person(entries) else []

    def _team(self, account: Account) -> list[RosterEntry]:
        if account.site == "canvas":
            return []
        name = account.name
        if account.site == "github":
            slug = os.path.basename(os.path.abspath(account.export)).partition("-submissions")[0]
            name = f"{slug}-{name}"
        members = self._teams.get(alias_key(name), [])
        # The teams `A-1` and `a 1` are two, however alike they look.
        return [entry for entry in members if name in entry.person.teams] or members

    def _in_own_sheet(self, account: Account) -> list[RosterEntry]:
        """A site's own sheet goes by its ids. Where two of them have the number, the name decides."""
        entries = self._ids.get((account.site, account.id), [])
        named = [entry for entry in entries if alias_key(entry.person.name) == alias_key(account.name)]
        return named or entries

    def _in_other_sheet(self, account: Account) -> list[RosterEntry]:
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

    def is_one_person(self, entries: list[RosterEntry]) -> bool:
        return len(set(map(self.key, entries))) == 1
