"""Running one program on ever larger inputs, for as long as its runs can be afforded."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import pairwise
from math import inf, log, sqrt
from time import monotonic, thread_time
from typing import NamedTuple

from judge.inputs.generate.extremes import Habit
from judge.inputs.generate.scaling import Scaling
from judge.judging.helpers import make_input, run_unchecked
from judge.model.growth import Growth, Point
from judge.model.problem import Problem, Recipe
from judge.running.worker import Worker
from judge.timing.curves import LEAST_S, SLOW_START_S, growth_of
from judge.timing.warm_up import warm_times
from judge.toolchain.program import Program

_HABITS = (Habit.UNIFORM, Habit.ASCENDING, Habit.DESCENDING, Habit.HIGHEST)
_LONGEST_SHARE = 0.3
"""One run may take so much of the budget."""
_STEP_IN_TIME, _WIDE_GAP = 2.2, 2.8
_NARROWEST_STEP, _SMALL_STEP, _USUAL_STEP, _WIDEST_STEP = 1.05, 1.3, 2.2, 4.0
_SMALL_SIZE = 32
"""Below this size the steps are short where that is cheap, since the time may grow exponentially."""
_REPEATS, _REPEATED_POINTS = 4, 6
_STARTS_ALLOWED, _MOST_EXTRA_S = 25, 2.0
_PATIENCE = 4
"""The budget is of CPU time, so that a busy machine measures as much. The wait may be so many times it."""


class Scale(NamedTuple):
    """A family of inputs."""

    variable: str
    top: int
    make: Callable[[int], tuple[int, bytes] | None]
    """Takes a step from 1 to `top`, and gives the variable's value and the input."""
    is_exact: bool = True
    """Whether the variable's value is the step itself, where the limits allow."""


def scales_of(worker: Worker, problem: Problem) -> Iterator[Scale]:
    """The first has plain random values, and the others such as are often the worst case."""
    if problem.is_interactive or not problem.plain_cases or problem.tests:
        return
    if (
        problem.authoring.description
        and (scaling := Scaling(problem.authoring.description.items)).largest > 1
    ):
        for habit in _HABITS:
            yield Scale(scaling.title, scaling.largest, cache(partial(scaling.generate, habit=habit)))
    elif problem.authoring.generator:

        def generate(step: int) -> tuple[int, bytes]:
            data = make_input(worker, problem, Recipe("", problem.authoring.generator, ("1",), 1, step))
            return max(len(data), 1), data

        yield Scale("bytes", 100, cache(generate), is_exact=False)


class Ladder:
    def __init__(self, worker: Worker, problem: Problem, program: Program, budget_s: float) -> None:
        limits = problem.limits_for(program.language.name)
        self._limits = limits._replace(time_s=budget_s * _LONGEST_SHARE)
        self._run = partial(run_unchecked, worker, problem, program)
        self._warm_times = partial(warm_times, worker, problem, program)
        self._has_started = False
        self._end_s = thread_time() + budget_s
        """Making inputs counts against the budget too. Each run brings this nearer."""
        self._deadline = monotonic() + _PATIENCE * budget_s

    def growth(self, scale: Scale, is_patient: bool = False) -> Growth | None:
        """A patient one takes some seconds more where a JVM's warm-up hides the growth."""
        points = self._climb(scale)
        if len({point.size for point in points.values()}) < 2:
            return None
        self._fill_gaps(scale, points)
        # Noise only adds time, so the least of several runs is kept. The first stands for the start.
        steps = [min(points), *sorted(points)[-_REPEATED_POINTS:]]
        for step in steps * _REPEATS:
            if self._affords(points[step].time_s) and (again := self._measure(scale, step)):
                points[step] = min(points[step], again)
        largest = scale.top
        if (scale.top in points or not scale.is_exact) and (made := scale.make(scale.top)):
            largest = made[0]
        by_size = {point.size: point for point in sorted(points.values(), reverse=True)}
        inputs = dict(filter(None, map(scale.make, steps)))
        warm = partial(self._warm_times, inputs) if is_patient else dict
        return growth_of(sorted(by_size.values()), scale.variable, largest, warm)

    def _climb(self, scale: Scale) -> dict[int, Point]:
        points: dict[int, Point] = {}
        step, failed, time_s = 1, inf, 0.0
        while self._affords(time_s):
            if scale.make(step) is None and not points and step < scale.top:
                step = min(2 * step, scale.top)  # Some requirements need a larger input.
                continue
            if point := self._measure(scale, step):
                if not self._has_started:
                    self._allow_for(point.time_s)
                points[step] = point
            else:
                failed = step
            if not points or scale.top in points:
                break
            last = max(points)
            factor, time_s = _next_step(points, scale.top)
            step = min(max(round(min(last * factor, sqrt(last * failed))), last + 1), scale.top)
            if step >= failed or failed < last * _NARROWEST_STEP or time_s > self._limits.time_s:
                break
        return points

    def _fill_gaps(self, scale: Scale, points: dict[int, Point]) -> None:
        """A step that went further than was meant leaves too few points to fit."""
        gaps = list(pairwise(sorted(points)))[-2:]
        while gaps:
            low, high = gaps.pop()
            middle = round(sqrt(low * high))
            is_wide = (
                points[high].time_s > _WIDE_GAP * max(points[low].time_s, LEAST_S) and low < middle < high
            )
            if is_wide and self._affords(0) and (point := self._measure(scale, middle)):
                points[middle] = point
                gaps += [(low, middle), (middle, high)]

    def _allow_for(self, start_s: float) -> None:
        """A runtime that is slow to start needs longer runs to show anything."""
        extra_s = min(_STARTS_ALLOWED * start_s, _MOST_EXTRA_S)
        self._limits = self._limits._replace(time_s=self._limits.time_s + extra_s * _LONGEST_SHARE)
        self._end_s, self._deadline = self._end_s + extra_s, self._deadline + _PATIENCE * extra_s
        self._has_started = True

    def _affords(self, time_s: float) -> bool:
        return thread_time() + time_s < self._end_s and monotonic() < self._deadline

    def _measure(self, scale: Scale, step: int) -> Point | None:
        if not (made := scale.make(step)):
            return None
        size, data = made
        run = self._run(self._limits, data)
        self._end_s -= run.cpu_s
        return Point(max(size, 1), run.cpu_s, run.memory_bytes) if run.succeeded else None


def _next_step(points: dict[int, Point], top: int) -> tuple[float, float]:
    """Gives the factor for the next size, and the time that is expected there."""
    steps, start = sorted(points), min(point.time_s for point in points.values())
    own = [points[step].time_s - start for step in steps[-2:]]
    factor = _WIDEST_STEP
    if top < _SMALL_SIZE**2 or start < SLOW_START_S:
        factor = _SMALL_STEP if steps[-1] < _SMALL_SIZE else _USUAL_STEP
    if own[-1] > max(LEAST_S, start):
        power = log(own[-1] / max(own[0], LEAST_S / 10)) / log(steps[-1] / steps[-2])
        factor = min(_STEP_IN_TIME ** (1 / max(power, 1)), factor)
    return max(factor, _NARROWEST_STEP), start + own[-1] * _STEP_IN_TIME
