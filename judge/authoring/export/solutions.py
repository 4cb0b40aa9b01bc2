"""The submissions/ of an exported package. Each is judged there, to see that it keeps its verdict."""

import sys
from collections.abc import Mapping
from pathlib import Path
from shutil import rmtree

from judge.authoring.export.files import plain_name, write_files, write_yaml
from judge.formats.loading import load_folder
from judge.judging.batch import Entry, judge_entries
from judge.judging.prepare import prepare
from judge.model.errors import JudgeError
from judge.model.expectation import Expectation, KnownSolution
from judge.model.problem import Problem
from judge.model.results import SolutionResult
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.running.bundling import helper_bundle
from judge.running.pool import Pool
from judge.toolchain.bundle import Bundle
from judge.toolchain.languages import EXECUTABLE

_FOLDERS = {
    Verdict.AC: "accepted",
    Verdict.WA: "wrong_answer",
    Verdict.TLE: "time_limit_exceeded",
    Verdict.RE: "run_time_error",
    Verdict.MLE: "run_time_error",
}
_TRIED_IN = "rejected"
"""Where they are judged first. It asks for no more than a failure, and that is not looked at."""


def with_used_includes(pool: Pool, problem: Problem, source: Source) -> Bundle:
    """A program with those of the problem's shared files that it imports, directly or not."""
    whole = helper_bundle(problem, source, pool.builder.languages)
    files = {name: data for name, data in whole.files.items() if not _shared(problem, name)}
    unused = {name: data for name, data in whole.files.items() if name not in files}
    while True:
        text = b"\n".join(files.values()).decode(errors="replace")
        wanted = {path.strip("/").partition("/")[0] for path in whole.language.syntax.imports(text)}
        named = [name for name in unused if name.partition("/")[0] in wanted]
        if not named:
            break
        files |= {name: unused.pop(name) for name in named}
    return whole._replace(files=files, sources=tuple(name for name in whole.sources if name in files))


def _shared(problem: Problem, name: str) -> bool:
    return any(name.partition("/")[0] == path.name for path in problem.includes)


def foreign_modules(bundle: Bundle) -> list[str]:
    """What a Python program imports that other judges cannot be counted on to have."""
    return [name for name in bundle.installed_modules() if name not in sys.stdlib_module_names]


def write_solutions(pool: Pool, problem: Problem, package: Path, notes: list[str]) -> list[Path]:
    submissions = package / "submissions"
    candidates: dict[str, KnownSolution] = {}
    for known in _with_reference(problem):
        try:
            name, files = _as_submission(pool, problem, known.source)
        except JudgeError as error:
            notes.append(f"left out {known.name}: {error}")
            continue
        while name in candidates:
            name = f"{len(candidates)}-{name}"
        candidates[name] = known
        placed = {f"{name}/{file}" if len(files) > 1 else name: data for file, data in files.items()}
        write_files(submissions / _TRIED_IN, placed)

    exported = prepare(pool, load_folder(package))
    sources = {known.source.path.name: known.source for known in exported.known_solutions}
    entries = [Entry(exported, sources[name], name) for name in candidates if name in sources]
    results = {
        each.solution: each
        for each in judge_entries(pool, [entry._replace(fail_fast=not problem.groups) for entry in entries])
    }
    kept: dict[Path, SolutionResult] = {}
    for name, known in candidates.items():
        if reason := _obstacle(pool, problem, known, results.get(name)):
            notes.append(f"left out {known.name}: {reason}")
        else:
            place = submissions / _FOLDERS[results[name].verdict] / name
            place.parent.mkdir(exist_ok=True)
            kept[(submissions / _TRIED_IN / name).rename(place)] = results[name]
    rmtree(submissions / _TRIED_IN, ignore_errors=True)
    if rules := _rules(problem, kept):
        write_yaml(submissions / "submissions.yaml", rules)
    if not (submissions / "accepted").exists():
        notes.append("it has no accepted submission, which the format asks for")
    return list(kept)


def _with_reference(problem: Problem) -> list[KnownSolution]:
    known, reference = list(problem.known_solutions), problem.reference
    if reference and all(each.source.path != reference.path for each in known):
        right = Expectation(verdict=frozenset({Verdict.AC}))
        known.insert(0, KnownSolution(reference.path.name, reference, (right,)))
    return known


def _as_submission(pool: Pool, problem: Problem, source: Source) -> tuple[str, Mapping[str, bytes]]:
    """The name of its file or folder, and its files."""
    bundle = with_used_includes(pool, problem, source)
    if bundle.language is EXECUTABLE:
        raise JudgeError("it is not source code")
    if foreign := foreign_modules(bundle):
        raise JudgeError(f"it imports {' and '.join(foreign)}, which other judges may lack")
    files = dict(bundle.files)
    if len(files) == 1:
        return plain_name(bundle.entry), files
    if bundle.language.imports == "python":
        files["__main__.py"] = files.pop(bundle.entry)
    elif len(bundle.sources) > 1 and bundle.language.imports in ("javascript", "rust"):
        files["main" + Path(bundle.entry).suffix] = files.pop(bundle.entry)
    return plain_name(source.path.stem), files


def _obstacle(
    pool: Pool, problem: Problem, known: KnownSolution, result: SolutionResult | None
) -> str | None:
    """Why it cannot go into the package."""
    if not result:
        return "the format would not tell its language"
    words = (result.first_failure.message if result.first_failure else result.message).partition("\n")[0]
    if result.verdict is Verdict.JE:
        return f"it could not be judged in the package: {words}"
    if breach := known.breach(result):
        [at_home] = judge_entries(pool, [Entry(problem, known.source, known.name)])
        if at_fault := known.breach(at_home):
            return f"it does not get its verdict in {problem.name} either: {at_fault}; run 'judge verify'"
        return f"its verdict changes there, as {result.language}: {breach}" + f" ({words})" * bool(words)
    if result.verdict not in _FOLDERS:
        return f"the format has no folder for {result.verdict}"
    return None


def _rules(problem: Problem, kept: dict[Path, SolutionResult]) -> dict[str, object]:
    """We expect only the first failure, where the format's folders would allow no other kind after it."""
    rules: dict[str, object] = {
        path.parent.name: {"permitted": ["AC", "WA", "TLE", "RTE"]}
        for path, result in kept.items()
        if result.verdict is not Verdict.AC
    }
    for path, result in kept.items() if problem.groups else ():
        rules[f"{path.parent.name}/{path.name}"] = {"score": float(result.score or 0)}
    return rules
