"""Telling which of today's solutions or cases is which of the baseline's, though some were renamed."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple


class Identity(NamedTuple):
    """What a solution or a case is known by."""

    name: str
    problem: str
    digest: str
    """Empty where it was not recorded."""


_Sign = Callable[[Identity], Hashable]
_BY_NAME: list[_Sign] = [lambda each: (each.name, each.problem)]
_BY_CONTENT: list[_Sign] = [
    lambda each: each.digest and (each.digest, each.problem, each.name),
    lambda each: each.digest and (each.digest, each.problem),
    lambda each: each.digest,
]


def match_cases(today: Sequence[Identity], before: Sequence[Identity]) -> dict[str, str]:
    """Maps today's names to the earlier ones. Content comes first, since a new case may renumber others."""
    return _match(today, before, _BY_CONTENT + _BY_NAME)


def match_solutions(today: Sequence[Identity], before: Sequence[Identity]) -> dict[str, str]:
    """Maps today's names to the earlier ones. A solution whose name is still there was not renamed."""
    kept = {each.name for each in today} & {each.name for each in before}

    def content(each: Identity) -> Hashable:
        return each.digest and (each.digest, each.name if each.name in kept else None)

    def content_and_problem(each: Identity) -> Hashable:
        return content(each) and (content(each), each.problem)

    return _match(today, before, [*_BY_NAME, content_and_problem, content])


def _match(today: Sequence[Identity], before: Sequence[Identity], signs: list[_Sign]) -> dict[str, str]:
    """Tries each sign in turn. No earlier one is used twice, so a copy counts as new."""
    earlier_names: dict[str, str] = {}
    for sign in signs:
        taken = set(earlier_names.values())
        waiting: dict[Hashable, deque[str]] = defaultdict(deque)
        for each in before:
            if each.name not in taken and sign(each):
                waiting[sign(each)].append(each.name)
        for each in today:
            if each.name not in earlier_names and (names := waiting.get(sign(each))):
                earlier_names[each.name] = names.popleft()
    return earlier_names
