"""The submissions/ of an exported package. Each is judged there, to see that it keeps its verdict."""

from pathlib import Path
from shutil import rmtree

from judge.authoring.context import Context
from judge.authoring.export.files import plain_name, portable_bundle, write_program, write_yaml
from judge.formats.icpc.names import FOLDER_OF_VERDICT
from judge.formats.loading import load_folder
from judge.judging.batch import Entry, judge_entries
from judge.judging.prepare import prepare
from judge.model.errors import JudgeError
from judge.model.expectation import KnownSolution
from judge.model.results import SolutionResult
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.toolchain.languages import EXECUTABLE


def write_solutions(context: Context, package: Path, notes: list[str]) -> list[Path]:
    pool, problem = context.pool, context.problem
    submissions = package / "submissions"
    on_trial = submissions / "rejected"  # This folder asks only for a failure, and that is not looked at.
    candidates: dict[str, KnownSolution] = {}
    for known in problem.authoring.solutions:
        try:
            name, files = _as_submission(context, known.source)
        except JudgeError as error:
            notes.append(f"left out {known.name}: {error}")
            continue
        while name in candidates:
            name = f"{len(candidates)}-{name}"
        candidates[name] = known
        write_program(on_trial, {f"{name}/{file}" if len(files) > 1 else name: files[file] for file in files})

    exported = prepare(pool, load_folder(package))
    entries = [
        Entry(exported, known.source, known.source.path.name, fail_fast=not problem.groups)
        for known in exported.authoring.known_solutions
    ]
    results = {result.solution: result for result in judge_entries(pool, entries, context.progress)}
    kept = []
    rules: dict[str, object] = {}
    for name, known in candidates.items():
        if reason := _obstacle(context, known, results.get(name)):
            notes.append(f"left out {known.name}: {reason}")
            continue
        verdict, score = results[name].verdict, results[name].score
        folder = submissions / FOLDER_OF_VERDICT[verdict]
        folder.mkdir(exist_ok=True)
        kept.append((on_trial / name).rename(folder / name))
        # We expect only the first failure, where the format's folders would allow no other kind after it.
        if verdict is not Verdict.AC:
            rules[folder.name] = {"permitted": ["AC", "WA", "TLE", "RTE"]}
        if problem.groups and score is not None:
            rules[f"{folder.name}/{name}"] = {"score": float(score)}
    rmtree(on_trial, ignore_errors=True)
    if rules:
        write_yaml(submissions / "submissions.yaml", rules)
    if not (submissions / "accepted").exists():
        notes.append("it has no accepted submission, which the format asks for")
    return kept


def _as_submission(context: Context, source: Source) -> tuple[str, dict[str, bytes]]:
    """Returns the name of its file or folder, and its files."""
    bundle = portable_bundle(context, source, "it")
    if bundle.language is EXECUTABLE:
        raise JudgeError("it is not source code")
    files = bundle.files
    if len(files) == 1:
        return plain_name(bundle.entry), files
    if bundle.language.imports == "python":
        files["__main__.py"] = files.pop(bundle.entry)
    elif len(bundle.sources) > 1 and bundle.language.imports in ("javascript", "rust"):
        files["main" + Path(bundle.entry).suffix] = files.pop(bundle.entry)
    return plain_name(source.path.stem), files


def _obstacle(context: Context, known: KnownSolution, result: SolutionResult | None) -> str | None:
    """Says why the solution cannot go into the package, given its result there."""
    if not result:
        return "the format would not tell its language"
    words = (result.first_failure or result).message.partition("\n")[0]
    if result.verdict is Verdict.JE:
        return f"it could not be judged in the package: {words}"
    if breach := known.breach(result):
        problem = context.problem
        [at_home] = judge_entries(context.pool, [Entry(problem, known.source, known.name)])
        if fault := known.breach(at_home):
            return f"it does not get its verdict in {problem.name} either: {fault}; run 'judge verify'"
        reason = f"its verdict changes there, as {result.language}: {breach}"
        return f"{reason} ({words})" if words else reason
    if result.verdict not in FOLDER_OF_VERDICT:
        return f"the format has no folder for {result.verdict}"
    return None
