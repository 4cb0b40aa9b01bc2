"""How the parts of a package make a problem."""

from pathlib import Path

from judge.checkers.comparisons import IcpcFlags
from judge.files.cleaning import read_start
from judge.files.links import is_within
from judge.files.names import list_folder
from judge.files.yaml_nodes import Node
from judge.formats.common import find_statement
from judge.formats.folder import ProblemFolder
from judge.formats.icpc.data import read_data
from judge.formats.icpc.groups import read_groups
from judge.formats.icpc.programs import Programs
from judge.formats.icpc.settings import UNENFORCED_LIMITS, PackageSettings, read_keys, words
from judge.formats.icpc.submissions import read_submissions
from judge.model.errors import JudgeError
from judge.model.limits import GIB, MIB, Limits, parse_size, parse_time
from judge.model.problem import FOREIGN_RULES, Case, Comparison, Problem, TimeInference

_MEASURING_CEILING_S = 60.0
_MOST_PASSES = 10_000


def load(folder: ProblemFolder) -> Problem:
    settings = PackageSettings(folder)
    spec, limits = settings.spec, settings.limits
    if list_folder(folder.part("static_validator")):
        raise JudgeError(f"{folder.part('static_validator')}: static validators are not supported")
    programs = Programs(settings)
    validators = programs.input_validators()
    data = read_data(settings, validators)
    cases = tuple(data.cases())
    scoring = read_groups(data, settings)
    referees = programs.referees(scoring.protocol)
    if not referees:
        _check_flags(cases)
    authoring = read_submissions(settings, programs, cases, scoring)
    time_s = _stated_time(settings)
    folder.note("limits that are not enforced", [key for key in UNENFORCED_LIMITS if key in limits])
    if settings.minimises:
        folder.notes.append("a lower score is better")
    problem = Problem(
        name=folder.name,
        folder=folder.path,
        format="icpc",
        # The format's judges hold the pipe open until the solution has ended, so its crash comes first.
        rules=FOREIGN_RULES._replace(
            interactor_sees_closing=False,
            runs_among_own_files=True,
            stderr_counts_as_output=not settings.is_legacy,
        ),
        cases=cases,
        title=_text(spec.get("name", settings.ini["name"]), "en"),
        source=_text(spec["source"], "name"),
        statement=_statement(folder),
        limits=Limits(
            time_s or _MEASURING_CEILING_S,
            limits.parse("memory", parse_size, 2 * GIB),
            limits.parse("output", parse_size, 8 * MIB),
        ),
        time_inference=None if time_s else _inference(settings),
        helper_limits=Limits(
            limits.parse("validation_time", parse_time, 60.0),
            limits.parse("validation_memory", parse_size, 2 * GIB),
            GIB,
        ),
        checkers=referees or (Comparison("icpc"),),
        languages=programs.allowed_languages(words(spec["languages"])),
        solution_files=programs.included_files(),
        groups=scoring.root,
        authoring=authoring._replace(validators=validators),
    )
    if "interactive" in settings.traits:
        problem = problem._replace(checkers=(), interactor=referees[0])
    if "multi-pass" in settings.traits:
        passes = limits.read("validation_passes", lambda node: node.integer(1, _MOST_PASSES), 2)
        problem = problem._replace(passes=passes)
    return problem


def _statement(folder: ProblemFolder) -> Path | None:
    places = ("statement", "problem_statement", "")
    paths = [path for place in places for path in list_folder(folder.part(place))]
    outside = [path for path in paths if not is_within(path, folder.path)]
    folder.note("a link that leaves the package, and is not followed", [path.name for path in outside])
    return find_statement(path for path in paths if path not in outside)


def _check_flags(cases: tuple[Case, ...]) -> None:
    for case in cases:
        try:
            IcpcFlags.read(case.checker_args)
        except JudgeError as error:
            raise JudgeError(f"{case.input}: {error}") from None


def _stated_time(settings: PackageSettings) -> float | None:
    if "time_limit" in settings.limits:
        return settings.limits["time_limit"].parse(parse_time)
    file = settings.folder.part(".timelimit")
    if text := read_start(file).strip():
        return Node(str(file), 1, text[:100]).parse(parse_time)
    return settings.ini.parse("timelimit", parse_time, None)


def _inference(settings: PackageSettings) -> TimeInference:
    limits = settings.limits
    step = limits.read("time_resolution", lambda node: node.number(0.001, 1000), 1.0)
    multipliers = read_keys(limits["time_multipliers"], ["ac_to_time_limit"], ["ac_to_time_limit"])
    stated = multipliers.get("ac_to_time_limit") or limits.get("time_multiplier")
    usual = 5.0 if settings.is_legacy else 2.0
    return TimeInference(stated.number(0.01, 1000) if stated else usual, step)


def _text(node: Node, preferred: str) -> str:
    """Where the value is a list, or a map by language, its `preferred` or first member stands for it."""
    if not node.value:
        return ""
    if isinstance(node.value, dict):
        return _text(node.value.get(preferred) or next(iter(node.value.values())), preferred)
    return _text(node.value[0], preferred) if isinstance(node.value, list) else node.value
