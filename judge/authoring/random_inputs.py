"""Random inputs, from the description and the generator in turn."""

from collections.abc import Container
from hashlib import sha256

from judge.authoring.cases.tidying import tidied
from judge.authoring.validity import run_validators, validate
from judge.files.cleaning import cleaned
from judge.judging.helpers import make_input
from judge.model.description import InvalidInput
from judge.model.errors import JudgeError
from judge.model.problem import Problem, Recipe
from judge.running.worker import Worker

LARGEST_SEED = 10**9
"""With the rounds added, a seed still fits a generator's 32-bit integer."""
_MOST_DRAWS = 200
_SEEDS_APART = 10**19


class Refused(InvalidInput):
    """The description drew what a validator refuses, which is nobody's fault."""


def fresh_seed() -> int:
    from os import urandom

    return int.from_bytes(urandom(4)) % 10**6


def check_can_draw(problem: Problem, way_out: str = "") -> None:
    if problem.description or problem.generator:
        return
    advice = f"Describe its 'input' in problem.yaml, or add a generator.py that takes a seed{way_out}"
    if not problem.is_ours:
        advice = "Give --generator a program that takes a seed and prints an input"
    raise JudgeError(f"{problem.name} has nothing to make random inputs with. {advice}.")


def random_recipe(problem: Problem, seed: int, size: int) -> Recipe:
    if problem.generator and (seed % 2 or not problem.description):
        return Recipe("", problem.generator, (str(seed),), seed, size)
    return Recipe("", seed=seed, size=size)


def describe_recipe(recipe: Recipe) -> str:
    if not recipe.generator:
        return f"the description, with seed {recipe.seed} and size {recipe.size}"
    from shlex import join

    return f"JUDGE_SIZE={recipe.size} {join([recipe.generator.path.name, *recipe.args])}"


def draw(worker: Worker, problem: Problem, recipe: Recipe, maker: Problem | None = None) -> bytes:
    """A valid input, or else Refused. `maker` is the problem as the generator is to see it."""
    try:
        data = make_input(worker, maker or problem, recipe)
        if recipe.generator and problem.description:
            return tidied(worker, problem, data)
        if recipe.generator:
            validate(worker, problem, data := cleaned(data))
        else:
            run_validators(worker, problem, data)
    except InvalidInput as error:
        if not recipe.generator:
            raise Refused(str(error)) from None
        raise JudgeError(f"{describe_recipe(recipe)} prints an invalid input: {error}") from None
    except JudgeError as error:
        raise JudgeError(f"{error}\nThat was on {describe_recipe(recipe)}") from None
    return data


def draw_until_valid(worker: Worker, problem: Problem, recipe: Recipe, avoid: Container[bytes] = ()) -> bytes:
    """The same for the same arguments. Where it can, the description avoids the given digests."""
    repeated, reason = None, ""
    for attempt in range(_MOST_DRAWS):
        # Small sizes may hold nothing that is valid, or new.
        size = min(recipe.size + attempt // 2, 100)
        try:
            data = draw(
                worker, problem, recipe._replace(seed=recipe.seed + attempt * _SEEDS_APART, size=size)
            )
        except Refused as refusal:
            reason = str(refusal)
            continue
        if recipe.generator or digest(data) not in avoid:
            return data
        repeated = repeated or data
    if repeated is None:
        raise JudgeError(f"none of {_MOST_DRAWS} inputs drawn from the description is valid. {reason}")
    return repeated


def digest(data: bytes) -> bytes:
    return sha256(data).digest()
