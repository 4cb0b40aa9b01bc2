"""Shrinks a failing input by its structure, offering only valid inputs."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property, partial
from itertools import combinations
from typing import Any, NamedTuple

from judge.inputs.language.base import Item, Part, ranked, write
from judge.inputs.language.expressions import EvaluationError, new_scope
from judge.inputs.numpy_reader import NumpyReader
from judge.inputs.shrink.editor import Axis, Choices, Editor, edited
from judge.inputs.shrink.search import Cut, ShrinkSearch, change_spans, drop_spans, lower
from judge.model.description import InvalidInput

_MOST_PAIRED = 24
_MOST_LOWERED = 64
_FIRST_CHOICES = Choices()
_SECOND_CHOICES = Choices(
    cuts_opposite_columns=True, keeps_sums=True, renumbers_indices=False, merges_if_connected=False
)


def shrink_described(items: Sequence[Item], data: bytes, still_fails: Callable[[bytes], bool]) -> bytes:
    """The smallest valid input found for which `still_fails` holds. The data must be valid."""
    search = ShrinkSearch(data, still_fails)
    shrinker = _Shrinker(search, items)
    return search.run(shrinker.cut_axes, shrinker.simplify_spans, shrinker.cut_pairs, shrinker.lower_values)


class _Value(NamedTuple):
    """A value that is not a count. Slots keep their order as long as nothing is cut."""

    part: Part
    position: int
    value: Any
    simplest: Any
    options: tuple[Any, ...]


class _ParsedInput:
    def __init__(self, parts: list[Part]) -> None:
        self.parts = parts
        self._survey = survey = Editor({}, {}, _FIRST_CHOICES)
        # Rounds that hold no text are not kept, and stop the survey. What came before can still be cut.
        with suppress(EvaluationError):
            survey.block(parts, new_scope())
        # Repeats come first, since they cost the most to rewrite. The rest are in the input's order.
        self.axes = sorted(survey.axes.items(), key=lambda entry: entry[0] not in survey.repeat_axes)

    @cached_property
    def slots(self) -> list[_Value]:
        slots = []
        for part, where, kind, steps in self._survey.columns:
            for position in range(len(part.values))[where]:
                value = part.values[position]
                if not (kind.is_whole_range and (part, position) in self._survey.axes):
                    slots.append(_Value(part, position, value, kind.simplest(value, steps), kind.options))
        return slots


class _Shrinker:
    def __init__(self, search: ShrinkSearch, items: Sequence[Item]) -> None:
        self._search = search
        self._items = items
        self._input = _ParsedInput(NumpyReader(search.best, keeps_parts=True).read(items))

    def cut_axes(self) -> None:
        # Outer axes come first, so a cut leaves the places of those already done as they were.
        place = 0
        while place < len(self._input.axes):
            drop_spans(partial(self._axis_length, place), partial(self._cut_axis, place))
            place += 1

    def cut_pairs(self) -> None:
        """Cuts two rows or columns, or one of each: a board may fail only at the right parity."""
        axes = self._input.axes
        if sum(abs(length) for _, length in axes) > _MOST_PAIRED:
            return
        singles = [(axis, range(index, index + 1)) for axis, length in axes for index in range(length)]
        for pair in combinations(singles, 2):
            if self._cut({axis: Cut(span for other, span in pair if other == axis) for axis, _ in pair}):
                return

    def simplify_spans(self) -> None:
        change_spans(len(self._input.slots), self._simplify)

    def lower_values(self) -> None:
        self._rank_numbers()
        for places in self._equal_values():
            self._lower(places)
        for place in self._unsimple()[:_MOST_LOWERED]:
            self._lower([place])

    def _axis_length(self, place: int) -> int:
        return max(self._input.axes[place][1], 0) if place < len(self._input.axes) else 0

    def _cut_axis(self, place: int, cut: Cut) -> bool:
        return place < len(self._input.axes) and self._cut({self._input.axes[place][0]: cut})

    def _cut(self, cuts: dict[Axis, Cut]) -> bool:
        parts = self._input.parts
        return any(self._offer(edited(parts, cuts, {}, each)) for each in (_FIRST_CHOICES, _SECOND_CHOICES))

    def _simplify(self, span: range) -> bool:
        slots = self._input.slots
        places = [at for at in span if at < len(slots) and slots[at].value != slots[at].simplest]
        changes = {at: slots[at].simplest for at in places}
        return not changes or self._change(changes)

    def _unsimple(self) -> list[int]:
        return [place for place, slot in enumerate(self._input.slots) if slot.value != slot.simplest]

    def _rank_numbers(self) -> None:
        """Keeps only the order of the numbers, which is often all that a fault depends on."""
        slots = self._input.slots
        places = [at for at, slot in enumerate(slots) if not (isinstance(slot.value, str) or slot.options)]
        values = [slots[place].value for place in places]
        for first in (0, 1):
            ranks = ranked(values, first)
            if sum(ranks) < sum(map(abs, values)) and self._change(dict(zip(places, ranks, strict=True))):
                return

    def _equal_values(self) -> list[list[int]]:
        places: dict[Any, list[int]] = {}
        for place in self._unsimple():
            places.setdefault(self._input.slots[place].value, []).append(place)
        return [group for group in places.values() if len(group) > 1][:_MOST_LOWERED]

    def _lower(self, places: list[int]) -> None:
        if places[0] >= len(self._input.slots):
            return
        slot = self._input.slots[places[0]]

        def attempt(candidate: Any) -> bool:
            return self._change(dict.fromkeys(places, candidate))

        if slot.options:
            for option in slot.options[:8]:
                if option == slot.value or attempt(option):
                    break
        elif isinstance(slot.value, str):
            _simplify_word(slot.value, slot.simplest, attempt)
        elif isinstance(slot.value, Decimal):
            _simplify_real(slot.value, slot.simplest, attempt)
        elif not (slot.value < 0 and attempt(-slot.value)):
            lower(slot.value, slot.simplest, attempt)

    def _change(self, changes: dict[int, Any]) -> bool:
        values: dict[Part, list[Any]] = {}
        slots = self._input.slots
        for place, value in changes.items():
            # A change that moved a limit may have cut something, and left other values in these places.
            if place >= len(slots) or isinstance(value, str) != isinstance(slots[place].value, str):
                return False
            slot = slots[place]
            if slot.part not in values:
                values[slot.part] = list(slot.part.values)
            values[slot.part][slot.position] = int(value) if isinstance(slot.value, int) else value
        return self._offer(edited(self._input.parts, {}, values, _FIRST_CHOICES))

    def _offer(self, parts: list[Part] | None) -> bool:
        candidate = self._search.best if parts is None else write(parts)
        if not self._search.is_new(candidate):
            return False
        try:
            parts = NumpyReader(candidate, keeps_parts=True).read(self._items)
        except InvalidInput:
            return False
        if failed := self._search.fails(candidate):
            self._input = _ParsedInput(parts)
        return failed


def _simplify_word(word: str, simplest: str, attempt: Callable[[str], bool]) -> None:
    def simplify(span: range) -> bool:
        nonlocal word
        candidate = word[: span.start] + simplest[span.start : span.stop] + word[span.stop :]
        if accepted := candidate == word or attempt(candidate):
            word = candidate
        return accepted

    change_spans(len(word), simplify)


def _simplify_real(value: Any, simplest: Any, attempt: Callable[[Any], bool]) -> None:
    """Tries fewer decimals first, and then a smaller whole number."""
    numerator, denominator = value.as_integer_ratio()
    if denominator == 1:
        lower(numerator, int(simplest), attempt)
    for decimals in range(-value.as_tuple().exponent):
        steps, rest = divmod(numerator * 10**decimals, denominator)
        if any(attempt(Decimal(f"{each}e-{decimals}")) for each in (steps, steps + bool(rest))):
            return
