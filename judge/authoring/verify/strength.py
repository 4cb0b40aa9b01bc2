"""Warning of weak cases: bounds that none reaches, and one answer that nearly all share."""

from collections import Counter
from contextlib import suppress

from judge.authoring.random_inputs import digest
from judge.authoring.verify.context import VerifyContext
from judge.files.cleaning import read_clean
from judge.inputs.coverage import bounds, features
from judge.model.checks import Check, Remark, Status, concluded
from judge.model.description import InvalidInput
from judge.model.errors import some
from judge.model.problem import Problem

_FEWEST_CASES, _NEARLY_ALL = 5, 0.8
_LONGEST_ANSWER = 30
_BOUNDS_NAMED = 8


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
    if len(answers) < _FEWEST_CASES or not _answers_are_results(problem):
        return None
    digests = [digest(read_clean(answer).strip()) for answer in answers]
    ((commonest, count),) = Counter(digests).most_common(1)
    if count <= _NEARLY_ALL * len(answers):
        return None
    text = read_clean(answers[digests.index(commonest)]).strip().decode(errors="replace")
    if len(text) > _LONGEST_ANSWER or "\n" in text:
        text = "the same"
    return Check("variety", Status.WARNING, f"{count:,} of {len(answers):,} answers are {text or 'empty'}")


def _answers_are_results(problem: Problem) -> bool:
    """An interactor's answer files, and those of a checker in another judge's package, may be fillers."""
    return not problem.is_interactive and (problem.rules.answers_are_outputs or not problem.referees)
