"""The copy of a problem that students may have.

It is built anew from the keys and files that are named here. So a key that is later added to the spec,
a comment in it, and any other file of the problem stay with the teacher.
"""

from pathlib import Path

from judge.authoring.context import Context
from judge.authoring.creating import copy_problem
from judge.authoring.export.files import write_program, write_yaml
from judge.authoring.export.package import Export
from judge.files.atomic import atomic_folder
from judge.files.names import files_in, is_clutter
from judge.files.yaml_nodes import Node
from judge.formats.cases import find_cases
from judge.formats.folder import ProblemFolder, find_spec
from judge.formats.native import KEYS, load_native
from judge.judging.prepare import list_tests
from judge.model.errors import JudgeError, some
from judge.model.problem import EXPRESSION, Problem
from judge.model.source import Source
from judge.toolchain.access import ProblemAccess
from judge.toolchain.bundle import gather
from judge.toolchain.languages import Languages

_PUBLIC_KEYS = (
    *("format", "title", "source", "statement", "limits", "files", "checker", "interactor"),
    *("driver", "flags", "data", "prompts", "entry", "libraries", "make"),
)


def write_students_copy(context: Context, target: Path) -> Export:
    """The copy appears whole or not at all."""
    samples = sum(case.sample for case in list_tests(context.pool, context.problem).cases)
    if not samples:
        raise JudgeError(f"{context.problem.name} has no sample to give; name some under 'samples'")
    # In a copy of our own, all that the spec names lies inside the folder.
    home = context.pool.scratch_folder().resolve() / "problem"
    copy_problem(context.problem, home)
    problem = list_tests(context.pool, load_native(home))
    files = _files_under(_needed_paths(problem), home)
    if secrets := sorted(files.keys() & _files_under(_secret_paths(problem), home).keys()):
        raise JudgeError(f"the samples cannot be run without {some(secrets)}, which students must not have")
    files = {name: path for name, path in files.items() if path != find_spec(home)}
    with atomic_folder(target) as draft:
        write_program(draft, {name: path.read_bytes() for name, path in files.items()})
        write_yaml(draft / "problem.yaml", _public_spec(problem, set(files)))
        copy = load_native(draft)
    notes = [
        f"It holds {some(sorted([*files, 'problem.yaml']), 100)}",
        f"Secret cases left out: {copy.withheld:,}",
    ]
    return Export(problem.limits, samples, [], notes)


def _needed_paths(problem: Problem) -> list[Path]:
    samples = {case.name: case for case in problem.cases if case.sample}
    paths = [path for case in samples.values() for path in case.paths]
    # NAME.yaml is found by NAME.in, even where it gives another stdin.
    paths += [case.input for case in find_cases(problem.folder) if case.name in samples]
    paths += [*problem.data, *problem.libraries, *_tests(problem, are_samples=True)]
    if problem.statement:
        paths.append(problem.statement)
    shared = tuple(path.parent for path in problem.authoring.includes)
    for source in (*_public_programs(problem), *problem.drivers.values()):
        paths += [source.path, *source.includes]
        if source.path != EXPRESSION and source.path.is_file():
            source = source._replace(include_paths=shared)
            imported = gather(source, Languages(), ProblemAccess(source, problem)).files
            paths += [folder / name for folder in (source.path.parent, *shared) for name in imported]
    return paths


def _secret_paths(problem: Problem) -> list[Path]:
    public = {path for case in problem.cases if case.sample for path in case.paths}
    paths = [path for case in problem.cases for path in case.paths if path not in public]
    paths += _tests(problem, are_samples=False)
    return paths + [source.path for source in problem.programs if source not in _public_programs(problem)]


def _public_programs(problem: Problem) -> list[Source]:
    checks = [case.source_check for case in problem.cases if case.sample and case.source_check]
    return [*(referee.source for referee in problem.referees), *checks]


def _tests(problem: Problem, are_samples: bool) -> list[Path]:
    names = {case.test.file for case in problem.cases if case.test and case.sample == are_samples}
    return [path for path in problem.tests if path.name in names]


def _files_under(paths: list[Path], home: Path) -> dict[str, Path]:
    """Gives them by their names in the problem. Texts that are written in the spec lie elsewhere."""
    files = {}
    for path in paths:
        inner = [file for name, file in files_in(path).items() if not any(map(is_clutter, name.split("/")))]
        for file in map(Path.resolve, [path, *inner]):
            if file.is_file() and file.is_relative_to(home):
                files[file.relative_to(home).as_posix()] = file
    return files


def _public_spec(problem: Problem, files: set[str]) -> dict[str, object]:
    keys = ProblemFolder(problem.folder).spec.mapping(KEYS)
    samples = {case.name for case in problem.cases if case.sample}
    withheld = len(problem.cases) - len(samples) + problem.withheld
    # A group's name and patterns may tell of secret cases, and without them there is no score.
    public = _PUBLIC_KEYS if withheld else (*_PUBLIC_KEYS, "scoring")
    spec = {key: _plain(node) for key, node in keys.items() if key in public}
    if problem.has_figure:
        spec["checker"] = "layout"
    spec["include"] = [
        str(path.relative_to(problem.folder))
        for path in problem.authoring.includes
        if files.intersection(_files_under([path], problem.folder))
    ]
    spec["cases"] = {name: _plain(node) for name, node in keys["cases"].mapping().items() if name in samples}
    spec["tests"] = [str(path.relative_to(problem.folder)) for path in _tests(problem, are_samples=True)]
    spec |= {"samples": "*", "withheld": withheld}
    return {key: value for key, value in spec.items() if value}


def _plain(node: Node) -> object:
    if isinstance(node.value, dict):
        return {key: _plain(each) for key, each in node.value.items()}
    return list(map(_plain, node.value)) if isinstance(node.value, list) else node.value
