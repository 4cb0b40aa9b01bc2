"""`judge time` from Python."""

from collections.abc import Iterator, Sequence
from statistics import median
from typing import Unpack

from judge.api.arguments import PathName, PathNames, Settings, listed, working
from judge.api.solving import candidates, problem_of
from judge.formats.locating import find_solution
from judge.judging.batch import Entry, judge_entries
from judge.judging.prepare import prepare
from judge.model.errors import JudgeError
from judge.model.progress import Progress
from judge.model.source import Source
from judge.model.timing import SolutionTimes, Timing
from judge.model.verdict import Verdict
from judge.timing.ladder import Ladder, scales_of
from judge.timing.ratios import FEWEST_ROUNDS, comparison, is_settled, ratio_of
from judge.timing.turns import rounds, slowest_cases

_USUAL_ROUNDS, _MOST_ROUNDS = 6, 40
_COMPARING_S, _GROWTH_S = 8, 6
"""The CPU time that each solution is given."""


def time(problem: PathName, *solutions: PathNames, **settings: Unpack[Settings]) -> Timing:
    """This is `judge time`. A solution that fails a case still has its growth measured."""
    names = [name for each in solutions for name in listed(each)]
    if not names:
        raise JudgeError("there is nothing to time: no solution was given")
    with working(**settings) as (pool, progress):
        worker, ready = pool.worker, prepare(pool, problem_of(names[0], problem))
        entries = []
        for name in names:
            source = candidates(ready, Source(find_solution(name)), pool.builder.languages)[0]
            entries.append(Entry(ready, pool.builder.bundle(ready, source), name, stops_timing=True))
        progress.begin("cases", len(entries) * len(ready.cases))
        results = judge_entries(pool, entries, progress)
        for result in results:
            if result.verdict in (Verdict.CE, Verdict.JE):
                reason = result.message or result.failures[0].message
                raise JudgeError(f"{result.solution} gets {result.verdict}, so it cannot be timed:\n{reason}")
        programs = [worker.build(ready, entry.bundle(worker)) for entry in entries]
        rows = [
            SolutionTimes(each.solution, each.outcome, each.limits, memory_bytes=each.memory_bytes)
            for each in results
        ]
        notes = []
        # A solution that times out must not bring the comparison down to the easy cases.
        timed = [at for at, result in enumerate(results) if result.passed]
        timed = timed or [at for at, result in enumerate(results) if result.accepted_cases]
        if cases := slowest_cases(ready, [results[at] for at in timed]):
            named = [(names[at], programs[at]) for at in timed]
            times = dict(zip(timed, _times(rounds(worker, ready, named, cases), progress), strict=True))
            for at, own in times.items():
                rows[at] = _with_times(rows[at], own, times.get(0))
        if not all(result.passed for result in results):
            notes.append("A solution that fails a case is not compared with one that is accepted.")
        if scale := next(scales_of(worker, ready), None):
            progress.begin("growth", len(rows))
            for at, program in enumerate(programs):
                growth = Ladder(worker, ready, program, _GROWTH_S).growth(scale, is_patient=True)
                rows[at] = rows[at]._replace(growth=growth)
                progress.advance()
            if missing := [row.solution for row in rows if not row.growth]:
                notes.append(f"Too few sizes could be run to show the growth of {', '.join(missing)}.")
        elif not ready.is_interactive:
            notes.append("To measure growth, describe the 'input' in problem.yaml, or add a generator.")
        return Timing(ready.name, tuple(case.name for case in cases), tuple(rows), tuple(notes))


def _times(turns: Iterator[list[float]], progress: Progress) -> list[tuple[float, ...]]:
    """Takes rounds until more would add little or cost too much, and gives the times of each solution."""
    progress.begin("rounds")
    taken: list[list[float]] = []
    while len(taken) < _MOST_ROUNDS:
        taken.append(next(turns))
        progress.advance()
        first, *others = times = list(zip(*taken, strict=True))
        if len(taken) >= FEWEST_ROUNDS and sum(map(sum, times)) > _COMPARING_S * len(times):
            break
        if len(taken) >= _USUAL_ROUNDS and all(is_settled(ratio_of(first, own)) for own in others):
            break
    return times


def _with_times(row: SolutionTimes, own: tuple[float, ...], first: Sequence[float] | None) -> SolutionTimes:
    row = row._replace(times_s=own, time_s=median(own))
    if not first:
        return row
    ratio = ratio_of(first, own)
    words = "" if own is first else comparison(ratio)
    return row._replace(ratio=ratio.value, ratio_low=ratio.low, ratio_high=ratio.high, comparison=words)
