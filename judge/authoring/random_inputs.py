"""Random inputs, from the description and the generator in turn."""

import re
import shlex
from collections.abc import Container
from hashlib import sha256
from secrets import randbelow

from judge.authoring.validity import run_validators, tidied
from judge.judging.helpers import make_input, run_helper
from judge.model.description import InvalidInput
from judge.model.errors import JudgeError
from judge.model.problem import Problem, Recipe
from judge.running.worker import Worker

LARGEST_SEED = 10**9
"""With the rounds added, a seed still fits a generator's 32-bit integer."""
_NUMBER = r"(?<![\w.])[0-9]{1,19}$"
_MOST_DRAWS = 200
SEEDS_APART = 10**19 + 1
"""The last digit of a seed picks the theme of its input, so another draw must change that too."""


def seed_or_fresh(seed: int | None) -> int:
    return randbelow(10**6) if seed is None else seed


def check_has_random_inputs(problem: Problem, way_out: str = "") -> None:
    if problem.authoring.description or problem.authoring.generator:
        return
    advice = f"Describe its 'input' in problem.yaml, or add a generator.py that takes a seed{way_out}"
    if not problem.rules.is_writable:
        advice = "Give --generator a program that takes a seed and prints an input"
    raise JudgeError(f"{problem.name} has nothing to make random inputs with. {advice}.")


def random_recipe(problem: Problem, seed: int, size: int) -> Recipe:
    authoring = problem.authoring
    if authoring.generator and (seed % 2 or not authoring.description):
        return Recipe("", authoring.generator, (str(seed),), seed, size)
    if calls := authoring.generator_calls:
        call = calls[seed % len(calls)]
        # Numbers are mostly sizes and bounds. Only a validator can tell that smaller ones give a valid input.
        power = size / 100 if authoring.validators and size < 100 else 1
        args = [re.sub(_NUMBER, lambda found: str(round(int(found[0]) ** power)), arg) for arg in call.args]
        return Recipe("", call.generator, (*args, str(seed)), seed, size)
    return Recipe("", seed=seed, size=size)


def describe_recipe(recipe: Recipe) -> str:
    if recipe.generator:
        return f"JUDGE_SIZE={recipe.size} {shlex.join([recipe.generator.path.name, *recipe.args])}"
    return f"the description, with seed {recipe.seed} and size {recipe.size}"


def random_input(worker: Worker, problem: Problem, recipe: Recipe) -> bytes:
    """InvalidInput means that the description gave what a validator refuses, which is nobody's fault."""
    if recipe.generator and recipe.generator in [
        call.generator for call in problem.authoring.generator_calls
    ]:
        # A package's generator was never meant for these arguments, so it may fail on them.
        run = run_helper(worker, problem, recipe.generator, b"", recipe.args)
        if run.error:
            raise InvalidInput(run.error)
        return tidied(worker, problem, run.output)
    try:
        data = make_input(worker, problem, recipe)
        if recipe.generator:
            return tidied(worker, problem, data)
        run_validators(worker, problem, data)
    except InvalidInput as error:
        if not recipe.generator:
            raise
        raise JudgeError(f"{describe_recipe(recipe)} prints an invalid input: {error}") from None
    except JudgeError as error:
        raise JudgeError(f"{error}\nThat was on {describe_recipe(recipe)}") from None
    return data


def valid_input(
    worker: Worker, problem: Problem, recipe: Recipe, avoid: Container[bytes]
) -> tuple[bytes, int]:
    """Return an input, and how many draws the validators refused on the way.

    The same arguments give the same input. Where it can, the description avoids the given digests.
    """
    if recipe.generator:
        return random_input(worker, problem, recipe), 0
    repeated, refusals, drawn = None, [], set()
    for attempt in range(_MOST_DRAWS):
        # Small sizes may hold nothing that is valid, or new.
        size, seed = min(recipe.size + attempt // 2, 100), recipe.seed + attempt * SEEDS_APART
        data = make_input(worker, problem, Recipe("", seed=seed, size=size))
        if (key := digest(data)) in drawn:
            continue
        drawn.add(key)
        try:
            run_validators(worker, problem, data)
        except InvalidInput as refusal:
            refusals.append(str(refusal))
            continue
        if key not in avoid:
            return data, len(refusals)
        repeated = repeated or data
    if repeated is None:
        raise JudgeError(f"none of {_MOST_DRAWS} inputs drawn from the description is valid. {refusals[-1]}")
    return repeated, len(refusals)


def digest(data: bytes) -> bytes:
    return sha256(data).digest()
