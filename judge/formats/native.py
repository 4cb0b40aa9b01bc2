"""Our own format: a folder with a problem.yaml. A plain folder of cases is the same with no spec."""

from fractions import Fraction
from pathlib import Path

from judge.files.names import list_folder
from judge.files.yaml_nodes import Keys, Node
from judge.formats.course_files import read_data, read_entries, read_tests, with_libraries, with_makefile
from judge.formats.figures import with_usual_checker
from judge.formats.folder import SPEC_FILES, ProblemFolder
from judge.formats.native_cases import CASE_KEYS, read_cases
from judge.formats.native_programs import (
    find_programs,
    read_authoring,
    read_checker,
    read_drivers,
    read_path,
    read_protocol_program,
)
from judge.model.errors import suggestion
from judge.model.limits import Allowance, Limits, parse_size, parse_time
from judge.model.problem import EXPRESSION, Authoring, Case, Comparison, NamedFiles, Problem, UnitTest
from judge.model.scoring import FULL_SCORE, Group, Slot, best_score
from judge.model.selection import CaseIndex
from judge.toolchain.languages import Languages
from judge.toolchain.settings import read_flags

FORMAT = 1
KEYS = (
    *("format", "title", "source", "statement", "limits", "include", "files", "input", "generate", "groups"),
    *("reference", "brute", "generator", "validator", "checker", "interactor", "solutions", "samples"),
    *("make", "driver", "flags", "data", "prompts", "entry", "libraries"),
    *("cases", "scoring", "withheld", "tests"),
)
# JUnit 5 takes a second to start on a slow machine.
_TIME_FOR_A_TEST_S = 5.0


def load_native(path: Path) -> Problem:
    return load(ProblemFolder(path))


def load(folder: ProblemFolder, listed_tests: tuple[Case, ...] = ()) -> Problem:
    """Only the sandbox can list unit tests. Without `listed_tests`, each of their files is one case."""
    spec = _read_spec(folder)
    checkers = spec.read("checker", lambda node: (read_checker(node, folder.path),), ())
    tests = read_tests(spec, folder.path)
    test_files = tuple(Case(each.stem, checks_stdout=False, test=UnitTest(each.name)) for each in tests)
    cases = read_cases(folder, spec, checkers) + (listed_tests or test_files)
    if "samples" in spec:
        cases = _with_samples(cases, spec["samples"])
    files = spec.read("files", read_files, NamedFiles())
    if data := read_data(spec["data"], folder.path, cases, files):
        cases = tuple(case for case in cases if not _is_data(case, data))
    if withheld := spec.read("withheld", Node.integer, 0):
        folder.notes.append(
            f"The secret cases were not run, so there is no score: this copy lacks {withheld:,}."
        )
    statement = min(list_folder(folder.path, ("statement.",)), default=None)
    limits = spec["limits"].mapping(("time", "memory", "output", "languages"))
    authoring = read_authoring(spec, folder.path)
    problem = Problem(
        name=folder.name,
        folder=folder.path,
        format="native" if folder.has(*SPEC_FILES) else "plain",
        cases=cases,
        title=spec.text("title"),
        source=spec.text("source"),
        statement=spec.read("statement", lambda node: read_path(node, folder.path), statement),
        limits=Limits(
            limits.parse("time", parse_time, _TIME_FOR_A_TEST_S if tests else Limits().time_s),
            limits.parse("memory", parse_size, Limits().memory_bytes),
            limits.parse("output", parse_size, Limits().output_bytes),
        ),
        allowances=_read_allowances(limits["languages"]),
        checkers=checkers,
        files=files,
        tests=tests,
        data=data,
        drivers=read_drivers(spec["driver"], folder.path) if "driver" in spec else {},
        entries=spec.read("entry", read_entries, ()),
        flags=read_flags(spec["flags"], Languages()) if "flags" in spec else {},
        allows_prompts=spec.read("prompts", Node.flag, False),
        groups=_read_scoring(spec, cases, authoring),
        withheld=withheld,
        authoring=authoring,
        notes=tuple(folder.notes),
        sample_patterns=spec.read("samples", Node.texts, None),
    )
    if "interactor" in spec:
        problem = _with_interactor(problem, spec)
    elif not checkers:
        problem = _with_default_checker(problem)
    if "libraries" in spec:
        problem = with_libraries(problem, spec)
    return with_makefile(problem, spec) if "make" in spec else problem


def _read_spec(folder: ProblemFolder) -> Keys:
    stated = folder.spec.any_keys()
    # The version comes first, since a later format may have keys that this one lacks.
    if (version := stated.get("format")) and version.integer(1) > FORMAT:
        raise version.error(f"format {version.value} needs a newer judge; this one reads format {FORMAT}")
    for key, node in stated.items():
        if key in CASE_KEYS and key not in KEYS:
            example = f"cases: {{NAME: {{{key}: ...}}}}"
            raise node.error(f"unknown key '{key}' here; it belongs to a case, as in '{example}'")
    spec = folder.spec.mapping(KEYS)
    return Keys(spec | find_programs(folder.path, spec))


def _is_data(case: Case, data: tuple[Path, ...]) -> bool:
    """A data file called input.txt is no case."""
    return not case.answer and not case.spec and any(map(case.input.is_relative_to, data))


def _with_default_checker(problem: Problem) -> Problem:
    # Spaces count inside a repr: 'a  b' is not 'a b'.
    if any(driver.path == EXPRESSION for driver in problem.drivers.values()):
        return problem._replace(checkers=(Comparison("layout"),))
    return with_usual_checker(problem._replace(has_figure=False))


def _with_interactor(problem: Problem, spec: Keys) -> Problem:
    interactor = read_protocol_program(spec["interactor"], problem.folder)
    if files := spec.get("files"):
        raise files.error("an interactive problem talks through stdin and stdout, so it cannot have 'files'")
    if problem.allows_prompts:
        raise spec["prompts"].error(
            "an interactor reads all that is printed, so it must pass over prompts itself"
        )
    if problem.checkers and interactor.protocol != "testlib":
        raise spec["checker"].error("only a testlib interactor writes an output for a checker; remove one")
    return problem._replace(interactor=interactor)


def _with_samples(cases: tuple[Case, ...], node: Node) -> tuple[Case, ...]:
    """Only the start of a name counts, so that `sample*` never shows secret/sample-like."""
    index = CaseIndex(cases)
    samples = {name for pattern in node.items() for name in index.starting(pattern.text())}
    return tuple(case._replace(sample=case.name in samples) for case in cases)


def _read_allowances(node: Node) -> dict[str, Allowance]:
    allowances = {}
    for name, entry in node.mapping().items():
        keys = entry.mapping(("time_factor", "extra_memory"))
        allowances[Languages().named_at(name, entry).name] = Allowance(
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


def _read_scoring(spec: Keys, cases: tuple[Case, ...], authoring: Authoring) -> Group | None:
    if "groups" in spec:
        if "scoring" in spec:
            raise spec["scoring"].error("with groups, each group has its own 'scoring'; move it there")
        return _read_groups(spec["groups"], cases, authoring)
    if spec.choice("scoring", ("all", "each"), "all") == "all":
        return None
    return Group("", tuple(Slot(case.name, FULL_SCORE / len(cases)) for case in cases), FULL_SCORE)


def _read_groups(node: Node, cases: tuple[Case, ...], authoring: Authoring) -> Group:
    """It also tells the description of the input what each group requires."""
    index = CaseIndex(cases)
    planned = CaseIndex([Case(recipe.name, Path(f"{recipe.name}.in")) for recipe in authoring.recipes])
    position = {case.name: at for at, case in enumerate(cases)}
    groups: dict[str, Group] = {}
    for name, entry in node.mapping().items():
        keys = entry.mapping(("cases", "points", "needs", "scoring", "require"))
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
        if required := keys.get("require"):
            if not authoring.description:
                raise required.error("a group's limits use the names in 'input', and there is none")
            authoring.description.limit_group(name, required, {*members, *_members(name, keys, planned)})
    # Every case comes first, for no points, so that the first to fail gives the verdict.
    everything: list[Group | Slot] = [Slot(case.name, Fraction(0)) for case in cases]
    everything += groups.values()
    return Group("", tuple(everything), best_score(everything, "sum"))
