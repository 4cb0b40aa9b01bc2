"""Running programs in turn on the same cases."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from judge.judging.case import judge_case
from judge.model.errors import JudgeError
from judge.model.problem import Case, Problem
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict
from judge.running.worker import Worker
from judge.toolchain.program import Program

_MOST_CASES = 3
_WORTH_TIMING = 0.1
"""A case that takes less than this share of the slowest adds little but the time to start."""
_ROOM = 3
"""A run may take so many times its limit, since a case that just passed may just fail."""


def slowest_cases(problem: Problem, results: Sequence[SolutionResult]) -> list[Case]:
    """Chooses among the cases that every result passed. A case counts with the longest of its times."""
    times = defaultdict(list)
    for result in results:
        for each in result.cases:
            if each.verdict is Verdict.AC:
                times[each.name].append(each.time_s)
    longest = {name: max(own) for name, own in times.items() if len(own) == len(results)}
    cases = sorted((each for each in problem.cases if each.name in longest), key=lambda c: -longest[c.name])
    return [
        case for case in cases[:_MOST_CASES] if longest[case.name] >= _WORTH_TIMING * max(longest.values())
    ]


def rounds(
    worker: Worker, problem: Problem, programs: Sequence[tuple[str, Program]], cases: Sequence[Case]
) -> Iterator[list[float]]:
    """Yields each program's CPU time on the cases, without end. Each comes with its name, for errors."""
    order = list(enumerate(programs))
    while True:
        totals = [0.0] * len(programs)
        for case in cases:
            for at, (name, program) in order:
                limits = problem.limits_for(program.language.name, case)
                limits = limits._replace(time_s=_ROOM * limits.time_s)
                result = judge_case(worker, problem, program, case, limits)
                if result.verdict is not Verdict.AC:
                    raise JudgeError(f"{name} got {result.verdict} on {case.name} while it was being timed")
                totals[at] += result.time_s
        yield totals
        order.reverse()  # Whichever runs first may find the caches cold.
