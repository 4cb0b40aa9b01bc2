"""What is looked for after a failure's cause: a small input, and one change that mends the solution."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from time import monotonic

from judge.authoring.context import Context, check_has_plain_cases
from judge.authoring.random_inputs import random_input, random_recipe
from judge.authoring.stress.differential import DifferentialTest, answer_in_time, default_oracle
from judge.authoring.stress.shrinking import shrink, shrink_if_it_fails
from judge.diagnosis.changes import FEWEST_CASES, ChangeSearch
from judge.files.cleaning import as_text, read_clean
from judge.judging.batch import Entry
from judge.model.authoring import Trial
from judge.model.description import InvalidInput
from judge.model.errors import JudgeError
from judge.model.limits import KIB, parse_time
from judge.model.problem import Case, Problem
from judge.model.results import CaseResult, Evidence, SolutionResult
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.running.pool import Pool
from judge.running.worker import Worker

_NEW_INPUTS, _READABLE_BYTES = 30, 100


def searched(pool: Pool, entry: Entry, result: SolutionResult, wants_input: bool = False) -> SolutionResult:
    """The verdict is worth having whatever happens here, so a search that cannot go on finds nothing."""
    text, started = os.environ.get("JUDGE_SEARCH_TIME") or "5s", monotonic()
    try:
        budget_s = 0 if text == "0" else parse_time(text)
    except ValueError as error:
        return result._replace(notes=(*result.notes, f"JUDGE_SEARCH_TIME: {error}, or 0."))
    if not budget_s or not (failure := result.explained_failure):
        return result
    context, problem = Context(pool, entry.problem), entry.problem
    cases = {case.name: case for case in problem.cases}
    judged = [(cases[each.name], each) for each in result.cases]
    with suppress(JudgeError, OSError):
        wants_input = wants_input and failure.verdict in (Verdict.WA, Verdict.RE)
        if wants_input and (small := _small_failure(context, entry, failure, budget_s / 3)):
            result = result._replace(shrunk=_as_result(small, failure.name))
            judged.append((context.draft("", small.input, small.answer), small.result))
    with suppress(JudgeError, OSError):
        bundle = entry.bundle(pool.worker)
        has_enough = problem.authoring.makes_inputs or len(problem.cases) >= FEWEST_CASES
        new_cases = cache(partial(_new_cases, context, entry, budget_s / 6))
        search = ChangeSearch(pool, problem, bundle, result, new_cases, budget_s, started + budget_s)
        if has_enough and bundle.content_digest() == result.digest and (cause := search.run(judged)):
            return result._replace(cause=cause, symptom=result.cause)
    return result


def _oracle(entry: Entry) -> Source:
    """Raise JudgeError unless a new input and a right program's output for it make a case."""
    problem = entry.problem
    check_has_plain_cases(problem, "a search")
    if problem.whole_runs or problem.tests or not (oracle := default_oracle(problem, Path(entry.label))):
        raise JudgeError("no new case can be made")
    return oracle


def _new_cases(context: Context, entry: Entry, budget_s: float, worker: Worker) -> list[Case]:
    problem, cases = entry.problem, []
    with suppress(JudgeError):
        worker.helper(problem, oracle := _oracle(entry), solves=True)
        for data in islice(_new_inputs(worker, problem, monotonic() + budget_s), _NEW_INPUTS):
            cases.append(context.draft("", data, answer_in_time(worker, problem, oracle, data)[0]))
    return cases


def _new_inputs(worker: Worker, problem: Problem, deadline: float) -> Iterator[bytes]:
    """They go from small to large."""
    inputs = [case.input for case in problem.cases if case.input.exists()]
    seen = {read_clean(path) for path in inputs if path.stat().st_size < 64 * KIB}
    for size in range(1, 101):
        if not problem.authoring.makes_inputs or monotonic() > deadline:
            return
        with suppress(InvalidInput):
            if (data := random_input(worker, problem, random_recipe(problem, size, size))) not in seen:
                seen.add(data)
                yield data


def _small_failure(context: Context, entry: Entry, failure: CaseResult, budget_s: float) -> Trial | None:
    """A small random input that fails is quicker to find than a large one is to shrink."""
    problem, worker, started = context.problem, context.pool.worker, monotonic()
    size = failure.evidence.input_bytes if failure.evidence else 0
    authoring = problem.authoring
    can_vouch = authoring.description or authoring.validators
    if size <= _READABLE_BYTES or not (can_vouch or authoring.makes_inputs):
        return None
    test = DifferentialTest(context, worker.build(problem, entry.bundle(worker)), _oracle(entry))
    (case,) = [case for case in entry.chosen_cases if case.name == failure.name]
    drawn = (data for data in _new_inputs(worker, problem, started + budget_s / 2) if len(data) < size)
    for data in chain(drawn, [read_clean(case.input)]):
        trial = test.run_on(worker, data)
        if (trial.result.verdict, trial.result.status) == (failure.verdict, failure.status):
            trial = shrink(test, trial, deadline=started + budget_s).shrunk if can_vouch else trial
            return trial if len(trial.input) <= size / 2 else None
    return None


def with_shrunk_failure(pool: Pool, entry: Entry, result: SolutionResult) -> SolutionResult:
    """The verdict is worth having even where the case cannot be shrunk, so that is only a note."""
    failure = result.explained_failure
    if not failure or failure.verdict is Verdict.JE:
        return result
    try:
        return result._replace(shrunk=_shrunk(pool, entry, failure))
    except JudgeError as error:
        return result._replace(notes=(*result.notes, f"The case {failure.name} was not shrunk: {error}"))


def _shrunk(pool: Pool, entry: Entry, failure: CaseResult) -> CaseResult:
    problem, worker = entry.problem, pool.worker
    authoring = problem.authoring
    if not authoring.description:
        raise JudgeError(f"{problem.name} has no 'input' description, which says what inputs are valid.")
    if not authoring.reference and not problem.is_interactive:
        raise JudgeError(f"{problem.name} has no reference, which gives the answers of smaller inputs.")
    (case,) = [case for case in entry.chosen_cases if case.name == failure.name]
    if case.spec and not case.is_plain:
        raise JudgeError("it is more than stdin and stdout.")
    data = read_clean(case.input)
    authoring.description.validate(data)
    program = worker.build(problem, entry.bundle(worker))
    # A new input takes its flags from the problem's last case.
    context = Context(pool, problem._replace(cases=(case,)))
    example = shrink_if_it_fails(context, program, default_oracle(problem, Path(entry.label)), data)
    if not example:
        raise JudgeError("it passed when it was run again, with no checks and against the reference.")
    return _as_result(example.shrunk, failure.name)


def _as_result(trial: Trial, name: str) -> CaseResult:
    evidence = (trial.result.evidence or Evidence())._replace(input=as_text(trial.input), truncated=False)
    return trial.result._replace(name=name, evidence=evidence)
