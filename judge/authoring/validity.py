"""Whether an input obeys the problem's description and its validators."""

from judge.authoring.drafts import typical_case
from judge.judging.helpers import run_helper
from judge.model.description import InvalidInput
from judge.model.problem import Case, Problem, Validator
from judge.running.worker import Worker

_LINES_OF_REASON = 4


def validate(worker: Worker, problem: Problem, data: bytes) -> None:
    """Raise InvalidInput unless all agree."""
    if problem.description:
        problem.description.validate(data)
    for validator in problem.validators:
        run_validator(worker, problem, validator, data)


def passes_validators(worker: Worker, problem: Problem, data: bytes) -> bool:
    """This is for an input that is known to obey the description."""
    try:
        for validator in problem.validators:
            run_validator(worker, problem, validator, data)
    except InvalidInput:
        return False
    return True


def run_validator(
    worker: Worker, problem: Problem, validator: Validator, data: bytes, case: Case | None = None
) -> None:
    """The validator gets the arguments of the case."""
    name = validator.source.path.name
    args = (case or typical_case(problem)).validator_args or {}
    run = run_helper(worker, problem, validator.source, data, args.get(name, args.get("*", ())))
    if run.execution.exceeded:
        run.checked_output()  # This raises an error that names the limit.
    if run.execution.status in validator.valid_statuses:
        return
    said = run.stderr.strip() or run.output.decode(errors="replace").strip()
    lines = [line[:500] for line in said.splitlines()[-_LINES_OF_REASON:]]
    if len(lines) > 1:
        raise InvalidInput("\n".join([f"{name} refuses it:", *lines]))
    raise InvalidInput(f"{name} refuses it: {said[:500] or f'it ended with status {run.execution.status}'}")
