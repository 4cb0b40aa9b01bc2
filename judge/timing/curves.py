"""From the times at several sizes to an exponent and a prediction.

What a run takes on the smallest input is its start, and is taken off. Only the largest sizes are fitted,
since lower terms hide the leading one below them.
"""

from collections.abc import Callable, Sequence
from math import exp, hypot, log, sqrt
from statistics import linear_regression, pstdev
from typing import NamedTuple

from judge.model.growth import LONGEST_PREDICTION_S, Growth, Point
from judge.model.limits import MIB

LEAST_S = 0.004
"""A time that is less than this above the start is lost in noise."""
_LEAST_BYTES = MIB
_FEWEST_POINTS = 3
_FITTED_RANGE = 12
SLOW_START_S = 0.02
"""A runtime that takes longer than this to start is taken to compile as it goes."""
_WARM_UP_POWER = 0.45
"""That costs about this power of the size, as measured on Java programs that do nothing but read."""
_MOST_WARM_UP, _LEAST_POWER, _LEAST_NOISE = 0.6, 0.85, 0.01
_LEAST_WARM_POWER = 0.78
_LEAST_MARGIN, _WIDEST_MARGIN = 0.1, 0.35
_STEEPEST_POWER = 8
"""An exponential's slope is the logarithm of its steps, so it is steeper than this once it can be timed."""
_CLASSES = {0.5: "√{0}", 1.05: "{0} or {0} log {0}", 1.5: "{0}√{0}", 2: "{0}²", 3: "{0}³", 4: "{0}⁴"}
_HALF_STEPS = (0.5, 1.5)
"""Code that gets faster as it runs makes the class above look like one of these."""


class _Fit(NamedTuple):
    exponent: float
    margin: float
    predicted: float


def growth_of(
    points: Sequence[Point], variable: str, largest: int, warm_times: Callable[[], dict[int, float]] = dict
) -> Growth | None:
    """The points are in order of size. Gives None where they neither reach `largest` nor show a trend.

    Where a warm-up hides the trend, `warm_times` is asked for times without one, by size.
    """
    warms_up = min(each.time_s for each in points) > SLOW_START_S
    time = _fit([(each.size, each.time_s) for each in points], LEAST_S, largest, warms_up)
    if warms_up and not (time and _class_of(time, warms_up)):
        warm = _warm_fit(warm_times(), points[-1], largest)
        if warm and (not time or warm.margin < time.margin):
            time = warm
    memory = _fit([(each.size, each.memory_bytes) for each in points], _LEAST_BYTES, largest, False)
    last = points[-1]
    growth = Growth(None, variable, last.time_s, largest, points=tuple(points))
    growth = growth._replace(predicted_bytes=last.memory_bytes)
    if time:
        name = _class_of(time, warms_up).format(variable)
        growth = growth._replace(exponent=round(time.exponent, 2), margin=round(time.margin, 2), name=name)
    if memory:
        growth = growth._replace(memory_exponent=round(memory.exponent, 2))
    if growth.is_measured:
        return growth
    if memory:
        growth = growth._replace(predicted_bytes=int(memory.predicted))
    return growth._replace(predicted_s=time.predicted) if time else None


def _fit(points: Sequence[tuple[int, float]], least: float, largest: int, warms_up: bool) -> _Fit | None:
    start = min(value for _, value in points)
    least = max(least, start / 2) if warms_up else least
    usable = [(size, value - start) for size, value in points if value - start > least]
    if len(usable) < _FEWEST_POINTS or usable[-1][0] != points[-1][0] or usable[-1][1] < 4 * least:
        return None
    top = [(size, own) for size, own in usable if own * _FITTED_RANGE > usable[-1][1]]
    fit = _power_law(max(top, usable[-_FEWEST_POINTS:], key=len), largest)
    if warms_up and fit.exponent < _STEEPEST_POWER:
        return _with_warm_up(usable, start, largest)
    return fit._replace(predicted=start + fit.predicted)


def _warm_fit(times: dict[int, float], last: Point, largest: int) -> _Fit | None:
    fit = _fit(sorted(times.items()), LEAST_S, largest, False) if last.size in times else None
    # The solution's own code is compiled anew for each run, which a flatter curve would be showing.
    if not fit or fit.exponent < _LEAST_WARM_POWER:
        return None
    return fit._replace(predicted=last.time_s + fit.predicted - times[last.size])


def _power_law(points: Sequence[tuple[int, float]], largest: int) -> _Fit:
    sizes = [size for size, _ in points]
    xs, ys = [log(size) for size in sizes], [log(value) for _, value in points]
    slope, intercept = linear_regression(xs, ys)
    scatter = sum((y - slope * x - intercept) ** 2 for x, y in zip(xs, ys, strict=True)) / (len(xs) - 2)
    error = sqrt(scatter / len(xs)) / pstdev(xs)
    half = (len(xs) - 1) // 2
    bend = linear_regression(xs[half:], ys[half:]).slope - slope
    if bend > _LEAST_MARGIN:
        slope += bend  # A lower term still holds the smaller sizes up.
    rise = slope * log(largest / sizes[-1])
    if slope > _STEEPEST_POWER:
        rise = linear_regression(sizes, ys).slope * (largest - sizes[-1])
    predicted = exp(min(ys[-1] + rise, log(LONGEST_PREDICTION_S)))
    return _Fit(slope, _LEAST_MARGIN + max(2 * error, abs(bend)), predicted)


def _with_warm_up(points: Sequence[tuple[int, float]], start: float, largest: int) -> _Fit | None:
    """Fits the sum of the warm-up and a power. Gives None if the two cannot be told apart."""
    last_size, last_s = points[-1]
    fits = []
    for power in (step / 20 for step in range(16, round(20 * _STEEPEST_POWER))):
        for share in (step / 50 for step in range(50)):
            misses = []
            for size, own_s in points:
                part = size / last_size
                model_s = last_s * (share * part**_WARM_UP_POWER + (1 - share) * part**power)
                misses.append(log((start + model_s) / (start + own_s)))
            fits.append((hypot(*misses) / sqrt(len(misses)), power, share))
    least_miss, power, share = min(fits)
    spread = max(abs(other - power) for miss, other, _ in fits if miss < least_miss + _LEAST_NOISE)
    if share > _MOST_WARM_UP or power < _LEAST_POWER or spread > 1:
        return None
    rise = min(power * log(largest / last_size), log(LONGEST_PREDICTION_S))
    return _Fit(
        power, _LEAST_MARGIN + max(spread, share / 2), start + last_s * (share + (1 - share) * exp(rise))
    )


def _class_of(fit: _Fit, warms_up: bool) -> str:
    if fit.exponent - fit.margin > _STEEPEST_POWER:
        return "exponential"
    near = [power for power in _CLASSES if abs(fit.exponent - power) <= fit.margin]
    if len(near) != 1 or fit.margin >= _WIDEST_MARGIN or (warms_up and near[0] in _HALF_STEPS):
        return ""
    return _CLASSES[near[0]]
