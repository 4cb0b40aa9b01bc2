"""Our own format: a folder with a problem.yaml. A plain folder of cases is the same with no spec."""

import os
from fractions import Fraction
from pathlib import Path

from judge.files.names import list_folder
from judge.files.yaml_nodes import Keys, Node
from judge.formats.cases import CASE_KEYS, find_cases, note_unread, other_files, with_specs
from judge.formats.course_files import read_tests, with_libraries, with_makefile
from judge.formats.figures import with_usual_checker
from judge.formats.folder import SPEC_FILES, ProblemFolder
from judge.formats.native_cases import declared_cases
from judge.formats.native_programs import (
    find_programs,
    read_checker,
    read_drivers,
    read_known_solutions,
    read_program,
    read_protocol_program,
    read_recipes,
)
from judge.inputs.description import Description
from judge.model.errors import suggestion
from judge.model.limits import Allowance, Limits, parse_size, parse_time
from judge.model.problem import (
    EXPRESSION,
    Authoring,
    Case,
    Comparison,
    NamedFiles,
    Problem,
    UnitTest,
    Validator,
)
from judge.model.scoring import FULL_SCORE, Group, Slot, best_score
from judge.model.selection import CaseIndex
from judge.model.source import Source
from judge.toolchain.access import is_under
from judge.toolchain.languages import Languages
from judge.toolchain.settings import read_flags

FORMAT = 1
KEYS = (
    *("format", "title", "source", "statement", "limits", "include", "files", "input", "generate", "groups"),
    *(
        "reference",
        "brute",
        "generator",
        "validator",
        "checker",
        "interactor",
        "solutions",
        "samples",
        "make",
    ),
    *("driver", "flags", "data", "prompts", "entry", "libraries", "cases", "scoring", "withheld", "tests"),
)
# JUnit 5 takes a second to start on a slow machine.
_TIME_FOR_A_TEST_S = 5.0
_GROUP_KEYS = ("cases", "points", "needs", "scoring", "require")


def load_native(path: Path) -> Problem:
    return load(ProblemFolder(path))


def load(folder: ProblemFolder, listed_tests: tuple[Case, ...] = ()) -> Problem:
    """Only the sandbox can list unit tests. Without `listed_tests`, each of their files is one case."""
    # The version comes first, since a later format may have keys that this one lacks.
    if (version := folder.spec.any_keys().get("format")) and version.integer(1) > FORMAT:
        raise version.error(f"format {version.value} needs a newer judge; this one reads format {FORMAT}")
    for key, node in folder.spec.any_keys().items():
        if key in CASE_KEYS and key not in KEYS:
            raise node.error(
                f"unknown key '{key}' here; it belongs to a case, as in 'cases: {{NAME: {{{key}: ...}}}}'"
            )
    spec = folder.spec.mapping(KEYS)
    spec |= find_programs(folder.path, spec)

    def source(node: Node) -> Source:
        return read_program(node, folder.path)

    statements = list_folder(folder.path, ("statement.",))
    cases = _read_cases(folder, spec)
    tests: tuple[Path, ...] = ()
    if "tests" in spec or "libraries" in spec or "make" in spec:
        tests = read_tests(spec, folder.path)
        cases += listed_tests or tuple(
            Case(each.stem, checks_stdout=False, test=UnitTest(each.name)) for each in tests
        )
    if "samples" in spec:
        cases = _with_samples(cases, spec["samples"])
    files = spec.read("files", read_files, NamedFiles())
    data = _read_data(spec["data"], folder.path, cases, files)
    if data:  # A data file called input.txt is no case.
        cases = tuple(
            case
            for case in cases
            if case.answer or case.spec or not any(map(case.input.is_relative_to, data))
        )
    description = spec.read("input", Description, None)
    limits = spec["limits"].mapping(("time", "memory", "output", "languages"))
    problem = Problem(
        name=folder.name,
        folder=folder.path,
        format="native" if folder.has(*SPEC_FILES) else "plain",
        cases=cases,
        title=spec.text("title"),
        source=spec.text("source"),
        statement=spec.read("statement", lambda node: source(node).path, min(statements, default=None)),
        limits=Limits(
            limits.parse("time", parse_time, _TIME_FOR_A_TEST_S if tests else Limits().time_s),
            limits.parse("memory", parse_size, Limits().memory_bytes),
            limits.parse("output", parse_size, Limits().output_bytes),
        ),
        allowances=limits.read("languages", _read_allowances, dict[str, Allowance]()),
        files=files,
        tests=tests,
        data=data,
        drivers=spec.read("driver", lambda node: read_drivers(node, folder.path), dict[str, Source]()),
        entries=spec.read("entry", _read_entries, ()),
        flags=read_flags(spec["flags"], Languages()) if "flags" in spec else {},
        allows_prompts=spec.read("prompts", Node.flag, False),
        groups=_read_scoring(spec, cases),
        withheld=spec.read("withheld", Node.integer, 0),
        authoring=Authoring(
            reference=spec.read("reference", source, None),
            brute=spec.read("brute", source, None),
            generator=spec.read("generator", source, None),
            validators=spec.read("validator", lambda node: (Validator(source(node)),), ()),
            includes=tuple(source(node).path for node in spec["include"].items()),
            known_solutions=read_known_solutions(spec["solutions"], folder.path),
            description=description,
        ),
        notes=tuple(folder.notes),
        sample_patterns=spec.read("samples", Node.texts, None),
    )
    problem = _with_referees(problem, spec).with_authoring(recipes=read_recipes(spec["generate"], problem))
    if "libraries" in spec:
        problem = with_libraries(problem, spec)
    if "make" in spec:
        problem = with_makefile(problem, spec)
    for name, entry in spec["groups"].mapping().items():
        keys = entry.mapping(_GROUP_KEYS)
        if "require" in keys:
            if not description:
                raise keys["require"].error("a group's limits use the names in 'input', and there is none")
            planned = [
                Case(each.name, folder.path / f"{each.name}.in", None) for each in problem.authoring.recipes
            ]
            members = _members(name, keys, CaseIndex(cases)) | _members(name, keys, CaseIndex(planned))
            description.limit_group(name, keys["require"], members)
    return problem


def _read_cases(folder: ProblemFolder, spec: Keys) -> tuple[Case, ...]:
    cases = find_cases(folder.path)
    if others := other_files(folder.path, cases):
        cases = with_specs(cases, others)
    if "cases" in spec or any(case.spec for case in cases):
        checkers = spec.read("checker", lambda node: (read_checker(node, folder.path),), ())
        cases = declared_cases(folder.path, cases, spec["cases"], checkers, "interactor" in spec)
    if others:
        note_unread(folder, cases, others)
    if withheld := spec.read("withheld", Node.integer, 0):
        folder.notes.append(
            f"The secret cases were not run, so there is no score: this copy lacks {withheld:,}."
        )
    return cases


def _with_referees(problem: Problem, spec: Keys) -> Problem:
    checkers = spec.read("checker", lambda node: (read_checker(node, problem.folder),), ())
    if "interactor" not in spec:
        # Spaces count inside a repr: 'a  b' is not 'a b'.
        if checkers or any(driver.path == EXPRESSION for driver in problem.drivers.values()):
            return problem._replace(checkers=checkers or (Comparison("layout"),))
        return with_usual_checker(problem._replace(has_figure=False))
    interactor = read_protocol_program(spec["interactor"], problem.folder)
    if files := spec.get("files"):
        raise files.error("an interactive problem talks through stdin and stdout, so it cannot have 'files'")
    if problem.allows_prompts:
        raise spec["prompts"].error(
            "an interactor reads all that is printed, so it must pass over prompts itself"
        )
    if checkers and interactor.protocol != "testlib":
        raise spec["checker"].error("only a testlib interactor writes an output for a checker; remove one")
    return problem._replace(checkers=checkers, interactor=interactor)


def _read_data(node: Node, folder: Path, cases: tuple[Case, ...], files: NamedFiles) -> tuple[Path, ...]:
    paths: dict[str, Path] = {}
    for item in node.items():
        path = read_program(item, folder).path
        if path.name in paths or path.name in files:
            raise item.error(f"the working folder would have two files called {path.name}; rename one")
        written = os.path.abspath(path)
        if any(is_under(os.path.abspath(answer), written) for case in cases for answer in case.answers):
            raise item.error(f"{item.text()} holds answers, which every submission could then read")
        paths[path.name] = path
    return tuple(paths.values())


def _read_entries(node: Node) -> tuple[str, ...]:
    """It is one name, a list, or a name for each language."""
    languages, files = Languages(), node.items()
    if isinstance(node.value, dict):
        files = [file for name, file in node.mapping().items() if languages.named_at(name, file)]
    for file in files:
        if "/" in file.text() or not languages.is_code(file.text()):
            raise file.error(f"'{file.text()}' is no name of a source file; write one such as main.py")
    return tuple(file.text() for file in files)


def _with_samples(cases: tuple[Case, ...], node: Node) -> tuple[Case, ...]:
    """Only the start of a name counts, so that `sample*` never shows secret/sample-like."""
    index = CaseIndex(cases)
    samples = {name for pattern in node.items() for name in index.starting(pattern.text())}
    return tuple(case._replace(sample=case.name in samples) for case in cases)


def _read_allowances(node: Node) -> dict[str, Allowance]:
    languages = Languages()
    allowances = {}
    for name, entry in node.mapping().items():
        keys = entry.mapping(("time_factor", "extra_memory"))
        allowances[languages.named_at(name, entry).name] = Allowance(
            keys.read("time_factor", lambda node: node.number(0.01, 1000), 1),
            keys.parse("extra_memory", lambda text: parse_size(text, may_be_zero=True), 0),
        )
    return allowances


def read_files(node: Node) -> NamedFiles:
    if isinstance(node.value, str):
        files = NamedFiles(f"{node.value}.in", f"{node.value}.out")
    else:
        keys = node.mapping(("input", "output"))
        files = NamedFiles(keys.read("input", Node.text, None), keys.read("output", Node.text, None))
    return files.checked(node.error)


def _members(group: str, keys: Keys, index: CaseIndex) -> set[str]:
    if "cases" in keys:
        return {name for pattern in keys["cases"].texts() for name in index.matching(pattern)}
    return {*index.starting(group), *index.starting(f"{group}[-/]*")}


def _read_scoring(spec: Keys, cases: tuple[Case, ...]) -> Group | None:
    if "groups" in spec:
        if "scoring" in spec:
            raise spec["scoring"].error("with groups, each group has its own 'scoring'; move it there")
        return _read_groups(spec["groups"], cases)
    if spec.choice("scoring", ("all", "each"), "all") == "all":
        return None
    return Group("", tuple(Slot(case.name, FULL_SCORE / len(cases)) for case in cases), FULL_SCORE)


def _read_groups(node: Node, cases: tuple[Case, ...]) -> Group:
    index = CaseIndex(cases)
    position = {case.name: at for at, case in enumerate(cases)}
    groups: dict[str, Group] = {}
    for name, entry in node.mapping().items():
        keys = entry.mapping(_GROUP_KEYS)
        members = sorted(_members(name, keys, index), key=position.__getitem__)
        points = keys.read("points", Node.fraction, Fraction(0))
        for need in keys["needs"].items():
            if need.text() not in groups:
                raise need.error(f"'{need.value}' is not an earlier group. {suggestion(need.text(), groups)}")
        if keys.choice("scoring", ("all", "each"), "all") == "all":
            group = Group(name, tuple(Slot(case, points) for case in members), points, "min")
        else:
            group = Group(name, tuple(Slot(case, points / len(members)) for case in members), points, "sum")
        patterns = keys["cases"].texts() if "cases" in keys else (name, f"{name}[-/]*")
        groups[name] = group._replace(needs=keys["needs"].texts(), patterns=patterns)
    # Every case comes first, for no points, so that the first to fail gives the verdict.
    everything: list[Group | Slot] = [Slot(case.name, Fraction(0)) for case in cases]
    everything += groups.values()
    return Group("", tuple(everything), best_score(everything, "sum"))
