"""Rounds of random inputs, from small to large, until the solution fails one.

The workers take the rounds in order. A round's input depends only on the plan, and the earliest failure
wins, so the outcome is the same with any number of workers.
"""

import time
from itertools import count
from math import inf
from threading import Lock
from typing import NamedTuple

from judge.authoring.random_inputs import describe_recipe, digest, random_input, random_recipe
from judge.authoring.stress.differential import DifferentialTest, NoAnswer
from judge.model.authoring import SearchTally, Trial
from judge.model.description import InvalidInput
from judge.model.errors import JudgeError
from judge.model.problem import Recipe, climbing_size
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.running.worker import Worker

_LONGEST_CLIMB = 200
"""Sizes climb from 1 to 100 over this many rounds, and then start again."""
_MOST_FRUITLESS = 1000
"""After so many inputs in a row that are invalid or already tried, there is taken to be nothing left."""
_MOST_REMEMBERED = 1_000_000


class SearchPlan(NamedTuple):
    seed: int
    runs: int | None = None
    time_s: float | None = None
    generator: Source | None = None
    """If this is set, every input comes from it."""


def size_of_round(number: int, runs: int | None) -> int:
    climb = min(runs or _LONGEST_CLIMB, _LONGEST_CLIMB)
    return climbing_size(number % climb, climb)


class FailureSearch:
    def __init__(self, test: DifferentialTest, plan: SearchPlan) -> None:
        self.failures: dict[int, Trial] = {}
        self._test = test
        self._plan = plan
        self._lock = Lock()
        self._rounds = count()
        self._first_round_of: dict[bytes, int] = {}
        self._running = self._passed = self._fruitless = self._largest_size = 0
        self._too_slow_from: int | None = None
        self._obstacle = "the time was up"
        self._started = time.monotonic()

    def run(self) -> SearchTally:
        """Afterwards `failures` holds the trials that failed, by round."""
        pool, progress = self._test.context.pool, self._test.context.progress
        progress.begin(f"trying inputs with seed {self._plan.seed}", self._plan.runs or 0)
        pool.in_parallel(self._work, pool.worker_count(self._test.limits.memory_bytes))
        if not self.failures and not self._passed:
            raise JudgeError(f"no input could be tried: {self._obstacle}")
        seconds, exhausted = time.monotonic() - self._started, self._fruitless >= _MOST_FRUITLESS
        return SearchTally(self._passed, seconds, self._largest_size, self._too_slow_from, exhausted)

    def recipe(self, number: int) -> Recipe:
        seed, size = self._plan.seed + number, size_of_round(number, self._plan.runs)
        if self._plan.generator:
            return Recipe("", self._plan.generator, (str(seed),), seed, size)
        return random_recipe(self._test.problem, seed, size)

    def _work(self, worker: Worker) -> None:
        while not worker.is_stopped():
            with self._lock:
                if self._is_over():
                    return
                self._running += 1
                number = next(self._rounds)
            recipe = self.recipe(number)
            trial = self._try(worker, recipe, number)
            with self._lock:
                self._running -= 1
                if not trial:
                    self._fruitless += 1
                elif trial.result.verdict is Verdict.AC:
                    self._passed += 1
                    self._fruitless = 0
                    self._largest_size = max(self._largest_size, recipe.size)
                    self._test.context.progress.advance()
                else:
                    self.failures[number] = trial

    def _is_over(self) -> bool:
        is_late = self._passed > 0 and time.monotonic() - self._started > (self._plan.time_s or inf)
        has_enough = self._passed + self._running >= (self._plan.runs or inf)
        return bool(self.failures) or is_late or has_enough or self._fruitless >= _MOST_FRUITLESS

    def _try(self, worker: Worker, recipe: Recipe, number: int) -> Trial | None:
        """Return None for an input that is invalid, not new, or too much for the oracle."""
        if recipe.size >= (self._too_slow_from or inf):
            return None
        try:
            data = random_input(worker, self._test.problem, recipe)
            return self._test.run_on(worker, data) if self._is_new(data, number) else None
        except InvalidInput as refusal:
            self._obstacle = str(refusal)
        except NoAnswer as failure:
            if not failure.is_by_a_limit:
                start = "\n".join(line[:200] for line in data.decode(errors="replace").splitlines()[:15])
                origin = describe_recipe(recipe)
                raise JudgeError(f"{failure}\nThe input is from {origin}:\n{start}") from None
            self._obstacle = str(failure)
            self._too_slow_from = min(self._too_slow_from or recipe.size, recipe.size)
        return None

    def _is_new(self, data: bytes, number: int) -> bool:
        """An input that a later round got to first is still new, or the later round would get the credit."""
        with self._lock:
            if len(self._first_round_of) > _MOST_REMEMBERED:
                self._first_round_of.clear()
            return self._first_round_of.setdefault(digest(data), number) >= number
