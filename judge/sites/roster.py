"""Telling whose sheet a roster is, and finding the accounts of an export on it."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from judge.model.marks import Doubt
from judge.model.students import Account
from judge.sites.names import alias_key
from judge.sites.registry import SITES, site_of
from judge.sites.sheet import Match, Person, Sheet
from judge.sites.table import CsvTable

_UNCLEAR = Doubt(
    "the roster does not settle whose this hand-in is",
    "Give a --roster with the export's ids, or put the work in a folder named for the student's id",
)


class Roster:
    def __init__(self, path: Path) -> None:
        table = CsvTable(path)
        self._likely = next((site.sheet for site in SITES if site.sheet.fits(table)), Sheet)(table)

    def has(self, name: str) -> bool:
        """Tells whether a person has this name or id."""
        return alias_key(name) in self._likely.by_alias

    def sheet_for(self, accounts: Sequence[Account]) -> Sheet:
        """A shape that a teacher's own sheet could have is a site's only if the site's export matches it."""
        sheet = self._likely
        matches = (sheet.find(account) for account in accounts if account.site == sheet.site)
        if sheet.is_certain or any(match and match.people for match in matches):
            return sheet
        return Sheet(sheet.table)


def scope_of(account: Account) -> tuple[str, str]:
    """Two numbers can be compared where this is equal."""
    return account.site, account.export if site_of(account).numbers_each_export else ""


class AccountFinder:
    """Knows all the accounts of a batch, since a name that two of them share shows nothing."""

    def __init__(self, accounts: Sequence[Account]) -> None:
        self._ids: dict[tuple[tuple[str, str], str], set[str]] = defaultdict(set)
        for account in accounts:
            if site_of(account).has_numbers:
                self._ids[scope_of(account), alias_key(account.name)].add(account.id)
            else:
                self._ids[("", ""), alias_key(account.id or account.name)].add(account.id or account.name)

    def find(self, account: Account, sheet: Sheet) -> Match:
        has_namesake = len(self._ids[scope_of(account), alias_key(account.name)]) > 1
        match = sheet.find(account) if account.site == sheet.site else None
        if match is None and site_of(account).has_numbers:
            match = self._by_number_or_name(account, sheet, has_namesake)
        elif match is None:
            match = self._by_spelling(account.id or account.name, sheet)
        if (len(match.people) > 1 and not match.is_team) or (match.doubt and has_namesake):
            return Match(doubt=match.doubt or _UNCLEAR)
        return match

    def _by_spelling(self, spelling: str, sheet: Sheet) -> Match:
        if spelling in sheet.people:
            return Match([sheet.people[spelling]])
        # The folders `s-1` and `S_1` are two students, however alike they look to a roster.
        if len(self._ids[("", ""), alias_key(spelling)]) > 1:
            return Match()
        if people := sheet.by_alias.get(alias_key(spelling)):
            return Match(people)
        members = sheet.by_team.get(spelling, []) if sheet.is_certain else []
        return Match(members, is_team=len(members) > 1)

    def _by_number_or_name(self, account: Account, sheet: Sheet, has_namesake: bool) -> Match:
        """The teacher's own list may hold the site's numbers, or others that merely look like them."""
        numbered = [] if sheet.site else sheet.by_alias.get(alias_key(account.id), [])
        named = sheet.by_alias.get(alias_key(account.name), [])
        if not numbered:
            return Match(doubt=_UNCLEAR) if named and has_namesake else Match(named)
        if named:
            people = [person for person in numbered if person in named]
        else:
            people = [person for person in numbered if not self._is_in_export(person, account)]
        return Match(people, doubt=None if people else _UNCLEAR)

    def _is_in_export(self, person: Person, account: Account) -> bool:
        return any(self._ids[scope_of(account), alias_key(alias)] for alias in person.aliases if alias)
