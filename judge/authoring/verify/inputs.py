"""Checking a problem's inputs: all there, all valid, no two the same."""

from functools import partial
from hashlib import sha256

from judge.authoring.validity import refusal, validator_args
from judge.authoring.verify.approval_cache import Approvals
from judge.files.cleaning import read_clean
from judge.model.checks import Check, Remark, Status, concluded
from judge.model.description import InvalidInput
from judge.model.errors import JudgeError
from judge.model.problem import Case, Problem, Validator
from judge.model.progress import Progress
from judge.running.pool import Pool
from judge.running.worker import Worker
from judge.toolchain.tools import MissingTool


def check_inputs(pool: Pool, problem: Problem, approvals: Approvals, progress: Progress) -> Check:
    progress.begin("validating inputs", len(problem.cases))
    remarks: list[Remark] = []
    builds = pool.map(lambda worker, validator: _build(worker, problem, validator), problem.validators)
    validators = {}
    for validator, build in zip(problem.validators, builds, strict=True):
        if isinstance(build, Remark):
            remarks.append(build)
        else:
            validators[validator] = build

    def examine(worker: Worker, case: Case) -> tuple[bytes, str]:
        data = read_clean(case.input, problem.rules.adds_final_newline)
        try:
            if problem.description:
                problem.description.validate(data)
            for validator, build in validators.items():
                args = validator_args(validator, case)
                ask = partial(refusal, worker, problem, validator, data, args)
                if reason := approvals.complaint((build, sorted(validator.valid_statuses), args), case, ask):
                    raise InvalidInput(reason)
            complaint = ""
        except JudgeError as error:
            complaint = str(error)
        progress.advance()
        return sha256(data).digest(), complaint

    first_with: dict[object, str] = {}
    invalid = 0
    for case, (digest, complaint) in zip(problem.cases, pool.map(examine, problem.cases), strict=True):
        twin = first_with.setdefault(digest, case.name)
        if complaint:
            invalid += 1
            remarks.append(Remark(Status.FAILED, f"{case.name}: {complaint}"))
        # Other formats put a case in two groups by copying it.
        elif twin != case.name and problem.is_ours and not problem.groups:
            remarks.append(Remark(Status.WARNING, f"{case.name} has the same input as {twin}"))
    present = {case.name for case in problem.cases}
    if missing := [recipe.name for recipe in problem.recipes if recipe.name not in present]:
        others = f" and {len(missing) - 1:,} more" if missing[1:] else ""
        remarks.append(Remark(Status.FAILED, f"not generated: {missing[0]}{others}. Run 'judge generate'."))

    judges = ["the description"] * bool(problem.description) + [each.source.path.name for each in validators]
    if not judges:
        check = concluded("inputs", "not validated: there is no 'input' description or validator", remarks)
        return check._replace(status=max(check.status, Status.SKIPPED))
    tally = f"{len(problem.cases) - invalid:,} of {len(problem.cases):,}"
    return concluded("inputs", f"{tally} valid by {' and '.join(judges)}", remarks)


def _build(worker: Worker, problem: Problem, validator: Validator) -> str | Remark:
    """What tells this build from any other, or else why there is none."""
    try:
        return worker.helper(problem, validator.source).digest
    except JudgeError as error:
        cannot_run_here = isinstance(error, MissingTool) or "unknown language" in str(error)
        if cannot_run_here and not problem.is_ours:
            return Remark(Status.SKIPPED, f"{validator.source.path.name} was not run: {error}")
        return Remark(Status.BROKEN, str(error))
