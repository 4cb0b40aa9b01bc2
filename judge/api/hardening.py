"""`judge harden` from Python."""

from collections.abc import Iterable
from pathlib import Path

from judge.api.arguments import PathName, apply_settings, listed, parsed
from judge.authoring.harden.clock import Clock
from judge.authoring.harden.run import harden_problem, reference_for_hardening
from judge.authoring.random_inputs import seed_or_fresh
from judge.classroom.planning import plan_batch
from judge.formats.loading import load_problem
from judge.model.errors import JudgeError
from judge.model.hardening import Hardening
from judge.model.limits import parse_time
from judge.model.progress import Progress
from judge.running.pool import open_pool

DEFAULT_MOST, _DEFAULT_TIME_S = 20, 60


def harden(
    problem: PathName,
    *,
    against: PathName | Iterable[PathName] = (),
    most: int = DEFAULT_MOST,
    time: str | float | None = None,
    seed: int | None = None,
    check: bool = False,
    include: PathName | Iterable[PathName] = (),
    flags: str | Iterable[str] = (),
    jobs: int | None = None,
    sandbox: bool = True,
    progress: Progress | None = None,
) -> Hardening:
    """This is `judge harden`. A fault of the reference is part of the result, and raises nothing."""
    if most < 1:
        raise JudgeError("most must be at least 1")
    clock = Clock(parsed(parse_time, time) or _DEFAULT_TIME_S)
    paths = [Path(name) for name in listed(against)]
    with open_pool(jobs, sandbox, paths) as pool:
        apply_settings(pool, include, flags, paths)
        loaded = load_problem(problem)
        reference_for_hardening(loaded, check)
        entries = plan_batch(pool, paths, problem).entries if paths else []
        return harden_problem(
            pool, loaded, entries, seed_or_fresh(seed), most, check, clock, progress or Progress()
        )
