"""A stress test from start to end: build, search, shrink and save."""

from pathlib import Path

from judge.authoring.cases.adding import add_cases
from judge.authoring.cases.case_folder import check_writable
from judge.authoring.cases.new_cases import NewCase
from judge.authoring.context import Context, check_has_plain_cases
from judge.authoring.random_inputs import check_has_random_inputs, describe_recipe, random_input
from judge.authoring.stress.differential import DifferentialTest, check_needs_no_answer, default_oracle
from judge.authoring.stress.search import FailureSearch, SearchPlan
from judge.authoring.stress.shrinking import shrink
from judge.authoring.validity import can_validate
from judge.diagnosis.explaining import explain_case
from judge.judging.prepare import build_referees, prepare
from judge.model.authoring import StressResult
from judge.model.errors import BuildFailure, JudgeError
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.running.worker import Worker
from judge.toolchain.program import Program

_SAMPLED_ROUNDS = range(0, 200, 7)


def stress_solution(
    context: Context, solution: Path, oracle: Source | None, plan: SearchPlan, save: bool, explain: bool
) -> StressResult:
    pool, problem, progress = context.pool, context.problem, context.progress
    check_has_plain_cases(problem, "stress")
    if save:
        check_writable(problem)
    if not plan.generator and not problem.authoring.makes_inputs:
        check_has_random_inputs(problem, ", or give --generator")
    oracle = oracle or default_oracle(problem, solution)
    result = StressResult(problem.name, str(solution), plan.seed, oracle.path.name if oracle else None)
    progress.begin("building")
    try:
        test = _built_test(context, Source(solution), oracle)
    except BuildFailure as failure:
        return result._replace(compile_error=str(failure))

    search = FailureSearch(test, plan)
    result = result._replace(limits=test.limits, search=search.run())
    if not search.failures:
        return result
    first = min(search.failures)
    samples = []
    if not can_validate(problem):
        recipes = [search.recipe(number) for number in _SAMPLED_ROUNDS]
        samples = pool.map(lambda worker, recipe: random_input(worker, problem, recipe), recipes)
    example = shrink(test, search.failures[first], samples)
    found_by = describe_recipe(search.recipe(first))
    result = result._replace(counterexample=example, round=first + 1, found_by=found_by)

    if explain:
        progress.begin("looking for the cause")
        draft = context.draft("", example.shrunk.input, example.shrunk.answer)
        bundle = pool.builder.bundle(problem, Source(solution))
        explanation = explain_case(pool, test.problem, bundle, draft, example.shrunk.result)
        result = result._replace(explanation=explanation)

    trial = example.smallest_valid
    if not save or trial.result.verdict is Verdict.JE:
        return result
    try:
        case = NewCase("the failing input", trial.input, trial.answer, series="stress")
        (added,) = add_cases(context, [case])
    except JudgeError as error:
        return result._replace(save_error=str(error))
    if added.cross_check == "fails":
        notes = (*result.explanation.notes, "the brute force crashes on the saved case")
        result = result._replace(explanation=result.explanation._replace(notes=notes))
    return result._replace(saved_as=added.case.name)


def _built_test(context: Context, solution: Source, oracle: Source | None) -> DifferentialTest:
    pool, problem = context.pool, context.problem

    def build(worker: Worker, source: Source) -> Program:
        if source is solution:
            return worker.build(problem, worker.builder.bundle(problem, source))
        return worker.helper(problem, source, solves=True)

    if problem.time_inference:
        context.problem = problem = prepare(pool, problem)
    build_referees(pool, problem)
    program, *_ = pool.map(build, [solution, oracle] if oracle else [solution])
    if not oracle:
        check_needs_no_answer(pool.worker, problem, program)
    return DifferentialTest(context, program, oracle)
