"""Where new cases come from: a user's files, or chance."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from judge.authoring.cases.naming import groups_by_name
from judge.authoring.context import Context
from judge.authoring.random_inputs import (
    check_has_random_inputs,
    describe_recipe,
    digest,
    random_recipe,
    valid_input,
)
from judge.files.cleaning import read_clean, read_typed
from judge.files.names import case_role
from judge.model.errors import JudgeError
from judge.model.limits import MIB
from judge.model.problem import Case, Problem, climbing_size

LARGEST_INPUT = 256 * MIB
_MOST_REPEATS = 20


class NewCase(NamedTuple):
    origin: str
    """Messages say that it came from here."""
    input: bytes
    answer: bytes | None = None
    suggested_name: str = ""
    series: str = "added"
    """It is called SERIES-N if it gets no better name."""
    keeps_series: bool = False
    """This says that no name is better, since the series puts it in its group."""


def cases_by_input(problem: Problem) -> dict[bytes, Case]:
    """The keys are digests. Only a description can tell that spacing makes no difference."""
    cases: dict[bytes, Case] = {}
    for case in problem.plain_cases:
        data = read_clean(case.input)
        cases.setdefault(digest(data), case)
        if problem.authoring.description:
            trimmed = b"".join(line.rstrip() + b"\n" for line in data.rstrip().splitlines())
            cases.setdefault(digest(trimmed), case)
    return cases


def random_cases(context: Context, count: int, seed: int, name: str | None) -> list[NewCase]:
    """They go from small to large, and all are new. There are fewer if the problem has no more to give."""
    problem = context.problem
    check_has_random_inputs(problem)
    if description := problem.authoring.description:
        first_name = name if name and count == 1 else f"{name or 'random'}-1"
        groups = groups_by_name(problem, [first_name])[first_name]
        if description.group_limits.keys() & groups:
            # A generator cannot be told the limits of a group.
            problem = problem.with_authoring(description=description.for_groups(groups), generator=None)
    seen = set(cases_by_input(problem))
    cases = []
    context.progress.begin("generating", count)
    for position in range(count):
        for repeat in range(_MOST_REPEATS):
            size = min(climbing_size(position, count) + 5 * repeat, 100)
            recipe = random_recipe(problem, seed + position + repeat * count, size)
            data, _ = valid_input(context.pool.worker, problem, recipe, seen)
            if digest(data) not in seen:
                break
        if digest(data) in seen:
            break
        seen.add(digest(data))
        cases.append(NewCase(describe_recipe(recipe), data, series="random"))
        context.progress.advance()
    return cases


def read_cases(files: Sequence[str], answer_file: str | None) -> list[NewCase]:
    """`-` is stdin. A file named as the answer of another, as a glob gives them, is taken as that."""
    if [*files, answer_file].count("-") > 1:
        raise JudgeError("stdin can be read only once; put the input or the answer in a file")
    inputs, answers = {}, {}
    for file in files:
        path = Path(file)
        role, name = case_role(path.name) or ("input", path.stem)
        if role == "input":
            inputs[file] = path.parent / name
        else:
            answers[path.parent / name] = file
    if strays := sorted(answers.keys() - inputs.values()):
        raise JudgeError(f"{answers[strays[0]]} is named like an answer, and its input is not given")
    if answer_file and (len(inputs) > 1 or answers):
        raise JudgeError("--answer goes with exactly one input")
    cases = []
    for file, stem in inputs.items():
        origin, data = "stdin" if file == "-" else file, read_typed(file, LARGEST_INPUT)
        if not data:
            raise JudgeError(f"{origin} is empty, so there is nothing to add")
        own_answer = answer_file or answers.get(stem)
        answer = read_typed(own_answer, LARGEST_INPUT) if own_answer else None
        cases.append(NewCase(origin, data, answer, suggested_name=stem.name))
    return cases
