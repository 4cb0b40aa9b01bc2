"""Valid inputs that the problem does not have yet, in an order that depends only on the seed.

Most are small, and those that together have every feature come first. Later, every eighth is large.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count, islice
from typing import NamedTuple

from judge.authoring.cases.groups import Places, named_groups
from judge.authoring.cases.new_cases import cases_by_input
from judge.authoring.context import Context
from judge.authoring.harden.clock import Clock
from judge.authoring.harden.features import answer_features, details, most_varied
from judge.authoring.random_inputs import digest, random_input, random_recipe
from judge.authoring.validity import passes_validators
from judge.files.cleaning import read_clean
from judge.model.description import InputDescription, InvalidInput
from judge.model.limits import MIB
from judge.running.worker import Worker

_SURVEYED, _LEADING = 400, 60
_FIRST_LARGE, _LARGE_EVERY = 24, 8
_LARGE_SIZES = (100, 50, 75, 100, 100)
_SMALL_SIZES = 30
_MOST_BYTES = 24 * MIB
"""Once so much has been drawn, only small inputs follow."""
_MOST_FRUITLESS = 200
"""After so many draws in a row that are invalid or not new, there is taken to be nothing left."""


class Candidate(NamedTuple):
    data: bytes
    features: frozenset[str]
    group: str | None


class Candidates:
    def __init__(self, context: Context, seed: int, places: Places) -> None:
        self.waiting: deque[Candidate] = deque()
        self._worker = context.pool.worker
        self._problem = problem = context.problem
        self._places = places
        self._seen = set(cases_by_input(problem))
        self._fruitless = self._drawn_bytes = 0
        self._group_bounds = problem.description.group_bounds() if problem.description else {}
        self._draws = self._draw(seed)

    def fill(self, wanted: int, clock: Clock) -> None:
        while len(self.waiting) < wanted and self._fruitless < _MOST_FRUITLESS and not clock.is_up():
            data = next(self._draws)
            self._fruitless += 1
            if data is not None and digest(data) not in self._seen:
                self._seen.add(digest(data))
                if candidate := self.checked(self._worker, data):
                    self.waiting.append(candidate)
                    self._fruitless = 0

    def checked(self, worker: Worker, data: bytes) -> Candidate | None:
        """Return None for an input that a validator refuses, or that is beyond the limits of every group."""
        if not passes_validators(worker, self._problem, data):
            return None
        group = self._places.group_for(data)
        if self._places.series_of and not group:
            return None
        return Candidate(data, self._features(data, [group] if group else []), group)

    def covered(self) -> frozenset[str]:
        """Return the features of the cases that the problem has."""
        groups: dict[str, list[str]] = {}
        for group in named_groups(self._problem):
            for slot in group.slots():
                groups.setdefault(slot.case, []).append(group.name)
        features: set[str] = set()
        for case in self._problem.cases:
            data, answer = read_clean(case.input), read_clean(case.answer) if case.answer else None
            features |= answer_features(answer) | details(data, answer)
            with suppress(InvalidInput):
                features |= self._features(data, groups.get(case.name, []))
        return frozenset(features)

    def _features(self, data: bytes, groups: list[str]) -> frozenset[str]:
        if not (description := self._problem.description):
            return frozenset()
        features = description.features(data)
        for group in self._group_bounds.keys() & groups:
            reached = description.for_groups([group]).bounds_reached(data)
            features.update(f"{bound} in {group}" for bound in reached & set(self._group_bounds[group]))
        return frozenset(features)

    def _draw(self, seed: int) -> Iterator[bytes | None]:
        """The generator and the description take turns. So do the description's groups."""
        problem, whole = self._problem, self._problem.description
        descriptions = [whole, *(whole.for_groups([group]) for group in self._group_bounds)] if whole else []
        small = [_most_varied_first(description, seed) for description in descriptions]
        turns = count()
        for number in count():
            lap, place = divmod(number, _LARGE_EVERY)
            is_large = place == 0 and number >= _FIRST_LARGE and self._drawn_bytes < _MOST_BYTES
            size = _LARGE_SIZES[lap % len(_LARGE_SIZES)] if is_large else 1 + number % _SMALL_SIZES
            recipe, data = random_recipe(problem, seed + number + lap, size), None
            if recipe.generator:
                data = random_input(self._worker, problem, recipe)
            elif is_large:
                data = descriptions[lap // len(_LARGE_SIZES) % len(descriptions)].generate(recipe.seed, size)
            else:
                data = next(small[next(turns) % len(small)], None)
            self._drawn_bytes += len(data or b"")
            yield data


def _most_varied_first(description: InputDescription, seed: int) -> Iterator[bytes]:
    inputs = description.small_inputs(seed)
    surveyed = list(islice(inputs, _SURVEYED))
    features = [details(data, None).union(description.features(data)) for data in surveyed]
    leading = most_varied(features, frozenset(), _LEADING)
    yield from chain(dict.fromkeys([*(surveyed[at] for at in leading), *surveyed]), inputs)
