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


def match_cases(today: Sequence[Identity], before: Sequence[Identity]) -> dict[str, str]:
    """Content comes first, since a new case may renumber others."""
    return _match(today, before, [lambda each: each.digest and each, lambda each: each.digest, _name])


def match_solutions(today: Sequence[Identity], before: Sequence[Identity]) -> dict[str, str]:
    """A solution whose name is still there was not renamed."""
    kept = {each.name for each in today} & {each.name for each in before}

    def content(each: Identity) -> Hashable:
        return each.digest and (each.digest, each.name if each.name in kept else None)

    return _match(
        today, before, [_name, lambda each: content(each) and (content(each), each.problem), content]
    )


def _name(each: Identity) -> Hashable:
    return each.name, each.problem


def _match(today: Sequence[Identity], before: Sequence[Identity], signs: list[_Sign]) -> dict[str, str]:
    """Maps the earlier names to today's, by each sign in turn. None is used twice, so a copy is new."""
    new_names: dict[str, str] = {}
    for sign in signs:
        taken = set(new_names.values())
        waiting: dict[Hashable, deque[str]] = defaultdict(deque)
        for each in before:
            if each.name not in new_names and sign(each):
                waiting[sign(each)].append(each.name)
        for each in today:
            if each.name not in taken and (old_names := waiting.get(sign(each))):
                new_names[old_names.popleft()] = each.name
    return new_names
