"""Whether an input obeys the problem's description and its validators."""

from judge.judging.helpers import run_helper
from judge.model.description import InvalidInput
from judge.model.problem import Case, Problem, Validator
from judge.running.worker import Worker

_LINES_OF_REASON = 4


def validate(worker: Worker, problem: Problem, data: bytes) -> None:
    """For a new input. Raises InvalidInput."""
    if problem.description:
        problem.description.validate(data)
    run_validators(worker, problem, data)


def run_validators(worker: Worker, problem: Problem, data: bytes) -> None:
    for validator in problem.validators:
        args = validator_args(validator, problem.cases[-1]) if problem.cases else ()
        if reason := refusal(worker, problem, validator, data, args):
            raise InvalidInput(reason)


def validator_args(validator: Validator, case: Case) -> tuple[str, ...]:
    by_name = case.validator_args or {}
    return by_name.get(validator.source.path.name, by_name.get("*", ()))


def refusal(
    worker: Worker, problem: Problem, validator: Validator, data: bytes, args: tuple[str, ...]
) -> str:
    """Why the validator refuses the input; empty if it does not."""
    run = run_helper(worker, problem, validator.source, data, args)
    status = run.execution.status
    if run.execution.exceeded:
        run.checked_output()
    if status in validator.valid_statuses:
        return ""
    words = (run.stderr.strip() or run.output.decode(errors="replace").strip()).splitlines()
    reason = "\n".join(line[:500] for line in words[-_LINES_OF_REASON:]) or f"it ended with status {status}"
    gap = "\n" if len(words) > 1 else " "
    return f"{validator.source.path.name} refuses it:{gap}{reason}"
