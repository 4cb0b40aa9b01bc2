"""What other judges' packages leave to be worked out: generated tests, their answers, the time limit.

These are kept in the cache by content, since nothing may be written into a package.
"""

import math
from collections.abc import Callable
from functools import partial
from hashlib import sha256
from pathlib import Path

from judge.files.cache import FolderCache
from judge.files.cleaning import read_clean
from judge.files.digests import digest_file, digest_of
from judge.judging.batch import Entry, judge_entries
from judge.judging.helpers import make_answer, make_input
from judge.judging.known_results import KnownResults, rules_digest
from judge.model.errors import JudgeError
from judge.model.problem import Case, Problem, TimeInference
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.running.pool import Pool
from judge.running.worker import Worker
from judge.toolchain.identity import code_digest


def complete_cases(pool: Pool, problem: Problem, cases: tuple[Case, ...]) -> tuple[Case, ...]:
    """Makes the inputs and answers that these cases lack."""
    # Neighbouring cases share their programs, so the workers would otherwise all wait for one build.
    makers = [case.recipe.generator for case in cases if case.recipe]
    makers += [problem.authoring.reference for case in cases if _lacks_answer(problem, case)]
    sources = [source for source in dict.fromkeys(makers) if source]
    pool.map(lambda worker, source: worker.helper(problem, source), sources)
    generated = FolderCache("generated")
    return tuple(pool.map(lambda worker, case: _complete(worker, problem, case, generated), cases))


def _lacks_answer(problem: Problem, case: Case) -> bool:
    return case.lacks_answer and (problem.rules.interactor_makes_answers or not problem.interactor)


def _complete(worker: Worker, problem: Problem, case: Case, generated: FolderCache) -> Case:
    def kept(maker: Source, made_from: object, stated_sha256: str, make: Callable[[], bytes]) -> Path:
        def fill(folder: Path) -> None:
            data = make()
            _check_hash(data, stated_sha256, f"{maker.path}: what it prints for {case.name}")
            (folder / "data").write_bytes(data)

        key = digest_of(code_digest(), worker.helper(problem, maker).digest, made_from, stated_sha256)
        return generated.get_or_make(key, fill) / "data"

    def answer_by(oracle: Source) -> bytes:
        return make_answer(worker, problem, oracle, read_clean(case.input, final_newline=False))

    recipe, oracle = case.recipe, problem.authoring.reference
    if recipe and recipe.generator:
        make = partial(make_input, worker, problem, recipe)
        case = case._replace(input=kept(recipe.generator, recipe.args, case.input_sha256, make))
    elif case.input_sha256:
        _check_hash(read_clean(case.input, final_newline=False), case.input_sha256, str(case.input))
    if _lacks_answer(problem, case):
        if not oracle:
            raise JudgeError(f"{case.input} has no answer, and there is no main solution to make one")
        made_from = [case.input_sha256 or digest_file(case.input), problem.files]
        if problem.interactor:
            made_from.append(worker.helper(problem, problem.interactor.source).digest)
        case = case._replace(answer=kept(oracle, made_from, case.answer_sha256, partial(answer_by, oracle)))
    return case._replace(recipe=None)


def _check_hash(data: bytes, stated_sha256: str, what: str) -> None:
    if stated_sha256 and sha256(data).hexdigest() != stated_sha256:
        raise JudgeError(
            f"{what} does not have the hash that the problem states, so it is not the problem's real data. "
            "If you have changed the problem, bring its hash.json up to date."
        )


def inferred_time(pool: Pool, problem: Problem, rule: TimeInference, refresh: bool) -> float:
    """Times the solutions that must be in time, unless the same ones have been timed on the same cases."""
    entries = []
    made_from: list[object] = [rule, rules_digest(pool.worker, problem)]
    for known in problem.authoring.known_solutions:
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
    with KnownResults(refresh) as cache:
        subject = digest_of(*made_from, [cache.digest_and_key(problem, case) for case in problem.cases])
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
