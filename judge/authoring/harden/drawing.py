"""Random inputs, in an order that depends only on the seed.

Most are small, and those that together have every feature come first. Every eighth is longer. Large ones
cost as much as hundreds of the others, so they come early only if the cases lack a bound.
"""

from collections.abc import Iterator
from itertools import chain, count, cycle, islice

from judge.authoring.harden.features import most_varied
from judge.authoring.random_inputs import random_input, random_recipe
from judge.inputs.coverage import bounds, features
from judge.inputs.generate.styles import in_style
from judge.model.description import InputDescription
from judge.model.limits import KIB
from judge.model.problem import Problem
from judge.running.worker import Worker

_SURVEYED, _LEADING = 400, 60
_FIRST_LARGE, _FIRST_NEEDLESS_LARGE, _LARGE_EVERY = 24, 240, 8
_LARGE_SIZES, _MIDDLE_SIZES = (100, 50, 75, 100, 100), (35, 45, 40, 50, 55)
_SMALL_SIZES = 30
_LARGEST_SMALL_SIZE = 31
"""It shares no factor with the number of themes, so that each theme meets each size."""
_MOST_REPEATS, _SEEDS_APART = 300, 10**9
_BYTES_A_DRAW = 24 * KIB
"""A large input comes only while the inputs so far have fewer bytes than this on average."""


def new_inputs(
    worker: Worker, problem: Problem, seed: int, covered: frozenset[str]
) -> Iterator[bytes | None]:
    """The generator and the description take turns. So do the description's groups.

    Once the description has no further small input, its turns yield None.
    """
    whole = problem.authoring.description
    descriptions = [whole, *(whole.for_groups([group]) for group in whole.group_limits)] if whole else []
    small = cycle([_most_varied_first(description, seed) for description in descriptions])
    drawn_bytes = 0
    first_large = _FIRST_NEEDLESS_LARGE if whole and covered.issuperset(bounds(whole.items)) else _FIRST_LARGE
    for number in count():
        lap, place = divmod(number, _LARGE_EVERY)
        is_large = place == 0 and number >= _FIRST_LARGE
        has_room = number >= first_large and drawn_bytes < number * _BYTES_A_DRAW
        sizes = _LARGE_SIZES if has_room else _MIDDLE_SIZES
        size = sizes[lap % len(sizes)] if is_large else 1 + number % _SMALL_SIZES
        recipe, data = random_recipe(problem, seed + number + lap, size), None
        if recipe.generator:
            data = random_input(worker, problem, recipe)
        elif is_large:
            description = descriptions[lap // len(_LARGE_SIZES) % len(descriptions)]
            data = in_style(description.items, str(recipe.seed), size / 100) if lap % 3 == 1 else None
            data = data or description.generate(recipe.seed, size)
        else:
            data = next(next(small), None)
        drawn_bytes += len(data or b"")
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
    covered = [frozenset(features(description.items, data)) for data in surveyed]
    leading = most_varied(covered, frozenset(), _LEADING)
    yield from chain(dict.fromkeys([*(surveyed[at] for at in leading), *surveyed]), inputs)
