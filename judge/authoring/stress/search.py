"""Rounds of random inputs, from small to large, until the solution fails one."""

import time
from itertools import count
from threading import Lock
from typing import NamedTuple

from judge.authoring.random_inputs import Refused, describe_recipe, digest, draw, random_recipe
from judge.authoring.stress.differential import Bout, Duel, NoAnswer
from judge.model.errors import JudgeError
from judge.model.problem import Problem, Recipe
from judge.model.progress import Progress
from judge.model.verdict import Verdict
from judge.running.pool import Pool
from judge.running.worker import Worker

MOST_RUNS = 10**9
"""Stands for no limit, so a display of progress gets no total."""
_LONGEST_CLIMB = 200
"""Sizes climb from 1 to 100 over this many rounds, and then start again."""
_MOST_FRUITLESS = 1000
"""Draws in a row that are invalid or already tried, after which there is taken to be nothing left."""
_MOST_REMEMBERED = 1_000_000


class Plan(NamedTuple):
    seed: int
    runs: int
    time_s: float


class Find(NamedTuple):
    round: int
    recipe: Recipe
    bout: Bout


class Tally(NamedTuple):
    passed: int
    seconds: float
    largest_size: int
    too_slow_from: int | None
    """The size from which the trusted program could not answer in time."""
    exhausted: bool


def size_of_round(number: int, runs: int) -> int:
    climb = min(runs, _LONGEST_CLIMB)
    return -(-100 * (number % climb + 1) // climb)


class Search:
    """A round's input depends only on the plan, and the earliest failure wins, so jobs do not matter."""

    def __init__(self, duel: Duel, maker: Problem, plan: Plan, progress: Progress) -> None:
        self._duel = duel
        self._maker = maker
        self._plan = plan
        self._progress = progress
        self._lock = Lock()
        self._rounds = count()
        self._tried: dict[bytes, int] = {}
        self._finds: list[Find] = []
        self._begun = self._passed = self._fruitless = self._largest_size = 0
        self._too_slow_from: int | None = None
        self._obstacle = "the time was up"
        self._started = time.monotonic()

    def run(self, pool: Pool) -> tuple[Find | None, Tally]:
        self._progress.begin("trying inputs", self._plan.runs % MOST_RUNS)
        pool.in_parallel(self._work, min(self._plan.runs, pool.worker_count(self._duel.limits.memory_bytes)))
        find = min(self._finds, key=lambda find: find.round, default=None)
        if not find and not self._passed:
            raise JudgeError(f"no input could be tried: {self._obstacle}")
        seconds, exhausted = time.monotonic() - self._started, self._fruitless >= _MOST_FRUITLESS
        return find, Tally(self._passed, seconds, self._largest_size, self._too_slow_from, exhausted)

    def recipe(self, number: int) -> Recipe:
        return random_recipe(self._maker, self._plan.seed + number, size_of_round(number, self._plan.runs))

    def _work(self, worker: Worker) -> None:
        while not worker.is_stopped() and (number := self._next_round()) is not None:
            passed = self._play(worker, number)
            with self._lock:
                self._begun -= not passed
                self._passed += passed
                self._fruitless = 0 if passed else self._fruitless + 1
                self._progress.done = self._passed

    def _next_round(self) -> int | None:
        with self._lock:
            is_late = self._passed and time.monotonic() - self._started > self._plan.time_s
            if self._finds or is_late or self._begun >= self._plan.runs or self._fruitless >= _MOST_FRUITLESS:
                return None
            self._begun += 1
            return next(self._rounds)

    def _play(self, worker: Worker, number: int) -> bool:
        """Whether the solution was tried, and passed."""
        recipe = self.recipe(number)
        if self._too_slow_from and recipe.size >= self._too_slow_from:
            return False
        try:
            data = draw(worker, self._duel.problem, recipe, self._maker)
            if not self._is_new(data, number):
                return False
            bout = self._duel.fight(worker, data)
        except Refused as refusal:
            self._obstacle = str(refusal)
            return False
        except NoAnswer as failure:
            self._note_no_answer(failure, recipe, data)
            return False
        if bout.result.verdict is not Verdict.AC:
            self._finds.append(Find(number, recipe, bout))
            return False
        self._largest_size = max(self._largest_size, recipe.size)
        return True

    def _is_new(self, data: bytes, number: int) -> bool:
        """An input that a later round got to first is still new, or the later round would get the credit."""
        with self._lock:
            if len(self._tried) > _MOST_REMEMBERED:
                self._tried.clear()
            return self._tried.setdefault(digest(data), number) >= number

    def _note_no_answer(self, failure: NoAnswer, recipe: Recipe, data: bytes) -> None:
        try:
            failure.run.checked_output()
        except JudgeError as error:
            if failure.run.execution.exceeded not in ("cpu", "wall", "memory"):
                start = "\n".join(line[:200] for line in data.decode(errors="replace").splitlines()[:15])
                raise JudgeError(f"{error}\nThe input is from {describe_recipe(recipe)}:\n{start}") from None
            self._obstacle = str(error)
        self._too_slow_from = min(self._too_slow_from or recipe.size, recipe.size)
