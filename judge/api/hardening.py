"""`judge harden` from Python."""

from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

from judge.api.arguments import PathName, Settings, listed, parsed
from judge.api.authoring import opened
from judge.authoring.harden.clock import Clock
from judge.authoring.harden.run import check_can_harden, harden_problem
from judge.authoring.random_inputs import seed_or_fresh
from judge.finding.jobs import Work
from judge.finding.planning import make_plan
from judge.finding.problems import Problems
from judge.model.errors import JudgeError
from judge.model.hardening import Hardening
from judge.model.limits import parse_time

DEFAULT_MOST, _DEFAULT_TIME_S = 20, 60


def harden(
    problem: PathName,
    *,
    against: PathName | Iterable[PathName] = (),
    most: int = DEFAULT_MOST,
    time: str | float | None = None,
    seed: int | None = None,
    check: bool = False,
    **settings: Unpack[Settings],
) -> Hardening:
    """This is `judge harden`. A fault of the reference is part of the result, and raises nothing."""
    if most < 1:
        raise JudgeError("most must be at least 1")
    clock = Clock(parsed(parse_time, time) or _DEFAULT_TIME_S)
    paths = [Path(name) for name in listed(against)]
    with opened(problem, settings, paths) as context:
        check_can_harden(context.problem, check)
        context.pool.builder.hides_sizes = bool(paths)  # Without those, every program is the setter's own.
        entries = []
        if paths:
            problems = Problems(problem)
            plan = make_plan(paths, problems, context.pool.builder.languages)
            entries = [each for own in Work(context.pool, plan.jobs, problems).candidates for each in own]
        return harden_problem(context, entries, seed_or_fresh(seed), most, check, clock)
