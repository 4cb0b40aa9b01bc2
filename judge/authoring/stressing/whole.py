"""A stress test from start to end: build, search, shrink."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from judge.authoring.drawing import check_can_draw, draw
from judge.authoring.progress import Progress
from judge.authoring.stressing.duel import Bout, Duel, NoAnswer, seen_by
from judge.authoring.stressing.search import Find, Plan, Search, Tally
from judge.authoring.stressing.shapes import Shapes
from judge.authoring.stressing.shrinking import Shrinker, Shrunk
from judge.grading.prepare import build_referees, prepare
from judge.grading.session import Job, Session
from judge.model.problem import Problem
from judge.model.source import Source
from judge.model.verdict import Verdict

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
        self, session: Session, problem: Problem, solution: Path, against: Path | None, generator: Path | None
    ) -> None:
        """Builds the programs. Raises BuildFailure if the solution does not build."""
        self._session = session
        self._maker = problem
        if generator:
            self._maker, source = seen_by(problem, generator)
            self._maker = self._maker._replace(generator=source, description=None)
        check_can_draw(self._maker, ", or give --generator")
        if problem.time_inference:
            problem = prepare(session, problem)
        build_referees(session, problem)
        self.duel = Duel(session, problem, Source(solution), against)

    def run(self, plan: Plan, progress: Progress) -> tuple[Failure | None, Tally]:
        search = Search(self.duel, self._maker, plan, progress)
        find, tally = search.run(self._session)
        if not find:
            return None, tally
        job, problem, verdict = self._session.job, self.duel.problem, find.bout.result.verdict
        if verdict is Verdict.JE:
            return Failure(find, Shrunk(find.bout, 0, False)), tally
        progress.begin("shrinking")
        shapes = None
        if not problem.description and not problem.validators:
            samples = self._session.map(
                lambda job, at: draw(job, problem, search.recipe(at), self._maker), _SAMPLES
            )
            shapes = Shapes([find.bout.data, *samples])
        shrunk = Shrinker(job, self.duel, find.bout, shapes, progress).run()
        is_steady = verdict is Verdict.TLE or self._fails_again(job, shrunk.bout)
        return Failure(find, shrunk, shapes is not None and shrunk.bout is not find.bout, is_steady), tally

    def _fails_again(self, job: Job, bout: Bout) -> bool:
        with suppress(NoAnswer):
            return self.duel.fight(job, bout.data, timed=True).result.verdict is bout.result.verdict
        return False
