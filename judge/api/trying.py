"""Running a solution on an input that is no case."""

import os
from typing import Unpack

from judge.api.arguments import PathName, Settings, parsed, working
from judge.api.solving import problem_of
from judge.authoring.context import Context
from judge.authoring.validity import tidied
from judge.diagnosis.explaining import explain_case
from judge.files.cleaning import as_text, cleaned, refuse_utf16
from judge.formats.locating import find_solution
from judge.judging.case import judge_case, replay_case
from judge.judging.helpers import make_answer
from judge.judging.overrides import Overrides
from judge.judging.prepare import prepare
from judge.model.description import InvalidInput
from judge.model.errors import BuildFailure, JudgeError
from judge.model.limits import parse_size, parse_time
from judge.model.problem import Problem
from judge.model.results import Tryout
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.running.worker import Worker


def try_input(
    solution: PathName,
    input: str | bytes,
    *,
    problem: PathName | None = None,
    time_limit: str | float | None = None,
    memory_limit: str | int | None = None,
    language: str | None = None,
    explain: bool = False,
    **settings: Unpack[Settings],
) -> Tryout:
    """Does what `judge try` does. `input` is the text itself, and not the name of a file."""
    data = input.encode() if isinstance(input, str) else input
    refuse_utf16(data, "the input")
    overrides = Overrides(parsed(parse_time, time_limit), parsed(parse_size, memory_limit))
    with working(**settings) as (pool, _):
        loaded = (
            Problem("", pool.scratch_folder(), "", ()) if problem is None else problem_of(solution, problem)
        )
        loaded = overrides.apply(loaded)
        bundle = pool.builder.bundle(loaded, Source(find_solution(solution), language))
        tryout = Tryout(os.fspath(solution), None if problem is None else loaded.name)
        try:
            program = pool.worker.build(loaded, bundle)
        except BuildFailure as failure:
            return tryout._replace(verdict=Verdict.CE, compile_error=str(failure))

        ready, answer = prepare(pool, loaded, only=()), None
        if problem is not None:
            tryout, data, answer = _consult(pool.worker, ready, tryout, data)
        is_judged = problem is not None and not tryout.unjudged
        if not is_judged:
            if ready.interactor:
                raise JudgeError(
                    f"{ready.name} is interactive, and cannot run on this input. {tryout.unjudged}"
                )
            ready = ready._replace(checkers=(), passes=1)
        case = Context(pool, ready).draft("your input", cleaned(data), answer)

        if ready.interactor:
            command = program.command(ready.limits_for(program.language.name, case), piped=True)
            dialogue = replay_case(pool.worker, ready, program, case, command).dialogue
            tryout = tryout._replace(explanation=tryout.explanation._replace(dialogue=dialogue))
        run = judge_case(pool.worker, ready, program, case, kept_bytes=ready.limits.output_bytes)
        if explain and run.verdict is not Verdict.AC:
            tryout = tryout._replace(explanation=explain_case(pool, ready, bundle, case, run))
        has_verdict = is_judged or run.verdict is not Verdict.AC
        return tryout._replace(run=run, verdict=run.verdict if has_verdict else None)


def _consult(
    worker: Worker, problem: Problem, tryout: Tryout, data: bytes
) -> tuple[Tryout, bytes, bytes | None]:
    """Asks the problem about an input. Returns also the input as `add` would keep it, and its answer."""
    authoring = problem.authoring
    if authoring.description or authoring.validators:
        try:
            data = tidied(worker, problem, data)
        except InvalidInput as refusal:
            return tryout._replace(valid=False, unjudged=f"The input is not valid: {refusal}"), data, None
        tryout = tryout._replace(valid=True)
    answer = None
    if authoring.reference:
        try:
            answer = make_answer(worker, problem, authoring.reference, cleaned(data))
        except JudgeError as error:
            return tryout._replace(unjudged=f"The reference gives no answer: {error}"), data, None
    elif not problem.interactor:
        return tryout._replace(unjudged=f"{problem.name} has no reference to give the answer."), data, None
    shown = None if answer is None or problem.interactor else as_text(answer)
    return tryout._replace(answer=shown, can_be_kept=problem.rules.is_writable), data, answer
