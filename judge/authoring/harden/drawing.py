"""Inputs that the problem does not have yet, in an order that depends only on the seed.

Most are small, and those that together have every feature come first. Later, every eighth is large.
"""

from collections.abc import Iterator
from itertools import chain, count, cycle, islice

from judge.authoring.cases.new_cases import cases_by_input
from judge.authoring.harden.features import details, most_varied
from judge.authoring.random_inputs import digest, random_input, random_recipe
from judge.inputs.coverage import features
from judge.model.description import InputDescription
from judge.model.limits import MIB
from judge.model.problem import Problem
from judge.running.worker import Worker

_SURVEYED, _LEADING = 400, 60
_FIRST_LARGE, _LARGE_EVERY = 24, 8
_LARGE_SIZES = (100, 50, 75, 100, 100)
_SMALL_SIZES = 30
_LARGEST_SMALL_SIZE = 31
"""It shares no factor with the number of themes, so that each theme meets each size."""
_MOST_REPEATS, _SEEDS_APART = 300, 10**9
_MOST_BYTES = 24 * MIB
"""Once so much has been drawn, only small inputs follow."""


def new_inputs(worker: Worker, problem: Problem, seed: int) -> Iterator[bytes | None]:
    """The generator and the description take turns. So do the description's groups.

    A draw that gives nothing new yields None, so that the caller can look at the clock.
    """
    whole = problem.authoring.description
    descriptions = [whole, *(whole.for_groups([group]) for group in whole.group_limits)] if whole else []
    small = cycle([_most_varied_first(description, seed) for description in descriptions])
    seen, drawn_bytes = set(cases_by_input(problem)), 0
    for number in count():
        lap, place = divmod(number, _LARGE_EVERY)
        is_large = place == 0 and number >= _FIRST_LARGE and drawn_bytes < _MOST_BYTES
        size = _LARGE_SIZES[lap % len(_LARGE_SIZES)] if is_large else 1 + number % _SMALL_SIZES
        recipe, data = random_recipe(problem, seed + number + lap, size), None
        if recipe.generator:
            data = random_input(worker, problem, recipe)
        elif is_large:
            data = descriptions[lap // len(_LARGE_SIZES) % len(descriptions)].generate(recipe.seed, size)
        else:
            data = next(next(small), None)
        drawn_bytes += len(data or b"")
        if data is None or digest(data) in seen:
            yield None
        else:
            seen.add(digest(data))
            yield data


def small_inputs(description: InputDescription, seed: int) -> Iterator[bytes]:
    """Yield different small inputs, for as long as new ones turn up."""
    seen: set[bytes] = set()
    number = repeats = 0
    while repeats < _MOST_REPEATS:
        data = description.generate(seed * _SEEDS_APART + number, 1 + number % _LARGEST_SMALL_SIZE)
        number, repeats = number + 1, repeats + 1
        if data not in seen:
            seen.add(data)
            repeats = 0
            yield data


def _most_varied_first(description: InputDescription, seed: int) -> Iterator[bytes]:
    inputs = small_inputs(description, seed)
    surveyed = list(islice(inputs, _SURVEYED))
    covered = [details(data, None).union(features(description.items, data)) for data in surveyed]
    leading = most_varied(covered, frozenset(), _LEADING)
    yield from chain(dict.fromkeys([*(surveyed[at] for at in leading), *surveyed]), inputs)
