"""Checking a problem's inputs: all there, all valid, no two the same, and each in a group."""

from rich.errors import StyleSyntaxError
from rich.style import Style

from judge.authoring.random_inputs import digest
from judge.authoring.validity import run_validators
from judge.authoring.verify.context import VerifyContext
from judge.files.cleaning import read_clean
from judge.files.digests import digest_of
from judge.model.checks import Check, Remark, Status, concluded
from judge.model.errors import JudgeError, some
from judge.model.problem import Case, Validator
from judge.running.worker import Worker


def check_inputs(context: VerifyContext) -> Check:
    problem = context.problem
    validators, remarks = _usable_validators(context)
    subject = digest_of([(build, sorted(each.valid_statuses)) for each, build in validators.items()])
    approved = context.cache.values(subject)

    def examine(worker: Worker, case: Case) -> tuple[bytes, str | None]:
        data = read_clean(case.input, problem.rules.adds_final_newline)
        key, complaint = digest_of(digest(data), case.validator_args), None
        # A case that is more than its input repeats another only if all of it is the same.
        content = digest(data) if case.is_plain else context.cache.digest_and_key(problem, case)[0].encode()
        if not data and not case.is_plain:
            return content, None
        try:
            if problem.authoring.description:
                problem.authoring.description.for_case(case.name).validate(data)
            if not approved.get(key):
                run_validators(worker, problem.with_authoring(validators=tuple(validators)), data, case)
        except JudgeError as error:
            complaint = str(error)
        if validators:
            context.cache.put(subject, key, complaint is None)
        return content, complaint

    first_with: dict[bytes, str] = {}
    valid = len(problem.cases)
    outcomes = context.map(f"{problem.name}: validating inputs", examine, problem.cases)
    for case, (content, complaint) in zip(problem.cases, outcomes, strict=True):
        twin = first_with.setdefault(content, case.name)
        if complaint:
            valid -= 1
            remarks.append(Remark(Status.FAILED, f"{case.name}: {complaint}"))
        # Other formats put a case in two groups by copying it.
        elif twin != case.name and problem.rules.is_strict and not problem.groups:
            remarks.append(Remark(Status.WARNING, f"{case.name} has the same input as {twin}"))
    present = {case.name for case in problem.cases}
    if missing := [recipe.name for recipe in problem.authoring.recipes if recipe.name not in present]:
        remarks.append(Remark(Status.FAILED, f"not generated: {some(missing, 1)}. Run 'judge generate'."))

    judges = [validator.source.path.name for validator in validators]
    if problem.authoring.description:
        judges.insert(0, "the description")
    if not judges:
        check = concluded("inputs", "not validated: there is no 'input' description or validator", remarks)
        return check._replace(status=max(check.status, Status.SKIPPED))
    summary = f"{valid:,} of {len(problem.cases):,} valid by {' and '.join(judges)}"
    return concluded("inputs", summary, remarks)


def check_groups(context: VerifyContext) -> Check | None:
    if context.problem.groups and (names := context.problem.groups.ungrouped_cases()):
        return Check("groups", Status.WARNING, f"in no group, and so worth no points: {some(names, 5)}")
    return None


def check_drawing(context: VerifyContext) -> Check | None:
    for node in context.problem.authoring.description.styles if context.problem.authoring.description else ():
        try:
            Style.parse(node.text())
        except StyleSyntaxError as error:
            return Check("drawing", Status.FAILED, str(node.error(f"unknown colour or style: {error}")))
    return None


def _usable_validators(context: VerifyContext) -> tuple[dict[Validator, str], list[Remark]]:
    """Return the digest of each validator that builds, and a remark on each of the others."""
    problem = context.problem

    def build(worker: Worker, validator: Validator) -> str | Remark:
        try:
            return worker.helper(problem, validator.source).digest
        except JudgeError as error:
            if not problem.rules.is_strict and context.why_not_runnable(validator.source):
                return Remark(Status.SKIPPED, f"{validator.source.path.name} was not run: {error}")
            return Remark(Status.BROKEN, str(error))

    outcomes = context.map(f"{problem.name}: building validators", build, problem.authoring.validators)
    builds = dict(zip(problem.authoring.validators, outcomes, strict=True))
    usable = {validator: built for validator, built in builds.items() if isinstance(built, str)}
    return usable, [built for built in builds.values() if isinstance(built, Remark)]
