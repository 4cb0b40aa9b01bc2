"""Whether one program is slower than another, from times that were taken in turn.

A slow spell of the machine falls on both runs of a round, so each round gives one ratio. The mean of their
logarithms is trimmed, since now and then a single run is far off.
"""

from collections.abc import Iterator, Sequence
from math import exp, log, sqrt
from statistics import fmean, stdev

from judge.model.timing import Ratio

FEWEST_ROUNDS = 3
_FIRST_ROUNDS, _CONFIRMING_ROUNDS, _MOST_ROUNDS = 6, 5, 40
_SHORTEST_S = 1e-4
_SAME = 1.02
"""Two builds of one source can differ by this much."""
_PRECISE = 1.1


def ratio_of(first: Sequence[float], second: Sequence[float]) -> Ratio:
    """Divides the second by the first, with the bounds of Tukey and McLaughlin."""
    logs = sorted(log(max(b, _SHORTEST_S) / max(a, _SHORTEST_S)) for a, b in zip(first, second, strict=True))
    cut = len(logs) // 6
    kept = logs[cut : len(logs) - cut]
    error = stdev([kept[0]] * cut + kept + [kept[-1]] * cut) * sqrt(len(logs)) / len(kept)
    student = 2.58 + 5.3 / (len(kept) - 2.28)  # This is within 4% of Student's t at 99%.
    middle = fmean(kept)
    return Ratio(exp(middle), exp(middle - student * error), exp(middle + student * error))


def comparison(ratio: Ratio) -> str:
    if ratio.low > _SAME:
        return "slower"
    return "faster" if ratio.high < 1 / _SAME else "cannot tell"


def is_settled(ratio: Ratio) -> bool:
    """Says whether more rounds would add little."""
    widest = _SAME**2 if comparison(ratio) == "cannot tell" else _PRECISE
    return ratio.high / ratio.low < widest


def confirmed_slowdown(rounds: Iterator[Sequence[float]], allowed: float) -> Ratio | None:
    """Takes pairs of an old and a new time as it needs them. Gives the ratio if that is above `allowed`.

    A few rounds clear most changes. A suspect is measured afresh, so the noise that accused it has no say.
    """
    for count, ratio in _running_ratios(rounds):
        # What lies just below the line is a suspect too, since so few rounds may understate it.
        if ratio.high < allowed or (count >= _FIRST_ROUNDS and ratio.value < sqrt(allowed)):
            return None
        if ratio.low > allowed or count >= _FIRST_ROUNDS:
            break
    for count, ratio in _running_ratios(rounds):
        if count < _CONFIRMING_ROUNDS:
            continue
        if ratio.low > allowed:
            return ratio
        if ratio.high < allowed or ratio.value < 1:
            return None
        if count >= _MOST_ROUNDS:
            return ratio if ratio.value > allowed and ratio.low > 1 else None
    return None


def _running_ratios(rounds: Iterator[Sequence[float]]) -> Iterator[tuple[int, Ratio]]:
    olds, news = [], []
    for old, new in rounds:
        olds.append(old)
        news.append(new)
        if len(olds) >= FEWEST_ROUNDS:
            yield len(olds), ratio_of(olds, news)
