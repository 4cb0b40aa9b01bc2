"""Times in a JVM that has warmed up. In a new one, compiling `Scanner` can take longer than the work."""

import re
from math import inf
from pathlib import Path

from judge.files.streams import read_all
from judge.judging.helpers import started_by
from judge.model.problem import Problem
from judge.running.runs import Invocation
from judge.running.worker import Worker
from judge.toolchain.program import Program

_TIMER = Path(__file__).with_name("JudgeTimer.java")
_ROUNDS, _LIMIT_S = 3, 8.0


def warm_times(
    worker: Worker, problem: Problem, program: Program, inputs: dict[int, bytes]
) -> dict[int, float]:
    """Inputs and times go by size. There are no times in other languages, or if the program ends the JVM."""
    limits = problem.limits_for(program.language.name)._replace(time_s=_LIMIT_S)
    if not (command := started_by(_TIMER, worker, problem, program.command(limits))):
        return {}
    files = {str(size): inputs[size] for size in sorted(inputs, reverse=True)}
    with worker.run(Invocation(command, [*files] * _ROUNDS, files=files)) as run:
        printed = re.findall(rb"(?m)^([0-9]{1,20}) took ([0-9]{1,20})$", read_all(run.stdout))
    times: dict[int, float] = {}
    for size, nanoseconds in printed[len(files) :]:  # The first round is the warm-up.
        times[int(size)] = min(int(nanoseconds) / 1e9, times.get(int(size), inf))
    return times if times.keys() == inputs.keys() else {}
