"""Reducing the case on which a solution failed, as `stress` reduces what it finds."""

from pathlib import Path

from judge.authoring.context import Context
from judge.authoring.stress.differential import default_oracle
from judge.authoring.stress.shrinking import shrink_if_it_fails
from judge.files.cleaning import as_text, read_clean
from judge.judging.batch import Entry
from judge.model.errors import JudgeError
from judge.model.results import CaseResult, Evidence, SolutionResult
from judge.model.verdict import Verdict
from judge.running.pool import Pool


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
    if not problem.description:
        raise JudgeError(f"{problem.name} has no 'input' description, which says what inputs are valid.")
    if not problem.reference and not problem.is_interactive:
        raise JudgeError(f"{problem.name} has no reference, which gives the answers of smaller inputs.")
    (case,) = [case for case in entry.chosen_cases if case.name == failure.name]
    if case.spec and not case.is_plain:
        raise JudgeError("it is more than stdin and stdout.")
    data = read_clean(case.input)
    problem.description.validate(data)
    program = worker.build(problem, entry.bundle(worker))
    # A new input takes its flags from the problem's last case.
    context = Context(pool, problem._replace(cases=(case,)))
    example = shrink_if_it_fails(context, program, default_oracle(problem, Path(entry.label)), data)
    if not example:
        raise JudgeError("it passed when it was run again, with no checks and against the reference.")
    smallest = example.shrunk
    evidence = smallest.result.evidence or Evidence()
    evidence = evidence._replace(input=as_text(smallest.input), truncated=False)
    return smallest.result._replace(name=failure.name, evidence=evidence)
