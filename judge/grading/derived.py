"""What other judges' packages leave to be worked out: generated tests, their answers, the time limit.

These are kept in the cache by content, since nothing may be written into a package.
"""

import math
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from judge.files.cache import Shelf
from judge.grading.batch import Entry, judge_entries
from judge.grading.fingerprints import Fingerprints, digest_of
from judge.grading.own_runs import make_answer, make_input
from judge.grading.session import Job, Session
from judge.model.errors import JudgeError
from judge.model.problem import Case, Problem, TimeInference
from judge.model.source import Source
from judge.model.verdict import Verdict


def with_derived_parts(session: Session, problem: Problem) -> Problem:
    shelf = Shelf("derived")
    cases = session.map(lambda job, case: _complete(job, problem, case, shelf), problem.cases)
    problem = problem._replace(cases=tuple(cases))
    if problem.time_inference:
        time_s = _inferred_time(session, problem, problem.time_inference, shelf)
        problem = problem._replace(limits=problem.limits._replace(time_s=time_s), time_inference=None)
    return problem


def _kept(shelf: Shelf, made_from: object, make: Callable[[], bytes]) -> Path:
    key = digest_of(made_from)
    folder = shelf.get(key) or shelf.put(key, lambda target: (target / "data").write_bytes(make()))
    return folder / "data"


def _complete(job: Job, problem: Problem, case: Case, shelf: Shelf) -> Case:
    def built(source: Source) -> str:
        return job.session.programs.own(job, problem, source).folder.parent.name

    if (recipe := case.recipe) and recipe.generator and not case.input.exists():
        made_from = ("input", built(recipe.generator), recipe.args)
        case = case._replace(input=_kept(shelf, made_from, lambda: make_input(job, problem, recipe)))
    if not case.answer and not problem.interactor:
        if not problem.reference:
            raise JudgeError(f"{case.input} has no answer, and there is no main solution to make one")
        data = case.input.read_bytes().replace(b"\r\n", b"\n")
        made_from_input = ("answer", built(problem.reference), sha256(data).hexdigest(), problem.files)
        case = case._replace(answer=_kept(shelf, made_from_input, lambda: make_answer(job, problem, data)))
    return case._replace(recipe=None)


def _inferred_time(session: Session, problem: Problem, rule: TimeInference, shelf: Shelf) -> float:
    entries, digests = [], []
    for known in problem.known_solutions:
        if known.must_be_in_time:
            try:
                digests.append(
                    session.programs.builder.digest(session.programs.bundle(problem, known.source))
                )
            except JudgeError:  # Its language is not installed, or not known.
                continue
            entries.append(Entry(problem, known.source, known.name))

    def measure() -> bytes:
        results = judge_entries(session, entries)
        times = [
            case.time_s for result in results for case in result.cases if case.verdict is not Verdict.TLE
        ]
        if not times:
            raise JudgeError(
                f"{problem.folder} states no time limit, and none of its accepted submissions runs here to "
                "infer one from. Put the seconds in a file called .timelimit, or give --time-limit."
            )
        return repr(max(1, math.ceil(max(times) * rule.factor / rule.step)) * rule.step).encode()

    fingerprints = Fingerprints()
    cases = [fingerprints.of_case(problem, case) for case in problem.cases]
    made_from = ("time", rule, digests, fingerprints.of_rules(session.job, problem), cases)
    return float(_kept(shelf, made_from, measure).read_bytes())
