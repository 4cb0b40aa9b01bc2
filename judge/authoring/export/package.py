"""Writing a problem as an ICPC package."""

import re
from math import ceil
from pathlib import Path
from typing import NamedTuple
from uuid import NAMESPACE_OID, uuid5

from judge.authoring.context import Context
from judge.authoring.export.data import write_data
from judge.authoring.export.files import plain_name, write_program, write_yaml
from judge.authoring.export.solutions import write_solutions
from judge.authoring.export.validators import input_validators, output_validator
from judge.files.atomic import atomic_folder, write_files
from judge.files.cleaning import as_text
from judge.files.digests import digest_file, digest_of
from judge.formats.icpc.names import language_code
from judge.formats.statement_markers import fill_markers
from judge.judging.case import judge_case
from judge.judging.case_data import CaseData
from judge.judging.prepare import prepare
from judge.model.errors import JudgeError, some
from judge.model.limits import KIB, MIB, Limits
from judge.model.problem import Case, Problem

_USUAL_CODE_KIB = 128


class Export(NamedTuple):
    limits: Limits
    cases: int
    solutions: list[str]
    """These are their paths inside the package."""
    notes: list[str]
    """These say what was left out, or is judged otherwise there."""


def write_package(context: Context, target: Path) -> Export:
    """The package appears whole or not at all."""
    _check_exportable(context.problem)
    target = _checked_target(target)
    context.problem = problem = prepare(context.pool, context.problem)
    problem = problem._replace(cases=tuple(_as_solved(context, case) for case in problem.cases))
    limits = _most_generous(problem)
    notes: list[str] = []
    with atomic_folder(target) as folder:
        cases = write_data(problem, folder / "data", notes)
        write_program(folder / "output_validator", output_validator(context))
        for name, files in input_validators(context).items():
            write_program(folder / "input_validators" / name, files)
        if not problem.authoring.description and not problem.authoring.validators:
            notes.append("it has no input validator, which the format asks for; describe its 'input'")
        write_files(folder / "statement", _statement(problem, notes))
        write_yaml(folder / "problem.yaml", _spec(problem, limits, []))
        solutions = write_solutions(context, folder, notes)
        write_yaml(folder / "problem.yaml", _spec(problem, limits, solutions))
    return Export(limits, cases, [path.relative_to(folder).as_posix() for path in solutions], notes)


def _as_solved(context: Context, case: Case) -> Case:
    """Another judge tries a case only once, so its input ends in the way that suits the reference."""
    problem, worker = context.problem, context.pool.worker
    with CaseData(problem, case) as data:
        if not problem.authoring.reference or not data.drop_added_newlines():
            return case
    program = worker.helper(problem, problem.authoring.reference, solves=True)
    return case._replace(without_newline=judge_case(worker, problem, program, case).without_newline)


def _check_exportable(problem: Problem) -> None:
    if problem.format == "icpc":
        raise JudgeError(f"{problem.name} is an ICPC package already")
    if any(problem.files):
        names = " and ".join(name for name in problem.files if name)
        raise JudgeError(f"{problem.name} uses named files ({names}); the format has only stdin and stdout")
    uses = {
        "driver": problem.drivers,
        # Another judge's package can only name a standard of C++, which is then left to the new judge.
        "flags": problem.flags and problem.rules.is_strict,
        "data": problem.data,
        "libraries": problem.libraries,
        "prompts": problem.allows_prompts,
    }
    for key, is_used in uses.items():
        if is_used:
            raise JudgeError(f"{problem.name} has '{key}', which an ICPC package cannot express")
    if runs := [case.name for case in problem.cases if not case.is_plain or problem.searches(case)]:
        raise JudgeError(f"an ICPC package only compares stdout with an answer; it cannot hold {some(runs)}")
    if problem.solution_files:
        raise JudgeError(f"{problem.name} builds files with each solution, which cannot be exported")


def _checked_target(given: Path) -> Path:
    target = given.resolve()
    if not re.fullmatch(r"[a-z0-9]+", target.name):
        better = given.parent / (re.sub(r"[^a-z0-9]", "", target.name.lower()) or "problem")
        raise JudgeError(f"the name of an ICPC package has only small letters and digits; export to {better}")
    return target


def _most_generous(problem: Problem) -> Limits:
    """The highest limits of any language and case, in whole MiB."""
    every = {problem.limits_for(name, case) for name in ("", *problem.allowances) for case in problem.cases}
    time_s, memory, output = map(max, zip(*every, strict=True))
    return Limits(round(time_s, 3), ceil(memory / MIB) * MIB, ceil(output / MIB) * MIB)


def _spec(problem: Problem, limits: Limits, solutions: list[Path]) -> dict[str, object]:
    kind = "scoring" if problem.groups else "pass-fail"
    content = digest_of(problem.name, [digest_file(case.input) for case in problem.cases])
    stated = {
        "time_limit": limits.time_s,
        # The limit is given, so it need not leave the margin that an inferred one would.
        "time_multipliers": {"ac_to_time_limit": 1.0},
        "memory": limits.memory_bytes // MIB,
        "output": limits.output_bytes // MIB,
    }
    if limits.time_s % 1:
        stated["time_resolution"] = limits.time_s
    sizes = [sum(file.stat().st_size for file in (path, *path.rglob("*"))) for path in solutions]
    if max(sizes, default=0) > _USUAL_CODE_KIB * KIB:
        stated["code"] = ceil(max(sizes) / KIB)
    spec = {
        # The earlier name of 2025-09. Released problemtools know only this one.
        "problem_format_version": "2023-07-draft",
        "type": [kind, "interactive"] if problem.interactor else kind,
        "name": {"en": problem.title or problem.name},
        "uuid": str(uuid5(NAMESPACE_OID, content)),
        "source": problem.source,
        "languages": sorted({language_code(name) for name in problem.languages or ()}),
        "limits": stated,
    }
    return {key: value for key, value in spec.items() if value}


def _statement(problem: Problem, notes: list[str]) -> dict[str, bytes]:
    if not problem.statement or problem.statement.suffix.lower() not in (".md", ".txt", ".tex", ".pdf"):
        notes.append("it has no statement in Markdown, TeX or PDF, so the package's holds only the title")
        return {"problem.en.md": f"{problem.title or plain_name(problem.name)}\n".encode()}
    ending, content = problem.statement.suffix.lower().replace(".txt", ".md"), problem.statement.read_bytes()
    if problem.statement_values is not None:
        content = fill_markers(as_text(content), problem).encode()
    if ending == ".md":  # Judges print the title themselves.
        content = re.sub(rb"\A(?:\xef\xbb\xbf)?\s*# [^\n]*\s*", b"", content)
    return {f"problem.en{ending}": content}
