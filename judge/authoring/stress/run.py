"""A stress test from start to end: build, search, shrink."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from judge.authoring.random_inputs import check_can_draw, draw
from judge.authoring.stress.differential import Bout, Duel, NoAnswer, seen_by
from judge.authoring.stress.search import Find, Plan, Search, Tally
from judge.authoring.stress.shapes import Shapes
from judge.authoring.stress.shrinking import Shrinker, Shrunk
from judge.judging.prepare import build_referees, prepare
from judge.model.problem import Problem
from judge.model.progress import Progress
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.running.pool import Pool
from judge.running.worker import Worker

_SAMPLES = range(0, 200, 7)


class Failure(NamedTuple):
    find: Find
    shrunk: Shrunk
    is_guess: bool = False
    """Whether nothing in the problem could vouch for the shrunk input."""
    is_steady: bool = True
    """Whether it failed again when run once more."""

    @property
    def valid_bout(self) -> Bout:
        """The smallest that is known to be valid."""
        return self.find.bout if self.is_guess else self.shrunk.bout


class Stress:
    def __init__(
        self, pool: Pool, problem: Problem, solution: Path, against: Path | None, generator: Path | None
    ) -> None:
        """Builds the programs. Raises BuildFailure if the solution does not build."""
        self._pool = pool
        self._maker = problem
        if generator:
            self._maker, source = seen_by(problem, generator)
            self._maker = self._maker._replace(generator=source, description=None)
        check_can_draw(self._maker, ", or give --generator")
        if problem.time_inference:
            problem = prepare(pool, problem)
        build_referees(pool, problem)
        self.duel = Duel(pool, problem, Source(solution), against)

    def run(self, plan: Plan, progress: Progress) -> tuple[Failure | None, Tally]:
        search = Search(self.duel, self._maker, plan, progress)
        find, tally = search.run(self._pool)
        if not find:
            return None, tally
        worker, problem, verdict = self._pool.worker, self.duel.problem, find.bout.result.verdict
        if verdict is Verdict.JE:
            return Failure(find, Shrunk(find.bout, 0, False)), tally
        progress.begin("shrinking")
        shapes = None
        if not problem.description and not problem.validators:
            samples = self._pool.map(
                lambda worker, at: draw(worker, problem, search.recipe(at), self._maker), _SAMPLES
            )
            shapes = Shapes([find.bout.data, *samples])
        shrunk = Shrinker(worker, self.duel, find.bout, shapes, progress).run()
        is_steady = verdict is Verdict.TLE or self._fails_again(worker, shrunk.bout)
        return Failure(find, shrunk, shapes is not None and shrunk.bout is not find.bout, is_steady), tally

    def _fails_again(self, worker: Worker, bout: Bout) -> bool:
        with suppress(NoAnswer):
            return self.duel.fight(worker, bout.data, timed=True).result.verdict is bout.result.verdict
        return False
