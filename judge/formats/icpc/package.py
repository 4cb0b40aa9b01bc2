"""A package's problem.yaml, and how its parts make a problem."""

import re
from pathlib import Path

from judge.checkers.comparisons import IcpcFlags
from judge.files.links import is_within
from judge.files.yaml_nodes import Node
from judge.formats.common import entries, find_statement, left_aside
from judge.formats.icpc.data import Data, read_data, read_keys, words
from judge.formats.icpc.groups import read_groups
from judge.formats.icpc.programs import Programs
from judge.formats.icpc.submissions import read_submissions
from judge.formats.loading import ICPC_KEYS
from judge.model.errors import JudgeError
from judge.model.limits import MIB, Limits, parse_size, parse_time
from judge.model.problem import (
    FOREIGN_RULES,
    Case,
    Comparison,
    Problem,
    ProtocolProgram,
    TimeInference,
    Validator,
)

_VERSIONS = ("legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09-draft", "2025-09", "draft")
_TRAITS = ("pass-fail", "scoring", "interactive", "multi-pass", "submit-answer", "default", "custom", "score")
_LIMITS = (
    *("time_limit", "time_multiplier", "time_multipliers", "time_resolution", "time_safety_margin"),
    *("memory", "output", "validation_time", "validation_memory", "validation_output", "validation_passes"),
    *("code", "compilation_time", "compilation_memory"),
)
_MEASURING_CEILING_S = 60.0
_MOST_PASSES = 10_000


def load_icpc(folder: Path, document: Node | None) -> Problem:
    notes: list[str] = []
    spec = _known(document, (*ICPC_KEYS, "source", "limits"), notes)
    limits = _known(spec.get("limits"), _LIMITS, notes)
    stated_version = spec.get("problem_format_version")
    version = stated_version.choice(_VERSIONS) if stated_version else "legacy"
    legacy = version.startswith("legacy")
    traits = _traits(spec)
    ini = _read_ini(folder / "domjudge-problem.ini")
    constants = _read_constants(spec.get("constants"))
    grading = _mapping(spec.get("grading") or spec.get("scoring"))
    minimises = "objective" in grading and grading["objective"].choice(("min", "max")) == "min"
    if entries(folder / "static_validator"):
        raise JudgeError(f"{folder / 'static_validator'}: static validators are not supported")

    data = read_data(folder, words(spec.get("validator_flags")), grading, constants, "interactive" in traits)
    scoring = read_groups(data, traits, legacy, minimises)
    programs = Programs(folder, constants, legacy, notes)
    protocol = "icpc pass-fail" if "scoring" not in traits else "icpc" if scoring.legacy else "icpc scoring"
    referees = _referees(programs, traits, ini, protocol, notes)
    if not referees:
        _check_flags(data)
    known, reference = read_submissions(programs, data.cases, scoring, version == "2025-09", notes)
    time_s = _stated_time(folder, limits, ini)
    passes = limits["validation_passes"].integer(1, _MOST_PASSES) if "validation_passes" in limits else 2
    validators = programs.input_validators()
    notes += left_aside("limits that are not enforced", [key for key in _LIMITS[-3:] if key in limits])
    notes += left_aside("tests of the validators, which are not run", data.unjudged)
    if (folder / "generators" / "generators.yaml").exists():
        notes.append("generators.yaml is not run: only the cases and settings that are in data/ count")
    if minimises:
        notes.append("a lower score is better")
    beside = [path for place in ("statement", "problem_statement", "") for path in entries(folder / place)]
    outside = [path for path in beside if path.is_symlink() and not is_within(path, folder)]
    notes += left_aside(
        "a link that leaves the package, and is not followed", [path.name for path in outside]
    )
    return Problem(
        name=folder.resolve().name,
        folder=folder,
        format="icpc",
        rules=FOREIGN_RULES._replace(
            interactor_sees_closing=False, runs_among_own_files=True, stderr_counts_as_output=not legacy
        ),
        cases=tuple(_with_full_names(case, validators) for case in data.cases),
        title=_text(spec.get("name") or ini.get("name"), "en"),
        source=_text(spec.get("source"), "name"),
        statement=find_statement(path for path in beside if path not in outside),
        limits=Limits(
            time_s or _MEASURING_CEILING_S, _size(limits, "memory", 2048), _size(limits, "output", 8)
        ),
        time_inference=None if time_s else _inference(limits, legacy),
        helper_limits=Limits(
            limits["validation_time"].parse(parse_time) if "validation_time" in limits else 60.0,
            _size(limits, "validation_memory", 2048),
            1024 * MIB,
        ),
        checkers=() if "interactive" in traits else referees or (Comparison("icpc"),),
        interactor=referees[0] if "interactive" in traits else None,
        passes=passes if "multi-pass" in traits else 1,
        languages=programs.allowed_languages(words(spec.get("languages"))),
        solution_files=programs.included_files(),
        groups=scoring.root,
        reference=reference,
        validators=validators,
        known_solutions=known,
        notes=tuple(notes),
    )


def _mapping(node: Node | None) -> dict[str, Node]:
    return {key: value for key, value in node.mapping().items() if value.value is not None} if node else {}


def _known(node: Node | None, known: tuple[str, ...], notes: list[str]) -> dict[str, Node]:
    keys = read_keys(node, known, ("limits", "validation", "validator_flags", *_LIMITS[:7]))
    notes += left_aside("unknown keys in problem.yaml", [key for key in keys if key not in known])
    return keys


def _traits(spec: dict[str, Node]) -> set[str]:
    """The words of `type` and of the legacy `validation`, which real packages mix."""
    traits = set()
    for node in filter(None, (spec.get("type"), spec.get("validation"))):
        if isinstance(node.value, dict):  # An early draft had flags here.
            chosen = [
                "score" if key == "scoring" else key for key, flag in _mapping(node).items() if flag.flag()
            ]
        else:
            chosen = list(words(node))
        traits |= {node._replace(value=word.strip(",")).choice(_TRAITS) for word in chosen}
        if "submit-answer" in traits:
            raise node.error("submit-answer problems are not supported")
        if {"pass-fail", "scoring"} <= traits:
            raise node.error("a problem cannot be both pass-fail and scoring")
    return traits


def _referees(
    programs: Programs, traits: set[str], ini: dict[str, Node], protocol: str, notes: list[str]
) -> tuple[ProtocolProgram, ...]:
    special = ini.get("special_run") or ini.get("special_compare")
    wanted = bool(special or traits & {"custom", "interactive", "multi-pass"})
    found = programs.output_validators()
    if found and not wanted and programs.legacy and not (programs.folder / "output_validator").is_dir():
        notes.append("output_validators is not used, since problem.yaml does not say 'validation: custom'")
        return ()
    if special and (not found or ("special_run" in ini and "interactive" not in traits)):
        raise special.error("a run or compare script that is installed in DOMjudge is not supported")
    if wanted and not found:
        raise JudgeError(f"{programs.folder}: problem.yaml asks for an output validator, and there is none")
    if len(found) > 1 and traits & {"interactive", "multi-pass", "score"}:
        raise JudgeError(f"{programs.folder}: this type of problem needs one output validator, not several")
    return tuple(ProtocolProgram(programs.output_validator(path), protocol) for path in found)


def _check_flags(data: Data) -> None:
    for flags, case in {case.checker_args: case for case in reversed(data.cases)}.items():
        try:
            IcpcFlags.read(flags)
        except JudgeError as error:
            raise JudgeError(f"{case.input}: {error}") from None


def _with_full_names(case: Case, validators: tuple[Validator, ...]) -> Case:
    """A package may name a validator without the ending of its file."""
    if not case.validator_args or len(case.validator_args) == 1:
        return case
    full_names = {each.source.path.stem: each.source.path.name for each in validators}
    by_name = {full_names.get(name, name): args for name, args in case.validator_args.items()}
    return case._replace(validator_args=by_name)


def _read_ini(path: Path) -> dict[str, Node]:
    settings = {}
    for number, line in enumerate(_short_text(path).splitlines(), 1):
        if (pair := re.fullmatch(r"([\w-]+)\s*[=:](.*)", line.strip())) and (
            value := pair[2].strip(" \t'\"")
        ):
            settings[pair[1].lower()] = Node(str(path), number, value)
    return settings


def _short_text(path: Path) -> str:
    if not path.is_file():
        return ""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(MIB)


def _stated_time(folder: Path, limits: dict[str, Node], ini: dict[str, Node]) -> float | None:
    text = _short_text(folder / ".timelimit").strip()
    in_file = Node(str(folder / ".timelimit"), 1, text[:100]) if text else None
    node = limits.get("time_limit") or in_file or ini.get("timelimit")
    return node.parse(parse_time) if node else None


def _inference(limits: dict[str, Node], legacy: bool) -> TimeInference:
    factor = _mapping(limits.get("time_multipliers")).get("ac_to_time_limit") or limits.get("time_multiplier")
    step = limits["time_resolution"].number(0.001, 1000) if "time_resolution" in limits else 1.0
    return TimeInference(factor.number(0.01, 1000) if factor else 5.0 if legacy else 2.0, step)


def _size(limits: dict[str, Node], key: str, usual_mib: int) -> int:
    return limits[key].parse(parse_size) if key in limits else usual_mib * MIB


def _text(node: Node | None, preferred: str) -> str:
    """Of a value that may also be a list, or a map by language."""
    while node and isinstance(node.value, dict | list):
        if isinstance(node.value, list):
            node = next(iter(node.value), None)
        else:
            node = node.value.get(preferred) or next(iter(node.value.values()), None)
    return node.text() if node and node.value else ""


def _read_constants(node: Node | None) -> tuple[tuple[str, str], ...]:
    values: dict[str, str] = {}
    for name, entry in _mapping(node).items():
        variants = _mapping(entry) if isinstance(entry.value, dict) else {"value": entry}
        values |= {f"{name}.{variant}": value.text() for variant, value in variants.items()}
        if "value" in variants:
            values[name] = variants["value"].text()
    return tuple(("{{" + name + "}}", value) for name, value in values.items())
