"""Our own format: a folder with a problem.yaml. A plain folder of cases is the same with no spec."""

import os
from pathlib import Path

from judge.files.names import is_clutter
from judge.files.yaml_nodes import Node, read_yaml
from judge.formats.cases import find_cases
from judge.formats.native_programs import (
    find_program,
    read_checker,
    read_known_solutions,
    read_program,
    read_protocol_program,
    read_recipes,
)
from judge.model.errors import JudgeError
from judge.model.limits import Allowance, Limits, parse_size, parse_time
from judge.model.problem import Case, Comparison, NamedFiles, Problem, Validator
from judge.model.selection import CaseIndex
from judge.model.source import Source

FORMAT = 1
KEYS = (
    *("format", "title", "source", "statement", "limits", "include", "files", "input", "generate", "groups"),
    *("reference", "brute", "generator", "validator", "checker", "interactor", "solutions", "samples"),
)


def find_spec(folder: Path) -> Path | None:
    specs = sorted(name for name in os.listdir(folder) if name.lower() in ("problem.yaml", "problem.yml"))
    if len(specs) > 1:
        raise JudgeError(f"{folder} has both {specs[0]} and {specs[1]}; keep one")
    return folder / specs[0] if specs else None


def load_native(folder: Path, document: Node | None = None) -> Problem:
    """`document` is the spec, for a caller that has already read it."""
    spec_file = find_spec(folder)
    document = document or (read_yaml(spec_file) if spec_file else Node("", 1, None))
    # First, since a later format may have keys that this one lacks.
    if (version := document.mapping().get("format")) and version.value and version.integer(1) > FORMAT:
        raise version.error(f"format {version.value} needs a newer judge; this one reads format {FORMAT}")
    spec = document.mapping(KEYS)
    name = folder.resolve().name
    files = sorted(
        file for file in os.listdir(folder) if file.lower().startswith(KEYS) and not is_clutter(file)
    )

    def program(role: str) -> Source | None:
        return read_program(spec[role], folder) if role in spec else find_program(role, folder, files)

    def named_or_found(role: str) -> Node | None:
        if role in spec or not (found := find_program(role, folder, files)):
            return spec.get(role)
        return Node(str(found.path), 1, found.path.name)

    checker, interactor, validator = (
        named_or_found("checker"),
        named_or_found("interactor"),
        program("validator"),
    )
    statement = next((folder / file for file in files if file.lower().startswith("statement.")), None)
    problem = Problem(
        name=name,
        folder=folder,
        format="native" if spec_file else "plain",
        cases=find_cases(folder),
        title=spec["title"].text() if "title" in spec else "",
        source=spec["source"].text() if "source" in spec else "",
        statement=read_program(spec["statement"], folder).path if "statement" in spec else statement,
        checkers=(read_checker(checker, folder),) if checker else () if interactor else (Comparison(),),
        interactor=read_protocol_program(interactor, folder) if interactor else None,
        reference=program("reference"),
        brute=program("brute"),
        generator=program("generator"),
        validators=(Validator(validator),) if validator else (),
        includes=tuple(read_program(node, folder).path for node in _items(spec, "include")),
        known_solutions=read_known_solutions(spec["solutions"], folder) if "solutions" in spec else (),
    )
    if "samples" in spec:
        problem = problem._replace(cases=_with_samples(problem.cases, spec["samples"]))
    if "limits" in spec:
        problem = _with_limits(problem, spec["limits"])
    if "files" in spec:
        problem = problem._replace(files=read_files(spec["files"], problem))
    if "input" in spec:
        from judge.inputs.spec import read_description

        problem = problem._replace(description=read_description(spec["input"]))
    if "generate" in spec:
        problem = problem._replace(recipes=read_recipes(spec["generate"], problem))
    if "groups" in spec:
        from judge.formats.native_groups import read_groups

        problem = problem._replace(groups=read_groups(spec["groups"], problem.cases))
    if checker and problem.interactor and problem.interactor.protocol != "testlib":
        raise checker.error("only a testlib interactor writes an output for a checker to judge; remove one")
    return problem


def _items(spec: dict[str, Node], key: str) -> list[Node]:
    return spec[key].items() if key in spec else []


def _with_samples(cases: tuple[Case, ...], node: Node) -> tuple[Case, ...]:
    """Only the start of a name counts, so that `sample*` never shows secret/sample-like."""
    index = CaseIndex(cases)
    samples = {name for pattern in node.items() for name in index.starting(pattern.text())}
    return tuple(case._replace(sample=case.name in samples) for case in cases)


def _with_limits(problem: Problem, node: Node) -> Problem:
    keys = node.mapping(("time", "memory", "output", "languages"))
    default = Limits()
    limits = Limits(
        keys["time"].parse(parse_time) if "time" in keys else default.time_s,
        keys["memory"].parse(parse_size) if "memory" in keys else default.memory_bytes,
        keys["output"].parse(parse_size) if "output" in keys else default.output_bytes,
    )
    return problem._replace(
        limits=limits, allowances=_read_allowances(keys["languages"]) if "languages" in keys else {}
    )


def _read_allowances(node: Node) -> dict[str, Allowance]:
    from judge.toolchain.languages import Languages

    languages = Languages()
    allowances = {}
    for name, entry in node.mapping().items():
        keys = entry.mapping(("time_factor", "extra_memory"))
        try:
            language = languages.named(name)
        except JudgeError as error:
            raise entry.error(str(error)) from None
        allowances[language.name] = Allowance(
            keys["time_factor"].number(0.01, 1000) if "time_factor" in keys else 1,
            keys["extra_memory"].parse(lambda text: parse_size(text, may_be_zero=True))
            if "extra_memory" in keys
            else 0,
        )
    return allowances


def read_files(node: Node, problem: Problem) -> NamedFiles:
    if problem.interactor:
        raise node.error("an interactive problem talks through stdin and stdout, so it cannot have 'files'")
    if isinstance(node.value, str):
        names = {
            "input": node._replace(value=f"{node.value}.in"),
            "output": node._replace(value=f"{node.value}.out"),
        }
    else:
        names = node.mapping(("input", "output"))
    for name in names.values():
        if name.text() in (".", "..") or "/" in name.text() or not name.text().isprintable():
            raise name.error(f"'{name.value}' must be a plain file name, with no folder")
    return NamedFiles(**{role: name.text() for role, name in names.items()})
