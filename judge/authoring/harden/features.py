"""What sets one case apart from another. A feature is a phrase, such as "the answer is negative"."""

import re
from collections.abc import Sequence
from contextlib import suppress

from judge.files.cleaning import read_clean
from judge.inputs import coverage
from judge.model.description import InvalidInput
from judge.model.problem import Problem

_ANSWER = "the answer"
_WORD = f"{_ANSWER} says "
_READ_BYTES = 1024
_MOST_PLACES, _MOST_WORDS, _MOST_DIGITS = 3, 8, 20
_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")


def covered_features(problem: Problem) -> frozenset[str]:
    """Return the features of the cases that the problem has."""
    groups = {group.name: {slot.case for slot in group.slots()} for group in problem.named_groups}
    features: set[str] = set()
    for case in problem.plain_cases:
        data, answer = read_clean(case.input), read_clean(case.answer) if case.answer else None
        features |= answer_features(answer)
        with suppress(InvalidInput):
            features |= input_features(problem, data, [name for name in groups if case.name in groups[name]])
    return frozenset(features)


def input_features(problem: Problem, data: bytes, groups: Sequence[str]) -> frozenset[str]:
    if not (description := problem.authoring.description):
        return frozenset()
    features = coverage.features(description.items, data)
    for group in description.group_limits.keys() & groups:
        reached = coverage.features(description.for_groups([group]).items, data, only_bounds=True)
        own = coverage.bounds(description.group_limits[group])
        features.update(f"{bound} in {group}" for bound in reached.intersection(own))
    return frozenset(features)


def answer_features(answer: bytes | None) -> frozenset[str]:
    if answer is None:
        return frozenset()
    text = answer[:_READ_BYTES].decode(errors="replace")
    features = {_WORD + word for word in re.findall(r"[^\W\d]+", text)}
    if not text.strip():
        features.add(f"{_ANSWER} is empty")
    numbers = _NUMBER.findall(text)
    for place, number in enumerate(numbers, 1):
        subject = _ANSWER
        if len(numbers) > _MOST_PLACES:
            subject = f"a number of {_ANSWER}"
        elif len(numbers) > 1:
            subject = f"number {place} of {_ANSWER}"
        features.add(f"{subject} {_kind_of(number)}")
        if 1 < (digits := len(number.lstrip("-0").partition(".")[0])) <= _MOST_DIGITS:
            features.add(f"{subject} has {digits} digits")
    if 1 < len(numbers) <= _MOST_PLACES:
        features.add(
            f"{_ANSWER} has its zeros as in ({', '.join('x' if float(each) else '0' for each in numbers)})"
        )
    return frozenset(features)


def _kind_of(number: str) -> str:
    value = float(number)
    if value in (-1, 0):
        return f"is {int(value)}"
    if re.match("0[0-9]", number):
        return "has a leading zero"
    if re.fullmatch("10+", number):
        return "is a power of ten"
    if abs(value) >= 2**31:
        return "needs over 32 bits"
    return "is negative" if value < 0 else "is positive"


def is_of_answer(feature: str) -> bool:
    return _ANSWER in feature


def mere_words(features: Sequence[frozenset[str]]) -> frozenset[str]:
    """A few words, such as YES and NO, are kinds of answer. Where there are many, they are only data."""
    words = frozenset(feature for each in features for feature in each if feature.startswith(_WORD))
    return words if len(words) > _MOST_WORDS else frozenset()


def most_varied(features: Sequence[frozenset[str]], covered: frozenset[str], most: int) -> list[int]:
    """Pick sets, by their positions, so that each adds the most to those before it."""
    picked: list[int] = []
    while features and len(picked) < most:
        gains = [len(each - covered) for each in features]
        if not max(gains):
            break
        picked.append(gains.index(max(gains)))
        covered |= features[picked[-1]]
    return picked
