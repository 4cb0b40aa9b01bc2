"""The parts of our own spec that set a problem as homework: `driver`, `flags`, `data` and `prompts`."""

import os
from pathlib import Path

from judge.files.yaml_nodes import Keys, Node
from judge.formats.native_programs import read_program
from judge.model.problem import EXPRESSION, Comparison, Problem
from judge.model.source import Source
from judge.toolchain.languages import Languages
from judge.toolchain.reach import is_under
from judge.toolchain.settings import read_flags

KEYS = ("driver", "flags", "data", "prompts")


def with_homework_keys(problem: Problem, spec: Keys) -> Problem:
    if "flags" in spec:
        problem = problem._replace(flags=read_flags(spec["flags"], Languages()))
    if "data" in spec:
        data = _read_data(spec["data"], problem)
        # A data file called input.txt is no case.
        cases = [
            case for case in problem.cases if case.answer or not any(map(case.input.is_relative_to, data))
        ]
        problem = problem._replace(data=data, cases=tuple(cases))
    if spec.read("prompts", Node.flag, False):
        if problem.interactor:
            raise spec["prompts"].error(
                "an interactor reads all that is printed, so it must pass over prompts itself"
            )
        problem = problem._replace(allows_prompts=True)
    if "driver" in spec:
        problem = problem._replace(drivers=_read_drivers(spec["driver"], problem.folder))
        if "checker" not in spec and any(driver.path == EXPRESSION for driver in problem.drivers.values()):
            # Spaces count inside a repr: 'a  b' is not 'a b'.
            problem = problem._replace(checkers=(Comparison("trimmed_lines"),))
    return problem


def _read_data(node: Node, problem: Problem) -> tuple[Path, ...]:
    paths: dict[str, Path] = {}
    for item in node.items():
        path = read_program(item, problem.folder).path
        if path.name in paths or path.name in problem.files:
            raise item.error(f"the working folder would have two files called {path.name}; rename one")
        written = os.path.abspath(path)
        if any(case.answer and is_under(os.path.abspath(case.answer), written) for case in problem.cases):
            raise item.error(f"{item.text()} holds answers, which every submission could then read")
        paths[path.name] = path
    return tuple(paths.values())


def _read_drivers(node: Node, folder: Path) -> dict[str, Source]:
    """Reads `expression`, `{expression: setup.py}`, `{python: driver.py}`, or just the files."""
    languages = Languages()
    entries = (
        list(node.mapping().items())
        if isinstance(node.value, dict)
        else [("", each) for each in node.items()]
    )
    drivers = {}
    for key, entry in entries:
        if key.strip().lower() == "expression":
            name, driver = "python", Source(EXPRESSION, includes=(read_program(entry, folder).path,))
        elif entry.text().strip().lower() == "expression":
            name, driver = "python", Source(EXPRESSION)
            if key and languages.named_at(key, entry).imports != "python":
                raise entry.error(f"'expression' is for Python; name a file as the driver for {key}")
        else:
            driver = read_program(entry, folder)
            language = languages.named_at(key, entry) if key else languages.of_file(driver.path.name)
            if not language:
                raise entry.error(f"name its language, as in 'driver: {{python: {entry.text()}}}'")
            name = language.name
        if name in drivers:
            raise entry.error(f"there are two drivers for {name}; keep one")
        drivers[name] = driver
    return drivers
