"""What other judges' packages leave to be worked out: generated tests, their answers, the time limit.

These are kept in the cache by content, since nothing may be written into a package.
"""

import math
from collections.abc import Callable
from pathlib import Path

from judge.files.cache import FolderCache
from judge.files.cleaning import read_clean
from judge.files.digests import digest_files, digest_of
from judge.judging.batch import Entry, judge_entries
from judge.judging.case_data import CaseData
from judge.judging.helpers import make_answer, make_input
from judge.judging.known_results import case_key, rules_digest
from judge.judging.result_cache import ResultCache
from judge.model.errors import JudgeError
from judge.model.problem import Case, Problem, TimeInference
from judge.model.verdict import Verdict
from judge.running.pool import Pool
from judge.running.worker import Worker
from judge.toolchain.identity import code_digest


def complete_cases(pool: Pool, problem: Problem, cases: tuple[Case, ...]) -> tuple[Case, ...]:
    """Makes the inputs and answers that these cases lack."""
    generated = FolderCache("generated")
    return tuple(pool.map(lambda worker, case: _complete(worker, problem, case, generated), cases))


def _complete(worker: Worker, problem: Problem, case: Case, generated: FolderCache) -> Case:
    def kept(made_from: object, make: Callable[[], bytes]) -> Path:
        key = digest_of(code_digest(), made_from)
        return generated.get_or_make(key, lambda folder: (folder / "data").write_bytes(make())) / "data"

    recipe, oracle = case.recipe, problem.reference
    if recipe and recipe.generator and not case.input.exists():
        generator = worker.helper(problem, recipe.generator).digest
        case = case._replace(
            input=kept((generator, recipe.args), lambda: make_input(worker, problem, recipe))
        )
    if not case.answer and (problem.rules.interactor_makes_answers or not problem.interactor):
        if not oracle:
            raise JudgeError(f"{case.input} has no answer, and there is no main solution to make one")
        makers = [worker.helper(problem, oracle).digest]
        if problem.interactor:
            makers.append(worker.helper(problem, problem.interactor.source).digest)
        data = read_clean(case.input, final_newline=False)
        made_from = digest_files({"input": data}, makers, problem.files)
        case = case._replace(answer=kept(made_from, lambda: make_answer(worker, problem, oracle, data)))
    return case._replace(recipe=None)


def inferred_time(pool: Pool, problem: Problem, rule: TimeInference, refresh: bool) -> float:
    """Times the solutions that must be in time, unless the same ones have been timed on the same cases."""
    entries = []
    made_from: list[object] = [rule, rules_digest(pool.worker, problem)]
    for known in problem.known_solutions:
        cases = tuple(
            case for case in problem.cases if known.must_be_in_time or case.name in known.in_time_on
        )
        if not cases:
            continue
        try:
            bundle = pool.builder.bundle(problem, known.source)
            made_from.append((pool.builder.digest(bundle), [case.name for case in cases]))
        except JudgeError:
            continue  # Its language is not installed, or not known.
        entries.append(Entry(problem, bundle, known.name, cases=cases))
    for case in problem.cases:
        with CaseData(problem, case) as data:
            made_from.append(case_key(case, data.digest()))
    subject = digest_of(*made_from)
    with ResultCache(refresh) as cache:
        time_s = cache.values(subject).get("time")
        if not time_s:
            slowest_s = _slowest_time(pool, problem, entries)
            time_s = max(1, math.ceil(slowest_s * rule.factor / rule.step)) * rule.step
            cache.put(subject, "time", time_s)
    return round(float(time_s), 6)


def _slowest_time(pool: Pool, problem: Problem, entries: list[Entry]) -> float:
    cases = [case for result in judge_entries(pool, entries) for case in result.cases]
    for case in cases:
        if case.verdict is Verdict.JE:
            raise JudgeError(f"{problem.folder}: no time limit can be inferred, since {case.message}")
    times = [case.time_s for case in cases if case.verdict is not Verdict.TLE]
    if not times:
        raise JudgeError(
            f"{problem.folder} states no time limit, and none of its accepted submissions runs here to "
            "infer one from. Put the seconds in a file called .timelimit, or give --time-limit."
        )
    return max(times)
