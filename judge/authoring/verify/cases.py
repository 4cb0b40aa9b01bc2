"""Checking a problem's cases: all there and valid, no two the same, each in a group, and not too weak."""

from collections import Counter
from contextlib import suppress

from rich.errors import StyleSyntaxError
from rich.style import Style

from judge.authoring.random_inputs import digest
from judge.authoring.validity import run_validators
from judge.authoring.verify.context import VerifyContext
from judge.files.cleaning import read_clean
from judge.files.digests import digest_of
from judge.inputs.coverage import bounds, features
from judge.model.checks import Check, Remark, Status, concluded
from judge.model.description import InvalidInput
from judge.model.errors import JudgeError, some
from judge.model.problem import Case, Validator
from judge.running.worker import Worker

_FEWEST_CASES, _NEARLY_ALL = 5, 0.8
_LONGEST_ANSWER = 30
_BOUNDS_NAMED = 8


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
    description = context.problem.authoring.description
    for node in description.styles if description else ():
        try:
            Style.parse(node.text())
        except StyleSyntaxError as error:
            return Check("drawing", Status.FAILED, str(node.error(f"unknown colour or style: {error}")))
    return None


def _usable_validators(context: VerifyContext) -> tuple[dict[Validator, str], list[Remark]]:
    """Return the digest of each validator that builds, and a remark on each of the others."""
    problem, usable, remarks = context.problem, {}, []
    context.progress.begin(f"{problem.name}: building validators")
    for validator in problem.authoring.validators:
        try:
            usable[validator] = context.pool.worker.helper(problem, validator.source).digest
        except JudgeError as error:
            if not problem.rules.is_strict and context.why_not_runnable(validator.source):
                remarks.append(Remark(Status.SKIPPED, f"{validator.source.path.name} was not run: {error}"))
            else:
                remarks.append(Remark(Status.BROKEN, str(error)))
    return usable, remarks


def check_bounds(context: VerifyContext) -> Check | None:
    problem, description = context.problem, context.problem.authoring.description
    if not description:
        return None
    context.progress.begin(f"{problem.name}: looking for bounds")
    reached: dict[str, set[str]] = {}
    for case in problem.cases:
        items = description.for_case(case.name).items
        with suppress(InvalidInput):  # An invalid case is reported with the inputs.
            reached[case.name] = features(items, read_clean(case.input), only_bounds=True)
    scopes = {"no case": (bounds(description.items), list(reached))}
    for group in problem.named_groups:
        if limits := description.group_limits.get(group.name):
            scopes[f"no case in {group.name}"] = (bounds(limits), [slot.case for slot in group.slots()])
    remarks, total, missed = [], 0, 0
    for subject, (wanted, names) in scopes.items():
        found = {bound for name in names for bound in reached.get(name, ())}
        lacking = [bound for bound in wanted if bound not in found]
        total, missed = total + len(wanted), missed + len(lacking)
        if lacking:
            remarks.append(Remark(Status.WARNING, f"{subject} has {some(lacking, _BOUNDS_NAMED)}"))
    if remarks:
        remarks.append(Remark(Status.PASSED, "'judge harden' adds cases that reach bounds"))
    return concluded("bounds", f"{total - missed:,} of {total:,} reached", remarks)


def check_variety(context: VerifyContext) -> Check | None:
    problem = context.problem
    answers = [case.answer for case in problem.cases if case.answer]
    # An interactor's answer files, and those of a checker in another judge's package, may be fillers.
    may_be_fillers = problem.is_interactive or (problem.referees and not problem.rules.answers_are_outputs)
    if len(answers) < _FEWEST_CASES or may_be_fillers:
        return None
    digests = [digest(read_clean(answer).strip()) for answer in answers]
    ((commonest, count),) = Counter(digests).most_common(1)
    if count <= _NEARLY_ALL * len(answers):
        return None
    text = read_clean(answers[digests.index(commonest)]).strip().decode(errors="replace")
    if len(text) > _LONGEST_ANSWER or "\n" in text:
        text = "the same"
    return Check("variety", Status.WARNING, f"{count:,} of {len(answers):,} answers are {text or 'empty'}")
