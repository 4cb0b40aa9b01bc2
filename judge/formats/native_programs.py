"""The parts of our own spec that name programs."""

import os
import re
from fractions import Fraction
from pathlib import Path

from judge.files.yaml_nodes import Node, parse_yaml
from judge.model.errors import JudgeError, suggestion
from judge.model.expectation import Expectation, KnownSolution
from judge.model.problem import Checker, Comparison, Problem, ProtocolProgram, Recipe
from judge.model.source import Source
from judge.model.verdict import Verdict

_COMPARISONS = ("lines", "tokens", "exact", "float")
_PROTOCOLS = ("plain", "testlib", "icpc")
_USUAL_TOLERANCE = 1e-6
_MOST_GENERATED = 10_000
_FAILING = frozenset(Verdict) - {Verdict.AC, Verdict.JE}


def read_program(node: Node, folder: Path) -> Source:
    path = folder / node.text().strip()
    if not os.path.exists(path):
        beside = os.listdir(path.parent) if os.path.isdir(path.parent) else []
        raise node.error(f"there is no {node.text()}. {suggestion(path.name, sorted(beside))}")
    return Source(path.resolve() if path.name == ".." else path)


def find_program(role: str, folder: Path, files: list[str]) -> Source | None:
    """The source called, say, `reference.*`."""
    named = [file for file in files if os.path.splitext(file)[0].lower() == role and "." in file]
    if not named:
        return None
    from judge.toolchain.languages import Languages

    sources = [file for file in named if file.endswith((".py", ".cpp")) or Languages().of_file(file)]
    if len(sources) > 1:
        raise JudgeError(
            f"{folder} has {' and '.join(sources)}; say which to use with '{role}:' in problem.yaml"
        )
    return Source(folder / sources[0]) if sources else None


def read_protocol_program(node: Node, folder: Path) -> ProtocolProgram:
    keys = {"program": node} if isinstance(node.value, str) else node.mapping(("program", "protocol"))
    if "program" not in keys:
        raise node.error("name the 'program'")
    source = read_program(keys["program"], folder)
    if "protocol" in keys:
        return ProtocolProgram(source, keys["protocol"].choice(_PROTOCOLS))
    uses_testlib = source.path.is_file() and b"testlib.h" in source.path.read_bytes()
    return ProtocolProgram(source, "testlib" if uses_testlib else "plain")


def read_checker(node: Node, folder: Path) -> Checker:
    if isinstance(node.value, str):
        if short := re.fullmatch(r"(?i)\s*(float|plain|testlib|icpc)(?:\s*[:=]\s*|\s+)(.+)", node.value):
            kind, rest = node._replace(value=short[1]), node._replace(value=short[2])
            keys = {"float": rest} if short[1].lower() == "float" else {"protocol": kind, "program": rest}
            return read_checker(node._replace(value=keys), folder)
        is_path = re.search(r"[./]", node.value) or os.path.exists(folder / node.value)
        if is_path and node.value.strip().lower() not in _COMPARISONS:
            return read_protocol_program(node, folder)
        name = node.choice(_COMPARISONS)
        return Comparison(name, _USUAL_TOLERANCE if name == "float" else 0)
    keys = node.mapping(("float", "program", "protocol"))
    if set(keys) == {"float"}:
        return Comparison("float", keys["float"].number(0, 1e9))
    return read_protocol_program(node, folder)


def parse_checker(text: str) -> Checker:
    """As on the command line: what the spec's `checker` takes, with paths from the current folder."""
    node = (
        parse_yaml(os.fsencode(text), "--checker")
        if text.lstrip().startswith("{")
        else Node("--checker", 1, text)
    )
    try:
        return read_checker(node, Path())
    except JudgeError as error:
        raise JudgeError(str(error).replace("--checker:1:", "--checker:")) from None


def read_known_solutions(node: Node, folder: Path) -> tuple[KnownSolution, ...]:
    known = []
    for name, entry in node.mapping().items():
        keys = entry.mapping(("verdict", "score")) if isinstance(entry.value, dict) else {"verdict": entry}
        words = keys["verdict"].items() if "verdict" in keys else []
        verdicts = frozenset(Verdict(word.choice([Verdict.AC, *sorted(_FAILING)])) for word in words)
        score = Fraction(str(keys["score"].number())) if "score" in keys else None
        if not verdicts and score is None:
            raise entry.error(f"say which verdict {name} should get, as in '{name}: WA'")
        known.append(
            KnownSolution(
                name,
                read_program(entry._replace(value=name), folder),
                (Expectation(verdict=verdicts, score=None if score is None else (score, score)),),
                must_be_in_time=verdicts == {Verdict.AC},
                must_be_too_slow=verdicts == {Verdict.TLE},
                is_correct=verdicts == {Verdict.AC},
            )
        )
    return tuple(known)


def read_recipes(node: Node, problem: Problem) -> tuple[Recipe, ...]:
    recipes: dict[str, Recipe] = {}
    for name, entry in node.mapping().items():
        if not name.isprintable() or any(part[:1] in ("", ".") for part in name.split("/")):
            raise entry.error(f"'{name}' cannot be the name of a case")
        for recipe in _read_recipe(name, entry, problem):
            if recipe.name in recipes:
                raise entry.error(f"the case '{recipe.name}' is generated twice; rename one")
            recipes[recipe.name] = recipe
        if len(recipes) > _MOST_GENERATED:
            raise entry.error(f"more than {_MOST_GENERATED:,} generated cases, which is the limit")
    return tuple(recipes.values())


def _read_recipe(name: str, node: Node, problem: Problem) -> list[Recipe]:
    import shlex
    from zlib import crc32

    keys = {"run": node} if isinstance(node.value, str) else node.mapping(("run", "count", "size", "seed"))
    words = keys["run"].parse(shlex.split) if "run" in keys else []
    generator: Source | None
    if words:
        generator = read_program(node._replace(value=words[0]), problem.folder)
    elif problem.description or problem.generator:
        generator, words = (None, []) if problem.description else (problem.generator, ["", "{seed}"])
    else:
        raise node.error("give a command to 'run', or describe the 'input' to draw these cases from")
    count = keys["count"].integer(1, _MOST_GENERATED) if "count" in keys else 1
    first_seed = keys["seed"].integer(0, 10**18) if "seed" in keys else crc32(name.encode()) % 10**6 * 1000
    recipes = []
    for position in range(count):
        seed = first_seed + position
        args = tuple(word.replace("{seed}", str(seed)) for word in words[1:])
        if count > 1 and generator and not any("{seed}" in word for word in words):
            raise node.error("put {seed} in the command, or all these cases would be the same")
        size = keys["size"].integer(1, 100) if "size" in keys else -(-100 * (position + 1) // count)
        recipes.append(
            Recipe(f"{name}-{position + 1}" if "count" in keys else name, generator, args, seed, size)
        )
    return recipes
