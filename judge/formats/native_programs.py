"""The parts of our own spec that name programs."""

import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

from judge.files.names import list_folder
from judge.files.yaml_files import parse_yaml
from judge.files.yaml_nodes import Keys, Node
from judge.inputs.description import Description
from judge.model.description import series_seed, series_size
from judge.model.errors import JudgeError, suggestion
from judge.model.expectation import Expectation, KnownSolution
from judge.model.problem import (
    EXPRESSION,
    Authoring,
    Checker,
    Comparison,
    ProtocolProgram,
    Recipe,
    Validator,
    climbing_size,
)
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.toolchain.languages import Languages

COMPARISONS = ("lines", "layout", "tokens", "exact", "float", "caseless", "contains", "regex")
_PROTOCOLS = ("plain", "testlib", "icpc")
_USUAL_TOLERANCE = 1e-6
_MOST_GENERATED = 10_000
_VERDICTS = [verdict for verdict in Verdict if verdict is not Verdict.JE]
_ROLES = ("reference", "brute", "generator", "validator", "checker", "interactor")


def read_path(node: Node, folder: Path) -> Path:
    path = folder / node.text().strip()
    if not os.path.exists(path):
        beside = os.listdir(path.parent) if os.path.isdir(path.parent) else []
        raise node.error(f"there is no {node.text()}. {suggestion(path.name, sorted(beside))}")
    return path.resolve() if path.name == ".." else path


def find_programs(folder: Path, spec: Keys) -> dict[str, Node]:
    """Fills in what the spec leaves out: a source called `reference.*` is the reference, and so on."""
    found: dict[str, Node] = {}
    for path in list_folder(folder, _ROLES):
        role = path.stem.lower()
        if role not in _ROLES or role in spec or not path.suffix:
            continue
        # The usual endings are known without reading the file of languages.
        if path.suffix in (".py", ".cpp") or Languages().of_file(path.name):
            if role in found:
                both = f"{found[role].value} and {path.name}"
                raise JudgeError(f"{folder} has {both}; say which to use with '{role}:' in problem.yaml")
            found[role] = Node(str(path), 1, path.name)
    return found


def read_protocol_program(node: Node, folder: Path) -> ProtocolProgram:
    keys = node.long_form("program", "protocol")
    path = read_path(keys["program"], folder)
    usual = "testlib" if path.is_file() and b"testlib.h" in path.read_bytes() else "plain"
    return ProtocolProgram(Source(path), keys.choice("protocol", _PROTOCOLS, usual))


def read_checker(node: Node, folder: Path) -> Checker:
    if not isinstance(node.value, str):
        keys = node.mapping(("float", "program", "protocol"))
        if set(keys) == {"float"}:
            return Comparison("float", keys["float"].number(0, 1e9))
        return read_protocol_program(node, folder)
    if short := re.fullmatch(r"(?i)\s*(float|plain|testlib|icpc)(?:\s*[:=]\s*|\s+)(.+)", node.value):
        kind, rest = short[1].lower(), node._replace(value=short[2])
        if kind == "float":
            return Comparison(kind, rest.number(0, 1e9))
        return ProtocolProgram(Source(read_path(rest, folder)), kind)
    is_path = re.search(r"[./]", node.value) or os.path.exists(folder / node.value)
    if is_path and node.value.strip().lower() not in COMPARISONS:
        return read_protocol_program(node, folder)
    return comparison_named(node.choice(COMPARISONS))


def comparison_named(name: str) -> Comparison:
    return Comparison(name, _USUAL_TOLERANCE if name == "float" else 0)


def parse_checker(text: str) -> Checker:
    """`--checker` takes what the spec's `checker` does, with paths from the current folder."""
    node = Node("--checker", 1, text)
    try:
        if text.lstrip().startswith("{"):
            node = parse_yaml(os.fsencode(text), "--checker")
        return read_checker(node, Path())
    except JudgeError as error:
        raise JudgeError(str(error).replace("--checker:1:", "--checker:")) from None


def read_drivers(node: Node, folder: Path) -> dict[str, Source]:
    """Reads `expression`, `{expression: setup.py}`, `{python: driver.py}`, or just the files."""
    languages = Languages()
    entries = node.value.items() if isinstance(node.value, dict) else [("", each) for each in node.items()]
    drivers = {}
    for key, entry in entries:
        if key.strip().lower() == "expression":
            name, driver = "python", Source(EXPRESSION, includes=(read_path(entry, folder),))
        elif entry.text().strip().lower() == "expression":
            name, driver = "python", Source(EXPRESSION)
            if key and languages.named_at(key, entry).imports != "python":
                raise entry.error(f"'expression' is for Python; name a file as the driver for {key}")
        else:
            driver = Source(read_path(entry, folder))
            language = languages.named_at(key, entry) if key else languages.of_file(driver.path.name)
            if not language:
                raise entry.error(f"name its language, as in 'driver: {{python: {entry.text()}}}'")
            name = language.name
        if name in drivers:
            raise entry.error(f"there are two drivers for {name}; keep one")
        drivers[name] = driver
    return drivers


def read_authoring(spec: Keys, folder: Path) -> Authoring:
    def source(node: Node) -> Source:
        return Source(read_path(node, folder))

    authoring = Authoring(
        reference=spec.read("reference", source, None),
        brute=spec.read("brute", source, None),
        generator=spec.read("generator", source, None),
        validators=spec.read("validator", lambda node: (Validator(source(node)),), ()),
        includes=tuple(read_path(node, folder) for node in spec["include"].items()),
        known_solutions=tuple(_known_solutions(spec["solutions"], folder)),
        description=spec.read("input", Description, None),
    )
    return authoring._replace(recipes=_read_recipes(spec["generate"], folder, authoring))


def _known_solutions(node: Node, folder: Path) -> Iterator[KnownSolution]:
    for name, entry in node.mapping().items():
        keys = entry.mapping(("verdict", "score")) if isinstance(entry.value, dict) else Keys(verdict=entry)
        verdicts = frozenset(word.choice(_VERDICTS) for word in keys["verdict"].items())
        score = keys.read("score", lambda node: (node.fraction(), node.fraction()), None)
        if not verdicts and not score:
            raise entry.error(f"say which verdict {name} should get, as in '{name}: WA'")
        source = Source(read_path(entry._replace(value=name), folder))
        yield KnownSolution.expecting(name, source, Expectation(verdict=verdicts, score=score))


def _read_recipes(node: Node, folder: Path, authoring: Authoring) -> tuple[Recipe, ...]:
    recipes: dict[str, Recipe] = {}
    for name, entry in node.mapping().items():
        if not name.isprintable() or any(part[:1] in ("", ".") for part in name.split("/")):
            raise entry.error(f"'{name}' cannot be the name of a case")
        for recipe in _read_recipe(name, entry, folder, authoring):
            if recipe.name in recipes:
                raise entry.error(f"the case '{recipe.name}' is generated twice; rename one")
            recipes[recipe.name] = recipe
        if len(recipes) > _MOST_GENERATED:
            raise entry.error(f"more than {_MOST_GENERATED:,} generated cases, which is the limit")
    return tuple(recipes.values())


def _read_recipe(name: str, node: Node, folder: Path, authoring: Authoring) -> Iterator[Recipe]:
    keys = Keys(run=node) if isinstance(node.value, str) else node.mapping(("run", "count", "size", "seed"))
    if command := keys.parse("run", shlex.split, None):
        program, *args = command
        generator = Source(read_path(node._replace(value=program), folder))
    elif authoring.description:
        generator, args = None, []
    elif authoring.generator:
        generator, args = authoring.generator, ["{seed}"]
    else:
        raise node.error("give a command to 'run', or describe the 'input' to draw these cases from")
    count = keys.read("count", lambda node: node.integer(1, _MOST_GENERATED), 1)
    if count > 1 and generator and not any("{seed}" in arg for arg in args):
        raise node.error("put {seed} in the command, or all these cases would be the same")
    first_seed = keys.read("seed", lambda node: node.integer(0, 10**18), crc32(name.encode()) % 10**6 * 1000)
    for position, seed in enumerate(range(first_seed, first_seed + count)):
        if not generator and "size" not in keys:
            seed = series_seed(position, count, first_seed)
        usual_size = climbing_size(position, count) if generator else series_size(position, count)
        size = keys.read("size", lambda node: node.integer(1, 100), usual_size)
        own_args = tuple(arg.replace("{seed}", str(seed)) for arg in args)
        yield Recipe(f"{name}-{position + 1}" if "count" in keys else name, generator, own_args, seed, size)
