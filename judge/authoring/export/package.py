"""Writing a problem as an ICPC package."""

import re
from math import ceil
from pathlib import Path
from shutil import rmtree
from typing import NamedTuple
from uuid import NAMESPACE_OID, uuid5

from judge.authoring.export.data import write_data
from judge.authoring.export.files import plain_name, write_files, write_yaml
from judge.authoring.export.solutions import write_solutions
from judge.authoring.export.validators import input_validators, output_validator
from judge.files.atomic import draft_beside
from judge.files.digests import digest_file, digest_of
from judge.judging.prepare import prepare
from judge.model.errors import JudgeError
from judge.model.limits import KIB, MIB, Limits
from judge.model.problem import Problem
from judge.running.pool import Pool

_LANGUAGE_CODES = {"python": "python3", "pypy": "python3"}
_USUAL_CODE_KIB = 128


class Export(NamedTuple):
    limits: Limits
    cases: int
    solutions: list[str]
    """Their paths inside the package."""
    notes: list[str]
    """What was left out, or is judged otherwise there."""


def export(pool: Pool, problem: Problem, target: Path) -> Export:
    """The package appears whole or not at all."""
    _check_exportable(problem)
    target = _checked_target(target)
    problem = prepare(pool, problem)
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = draft_beside(target)
    try:
        written = _write(pool, problem, draft)
        # This replaces an empty folder, and fails on one that has been filled meanwhile.
        draft.rename(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(target)) from None
    finally:
        rmtree(draft, ignore_errors=True)
    return written


def _check_exportable(problem: Problem) -> None:
    if problem.format == "icpc":
        raise JudgeError(f"{problem.name} is an ICPC package already")
    if any(problem.files):
        names = " and ".join(filter(None, problem.files))
        raise JudgeError(
            f"{problem.name} uses named files ({names}); an ICPC package has only stdin and stdout"
        )
    if problem.solution_files:
        raise JudgeError(
            f"{problem.name} has files that are built with each solution; they cannot be exported"
        )


def _checked_target(given: Path) -> Path:
    target = given.resolve()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise JudgeError(f"{given} exists and is not an empty folder; nothing was written")
    if not re.fullmatch(r"[a-z0-9]+", target.name):
        better = given.parent / (re.sub(r"[^a-z0-9]", "", target.name.lower()) or "problem")
        raise JudgeError(f"the name of an ICPC package has only small letters and digits; export to {better}")
    return target


def _write(pool: Pool, problem: Problem, folder: Path) -> Export:
    notes: list[str] = []
    limits = _most_generous(problem)
    cases = write_data(problem, folder / "data", notes)
    write_files(folder / "output_validator", output_validator(pool, problem))
    for name, files in input_validators(pool, problem).items():
        write_files(folder / "input_validators" / name, files)
    if not problem.description and not problem.validators:
        notes.append("it has no input validator, which the format asks for; describe the 'input' to get one")
    write_files(folder / "statement", _statement(problem, notes))
    write_yaml(folder / "problem.yaml", _spec(problem, limits, _USUAL_CODE_KIB))
    solutions = write_solutions(pool, problem, folder, notes)
    sizes = (sum(file.stat().st_size for file in (path, *path.rglob("*"))) for path in solutions)
    write_yaml(folder / "problem.yaml", _spec(problem, limits, ceil(max(sizes, default=0) / KIB)))
    return Export(limits, cases, [path.relative_to(folder).as_posix() for path in solutions], notes)


def _most_generous(problem: Problem) -> Limits:
    """Of all languages and cases, in whole MiB."""
    every = {problem.limits_for(name, case) for name in ("", *problem.allowances) for case in problem.cases}
    time_s, memory, output = map(max, zip(*every, strict=True))
    return Limits(round(time_s, 3), ceil(memory / MIB) * MIB, ceil(output / MIB) * MIB)


def _spec(problem: Problem, limits: Limits, code_kib: int) -> dict[str, object]:
    kinds = ["scoring" if problem.groups else "pass-fail"]
    kinds += ["interactive"] * bool(problem.interactor)
    content = digest_of(problem.name, [digest_file(case.input) for case in problem.cases])
    stated = {
        "time_limit": limits.time_s,
        "time_resolution": limits.time_s % 1 and limits.time_s,
        # The limit is given, so it need not leave the margin that an inferred one would.
        "time_multipliers": {"ac_to_time_limit": 1.0},
        "memory": limits.memory_bytes // MIB,
        "output": limits.output_bytes // MIB,
        "code": code_kib > _USUAL_CODE_KIB and code_kib,
    }
    spec = {
        # The earlier name of 2025-09. Released problemtools know only this one.
        "problem_format_version": "2023-07-draft",
        "type": kinds if len(kinds) > 1 else kinds[0],
        "name": {"en": problem.title or problem.name},
        "uuid": str(uuid5(NAMESPACE_OID, content)),
        "source": problem.source,
        "languages": sorted({_LANGUAGE_CODES.get(name, name) for name in problem.languages or ()}),
        "limits": {key: value for key, value in stated.items() if value},
    }
    return {key: value for key, value in spec.items() if value}


def _statement(problem: Problem, notes: list[str]) -> dict[str, bytes]:
    if not problem.statement or problem.statement.suffix.lower() not in (".md", ".txt", ".tex", ".pdf"):
        notes.append("it has no statement in Markdown, TeX or PDF, so the package's holds only the title")
        return {"problem.en.md": f"{problem.title or plain_name(problem.name)}\n".encode()}
    ending, content = problem.statement.suffix.lower().replace(".txt", ".md"), problem.statement.read_bytes()
    if ending == ".md":  # Judges print the title themselves.
        content = re.sub(rb"\A(?:\xef\xbb\xbf)?\s*# [^\n]*\s*", b"", content)
    return {f"problem.en{ending}": content}
